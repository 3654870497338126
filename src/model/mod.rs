//! The plain data types that the other modules have in common.
//!
//! A `Problem` has tests, groups (subtasks), limits and programs. A `Program` names something that can be built and
//! run, and a `Profile` says how one online judge builds each `Language`. A problem's generators, validators, checker
//! and interactor are its helpers, and a `Referee` is a checker or an interactor. Judging gives a `SubmissionResult`,
//! which is compared with the `Expectation` for that solution.
//!
//! A package is a problem in another tool's format, such as Kattis's or Polygon's. A share is a fraction of the full
//! points, from 0 to 1. `regen` is the command that writes generated inputs and answers to files.

mod audit;
mod author;
mod comparison;
mod counterexample;
mod declared;
mod driver;
mod expectation;
mod kattis_grading;
mod language;
mod limits;
mod mistakes;
mod problem;
mod program;
mod results;
mod test_data;
mod test_options;
mod upkeep;
mod verdict;
pub use audit::*;
pub use author::*;
pub use comparison::*;
pub use counterexample::*;
pub use declared::*;
pub use driver::*;
pub use expectation::*;
pub use kattis_grading::*;
pub use language::*;
pub use limits::*;
pub use mistakes::*;
pub use problem::*;
pub use program::*;
pub use results::*;
pub use test_data::{LockedTest, Recipe, Test, TestDataSettings};
pub use test_options::*;
pub use upkeep::*;
pub use verdict::*;
