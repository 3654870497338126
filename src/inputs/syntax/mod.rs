//! The text of a format and of its constraints, parsed but with no name looked up yet.

mod constraints;
mod layout;
mod terms;
mod tokens;

pub use self::constraints::{Chain, Statement, statement};
pub use self::layout::{Part, Word, layout};
pub use self::terms::{Node, Term};
pub use self::tokens::Sign;

/// Deeper brackets or blocks are refused, which bounds every recursion over them.
const DEEPEST: usize = 20;

/// What is wrong at a byte offset of one text.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub at: usize,
    pub message: String,
    pub help: String,
}

pub type Parsed<T> = Result<T, Mistake>;

pub fn mistake<T>(at: usize, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
    Err(Mistake { at, message: message.into(), help: help.into() })
}
