//! No pass that was not earned, and nothing passed over in silence.

use crate::support::*;

const THREE: &str = "#!/bin/sh\necho 3\n";

#[test]
fn other_contests_names_for_tests_are_read() {
    for [input, answer] in [["sum.in.1b", "sum.out.1b"], ["T2/SUM.INP", "T2/SUM.OUT"], ["sum.in2", "sum.out2"]] {
        let place = Place::new();
        place.write("tests/sum.dummy.in.1", "1 2\n").write("tests/sum.dummy.out.1", "3\n").write("three", THREE);
        place.write(&format!("tests/{input}"), "2 2\n").write(&format!("tests/{answer}"), "4\n");
        place.run("test three", 1).has("expected 4, got 3").lacks("warning");
    }
}

#[test]
fn files_that_pair_up_are_judged_whatever_their_extension() {
    let pairs = [
        ["2.i", "2.o"],
        ["input_x.dat", "output_x.dat"],
        ["2.dat", "2.ans"],
        ["../7.in", "../7.out"],
        ["../edge.in", "../edge.out"],
    ];
    for ([input, answer], has_toml) in pairs.into_iter().flat_map(|pair| [(pair, false), (pair, true)]) {
        let place = if has_toml { Place::with_sum_problem("") } else { Place::with_sum_test() };
        place.write(&format!("tests/{input}"), "2 2\n").write(&format!("tests/{answer}"), "4\n");
        place.write("three", THREE).run("test three", 1).has("expected 4, got 3").lacks("warning");
    }
}

#[test]
fn what_looks_like_a_test_and_cannot_be_judged_is_an_error_until_it_is_ignored() {
    for name in ["big.dat", "3.in.gz", "input4.json", "5.out", "secret"] {
        let place = Place::with_sum_problem("");
        match name {
            "secret" => std::os::unix::fs::symlink("nowhere", place.path("tests/secret")).unwrap(),
            _ => _ = place.write(&format!("tests/{name}"), "2 2\n"),
        }
        let key = format!("ignore = [\"tests/{name}\"]");
        place.run("run", 2).has(&key).lacks("AC");
        place.run("test sum", 2).has(name).lacks("AC");
        place.write("problem.toml", format!("reference = 'sum'\n{key}")).run("run", 0).lacks("warning");
    }
    let place = Place::with_sum_problem("");
    place.write("more-2/2.in", "2 2\n").write("round2/2.in", "2 2\n").write("round2/2.out", "4\n");
    place.run("run", 2).has("not judged: round2");
    place.write("problem.toml", "reference = 'sum'\nignore = ['round*', 'more-2']").run("run", 0);
    std::os::unix::fs::symlink("nowhere", place.path("hidden")).unwrap();
    place.run("run", 2).has("lead nowhere: hidden");
}

#[test]
fn a_solvers_untidy_folder_is_no_nuisance() {
    for tests in ["tests/", ""] {
        let place = Place::new();
        place.write(&format!("{tests}1.in"), "1 2\n").write(&format!("{tests}1.out"), "3\n");
        for name in [
            "input.txt",
            "big.txt",
            "tests_old/1.in",
            "tests_old/1.out",
            "data/table.csv",
            "a.in",
            "shortest/1.in",
            "shortest/1.out",
        ] {
            place.write(name, "5 5\n");
        }
        for name in ["README.md", "gen2.py", "1.in~", "notes.txt"] {
            place.write(&format!("{tests}{name}"), "");
        }
        for other in ["other", "test2"] {
            place.write(&format!("{other}/sol.py"), "").write(&format!("{other}/1.in"), "");
            place.write(&format!("{other}/1.out"), "9");
        }
        place.write("a.out", b"\x7fELF\x02\x01");
        let result = place.write("three", THREE).expect("test three", "AC");
        assert_eq!(column(&result["tests"], "name"), ["1"]);
        place.run("test three", 0);
    }
}

#[test]
fn an_answer_wins_over_another_tools_output() {
    let place = Place::new();
    place.write("sum", SUM_SH).write("1.in", "1 2\n").write("1.ans", "3\n").write("1.out", "7\n");
    place.run("test sum", 0).has("look like a solution's output").has("1.out");
    place.write("1.expected", "8\n").run("test sum", 2).has("two different answers");
}

