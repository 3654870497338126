//! Reads the `[[generate]]` entries of `problem.toml`, and merges their tests with those on disk.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::input::{Constraints, InputReader};
use super::programs;
use super::test_files::FoundTests;
use super::toml_types::{Spanned, Words, scalars};
use crate::base::{Diagnostic, Result, files, random, text};
use crate::inputs::{Scale, Shape};
use crate::model::{DeclaredInput, Helper, Problem, Recipe, Role, Test};
use serde::Deserialize;

const MAX_GENERATED_TESTS: usize = 100_000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct GenerateEntry {
    /// The tests are NAME-1, NAME-2 and so on.
    name: Spanned<String>,
    /// How many.
    count: Option<Spanned<usize>>,
    /// Another seed gives other tests.
    #[serde(default)]
    seed: u64,
    /// true writes the inputs beside the answers.
    #[serde(default)]
    keep: bool,
    /// Prints one input.
    program: Option<Spanned<String>>,
    /// May hold {seed} and {index}.
    args: Option<Spanned<Words>>,
    /// Each line has the program's arguments for one test.
    script: Option<Spanned<String>>,
    /// More constraints on [input].
    r#where: Option<Spanned<Constraints>>,
    /// The shape of the inputs, as in "T=min,A=falling".
    shape: Option<Spanned<String>>,
}

/// What makes an entry's inputs: a generator, or the format in the `[input]` table.
enum EntrySource {
    Program(Helper),
    Declared(Arc<DeclaredInput>, Option<Shape>),
}

/// Adds the generated tests to those `found` on disk. A generator that takes a seed joins the problem's generators.
pub fn add_tests(
    input: &InputReader<'_>,
    entries: &[GenerateEntry],
    mut found: FoundTests,
    problem: &mut Problem,
) -> Result<FoundTests> {
    let (file, folder) = (input.file, &problem.data.folder);
    let mut tests: BTreeMap<String, Test> =
        std::mem::take(&mut found.tests).into_iter().map(|test| (test.name.clone(), test)).collect();
    for entry in entries {
        let refuse = |message: String, help: &str| Err(file.refuse(&entry.name, message, help));
        let base = text::decode_name(entry.name.get_ref().as_bytes());
        let is_hidden_or_empty = |part: &str| part.is_empty() || part.starts_with('.');
        if base.len() > 200 || base.contains(['\\', '\0']) || base.split('/').any(is_hidden_or_empty) {
            return refuse(format!("`{base}` cannot name a test's files"), "use a plain name such as \"max\"");
        }
        let count = entry.count.as_ref().map_or(1, |count| *count.get_ref());
        let sources = EntrySource::all_of(entry, input)?;
        if count == 0 || count.saturating_mul(sources.len()).saturating_add(tests.len()) > MAX_GENERATED_TESTS {
            let help = format!("a problem can generate from 1 to {MAX_GENERATED_TESTS} tests");
            return refuse(format!("`count` is {count}"), &help);
        }
        for source in &sources {
            if let EntrySource::Program(generator) = source
                && generator.args.iter().any(|arg| arg.contains("{seed}"))
                && !problem.input.generators.contains(generator)
            {
                problem.input.generators.push(generator.clone());
            }
        }
        for (index, source) in (1..).zip(sources.iter().flat_map(|source| std::iter::repeat_n(source, count))) {
            let name = format!("{base}-{index}");
            let mut test = match tests.remove(&name) {
                Some(test) if test.recipe.is_some() => {
                    return refuse(format!("two entries make the test `{name}`"), "give each entry its own name");
                }
                Some(kept) if entry.keep => kept,
                Some(_) => {
                    let help = "rename or delete the file, or set `keep = true` to have `regen` write it";
                    return refuse(format!("the test `{name}` is generated, and has an input file too"), help);
                }
                None => {
                    let input_file = entry.keep.then(|| folder.join(format!("{name}.in")));
                    let usual_answer = || folder.join(format!("{name}.{}", found.answer_extension));
                    let answer_file = found.answers_without_input.remove(&name).unwrap_or_else(usual_answer);
                    Test { name: name.clone(), input_file, answer_file, ..Test::default() }
                }
            };
            test.recipe = Some(source.recipe(random::test_seed(entry.seed, &base, index), index));
            tests.insert(name, test);
        }
    }
    found.tests = tests.into_values().collect();
    Ok(found)
}

