//! `--watch`.

use crate::leftovers::{mark, sleepers};
use crate::support::*;

const WAITING: &str = "Waiting for a save";

/// As most editors do: a new file, renamed over the old.
fn save(place: &Place, name: &str, content: &str) {
    place.write(".draft", content);
    std::fs::rename(place.path(".draft"), place.path(name)).unwrap();
}

#[test]
fn each_save_is_judged_and_the_last_failure_comes_first() {
    let place = Place::with_sum_test();
    place.write("tests/2.in", "2 2\n").write("tests/2.out", "4\n").write("sol", "#!/bin/sh\necho 3\n");
    let mut grader = place.start("test sol --watch --report tests/report.json");
    grader.until(WAITING).has("WA on 2");

    save(&place, "sol", "#!/bin/sh\necho 5\n");
    let said = grader.until(WAITING).0;
    assert!(said.find("2 still fails").unwrap() < said.find("WA on 1").unwrap(), "{said}");

    save(&place, "sol", SUM_SH);
    grader.until(WAITING).has("1 passes now").has("AC accepted · 2 of 2");
    place.write("tests/3.out", "0\n");
    grader.until(WAITING);
    save(&place, "tests/3.in", "1 1\n");
    grader.until(WAITING).has("WA on 3");
    Said(place.read("tests/report.json")).has("\"name\":\"3\"");
    assert_eq!(grader.interrupt(), Some(130));
}

#[test]
fn a_save_ends_the_run_in_progress() {
    let place = Place::with_sum_test();
    let mark = mark(&place);
    place.write("sol", format!("#!/bin/sh\nsleep {mark}\n"));
    let mut grader = place.start("test sol --watch -t 100");
    eventually("it runs", || sleepers(&mark) == 1);
    save(&place, "sol", SUM_SH);
    grader.until(WAITING).has("AC accepted").lacks("interrupted").lacks("SKIP");
    assert_eq!(sleepers(&mark), 0);
}

#[test]
fn a_header_and_a_broken_problem_are_watched_too() {
    if !has("gcc") {
        return;
    }
    let place = Place::with_sum_test();
    place
        .write("problem.toml", "referenc = 'a.c'\n")
        .write("a.c", "#include \"lib/a.h\"\n")
        .write("lib/a.h", "int main(void) {}\n");
    let mut grader = place.start("run --watch");
    grader.until(WAITING).has("unknown key");
    save(&place, "problem.toml", "reference = 'a.c'\n");
    grader.until(WAITING).has("1 not as expected");
    save(&place, "lib/a.h", SUM_C);
    grader.until(WAITING).has("1 passes now").has("1 as expected");
}

#[test]
fn stress_tries_the_last_counterexample_first() {
    let place = Place::new();
    place
        .write("problem.toml", "reference = 'right'\n[input]\nformat = 'A B'\nconstraints = '1 <= A, B <= 9'\n")
        .write("right", SUM_SH);
    place.write("sol", "#!/bin/sh\necho 2\n");
    let mut grader = place.start("stress sol --watch --rounds 30 --seed 1");
    grader.until(WAITING).has("Counterexample");
    save(&place, "sol", "#!/bin/sh\necho 0\n");
    grader.until(WAITING).has("on the last counterexample");
    save(&place, "sol", SUM_SH);
    grader.until(WAITING).has("the last counterexample passes now").has("No counterexample");
}

#[test]
fn a_warm_kotlin_compiler_builds_what_a_fresh_one_does() {
    if !has("kotlinc") || !has("javac") {
        return;
    }
    let mut place = Place::with_sum_test();
    place.set("GRADER_LOG", "debug").write("a.kt", "fun main() = println(0)\n");
    let mut grader = place.start("test a.kt --watch");
    grader.until(WAITING).has("WA on 1");
    let mut judge = |source: &str| {
        save(&place, "a.kt", source);
        grader.until(WAITING)
    };
    // Builds are fresh until the compiler has warmed up.
    let is_warm =
        |number: u8| judge(&format!("fun old() = {number}\nfun main() = println(old())")).0.contains("warm compiler");
    assert!((4..24).any(is_warm));
    judge("fun main() = println(old())").has("warm compiler gave").has("a.kt:1:22: error: unresolved reference");
    judge("fun main() = println(readln().split(' ').sumOf { it.toInt() })")
        .has("warm compiler gave")
        .has("AC accepted");
    assert_eq!(grader.interrupt(), Some(130));
}
