//! The tests that the editor extension CPH keeps for a source.

use md5::{Digest, Md5};
use serde_json::{Value, json};

use crate::support::*;

const THREE: &str = "#!/bin/sh\necho 3\n";

fn prob(answer: &str, more: Value) -> String {
    let mut prob =
        json!({ "name": "a", "timeLimit": 3000, "memoryLimit": 256, "tests": [{ "input": "1 2", "output": answer }] });
    prob.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    prob.to_string()
}

/// Returns the name that CPH gives the file of a source.
fn name_for(place: &Place, source: &str) -> String {
    let hash = Md5::digest(place.path(source).to_str().unwrap());
    let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    format!(".{}_{hash}.prob", source.rsplit('/').next().unwrap())
}

#[test]
fn the_file_with_the_hash_of_the_sources_path_is_found_wherever_cph_keeps_it() {
    for folder in ["round/.cph", ".cph", "saved"] {
        let place = Place::new();
        let settings = format!("{{\n  // Mine.\n  \"cph.general.saveLocation\": {:?},\n}}", place.path("saved"));
        place.write("round/a.sh", THREE).write(".vscode/settings.json", settings);
        place.write(&format!("{folder}/{}", name_for(&place, "round/a.sh")), prob("3", json!({})));
        place.write(&format!("{folder}/.a.sh_0123.prob"), prob("4", json!({}))).expect("test round/a.sh", "AC");
    }
}

#[test]
fn after_a_move_only_one_file_may_fit() {
    let place = Place::new();
    place.write("a.sh", THREE).write(".cph/.a.sh_1.prob", prob("3", json!({}))).expect("test a.sh", "AC");
    place.write(".cph/.a.sh_2.prob", prob("4", json!({}))).run("test a.sh", 2).has("choose one with -p");
    place.expect("test a.sh -p .cph/.a.sh_2.prob", "WA");
}

#[test]
fn added_tests_are_kept_where_cph_cannot_erase_them() {
    let Some(place) = has("python3").then(Place::new) else { return };
    let original = prob("3", json!({}));
    place.write(".cph/.a.py_1.prob", &original).write("a.py", "print(3)").write("right", SUM_SH);
    place.write("statement.txt", "Input\nThe line has two integers a and b (1 ≤ a, b ≤ 9).\n");
    for _ in 0..2 {
        place.run("stress a.py --against right --seed 1 --save", 1).has("stress-1.in");
    }
    std::thread::scope(|scope| {
        for number in 0..4 {
            let place = &place;
            scope.spawn(move || place.run_with_input("add", &format!("{number} 9\n"), 0));
        }
    });
    assert_eq!(place.read(".cph/.a.py_1.prob"), original);
    place.run("test a.py", 1).has("WA on stress-1").has("Ran on unanswered-4").lacks("stress-2");
    assert!(!place.path("tests").exists());
}

#[test]
fn its_checker_is_used_and_an_interactive_problem_names_the_next_command() {
    let Some(place) = has("python3").then(Place::new) else { return };
    let checker = "import sys\nassert int(open(sys.argv[2]).read()) % 3 == 0, 'not a multiple'\n";
    let with_checker = prob("", json!({ "customCheckerPath": "C:\\old\\check.py" }));
    place.write(".cph/.a.sh_1.prob", with_checker).write("a.sh", THREE).run("test a.sh", 2).has("check.py is missing");
    place.write("check.py", checker).expect("test a.sh", "AC");
    place.write("a.sh", "#!/bin/sh\necho 4\n").run("test a.sh", 1).has("not a multiple");
    place.write("check.py", "undefined").expect("test a.sh", "JE");
    place.write(".cph/.a.sh_1.prob", prob("3", json!({ "interactive": true })));
    place.run("test a.sh", 2).has("grader exec a.sh").has("grader new a-judge --interactor");
}

#[test]
fn gigabytes_that_were_read_as_megabytes_are_no_limit() {
    let place = Place::new();
    place.write("a.sh", THREE).write(".cph/.a.sh_1.prob", prob("3", json!({ "memoryLimit": 2 })));
    assert_eq!(place.expect("test a.sh", "AC")["memory_limit_kib"], 2 << 20);
}

#[test]
fn test_files_beside_the_source_are_judged_too_unless_they_may_be_anothers() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write(".cph/.a.py_1.prob", prob("3", json!({}))).write("a.py", "print(3)");
    place.write("tests/9.in", "").write("tests/9.out", "4").run("test a.py", 1).has("WA on 9");
    place.write("b.py", "").run("test a.py", 0).has("may be another source's: 9");
    place.write("tests/a_1.in", "").write("tests/a_1.out", "5").run("test a.py", 1).has("WA on a_1");
}
