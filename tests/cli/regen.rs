use rustix::process::Signal;

use crate::leftovers::{mark, signal, sleepers};
use crate::support::*;

const GENERATED: &str =
    "reference = 'sum'\n[[generate]]\nname = 'g'\ncount = 2\nprogram = 'make'\nargs = ['{index}']\n";

fn problem() -> Place {
    let place = Place::new();
    place.write("problem.toml", GENERATED).write("sum", SUM_SH).write("make", "#!/bin/sh\necho 10 $1\n");
    place.write("tests/sample-1.in", "1 2\n").write("tests/sample-1.out", "3 \r\n").write("tests/own.in", "2 2\n");
    place
}

#[test]
fn it_writes_only_what_changed_and_says_what() {
    let place = problem();
    let before = place.snapshot();
    place.run("regen --check", 1).has("4 files would change");
    assert_eq!(place.snapshot(), before);
    assert_eq!(
        column(&place.json("regen", 0)["changes"], "file"),
        ["tests/g-1.out", "tests/g-2.out", "tests/own.out", "tests/tests.lock"]
    );
    assert_eq!([place.read("tests/g-2.out"), place.read("tests/sample-1.out")], ["12\n", "3 \r\n"]);
    assert!(place.read("tests/tests.lock").contains("version = 3"));
    place.write("tests/own.in", "2 2\r\n").write("tests/own.out", "4\r\n").run("regen --check", 0).has("up to date");
    place.write("tests/own.in", "2 3\n").run("regen", 0).has("changed  tests/own.out").has("was 4, now 5").lacks("g-1");
}

#[test]
fn kept_inputs_are_written_beside_their_answers() {
    let place = problem();
    place.write("problem.toml", format!("{GENERATED}keep = true")).run("regen", 0);
    assert_eq!(place.read("tests/g-2.in"), "10 2\n");
    place.run("regen --check", 0);
    place.write("tests/g-2.in", "mine").run("regen", 2).has("not written by `regen`");
    place.write("problem.toml", GENERATED).run("run", 2).has("is generated, and has an input file too");
}

#[test]
fn a_sample_is_the_truth_unless_forced() {
    let place = problem();
    let before = place.write("tests/sample-1.out", "4\n").snapshot();
    place.run("regen", 2).has("the reference disagrees").has("--force");
    assert_eq!(place.snapshot(), before);
    place.run("regen --force", 0);
    assert_eq!([place.read("tests/sample-1.out"), place.read("tests/sample-1.out.bak")], ["3\n", "4\n"]);
    place.write("tests/sample-1.in", "1 3\n").run("test sum", 2).has("sample answer is stale").lacks("wrong answer");
}

#[test]
fn a_failing_reference_or_generator_changes_nothing() {
    for (file, script, says) in [
        ("sum", "read a b; echo 3; test $a != 2", "fails on own with RE"),
        ("sum", "sleep 20", "TLE"),
        ("make", "echo 1 2; exit 3", "the generator fails on g-"),
    ] {
        let place = problem();
        place.run("regen", 0);
        let before = place.write(file, format!("#!/bin/sh\n{script}\n")).snapshot();
        place.run("regen -t 0.2 -j 1", 2).has(says);
        assert_eq!(place.snapshot(), before);
    }
}

#[test]
fn nothing_from_an_interrupted_run_is_saved() {
    for sent in [Signal::INT, Signal::KILL] {
        let place = problem();
        let mark = mark(&place);
        let before =
            place.write("sum", format!("#!/bin/sh\nread a b\necho 3\ntest $a != 2 || sleep {mark}\n")).snapshot();
        let mut grader = place.command("regen -t 100").stderr(std::process::Stdio::null()).spawn().unwrap();
        eventually("the reference has printed half an answer", || sleepers(&mark) == 1);
        signal(&grader, sent);
        assert!(!grader.wait().unwrap().success());
        assert_eq!(place.snapshot(), before);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_answers() {
    let place = problem();
    place.run("regen", 0);
    // No byte can be written to any file, as on a full disk.
    let before = place.write("tests/own.in", "5 5\n").snapshot();
    crate::machine::under_limit(&place, "-f 0", "regen", 2).has("`ulimit -f`");
    assert_eq!(place.snapshot(), before);
}

#[test]
fn no_verdict_is_given_against_a_stale_answer() {
    for (file, content) in [("tests/own.in", "7 7\n"), ("make", "#!/bin/sh\necho 20 $1\n")] {
        let place = problem();
        place.run("regen", 0);
        place.write(file, content).run("test sum", 0).has("this answer is stale");
        place.run("regen --check", 1);
        place
            .write("problem.toml", GENERATED.replace("reference = 'sum'", ""))
            .run("test sum", 2)
            .has("stale")
            .lacks("WA");
    }
}

#[test]
fn two_graders_can_regenerate_one_problem_at_once() {
    let place = problem();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| place.run("regen", 0));
        }
    });
    place.run("regen --check", 0);
    assert_eq!(files_under(&place.path("tests")).len(), 7);

    // A grader that has only `tests.lock` to write takes its turn too, and so clears up after a killed one.
    std::fs::remove_file(place.path("tests/tests.lock")).unwrap();
    place.write("tests/.grader-pending-left", "").run("regen", 0).has("tests.lock").lacks(".out");
    assert!(!place.path("tests/.grader-pending-left").exists());
}

#[test]
fn a_hand_written_answer_is_never_lost_and_its_own_needs_no_copy() {
    let place = Place::new();
    place.write("problem.toml", "reference = 'sum'").write("sum", SUM_SH).write("tests/own.in", "3 3\n");
    place.write("tests/h.in", "2 2\n").write("tests/h.out", "4\n").run("regen", 0);
    place.run("regen", 0).has("up to date");
    place.write("sum", "#!/bin/sh\necho 0\n").run("regen --force", 0).has("kept as h.out.bak");
    assert_eq!(place.read("tests/h.out.bak"), "4\n");
    assert!(!place.path("tests/own.out.bak").exists());
}

#[test]
fn only_does_not_get_a_reference_past_the_samples() {
    let place = problem();
    let before = place.write("sum", "#!/bin/sh\necho 0\n").snapshot();
    place.run("regen --only own", 2).has("the reference gets WA on the test sample-1");
    assert_eq!(place.snapshot(), before);
}