/// Warns of the tests that `regen` wrote for an entry which has since been renamed, removed or given a lower `count`.
pub fn leftover_tests_warning(problem: &Problem) -> Option<Diagnostic> {
    let is_leftover = |test: &&Test| {
        test.recipe.is_none() && problem.data.lock.get(&test.name).is_some_and(|locked| locked.generated)
    };
    let names = text::list(problem.tests.iter().filter(is_leftover).map(|test| &test.name));
    let message = format!("no [[generate]] entry makes these tests any more, and they are still judged: {names}");
    let help = "delete their files, or rename them to keep them as tests of your own";
    (!names.is_empty()).then(|| Diagnostic::warning(message).in_file(&problem.data.folder).help(help))
}

impl EntrySource {
    /// Returns a source for each line of the entry's `script`, or else its only source.
    fn all_of(entry: &GenerateEntry, input: &InputReader<'_>) -> Result<Vec<Self>> {
        let file = input.file;
        if let Some(script) = entry.script.as_ref().filter(|_| entry.program.is_none() || entry.args.is_some()) {
            let message = "a `script` needs a `program`, and takes the place of `args`";
            return Err(file.refuse(script, message, "each of its lines has the program's arguments for one test"));
        }
        let Some(program) = &entry.program else { return Ok(vec![Self::declared(entry, input)?]) };
        let help = "remove `program` to generate from [input], or pass `args`";
        if let Some(shape) = &entry.shape {
            return Err(file.refuse(shape, "`shape` cannot be used with `program`", help));
        } else if let Some(constraints) = &entry.r#where {
            return Err(file.refuse(constraints, "`where` cannot be used with `program`", help));
        }
        let args = file.optional(&entry.args, |args| with_known_placeholders(scalars(args)?))?;
        let program = programs::read(file, program, Role::Generator)?;
        let lines = file.optional(&entry.script, |script| script_lines(script, program.path()))?;
        let lines = lines.unwrap_or_else(|| vec![args.unwrap_or_else(|| vec!["{seed}".to_owned()])]);
        Ok(lines.into_iter().map(|args| Self::Program(Helper { program: program.clone(), args })).collect())
    }

    fn declared(entry: &GenerateEntry, input: &InputReader<'_>) -> Result<Self> {
        let file = input.file;
        if let Some(args) = &entry.args {
            let help = "name one, or constrain [input] with `where`";
            return Err(file.refuse(args, "there is no `program` for these `args`", help));
        }
        let Some(input) = input.narrowed(entry.r#where.as_ref())? else {
            let help = "name a `program`, or declare the format in an [input] table";
            return Err(file.refuse(&entry.name, "nothing makes these tests", help));
        };
        let read = |text: &String| text.parse().and_then(|shape| input.format.check_shape(&shape).map(|()| shape));
        let shape = file.optional(&entry.shape, read)?;
        Ok(Self::Declared(input, shape))
    }

    /// `index` counts the entry's tests from 1. The first that is made from a declared input is as large as possible.
    fn recipe(&self, seed: u64, index: usize) -> Recipe {
        match self {
            Self::Declared(input, shape) => {
                let scale = if index == 1 { Scale::LARGEST } else { Scale::ANY };
                Recipe::Declared { input: input.clone(), shape: shape.clone(), seed, scale }
            }
            Self::Program(generator) => generator.recipe(seed, index),
        }
    }
}

/// Splits each line into words as a shell would. A line may be pasted from Polygon, where it starts with the program's
/// name and ends in `> $` or in `>` and a test's number.
fn script_lines(script: &str, program: Option<&std::path::Path>) -> Result<Vec<Vec<String>>, String> {
    let own_names = program.map(|path| [files::name_of(path), files::stem_of(path)]);
    let is_own_name = |word: &String| own_names.iter().flatten().any(|name| name == word.trim_start_matches("./"));
    let mut lines = Vec::new();
    for line in script.lines() {
        let mut words = shell_words::split(line).map_err(|_| format!("a quotation mark is not closed in `{line}`"))?;
        if words.is_empty() {
            continue;
        } else if line.contains("${") || line.trim_start().starts_with("<#") {
            return Err(format!(
                "Polygon's templates are not supported, as in `{line}`: use `count`, with {{index}} or {{seed}}"
            ));
        }
        let arrow = words.iter().position(|word| word.starts_with('>')).filter(|arrow| arrow + 2 >= words.len());
        words.truncate(arrow.unwrap_or(words.len()));
        if words.first().is_some_and(is_own_name) {
            words.remove(0);
        }
        lines.push(with_known_placeholders(words)?);
    }
    if lines.is_empty() { Err("this script has no lines".to_owned()) } else { Ok(lines) }
}

fn with_known_placeholders(args: Vec<String>) -> Result<Vec<String>, String> {
    match args.iter().find_map(|arg| text::unknown_placeholder(arg, &["seed", "index"])) {
        Some(unknown) => Err(format!("{{{unknown}}} is not a placeholder: there are {{seed}} and {{index}}")),
        None => Ok(args),
    }
}
