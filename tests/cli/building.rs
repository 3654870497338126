//! When a build is reused, and whose fault a failed one is.

use crate::support::*;

const PRINTS_VALUE: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", VALUE); }\n";

/// A language whose compiler is a script, and whose programs are scripts.
fn with_compiler(script: &str, settings: &str) -> Place {
    let mut place = Place::with_sum_test();
    let path = format!("{}:{}", place.path("bin").display(), std::env::var("PATH").unwrap());
    place.set("PATH", path).write("bin/fake", format!("#!/bin/sh\n{script}\n")).write("a.x", "echo 3");
    place.write("grader.toml", format!("{settings}\n[languages.x]\nextensions = ['x']\ncompile = ['fake', '{{source}}', '{{binary}}']\nrun = ['sh', '{{binary}}']\nprobe = 'true'"));
    place
}

#[test]
fn a_changed_header_or_flag_rebuilds() {
    if !has("gcc") {
        return;
    }
    let place = Place::with_sum_test();
    place.write("grader.toml", "include = ['shared headers']").write("shared headers/far.h", "#define VALUE 3");
    place
        .write("lib/near.h", "#include <far.h>")
        .write("src/a.c", format!("#include \"../lib/near.h\"\n{PRINTS_VALUE}"));
    place.expect("test src/a.c -p tests", "AC");
    place.write("shared headers/far.h", "#define VALUE 4").expect("test src/a.c -p tests", "WA");
    place.write("lib/near.h", "#define VALUE 3").expect("test src/a.c -p tests", "AC");
    place.write("lib/near.h", "broken").expect("test src/a.c -p tests", "CE");
    for (value, verdict) in [(3, "AC"), (4, "WA")] {
        place.write(
            "grader.toml",
            format!("[languages.c]\ncompile = ['gcc', '-DVALUE={value}', '{{source}}', '-o', '{{binary}}']"),
        );
        place.write("b.c", PRINTS_VALUE).expect("test b.c", verdict);
    }
}

#[test]
fn a_changed_module_rebuilds() {
    let place = Place::with_sum_test();
    for (file, source, module, content) in [
        ("a.py", "import sys, value\nprint(value.V)", "value.py", "V = N"),
        ("b.py", "from lib.value import V\nprint(V)", "lib/value.py", "V = N"),
        ("a.rs", "mod value;\nfn main() { println!(\"{}\", value::V); }", "value.rs", "pub const V: u8 = N;"),
    ] {
        if has_toolchain_for(file) {
            place.write(file, source).write(module, content.replace('N', "3")).expect(&format!("test {file}"), "AC");
            place.write(module, content.replace('N', "4")).expect(&format!("test {file}"), "WA");
        }
    }
}

#[test]
fn equal_sources_are_built_once_until_the_compiler_changes() {
    let mut place = with_compiler("echo >> \"$LOG\"\ncp \"$1\" \"$2\"", "");
    let log = place.path("log");
    place.set("LOG", log.display()).write("b.x", "echo 3");
    place.run("test a.x b.x --sandbox off", 0);
    place.run("test a.x --sandbox off", 0);
    assert_eq!(place.read("log"), "\n");
    place.write("bin/fake", "#!/bin/sh\necho echo 4 > \"$2\"").expect("test a.x", "WA");
}

#[test]
fn a_compiler_that_hangs_or_fills_the_disk_is_a_compile_error() {
    with_compiler("sleep 20", "compile_time_limit = '300ms'").run("test a.x", 1).has("CE").has("time limit of 300 ms");
    with_compiler("for part in 1 2 3; do fallocate -l 200M $part; done; sleep 20", "")
        .run("test a.x", 1)
        .has("CE")
        .has("disk limit of 512 MiB");
}

#[test]
fn a_broken_toolchain_is_not_the_submissions_fault() {
    with_compiler("echo no licence >&2; exit 1", "")
        .run("test a.x", 2)
        .has("fails even on an empty program: no licence")
        .lacks("CE");
    with_compiler("echo exit 9 > \"$2\"", "").run("test a.x", 2).has("fails even on an empty program").lacks("RE ");
}

#[test]
fn what_cannot_be_run_is_an_error_with_a_remedy() {
    let mut place = Place::with_sum_test();
    place.write("a.cpp", "int main() {}").write("script", SUM_SH).chmod("script", 0o644);
    place
        .write("notes.txt", "hello")
        .write("windows", SUM_SH.replace('\n', "\r\n"))
        .write("orphan", "#!/no/such/interpreter\n");
    place.set("PATH", "");
    for (line, remedy) in [
        ("test a.cpp", "sudo apt install g++"),
        ("test a.cp", "did you mean `a.cpp`"),
        ("test script", "chmod +x script"),
        ("test -c ./script", "chmod +x"),
        ("test notes.txt", "names no language"),
        ("test windows", "ends in CR"),
        ("test orphan", "interpreter or loader"),
        ("test -c nothing", "no command `nothing`"),
        ("test -c 'a < b'", "runs no shell"),
        ("test -c 'a \"b\" <in.txt'", "runs no shell"),
        ("test a.cpp -l cobol", "not a language"),
    ] {
        place.run(line, 2).has(remedy).lacks("RE ").lacks("CE ");
    }
}

#[test]
fn a_version_managers_choice_is_followed() {
    let mut place = Place::with_sum_test();
    let shim = "#!/bin/sh\nread version < .python-version\necho \"$PWD/$version/python3\"\n";
    let path = place.path("shims");
    place.set("PATH", path.display()).write("shims/python3", shim).write("a.py", "");
    for (version, verdict) in [("3", "AC"), ("4", "WA")] {
        place
            .write(&format!("{version}/python3"), format!("#!/bin/sh\necho {version}\n"))
            .write(".python-version", format!("{version}\n"));
        place.expect("test a.py", verdict);
    }
}

#[test]
fn the_users_flags_add_to_a_profiles() {
    let Some(place) = has("g++").then(Place::with_sum_test) else { return };
    let source =
        "#include <cstdio>\nint main() {\n#if defined(LOCAL) && defined(ONLINE_JUDGE)\nputs(\"3\");\n#endif\n}\n";
    place.write("a.cpp", source).expect("test a.cpp --profile codeforces", "WA");
    place.expect("test a.cpp --profile codeforces -D LOCAL", "AC");
    for flags in ["['-DLOCAL']", "['-D LOCAL']", "['-D', 'LOCAL']"] {
        place.write("grader.toml", format!("[languages.cpp]\ncompile_flags = {flags}"));
        place.expect("test a.cpp --profile codeforces", "AC");
    }
}

#[test]
fn kotlins_top_level_main_wins_over_a_companions() {
    let Some(place) = has_toolchain_for("a.kt").then(Place::with_sum_test) else { return };
    let source = "class A { companion object { @JvmStatic fun main(args: Array<String>) = println(3) } }\n\
                  fun main() = A.main(arrayOf())\n";
    place.write("a.kt", source).expect("test a.kt", "AC");
}
