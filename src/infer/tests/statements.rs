use super::*;

const SAMPLE: &str = "4 3\n10 25 7 31\n";

/// Each says that 2 ≤ N ≤ 200000, 1 ≤ K ≤ N and 0 ≤ A_i ≤ 10^9.
pub const SPELLINGS: [&str; 11] = [
    "# Input\nN K\nA_1 ... A_N\n# Constraints\n- $2 \\le N \\le 2 \\cdot 10^5$\n- 1 ≤ K ≤ N\n  - 0 ≤ A_i ≤ 10^9\n",
    // The next two were copied from pages with KaTeX and with MathJax.
    "Constraints\r\n2≤N≤2×10 \r\n5\r\n \r\n1≤K≤N\r\n0≤A \r\ni\r\n\u{200b}\r\n ≤10 \r\n9\r\n \r\nInput\r\nN K\r\nA \r\n1\r\n\u{200b}\r\n  … A \r\nN\r\n\u{200b}\r\n \r\nOutput\r\n",
    "Input\nThe first line has N\n and K\n (2≤N≤2⋅105\n, 1≤K≤N\n).\n\nThe second line has N\n integers A1,A2,…,AN\n (0≤Ai≤109\n).\n",
    "Input\nThe first line has N and K (2 ≤ N ≤ 200,000, 1 ≤ K ≤ N). The second line has N integers A_i (0 ≤ A_i ≤ 10^9).\nOutput\nPrint 5 numbers.",
    // A browser drops superscripts and subscripts.
    "Input\nThe first line has N and K (2≤N≤2⋅105, 1≤K≤N).\nThe second line has N integers A1,A2,…,AN (0≤Ai≤109).\nOutput\n",
    "## Input\n\nThe first line has $N$ and $K$.\n\nThe second has $N$ integers $A_1, \\ldots, A_N$.\n\n## Constraints\n\n* $2 \\le N \\le 2 \\cdot 10^5$\n* $1 \\le K \\le N$\n* $0 \\leq A_i \\leq 10^{9}$\n",
    "<h2>Input</h2><p>The first line has <i>N</i> and <i>K</i> (2 &le; N &le; 200&nbsp;000; 1 &le; K &le; N).</p><p>Then come N integers A<sub>i</sub> (0 &le; A<sub>i</sub> &le; 10<sup>9</sup>).</p>",
    "\\InputFile\nThe first line has $N$ and $K$ ($2 \\le N \\le 200\\,000$, $1 \\le K \\le N$). Then come $N$ integers $A_i$ ($0 \\le A_i \\le 10^9$).\n\\OutputFile\n",
    "Constraints\n2 ≤ N ≤ 2×10⁵\n1 ≤ K ≤ N\n0 ≤ A_i ≤ 10⁹\nInput\nN K\nA_1 A_2 ... A_N\nOutput\n",
    "입력\n첫째 줄에 N과 K가 주어진다. N은 2 이상 20만 이하이고, K는 N보다 작거나 같은 자연수이다. 둘째 줄에 N개의 정수 A_i가 주어진다. (0 ≤ A_i ≤ 1,000,000,000)\n출력\n",
    "The first line has N and K. N is between 2 and 200000, and K is a positive integer that is at most N. The next line has N integers A_i. Each A_i is non-negative and does not exceed 10^9.",
];

#[test]
fn every_spelling_gives_the_same_bounds() {
    let input = |n: usize, k: usize, last: i64| format!("{n} {k}\n{}{last}\n", "5 ".repeat(n - 1));
    let valid = [input(2, 1, 0), input(2, 2, 1_000_000_000), input(200_000, 7, 1)];
    let invalid = [
        input(1, 1, 5),
        input(2, 0, 5),
        input(2, 3, 5),
        input(2, 1, -1),
        input(2, 1, 1_000_000_001),
        input(200_001, 1, 5),
    ];
    for statement in SPELLINGS {
        let table = evidence(&[SAMPLE]).with_statement(statement).table(Boldness::Likely);
        let is_right =
            valid.iter().all(|input| table.accepts(input)) && !invalid.iter().any(|input| table.accepts(input));
        assert!(is_right && table.layout() == "N K / A[N]", "{statement}\n{}", table.to_toml());
        assert!(table.constraints.iter().all(|constraint| !constraint.is_guess), "{statement}\n{}", table.to_toml());
    }
}

#[test]
fn a_bound_that_a_sample_breaks_is_left_out_and_reported() {
    let mut evidence = evidence(&[SAMPLE]).with_statement("N K\nA_1 ... A_N\n1 ≤ K ≤ 9, 1 ≤ N ≤ 9, 1 ≤ A_i ≤ 20");
    assert_eq!(evidence.infer(&[Boldness::Likely]).ok().unwrap().unmatched_names, ["A"]);
    let mut evidence = evidence.with_statement("N K\nA_1 ... A_N\n1 ≤ K ≤ 9, 1 ≤ N ≤ 9, 1 ≤ A_i ≤ N");
    let inference = evidence.infer(&[Boldness::Likely]).ok().unwrap();
    assert_eq!(inference.contradictions, [("A <= N".to_owned(), "1".to_owned())]);
    assert!(inference.tables[0].accepts(SAMPLE));
}

#[test]
fn numbers_are_read_in_any_notation() {
    for (text, limit) in [
        ("1 <= N <= 2**20", 1 << 20),
        ("1 ≤ N ≤ 105. Print N ^ 3, where ^ is XOR.", 100_000),
        ("N은 1억 5천만 이하이다.", 150_000_000),
        ("N은 1.5만 이하이다.", 15_000),
        ("N은 2만 5천보다 작거나 같다.", 25_000),
        ("N은 백만 이하이다.", 1_000_000),
    ] {
        let table = evidence(&["7\n"]).with_statement(text).table(Boldness::Likely);
        assert!(table.accepts(&format!("{limit}\n")) && !table.accepts(&format!("{}\n", limit + 1)), "{text}");
    }
}

#[test]
fn kinds_of_query_that_share_their_names_get_ranges_of_their_own() {
    let source = "n, q = map(int, input().split())\nfor _ in range(q):\n  t, b, c = map(int, input().split())\n  \
        if t == 1: a[b - 1] = c\n  else: print(sum(a[b - 1:c]))";
    let text = "The first line has n and q. Each of the next q lines has t, b and c (1 ≤ b ≤ n). If t is 2, b ≤ c ≤ n.";
    let mut evidence =
        evidence(&["5 4\n1 3 60\n2 2 5\n1 5 2\n2 3 5\n"]).with_program("py", source).with_statement(text);
    let inference = evidence.infer(&[Boldness::Likely]).ok().unwrap();
    let table = &inference.tables[0];
    assert!(table.accepts("3 1\n1 2 50\n") && !table.accepts("3 1\n2 2 4\n"), "{}", table.to_toml());
    assert!(inference.contradictions.is_empty());
}
