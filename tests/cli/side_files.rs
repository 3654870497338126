//! Files such as `c_checker.py`, which give one source in a flat folder what a problem's folder would hold.

use serde_json::json;

use crate::support::*;

/// Problem C asks for two positive numbers that add up to n, and problem D for twice n.
const CHECKER: &str = "import sys\nn, words = int(open(sys.argv[1]).read()), open(sys.argv[2]).read().split()\n\
                       sys.exit(not all(it.isdigit() and it != '0' for it in words) or sum(map(int, words)) != n)\n";

fn flat_folder() -> Option<Place> {
    let place = has("python3").then(Place::new)?;
    place.write("c.py", "print(1, int(input()) - 1)").write("c_1.in", "6\n").write("c_1.out", "3 3\n");
    place.write("d.py", "print(int(input()) ** 2)").write("d_1.in", "2\n").write("d_1.out", "4\n");
    Some(place)
}

#[test]
fn a_checker_is_found_by_the_sources_name_and_judges_no_neighbour() {
    let Some(place) = flat_folder() else { return };
    place.run("test c.py", 1);
    place.run("new c.py --checker", 0).has("c_checker.py");
    place.run("new c.py --checker -l cpp", 2).has("there already");
    place.write("c_checker.py", CHECKER).run("test c.py", 0).has("using c_checker.py as the checker");
    place.write("c_slow.py", "print(2, int(input()) - 2)").run("test c_slow.py", 0);
    place.write("c_dp.py", "print(2, int(input()) - 2)").run("test c_dp.py", 0).has("using c_checker.py");
    place.write("c_hard.py", "print(2, 4)").write("c_hard_1.in", "6\n").write("c_hard_1.out", "3 3\n");
    place.run("test c_hard.py", 1).lacks("c_checker");
    place.write("d.py", "print(1, 1)").run("test d.py", 1).lacks("c_checker");
    place.write("c_checker.cpp", "").run("test c.py", 2).has("more than one file");
    place.run("test c.py --checker c_checker.py", 0);
}

#[test]
fn a_script_that_is_only_named_like_a_checker_gives_no_verdict() {
    let Some(place) = flat_folder() else { return };
    place.write("C_Checker.py", "print('checking')").run("test c.py", 2).has("accepts even nonsense");
}

#[test]
fn a_checker_that_comes_with_a_submission_to_another_folders_problem_is_not_used() {
    let Some(place) = flat_folder() else { return };
    place.write("course/c/problem.toml", "").write("course/c/tests/1.in", "6\n").write("course/c/tests/1.out", "3 3\n");
    place.write("ann/c.py", "print(1, 5)").write("ann/c_checker.py", CHECKER);
    place.run("test ann/c.py -p course/c", 1).lacks("c_checker");
    place.run("test ann/c.py -p course/c/tests", 1).lacks("c_checker");
    place.run("class ann --problems course/c --out out", 0).lacks("AC 100");
}

#[test]
fn a_search_takes_the_brute_force_the_generator_and_the_statement() {
    let Some(place) = flat_folder() else { return };
    place.write("d_brute.py", "print(2 * int(input()))");
    place.write(
        "d_statement.txt",
        "Input\nThe only line contains an integer n (2 <= n <= 9).\nOutput\nPrint twice n.\n",
    );
    let found = place.json("stress d.py --seed 1", 1);
    assert_eq!(
        [&found["counterexample"]["input"], &found["counterexample"]["confirmed"]],
        [&json!("3\n"), &json!(true)]
    );
    assert!(["d_brute.py", "d_statement.txt"].iter().all(|name| found["diagnostics"].to_string().contains(name)));
    place.run("stress c.py --rounds 5", 1).lacks("d_brute").lacks("d_statement");
    place.write("d_dp.py", "print(int(input()) ** 2)").run("stress d_dp.py", 1).has("d_brute").has("d_statement");

    for language in ["python", "cpp"].into_iter().filter(|it| *it == "python" || has("g++")) {
        let file = place.json(&format!("new d.py --generator -l {language}"), 0)["changes"][0]["file"].clone();
        place.run("stress d.py", 2).has("has yet to be filled in");
        std::fs::remove_file(place.path(file.as_str().unwrap())).unwrap();
    }
    assert_eq!(place.write("d_gen.py", "print(7)").json("stress d.py", 1)["counterexample"]["original"], "7\n");
}

