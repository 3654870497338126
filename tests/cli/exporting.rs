//! `grader export`. A package is checked by judging it, and `.ci/check_export.py` also gives some to problemtools.

use crate::support::*;

const INPUT: &str = "[input]\nformat = 'a b'\nconstraints = '1 <= a, b <= 9'\n";
const VERSIONS: [&str; 2] = ["legacy", "2025-09"];
const GROUPS: &str = "[[groups]]\nname = 'small'\npoints = 30\nwhere = 'a <= 4'\n\
                      [[groups]]\nname = 'large'\npoints = 70\ntests = ['2']\nwhere = 'a >= 5'\ndepends = ['small']\n";

fn problem(keys: &str, tables: &str) -> Option<Place> {
    let place = has("python3").then(Place::new)?;
    place.write("p/problem.toml", format!("reference = 'sum.py'\n{keys}\n{INPUT}{tables}"));
    place.write("p/statement.md", "# Sum\n\nAdd.\n");
    for (name, text) in [("sample-1.in", "1 1\n"), ("1.in", "1 2\n"), ("2.in", "8 9\n")] {
        place.write(&format!("p/tests/{name}"), text);
    }
    for (name, sum) in [("sum", "a + b"), ("small", "min(a + b, 9)"), ("more", "a + b + 1"), ("zero", "0")] {
        place.write(&format!("p/{name}.py"), format!("a, b = map(int, input().split())\nprint({sum})\n"));
    }
    Some(place)
}

/// Returns the verdict and the score of each solution, by its file's name.
fn results(place: &Place, path: &str) -> Vec<String> {
    let results = &place.json(&format!("run {path}"), 0)["results"];
    let [names, verdicts, scores] = ["submission", "verdict", "score"].map(|field| column(results, field));
    let line = |at: usize| format!("{} {} {}", names[at].rsplit('/').next().unwrap(), verdicts[at], scores[at]);
    let mut lines: Vec<String> = (0..names.len()).map(line).collect();
    lines.retain(|line| !line.starts_with("sets_time_limit."));
    lines.sort();
    lines
}

#[track_caller]
fn reads_back_the_same(place: &Place) {
    let original = results(place, "p");
    for version in VERSIONS {
        place.run(&format!("export p --to kattis --format-version {version} --out out --force"), 0).lacks("warning");
        assert_eq!(results(place, "out"), original, "{version}");
    }
}

#[test]
fn groups_and_their_dependencies_keep_their_scores() {
    let solutions = "[solutions]\n'small.py' = { score = 30 }\n'zero.py' = 'WA'\n'large.py' = { score = 0 }\n";
    let Some(place) = problem("", &format!("{solutions}{GROUPS}")) else { return };
    reads_back_the_same(place.write("p/large.py", "print(17)\n"));
    place.write("out/data/secret/1-small/9.in", "5 5\n").run("validate -p out", 1).has("a <= 4");
    assert!(place.path("out/data/secret/2-large/2-1.in").is_symlink());
    place.run("export p --to domjudge --out d", 2).has("[[groups]] for DOMjudge").has("--pass-fail");
    place.run("export p --to domjudge --out d --pass-fail", 0).has("wrong_answer/small.py");
}

#[test]
fn checkers_of_every_protocol_give_their_partial_scores() {
    let start = "import sys\nnumber = lambda place: int(open(sys.argv[place]).read())\n";
    let checkers = [
        (
            "testlib",
            "d = number(2) - number(3)\nprint('points 0.5', file=sys.stderr)\nsys.exit({0: 0, 1: 7}.get(d, 1))",
        ),
        ("cms", "print({0: 1.0, 1: 0.5}.get(number(3) - number(2), 0))"),
        (
            "kattis",
            "d = int(input()) - number(2)\nif d == 1: open(sys.argv[3] + 'score.txt', 'w').write('0.5')\n\
             sys.exit(42 if d in (0, 1) else 43)",
        ),
    ];
    for (protocol, body) in checkers {
        let keys = format!("checker = {{ program = 'check.py', protocol = '{protocol}', args = [\"a 'b\"] }}");
        let solutions = "[solutions]\n'more.py' = { score = 50 }\n'zero.py' = 'WA'\n";
        let Some(place) = problem(&keys, &format!("{solutions}{GROUPS}")) else { return };
        reads_back_the_same(place.write("p/check.py", format!("{start}assert sys.argv[4] == \"a 'b\"\n{body}\n")));
        place.run("export p --to domjudge --out d --pass-fail", 0).has("wrong_answer/more.py");
        place.expect("test p/more.py -p d", "WA");
        // The checker crashes on a word, and that is not the submission's fault in the package either.
        place.write("word.py", "print('x')\n").expect("test word.py -p d", "JE");
    }
}

