//! `grader why`, `--debug` and `new --brute`. The problems have few inputs, so that a search soon runs out of them.

use serde_json::{Value, json};

use crate::support::*;

/// The number of ways to climb `n` stairs by one or two at a time.
const STAIRS: &str = "reference = 'right.c'\n[input]\nformat = 'n'\nconstraints = '1 <= n <= 40'\n";
const RIGHT: &str = "#include <stdio.h>\nint main() { int n, a = 1, b = 1; scanf(\"%d\", &n);\n\
                     while (n--) b += a, a = b - a; printf(\"%d\\n\", a); }\n";

/// Each has `i - 3` for `i - 2`, in line 5.
const WRONG: [(&str, &str); 5] = [
    (
        "a.py",
        "n = int(input())\nways = [0] * 100\nways[0], ways[1], ways[2] = 1, 1, 2\nfor i in range(3, n + 1):\n    \
         ways[i] = ways[i - 1] + ways[i - 3]\nprint(ways[n])\n",
    ),
    (
        "a.c",
        "#include <stdio.h>\nint n, ways[100] = {1, 1, 2};\nint main() {\nscanf(\"%d\", &n); for (int i = 3; i <= n; i++)\n\
         ways[i] = ways[i - 1] + ways[i - 3];\nprintf(\"%d\\n\", ways[n]);\n}\n",
    ),
    (
        "a.cpp",
        "#include <iostream>\n#include <vector>\n#define rep(i, a, b) for (int i = a; i <= b; i++)\n\
         int main() { int n; std::cin >> n; std::vector<int> ways{1, 1, 2}; ways.resize(100); rep(i, 3, n)\n\
         ways[i] = ways[i - 1] + ways[i - 3];\nstd::cout << ways[n] << '\\n';\n}\n",
    ),
    (
        "Main.java",
        "public class Main { public static void main(String[] words) {\nint n = new java.util.Scanner(System.in).nextInt();\n\
         int[] ways = java.util.Arrays.copyOf(new int[] {1, 1, 2}, 100);\nfor (int i = 3; i <= n; i++)\n\
         ways[i] = ways[i - 1] + ways[i - 3];\nSystem.out.println(ways[n]);\n} }\n",
    ),
    (
        "a.kt",
        "fun main() {\nval n = readln().toInt()\nval ways = intArrayOf(1, 1, 2).copyOf(100)\nfor (i in 3..n) {\n\
         ways[i] = ways[i - 1] + ways[i - 3]\n}\nprintln(ways[n])\n}\n",
    ),
];

fn stairs(file: &str, source: &str) -> Option<Place> {
    let place = Place::new();
    place.write("problem.toml", STAIRS).write("right.c", RIGHT).write(file, source);
    place.write("tests/1.in", "2\n").write("tests/1.out", "2\n");
    (has("gcc") && has_toolchain_for(file)).then_some(place)
}

fn variable<'a>(found: &'a Value, name: &str) -> &'a Value {
    &found["values"]["variables"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["value"]
}

#[track_caller]
fn check_found_and_repaired((file, source): (&str, &str)) {
    let Some(place) = stairs(file, source) else { return };
    let before = place.snapshot();
    let found = place.json(&format!("why {file} --seed 1"), 1);
    assert_eq!(found["counterexample"]["input"], "4\n", "{found}");
    assert_eq!(found["passing"], json!({"input": "3\n", "output": "3\n"}), "{found}");
    assert_eq!([&found["suspects"][0]["line"], &found["fix"]["line"]], [5, 5], "{found}");
    assert_eq!(found["fix"]["source"], source.replace("i - 3", "i - 2"));
    assert_eq!(json!([variable(&found, "n"), variable(&found, "ways")]), json!(["4", ["1", "1", "2", "3", "4", "0"]]));
    assert_eq!(place.snapshot(), before);
}

