//! Files that cannot be read or written. Root can read them all, so CI runs these as an ordinary user too.

use crate::support::*;

/// What an ordinary user gets, or 0 for root.
fn status_unless_root(status: i32) -> i32 {
    if rustix::process::geteuid().is_root() { 0 } else { status }
}

#[test]
fn an_unreadable_test_or_folder_is_an_error_and_no_verdict() {
    let place = Place::with_sum_test();
    place.write("tests/more/2.in", "2 2\n").write("tests/more/2.out", "4\n").write("sum", SUM_SH);
    for (path, mode) in [("tests/more", 0o755), ("tests/1.in", 0o644), ("tests/1.out", 0o644)] {
        place.chmod(path, 0);
        let said = place.run("test sum", status_unless_root(2));
        place.chmod(path, mode);
        said.has(if status_unless_root(2) == 2 { "Permission denied" } else { "2 of 2" }).lacks("WA");
    }
}

#[test]
fn an_unreadable_folder_does_not_hide_its_neighbours() {
    let place = Place::new();
    place.write("open/problem.toml", "").write("shut/inner/problem.toml", "").chmod("shut", 0);
    let said = place.run("list", status_unless_root(2));
    place.chmod("shut", 0o755);
    said.has("open").has(if status_unless_root(2) == 2 { "shut: cannot read" } else { "inner" });
}

#[test]
fn regen_changes_nothing_unless_it_can_write_everything() {
    let place = Place::new();
    place
        .write("problem.toml", "reference = 'sum'")
        .write("sum", SUM_SH)
        .write("tests/1.in", "1 2\n")
        .write("tests/1.out", "old\n")
        .write("tests/z/2.in", "2 2\n");
    place.chmod("tests/z", 0o555);
    place.run("regen", status_unless_root(2));
    place.chmod("tests/z", 0o755);
    assert_eq!(place.read("tests/1.out"), if status_unless_root(2) == 2 { "old\n" } else { "3\n" });
}
