//! Reads the tests under a Kattis package's `data/`, and the settings that each inherits from the folders around it.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::programs;
use crate::base::files::{self, FolderVisits};
use crate::base::{Diagnostic, Result};
use crate::load::formats::package::{MAX_TESTS, Package};
use crate::load::formats::yaml::Yaml;
use crate::load::unused_files;
use crate::load::walk::relative_name;
use crate::model::{CompareMode, Comparison, ScoreScale, Test, TestOptions, Tolerance};

const MAX_DEPTH: usize = 20;
/// The keys of `testdata.yaml`, `test_group.yaml` and a test's own YAML file, in any version of the format.
const KEYS: [&str; 24] = [
    "on_reject",
    "grading",
    "grader_flags",
    "input_validator_flags",
    "output_validator_flags",
    "accept_score",
    "reject_score",
    "range",
    "scoring",
    "max_score",
    "score_aggregation",
    "require_pass",
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "test_case_visualizer_args",
    "static_validation",
    "static_validation_score",
    "static_validator_args",
    "full_feedback",
    "hint",
    "description",
];
const DEFAULT_GRADER_FLAGS: [&str; 10] = [
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "sum",
    "avg",
    "min",
    "max",
    "ignore_sample",
    "accept_if_any_accepted",
];
const VALIDATOR_TEST_FOLDERS: [&str; 7] =
    ["invalid_input", "invalid_inputs", "invalid_answer", "invalid_output", "invalid_outputs", "valid_output", "bad"];

pub struct TestFolder {
    /// The folder's path, relative to `data/`.
    pub name: String,
    /// The folder's own settings come first, followed by those of the folders around it, from the nearest outwards.
    pub settings: Vec<Yaml>,
    /// The tests directly in this folder, as indices into the problem's tests.
    pub tests: Vec<usize>,
    pub children: Vec<TestFolder>,
}

impl TestFolder {
    /// Returns the value of `key` from the nearest folder that sets it, starting with this one.
    pub fn inherited(&self, key: &str) -> Yaml {
        inherited(&self.settings, &[key])
    }

    /// Returns whether this folder, or any inside it, sets the flag in its `grader_flags`.
    pub fn has_grader_flag(&self, flag: &str) -> Result<bool> {
        let own = self.settings[0].get("grader_flags").words()?.iter().any(|own| own == flag);
        self.children.iter().try_fold(own, |found, child| Ok(found || child.has_grader_flag(flag)?))
    }

    pub fn all_folders(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all_folders)).collect()
    }

    pub fn all_tests(&self) -> Vec<usize> {
        self.tests.iter().copied().chain(self.children.iter().flat_map(Self::all_tests)).collect()
    }
}

/// Returns the first value that any of the settings gives for any of the keys, which are spellings of one setting.
fn inherited(settings: &[Yaml], keys: &[&str]) -> Yaml {
    settings.iter().flat_map(|yaml| keys.iter().map(|key| yaml.get(key))).find(Yaml::is_given).unwrap_or_default()
}

/// Adds the tests to the problem, and returns the tree of their folders.
pub fn read(package: &mut Package<'_>, metadata: &Metadata) -> Result<TestFolder> {
    let root = read_folder(package, metadata, &package.problem.data.folder.clone(), &[], &mut FolderVisits::default())?;
    // An input that is not one of the tests, as in `stress`, is judged with the options of the last test.
    let last = package.problem.tests.last().map(|test| package.problem.options_of(&test.name).clone());
    package.problem.data.default_options = last.map_or_else(|| options(package, metadata, &root.settings), Ok)?;
    Ok(root)
}

fn read_settings(package: &Package<'_>, file: &Path) -> Result<Yaml> {
    let (settings, diagnostics) = (package.read_yaml(file)?, package.loader.diagnostics);
    settings.warn_of_unknown_keys(&KEYS, diagnostics);
    settings.get("on_reject").warn_of_unknown_words(&["break", "continue"], diagnostics)?;
    if !settings.get("grading").is_map() {
        settings.get("grading").warn_of_unknown_words(&["default", "custom"], diagnostics)?;
    }
    Ok(settings)
}

