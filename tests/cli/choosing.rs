//! Which problem a submission is for.

use crate::support::*;

fn picked(place: &Place, file: &str, flags: &str) -> String {
    place.write(file, SUM_SH).result(&format!("test {} {flags}", shell_words::quote(file)))["problem"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn add_problem(place: &Place, folder: &str, alias: &str) {
    place
        .write(&format!("{folder}/problem.toml"), format!("aliases = [{alias}]"))
        .write(&format!("{folder}/tests/1.in"), "1 2")
        .write(&format!("{folder}/tests/1.out"), "3");
}

#[test]
fn names_and_places_tell_the_problem() {
    let place = Place::new();
    add_problem(&place, "problems/sum", "1000");
    add_problem(&place, "../library/far", "'1001'");
    place
        .write("grader.toml", "libraries = ['../library']")
        .write("plain/test/1.in", "")
        .write("plain/test/1.out", "")
        .write("flat/1.in", "")
        .write("flat/1.out", "");
    for (file, flags, problem) in [
        ("problems/sum/solutions/17485", "", "sum"),
        ("17485", "", "moon-trip"),
        ("boj_2342", "", "ddr"),
        ("boj1000_v2", "", "sum"),
        ("moon_trip_small-fast", "", "moon-trip-small"),
        ("백준/Gold/17485.\u{2005}진우의\u{2005}달/Main", "", "moon-trip"),
        ("1001", "", "far"),
        ("plain/a", "", "test"),
        ("flat/a", "", "flat"),
        ("17485", "-p 1000", "sum"),
        ("a", "-p DDR", "ddr"),
        ("a", "-p problems/sum/problem.toml", "sum"),
        ("a", "-p plain", "test"),
    ] {
        assert_eq!(picked(&place, file, flags), problem, "{file} {flags}");
    }
    add_problem(&place, "problems/mine", "17485");
    assert_eq!(picked(&place, "17485", ""), "mine");
}

#[test]
fn doubt_is_an_error() {
    let place = Place::new();
    place.write("17485_2342", SUM_SH).run("test 17485_2342", 2).has("ddr, moon-trip");
    place.write("174850", SUM_SH).run("test 174850", 2).has("cannot tell which problem");
    place.run("test 174850 -p moontrip", 2).has("did you mean `moon-trip`");
}

#[test]
fn a_command_gets_absolute_paths_and_no_shell() {
    let place = Place::with_sum_test();
    place.write("my sum.txt", "read a b; echo $((a + b))").expect("test -c \"sh 'my sum.txt'\"", "AC");
    place.run("test -c 'echo $HOME'", 1).has("got $HOME");
}
