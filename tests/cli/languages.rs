//! Every language with its real toolchain.

use crate::support::*;

/// `source` reads two numbers and prints their sum and a Hangul word, as solutions in that language usually read.
fn works_everywhere(file: &str, source: &str) {
    if !has_toolchain_for(file) {
        return;
    }
    let mut place = Place::new();
    place.write("tests/1.in", "1 2\n").write("tests/1.out", "3 합\n").write(file, source);
    let quoted = shell_words::quote(file);
    place.expect(&format!("test {quoted} --profile boj"), "AC");
    // The oldest Landlock, where the most is left to seccomp.
    if cfg!(native_linux) && available("Landlock", !place.run("test -c true", 1).0.contains("this kernel lacks")) {
        place.set("GRADER_TEST_LANDLOCK_ABI", 1).expect(&format!("test {quoted} --sandbox strict"), "AC");
        place.env.clear();
    }
    let result = place.write(file, format!("{source}\n)(\n")).expect(&format!("test {quoted}"), "CE");
    assert!(result["message"].as_str().unwrap().contains(file), "{result}");
}

#[test]
fn c() {
    works_everywhere("두 수 - 합.c", &SUM_C.replace("%d\\n", "%d 합\\n"));
}

#[test]
fn cpp() {
    works_everywhere(
        "it's $(sum).cpp",
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << \" 합\\n\"; }",
    );
}

#[test]
fn rust() {
    works_everywhere(
        "두 수.의 합.rs",
        "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap(); println!(\"{} 합\", text.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum::<i32>()); }",
    );
}

#[test]
fn java() {
    works_everywhere(
        "두 수.java",
        "public class Main { public static void main(String[] args) { var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt() + \" 합\"); } }",
    );
}

#[test]
fn kotlin() {
    works_everywhere(
        "두 수.kt",
        "package week1\nfun main() { println(\"${readln().split(\" \").sumOf { it.toInt() }} 합\") }",
    );
}

const PYTHON: &str = "import decimal, random, threading\nthreading.Thread(target=lambda: print(sum(map(int, open(0).read().split())), '합')).start()";

#[test]
fn python() {
    works_everywhere("random.py", PYTHON);
}

#[test]
fn pypy() {
    works_everywhere("sum.pypy", PYTHON);
}

#[test]
fn go() {
    works_everywhere(
        "sum_test.go",
        "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a+b, \"합\") }",
    );
}

#[test]
fn javascript() {
    works_everywhere(
        "sum.js",
        "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);\nconsole.log(`${a + b} 합`);",
    );
}

#[test]
fn a_flag_or_a_first_line_picks_pypy() {
    if has("pypy3") {
        let place = Place::with_sum_test();
        assert_eq!(
            place.write("a.py", "import __pypy__\nprint(3)").expect("test a.py -l pypy", "AC")["language"],
            "pypy"
        );
        place.write("b.py", "#!/usr/bin/env pypy3\nimport __pypy__\nprint(3)").expect("test b.py", "AC");
    }
}

#[test]
fn settings_add_languages_and_profiles() {
    let place = Place::with_sum_test();
    place.write("../config/grader/config.toml", "[languages.shell]\nextensions = ['sh']\nrun = ['false']\n[profiles.slow.languages.shell]\ntime_factor = 3\nextra_mib = 1");
    place.write("grader.toml", "[languages.shell]\nrun = ['sh', '{source}']").write("sum.sh", "echo 3");
    let result = place.expect("test sum.sh --profile slow -t 2 -m 64", "AC");
    assert_eq!((&result["time_limit_ms"], &result["memory_limit_kib"]), (&6000.into(), &(65 * 1024).into()));
    let result = place.write("problem.toml", "profile = 'slow'\nbonuses = false").expect("test sum.sh", "AC");
    assert_eq!(result["time_limit_ms"], 2000);
}

const C_SHARP: &str = "class P { static void Main() { var words = System.Console.ReadLine().Split(); \
    System.Console.WriteLine(System.Numerics.BigInteger.Parse(words[0]) + int.Parse(words[1]) + \" 합\"); } }";

#[test]
fn c_sharp() {
    works_everywhere("두 수.cs", C_SHARP);
    if has("dotnet") {
        let place = Place::with_sum_test();
        place
            .write("new.cs", "Console.WriteLine(Console.ReadLine()!.Split().Sum(int.Parse));")
            .expect("test new.cs", "AC");
        place.write("crash.cs", "var a = new int[1];\na[Console.Read()] = 1;");
        place.run("test crash.cs", 1).has("RE on 1: IndexOutOfRangeException").has("add --sanitize");
        place.run("exec crash.cs tests/1.in --sanitize", 1).has("in crash.cs:line 2");
    }
}

#[test]
fn c_sharp_falls_back_on_mono() {
    if has("mcs") {
        let place = Place::new();
        place.write("tests/1.in", "1 2\n").write("tests/1.out", "3 합\n").write("a.cs", C_SHARP);
        place.write("grader.toml", "[languages.csharp]\ncompile = ['no-such-dotnet', '{source}']\n");
        assert_eq!(place.expect("test a.cs", "AC")["language"], "mono");
    }
}
