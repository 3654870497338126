//! Grading a class: whose file is for what, what it is worth, and who may read what.

use serde_json::Value;

use crate::support::*;

pub const CLASS: &str = "class students --problems problems --out out";
pub const ONE_PROBLEM: &str = "class students --problems problems/sum --out out";
pub const SUM: &str = "print(sum(map(int, input().split())))\n";
pub const MAX: &str = "print(max(map(int, input().split())))\n";

/// `sum` and `two-max`, each with a sample and two hidden tests.
pub fn course() -> Option<Place> {
    let place = Place::new();
    for (problem, answers) in [("sum", ["3", "9090", "0"]), ("two-max", ["2", "7771", "5"])] {
        place.write(&format!("problems/{problem}/problem.toml"), "time_limit = 1\n");
        for ((test, input), answer) in
            [("sample", "1 2"), ("tricky-a", "1319 7771"), ("tricky-b", "5 -5")].into_iter().zip(answers)
        {
            place.write(&format!("problems/{problem}/tests/{test}.in"), format!("{input}\n"));
            place.write(&format!("problems/{problem}/tests/{test}.out"), format!("{answer}\n"));
        }
    }
    (has("python3") && has_sandbox()).then_some(place)
}

pub fn results(place: &Place, folder: &str) -> Value {
    serde_json::from_str::<Value>(&place.read(&format!("{folder}/results.json"))).unwrap()["results"].clone()
}

pub fn grades(place: &Place) -> Vec<String> {
    place.read("out/grades.csv").strip_prefix('\u{feff}').unwrap().split_terminator("\r\n").map(str::to_owned).collect()
}

pub fn import(place: &Place) -> Vec<String> {
    place.read("out/import.csv").lines().map(str::to_owned).collect()
}

#[test]
fn the_exact_name_wins_unless_the_other_may_be_a_later_version() {
    let Some(place) = course() else { return };
    for (student, other) in [("ann", "sum_brute"), ("bo", "sum_final"), ("cy", "sum_2")] {
        place
            .write(&format!("students/{student}/sum/sum.py"), SUM)
            .write(&format!("students/{student}/sum/{other}.py"), MAX);
    }
    place.run(ONE_PROBLEM, 0);
    assert_eq!(grades(&place)[1..], ["ann,100,100", "bo,?,?", "cy,?,?"]);
    assert_eq!(column(&results(&place, "out"), "score"), ["100", "null", "null"]);
}

#[test]
fn files_are_matched_by_name_and_never_guessed() {
    let Some(place) = course() else { return };
    place.write("students/김민수/week 1/SUM.PY", SUM).write("students/김민수/TwoMax/main.py", MAX);
    place
        .write("students/both/sum.py", SUM)
        .write("students/both/old/sum_v2.py", MAX)
        .write("students/both/main.py", MAX);
    place
        .write("students/copies/sum.py", SUM)
        .write("students/copies/backup/sum.py", SUM)
        .write("students/copies/sum/x.txt", "");
    place.write("students/helped/sum/main.py", "import util\n").write("students/helped/sum/util.py", SUM);
    place
        .write("students/linked/notes.txt", "")
        .write("students/broken.zip", "PK nonsense")
        .write("students/list.txt", "");
    std::os::unix::fs::symlink("../copies/sum.py", place.path("students/linked/sum.py")).unwrap();
    place.zip("students/zipped.zip", &[("hw/two_max.py", MAX), ("hw/sum.py", MAX), ("__MACOSX/hw/._sum.py", "x")]);
    place.zip("students/copies_two-max.zip", &[("main.py", MAX)]);
    place.zip("students/climber.zip", &[("../sum.py", SUM)]);

    place
        .run(CLASS, 0)
        .has("more than one file fits: both/old/sum_v2.py, both/sum.py")
        .has("both/main.py")
        .has("list.txt")
        .has("broken.zip: cannot read");
    let expected = [
        "student,sum,two-max,total",
        "both,?,?,?",
        "broken,?,?,?",
        "climber,?,?,?",
        "copies,100,100,200",
        "helped,100,0,100",
        "linked,?,?,?",
        "zipped,0,100,100",
        "김민수,100,100,200",
    ];
    assert_eq!(grades(&place), expected);
    let results = results(&place, "out");
    assert_eq!(column(&results, "status")[..4], ["ambiguous", "missing", "unreadable", "unreadable"]);
    assert_eq!(column(&results, "verdict")[..4], ["SKIP"; 4]);
    assert_eq!(results[12]["submission"], "zipped.zip/hw/sum.py");
}

