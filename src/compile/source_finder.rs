//! This module reads a program's files as its compiler should see them. A problem package (a problem in a format such
//! as Kattis's) may have `Additions`: generated files, and constants to substitute in its own sources.

use std::path::Path;

use regex_lite::Regex;

use super::access::FileAccess;
use crate::base::error::Result;
use crate::base::{files, text};
use crate::model::{Additions, Language};

/// A `SourceFinder` finds the files that make up a program.
#[derive(Clone, Copy)]
pub struct SourceFinder<'a> {
    pub language: &'a Language,
    pub additions: &'a Additions,
    pub access: FileAccess<'a>,
}

impl SourceFinder<'_> {
    /// Reads a source, or a file that the package generates. The text is decoded, and in the package's own files its
    /// constants are substituted.
    pub(super) fn read(self, path: &Path) -> Result<Vec<u8>> {
        let additions = self.additions;
        if let Some((_, text)) = additions.generated_files.iter().find(|(generated, _)| generated == path) {
            return Ok(text.clone().into_bytes());
        }
        let bytes = files::read_limited(path, Language::SOURCE_LIMIT, "source file")?;
        let is_code = self.language.c_headers || self.language.extensions.contains(&files::extension_of(path));
        let bytes = if is_code || text::is_converted(text::encoding_of(&bytes)) { self.decoded(bytes) } else { bytes };
        Ok(match str::from_utf8(&bytes) {
            Ok(text) if !additions.constants.is_empty() && path.starts_with(&additions.package) => additions
                .constants
                .iter()
                .fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
                .into_bytes(),
            _ => bytes,
        })
    }

    /// Converts the source to UTF-8. It is left as it is if it is binary, if it is C or C++ in an encoding that
    /// `text::is_converted` excludes, or if a `coding:` line declares such an encoding.
    pub(super) fn decoded(self, bytes: Vec<u8>) -> Vec<u8> {
        if self.language.c_headers && !text::is_converted(text::encoding_of(&bytes)) {
            return bytes;
        }
        let Some(mut text) = text::decode(&bytes).filter(|text| !text.contains('\0')) else { return bytes };
        // Python's `coding:` line must be changed to match the converted text.
        let was_plain_utf8 = str::from_utf8(&bytes).is_ok_and(|text| !text.starts_with('\u{feff}'));
        if !was_plain_utf8 {
            let declaration =
                Regex::new(r"\A(?:.*\n)??[ \t]*#.*coding[:=][ \t]*([-\w.]+)").expect("the pattern is valid");
            if let Some(name) = declaration.captures(&text).and_then(|groups| groups.get(1)) {
                let declared = name.as_str().to_lowercase();
                if !["949", "kr", "utf-16", "utf16", "utf-8", "utf8"].iter().any(|end| declared.ends_with(end)) {
                    return bytes;
                }
                text.replace_range(name.range(), "utf-8");
            }
        }
        text.into_bytes()
    }
}