#[test]
fn the_line_the_values_and_a_fix_are_found_in_python_c_and_cpp() {
    WRONG[..3].iter().copied().for_each(check_found_and_repaired);
}

#[test]
fn they_are_found_in_java() {
    check_found_and_repaired(WRONG[3]);
}

#[test]
fn they_are_found_in_kotlin() {
    check_found_and_repaired(WRONG[4]);
}

#[test]
fn the_fix_is_shown_only_when_it_is_asked_for() {
    let Some(place) = stairs("a.py", &format!("{}import sys; print('looked', n, file=sys.stderr)\n", WRONG[0].1))
    else {
        return;
    };
    let said = place.run("why a.py --seed 1", 1);
    said.has("A nearly identical input passes").has("^").has("\na.py:5: ").has("looked 4").has("A small fix exists");
    said.has("when line 6 printed the wrong answer").lacks("i - 2");
    place
        .run("why a.py --seed 1 --fix", 1)
        .has("+     ways[i] = ways[i - 1] + ways[i - 2]")
        .has("passes 1 test and a new search of ");
    place.run("stress a.py --seed 1", 1).has("next     grader why a.py --seed 1");
    place.write("tests/2.in", "9\n").write("tests/2.out", "55\n").run("test a.py", 1).has("next     grader why a.py\n");
}

#[test]
fn a_change_that_only_suits_small_inputs_is_no_fix() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write(
        "problem.toml",
        "reference = 'right.py'\n[input]\nformat = '''n\nA[n]'''\nconstraints = ['1 <= n <= 300', '1 <= A <= 9']\n",
    );
    place.write("right.py", "n = int(input())\nprint(sum(map(int, input().split())) + (n > 100))\n");
    place
        .write("a.py", "input()\nprint(sum(map(int, input().split())) - 1)\n")
        .write("tests/1.in", "1\n5\n")
        .write("tests/1.out", "5\n");
    let found = place.json("why a.py --seed 1", 1);
    assert_eq!((&found["suspects"][0]["line"], &found["fix"]), (&json!(2), &Value::Null), "{found}");
}

#[test]
fn a_fix_that_a_slow_reference_cannot_check_is_held_back() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write("problem.toml", "reference = 'right.py'\n[input]\nformat = 'n'\nconstraints = '1 <= n <= 999'\n");
    place.write("right.py", "import time\nn = int(input())\ntime.sleep(0 if n == 1 else 1.2)\nprint(n + 1)\n");
    place.write("a.py", "print(int(input()) - 1)\n").write("tests/1.in", "1\n").write("tests/1.out", "2\n");
    place.run("why a.py --seed 1 --fix -j 1", 1).has("too few new inputs could be tried").lacks("No small change");
}

#[test]
fn a_brute_force_that_is_only_a_little_slow_gets_the_time_to_check_a_fix() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write("problem.toml", "reference = 'right.py'\n[input]\nformat = 'n'\nconstraints = '1 <= n <= 999'\n");
    // The first search lasts 4 s, which is too short for the 30 inputs that a fix needs.
    place.write("right.py", "import time\nn = int(input())\ntime.sleep(0 if n == 1 else 0.15)\nprint(n + 1)\n");
    place.write("a.py", "print(int(input()) - 1)\n").write("tests/1.in", "1\n").write("tests/1.out", "2\n");
    place.run("why a.py --seed 1 --fix -j 1", 1).has("+ 1)").lacks("too few new inputs");
}

#[test]
fn warnings_and_sanitizers_name_their_lines() {
    let multichar = RIGHT.replace("printf(", "\nif (n != '-1') a = 0;\nprintf(");
    let Some(place) = stairs("a.c", &multichar) else { return };
    place.run("stress a.c", 1).has("a.c:4:").has("multi-character");
    let reason = place.json("why a.c", 1)["suspects"][0].clone();
    assert!(reason["line"] == 4 && reason["reason"].as_str().unwrap().contains("multi-character"), "{reason}");
    place.write(
        "a.c",
        "#include <stdio.h>\nint main() { int n, ways[9] = {1, 1}; scanf(\"%d\", &n);\nfor (int i = 2; i <= n; i++)\n\
                        ways[i] = ways[i - 1] + ways[i - 2];\nprintf(\"%d\\n\", n < 9 ? ways[n] : 0); }\n",
    );
    place.run("why a.c --seed 1", 1).has("a.c:4: it goes wrong here: index 9 out of bounds");
}

