//! Defines an inferred `[input]` table, and writes it as TOML.

use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::rules::Rule;
use crate::inputs::{Constraint, FormatError, InputFormat};
use crate::model::{Doubts, Validity};

/// Comments line up unless a constraint is longer than this.
const MAX_ALIGNED_WIDTH: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct InputTable {
    pub format: String,
    pub constraints: Vec<Entry>,
    /// `None` if there is no statement.
    pub gaps: Option<Gaps>,
}

/// What keeps a table from being all that the statement says of the input, and no more.
#[derive(Clone, Debug, Default)]
pub struct Gaps {
    /// The sentences that may restrict the input, and are not wholly in the table.
    pub unread: Vec<String>,
    /// The variables whose range or alphabet the statement does not give.
    pub guessed: Vec<String>,
    /// Whether the statement counts some rows or values in another way than the format does.
    pub has_another_layout: bool,
    /// Constraints that are probably not the problem's, but that a confirmed input must meet in case they are.
    pub precautions: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub constraint: Constraint,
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

    pub fn unread(&self) -> &[String] {
        self.gaps.as_ref().map_or(&[], |gaps| &gaps.unread)
    }

    /// If the statement was read whole, returns the constraints with which the table allows only inputs that it allows.
    pub fn confirming_constraints(&self) -> Option<&[String]> {
        let is_whole = |gaps: &&Gaps| gaps.unread.is_empty() && gaps.guessed.is_empty() && !gaps.has_another_layout;
        self.gaps.as_ref().filter(is_whole).map(|gaps| &gaps.precautions[..])
    }

    /// Tells whether the problem is known to allow an input, given that this is the likeliest table.
    pub fn validity_of(&self, input: &[u8]) -> Validity {
        let Some(gaps) = &self.gaps else { return Validity::Unconfirmed(Doubts::default()) };
        let fault = match self.parse().and_then(|format| format.narrowed(&gaps.precautions)) {
            Ok(format) => format.check(input).err().map(|invalid| invalid.message),
            Err(error) => Some(error.message),
        };
        if fault.is_none() && self.confirming_constraints().is_some() {
            return Validity::Stated;
        }
        let Gaps { unread, guessed, has_another_layout, .. } = gaps.clone();
        Validity::Unconfirmed(Doubts {
            has_a_statement: true,
            unread,
            guessed,
            has_another_layout,
            broken_guess: fault,
        })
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
        text += "]\n";
        let not_read =
            self.unread().iter().map(|sentence| format!("# not read: {}\n", crate::base::text::escape(sentence)));
        text + &not_read.collect::<String>()
    }
}
