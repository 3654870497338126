//! Finds out what a program reads from its input, and what it assumes about those values.
//!
//! `walk` follows the source's `Expr` from `main`, as if each loop ran once and each branch were taken. `habits` knows
//! what contestants call their types and helpers.

mod habits;
mod walk;

use super::outline::Outline;
use crate::source::Source;

#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub outline: Outline,
    pub has_errors: bool,
}

/// The facts about one value that a program takes for granted.
#[derive(Clone, Debug, Default)]
pub struct Assumptions {
    /// The length of the smallest fixed-size array that the value indexes or counts the elements of.
    pub capacity: Option<i128>,
    pub is_index: bool,
    /// Whether the program subtracts 1 from the value, which suggests that it counts from 1.
    pub is_decremented: bool,
    pub compared_with: Vec<String>,
    /// All the string literals of a program that may read the value as a string.
    pub texts: Vec<String>,
    /// The bounds from `assert`.
    pub low: Option<i128>,
    pub high: Option<i128>,
    /// Whether the value is read into a 64-bit integer.
    pub is_wide: bool,
}

impl Assumptions {
    /// Combines what two programs assume about one value. Where they differ, `self` is the more trusted.
    pub fn merged_with(self, other: &Self) -> Self {
        Self {
            capacity: self.capacity.or(other.capacity),
            is_index: self.is_index || other.is_index,
            is_decremented: self.is_decremented || other.is_decremented,
            compared_with: [self.compared_with, other.compared_with.clone()].concat(),
            texts: [self.texts, other.texts.clone()].concat(),
            low: self.low.or(other.low),
            high: self.high.or(other.high),
            is_wide: self.is_wide || other.is_wide,
        }
    }
}

impl Program {
    pub fn read(name: &str, source: Source) -> Self {
        let source = source.expanded();
        let outline = walk::walk(&source.to_expr(), source.syntax);
        Self { name: name.to_owned(), outline, has_errors: source.has_errors() }
    }
}
