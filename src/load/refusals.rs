//! Reads the `[[refuse]]` entries of `problem.toml`: invalid inputs and wrong outputs, with which `grader audit` tests
//! the validator and the checker.

use serde::Deserialize;

use super::toml_file::TomlFile;
use super::toml_types::Spanned;
use crate::base::{Result, text};
use crate::model::{Refusal, Test};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct RefuseEntry {
    /// An invalid input, or the valid one that `output` is wrong for.
    input: Option<String>,
    /// The test that `output` is wrong for.
    test: Option<String>,
    /// A wrong output.
    output: Option<String>,
}

pub fn read(file: &TomlFile, entries: &[Spanned<RefuseEntry>], tests: &[Test]) -> Result<Vec<Refusal>> {
    // People leave out the last line break of a TOML string, and that is not the fault which they mean.
    let whole_lines =
        |text: &String| if text.is_empty() || text.ends_with('\n') { text.clone() } else { format!("{text}\n") };
    let text_of = |text: &Option<String>| text.as_ref().map(whole_lines);
    let refusal = |entry: &RefuseEntry| match (text_of(&entry.input), &entry.test, text_of(&entry.output)) {
        (Some(input), None, None) => Ok(Refusal::Input(input)),
        (Some(input), None, Some(output)) => Ok(Refusal::OutputOnInput(input, output)),
        (None, Some(name), Some(output)) if tests.iter().any(|test| test.name == *name) => {
            Ok(Refusal::OutputOnTest(name.clone(), output))
        }
        (None, Some(name), Some(_)) => {
            Err(format!("there is no test `{name}`: the tests are {}", text::list(tests.iter().map(|test| &test.name))))
        }
        _ => Err("give an invalid `input`, or a wrong `output` with either its `test` or its `input`".to_owned()),
    };
    entries.iter().map(|entry| file.convert(entry, refusal)).collect()
}
