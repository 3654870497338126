//! Right programs get their points, and the teacher stays in charge of the grades.

use crate::class::{CLASS, MAX, ONE_PROBLEM, SUM, course, grades, import, results};
use crate::support::*;

#[test]
fn prompts_are_ignored_on_request_and_hide_no_wrong_answer() {
    let Some(place) = course() else { return };
    let folder = "problems/leap";
    for (test, year, answer) in [("sample", "2024", "yes"), ("odd", "2023", "no")] {
        place.write(&format!("{folder}/tests/{test}.in"), year).write(&format!("{folder}/tests/{test}.out"), answer);
    }
    for (student, source) in [
        ("asks", "y = int(input('Enter a year (1-9999): '))\nprint('no' if y % 4 else 'yes')"),
        ("prints", "print('Year?')\ny = int(input())\nprint('no' if y % 4 else 'yes')"),
        ("says both", "input('Year: ')\nprint('yes')\nprint('no')"),
        ("says both early", "print('no')\ninput()\nprint('yes')"),
    ] {
        place.write(&format!("students/{student}/leap.py"), source);
    }
    let command = format!("class students --problems {folder} --out out");
    place.write(&format!("{folder}/problem.toml"), "");
    place
        .run(&command, 0)
        .has("2 students fail only by outputs that `prompts = true` would accept")
        .has("nobody passes the test sample");
    place.write(&format!("{folder}/problem.toml"), "prompts = true").run(&command, 0).lacks("would accept");
    assert_eq!(grades(&place)[1..], ["asks,100,100", "prints,100,100", "says both,0,0", "says both early,0,0"]);
}

#[test]
fn a_label_is_no_prompt_and_a_terminal_session_is_no_answer() {
    let Some(place) = has("python3").then(Place::new) else { return };
    let program = |prompt: &str, labels: [&str; 2]| {
        format!(
            "print('Two', end='')\na, b = map(int, input({prompt:?}).split())\nlabel = {:?} if a > b else {:?}\nprint(label + str(abs(a - b)))",
            labels[0], labels[1]
        )
    };
    place
        .write("problem.toml", "reference = 'ref.py'\nprompts = true")
        .write("ref.py", program(" numbers: ", ["Profit: ", "Loss: "]));
    place.write("tests/1.in", "3 1\n").write("tests/2.in", "1 4\n").run("regen", 0);
    place.write("right.py", program(" amounts? ", ["Profit: ", "Loss: "])).expect("test right.py", "AC");
    place.write("swapped.py", program(" numbers: ", ["Loss: ", "Profit: "])).expect("test swapped.py", "WA");

    place.write("pasted/tests/1.in", "3 1\n").write("pasted/tests/1.out", "Income and costs: 3 1\nProfit: 2\n");
    place.run("test right.py -p pasted --prompts", 2).has("a terminal session");
    place.run("test swapped.py -p pasted --prompts", 1);
}

#[test]
fn a_right_output_before_a_bad_ending_is_said_to_be_right_and_can_be_accepted() {
    let Some(place) = course().filter(|_| has("gcc")) else { return };
    let c =
        "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 1; }";
    place.write("students/ann/sum.c", c).write("students/bo/sum.py", format!("{SUM}input('Press Enter to exit')"));
    place.write("students/cy/sum.py", format!("{SUM}[][0]")).write("students/di/sum.c", c.replace("a + b", "a - b"));
    place.write("students/ed/sum.c", c.replace("return 1", "return a > 2"));
    place.run(&format!("{ONE_PROBLEM} --prompts"), 0).has("`ignore_exit_status = true` would accept: ann, bo, ed");
    assert_eq!(column(&results(&place, "out"), "verdict"), ["RE"; 5]);
    for (student, is_right) in [("ann", true), ("bo", true), ("cy", false), ("di", false), ("ed", true)] {
        let feedback = place.read(&format!("out/feedback/{student}.txt"));
        assert_eq!(feedback.contains("the output is right"), is_right, "{feedback}");
        Said(feedback).lacks("ignore");
    }
    place.write("problems/sum/problem.toml", "ignore_exit_status = true").run(ONE_PROBLEM, 0);
    assert_eq!(column(&results(&place, "out"), "verdict"), ["AC", "AC", "RE", "WA", "AC"]);
}

#[test]
fn numbers_alone_can_be_compared() {
    let Some(place) = course() else { return };
    place
        .write("wordy.py", "print(f'The sum is {sum(map(int, input().split()))}.')")
        .write("all.py", "print(3, 9090, 0)");
    place.run("test wordy.py -p problems/sum", 1).has("--compare numbers");
    place.expect("test wordy.py -p problems/sum --compare numbers", "AC");
    place.expect("test all.py -p problems/sum --compare numbers", "WA");
}

