//! Library Checker, Polygon and testcase.ac.

use crate::support::*;

const SUM: &str = "#include <cstdio>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const ACCEPT_EQUAL: &str = "#include <cstdio>\nint main(int, char** v) { int a = 0, b = 1; fscanf(fopen(v[2], \"r\"), \"%d\", &a); fscanf(fopen(v[3], \"r\"), \"%d\", &b); return a != b; }\n";

#[test]
fn library_checker_tests_are_generated_and_hashed() {
    if !has("g++") {
        return;
    }
    let place = Place::new();
    let info = "timelimit = 2.0\n[[tests]]\nname = 'pair.cpp'\nnumber = 2\n[[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n[params]\nB = 2\n";
    place.write("common/testlib.h", "#include <cstdio>\n").write("math/sum/info.toml", info);
    place.write("math/sum/gen/pair.cpp", "#include \"testlib.h\"\n#include \"../params.h\"\nint main(int, char** v) { printf(\"%s %lld\\n\", v[1], B); }");
    place.write("math/sum/sol/correct.cpp", SUM).write("math/sum/sol/wa.cpp", SUM.replace("a + b", "b"));
    place.write("math/sum/checker.cpp", ACCEPT_EQUAL).write("math/sum/verifier.cpp", "int main() {}");
    // Of "3\n".
    let hashes = r#"{"pair_01.out": "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2"}"#;
    let before = place.write("math/sum/hash.json", hashes).snapshot();
    place.run("run", 0).has("2 as expected").lacks("hash");
    place.run("regen --check", 0);
    assert_eq!(place.snapshot(), before);
    place
        .write("math/sum/hash.json", hashes.replace(".out", ".in"))
        .run("regen --check", 1)
        .has("the input of pair_01 does not match the package's hash");
}

const XML: &str = r#"<problem><names><name language="english" value="Sum"/></names>
<judging input-file="" output-file=""><testset name="tests"><time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" group="a" points="40"/><test method="generated" cmd="gen 7" group="b" points="60"/></tests>
<groups><group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group></groups>
</testset></judging>
<files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
<assets><solutions><solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
<solution tag="wrong-answer"><source path="solutions/three.py" type="python.3"/></solution>
<solution tag="accepted"><source path="solutions/sum.pas" type="pas.fpc"/></solution></solutions></assets></problem>"#;

#[test]
fn a_polygon_package_works_as_a_zip_beside_a_broken_one() {
    if !has("python3") {
        return;
    }
    let place = Place::new();
    place.zip(
        "sum-3$linux.zip",
        &[
            ("problem.xml", XML),
            ("tests/01", "1 2\r\n"),
            ("files/gen.py", "import sys; print(sys.argv[1], 2)"),
            ("solutions/sum.py", "print(sum(map(int, input().split())))"),
            ("solutions/three.py", "print(3)"),
            ("solutions/sum.pas", ""),
        ],
    );
    let results = &place.json("run", 0)["results"];
    assert_eq!([column(results, "verdict"), column(results, "score")], [["AC", "WA", "SKIP"], ["100", "40", "0"]]);
    assert!(
        results[0]["problem"] == "sum"
            && results[0]["time_limit_ms"] == 1500
            && results[0]["memory_limit_kib"] == 65536
    );
    place
        .write("broken/problem.xml", "<problem>\n<a></problem>")
        .run("run", 2)
        .has("broken/problem.xml:2:")
        .has("2 as expected");
}

#[test]
fn a_testcase_ac_clone_is_a_library_to_stress_with() {
    if !has("python3") || !has("gcc") {
        return;
    }
    let place = Place::new();
    let write = |name: &str, content: &str| place.write(&format!("clone/testcase/boj/9876/{name}"), content);
    write("metadata.yaml", "title: 합\ntimeLimitMs: 1000\nmemoryLimitMb: 128\nisSpecialJudge: false");
    write("correct_sum.py", "input(); print(sum(map(int, input().split())))");
    // Shrinking learns from the inputs that the generator makes in one second. Python would make too few on a busy
    // machine.
    write(
        "generator_1.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) { int n = 5 + atol(v[1]) % 5; \
         printf(\"%d\\n20\", n); for (int i = 1; i < n; i++) printf(\" %d\", 20 + i); puts(\"\"); }",
    );
    write("sample_1.in", "1\n4\n");
    write("sample_1.out", "4\n");
    place
        .write("grader.toml", "libraries = ['clone']")
        .write("9876.py", "input(); print(max(map(int, input().split())))");
    assert_eq!(place.expect("test 9876.py --only 'sample*'", "AC")["time_limit_ms"], 5000);
    // With no validator, shrinking keeps to values that the sample or the generator has.
    assert_eq!(place.json("stress 9876.py --seed 1", 1)["counterexample"]["input"], "2\n4 20\n");
    write("metadata.yaml", "isSpecialJudge: true");
    place.run("test 9876.py", 2).has("no checker.cpp");
    if has("g++") {
        write(
            "checker.cpp",
            "#include <cstdio>\nint main(int, char** v) { FILE* f = fopen(v[2], \"r\"); return fgetc(f) != '4' || fgetc(f) != EOF; }",
        );
        place.expect("test -c 'echo 4 \"\"' -p 9876 --only 'sample*'", "AC");
    }
}

