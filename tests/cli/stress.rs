use crate::support::*;

const SUMS: &str =
    "reference = 'right'\n[input]\nformat = \"N\\nA[N]\"\nconstraints = ['1 <= N <= 2000', '1 <= A <= 100']\n";

/// A program that sets `n` and `sum`, runs `each` for every value `a`, and ends with `last`.
fn summing(each: &str, last: &str) -> String {
    format!("#!/bin/sh\nread n; read values; sum=0\nfor a in $values; do {each}; sum=$((sum + a)); done\n{last}\n")
}

fn sums(toml: &str) -> Place {
    let place = Place::new();
    place.write("problem.toml", toml).write("right", summing(":", "echo $sum"));
    place.write("wrong", summing("test $a -ge 50 && test $sum -gt 0 && continue", "echo $sum"));
    place.write("tests/1.in", "1\n1\n").write("tests/1.out", "1\n");
    place
}

#[test]
fn the_bundled_wrong_solutions_come_to_their_true_minima() {
    let place = Place::new();
    place.run("init .", 0);
    for seed in (0..2).filter(|_| has("rustc")) {
        let found = &place.json(&format!("stress problems/ddr/solutions/greedy.rs --seed {seed}"), 1)["counterexample"];
        assert_eq!(found["input"].as_str().unwrap().split(' ').count(), 5, "{found}");
        place
            .run(&format!("stress problems/moon-trip/solutions/no_direction.rs --seed {seed}"), 1)
            .has("N = 3, M = 2")
            .has("A cheapest route");
    }
}

#[test]
fn a_counterexample_is_the_same_for_any_number_of_jobs_and_can_be_saved() {
    let place = sums(SUMS);
    let found = place.json("stress wrong --seed 7 -j 1", 1);
    assert_eq!(found, place.json("stress wrong --seed 7 -j 4", 1));
    let fields =
        ["input", "expected", "output", "verdict"].map(|field| found["counterexample"][field].as_str().unwrap());
    assert_eq!((fields, found["seed"].as_u64()), (["2\n1 50\n", "51\n", "1\n", "WA"], Some(7)));

    place.write("tests/stress-1.in", "1\n2\n").write("tests/stress-1.out", "2\n");
    place.run("stress wrong --save --seed 1", 1).has("tests/stress-2.in");
    place.run("stress wrong --save --seed 1", 1).has("tests/stress-2.in");
    assert_eq!((place.read("tests/stress-1.in"), place.read("tests/stress-2.out")), ("1\n2\n".into(), "51\n".into()));
    place.run("test wrong", 1).has("WA on stress-2");
}

#[test]
fn a_right_solution_has_none_whatever_the_comparison() {
    let place = sums(&format!("tolerance = 0.01\n{SUMS}"));
    place.write("right", summing(":", "echo $sum.5")).write("near", summing(":", "echo $sum.501"));
    place.write("tests/1.out", "1.5\n");
    let found = place.json("stress near --rounds 50 --seed 1", 0);
    assert!(found["counterexample"].is_null() && found["rounds"] == 50, "{found}");
    place.write("problem.toml", format!("checker = 'check'\n{SUMS}")).write("check", "#!/bin/sh\ntest -s \"$2\"\n");
    place.run("stress wrong --rounds 50 --seed 1", 0).has("No counterexample · 50 rounds").has("N = 2000");
}

#[test]
fn crashes_and_broken_limits_shrink_to_the_same_failure() {
    let place = sums(SUMS);
    // The exit status 4 needs less, but is another failure than the one that --where leads to.
    place.write("crash", summing(":", "test $sum -gt 120 && exit 3; test $n = 2 && exit 4; echo $sum"));
    let found = &place.json("stress crash --seed 1 --where 'N != 2'", 1)["counterexample"];
    assert_eq!(
        (found["message"].as_str(), found["expected"].as_str()),
        (Some("exit status 3"), Some("121\n")),
        "{found}"
    );

    place.write("spin", summing("i=0; while [ $a -ge 7 ] && [ $i -lt 9000000 ]; do i=$((i + 1)); done", "echo $sum"));
    let found = &place.json("stress spin --seed 1 -t 0.2", 1)["counterexample"];
    assert_eq!((found["verdict"].as_str(), found["input"].as_str()), (Some("TLE"), Some("1\n7\n")), "{found}");
}

