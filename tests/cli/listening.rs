//! Problems from the browser, and from CPH's files.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::*;

fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": url, "interactive": false, "memoryLimit": 128, "timeLimit": 1500,
        "tests": [{ "input": "1 2\r\n", "output": "3" }], "input": { "type": "stdin" }, "output": { "type": "stdout" },
    })
}

fn listen(place: &Place, flags: &str) -> (Running, u16) {
    let mut grader = place.start(&format!("listen inbox --port 0 {flags}"));
    grader.until("localhost:");
    let port = grader.until(".").0.trim_end_matches('.').parse().unwrap();
    (grader, port)
}

fn status_of(port: u16, request: &str) -> u16 {
    let (mut stream, mut reply) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply[9..12].parse().unwrap()
}

fn post(port: u16, headers: &str, body: &Value) -> u16 {
    let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
    status_of(
        port,
        &format!("POST / HTTP/1.1\r\n{host}{headers}Content-Length: {}\r\n\r\n{body}", body.to_string().len()),
    )
}

#[test]
fn a_contest_becomes_problems_that_judge() {
    let place = Place::new();
    let (mut grader, port) = listen(&place, "--once");
    let mut tasks = [
        task("A. Two \"Sums\"", "https://judge.example/a"),
        task("두 수", "https://www.acmicpc.net/problem/1000"),
        task("C", ""),
        task("D", ""),
    ];
    (tasks[2]["interactive"], tasks[3]["timeLimit"]) = (true.into(), (-1).into());
    tasks[3]["input"] = json!({ "type": "file", "fileName": "d.in" });
    for task in &mut tasks {
        task["batch"] = json!({ "id": "x", "size": 4 });
        assert_eq!(post(port, &format!("Host: localhost:{port}\r\nOrigin: moz-extension://abc\r\n"), task), 200);
    }
    assert_eq!(grader.child.wait().unwrap().code(), Some(0));
    grader.until("it is interactive");
    let problems = &place.json("list inbox", 0)["problems"];
    assert_eq!(column(problems, "id"), ["1000", "a-two-sums", "c", "d"]);
    assert_eq!(column(problems, "time_limit_ms"), ["1500", "1500", "1500", "2000"]);
    assert_eq!(column(problems, "tests"), ["1", "1", "0", "1"]);
    assert_eq!((&problems[0]["profile"], &problems[1]["title"]), (&json!("boj"), &tasks[0]["name"]));
    place.write("inbox/a-two-sums/sol", SUM_SH).expect("test inbox/a-two-sums/sol", "AC");
    place.write("inbox/d/sol", "#!/bin/sh\nread a b < d.in\necho $((a + b))\n").expect("test inbox/d/sol", "AC");
}

#[test]
fn each_contest_has_a_folder_in_which_a_letter_is_enough() {
    for (arguments, paths) in [
        ("", "round-1-2/a-five round-1/a-one round-1/b-four round-2/a-three round-2/c-two"),
        ("here", "here/a-one here/b-four here/round-1/a-five here/round-2/a-three here/round-2/c-two"),
    ] {
        let place = Place::new();
        let mut grader = place.start(&format!("listen {arguments} --port 0"));
        grader.until("localhost:");
        let port = grader.until(".").0.trim_end_matches('.').parse().unwrap();
        for (title, round) in
            [("A. One", 1), ("C. Two", 2), ("A. Three", 2), ("B. Four", 1), ("A. One", 1), ("A. Five", 1)]
        {
            let mut task = task(title, title);
            task["group"] = format!("Round {round}").into();
            assert_eq!(post(port, "", &task), 200);
        }
        let mut found = column(&place.json("list", 0)["problems"], "path");
        found.sort();
        assert_eq!(found.join(" "), paths);
    }
}

#[test]
fn no_title_chooses_the_path_and_nothing_is_replaced() {
    let place = Place::new();
    place.write("inbox/mine/sol.py", "work");
    let (mut grader, port) = listen(&place, "");
    for title in ["../../mine", "/", "problems", "\u{1b}[2J.git\n"] {
        assert_eq!(post(port, "", &task(title, "u")), 200);
    }
    place.write("inbox/mine-2/tests/sample-1.out", "edited");
    let before = place.snapshot();
    assert_eq!(post(port, "", &task("../../mine", "u")), 200);
    grader.until("already here").lacks("\u{1b}");
    assert!(place.snapshot() == before);
    assert_eq!(
        column(&place.json("list", 0)["problems"], "path"),
        ["inbox/2j-git", "inbox/mine-2", "inbox/problem", "inbox/problems-problem"]
    );
    assert_eq!(grader.interrupt(), Some(130));
}