/// Reports answers with no input, tests outside `sample/` and `secret/`, and whatever else looks like a test.
fn report_unused(package: &mut Package<'_>, folder: &Path, paths: &[PathBuf], is_root: bool) {
    let (mut unused, mut help) = (Vec::new(), "a test is a file NAME.in with a file NAME.ans");
    if is_root {
        let is_known =
            |path: &&PathBuf| ["sample", "secret"].iter().chain(&VALIDATOR_TEST_FOLDERS).any(|it| path.ends_with(it));
        let inside = paths.iter().filter(|path| !is_known(path)).flat_map(|path| files::sorted_walk(path));
        unused.extend(inside.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()));
        help = "tests belong in data/sample or data/secret";
    } else {
        let goes_with_a_test = |path: &PathBuf| {
            let inputs = [path.with_extension("in"), path.with_extension("").with_extension("in")];
            files::extension_of(path) == "in" || inputs.iter().any(|input| input.exists())
        };
        unused.extend(paths.iter().filter(|path| path.is_file() && !goes_with_a_test(path)).cloned());
    }
    unused.retain(|file| unused_files::looks_like_a_test(file));
    let names: Vec<String> = unused.iter().map(|file| relative_name(file, folder)).collect();
    let fault = "these files look like tests, and cannot be judged";
    let error = unused_files::error(&package.problem, folder, fault, &names, help);
    // Packages keep all sorts of files there, but an answer shows that a test was meant.
    match unused.iter().any(|file| ["ans", "out"].contains(&&*files::extension_of(file))) {
        true => package.problem.data.unused.extend(error),
        false => package.loader.diagnostics.extend(error.map(Diagnostic::into_warning)),
    }
}

/// Adds the tests in and under `folder` to the problem. `outer_settings` is empty for `data/` itself.
fn read_folder(
    package: &mut Package<'_>,
    metadata: &Metadata,
    folder: &Path,
    outer_settings: &[Yaml],
    visits: &mut FolderVisits,
) -> Result<TestFolder> {
    visits.enter(folder)?;
    let own = read_settings(package, &folder.join("test_group.yaml"))?;
    let own = own.or(read_settings(package, &folder.join("testdata.yaml"))?);
    let name = relative_name(folder, &package.problem.data.folder);
    let settings = [&[own], outer_settings].concat();
    let mut node = TestFolder { name, settings, tests: Vec::new(), children: Vec::new() };
    if outer_settings.len() > MAX_DEPTH || package.problem.tests.len() > MAX_TESTS {
        let message = format!("the tests go more than {MAX_DEPTH} folders deep, or number over {MAX_TESTS}");
        let help = "look for a link that leads back to a folder around it";
        return Err(Diagnostic::error(message).in_file(folder).help(help).into());
    }
    if !node.inherited("grading").is("custom") {
        let flags = node.settings[0].get("grader_flags");
        flags.warn_of_unknown_words(&DEFAULT_GRADER_FLAGS, package.loader.diagnostics)?;
    }
    let mut paths = programs::list_folder(package, folder);
    report_unused(package, folder, &paths, outer_settings.is_empty());
    paths.retain(|path| !outer_settings.is_empty() || path.ends_with("sample") || path.ends_with("secret"));
    // The format orders tests and folders together, by their names without a test's extension.
    paths.sort_by_key(|path| if path.is_dir() { path.clone() } else { path.with_extension("") });
    for path in paths {
        match files::extension_of(&path).as_str() {
            // `NAME.files/` holds extra files for the test `NAME`, and is not a group of tests.
            "files" if path.is_dir() => {}
            _ if path.is_dir() => node.children.push(read_folder(package, metadata, &path, &node.settings, visits)?),
            "in" if !path.is_file() => {
                let error = Diagnostic::error("this test is a link that leads nowhere").in_file(path);
                return Err(error.help("restore its target").into());
            }
            "in" => {
                let name = relative_name(&path.with_extension(""), &package.problem.data.folder);
                let settings = [&[read_settings(package, &path.with_extension("yaml"))?], &node.settings[..]].concat();
                let files = Some(path.with_extension("files")).filter(|folder| folder.is_dir());
                let options = TestOptions { files, ..options(package, metadata, &settings)? };
                package.problem.data.options.insert(name.clone(), options);
                node.tests.push(package.problem.tests.len());
                let answer_file = path.with_extension("ans");
                package.problem.tests.push(Test { name, input_file: Some(path), answer_file, ..Test::default() });
            }
            _ => {}
        }
    }
    Ok(node)
}

