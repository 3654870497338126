//! Reads the YAML files of problems in other tools' formats. Those carry many keys that judging has no use for, so
//! values are looked up by key, and each reader says which keys it knows of.

use std::path::{Path, PathBuf};

use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::unknown_words::unknown_word;
use crate::base::{Diagnostic, Diagnostics, Error, Place, Result};
use crate::load::toml_file::{METADATA_LIMIT, read_text};

/// A value in a YAML file, with its file and key for error messages. An absent key gives a null value.
#[derive(Clone, Default)]
pub struct Yaml {
    file: PathBuf,
    key: String,
    value: Value,
}

impl Yaml {
    /// Reads a file that holds a map. The value is null if there is no such file.
    pub fn read(file: &Path, diagnostics: &Diagnostics) -> Result<Self> {
        if !file.exists() {
            return Ok(Self::default());
        }
        let text = read_text(file, METADATA_LIMIT)?;
        let with_location = |diagnostic: Diagnostic, error: &serde_saphyr::Error| {
            let Some(at) = error.location() else { return diagnostic.in_file(file) };
            let line_text = text.lines().nth((at.line() as usize).saturating_sub(1)).unwrap_or_default().to_owned();
            diagnostic.in_file(file).at(Place {
                line: at.line() as usize,
                column: (at.column() as usize).clamp(1, line_text.chars().count() + 1),
                line_text,
            })
        };
        let mut parsed = serde_saphyr::from_str::<Option<Value>>(&text);
        // YAML forbids duplicate keys, but real problems have them, and their own tools accept them.
        if let Err(error) = &parsed
            && let serde_saphyr::Error::DuplicateMappingKey { key, .. } = error.without_snippet()
        {
            let key = key.as_ref().map_or("a key".to_owned(), |key| format!("the key `{key}`"));
            let warning = Diagnostic::warning(format!("{key} is given twice, and the last one is used"));
            diagnostics.push(with_location(warning.help("remove the other one"), error));
            let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
            parsed = serde_saphyr::from_str_with_options(&text, options);
        }
        let value = parsed.map_err(|error| {
            with_location(Diagnostic::error(format!("this is not valid YAML: {}", error.without_snippet())), &error)
        })?;
        let yaml = Self { file: file.to_owned(), key: "the file".to_owned(), value: value.unwrap_or_default() };
        if yaml.is_given() && !yaml.is_map() { Err(yaml.wrong_value("a map of keys to values")) } else { Ok(yaml) }
    }

    pub fn warn_of_unknown_keys(&self, known: &[&str], diagnostics: &Diagnostics) {
        for (key, _) in self.entries() {
            diagnostics.extend(unknown_word("key", &key, known).map(|warning| warning.in_file(&self.file)));
        }
    }

    pub fn warn_of_unknown_words(&self, known: &[&str], diagnostics: &Diagnostics) -> Result<()> {
        let unknown = self.words()?.into_iter().filter_map(|word| unknown_word("value", &word, known));
        diagnostics.extend(unknown.map(|warning| warning.in_file(&self.file)));
        Ok(())
    }

    pub fn get(&self, key: &str) -> Self {
        Self { file: self.file.clone(), key: format!("`{key}`"), value: self.value[key].clone() }
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn is_given(&self) -> bool {
        !self.value.is_null()
    }

    pub fn is_empty(&self) -> bool {
        !self.is_given()
            || self.value.as_array().is_some_and(Vec::is_empty)
            || self.value.as_object().is_some_and(|map| map.is_empty())
    }

    pub fn is_map(&self) -> bool {
        self.value.is_object()
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_given() { self } else { other }
    }

    /// Empty unless the value is a map.
    pub fn entries(&self) -> Vec<(String, Self)> {
        self.value.as_object().into_iter().flat_map(|map| map.keys()).map(|key| (key.clone(), self.get(key))).collect()
    }

    /// Empty unless the value is a list.
    pub fn items(&self) -> Vec<Self> {
        let item = |value: &Value| Self { file: self.file.clone(), key: self.key.clone(), value: value.clone() };
        self.value.as_array().into_iter().flatten().map(item).collect()
    }

    pub fn text(&self) -> Option<String> {
        match &self.value {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(self.value.to_string()),
            _ => None,
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text().is_some_and(|own| own == text)
    }

    pub fn number(&self) -> Result<Option<f64>> {
        let number = self.text().and_then(|text| text.trim().parse().ok()).filter(|number: &f64| number.is_finite());
        if number.is_none() && self.is_given() { Err(self.wrong_value("a number")) } else { Ok(number) }
    }

    /// Returns the items of a list, or the words of a string.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Array(_) => {
                self.items().iter().map(|item| item.text().ok_or_else(|| self.wrong_value("a list of words"))).collect()
            }
            Value::Object(_) => Err(self.wrong_value("a list of words")),
            _ => Ok(self.text().unwrap_or_default().split_whitespace().map(str::to_owned).collect()),
        }
    }

    /// Makes the error that says this value should have been `wanted`, such as "a number".
    pub fn wrong_value(&self, wanted: &str) -> Error {
        let found = crate::base::text::clip(&self.value.to_string(), 60);
        Diagnostic::error(format!("{} must be {wanted}, and is {found}", self.key)).in_file(&self.file).into()
    }
}
