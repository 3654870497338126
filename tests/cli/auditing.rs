//! `grader audit`. A search ends as soon as it has nothing left to try, so a long `--for` costs no time.

use serde_json::Value;

use crate::support::*;

const INPUT: &str = "[input]\nformat = 'a b'\nconstraints = '1 <= a, b <= 9'\n";

fn audit(place: &Place, flags: &str) -> Value {
    place.json(&format!("audit {flags}"), 1)["audits"][0].clone()
}

fn of_kind(audit: &Value, kind: &str) -> Vec<Value> {
    audit["weaknesses"].as_array().unwrap().iter().filter(|it| it["kind"] == kind).cloned().collect()
}

fn said_of(audit: &Value, kind: &str) -> Said {
    Said(column(&Value::from(of_kind(audit, kind)), "message").join("\n"))
}

#[test]
fn a_surviving_mutant_comes_with_its_line_and_an_input_and_save_kills_it() {
    let c = "#include <stdio.h>\nint main(void) {\nint a, b;\nscanf(\"%d %d\", &a, &b);\n\
             printf(\"%d\\n\", a < b ? 3 : 4);\n}\n";
    let java = "public class Main {\npublic static void main(String[] words) {\nvar in = new java.util.Scanner(System.in);\n\
                int a = in.nextInt(), b = in.nextInt();\nSystem.out.println(a < b ? \"3\" : \"4\");\n} }\n";
    let python = "a, b = map(int, input().split())\n\n\n\nprint(3 if a < b else 4)\n";
    for (file, source) in [("less.c", c), ("Main.java", java), ("less.py", python)] {
        let Some(place) = has_toolchain_for(file).then(Place::with_sum_test) else { continue };
        let input = INPUT.replace('9', "2");
        let before =
            place.write("problem.toml", format!("reference = '{file}'\n{input}")).write(file, source).snapshot();
        let found = audit(&place, "--save");
        let mutants = of_kind(&found, "surviving_mutant");
        let mutant = mutants.iter().find(|it| it["change"]["after"].as_str().unwrap().contains("a <= b")).unwrap();
        assert_eq!((&mutant["change"]["line"], &mutant["verdict"]), (&5.into(), &"WA".into()));
        assert!(mutant["input"] == "1 1" || mutant["input"] == "2 2", "{mutant}");
        assert!(before.iter().all(|file| place.snapshot().contains(file)));
        place.run("audit", 0).has("No weakness found");
    }
}

/// Returns the counts of the mutants, and how many builds they took.
fn mutants_of(file: &str, source: &str) -> (Value, usize) {
    let mut place = Place::with_sum_test();
    place.set("GRADER_LOG", "debug").write(file, source);
    place.write("problem.toml", format!("reference = '{file}'\n{}", INPUT.replace('9', "3")));
    let output = place.command("audit --format json").output().unwrap();
    let found = serde_json::from_slice::<Value>(&output.stdout).unwrap()["audits"][0]["mutants"].clone();
    (found, String::from_utf8_lossy(&output.stderr).matches(&format!("building {file}")).count())
}

#[test]
fn mutants_that_are_built_together_fare_as_they_do_alone() {
    // `<` does not compile between a list's iterators, and a `switch` cannot be copied in parts.
    let cpp = "#include <cstdio>\n#include <list>\n#define each(it, all) for (auto it = all.begin(); it != all.end(); ++it)\n\
               int main() {\nint a, b, sum = 0;\nscanf(\"%d %d\", &a, &b);\nstd::list<int> all{a, b};\neach(it, all)\n\
               if (it != all.end()) switch (*it) { case 2: sum += 1; default: sum += 2 - 1; }\nprintf(\"%d\\n\", sum);\n}\n";
    // Without its assignment, `sum` does not compile where it is printed.
    let java = "public class Main { public static void main(String[] words) {\nvar in = new java.util.Scanner(System.in);\n\
                int a = in.nextInt(), b = in.nextInt(), sum;\nsum = a;\nwhile (b-- > 0) sum += 2 - 1;\nSystem.out.println(sum);\n} }\n";
    // A name that the grader's own code has too keeps the mutants apart.
    for (file, source, clash) in [("a.cpp", cpp, "int grader_mutant;"), ("Main.java", java, "class GraderHooks {}")] {
        if has_toolchain_for(file) {
            let (together, few_builds) = mutants_of(file, source);
            let (alone, many_builds) = mutants_of(file, &format!("{source}{clash}\n"));
            assert!(together == alone && together["caught"].as_u64() > Some(2), "{together} {alone}");
            assert!(few_builds < many_builds, "{file}: {few_builds} {many_builds}");
        }
    }
}

