use crate::support::*;

fn with_checker(protocol: &str, script: &str) -> Place {
    let place = Place::with_sum_test();
    place.write(
        "problem.toml",
        format!("checker = {{ program = 'check', protocol = '{protocol}', time_limit = 0.2, args = ['flag'] }}"),
    );
    place.write("check", format!("#!/bin/sh\n{script}\n")).write("prints", "#!/bin/sh\necho printed\n");
    place
}

#[test]
fn each_protocol_passes_its_files_in_its_order() {
    for (protocol, script, message) in [
        ("testlib", "echo $(cat \"$1\" \"$2\" \"$3\") $4 >&2", "1 2 printed 3 flag"),
        ("cms", "echo $(cat \"$1\" \"$2\" \"$3\") $4 >&2; echo 1.0", "1 2 3 printed flag"),
        ("kattis", "echo $(cat \"$1\" \"$2\" -) $4 > \"$3\"judgemessage.txt; exit 42", "1 2 3 printed flag"),
    ] {
        let place = with_checker(protocol, script);
        assert_eq!(place.write("tests/1.out", "3\r\n").expect("test prints", "AC")["tests"][0]["message"], message);
    }
}

#[test]
fn each_ending_has_its_verdict_and_score() {
    for (protocol, script, verdict, score, says) in [
        ("testlib", "echo wrong answer too small >&2; exit 1", "WA", 0, "too small"),
        ("testlib", "exit 2", "PE", 0, ""),
        ("testlib", "echo points 0.25 meh >&2; exit 7", "PA", 25, "meh"),
        ("testlib", "echo points 1 >&2; exit 7", "AC", 100, ""),
        ("testlib", "echo points 0 >&2; exit 7", "WA", 0, ""),
        ("testlib", "echo points 25 >&2; exit 7", "JE", 0, "not a share"),
        ("testlib", "echo partially correct '(0)' >&2", "JE", 0, "quitp"),
        ("testlib", "echo FAIL bad answer >&2; exit 3", "JE", 0, "bad answer"),
        ("testlib", "exit 42", "JE", 0, "exit status 42"),
        ("testlib", "kill -SEGV $$", "JE", 0, "SIGSEGV"),
        ("testlib", "sleep 20", "JE", 0, "time limit"),
        ("kattis", "echo no > \"$3\"teammessage.txt; exit 43", "WA", 0, "no"),
        ("kattis", "echo 0.5 > \"$3\"score.txt; exit 42", "PA", 50, ""),
        ("kattis", "exit 0", "JE", 0, "42 for AC"),
        ("cms", "echo 0.75; echo translate:partial >&2", "PA", 75, "partial"),
        ("cms", "echo 0", "WA", 0, ""),
        ("cms", "echo nan", "JE", 0, "not a share"),
        ("cms", "true", "JE", 0, "no share"),
        ("cms", "echo 1; exit 1", "JE", 0, "exit status 1"),
    ] {
        let status =
            [("AC", 0), ("JE", 2)].iter().find(|(known, _)| *known == verdict).map_or(1, |(_, status)| *status);
        let result = &with_checker(protocol, script).json("test prints", status)["results"][0];
        assert!(
            result["verdict"] == verdict
                && result["score"] == score
                && result["message"].as_str().unwrap().contains(says),
            "{script}: {result}"
        );
    }
}

#[test]
fn a_checker_that_throws_or_does_not_compile_is_a_judge_error() {
    for (file, source) in [
        ("check.py", "raise ValueError"),
        ("check.py", "def"),
        ("check.c", "int main("),
        ("Check.java", "class Check { public static void main(String[] args) { throw new Error(); } }"),
        ("check.go", "package main\nfunc main() { panic(1) }"),
        ("check.js", "throw new Error()"),
    ] {
        if has_toolchain_for(file) {
            let place = Place::with_sum_test();
            place
                .write("problem.toml", format!("checker = '{file}'"))
                .write(file, source)
                .run("test -c cat", 2)
                .has("JE")
                .has(file);
        }
    }
}

#[test]
fn a_checker_without_its_toolchain_skips_the_problem() {
    let mut place = Place::with_sum_test();
    place
        .set("PATH", "")
        .write("problem.toml", "reference = 'sum'\nchecker = 'check.cpp'")
        .write("check.cpp", "")
        .write("sum", SUM_SH);
    place.run("run", 0).has("1 skipped").has("needs g++");
    place.run("test sum", 2).has("needs g++");
}

#[test]
fn a_checkers_header_is_found_beside_it_or_in_an_include_folder() {
    if !has("gcc") {
        return;
    }
    for header in ["p/testlib.h", "include/testlib.h"] {
        let place = Place::new();
        place.write("grader.toml", "include = ['include']").write("include/.keep", "").write(header, "#define OK 0");
        place
            .write("p/problem.toml", "checker = 'check.c'")
            .write("p/check.c", "#include \"testlib.h\"\nint main(void) { return OK; }");
        place.write("p/tests/1.in", "").write("p/tests/1.out", "1").expect("test -c cat -p p", "AC");
    }
}
