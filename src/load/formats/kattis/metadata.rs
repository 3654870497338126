//! Holds the parts of a Kattis package's `problem.yaml` that decide how the rest of the package is read.

use crate::load::formats::yaml::Yaml;

pub struct Metadata {
    pub yaml: Yaml,
    /// Whether the format is in its original version, which a package uses unless it states another.
    pub is_legacy: bool,
    /// The words of `type` and of `validation`, such as `interactive`, `scoring` or `custom`.
    pub type_words: Vec<String>,
}

impl Metadata {
    pub fn has_type(&self, wanted: &str) -> bool {
        self.type_words.iter().any(|word| word == wanted)
    }
}
