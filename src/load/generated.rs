//! The `[[generate]]` entries, and their place among the tests on disk.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::programs::ProgramReader;
use super::test_files::Found;
use super::toml_file::scalars;
use crate::diagnostic::Diagnostics;
use crate::error::Result;
use crate::model::{Recipe, Role, Test};
use crate::{random, text};

const MOST_GENERATED_TESTS: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenerateEntry {
    name: Spanned<String>,
    count: Option<Spanned<usize>>,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    keep: bool,
    program: Spanned<String>,
    args: Option<Spanned<Value>>,
}

/// All of a problem's tests, in test order.
pub fn join(
    programs: &ProgramReader<'_>,
    entries: &[GenerateEntry],
    mut found: Found,
    folder: &Path,
    diagnostics: &Diagnostics,
) -> Result<Vec<Test>> {
    let file = programs.file;
    let mut tests: BTreeMap<String, Test> =
        std::mem::take(&mut found.tests).into_iter().map(|test| (test.name.clone(), test)).collect();
    for entry in entries {
        let refuse = |message: String| file.error(entry.name.span(), message);
        let base = text::decode_name(entry.name.get_ref().as_bytes());
        if base.len() > 200
            || base.contains(['\\', '\0'])
            || base.split('/').any(|part| part.is_empty() || part.starts_with('.'))
        {
            return Err(refuse(format!("`{base}` cannot name a test's files"))
                .help("use a plain name such as \"max\"")
                .into());
        }
        let count = entry.count.as_ref().map_or(1, |count| *count.get_ref());
        if count == 0 || count.saturating_add(tests.len()) > MOST_GENERATED_TESTS {
            return Err(refuse(format!("`count` is {count}"))
                .help(format!("a problem can generate from 1 to {MOST_GENERATED_TESTS} tests"))
                .into());
        }
        let program = programs.read(&entry.program, Role::Generator)?;
        let args = entry.args.as_ref().map_or(Ok(vec!["{seed}".to_owned()]), |args| file.convert(args, arguments))?;
        for index in 1..=count {
            let name = format!("{base}-{index}");
            let seed = random::test_seed(entry.seed, &base, index).to_string();
            let args =
                args.iter().map(|arg| arg.replace("{seed}", &seed).replace("{index}", &index.to_string())).collect();
            let mut test = match tests.remove(&name) {
                Some(test) if test.recipe.is_some() => {
                    return Err(refuse(format!("two entries make the test `{name}`"))
                        .help("give each entry its own name")
                        .into());
                }
                Some(kept) if entry.keep => kept,
                Some(_) => {
                    return Err(refuse(format!("the test `{name}` is generated, and has an input file too"))
                        .help("rename or delete the file, or set `keep = true` to have `regen` write it")
                        .into());
                }
                None => Test {
                    input_file: entry.keep.then(|| folder.join(format!("{name}.in"))),
                    answer_file: found
                        .lone_answers
                        .remove(&name)
                        .unwrap_or_else(|| folder.join(format!("{name}.{}", found.answer_extension))),
                    name: name.clone(),
                    ..Test::default()
                },
            };
            test.recipe = Some(Recipe::Program { program: program.clone(), args });
            tests.insert(name, test);
        }
    }
    found.tests = tests.into_values().collect();
    Ok(found.into_tests(diagnostics))
}

fn arguments(value: &Value) -> Result<Vec<String>, String> {
    let args = scalars(value)?;
    match args.iter().find_map(|arg| text::unknown_placeholder(arg, &["seed", "index"])) {
        Some(unknown) => Err(format!("{{{unknown}}} is not a placeholder: there are {{seed}} and {{index}}")),
        None => Ok(args),
    }
}
