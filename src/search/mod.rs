//! Searches among a problem's inputs, for `stress`, `why`, `test --shrink`, `audit` and `class --audit`.
//!
//! The `engine` takes inputs from one of the `sources`, with `steering` to pick hard ones, and tries each on one of the
//! `goals`. `shrinking` then looks for a smaller input that fails in the same way, which is the counterexample. `stress`
//! and `from_test` put those steps together.

mod answers;
mod building;
mod engine;
mod follow_up;
pub mod formats;
mod from_test;
pub mod goals;
mod growth;
mod hangs;
mod hidden_tests;
mod hunt;
mod inferred;
pub mod leniency;
mod outcome;
pub mod results;
mod shrinking;
mod sources;
mod steering;
mod stock;
mod stress;
pub mod variations;

pub use self::answers::{AnswerCounts, AnswerSummary};
pub use self::building::sanitized_build;
pub use self::engine::{Search, ShapeUse};
pub use self::follow_up::{FollowUp, Recheck};
pub use self::from_test::shrink_failed_test;
pub use self::goals::failure::timeouts::PYPY;
pub use self::hidden_tests::{HiddenTests, hash_of_tokens};
pub use self::outcome::StressRequest;
pub use self::shrinking::{Shrinking, ShrinkingFormat};
pub use self::sources::InputSource;
pub use self::steering::{AllowedShapes, Budget};
pub use self::stock::Stock;
pub use self::stress::{MIN_TIME_FOR_A_BRUTE_FORCE, StressOutcome, stress};