#[test]
fn a_crash_shows_the_values_just_before_it() {
    let Some(place) = stairs("a.py", &WRONG[0].1.replace("100", "4").replace("i - 3", "i - 2")) else { return };
    let found = place.json("why a.py --seed 1", 1);
    assert_eq!((&found["values"]["moment"], variable(&found, "i")), (&json!("before_crash"), &json!("4")), "{found}");
    Said(found["suspects"].to_string()).has("IndexError");
}

#[test]
fn an_endless_loop_a_flaky_failure_and_other_sources_each_get_a_message() {
    let endless = "n = int(input())\na, b = 1, 1\nwhile n != 0:\n    a, b = b, a + b\n    a, b, n = a % 2**40, b % 2**40, n - 1 or -(a == 3)\nprint(a)\n";
    let Some(place) = stairs("a.py", endless) else { return };
    place
        .run("why a.py -t 0.5 --where 'n <= 3' --seed 1", 1)
        .has("endless loop")
        .has("a.py:3: the program never gets past this");
    place.write("a.py", "import os\nprint(os.urandom(1)[0] % 2 + int(input()))\n");
    // A failure is tried twice more, so one search in four takes this one for steady.
    assert!((0..30).any(|_| place.json("why a.py --where 'n <= 3'", 1)["obstacle"] == "flaky"));
    place.write("a.py", "print(1\n").run("why a.py", 2).has("does not compile").has("SyntaxError");
    place
        .write("a.sh", "#!/bin/sh\necho 2\n")
        .run("why a.sh", 1)
        .has("only in C, C++, Python, Java and Kotlin")
        .has("nearly identical");
}

#[test]
fn an_interruption_leaves_what_is_known() {
    let Some(place) = stairs("a.c", &RIGHT.replace("printf(", "\nif (n != '-1') a = 0;\nprintf(")) else { return };
    let mut running = place.start("why a.c --format jsonl");
    running.until("trying similar inputs");
    assert_eq!(running.interrupt(), Some(130));
    running.until("\"obstacle\":\"interrupted\"").has("\"suspects\":[{\"line\":4,");
}

#[test]
fn with_no_trusted_solution_a_program_is_compared_with_itself() {
    let Some(place) = (has("python3") && has("gcc")).then(Place::new) else { return };
    place.write(
        "problem.toml",
        "[input]\nformat = '''t\nrepeat t { n }'''\nconstraints = ['1 <= t <= 3', '1 <= n <= 4']\n",
    );
    place.write("tests/1.in", "1\n2\n").write("tests/1.out", "2\n");
    place.write("a.py", "for _ in range(int(input())):\n    print(2 * int(input()) - 2)\n");
    place
        .run("why a.py --rounds 20", 0)
        .has("1 / 4  6")
        .has("same answers together and alone")
        .has("grader new a.py --brute");
    place.write("a.py", "total = 0\nfor _ in range(int(input())):\n    total += int(input())\n    print(total)\n");
    let found = place.json("why a.py --rounds 20", 1)["contradiction"].clone();
    assert_eq!(
        found,
        json!({"check": "cases_alone", "input": "2\n1\n1\n", "output": "1\n2\n", "other_output": "1\n1\n"})
    );
    place.write(
        "a.c",
        "#include <stdio.h>\nint main() { int t, n; scanf(\"%d\", &t); while (t--) { scanf(\"%d\", &n);\n\
                        #ifdef __OPTIMIZE__\nn -= n > 3;\n#endif\nprintf(\"%d\\n\", n); } }\n",
    );
    place.run("why a.c --rounds 20", 1).has("The answer depends on optimisation");
}

