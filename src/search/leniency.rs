//! Keeps a search from calling an output wrong that the statement allows: another of several answers, a real number
//! with a small error, or a word in another letter case.

use super::formats::statement_of;
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::infer::{Keyword, Statement};
use crate::model::{Failure, Problem, Program, Tolerance, Verdict};

/// A larger number was probably misread.
const LARGEST_STATED_ERROR: f64 = 1e-2;

pub enum Leniency {
    SeveralAnswers,
    /// With the error, if its size was read.
    SmallError(Option<f64>),
}

impl Leniency {
    /// Returns what the statement allows and the problem's comparison does not. Without a `statement`, one is looked for.
    pub fn of(problem: &Problem, program: &Program, statement: Option<&Statement>) -> Option<Self> {
        if problem.output.checker.is_some() || problem.output.interactor.is_some() {
            return None;
        }
        let (statement, comparison) =
            (statement.cloned().or_else(|| statement_of(problem, program))?, problem.comparison(""));
        if comparison.mode.ignores_order() {
            None
        } else if statement.has(Keyword::SeveralAnswers) {
            Some(Self::SeveralAnswers)
        } else {
            let error = statement.tolerance.filter(|error| *error <= LARGEST_STATED_ERROR);
            (statement.has(Keyword::Tolerance) && comparison.tolerance.is_none()).then_some(Self::SmallError(error))
        }
    }

    pub fn description(&self) -> &'static str {
        match self {
            Self::SeveralAnswers => "the statement seems to allow more than one answer",
            Self::SmallError(_) => "the statement seems to allow a small error",
        }
    }

    pub fn remedy(&self) -> String {
        match self {
            Self::SeveralAnswers => "pass --checker FILE; `grader new . --checker` writes one to fill in".to_owned(),
            Self::SmallError(error) => format!("pass it as in --tolerance {:e}", error.unwrap_or(1e-6)),
        }
    }
}

/// Does nothing if the user or the problem has chosen a comparison.
pub fn compare_as_stated(
    problem: &mut Problem,
    program: &Program,
    statement: Option<&Statement>,
    diagnostics: &Diagnostics,
) {
    let output = &problem.output;
    let is_open = output.compare.is_none() && output.checker.is_none() && output.interactor.is_none();
    let Some(statement) = is_open.then(|| statement.cloned().or_else(|| statement_of(problem, program))).flatten()
    else {
        return;
    };
    if statement.has(Keyword::AnyCase) {
        problem.output.ignores_case.get_or_insert(true);
    }
    if let Some(Leniency::SmallError(Some(error))) = Leniency::of(problem, program, Some(&statement)) {
        problem.output.tolerance = Some(Tolerance::either(2.0 * error));
        let note = format!(
            "real numbers may differ by {:e}, as the statement allows each program an error of {error:e}",
            2.0 * error
        );
        diagnostics.push(Diagnostic::note(note));
    }
}

/// Fails if the search has found a wrong answer that the statement may well allow.
pub fn check_comparable(
    problem: &Problem,
    program: &Program,
    statement: Option<&Statement>,
    failure: &Failure,
) -> Result<()> {
    let is_in_doubt = failure.result.verdict == Verdict::Wa && problem.output.compare.is_none();
    let Some(leniency) = is_in_doubt.then(|| Leniency::of(problem, program, statement)).flatten() else {
        return Ok(());
    };
    let error = Diagnostic::error(format!("the outputs differ, but {}", leniency.description()));
    Err(error.help(format!("{}; to compare anyway, pass --compare lines", leniency.remedy())).into())
}
