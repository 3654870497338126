use crate::support::*;

const NEW: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 0.3}\n";
const SPIN: &str = "i=0; while [ $i -lt 30000000 ]; do i=$((i + 1)); done";

/// The sum of two numbers, with a sample and two secret tests.
fn package(yaml: &str) -> Place {
    let place = Place::new();
    place.write("problem.yaml", yaml).write("submissions/accepted/sum.sh", SUM_SH);
    for (name, a) in [("sample/1", 1), ("secret/10", 10), ("secret/2", 2)] {
        place
            .write(&format!("data/{name}.in"), format!("{a} 2\n"))
            .write(&format!("data/{name}.ans"), format!("{}\n", a + 2));
    }
    place
}

/// Right, unless the first number is `a`.
fn but_for(a: i32, then: &str) -> String {
    format!("#!/bin/sh\nread a b\nif [ $a = {a} ]; then {then}; else echo $((a + b)); fi\n")
}

#[test]
fn labels_are_checked_over_all_tests_and_nothing_is_written() {
    let place = package(NEW);
    place
        .write("submissions/wrong_answer/w.sh", but_for(2, "echo 0"))
        .write("submissions/time_limit_exceeded/t.sh", but_for(10, SPIN));
    place
        .write("submissions/accepted/other.hs", "#!/bin/sh\nexit 1\n")
        .write("input_validators/v.sh", "read a b; exit $((a < 50 ? 42 : 0))");
    let before = place.snapshot();
    let results = &place.json("run", 0)["results"];
    assert_eq!(column(results, "verdict"), ["SKIP", "AC", "TLE", "WA"]);
    assert_eq!(column(&results[1]["tests"], "name"), ["sample/1", "secret/10", "secret/2"]);
    place.run("regen --check", 0);
    place.run("regen", 2).has("nothing is written into it");
    assert_eq!(place.snapshot(), before);

    place
        .write("submissions/wrong_answer/w.sh", "#!/bin/sh\nread a b\necho 0\ntest $a != 2\n")
        .run("run", 1)
        .has("RE on secret/2 is not permitted");
    place.write("data/secret/2.ans", "5\n").run("regen --check", 1).has("secret/2.ans");
    place.write("data/secret/2.in", "70 2\n").run("validate", 1).has("exit status 0");
}