#[test]
fn a_testlib_interactor_reports_to_its_checker_and_validators_are_built() {
    let keys = "interactor = 'talk.c'\nchecker = 'check.py'\nvalidator = 'valid.cpp'";
    let Some(place) = problem(keys, "[solutions]\n'small.py' = 'WA'\n").filter(|_| has("g++")) else { return };
    let talk = "#include <stdio.h>\nint main(int n, char **files) { int a, b;\n\
                if (fscanf(fopen(files[1], \"r\"), \"%d %d\", &a, &b) != 2) return 3;\n\
                printf(\"%d %d\\n\", a, b); fflush(stdout); if (scanf(\"%d\", &a) != 1) return 2;\n\
                fprintf(fopen(files[2], \"w\"), \"%d\\n\", a); }\n";
    place.write("p/talk.c", talk).write("p/seven.h", "const int SEVEN = '7';\n");
    place.write("p/valid.cpp", "#include <cstdio>\n#include \"seven.h\"\nint main() { return getchar() == SEVEN; }\n");
    place.write("p/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n");
    reads_back_the_same(&place);
    assert_eq!(place.read("out/data/sample/1-sample-1.interaction"), "<1 1\n>2\n");
    place.run_with_input("validate -p out -", "7 1\n", 1);
    place.run_with_input("validate -p out -", "6 1\n", 0);
}

#[test]
fn limits_and_the_comparison_are_kept() {
    let keys = "title = 'A \"sum\": 100%'\ntime_limit = 1.5\nmemory_limit = 300\ntolerance = 1e-3";
    let Some(place) = problem(keys, "[solutions]\n'near.py' = 'AC'\n'zero.py' = 'WA'") else { return };
    place.write("p/sum.py", "print(sum(map(float, input().split())))\n");
    reads_back_the_same(place.write("p/near.py", "print(sum(map(float, input().split())) + 1e-5)\n"));
    for version in VERSIONS {
        place.run(&format!("export p --to kattis --format-version {version} --out out --force"), 0);
        let [own, exported] = ["p", "out"].map(|path| place.json(&format!("list {path}"), 0)["problems"][0].clone());
        for field in ["title", "time_limit_ms", "memory_limit_kib", "tests"] {
            assert_eq!(exported[field], own[field], "{version}");
        }
    }
}

#[test]
fn what_cannot_be_expressed_is_named_and_nothing_is_written() {
    for (keys, tables, message) in [
        ("compare = 'unordered-lines'", "", "ignores the order"),
        ("prompts = true", "", "`prompts = true`"),
        ("files = { input = 'a.in' }", "", "a named file"),
        ("validator = 'script'", "", "the validator script"),
        ("", "[solutions]\n'zero.py' = 'AC'", "zero.py: expected AC, got WA"),
    ] {
        let Some(place) = problem(keys, tables) else { return };
        place.write("p/script", "#!/bin/sh\n").run("export p --to kattis --out out", 2).has(message);
        assert!(!place.path("out").exists());
    }
}

#[test]
fn what_must_be_refused_is_exported_only_if_it_is() {
    let entries = "[[refuse]]\ninput = '0 1'\n[[refuse]]\ninput = '2 2'\noutput = '5'\n";
    let (Some(place), line) = (problem("", entries), "export p --to kattis --format-version 2025-09 --out out") else {
        return;
    };
    place.run(line, 0);
    assert_eq!(
        ["input/1.in", "output/2.ans"].map(|it| place.read(&format!("out/data/invalid_{it}"))),
        ["0 1\n", "4\n"]
    );
    problem("", &entries.replace('5', "4")).unwrap().run(line, 2).has("entry 2 is not refused");
}

