//! What is said beside a failure, and the ways of accepting several right answers.

use crate::support::*;

fn printing(place: &Place, expected: &str, output: &str) {
    place
        .write("tests/1.in", "1\n")
        .write("tests/1.out", expected)
        .write("sol", format!("#!/bin/sh\nprintf '{output}'\n"));
}

#[test]
fn the_flag_and_the_key_that_a_near_miss_names_accept_it() {
    for (expected, output, flag, key) in [
        ("Alice\n", "ALICE", "--ignore-case", "ignore_case = true"),
        ("0.333333333\n", "0.3333333", "--tolerance 1e-6", "tolerance = 1e-6"),
        ("1 2\n3 4\n", "3 4\\n1 2", "--compare unordered-lines", "compare = \"unordered-lines\""),
        ("1 2 3\n", "3 1 2", "--compare unordered-tokens", "compare = \"unordered-tokens\""),
        ("1 2\n", "1\\n2", "--compare tokens", "compare = \"tokens\""),
    ] {
        let place = Place::new();
        printing(&place, expected, output);
        place.run("test sol", 1).has(&format!("pass {flag}, or put `{key}`"));
        place.expect(&format!("test sol {flag}"), "AC");
        place.write("problem.toml", key).expect("test sol", "AC");
        printing(&place, expected, &format!("{output} 1"));
        place.expect("test sol", "WA");
    }
    let place = Place::new();
    printing(&place, "5\n7\n", "5\\ni = 1\\n7");
    place.run("test sol", 1).has("with 1 extra line (see line 2)");
    place.run("test sol --compare unordered-lines --tolerance 1e-6", 2).has("cannot have a tolerance");
}

#[test]
fn telling_warnings_are_shown_only_beside_a_failure() {
    if has("g++") {
        let place = Place::with_sum_test();
        let source = "#include <cstdio>\nint f(int x) { if (x > 0) return x; }\nint main() {\n  int unused, big = 1 << 40;\n  \
                      std::printf(\"%d\\n\", f(3) + big * 0);\n}\n";
        place.write("a.cpp", source).run("test a.cpp", 0).lacks("warning");
        place
            .write("tests/1.out", "4\n")
            .run("test a.cpp", 1)
            .has("\na.cpp:2:37: warning: control reaches end")
            .has("\na.cpp:4:")
            .lacks("unused");
    }
}

#[test]
fn a_branch_for_the_authors_own_machine_is_pointed_out() {
    if has("gcc") {
        let place = Place::with_sum_test();
        let with_branch =
            |branch: &str| SUM_C.replace("{ int a", &format!("{{\n#ifndef ONLINE_JUDGE\n{branch}\n#endif\nint a"));
        place.write("a.c", with_branch("freopen(\"input.txt\", \"r\", stdin);"));
        place.run("test a.c", 1).has("a.c:3 tests ONLINE_JUDGE");
        place.expect("test a.c --profile codeforces", "AC");
        place.write("b.c", with_branch("fputs(\"hello\", stderr);")).write("tests/1.out", "4\n");
        place.run("test b.c", 1).lacks("ONLINE_JUDGE");
    }
}

#[test]
fn the_failing_case_is_named_and_run_on_its_own() {
    if !has("python3") {
        return;
    }
    let place = Place::new();
    let solution = |body: &str| {
        format!(
            "seen = set()\nt = int(input())\nfor _ in range(t):\n    n = int(input())\n    a = list(map(int, input().split()))\n    {body}\n"
        )
    };
    place.write("tests/1.in", "3\n2\n1 2\n3\n2 1 2\n1\n9\n").write("tests/1.out", "2\n2\n1\n");
    place.write("stale.py", solution("seen.update(a); print(len(seen))")).write("wrong.py", solution("print(n)"));
    place
        .run("test stale.py", 1)
        .has("case 3 of 3; on its own, it is\n           1\n           1\n           9\n")
        .has("left over");
    place.run("test wrong.py", 1).has("case 2 of 3").has("2        │ 3  ◀ first difference").lacks("left over");

    // A line too many or too few must not move the blame to a later case.
    place.write("extra.py", solution("print(len(set(a)), *[-1] * (n == 2), sep='\\n')"));
    place.run("test extra.py", 1).has("case 1 of 3").lacks("left over");
    place.write("silent.py", solution("n == 3 or print(len(set(a)))")).run("test silent.py", 1).has("case 2 of 3");

    // Here the cases print different numbers of lines.
    place
        .write("tests/1.out", "1\n2\n1\n2\n9\n")
        .write("lines.py", solution("seen.update(a); print(*sorted(seen), sep='\\n')"));
    let case = &place.result("test lines.py")["diagnosis"]["failing_case"];
    assert_eq!((&case["number"], &case["passes_alone"]), (&3.into(), &true.into()));

    // These rows are the numbers of one case, which is sorted wrongly.
    place.write("tests/1.in", "4\n30\n10\n40\n20\n").write("tests/1.out", "10\n20\n30\n40\n");
    place.write(
        "sort.py",
        "n = int(input())\na = [int(input()) for _ in range(n)]\nfor x in sorted(a): print(min(x, 30))\n",
    );
    place.run("test sort.py", 1).lacks("case");
}