#[test]
fn the_default_comparison_has_its_flags() {
    for (flags, answer, output, verdict) in [
        ("", "Yes 1", "yES\n\n1", "AC"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a b\n", "A  b\n", "PE"),
        ("", "1.0", "1", "WA"),
        ("float_tolerance 0.1", "100", "1.09e2", "AC"),
        ("float_absolute_tolerance 0.1", "100", "109", "WA"),
        ("float_relative_tolerance 0.1", "inf", "infinity", "WA"),
    ] {
        let place = Place::new();
        place
            .write("problem.yaml", format!("validator_flags: {flags}"))
            .write(".timelimit", "1")
            .write("output", output);
        place.write("data/secret/1.in", "").write("data/secret/1.ans", answer).expect("test -c 'cat output'", verdict);
    }
    package("validator_flags: ignore_all").run("list", 2).has("the flag `ignore_all`");
}

#[test]
fn a_time_limit_follows_from_the_accepted_solutions() {
    let place = package("limits: {time_multiplier: 2}");
    place.run("list", 0).has("derived");
    assert_eq!(place.result("test submissions/accepted/sum.sh")["time_limit_ms"], 1000);
    assert_eq!(place.result("test submissions/accepted/sum.sh -t 7")["time_limit_ms"], 7000);
    place.write("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 2.5}");
    assert_eq!(place.result("run")["time_limit_ms"], 2500);
}

#[test]
fn groups_are_scored_in_both_versions() {
    for (yaml, file, top, first, second) in [
        (
            "type: scoring",
            "testdata",
            "on_reject: continue\ngrader_flags: accept_if_any_accepted",
            "grader_flags: min\naccept_score: 30",
            "accept_score: 35",
        ),
        (
            &format!("{NEW}type: scoring"),
            "test_group",
            "max_score: 100",
            "max_score: 30",
            "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
    ] {
        let place = Place::new();
        place
            .write("problem.yaml", yaml)
            .write(".timelimit", "1")
            .write("submissions/partially_accepted/p.sh", but_for(3, "echo 0"));
        for (folder, settings) in [("secret", top), ("secret/a", first), ("secret/b", second)] {
            place.write(&format!("data/{folder}/{file}.yaml"), settings);
        }
        for (name, a) in [("a/1", 1), ("b/3", 3), ("b/4", 4)] {
            place
                .write(&format!("data/secret/{name}.in"), format!("{a} 0\n"))
                .write(&format!("data/secret/{name}.ans"), a.to_string());
        }
        std::os::unix::fs::symlink("1.in", place.path("data/secret/a/2.in")).unwrap();
        std::os::unix::fs::symlink("1.ans", place.path("data/secret/a/2.ans")).unwrap();
        let result = &place.json("run", 0)["results"][0];
        assert!(result["score"] == 65 && result["max_score"] == 100, "{result}");
    }
}

#[test]
fn submissions_yaml_adds_demands() {
    let place = package(NEW);
    place.write("submissions/own/w.sh", but_for(2, "echo 0"));
    place
        .write(
            "submissions/submissions.yaml",
            "own/{w,x}.sh:\n  sample: {permitted: [AC]}\n  secret/2: {required: [WA]}\n",
        )
        .run("run", 0);
    place
        .write("submissions/submissions.yaml", "own:\n  secret/1*: {required: [WA]}\n")
        .run("run", 1)
        .has("on secret/1*");
    place.write("submissions/submissions.yaml", "own: [\n").run("run", 2).has("submissions.yaml:");
}

#[test]
fn a_validator_built_by_a_script_may_ask_for_another_pass() {
    let place = package(&format!("{NEW}type: multi-pass\nconstants: {{extra: 5}}"));
    let validator = "#!/bin/sh\nread sum\nif [ -e $3seen ]; then exit $((sum == $(cat $2) + {{extra}} ? 42 : 43)); fi\n: > $3seen\necho $sum {{extra}} > $3nextpass.in\nexit 42\n";
    place
        .write("output_validator/build", "cp source.txt run; chmod +x run")
        .write("output_validator/source.txt", validator);
    place.write("submissions/wrong_answer/second.sh", but_for(12, "echo 0"));
    assert_eq!(column(&place.json("run", 0)["results"], "verdict"), ["AC", "WA"]);
    place
        .write("output_validator/source.txt", "echo 1 1 > $3nextpass.in; exit 42")
        .run("run", 2)
        .has("more than the 2 passes");
}

#[test]
fn included_files_join_a_submission() {
    let place = package(NEW);
    place.write("include/c/main.c", "#include <stdio.h>\nint sum(int, int);\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", sum(a, b)); }");
    place.write("include/python3/main.py", "from mine import add\nprint(add(*map(int, input().split())))");
    place.write("sum.c", "int sum(int a, int b) { return a + b; }").write("mine.py", "def add(a, b): return a + b");
    for file in ["sum.c", "mine.py"].into_iter().filter(|file| has_toolchain_for(file)) {
        place.expect(&format!("test {file}"), "AC");
    }
}

#[test]
fn what_is_not_supported_is_named_and_skipped() {
    let place = package(&format!("{NEW}type: submit-answer"));
    place.run("run", 2).has("not supported: a submit-answer problem").has("1 skipped");
    place.run("test submissions/accepted/sum.sh", 2).lacks("AC accepted");
}

#[test]
fn a_slip_in_the_metadata_is_named() {
    package("type: interactve").run("list", 2).has("`interactve` is not a valid value");
    package("limits: {memroy: 16, code: 1}").run("list", 2).has("did you mean `memory`").has("`limits.code`");
    let place = package(&format!("{NEW}type: scoring"));
    place
        .write("submissions/submissions.yaml", "accepted: {permited: [WA]}\naccepted/x.py: {}")
        .write("data/secret/3.in", "");
    place.run("list", 0).has("`permited` under").has("`accepted/x.py` matches no").has("no .ans");
    place.write("data/secret/test_group.yaml", "require_pass: small").run("list", 2).has("which is not a group");
}

#[test]
fn an_accepted_test_may_earn_nothing_and_no_test_is_added() {
    let place = package(&format!("{NEW}type: scoring"));
    place.write("output_validator/v.sh", "echo 0 > $3/score.txt; exit 42");
    let result = &place.json("run", 0)["results"][0];
    assert!(result["verdict"] == "PA" && result["score"] == 0, "{result}");
    place.run("add data/secret/2.in", 2).has("nothing is written");
}

#[test]
fn only_tests_that_are_still_to_be_generated_stop_a_package() {
    let place = package(NEW);
    std::fs::remove_dir_all(place.path("data/secret")).unwrap();
    place.write("generators/generators.yaml", "data: {secret: {data: []}}").expect("run", "AC");
    place.write("generators/generators.yaml", "data: {secret: {data: {a: gen.py}}}").expect("run", "SKIP");
}

#[test]
fn a_program_of_several_sources_is_built_again_when_a_header_of_its_first_changes() {
    if !has("gcc") {
        return;
    }
    let place = package(NEW);
    place
        .write("grader.toml", "include = ['headers']\n")
        .write("headers/off/off.h", "#define OFF 0\n")
        .write(
            "submissions/accepted/two/main.c",
            format!("#include <off/off.h>\n{}", SUM_C.replace("a + b", "a + b + OFF")),
        )
        .write("submissions/accepted/two/other.c", "int other;\n");
    place.run("run", 0);
    place.write("headers/off/off.h", "#define OFF 100\n").run("run", 1).has("got 103");
}

const LEGACY: &str = "limits: {time_limit: 1}\n";

#[test]
fn what_the_reader_does_not_know_or_use_is_reported() {
    let place = package(&format!("{LEGACY}valdiation: custom\n"));
    place.write("submissions/runtime_error/right.sh", SUM_SH).write("submissions/accepted/old copy.sh", "#!/bin/sh\n");
    place.write("data/secret/7.ans", "1\n").write("data/extra/1.in", "1 1\n").write("data/secret/-8.in", "1 1\n");
    place.write(
        "data/secret/testdata.yaml",
        "on_rejct: break\non_reject: stop\non_reject: continue\ngrader_flags: mni\n",
    );
    let said = place.run("run", 2);
    for text in [
        "did you mean `run_time_error`?",
        "did you mean `validation`?",
        "did you mean `on_reject`?",
        "the unknown value `mni`",
        "the key `on_reject` is given twice",
        "because of their names: old copy.sh",
        "because of their names: -8.in",
        "cannot be judged: 7.ans",
        "cannot be judged: extra/1.in",
    ] {
        said.has(text);
    }
    said.lacks("`stop`");
    let place = package(LEGACY);
    place.write("submissions/runtime_error/right.sh", SUM_SH).write("submissions/accepted/old copy.sh", "#!/bin/sh\n");
    place.run("run", 0).has("1 as expected, 1 with an unknown expected verdict");
}

#[test]
fn programs_find_their_own_files_and_those_of_the_test() {
    let place = package(NEW);
    place.write("submissions/accepted/table/main.sh", "read a b; read c < zero.txt; echo $((a + b + c))");
    place.write("submissions/accepted/table/zero.txt", "0\n").write("data/secret/2.files/zero.txt", "1\n");
    place.write("input_validators/v/v.sh", "exit $(cat status)").write("input_validators/v/status", "42");
    place.write("output_validator/v.sh", "read got; test $got = $(cat $2) && exit $(cat ok); exit 43");
    let results = &place.write("output_validator/ok", "42").json("run", 1)["results"];
    assert_eq!(column(&results[1]["tests"], "verdict"), ["AC", "AC", "WA"]);
}

#[test]
fn each_of_two_output_validators_must_accept() {
    let place = package(&format!("{LEGACY}validation: custom\n"));
    for (name, refused) in [("a", 98), ("b", 99)] {
        place.write(&format!("output_validators/{name}.sh"), format!("read got; exit $((got == {refused} ? 43 : 42))"));
        place.write(&format!("submissions/wrong_answer/{name}.sh"), format!("echo {refused}"));
    }
    assert_eq!(column(&place.json("run", 0)["results"], "verdict"), ["AC", "WA", "WA"]);
}

#[test]
fn a_custom_grader_gives_the_score() {
    let place = package(&format!("{LEGACY}type: scoring\n"));
    place.write("submissions/partially_accepted/p.sh", but_for(10, "echo 0"));
    place.write("data/testdata.yaml", "grading: custom\non_reject: continue\ngrader_flags: 3\n");
    place.run("run", 2).has("exactly one program in graders/");
    place.write("graders/times.sh", "while read verdict score; do sum=$((sum + score)); done; echo AC $((sum * $1))");
    let results = &place.json("run", 0)["results"];
    assert_eq!([column(results, "score"), column(results, "max_score")], [["27", "18"], ["27", "27"]]);
    // With the default grader below it, the package's own still has the last word.
    for top in ["sample", "secret"] {
        place.write(&format!("data/{top}/testdata.yaml"), "grading: default\ngrader_flags: always_accept\n");
    }
    assert_eq!(column(&place.json("run", 0)["results"], "score"), ["9", "6"]);
    place.write("graders/times.sh", "echo perhaps").run("run", 2).has("the grader fails on data/");
}

#[test]
fn a_lost_group_is_not_run_to_its_end() {
    let place = package(&format!("{LEGACY}type: scoring\n"));
    place.write("submissions/partially_accepted/p.sh", but_for(10, "echo 0"));
    assert_eq!(column(&place.json("run", 0)["results"][1]["tests"], "verdict"), ["AC", "WA", "SKIP"]);
}

#[test]
fn python_means_cpython_when_it_is_asked_for() {
    let Some(place) = (has("python3") && has("pypy3")).then(|| package(LEGACY)) else { return };
    place
        .write("mine.py", "import sys; print(sum(map(int, input().split())) * (sys.implementation.name == 'cpython'))");
    place.expect("test mine.py -l python", "AC");
    assert_eq!(place.expect("test mine.py", "WA")["language"], "pypy");
}

#[test]
fn the_time_limit_leaves_room_wherever_no_timeout_is_permitted() {
    let Some(place) = has("python3").then(|| package("problem_format_version: 2025-09\n")) else { return };
    let slow = "import time\na, b = map(int, input().split())\nwhile a == 10 and time.process_time() < 0.6: pass\nprint(a + b)";
    place.write("submissions/other/slow.py", slow);
    for (tests, limit) in [("sample", 1000), ("secret", 2000)] {
        place.write("submissions/submissions.yaml", format!("other/slow.py:\n  {tests}: {{permitted: [AC]}}\n"));
        assert_eq!(place.json("run", 0)["results"][0]["time_limit_ms"], limit);
    }
}

#[test]
fn a_folder_that_submissions_yaml_names_is_no_mistyped_label() {
    let place = package(LEGACY);
    place.write("submissions/slow/right.sh", SUM_SH).run("run", 0).has("`slow` is not a known label");
    place.write("submissions/submissions.yaml", "slow: {use_for_time_limit: lower}\n");
    place.run("run", 0).lacks("not a known label");
}

#[test]
fn a_bad_comparison_flag_is_reported_in_the_file_that_has_it() {
    let place = package(NEW);
    place.write("data/secret/test_group.yaml", "output_validator_args: [float_tolerence, '1e-6']\n");
    place.run("list", 2).has("test_group.yaml").has("float_tolerence").lacks("problem.yaml");
}

#[test]
fn a_stray_file_among_the_output_validators_is_not_one() {
    let place = package(&format!("{LEGACY}validation: custom\n"));
    place.write("output_validators/v.sh", "read got; read want < \"$2\"; exit $((got == want ? 42 : 43))");
    place.write("output_validators/x.ctd.template", "INT(1, 9)").write("submissions/wrong_answer/w.sh", "echo 0");
    assert_eq!(column(&place.json("run", 0)["results"], "verdict"), ["AC", "WA"]);
    place.write("output_validators/other.hs", "main = undefined").run("run", 2).has("not supported");
}

#[test]
fn a_partially_accepted_solution_must_pass_something() {
    let place = package(&format!("{LEGACY}type: scoring\n"));
    place
        .write("submissions/partially_accepted/crash.sh", "exit 1")
        .run("run", 1)
        .has("expected a part to be accepted");
}

#[test]
fn a_harness_that_forks_is_not_the_submissions_fault() {
    let Some(place) = (has("python3") && has_sandbox()).then(|| package(NEW)) else { return };
    let harness =
        "import os, sum\nif os.fork() == 0:\n    print(sum.add(*map(int, input().split())))\nelse:\n    os.wait()\n";
    place.write("include/python3/__main__.py", harness).write("sum.py", "def add(a, b): return a + b\n");
    place.expect("test sum.py -t 5", "AC");
    place.run("test sum.py -t 5 --sandbox strict", 2).has("JE").has("--sandbox guard");
}

#[test]
fn a_timeout_under_a_guessed_limit_is_no_verdict() {
    let place = package("");
    std::fs::remove_dir_all(place.path("submissions")).unwrap();
    place.write("sum", SUM_SH).expect("test sum", "AC");
    place.write("slow", format!("#!/bin/sh\n{SPIN}\n")).run("test slow --only sample/1", 2).has("set one with -t");
}
