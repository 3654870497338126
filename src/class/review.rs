//! Looks through a class's results for what the teacher should act on: submissions that need a decision, tests that
//! nobody passes, and outputs that a more lenient comparison would accept.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use super::gradebook::Gradebook;
use crate::base::text::{self, count};
use crate::base::{Diagnostic, Diagnostics};
use crate::model::{Difference, Status, SubmissionResult, TestResult, Verdict, Window};
use crate::report::records::Results;

/// One student's failure says little about a test or a comparison, so a warning takes at least this many.
const MIN_STUDENTS: usize = 2;
const EXAMPLE_WIDTH: usize = 60;

#[derive(Default)]
struct Tally {
    /// Each test's name, and how many submissions failed it and passed it.
    tests: Vec<(String, usize, usize)>,
    /// Maps some keys of `problem.toml` to the students whose failed tests they would all accept.
    students_by_keys: BTreeMap<BTreeSet<String>, NearMisses>,
}

struct NearMisses {
    students: Vec<String>,
    /// What the first of them printed, since an output that is nearly right may be from a program that is plainly wrong.
    example: String,
}

pub fn review(results: Results<'_>, diagnostics: &Diagnostics) -> io::Result<Gradebook> {
    let mut gradebook = Gradebook::default();
    let mut tallies = BTreeMap::<String, Tally>::new();
    // A broken zip concerns all of a student's problems, and is reported once.
    let mut decisions: Vec<((String, String, String), Vec<String>)> = Vec::new();
    for result in results.iter() {
        let result = result?;
        gradebook.add(&result);
        let Some(author) = &result.author else { continue };
        if author.status == Status::Graded {
            tallies.entry(result.problem.clone()).or_default().add(&author.student, &result);
        } else if author.needs_a_decision() && author.status != Status::Unjudged {
            let cause = (author.student.clone(), result.message.clone(), author.remedy.clone());
            match decisions.last_mut() {
                Some((last, problems)) if *last == cause => problems.push(result.problem.clone()),
                _ => decisions.push((cause, vec![result.problem.clone()])),
            }
        }
    }
    // One unmatched folder leaves every absent student waiting, for the same reason.
    let (mut by_cause, mut positions) = (Vec::<(_, Vec<String>)>::new(), HashMap::new());
    for ((student, message, remedy), problems) in decisions {
        let cause = (message, remedy, text::list(problems));
        let position = *positions.entry(cause.clone()).or_insert(by_cause.len());
        by_cause.extend((position == by_cause.len()).then_some((cause, Vec::new())));
        by_cause[position].1.push(student);
    }
    for ((message, remedy, problems), students) in by_cause {
        let warning =
            Diagnostic::warning(format!("the submission of {} for {problems} is {message}", students.join("; ")));
        diagnostics.push(if remedy.is_empty() { warning } else { warning.help(remedy) });
    }
    for (problem, tally) in tallies {
        diagnostics.extend(tally.warnings(&problem).into_iter().map(Diagnostic::urgent));
    }
    Ok(gradebook)
}

impl Tally {
    fn add(&mut self, student: &str, result: &SubmissionResult) {
        if self.tests.is_empty() {
            self.tests = result.tests.iter().map(|test| (test.name.clone(), 0, 0)).collect();
        }
        let has_failed = |test: &&TestResult| test.usage.is_some() && test.verdict != Verdict::Ac;
        for (test, (_, failed, passed)) in result.tests.iter().zip(&mut self.tests) {
            *failed += usize::from(has_failed(&test));
            *passed += usize::from(test.verdict == Verdict::Ac);
        }
        let keys_for =
            |test: &TestResult| Some(test.evidence.as_ref()?.near_miss?.settings()).filter(|it| !it.is_empty());
        let settings: Option<Vec<_>> = result.tests.iter().filter(has_failed).map(keys_for).collect();
        let keys: BTreeSet<String> = settings.into_iter().flatten().flatten().map(|(_, key)| key).collect();
        if !keys.is_empty() {
            let example =
                || result.tests.iter().find(has_failed).map(|test| example_of(student, test)).unwrap_or_default();
            let first = || NearMisses { students: Vec::new(), example: example() };
            self.students_by_keys.entry(keys).or_insert_with(first).students.push(student.to_owned());
        }
    }

    fn warnings(&self, problem: &str) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let unpassed = self.tests.iter().filter(|&&(_, failed, passed)| failed >= MIN_STUDENTS && passed == 0);
        let unpassed: Vec<&String> = unpassed.map(|(name, ..)| name).collect();
        if !unpassed.is_empty() {
            let tests = if unpassed.len() == 1 { "the test" } else { "the tests" };
            let message = format!("in {problem}, nobody passes {tests} {}", text::list(unpassed));
            let help = "check the expected output against the statement; the report shows what students printed";
            warnings.push(Diagnostic::warning(message).help(help));
        }
        for (keys, NearMisses { students, example }) in
            self.students_by_keys.iter().filter(|(_, it)| it.students.len() >= MIN_STUDENTS)
        {
            let keys = keys.iter().map(|key| format!("`{key}`")).collect::<Vec<_>>().join(" and ");
            let (number, names) = (count(students.len(), "student"), text::list(students));
            let message =
                format!("in {problem}, {number} fail only by outputs that {keys} would accept: {names}. {example}");
            let help = "read their programs first; if the statement allows such an output, put that into problem.toml";
            warnings.push(Diagnostic::warning(message).help(help));
        }
        warnings
    }
}

fn example_of(student: &str, test: &TestResult) -> String {
    let quoted = |window: &Window| format!("`{}`", text::clip(&text::escape(&window.lines.join("\n")), EXAMPLE_WIDTH));
    match test.evidence.as_ref().and_then(|evidence| evidence.difference.as_ref()) {
        Some(Difference { output, expected, .. }) => {
            format!("On {}, {student} printed {} for {}", test.name, quoted(output), quoted(expected))
        }
        None => format!("On {}, {student} got {}: {}", test.name, test.verdict, test.message),
    }
}
