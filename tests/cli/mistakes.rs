//! `grader class --audit`. The problem has few inputs, so that the search soon runs out of them.

use serde_json::{Value, json};

use crate::class::grades;
use crate::support::*;

const INPUT: &str = "[input]\nformat = 'a b'\nconstraints = '-4 <= a, b <= 4'\n";
const GRADE: &str = "class students --problems big --out out";

fn program(answer: &str) -> String {
    format!("a, b = map(int, input().split())\nanswer = {answer}\nprint(answer)\n")
}

/// The tests have only positive numbers that differ.
pub fn class_with_weak_tests() -> Option<Place> {
    let place = (has("python3") && has_sandbox()).then(Place::new)?;
    place
        .write("big/problem.toml", format!("reference = 'right.py'\n{INPUT}"))
        .write("big/right.py", program("max(a, b)"));
    place.write("big/tests/sample.in", "1 2\n").write("big/tests/sample.out", "2\n");
    place.write("big/tests/hidden.in", "4 3\n").write("big/tests/hidden.out", "4\n");
    for (student, answer) in [
        ("ann", "a if a > b else b"),
        ("bo", "max(a, b, 0)"),
        ("cy", "max(0, max(a, b))"),
        ("di", "max(a, b) if a != b else 9"),
        ("ed", "min(a, b)"),
        ("fay", "sorted([a, b])[0]"),
        ("gil", "a if a < b else b"),
    ] {
        place.write(&format!("students/{student}/big.py"), program(answer));
    }
    Some(place)
}

fn students(list: &Value) -> Vec<&Value> {
    list.as_array().unwrap().iter().map(|it| &it["students"]).collect()
}

#[test]
fn wrong_programs_that_pass_are_found_and_the_fewest_tests_catch_them() {
    let Some(place) = class_with_weak_tests() else { return };
    assert_eq!(place.run(GRADE, 0).0.matches("--audit").count(), 1);
    let before = grades(&place);
    let found = place.json("class --out out --audit", 0);
    assert_eq!(found["audited"][0]["wrong"], json!(["bo", "cy", "di"]));
    assert_eq!(students(&found["mistakes"]), [&json!(["ed", "fay", "gil"]), &json!(["bo", "cy"]), &json!(["di"])]);
    let second = &found["mistakes"][1];
    assert_eq!([&second["problem"], &second["output"]], ["big", "0\n"]);
    let negative: Vec<i32> =
        second["input"].as_str().unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert_eq!(second["expected"], format!("-{}\n", -negative[0].max(negative[1])));
    assert_eq!(second["suspects"][0]["line"], 2);
    assert!(!place.path("big/tests/audit-1.in").exists());

    place.run("class --out out --audit --save", 0).has("3 accepted programs are wrong; this test would catch them");
    assert_eq!((grades(&place), place.read("big/tests/audit-1.in")), (before, "-1 -1\n".to_owned()));
    place.run("class --out out", 0).has("bo  big  100  →  0").lacks("--audit").lacks("ann  big");
    assert_eq!(place.json("class --out out", 0)["mistakes"].as_array().unwrap().len(), 3);
}

#[test]
fn one_row_gives_a_group_its_points_for_as_long_as_the_programs_stay() {
    let Some(place) = class_with_weak_tests() else { return };
    place.run(&format!("{GRADE} --audit"), 0);
    place.write("changes.csv", "student,mistake,points,comment\n,#1,40,That is the smaller one.\nfay,,55,\n");
    place.run("class --out out --overrides changes.csv", 0);
    assert_eq!(grades(&place)[5..], ["ed,40,40", "fay,55,55", "gil,40,40"]);
    Said(place.read("out/feedback/fay.txt")).has("That is the smaller one.");
    // The other group is now the larger, and must not get the first one's number.
    place.write("students/gil/big.py", program("max(a, b, 0, 0)"));
    let found = place.json("class --out out --audit", 0);
    assert_eq!(column(&found["mistakes"], "number"), ["2", "1", "3"]);
    place.run("class --out out", 0).has("No grade has changed");
    assert_eq!(grades(&place)[5..], ["ed,40,40", "fay,55,55", "gil,100,100"]);
    place.write("changes.csv", "Mistake;Points\n9;40\n").run("class --out out", 2).has("a mistake `9`");
}

#[test]
fn a_program_that_new_rules_make_right_loses_neither_points_nor_its_good_name() {
    let Some(place) = class_with_weak_tests() else { return };
    place.write("students/hal/big.py", format!("print('Numbers:', end=' ')\n{}", program("max(a, b)")));
    let found = place.json(&format!("{GRADE} --failing-inputs"), 0);
    let mut groups = found["mistakes"].as_array().unwrap().iter();
    let number = &groups.find(|it| it["students"] == json!(["hal"])).unwrap()["number"];
    place.write("changes.csv", format!("mistake,points\n1,40\n{number},50\n"));
    place.run("class --out out --overrides changes.csv", 0);
    assert_eq!(grades(&place)[7..], ["gil,40,40", "hal,50,50"]);
    place.write("big/problem.toml", format!("reference = 'right.py'\nprompts = true\n{INPUT}"));
    for (flag, said) in [("", "big has changed since its audit"), ("--audit", "not applied to hal in big")] {
        place.run(&format!("class --out out {flag}"), 0).has(said);
        assert_eq!(grades(&place)[7..], ["gil,40,40", "hal,100,100"]);
        Said(place.read("out/feedback/hal.txt")).lacks("WA");
    }
}

