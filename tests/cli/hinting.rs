//! A hint appears only with evidence for it, and shows nothing that is private.

use crate::support::*;

fn c_program(before_main: &str, body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\n{before_main}\nint main(void) {{\n{body}\n}}\n")
}

#[test]
fn a_program_that_uses_files_is_told_the_line_to_paste() {
    let Some(place) = (has("gcc") && has("python3")).then(Place::with_sum_test) else { return };
    let key = "files = { input = \"hay.in\", output = \"hay.out\" }";
    let sources = [
        (
            "a.c",
            c_program("", "freopen(\"hay.in\", \"r\", stdin);\nfreopen(\"hay.out\", \"w\", stdout);\nputs(\"3\");"),
        ),
        (
            "b.c",
            c_program(
                "#define TASK \"hay\"",
                "freopen(TASK \".in\", \"r\", stdin); freopen(TASK \".out\", \"w\", stdout); puts(\"3\");",
            ),
        ),
        ("c.py", "text = open('hay.in').read()\nopen('hay.out', 'w').write('3')".to_owned()),
    ];
    for (name, source) in sources {
        place.write("problem.toml", "").write(name, source).run(&format!("test {name}"), 1).has(key);
        place.write("problem.toml", key).expect(&format!("test {name}"), "AC");
    }
}

#[test]
fn printing_nothing_is_no_evidence_by_itself() {
    let Some(place) = (has("gcc") && has("javac")).then(Place::with_sum_test) else { return };
    let unused = "void use_files(void) { freopen(\"a.in\", \"r\", stdin); }";
    for source in [c_program("", ""), c_program(unused, "// freopen(\"a.in\", \"r\", stdin);")] {
        place.write("a.c", source).run("test a.c", 1).lacks("hint");
    }
    let java = |end: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{\nvar out = new java.io.PrintWriter(System.out); {end} }} }}"
        )
    };
    place.write("Main.java", java("out.println(3);")).run("test Main.java", 1).has("never flushes");
    place.write("Main.java", java("out.flush();")).run("test Main.java", 1).lacks("hint");
}

#[test]
fn what_differs_on_a_windows_judge_is_named() {
    let Some(place) = has("gcc").then(Place::with_sum_test) else { return };
    place
        .write("a.c", c_program("", "printf(\"%I64d\\n\", 3LL);"))
        .run("test a.c", 1)
        .has("write %lld")
        .lacks("--compare");
    let long = c_program("", "long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b);");
    place.write("a.c", &long).run("test a.c --profile codeforces", 0).lacks("Windows");
    place.write("tests/2.in", "3000000000 1\n").write("tests/2.out", "3000000001\n");
    place.run("test a.c --profile codeforces", 0).has("`long` has only 32 bits");
    place.run("test a.c", 0).lacks("Windows");
    let wide = long.replace("long a", "long long a").replace("%ld", "%lld");
    place.write("a.c", &wide).run("test a.c --profile codeforces", 0).lacks("Windows");
    place
        .write("a.c", wide.replace("a + b", "a + b + rand() % 1000000 * 0"))
        .run("test a.c --profile codeforces", 0)
        .has("32767");
}

#[test]
fn a_statement_that_allows_any_answer_leads_to_a_checker() {
    let place = Place::with_sum_test();
    place.write("other", "#!/bin/sh\necho 4\n").run("test other", 1).lacks("--checker");
    place.write("statement.md", "Find a number. If there are multiple answers, print any.");
    place.run("test other", 1).has("--checker FILE");
    place.write("three", "#!/bin/sh\necho 3\n").write("sum", SUM_SH);
    place.run("stress three --against sum --seed 1 --save", 2).has("--checker FILE");
    place.run("stress three --against sum --seed 1 --compare lines", 1);
}

#[test]
fn a_validators_assertion_is_the_reason() {
    let Some(place) = has("python3").then(|| Place::with_sum_problem("validator = 'v.py'")) else { return };
    place
        .write("v.py", "assert input()[0] == '9', 'a must be 9'")
        .run("run", 2)
        .has("is invalid: AssertionError: a must be 9");
    place.write("v.py", "a = 1\nassert a > 5").run("run", 2).has("is invalid: `assert a > 5` fails");
}

#[test]
fn no_path_of_the_cache_is_shown() {
    let Some(place) = has("python3").then(Place::with_sum_test) else { return };
    let cache = place.cache().display().to_string();
    let paths = "import os\npaths = __file__ + ' ' + os.getcwd()\n";
    let shows_none = |flags: &str| {
        for format in ["--show", "--format json"] {
            place.run(&format!("test a.py {flags} {format}"), 1).has("a.py").lacks(&cache);
        }
    };
    for ending in ["print(paths)", "print(paths, '9' * 400000)", "print(paths); exit(1)"] {
        place.write("a.py", format!("{paths}{ending}"));
        shows_none("");
    }
    place
        .write("a.py", format!("{paths}print(paths)"))
        .write("judge", "#!/bin/sh\nread line\necho \"bad $line\" >&2\nexit 2\n");
    place.write("check", "#!/bin/sh\ncat \"$2\" >&2\nexit 2\n");
    shows_none("--checker check");
    place.write("problem.toml", "interactor = 'judge'");
    shows_none("");
}
