//! A course site's download is graded, and the grades go back into its gradebook.

use crate::class::{CLASS, MAX, SUM, course, grades, results};
use crate::support::*;

const ONE_PROBLEM: &str = "class students --problems problems/sum --out out";
const CANVAS: &str = "Student,ID,SIS User ID,Section,Quiz (7),Week 1 (8),Current Score\n\
                      \"    Points Possible\",,,,5.5,10,(read only)\n\
                      \"Lee, Ann\",11,a1,A,2.5,,\n\"Lee, Ann\",12,a2,A,3,,\n\"Wu, Cy\",13,a3,A,,,\n\
                      \"Öz, Di\",14,a4,A,1,EX,\n\"=1+1, Ed\",15,a5,A,,,\n\"Student, Test\",99,,A,,,\n";

fn import(place: &Place) -> Vec<String> {
    place.read("out/import.csv").trim_start_matches('\u{feff}').lines().map(str::to_owned).collect()
}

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
    place.run(ONE_PROBLEM, 0);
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
    assert_eq!(grades(&place)[1..], ["Cy Wu,100,100", "s_ann,80,80", "s_bo,0,0"]);
    assert_eq!(column(&results(&place, "out"), "needs_decision"), ["false", "false", "true"]);
    Said(place.read("out/feedback/s_ann.txt")).has("24 hours late, which cost 20 of the points");
    place.run(&format!("{ONE_PROBLEM} --late-penalty 10%"), 0).has("there is no --due");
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
fn canvas_gets_its_own_gradebook_back_even_after_excel() {
    let Some(place) = course() else { return };
    for (name, source) in
        [("leeann_11_900_sum.py", SUM), ("leeann_11_901_two-max.py", MAX), ("leeann_LATE_12_902_sum.py", SUM)]
    {
        place.write(&format!("students/{name}"), source);
    }
    place.write("students/ed_15_903_sum.rar", "").write("students/gone_77_904_sum.py", SUM).write("roster.csv", CANVAS);
    let command = format!("{CLASS} --roster roster.csv --late-penalty 50%");
    place
        .run(&command, 0)
        .has("get 0: Wu, Cy")
        .has("Öz, Di (EX)")
        .has("lacks their grades: gone")
        .has("`Week 1 (8)`, out of 10");
    let expected = [
        "\"Lee, Ann\",11,a1,A,2.5,10,",
        "\"Lee, Ann\",12,a2,A,3,2.5,",
        "\"Wu, Cy\",13,a3,A,,0,",
        "\"Öz, Di\",14,a4,A,1,EX,",
        "\"'=1+1, Ed\",15,a5,A,,,",
        "\"Student, Test\",99,,A,,,",
    ];
    assert_eq!(import(&place)[2..], expected);

    let clean = place.read("out/import.csv");
    let from_excel =
        CANVAS.replace(", ", "|").replace(',', ";").replace('|', ", ").replace(".5", ",5").replace('\n', "\r\n;;;\r\n");
    place.write("roster.csv", format!("\u{feff}My course\r\n{from_excel}")).run(&command, 0);
    assert_eq!(place.read("out/import.csv"), clean);

    place.write("roster.csv", CANVAS.replace("EX", "4"));
    place.run(&command, 2).has("`Quiz (7)`, `Week 1 (8)`").has("--column");
    place.run(&format!("{command} --column quiz"), 0);
    assert_eq!(import(&place)[2], "\"Lee, Ann\",11,a1,A,5.5,,");
    place.write("roster.csv", "Student,ID,Section,Week 1 (8)\nSomeone Else,5,A,\n");
    place.run(&command, 2).has("none of the students");
}

#[test]
fn each_other_roster_is_filled_in() {
    let Some(place) = course() else { return };
    for (entry, roster, ann, absent) in [
        (
            "Ann Lee_71_assignsubmission_file_/sum.py",
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung\nTeilnehmer/in71,Ann Lee,x,,\"20,00\"\nTeilnehmer/in72,Bo,x,,\"20,00\"\n",
            "Teilnehmer/in71,Ann Lee,x,20,\"20,00\"",
            "Teilnehmer/in72,Bo,x,0,\"20,00\"",
        ),
        (
            "Lab_alee_attempt_2026-03-01-09-00-00_sum.py",
            "Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 9 Score] |1\tLab [Total Pts: 9 Score] |2\nLee\tAnn\talee\t\t\nYu\tBo\tbyu\t\t\n",
            "Lee,Ann,alee,,9",
            "Yu,Bo,byu,,0",
        ),
        (
            "2-20 - Ann Lee - Mar 1, 2026 905 PM - sum.py",
            "OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:8 Weight:5>,End-of-Line Indicator\n#1,Lee,Ann,,#\n#2,Yu,Bo,,#\n",
            "#1,Lee,Ann,8,#",
            "#2,Yu,Bo,0,#",
        ),
        ("20260001_ann/sum.py", "학번,이름\n20260001,이안\n20260002,유보\n", "20260001,이안,100", "20260002,유보,0"),
        ("Lee Ann/sum.py", "Ann Lee\n\nBo Yu\n", "Ann Lee,100", "Bo Yu,0"),
    ] {
        let _ = [place.path("students"), place.path("out")].map(std::fs::remove_dir_all);
        place.write(&format!("students/{entry}"), SUM).write("roster.csv", roster);
        place.run(&format!("{ONE_PROBLEM} --roster roster.csv"), 0);
        assert_eq!(import(&place)[1..], [ann, absent]);
    }
    place
        .write("students/Bo Yuu/sum.py", SUM)
        .run(&format!("{ONE_PROBLEM} --roster roster.csv"), 0)
        .has("Bo Yu (perhaps Bo Yuu)");
    assert_eq!(import(&place)[2], "Bo Yu,");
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
    assert!(import(&place)[2].ends_with("grading,,10.00"));
    place.run(&format!("{ONE_PROBLEM} --late-penalty 10%"), 0).has("nothing is marked as late");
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
fn a_roster_with_moved_columns_is_scaled_and_one_without_a_maximum_says_so() {
    let Some(place) = course() else { return };
    let roster = "Week 1 (8),Section,SIS User ID,ID,Student\n1.05E+01,,,,Points Possible\n,A,a1,11,\"Lee, Ann\"\n";
    place.write("students/leeann_11_100_sum.py", SUM).write("roster.csv", roster);
    let line = format!("{ONE_PROBLEM} --roster roster.csv");
    place.run(&line, 0).lacks("warning");
    assert_eq!(import(&place)[2], "10.5,A,a1,11,\"Lee, Ann\"");
    place.write("roster.csv", roster.replace("1.05E+01", "n/a")).run(&line, 0).has("the grades are not scaled");
}
