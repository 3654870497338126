//! `grader exec`, `test --show`, and inputs that have no answer.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::*;

#[test]
fn both_streams_pass_through_whole_and_apart() {
    let place = Place::new();
    place.write("sol", "#!/bin/sh\ncat\nseq 100000 >&2\nprintf '\\033[1mend'\n").write("in.txt", "1 2\r\n");
    let output = place.command("exec sol in.txt").output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"1 2\n\x1b[1mend"[..]));
    let stderr = String::from_utf8(output.stderr).unwrap();
    let (numbers, summary) = stderr.split_once("Finished").unwrap();
    assert_eq!(numbers, (1..=100_000).map(|number| format!("{number}\n")).collect::<String>());
    assert!(summary.contains(" ms · ") && summary.contains("MiB"), "{summary}");
    assert_eq!(place.json("exec sol in.txt", 0)["output"], "1 2\n\u{1b}[1mend");
}

#[test]
fn the_user_can_play_the_judge_and_take_their_time() {
    let place = Place::new();
    place.write("sol", "#!/bin/sh\necho '? 1'\nread reply\necho \"! $reply\"\n");
    let mut grader = place
        .command("exec sol -t 50ms")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut lines, mut input) = (BufReader::new(grader.stdout.take().unwrap()).lines(), grader.stdin.take().unwrap());
    assert_eq!(lines.next().unwrap().unwrap(), "? 1");
    // This is longer than the wall-clock limit would be.
    std::thread::sleep(std::time::Duration::from_millis(1300));
    input.write_all(b"7\n").unwrap();
    assert_eq!(lines.next().unwrap().unwrap(), "! 7");
    assert_eq!(grader.wait().unwrap().code(), Some(0));
}

#[test]
fn the_problems_limits_and_files_apply() {
    let place = Place::new();
    place.write("problem.toml", "time_limit = '100ms'\noutput_limit = '1KiB'\n");
    place.write("idle", "#!/bin/sh\nsleep 20\n").run_with_input("exec idle", "", 1).has("TLE: idle");
    place.write("loud", "#!/bin/sh\nseq 100000\n").run_with_input("exec loud", "", 1).has("OLE: printed more");
    place.write("crash", "#!/bin/sh\necho so far\nexit 3\n").run("exec crash", 1).has("so far\nRE: exit status 3");
    place.write("problem.toml", "files = { input = 'a.in', output = 'a.out' }\n");
    place.write("copy", "#!/bin/sh\ncat a.in a.in > a.out\n").run_with_input("exec copy", "5\n", 0).has("5\n5\n");
    place.run("exec copy missing.txt", 2).has("missing.txt");
    place.run("exec copy .", 2).has("this is a folder");
    place.run("exec cpy", 2).has("did you mean `copy`");
}

#[test]
fn a_crash_is_reported_in_the_users_own_file() {
    if has("python3") && has("gcc") {
        let place = Place::new();
        place.write("a.py", "print([][0])\n").run("exec a.py", 1).has("File \"a.py\", line 1").has("RE: IndexError");
        place.write("a.c", "int a[2];\nint main(int n, char **v) {\n  return a[n + 1];\n}\n");
        place.run("exec a.c --sanitize", 1).has("out of bounds").has("at a.c:3");
        let output = place.write("b.c", "int main( {").command("exec b.c").output().unwrap();
        assert!(output.stdout.is_empty() && output.status.code() == Some(1));
        Said(String::from_utf8(output.stderr).unwrap()).has("\nb.c:1:11: error");
    }
}

#[test]
fn a_watched_run_follows_the_source_and_the_input() {
    let place = Place::new();
    place.write("sol", SUM_SH).write("in.txt", "1 2\n");
    let mut grader = place.start("exec sol in.txt --watch");
    grader.until("Waiting for a save").has("3\nFinished");
    place.write(".draft", "20 22\n");
    std::fs::rename(place.path(".draft"), place.path("in.txt")).unwrap();
    grader.until("Waiting for a save").has("42\nFinished");
}

#[test]
fn show_prints_every_test_whatever_its_verdict() {
    let place = Place::with_sum_test();
    place
        .write("tests/0.in", "5 5\n")
        .write("tests/0.out", "11\n")
        .write("sol", format!("{SUM_SH}echo \"a is $a\" >&2\n"));
    let said = place.run("test sol --show", 1);
    said.has("  input    5 5\n  expected 11\n  got      10\n  stderr   a is 5\nAC on 1");
    said.has("  input    1 2\n  expected 3\n  got      3\n  stderr   a is 1\n");
    assert_eq!(place.result("test sol --show")["tests"][1]["texts"]["stderr"], "a is 1");
    place.run("new game --interactor", 0);
    if has("python3") {
        place.run("test game/solution.py --show", 0).has("  judge    100\n  you      ? 50\n").has("you      ! 37");
    }
}

#[test]
fn an_input_with_no_answer_is_run_and_shown_but_never_counted() {
    let place = Place::new();
    place.write("sol", SUM_SH).run_with_input("add", "20 22\n", 0).has("Wrote tests/unanswered-1.in.");
    place.run("test sol", 2).has("output   42").has("nothing was judged").lacks("AC");
    place.write("tests/z.in", "1 2\n").write("tests/z.out", "3\n");
    place.run("test sol", 0).has("output   42").has("1 of 1 test passed").has("not counted: 1 input with no answer");
    place.run_with_input("add --name big", "1 1\n", 0).has("big-unanswered.in");
    assert_eq!(column(&place.expect("test sol", "AC")["unanswered"], "verdict"), ["SKIP", "SKIP"]);
    place.write("tests/unanswered-1.out", "43\n").expect("test sol", "WA");
    // An answer that has merely gone missing is still an error.
    place.write("tests/a.in", "1 1\n").expect("test sol", "JE");
}

#[test]
fn an_output_that_cannot_be_written_and_an_endless_input_are_errors() {
    let place = Place::with_sum_test();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let mut command = place.write("sum", SUM_SH).command("exec sum tests/1.in");
    Said::of(command.stdout(full), 2).has("cannot write the program's output");
    for command in ["exec sum /dev/zero", "add /dev/zero"] {
        place.run(command, 2).has("over the limit of 256 MiB");
    }
}
