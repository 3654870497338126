//! Pairs a problem's input format with the places where the user wrote it, so that errors can point there.
//!
//! An input format is the `[input]` table of `problem.toml`: a text that lays out the input, and constraints such as `N
//! <= 100`. The `inputs` module interprets them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Diagnostic, Place};
use crate::inputs::{FormatError, FormatPlace, InputFormat, Scale, Shape};

#[derive(Debug)]
pub struct DeclaredInput {
    pub format: InputFormat,
    /// The first quote is the format's, and the others are those of the constraints, in order.
    quotes: Vec<SpannedText>,
}

#[derive(Clone, Debug)]
pub struct SpannedText {
    pub text: String,
    /// The path and contents of the TOML file, and the byte offset of the string's opening quotation mark. It is `None`
    /// for a constraint from `--where`, and for a format that the user has not written.
    pub source: Option<(Arc<(PathBuf, String)>, usize)>,
}

impl DeclaredInput {
    pub fn new(format: SpannedText, constraints: Vec<SpannedText>) -> Result<Self, Diagnostic> {
        let parsed = InputFormat::new(&format.text, &texts(&constraints));
        Self::from_parsed(parsed, [vec![format], constraints].concat())
    }

    /// Wraps a format that the user has not written.
    pub fn of(format: InputFormat) -> Self {
        let quotes = format.source_texts().map(|text| SpannedText { text: text.to_owned(), source: None }).collect();
        Self { format, quotes }
    }

    /// Returns this input format with more constraints.
    pub fn narrowed(self: &Arc<Self>, more: Vec<SpannedText>) -> Result<Arc<Self>, Diagnostic> {
        if more.is_empty() {
            return Ok(self.clone());
        }
        let parsed = self.format.narrowed(&texts(&more));
        Self::from_parsed(parsed, [self.quotes.clone(), more].concat()).map(Arc::new)
    }

    fn from_parsed(parsed: Result<InputFormat, FormatError>, quotes: Vec<SpannedText>) -> Result<Self, Diagnostic> {
        Ok(Self { format: parsed.map_err(|error| to_diagnostic(error, &quotes))?, quotes })
    }

    /// A shape, if there is one, takes the place of the scale.
    pub fn generate(&self, seed: u64, scale: Scale, shape: Option<&Shape>) -> Result<Vec<u8>, Diagnostic> {
        match shape {
            Some(shape) => self.generate_shaped(seed, shape),
            None => self.format.generate(seed, scale).map_err(|error| to_diagnostic(error, &self.quotes)),
        }
    }

    pub fn generate_shaped(&self, seed: u64, shape: &Shape) -> Result<Vec<u8>, Diagnostic> {
        self.check_shape(shape)?;
        if let Some(text) = self.format.generate_shaped(seed, shape) {
            return Ok(text);
        }
        // A fault of the format itself has a more useful message.
        self.generate(seed, Scale { size_cap: Some(4), ..Scale::ANY }, None)?;
        let error = Diagnostic::error(format!("no valid input of the shape `{shape}` was found"));
        Err(error.help("the constraints may rule it out; leave out a part of it, or try another seed"))
    }

    pub fn check_shape(&self, shape: &Shape) -> Result<(), Diagnostic> {
        self.format.check_shape(shape).map_err(|message| Diagnostic::error(format!("--shape: {message}")))
    }
}

fn texts(quotes: &[SpannedText]) -> Vec<String> {
    quotes.iter().map(|quote| quote.text.clone()).collect()
}

fn to_diagnostic(error: FormatError, quotes: &[SpannedText]) -> Diagnostic {
    let (quote, offset) = match error.origin {
        FormatPlace::Format(offset) => (&quotes[0], offset),
        FormatPlace::Constraint(index, offset) => (&quotes[index + 1], offset),
    };
    let diagnostic = match &quote.source {
        Some((file, start)) => {
            let (path, contents) = &**file;
            let offset = start + raw_offset(&contents[*start..], &quote.text, offset);
            Diagnostic::error(error.message).in_file(path).at(Place::of_offset(contents, offset))
        }
        None => Diagnostic::error(format!("--where: {}", error.message)).at(Place::of_offset(&quote.text, offset)),
    };
    diagnostic.help(error.help)
}

/// Converts an offset in a string's value to one in `raw`, which starts with that string as it is written in TOML.
fn raw_offset(raw: &str, value: &str, offset: usize) -> usize {
    // TOML drops a line break that directly follows triple quotation marks.
    let mut rest = match raw.strip_prefix("\"\"\"").or(raw.strip_prefix("\'\'\'")) {
        Some(rest) => rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest),
        None => raw.get(1..).unwrap_or_default(),
    };
    let has_escapes = raw.starts_with('"');
    for (at, character) in value.char_indices() {
        // A backslash at the end of a line removes the white space that follows it.
        while let Some(after) =
            rest.strip_prefix('\\').filter(|after| has_escapes && after.starts_with(char::is_whitespace))
        {
            rest = after.trim_ascii_start();
        }
        if at >= offset {
            break;
        }
        let length = match rest.as_bytes() {
            [b'\\', b'U', ..] if has_escapes => 10,
            [b'\\', b'u', ..] if has_escapes => 6,
            [b'\\', b'x', ..] if has_escapes => 4,
            [b'\\', ..] if has_escapes => 2,
            [b'\r', b'\n', ..] if character == '\n' => 2,
            _ => character.len_utf8(),
        };
        rest = rest.get(length..).unwrap_or(rest);
    }
    raw.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use super::raw_offset;

    #[test]
    fn an_offset_in_a_value_is_found_after_any_escape() {
        for raw in [r#""a\tb !""#, r#""\U0001F600\u00e9 !""#, "\"\"\"\na \\\n   !\"\"\"", r"'a\n !'"] {
            let table: toml::Table = format!("key = {raw}").parse().unwrap();
            let value = table["key"].as_str().unwrap();
            assert_eq!(raw_offset(raw, value, value.find('!').unwrap()), raw.find('!').unwrap(), "{raw}");
        }
    }
}
