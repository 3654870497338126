//! Looks for wrong programs that the tests let through: first among the listed wrong solutions, and then among mutants.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::candidates::{Candidate, Candidates};
use super::mutants::{Mutants, Outcome};
use super::solutions::Solutions;
use super::suspects::{Hunt, Suspect, Turn};
use super::{Audit, witnesses};
use crate::base::{Result, sync};
use crate::compile::Runnable;
use crate::model::{Limits, MutantCounts, Verdict};

/// Mutants are made until this share of the search's time has passed. The rest goes to those that are not yet exposed.
const SHARE_FOR_NEW_MUTANTS: f64 = 0.75;
const FIRST_TURN: Turn = Turn { inputs: 60, time: Duration::from_millis(600) };
const LATER_TURN: Turn = Turn { inputs: 150, time: Duration::from_secs(1) };
/// A suspect that passes this many inputs is probably right after all.
const MAX_INPUTS: usize = 1200;

/// A wrong program that passes the tests, and a new input on which it fails.
pub struct Exposed {
    pub program: Arc<Runnable>,
    pub limits: Limits,
    pub candidate: Arc<Candidate>,
}

/// Every listed suspect is tried on the `varied` inputs, however long that takes, because `--save` may add those.
pub fn find(
    audit: &Audit<'_>,
    solutions: &mut Solutions,
    candidates: &mut Candidates<'_>,
    varied: &[Arc<Candidate>],
    counts: &mut MutantCounts,
) -> Result<Vec<Exposed>> {
    let hunt = Hunt::new(audit);
    let listed = solutions.wrong.iter().filter(|solution| solution.failures.len() < 2);
    let mut suspects: Vec<_> = listed.map(|solution| Mutex::new(Suspect::listed(solution))).collect();
    audit.map(&suspects, "searching for inputs that catch the wrong solutions", |worker, suspect| {
        let suspect = &mut sync::lock(suspect);
        hunt.pursue(worker, suspect, candidates, Turn { inputs: MAX_INPUTS, time: audit.request.time / 10 })?;
        varied.iter().try_for_each(|candidate| hunt.try_on(worker, suspect, candidate))
    })?;

    // Mutants get a part of the time even if the earlier steps have overrun theirs.
    let deadline = audit.deadline_at(SHARE_FOR_NEW_MUTANTS).max(audit.deadline_after(0.3));
    if !candidates.is_empty() {
        suspects.extend(surviving_mutants(&hunt, solutions, candidates, deadline, counts)?.into_iter().map(Mutex::new));
    }
    let deadline = audit.deadline_at(1.0 - witnesses::SHARE_OF_TIME).max(deadline + audit.request.time / 10);
    pursue_all(&hunt, &suspects, candidates, deadline)?;

    let mut exposed = Vec::new();
    let mut timeouts = Vec::new();
    for suspect in &suspects {
        let mut suspect = sync::lock(suspect);
        suspect.failure.take_if(|(candidate, _)| candidate.is_disputed());
        suspect.report(audit)?;
        let is_a_mutant = suspect.mutant.is_some();
        let Some((candidate, result)) = suspect.failure.take() else {
            counts.not_told_apart += usize::from(is_a_mutant);
            continue;
        };
        counts.weaknesses += usize::from(is_a_mutant);
        if !is_a_mutant && result.verdict == Verdict::Tle {
            timeouts.push((suspect.solution.name.clone(), result));
        }
        exposed.push(Exposed { program: suspect.program.clone(), limits: suspect.solution.limits, candidate });
    }
    drop(suspects);
    for (name, result) in timeouts {
        solutions.wrong.iter_mut().filter(|it| it.name == name).for_each(|solution| solution.note_time(&result));
    }
    Ok(exposed)
}

/// Returns the mutants that pass every test. Each has had a short turn on the candidates.
fn surviving_mutants<'a>(
    hunt: &Hunt<'a>,
    solutions: &'a Solutions,
    candidates: &Candidates<'_>,
    deadline: Instant,
    counts: &mut MutantCounts,
) -> Result<Vec<Suspect<'a>>> {
    let mutants = Mutants::of(hunt.audit, solutions);
    let outcomes = hunt.audit.map(&vec![(); mutants.count()], "trying mutants", |worker, ()| {
        mutants.try_next(hunt, worker, deadline, |worker, suspect| {
            hunt.try_on_exposing_inputs(worker, suspect)?;
            hunt.pursue(worker, suspect, candidates, FIRST_TURN)
        })
    })?;
    let mut survivors = Vec::new();
    counts.not_tried += mutants.count() - outcomes.iter().map(Vec::len).sum::<usize>();
    for outcome in outcomes.into_iter().flatten() {
        match outcome {
            Outcome::Caught => counts.caught += 1,
            Outcome::DoesNotCompile => {}
            Outcome::Survived(suspect) => survivors.push(*suspect),
        }
    }
    Ok(survivors)
}

/// Gives the suspects turns until each is exposed or has passed enough inputs. More are made as they are needed.
fn pursue_all(
    hunt: &Hunt<'_>,
    suspects: &[Mutex<Suspect<'_>>],
    candidates: &mut Candidates<'_>,
    deadline: Instant,
) -> Result<()> {
    while Instant::now() < deadline {
        let mut open: Vec<_> = suspects.iter().filter(|suspect| sync::lock(suspect).is_open()).collect();
        if open.is_empty() {
            break;
        }
        open.retain(|suspect| sync::lock(suspect).has_inputs_left(candidates));
        if open.is_empty() {
            let count_before = candidates.light.len();
            if count_before < MAX_INPUTS {
                candidates.make_small(deadline)?;
            }
            if candidates.light.len() == count_before {
                break;
            }
        }
        hunt.audit.map(&open, "searching for inputs that expose mutants", |worker, suspect| {
            let time = LATER_TURN.time.min(deadline.saturating_duration_since(Instant::now()));
            hunt.pursue(worker, &mut sync::lock(suspect), candidates, Turn { time, ..LATER_TURN })
        })?;
    }
    Ok(())
}
