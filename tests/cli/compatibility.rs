//! Files that earlier releases wrote still open. Those in `fixtures/release-1` were written by commit 4a38bc4, and those
//! in `fixtures/release-2` by a5ddc27.

use include_dir::{Dir, include_dir};

use crate::class::{CLASS, results};
use crate::support::*;

static RELEASE_1: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/release-1");
static RELEASE_2: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/release-2");

fn old_course() -> Option<Place> {
    let place = Place::new();
    RELEASE_1.extract(place.path("")).unwrap();
    (has("python3") && has_sandbox()).then_some(place)
}

#[test]
fn its_problem_settings_and_lock_are_still_current() {
    let Some(place) = old_course() else { return };
    let before = place.snapshot();
    place.run("regen --check", 0).has("up to date");
    place.run("run", 0).lacks("stale");
    assert_eq!(place.json("list", 0)["problems"][0]["title"], "두 수의 합");
    assert_eq!(place.snapshot(), before);
}

#[test]
fn its_journal_opens_and_none_of_its_verdicts_is_trusted() {
    let Some(place) = old_course() else { return };
    let (journal, grades) = (place.read("out/journal.jsonl"), place.read("out/grades.csv"));
    place.run(&format!("{CLASS} -j 1"), 0).has("This run judged 7 tests").lacks(".bak");
    assert!(place.read("out/journal.jsonl").starts_with(&journal));
    assert_eq!(place.read("out/grades.csv"), grades);
    place.run(CLASS, 0).has("This run judged 0 tests");
}

#[test]
fn its_shards_merge_with_each_other_and_not_with_newer_ones() {
    let Some(place) = old_course() else { return };
    place.run("merge part1 part2 --out merged", 0);
    assert_eq!(column(&results(&place, "merged"), "verdict"), ["AC", "WA", "CE"]);
    assert_eq!(place.read("merged/grades.csv"), place.read("out/grades.csv"));
    place.run("class students --problems problems --out part2 --shard 2/2", 0);
    place.run("merge part1 part2 --out mixed", 2).has("another version of the grader");
}

/// If this fails, shards of two builds no longer merge. Undo the change, or raise `JUDGING_VERSION` and these with it.
#[test]
fn stored_keys_change_only_with_the_judging_version() {
    let Some(place) = old_course() else { return };
    place.run("class students --problems problems --out new --shard 1/2", 0);
    let heading: serde_json::Value =
        serde_json::from_str(place.read("new/shard.jsonl").lines().next().unwrap()).unwrap();
    let keys = ["problems", "submissions", "flags"].map(|key| &heading["terms"][key].as_str().unwrap()[..12]);
    assert_eq!(
        (heading["terms"]["judging_version"].as_u64(), keys),
        (Some(3), ["93c6559f66be", "dbd7dee9638a", "396166ead2d2"])
    );
}

fn second_course() -> Option<Place> {
    let place = Place::new();
    RELEASE_2.extract(place.path("")).unwrap();
    (has("python3") && has_sandbox()).then_some(place)
}

#[test]
fn a_lock_that_does_not_say_who_wrote_an_answer_is_checked_and_leads_to_a_copy() {
    let Some(place) = second_course() else { return };
    assert!(place.read("problems/sum/tests/tests.lock").contains("version = 2"));
    let before = place.snapshot();
    place.run("regen --check", 0).has("up to date");
    place.run("run", 0).lacks("warning");
    assert_eq!(place.snapshot(), before);

    place.write("problems/sum/sum.py", "print(min(3, sum(map(int, input().split()))))\n");
    place.run("test students/ann/sum.py", 2).has("the reference has changed");
    place.run("regen", 0).has("kept as own.out.bak").lacks("kept-1.out.bak");
    assert_eq!(place.read("problems/sum/tests/own.out.bak"), "9\n");
}

#[test]
fn kept_results_and_the_tests_that_were_added_to_cph_still_count() {
    let Some(place) = second_course() else { return };
    let grades = place.read("out/grades.csv");
    place.run(&format!("{CLASS} --only ann"), 0).has("No grade has changed").lacks("grades.csv.bak");
    assert_eq!(place.read("out/grades.csv"), grades);
    assert_eq!(column(&place.expect("test cph/a.py", "AC")["tests"], "name"), ["sample-1", "added-1"]);
}

#[test]
fn a_roster_that_was_not_recorded_is_asked_for_and_its_marks_count_as_the_graders() {
    let Some(place) = second_course() else { return };
    place.write("out/import.csv", "name,Sum\nann,100\nbo,0\n").write("roster.csv", "name,Sum\nann,100\nbo,0\n");
    place.write("students/bo/sum.py", crate::class::SUM).run(CLASS, 2).has("give --roster once more");
    place.run(&format!("{CLASS} --roster roster.csv --column Sum"), 0);
    assert_eq!(crate::class::import(&place)[1..], ["ann,100", "bo,100"]);
}

#[test]
fn the_results_of_a_folder_without_an_assignment_outlast_a_late_download() {
    let Some(place) = second_course() else { return };
    let old = crate::class::grades(&place);
    std::fs::remove_dir_all(place.path("students")).unwrap();
    place.write("late/cy/sum.py", crate::class::SUM).run("class late --problems problems --out out", 0);
    assert_eq!(crate::class::grades(&place), [old, vec!["cy,100,100".to_owned()]].concat());
    place.run("class --out out", 0).has("No grade has changed");
}
