//! Plain data, shared by every other part.

mod class;
mod comparison;
mod counterexample;
mod declared;
mod expectation;
mod grading;
mod language;
mod problem;
mod program;
mod results;
mod test_options;
mod upkeep;
mod verdict;

pub use class::*;
pub use comparison::*;
pub use counterexample::*;
pub use declared::*;
pub use expectation::*;
pub use grading::*;
pub use language::*;
pub use problem::*;
pub use program::*;
pub use results::*;
pub use test_options::*;
pub use upkeep::*;
pub use verdict::*;

pub use self::language::BuildVariant;
