//! Plain data, shared by every other part.

mod class;
mod comparison;
mod counterexample;
mod declared;
mod expectation;
mod language;
mod problem;
mod results;
mod test_options;
mod verdict;

pub use class::*;
pub use comparison::*;
pub use counterexample::*;
pub use declared::*;
pub use expectation::*;
pub use language::*;
pub use problem::*;
pub use results::*;
pub use test_options::*;
pub use verdict::*;