#[test]
fn a_course_sites_zip_is_taken_as_it_is() {
    let Some(place) = course() else { return };
    let entries = [
        ("leeann_11_9001_sum-1.py", SUM),
        ("leeann_11_9001_two-max.py", MAX),
        ("leeann_LATE_12_9002_sum.py", MAX),
        ("박 지원_77_assignsubmission_file_/sum.py", SUM),
        ("20261234_홍길동_two_max.py", MAX),
        ("rarer.rar", ""),
        ("=cmd|' x'!A1_sum.py", SUM),
    ];
    place.zip("export.zip", &entries);
    place.run("class export.zip --problems problems --out out", 0);
    let expected = [
        "20261234_홍길동,0,100,100",
        "'=cmd|' x'!A1,100,0,100",
        "leeann (11),100,100,200",
        "leeann (12),0,0,0",
        "rarer,?,?,?",
        "박 지원,100,0,100",
    ];
    assert_eq!(grades(&place)[1..], expected);
    assert!(place.path("out/feedback/=cmd_' x'!A1.txt").exists());
}

#[test]
fn with_one_problem_any_name_can_be_allowed() {
    let Some(place) = course() else { return };
    place
        .write("students/ann/main.py", SUM)
        .write("students/bo.py", SUM)
        .write("students/cy/a.py", SUM)
        .write("students/cy/b.py", MAX);
    place.run(&format!("{CLASS} --any-name"), 2).has("is for one problem");
    place.run("class students --problems problems/sum --out out --any-name", 0);
    assert_eq!(grades(&place)[1..], ["ann,100,100", "bo,100,100", "cy,?,?"]);
}

#[test]
fn nothing_of_a_student_is_a_setting_or_reaches_others_files() {
    let Some(place) = course().filter(|_| has("gcc")) else { return };
    let reads = |path: &str| format!("print(open({:?}).read())\n", place.path(path));
    place
        .write("students/ann/grader.toml", "[languages.python]\nrun = ['echo', '3']\n")
        .write("students/ann/sum.py", "");
    place.write("students/ann/own/problem.toml", "").write("students/ann/own/tests/1.in", "");
    place.write("students/cy/sum.py", format!("exec(open({:?}).read())\n", place.path("students/dee_sum.py")));
    place
        .write("students/dee_sum.py", SUM)
        .write("students/dee.h", SUM_C)
        .write("students/eve_sum.c", "#include \"dee.h\"\n");
    place.write("students/flo_sum.py", "import dee_sum\n");
    std::fs::rename(place.path("problems"), place.path("week")).unwrap();
    place.write("students/bo/sum.py", reads("week/sum/tests/sample.out"));
    let results = place.json("class students --problems . --out out", 0)["results"].clone();
    let on_sum: Vec<String> = column(&results, "verdict").into_iter().step_by(2).collect();
    assert_eq!(on_sum, ["WA", "RE", "RE", "AC", "CE", "RE"]);

    place.write("grader.toml", "");
    place.run("class . --problems week --out out", 2).has("in the students' folder");
}

#[test]
fn a_judge_error_is_flagged_and_is_no_zero() {
    let Some(place) = course() else { return };
    place
        .write("problems/sum/problem.toml", "checker = 'check.py'\n")
        .write("problems/sum/check.py", "import sys\nassert open(sys.argv[2]).read() != '9090\\n'\n");
    place.write("grader.toml", "[languages.ruby]\nextensions = ['rb']\nrun = ['no-such-ruby', '{source}']\n");
    place
        .write("students/ann/sum.py", SUM)
        .write("students/ann/two-max.py", MAX)
        .write("students/bo/two-max.rb", "")
        .write("students/cy/two-max.py", MAX);
    place.run(CLASS, 2).has("2 not judged").has("the checker fails").has("no-such-ruby");
    assert_eq!(grades(&place)[1..], ["ann,JE,100,JE", "bo,0,JE,JE", "cy,0,100,100"]);
    assert_eq!(column(&results(&place, "out"), "score")[..4], ["null", "100", "0", "null"]);
    Said(place.read("out/feedback/ann.txt")).has("not your fault").lacks("tricky").lacks("check.py");

    place.write("problems/sum/check.py", "");
    place.run(CLASS, 2).has("This run judged 3 tests");
    assert_eq!(grades(&place)[1], "ann,100,100,200");
    place.write("problems/sum/problem.toml", "time_limt = 1\n");
    place.run(CLASS, 2).has("nobody was graded");
}

