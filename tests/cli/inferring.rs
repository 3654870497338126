//! `infer`, and `stress` and `gen` on a problem that has only samples.

use crate::support::*;

const RIGHT: &str =
    "#!/bin/sh\nread n; read values; best=0\nfor a in $values; do test $a -gt $best && best=$a; done\necho $best\n";
/// This prints the last value, which in the sample is the largest.
const LAST: &str = "#!/bin/sh\nread n; read values\necho ${values##* }\n";
const STATEMENT: &str = "Input\nThe first line has n (2 ≤ n ≤ 50). The second has n integers a_i (5 ≤ a_i ≤ 900).\n";

fn maximum() -> Place {
    let place = Place::new();
    place
        .write("tests/1.in", "4\n25 10 17 31\n")
        .write("tests/1.out", "31\n")
        .write("right", RIGHT)
        .write("wrong", LAST);
    place
}

#[test]
fn stress_needs_only_samples_and_two_solutions() {
    let place = maximum();
    let line = "stress wrong --against right --seed 1";
    place.run(line, 1).has("Inferred input format").has("A[N]").has("There was no statement");
    let found = place.json(&format!("{line} -j 1"), 1);
    assert_eq!(found["counterexample"]["validated"], false);
    assert!(found["inferred_input"].as_str().unwrap().starts_with("[input]"), "{found}");
    assert_eq!(found, place.json(&format!("{line} -j 3"), 1));
    place.write("also_right", format!("{RIGHT}\n"));
    place.run("stress also_right --against right --rounds 60", 0).has("No counterexample");
}

#[test]
fn the_statement_bounds_the_counterexample() {
    let place = maximum();
    place.write("statement.txt", STATEMENT);
    assert_eq!(place.json("stress wrong --against right --seed 1", 1)["counterexample"]["input"], "2\n6 5\n");
}

#[test]
fn an_input_that_crashes_the_reference_is_no_counterexample() {
    let place = maximum();
    place.write("picky", RIGHT.replace("best=0", "best=0; test $n -lt 4 && exit 1"));
    let found = place.json("stress wrong --against picky --seed 1", 1);
    assert!(found["counterexample"]["input"].as_str().unwrap().starts_with("4\n"), "{found}");
}

#[test]
fn an_input_on_which_the_reference_trips_a_sanitizer_is_no_counterexample() {
    let Some(place) = has("gcc").then(Place::new) else { return };
    // Past the end of its table, the reference prints whatever it finds there.
    let reference = "#include <stdio.h>\nint t[4] = {0, 1, 4, 9};\nint main(void) { int x; if (scanf(\"%d\", &x) == 1) printf(\"%d\\n\", *(t + x)); }\n";
    place.write("tests/1.in", "3\n").write("tests/1.out", "9\n").write("table.c", reference);
    place.write("square", "#!/bin/sh\nread x\necho $((x * x))\n");
    place.run("stress square --against table.c --rounds 90 --seed 1 --where 'x <= 8'", 0).has("No counterexample");
}

#[test]
fn a_failing_sample_is_reported_first() {
    let place = maximum();
    place.write("zero", "#!/bin/sh\necho 0\n");
    place.run("stress zero --against right", 1).has("on the test 1");
    place
        .run("stress right --against zero --rounds 5 --save", 2)
        .has("the reference gets WA on the test 1")
        .has("--checker");
    assert!(!place.path("tests/stress-1.in").exists());
}

#[test]
fn gen_shows_what_it_assumed_and_prints_only_the_input() {
    let place = maximum();
    let output = place.command("gen --seed 1 --where 'N == 30'").output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().split_whitespace().count(), 31);
    assert!(String::from_utf8(output.stderr).unwrap().contains("inferred from 1 sample"));
}

#[test]
fn a_statement_comes_from_a_flag_from_standard_input_or_from_beside_the_solution() {
    let (place, stated) = (maximum(), "\"2 <= n <= 50\",   # from the statement");
    place.write("page.txt", STATEMENT).write("README.md", STATEMENT);
    place.run("infer", 0).has("# guess: the samples have 10 to 31").lacks("statement");
    place.run("infer --statement page.txt", 0).has(stated);
    Said::of(place.command("infer --statement -").stdin(std::fs::File::open(place.path("page.txt")).unwrap()), 0)
        .has(stated);
    place.write("README.md", format!("[link](https://www.acmicpc.net/problem/1)\n\n### {STATEMENT}"));
    place.run("infer right", 0).has(stated);
}

#[test]
fn bad_evidence_is_refused_or_left_out_with_a_note() {
    let place = maximum();
    place.write("empty", "\n").write("binary", [0u8, 1, 2, 159, 0, 3]).write("huge", "a ".repeat(2 << 20));
    place.run("infer --statement empty", 2).has("this statement is empty");
    place.run("infer --statement binary", 2).has("this statement is not text");
    place.run("infer --statement huge", 2).has("2 MiB");
    place
        .write("other", STATEMENT.replace("900", "n"))
        .write("broken.py", "def (((:\n")
        .write("statement.pdf", "%PDF-1.4");
    place.run("infer --statement other", 0).has("seems to say `a <= n`, but the test 1 breaks that");
    place.run("infer broken.py", 0).has("could not be parsed").has("PDF, so it is left out").has("A[N]");
}