#[test]
fn only_a_package_is_replaced_and_only_with_force() {
    let Some(place) = problem("", "") else { return };
    for out in ["sum", "sum.zip"] {
        place.run(&format!("export p --to kattis --out {out}"), 0);
        place.run(&format!("export p --to kattis --out {out}"), 2).has("--force");
    }
    let before = place.write("notes/a.txt", "mine").write("sum/.git/HEAD", "mine").snapshot();
    for out in ["sum", "notes", "notes/a.txt", "p", "."] {
        place.run(&format!("export p --to kattis --out {out} --force"), 2).has("choose another --out");
    }
    assert_eq!(place.snapshot(), before);

    let has_file = |name: &str| {
        zip::ZipArchive::new(std::fs::File::open(place.path("sum.zip")).unwrap()).unwrap().by_name(name).is_ok()
    };
    assert!(has_file("sum/problem.yaml") && has_file("sum/data/secret/3-2.ans"));
    place.run("export p --to domjudge --out sum.zip --force", 0);
    assert!(has_file("problem.yaml") && has_file("domjudge-problem.ini") && has_file("problem.txt"));
}

#[test]
fn a_statement_that_windows_saved_keeps_its_letters() {
    let Some(place) = problem("", "") else { return };
    let statement = "# 두 수의 합\r\n\r\n두 정수를 더해서 출력한다.\r\n";
    let utf16 = format!("\u{feff}{statement}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [encoding_rs::EUC_KR.encode(statement).0.into_owned(), utf16, format!("\u{feff}{statement}").into()] {
        place.write("p/statement.ko.md", bytes).run("export p --to kattis --out out --force", 0);
        Said(place.read("out/problem_statement/problem.ko.tex"))
            .has("{두 수의 합}")
            .has("두 정수를 더해서 출력한다.")
            .lacks("\r");
    }
}

#[test]
fn force_replaces_only_an_export_that_nobody_has_edited() {
    let Some(place) = problem("", "") else { return };
    for (file, addition) in [("problem.yaml", "license: cc0\n"), ("data/secret/notes.txt", "mine")] {
        let _ = std::fs::remove_dir_all(place.path("out"));
        place.run("export p --to domjudge --out out", 0);
        place.run("export p --to domjudge --out out --force", 0);
        let old = std::fs::read_to_string(place.path(&format!("out/{file}"))).unwrap_or_default();
        let before = place.write(&format!("out/{file}"), old + addition).snapshot();
        place.run("export p --to domjudge --out out --force", 2).has("has been edited").has("`license`");
        assert_eq!(place.snapshot(), before);
    }
    place.zip("thesis.zip", &[("problem.yaml", "name: x"), ("thesis.tex", "years of work")]);
    let before = place.snapshot();
    place.run("export p --to domjudge --out thesis.zip --force", 2);
    assert_eq!(place.snapshot(), before);
    for judge in ["kattis", "domjudge", "kattis"] {
        place.run(&format!("export p --to {judge} --out own.zip --force"), 0);
    }
}

#[test]
fn an_export_that_was_killed_between_its_renames_is_undone() {
    let Some(place) = problem("", "") else { return };
    place.run("export p --to domjudge --out out", 0);
    let before = place.snapshot();
    place.write(".grader-pending-out/new/problem.yaml", "half");
    std::fs::rename(place.path("out"), place.path(".grader-pending-out/old")).unwrap();
    place.run("export p --to domjudge --out out", 2).has("cut off").has("--force");
    assert_eq!(place.snapshot(), before);
}

