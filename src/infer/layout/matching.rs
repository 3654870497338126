//! Reads the lines of a sample according to a layout.

use super::{Count, Field, Item, Lines, VariableId, integer};

/// A position in one sample, with the latest integer value of each variable read before it.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub lines: &'a Lines<'a>,
    pub at: usize,
    pub values: Vec<Option<i64>>,
}

pub enum Observation<'a> {
    /// The tokens of a value, an array or a text. For the tag of a choice, they are the whole line.
    Tokens(&'a [&'a str]),
    Count(usize),
}

pub type Observer<'o, 'a> = &'o mut dyn FnMut(VariableId, Observation<'a>);

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a Lines<'a>) -> Self {
        Self { lines, at: 0, values: Vec::new() }
    }

    pub fn lines_left(&self) -> usize {
        self.lines.len() - self.at
    }

    /// A sample is followed by empty lines, since those at its end have been removed.
    pub fn line(&self) -> &'a [&'a str] {
        self.lines.get(self.at).map_or(&[], Vec::as_slice)
    }

    /// Returns `None` at the first line that does not fit.
    pub fn read(&mut self, items: &[Item], observe: Observer<'_, 'a>) -> Option<()> {
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Line(fields) => self.read_line(fields, self.line(), observe)?,
                Item::Repeat(Count::Unstated(count), body) => {
                    let mut rows = 0;
                    while self.lines_left() > 0 && !self.is_at_terminator(items.get(index + 1)) {
                        // A body that reads no line, such as a block of zero rows, would repeat for ever.
                        let start = self.at;
                        self.read(body, observe).filter(|()| self.at > start)?;
                        rows += 1;
                    }
                    observe(*count, Observation::Count(rows));
                }
                Item::Repeat(count, body) => {
                    let rows = count.value(&self.values).filter(|&rows| rows as usize <= self.lines_left())?;
                    (0..rows).try_for_each(|_| self.read(body, observe))?;
                }
                Item::Choice { tag, alternatives } => {
                    let (first, rest) = self.line().split_first()?;
                    observe(*tag, Observation::Tokens(self.line()));
                    match alternatives.iter().find(|(tag, _)| tag == first) {
                        Some((_, fields)) => self.read_line(fields, rest, observe)?,
                        None if alternatives.is_empty() => self.at += 1,
                        None => return None,
                    }
                }
            }
        }
        Some(())
    }

    fn is_at_terminator(&self, terminator: Option<&Item>) -> bool {
        let Some(Item::Line(fields)) = terminator else { return false };
        let is_literal = |(field, token): (&Field, &&str)| matches!(field, Field::Literal(text) if text == token);
        fields.len() == self.line().len() && fields.iter().zip(self.line()).all(is_literal)
    }

    fn read_line(&mut self, fields: &[Field], mut tokens: &'a [&'a str], observe: Observer<'_, 'a>) -> Option<()> {
        for (index, field) in fields.iter().enumerate() {
            let (variable, width) = match field {
                Field::Literal(text) => {
                    tokens = tokens.split_first().filter(|(first, _)| *first == text)?.1;
                    continue;
                }
                Field::Value(variable) => {
                    self.values.resize(self.values.len().max(variable + 1), None);
                    self.values[*variable] = integer(tokens.first()?).and_then(|value| value.try_into().ok());
                    (variable, 1)
                }
                Field::Text(variable) => (variable, tokens.len().max(1)),
                Field::Array(variable, Count::Unstated(count)) => {
                    let width = match fields.get(index + 1) {
                        Some(Field::Literal(terminator)) => tokens.iter().position(|token| token == terminator)?,
                        _ => tokens.len().max(1),
                    };
                    observe(*count, Observation::Count(width));
                    (variable, width)
                }
                Field::Array(variable, count) => (variable, count.value(&self.values)? as usize),
            };
            let (taken, rest) = tokens.split_at_checked(width)?;
            observe(*variable, Observation::Tokens(taken));
            tokens = rest;
        }
        tokens.is_empty().then(|| self.at = (self.at + 1).min(self.lines.len()))
    }
}
