//! Implements the input language. From a problem's input format and constraints, written much as its statement gives
//! them, it derives a validator, a generator and a shrinker.
//!
//! `syntax` parses the text, and `resolve` looks up its names to build a `Schema`. A `Plan` adds what can be deduced in
//! advance, such as the range of each variable. One input is held as a `Table`. `read` and `write` convert it from and
//! to text, `check` validates it, `generate` makes a random one, or a hard one that `shapes` describes, and `shrink`
//! minimises a failing one.
//!
//! The whole folder uses these terms, most of which `schema.rs` defines in full:
//! - A scope is something that repeats: a `repeat` block, an array or a string. A table holds its rows. The whole input
//!   is the one row of scope 0.
//! - A slot is a variable with a value in each row of a scope. A size is a slot that counts rows or vertices, such as
//!   the `N` of `A[N]`. A total is a slot that is a sum or a count over a nested scope, such as `sum(A)`.
//! - A rule is a condition on one row. A table rule, such as `sorted(A)`, is a condition on all rows together. A hint
//!   is a rule that the constraints imply but do not state.
//! - A guard lists the alternatives of a `choice` in which a slot or a scope exists.
//! - `known` holds, for each slot, the range of values that are still possible in the current row. A slot that has been
//!   read or chosen has a range of one value, and one with no value is `ABSENT`.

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
mod reader;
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
pub use self::reader::ReaderLanguage;
pub use self::shapes::{Catalogue, Shape};
pub use self::shrink::Oracle;
pub use self::syntax::{Constraint, Quantity, Sign};