#[test]
fn a_source_keeps_its_own_table_and_limits() {
    let Some(place) = flat_folder() else { return };
    place.run("infer d.py --save", 0).has("d_problem.toml");
    place.run("infer d.py --save", 2).has("already has an [input] table");
    place.write("d_problem.toml", "time_limit = 7\n[input]\nformat = 'n'\nconstraints = '5 <= n <= 6'\n");
    assert_eq!(place.json("test d.py", 0)["results"][0]["time_limit_ms"], 7000);
    assert_eq!(place.json("test c.py", 1)["results"][0]["time_limit_ms"], 2000);
    place.write("d_brute.py", "print(2 * int(input()))");
    assert_eq!(place.json("stress d.py", 1)["counterexample"]["input"], "5\n");
    place.write("d_problem.toml", "time_limt = 7").run("test d.py", 2).has("time_limit");
}

#[test]
fn a_table_that_is_saved_for_another_attempt_joins_the_settings_that_it_uses() {
    let Some(place) = flat_folder() else { return };
    place.write("d_problem.toml", "tolerance = 1e-4\n").write("d_dp.py", "print(2.00001 * int(input()))");
    place.run("infer d_dp.py --save", 0);
    Said(place.read("d_problem.toml")).has("tolerance").has("[input]");
    place.run("test d_dp.py", 0).lacks("another attempt");
    place.write("d2.py", "print(0)").run("test d2.py", 1).has("d2.py is taken for another attempt at d").has("d2_1.in");
}

#[test]
fn an_interactor_plays_with_its_source_alone() {
    let Some(place) = flat_folder() else { return };
    place.write("e.py", "input()\nprint('! 37')").write("e_1.in", "100 37\n");
    place.run("new e.py --interactor", 0).has("e_interactor.py");
    place.run("test e.py", 0).has("using e_interactor.py as the interactor");
    place.write("e_2.in", "100 5\n").run("test e.py", 1).has("the secret is 5");
    place.run("test d.py", 0);
}

#[test]
fn list_names_the_files_of_a_sources_tests() {
    let Some(place) = flat_folder() else { return };
    let listed = place.write("d_brute.py", "").json("list d.py", 0);
    let test = json!({ "name": "d_1", "input_file": "d_1.in", "answer_file": "d_1.out", "editable": true });
    assert_eq!((&listed["source"]["tests"], &listed["source"]["brutes"]), (&json!([test]), &json!(["d_brute.py"])));
    assert_eq!(place.write("new/e.py", "").json("list new/e.py", 0)["source"]["tests"], json!([]));
}

#[test]
fn a_search_passes_over_an_excluded_input() {
    let Some(place) = flat_folder() else { return };
    place.write("d_problem.toml", "[input]\nformat = 'n'\nconstraints = '2 <= n <= 4'\n").write("three", "3\n");
    place.write("d_brute.py", "print(2 * int(input()))");
    assert_eq!(place.json("stress d.py --exclude three", 1)["counterexample"]["input"], "4\n");
    assert_eq!(place.json("stress d.py --alone --rounds 5", 0)["has_reference"], false);
}

#[test]
fn a_test_added_to_the_first_source_in_a_folder_does_not_judge_the_next() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write("given/input", "6\n").write("given/answer", "7\n");
    let pairs = [("a", "b"), ("weird", "missing"), ("A_Watermelon", "A_Theatre_Square"), ("a", "main")];
    for (folder, (first, next)) in pairs.into_iter().enumerate() {
        let (first, next) = (format!("{folder}/{first}"), format!("{folder}/{next}"));
        place.write(&format!("{first}.py"), "print(int(input()) + 1)");
        place.run(&format!("add given/input --answer given/answer -p {first}.py"), 0);
        place.write(&format!("{next}.py"), "print(int(input()) - 1)");
        place.run(&format!("add given/answer --answer given/input -p {next}.py"), 0);
        place.run(&format!("test {next}.py"), 0);
        place.run(&format!("test {first}.py"), 0);
    }
}

#[test]
fn a_saved_test_goes_to_no_longer_title_when_its_source_is_gone() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write("tests/two_sum_added-1.in", "1\n").write("tests/two_sum_added-1.out", "2\n");
    place.write("two_sum_ii.py", "print(2)").run("test two_sum_ii.py", 2).has("named after other problems");
    place.write("two_sum_v2.py", "print(2)").run("test two_sum_v2.py", 0);
}
