//! A course site's download is graded as it is.

use crate::class::{CLASS, MAX, ONE_PROBLEM, SUM, course, grades, import, results};
use crate::support::*;

#[test]
fn a_program_is_all_of_a_students_files_whatever_the_site_calls_them() {
    let Some(place) = course().filter(|_| has("gcc") && has("javac")) else { return };
    let java_main = "public class Main { public static void main(String[] a) { var s = new java.util.Scanner(System.in);\n\
                     System.out.println(Sum.of(s.nextInt(), s.nextInt())); } }";
    let java_sum = "public class Sum { static int of(int a, int b) { return a + b; } }";
    let c_main = "#include <stdio.h>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    for (name, source) in [
        ("java_1_100_Main-2.java", java_main),
        ("java_1_101_Sum.java", &java_sum.replace('+', "-")),
        ("java_1_102_Sum-1.java", java_sum),
        ("java_1_103_SumTest.java", "public class SumTest { public static void main(String[] a) { Sum.of(1, 2); } }"),
        ("c_2_200_sum.c", c_main),
        ("c_2_201_add-1.h", "int add(int, int);"),
        ("c_2_202_add.c", "int add(int a, int b) { return a + b; }"),
        ("python_3_300_sum-1.py", "from adding import add\nprint(add(input()))\n"),
        ("python_3_301_adding.py", "def add(line):\n    return sum(map(int, line.split()))\n"),
        ("python_3_302_test_sum.py", "import unittest\nunittest.main()\n"),
        ("crash_4_400_sum.py", "import helper\n"),
        ("crash_4_401_helper.py", "print(1 / 0)\n"),
        ("package/sum/src/app/Main.java", &format!("package app; import lib.Sum; {java_main}")),
        ("package/sum/src/lib/Sum.java", &format!("package lib; {}", java_sum.replace("static", "public static"))),
    ] {
        place.write(&format!("students/{name}"), source);
    }
    place.run(&format!("{ONE_PROBLEM} --sources"), 0).lacks("decision");
    assert_eq!(grades(&place)[1..], ["c,100,100", "crash,0,0", "java,100,100", "package,100,100", "python,100,100"]);
    assert_eq!(place.read("out/sources/sum/java/Sum.java"), java_sum);
    assert!(place.path("out/sources/sum/package/lib/Sum.java").exists());
    assert!(!place.path("out/sources/sum/python/test_sum.py").exists());
    Said(place.read("out/feedback/crash.txt")).has("helper.py").lacks(place.cache().to_str().unwrap());
    place.run("class --out out --forget sources", 0);
    assert!(!place.path("out/sources").exists());
}

#[test]
fn feedback_hides_the_cache_when_a_program_prints_where_it_is() {
    let Some(place) = course() else { return };
    let cases = [
        ("beside", "open(os.path.join(os.path.dirname(__file__), 'data.txt'))", "directory: 'data.txt'; exit status 1"),
        ("here", "open(os.path.abspath('data.txt'))", "directory: './data.txt'; exit status 1"),
        ("usage", "print(sys.argv[0], os.getcwd(), os.path.dirname(__file__))", "usage/sum.py . .\n"),
    ];
    for (student, line, _) in cases {
        place.write(&format!("students/{student}/sum.py"), format!("import os, sys\n{line}\n"));
    }
    place.run(ONE_PROBLEM, 0);
    for (student, _, message) in cases {
        Said(place.read(&format!("out/feedback/{student}.txt"))).has(message).lacks(place.cache().to_str().unwrap());
    }
}

