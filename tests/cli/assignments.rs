//! An output folder remembers its assignment: the flags, and all the work that has been handed in.

use std::fs;

use crate::class::{CLASS, MAX, ONE_PROBLEM, SUM, course, grades, import};
use crate::support::*;

const AGAIN: &str = "class --out out";

#[test]
fn flags_are_remembered_and_can_be_changed_edited_and_switched_off() {
    let Some(place) = course() else { return };
    place.write("students/ann_LATE_1_100_sum.py", "print(3)").write("students/bo_2_101_sum.py", MAX);
    place.write("roster.csv", "name\nAnn\nBo\n").write("changes.csv", "student,points\nbo,7\n");
    place.run(AGAIN, 2).has("no assignment.toml yet");
    let flags = "--partial-credit --late-penalty 10% --overrides changes.csv --roster roster.csv -t 1500ms -m 300";
    place.run(&format!("{ONE_PROBLEM} {flags}"), 0);
    for command in [ONE_PROBLEM, AGAIN] {
        place.run(command, 0).has("No grade has changed").has("judged 0 tests").has("remembered").lacks("is now");
        assert_eq!(import(&place)[1..], ["Ann,30", "Bo,7"]);
    }
    let edited = place.read("out/assignment.toml").replace("\"10%\"", "'40 %' # as agreed");
    place.write("out/assignment.toml", edited).run(AGAIN, 0);
    assert_eq!(import(&place)[1], "Ann,20");
    place.run("class --out out --late-penalty 70%", 0).has("late_penalty is now \"70%\", and was \"40%\"");
    Said(place.read("out/assignment.toml")).has("\"70%\" # as agreed").has("version = 1");
    place.run("class --out out --forget late-penalty --forget --partial-credit --forget roster", 0);
    assert_eq!(grades(&place)[1..], ["ann,0,0", "bo,7,7"]);
    assert!(!place.path("out/import.csv").exists());
    place.run("class --out out --forget penalty", 2).has("this assignment has").has("overrides");

    let before = place.snapshot();
    place.run("class --out out --roster absent.csv", 2).has("--forget roster");
    assert!(place.snapshot() == before);
    fs::create_dir(place.path("moved")).unwrap();
    for name in ["out", "students", "problems", "changes.csv"] {
        fs::rename(place.path(name), place.path(&format!("moved/{name}"))).unwrap();
    }
    place.run("class --out moved/out", 0).has("No grade has changed").lacks("gone");
}

#[test]
fn a_late_download_adds_by_student_and_problem() {
    let Some(place) = course() else { return };
    place
        .write("students/Ann Lee/sum.py", SUM)
        .write("students/Ben Ek/sum.py", MAX)
        .write("students/Ben Ek/two-max.py", MAX);
    place.write("late/ek_ben/sum.py", SUM).write("late/Ann Lee/report.pdf", "").write("late/cy/sum.py", SUM);
    place.run(CLASS, 0);
    place.run("class late --out out --only 'Ben Ek'", 0);
    assert_eq!(grades(&place)[1..], ["Ann Lee,100,0,100", "Ben Ek,100,100,200", "cy,JE,0,JE"]);
    place.run("class late --out out --only di", 2).has("no student has the name");
    fs::remove_file(place.path("late/Ann Lee/report.pdf")).unwrap();
    place.run("class late --out out", 0);
    let all = ["Ann Lee,100,0,100", "Ben Ek,100,100,200", "cy,100,0,100"];
    place.zip("copy.zip", &[("Ann Lee/sum.py", SUM), ("Ben Ek/sum.py", MAX), ("Ben Ek/two-max.py", MAX)]);
    for command in [CLASS, "class copy.zip --out out"] {
        place.run(command, 0).has("No grade has changed");
        assert_eq!(grades(&place)[1..], all);
    }

    fs::remove_dir_all(place.path("late")).unwrap();
    place.write("problems/sum/tests/new.in", "1 1\n").write("problems/sum/tests/new.out", "2\n");
    place.run(AGAIN, 0).has("this download is gone").has("judged 3 tests");
    assert_eq!(grades(&place)[1..], all);
    place.run("class --out out --forget late", 0).has("cy");
    assert_eq!(grades(&place)[1..], ["Ann Lee,100,0,100", "Ben Ek,0,100,100"]);
}

#[test]
fn a_download_that_is_saved_over_the_last_one_loses_nothing() {
    let Some(place) = course() else { return };
    let first = [("ann/sum.py", SUM), ("ben/sum.py", MAX)];
    for entries in [&first[..], &[("ben/sum.py", SUM)], &first] {
        place.zip("work.zip", entries);
        place.run("class work.zip --problems problems/sum --out out", 0);
    }
    assert_eq!(grades(&place)[1..], ["ann,100,100", "ben,100,100"]);
}

#[test]
fn the_sites_own_order_outweighs_that_of_the_downloads() {
    let Some(place) = course() else { return };
    place
        .write("students/ann_1_200_sum-1.py", SUM)
        .write("older/ann_1_100_sum.py", MAX)
        .write("older/ann_2_101_sum.py", MAX);
    place.run(ONE_PROBLEM, 0);
    place.run("class older --out out", 0);
    assert_eq!(grades(&place)[1..], ["ann (1),100,100", "ann (2),0,0"]);
}

#[test]
fn every_grade_comes_from_the_same_tests() {
    let Some(place) = course() else { return };
    place.write("students/ann/sum.py", SUM).write("students/ben/sum.py", SUM).run(ONE_PROBLEM, 0);
    place.write("problems/sum/tests/new.in", "1 1\n").write("problems/sum/tests/new.out", "3\n");
    place.run(&format!("{ONE_PROBLEM} --only ben"), 0);
    assert_eq!(grades(&place)[1..], ["ann,0,0", "ben,0,0"]);
}

