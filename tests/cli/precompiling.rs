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
    let pragma = "#pragma GCC optimize(\"trapv\")\n";
    place.write("c.cpp", source(pragma, "oops")).run("test c.cpp", 1).has("read as text");
    eventually("the pragma's header is used", || {
        !String::from_utf8_lossy(&place.command("test c.cpp").output().unwrap().stdout).contains("read as text")
    });
    place
        .write("c.cpp", source(pragma, "volatile int most = 2147483647; return most + most > 0;"))
        .expect("test c.cpp", "RE");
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
    place.write("Main.java", format!("{source}// An edit.\n"));
    let output = place.command("test Main.java").env("GRADER_LOG", "debug").output().unwrap();
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("-J-XX:SharedArchiveFile="));
    let classes: Vec<Vec<u8>> = in_cache(&place, "Main.class")
        .iter()
        .filter(|class| !class.parent().unwrap().with_file_name("classes.jsa").exists())
        .map(|class| std::fs::read(class).unwrap())
        .collect();
    assert!(classes.len() == 2 && classes[0] == classes[1]);
}

/// A statically linked program has no dynamic loader, so the kernel gives it no loader's address.
fn sum_plus_one_if_static() -> String {
    format!("#include <sys/auxv.h>\n{}", SUM_C.replace("a + b", "a + b + (getauxval(AT_BASE) == 0)"))
}

const SEARCH: &str = "stress a.c --against right.c --generator gen.c --rounds 600 --seed 2";

#[test]
fn a_reference_is_linked_statically_and_the_submission_never_is() {
    if !has("gcc") {
        return;
    }
    let place = Place::new();
    place.write("gen.c", "#include <stdio.h>\nint main(void) { puts(\"1 2\"); }\n");
    place.write("right.c", SUM_C).write("a.c", sum_plus_one_if_static());
    place.run(SEARCH, 0).has("600 rounds had only 1 different input");
    place.write("a.c", SUM_C).write("right.c", sum_plus_one_if_static()).run(SEARCH, 1);
}

#[test]
fn the_debug_log_tells_of_commands_the_cache_and_the_choice_of_tests() {
    if !has("gcc") {
        return;
    }
    let place = Place::with_sum_test();
    place.write("a.c", SUM_C);
    let log = || {
        let output = place.command("test a.c").env("GRADER_LOG", "debug").output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    let (first, second) = (log(), log());
    assert!(first.contains("cache miss for build") && first.contains("gcc") && first.contains("1.in"), "{first}");
    assert!(second.contains("cache hit for build") && !second.contains("gcc"), "{second}");
    place.run("test a.c", 0).lacks("cache hit");
}
