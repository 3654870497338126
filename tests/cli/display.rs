//! What people see.

use crate::support::*;

#[test]
fn a_wrong_answer_fits_one_screen_and_its_rerun_command_works() {
    for separator in ["\n", " "] {
        let place = Place::new();
        let numbers: Vec<String> = (1..=100_000).map(|number| number.to_string()).collect();
        let expected = numbers.join(separator);
        place
            .write("data/it's big.in", expected.replace("77777", "-1"))
            .write("data/it's big.out", expected)
            .write("data/ok.in", "1\n")
            .write("data/ok.out", "1\n");
        let said = place.run("test -c cat -p data -t 5", 1);
        said.has(if separator == " " { "line 1, token 77777" } else { "line 77777, token 1" })
            .has("expected 77777, got -1")
            .has("77776")
            .has("77778")
            .lacks("\x1b");
        assert!(said.0.lines().count() <= 24 && said.0.lines().all(|line| line.chars().count() <= 100), "{}", said.0);
        let rerun = said.0.lines().find_map(|line| line.split_once("rerun    grader ")).unwrap().1;
        place.run(rerun, 1).has("0 of 1 test passed").has("5 s");
    }
}

#[test]
fn a_crash_shows_the_end_of_stderr() {
    let place = Place::with_sum_test();
    let said = place.write("noisy", "#!/bin/sh\nseq 100000 >&2\nexit 3\n").run("test noisy", 1);
    said.has("exit status 3").has("100000").has("input    1 2").lacks("99000");
    assert!(said.0.lines().count() <= 24);
}

#[test]
fn escape_codes_never_reach_the_terminal() {
    let place = Place::new();
    place
        .write("p\x1b[5m/problem.toml", "title = \"\\u001b[5m\"")
        .write("p\x1b[5m/tests/\x1b[5m.in", "\x1b[5m")
        .write("p\x1b[5m/tests/\x1b[5m.out", "1");
    place
        .write("p\x1b[5m/\x1b[5m", "#!/bin/sh\ntee /dev/stderr\n")
        .write("q/problem.toml", "\"\\u001b[5m\" = 1 # \x1b[5m");
    place.run("test 'p\x1b[5m/\x1b[5m' --color always", 1).has("\\x1b[5m").has("\x1b[1m").lacks("\x1b[5m");
    place.run("list --color always", 2).has("\\x1b[5m").lacks("\x1b[5m");
}

#[test]
fn no_color_is_respected() {
    let mut place = Place::with_sum_test();
    place.set("CLICOLOR_FORCE", 1).run("test -c cat", 1).has("\x1b[");
    place.set("NO_COLOR", 1).run("test -c cat", 1).lacks("\x1b[");
}

#[test]
fn hangul_lines_up() {
    let place = Place::new();
    place
        .write("가나다라/problem.toml", "")
        .write("abcdefgh/problem.toml", "")
        .run("list", 0)
        .has("가나다라   2 s")
        .has("abcdefgh   2 s");
}