#[test]
fn the_newest_attempt_counts_and_may_be_late() {
    let Some(place) = course() else { return };
    for (name, source) in [
        ("HW_1_s_ann_Versuch_2026-03-01-09-00-00_sum.py", MAX),
        ("HW_1_s_ann_Versuch_2026-03-03-00-10-00_sum_fixed.py", SUM),
        ("HW_1_s_ann_Versuch_2026-03-03-00-10-00.txt", "Name: Ann Lee (s_ann)\n"),
        ("HW_1_s_bo_Versuch_2026-03-01-09-00-00_sum.py", SUM),
        ("HW_1_s_bo_Versuch_2026-03-01-10-00-00_sum.zip", "broken"),
        ("7-20 - Cy Wu - Mar 1, 2026 1100 AM/sum.py", MAX),
        ("7-20 - Cy Wu - Mar 1, 2026 905 PM/sum.py", SUM),
        ("index.html", ""),
    ] {
        place.write(&format!("students/{name}"), source);
    }
    place
        .run(&format!("{ONE_PROBLEM} --due 2026-03-01 --late-penalty 10%/day"), 0)
        .has("1 came late")
        .lacks("index.html");
    assert_eq!(grades(&place)[1..], ["Cy Wu,100,100", "s_ann,80,80", "s_bo,?,?"]);
    assert_eq!(column(&results(&place, "out"), "needs_decision"), ["false", "false", "true"]);
    Said(place.read("out/feedback/s_ann.txt")).has("24 hours late, which cost 20 of the points");
    place.run("class --out out --forget due", 2).has("there is no --due");
}

#[test]
fn gradescopes_export_is_read_and_its_results_are_written() {
    let Some(place) = course() else { return };
    let metadata = "---\nsubmission_5:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '011'\n    :email: ann@example.com\n  \
                    - :name: Bo Yu\n    :sid:\n    :email: bo@example.com\n  :created_at: &1 2026-03-02 04:00:00.5 Z\n  :score: 0.0\n";
    let entries = [
        ("a_export/submission_metadata.yml", metadata),
        ("a_export/submission_5/sum.py", SUM),
        ("a_export/submission_5/two-max.py", "print(2)"),
    ];
    place.zip("students", &entries);
    place.run(&format!("{CLASS} --due 2026-03-01"), 2).has("time zone");
    place.run(&format!("{CLASS} --gradescope --due '2026-03-01 23:59 -05:00'"), 0).lacks("late");
    assert_eq!(grades(&place)[1..], ["Ann Lee,100,0,100", "Bo Yu,100,0,100"]);
    let written: serde_json::Value = serde_json::from_str(&place.read("out/gradescope/Bo Yu/results.json")).unwrap();
    assert_eq!(
        (written["score"].as_f64(), column(&written["tests"], "status")),
        (Some(100.0), vec!["passed".into(), "failed".into()])
    );

    place.write("wrong.py", "print(3)").run("test wrong.py -p problems/sum --gradescope results.json", 1);
    Said(place.read("results.json")).has("\"score\":0.0").has("WA on 1 hidden test").lacks("7771").lacks("tricky");
    place.run("test absent.py -p problems/sum --gradescope results.json", 2).lacks(".bak");
    Said(place.read("results.json")).lacks("\"score\"");
}

#[test]
fn moodle_gets_a_zip_of_feedback_and_tells_what_was_late() {
    let Some(place) = course() else { return };
    let roster = "Identifier,Full name,Status,Grade,Maximum grade\nParticipant 71,Ann Lee,Submitted for grading - 1 day 2 hours late - ,,10.00\n";
    place.write("students/Ann Lee_71_assignsubmission_file/sum.py", SUM).write("roster.csv", roster);
    place.write("students/Ann Lee_71_assignsubmission_onlinetext/onlinetext.html", "hello");
    place.run(&format!("{ONE_PROBLEM} --roster roster.csv --late-penalty 10%/day"), 0).has("1 student,");
    assert!(import(&place)[1].ends_with(",8,10.00"));
    let mut zip = zip::ZipArchive::new(std::fs::File::open(place.path("out/moodle-feedback.zip")).unwrap()).unwrap();
    let zipped =
        std::io::read_to_string(zip.by_name("Ann Lee_71_assignsubmission_file/feedback.txt").unwrap()).unwrap();
    assert_eq!(zipped, place.read("out/feedback/Ann Lee.txt"));

    place.write("roster.csv", format!("{roster}Participant 72,Bo Yu,Submitted for grading,,10.00\n"));
    place.run(&format!("{ONE_PROBLEM} --roster roster.csv"), 0).has("the download has none");
    assert_eq!(import(&place).len(), 2);
    place.write("late/Bo Yu_72_assignsubmission_file/sum.py", SUM);
    place.write("roster.csv", format!("{roster}Participant 72,Bo Yu,No submission,,10.00\n"));
    place.run("class late --out out", 2).has("this worksheet is older than the work of Bo Yu");
    place.write("roster.csv", roster).run("class --out out", 0);
    place
        .write("later/Ann Lee_71_assignsubmission_file/sum.py", MAX)
        .run("class later --out out", 2)
        .has("work of Ann Lee");
    place.run("class --out out --forget roster", 0).has("nothing is marked as late");
}

