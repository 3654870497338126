//! `stress` calls an input a counterexample only if the problem is known to allow it.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::*;

const RIGHT: &str = "#!/bin/sh\nread a b\necho $((a / b))\n";
/// This rounds up, and so is right only if `b` divides `a`.
const ROUNDS_UP: &str = "#!/bin/sh\nread a b\necho $(((a + b - 1) / b))\n";
const BOUNDS: &str = "Input\nThe only line has two integers a and b (1 ≤ a, b ≤ 30).\n";
const PROMISE: &str = "It is guaranteed that the sweets can be shared evenly.";
const STRESS: &str = "stress up --against right --seed 1";

fn sharing(statement: &str) -> Place {
    let place = Place::new();
    place.write("tests/1.in", "12 3\n").write("tests/1.out", "4\n").write("statement.txt", statement);
    place.write("right", RIGHT).write("up", ROUNDS_UP);
    place
}

#[test]
fn a_statement_that_is_read_whole_confirms_the_input() {
    let place = sharing(BOUNDS);
    let found = &place.json(STRESS, 1)["counterexample"];
    assert_eq!([&found["confirmed"], &found["unread"], &found["input"]], [&json!(true), &json!([]), &json!("1 2\n")]);
    place.run(&format!("{STRESS} --save"), 1).has("\nWA: ").lacks("check ");
    assert_eq!(place.read("tests/stress-1.in"), "1 2\n");
}

#[test]
fn a_sentence_that_is_read_keeps_a_right_program_from_failing() {
    sharing(&format!("{BOUNDS}a is divisible by b.\n")).run(&format!("{STRESS} --rounds 100"), 0);
}

#[test]
fn a_sentence_that_is_not_read_is_quoted_and_nothing_is_saved() {
    let place = sharing(&format!("{BOUNDS}{PROMISE}\n"));
    assert_eq!(place.json("infer", 0)["unread"], json!([PROMISE]));
    place.run("infer", 0).has(&format!("# not read: {PROMISE}"));
    let found = &place.json(STRESS, 1)["counterexample"];
    assert_eq!([&found["confirmed"], &found["unread"]], [&json!(false), &json!([PROMISE])]);

    let before = place.snapshot();
    let said = place.run(&format!("{STRESS} --save"), 1);
    said.has("The two programs disagree").has(PROMISE).has("nothing is saved").lacks("WA");
    assert_eq!(place.snapshot(), before);
    let add = said.0.split_once("run: grader ").unwrap().1.lines().next().unwrap();
    place.run(add, 0);
    place.expect("test up", "WA");
}

#[test]
fn of_a_generator_with_no_format_the_original_is_saved() {
    let place = sharing("");
    std::fs::remove_file(place.path("statement.txt")).unwrap();
    place.write("gen", "#!/bin/sh\necho $(($1 % 9 * 10 + 21)) 10\n");
    let found = &place.json(&format!("{STRESS} --generator gen --save"), 1)["counterexample"];
    assert_eq!(found["confirmed"], false);
    assert_ne!(found["input"], found["original"]);
    assert_eq!(found["original"], place.read("tests/stress-1.in"));
    place.expect("test right", "AC");
}