#[test]
fn other_problems_are_another_assignment_and_the_old_one_stays_whole() {
    let Some(place) = course() else { return };
    place
        .write("students/ann/sum.py", "print(3)")
        .write("week2/bo/two-max.py", "print(2)")
        .write("out/notes.txt", "mine");
    place.run(&format!("{ONE_PROBLEM} --partial-credit"), 0);
    let first = place.read("out/grades.csv");
    place.run("class --problems problems/two-max --out out", 2).has("not the problems of the assignment here");
    place.run("class week2 --problems problems/two-max --out out", 0).has("out/earlier-1/");
    assert_eq!(grades(&place), ["student,two-max,total", "bo,0,0"]);
    assert!(place.path("out/notes.txt").exists() && place.path("out/earlier-1/feedback/ann.txt").exists());
    place.run("class --out out/earlier-1", 0).has("judged 0 tests");
    assert_eq!(place.read("out/earlier-1/grades.csv"), first);
    place.run(ONE_PROBLEM, 0).has("is back");
    assert_eq!(place.read("out/grades.csv"), first);

    place.run(CLASS, 0);
    place.run(ONE_PROBLEM, 2).has("also has two-max");
}

#[test]
fn a_chosen_file_outlasts_its_download() {
    let Some(place) = course() else { return };
    place
        .write("students/ann/a.py", MAX)
        .write("students/ann/b.py", SUM)
        .write("changes.csv", "student,file\nann,b.py\n");
    place.run(&format!("{ONE_PROBLEM} --overrides changes.csv"), 0);
    fs::remove_dir_all(place.path("students")).unwrap();
    place.run(AGAIN, 0);
    assert_eq!(grades(&place)[1..], ["ann,100,100"]);
}

#[test]
fn next_weeks_download_under_the_same_name_is_not_this_weeks_work() {
    let Some(place) = course() else { return };
    place.zip("work.zip", &[("ann/sum.py", SUM), ("bo/sum.py", "print(3)")]);
    place.run("class work.zip --problems problems/sum --out out", 0);
    place.zip("work.zip", &[("ann/sum.py", MAX), ("bo/sum.py", MAX)]);
    place.run(AGAIN, 0).has("has been replaced").has("No grade has changed");

    place
        .write("week2/sum/problem.toml", "")
        .write("week2/sum/tests/sample.in", "4 9\n")
        .write("week2/sum/tests/sample.out", "9\n");
    place.run("class --problems week2 --out out", 2).has("by their ids or their tests");
    place.run("class work.zip --problems week2 --out out", 0).has("earlier-1");
    assert_eq!(grades(&place)[1..], ["ann,100,100", "bo,100,100"]);
    place.run("class --problems problems/sum --out out", 0).has("is back").lacks(".bak");
    assert_eq!(grades(&place)[1..], ["ann,100,100", "bo,0,0"]);
}

#[test]
fn what_only_has_kept_out_stays_out() {
    let Some(place) = course() else { return };
    place.write("students/ann/sum.py", SUM).write("students/ben/sum.py", MAX).run(ONE_PROBLEM, 0);
    place
        .write("students/ann/sum.py", MAX)
        .write("students/ben/sum.py", SUM)
        .run("class students --out out --only ben", 0);
    place.write("backup/ben/sum.py", MAX).run("class backup --out out", 0);
    assert_eq!(grades(&place)[1..], ["ann,100,100", "ben,100,100"]);
    place.run(ONE_PROBLEM, 0);
    assert_eq!(grades(&place)[1..], ["ann,0,0", "ben,100,100"]);
}

#[test]
fn new_tests_with_all_new_work_are_not_taken_for_the_same_assignment() {
    let Some(place) = course() else { return };
    let command = "class work.zip --problems problems/sum --out out";
    place.zip("work.zip", &[("ann/sum.py", SUM), ("bo/sum.py", SUM)]);
    place.run(command, 0);
    place.zip("work.zip", &[("ann/sum.py", MAX), ("bo/sum.py", MAX)]);
    place.write("problems/sum/tests/tricky-a.out", "7771\n").write("problems/sum/tests/tricky-b.out", "5\n");
    place.run(command, 2).has("may be another assignment");
    for (test, input) in [("sample", "0 3"), ("tricky-a", "0 7771"), ("tricky-b", "0 5")] {
        place.write(&format!("problems/sum/tests/{test}.in"), input);
    }
    place.run(command, 0).has("earlier-1");
    place.run("class --out out/earlier-1", 2).has("not the problems of the assignment here");
}

#[test]
fn a_program_counts_again_when_the_stray_file_in_its_place_is_removed() {
    let Some(place) = course() else { return };
    place
        .write("students/ann/sum.py", SUM)
        .write("students/bo/sum.py", MAX)
        .write("changes.csv", "student,points\nbo,5\n");
    place.write("roster.csv", "name\nAnn\nBo\nCy Wu\n").write("students/wucy/sum.py", SUM);
    place.run(&format!("{ONE_PROBLEM} --overrides changes.csv --roster roster.csv --leave-out wucy"), 0);
    fs::rename(place.path("students/ann/sum.py"), place.path("students/ann/product.py")).unwrap();
    place.write("students/bo/sum.py", SUM).run(AGAIN, 0).has("Bo has handed in newer work for sum");
    assert_eq!(grades(&place)[1..], ["Ann,?,?", "Bo,5,5"]);
    fs::remove_file(place.path("students/ann/product.py")).unwrap();
    place.run(AGAIN, 0);
    assert_eq!(grades(&place)[1], "Ann,100,100");
}
