//! Problems whose `driver` calls the submission's function.

use crate::class::grades;
use crate::support::*;

const C_DRIVER: &str = "#include <stdio.h>\n#include \"add.h\"\n\
                        int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); return 0; }\n";
const C_ADD: &str = "int add(int a, int b) { return a + b; }\n";
const PYTHON_DRIVER: &str = "from solution import add\nprint(add(*map(int, input().split())))\n";
const PYTHON_ADD: &str = "def add(a, b):\n    return a + b\n";
const JAVA_DRIVER: &str = "public class Main { public static void main(String[] words) {\n\
                           var in = new java.util.Scanner(System.in);\nSystem.out.println(Solution.add(in.nextInt(), in.nextInt())); } }\n";
const INPUT: &str = "[input]\nformat = 'a b'\nconstraints = '1 <= a, b <= 9'\n";

fn with_driver(file: &str, text: &str) -> Option<Place> {
    let place = has_toolchain_for(file).then(Place::with_sum_test)?;
    place
        .write("problem.toml", format!("driver = '{file}'\n"))
        .write(file, text)
        .write("add.h", "int add(int, int);\n");
    Some(place)
}

#[test]
fn a_submissions_own_main_is_no_failure_in_any_language() {
    let cpp_driver = "#include <iostream>\n#include \"solution.cpp\"\n\
                      int main() { int a, b; std::cin >> a >> b; std::cout << Solution().add(a, b); }\n";
    let own_java = "package week1;\nclass Solution { static int add(int a, int b) { return a + b; } }\n\
                    public class Main { public static void main(String[] words) { System.out.println(9); } }\n";
    let own_python = "import sys\nwhile sys.stdin.readline() != 'q':\n    pass\nprint('Hello')\nexit()\n";
    for (driver, text, file, right) in [
        ("main.c", C_DRIVER, "own/a.c", format!("#include \"add.h\"\n{C_ADD}void main() {{ add(1, 1); }}\n")),
        ("main.cpp", cpp_driver, "own/a.cpp", format!("struct Solution {{ {C_ADD} }};\nint main() {{}}\n")),
        ("main.py", PYTHON_DRIVER, "own/a.py", format!("{own_python}{PYTHON_ADD}")),
        ("Main.java", JAVA_DRIVER, "own/Main.java", own_java.to_owned()),
        (
            "driver.kt",
            "fun main() { val (a, b) = readln().split(' ').map { it.toInt() }; println(add(a, b)) }\n",
            "own/a.kt",
            "package week1\nfun add(a: Int, b: Int) = a + b\nfun main() = println(9)\n".to_owned(),
        ),
    ] {
        let Some(place) = with_driver(driver, text) else { continue };
        place.write(file, &right).expect(&format!("test {file} -p . --profile codeforces"), "AC");
        if !file.ends_with("kt") {
            place.write(file, right.replace("a + b", "a * b")).expect(&format!("test {file} -p ."), "WA");
        }
    }
}

#[test]
fn the_reference_beside_the_driver_never_stands_in_for_the_submission() {
    for (driver, text, reference, right, file) in
        [("main.c", C_DRIVER, "add.c", C_ADD, "a.c"), ("main.py", PYTHON_DRIVER, "solution.py", PYTHON_ADD, "a.py")]
    {
        let Some(place) = with_driver(driver, text) else { continue };
        place.write(reference, right).write(file, right.replace("add", "plus"));
        place.expect(&format!("test {file}"), if file == "a.c" { "CE" } else { "RE" });
    }
}

#[test]
fn a_fault_of_the_driver_is_no_verdict() {
    let Some(place) = with_driver("main.c", &C_DRIVER.replace("return 0;", "return 0")) else { return };
    place.write("a.c", C_ADD).run("test a.c", 2).has("main.c").has("this driver does not compile");
    place.write("a.py", PYTHON_ADD).run("test a.py", 2).has("no driver for Python");
    for (entry, message) in [
        ("'missing.c'", "there is no file"),
        ("['main.c', 'a.c']", "two drivers in C"),
        ("{ python = 'main.c' }", "cannot be the driver for `python`"),
        ("'tests/1.in'", "is not in C, C++"),
    ] {
        place.write("problem.toml", format!("driver = {entry}")).run("test a.c", 2).has(message);
    }
    if has("python3") {
        place.write("problem.toml", "driver = { python = 'main.py' }").write("main.py", "from answer import add");
        place.run("test a.py", 2).has("does not import the submission");
    }
}

