//! `--sanitize`.

use crate::support::*;

#[test]
fn a_crash_gets_a_file_and_a_line() {
    if !(has("g++") && has("gcc")) {
        return;
    }
    let place = Place::with_sum_test();
    place.write("null.c", "int *volatile p;\nint main(void) {\n  return *p;\n}\n");
    place.run("test null.c", 1).has("SIGSEGV").has("add --sanitize");
    place.write("lib.h", "inline int at(int *a, int i) {\n  return a[i];\n}\n");
    for (file, source, message) in [
        ("null.c", None, "null pointer of type 'int' at null.c:3"),
        (
            "heap.cpp",
            Some("#include \"lib.h\"\nint main(int n, char **) { return at(new int[4], n + 3); }"),
            "heap-buffer-overflow at lib.h:2",
        ),
        (
            "vector.cpp",
            Some("#include <vector>\nint main() {\n  std::vector<int> v;\n  v.reserve(9);\n  return v[1];\n}"),
            "failed at vector.cpp:5",
        ),
        (
            "sum.cpp",
            Some("int main(int n, char **) {\n  volatile int m = 2147483647 + n;\n}"),
            "cannot be represented in type 'int' at sum.cpp:2",
        ),
    ] {
        source.into_iter().for_each(|source| _ = place.write(file, source));
        let result = place.expect(&format!("test {file} --sanitize --profile boj"), "RE");
        assert!(result["message"].as_str().unwrap().ends_with(message), "{result}");
    }
    place
        .run("test heap.cpp --sanitize", 1)
        .has("heap.cpp:2 in main")
        .has("--sanitize --only 1")
        .lacks("/proc/")
        .lacks("Shadow");
}

#[test]
fn a_sound_program_passes_under_relaxed_limits() {
    if !has("gcc") {
        return;
    }
    let place = Place::with_sum_test();
    place.write("leaks.c", "#include <stdio.h>\n#include <stdlib.h>\nvoid *volatile p;\nint main(void) { p = malloc(9); p = 0; puts(\"3\"); }\n");
    let result = place.expect("test leaks.c --sanitize -t 1 -m 2 --sandbox guard", "AC");
    assert_eq!([&result["time_limit_ms"], &result["memory_limit_kib"]], [5000, 518 * 1024]);
    place.write("sol", SUM_SH).run("test sol --sanitize", 0).has("--sanitize does nothing for sol");
}