#[test]
fn a_new_brute_force_reads_every_kind_of_input_to_its_end() {
    let formats = [
        ("n m\nA[n]\nrepeat m { u v }", "'1 <= n, m <= 4', '1 <= A, u, v <= 9'"),
        ("t\nrepeat t {\n n\n repeat n { k B[k] }\n}", "'1 <= t, n, k <= 3', '1 <= B <= 9'"),
        ("q\nrepeat q { choice { 1 x | 2 l r } }\nS", "'1 <= q, x, l, r <= 4', 'S in [a-c]', '1 <= len(S) <= 3'"),
        ("repeat k { a b }\n0 0\nlast", "'1 <= k, a, b, last <= 9'"),
    ];
    for ((format, constraints), (language, file)) in
        formats.into_iter().flat_map(|it| [(it, ("python", "brute.py")), (it, ("cpp", "brute.cpp"))])
    {
        let Some(place) = has_toolchain_for(file).then(Place::new) else { continue };
        place.write("problem.toml", format!("[input]\nformat = '''{format}'''\nconstraints = [{constraints}]\n"));
        place.run(&format!("new --brute -l {language}"), 0).has(&format!("--against {file}"));
        place.run(&format!("new --brute -l {language}"), 2).has("would be replaced");
        let source = place.read(file);
        let reading_on = match language {
            "python" => source + "print(input())\n",
            _ => source.trim_end().strip_suffix('}').unwrap().to_owned() + "string rest; cin >> rest; cout << rest; }",
        };
        let input = place.json("gen --seed 1", 0)["input"].as_str().unwrap().to_owned() + "rest\n";
        place.write(file, &reading_on).write("input", &input);
        assert_eq!(
            place.json(&format!("exec {file} input"), 0)["output"].as_str().unwrap().trim(),
            "rest",
            "{input}{reading_on}"
        );
    }
}

#[test]
fn a_debugger_opens_on_the_input() {
    for ((file, source), tool, commands, shown) in [
        (WRONG[0], "python3", "next\np n + 100\nquit\n", "107"),
        (WRONG[1], "gdb", "break 6\ncontinue\nprint n + 100\nquit\n", "= 107"),
    ] {
        let Some(place) = stairs(file, source).filter(|_| has(tool)) else { continue };
        place.write("input", "7\n").run_with_input(&format!("exec {file} input --debug"), commands, 0).has(shown);
    }
    let Some(mut place) = stairs("a.py", WRONG[0].1) else { return };
    place.run_with_input("why a.py --seed 1 --debug", "p n, i\nquit\n", 0).has("a.py(5)").has("(4, 3)");
    let tools = place.path("tools");
    std::fs::create_dir(&tools).unwrap();
    for tool in ["gcc", "as", "ld"] {
        std::os::unix::fs::symlink(format!("/usr/bin/{tool}"), tools.join(tool)).unwrap();
    }
    place.set("PATH", tools.display()).write("input", "7\n").run("exec right.c input --debug", 2).has("install gdb");
}

#[test]
fn an_overflow_and_what_is_left_from_an_earlier_case_are_named() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write(
        "problem.toml",
        "reference = 'right.py'\n[input]\nformat = '''t\nrepeat t { n }'''\nconstraints = ['1 <= t, n <= 2']\n",
    );
    let with_body = |body: &str| format!("total = 0\nfor _ in range(int(input())):\n    {body}\n");
    place.write("right.py", with_body("print(int(input()) << 31)"));
    place.write("a.py", with_body("print(-(int(input()) << 31))")).run("why a.py", 1).has("overflowed");
    place
        .write("a.py", with_body("total += int(input()); print(total << 31)"))
        .run("why a.py", 1)
        .has("left over from an earlier case");
}