#[test]
fn a_problem_has_points_and_hints_and_its_reference_is_run_first() {
    let Some(place) = course() else { return };
    let settings =
        "points = 20\nscore_samples = false\nreference = 'ref.py'\n[hints]\n'*-b' = 'Try negative numbers.'\n";
    place.write("problems/sum/problem.toml", settings).write("problems/sum/ref.py", SUM);
    place
        .write("students/ann/sum.py", "print(sum(abs(int(x)) for x in input().split()))")
        .write("students/bo/sum.py", "print(3)");
    place.write("students/cy/sum.py", SUM);
    let command = "class students --problems problems/sum --out out --partial-credit";
    place.run(command, 0).lacks("Check this");
    assert_eq!(grades(&place)[1..], ["ann,10,10", "bo,0,0", "cy,20,20"]);
    Said(place.read("out/feedback/ann.txt")).has("Try negative numbers.").lacks("tricky").lacks("-5");

    place.write("problems/sum/tests/tricky-a.out", "9091\n");
    place
        .run(&format!("{command} -q"), 2)
        .has("Check this")
        .has("the reference ref.py fails tricky-a (WA), so this problem has no grades");
    assert_eq!(grades(&place)[1..], ["ann,JE,JE", "bo,JE,JE", "cy,JE,JE"]);
    Said(place.read("out/report.html")).has("the reference ref.py fails");
    place.write("roster.csv", "name\nann\nbo\ncy\ndi\n").run(&format!("{command} --roster roster.csv"), 2);
    assert_eq!(import(&place)[1..], ["ann,", "bo,", "cy,", "di,"]);
    place.write("problems/sum/ref.py", "def").run(command, 2).has("does not compile");
}

#[test]
fn overrides_apply_on_every_run() {
    let Some(place) = course() else { return };
    place.write("students/ann/sum.py", MAX).write("students/ann/sum_v2.py", SUM).write("students/bo_7_100_sum.py", MAX);
    place.write("students/cy.7z", "").write("mail/late.py", MAX);
    place.run(CLASS, 0).has("needed for 2 students").has("the `file` column of --overrides");
    Said(place.read("out/feedback/ann.txt")).has("not all graded yet");

    let table = "Student;Problem;Points;Comment;File\nANN;sum;;;sum_v2.py\n7;sum;12,5;<b>Close;\n\ncy;sum;0;;\ncy;Two Max;;;mail/late.py\n";
    let command = format!("{CLASS} --overrides changes.csv");
    place.write("changes.csv", table).run(&command, 0).lacks("decision").has("These grades have changed");
    place.run(CLASS, 0).has("No grade has changed");
    assert_eq!(grades(&place)[1..], ["ann,100,0,100", "bo,12.5,0,12.5", "cy,0,100,100"]);
    assert_eq!(results(&place, "out")[2]["override"]["judged_score"], 0);
    Said(place.read("out/feedback/bo.txt")).has("set the points to 12.5, in place of 0").has("<b>Close");
    Said(place.read("out/report.html")).lacks("<b>Close").has("\\u003cb>Close");

    for (row, message) in [
        ("anne,sum,1", "did you mean `ann`?"),
        ("ann,product,1", "the problems are sum, two-max"),
        ("ann,sum,ten", "`ten` is not a number"),
        ("ann,sum,1,5", "more cells than the header"),
        ("ann,sum,1\nann,sum,2", "an earlier row says otherwise"),
    ] {
        place
            .write("changes.csv", format!("student,problem,points\n\n{row}\n"))
            .run(&command, 2)
            .has(message)
            .has("changes.csv:");
    }
    place.run(&format!("{CLASS} --forget overrides"), 0).has("overrides is now off");
    assert_eq!(grades(&place)[1], "ann,?,0,?");
}

#[test]
fn advice_to_compare_more_leniently_shows_who_printed_what() {
    let Some(place) = course() else { return };
    place.write("problems/sum/tests/sample.in", "2 1\n").write("problems/sum/tests/sample.out", "1 2\n");
    place.write("students/ann/sum.py", "print(input())").write("students/bo/sum.py", "print(*input().split())");
    place.run(ONE_PROBLEM, 0).has("would accept: ann, bo").has("ann printed `2 1` for `1 2`");
}

#[test]
fn the_teacher_is_told_when_students_would_see_no_test() {
    let Some(place) = course() else { return };
    place.write("students/ann/sum.py", SUM).run(ONE_PROBLEM, 0).lacks("is a sample");
    for end in ["in", "out"] {
        std::fs::remove_file(place.path(&format!("problems/sum/tests/sample.{end}"))).unwrap();
    }
    place.run(ONE_PROBLEM, 0).has("no test of sum is a sample");
}

#[test]
fn nobody_gets_full_marks_from_some_of_the_tests() {
    let Some(place) = course() else { return };
    let command = "class students --problems problems/sum --out out";
    place.write("students/ann/sum.py", "print(3)").write("problems/sum/year-2019/9.in", "4 4\n");
    place.write("problems/sum/year-2019/9.out", "8\n").run(command, 2).has("year-2019").has("nobody was graded");
    let groups = "ignore = 'year-*'\n[[groups]]\nname = 'all'\npoints = 100\ntests = ['sample']\n";
    place.write("problems/sum/problem.toml", groups).run(command, 2).has("in no group").has("tricky-a");
    assert!(!place.path("out/grades.csv").exists());
}

#[test]
fn a_run_that_was_killed_among_its_files_is_finished_by_the_next() {
    let Some(place) = course() else { return };
    let command = "class students --problems problems/sum --out out --roster roster.csv";
    place.write("roster.csv", "Name,Grade\nann,\n").write("students/ann/sum.py", "print(3)").run(command, 0);
    let old_manifest = place.read("out/.written.json");
    place.write("students/ann/sum.py", SUM).run(command, 0);
    let import = place.read("out/import.csv");
    // This is the state just before the last file is put in place.
    place.write("out/.writing.json", place.read("out/.written.json")).write("out/.written.json", old_manifest);
    std::fs::remove_file(place.path("out/import.csv")).unwrap();
    place.write("students/ann/sum.py", format!("{SUM}\n")).run(command, 0).has("cut off").lacks(".bak");
    assert_eq!(place.read("out/import.csv"), import);
    place.run(command, 0).lacks("cut off");
}
