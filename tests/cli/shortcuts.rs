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
    let main = format!("int main(int argc, char **argv) {{ puts({condition} ? \"7 7\" : \"1 2\"); }}\n");
    place.write("gen.c", format!("{RESIDENT_PROBE}{main}")).write("right.c", SUM_C);
    place.write("a.c", SUM_C.replace("a + b", "a + b + (a == 7)"));
    place
}

const SEARCH: &str = "stress a.c --against right.c --generator gen.c --rounds 1300 --seed 2";

/// Whether the search ended on a round of copies, and after the generator's first checks.
fn ended_among_copies(found: &serde_json::Value) -> bool {
    found["rounds"].as_u64().is_some_and(|rounds| rounds > 150 && rounds % 37 > 2)
}

#[test]
fn a_program_stays_and_each_copy_gets_its_own_arguments() {
    if !(has("gcc") && has_sandbox()) {
        return;
    }
    let place = search_with_generator("atoi(argv[1]) % 500 == 0 && is_copy()");
    let rounds = ["-j 1", "-j 3", "--sandbox off"].map(|flags| {
        let found = place.json(&format!("{SEARCH} {flags}"), 1);
        assert_eq!(found["counterexample"]["original"], "7 7\n");
        found["rounds"].as_u64().unwrap()
    });
    assert!(rounds[0] > 130 && rounds == [rounds[0]; 3], "{rounds:?}");
    place.run(&format!("{SEARCH} --sandbox strict"), 0);
}

#[test]
fn a_copy_that_leaves_something_behind_or_hangs_is_the_last() {
    if !has("gcc") {
        return;
    }
    search_with_generator("open(\"mark\", O_CREAT | O_EXCL, 0600) < 0").run(SEARCH, 0);
    search_with_generator("is_copy() && (fork() || (_exit(sleep(5)), 0))").run(SEARCH, 0);
    let place = search_with_generator("0");
    place.write("a.c", format!("{RESIDENT_PROBE}{}", SUM_C.replace("a + b", "a + b + (is_copy() ? sleep(60) : 0)")));
    assert_eq!(place.json(&format!("{SEARCH} -t 0.5"), 0)["rounds"], 1300);
}

#[test]
fn a_fault_that_only_a_copy_shows_is_reported_as_flaky() {
    if !has("gcc") {
        return;
    }
    let place = search_with_generator("0");
    for (fault, verdict) in [("is_copy()", "WA"), ("(is_copy() ? (abort(), 0) : 0)", "RE")] {
        place.write("a.c", format!("{RESIDENT_PROBE}{}", SUM_C.replace("a + b", &format!("a + b + {fault}"))));
        let found = &place.json(SEARCH, 1)["counterexample"];
        assert!(found["verdict"] == verdict && found["flaky"] == true, "{found}");
    }
}

#[test]
fn a_copy_hides_no_rare_use_of_too_much_memory() {
    if !has("gcc") {
        return;
    }
    let place = search_with_generator("atoi(argv[1]) % 500 == 0");
    let fill = "a + b + (a == 7 && (memset(table, a, sizeof table), table[b] != 7))";
    // With what libc takes, this is just over the limit.
    place.write("a.c", format!("#include <string.h>\nchar table[63 << 20];\n{}", SUM_C.replace("a + b", fill)));
    let found = place.json(&format!("{SEARCH} -m 64"), 1);
    assert_eq!(found["counterexample"]["verdict"], "MLE");
    place.write("a.c", SUM_C.replace("a + b", "a + b + (a == 7)"));
    assert!(ended_among_copies(&found) && found["rounds"] == place.json(SEARCH, 1)["rounds"], "{found}");
}

#[test]
fn a_generator_whose_copies_differ_from_it_is_started_anew() {
    if !has("gcc") {
        return;
    }
    let place = search_with_generator("0");
    let main =
        "int main(int argc, char **argv) { puts(is_copy() ? \"1 1\" : atoi(argv[1]) % 500 ? \"1 2\" : \"7 7\"); }\n";
    let found = place.write("gen.c", format!("{RESIDENT_PROBE}{main}")).json(SEARCH, 1);
    assert!(ended_among_copies(&found), "{found}");
}

#[test]
fn a_copy_flushes_its_streams_at_exit() {
    if !has("g++") {
        return;
    }
    let place = search_with_generator("0");
    let main = "int main() { std::ios::sync_with_stdio(false); int a, b; std::cin >> a >> b; std::cout << a + b; }";
    place.write("a.cpp", format!("#include <iostream>\n{main}\n")).run(&SEARCH.replace("a.c", "a.cpp"), 0);
}