#[test]
fn a_later_upload_with_the_wrong_name_needs_a_decision() {
    let Some(place) = course().filter(|_| has("gcc")) else { return };
    for (student, later) in [("ann", "main.py"), ("bo", "sum.py.txt")] {
        place.write(&format!("students/HW_{student}_attempt_2026-03-01-09-00-00_sum.py"), MAX);
        place.write(&format!("students/HW_{student}_attempt_2026-03-01-10-00-00_{later}"), SUM);
    }
    place.write("students/HW_cy_attempt_2026-03-01-09-00-00_sum.c", "int add(void); int main() { return add(); }");
    place.run(ONE_PROBLEM, 0).has("came in later");
    assert_eq!(column(&results(&place, "out"), "needs_decision"), ["true", "true", "false"]);
    Said(place.read("out/feedback/cy.txt")).has("undefined reference").lacks(place.cache().to_str().unwrap());
    place.write("changes.csv", "student,problem,file\nann,sum,main.py\nbo,sum,sum.py.txt\n");
    place.run(&format!("{ONE_PROBLEM} --overrides changes.csv --sources"), 0);
    assert_eq!(grades(&place)[1..], ["ann,100,100", "bo,100,100", "cy,0,0"]);
    assert!(place.path("out/sources/sum/cy/sum.c").exists());
}

#[test]
fn a_number_that_another_file_mentions_is_not_canvass() {
    let Some(place) = course().filter(|_| has("gcc")) else { return };
    let main = "#include <stdio.h>\n#include \"part-1.h\"\n#include \"part-2.h\"\n\
                int main() { int a, b; scanf(\"%d %d\", &a, &b); show(add(a, b)); }";
    place.write("students/ann_1_100_sum-1.c", main);
    place.write("students/ann_1_101_part-1.h", "int add(int a, int b) { return a + b; }");
    place.write("students/ann_1_102_part-2.h", "void show(int a) { printf(\"%d\\n\", a); }");
    place.run(ONE_PROBLEM, 0);
    assert_eq!(grades(&place)[1..], ["ann,100,100"]);
}

#[test]
fn clones_of_github_classroom_and_attempts_of_vpl_are_matched() {
    let Some(place) = course() else { return };
    let roster = "identifier,github_username,github_id,name\nAnn Lee,a-lee,1,\nBo Yu,lee,2,bo\nCy Wu,,,\n";
    place
        .write("students/week-1-a-lee/sum.py", SUM)
        .write("students/week-1-lee/sum.py", MAX)
        .write("roster.csv", roster);
    place.run(&format!("{ONE_PROBLEM} --roster roster.csv"), 0);
    assert_eq!(import(&place), ["identifier,github_username,grade", "Ann Lee,a-lee,100", "Bo Yu,lee,0", "Cy Wu,,0"]);

    place.write("vpl/Yu Bo 41 byu/2026-03-01-09-00-00/sum.py", "print(3)");
    place.write("vpl/Yu Bo 41 byu/2026-03-01-12-00-00/sum.py", SUM);
    place.write("vpl/Yu Bo 41 byu/2026-03-01-12-00-00.ceg/execution.txt", "").run("class vpl --out out", 0);
    assert_eq!(grades(&place)[1..], ["Ann Lee,100,100", "Bo Yu,100,100", "Cy Wu,0,0"]);
}