#[test]
fn an_interactor_that_dies_of_an_early_exit_shows_the_dialogue() {
    if has("python3") {
        let place = Place::with_sum_test();
        place
            .write("problem.toml", "interactor = 'judge.py'\n")
            .write("judge.py", "print(5, flush=True)\ninput()\ninput()\n");
        place.write("sol", "#!/bin/sh\nread n\necho \"? $n\"\n");
        place.run("test sol", 2).has("EOFError").has("judge  5").has("you    ? 5").has("may have left before");
    }
}

#[test]
fn the_checkers_and_interactors_that_new_writes_work_as_they_are() {
    for (language, extension) in
        [("python", "py"), ("cpp", "cpp")].into_iter().filter(|(_, it)| has_toolchain_for(&format!("a.{it}")))
    {
        let place = Place::new();
        for (kind, wrong_outputs) in [("checker", ["4", "", "3 3"]), ("interactor", ["! 5", "", "? x"])] {
            place.run(&format!("new {kind} --{kind} -l {language}"), 0);
            place.expect(&format!("test {kind}/solution.{extension}"), "AC");
            for output in wrong_outputs {
                place
                    .write("sol", format!("#!/bin/sh\necho '{output}'\n"))
                    .expect(&format!("test sol -p {kind}"), "WA");
            }
        }
    }
}

#[test]
fn new_adds_a_checker_to_a_problem_and_replaces_nothing() {
    let place = Place::with_sum_test();
    place
        .write("problem.toml", "title = 'Mine' # kept\r\n[input]\r\nformat = 'A B'\r\n")
        .run("new . --checker -l python", 0);
    assert_eq!(
        place.read("problem.toml"),
        "title = 'Mine' # kept\r\nchecker = \"checker.py\"\r\n[input]\r\nformat = 'A B'\r\n"
    );
    let before = place.snapshot();
    place.run("new . --checker -l python", 2).has("would be replaced");
    place.run("new . --checker -l cpp", 2).has("already has the key");
    place.run("new . --checker -l java", 2).has("use -l python or -l cpp");
    assert!(place.snapshot() == before);
}

#[test]
fn a_checker_on_the_command_line_judges_tests_and_searches() {
    let place = Place::new();
    place.write("problem.toml", "[input]\nformat = 'N'\nconstraints = '2 <= N <= 20'\n");
    place.write("tests/1.in", "5\n").write("tests/1.out", "2 3\n");
    place.write("check", "#!/bin/sh\nread n < \"$1\"\nread a b < \"$2\"\n[ $((a + b)) = $n ]\n");
    place
        .write("right", "#!/bin/sh\nread n\necho 1 $((n - 1))\n")
        .write("wrong", "#!/bin/sh\nread n\necho 1 $((n % 10 - 1))\n");
    place.expect("test right", "WA");
    place.expect("test right --checker check", "AC");
    place.run("test right --checker chek", 2).has("there is no such checker");
    place.run("stress right --checker check --rounds 20", 0).has("could not tell whether a better one exists");
    place.run("stress wrong --checker check --seed 1", 1).has("input    10\n").has("--checker check");
    place.run("stress wrong --checker check --against right --seed 1", 1).has("input    10\n");
}
