//! A property test: the validator that `export` makes of `[input]` accepts the same inputs as `grader validate`.

use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::*;

/// Each is a format with `;` between its lines, and its constraints with `;` between them.
const FORMATS: [(&str, &str); 24] = [
    ("N;A[N]", "0 <= N <= 5; -3 <= A_i <= 3"),
    ("T;repeat T {;N;A[N];}", "1 <= T <= 3; 1 <= N <= 4; sum(N) <= 7; 1 <= A_i <= 9; sum(A) <= 20"),
    ("Q;repeat Q {;choice { 1 i x | 2 l r | 3 };}", "1 <= Q <= 4; 1 <= i, x <= 3; 1 <= l <= r <= 3"),
    ("Q;repeat Q {;choice { \"add\" x | \"pop\" | x y z };}", "1 <= Q <= 4; 1 <= x, y, z <= 3"),
    ("step[K] 0", "1 <= K <= 4; 1 <= step <= 4"),
    ("A[K];b", "2 <= K <= 4; 1 <= A_i, b <= 4; distinct(A)"),
    ("repeat K {;a b;};0 0", "1 <= K <= 3; 0 <= a, b <= 2; a != 0 or b != 0"),
    ("repeat K {;row[K];}", "1 <= K <= 3; 0 <= row <= 1; symmetric(row)"),
    ("N M;repeat N {;row;}", "1 <= N, M <= 3; row in [.#S]; len(row) == M; count(row, 'S') == 1"),
    ("S;op", "S in [a-c ]; 1 <= len(S) <= 6; op in {\"add\", \"pop\"}"),
    ("x y", "real(x, 2); -1 <= x <= 1.5; y in {1, 2, 5}"),
    ("p q", "2 <= p <= 30; prime(p); -9 <= q <= 9; q / 2 != -1; q % 3 != 1"),
    ("N;P[N]", "1 <= N <= 5; permutation(P)"),
    ("N;A[N];B[N]", "1 <= N <= 4; 1 <= A_i <= B_i <= 5; sorted(A)"),
    ("N;A[N]", "2 <= N <= 5; 0 <= A_i <= 9; A_i < A_{i+1}; A_1 != 1"),
    ("N;repeat N-1 {;u v;}", "1 <= N <= 5; tree(u, v, N)"),
    ("N M;repeat M {;u v;}", "2 <= N <= 4; 1 <= M <= 5; connected(u, v, N); simple(u, v)"),
    ("N M;repeat M {;u v;}", "2 <= N <= 4; 1 <= M <= 5; reachable(u, v, N); acyclic(u, v)"),
    ("N;P[N-1]", "2 <= N <= 5; parents(P)"),
    ("N;P[N]", "1 <= N <= 5; parents(P, -1, 0)"),
    ("S", "S in [()<>]; 2 <= len(S) <= 8; balanced(S)"),
    ("K;'';A[2^K]", "0 <= K <= 2; 1 <= A_i <= i; abs(K - 1) <= min(1, max(K, 1)); gcd(K + 2, 6 - A_i) != 2"),
    ("N;repeat N {;x y;}", "1 <= N <= 4; 0 <= x, y <= 2; distinct(x, y)"),
    ("N;repeat N {;D[N];}", "1 <= N <= 3; 0 <= D <= 2; D_ii == 0"),
];
const PIECES: [&str; 18] =
    ["", " ", "\n", "\t", "0", "1", "2", "3", "5", "-", "+", ".", "a", "S", "(", " 1", "\n1 2", "99999999999999999999"];
/// Starting Python once for each input would take most of the time.
const CHECK_ALL: &str = "\
import io, sys
script, *names = sys.argv[1:]
code, sys.argv = compile(open(script).read().rsplit('main(FORMATS)', 1)[0], script, 'exec'), [script]
exec(code)
for name in names:
    sys.stdin = io.TextIOWrapper(open(name, 'rb'))
    try:
        main(FORMATS)
    except SystemExit as end:
        print({42: 'true', 43: 'false'}[end.code])
";

#[test]
fn the_formats_use_every_function_and_property_of_the_language() {
    let place = Place::with_sum_test();
    place.write("problem.toml", "[input]\nformat = 'N'\nconstraints = 'nothing_like_it(N) < 1'\n");
    let document = place.json("validate", 2);
    let all = document["diagnostics"][0]["help"].as_str().unwrap().strip_prefix("use one of ").unwrap();
    for name in all.split(", ") {
        let is_used = FORMATS.iter().any(|(_, constraints)| constraints.contains(&format!("{name}(")));
        assert!(is_used, "add a format with `{name}`, so that the exported validator is tried on it");
    }
}

#[test]
fn it_agrees_with_validate_on_valid_and_damaged_inputs() {
    let Some(place) = (has("python3") && has("gcc")).then(Place::new) else { return };
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, prop::sample::select(&PIECES)), 1..3);
    let mut random = TestRunner::deterministic();
    place.write("p/zero.c", "int main(void) {}\n");
    for (format, constraints) in FORMATS {
        let (format, constraints): (_, Vec<&str>) = (format.replace(';', "\n"), constraints.split("; ").collect());
        let toml = format!(
            "reference = 'zero.c'\n[input]\nformat = {format:?}\nconstraints = {constraints:?}\n\
             [[generate]]\nname = 'g'\ncount = 10\n"
        );
        place.write("p/problem.toml", toml).run("export p --to kattis --out out --force", 0);
        let mut names = Vec::new();
        for test in files_under(&place.path("out/data/secret")).iter().filter(|it| it.extension().unwrap() == "in") {
            for round in 0..30 {
                let mut text = std::fs::read_to_string(test).unwrap();
                for (at, removed, piece) in edits.new_tree(&mut random).unwrap().current().iter().filter(|_| round > 0)
                {
                    let start = at.index(text.len() + 1);
                    text.replace_range(start..text.len().min(start + removed), piece);
                }
                names.push(format!("inputs/{}", names.len()));
                place.write(names.last().unwrap(), text);
            }
        }
        let ours = column(&place.json(&format!("validate -p p {}", names.join(" ")), 1)["inputs"], "valid");
        let mut python = Command::new("python3");
        python.args(["-c", CHECK_ALL, "out/input_validators/input_format.py"]).args(&names).current_dir(place.path(""));
        let output = python.output().unwrap();
        let theirs: Vec<&str> = str::from_utf8(&output.stdout).unwrap().lines().collect();
        assert_eq!(theirs.len(), 300, "{format}: {}", String::from_utf8_lossy(&output.stderr));
        for (index, name) in names.iter().enumerate() {
            assert_eq!(theirs[index], ours[index], "{format:?} with {constraints:?} on {:?}", place.read(name));
        }
    }
}
