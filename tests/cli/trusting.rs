//! A verdict rests only on answers that there is reason to trust, and on a comparison that means what it says.

use crate::support::*;

const THREE: &str = "#!/bin/sh\necho 3\n";

#[test]
fn blank_answers_count_only_if_a_reference_agrees() {
    let place = Place::with_sum_test();
    place.write("tests/1.out", "\r\n").write("tests/2.in", "2 2\n").write("tests/2.out", "");
    place.write("silent", "#!/bin/sh\n").run("test silent", 2).has("every expected output is empty").lacks("AC");
    place.write("problem.toml", "reference = 'sum'").write("sum", SUM_SH).run("test silent", 2).has("grader regen");
    place.write("sum", "#!/bin/sh\ntrue\n").expect("test silent", "AC");
    place.write("problem.toml", "").write("tests/1.out", "3\n").expect("test silent --only 2", "AC");
}

#[test]
fn nobody_is_judged_by_an_answer_that_the_changed_reference_contradicts() {
    let place = Place::new();
    place.write("problem.toml", "reference = 'sum'").write("sum", THREE).write("copy", THREE).write("right", SUM_SH);
    place.write("tests/1.in", "2 2\n").run("regen", 0);
    place.write("sum", format!("{THREE}# The same.\n")).expect("test copy", "AC");
    place.run("regen --check", 0);
    place.write("sum", SUM_SH);
    place.write("in", "7 7\n").write("gen", "#!/bin/sh\necho 1 $1\n");
    for command in ["test copy", "test right", "run", "add in", "stress copy --generator gen --save", "audit --save"] {
        place.run(command, 2).has("the reference has changed").has("grader regen");
    }
    place.write("tests/1.out", "5\n").run("run", 1).lacks("has changed");
    place.run("regen", 0);
    place.expect("test copy", "WA");
}

#[test]
fn a_reference_that_fails_a_sample_gives_no_answers() {
    let place = Place::new();
    place.write("problem.toml", "reference = 'three'").write("three", THREE).write("copy", format!("{THREE}\n"));
    place.write("tests/big.in", "5 5\n").run("regen", 0);
    place.write("tests/sample.in", "2 2\n").write("tests/sample.out", "4\n").write("tests/new.in", "6 6\n");
    place.write("gen", "#!/bin/sh\necho 1 $1\n").write("right", SUM_SH).write("in", "7 7\n");
    let before = place.snapshot();
    for command in [
        "test copy --only big",
        "test copy --only new",
        "run --only new",
        "add in",
        "stress right --generator gen --save",
    ] {
        place.run(command, 2).has("the reference gets WA on the test sample");
    }
    place.run("run", 1);
    assert_eq!(place.snapshot(), before);
}

#[test]
fn passing_on_the_bytes_as_they_are_saved_is_passing() {
    for (input, count) in [("ab", "2"), ("ab", "3"), ("ab\r\n", "4"), ("ab\r\n", "3")] {
        let place = Place::new();
        place.write("tests/1.in", input).write("tests/1.out", count).write("count", "#!/bin/sh\nwc -c\n");
        place.expect("test count", "AC");
        place.write("problem.toml", "reference = 'count'").run("regen", 0).lacks(".bak");
        assert_eq!(place.read("tests/1.out").trim(), count);
    }
}

#[test]
fn numbers_are_compared_by_their_values_and_signs() {
    let cases = [
        ("--tolerance 1e-6", "5", "5.0000001", "AC"),
        ("--tolerance 1e-6", "1000000000", "1000000001", "WA"),
        ("--compare numbers", "-$5.00", "$5.00", "WA"),
        ("--compare numbers", "5", "\u{2212}5", "WA"),
        ("--compare numbers", "-5", "It is \u{2212}5", "AC"),
        ("--compare numbers", "1\nimpossible", "1", "WA"),
    ];
    for (flags, answer, output, verdict) in cases {
        let place = Place::new();
        place.write("1.in", format!("{output}\n")).write("1.out", format!("{answer}\n"));
        place.expect(&format!("test -c cat {flags}"), verdict);
    }
}

#[test]
fn named_files_may_be_spelled_in_any_letter_case() {
    let place = Place::with_sum_test();
    place.write("problem.toml", "files = { input = 'SUM.INP', output = 'SUM.OUT' }");
    for stem in ["sum", "Sum"] {
        let source = format!("#!/bin/sh\ntask={stem}\nread a b < $task.inp\necho $((a + b)) > $task.out\n");
        place.write("program", source).expect("test program", "AC");
        place.run("exec program tests/1.in", 0).has("3\n");
    }
}
