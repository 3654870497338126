//! Applies the command line's flags to a problem that has been read, and checks that the result makes sense.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::base::{Diagnostic, Diagnostics, Result, Size, files};
use crate::model::{CompareMode, Problem, Program, Protocol, Referee, Tolerance};

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<Size>,
    pub compare: Option<CompareMode>,
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    pub ignores_prompts: bool,
    pub ignores_exit_status: bool,
    pub checker: Option<PathBuf>,
    pub profile: Option<String>,
    /// The macros of `-D`.
    pub definitions: Vec<String>,
}

impl Overrides {
    /// Applies all but the macros and the profile, which depends on the problem's format.
    pub(super) fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let Some(time) = self.time {
            (problem.run.limits.time, problem.run.derived_time) = (time, None);
        }
        problem.run.limits.memory = self.memory.unwrap_or(problem.run.limits.memory);
        let output = &mut problem.output;
        if let Some(checker) = &self.checker {
            let file = files::absolute(checker);
            if !file.is_file() {
                let error = Diagnostic::error("there is no such checker").in_file(file);
                return Err(error.help("`grader new . --checker` writes one to fill in").into());
            } else if output.interactor.is_some() && output.checker.is_none() {
                let error = Diagnostic::error("--checker cannot be used, because this problem's interactor decides");
                return Err(error.in_file(&problem.source).into());
            }
            output.use_checker(Referee::new(Program::file(file), Protocol::Testlib));
        }
        output.ignores_prompts |= self.ignores_prompts;
        output.ignores_exit_status |= self.ignores_exit_status;
        output.compare = self.compare.or(output.compare);
        output.tolerance = self.tolerance.map(Tolerance::either).or(output.tolerance);
        output.ignores_case = self.ignores_case.then_some(true).or(output.ignores_case);
        Ok(())
    }

    /// Defines the macros for solutions and submissions. The problem's profile must have been settled.
    pub(super) fn define_macros(&self, problem: &mut Problem) {
        for definition in &self.definitions {
            let languages = &mut Arc::make_mut(&mut problem.run.profile).languages;
            languages.iter_mut().for_each(|language| Arc::make_mut(language).define(definition));
        }
    }
}

/// Warns of a way of comparing that has no effect or is probably mistyped, and refuses one that cannot be carried out.
pub(super) fn check_comparison(problem: &Problem, diagnostics: &Diagnostics) -> Result<()> {
    let output = &problem.output;
    let has_checker_or_interactor = output.checker.is_some() || output.interactor.is_some();
    if has_checker_or_interactor
        && (output.compare.is_some() || output.tolerance.is_some() || output.ignores_case.is_some())
    {
        let ignored =
            Diagnostic::warning("the comparison and the tolerance are not used: a checker or an interactor decides");
        diagnostics.push(ignored.in_file(&problem.source).help("leave out `compare`, `tolerance` and `ignore_case`, and their flags; that program can be told in its `args`"));
    }
    if output.ignores_prompts && output.interactor.is_some() {
        let warning = Diagnostic::warning("prompts are not ignored, because the interactor reads all that is printed");
        diagnostics.push(warning.in_file(&problem.source));
    }
    // Some tests have options of their own. The empty name stands for all the tests that have none.
    let comparisons =
        || problem.data.options.keys().map(String::as_str).chain([""]).map(|test| problem.comparison(test));
    if let Some(too_wide) = comparisons().filter_map(|it| it.tolerance).find(|tolerance| tolerance.is_too_wide()) {
        let error = too_wide.absolute.max(too_wide.relative);
        let help = "a tolerance is the error that is allowed: for six decimals, write 1e-6";
        let fault = Diagnostic::error(format!("a tolerance of {error} accepts almost any number"));
        let fault = fault.in_file(&problem.source).help(help);
        // A wide absolute error can be meant, for large numbers. So can whatever a finished package states.
        if output.tolerance.is_some_and(Tolerance::accepts_anything) {
            return Err(fault.into());
        }
        diagnostics.push(fault.into_warning());
    }
    // Which number belongs with which would have to be guessed.
    if !has_checker_or_interactor && comparisons().any(|it| it.mode.ignores_order() && it.tolerance.is_some()) {
        let error = Diagnostic::error("a comparison that ignores the order cannot have a tolerance");
        return Err(error.in_file(&problem.source).help("remove one of the two, or use a checker").into());
    }
    Ok(())
}
