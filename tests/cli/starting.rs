//! `new` and `add`.

use crate::support::*;

#[test]
fn a_new_problem_passes_at_once_in_each_language() {
    let place = Place::new();
    place.write("problems/.keep", "");
    for (language, file) in [("python", "a.py"), ("cpp", "a.cpp"), ("java", "a.java"), ("kotlin", "a.kt")] {
        place.run(&format!("new '합 {language}' -l {language}"), 0);
        if has_toolchain_for(file) {
            place.run(&format!("run 'problems/합 {language}'"), 0).has("1 as expected").lacks("warning");
        }
    }
    let before = place.snapshot();
    place.run("new '합 cpp'", 2).has("would be replaced");
    assert!(place.snapshot() == before);
}

#[test]
fn every_commented_key_of_a_new_problem_works() {
    if !has("python3") {
        return;
    }
    let place = Place::new();
    place.run("new sum -l python", 0);
    let is_left_out = |line: &&str| line.starts_with("#tolerance");
    let uncommented =
        |line: &str| format!("{}\n", line.strip_prefix('#').filter(|rest| !rest.starts_with(' ')).unwrap_or(line));
    place.write(
        "sum/problem.toml",
        place.read("sum/problem.toml").lines().filter(|line| !is_left_out(line)).map(uncommented).collect::<String>(),
    );
    place.write("sum/wrong.py", "print(3)\n").write("sum/generate.py", "print(7, 7)\n");
    place.write("sum/checker.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n");
    place.run("run sum", 0).has("7 tests").has("2 as expected");
}

#[test]
fn an_added_test_is_validated_and_answered() {
    let place = Place::new();
    place
        .write("p/problem.toml", "reference = 'right'\n[input]\nformat = 'A B'\nconstraints = '1 <= A, B <= 9'\n")
        .write("p/right", SUM_SH);
    place.write("good", "4 5\r\n").write("bad", "4 50\n").write("answer", "8");
    Said::of(place.command("add -p p").stdin(std::fs::File::open(place.path("good")).unwrap()), 0)
        .has("p/tests/added-1.in and p/tests/added-1.out");
    assert_eq!([place.read("p/tests/added-1.in"), place.read("p/tests/added-1.out")], ["4 5\n", "9\n"]);
    let before = place.snapshot();
    place.run("add bad -p p", 2).has("invalid");
    place.run("add good -p p --name ADDED-1 --answer answer", 2).has("already a test");
    place.run("add good -p p --name ../x", 2).has("cannot name");
    place.run("add", 2).has("the input is empty and there is no answer");
    assert!(place.snapshot() == before);

    place.run("add good --answer answer --name sample", 0);
    place.write("sol", SUM_SH).run("test sol", 1).has("WA on sample");
}
