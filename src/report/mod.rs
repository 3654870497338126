//! Results to text and documents. Runs nothing.

pub mod json;
pub mod terminal;