#[test]
fn web_pages_and_bad_requests_are_refused() {
    let place = Place::new();
    let (_grader, port) = listen(&place, "");
    let stalled =
        std::thread::spawn(move || status_of(port, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"));
    for header in [
        "Origin: https://page.example",
        "Origin: null",
        "Origin: http://localhost:8000",
        "Referer: http://page.example/",
        "Host: page.example",
    ] {
        assert_eq!(post(port, &format!("{header}\r\n"), &task("A", "")), 403, "{header}");
    }
    assert_eq!(post(port, "", &json!({ "name": 1 })), 400);
    assert_eq!(status_of(port, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"), 405);
    assert_eq!(status_of(port, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n"), 413);
    assert!(status_of(port, &format!("POST / HTTP/1.1\r\nX: {}", "x".repeat(10_000))) >= 400);
    assert_eq!(stalled.join().unwrap(), 408);
    assert!(place.snapshot().is_empty());
    assert_eq!(post(port, "", &task("A", "")), 200);
    place.run(&format!("listen --port {port}"), 2).has("cannot listen");
}

#[test]
fn cph_files_give_tests_and_limits() {
    let place = Place::new();
    let mut prob = task("Local: a", "");
    prob["tests"] = json!([{ "id": 1, "input": "1 2", "output": "3" }, { "id": 2, "input": "5 5", "output": "" }]);
    place.write("a_b.sh", SUM_SH).write(".cph/.a_b.sh_0123abcd.prob", prob.to_string());
    place.write("c.sh", SUM_SH).write(".cph/c.sh_99.prob", "{");
    let before = place.snapshot();
    place.run("test a_b.sh", 0).has("1.5 s · 128 MiB").has("1 of 1 test").has("Ran on unanswered-1");
    place.run("test c.sh", 2).has("c.sh_99.prob");
    place.expect("test c.sh -p .cph/.a_b.sh_0123abcd.prob", "AC");
    assert!(place.snapshot() == before);
}

fn send(port: u16, task: &Value) -> u16 {
    let body = task.to_string();
    status_of(port, &format!("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
}

#[test]
fn once_ends_although_a_problem_is_refused_and_a_pattern_means_the_standard_streams() {
    let (place, mut by_pattern) = (Place::new(), task("Cup", ""));
    by_pattern["input"] = json!({ "type": "regex", "pattern": "cup_.*input[.]txt" });
    by_pattern["output"] = json!({ "type": "file", "fileName": "cup_output.txt" });
    by_pattern["batch"] = json!({ "id": "x", "size": 2 });
    let (mut grader, port) = listen(&place, "--once");
    assert_eq!(send(port, &json!({ "name": "No tests", "batch": by_pattern["batch"] })), 400);
    assert_eq!(send(port, &by_pattern), 200);
    grader.until("1 problem could not be saved").has("so standard input and output are used");
    assert_eq!(grader.child.wait().unwrap().code(), Some(2));
    place.write("sum", SUM_SH).expect("test sum -p inbox/cup", "AC");
}

#[test]
fn the_site_picks_the_profile_unless_the_user_has() {
    let sites = [
        ("https://m1.codeforces.com/contest/1/problem/A", "codeforces"),
        ("https://atcoder.jp/contests/abc096/tasks/abc096_a", "atcoder"),
        ("https://www.cses.fi/problemset/task/1094", "cses"),
        ("https://open.kattis.com/problems/twostones", "kattis"),
        ("https://notcodeforces.com/codeforces.com/", "default"),
    ];
    let place = Place::new();
    place.write("a.sh", "#!/bin/sh\necho Yes\n");
    for (url, profile) in sites {
        let mut prob = task("A", url);
        prob["tests"][0]["output"] = "YES".into();
        let status = if ["codeforces", "kattis"].contains(&profile) { 0 } else { 1 };
        let said = place.write(".cph/.a.sh_1.prob", prob.to_string()).run("test a.sh", status);
        said.has(&format!("{profile} profile"));
        assert_eq!(said.0.contains("accepted in another letter case"), profile == "codeforces");
        place.run("test a.sh --profile boj", 1).has("boj profile");
    }
    place.write("grader.toml", "profile = 'cses'\n").write(".cph/.a.sh_1.prob", task("A", sites[0].0).to_string());
    place.run("test a.sh", 1).has("cses profile");
}

#[test]
fn codeforces_is_lenient_about_yes_and_no_only_and_limits_the_stack() {
    let place = Place::new();
    place
        .write("problem.toml", "profile = 'codeforces'\nmemory_limit = 1024\n")
        .write("tests/1.in", "")
        .write("tests/1.out", "NO Bob\n");
    place.write("sol", "#!/bin/sh\necho no bob\n").expect("test sol", "WA");
    place.write("sol", "#!/bin/sh\necho no Bob\n").expect("test sol", "AC");
    place.expect("test sol --compare exact", "WA");
    place.write("flat", "#!/bin/sh\necho NO\necho Bob\n").run("test flat", 0).has("with other spacing or line breaks");
    if has("gcc") {
        let source = "#include <stdio.h>\n#include <sys/resource.h>\nint main(void) { struct rlimit r; getrlimit(RLIMIT_STACK, &r); printf(\"%ld MiB\\n\", (long)(r.rlim_cur >> 20)); }";
        assert_eq!(place.write("a.c", source).json("exec a.c", 0)["output"], "256 MiB\n");
        assert_eq!(place.json("exec a.c --profile atcoder", 0)["output"], "1024 MiB\n");
    }
    place.write("problem.toml", "profile = 'codeforces'\nignore_case = false\n").expect("test sol", "WA");
}

#[test]
fn a_contests_problems_start_from_the_template_and_are_found_by_letter() {
    let place = Place::new();
    place
        .write("grader.toml", "template = 'start.sh'\n[languages.sh]\nextensions = ['sh']\nrun = ['sh', '{source}']\n");
    place.run("listen --port 0", 2).has("start.sh").has("correct `template`");
    place.write("start.sh", "read a b\n");
    let (mut grader, port) = listen(&place, "");
    for name in ["A. First", "C. Third", "A Simple Task"] {
        assert_eq!(send(port, &task(name, name)), 200);
    }
    grader.until("Simple").lacks("warning");
    assert_eq!(place.read("inbox/c-third/c.sh"), "read a b\n");
    let at_root = |line: &str, status| Said::of(place.command(line).current_dir(place.path("inbox")), status);
    place.write("inbox/c-third/c.sh", SUM_SH).write("inbox/a_2.sh", SUM_SH);
    at_root("test c.sh", 0).has("c-third/c.sh on c-third");
    at_root("test a_2.sh", 0).has("on a-first");
    at_root("test a_2.sh -p C", 0).has("on c-third");
    at_root("test -p c", 0).has("c-third/c.sh on c-third");
    assert_eq!(send(port, &task("C. Of Another Round", "u")), 200);
    grader.until("c-of-another-round");
    at_root("test a_2.sh -p c", 0).has("on c-third");
}

#[test]
fn watching_at_a_contests_root_follows_the_solution_being_edited() {
    let place = Place::new();
    place.write("grader.toml", "[languages.sh]\nextensions = ['sh']\nrun = ['sh', '{source}']\n");
    for folder in ["a", "b"] {
        place.write(&format!("{folder}/tests/1.in"), "1 2\n").write(&format!("{folder}/tests/1.out"), "3\n");
    }
    place.write("a/a.sh", SUM_SH).write("b/right.sh", SUM_SH).write("b/problem.toml", "reference = 'right.sh'\n");
    let mut grader = place.start("test --watch");
    grader.until("Waiting for a save").has("a/a.sh on");
    for saved in ["b/b.sh", "b/gen.sh", "b/right.sh", "a/brute.sh"] {
        place.write(".draft", SUM_SH);
        std::fs::rename(place.path(".draft"), place.path(saved)).unwrap();
        grader.until("Waiting for a save").has("b/b.sh on b");
    }
}
