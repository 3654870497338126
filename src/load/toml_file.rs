//! This module reads TOML files so that an error in one points at its line and, where possible, suggests a fix.

use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::error::Result;
use crate::base::units::Size;
use crate::base::{files, text};

/// A file that describes a problem or holds settings is refused if it is larger than this.
pub const METADATA_LIMIT: Size = Size::mib(1);
/// This is the newest version of the format of `problem.toml` and of the settings.
pub const FORMAT_VERSION: i64 = 1;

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

    /// Fails if the file states a version that is not from 1 to `newest`.
    pub fn check_version(&self, newest: i64) -> Result<()> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Spanned<i64>,
        }
        match toml::from_str::<Versioned>(&self.text) {
            Ok(Versioned { version }) if !(1..=newest).contains(version.get_ref()) => {
                let message = format!(
                    "this file is in format version {}, and this grader reads {}version {newest}",
                    version.get_ref(),
                    if newest > 1 { "up to " } else { "" }
                );
                Err(self.error(version.span(), message).help("upgrade grader, or correct the version").into())
            }
            _ => Ok(()),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| self.explain(error.message(), error.span().unwrap_or(0..0)).into())
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.path).at(Place::of_offset(&self.text, span.start))
    }

    /// Converts a value. If that fails, the error points at the value's position in the file.
    pub fn convert<T, U>(&self, value: &Spanned<T>, convert: impl FnOnce(&T) -> Result<U, String>) -> Result<U> {
        convert(value.get_ref()).map_err(|message| self.error(value.span(), message).into())
    }

    /// Rewrites an error of the TOML parser as a diagnostic with advice for the common mistakes.
    fn explain(&self, message: &str, span: Range<usize>) -> Diagnostic {
        if let Some((key, expected)) = message.strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, ")) {
            // The expected keys tell which table this is. Only a solution has `permitted`, and only the settings have
            // `libraries`.
            if self.text[..span.start].ends_with('.') && expected.contains("`permitted`") {
                return self
                    .error(span, "a file name with a dot must be in quotes")
                    .help("write it like \"fast.cpp\" = \"AC\"");
            }
            if ["time_limit", "memory_limit", "profile", "reference"].contains(&key) && expected.contains("`libraries`")
            {
                return self.error(span, format!("unknown key `{key}`")).help("this key belongs in a problem.toml");
            }
            // serde lists the expected keys in backticks, so every second piece is a key.
            let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
            let help = text::closest(key, known.iter().copied()).map_or_else(
                || format!("the keys here are {}", known.join(", ")),
                |meant| format!("did you mean `{meant}`?"),
            );
            return self.error(span, format!("unknown key `{key}`")).help(help);
        }
        let line = Place::of_offset(&self.text, span.start).line_text;
        let help = match line.chars().find_map(text::pasted_character) {
            Some(pasted) => format!("this line has {pasted}: retype it with plain quotes and spaces"),
            None if message.contains("escape") || message.contains("unicode") => {
                "put text with backslashes in 'single quotes', and write paths with / between folders".to_owned()
            }
            None if line.starts_with("```") => {
                "remove this line, which came along from a web page or a chat".to_owned()
            }
            None if message.contains("recurs") => "arrays and tables may nest 80 deep at most".to_owned(),
            None if line.starts_with('[') && message.contains("expected a sequence") => {
                "there can be several of these, so its name takes double brackets, as in [[generate]]".to_owned()
            }
            None if message.starts_with("missing field") => "add that key here".to_owned(),
            None if message.starts_with("duplicate") => "remove one of the two".to_owned(),
            // A message that starts by quoting the value is one of ours, and already has its advice.
            None if message.starts_with('`') => return self.error(span, message),
            None => "write `key = value`, with text in quotes (\"1 s\") and lists in brackets ([\"dp\"])".to_owned(),
        };
        self.error(span, message.replace("missing field", "missing key").replace("a sequence", "a list")).help(help)
    }
}

/// Converts a number or a string to text.
pub fn scalar(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(format!("expected a number or text in quotes, found a {}", other.type_str())),
    }
}

/// Converts one number or string, or a list of them, to a list of texts.
pub fn scalars(value: &Value) -> Result<Vec<String>, String> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(scalar).collect()
}

/// This is the value of a key that has a short form and a table form, such as `checker = "check.cpp"` and `checker = {
/// program = "check.cpp" }`. It is deserialised by hand because serde's untagged enums would lose the table's error
/// messages.
pub enum ShortOr<T> {
    Short(Value),
    Table(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ShortOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShortOrVisitor(PhantomData))
    }
}

struct ShortOrVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for ShortOrVisitor<T> {
    type Value = ShortOr<T>;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a number, text, a list or a table")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(ShortOr::Short(text.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(ShortOr::Short(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(ShortOr::Short(number.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(items)).map(ShortOr::Short)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(ShortOr::Table)
    }
}
