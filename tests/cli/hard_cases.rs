//! Programs that other graders misjudge. Each in `tests/cases/` gets the input `1 2` and should print `3`.
//! Its first line is `VERDICT | FLAGS | says TEXT`, where the last two parts are optional. A part `needs Unix`, `needs
//! Linux` or `needs Windows` limits it to that system, and `needs measurements` to one that reports CPU time and peak
//! memory.

use include_dir::{Dir, include_dir};

use crate::support::*;

static CASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/cases");

#[test]
fn each_case_gets_the_verdict_in_its_header() {
    judge_cases(&Place::with_sum_test(), has_toolchain_for);
}

/// On macOS, `g++` and `gcc` are Clang with libc++.
#[cfg(target_os = "linux")]
#[test]
fn clang_under_the_name_of_gcc_gives_the_same_verdicts() {
    let libcxx = ["-stdlib=libc++", "-xc++", "-fsyntax-only", "-include", "vector", "/dev/null"];
    let has_libcxx = std::process::Command::new("clang++").args(libcxx).output().is_ok_and(|it| it.status.success());
    let Some(mut place) = available("Clang with libc++", has_libcxx).then(Place::with_sum_test) else { return };
    place
        .write("../tools/bin/g++", "#!/bin/sh\nexec clang++ -stdlib=libc++ -Wno-unused-command-line-argument \"$@\"\n");
    place.write("../tools/bin/gcc", "#!/bin/sh\nexec clang \"$@\"\n");
    let tools = place.path("").parent().unwrap().join("tools/bin");
    place.set("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
    judge_cases(&place, |name| name.ends_with(".c") || name.ends_with(".cpp"));

    // A header would be precompiled after the first build, and used by the later ones.
    for build in 0..4 {
        let source = format!(
            "#include <bits/stdc++.h>\n#ifndef _LIBCPP_VERSION\n#error\n#endif\n\
             int main() {{ std::thread([] {{ std::cout << 3 + 0 * {build}; }}).join(); }}\n"
        );
        place.write("again.cpp", source).expect("test again.cpp", "AC");
    }
    assert!(files_under(&place.cache()).iter().all(|file| file.extension().is_none_or(|extension| extension != "gch")));
}

fn judge_cases(place: &Place, is_wanted: impl Fn(&str) -> bool) {
    let (mut wrong, doctor) = (Vec::new(), Place::new().set("PATH", "").json("doctor", 0));
    let is_measured = !column(&doctor["measurements"], "detail").iter().any(|detail| detail.contains("not reported"));
    let is_met = |need: &&str| match *need {
        "needs Unix" => cfg!(unix),
        "needs Linux" => cfg!(native_linux),
        "needs Windows" => cfg!(windows),
        "needs measurements" => is_measured,
        other => panic!("`{other}` is not known"),
    };
    for case in CASES.files().filter(|case| is_wanted(case.path().to_str().unwrap())) {
        let (name, source) = (case.path().to_str().unwrap(), case.contents_utf8().unwrap());
        let mut header = source.lines().next().unwrap().trim_start_matches(['/', '#']).split('|').map(str::trim);
        let verdict = header.next().unwrap();
        let (needs, others): (Vec<&str>, Vec<&str>) = header.partition(|part| part.starts_with("needs "));
        if !needs.iter().all(is_met) {
            continue;
        }
        let (says, flags): (Vec<&str>, Vec<&str>) = others.into_iter().partition(|part| part.starts_with("says "));
        let result = place.write(name, source).result(&format!("test {name} {}", flags.concat()));
        let said = ["message", "hint"].map(|field| result[field].as_str().unwrap_or_default()).concat();
        if result["verdict"] != verdict || !says.iter().all(|text| said.contains(&text[5..])) {
            wrong.push(format!("{name}: {result}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_program_is_not_charged_for_the_graders_memory() {
    let place = Place::new();
    let large = "1234567\n".repeat(100_000_000 / 8);
    place.write("tests/1.in", &large).write("tests/1.out", &large);
    for number in 2..=4 {
        place.write(&format!("tests/{number}.in"), "").write(&format!("tests/{number}.out"), "");
    }
    let result = place.write("slow", "#!/bin/sh\nsleep 0.2\nexec cat\n").expect("test slow -j 1 -t 20", "AC");
    // Only Linux's own launcher gives back the pages of its code. An unoptimised build has about 8 MiB of them, more or
    // less by machine, so the portable bound only has to be well below the 100 MB that the grader handles.
    let most_mib: u64 = if cfg!(native_linux) { 4 } else { 24 };
    let mut charged =
        result["tests"].as_array().unwrap()[1..].iter().map(|it| it["memory_kib"].as_u64().unwrap() / 1024);
    // On a busy machine, a rare run is charged about 2 MiB more than the others.
    assert!(charged.clone().any(|mib| mib < most_mib) && charged.all(|mib| mib < most_mib + 4), "{result}");
    place.expect(&format!("test -c cat -t 20 -m {}", most_mib + 4), "AC");
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_leaves_nothing_in_the_standard_error_of_the_next() {
    let Some(place) = has("python3").then(Place::with_sum_test) else { return };
    let source = "import os\nprint(3 * os.get_blocking(2))\nos.write(2, input().encode())\nos.set_blocking(2, False)\n";
    place.write("tests/2.in", "2 1\n").write("tests/2.out", "3\n").write("a.py", source);
    assert_eq!(place.expect("test a.py -j 1 --show", "AC")["tests"][1]["texts"]["stderr"], "2 1");
}

#[cfg(target_os = "linux")]
#[test]
fn more_jobs_than_cores_cause_no_timeout() {
    let place = Place::new();
    let jobs = 8 * std::thread::available_parallelism().unwrap().get().min(4);
    for test in 0..jobs {
        place.write(&format!("tests/{test}.in"), "").write(&format!("tests/{test}.out"), "3\n");
    }
    if has("gcc") {
        place
            .write("spin.c", CASES.get_file("time_within_the_limit.c").unwrap().contents())
            .expect(&format!("test spin.c -t 0.5 -j {jobs}"), "AC");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_wall_clock_failure_is_run_again_alone() {
    let place = Place::with_sum_test();
    // The first run on each test sleeps past the limit. A later run is right only if it has the folder `lock` to
    // itself.
    let script = "#!/bin/sh\nread test other\ncd \"$1\"\nmkdir ran-$test 2>/dev/null && exec sleep 20\n\
                  mkdir lock && sleep 0.2 && rmdir lock && echo 3\n";
    place.write("tests/2.in", "2 1\n").write("tests/2.out", "3\n").write("shy", script);
    place.expect("test -c './shy .' -t 0.3 -j 2 --sandbox off", "AC");
    assert!(place.path("ran-1").exists() && place.path("ran-2").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn bytes_that_are_not_text_are_compared_as_they_are() {
    let place = Place::new();
    place.write("tests/1.in", b"caf\xe9\n").write("tests/1.out", b"caf\xe9\n").expect("test -c cat", "AC");
    place.write("tests/1.out", b"caf\xe8\n").run("test -c cat", 1).has("expected caf\\xe8, got caf\\xe9");
}

#[cfg(target_os = "linux")]
#[test]
fn a_tolerance_accepts_only_numbers_that_are_near() {
    let place = Place::new();
    for (expected, output, verdict) in [
        ("1.5", "1.500001", "AC"),
        ("1.5", "nan", "WA"),
        ("1.5", "inf", "WA"),
        ("inf", "7", "WA"),
        ("10", "1_0", "WA"),
        ("nan", "nan", "AC"),
        ("0.0", "-0.0", "AC"),
    ] {
        place
            .write("tests/1.in", output)
            .write("tests/1.out", expected)
            .expect("test -c cat --tolerance 1e-6", verdict);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_input_with_no_answer_is_never_accepted_unseen() {
    let place = Place::new();
    place
        .write("tests/1.in", "1 2\n")
        .write("sum", SUM_SH)
        .run("test sum", 2)
        .has("has no expected output")
        .has("JE")
        .lacks("AC");
    place.write("problem.toml", "reference = 'sum'").run("test sum", 0).has("judged against the reference");
    place.expect("test -c cat", "WA");
}
