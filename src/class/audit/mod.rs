//! Finds the accepted programs that are wrong, and groups a class's mistakes, for `grader class --audit`.
//!
//! The search engine lays in a stock of inputs. `survey` tries the programs on those, `catching` picks the fewest tests
//! that catch the accepted ones, and `groups` puts together the programs that behave alike. `record` keeps the groups
//! for later runs. Nothing here changes a grade.

mod catching;
mod groups;
mod record;
mod rounding;
mod survey;

use std::collections::HashMap;
use std::time::Duration;

pub use self::record::{FILE_NAME, NumberedGroup, Record, hash_of_program};
use self::survey::Survey;
use crate::base::files::Hash;
use crate::base::text::{self, clip};
use crate::base::{Diagnostic, Error, Result};
use crate::judge::schedule::WorkerPool;
use crate::judge::{Engine, PreparedProblem};
use crate::model::{AuditedProblem, Program};
use crate::search::Stock;
use crate::search::leniency::Leniency;

/// The groups of all problems together get this long for their suspect lines, and those of one at least the second.
const TIME_FOR_SUSPECTS: Duration = Duration::from_secs(60);
const LEAST_TIME_FOR_SUSPECTS: Duration = Duration::from_secs(12);
const MAX_LINES_SHOWN: usize = 60;

/// A student's program that has been built and judged.
pub struct Work<'a> {
    pub student: &'a str,
    pub program: &'a Program,
    pub hash: Hash,
    pub is_accepted: bool,
}

#[derive(Clone, Copy)]
pub struct AuditRequest {
    pub saves_tests: bool,
    pub finds_inputs_for_students: bool,
}

/// `work` has a list for each problem. A problem that cannot be audited gets a warning.
pub fn audit(
    engine: &Engine<'_>,
    problems: &[&PreparedProblem],
    work: &[Vec<Work<'_>>],
    request: AuditRequest,
    record: &mut Record,
) -> Result<Vec<AuditedProblem>> {
    let time_for_suspects = (TIME_FOR_SUSPECTS / problems.len() as u32).max(LEAST_TIME_FOR_SUSPECTS);
    let (mut audited, mut obstacles) = (Vec::new(), Vec::new());
    for (prepared, work) in problems.iter().zip(work) {
        match audit_one(engine, prepared, work, request, time_for_suspects, record) {
            Ok(found) => audited.push(found),
            Err(error @ (Error::Invalid(_) | Error::NoToolchain { .. })) => {
                let fault = Diagnostic::from(error);
                let message = format!("{} is not audited: {}", prepared.problem.id, fault.message);
                obstacles.push(Diagnostic { message, ..fault });
            }
            Err(error) => return Err(error),
        }
    }
    let has_done_some = !audited.is_empty();
    engine.diagnostics.extend(obstacles.into_iter().map(|it| if has_done_some { it.into_warning() } else { it }));
    Ok(audited)
}

fn audit_one(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    work: &[Work<'_>],
    request: AuditRequest,
    time_for_suspects: Duration,
    record: &mut Record,
) -> Result<AuditedProblem> {
    let problem = &prepared.problem;
    let refuse = |message: &str, help: &str| Err(Diagnostic::error(message).in_file(&problem.source).help(help).into());
    let Some(reference) = &problem.reference else {
        let help = "name a right solution in problem.toml, as in reference = \"solution.c\"";
        return refuse("a reference is needed, to give the answers to new inputs", help);
    };
    if let Some(leniency) = Leniency::of(problem, reference, None).filter(|_| problem.output.compare.is_none()) {
        return refuse(leniency.description(), "set `checker`, `tolerance` or `compare` in problem.toml");
    }
    let pool = &mut WorkerPool::new(engine);
    let stock = Stock::collect(pool, prepared)?;
    let mut by_hash: HashMap<Hash, Vec<&Work<'_>>> = HashMap::new();
    work.iter().for_each(|work| by_hash.entry(work.hash).or_default().push(work));
    let mut alike: Vec<Vec<&Work<'_>>> = by_hash.into_values().collect();
    alike.sort_by(|a, b| text::natural_order(a[0].student, b[0].student));
    let survey = Survey::of(pool, &stock, alike)?;
    let (mut found, new_tests) = catching::catch(pool, &survey, request.saves_tests)?;
    found.accepted = work.iter().filter(|work| work.is_accepted).count();
    let groups = groups::find(pool, &survey, time_for_suspects)?;
    let new_tests = if request.saves_tests { new_tests } else { Vec::new() };
    let for_students =
        request.finds_inputs_for_students.then(|| groups::inputs_for_students(engine, &survey, &new_tests));
    record.update(prepared, work, groups, for_students.transpose()?.unwrap_or_default());
    Ok(found)
}

fn shown(bytes: &[u8]) -> String {
    const MAX_BYTES: usize = 4096;
    let text = text::escape_lines(&bytes[..bytes.len().min(MAX_BYTES)]);
    let is_cut = bytes.len() > MAX_BYTES || text.lines().count() > MAX_LINES_SHOWN;
    let lines =
        text.lines().take(MAX_LINES_SHOWN).map(|line| clip(line, MAX_BYTES)).chain(is_cut.then(|| "…".to_owned()));
    lines.map(|line| line + "\n").collect()
}