#[test]
fn kotlin_mutants_share_a_build() {
    let source = "fun main() {\nvar (a, b) = readln().split(' ').map { it.toInt() }\nvar sum = a + 0\n\
                  while (b-- > 0) sum += 1\nprintln(sum)\n}\n";
    let Some((mutants, builds)) = has_toolchain_for("a.kt").then(|| mutants_of("a.kt", source)) else { return };
    assert!(mutants["caught"].as_u64() > Some(4) && builds < 4, "{mutants} {builds}");
}

#[test]
fn the_input_that_shows_a_weakness_is_shrunk() {
    let place = Place::new();
    let input = "[input]\nformat = '''n\nA[n]'''\nconstraints = ['1 <= n <= 50', '1 <= A <= 10^6']\n";
    place.write("problem.toml", format!("reference = 'count'\n[solutions]\nwrong = 'WA'\n{input}"));
    place.write("tests/1.in", "1\n5\n").write("tests/1.out", "1\n").write("count", "#!/bin/sh\nread n\necho $n\n");
    place.write("wrong", "#!/bin/sh\nread n\nread a rest\necho $((n > 2 && a > 700 ? 0 : n))\n");
    assert_eq!(of_kind(&audit(&place, ""), "wrong_solution_passes")[0]["input"], "3\n701 1 1");
}

#[test]
fn a_harmless_mutant_is_no_weakness() {
    let Some(place) = has("gcc").then(Place::new) else { return };
    place.write("problem.toml", "reference = 'max.c'\n[input]\nformat = 'a'\nconstraints = '1 <= a <= 4'");
    place.write("max.c", "#include <stdio.h>\nint main(void) { long long a = getchar(); putchar(a); }\n");
    place.write("tests/1.in", "1\n").write("tests/2.in", "4\n");
    assert_eq!(place.json("audit", 0)["audits"][0]["mutants"]["not_told_apart"], 1);
}

#[test]
fn gaps_are_found_by_subtask_and_closed() {
    let groups = "[[groups]]\nname = 'small'\npoints = 40\nwhere = 'a <= 4'\n\
                  [[groups]]\nname = 'all'\npoints = 60\ntests = ['*']\n";
    let place = Place::with_sum_problem(&format!("{INPUT}[solutions]\nthree = 'WA'\nlow = 'WA'\n{groups}"));
    place.write("three", "#!/bin/sh\necho 3\n").write("tests/2.in", "2 1\n");
    place.write("low", "#!/bin/sh\nread a b\n[ $a = 2 ] || echo $((a + b))\n");
    let found = audit(&place, "--save");
    said_of(&found, "unreached_bounds").has("of the group small has a = 4").has("a = 9");
    said_of(&found, "wrong_solution_passes").has("three passes every test");
    said_of(&found, "caught_by_one_test").has("only the test 2 catches low");
    assert_eq!(found["saved"].as_array().unwrap().len(), 18);
    place.run("run", 0);
    place.run("audit", 0);
}

#[test]
fn answers_that_are_nearly_all_the_same_are_a_gap() {
    let place = Place::with_sum_problem(INPUT);
    for a in 1..=9 {
        place.write(&format!("tests/ten-{a}.in"), format!("{a} {}\n", 10 - a));
    }
    said_of(&audit(&place, ""), "same_answers").has("`10` makes up 90%");
}

#[test]
fn an_input_that_is_much_slower_than_the_tests_is_a_gap() {
    let place = Place::with_sum_problem(&format!("time_limit = 10\n{}", INPUT.replace('9', "2")));
    place.write(
        "sum",
        "#!/bin/sh\nread a b\ni=0; while [ $a$b = 22 -a $i -lt 100000 ]; do i=$((i + 1)); done\necho $((a + b))\n",
    );
    assert_eq!(of_kind(&audit(&place, ""), "slow_input")[0]["input"], "2 2");
}

