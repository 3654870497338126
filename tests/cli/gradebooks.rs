//! The grades go back into a course site's gradebook, to the right people, and nothing else in it changes.

use crate::class::{MAX, ONE_PROBLEM, SUM, course, grades, import};

const WITH_ROSTER: &str = "class students --problems problems/sum --out out --roster roster.csv";
const AGAIN: &str = "class --out out";
const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (7),Week 1 (8),Current Score\n\
                      \"    Points Possible\",,,,,,5.5,10,(read only)\n\
                      \"Lee, Ann\",11,a1,al,A,- good names; -1 for style,2.5,,\n\"Lee, Ann\",12,a2,an,A,,3,,\n\
                      \"Wu, Çy\",13,a3,cw,A,,,,\n\"Öz, Di\",14,a4,do,A,,1,EX,\n\"=1+1, Ed\",15,a5,ed,A,,,,\n\
                      \"Ek, Flo\",16,a6,fe,A,,,,\n\"Student, Test\",99,,,A,,,,\n";

#[test]
fn canvas_gets_only_its_ids_and_our_column_even_after_excel() {
    let Some(place) = course() else { return };
    for name in ["leeann_11_900_sum.py", "leeann_LATE_12_902_sum.py", "ed_15_903_sum.py", "zdi_14_905_sum.py"] {
        place.write(&format!("students/{name}"), SUM);
    }
    place
        .write("students/ekflo_16_906_sum.rar", "")
        .write("students/gone_77_904_sum.py", SUM)
        .write("roster.csv", CANVAS);
    place
        .run(&format!("{WITH_ROSTER} --late-penalty 50% --column 'week 1'"), 0)
        .has("get 0: Wu, Çy")
        .has("Öz, Di (EX)")
        .has("has none for them: Ek, Flo")
        .has("lacks their grades: gone")
        .has("`Week 1 (8)`, out of 10");
    let expected = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (8)",
        "    Points Possible,,,,,10",
        "\"Lee, Ann\",11,a1,al,A,10",
        "\"Lee, Ann\",12,a2,an,A,5",
        "\"Wu, Çy\",13,a3,cw,A,0",
        ",15,a5,ed,A,10",
    ];
    assert_eq!(import(&place), expected);
    assert!(grades(&place).contains(&"\"Lee, Ann (12)\",50,50".to_owned()));

    let from_excel = CANVAS
        .replace("; ", " ")
        .replace(", ", "|")
        .replace(',', ";")
        .replace('|', ", ")
        .replace(".5", ",5")
        .replace('\n', "\r\n;;;\r\n");
    place.write("roster.csv", format!("\u{feff}My course\r\n{from_excel}")).run(AGAIN, 0);
    assert_eq!(import(&place), expected);
    place.write("roster.csv", "Student,ID,Section,Week 1 (8)\nPoints Possible,,,10\nSomeone Else,5,A,\n");
    place.run(AGAIN, 2).has("none of the students");
}

#[test]
fn canvass_columns_go_back_in_the_order_that_its_importer_needs() {
    let Some(place) = course() else { return };
    place.write("students/leeann_11_100_sum.py", SUM);
    for (roster, expected) in [
        (
            "Sum (8),Section,SIS User ID,ID,Student\n1.05E+01,,,,Points Possible\n,A,a1,11,\"Lee, Ann\"\n",
            ["Student,ID,Section,Sum (8)", "Points Possible,,,1.05E+01", "\"Lee, Ann\",11,A,10.5"],
        ),
        (
            "LastName,FirstName,ID,SIS Login ID,Sum (8)\n,,,,Manual Posting\nPoints Possible,,,,4\nLée,Ann,11,al,\n",
            ["LastName,FirstName,ID,SIS Login ID,Section,Sum (8)", "Points Possible,,,,,4", "Lée,Ann,11,al,,4"],
        ),
    ] {
        place.write("roster.csv", roster).run(WITH_ROSTER, 0).lacks("warning");
        assert_eq!(import(&place), expected);
    }
}

#[test]
fn a_column_that_might_be_anothers_is_never_guessed() {
    let Some(place) = course() else { return };
    place.write("students/ann_11_100_sum.py", SUM);
    for roster in [
        "Student,ID,Section,Midterm (7)\nPoints Possible,,,50\nAnn,11,A,41\n",
        "Student,ID,Section,Midterm (7),Final exam (9)\nPoints Possible,,,50,50\nAnn,11,A,41,\n",
        "Student,ID,Section,Sum (7)\nPoints Possible,,,n/a\nAnn,11,A,\n",
        "Name,Total\nAnn,\n",
        "Name,Grade\nAnn,11\n",
    ] {
        place.write("roster.csv", roster).run(WITH_ROSTER, 2).has("--column");
        assert!(!place.path("out").exists());
    }
    place.run(&format!("{WITH_ROSTER} --column 'Week 1' --out-of 5"), 0);
    assert_eq!(import(&place), ["Name,Week 1", "Ann,5"]);
    place.run("class --out out --roster out/import.csv", 2).has("cannot be the roster");
}

