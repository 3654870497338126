//! Scores a submission by the graders of a problem in the legacy Kattis format.
//!
//! There, the tests form a tree of groups. A "grader" is a program that turns the verdicts and scores of a group's
//! members (its tests and subgroups) into the group's own. A group with no grader of its own uses the default one.

use std::collections::HashMap;

use super::{PreparedProblem, TestData, Worker};
use crate::base::{Result, text};
use crate::model::{GradedGroup, GroupMember, GroupResult, Program, SubmissionResult, TestResult, Verdict};

const CODES: [(&str, Verdict); 4] =
    [("RTE", Verdict::Re), ("TLE", Verdict::Tle), ("WA", Verdict::Wa), ("AC", Verdict::Ac)];

/// The verdict and score of a test or a group, as a Kattis grader sees them.
#[derive(Clone, Copy)]
struct Grade {
    verdict: Verdict,
    score: f64,
}

/// One walk over the tree of test groups, which grades each group from its members.
struct Grading<'a, 'w> {
    worker: &'a mut Worker<'w>,
    prepared: &'a PreparedProblem,
    /// The results by test name. With `None`, every test counts as accepted, which gives the maximum scores.
    tests: Option<HashMap<&'a str, &'a TestResult>>,
    /// The grades so far, by group name.
    grades: HashMap<String, Grade>,
}

/// Replaces the scores of a result whose tests have been judged. It does nothing for a problem with no graders.
pub fn apply_graders(worker: &mut Worker<'_>, prepared: &PreparedProblem, result: &mut SubmissionResult) -> Result<()> {
    let Some(root) = prepared.problem.grading.as_ref() else { return Ok(()) };
    let mut perfect = Grading { worker, prepared, tests: None, grades: HashMap::new() };
    perfect.grade(root)?;
    let perfect = perfect.grades;
    let stated_maximums: HashMap<&str, f64> =
        root.all_groups().into_iter().filter_map(|group| Some((group.name.as_str(), group.max_score?))).collect();

    let tests = result.tests.iter().map(|test| (test.name.as_str(), test)).collect();
    let mut actual = Grading { worker, prepared, tests: Some(tests), grades: HashMap::new() };
    let overall = actual.grade(root)?;
    let grades = actual.grades;
    let score_in = |grades: &HashMap<String, Grade>, name: &str| grades.get(name).map_or(0.0, |grade| grade.score);
    // An unstated maximum is the score with every test accepted, or the actual score if that is higher.
    let max_score_of = |name: &str| {
        stated_maximums.get(name).copied().unwrap_or_else(|| score_in(&perfect, name).max(score_in(&grades, name)))
    };
    for GroupResult { name, score, max_score, .. } in &mut result.groups {
        (*score, *max_score) = (score_in(&grades, name), max_score_of(name));
    }
    (result.score, result.max_score) = (overall.map_or(0.0, |overall| overall.score), max_score_of(&root.name));
    if let Some(Grade { verdict, .. }) = overall.filter(|overall| overall.verdict != result.verdict)
        && result.verdict == Verdict::Ac
    {
        (result.verdict, result.message) = (verdict, "the package's grader rejects it".to_owned());
    }
    Ok(())
}

impl Grading<'_, '_> {
    /// Grades a group and the groups inside it. Returns `None` if a test that counts was not judged.
    fn grade(&mut self, group: &GradedGroup) -> Result<Option<Grade>> {
        let mut members = Vec::new();
        for member in &group.members {
            let grade = match member {
                GroupMember::Test(name) => self.grade_of_test(group, name),
                GroupMember::Group(inner) => self.grade(inner)?,
            };
            let Some(grade) = grade else { return Ok(None) };
            members.push(grade);
            if group.stops_at_rejection && grade.verdict != Verdict::Ac {
                break;
            }
        }
        let mut grade = match &group.grader {
            _ if members.is_empty() => Grade { verdict: Verdict::Ac, score: 0.0 },
            Some(grader) => self.run_grader(grader, group, &members)?,
            None => default_grader(&group.grader_flags, &members, group.name.is_empty()),
        };
        if grade.verdict != Verdict::Ac {
            grade.score = 0.0;
        }
        self.grades.insert(group.name.clone(), grade);
        Ok(Some(grade))
    }