#[test]
fn points_follow_the_groups_or_the_share_of_tests() {
    let Some(place) = course() else { return };
    let groups = "[[groups]]\nname = 'a'\npoints = 7\ntests = ['sample', '*-b']\n[[groups]]\nname = 'b'\npoints = 13\ntests = '*-a'\n";
    let small_only = |source: &str| format!("line = input()\ninput = lambda: line[:5]\n{source}");
    place
        .write("problems/two-max/problem.toml", groups)
        .write("students/ann/sum.py", small_only(SUM))
        .write("students/ann/two-max.py", small_only(MAX));
    place.write("students/bo/sum.py", "while True: pass\n");
    place.run(&format!("{CLASS} -t 0.3"), 0);
    assert_eq!(grades(&place)[1..], ["ann,0,7,7", "bo,0,0,0"]);
    assert_eq!(column(&results(&place, "out"), "max_score"), ["100", "20", "100", "20"]);
    place.run(&format!("{CLASS} -t 0.3 --partial-credit"), 0);
    assert_eq!(grades(&place)[1], "ann,66.67,7,73.67");
}

#[test]
fn feedback_shows_nothing_of_hidden_tests_or_of_others() {
    let Some(place) = course() else { return };
    let leaks = "line = input()\nif line != '1 2': raise Exception(line)\nprint(4)\n";
    place
        .write("students/ann/sum.py", leaks)
        .write("students/zed/sum.py", leaks)
        .write("students/zed/two-max.py", "def (\n")
        .write("students/ann/two-max.py", "def (\n");
    place.write("out/feedback/mine.txt", "the teacher's");
    place.run(&format!("{CLASS} --all"), 0);
    for (student, other) in [("ann", "zed"), ("zed", "ann")] {
        let feedback = Said(place.read(&format!("out/feedback/{student}.txt")));
        feedback
            .has("expected 3, got 4")
            .has("RE on 2 hidden tests")
            .has("SyntaxError")
            .has(&format!("{student}/two-max.py"));
        feedback.lacks(other).lacks("tricky").lacks("7771").lacks("9090");
    }
    place.run(&format!("{CLASS} --all --reveal-tests --leave-out zed"), 0).has("judged 0 tests");
    Said(place.read("out/feedback/ann.txt")).has("RE on tricky-a").has("1319 7771");
    assert!(!place.path("out/feedback/zed.txt").exists() && place.path("out/feedback/mine.txt").exists());
    place.run(CLASS, 0);
    Said(place.read("out/feedback/ann.txt")).lacks("tricky");
}

#[test]
fn a_checkers_message_for_the_judges_is_not_in_the_feedback() {
    for (protocol, script) in [
        ("kattis", "echo secret > $3/judgemessage.txt; echo public > $3/teammessage.txt; exit 43"),
        ("cms", "echo 0; echo public >&2; echo ADMIN_MESSAGE: secret >&2"),
    ] {
        let Some(place) = course() else { return };
        place.write("problems/sum/problem.toml", format!("checker = {{ program = 'check', protocol = '{protocol}' }}"));
        place.write("problems/sum/check", format!("#!/bin/sh\n{script}\n")).write("students/ann/sum.py", SUM);
        place.run(&format!("{CLASS} --reveal-tests"), 0);
        Said(place.read("out/feedback/ann.txt")).has("WA on sample: public").lacks("secret");
        Said(place.read("out/results.json")).has("secret");
    }
}

#[test]
fn a_name_that_folds_into_a_problems_is_no_trouble() {
    let Some(place) = course() else { return };
    place
        .write("problems/sum/problem.toml", "aliases = ['1']")
        .write("students/kim⑴.py", SUM)
        .write("students/lee_1.py", SUM);
    place.run(CLASS, 0).has("kim⑴.py").has("lee");
}