/// `settings` are those of a test, from the nearest outwards.
fn options(package: &Package<'_>, metadata: &Metadata, settings: &[Yaml]) -> Result<TestOptions> {
    let (problem, constants) = (&package.problem, &package.profiles.helpers.additions.constants);
    let words = |yaml: Yaml| -> Result<Vec<String>> {
        let filled = |word: String| constants.iter().fold(word, |word, (name, value)| word.replace(name, value));
        Ok(yaml.words()?.into_iter().map(filled).collect())
    };
    let args = words(inherited(settings, &["args"]))?;
    let input_flags = inherited(settings, &["input_validator_args", "input_validator_flags"]);
    let validator_args = problem.input.validators.iter().map(|validator| {
        let path = validator.program.path().unwrap_or(Path::new(""));
        let [name, stem] = [path.to_owned(), path.with_extension("")].map(|path| files::name_of(&path));
        // The flags are given once for all validators, as a map with `name` and `flags`, or as a map by validator name.
        let own = match input_flags.get("name").text() {
            _ if !input_flags.is_map() => input_flags.clone(),
            Some(named) if named == name || named == stem => input_flags.get("flags"),
            _ => input_flags.get(&name).or(input_flags.get(&stem)),
        };
        Ok([words(own)?, args.clone()].concat())
    });
    let output_flags = inherited(settings, &["output_validator_args", "output_validator_flags"]);
    let output_flags = if output_flags.is_map() { output_flags.get("flags") } else { output_flags };
    let own_flags = words(output_flags.clone())?;
    let referee_args = [words(metadata.yaml.get("validator_flags"))?, own_flags.clone()].concat();
    let is_compared = problem.output.checker.is_none() && problem.output.interactor.is_none();
    let comparison = is_compared.then(|| comparison(&referee_args)).transpose();
    let help = "use case_sensitive, space_change_sensitive, or float_tolerance, float_absolute_tolerance or float_relative_tolerance with a number";
    Ok(TestOptions {
        comparison: comparison.map_err(|flag| {
            let file = if own_flags.contains(&flag) { output_flags.file() } else { &problem.source };
            let message = format!("the default output validator cannot use the flag `{flag}`");
            Diagnostic::error(message).in_file(file).help(help)
        })?,
        validator_args: validator_args.collect::<Result<_>>()?,
        args,
        files: None,
        referee_args,
        score: ScoreScale::Ignored,
        weight: None,
    })
}

/// Converts the flags of the default output validator to a comparison. The error is the flag that is not valid.
fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison =
        Comparison { mode: CompareMode::Tokens, ignores_case: true, is_finite_only: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => comparison.ignores_case = false,
            "space_change_sensitive" => comparison.mode = CompareMode::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let error = flags.next().and_then(|error| Tolerance::parse_bound(error).ok()).ok_or(flag)?;
                let old = comparison.tolerance.unwrap_or(Tolerance::either(0.0));
                let absolute = if flag == "float_relative_tolerance" { old.absolute } else { error };
                let relative = if flag == "float_absolute_tolerance" { old.relative } else { error };
                comparison.tolerance = Some(Tolerance { absolute, relative, integers: true });
            }
            _ => return Err(flag.clone()),
        }
    }
    Ok(comparison)
}
