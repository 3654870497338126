//! Faults in the user's files: a place, a remedy and exit status 2.

use crate::support::*;

#[test]
fn a_bad_problem_is_explained_and_its_neighbour_still_runs() {
    let place = Place::new();
    place
        .write("good/problem.toml", "reference = 'sum'")
        .write("good/sum", SUM_SH)
        .write("good/tests/1.in", "1 2")
        .write("good/tests/1.out", "3")
        .write("bad/sum", SUM_SH);
    let deep = format!("tags = {}", "[".repeat(10_000));
    for (toml, line, says) in [
        ("title = 'x'\ntime_limt = 1", 2, "did you mean `time_limit`"),
        ("time_limit = 'fast'", 1, "write it like"),
        ("time_limit = 1000", 1, "\"1000ms\""),
        ("\nmemory_limit = -5", 2, "not a size"),
        ("time_limit = 1s", 1, "in quotes"),
        ("title = “x”", 1, "U+201C"),
        ("compare = 'fuzzy'", 1, "lines, tokens"),
        ("profile = 'cf'", 1, "boj, codeforces, cses, default"),
        ("tolerance = { absolut = 1 }", 1, "did you mean `absolute`"),
        ("tolerance = -1", 1, "not negative"),
        ("version = 2\nnew_key = 1", 1, "upgrade grader"),
        ("reference = 'summ'", 1, "did you mean `sum`"),
        ("reference = 'builtin:x'", 1, "moon-trip"),
        ("[solutions]\nsum = 'OK'", 2, "AC, PA, WA"),
        ("[solutions]\ntime_limit = 1", 2, "go above it"),
        ("[[generate]]\nname = '../x'\nprogram = 'sum'", 2, "plain name"),
        ("[[generate]]\nname = 'x'\ncount = 99999999\nprogram = 'sum'", 2, "100000"),
        ("tests = 'nowhere'", 1, "no folder"),
        (&deep, 1, "nest"),
    ] {
        place
            .write("bad/problem.toml", toml)
            .run("run", 2)
            .has(&format!("bad/problem.toml:{line}:"))
            .has(says)
            .has("1 as expected");
    }
    let diagnostic = &place.write("bad/problem.toml", "\n\nx = 1").json("run", 2)["diagnostics"][0];
    assert_eq!((&diagnostic["file"], &diagnostic["line"]), (&"bad/problem.toml".into(), &3.into()));
}

#[test]
fn bad_settings_are_explained() {
    let place = Place::with_sum_test();
    for (toml, says) in [
        ("[languages.cpp]\ncompil = []", "did you mean `compile`"),
        ("[languages.pyton]\ntitle = 'x'", "did you mean `python`"),
        ("[languages.c]\nrun = ['{binray}']", "unknown placeholder"),
        ("[languages.c]\ncompile = ['gcc {source}']", "one by one"),
        ("[profiles.p.languages.cobol]\nextra_mib = 1", "is not defined"),
        ("[profiles.p.languages.c]\ntime_factor = -1", "out of range"),
        ("include = ['gone']", "no folder `gone`"),
    ] {
        place.write("grader.toml", toml).run("test -c cat", 2).has("grader.toml:").has(says);
    }
}

#[test]
fn oversized_files_are_refused() {
    let place = Place::with_sum_test();
    place.write("big.py", vec![b'\n'; 17 << 20]).run("test big.py", 2).has("over the limit of 16 MiB");
    place.write("problem.toml", vec![b'\n'; 2 << 20]).run("list", 2).has("over the limit of 1 MiB");
}

#[test]
fn a_bad_zip_is_refused_and_writes_nothing_outside() {
    let place = Place::new();
    let outside = place.path("outside.in");
    for name in ["../../../../../work/outside.in", outside.to_str().unwrap(), "..\\..\\x.in"] {
        place.zip("t.zip", &[(name, "1")]);
        place.run("test -c cat -p t.zip", 2).has("points outside");
    }
    assert!(!outside.exists());
    place.write("t.zip", "not a zip").run("test -c cat -p t.zip", 2).has("cannot read this as a zip");

    place.zip("t.zip", &[("1.in", "1")]);
    let mut bytes = std::fs::read(place.path("t.zip")).unwrap();
    let size_at = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + 24;
    bytes[size_at + 3] = 0xf0;
    place.write("t.zip", bytes).run("test -c cat -p t.zip", 2).has("over the limit of 2 GiB");

    let names: Vec<String> = (0..=100_000).map(|number| format!("{number}/")).collect();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    names.iter().for_each(|name| zip.add_directory(name, zip::write::SimpleFileOptions::default()).unwrap());
    place
        .write("t.zip", zip.finish().unwrap().into_inner())
        .run("test -c cat -p t.zip", 2)
        .has("over the limit of 100000");
}

#[test]
fn a_test_that_is_not_a_file_is_never_left_out_silently() {
    let place = Place::with_sum_test();
    std::os::unix::fs::symlink("gone", place.path("tests/2.in")).unwrap();
    place.write("sum", SUM_SH).run("test sum", 2).has("tests/2.in").lacks("AC");
}

#[test]
fn what_would_take_for_ever_gets_a_result_or_a_refusal() {
    let place = Place::with_sum_test();
    let group = |n: usize| format!("[[groups]]\nname = 'g{n}'\npoints = 1\ntests = ['*']\ndepends = ['g{}']\n", n - 1);
    let chain = |length: usize| {
        format!("[[groups]]\nname = 'g0'\ntests = ['*']\n{}", (1..=length).map(group).collect::<String>())
    };
    assert_eq!(place.write("sum", SUM_SH).write("problem.toml", chain(800)).expect("test sum", "AC")["score"], 800);
    place.write("problem.toml", chain(3000)).run("test sum", 2).has("limit of 2000 groups");

    let format = format!("N\n{}x{}", "repeat N {\n".repeat(19), "\n}".repeat(19));
    place.write("problem.toml", format!("[input]\nformat = '''{format}'''\nconstraints = ['N == 10', '1 <= x <= 9']"));
    place.run("gen", 2).has("more than the limit of");

    for level in 0..30 {
        place.write(&format!("tests/{level}/.keep"), "").write("tests/30/.keep", "");
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(format!("../{}", level + 1), place.path(&format!("tests/{level}/{name}")))
                .unwrap();
        }
    }
    place.write("problem.toml", "").run("test sum", 2).has("by more than the limit of 100 paths");
}

#[test]
fn a_zip_entry_on_a_drive_and_a_checker_that_floods_are_refused() {
    let place = Place::with_sum_test();
    place.write("sum", SUM_SH).zip("t.zip", &[("C:/1.in", ""), ("C:/1.out", "")]);
    place.run("test sum -p t.zip", 2).has("points outside the zip");
    place.write("problem.toml", "checker = 'check'").write("check", "#!/bin/sh\nhead -c 100000000 /dev/zero\n");
    place.run("test sum", 2).has("more than the limit of 64 MiB");
}
