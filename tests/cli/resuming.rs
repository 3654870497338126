//! A class that is graded in pieces: after a kill, after a change, or in shards.

use std::process::Stdio;

use crate::class::{CLASS, MAX, SUM, course, results};
use crate::support::*;

fn enrol(place: &Place, students: usize) {
    for student in 0..students {
        place.write(&format!("students/s{student}/sum.py"), if student == 1 { MAX } else { SUM });
        place.write(&format!("students/s{student}/{}.py", if student == 2 { "other" } else { "two-max" }), MAX);
    }
}

#[test]
fn only_what_changed_is_judged_again() {
    let Some(place) = course() else { return };
    enrol(&place, 3);
    let all = format!("{CLASS} --all");
    place.run(&all, 0).has("judged 15 tests");
    let first = place.read("out/results.json");
    place.run("clean", 0);
    place.run(&all, 0).has("judged 0 tests");
    assert_eq!(place.read("out/results.json"), first);

    place.write("students/s1/sum.py", SUM).run(&all, 0).has("judged 3 tests").lacks("WA");
    place.write("problems/two-max/tests/tricky-b.out", "6\n").run(&all, 0).has("judged 2 tests").has("WA");
    place.write("problems/sum/problem.toml", "time_limit = 2\n").run(&all, 0).has("judged 9 tests");
    place.write("problems/sum/problem.toml", "time_limit = 2\ntitle = 'Sum'\n").run(&all, 0).has("judged 0 tests");
    place.run(&format!("{all} --compare exact"), 0).has("judged 15 tests");
}

#[test]
fn equal_sources_are_built_once_and_recalled_ones_not_at_all() {
    let Some(place) = course() else { return };
    let compile = r#"["sh", "-c", "echo >> $0/builds; ! grep -Hn refuse $1", "{tool_cache}", "{source}"]"#;
    place.write("grader.toml", format!("[languages.python]\nprobe = ''\ncompile = {compile}\n"));
    enrol(&place, 4);
    place.write("students/x/sum.py", " error: refuse").write("students/y/Sum.py", " error: refuse");
    let builds = || {
        files_under(&place.cache())
            .iter()
            .filter(|file| file.ends_with("builds"))
            .map(|file| file.metadata().unwrap().len())
            .sum::<u64>()
    };
    place.run(CLASS, 0);
    assert_eq!(builds(), 3);
    place.run("clean", 0);
    place.run(CLASS, 0).has("CE");
    assert_eq!(builds(), 0);
}

#[test]
fn a_killed_run_goes_on_where_it_stopped() {
    let Some(place) = course() else { return };
    enrol(&place, 2);
    place.write("students/z/sum.py", format!("import time\ntime.sleep(1)\n{SUM}"));
    let command = format!("{CLASS} --all -j 1 -t 5");
    let mut grader = place.command(&command).stdout(Stdio::null()).spawn().unwrap();
    let entries = || {
        std::fs::read_to_string(place.path("out/journal.jsonl")).unwrap_or_default().lines().count().saturating_sub(1)
    };
    eventually("most is judged", || entries() >= 12);
    place.run(&command, 2).has("another grader is writing here");
    grader.kill().unwrap();
    grader.wait().unwrap();
    let (kept, journal) = (entries() - 1, place.read("out/journal.jsonl"));
    place.write("out/journal.jsonl", &journal[..journal.len() - 20]);
    place.run(&command, 0).has(&format!("judged {} test", 15 - kept));
    place.run(&command, 0).has("judged 0 tests");
    assert_eq!(column(&results(&place, "out"), "verdict"), ["AC", "AC", "WA", "AC", "AC", "SKIP"]);
}

fn shard(place: &Place, part: &str, out: &str, flags: &str) {
    place.run(&format!("class students --problems problems --shard {part} --out {out} {flags}"), 0);
}