#[test]
fn a_slow_brute_force_bounds_the_size_and_a_broken_reference_is_an_error() {
    let place = sums(SUMS);
    place.write(
        "brute",
        summing(":", "i=0; while [ $n -gt 900 ] && [ $i -lt 9000000 ]; do i=$((i + 1)); done; echo $sum"),
    );
    let found = place.json("stress right --against brute --rounds 40 --seed 1", 0);
    assert!((1..10).contains(&found["uncompared_rounds"].as_u64().unwrap()), "{found}");
    place
        .write("right", summing(":", "test $sum = 1 && echo 1"))
        .run("stress wrong --seed 1", 2)
        .has("the reference fails on round")
        .has("the input is in");
}

#[test]
fn without_a_format_the_validator_or_a_caution_stands_in() {
    let place = sums("");
    std::fs::remove_file(place.path("problem.toml")).unwrap();
    std::fs::remove_dir_all(place.path("tests")).unwrap();
    place.write("gen", "#!/bin/sh\nn=$(($1 % 9 + 30)); echo $n; echo $(seq 40 $((39 + n)))\n");
    place
        .run("stress wrong --against right --generator gen --seed 1", 1)
        .has("input    3\n           40 41 50\n")
        .has("The two programs disagree")
        .has("original");

    place
        .write("problem.toml", "reference = 'right'\nvalidator = 'valid'\n[[generate]]\nname = 'any'\nprogram = 'gen'");
    place.write("valid", summing("test $a -ge 5 || exit 1; n=$((n - 1))", "test $n = 0"));
    place.run("stress wrong --seed 1", 1).has("input    2\n           5 50\n").lacks("Unconfirmed");
}

#[test]
fn test_shrinks_a_large_failure_when_asked_and_never_in_a_pipe() {
    let place = sums(&format!("{SUMS}[[generate]]\nname = 'large'"));
    place.run("test wrong", 1).has("WA on large-1").lacks("Counterexample");
    assert_eq!(place.result("test wrong --shrink")["counterexample"]["input"], "2\n1 50\n");
}

#[test]
fn what_is_missing_is_named() {
    let place = sums("");
    place.run("stress wrong --against rihgt", 2).has("did you mean `right`?");
    place.run("explain tests/1.in", 2).has("no explainer");
    std::fs::remove_dir_all(place.path("tests")).unwrap();
    place.run("stress wrong --against right", 2).has("no sample to infer the input format from");
    place.run("gen", 2).has("declare an [input] table");
}

fn declared(format: &str, constraints: &str) -> Place {
    let place = Place::new();
    place.write("problem.toml", format!("[input]\nformat = '''{format}'''\nconstraints = {constraints}"));
    place
}

#[test]
fn the_largest_input_has_a_lone_value_at_its_bound() {
    assert_eq!(declared("N", "['1 <= N <= 100']").json("gen --largest --seed 1", 0)["input"], "100\n");
    assert_eq!(
        declared("A B", "['-5 <= A <= 7', 'B in {1, 2, 5}']").json("gen --largest --seed 1", 0)["input"],
        "7 5\n"
    );
}

#[test]
fn an_overflow_shrinks_although_its_operands_change() {
    let Some(place) = has("gcc").then(|| declared("n", "['1 <= n <= 10^9']")) else { return };
    let square = |kind: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; if (scanf(\"%d\", &n)) printf(\"%lld\\n\", (long long)(({kind})n * n)); }}"
        )
    };
    place.write("a.c", square("int")).write("b.c", square("long long"));
    assert_eq!(
        place.json("stress a.c --against b.c --sanitize --seed 1 --for 1m", 1)["counterexample"]["input"],
        "46341\n"
    );
}

#[test]
fn a_search_whose_sizes_are_fixed_is_at_full_size_at_once() {
    let place = declared("t\nrepeat t {\nn\nA[n]\n}", "['1 <= t <= 10', '1 <= n <= 1000', '1 <= A <= 9']");
    let line = "stress one --against other --rounds 3 --seed 1";
    place.write("one", "#!/bin/sh\necho 1\n").write("other", "#!/bin/sh\nprintf 1\n");
    place.run(line, 0).has("before it reached full size");
    place.run(&format!("{line} --where t==1 --where n==1000"), 0).lacks("before it reached full size");
}

#[test]
fn a_validator_that_rejects_every_input_is_blamed() {
    let place = Place::new();
    place
        .write("problem.toml", "validator = 'valid'")
        .write("valid", "#!/bin/sh\nexit 1\n")
        .write("gen", "#!/bin/sh\necho $1\n");
    place
        .write("even", "#!/bin/sh\nread n\necho $((n % 2))\n")
        .write("zero", "#!/bin/sh\necho 0\n")
        .write("five", "#!/bin/sh\necho 5\n");
    for submission in ["five", "zero"] {
        let line = format!("stress {submission} --against even --generator gen --rounds 20 --seed 1");
        place.run(&line, 2).has("valid: the validator rejects every input").lacks("brute force");
    }
}
