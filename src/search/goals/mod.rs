//! What a search can look for. To add a goal, implement `Goal` in a file here, and pass it to `Search::run`.

pub mod examples;
pub mod failure;
pub mod new_tests;

pub use self::failure::FindFailure;
use super::engine::Search;
use super::sources::RoundInput;
use super::steering::Observation;
use crate::base::{Cancel, Result};
use crate::judge::Worker;

pub trait Goal: Sync {
    type Found: Send;

    /// Tries one input. Several threads do this at once. The problem's validator has not seen the input, since it need
    /// only run on the few that a goal would keep. The worker makes warm runs, so whatever is kept must be run again fresh.
    fn attempt(&self, worker: &mut Worker<'_>, round: Round<'_>) -> Result<Attempt<Self::Found>>;
}

pub struct Round<'a> {
    pub search: &'a Search<'a>,
    /// What messages call the input.
    pub name: &'a str,
    pub input: RoundInput,
    pub cancel: &'a Cancel,
}

pub struct Attempt<T> {
    /// Whatever is found ends the search.
    pub found: Option<T>,
    /// The search turns toward the inputs that were costly or had a rare answer.
    pub observation: Option<Observation>,
}

impl<T> Attempt<T> {
    pub const NOTHING: Self = Self { found: None, observation: None };
}