#[test]
fn saving_makes_a_problem_that_uses_the_table() {
    let place = maximum();
    let printed = place.json("infer --save", 0);
    assert_eq!(place.read("problem.toml"), format!("version = 1\n\n{}", printed["input"].as_str().unwrap()));
    place.run("validate", 0);
    place.run("stress wrong --against right", 1).lacks("Inferred");
    let before = place.snapshot();
    place.run("infer --save", 2).has("already has an [input] table");
    assert_eq!(place.snapshot(), before);
}

#[test]
fn saving_keeps_every_byte_of_the_file_and_follows_its_line_ends_and_encoding() {
    let old = "# 최댓값\r\ntime_limit = 3\r\n\r\n[solutions]\r\nright = 'AC'  # mine";
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for encode in [|text: &str| text.as_bytes().to_vec(), utf16] {
        let place = maximum();
        place.write("problem.toml", encode(old));
        let table = place.json("infer --save", 0)["input"].as_str().unwrap().replace('\n', "\r\n");
        assert_eq!(std::fs::read(place.path("problem.toml")).unwrap(), encode(&format!("{old}\r\n\r\n{table}")));
        place.run("validate", 0);
    }
}

#[test]
fn samples_with_no_common_layout_are_varied_in_their_own_shape() {
    let place = Place::new();
    // Each line is wider than the one before, and the two samples start with different widths.
    let ragged = |first: usize| {
        (first..first + 9).map(|width| format!("{}\n\n", vec!["41"; width].join(" "))).collect::<String>()
    };
    place.write("tests/1.in", ragged(1)).write("tests/2.in", format!("\n{}", ragged(2)));
    place.write("tests/1.out", "1\n").write("tests/2.out", "1\n");
    place.run("infer", 2).has("was not understood").has("finish it by hand").has("[input]");
    place.run("gen --seed 1", 0).has("only vary the values of a sample");
}

#[test]
fn shrinking_a_generated_input_keeps_what_all_the_inputs_have() {
    let place = maximum();
    place.write("tests/1.in", "4\n2 1 3 4\n").write("tests/1.out", "4\n");
    place.write("gen", "#!/bin/sh\nn=$(($1 % 9 + 20)); echo $n; echo $(seq $n -1 1)\n");
    let found = place.json("stress wrong --against right --generator gen --seed 1", 1);
    let mut numbers = found["counterexample"]["input"].as_str().unwrap().split_whitespace().map(|n| n.parse().unwrap());
    let (count, mut values): (usize, Vec<usize>) = (numbers.next().unwrap(), numbers.collect());
    values.sort();
    assert!(count <= 4 && values == Vec::from_iter(1..=count), "{found}");
}

#[test]
fn an_input_on_which_the_reference_prints_its_infinity_is_no_counterexample() {
    if !has("python3") {
        return;
    }
    // Both print the least even value. The statement, which is not given, promises that there is one.
    let solution = |infinity: &str| {
        format!("input()\nprint(min([{infinity}] + [x for x in map(int, input().split()) if x % 2 == 0]))")
    };
    let place = Place::new();
    place.write("1.in", "4\n3 8 5 6\n").write("1.out", "6\n");
    place.write("one.py", solution("10**18")).write("other.py", solution("10**9"));
    place.run("stress other.py --against one.py --seed 1 --rounds 30", 0).has("Only the guessed ranges were tried");
}

#[test]
fn a_saved_table_accepts_every_test() {
    let place = Place::new();
    place.write("sum", SUM_SH).write("tests/spaced.in", "1  2\t\n").write("tests/spaced.out", "3\n");
    for test in 0..101 {
        let a = if test == 100 { -987_654_321_987_i64 } else { test % 9 + 1 };
        place
            .write(&format!("tests/{test}.in"), format!("{a} 1\n"))
            .write(&format!("tests/{test}.out"), format!("{}\n", a + 1));
    }
    place.run("infer --save", 0).has("any_spacing = true");
    place.run("validate", 0);
    place.run_with_input("validate -", "1  2 3\n", 1);
}

#[test]
fn a_bound_that_no_table_can_hold_is_still_searched() {
    for power in ["10^31", "10^100"] {
        let place = Place::new();
        place.write("tests/1.in", "5\n").write("tests/1.out", "1\n");
        place.write("statement.md", format!("Input\nOne integer n.\n\nConstraints\n1 <= n <= {power}\n"));
        place.write("right", "#!/bin/sh\necho 1\n").write("wrong", "#!/bin/sh\nread n\necho $((${#n} < 21))\n");
        place.run("infer", 0).has("n <= 10^30").has(&format!("the statement says {power}"));
        place.run("stress wrong --against right --seed 1 --rounds 900", 1).has("100000000000000000000");
    }
}

#[test]
fn a_source_that_overwhelms_the_parser_is_left_out() {
    let place = Place::with_sum_test();
    place.write("J.java", format!("class J {{ int x = {}; }}", "a<b<".repeat(60_000)));
    place.run("infer J.java", 0).has("could not be parsed");
}
