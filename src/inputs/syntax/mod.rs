//! Parses the text of an input format and of its constraints, without looking up any names.
//!
//! `tokens` is the lexer and `terms` parses arithmetic. On top of them, `layout` parses a format into `Part`s, and
//! `constraints` parses one constraint into a `Statement`. A field named `at` is a byte offset for error messages.

mod building;
mod constraints;
mod layout;
mod terms;
mod tokens;

pub use self::building::{Constraint, Quantity};
pub use self::constraints::{Chain, Statement, statement};
pub use self::layout::{Part, Word, layout};
pub use self::terms::{Node, Term};
pub use self::tokens::Sign;

/// Deeper brackets or blocks are refused, which bounds every recursion over them.
const MAX_DEPTH: usize = 20;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub at: usize,
    pub message: String,
    pub help: String,
}

pub type Parsed<T> = Result<T, SyntaxError>;

/// `help` tells the user how to mend the error.
pub fn fail_at<T>(at: usize, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
    Err(SyntaxError { at, message: message.into(), help: help.into() })
}
