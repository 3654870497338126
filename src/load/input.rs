//! Reads the `[input]` table of `problem.toml`, which declares the input's format, and the `where` keys that narrow it.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess};

use super::toml_file::TomlFile;
use super::toml_types::Spanned;
use crate::base::Result;
use crate::model::{DeclaredInput, SpannedText};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct InputTable {
    /// One line for each line of input.
    format: Spanned<String>,
    /// As a statement gives them.
    constraints: Option<Spanned<Constraints>>,
    /// Allow tabs and extra spaces between tokens and around lines.
    #[serde(default)]
    any_spacing: bool,
}

pub enum Constraints {
    One(String),
    List(Vec<Spanned<String>>),
}

/// A problem's declared input, from which groups and generated tests derive more constrained ones.
pub struct InputReader<'a> {
    pub file: &'a TomlFile,
    /// The file's path and text, which all the quotes share.
    source: Arc<(std::path::PathBuf, String)>,
    pub declared: Option<Arc<DeclaredInput>>,
}

impl<'a> InputReader<'a> {
    pub fn new(file: &'a TomlFile, table: Option<&InputTable>) -> Result<Self> {
        let mut reader = Self { file, source: Arc::new((file.path.clone(), file.text.clone())), declared: None };
        if let Some(InputTable { format, constraints, any_spacing }) = table {
            let format = reader.quote(format.get_ref(), format.span().start);
            let mut declared = DeclaredInput::new(format, reader.quotes(constraints.as_ref()))?;
            declared.format.allows_any_spacing = *any_spacing;
            reader.declared = Some(Arc::new(declared));
        }
        Ok(reader)
    }

    /// Returns the declared input with the constraints of a `where` added, or `None` if there is no `[input]`.
    pub fn narrowed(&self, extra: Option<&Spanned<Constraints>>) -> Result<Option<Arc<DeclaredInput>>> {
        match (&self.declared, extra) {
            (Some(declared), _) => Ok(Some(declared.narrowed(self.quotes(extra))?)),
            (None, Some(extra)) => {
                let message = "`where` needs an input format, and there is none";
                Err(self.file.refuse(extra, message, "declare one in an [input] table"))
            }
            (None, None) => Ok(None),
        }
    }

    fn quotes(&self, constraints: Option<&Spanned<Constraints>>) -> Vec<SpannedText> {
        constraints.map_or_else(Vec::new, |constraints| match constraints.get_ref() {
            Constraints::One(text) => vec![self.quote(text, constraints.span().start)],
            Constraints::List(texts) => {
                texts.iter().map(|text| self.quote(text.get_ref(), text.span().start)).collect()
            }
        })
    }

    fn quote(&self, text: &str, start: usize) -> SpannedText {
        SpannedText { text: text.to_owned(), source: Some((self.source.clone(), start)) }
    }
}

impl<'de> Deserialize<'de> for Constraints {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ConstraintsVisitor)
    }
}

/// Written by hand because serde's untagged enums would lose each string's position in the file.
struct ConstraintsVisitor;

impl<'de> de::Visitor<'de> for ConstraintsVisitor {
    type Value = Constraints;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a list of constraints in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Constraints, E> {
        Ok(Constraints::One(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Constraints, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Constraints::List)
    }
}
