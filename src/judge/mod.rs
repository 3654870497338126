//! One program on one test to a verdict, and many verdicts to a result.

mod answers;
mod case;
mod checker;
mod classify;
mod dialogue;
mod diff_tester;
mod engine;
mod exception;
mod exclusive_run;
mod file_io;
mod grading;
mod hints;
mod interaction;
mod judgement;
mod own_programs;
mod prepared;
mod referee;
mod sanitizer;
mod scoresheet;
mod test_data;
mod validation;

pub use self::case::judge_test;
pub use self::classify::RunLimits;
pub use self::diff_tester::{Answer, DiffTester, TrialResult, with_files};
pub use self::engine::{Engine, Worker};
pub use self::grading::apply_graders;
pub use self::prepared::PreparedProblem;
pub use self::scoresheet::{Scoresheet, Stop};
pub use self::test_data::TestData;
