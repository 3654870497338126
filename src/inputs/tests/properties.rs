//! Checks that generated and shrunk inputs are valid, that a seed keeps its bytes, and that values are varied.

use proptest::prelude::*;

use super::{format, numbers, oracle, try_format};
use crate::inputs::levels::{self, Scale};

pub const FORMATS: &[(&str, &str)] = &[
    ("N M\nrepeat N { fuel[M] }", "2 <= N, M <= 40; 1 <= fuel <= 100"),
    ("step[K] 0", "1 <= K <= 999; 1 <= step <= 4"),
    ("T\nrepeat T {\nN\nA[N]\n}", "1 <= T <= 100; 1 <= N <= 500; sum(N) <= 500; -10^18 <= A_i <= 10^18"),
    (
        "N Q\nA[N]\nrepeat Q { choice { 1 i x | 2 l r } }",
        "1 <= N, Q <= 300; 1 <= A, x <= 10^9; 1 <= i <= N; 1 <= l <= r <= N",
    ),
    ("N\nrepeat N-1 { u v w }", "1 <= N <= 300; tree(u, v, N); 1 <= w <= 9; u < v"),
    ("N M\nrepeat M { u v }", "1 <= N <= 30; 0 <= M <= 400; connected(u, v, N); simple(u, v)"),
    ("N M\nrepeat M { u v }", "2 <= N <= 10^9; 1 <= M <= 99; 1 <= u, v <= N; acyclic(u, v)"),
    (
        "N M\nrepeat N { row }",
        "1 <= N, M <= 30; N * M >= 2; row in [.#SE]; len(row) == M; count(row, 'S') == 1; count(row, 'E') == 1",
    ),
    ("N\nP[N]", "2 <= N <= 200; permutation(P); P_i != i"),
    ("N\nP[N-1]", "1 <= N <= 200; 1 <= P_i <= i"),
    ("N K\nA[N]", "1 <= K <= N <= 200; 1 <= A <= 300; A_i < A_{i+1}"),
    ("N S\nA[N]", "1 <= N <= 50; 1 <= S <= 1000; 0 <= A <= 30; sum(A) == S"),
    ("N\nA[N]\nB[N]", "1 <= N <= 99; 0 <= A_i <= B_i <= 50; sorted(A)"),
    ("N\nrepeat N { x y }", "1 <= N <= 25; |x| <= 2; |y| <= 2; distinct(x, y)"),
    ("N\nrepeat N { l r }", "1 <= N <= 50; 0 <= l < r <= 10^4; r_i <= l_{i+1}"),
    ("N\nrepeat N { D[N] }", "1 <= N <= 20; 0 <= D <= 9; symmetric(D); D_ii == 0"),
    ("N\nrepeat N { word }", "1 <= N <= 60; word in [a-c]; 1 <= len(word) <= 5; distinct(word); sorted(word)"),
    ("S\nT", "S, T in [a-z ]; 1 <= |T| <= |S| <= 200"),
    ("X", "X in [0-9]; len(X) <= 100; X_1 != '0'"),
    ("repeat K { a b }\n0 0", "0 <= K <= 40; 0 <= a, b <= 3"),
    ("repeat K {\nn\nA[n]\n}", "1 <= K <= 9; 0 <= n <= 9; A in {1, 5, 1000000}"),
    (
        "Q\nrepeat Q { choice { \"push\" x | \"pop\" | op name } }",
        "1 <= Q <= 50; 1 <= x <= 9; op in {\"a\", \"b\"}; name in [가-힣]; len(name) <= 3",
    ),
    ("p n x", "prime(p); 2 <= p <= 10^9; n % 2 == 0; 1 <= n <= p; real(x, 3); -0.5 < x < 2.25"),
    ("K\nA[2^K]", "0 <= K <= 8; 1 <= A <= 256; distinct(A)"),
];

