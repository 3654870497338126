//! Plain data, shared by every other part.

mod comparison;
mod expectation;
mod language;
mod problem;
mod results;
mod verdict;

pub use comparison::*;
pub use expectation::*;
pub use language::*;
pub use problem::*;
pub use results::*;
pub use verdict::*;
