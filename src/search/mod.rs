//! This module does stress testing: it searches for an input on which a submission fails, and then shrinks that input.
//!
//! A round generates one input and judges the submission on it against the reference, which may be a brute force.
//! Shrinking looks for a smaller input that fails in the same way, and its result is the counterexample. `grader
//! stress` starts from random inputs, and `grader test` starts from a test that has failed.

mod answers;
pub mod formats;
mod from_test;
mod growth;
mod inferred;
mod outcome;
pub mod results;
mod round_inputs;
mod rounds;
mod shrinking;
mod steering;
mod steps;
mod stress;
mod tally;

pub use self::answers::{AnswerCounts, AnswerSummary};
pub use self::from_test::shrink_failed_test;
pub use self::rounds::ShapeUse;
pub use self::stress::{MIN_TIME_FOR_A_BRUTE_FORCE, StressOutcome, StressRequest, stress};
