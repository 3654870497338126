use crate::support::*;

const GROUPS: &str = "
[[groups]]\nname = 'a'\npoints = 20\ntests = ['a*']
[[groups]]\nname = 'b'\npoints = 30\ntests = ['b*']
[[groups]]\nname = 'c'\npoints = 50\ntests = ['c*']\ndepends = ['a']\n";

/// Each input is the share that the checker will give it.
fn with_shares(shares: [&str; 6], solutions: &str) -> Place {
    let place = Place::new();
    place.write(
        "problem.toml",
        format!("checker = {{ program = 'check', protocol = 'cms' }}\n[solutions]\n{solutions}\n{GROUPS}"),
    );
    place.write("check", "#!/bin/sh\ncut -d' ' -f1 \"$3\"\n").write("copy", "#!/bin/sh\ncat\n");
    for (name, share) in ["a1", "a2", "b1", "b2", "c1", "c2"].into_iter().zip(shares) {
        place.write(&format!("tests/{name}.in"), format!("{share} {name}")).write(&format!("tests/{name}.out"), "1");
    }
    place
}

#[test]
fn a_failure_ends_its_group_and_those_that_depend_on_it() {
    for (shares, verdict, tests, scores) in [
        (["1"; 6], "AC", "AC AC AC AC AC AC", "20 30 50"),
        (["0", "1", "1", "1", "1", "1"], "WA", "WA SKIP AC AC SKIP SKIP", "0 30 0"),
        (["1", "1", "0", "1", "1", "1"], "WA", "AC AC WA SKIP AC AC", "20 0 50"),
        (["0.5", "0.25", "0.5", "0", "1", "1"], "PA", "PA PA PA WA AC AC", "5 0 12.5"),
    ] {
        let place = with_shares(shares, "");
        for jobs in [1, 6] {
            let result = place.expect(&format!("test copy -j {jobs}"), verdict);
            assert_eq!(
                [column(&result["tests"], "verdict").join(" "), column(&result["groups"], "score").join(" ")],
                [tests, scores]
            );
        }
        assert_eq!(column(&place.expect("test copy --all", verdict)["groups"], "score").join(" "), scores);
    }
}

#[test]
fn a_solution_can_expect_a_score_and_verdicts_by_group() {
    for (entry, status, says) in [
        ("{ score = 70, groups = { a = 'AC', b = ['WA', 'TLE'] } }", 0, "AC 20   WA 0    AC 50"),
        ("{ score = 100 }", 1, "expected a score of 100, got 70"),
        ("{ groups = { b = 'AC' } }", 1, "expected AC in group b"),
        ("{ groups = { d = 'AC' } }", 2, "no group `d`"),
    ] {
        with_shares(["1", "1", "0", "1", "1", "1"], &format!("copy = {entry}")).run("run", status).has(says);
    }
}

#[test]
fn faults_in_groups_are_explained() {
    let place = with_shares(["1"; 6], "copy = 'AC'");
    let toml = place.read("problem.toml");
    for (right, wrong, status, says) in [
        ("depends = ['a']", "depends = ['c']", 2, "depends on itself"),
        ("depends = ['a']", "depends = ['z']", 2, "no group `z`"),
        ("name = 'b'", "name = 'a'", 2, "two groups"),
        ("'b*'", "'z*'", 2, "matches no test"),
        ("'b*'", "'b1'", 0, "tests in no group earn no points: b2"),
    ] {
        place.write("problem.toml", toml.replace(right, wrong)).run("run", status).has(says);
    }
}
