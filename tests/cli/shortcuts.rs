//! What makes builds and searches quicker changes no result.

use std::path::PathBuf;

use crate::support::*;

fn in_cache(place: &Place, name: &str) -> Vec<PathBuf> {
    files_under(&place.cache().join("store-v1/entries")).into_iter().filter(|file| file.ends_with(name)).collect()
}

/// The header's `#warning` shows when the compiler reads its text, and not the precompiled form.
#[test]
fn a_precompiled_header_is_used_only_where_it_means_the_same() {
    if !has("g++") {
        return;
    }
    let place = Place::with_sum_test();
    let header = |value: i32| {
        format!(
            "#ifndef H\n#define H\n#include <cstdio>\n#warning read as text\n#ifndef VALUE\n#define VALUE {value}\n#endif\n#endif\n"
        )
    };
    let source = |before: &str, after: &str| {
        format!("{before}#include <heavy.h>\nint main() {{ printf(\"%d\\n\", VALUE); {after} }}\n")
    };
    place
        .write("grader.toml", "include = ['lib']\n[languages.cpp]\nprecompile = ['heavy.h']\n")
        .write("lib/heavy.h", header(3));
    place.write("a.cpp", source("", "oops")).run("test a.cpp", 1).has("read as text");
    eventually("the header is precompiled", || in_cache(&place, "prelude.h.gch").len() == 1);

    place.run("test a.cpp", 1).has("a.cpp:2").lacks("read as text").lacks("prelude");
    place.write("a.cpp", source("// A comment.\n", "")).expect("test a.cpp", "AC");
    place.write("b.cpp", source("#define VALUE 4\n", "")).expect("test b.cpp", "WA");
    place.write("b.cpp", source("", "oops")).run("test b.cpp --profile boj", 1).has("read as text");
    place.write("lib/heavy.h", header(5)).run("test a.cpp", 1).has("got 5");
    place.run("clean", 0);
}

#[test]
fn a_class_archive_gives_the_same_classes() {
    if !has("javac") {
        return;
    }
    let place = Place::with_sum_test();
    let source = "public class Main { public static void main(String[] args) { System.out.println(1 + 2); } }\n";
    place.write("Main.java", source).expect("test Main.java", "AC");
    eventually("the archive is made", || in_cache(&place, "classes.jsa").len() == 1);
    place.write("Main.java", format!("{source}// An edit.\n")).expect("test Main.java", "AC");
    let classes: Vec<Vec<u8>> = in_cache(&place, "Main.class")
        .iter()
        .filter(|class| !class.parent().unwrap().with_file_name("classes.jsa").exists())
        .map(|class| std::fs::read(class).unwrap())
        .collect();
    assert!(classes.len() == 2 && classes[0] == classes[1]);
}

/// `is_copy` tells whether the program was forked from one that stays.
const RESIDENT_PROBE: &str = r#"#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int is_copy(void) {
    char path[64], own[4096] = "", parents[4096] = "";
    sprintf(path, "/proc/%d/exe", getppid());
    return readlink("/proc/self/exe", own, 4095) > 0 && readlink(path, parents, 4095) > 0 && !strcmp(own, parents);
}
"#;

/// Its `a.c` is wrong only on `7 7`, which `gen.c` prints where `condition` holds.
fn search_with_generator(condition: &str) -> Place {
    let place = Place::new();
    let main = format!("int main(int argc, char **argv) {{ puts(({condition}) ? \"7 7\" : \"1 2\"); }}\n");
    place.write("gen.c", format!("{RESIDENT_PROBE}{main}")).write("right.c", SUM_C);
    place.write("a.c", SUM_C.replace("a + b", "a + b + (a == 7)"));
    place
}

const SEARCH: &str = "stress a.c --against right.c --generator gen.c --rounds 600 --seed 2";

#[test]
fn a_generator_and_a_reference_stay_and_each_copy_gets_its_own_arguments() {
    if !(has("gcc") && has_sandbox()) {
        return;
    }
    let place = search_with_generator("atoi(argv[1]) % 500 == 0 && is_copy()");
    let rounds =
        ["-j 1", "-j 3", "--sandbox off"].map(|flags| place.json(&format!("{SEARCH} {flags}"), 1)["rounds"].clone());
    assert!(rounds[0].as_u64() > Some(50) && rounds.iter().all(|round| *round == rounds[0]), "{rounds:?}");
    place.run(&format!("{SEARCH} --sandbox strict"), 0);

    let place = search_with_generator("0");
    assert_eq!(place.write("right.c", sum_plus("is_copy()")).json(SEARCH, 1)["rounds"], 33);
}

#[test]
fn the_submission_is_never_a_copy() {
    if !has("gcc") {
        return;
    }
    let place = search_with_generator("0");
    place.write("a.c", sum_plus("is_copy()")).run(SEARCH, 0).has("600 rounds had only 1 different input");
}

#[test]
fn a_copy_that_leaves_something_behind_crashes_or_hangs_does_not_count() {
    if !has("gcc") {
        return;
    }
    search_with_generator("open(\"mark\", O_CREAT | O_EXCL, 0600) < 0").run(SEARCH, 0);
    search_with_generator("is_copy() && (fork() || (_exit(sleep(5)), 0))").run(SEARCH, 0);
    let place = search_with_generator("0");
    for fault in ["(is_copy() ? sleep(60) : 0)", "(is_copy() ? (abort(), 0) : 0)"] {
        let found = place.write("right.c", sum_plus(fault)).json(SEARCH, 0);
        assert!(found["rounds"] == 600 && found["uncompared_rounds"] == 0, "{found}");
    }
}

#[test]
fn a_generator_whose_copies_differ_from_it_is_started_anew() {
    if !has("gcc") {
        return;
    }
    let rounds = |condition: &str| search_with_generator(condition).json(SEARCH, 1)["rounds"].clone();
    let usual = rounds("atoi(argv[1]) % 500 == 0");
    assert_eq!(rounds("is_copy() ? printf(\"1 \") < 0 : atoi(argv[1]) % 500 == 0"), usual);
}

#[test]
fn a_copy_flushes_its_streams_at_exit() {
    if !has("g++") {
        return;
    }
    let place = search_with_generator("0");
    let main = "int main() { std::ios::sync_with_stdio(false); int a, b; std::cin >> a >> b; std::cout << a + b; }";
    place.write("right.cpp", format!("#include <iostream>\n{main}\n")).run(&SEARCH.replace("right.c", "right.cpp"), 0);
}

fn sum_plus(more: &str) -> String {
    format!("{RESIDENT_PROBE}{}", SUM_C.replace("a + b", &format!("a + b + {more}")))
}
