//! Reads a program's files as its compiler should see them.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::access::FileAccess;
use crate::base::{Result, files, text};
use crate::model::{Additions, Language};

#[derive(Clone, Copy)]
pub struct SourceFinder<'a> {
    pub language: &'a Language,
    pub additions: &'a Additions,
    pub access: FileAccess<'a>,
}

impl SourceFinder<'_> {
    /// Reads a source, or a file that the problem package generates. The text is decoded, and in the package's own
    /// files its constants are substituted.
    pub(super) fn read(self, path: &Path) -> Result<Vec<u8>> {
        let additions = self.additions;
        if let Some((_, text)) = additions.generated_files.iter().find(|(generated, _)| generated == path) {
            return Ok(text.clone().into_bytes());
        }
        let bytes = files::read_limited(path, Language::SOURCE_LIMIT, "source file")?;
        let is_code = self.language.extensions.contains(&files::extension_of(path));
        let bytes = self.decoded(bytes, is_code);
        Ok(match str::from_utf8(&bytes) {
            Ok(text) if !additions.constants.is_empty() && path.starts_with(&additions.package) => additions
                .constants
                .iter()
                .fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
                .into_bytes(),
            _ => bytes,
        })
    }

    /// Converts a file to UTF-8 with LF line ends. One in a code page keeps its bytes if a program may count or compare
    /// them, as in C or in a file of data, or if a `coding:` line tells Python how to read them.
    pub(super) fn decoded(self, bytes: Vec<u8>, is_code: bool) -> Vec<u8> {
        static CODING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\A(?:.*\n)??[ \t]*#.*coding[:=][ \t]*([-\w.]+)").expect("the pattern is valid")
        });
        let declares_a_code_page = || {
            let declared = CODING.captures(&String::from_utf8_lossy(&bytes)).map(|found| found[1].to_lowercase());
            declared.is_some_and(|name| !name.starts_with("utf"))
        };
        let is_unicode = str::from_utf8(&bytes).is_ok() || encoding_rs::Encoding::for_bom(&bytes).is_some();
        if !is_unicode && (!is_code || self.language.c_headers || declares_a_code_page()) {
            return bytes;
        }
        text::decode(&bytes).filter(|text| !text.contains('\0')).map_or(bytes, String::into_bytes)
    }
}
