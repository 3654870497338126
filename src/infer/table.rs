//! This module defines an inferred `[input]` table, and writes it as TOML.

use crate::inputs::{FormatError, InputFormat};

/// Comments line up unless a constraint is longer than this.
const MAX_ALIGNED_WIDTH: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct InputTable {
    pub format: String,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub text: String,
    /// This says where the constraint came from, as in "from the statement".
    pub source: String,
    pub is_guess: bool,
    /// If the constraint is a range whose lower bound is a guess, this is that half of it, as in `3 <= N`.
    pub guessed_lower_bound: Option<String>,
    /// This is true if the constraint is a range whose upper bound is a guessed constant.
    pub has_a_guessed_upper_bound: bool,
}

impl Constraint {
    pub fn stated(text: String) -> Self {
        Self::known(text, "from the statement")
    }

    pub fn known(text: String, source: impl Into<String>) -> Self {
        Self {
            text,
            source: source.into(),
            is_guess: false,
            guessed_lower_bound: None,
            has_a_guessed_upper_bound: false,
        }
    }

    pub fn guess(text: String, source: impl Into<String>) -> Self {
        Self { is_guess: true, ..Self::known(text, source) }
    }
}

impl InputTable {
    pub fn constraint_texts(&self) -> Vec<String> {
        self.constraints.iter().map(|constraint| constraint.text.clone()).collect()
    }

    pub fn guessed_lower_bounds(&self) -> impl Iterator<Item = &String> {
        self.constraints.iter().filter_map(|constraint| constraint.guessed_lower_bound.as_ref())
    }

    pub fn has_a_guessed_upper_bound(&self) -> bool {
        self.constraints.iter().any(|constraint| constraint.has_a_guessed_upper_bound)
    }

    pub fn parse(&self) -> Result<InputFormat, FormatError> {
        InputFormat::new(&self.format, &self.constraint_texts())
    }

    pub fn to_toml(&self) -> String {
        let quoted: Vec<String> =
            self.constraints.iter().map(|constraint| format!("\"{}\",", escaped(&constraint.text))).collect();
        let width = quoted
            .iter()
            .map(|text| text.chars().count())
            .filter(|&width| width <= MAX_ALIGNED_WIDTH)
            .max()
            .unwrap_or(0);
        let mut text = format!("[input]\nformat = \"\"\"\n{}\"\"\"\nconstraints = [\n", escaped(&self.format));
        for (constraint, quoted) in self.constraints.iter().zip(quoted) {
            let mark = if constraint.is_guess { "guess: " } else { "" };
            text += &format!("  {quoted:width$}  # {mark}{}\n", crate::base::text::escape(&constraint.source));
        }
        text + "]\n"
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
