//! Defines an inferred `[input]` table, and writes it as TOML.

use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::rules::Rule;
use crate::inputs::{Constraint, FormatError, InputFormat};

/// Comments line up unless a constraint is longer than this.
const MAX_ALIGNED_WIDTH: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct InputTable {
    pub format: String,
    pub constraints: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub constraint: Constraint,
    #[cfg_attr(not(test), expect(dead_code, reason = "it shows which cases need which rules"))]
    pub rule: Rule,
    /// Where the constraint came from, as in "from the statement".
    pub source: String,
    pub is_guess: bool,
    /// The lower half of a range, as in `3 <= N`, if that half is a guess.
    pub guessed_lower_bound: Option<Constraint>,
    pub has_a_guessed_upper_bound: bool,
}

impl Entry {
    pub fn stated(rule: Rule, constraint: Constraint) -> Self {
        Self::known(rule, constraint, "from the statement")
    }

    pub fn known(rule: Rule, constraint: Constraint, source: impl Into<String>) -> Self {
        Self {
            constraint,
            rule,
            source: source.into(),
            is_guess: false,
            guessed_lower_bound: None,
            has_a_guessed_upper_bound: false,
        }
    }

    pub fn guess(rule: Rule, constraint: Constraint, source: impl Into<String>) -> Self {
        Self { is_guess: true, ..Self::known(rule, constraint, source) }
    }

    pub fn text(&self) -> &str {
        self.constraint.text()
    }
}

impl InputTable {
    pub fn constraint_texts(&self) -> Vec<String> {
        self.constraints.iter().map(|constraint| constraint.text().to_owned()).collect()
    }

    pub fn guessed_lower_bounds(&self) -> impl Iterator<Item = &str> {
        self.constraints.iter().filter_map(|constraint| constraint.guessed_lower_bound.as_ref().map(Constraint::text))
    }

    pub fn has_a_guessed_upper_bound(&self) -> bool {
        self.constraints.iter().any(|constraint| constraint.has_a_guessed_upper_bound)
    }

    /// Reads the table back from its text, as the grader will once it has been saved.
    pub fn parse(&self) -> Result<InputFormat, FormatError> {
        InputFormat::new(&self.format, &self.constraint_texts())
    }

    /// No TOML serializer writes comments, so only the strings are left to one.
    pub fn to_toml(&self) -> String {
        let quote = |entry: &Entry| TomlStringBuilder::new(entry.text()).as_basic().to_toml_value() + ",";
        let quoted: Vec<String> = self.constraints.iter().map(quote).collect();
        let widths = quoted.iter().map(|text| text.chars().count());
        let width = widths.filter(|&width| width <= MAX_ALIGNED_WIDTH).max().unwrap_or(0);
        let format = TomlStringBuilder::new(&self.format).as_ml_basic().to_toml_value();
        let mut text = format!("[input]\nformat = {format}\nconstraints = [\n");
        for (constraint, quoted) in self.constraints.iter().zip(quoted) {
            let mark = if constraint.is_guess { "guess: " } else { "" };
            text += &format!("  {quoted:width$}  # {mark}{}\n", crate::base::text::escape(&constraint.source));
        }
        text + "]\n"
    }
}
