//! Files that the first release wrote still open. Those in `fixtures/release-1` were written by commit 4a38bc4.

use include_dir::{Dir, include_dir};

use crate::class::{CLASS, results};
use crate::support::*;

static RELEASE_1: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/release-1");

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
        (Some(2), ["dcb79e998860", "103bf580be19", "396166ead2d2"])
    );
}
