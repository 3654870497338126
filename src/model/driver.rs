//! A driver is a problem's program that reads a test, calls a function of the submission, and prints the result.

use std::path::PathBuf;

use super::Language;
use crate::base::files;
use crate::source::Syntax;

#[derive(Clone, Debug)]
pub struct Driver {
    pub file: PathBuf,
    /// The names, without an extension, under which it may import or include the submission.
    pub names_of_submission: Vec<String>,
}

impl Driver {
    /// A driver in Python serves PyPy too. C and C++ share a grammar, but not their drivers.
    pub fn serves(&self, language: &Language) -> bool {
        let extension = files::extension_of(&self.file);
        language.extensions.contains(&extension)
            || (!language.c_headers && language.syntax_of("".as_ref()).is_same_as(Syntax::of_extension(&extension)))
    }
}
