//! Saving something for one source or problem changes no other's verdict.

use crate::support::*;

/// `A.py` should add two numbers, and always prints 3. `B.py` is right, and prints 7.
fn contest(tests: &str) -> Option<Place> {
    let place = has("python3").then(Place::new)?;
    place.write("A.py", "print(3)").write("B.py", "print(7)").write("right", SUM_SH);
    place.write("statement.txt", "Input\nThe line has two integers a and b (1 ≤ a, b ≤ 9).\n");
    for (test, answer) in [("A_1", "3\n"), ("B_1", "7\n")] {
        place.write(&format!("{tests}{test}.in"), "1 2\n").write(&format!("{tests}{test}.out"), answer);
    }
    Some(place)
}

#[test]
fn a_saved_test_belongs_to_its_source_alone() {
    for tests in ["", "tests/"] {
        let Some(place) = contest(tests) else { return };
        place.run("stress A.py --against right --seed 1 --save", 1).has("A_stress-1.in");
        place
            .write("../in", "4 4\n")
            .write("../out", "8\n")
            .run("add ../in --answer ../out -p A.py", 0)
            .has("A_added-1.in");
        assert_eq!(column(&place.expect("test B.py", "AC")["tests"], "name"), ["B_1"]);
        assert_eq!(column(&place.expect("test A.py", "WA")["tests"], "name"), ["A_1", "A_added-1", "A_stress-1"]);
    }
}

#[test]
fn sources_with_numbers_or_similar_names_keep_to_their_own_tests() {
    for (first, second) in [("1000", "1001"), ("A", "A2"), ("tree", "tree_dp")] {
        let Some(place) = has("python3").then(Place::new) else { return };
        for (name, answer) in [(first, "3\n"), (second, "7\n")] {
            place.write(&format!("{name}.py"), format!("print({answer})"));
            place.write(&format!("{name}_1.in"), "1 2\n").write(&format!("{name}_1.out"), answer);
        }
        place
            .write("../in", "4 4\n")
            .write("../out", "8\n")
            .run(&format!("add ../in --answer ../out -p {first}.py"), 0);
        let tests_of = |name, verdict| column(&place.expect(&format!("test {name}.py"), verdict)["tests"], "name");
        assert_eq!(tests_of(first, "WA"), [format!("{first}_1"), format!("{first}_added-1")]);
        assert_eq!(tests_of(second, "AC"), [format!("{second}_1")]);
    }
}

#[test]
fn a_first_test_is_saved_for_one_problem() {
    let pairs = [("1234A", "1234B"), ("abc300_a", "abc300_b"), ("1", "2"), ("day1", "day2"), ("milk", "milk2")];
    for (first, second) in pairs {
        let Some(place) = has("python3").then(Place::new) else { return };
        place.write(&format!("{first}.py"), "print(3)").write(&format!("{second}.py"), "print(7)");
        place
            .write("../in", "1 2\n")
            .write("../out", "3\n")
            .run(&format!("add ../in --answer ../out -p {first}.py"), 0);
        place.expect(&format!("test {first}.py"), "AC");
        place.run(&format!("test {second}.py"), 2).has("no tests");
    }
}

#[test]
fn a_source_gets_all_its_own_tests_and_no_others() {
    for (sources, own, others) in [
        ("1000 1001", "1000", "1001"),
        ("boj_1000 boj_1001", "1000_1 1000_2", "1001_1"),
        ("A A2 B", "A1 A2", "B1"),
        ("A_Watermelon B_Long", "A_2 A_Watermelon_1", "B_Long_1"),
        ("milk milk2 milk3", "milk", "milk2 milk3"),
        ("1 2", "1_1 2_1 3_1", ""),
    ] {
        let Some(place) = has("python3").then(Place::new) else { return };
        sources.split(' ').for_each(|source| _ = place.write(&format!("{source}.py"), "print(3)"));
        for test in own.split(' ').chain(others.split_whitespace()) {
            place.write(&format!("{test}.in"), "1 2\n").write(&format!("{test}.out"), "3\n");
        }
        let result = place.expect(&format!("test {}.py", sources.split(' ').next().unwrap()), "AC");
        assert_eq!(column(&result["tests"], "name").join(" "), own);
    }
}

#[test]
fn a_test_for_a_problem_that_cannot_be_written_to_is_kept_apart() {
    let Some(place) = contest("") else { return };
    place.zip("sum.zip", &[("1.in", "1 2\n"), ("1.out", "3\n")]);
    place.run("stress A.py -p sum.zip --against right --seed 1 --save", 1).has("judge it with -p");
    place.expect("test B.py", "AC");
}

#[test]
fn no_problem_toml_is_written_over_several_problems() {
    let Some(by_names) = contest("tests/") else { return };
    let by_cph = Place::new();
    for source in ["A.py", "B.py"] {
        let prob = r#"{"name":"x","tests":[{"input":"1 2\n","output":"3\n"}]}"#;
        by_cph.write(source, "print(3)").write(&format!(".cph/.{source}_1.prob"), prob);
    }
    let by_folders = Place::with_sum_test();
    by_folders.write("A.py", "print(3)").write("b/B.py", "print(7)").write("b/1.in", "").write("b/1.out", "7");
    for place in [by_names, by_cph, by_folders] {
        let before = place.snapshot();
        for command in ["new . --interactor", "new ."] {
            place.run(command, 2).has("a folder of");
            assert_eq!(place.snapshot(), before, "{command}");
        }
        place.run("infer A.py --save", 0).has("A_problem.toml: the table is saved");
        assert!(!place.path("problem.toml").exists());
    }
}

#[test]
fn a_new_folder_of_tests_hides_nobodys_own() {
    for [first, second] in [["A", "B"], ["sum", "seven"]] {
        let Some(place) = has("python3").then(Place::new) else { return };
        place.write(&format!("{first}.py"), "print(3)").write(&format!("{second}.py"), "print(7)");
        place.write(&format!("{second}/1.in"), "1 2\n").write(&format!("{second}/1.out"), "7\n");
        let add = format!("add ../in --answer ../out -p {first}.py");
        place.write("../in", "1 2\n").write("../out", "3\n").run(&add, 0).has("Wrote");
        place.run(&add, 0).has("nothing was added").lacks("Wrote");
        assert_eq!(column(&place.expect(&format!("test {second}.py"), "AC")["tests"], "name"), ["1"]);
        place.write(&format!("tests/{second}_2.in"), "").write(&format!("tests/{second}_2.out"), "7\n");
        place.run(&format!("test {second}.py"), 0).has("2 of 2 tests");
    }
}

#[test]
fn sources_with_unrelated_names_get_tests_of_their_own() {
    let Some(place) = has("python3").then(Place::new) else { return };
    let sources = [("two_sum", "7"), ("knapsack", "12"), ("two_sum_slow", "7")];
    sources.iter().for_each(|(source, answer)| _ = place.write(&format!("{source}.py"), format!("print({answer})")));
    for (source, answer) in &sources[..2] {
        place
            .write("../in", "3 4\n")
            .write("../out", answer)
            .run(&format!("add ../in --answer ../out -p {source}.py"), 0);
    }
    sources.iter().for_each(|(source, _)| _ = place.run(&format!("test {source}.py"), 0).has("1 of 1 test"));
}
