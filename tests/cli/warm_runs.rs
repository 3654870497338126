//! A search keeps interpreters running. It finds what fresh runs would find, and nothing else.

use serde_json::Value;

use crate::support::*;

const PROBLEM: &str =
    "reference = 'right.c'\ntime_limit = 1\n[input]\nformat = 'A B'\nconstraints = '1 <= A, B <= 60'\n";
const REFERENCE: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
const ROUNDS: usize = 30;

/// Each is right. Those with `true` go on running warm, and the others must go back to fresh runs.
const PYTHON: [(&str, bool); 16] = [
    ("import sys\ninput = sys.stdin.readline\nprint(sum(map(int, input().split())))\nexit()", true),
    ("print(sum(map(int, open(0).read().split())))", true),
    ("import os\nos.write(1, b'%d\\n' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))", true),
    (
        "import io, os, sys\ninput = io.BytesIO(os.read(0, 99)).readline\nsys.stdout = open(1, 'w')\nprint(sum(map(int, input().split())))",
        true,
    ),
    (
        "import atexit, io, sys\nsys.stdout = held = io.StringIO()\natexit.register(lambda: sys.__stdout__.write(held.getvalue()))\nprint(sum(map(int, input().split())))",
        true,
    ),
    (
        "import sys, threading\nsys.setrecursionlimit(10**5)\nthreading.stack_size(1 << 26)\nf = lambda n: n and 1 + f(n - 1)\nthreading.Thread(target=lambda: print(f(2000) - 2000 + sum(map(int, input().split())))).start()",
        true,
    ),
    ("import seen\nseen.all += map(int, input().split())\nprint(sum(seen.all))", true),
    (
        "import builtins\nbuiltins.n = getattr(builtins, 'n', 0) + sum(map(int, input().split()))\nif __name__ == '__main__': print(n)",
        true,
    ),
    ("import decimal\nc = decimal.getcontext()\nprint(c.prec - 28 + sum(map(int, input().split())))\nc.prec = 5", true),
    ("import os\nprint(len(os.listdir()) + sum(map(int, input().split())))\nopen('left', 'w')", true),
    ("import sys\nprint(sum(map(int, input().split())))\nsys.stdout.close()\nsys.exit(0)", true),
    ("import math\nmath.n = getattr(math, 'n', 0) + sum(map(int, input().split()))\nprint(math.n)", false),
    ("class Last:\n    def __del__(self): print(total)\ntotal = sum(map(int, input().split()))\nLast()", false),
    ("import os\nprint(sum(map(int, input().split())), flush=True)\nos._exit(0)", false),
    (
        "import threading, time\nthreading.Thread(target=time.sleep, args=[9], daemon=True).start()\nprint(sum(map(int, input().split())))",
        false,
    ),
    (
        "import math\nmath.kept = getattr(math, 'kept', []) + [b'x' * 130_000_000]\nprint(sum(map(int, input().split())))",
        false,
    ),
];

/// The bodies of `main`. `sum` reads the input from a stream, and `total` is a static field.
const JAVA: [(&str, bool); 6] = [
    ("total += sum(System.in); System.out.println(total + \"\"); System.exit(0);", true),
    (
        "var out = new PrintWriter(new FileOutputStream(FileDescriptor.out)); out.println(sum(new FileInputStream(FileDescriptor.in))); out.close();",
        true,
    ),
    (
        "new Thread(null, () -> { System.out.println(sum(System.in)); System.exit(0); }, \"big\", 1 << 28).start();",
        true,
    ),
    ("try { System.out.println(sum(System.in)); System.exit(0); } finally { System.out.println(\"late\"); }", true),
    (
        "int n = Integer.getInteger(\"n\", 0) + sum(System.in); System.setProperty(\"n\", \"\" + n); System.out.println(n);",
        false,
    ),
    ("System.out.println(sum(System.in)); Runtime.getRuntime().halt(0);", false),
];

