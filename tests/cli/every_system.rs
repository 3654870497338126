//! The main commands, with programs in C++ and Python, so that these tests need no shell and also run on Windows.

use std::io::{Read, Write};

use crate::support::*;

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
const SUM_CPP: &str =
    "#include <bits/stdc++.h>\nint main() { long long a, b; std::cin >> a >> b; std::cout << a + b << std::endl; }\n";

#[test]
fn doctor_says_how_well_limits_are_measured() {
    let doctor = Place::new().set("PATH", "").json("doctor", 0);
    let checks = doctor["measurements"].as_array().unwrap();
    assert_eq!(checks.len(), 6);
    for check in checks {
        let is_unavailable = cfg!(windows) && check["detail"].as_str().unwrap().contains("not reported");
        assert!(
            check["ok"] == true || (is_unavailable && check["fix"].as_str().unwrap().contains("instead")),
            "{check}"
        );
    }
}

#[test]
fn a_slow_program_never_passes_and_a_stand_in_measure_is_announced() {
    if has("python3") {
        let place = Place::with_sum_test();
        place.write("slow.py", "import time\nwhile time.process_time() < 1.5: pass\nprint(3)\n");
        let said = place.run("test slow.py -t 1", 1);
        said.has("TLE on 1");
        assert_eq!(said.0.contains("of wall-clock time"), said.0.contains("warning: this system"), "{}", said.0);
    }
}

#[test]
fn paths_may_have_hangul_and_spaces_and_line_ends_are_harmless() {
    if !has("g++") || !has("python3") {
        return;
    }
    let mut place = Place::new();
    let cache = place.path("내 캐시");
    place.set("GRADER_CACHE_DIR", cache.display());
    place.write("두 수/tests/첫 번째/1.in", "1 2\r\n").write("두 수/tests/첫 번째/1.out", "3\n");
    place.write("두 수/내 풀이.cpp", SUM_CPP).write("두 수/내 풀이.py", SUM_PY);
    for file in ["'두 수/내 풀이.cpp'", "'두 수/내 풀이.py'"] {
        assert_eq!(place.expect(&format!("test {file} --compare exact -t 10"), "AC")["tests"][0]["name"], "첫 번째/1");
    }
    let check = "#include <fstream>\nint main(int, char **v) { int a, b, c; std::ifstream(v[1]) >> a >> b; std::ifstream(v[2]) >> c; return a + b != c; }";
    place.write("check.cpp", check).expect("test '두 수/내 풀이.py' --checker check.cpp -t 10", "AC");
    place
        .write("tests/1.in", "")
        .write("tests/1.out", "합\n")
        .write("a.py", "print('합')\n")
        .expect("test a.py -t 10", "AC");
}

#[test]
fn the_bundled_problems_can_be_written_judged_and_regenerated() {
    let place = Place::new();
    place.run("init mine", 0);
    assert_eq!(place.json("list mine", 0)["problems"].as_array().unwrap().len(), 6);
    let answer = "mine/testcases/ddr/random-1.out";
    let before = place.read(answer);
    std::fs::remove_file(place.path(answer)).unwrap();
    place.run("regen mine/problems/ddr -t 10", 0);
    assert_eq!(place.read(answer), before);
    place.run("validate -p mine/problems/ddr", 0);
    place.run_with_input("explain -p ddr", "1 2 2 4 0\n", 0).has("8");
    place.run("clean", 0);
}

#[test]
fn a_problem_is_set_tested_and_stressed() {
    if !has("python3") {
        return;
    }
    let place = Place::new();
    place.run("new sum -l python", 0);
    let table = "[input]\nformat = 'A B'\nconstraints = '1 <= A, B <= 9'\n[[generate]]\nname = 'made'\nprogram = 'gen.py'\nkeep = true\n";
    place
        .write("sum/problem.toml", format!("time_limit = 10\nreference = 'solution.py'\n{table}"))
        .write("sum/gen.py", "print(4, 5)\n");
    place.run("regen sum", 0);
    assert_eq!([place.read("sum/tests/made-1.in"), place.read("sum/tests/made-1.out")], ["4 5\n", "9\n"]);
    place.run_with_input("add -p sum", "2 2\n", 0).has("sum/tests/added-1.in");
    place.run("run sum --report report.html", 0).has("1 as expected");
    place.write("sum/wrong.py", "a, b = map(int, input().split())\nprint(min(a + b, 9))\n");
    place.run("stress sum/wrong.py --seed 1 --for 60 --save", 1).has("expected 10").has("sum/tests/stress-1.in");
    place.run("test sum/wrong.py", 1).has("WA on stress-1");
    place.run_with_input("exec sum/solution.py", "20 22\n", 0).has("42").has("Finished");
    place.run("gen -p sum --where 'A == 7' --where 'B == 8'", 0).has("7 8\n");
    place
        .write("tests/1.in", "1 2\n")
        .write("tests/1.out", "3\n")
        .write("a.py", SUM_PY)
        .run("infer a.py", 0)
        .has("[input]");
}

#[test]
fn interaction_works_and_a_missing_flush_is_no_hang() {
    if !has("python3") {
        return;
    }
    let mut place = Place::new();
    place.set("PYTHONUNBUFFERED", "").run("new game --interactor -l python", 0);
    place.run("test game/solution.py --show -t 10", 0).has("you      ! 37");
    place.write("game/wrong.py", "input()\nprint('! 1')\n").run("test game/wrong.py -t 10", 1).has("the secret is 37");
    place.write("game/crash.py", "input()\nprint('? 1', flush=True)\n1 / 0\n").expect("test game/crash.py -t 10", "RE");
    let unflushed = "import sys\nsys.stdin.readline()\nsys.stdout.write('? 1\\n')\nsys.stdin.readline()\n";
    place.write("game/mute.py", unflushed).expect("test game/mute.py -t 1", "TLE");
}

