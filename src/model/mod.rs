//! Plain data, shared by every other part.

mod comparison;
mod counterexample;
mod declared;
mod expectation;
mod language;
mod problem;
mod results;
mod verdict;

pub use self::counterexample::{Counterexample, Failure, Stressed};
pub use self::declared::{DeclaredInput, Quote};
pub use comparison::*;
pub use expectation::*;
pub use language::*;
pub use problem::*;
pub use results::*;
pub use verdict::*;
