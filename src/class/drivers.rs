//! Keeps a broken driver from costing points. A submission that passes no test gets its grade only if some program has
//! passed one with the same driver.

use std::collections::HashSet;
use std::path::PathBuf;

use super::reference;
use super::student::NoSubmission;
use crate::base::Diagnostic;
use crate::compile;
use crate::model::{Problem, Program, Status, SubmissionResult, Verdict};

/// Those that are known to work.
pub struct WorkingDrivers(HashSet<PathBuf>);

impl WorkingDrivers {
    /// The problems' own right programs have been judged by now.
    pub fn of(problems: &[&Problem]) -> Self {
        let of_problem = |problem: &&Problem| {
            reference::right_programs(problem).filter_map(|program| driver_of(program, problem)).collect::<Vec<_>>()
        };
        Self(problems.iter().flat_map(of_problem).collect())
    }

    pub fn note(&mut self, program: &Program, problem: &Problem, result: &SubmissionResult) {
        if result.tests.iter().any(|test| test.verdict == Verdict::Ac) {
            self.0.extend(driver_of(program, problem));
        }
    }

    /// Returns why a failure cannot be blamed on the program, for its student and for the teacher.
    pub fn doubt_about(&self, program: &Program, problem: &Problem) -> Option<(NoSubmission, Diagnostic)> {
        const MESSAGE: &str = "no program has passed a test with this driver, so it may be at fault";
        const REMEDY: &str = "list a right solution in its language under [solutions], as \"AC\"";
        let driver = driver_of(program, problem).filter(|driver| !self.0.contains(driver))?;
        let error = Diagnostic::error(format!("{MESSAGE}, and those that fail have no grade")).in_file(driver);
        Some((NoSubmission::new(Status::Unjudged, MESSAGE, REMEDY), error.help(REMEDY)))
    }
}

fn driver_of(program: &Program, problem: &Problem) -> Option<PathBuf> {
    let profile = &problem.run.profile;
    Some(profile.additions.driver_for(&*compile::language_of(program, profile).ok()??)?.file.clone())
}
