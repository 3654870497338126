//! `run`, `list` and the JSON document.

use serde_json::json;

use crate::support::*;

/// Does what each input says.
const OBEYS: &str =
    "#!/bin/sh\nread delay act\nsleep $delay\ncase $act in ok) echo 3;; wrong) echo 4;; crash) exit 1;; esac\n";

fn problem(place: &Place, folder: &str, toml: &str) {
    place
        .write(&format!("{folder}/problem.toml"), toml)
        .write(&format!("{folder}/sum"), SUM_SH)
        .write(&format!("{folder}/zero"), "#!/bin/sh\necho 0\n");
    for (name, input, answer) in [("1", "0 0", "0"), ("2", "1 2", "3"), ("3", "2 2", "4")] {
        place.write(&format!("{folder}/tests/{name}.in"), input).write(&format!("{folder}/tests/{name}.out"), answer);
    }
}

#[test]
fn the_document_has_the_promised_fields() {
    let place = Place::new();
    problem(&place, "p", "reference = 'sum'\n[solutions]\nzero = ['WA', 'TLE']");
    let mut document = place.json("run", 0);
    let result = &mut document["results"][1];
    for test in result["tests"].as_array_mut().unwrap() {
        for figure in ["cpu_ms", "wall_ms", "memory_kib"] {
            assert!(test.as_object_mut().unwrap().remove(figure).unwrap().is_number());
        }
    }
    let message = "line 1, token 1: expected 3, got 0";
    let expected = json!({
        "problem": "p", "submission": "zero", "language": "executable", "student": null, "verdict": "WA",
        "expected": {"permitted": ["WA", "TLE"]}, "as_expected": true, "score": 0, "max_score": 100, "message": message,
        "time_limit_ms": 2000, "memory_limit_kib": 262144, "groups": [],
        "tests": [
            {"name": "1", "verdict": "AC", "share": 1, "message": ""},
            {"name": "2", "verdict": "WA", "share": 0, "message": message, "wrong_line": 1},
            {"name": "3", "verdict": "SKIP", "share": 0, "message": ""},
        ],
    });
    assert_eq!(*result, expected);
    assert_eq!(
        (&document["schema"], &document["results"][0]["score"], &document["diagnostics"]),
        (&json!(1), &json!(100), &json!([]))
    );
    assert_eq!(place.json("run --jobs 0", 2)["diagnostics"][0]["level"], "error");
}

#[test]
fn expectations_decide_the_exit_status() {
    let place = Place::new();
    for (entry, status, says) in [
        ("zero = 'AC'", 1, "WA, expected AC"),
        ("sum = 'wa'", 1, "AC, expected WA"),
        ("zero = { permitted = ['AC', 'WA'], required = ['WA'] }", 0, "1 as expected"),
        ("zero = { permitted = ['WA'] }", 1, "AC on 1 is not permitted"),
        ("sum = { required = ['TLE'] }", 1, "required TLE"),
    ] {
        problem(&place, "p", &format!("[solutions]\n{entry}"));
        place.run("./p", status).has(says);
    }
}

#[test]
fn problems_are_found_at_any_depth_but_not_everywhere() {
    let place = Place::new();
    for folder in
        ["a/b/deep", "a/b/deep/inside", ".hidden/x", "cached/y", "ws/problems/z10", "ws/problems/z9", "ws/other/w"]
    {
        place.write(&format!("{folder}/problem.toml"), "");
    }
    place.write("cached/CACHEDIR.TAG", "");
    std::os::unix::fs::symlink("..", place.path("a/loop")).unwrap();
    let document = place.json("list", 0);
    assert_eq!(column(&document["problems"], "id"), ["deep", "z9", "z10"]);
    assert_eq!(column(&document["diagnostics"], "file"), ["a/loop"]);
    place.write("a/z9/problem.toml", "").run("list", 2).has("a/z9, ws/problems/z9").has("deep");
    place.run("run .hidden/none", 2).has("no such folder");
}

#[test]
fn verdicts_do_not_depend_on_the_number_of_jobs() {
    let mut state = 1u64;
    let mut below = |bound: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % bound
    };
    for _ in 0..6 {
        let place = Place::new();
        let acts: Vec<&str> = (0..10).map(|_| ["ok", "ok", "ok", "ok", "wrong", "crash"][below(6) as usize]).collect();
        for (index, act) in acts.iter().enumerate() {
            place
                .write(&format!("tests/{index}.in"), format!("0.0{} {act}", below(4)))
                .write(&format!("tests/{index}.out"), "3");
        }
        place.write("obeys", OBEYS);
        let all: Vec<&str> = acts
            .iter()
            .map(|act| [("ok", "AC"), ("wrong", "WA"), ("crash", "RE")].iter().find(|(name, _)| name == act).unwrap().1)
            .collect();
        let first = all.iter().position(|verdict| *verdict != "AC").unwrap_or(9);
        let stopped: Vec<&str> = (0..10).map(|index| if index <= first { all[index] } else { "SKIP" }).collect();
        for jobs in [1, 3, 10] {
            assert_eq!(
                column(&place.expect(&format!("test obeys -j {jobs}"), all[first])["tests"], "verdict"),
                stopped
            );
            assert_eq!(
                column(&place.expect(&format!("test obeys -j {jobs} --all"), all[first])["tests"], "verdict"),
                all
            );
        }
    }
}

#[test]
fn only_picks_tests_by_name() {
    let place = Place::new();
    problem(&place, ".", "");
    assert_eq!(column(&place.expect("test sum --only '[13]'", "AC")["tests"], "name"), ["1", "3"]);
    place.run("test sum --only 7", 2).has("the tests are 1, 2, 3");
    place.run("test sum --only 1 --only typo", 2).has("no test matches --only typo");
}