const NODE: [(&str, bool); 7] = [
    ("console.log(sum(require('fs').readFileSync(0, 'utf8')))", true),
    (
        "total = (globalThis.total ?? 0) + sum(require('fs').readFileSync(0) + '')\nconsole.log(total)\nprocess.exit()\nconsole.log(0)",
        true,
    ),
    (
        "require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log(sum(line)))",
        true,
    ),
    (
        "let all = ''\nprocess.stdin.on('data', (piece) => all += piece).on('end', () => process.stdout.write(sum(all) + '\\n'))",
        true,
    ),
    (
        "const n = sum(require('fs').readFileSync(0, 'utf8'))\nif (require.main === module) process.on('exit', () => console.log(n))",
        true,
    ),
    ("Math.n = (Math.n ?? 0) + sum(require('fs').readFileSync(0, 'utf8'))\nconsole.log(Math.n)", false),
    ("import fs from 'fs'\nconsole.log(sum(fs.readFileSync(0, 'utf8')))", false),
];

fn java(body: &str) -> String {
    format!(
        "import java.io.*;\npublic class Main {{ static int total;\n\
         static int sum(InputStream in) {{ var s = new java.util.Scanner(in); return s.nextInt() + s.nextInt(); }}\n\
         public static void main(String[] args) throws Exception {{ {body} }} }}"
    )
}

fn problem(tool: &str) -> Option<Place> {
    let mut place = Place::new();
    place
        .set("GRADER_LOG", "debug")
        .write("problem.toml", PROBLEM)
        .write("right.c", REFERENCE)
        .write("seen.py", "all = []");
    (has("gcc") && has(tool)).then_some(place)
}

/// Also returns how many warm runs counted.
fn search(place: &Place, words: &str) -> (Value, usize) {
    let shapes = if words.contains("--generator") { "" } else { "--shape none" };
    let line = format!("stress {words} --rounds {ROUNDS} --seed 1 {shapes} -j 1 --format json");
    let output = place.command(&line).output().unwrap();
    let warm_runs = String::from_utf8_lossy(&output.stderr).matches("a warm run counts").count();
    (serde_json::from_slice(&output.stdout).unwrap(), warm_runs)
}

#[track_caller]
fn check_right(place: &Place, file: &str, source: &str, stays_warm: bool) {
    // Under Wine, an interpreter can take a second to start.
    let (found, warm_runs) = search(place.write(file, source), &format!("{file} -t 5"));
    assert_eq!((&found["rounds"], &found["counterexample"]), (&ROUNDS.into(), &Value::Null), "{source}: {found}");
    assert_eq!(warm_runs > 5, stays_warm, "{source}: {warm_runs} warm runs");
}

/// The bug must be found and shrunk alike with and without hosts.
#[track_caller]
fn check_wrong(place: &Place, file: &str, source: &str, verdict: &str) {
    place.write(file, source);
    let [(warm, warm_runs), (fresh, no_runs)] =
        ["", "[languages]\npython.warm = 'none'\njava.warm = 'none'\njavascript.warm = 'none'"]
            .map(|settings| search(place.write("grader.toml", settings), file));
    std::fs::remove_file(place.path("grader.toml")).unwrap();
    assert!(warm_runs > 0 && no_runs == 0, "{source}");
    assert_eq!(warm["counterexample"]["verdict"], verdict, "{source}: {warm}");
    for key in ["input", "output", "verdict"] {
        assert_eq!(warm["counterexample"][key], fresh["counterexample"][key], "{source}: {fresh}");
    }
    assert_eq!(warm["rounds"], fresh["rounds"], "{source}");
}

#[test]
fn right_python_programs_pass_whatever_state_they_leave() {
    let Some(place) = problem("python3") else { return };
    PYTHON.into_iter().for_each(|(source, stays_warm)| check_right(&place, "a.py", source, stays_warm));
}

#[test]
fn pypy_runs_warm_too() {
    let Some(place) = problem("pypy3") else { return };
    PYTHON[..6].iter().for_each(|(source, stays_warm)| check_right(&place, "a.pypy", source, *stays_warm));
}

#[test]
fn right_java_programs_pass_whatever_state_they_leave() {
    let Some(place) = problem("javac") else { return };
    JAVA.into_iter().for_each(|(body, stays_warm)| check_right(&place, "Main.java", &java(body), stays_warm));
}