#[test]
fn a_python_main_that_keeps_asking_is_ended_and_a_traceback_has_only_the_programs() {
    let Some(place) = with_driver("main.py", PYTHON_DRIVER) else { return };
    let asks = "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        print('again')\n";
    place.write("a.py", format!("{asks}{PYTHON_ADD}{asks}")).run("test a.py", 0);
    place.write("a.py", "def plus(a, b): pass").run("test a.py", 1).has("ImportError").lacks("grader_start");
}

#[test]
fn a_search_reads_the_format_from_the_driver_and_why_names_the_submissions_line() {
    for (driver, text, right, file) in
        [("main.c", C_DRIVER, C_ADD, "a.c"), ("main.py", PYTHON_DRIVER, PYTHON_ADD, "a.py")]
    {
        let Some(place) = with_driver(driver, text) else { continue };
        place.write(&format!("right/{file}"), right).write(file, right.replace("a + b", "a + 2"));
        place.run(&format!("stress {file} --against right/{file} --seed 1"), 1).has("expected");
        place.write("problem.toml", format!("driver = '{driver}'\nreference = 'right/{file}'\n{INPUT}"));
        assert_eq!(place.json(&format!("why {file}"), 1)["fix"]["source"], right);
    }
}

#[test]
fn a_class_gets_no_zero_from_a_driver_that_nothing_has_passed_with() {
    let Some(place) = (has("gcc") && has("python3") && has_sandbox()).then(Place::new) else { return };
    place.write("add/problem.toml", "driver = ['main.c', 'main.py']\n").write("add/add.h", "int add(int, int);\n");
    place.write("add/main.c", C_DRIVER).write("add/main.py", PYTHON_DRIVER.replace("split", "spilt"));
    place.write("add/tests/sample.in", "1 2\n").write("add/tests/sample.out", "3\n");
    place.write("students/ann/add/solution.c", C_ADD).write("students/ann/add/main.c", C_DRIVER);
    place.write("students/bo/add.c", C_ADD.replace("add", "plus")).write("students/cy/add.py", PYTHON_ADD);
    place.run("class students --problems add --out out", 2).has("main.py").has("no program has passed a test");
    assert_eq!(grades(&place)[1..], ["ann,100,100", "bo,0,0", "cy,JE,JE"]);
    Said(place.read("out/feedback/bo.txt")).has("calls your code");
    place.write("add/main.py", PYTHON_DRIVER).run("class --out out", 0);
    assert_eq!(grades(&place)[3], "cy,100,100");
}

#[test]
fn an_export_has_the_drivers_and_its_solutions_pass_with_them() {
    let Some(place) = with_driver("main.c", C_DRIVER).filter(|_| has("python3") && has("javac")) else { return };
    let solutions = "[solutions]\n'b.py' = 'AC'\n'Solution.java' = 'AC'\n";
    place.write(
        "problem.toml",
        format!("driver = ['main.c', 'call.py', 'Main.java']\nreference = 'a.c'\n{solutions}{INPUT}"),
    );
    place.write("call.py", PYTHON_DRIVER).write("Main.java", JAVA_DRIVER).write("b.py", PYTHON_ADD);
    place.write("a.c", format!("{C_ADD}int main() {{}}\n"));
    place.write("Solution.java", "class Solution { static int add(int a, int b) { return a + b; } }");
    place.run("export --to domjudge --out package", 2).has("a driver for DOMjudge");
    place.run("export --to kattis --out package", 0);
    assert_eq!(place.read("package/include/python3/main.py"), PYTHON_DRIVER);
    assert_eq!(column(&place.json("run package", 0)["results"], "verdict"), ["AC"; 3]);
}
