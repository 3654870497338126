//! Finds the input format that a search uses: the declared one, narrowed by `--where`, or one that is inferred from the
//! problem's files.

mod evidence;
mod inference;
mod narrowing;

pub use self::evidence::{
    gather_evidence, read_statement, samples, statement_of, statement_text, warn_of_unused_statement,
};
pub use self::inference::{InferredInput, infer_tables, inferred_inputs, not_understood_error};
pub use self::narrowing::{narrowed_input, no_format};
