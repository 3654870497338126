//! Checks what the input language accepts and rejects, and where its errors point.

use super::{format, try_format};
use crate::inputs::error::FormatPlace;
use crate::inputs::levels::Scale;

#[test]
fn notations_pasted_from_statements_mean_the_same() {
    let spellings = [
        "1 ≤ A_i ≤ 2×10^5",
        "1 <= A <= 200,000",
        "(1 ≤ Ai ≤ 2·10⁵)",
        r"$1 \le A_{i} \leq 2 \times 10^{5}$",
        "2e5 >= A[i] > 0",
        "1 <= A <= min(2 x 10^5, 300,000)",
        "A in {1,200,200,000}",
        "1 ≤ \\sum A ≤ 200000",
        "1 ≤ Aᵢ ≤ 200 000 (1 ≤ i ≤ N)",
        "1 <= A_i (1 <= i <= N) and A_i <= 200000",
    ];
    for spelling in spellings {
        let format = format("N\nA[N]", &format!("N == 1;{spelling}"));
        let valid =
            ["0", "1", "200000", "200001"].map(|value| format.check(format!("1\n{value}\n").as_bytes()).is_ok());
        assert_eq!(valid, [false, true, true, false], "{spelling}");
    }
}

#[test]
fn an_invalid_input_is_rejected_at_the_right_offset() {
    // `^` marks where in the input the error must point.
    for (layout, constraints, input, message) in [
        ("N\nA[N]", "1 <= A <= 9", "3\n1 ^10 2\n", "`1 <= A <= 9` does not hold: A = 10"),
        ("N\nA[N]", "", "3\n1 2^\n", "expected N = 3 values, found 2"),
        ("N\nA[N]", "", "2\n1 2 ^3\n", "expected the end of the line; found `3`"),
        ("N\nA[N]", "N <= 5", "^6\n1 2\n", "`N <= 5` does not hold"),
        ("N", "", "^007\n", "expected N, an integer"),
        ("N", "", "1\n^2\n", "expected the end of the input"),
        ("a b", "", "1 ^ 2\n", "one space"),
        ("A[3]", "distinct(A)", "4 5 ^4\n", "this repeats an earlier value"),
        ("A[3]", "sorted(A)", "4 4 ^3\n", "out of order"),
        ("A[3]", "permutation(A)", "1 ^4 2\n", "`permutation(A)` does not hold"),
        ("A[2]\nB[2]", "A_i <= B_i", "1 5\n1 ^4\n", "A = 5"),
        ("S", "S in [a-c]", "ab^d\n", "`d` is not in the alphabet of S"),
        ("M\nS", "S in [a-c]; len(S) == M", "3\n^ab\n", "expected M = 3 characters, found 2"),
        ("x", "real(x, 2)", "^0.125\n", "at most 2 decimals"),
        ("N\nrepeat N-1 { u v }", "tree(u, v, N)", "4\n1 2\n2 3\n^3 1\n", "closes a cycle"),
        ("N\nrepeat 2 { u v }", "connected(u, v, N)", "3\n1 2\n^2 1\n", "no path joins the vertices 1 and 3"),
        ("N M\nrepeat M { u v }", "connected(u, v, N)", "^2 0\n", "2 vertices need at least 1 edge"),
        ("repeat 2 { u v }", "simple(u, v)", "1 2\n^2 1\n", "this edge is a duplicate"),
        ("repeat 2 { u v }", "acyclic(u, v)", "^1 2\n2 1\n", "cycle"),
        ("T\nrepeat T { N }", "sum(N) <= 5", "^2\n3\n3\n", "sum(N) = 6"),
        ("choice { 1 x | 2 l r }", "", "^3 1\n", "expected one of `1 x`, `2 l r`"),
        ("step[K] 0", "K >= 1", "1 2^\n", "expected `0`"),
    ] {
        let invalid = format(layout, constraints).check(input.replace('^', "").as_bytes()).unwrap_err();
        assert!(invalid.message.contains(message) && Some(invalid.offset) == input.find('^'), "{input}: {invalid:?}");
    }
}

#[test]
fn a_format_error_has_a_position_and_an_explanation() {
    // `§` marks where in the format or the constraints the error must point.
    for (layout, constraints, words) in [
        ("N\nA[§M]", "", "`M` is not read before this"),
        ("A[§N]\nN", "", "has no single known value here"),
        ("N\nrepeat N §{ u v", "", "never closed"),
        ("N §N", "", "named twice"),
        ("N\nA[N]§[N]", "", "write a grid as"),
        ("A[§K] x", "K <= 5", "nothing says where this ends"),
        ("§choice { a b | c d }", "", "could not tell these alternatives apart"),
        ("N", "1 <= §n <= 5", "did you mean `N`?"),
        ("N M", "1 <= N <= 100, §1 <= M", "give each chain a string of its own"),
        ("S", "§len(S) <= 5", "give its alphabet"),
        ("S", "S in [a-z];1 <= §S", "bound len(S)"),
        ("S", "1 <= §|S| <= 9", "has no alphabet"),
        ("N\nP[N-1]", "P_i < i §(2 ≤ i ≤ N)", "all the rows"),
        ("A[3]", "§sortd(A)", "did you mean `sorted`?"),
        ("A[3]", "A_1 < §A_3", "cannot reach these two rows"),
        ("A[3]\nB[4]", "§A <= B", "cannot be compared"),
        ("N M", "1 <= N <= 5;1 <= M <= 9;§N >= 7", "nothing satisfies all of `1 <= N <= 5`, `N >= 7`"),
        (
            "N\nA[N]",
            "N >= 11;1 <= A <= 10;§distinct(A)",
            "nothing satisfies all of `N >= 11`, `1 <= A <= 10`, `distinct(A)`",
        ),
        ("N\nrepeat N { u v }", "tree(u, v, N);§N <= 9", "satisfies"),
        ("x y z", "0 <= x, y, z <= 1;§distinct(x, y, z)", "no input was found that satisfies"),
        ("N §x", "1 <= N <= 5;x >= 0", "needs a bound on each side"),
        ("N\nA[N]", "§N == 10^9;0 <= A <= 1", "more than the limit"),
    ] {
        let parsed = try_format(&layout.replace('§', ""), &constraints.replace('§', ""));
        let fault = parsed.and_then(|format| format.generate(0, Scale::ANY)).unwrap_err();
        let in_constraints = constraints
            .split(';')
            .zip(0..)
            .find_map(|(text, index)| Some(FormatPlace::Constraint(index, text.find('§')?)));
        assert_eq!(Some(fault.origin), layout.find('§').map(FormatPlace::Format).or(in_constraints), "{fault:?}");
        assert!(format!("{} {}", fault.message, fault.help).contains(words), "{fault:?}");
    }
}

#[test]
fn an_added_constraint_may_leave_a_repeat_empty() {
    let format = format("N\nrepeat N-1 { u v }", "1 <= N <= 9; tree(u, v, N); u < v");
    assert_eq!(format.narrowed(&["N == 1".to_owned()]).unwrap().generate(0, Scale::ANY).unwrap(), b"1\n");
}