#[test]
fn on_a_terminal_the_user_decides() {
    let Some(place) = has("script").then(|| sharing(&format!("{BOUNDS}{PROMISE}\n"))) else { return };
    let converse = |replies: &[&str]| {
        let line = format!("{} {STRESS} --save --rounds 100", binary().display());
        let mut terminal = Command::new("script");
        terminal
            .args(["-qec", &line, "/dev/null"])
            .current_dir(place.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        terminal.envs(place.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut child = terminal.spawn().unwrap();
        let (mut shown, mut replies, mut byte) = (Vec::new(), replies.iter(), [0]);
        while child.stdout.as_mut().unwrap().read(&mut byte).unwrap() > 0 {
            shown.extend(byte);
            if shown.ends_with(b"unsure] ") || shown.ends_with(b"this input] ") {
                writeln!(child.stdin.as_mut().unwrap(), "{}", replies.next().unwrap_or(&"")).unwrap();
            }
        }
        (child.wait().unwrap().code(), String::from_utf8(shown).unwrap())
    };
    let (status, shown) = converse(&["n", "a <=", "a <= 30", "a % b == 0"]);
    assert!(status == Some(0) && shown.contains("meets that rule") && shown.contains("No counterexample"), "{shown}");
    let (status, shown) = converse(&[""]);
    assert!(status == Some(1) && !place.path("tests/stress-1.in").exists(), "{shown}");
    converse(&["y"]);
    converse(&["n", "", "y"]);
    assert_ne!(place.read("tests/stress-1.in"), place.read("tests/stress-2.in"));
}

#[test]
fn an_input_on_which_trusted_solutions_disagree_is_not_used() {
    let place = sharing(BOUNDS);
    place.write("also_up", format!("{ROUNDS_UP}\n")).write("also_right", format!("{RIGHT}\n"));
    place.run(&format!("{STRESS} --against also_up --rounds 100"), 0).has("right and also_up disagree");
    // The submission shares the first one's mistake.
    place.run("stress up --against also_up --against right --rounds 100", 0).has("also_up and right disagree");
    place
        .run(&format!("{STRESS} --against also_right"), 1)
        .has("--against right --against also_right")
        .lacks("disagree");
    place.write("zero", "#!/bin/sh\necho 0\n");
    place.run(&format!("{STRESS} --against zero"), 2).has("zero").has("gets WA on the test 1");
}

#[test]
fn outputs_are_compared_as_the_statement_says() {
    let place = sharing(&format!("{BOUNDS}Output\nAn absolute error of up to 10^{{-3}} is accepted.\n"));
    place.write("tests/1.out", "12.5\n");
    let printing = |decimals: &str| format!("#!/bin/sh\nread a b\ntest $a = 12 && echo 12.5 || echo $a.{decimals}\n");
    place.write("right", printing("5")).write("near", printing("5004")).write("far", printing("6"));
    place.run("stress near --against right --rounds 50", 0).has("an error of 1e-3");
    place.run("stress far --against right --rounds 50", 1);
    place.write("statement.txt", format!("{BOUNDS}Output\nThe answer must be accurate to 3 decimal places.\n"));
    place.run("stress near --against right --rounds 50", 0);
    place.write("statement.txt", format!("{BOUNDS}Output\nPrint how many such ways there are.\n"));
    place.run("stress far --against right --rounds 50", 1);
    place.write("statement.txt", format!("Share the sweets. If there are several ways, print any.\n{BOUNDS}"));
    place.run("stress far --against right --rounds 50", 2).has("more than one answer").has("--checker");
}

#[test]
fn a_timeout_does_not_end_the_search_for_a_wrong_answer() {
    let place = sharing(BOUNDS);
    place.write(
        "both",
        "#!/bin/sh\nread a b\nwhile test $b -lt 3; do :; done\ntest $a -gt 20 && a=0\necho $((a / b))\n",
    );
    let result = place.json("stress both --against right --seed 2 -t 0.2 --rounds 2000 --shape none", 1);
    assert_eq!(result["counterexample"]["verdict"], "WA");
    assert!(result["earlier_timeout"]["file"].is_string(), "{result}");

    place.write("statement.txt", format!("Share the sweets. If there are several ways, print any.\n{BOUNDS}"));
    let said = place.run("stress both --against right --seed 2 -t 0.2 --rounds 2000 --shape none", 1);
    said.has("TLE: ").has("more than one answer");
}

#[test]
fn smaller_inputs_that_hang_do_not_cut_shrinking_short() {
    let place = sharing(BOUNDS);
    place.write("tests/1.in", "30 7\n").write("tests/1.out", "4\n");
    place.write("up", ROUNDS_UP.replace("echo", "while test $a -lt 9; do :; done\necho"));
    place.run(STRESS, 1).has("input    9 2\n").lacks("cut short");
}

#[test]
fn python_that_is_too_slow_is_tried_with_pypy() {
    let Some(place) = (has("python3") && has("pypy3")).then(|| sharing(BOUNDS)) else { return };
    let slow =
        "import sys\na, b = map(int, input().split())\nwhile sys.implementation.name != 'pypy' and a != 12: pass\n";
    place.write("up.py", format!("{slow}print(-(-a // b))\n")).write("slow.py", format!("{slow}print(a // b)\n"));
    place
        .run("stress up.py --against right --seed 1 -t 0.5 --rounds 30", 1)
        .has("WA: ")
        .has("runs out of time")
        .has("-l pypy");
    place.run("stress slow.py --against right --seed 1 -t 0.5 --rounds 3", 1).has("TLE").has("submit it as PyPy");
}

#[test]
fn a_search_that_hardly_ran_says_so() {
    let place = sharing(BOUNDS);
    place.write("picky", "#!/bin/sh\nread a b\ntest $a = $((4 * b)) && echo 4\n");
    place.run("stress up --against picky --rounds 900 --seed 1", 0).has("hardly ran");
    place.write("also_right", format!("{RIGHT}\n"));
    place.run("stress also_right --against right --rounds 100", 0).lacks("hardly ran");
}