#[test]
fn polygon_points_may_be_percentages_and_slips_are_named() {
    if !has("python3") {
        return;
    }
    let (place, checker) = (Place::new(), r#"<assets><checker><source path="check.py"/></checker>"#);
    place
        .write("tests/01", "1 2\n")
        .write("files/gen.py", "print(1, 2)")
        .write("check.py", "import sys; print('points 50', file=sys.stderr); sys.exit(7)");
    for name in ["sum.py", "three.py", "sum.pas"] {
        place.write(&format!("solutions/{name}"), "print(3)");
    }
    place.write(
        "problem.xml",
        XML.replace("<assets>", checker).replace("<judging", "<judging treat-points-from-checker-as-percent='true'"),
    );
    assert_eq!(place.expect("test solutions/sum.py", "PA")["score"], 50);
    place
        .write("problem.xml", XML.replace("dependency group=\"a\"", "dependency group='z'"))
        .run("list", 2)
        .has("`z`, which is not a group");
    place
        .write("problem.xml", XML.replace("<tests>", "<test-count>5</test-count><tests>"))
        .run("list", 2)
        .has("<test-count> is 5");
}

#[test]
fn a_polygon_checker_gets_its_group_and_can_reject_by_points_or_by_any_status() {
    let Some(place) = has("python3").then(Place::new) else { return };
    let with_checker = XML.replace("<assets>", r#"<assets><checker><source path="check.py"/></checker>"#);
    place.write("problem.xml", with_checker.replace(r#" points="40""#, "").replace(r#" points="60""#, ""));
    place.write("tests/01", "1 2\n").write("files/gen.py", "print(1, 2)").write("sum", SUM_SH);
    ["sum.py", "three.py", "sum.pas"].iter().for_each(|name| _ = place.write(&format!("solutions/{name}"), "print(3)"));
    for (checker, verdict) in [
        ("sys.exit(sys.argv[4:7] != ['--testset', 'tests', '--group'])", "AC"),
        ("sys.exit(len(sys.argv) != 4)", "AC"),
        ("print('points 0', file=sys.stderr); sys.exit(7)", "WA"),
        ("print('points 0.5', file=sys.stderr); sys.exit(7)", "PA"),
        ("sys.exit(8)", "PE"),
        ("sys.exit(4)", "PE"),
    ] {
        place.write("check.py", format!("import sys; {checker}")).expect("test sum", verdict);
    }
}

#[test]
fn polygon_tests_that_are_not_listed_are_an_error() {
    let place = Place::new();
    place.write("problem.xml", XML).write("tests/01", "1 2\n").write("tests/01.a", "3\n");
    for file in ["files/gen.py", "solutions/sum.py", "solutions/three.py", "solutions/sum.pas"] {
        place.write(file, "");
    }
    place.write("sum", SUM_SH).run("test sum --only 01", 0);
    place.write("tests/03", "5 5\n").write("tests/03.a", "10\n").run("test sum", 2).has("are not listed: 03, 03.a");
}

#[test]
fn a_polygon_solution_that_is_not_listed_gets_a_warning() {
    let place = Place::new();
    place.write("problem.xml", XML).write("tests/01", "1 2\n").write("tests/01.a", "3\n");
    for file in ["files/gen.py", "solutions/sum.py", "solutions/three.py", "solutions/sum.pas", "solutions/sum.py.desc"]
    {
        place.write(file, "");
    }
    place.run("list", 0).lacks("does not list");
    place.write("solutions/new.py", "").run("list", 0).has("does not list them: new.py");
}