#[test]
fn a_word_that_only_hidden_tests_have_reaches_no_student() {
    for (word, has_a_saved_table) in [("quokka", false), ("qz", false), ("quokka", true)] {
        let Some(place) = (has("python3") && has_sandbox()).then(Place::new) else { return };
        let price = |table: &str| format!("item, n = input().split()\nprint({table}[item] * int(n))\n");
        place.write("cost/problem.toml", "reference = 'right.py'\n");
        place.write("cost/right.py", price(&format!("{{'apple': 5, 'pear': 5, '{word}': 5}}")));
        for n in 1..=18 {
            let (name, item) = (if n < 3 { "sample" } else { "hidden" }, [word, "apple", "pear"][n % 3]);
            place.write(&format!("cost/tests/{name}-{n}.in"), format!("{item} {n}\n"));
            place.write(&format!("cost/tests/{name}-{n}.out"), format!("{}\n", 5 * n));
        }
        if has_a_saved_table {
            place.run("infer -p cost --save", 0);
            Said(place.read("cost/problem.toml")).has(word);
        }
        place.write("students/ann/cost.py", price("{'apple': 5, 'pear': 5}"));
        let said = place.run("class students --problems cost --out out --failing-inputs", 0);
        said.has(&format!("only hidden tests have `{word}`"));
        Said(place.read("out/feedback/ann.txt")).has("RE").lacks(word);
    }
}

#[test]
fn a_student_gets_a_failing_input_on_request_and_never_a_hidden_test() {
    let Some(place) = class_with_weak_tests() else { return };
    place.write("students/hal/big.py", program("0 if (a, b) == (4, 3) else max(a, b)"));
    place.run(&format!("{GRADE} --audit"), 0);
    Said(place.read("out/feedback/ed.txt")).lacks("not one of the tests");
    place.run("class --out out --failing-inputs", 0);
    let feedback = |student: &str| Said(place.read(&format!("out/feedback/{student}.txt")));
    feedback("ed").has("gets WA on this input, which is not one of the tests");
    feedback("di").has("passes the tests, but it gets WA").has("input    0 0");
    feedback("hal").lacks("4 3").lacks("input");
    feedback("ann").lacks("input");
    place.write("big/tests/new.in", "0 0").write("big/tests/new.out", "0").run("class --out out", 0);
    feedback("di").has("input    1 1");
}

#[test]
fn nobody_is_called_wrong_without_a_reference_or_on_an_input_that_may_be_invalid() {
    let Some(place) = class_with_weak_tests() else { return };
    place.write("big/problem.toml", INPUT).run(&format!("{GRADE} --audit"), 2).has("a reference is needed");
    assert_eq!(grades(&place)[1], "ann,100,100");
    place.write("big/problem.toml", "reference = 'right.py'");
    let found = &place.json("class --out out --audit --save", 0)["audited"][0];
    assert_eq!([&found["wrong"], &found["tests"]], [&json!([]); 2]);
    assert!(found["unconfirmed"].as_array().unwrap().contains(&json!("di")), "{found}");

    // Everyone is right here, and the reference is not.
    place
        .write("big/problem.toml", format!("reference = 'right.py'\n{INPUT}"))
        .write("big/right.py", program("max(a, b, 0)"));
    for (number, student) in ["bo", "cy", "di", "ed"].into_iter().enumerate() {
        place.write(&format!("students/{student}/big.py"), program(&format!("max(a, b) + 0 * {number}")));
    }
    place
        .run("class --out out --audit --save", 0)
        .has("5 of 5 accepted programs agree on another answer")
        .lacks("are wrong");
    assert!(!place.path("big/tests/audit-1.in").exists());
}

#[test]
fn a_program_may_rely_on_tests_without_a_final_newline() {
    let Some(place) = has_sandbox().then(Place::new).filter(|_| has("python3")) else { return };
    place.write(
        "len/problem.toml",
        "reference = 'right.py'\n[input]\nformat = 's'\nconstraints = ['s in [ab]', '1 <= len(s) <= 3']",
    );
    place
        .write("len/right.py", "print(len(open(0).read()))")
        .write("len/tests/sample.in", "ab")
        .write("len/tests/sample.out", "2");
    place
        .write("students/ann/len.py", "print(len(input()))")
        .write("students/bo/len.py", "print(len(open(0).read()) + 0)");
    place.write("students/cy/len.py", "print(len(set(input())))");
    let found = place.json("class students --problems len --out out --audit --save", 0);
    assert_eq!(found["audited"][0]["wrong"], json!(["cy"]));
    place.run("class --out out", 0);
    assert_eq!(grades(&place)[1..], ["ann,100,100", "bo,100,100", "cy,0,0"]);
}

#[test]
fn a_program_that_only_rounds_in_another_way_is_not_wrong_and_no_new_test_fails_it() {
    let Some(place) = class_with_weak_tests() else { return };
    let quarter = |value: &str| program(&format!("'%.1f' % ({value})"));
    place.write("big/right.py", quarter("max(a, b) / 4"));
    place
        .write("big/tests/sample.in", "1 4\n")
        .write("big/tests/sample.out", "1.0\n")
        .write("big/tests/hidden.out", "1.0\n");
    place.write("few/ann/big.py", quarter("max(a, b) / 4 - 1e-9")).write("few/bo/big.py", quarter("max(a, b, 0) / 4"));
    let found = place.json("class few --problems big --out out --audit --save", 0);
    assert_eq!((&found["audited"][0]["wrong"], students(&found["mistakes"])), (&json!(["bo"]), vec![&json!(["bo"])]));
    assert!(found["diagnostics"].to_string().contains("set `tolerance`"));
    place.run("class --out out", 0).has("bo  big  100  →  0").lacks("ann  big");
}