#[test]
fn each_source_gets_the_tests_that_bear_its_name() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write("A.py", "print(1)").write("B.py", "print(2)").write("A_slow.py", "print(1)").write("D.py", "print(4)");
    for (input, answer, text) in
        [("A_1.in", "A_1.ans", "1"), ("B_input0.txt", "B_output0.txt", "2"), ("C_1.in", "C_1.ans", "3")]
    {
        place.write(input, "").write(answer, text);
    }
    for (source, test) in [("A.py", "A_1"), ("B.py", "B_0"), ("A_slow.py", "A_1")] {
        assert_eq!(column(&place.expect(&format!("test {source}"), "AC")["tests"], "name"), [test]);
    }
    place.run("test A.py", 0).has("not judged on the tests that are named after other problems: B_0, C_1");
    place.run("test D.py", 2).has("this problem has no tests").has("pass -p . to use all of them");
    place.expect("test A.py -p .", "WA");
}

#[test]
fn a_source_that_merely_shares_a_tests_name_gets_all_tests() {
    let Some(place) = has("python3").then(Place::new) else { return };
    for (test, text) in [("a", "1"), ("b", "2")] {
        place.write(&format!("{test}.in"), "").write(&format!("{test}.out"), text);
    }
    place.write("a.py", "print(1)").expect("test a.py", "WA");
    // Here the tests are named after their generators.
    place
        .write("b.py", "")
        .write("1.in", "")
        .write("1.out", "1")
        .write("sol.py", "print(1)")
        .expect("test sol.py", "WA");
    place.write("sol_2.in", "").write("sol_2.out", "1").expect("test sol.py", "WA");
}

#[test]
fn a_setting_that_makes_comparing_meaningless_is_reported() {
    let place = Place::with_sum_test();
    place.write("three", THREE).run("test three --tolerance 1e-6", 0).lacks("warning");
    place.run("test three --tolerance 1e6", 2).has("accepts almost any number").has("1e-6");
    place.write("problem.toml", "tolerance = { absolute = 6 }").run("test three", 0).has("accepts almost any number");
    place.write("gen", "#!/bin/sh\necho $1\n");
    place.run("stress three --against three --generator gen --rounds 1", 2).has("are identical");
}

#[test]
fn under_strict_no_setting_comes_with_a_submission() {
    let Some(place) = (has("python3") && has_sandbox()).then(Place::new) else { return };
    place.write("sum/1.in", "1 2\n").write("sum/1.out", "3\n").write("ann/sum.py", "print(0)");
    place.write("ann/grader.toml", "[languages.python]\nrun = ['echo', '3']");
    place.expect("test ann/sum.py -p sum", "AC");
    place.run("test ann/sum.py -p sum --sandbox strict", 1).has("WA").has("these settings are not read");
    Said::of(place.command("test sum.py -p ../sum --sandbox strict").current_dir(place.path("ann")), 1).has("WA");
    place
        .write("ann/problems/mine/problem.toml", "")
        .run("test ann/sum.py -p mine --sandbox strict", 2)
        .has("is not a folder");
    place.write("ann/1.in", "").write("ann/1.out", "3\n");
    place.run("test ann/sum.py --sandbox strict", 2).has("in the submission's own folder");
}

#[test]
fn a_run_that_judges_nothing_says_so_last() {
    let mut place = Place::with_sum_test();
    place.write("problem.toml", "reference = 'sum.c'").write("sum.c", SUM_C);
    let output = place.set("PATH", "").command("run").output().unwrap();
    assert!(output.status.success() && output.stdout.ends_with(b"Nothing was judged.\n"));
}

#[test]
fn a_pasted_character_in_a_test_is_named() {
    let place = Place::new();
    place.write("sum", SUM_SH).write("in", "1\u{a0}2\n").write("answer", "3\u{2009}\n");
    place
        .run("add in --answer answer", 0)
        .has("line 1 of the input has a no-break space (U+00A0)")
        .has("line 1 of the expected output has a thin space (U+2009)");
    place.run("test sum", 1).has("the input has a no-break space (U+00A0)");
    place.write("tests/added-1.in", "1 2\n").write("tests/added-1.out", "3\u{3000}\n");
    place.run("test sum", 1).has("expected 3\\u{3000}, got 3").has("an ideographic space (U+3000)");
}