#[test]
fn only_a_mark_that_the_grader_wrote_is_replaced() {
    let Some(place) = course() else { return };
    let roster = |marks: [&str; 3]| {
        let rows = ["Ann,1", "Bo,2", "Cy,3"].iter().zip(marks).map(|(person, mark)| format!("{person},A,{mark}\n"));
        place.write(
            "roster.csv",
            format!("Student,ID,Section,Sum (8)\nPoints Possible,,,10\n{}", rows.collect::<String>()),
        );
    };
    roster(["", "", "0"]);
    place.write("students/ann/sum.py", "print(3)").write("students/bo/sum.py", "print(3)");
    place.run(&format!("{WITH_ROSTER} --partial-credit"), 0);
    assert_eq!(import(&place)[2..], ["Ann,1,A,3.33", "Bo,2,A,3.33", "Cy,3,A,0"]);
    roster(["3.330", "7", "0"]);
    for student in ["ann", "bo", "cy"] {
        place.write(&format!("students/{student}/sum.py"), SUM);
    }
    for _ in 0..2 {
        place.run(AGAIN, 0).has("did not write: Bo (7); Cy (0)");
        assert_eq!(import(&place)[2..], ["Ann,1,A,10"]);
    }
    // The teacher goes back to a mark that the grader once wrote.
    for mark in ["10", "3.33"] {
        roster([mark, "7", "0"]);
        place.run(AGAIN, 0);
    }
    assert_eq!(import(&place).len(), 2);
}

#[test]
fn each_other_roster_is_filled_in() {
    let Some(place) = course() else { return };
    for (entry, roster, expected) in [
        (
            "Ann Lee_71_assignsubmission_file_/sum.py",
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert (Bewertung),Feedback\n\
             Teilnehmer/in71,Ann Lee,x,,\"20,00\",Ja,\"Montag, 2. März 2026, 10:15\",- gut\nTeilnehmer/in72,Bo,x,,\"20,00\",Ja,-,\n",
            [
                "ID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)",
                "Teilnehmer/in71,Ann Lee,20,\"20,00\",\"Montag, 2. März 2026, 10:15\"",
                "Teilnehmer/in72,Bo,0,\"20,00\",-",
            ],
        ),
        (
            "Lab_alee_attempt_2026-03-01-09-00-00_sum.py",
            "Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 9 Score] |1\tSum [Total Pts: 9 Score] |2\n\
             Lee\tAnn\talee\t4\tNeeds Grading\nYu\tBo\tbyu\t\t\n",
            ["Last Name,First Name,Username,Sum [Total Pts: 9 Score] |2", "Lee,Ann,alee,9", "Yu,Bo,byu,0"],
        ),
        (
            "2-20 - Ann Lee - Mar 1, 2026 905 PM - sum.py",
            "OrgDefinedId,Last Name,First Name,Sum Points Grade <Numeric MaxPoints:8 Weight:5>,Quiz Points Grade,End-of-Line Indicator\n\
             #1,Lee,Ann,,3,#\n#2,Yu,Bo,,,#\n",
            [
                "OrgDefinedId,Last Name,First Name,Sum Points Grade <Numeric MaxPoints:8 Weight:5>,End-of-Line Indicator",
                "#1,Lee,Ann,8,#",
                "#2,Yu,Bo,0,#",
            ],
        ),
        (
            "20260001_ann/sum.py",
            "학번,이름\n20260001,이안\n20260002,유보\n",
            ["\u{feff}학번,이름,grade", "20260001,이안,100", "20260002,유보,0"],
        ),
        ("Lee Ann/sum.py", "Ann Lee\n\nBo Yu\n", ["student,grade", "Ann Lee,100", "Bo Yu,0"]),
    ] {
        let _ = [place.path("students"), place.path("out")].map(std::fs::remove_dir_all);
        place.write(&format!("students/{entry}"), SUM).write("roster.csv", roster).run(WITH_ROSTER, 0);
        assert_eq!(import(&place), expected);
    }
}

