//! Validators, file I/O and a setter's warnings.

use crate::support::*;

#[test]
fn an_invalid_input_is_the_problems_fault() {
    let place = Place::with_sum_problem("validator = 'validate'");
    place.write("validate", "#!/bin/sh\nread a b\ntest $a -lt 10 && exit 42\necho a is too large >&2\nexit 1\n");
    place.run("validate", 0).has("1 input of work: all valid");
    place
        .write("mine.txt", "50 1")
        .run("validate mine.txt tests/1.in", 1)
        .has("mine.txt: the input mine.txt is invalid: a is too large")
        .has("1 invalid");
    let before = place.write("tests/2.in", "10 1").write("tests/2.out", "11").snapshot();
    assert_eq!(column(&place.json("validate", 1)["inputs"], "valid"), ["true", "false"]);
    place.run("run", 2).has("tests/2.in").has("a is too large").has("JE");
    place.run("regen", 2).has("tests/2.in");
    assert_eq!(place.snapshot(), before);
    Place::with_sum_problem("").run("validate", 2).has("no rules");
}

#[test]
fn named_files_stand_in_for_the_standard_streams() {
    let place = Place::with_sum_problem("files = { input = 'a.in', output = 'a.out' }\noutput_limit = '1KiB'");
    for (script, verdict) in [
        ("read a b < a.in; echo noise; echo $((a + b)) > a.out", "AC"),
        ("echo 3", "WA"),
        ("read a b; echo $((a + b)) > a.out", "WA"),
        (&format!("ln -s {} a.out", place.path("tests/1.out").display()), "WA"),
        ("mkfifo a.out", "WA"),
        ("seq 10000 > a.out", "OLE"),
    ] {
        place.write("files", format!("#!/bin/sh\n{script}\n")).expect("test files", verdict);
    }
    place.run("regen", 2).has("a.out was not written");
}

#[test]
fn faults_in_the_tests_get_warnings() {
    Place::with_sum_problem("").run("run", 0).lacks("warning");
    Place::with_sum_problem("")
        .write("tests/2.in", "1 2\r\n")
        .write("tests/2.out", "3")
        .run("run", 0)
        .has("duplicate tests: 1 and 2");
    Place::with_sum_problem("[[generate]]\nname = 'g'\nprogram = 'make'")
        .write("make", "#!/bin/sh\necho 1 $$\n")
        .run("run", 0)
        .has("g-1 is not deterministic");
    Place::with_sum_problem("checker = 'check'")
        .write("check", "#!/bin/sh\ngrep -qx 3 \"$2\"\n")
        .write("tests/1.out", "4")
        .run("run", 2)
        .has("rejects the answer of 1");
}

#[test]
fn a_narrow_time_limit_gets_a_warning_with_the_range_that_separates() {
    if !has("gcc") {
        return;
    }
    let spins = |seconds: &str| include_str!("../cases/time_within_the_limit.c").replace("0.35", seconds);
    let place = Place::with_sum_problem("time_limit = 0.5\n[solutions]\n'near.c' = 'AC'\n'over.c' = 'TLE'");
    let said = place.write("near.c", spins("0.35")).write("over.c", spins("0.6")).run("run", 0);
    said.has("near.c is accepted, but near").has("over.c is barely over").has("limits from 35").has(" ms to 60");
    place.write("near.c", spins("0.01")).write("tests/2.in", "2 1").write("tests/2.out", "3");
    place.write("over.c", spins("getchar() == '1' ? 0.6 : 5")).run("run", 0).lacks("warning");
}

#[test]
fn regen_replaces_what_a_checker_fails_on_and_writes_nothing_that_it_rejects() {
    let place = Place::with_sum_test();
    let check =
        "#!/bin/sh\nread a b < \"$1\"\ngrep -qx $((a + b)) \"$2\" || exit 1\ngrep -qx $((a + b)) \"$3\" || exit 3\n";
    place.write("problem.toml", "reference = 'sum'\nchecker = 'check'").write("sum", SUM_SH).write("check", check);
    place.write("tests/1.in", "2 2\n").run("regen", 0);
    place.write("sum", "#!/bin/sh\necho 0\n").run("regen", 2).has("the checker rejects the reference's output on 1");
    assert_eq!(place.read("tests/1.out"), "4\n");
    place.write("sum", SUM_SH).run("test sum --tolerance 1e-6", 0).has("the tolerance are not used");
}

#[test]
fn a_validator_takes_arguments_and_its_own_bug_is_no_verdict_on_the_input() {
    let place = Place::with_sum_test();
    place.write("below", "#!/bin/sh\nread a b\ntest $b -lt $1\n");
    let validators = "validator = { program = 'below', args = [9] }\n[[groups]]\nname = 'g'\ntests = '*'\nvalidator.program = 'below'\n";
    place.write("problem.toml", format!("{validators}validator.args = [3]")).run("validate", 0);
    place.write("problem.toml", format!("{validators}validator.args = [2]")).run("validate", 1).has("of the group g");
    if has("python3") {
        place.write("problem.toml", "validator = 'v.py'").write("v.py", "assert False").run("validate", 1);
        place.write("v.py", "inptu()").run("validate", 2).has("the validator fails");
    }
}

#[test]
fn some_of_a_groups_tests_earn_no_points() {
    let place = Place::with_sum_test();
    place.write("tests/2.in", "2 2\n").write("tests/2.out", "4\n").write("three", "#!/bin/sh\necho 3\n");
    place.write("problem.toml", "[solutions]\nthree = { score = 0 }\n[[groups]]\nname = 'g'\npoints = 9\ntests = '*'");
    let result = place.expect("test three --only 1", "AC");
    assert!(result["score"] == 0 && result["groups"][0]["verdict"] == "SKIP", "{result}");
}

#[test]
fn a_script_makes_a_test_of_each_line_and_gen_prints_it() {
    let entry = "[[generate]]\nname = 'g'\nprogram = 'make'\nscript = '''\n4 5\n\nmake 6 {index} > $\n# no test\n'''";
    let place = Place::with_sum_problem(entry);
    place.write("make", "#!/bin/sh\necho $1 $2\n");
    assert_eq!(["g-1", "g-2", "1"].map(|test| place.run(&format!("gen {test}"), 0).0), ["4 5\n", "6 2\n", "1 2\n"]);
    place.run("gen g-3", 2).has("there is no test `g-3`");
    Place::with_sum_problem(&format!("{entry}\nargs = [1]"))
        .write("make", SUM_SH)
        .run("list", 2)
        .has("takes the place of `args`");
}

#[test]
fn forgotten_solutions_and_missing_tests_are_pointed_out() {
    let place = Place::with_sum_problem(
        "[input]\nformat = 'a b'\nconstraints = '1 <= a, b <= 9'\n[solutions]\n'solutions/three' = 'WA'",
    );
    place.write("solutions/three", "#!/bin/sh\necho 3\n").write("solutions/new.c", SUM_C);
    let said = place.run("run", 1);
    said.has("not listed, so they are not judged: solutions/new.c");
    let command = said.0.lines().find_map(|line| line.trim().strip_prefix("grader stress ")).unwrap();
    place.run(&format!("stress {command}"), 1);
    place.run("run", 0);
}

#[test]
fn an_accepted_solution_that_timed_out_gets_no_range_of_limits() {
    let place = Place::with_sum_problem("time_limit = '100ms'\n[solutions]\nslow = 'AC'");
    place.write("slow", "#!/bin/sh\ni=0\nwhile [ $i -lt 5000000 ]; do i=$((i + 1)); done\necho 3\n");
    place.run("run", 1).has("the time limit is too low for slow").has("`grader audit`");
}
