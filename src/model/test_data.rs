//! A problem's tests: where their files are, how generated ones are made, and what `regen` has recorded of them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{DeclaredInput, Program, TestOptions};
use crate::base::Diagnostic;
use crate::base::files::Hash;
use crate::inputs::{Scale, Shape};

#[derive(Clone, Debug, Default)]
pub struct TestDataSettings {
    /// The folder or the zip that holds the tests.
    pub folder: PathBuf,
    /// Whether tests are raw bytes that must be left unchanged, instead of text to be normalised.
    pub binary: bool,
    /// The contents of `tests.lock`, which records the files that `regen` wrote, by test name.
    pub lock: BTreeMap<String, LockedTest>,
    /// By test name.
    pub options: HashMap<String, TestOptions>,
    /// For every input that has no entry in `options`, including the random inputs of `stress`.
    pub default_options: TestOptions,
    /// Errors about files that seem meant as tests and cannot be judged. There is no verdict while there are any.
    pub unused: Vec<Diagnostic>,
    pub left_out: Vec<Test>,
    /// Where several problems share the folder, the name of a new test starts with this, so that no other gets it.
    pub new_test_prefix: String,
    /// The name that the tests have, if it is not their source's: `c` for `c_dp.cpp`.
    pub borrowed_from: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    /// Where the input is, or where `regen` would write it. It is `None` for a generated input that is not kept.
    pub input_file: Option<PathBuf>,
    pub recipe: Option<Recipe>,
    /// Where the answer is, or where `regen` would write it. The file need not exist.
    pub answer_file: PathBuf,
    /// The zip that the files were unpacked from.
    pub archive: Option<PathBuf>,
    /// Indices into `Problem::groups`.
    pub groups: Vec<usize>,
    /// The SHA-256 hashes of the input and of the answer, where a package states them.
    pub checksums: [Option<String>; 2],
}

impl Test {
    /// An input whose name has this word may be without an answer. Any other missing answer is an error.
    pub const UNANSWERED: &str = "unanswered";

    /// Whether the name is one that `stress --save` or `audit --save` gives.
    pub fn is_from_a_search(&self) -> bool {
        ["stress-", "audit-"].iter().any(|word| self.name.starts_with(word) || self.name.contains(&format!("_{word}")))
    }
}

/// How to make an input: by running a generator, or at random from the declared input format.
#[derive(Clone, Debug)]
pub enum Recipe {
    Program { program: Arc<Program>, args: Vec<String> },
    Declared { input: Arc<DeclaredInput>, seed: u64, scale: Scale, shape: Option<Shape> },
}

/// The hashes of an answer that `regen` wrote or confirmed, and of what it came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LockedTest {
    pub input: Hash,
    pub answer: Hash,
    /// Whether `regen` wrote the input too, for a `[[generate]]` entry with `keep = true`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub generated: bool,
    /// Whether `regen` wrote the answer. It is false if the user did, or if an old lock does not say.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub written: bool,
    /// The hash of the sources of the reference that agreed with the answer. Old locks have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Hash>,
}

impl LockedTest {
    pub const FILE_NAME: &str = "tests.lock";
}