#[test]
fn work_under_an_unclear_name_goes_to_nobody_and_costs_nobody_a_zero() {
    let Some(place) = course() else { return };
    let roster = "name,id\nAnn Park,1001\nBo Yu,31337\nCy Wu,1003\nDi Ek,1004\n";
    place.write("students/31337-204 - Annie Park - Mar 1, 2026 905 PM - sum.py", SUM).write("roster.csv", roster);
    place.write("students/1003_Di Ek/sum.py", SUM).write("students/Cy Wu/sum.py", MAX);
    place.run(WITH_ROSTER, 0).has("Annie Park (perhaps Ann Park)");
    assert_eq!(import(&place)[1..], ["Ann Park,1001,", "Bo Yu,31337,", "Cy Wu,1003,0", "Di Ek,1004,"]);
    assert!(grades(&place).contains(&"Ann Park,?,?".to_owned()));
    place.run("class --out out --rename 'Anie Park=Ann Park'", 2).has("did you mean `Annie Park`?");
    place.run("class --out out --rename 'annie park=Ann Park' --rename '1003_Di Ek=1004'", 0);
    assert_eq!(grades(&place)[1..], ["Ann Park,100,100", "Bo Yu,0,0", "Cy Wu,0,0", "Di Ek,100,100"]);
    place.write("mail/Bo Yu.py", SUM).run("class mail --out out", 0).has("--any-name");
    assert_eq!(import(&place)[2], "Bo Yu,31337,");
}

#[test]
fn a_moodle_team_gets_its_grade_by_the_group_column() {
    let Some(place) = course() else { return };
    place.write("students/Team Red_12_assignsubmission_file/sum.py", SUM);
    place.write("students/Team Blue_13_assignsubmission_file/sum.py", MAX);
    let rows = "Participant 11,Ann Lee,x,Team Red,,10\nParticipant 12,Bo Yu,x,Team Blue,,10\nParticipant 13,Cy Wu,x,Team Red,,10\n";
    for header in ["Identifier,Full name,Status,Group,Grade,Maximum grade", "ID,Nom,Statut,Groupe,Note,Note maximale"] {
        place.write("roster.csv", format!("{header}\n{rows}")).run(WITH_ROSTER, 0).lacks("warning");
        assert_eq!(grades(&place)[1..], ["Ann Lee,100,100", "Bo Yu,0,0", "Cy Wu,100,100"]);
        assert_eq!(
            import(&place)[1..],
            ["Participant 11,Ann Lee,10,10", "Participant 12,Bo Yu,0,10", "Participant 13,Cy Wu,10,10"]
        );
    }
    let mut zip = zip::ZipArchive::new(std::fs::File::open(place.path("out/moodle-feedback.zip")).unwrap()).unwrap();
    assert!(zip.by_name("Cy Wu_13_assignsubmission_file_/feedback.txt").is_ok());
    place.write("changes.csv", "student,points\nteam red,50\n").run("class --out out --overrides changes.csv", 0);
    assert_eq!(grades(&place)[1..], ["Ann Lee,50,50", "Bo Yu,0,0", "Cy Wu,50,50"]);

    place.write("roster.csv", "Identifier,Full name,Grade,Maximum grade\nParticipant 12,Bo Yu,,10\n");
    place.run("class --out out --forget overrides", 0).has("not clearly anyone");
    assert_eq!(import(&place).len(), 1);
}

#[test]
fn a_teammate_on_canvas_never_gets_a_zero() {
    let Some(place) = course() else { return };
    let roster =
        "Student,ID,Section,Sum (8)\nPoints Possible,,,10\n\"Reed, Ann\",1,A,\n\"Yu, Bo\",2,A,\n\"Wu, Cy\",3,A,\n";
    place.write("students/red_1_100_sum.py", SUM).write("roster.csv", roster).run(WITH_ROSTER, 0).has("--groups");
    assert_eq!(import(&place)[2..], ["\"Reed, Ann\",1,A,10"]);
    let groups = "name,canvas_user_id,user_id,login_id,sections,group_name\n\"Reed, Ann\",1,,,A,Red\n\"Yu, Bo\",2,,,A,Red\n\"Wu, Cy\",3,,,A,\n";
    place.write("groups.csv", groups).run("class --out out --groups groups.csv", 0);
    assert_eq!(import(&place)[2..], ["\"Reed, Ann\",1,A,10", "\"Yu, Bo\",2,A,10", "\"Wu, Cy\",3,A,0"]);
    place.write("changes.csv", "student,points\nBo Yu,50\n");
    place.run(&format!("{ONE_PROBLEM} --overrides changes.csv"), 0).has("their group's marks would differ");
    assert_eq!(import(&place)[2..], ["\"Wu, Cy\",3,A,0"]);
}