    fn grade_of_test(&self, group: &GradedGroup, name: &str) -> Option<Grade> {
        let Some(tests) = &self.tests else { return Some(Grade { verdict: Verdict::Ac, score: group.accept_score }) };
        let test = tests.get(name)?;
        let verdict = match test.verdict {
            Verdict::Ac | Verdict::Pa => Verdict::Ac,
            Verdict::Wa | Verdict::Pe | Verdict::Ole => Verdict::Wa,
            Verdict::Tle => Verdict::Tle,
            Verdict::Re | Verdict::Mle => Verdict::Re,
            Verdict::Ce | Verdict::Je | Verdict::Skip => return None,
        };
        let default_score = if verdict == Verdict::Ac { group.accept_score } else { group.reject_score };
        Some(Grade { verdict, score: test.points.unwrap_or(default_score) })
    }

    fn run_grader(&mut self, grader: &Program, group: &GradedGroup, members: &[Grade]) -> Result<Grade> {
        let code_of = |verdict: Verdict| CODES.iter().find(|(_, known)| *known == verdict).map_or("WA", |it| it.0);
        let input: String = members.iter().map(|it| format!("{} {}\n", code_of(it.verdict), it.score)).collect();
        let error_prefix = format!("the grader fails on data/{}", group.name);
        let input = TestData::of_bytes(input.as_bytes())?;
        let output =
            self.prepared.output_of(self.worker, grader, &group.grader_flags, &input, &error_prefix)?.excerpt()?.text;
        let parse_grade = |(code, score): (&str, &str)| {
            let (_, verdict) = CODES.into_iter().find(|(known, _)| *known == code)?;
            Some(Grade { verdict, score: score.trim().parse().ok().filter(|score: &f64| score.is_finite())? })
        };
        output.trim().split_once(char::is_whitespace).and_then(parse_grade).ok_or_else(|| {
            let message = format!("{error_prefix}: it printed `{}`", text::clip(&text::escape(&output), 40));
            self.prepared.blame(grader, message).help("a grader prints AC, WA, RTE or TLE, and then a score").into()
        })
    }
}

/// If flags contradict each other, the last one counts.
fn default_grader(flags: &[String], members: &[Grade], is_root: bool) -> Grade {
    let has_flag = |flag: &str| flags.iter().any(|own| own == flag);
    let last_of = |choices: &[&str]| flags.iter().rev().map(String::as_str).find(|flag| choices.contains(flag));
    // The root's members are the sample group and then the secret group, so `ignore_sample` keeps only the last.
    let members = if is_root && has_flag("ignore_sample") { &members[members.len() - 1..] } else { members };
    let (mut verdicts, scores) = (members.iter().map(|it| it.verdict), members.iter().map(|it| it.score));
    // `None` stands for AC.
    let verdict = match last_of(&["worst_error", "first_error", "always_accept"]) {
        _ if has_flag("accept_if_any_accepted") && members.iter().any(|it| it.verdict == Verdict::Ac) => None,
        Some("always_accept") => None,
        Some("first_error") => verdicts.find(|verdict| *verdict != Verdict::Ac),
        _ => verdicts.min_by_key(|verdict| CODES.iter().position(|(_, known)| known == verdict)),
    };
    let score = match last_of(&["sum", "avg", "min", "max"]) {
        Some("avg") => scores.sum::<f64>() / members.len() as f64,
        Some("min") => scores.fold(f64::INFINITY, f64::min),
        Some("max") => scores.fold(f64::NEG_INFINITY, f64::max),
        _ => scores.sum(),
    };
    Grade { verdict: verdict.unwrap_or(Verdict::Ac), score }
}
