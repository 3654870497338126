//! Validators, file I/O and a setter's warnings.

use crate::support::*;

fn problem(toml: &str) -> Place {
    let place = Place::with_sum_test();
    place.write("problem.toml", format!("reference = 'sum'\n{toml}")).write("sum", SUM_SH);
    place
}

#[test]
fn an_invalid_input_is_the_problems_fault() {
    let place = problem("validator = 'validate'");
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
    problem("").run("validate", 2).has("no rules");
}

#[test]
fn named_files_stand_in_for_the_standard_streams() {
    let place = problem("files = { input = 'a.in', output = 'a.out' }\noutput_limit = '1KiB'");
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
    problem("").run("run", 0).lacks("warning");
    problem("").write("tests/2.in", "1 2\r\n").write("tests/2.out", "3").run("run", 0).has("duplicate tests: 1 and 2");
    problem("[[generate]]\nname = 'g'\nprogram = 'make'")
        .write("make", "#!/bin/sh\necho 1 $$\n")
        .run("run", 0)
        .has("g-1 is not deterministic");
    problem("checker = 'check'")
        .write("check", "#!/bin/sh\ngrep -qx 3 \"$2\"\n")
        .write("tests/1.out", "4")
        .run("run", 0)
        .has("rejects the answer of 1");
}

#[test]
fn a_narrow_time_limit_gets_a_warning_with_the_range_that_separates() {
    if !has("gcc") {
        return;
    }
    let spins = |seconds: &str| include_str!("../cases/time_within_the_limit.c").replace("0.35", seconds);
    let place = problem("time_limit = 0.5\n[solutions]\n'near.c' = 'AC'\n'over.c' = 'TLE'");
    let said = place.write("near.c", spins("0.35")).write("over.c", spins("0.6")).run("run", 0);
    said.has("near.c is accepted, but near").has("over.c is barely over").has("limits from 35").has(" ms to 60");
    place.write("near.c", spins("0.01")).write("tests/2.in", "2 1").write("tests/2.out", "3");
    place.write("over.c", spins("getchar() == '1' ? 0.6 : 5")).run("run", 0).lacks("warning");
}
