//! Checks the order in which tests are scheduled and counted, and the scores that follow. No program is run here.

use std::path::Path;
use std::sync::{Arc, mpsc};

use super::Submission;
use super::queue::{Queue, Task};
use crate::base::Cancel;
use crate::judge::{PreparedProblem, Scoresheet, SkipAfter};
use crate::load::Settings;
use crate::model::{Group, Problem, Program, Scoring, SubmissionResult, Test, TestResult, Verdict};

/// Makes a problem with one test for each item of `groups_of_tests`, which lists the groups that the test is in.
fn problem(groups: Vec<Group>, groups_of_tests: &[&[usize]]) -> Problem {
    let test = |(index, groups): (usize, &&[usize])| Test {
        name: index.to_string(),
        groups: groups.to_vec(),
        ..Test::default()
    };
    let blank = Problem::new(Path::new("p"), Path::new("p"), Settings::near(&[]).unwrap().default_profile());
    Problem { groups, tests: groups_of_tests.iter().enumerate().map(test).collect(), ..blank }
}

fn group(points: f64, scoring: Scoring, depends: &[usize]) -> Group {
    Group { points, scoring, depends: depends.iter().copied().collect(), ..Group::default() }
}

fn result(index: usize, verdict: Verdict) -> TestResult {
    TestResult {
        share: f64::from(verdict == Verdict::Ac),
        ..TestResult::not_run(&index.to_string(), verdict, String::new())
    }
}

/// Records the verdicts of the tests with these indices, in the order given, and returns the overall result.
fn score(problem: &Problem, results: &[(usize, Verdict)]) -> SubmissionResult {
    let mut sheet = Scoresheet::new(problem, SkipAfter::Failure);
    let mut total = SubmissionResult::blank(problem, Verdict::Ac);
    for &(index, verdict) in results {
        sheet.record(index, result(index, verdict));
    }
    sheet.finish(&mut total);
    total
}

fn verdicts(result: &SubmissionResult) -> Vec<Verdict> {
    result.tests.iter().map(|test| test.verdict).collect()
}

fn submission() -> Submission {
    Submission::new(Arc::new(PreparedProblem::new(problem(Vec::new(), &[&[], &[], &[]]))), Program::file("a.c"))
}

#[test]
fn the_first_failure_in_test_order_decides_whichever_arrives_first() {
    let problem = problem(Vec::new(), &[&[], &[], &[]]);
    let mut results = [(0, Verdict::Ac), (1, Verdict::Wa), (2, Verdict::Tle)];
    for _ in 0..results.len() {
        results.rotate_left(1);
        let total = score(&problem, &results);
        assert_eq!((total.verdict, verdicts(&total)), (Verdict::Wa, vec![Verdict::Ac, Verdict::Wa, Verdict::Skip]));
    }
}

#[test]
fn a_failure_costs_its_group_and_the_groups_that_depend_on_it() {
    let groups =
        vec![group(10.0, Scoring::Least, &[]), group(20.0, Scoring::Least, &[0]), group(70.0, Scoring::Mean, &[])];
    let results = [(0, Verdict::Wa), (1, Verdict::Ac), (2, Verdict::Wa), (3, Verdict::Ac)];
    let total = score(&problem(groups, &[&[0], &[1], &[2], &[2]]), &results);
    assert_eq!(total.groups.iter().map(|group| group.score).collect::<Vec<_>>(), [0.0, 0.0, 35.0]);
    assert_eq!(verdicts(&total), [Verdict::Wa, Verdict::Skip, Verdict::Wa, Verdict::Ac]);
}

#[test]
fn a_submission_is_finished_only_when_its_known_results_decide_it() {
    let (submissions, (sender, receiver)) = ([submission()], mpsc::channel());
    let mut queue = Queue::new(&submissions, sender);
    assert!(matches!(queue.next_task(&Cancel::default()), Some(Task::Build(0))));
    assert!(!queue.record_known(0, vec![(1, result(1, Verdict::Wa))]));
    assert!(receiver.try_recv().is_err());
    assert!(queue.record_known(0, vec![(0, result(0, Verdict::Ac))]));
    assert_eq!(receiver.try_recv().unwrap().1.verdict, Verdict::Wa);
}

#[test]
fn a_failed_build_drops_the_known_results_and_does_not_wait_for_other_submissions() {
    let (submissions, (sender, receiver)) = ([submission(), submission()], mpsc::channel());
    let mut queue = Queue::new(&submissions, sender);
    queue.next_task(&Cancel::default());
    assert!(matches!(queue.next_task(&Cancel::default()), Some(Task::Build(1))));
    queue.record_known(1, vec![(0, result(0, Verdict::Ac))]);
    queue.record_build(1, Err((Verdict::Je, String::new())));
    let (index, total) = receiver.try_recv().unwrap();
    assert_eq!((index, total.verdict, verdicts(&total)), (1, Verdict::Je, vec![Verdict::Skip; 3]));
    assert!(queue.is_building() && queue.next_task(&Cancel::default()).is_none());
}
