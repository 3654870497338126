//! `--format jsonl`.

use std::io::Write;

use serde_json::Value;

use crate::support::*;

const MAX_SH: &str = "#!/bin/sh\nread a b\necho $((a > 5 ? a : a + b))\n";

fn parsed(lines: &str) -> Vec<Value> {
    let events = lines.lines().filter(|line| !line.is_empty()).map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.filter(|event| event["event"] != "progress").collect()
}

#[track_caller]
fn events(place: &Place, line: &str, status: i32) -> Vec<Value> {
    let output = place.command(&format!("{line} --format jsonl")).output().unwrap();
    let events = parsed(str::from_utf8(&output.stdout).unwrap());
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]), "{events:#?}");
    assert_eq!((&events.last().unwrap()["event"], &events.last().unwrap()["status"]), (&"end".into(), &status.into()));
    events
}

fn names(events: &[Value]) -> String {
    column(&events.into(), "event").join(" ")
}

#[test]
fn judging_reports_each_step_and_ends_with_the_document() {
    let place = Place::with_sum_test();
    place.write("tests/2.in", "9 2\n").write("tests/2.out", "11\n").write("sol", MAX_SH);
    let found = events(&place, "test sol -j 1", 1);
    assert_eq!(names(&found), "start build_start build_end test_start test_end test_start test_end result end");
    assert_eq!(column(&found[4..7].into(), "name"), ["1", "2", "2"]);
    assert_eq!((&found[6]["verdict"], &found[6]["texts"]["output"]), (&"WA".into(), &"9".into()));
    assert_eq!(found[7]["tests"], found[8]["document"]["results"][0]["tests"]);

    place.write("sum", SUM_SH).write("problem.toml", "reference = 'sum'\n[solutions]\nsol = 'WA'");
    let found = events(&place, "run", 0);
    let results: Vec<Value> = found.into_iter().filter(|event| event["event"] == "result").collect();
    assert_eq!(column(&results.into(), "verdict"), ["AC", "WA"]);
}

#[test]
fn bad_news_is_an_event_too() {
    let place = Place::with_sum_test();
    let found = events(&place, "test missing.py", 2);
    assert_eq!((names(&found), &found[1]["message"]), ("start diagnostic end".into(), &"there is no such file".into()));
    let refused = place.command("exec --format jsonl").output().unwrap();
    let refused = parsed(str::from_utf8(&refused.stdout).unwrap());
    assert_eq!(names(&refused), "start diagnostic end");
    assert!(refused[1]["message"].as_str().unwrap().ends_with("<FILE>"));
    if has("gcc") {
        let found = events(place.write("a.c", "int main(void) { return\u{a0}0; }"), "test a.c", 1);
        assert_eq!((names(&found), &found[2]["ok"]), ("start build_start build_end result end".into(), &false.into()));
        assert!(found[3]["hint"].as_str().unwrap().contains("U+00A0") && found[3]["hint"] == found[2]["hint"]);
        assert!(!found[3]["message"].as_str().unwrap().contains("hint:"));
    }
}

#[test]
fn a_search_reports_each_smaller_counterexample() {
    let place = Place::with_sum_test();
    place.write("problem.toml", "reference = 'sum'\n[input]\nformat = 'a b'\nconstraints = '1 <= a, b <= 999'");
    let found = events(place.write("sum", SUM_SH).write("sol", MAX_SH), "stress sol --shape max", 1);
    let smaller: Vec<Value> = found.iter().filter(|event| event["event"] == "counterexample").cloned().collect();
    let inputs = column(&smaller.into(), "input");
    assert_eq!((&*inputs[0], &**inputs.last().unwrap()), ("999 999\n", "6 1\n"));
    assert_eq!(found.last().unwrap()["document"]["counterexample"]["input"], "6 1\n");

    let output =
        place.write("right", format!("{SUM_SH}\n")).command("stress right --for 1s --format jsonl").output().unwrap();
    let progress =
        parsed(str::from_utf8(&output.stdout).unwrap()).into_iter().rfind(|it| it["event"] == "search").unwrap();
    assert!(progress["rounds"].as_u64() > Some(0) && progress["max_ms"] == 1000, "{progress}");
}

/// The program waits for its input, so the first events cannot have been held back until the end.
#[test]
fn exec_reports_output_while_the_program_runs() {
    let place = Place::new();
    place.write("sol", "#!/bin/sh\nprintf 'name? \\303'\nread name\nprintf '\\251'\necho $name >&2\n");
    let mut command = place.command("exec sol --format jsonl");
    let mut grader = command.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let lines = std::io::BufRead::lines(std::io::BufReader::new(grader.stdout.take().unwrap()));
    let mut printed = [String::new(), String::new()];
    for event in lines.flat_map(|line| parsed(&line.unwrap())).filter(|event| event["event"] == "output") {
        printed[usize::from(event["stream"] == "stderr")] += event["text"].as_str().unwrap();
        grader.stdin.take().iter_mut().for_each(|stdin| stdin.write_all(b"Ada\n").unwrap());
    }
    assert!(grader.wait().unwrap().success());
    assert_eq!(printed, ["name? é", "Ada\n"]);
}

#[test]
fn under_watch_each_start_has_an_end() {
    let place = Place::with_sum_test();
    let mut grader = place.write("sol", "#!/bin/sh\necho 0\n").start("test sol --watch -t 100 --format jsonl");
    let next_round = |grader: &mut Running| parsed(&(grader.until("\"event\":\"end\"").0 + &grader.until("\n").0));
    assert_eq!(next_round(&mut grader).last().unwrap()["status"], 1);
    let save = |text: &str| std::fs::rename(place.write("../new", text).path("../new"), place.path("sol")).unwrap();
    save("#!/bin/sh\nsleep 30\n");
    grader.until("test_start");
    grader.until("\n");
    // The test may not have been started yet, so it must be slow with this source too.
    save("#!/bin/sh\nsleep 100\n");
    assert_eq!(next_round(&mut grader).last().unwrap()["status"], 130);
    save(SUM_SH);
    let last = std::iter::repeat_with(|| next_round(&mut grader)).find(|round| round.last().unwrap()["status"] != 130);
    let last = last.unwrap();
    assert!(last.iter().any(|event| event["retried"] == true && event["verdict"] == "AC"), "{last:#?}");
    assert_eq!((&last[0]["event"], &last.last().unwrap()["status"]), (&"start".into(), &0.into()));
    assert_eq!(grader.interrupt(), Some(130));
}
