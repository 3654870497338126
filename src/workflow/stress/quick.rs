//! Builds that start sooner, for a search whose rounds are mostly the starting of programs.
//!
//! Loading its libraries is over half of what a small C++ program costs, and `execve` half of the rest. The usual builds
//! still get the first rounds and a share of the others, since undefined behaviour may show in them alone, and only they
//! can make a counterexample.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::compile::{self, Build, Runnable};
use crate::judge::{Duel, Worker};
use crate::model::{Program, Variant};

const USUAL_ROUNDS_FIRST: usize = 128;
const ONE_USUAL_ROUND_IN: usize = 37;
/// If the first rounds take longer than this, the start of a program is not what they wait for.
const TIME_OF_QUICK_ROUNDS: Duration = Duration::from_secs(1);

pub struct QuickBuilds<'a> {
    submission: &'a Program,
    started: Instant,
    are_worthwhile: OnceLock<bool>,
    /// Of the submission and of the reference.
    builds: [OnceLock<Option<Arc<Runnable>>>; 2],
}

impl<'a> QuickBuilds<'a> {
    /// `None` for a search of `rounds` that is too short to repay them.
    pub fn new(submission: &'a Program, rounds: Option<usize>) -> Option<Self> {
        let is_long = rounds.is_none_or(|rounds| rounds > 10 * USUAL_ROUNDS_FIRST);
        (is_long && submission.variant == Variant::Plain).then(|| Self {
            submission,
            started: Instant::now(),
            // So that a test of them does not depend on the speed of its machine.
            are_worthwhile: std::env::var_os("GRADER_TEST_QUICK").map_or_else(OnceLock::new, |_| true.into()),
            builds: Default::default(),
        })
    }

    pub fn have(&self, round: usize) -> bool {
        round >= USUAL_ROUNDS_FIRST
            && !round.is_multiple_of(ONE_USUAL_ROUND_IN)
            && *self.are_worthwhile.get_or_init(|| self.started.elapsed() < TIME_OF_QUICK_ROUNDS)
    }

    pub fn duel_for<'d>(&self, round: usize, usual: &Duel<'d>, worker: &mut Worker<'_>) -> Option<Duel<'d>> {
        let problem = &usual.bench.problem;
        let mut build = |side: usize| {
            let program = Program {
                variant: Variant::QuickStart,
                ..[Some(self.submission), problem.reference.as_ref()][side]?.clone()
            };
            compile::language_of(&program, &problem.profile)
                .ok()?
                .filter(|language| language.variant == program.variant)?;
            match worker.build(&program, &problem.profile, side == 1) {
                Ok(Build::Ready(built)) => Some(built),
                _ => None,
            }
        };
        // Neighbouring rounds start from opposite ends, so that the two are built side by side.
        for side in [round % 2, 1 - round % 2] {
            self.builds[side].get_or_init(|| build(side));
        }
        let [submission, reference] = [0, 1].map(|side| self.builds[side].get().cloned().flatten());
        (submission.is_some() || reference.is_some()).then(|| Duel {
            submission: submission.unwrap_or_else(|| usual.submission.clone()),
            reference,
            ..usual.clone()
        })
    }
}