#[test]
fn shards_merge_into_what_one_run_gives() {
    let Some(place) = course() else { return };
    enrol(&place, 5);
    (1..=3).for_each(|number| shard(&place, &format!("{number}/3"), &format!("part{number}"), ""));
    for number in 1..=3 {
        let statuses = column(&results(&place, &format!("part{number}")), "status");
        assert_eq!(statuses.iter().filter(|status| *status == "graded").count(), 3);
    }
    place.run("merge part3 part1 part2 --out out", 0).has("5 students");
    let merged = place.snapshot();
    // With the shards' journals it has their times too, so every byte must be the same.
    for name in ["grades.csv", "results.json", "report.html", "feedback/s1.txt"] {
        std::fs::remove_file(place.path(&format!("out/{name}"))).unwrap();
    }
    place.run(CLASS, 0).has("judged 0 tests");
    assert!(place.snapshot() == merged);
    place.run("class students --problems problems --out fresh", 0);
    assert_eq!(place.read("fresh/grades.csv"), place.read("out/grades.csv"));
}

#[test]
fn shards_that_do_not_belong_together_are_refused() {
    let Some(place) = course() else { return };
    enrol(&place, 2);
    let refused = |folders: &str, why: &str| _ = place.run(&format!("merge {folders} --out out"), 2).has(why);
    shard(&place, "1/2", "a", "");
    refused("a", "missing: 2/2");
    refused("a a", "1/2 is repeated");
    refused("a students", "no finished shard");
    for (part, flags, why) in
        [("2/3", "", "another number"), ("2/2", "-t 3", "tests or limits"), ("2/2", "--partial-credit", "other flags")]
    {
        shard(&place, part, "b", flags);
        refused("a b", why);
        std::fs::remove_dir_all(place.path("b")).unwrap();
    }
    shard(&place, "2/2", "b", "");
    let whole = place.read("b/shard.jsonl");
    place.write("b/shard.jsonl", whole.lines().take(2).collect::<Vec<_>>().join("\n"));
    refused("a b", "b/shard.jsonl: this shard is damaged");
    place.write("b/shard.jsonl", whole.replace("\"WA\"", "\"AC\""));
    refused("a b", "damaged");
    place.write("b/shard.jsonl", whole.replacen("\"version\":1", "\"version\":2", 1));
    refused("a b", "format version 2");
    place.write("students/s0/sum.py", "");
    shard(&place, "2/2", "b", "");
    refused("a b", "other submissions");
    assert!(!place.path("out").exists());
    place.run(&format!("{CLASS} --shard 0/2"), 2).has("like 2/8");
}

#[test]
fn a_shard_of_format_1_still_merges() {
    let place = Place::new();
    place
        .write("old/shard.jsonl", include_str!("../fixtures/shard-1.jsonl"))
        .write("old/journal.jsonl", include_str!("../fixtures/journal-1.jsonl"));
    place.run("merge old --out out", 0);
    assert_eq!(column(&results(&place, "out"), "verdict"), ["WA", "CE", "SKIP"]);
    Said(place.read("out/feedback/ann.txt")).has("expected 3, got 2");
    assert_eq!(place.read("out/journal.jsonl"), place.read("old/journal.jsonl"));
}

#[test]
fn a_merge_keeps_the_assignment_and_loses_none_of_its_work() {
    let Some(place) = course() else { return };
    enrol(&place, 2);
    place.write("roster.csv", "name\ns0\ns1\nben\n").write("late/ben/sum.py", SUM);
    shard(&place, "1/2", "a", "--partial-credit");
    shard(&place, "2/2", "b", "--partial-credit");
    place.run("merge a b --out out --roster roster.csv", 0);
    assert_eq!(crate::class::import(&place)[1..], ["s0,200", "s1,100", "ben,0"]);
    place.run("class late --out out", 0).has("judged 3 tests").has("partial_credit");
    assert_eq!(crate::class::import(&place)[3], "ben,100");
    place.run("merge a b --out out", 2).has("the work of ben for sum");
    assert_eq!(crate::class::import(&place)[3], "ben,100");
}
