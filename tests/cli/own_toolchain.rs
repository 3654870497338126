//! A program that its own toolchain builds and runs from the user's folder works here too.

use crate::class::{CLASS, course, results};
use crate::support::*;

/// A folder with these files, or `None` if the first one's toolchain is missing.
fn program(files: &[(&str, &str)]) -> Option<Place> {
    let place = has_toolchain_for(files[0].0).then(Place::with_sum_test)?;
    files.iter().for_each(|(name, content)| _ = place.write(name, content));
    Some(place)
}

#[track_caller]
fn accepted(files: &[(&str, &str)]) -> Option<Place> {
    program(files).inspect(|place| drop(place.expect(&format!("test {} -p tests", files[0].0), "AC")))
}

const MAIN_JAVA: &str = "public class Main { public static void main(String[] a) { System.out.println(In.three()); } }";
const IN_JAVA: &str = "class In { static int three() { return 3; } }";

#[test]
fn java_finds_classes_beside_it_and_in_packages() {
    let Some(place) = accepted(&[("Main.java", MAIN_JAVA), ("In.java", IN_JAVA), ("Other.java", "broken")]) else {
        return;
    };
    place.write("In.java", IN_JAVA.replace('3', "4")).expect("test Main.java", "WA");
    if has_sandbox() {
        place.run("test Main.java --sandbox strict", 1).has("CE").has("the strict sandbox has kept In.java");
    }
    accepted(&[
        ("src/app/Main.java", &format!("package app; import util.io.*; {MAIN_JAVA}")),
        (
            "src/util/io/In.java",
            "package util.io; public class In { public static int three() { return util.Math3.N; } }",
        ),
        ("src/util/Math3.java", "package util; public class Math3 { public static int N = 3; }"),
    ]);
    // It compiles alone, as on a judge, so a learner's own unfinished Stack stays out.
    let uses_stack = MAIN_JAVA.replace("In.three()", "new java.util.Stack<Integer>().push(3)");
    accepted(&[("Main.java", &uses_stack), ("Stack.java", "broken")]);
}

#[test]
fn a_students_classes_are_one_submission_and_an_edit_to_any_is_judged() {
    let Some(place) = course().filter(|_| has("javac")) else { return };
    place.write("students/ann/sum/Main.java", MAIN_JAVA).write("students/ann/sum/In.java", IN_JAVA);
    let sample_verdict = || {
        place.run(CLASS, 0);
        results(&place, "out")[0]["tests"][0]["verdict"].clone()
    };
    assert_eq!(sample_verdict(), "AC");
    place.write("students/ann/sum/In.java", IN_JAVA.replace('3', "4"));
    assert_eq!(sample_verdict(), "WA");
}

#[test]
fn c_and_cpp_link_the_sources_that_they_use() {
    let main = "#include <stdio.h>\n#include \"lib/one.h\"\nint two(void);\nint main(void) { printf(\"%d\\n\", one() + two()); }";
    for extension in ["c", "cpp"] {
        let [a, one, two, other] = ["a", "lib/one", "helpers", "b"].map(|name| format!("{name}.{extension}"));
        let Some(place) = accepted(&[
            (&a, main),
            ("lib/one.h", "int one(void);"),
            (&one, "int one(void) { return 1; }"),
            (&two, "int two(void) {\n    return 2;\n}"),
            (&other, "int two(void) { return 0; }\nint main(void) {}"),
        ]) else {
            return;
        };
        place.write(&two, "int two(void) { return 5; }").expect(&format!("test {a}"), "WA");
    }
}

#[test]
fn go_finds_its_package_and_its_module() {
    accepted(&[
        (
            "main.go",
            "package main\nimport (\"fmt\"; \"example/util\")\nfunc main() { fmt.Println(util.One() + two()) }",
        ),
        ("two.go", "package main\nfunc two() int { return 2 }"),
        ("util/one.go", "package util\nfunc One() int { return 1 }"),
        ("go.mod", "module example // mine\n\ngo 1.18\n"),
    ]);
}