#[test]
fn credits_and_attachments_come_from_the_problem_and_survive_a_second_export() {
    let keys = "title = \"No\\u007f\"\nlicence = 'CC-BY-SA 4.0'\nauthors = ['Ann', 'Bo']\nsource = 'Cup 2026'\nattachments = 'tool'";
    let Some(place) = problem(keys, "") else { return };
    place.write("p/tool/try.py", "print()\n").run("export p --to kattis --out one", 0);
    place.run("export p --to kattis --format-version 2025-09 --out two", 0);
    place.run("export one --to domjudge --out three", 0);
    for package in ["one", "two", "three"] {
        Said(place.read(&format!("{package}/problem.yaml")))
            .has("license: cc by-sa")
            .has("Bo")
            .has("Cup 2026")
            .lacks("\u{7f}");
        assert_eq!(place.read(&format!("{package}/attachments/try.py")), "print()\n");
    }
    for secret in ["tests", "sum.py", "statement.md", "copy.txt", "all.zip"] {
        let Some(place) = problem(&format!("attachments = '{secret}'"), "") else { return };
        place.write("p/copy.txt", "8 9\n").zip("p/all.zip", &[("x.in", "8 9\n")]);
        place.run("export p --to kattis --out out", 2).has("take it out of `attachments`");
    }
    let Some(place) = problem("license = 'mine'", "") else { return };
    place.run("export p --to kattis --out out", 2).has("use one of unknown, public domain");
    let Some(place) = problem("attachments = '../secret'", "") else { return };
    place.write("secret", "").run("export p --to kattis --out out", 2).has("not inside the problem's folder");
}

#[test]
fn only_what_contestants_should_see_is_published() {
    let Some(place) = problem("", "") else { return };
    place.write("p/tests/sampled_large.in", "9 9\n").write("p/my pic.png", "picture");
    place.write("p/statement.md", "# Sum\n\nAdd. <!-- use a trick --> ![](my%20pic.png)\n");
    place.run("export p --to domjudge --out out", 0).has("contestants will see: sample-1\n");
    assert_eq!(files_under(&place.path("out/data/sample")).len(), 2);
    Said(place.read("out/problem.txt") + &place.read("out/problem_statement/problem.en.tex")).lacks("trick");
    let image = files_under(&place.path("out/problem_statement")).remove(0);
    Said(place.read("out/problem_statement/problem.en.tex")).has(image.file_name().unwrap().to_str().unwrap());
    place.write("p/statement.md", "![](gone.png)").run("export p --to domjudge --out other", 2).has("gone.png");
}

#[test]
fn each_judge_gets_what_its_importer_needs() {
    let Some(place) = problem("time_limit = '3s'", "[solutions]\n'slow.py' = 'TLE'\n") else { return };
    place.write("p/slow.py", "import time\nwhile time.process_time() < 9: pass\n");
    place.run("export p --to domjudge --format-version 2025-09 --out d", 2).has("leave out --format-version");
    place.run("export p --to kattis --format-version 2025-09 --out new -t 0.3", 0);
    Said(place.read("new/problem.yaml")).has("time_limit_to_tle: 1.");

    let Some(place) = problem("time_limit = '3s'", "") else { return };
    place.run("export p --to domjudge --out d.zip", 0);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(place.path("d.zip")).unwrap()).unwrap();
    assert!(zip.by_name("submissions/accepted/").unwrap().is_dir());
    // Kattis reads no `.timelimit`, and multiplies the slowest accepted time instead.
    place.run("export p --to kattis --out old", 0);
    let number_after = |file: &str, start: &str| -> f64 {
        let text = place.read(file);
        text.split_once(start).unwrap().1.split([',', '\n']).next().unwrap().parse().unwrap()
    };
    let pace = number_after("old/submissions/accepted/sets_time_limit.py", "process_time() < ");
    assert_eq!((pace * number_after("old/problem.yaml", "time_multiplier: ")).round(), 3.0);
    let paced = place.expect("test old/submissions/accepted/sets_time_limit.py -p p", "AC");
    assert!(paced["tests"][0]["cpu_ms"].as_f64().unwrap() >= 900.0 * pace, "{paced}");
}

#[test]
fn a_contests_root_exports_every_problem() {
    let Some(place) = problem("", "") else { return };
    for file in files_under(&place.path("p")) {
        let name = file.strip_prefix(place.path("p")).unwrap().to_str().unwrap().to_owned();
        place.write(&format!("B-two/{name}"), std::fs::read(file).unwrap());
    }
    for _ in 0..2 {
        let written = place.json("export --to kattis --out packages --force -t 1", 0);
        assert_eq!(column(&written["packages"], "path"), ["packages/btwo", "packages/p"]);
    }
    place.run("export --to kattis --out all.zip", 2).has("give --out a folder");
}