/// Kept apart, so that the hash of what the formats above generate stays the same.
pub const LATER_FORMATS: &[(&str, &str)] = &[
    ("T\nrepeat T { S }", "1 <= T <= 5; S in [()]; len(S) <= 99; balanced(S)"),
    ("N\nS", "1 <= N <= 60; S in [(){}x]; len(S) == N; balanced(S)"),
    ("N\nP[N-1]", "1 <= N <= 99; parents(P)"),
    ("N\nrepeat N { p w }", "1 <= N <= 99; parents(p, 0); 1 <= w <= 9"),
    ("N\nP[N]\nv", "1 <= N <= 50; parents(P, -1, 0); 0 <= v < N"),
    ("N M\nrepeat M { u v }", "1 <= N <= 30; 0 <= M <= 99; reachable(u, v, N); simple(u, v)"),
];

pub fn any_format() -> impl Strategy<Value = (&'static str, &'static str)> {
    prop::sample::select([FORMATS, LATER_FORMATS].concat())
}

proptest! {
    #![proptest_config(crate::base::fuzzing::property_config(800))]

    #[test]
    fn whatever_is_generated_is_valid(
        (layout, constraints) in any_format(),
        seed in any::<u64>(),
        round in 0..300usize,
    ) {
        let format = format(layout, constraints);
        let text = format.generate(seed, levels::scale(round)).unwrap();
        prop_assert!(format.check(&text).is_ok(), "{:?}", format.check(&text));
    }

    #[test]
    fn fuzz_no_text_makes_the_language_panic(
        (layout, constraints) in any_format(),
        edits in edits(),
        edited_part in 0..3,
        seed in any::<u64>(),
    ) {
        let small = Scale { size_cap: Some(4), ..Scale::ANY };
        let valid = String::from_utf8(format(layout, constraints).generate(seed, small).unwrap()).unwrap();
        // Only one of the three texts is edited.
        let [layout, constraints, input] = [(layout, 0), (constraints, 1), (&valid, 2)]
            .map(|(text, part)| edited(text, if part == edited_part { &edits } else { &[] }));
        match try_format(&layout, &constraints) {
            Ok(format) => {
                prop_assert!(format.check(input.as_bytes()).err().is_none_or(|invalid| invalid.offset <= input.len()));
                prop_assert!(format.generate(seed, small).ok().is_none_or(|text| format.check(&text).is_ok()));
            }
            Err(fault) => prop_assert!(!fault.message.is_empty() && !fault.help.is_empty()),
        }
    }
}

proptest! {
    #![proptest_config(crate::base::fuzzing::property_config(100))]

    #[test]
    fn whatever_is_tried_while_shrinking_is_valid((layout, constraints) in any_format(), seed in any::<u64>()) {
        let format = format(layout, constraints);
        let text = format.generate(seed, Scale { size_cap: Some(12), ..Scale::ANY }).unwrap();
        let shrunk = [1, 3].map(|parallelism| {
            let mut oracle = oracle(|input| {
                assert!(format.check(input.as_bytes()).is_ok(), "{input}");
                // An arbitrary but repeatable share of the longer inputs counts as failing.
                blake3::hash(input.as_bytes()).as_bytes()[0] < 40 && input.len() > text.len() / 3
            });
            (oracle.parallelism, oracle.steps_left) = (parallelism, 12);
            let shrunk = format.shrink(&text, &mut oracle).unwrap();
            assert_eq!(shrunk, oracle.last_failing.map_or(text.clone(), String::into_bytes));
            shrunk
        });
        prop_assert_eq!(&shrunk[0], &shrunk[1], "the number of workers made a difference");
    }
}

/// Each edit is a position, a number of characters to remove, and a text to insert.
fn edits() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, String)>> {
    let piece = r#"[-0-9NAi\[\]{}()|,_^*/%<=!'"\n .가]{0,3}|9{25}|10\^30|repeat |sum\(|len\(| or "#;
    prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, piece), 1..3)
}

fn edited(text: &str, edits: &[(prop::sample::Index, usize, String)]) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for (position, length, piece) in edits {
        let start = position.index(characters.len() + 1);
        characters.splice(start..(start + length).min(characters.len()), piece.chars());
    }
    characters.into_iter().collect()
}