#[test]
fn a_checker_must_reject_wrong_outputs_without_crashing() {
    let refusals = "[[refuse]]\ntest = '1'\noutput = '03'\n[[refuse]]\ninput = '2 2'\noutput = '5'\n";
    let place = Place::with_sum_problem(&format!("checker = 'check'\n{INPUT}{refusals}"));
    let checked_by =
        |script: &str| said_of(&audit(place.write("check", format!("#!/bin/sh\n{script}\n")), ""), "checker");
    checked_by("").has("accepts an empty output").has("junk").has("entry 2");
    checked_by("read a <$2; read b <$3; [ \"$a\" -eq $b ] || exit 1")
        .has("more after its end")
        .has("entry 1")
        .lacks("entry 2");
    checked_by("[ -s $2 ] || kill -SEGV $$; cmp -s $2 $3").has("crashes on an empty output").lacks("accepts");
    checked_by("[ \"$(cat $2)\" = -1 ] || cmp -s $2 $3").has("accepts `-1` in place of other answers");
    assert_eq!(checked_by("cmp -s $2 $3").0, "");
}

#[test]
fn a_validator_must_reject_what_is_past_each_bound() {
    let place = Place::with_sum_problem(&format!("validator = 'validate'\n{INPUT}[[refuse]]\ninput = '5 5'\n"));
    place.write("validate", "#!/bin/sh\nread a b\n[ $a -ge 1 -a $a -le 9 -a $b -ge 1 -a $b -le 10 ]\n");
    let found = of_kind(&audit(&place, ""), "validator");
    let inputs = column(&Value::from(found), "input");
    assert!(inputs.len() == 2 && inputs[0] == "5 5" && inputs[1].ends_with(" 10"), "{inputs:?}");
    said_of(&audit(&Place::with_sum_problem(""), ""), "validator").has("nothing checks");
    Place::with_sum_problem("[[refuse]]\noutput = '1'").run("audit", 2).has("either its `test` or its `input`");
}

#[test]
fn bounds_are_learned_from_a_validator() {
    let place = Place::with_sum_problem("validator = 'validate'");
    place.write("validate", "#!/bin/sh\nread a b\n[ $a -ge 1 -a $a -le 37 -a $b -ge 1 -a $b -le 500 ]\n");
    place.write("tests/2.in", "7 30\n").write("tests/2.out", "37\n");
    said_of(&audit(&place, "--for 10m"), "unreached_bounds").has("= 37").has("= 500");
}

#[test]
fn the_time_limit_allows_for_an_accepted_solution_that_timed_out() {
    let slow = "#!/bin/sh\nread a b\ni=0\nwhile [ $i -lt 200000 ]; do i=$((i + 1)); done\necho $((a + b))\n";
    let place = Place::with_sum_problem("time_limit = '20ms'\n[solutions]\nslow = 'AC'");
    let limit = audit(place.write("slow", slow), "")["time_limit"].clone();
    assert_eq!(limit["slowest_accepted"]["solution"], "slow");
    assert!(limit["proposed_ms"].as_f64().unwrap() >= 2.0 * limit["slowest_accepted"]["ms"].as_f64().unwrap() - 1.0);

    let place = Place::with_sum_problem("time_limit = '20ms'\n[solutions]\nslow = 'AC'\nfaster = 'TLE'");
    let found = audit(place.write("slow", slow).write("faster", slow.replace("200000", "100000")), "");
    said_of(&found, "time_limit").has("no time limit has a margin on both sides");
}

#[test]
fn nothing_is_saved_from_a_reference_that_fails_a_sample() {
    let place = Place::with_sum_problem(INPUT);
    let before = place.write("tests/sample.in", "2 2\n").write("tests/sample.out", "5\n").snapshot();
    place.run("audit --save", 2).has("the reference gets WA on the test sample");
    assert_eq!(place.snapshot(), before);
}

#[test]
fn an_input_on_which_the_checker_fails_is_shown_and_not_saved() {
    let place = Place::with_sum_problem(&format!("checker = 'check'\n{INPUT}"));
    place.write("check", "#!/bin/sh\ngrep -qx '9 9' \"$1\" && exit 3\ncmp -s \"$2\" \"$3\"\n");
    let found = audit(&place, "--save");
    assert!(of_kind(&found, "checker").iter().any(|weakness| weakness["input"] == "9 9"), "{found}");
    assert!(place.path("tests/audit-1.in").exists());
    place.run("run", 0);
}

#[test]
fn a_bound_that_could_not_be_probed_is_not_passed_over() {
    let place = Place::with_sum_problem("validator = 'valid'");
    place
        .write("valid", "#!/bin/sh\nsleep 0.05\nread a b\ntest \"$a\" -le 200 && test \"$b\" -le 200 && ! read more\n");
    let output = place.command("audit --for 0.4s").output().unwrap();
    Said(String::from_utf8(output.stdout).unwrap()).has("could not be probed").lacks("No weakness found");
}
