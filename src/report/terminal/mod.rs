//! The text that people read in the terminal. Each function appends lines to a `Page`, which its caller prints. Styles
//! are always written, and the output stream removes them where they are unwanted.

mod class;
mod counterexample;
mod diagnostics;
mod diff;
mod failure;
mod listings;
mod page;
mod results;

pub use self::class::gradebook;
pub use self::counterexample::{counterexample, explanation, stressed};
pub use self::diagnostics::diagnostic;
pub use self::failure::{compile_error, failed_test, failure};
pub use self::listings::{arrival, checkup, problems, regenerated, validations, waiting};
pub use self::page::{Page, plain};
pub use self::results::{group_rows, heading, last_failure, one_line, passes, summary, table, test_rows};