#[test]
fn a_value_that_is_fixed_beyond_the_largest_is_not_generated() {
    for constraints in ["A == 10^31", "10^300 <= A <= 10^400"] {
        let fault = format("A", constraints).generate(0, Scale::ANY).unwrap_err();
        assert!(fault.help.contains("at most 10^30"), "{}", fault.message);
    }
}

#[test]
fn a_count_that_the_input_leaves_out_may_give_a_size_in_its_own_block() {
    let format = format("repeat N { D[N] }", "1 <= N <= 9; 0 <= D <= 9");
    assert!(format.check(b"1 2\n3 4\n").is_ok());
    for not_square in ["1 2\n", "1 2\n3\n", "1\n2\n"] {
        assert!(format.check(not_square.as_bytes()).is_err(), "{not_square}");
    }
}

#[test]
fn empty_lines_at_the_end_are_not_counted_as_the_rows_that_an_input_must_have() {
    let format = format("repeat K { A[n] }", "1 <= K <= 2; 0 <= n <= 1; 1 <= A <= 9");
    assert!((0..60).all(|seed| format.check(&format.generate(seed, Scale::ANY).unwrap()).is_ok()));
}

#[test]
fn an_input_with_no_rows_at_all_is_valid_if_the_count_may_be_zero() {
    assert!(format("repeat K { a b }", "0 <= K <= 9; 0 <= a, b <= 9").check(b"").is_ok());
    assert!(format("repeat K { a b }", "1 <= K <= 9; 0 <= a, b <= 9").check(b"").is_err());
}

/// Users' `tests.lock` files depend on these bytes. If this fails, undo the change.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let mut hasher = blake3::Hasher::new();
    for (layout, constraints) in FORMATS {
        for (seed, scale) in (0..40).map(|seed| (seed, Scale::ANY)).chain([(0, Scale::LARGEST)]) {
            hasher.update(&format(layout, constraints).generate(seed, scale).unwrap());
        }
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "bf2f1e578f501d9f");
}

#[test]
fn the_largest_input_has_every_size_at_its_bound() {
    let format = format("N M\nrepeat M { u v }", "2 <= N <= 30; 1 <= M <= 999; 1 <= u, v <= N; simple(u, v)");
    assert!((0..5).all(|seed| format.generate(seed, Scale::LARGEST).unwrap().starts_with(b"30 435\n")));
}

#[test]
fn generated_inputs_include_extreme_values_and_shapes() {
    let generated = |layout: &str, constraints: &str| {
        let format = format(layout, constraints);
        (0..300)
            .map(|seed| numbers(str::from_utf8(&format.generate(seed, Scale::ANY).unwrap()).unwrap()))
            .collect::<Vec<_>>()
    };
    let arrays: Vec<Vec<i64>> = generated("A[50]", "-10^9 <= A <= 10^9").concat();
    let any_array = |wanted: &dyn Fn(&[i64]) -> bool| arrays.iter().any(|array| wanted(array));
    assert!(any_array(&|array| array.iter().all(|&value| value == 1_000_000_000)));
    assert!(any_array(&|array| array.contains(&-1_000_000_000) && array.contains(&0)));
    assert!(
        any_array(&|array| array.is_sorted_by(|a, b| a < b)) && any_array(&|array| array.is_sorted_by(|a, b| a > b))
    );
    assert!(any_array(&|array| array.iter().all(|value| value.abs() <= 2) && !array.is_sorted()));

    let trees = generated("repeat 19 { u v }", "tree(u, v, 20)");
    let degrees: Vec<usize> = trees
        .iter()
        .map(|edges| (1..=20).map(|v| edges.concat().iter().filter(|&&end| end == v).count()).max().unwrap())
        .collect();
    assert!(degrees.contains(&2) && degrees.contains(&19), "a path and a star");
}

#[test]
fn strings_with_different_alphabets_can_be_shrunk() {
    let format = format("S\nT", "S in [ab]; T in [a-z]; len(S), len(T) <= 9");
    assert_eq!(format.shrink(b"ab\nxz\n", &mut oracle(|text| text.contains('z'))).unwrap(), b"a\nz\n");
}
