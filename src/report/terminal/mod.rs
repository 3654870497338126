//! Lays out the text that people read in the terminal. Each function appends lines to a `Page`, which the caller
//! prints. Styles are always written, and the output stream removes them where they are unwanted.

mod audit;
mod counterexample;
mod details;
mod diagnostics;
mod diff;
mod failure;
mod growth;
mod listings;
mod mistakes;
pub mod page;
mod results;
mod values;
mod whole_test;
mod why;

pub use self::audit::audit_result;
pub use self::counterexample::{counterexample, explanation, stress_result, stress_summary};
pub use self::details::diagnosis;
pub use self::diagnostics::{diagnostic, urgent_warnings};
pub use self::failure::{compile_error, compile_error_for_a_student, failed_test, failure};
pub use self::listings::{machine_report, problems, received_problem, regenerated, tests_of, validations, waiting};
pub use self::mistakes::{class_findings, wrong_run};
pub use self::page::{Page, plain};
pub use self::results::{
    group_rows, heading, pass_count_text, result_line, results_table, retried_test, summary, test_rows,
};
pub use self::whole_test::{execution, whole_test};
pub use self::why::{findings, self_checks};