#[test]
fn node_runs_warm_too() {
    let Some(place) = problem("node") else { return };
    let node = |body: &str| format!("const sum = (text) => text.split(' ').reduce((a, b) => +a + +b)\n{body}");
    for (body, stays_warm) in NODE {
        check_right(&place, if body.starts_with("import") { "a.mjs" } else { "a.js" }, &node(body), stays_warm);
    }
    for (bug, verdict) in [("n++", "WA"), ("null.x", "RE"), ("process.exitCode = 3", "RE")] {
        let body =
            format!("let n = sum(require('fs').readFileSync(0, 'utf8'))\nif (19 < n && n < 51) {bug}\nconsole.log(n)");
        check_wrong(&place, "a.js", &node(&body), verdict);
    }
}

#[test]
fn kotlin_runs_warm_too() {
    let Some(place) = problem("kotlinc") else { return };
    let source = "var total = 0\nfun main() { total += readln().split(' ').sumOf { it.toInt() }\nprintln(total)\nkotlin.system.exitProcess(0) }";
    check_right(&place, "a.kt", source, true);
}

#[test]
fn bugs_are_found_as_they_are_by_fresh_runs() {
    let Some(place) = problem("python3") else { return };
    for (bug, verdict) in [("print(0)", "WA"), ("[][0]", "RE"), ("exit(3)", "RE"), ("b'x' * 400_000_000", "MLE")] {
        check_wrong(
            &place,
            "a.py",
            &format!("a, b = map(int, input().split())\nif 9 < a < 40 and 9 < b < 40: {bug}\nprint(a + b)"),
            verdict,
        );
    }
    let unflushed = "int n = sum(System.in); var out = new PrintWriter(System.out); out.println(n); if (n < 20 || n > 50) out.flush();";
    if has("javac") {
        check_wrong(&place, "Main.java", &java(unflushed), "WA");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_loop_is_a_tle_and_leaves_no_process() {
    let Some(place) = problem("python3") else { return };
    place.write("a.py", "a, b = map(int, input().split())\nwhile 9 < a < 40 and 9 < b < 40: pass\nprint(a + b)");
    let (found, warm_runs) = search(&place, "a.py -t 0.3 --for 3s");
    assert!(warm_runs > 0 && found["counterexample"]["verdict"] == "TLE", "{found}");
    let cache = place.cache().to_string_lossy().into_owned();
    let commands =
        std::fs::read_dir("/proc").unwrap().flatten().filter_map(|it| std::fs::read(it.path().join("cmdline")).ok());
    assert!(!commands.into_iter().any(|command| String::from_utf8_lossy(&command).contains(&cache)));
}

#[test]
fn a_bug_that_depends_on_the_order_of_a_set_is_found() {
    let Some(place) = problem("python3") else { return };
    place.write("a.py", "a, b = map(int, input().split())\nprint(a + b + (next(iter({'x', 'y'})) == 'x'))");
    // Thirty searches would have to meet the same order in their first five fresh runs to miss it.
    assert!((0..30).any(|_| search(&place, "a.py").0["counterexample"]["verdict"] == "WA"));
}

#[test]
fn a_problems_own_programs_run_warm_and_in_the_sandbox() {
    let Some(place) = problem("python3").filter(|_| has_sandbox()) else { return };
    place.write("problem.toml", "reference = 'right.py'\nchecker = 'check.py'\n").write("secret", "");
    place.write("gen.py", "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 999), 1)");
    place.write("check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())");
    place.write("right.py", PYTHON[1].0);
    let spy = format!("try: open({:?}); print('read')\nexcept OSError: pass\n{}", place.path("secret"), PYTHON[0].0);
    let (found, warm_runs) = search(place.write("a.py", spy), "a.py --generator gen.py");
    assert!(found["counterexample"].is_null() && warm_runs > 3 * ROUNDS / 2, "{warm_runs}: {found}");
}

#[test]
fn a_generator_stays_warm_if_it_is_random_but_not_if_warmth_changes_it() {
    let Some(place) = problem("python3") else { return };
    place.write("a.c", format!("{REFERENCE}\n"));
    let warm_runs = |generator: &str| search(place.write("gen.py", generator), "a.c --generator gen.py").1;
    assert!(warm_runs("import random\nprint(random.getrandbits(28), 1)") > ROUNDS / 2);
    assert!(warm_runs("import sys\nprint(len(sys.modules), 1)") < 5);
}
