//! The problems in the repository and in the binary.

use crate::support::*;

#[test]
fn every_bundled_solution_gets_its_expected_verdict() {
    let place = Place::new();
    place.run("init .", 0);
    let output = place.command("run --format json").output().unwrap();
    let document: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    for result in document["results"].as_array().unwrap() {
        assert!(
            result["as_expected"] == true
                || !(has_toolchain_for(result["submission"].as_str().unwrap()) && has("python3")),
            "{result}"
        );
    }
    assert!(output.status.success(), "{}", document["diagnostics"]);
    let verdicts = column(&document["results"], "verdict");
    assert!(["AC", "WA", "TLE"].iter().all(|verdict| verdicts.contains(&(*verdict).to_owned())));
    assert_eq!(
        column(&document["diagnostics"], "message")
            .iter()
            .filter(|message| !message.contains("not installed") && !message.contains("time limit"))
            .count(),
        0,
        "{}",
        document["diagnostics"]
    );
}

#[test]
fn the_binary_alone_judges_and_regenerates_them() {
    let mut place = Place::new();
    place.set("PATH", "").run("init .", 0);
    place.run("regen --check", 0).lacks("would change");
    place.run("run", 0).has("skipped (").has("ddr solutions/table.kt").has("builtin:moon-trip");
}

#[test]
fn init_replaces_nothing() {
    let place = Place::new();
    place.run("init here", 0);
    place.run("init here", 0).has("0 files");
    place.write("here/problems/ddr/problem.toml", "title = 'mine'").run("init here", 2).has("would be replaced");
    assert_eq!(place.read("here/problems/ddr/problem.toml"), "title = 'mine'");
}

#[test]
fn the_tests_catch_near_misses() {
    if !has("rustc") {
        return;
    }
    let moon = include_str!("../../problems/moon-trip/solutions/two_rows.rs");
    let ddr = include_str!("../../problems/ddr/solutions/other_foot.rs");
    let both: &[&str] = &["17484", "17485"];
    let place = Place::new();
    for (problems, source, right, wrong) in [
        (both, moon, "column > 0", "column > 1"),
        (both, moon, "column + 1 < m", "column + 2 < m"),
        (both, moon, "above[0..m]", "above[1..m]"),
        (both, moon, "above[0..m]", "above[0..m - 1]"),
        (both, moon, "above[column - 1][1].min(", "above[column - 1][0].min(above[column - 1][1]).min("),
        (both, moon, "above[column][0].min(", "above[column][1].min(above[column][0]).min("),
        (both, moon, "above[column + 1][0].min(", "above[column + 1][2].min(above[column + 1][0]).min("),
        (&["17485"], moon, "1_000_000_000", "65_535"),
        (&["17485"], moon, "for column in 0..m", "for column in 0..m.min(999)"),
        (&["2342"], ddr, "[1, 3, 4, 3]", "[1, 3, 4, 4]"),
        (&["2342"], ddr, "[1, 3, 4, 3]", "[1, 3, 3, 3]"),
        (&["2342"], ddr, "1_000_000_000", "200_000"),
        (&["2342"], ddr, "for pad in steps", "for pad in steps.into_iter().take(99_998)"),
    ] {
        assert!(source.contains(right));
        for problem in problems {
            let result =
                place.write("miss.rs", source.replace(right, wrong)).result(&format!("test miss.rs -p {problem}"));
            assert_eq!(result["verdict"], "WA", "{problem}: {wrong}");
        }
    }
}
