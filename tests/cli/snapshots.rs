//! What users see, word for word. After a change that is meant, `INSTA_UPDATE=always cargo test snapshots` rewrites
//! the files in `snapshots/`; read their diff before you commit it.

use crate::class::{CLASS, MAX, SUM, course};
use crate::support::*;

/// Each command with what it printed and its exit status.
fn transcript(place: &Place, lines: &[&str]) -> String {
    let one = |line: &&str| {
        let output = place.command(line).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let printed = printed.replace(place.cache().to_str().unwrap(), "CACHE");
        format!(
            "$ grader {line}\n{}[exit status {}]\n\n",
            without_measurements(&printed),
            output.status.code().unwrap()
        )
    };
    lines.iter().map(one).collect()
}

fn sum_problem() -> Option<Place> {
    let place = has("python3").then(Place::new)?;
    let input = "[input]\nformat = 'A B'\nconstraints = ['1 <= A, B <= 100']\n";
    let solutions = "[solutions]\n'max.py' = 'WA'\n'crash.py' = 'AC'\n";
    place.write("problem.toml", format!("title = 'Sum'\ntime_limit = 1\nreference = 'sum.py'\n{input}{solutions}"));
    place
        .write("tests/sample.in", "1 2\n")
        .write("tests/sample.out", "3\n")
        .write("tests/2.in", "40 2\n")
        .write("tests/2.out", "42\n");
    place.write("sum.py", SUM).write("max.py", MAX).write("crash.py", "import sys\nsys.exit('no idea')\n");
    Some(place)
}

#[test]
fn help() {
    let place = Place::new();
    let commands = crate::manuals::commands(&place).into_iter().map(|command| format!("{command} --help"));
    let lines: Vec<String> = ["--help".to_owned()].into_iter().chain(commands).collect();
    insta::assert_snapshot!(transcript(&place, &lines.iter().map(String::as_str).collect::<Vec<_>>()));
}

#[test]
fn judging() {
    let Some(place) = sum_problem() else { return };
    place.write("layout.py", "print(' 3')").write("sleep.py", "import time; time.sleep(30)");
    insta::assert_snapshot!(transcript(
        &place,
        &[
            "list",
            "run",
            "test sum.py",
            "test max.py --all",
            "test crash.py",
            "test layout.py -q",
            "test sleep.py -t 0.3 -j 1",
            "test max.py --format json",
        ]
    ));
}

#[test]
fn searching() {
    let Some(place) = sum_problem() else { return };
    place.write("bad.in", "1 200\n").write("song", "1 2 2 4 0\n");
    insta::assert_snapshot!(transcript(
        &place,
        &[
            "gen --seed 7",
            "gen --largest --seed 7",
            "gen --where 'A > 100'",
            "validate",
            "validate bad.in",
            "stress max.py --seed 1 --save",
            "stress max.py --seed 1 --format json",
            "explain song -p ddr",
        ]
    ));
}

#[test]
fn making_a_problem() {
    let Some(place) = has("python3").then(Place::new) else { return };
    place.write("input", "5 6\n");
    let first =
        transcript(&place, &["new sum", "new sum", "add input -p sum", "regen sum", "init examples", "list examples"]);
    place.write("sum/tests/added-1.in", "7 7\n");
    insta::assert_snapshot!(first + &transcript(&place, &["regen sum --check", "regen sum"]));
}

#[test]
fn grading_a_class() {
    let Some(place) = course() else { return };
    place.write("students/ann/sum.py", SUM).write("students/ann/two-max.py", MAX).write("students/bo/sum.py", MAX);
    let shard =
        |number: usize| format!("class students --problems problems --out part{number} --shard {number}/2 -j 1");
    let lines = [
        format!("{CLASS} -j 1"),
        shard(1),
        shard(2),
        "merge part1".to_owned() + " --out all",
        "merge part1 part2 --out all".to_owned(),
    ];
    let printed = transcript(&place, &lines.each_ref().map(String::as_str));
    insta::assert_snapshot!(
        printed + &place.read("out/feedback/bo.txt") + &place.read("out/grades.csv").replace('\r', "")
    );
}

#[test]
fn mistakes() {
    let place = Place::new();
    let empty = transcript(&place, &["run", "test", "test nothing.py", "test -c 'a | b'"]);
    place.write("a.py", "").write("p/problem.toml", "time_limt = 1\n").write("q/problem.toml", "time_limit = 1000\n");
    insta::assert_snapshot!(
        empty + &transcript(&place, &["test a.py", "test a.py -p dr", "list p q", "stress a.py -p ddr --rounds 0"])
    );
}
