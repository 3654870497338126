//! Files as people's editors and tools save them.

use encoding_rs::EUC_KR;
use unicode_normalization::UnicodeNormalization;

use crate::support::*;

fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{windows}").encode_utf16().flat_map(bytes).collect();
    vec![
        windows.clone().into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        EUC_KR.encode(&windows).0.into(),
        text.trim_end().into(),
    ]
}

#[test]
fn every_encoding_gives_the_same_result() {
    let sources = [
        (
            "a.c",
            "#include <stdio.h>\n#include <string.h>\n// 주석\nint main(void) { char line[99]; if (fgets(line, 99, stdin) && !strcmp(line, \"안녕\\n\")) puts(\"하세요\"); }\n",
        ),
        ("a.py", "# -*- coding: utf-8 -*-\nprint('하세요' if input() == '안녕' else '')\n"),
    ];
    for ((name, source), way) in sources
        .into_iter()
        .filter(|(name, _)| has_toolchain_for(name))
        .flat_map(|source| (0..6).map(move |way| (source, way)))
    {
        let place = Place::new();
        let toml = format!("title = '인사'\nprofile = 'mine'\ntime_limit = '3 초'\nreference = '{name}'\n");
        for (file, text) in [
            ("problem.toml", toml.as_str()),
            ("grader.toml", "# 설정\n[profiles.mine]\n"),
            (name, source),
            ("tests/1.in", "안녕\n"),
            ("tests/1.out", "하세요\n"),
        ] {
            place.write(file, &ways_to_save(text)[way]);
        }
        let before = place.snapshot();
        assert_eq!(place.expect("run", "AC")["time_limit_ms"], 3000);
        // Python would misread the bytes of a code page, and no answer may rest on a guess at them.
        if name == "a.py" && way == 4 {
            place.run("regen", 2).has("the input of 1 is not UTF-8");
        } else {
            place.run("regen --check", 0);
        }
        assert_eq!(place.snapshot(), before);
    }
}

#[test]
fn a_program_gets_the_bytes_of_a_code_page() {
    for bytes in [encoding_rs::WINDOWS_1251.encode("да\n").0, EUC_KR.encode("예\n").0] {
        let place = Place::new();
        place
            .write("problem.toml", "reference = 'count'")
            .write("count", "#!/bin/sh\nwc -c\n")
            .write("tests/1.in", bytes);
        place.run("regen", 0);
        assert_eq!(place.read("tests/1.out").trim(), "3");
    }
}

#[test]
fn cleaning_is_noted_and_binary_inputs_can_opt_out() {
    let place = Place::new();
    place.write("tests/1.in", "a\r\n").write("tests/1.out", "2\n").run("test -c 'wc -c'", 0).has("CRLF line ends");
    place.write("problem.toml", "binary = true").run("test -c 'wc -c'", 1).has("got 3");
    place
        .write("problem.toml", "compare = 'exact'")
        .write("tests/1.out", "2\r\n")
        .run("test -c 'wc -c'", 1)
        .has("PE")
        .has("answer file has CRLF");
}

#[test]
fn every_layout_is_read_from_folders_and_zips() {
    let decomposed: String = "예제 1".nfd().collect();
    let (input, strays) =
        (format!("{decomposed}.in"), ["README.md", "1.out.bak", ".DS_Store", "__MACOSX/._1.in", "Makefile"]);
    for (input, answer, name) in [
        ("1.in", "1.ans", "1"),
        ("A.IN", "a.Out", "A"),
        (&input, "예제 1.out", "예제 1"),
        ("in/7.txt", "out/7.txt", "7"),
        ("input1.txt", "output1.txt", "1"),
        ("01", "01.a", "01"),
        ("3/input.txt", "3/output.txt", "3"),
        ("x/y/1.in", "x/y/1.out", "x/y/1"),
    ] {
        let place = Place::new();
        let entries: Vec<(&str, &str)> =
            [(input, "1 2\n"), (answer, "3\n")].into_iter().chain(strays.map(|stray| (stray, "x"))).collect();
        for (file, content) in &entries {
            place.write(&format!("folder/{file}"), content);
        }
        place.write("sum", SUM_SH).zip("packed.zip", &entries);
        place.write("p/problem.toml", "tests = '../packed.zip'");
        for problem in ["folder", "packed.zip", "p"] {
            assert_eq!(column(&place.expect(&format!("test sum -p {problem}"), "AC")["tests"], "name"), [name]);
        }
    }
}

#[test]
fn paths_in_metadata_forgive_case_composition_and_backslashes() {
    let place = Place::new();
    place
        .write("problems/합/Problem.toml", "reference = 'Solutions\\풀이'\ncompare = 'Tokens'")
        .write(&"problems/합/solutions/풀이".replace("풀이", &"풀이".nfd().collect::<String>()), SUM_SH);
    let tests: String = "testcases/합".nfd().collect();
    place.write(&format!("{tests}/1.in"), "1 2").write(&format!("{tests}/1.out"), "3").expect("run", "AC");
}
