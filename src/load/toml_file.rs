//! Reads TOML files so that an error in one points at its line and, where possible, suggests a fix.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::DeTable;

use super::toml_types::Spanned;
use super::toml_values::{self, Fault, ValueError};
use crate::base::{Diagnostic, Error, Place, Result, Size, files, text};

/// The largest size of a file that describes a problem or holds settings.
pub const METADATA_LIMIT: Size = Size::mib(1);
pub const FORMAT_VERSION: i64 = 1;

/// The parser's own limit.
const MAX_NESTING: usize = 80;
const HOW_TO_WRITE_A_VALUE: &str =
    "write `key = value`, with text in quotes (\"1 s\") and lists in brackets ([\"dp\"])";
/// People put these into their settings by mistake.
const PROBLEM_KEYS: [&str; 4] = ["time_limit", "memory_limit", "profile", "reference"];

pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

/// Reads a metadata file as text, whatever its encoding and line ends.
pub fn read_text(path: &Path, limit: Size) -> Result<String> {
    let bytes = files::read_limited(path, limit, "metadata file")?;
    text::decode(&bytes).ok_or_else(|| {
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        Diagnostic::error("this file is not text, or is damaged")
            .in_file(path)
            .at(Place::of_offset(valid, valid.len()))
            .help("save it as UTF-8")
            .into()
    })
}

impl TomlFile {
    pub fn read(path: &Path, limit: Size) -> Result<Self> {
        Ok(Self { path: path.to_owned(), text: read_text(path, limit)? })
    }

    /// Parses a file in one of our formats, which all have a `version`.
    pub fn parse_versioned<T: DeserializeOwned>(&self, version_of: impl Fn(&T) -> Option<i64>) -> Result<T> {
        let parsed = self.parse::<T>();
        // A file in a newer format may have keys that we do not know. Reporting its version is more helpful then.
        if !parsed.as_ref().is_ok_and(|parsed| version_of(parsed).is_none_or(|version| version == FORMAT_VERSION)) {
            self.check_version(FORMAT_VERSION)?;
        }
        parsed
    }

    pub fn check_version(&self, newest: i64) -> Result<()> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Spanned<i64>,
        }
        match toml::from_str::<Versioned>(&self.text) {
            Ok(Versioned { version }) if !(1..=newest).contains(version.get_ref()) => {
                let (found, up_to) = (version.get_ref(), if newest > 1 { "up to " } else { "" });
                let message =
                    format!("this file is in format version {found}, and this grader reads {up_to}version {newest}");
                Err(self.refuse(&version, message, "upgrade grader, or correct the version"))
            }
            _ => Ok(()),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let table = DeTable::parse(&self.text).map_err(|error| self.explain_syntax(&error))?;
        toml_values::deserialize(table).map_err(|error| self.explain(error).into())
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.path).at(Place::of_offset(&self.text, span.start))
    }

    pub fn refuse<T>(&self, value: &Spanned<T>, message: impl Into<String>, help: impl Into<String>) -> Error {
        self.error(value.span(), message).help(help).into()
    }

    /// An error points at the value's position in the file.
    pub fn convert<T, U>(&self, value: &Spanned<T>, convert: impl FnOnce(&T) -> Result<U, String>) -> Result<U> {
        convert(value.get_ref()).map_err(|message| self.error(value.span(), message).into())
    }

    /// Works like `convert`, for a key that may be left out.
    pub fn optional<T, U>(
        &self,
        value: &Option<Spanned<T>>,
        convert: impl FnOnce(&T) -> Result<U, String>,
    ) -> Result<Option<U>> {
        value.as_ref().map(|value| self.convert(value, convert)).transpose()
    }

    /// The parser's errors have no types, so the advice is chosen by what the line has.
    fn explain_syntax(&self, error: &toml::de::Error) -> Diagnostic {
        let span = error.span().unwrap_or(0..0);
        let line = Place::of_offset(&self.text, span.start).line_text;
        let count_openings = |text: &str| text.matches(['[', '{', '.']).count();
        let unclosed = count_openings(&self.text).saturating_sub(self.text.matches([']', '}']).count());
        let help = match line.chars().find_map(text::pasted_character) {
            _ if DeTable::parse(&line).is_ok() && line.contains(['=', '[']) && !line.starts_with('#') => {
                "remove one of the two".to_owned()
            }
            Some(pasted) => format!("this line has {pasted}: retype it with plain quotes and spaces"),
            None if line.contains('\\') => {
                "put text with backslashes in 'single quotes', and write paths with / between folders".to_owned()
            }
            None if line.starts_with("```") => {
                "remove this line, which came along from a web page or a chat".to_owned()
            }
            None if unclosed.max(count_openings(&line)) > MAX_NESTING => {
                format!("arrays and tables may nest {MAX_NESTING} deep at most")
            }
            None => HOW_TO_WRITE_A_VALUE.to_owned(),
        };
        self.error(span, error.message()).help(help)
    }

    fn explain(&self, ValueError { fault, message, span }: ValueError) -> Diagnostic {
        let span = span.unwrap_or(0..0);
        let error = self.error(span.clone(), message);
        let is_a_header = Place::of_offset(&self.text, span.start).line_text.starts_with('[');
        match fault {
            // The known keys tell which table this is: only a solution has `permitted`, and only the settings have
            // `libraries`.
            Fault::UnknownKey { known, .. }
                if self.text[..span.start].ends_with('.') && known.contains(&"permitted") =>
            {
                self.error(span, "a file name with a dot must be in quotes").help("write it like \"fast.cpp\" = \"AC\"")
            }
            Fault::UnknownKey { key, known } if PROBLEM_KEYS.contains(&&*key) && known.contains(&"libraries") => {
                error.help("this key belongs in a problem.toml")
            }
            Fault::UnknownKey { key, known } => error.help(text::closest(&key, known.iter().copied()).map_or_else(
                || format!("the keys here are {}", known.join(", ")),
                |meant| format!("did you mean `{meant}`?"),
            )),
            Fault::MissingKey => error.help("add that key here"),
            Fault::RepeatedKey => error.help("remove one of the two"),
            Fault::NotAList if is_a_header => {
                error.help("there can be several of these, so its name takes double brackets, as in [[generate]]")
            }
            Fault::NotAList | Fault::WrongValue => error.help(HOW_TO_WRITE_A_VALUE),
            Fault::Own => error,
        }
    }
}