#[test]
fn tests_in_a_neighbouring_folder_or_zip_are_judged_once() {
    let place = Place::with_sum_test();
    place
        .write("sum", SUM_SH)
        .zip("tests.zip", &[("1.in", "1 2\n"), ("1.out", "3\n"), ("3.in", "3 3\n"), ("3.out", "6\n")]);
    place.write("other-problem/5.in", "").write("other-problem/5.out", "");
    place.write("samples/2.in", "2 2\n").write("samples/2.out", "4\n");
    place.write("hidden/1.in", "4 4\n").write("hidden/1.out", "8\n");
    assert_eq!(column(&place.expect("test sum", "AC")["tests"], "name"), ["samples/2", "1", "hidden/1", "tests/3"]);
    place.write("tests-b/1.in", "7 7\n").write("tests-b/1.out", "0\n").run("test sum", 2).has("-p tests");
    place.expect("test sum -p tests", "AC");
}

#[test]
fn the_layouts_of_themis_and_cargo_compete_are_found() {
    for root in ["", "SUM/"] {
        let place = Place::new();
        for (test, a) in [("Test01", 1), ("Test02", 2)] {
            place.write(&format!("{root}{test}/SUM.INP"), format!("{a} 2\n"));
            place.write(&format!("{root}{test}/SUM.OUT"), format!("{}\n", a + 2));
        }
        let result = place.write("sum.sh", SUM_SH).expect("test sum.sh", "AC");
        assert_eq!(column(&result["tests"], "name"), ["Test01/SUM", "Test02/SUM"]);
    }
    let Some(place) = has("cargo").then(Place::new) else { return };
    let suite = "type: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float: {relative_error: 1e-3, absolute_error: 1e-3}\n\
                 cases:\n  - {name: sample1, in: \"1 2\\n\", out: \"3.0001\\n\"}\n\
                 extend:\n  - {type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}\n";
    place.write("Cargo.toml", "[package]\nname = 'abc'\nversion = '0.1.0'\nedition = '2021'\n");
    place.write("src/bin/a.rs", "fn main() { println!(\"3\"); }").write("testcases/a.yml", suite);
    place.write("testcases/a/in/big.txt", "2 2\n").write("testcases/a/out/big.txt", "4\n").write("testcases/b.yml", "");
    let result = place.expect("test src/bin/a.rs", "WA");
    assert_eq!(
        [column(&result["tests"], "name"), column(&result["tests"], "verdict")],
        [["sample-1", "big"], ["AC", "WA"]]
    );
    assert_eq!(result["time_limit_ms"], 2500);
}

#[test]
fn a_problem_that_is_skipped_whole_is_an_error() {
    let place = Place::new();
    place.write("a/problem.toml", "reference = 'sum'").write("a/sum", SUM_SH).write("b/problem.toml", "");
    for problem in ["a", "b"] {
        place.write(&format!("{problem}/tests/1.in"), "1 2\n").write(&format!("{problem}/tests/1.out"), "3\n");
    }
    place.run("run", 2).has("no solution to judge").has("1 as expected");
    std::fs::remove_file(place.path("b/problem.toml")).unwrap();
    place.run("run", 2).has("has tests and no problem.toml");
    std::fs::remove_dir_all(place.path("b")).unwrap();
    std::os::unix::fs::symlink("nowhere", place.path("b")).unwrap();
    place.run("run", 2).has("this link leads nowhere");
}

#[test]
fn the_files_of_build_tools_are_no_tests() {
    let place = Place::new();
    place.write("three", THREE).write("1.in", "1 2\n").write("1.out", "3\n").write("MANIFEST.in", "include x\n");
    place.write("target/CACHEDIR.TAG", "").write("target/debug/output", "").write("target/debug/p-1.d", "");
    place.run("test three -p .", 0).lacks("warning");
}
