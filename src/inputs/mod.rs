//! This module implements the input language. From a problem's input format and constraints, written much as its
//! statement gives them, it derives a validator, a generator and a shrinker.
//!
//! `syntax` parses the text, and `resolve` looks up its names to build a `Schema`. In a schema, a scope is something
//! that repeats (a `repeat` block, an array or a string), and a slot is a variable with a value in each row of a scope.
//! A rule is a condition on one row, and a table rule, such as `sorted(A)`, is a condition on all rows together. A
//! `Plan` adds what can be deduced in advance, such as the range of each slot and which slots are sizes (counts of rows
//! or vertices).
//!
//! One input is held as a `Table`. `read` and `write` convert it from and to text, `check` validates it, `generate`
//! makes a random one, or a hard one that `shapes` describes, and `shrink` minimises a failing one.
//!
//! Many functions take `known`, which holds for each slot the range of values that are still possible in the current
//! row. A slot that has been read or chosen has a range of one value.

mod bounds;
mod brackets;
mod cases;
mod check;
mod error;
mod expr;
mod format;
mod generate;
mod graphs;
mod hints;
pub mod levels;
mod parents;
mod plan;
mod primes;
mod python;
mod range;
mod read;
mod resolve;
mod schema;
mod shapes;
mod shrink;
mod solve;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod write;
pub use self::bounds::Bound;
pub use self::cases::Cases;
pub use self::error::{FormatError, FormatPlace};
pub use self::format::{InputFormat, NamedSize};
pub use self::levels::Scale;
pub use self::python::literal as python_literal;
pub use self::range::LARGEST_VALUE;
pub use self::read::number;
pub use self::shapes::{Catalogue, Shape};
pub use self::shrink::Oracle;
pub use self::syntax::{Constraint, Quantity, Sign};