#[test]
fn a_class_is_graded() {
    if !has("python3") || !can_grade_a_class() {
        return;
    }
    let place = Place::new();
    place.run("new sum -l python", 0);
    place.write("students/김 민수/sum.py", SUM_PY).write("students/bo/sum.py", "print(4)\n");
    for _ in 0..2 {
        assert_eq!(
            column(&place.json("class students --problems sum --out graded -t 10", 0)["results"], "verdict"),
            ["WA", "AC"]
        );
    }
    Said(place.read("graded/feedback/김 민수.txt")).has("100 of 100");
}

#[test]
fn a_problem_is_received_and_watched() {
    if !has("python3") {
        return;
    }
    let place = Place::new();
    let mut listener = place.start("listen --port 0 --once");
    listener.until("localhost:");
    let port: u16 = listener.until(".").0.trim_end_matches('.').parse().unwrap();
    let body = r#"{"name": "Con", "timeLimit": 10000, "tests": [{"input": "1 2", "output": "3"}]}"#;
    let mut stream = std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(stream, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
    assert!(listener.child.wait().unwrap().success());
    let source = if cfg!(windows) { "con-problem/a.py" } else { "con/a.py" };
    let mut watcher = place.write(source, "print(4)\n").start("test --watch");
    watcher.until("Waiting for a save").has("WA on sample-1");
    place.write(source, SUM_PY);
    watcher.until("AC accepted");
}

/// The program and its child each keep adding to a file, for half a minute at most.
#[test]
fn no_program_outlives_its_run_or_a_killed_grader() {
    if !has("python3") {
        return;
    }
    let place = Place::with_sum_test();
    let ticking = |name: &str| {
        format!(
            "import time\nfor _ in range(600):\n    open({:?}, 'a').write('x')\n    time.sleep(0.05)\n",
            place.path(name)
        )
    };
    let has_stopped = |name: &str| {
        let before = place.read(name);
        std::thread::sleep(std::time::Duration::from_millis(600));
        before == place.read(name) && before.len() < 600
    };
    let parent = format!(
        "import os, subprocess, sys, time\nsubprocess.Popen([sys.executable, '-c', {:?}])\nwhile not os.path.exists({:?}): time.sleep(0.01)\nprint(3)\n",
        ticking("child"),
        place.path("child")
    );
    place.write("parent.py", parent).expect("test parent.py -t 20 --sandbox off", "AC");
    assert!(has_stopped("child"));
    let mut grader = place.write("long.py", ticking("long")).start("test long.py -t 40 --sandbox off");
    eventually("it runs", || place.path("long").exists());
    grader.child.kill().unwrap();
    eventually("it is gone", || has_stopped("long"));
}

#[test]
fn a_standard_library_without_the_usual_header_gets_the_graders() {
    if cfg!(unix) && has("clang++") {
        let place = Place::with_sum_test();
        place.write(
            "grader.toml",
            "[languages.cpp]\ncompile = ['clang++', '-stdlib=libc++', '-std=c++20', '-o', '{binary}', '{source}']\n",
        );
        let source = "#include <bits/stdc++.h>\nusing namespace std;\nint main() { vector<int> v{6, 9}; cout << __gcd(v[0], v[1]) * __lg(2) << endl; }";
        place.write("a.cpp", source).expect("test a.cpp", "AC");
    }
}

#[cfg(not(native_linux))]
#[test]
fn without_a_sandbox_guard_says_so_once_and_strict_refuses() {
    if has("python3") {
        let place = Place::with_sum_test();
        std::fs::remove_dir_all(place.cache()).unwrap();
        place.write("a.py", SUM_PY).run("test a.py -t 10", 0).has("there is no sandbox");
        place.run("test a.py -t 10", 0).lacks("sandbox");
        place
            .write("sum/problem.toml", "")
            .write("sum/tests/1.in", "1 2\n")
            .write("sum/tests/1.out", "3\n")
            .write("students/bo/sum.py", SUM_PY);
        Said::of(place.command("").args(["class", "students", "--problems", "sum", "--out", "graded"]), 2)
            .has("pass --sandbox guard");
    }
}

#[cfg(not(native_linux))]
#[test]
fn a_slow_first_start_is_no_timeout() {
    if has("python3") {
        let place = Place::with_sum_test();
        let mark = place.path("examined");
        place.write("a.py", format!("import os, time\nif not os.path.exists({mark:?}):\n    os.mkdir({mark:?})\n    time.sleep(30)\nprint(3)\n"));
        place.expect("test a.py -t 2 -j 1", "AC");
    }
}

#[cfg(windows)]
#[test]
fn reserved_names_are_refused_and_read_only_files_are_cleaned() {
    let place = Place::with_sum_test();
    for line in ["new con", "init aux", "test a.py --report aux.csv"] {
        place.run(line, 2).has("this system cannot have");
    }
    let archive = place.cache().join("store-v1/entries/a/classes.jsa");
    std::fs::create_dir_all(archive.parent().unwrap()).unwrap();
    std::fs::write(&archive, "").unwrap();
    let mut permissions = archive.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&archive, permissions).unwrap();
    place.run("clean", 0);
    assert!(!archive.exists());
}

#[cfg(windows)]
#[test]
fn backslashes_and_wildcards_work_as_in_a_windows_shell() {
    if has("python3") {
        let place = Place::with_sum_test();
        place.write("src/a.py", SUM_PY).expect(r"test -c 'python src\a.py' -p tests -t 10", "AC");
        place.write("b.py", SUM_PY).write("c.py", SUM_PY).run("test *.py -t 10", 0).has("b.py on").has("c.py on");
    }
}