#[test]
fn kotlin_finds_its_siblings_and_a_main_in_an_object() {
    accepted(&[
        ("a.kt", "object Solver { @JvmStatic fun main(a: Array<String>) = println(three()) }"),
        ("io.kt", "fun three() = 3"),
    ]);
}

#[test]
fn modules_are_found_as_their_language_finds_them() {
    accepted(&[
        ("sol.py", "ONE = 1\nif __name__ == '__main__': import pkg.a; print(pkg.a.N)"),
        ("pkg/a.py", "import 도구\nfrom sol import ONE\nN = ONE + 도구.TWO"),
        ("도구.py", "TWO = 2"),
    ]);
    accepted(&[("a.js", "import './b.js';"), ("b.js", "console.log(3);"), ("package.json", r#"{"type": "module"}"#)]);
    accepted(&[
        ("a.js", "console.log(require('./lib').n);"),
        ("lib/index.js", "exports.n = require('./n');"),
        ("lib/n.json", "3"),
    ]);
    accepted(&[("a/a.js", "console.log(require('three'));"), ("node_modules/three/index.js", "module.exports = 3;")]);
    accepted(&[
        ("a.rs", "mod b; fn main() { println!(\"{}\", b::c::N); }"),
        ("b.rs", "pub mod c;"),
        ("b/c.rs", "pub const N: u8 = 3;"),
    ]);
}

#[test]
fn relative_search_paths_start_from_the_users_folder() {
    let source = "#include <stdio.h>\n#include <three.h>\nint main(void) { printf(\"%d\\n\", THREE); }";
    if let Some(mut place) = program(&[("a.c", source), ("three.h", "#define THREE 3")]) {
        place.run("test a.c", 1).has("#include \"three.h\"").has("`include` in grader.toml");
        place.set("CPATH", ".").expect("test a.c", "AC");
    }
    if let Some(mut place) = program(&[("a.py", "import three"), ("lib/three.py", "print(3)")]) {
        place.run("test a.py", 1).has("PYTHONPATH");
        place.set("PYTHONPATH", "lib").expect("test a.py", "AC");
    }
}

#[test]
fn a_cargo_project_gives_its_edition_and_its_crates() {
    let package =
        |name: &str, rest: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}");
    let Some(place) = accepted(&[
        ("abc/src/bin/a.rs", "fn main() { let gen = 3; println!(\"{gen}\"); }"),
        ("abc/src/bin/b.rs", "fn main() { println!(\"{}\", my_lib::ONE + abc::TWO); }"),
        ("abc/src/bin/c.rs", "fn main() { println!(\"{}\", my_lib::NONE); }"),
        ("abc/src/lib.rs", "pub const TWO: u8 = 2;"),
        ("abc/Cargo.toml", &package("abc", "[dependencies]\nmy-lib = { path = '../my-lib' }")),
        ("my-lib/Cargo.toml", &package("my-lib", "")),
        ("my-lib/src/lib.rs", "pub const ONE: u8 = 1;"),
    ]) else {
        return;
    };
    let before = place.snapshot();
    place.expect("test abc/src/bin/b.rs -p tests", "AC");
    place
        .run("test abc/src/bin/c.rs -p tests", 1)
        .has("abc/src/bin/c.rs:1")
        .has("edition 2021, as Cargo would for this Cargo.toml");
    assert_eq!(place.snapshot(), before);
    place.write("my-lib/src/lib.rs", "pub const ONE: u8 = 5;").expect("test abc/src/bin/b.rs -p tests", "WA");
}

#[test]
fn a_compile_error_names_the_standard_and_an_older_one_that_builds() {
    let source = "#include <iostream>\nchar s[9];\nint main() { std::cin >> (s + 1); std::cout << 3; }";
    if let Some(place) = program(&[("a.cpp", source), ("typo.cpp", "int main() { return 0 }")]) {
        place.run("test a.cpp", 1).has("it was compiled as gnu++2").has("it builds as gnu++17");
        place.run("test typo.cpp", 1).has("it was compiled as gnu++2").lacks("it builds as");
        place.write("grader.toml", "[languages.cpp]\nstandards = [\"gnu++17\"]").expect("test a.cpp", "AC");
    }
    if let Some(place) = program(&[("a.rs", "fn main() { let gen = 3; println!(\"{gen}\"); }")]) {
        place.run("test a.rs", 1).has("compiled as edition 2024, and it builds as edition 2021");
    }
}

#[test]
fn a_large_file_that_a_source_only_mentions_is_no_part_of_it() {
    let source = format!("#define FI \"input.txt\"\n#ifdef LOCAL\n#include \"input.txt\"\n#endif\n{SUM_C}");
    accepted(&[("a.c", &source), ("input.txt", &"1 2\n".repeat(5 << 20))]);
}

#[test]
fn a_source_in_another_code_page_works() {
    let encoded = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    if let Some(place) = has("g++").then(Place::new) {
        place.write("tests/1.in", "").write("tests/1.out", encoded("привет 6\n"));
        place.write(
            "a.cpp",
            encoded("#include <cstdio>\nint main() { printf(\"привет %zu\", sizeof \"привет\" - 1); }"),
        );
        place.expect("test a.cpp", "AC");
    }
    if let Some(place) = program(&[("In.java", IN_JAVA)]) {
        place.write("Main.java", encoded(&format!("// сумма двух чисел\n{MAIN_JAVA}"))).expect("test Main.java", "AC");
    }
}

#[test]
fn temporary_files_work_and_stay_inside_the_run() {
    let c = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) { char name[] = \"/tmp/tXXXXXX\"; int n;\n\
             FILE *f = tmpfile(); if (mkstemp(name) < 0 || unlink(name)) return 1;\n\
             fputs(\"3\", f); rewind(f); if (fscanf(f, \"%d\", &n) == 1) printf(\"%d\\n\", n); }";
    let python = "from multiprocessing import get_context\nwith get_context('fork').Pool(2) as pool: print(sum(pool.map(abs, [1, -2])))";
    let java = MAIN_JAVA.replace(
        "{ System",
        "throws Exception { new java.io.FileWriter(java.io.File.createTempFile(\"abc\", null)).close(); System",
    );
    for abi in ["99", "3"] {
        for (file, levels) in [(("a.c", c), &["guard", "strict"][..]), (("a.py", python), &["guard"])] {
            let Some(mut place) = program(&[file]).filter(|_| has_sandbox()) else { continue };
            place.set("GRADER_TEST_LANDLOCK_ABI", abi);
            levels.iter().for_each(|level| drop(place.expect(&format!("test {} --sandbox {level}", file.0), "AC")));
        }
    }
    accepted(&[("Main.java", &java), ("In.java", IN_JAVA)]);

    let name = format!("/dev/shm/grader-test-{}", std::process::id());
    let leaves_a_file = format!("import os\nos.open({name:?}, os.O_RDWR | os.O_CREAT | os.O_EXCL)\nprint(3)");
    let Some(place) = program(&[("a.py", &leaves_a_file)]).filter(|_| has_sandbox()) else { return };
    place.write("tests/2.in", "").write("tests/2.out", "3").expect("test a.py -j 1", "AC");
    assert!(!std::path::Path::new(&name).exists());
}

#[test]
fn a_crash_is_told_by_the_last_thing_that_the_runtime_reported() {
    let earlier = "import traceback\ntry: raise MemoryError\nexcept MemoryError: traceback.print_exc()\n[][0]";
    let in_a_thread = "import threading\nthreading.Thread(target=lambda: [][0]).start()";
    let Some(place) = program(&[("a.py", earlier), ("b.py", in_a_thread), ("c.py", "raise ValueError('❤️' * 35)")])
    else {
        return;
    };
    place.run("test a.py", 1).has("RE on 1: IndexError");
    place.run("test b.py", 1).has("WA on 1: a thread died of IndexError").lacks("freopen");
    place.run("test c.py -v", 1).has("RE on 1: ValueError: ❤️");
    let java = MAIN_JAVA
        .replace("System.out.println(In.three());", "new Thread(null, () -> a[0].length(), \"big\", 1 << 26).start();");
    if let Some(place) = program(&[("Main.java", &java)]) {
        place.run("test Main.java", 1).has("a thread died of ArrayIndexOutOfBoundsException");
    }
}

#[test]
fn a_zips_names_are_decoded_together() {
    let korean = |name: &str| encoding_rs::EUC_KR.encode(name).0.into_owned();
    let russian = |name: &str| encoding_rs::IBM866.encode(name).0.into_owned();
    for (names, expected) in [
        ([korean("황창호"), korean("김민수")], ["김민수", "황창호"]),
        ([russian("Смирнова Мария"), russian("Иванов Сергей")], ["Иванов Сергей", "Смирнова Мария"]),
    ] {
        let Some(place) = course() else { return };
        // The zip library writes only UTF-8, so the names replace stand-ins of their length afterwards.
        let stand_ins = [0, 1].map(|index| ["X", "Y"][index].repeat(names[index].len()));
        let [first, second] = [0, 1].map(|index| format!("{}/sum.py", stand_ins[index]));
        place.zip("class.zip", &[(&first, "print(3)"), (&second, "print(3)")]);
        let mut zip = std::fs::read(place.path("class.zip")).unwrap();
        for (stand_in, name) in stand_ins.iter().zip(&names) {
            while let Some(at) = memchr::memmem::find(&zip, stand_in.as_bytes()) {
                zip[at..at + name.len()].copy_from_slice(name);
            }
        }
        place.write("class.zip", zip).run("class class.zip --problems problems/sum --out out", 0);
        assert_eq!(column(&results(&place, "out"), "student"), expected);
    }
}

#[test]
fn a_cargo_project_has_its_default_features_and_its_tests_at_the_root() {
    let Some(place) = program(&[
        ("src/main.rs", "fn main() { println!(\"{}\", if cfg!(feature = \"f\") { 3 } else { 0 }); }"),
        ("Cargo.toml", "[package]\nname = 'p'\nedition = '2021'\n[features]\ndefault = ['f']\nf = []\n"),
    ]) else {
        return;
    };
    place.expect("test src/main.rs", "AC");
}

#[test]
fn a_list_of_imports_may_go_on_after_a_backslash() {
    accepted(&[("a.py", "import sys, \\\r\n    three\r\n"), ("three.py", "print(3)")]);
}

#[test]
fn an_undefined_reference_says_which_files_join_a_build() {
    if let Some(place) = program(&[("a.c", "int three(void);\nint main(void) { return three(); }")]) {
        place.run("test a.c", 1).has("put that file beside this one");
    }
}

#[test]
fn a_cargo_project_gives_its_name_and_version_and_says_what_it_does_not_give() {
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let source = "fn main() { println!(\"{}\", env!(\"CARGO_PKG_NAME\").len()); }";
    let Some(place) = accepted(&[("src/main.rs", source), ("Cargo.toml", &manifest("abc"))]) else { return };
    place.write("Cargo.toml", manifest("abcd")).expect("test src/main.rs", "WA");
    place.write("src/main.rs", source.replace("PKG_NAME", "CRATE_NAME"));
    place.run("test src/main.rs", 1).has("it gets only CARGO_PKG_NAME");
}

#[test]
fn an_answer_in_a_code_page_matches_the_same_words_and_no_others() {
    let place = Place::with_sum_test();
    let (answer, _, _) = encoding_rs::WINDOWS_1251.encode("Решения не существует\n");
    place.write("tests/1.out", answer).write("a.sh", "#!/bin/sh\necho Решения не существует\n");
    place.expect("test a.sh", "AC");
    place.write("a.sh", "#!/bin/sh\necho Решение существует\n").run("test a.sh", 1).has("is not UTF-8");
}
