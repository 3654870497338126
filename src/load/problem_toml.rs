//! Reads a problem in our own format, which is a folder with a `problem.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Value;

use super::drivers::{self, DriverEntry};
use super::generated::{self, GenerateEntry};
use super::groups::{self, GroupEntry};
use super::ignored::Ignored;
use super::input::{InputReader, InputTable};
use super::loader::Loader;
use super::other_tests::Surroundings;
use super::referees::{self, FilesTable, RefereeEntry, ValidatorEntry};
use super::refusals::{self, RefuseEntry};
use super::settings::Settings;
use super::solutions::{self, SolutionEntry};
use super::toml_file::{METADATA_LIMIT, TomlFile};
use super::toml_types::{Scalar, ShortOr, Spanned, Words, scalar, scalars};
use super::{course_rules, lock, programs, test_files};
use crate::base::{Diagnostic, Result, files, text, units};
use crate::model::{About, CompareMode, Problem, Role, Tolerance};

pub const FILE_NAME: &str = "problem.toml";

/// A problem for grader. Paths start from the problem's folder.
#[derive(Deserialize, Default)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "problem.toml"))]
#[serde(default, deny_unknown_fields)]
pub struct ProblemFile {
    /// The version of this format.
    version: Option<i64>,
    /// The name that is shown.
    title: Option<Spanned<Scalar>>,
    /// Any text.
    difficulty: Option<Spanned<Scalar>>,
    /// Any words.
    tags: Option<Spanned<Words>>,
    /// Where the statement is.
    url: String,
    /// Other names by which -p and file names find it.
    aliases: Option<Spanned<Words>>,
    /// For an export: public domain, cc0, cc by, cc by-sa, educational or permission.
    #[serde(alias = "licence")]
    license: String,
    /// For an export: who owns the rights. Default: the authors.
    rights_owner: String,
    /// For an export: who made the problem.
    authors: Option<Spanned<Words>>,
    /// For an export: the contest or course that it is from.
    source: Option<Spanned<Scalar>>,
    /// For an export: files and folders that contestants can download.
    attachments: Option<Spanned<Words>>,
    /// CPU time: 1, 1.5, "1500ms". Default: 2 s.
    time_limit: Option<Spanned<Scalar>>,
    /// Resident memory: 256, "256MiB", "1GB". Default: 256 MiB.
    memory_limit: Option<Spanned<Scalar>>,
    /// Default: 64 MiB, or twice the expected output if that is more.
    output_limit: Option<Spanned<Scalar>>,
    /// A judge's flags, bonuses and comparison.
    profile: Option<Spanned<String>>,
    /// false keeps the stated limits for every language.
    bonuses: Option<bool>,
    /// How outputs are compared. Default: the profile's way.
    compare: Option<CompareMode>,
    /// The error that numbers may have: absolute or relative, or a table.
    tolerance: Option<Spanned<ShortOr<ToleranceTable>>>,
    /// Whether the case of ASCII letters is ignored. Default: as the profile does.
    ignore_case: Option<bool>,
    /// Whether the prompts that a program prints before it reads are ignored. Default: false.
    prompts: bool,
    /// Whether a right output is accepted from a program that then ends with an error status. Default: false.
    ignore_exit_status: bool,
    /// What the problem is worth. Default: 100, or the sum of its groups.
    points: Option<Spanned<f64>>,
    /// Whether samples count towards a class's partial credit. Default: true.
    score_samples: Option<bool>,
    /// For each pattern of test names, a hint for those who fail such a test.
    hints: BTreeMap<Spanned<String>, String>,
    /// true leaves the bytes of tests as they are.
    binary: bool,
    /// The folder or zip of tests.
    tests: Option<Spanned<String>>,
    /// Patterns of files and folders that look like tests and are not.
    ignore: Option<Spanned<Words>>,
    /// A right solution.
    reference: Option<Spanned<String>>,
    /// Reads a test, and calls the submission's function. Give a list for several languages.
    driver: Option<Spanned<DriverEntry>>,
    /// Reads an input, and prints how its answer comes about.
    explainer: Option<Spanned<String>>,
    /// Reads an input, and exits 0 or 42 if it is valid.
    validator: Option<Spanned<ValidatorEntry>>,
    /// Decides whether an output is right.
    checker: Option<Spanned<RefereeEntry>>,
    /// Talks with the submission.
    interactor: Option<Spanned<RefereeEntry>>,
    /// For problems with file I/O.
    files: Option<Spanned<FilesTable>>,
    /// Subtasks.
    groups: Vec<GroupEntry>,
    /// Programs, and what each must get.
    solutions: BTreeMap<Spanned<String>, Spanned<SolutionEntry>>,
    /// Tests that are made from [input] or by a program.
    generate: Vec<GenerateEntry>,
    /// Invalid inputs and wrong outputs, with which `grader audit` tries the validator and the checker.
    refuse: Vec<Spanned<RefuseEntry>>,
    /// The input, for generating, validating and shrinking.
    input: Option<InputTable>,
}

#[derive(Deserialize, Default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ToleranceTable {
    /// The absolute error.
    absolute: Option<Scalar>,
    /// The relative error.
    relative: Option<Scalar>,
    /// Whether it applies to expected integers too.
    integers: bool,
}

/// Reads a problem's aliases from the text of its `problem.toml`, without checking the rest.
pub fn aliases_in(text: &str) -> Vec<String> {
    let aliases = |text: &str| scalars(text.parse::<toml::Table>().ok()?.get("aliases")?).ok();
    // Parsing only this line is quicker, and works even if the rest of the file has an error. The whole file is parsed
    // if that fails, as it does for a list of several lines.
    let line = text.lines().find(|line| line.contains("aliases"));
    line.and_then(|line| aliases(line).or_else(|| aliases(text))).unwrap_or_default()
}

pub fn load(loader: &Loader<'_>, path: &Path, settings: &Settings) -> Result<Problem> {
    from_file(loader, &TomlFile::read(path, METADATA_LIMIT)?, settings)
}

pub(super) fn from_file(loader: &Loader<'_>, file: &TomlFile, settings: &Settings) -> Result<Problem> {
    let parsed: ProblemFile = file.parse_versioned(|parsed: &ProblemFile| parsed.version)?;
    let folder = files::parent(&file.path);
    let mut problem = Problem::new(folder, &file.path, settings.usual_profile());
    problem.run.helper_profile = settings.helper_profile();
    let text_of = |value: &Option<Spanned<Scalar>>| file.optional(value, scalar).map(Option::unwrap_or_default);
    let list_of = |value: &Option<Spanned<Words>>| file.optional(value, scalars).map(Option::unwrap_or_default);
    problem.about = About {
        title: text_of(&parsed.title)?,
        difficulty: text_of(&parsed.difficulty)?,
        tags: list_of(&parsed.tags)?,
        aliases: list_of(&parsed.aliases)?,
        url: parsed.url.clone(),
        license: parsed.license.clone(),
        rights_owner: parsed.rights_owner.clone(),
        authors: list_of(&parsed.authors)?,
        source: text_of(&parsed.source)?,
        attachments: file.optional(&parsed.attachments, |names| attachments(folder, names))?.unwrap_or_default(),
    };
    read_limits(file, &parsed, &mut problem)?;
    if let Some(name) = &parsed.profile {
        problem.run.profile = file.convert(name, |name| settings.profile(name))?;
    }
    parsed.driver.iter().try_for_each(|entry| drivers::read(file, entry, &mut problem))?;
    problem.output.compare = parsed.compare;
    problem.output.tolerance = file.optional(&parsed.tolerance, tolerance)?;
    problem.output.ignores_case = parsed.ignore_case;
    problem.output.ignores_prompts = parsed.prompts;
    problem.output.ignores_exit_status = parsed.ignore_exit_status;
    problem.data.binary = parsed.binary;

    problem.reference = parsed.reference.as_ref().map(|name| programs::read(file, name, Role::Solution)).transpose()?;
    problem.explainer =
        parsed.explainer.as_ref().map(|name| programs::read(file, name, Role::Explainer)).transpose()?;
    let input = InputReader::new(file, parsed.input.as_ref())?;
    problem.input.declared = input.declared.clone();
    if let Some(entry) = &parsed.validator {
        problem.input.validators.push(referees::validator(file, entry)?);
    }
    referees::read(file, parsed.checker.as_ref(), parsed.interactor.as_ref(), parsed.files.as_ref(), &mut problem)?;

    let named_folder = file.optional(&parsed.tests, |name| match files::find_ignoring_case(folder, name) {
        Some(found) => Ok(found),
        None if !parsed.generate.is_empty() => Ok(files::absolute(&folder.join(name))),
        None => Err(format!("there is no folder or zip `{name}`: the path starts from the problem's folder")),
    })?;
    problem.data.folder = named_folder.map_or_else(|| default_tests_folder(loader, folder, &problem.id), Ok)?;
    let mut ignore = list_of(&parsed.ignore)?;
    // Naming a folder of tests is a way to say that the usual one is not to be used.
    let usual = ["tests", "tests.zip"].into_iter().filter(|name| !problem.data.folder.starts_with(folder.join(name)));
    ignore.extend(usual.filter(|_| parsed.tests.is_some() && problem.data.folder != folder).map(str::to_owned));
    let ignored = Ignored::new(folder, &ignore)
        .map_err(|fault| file.error(parsed.ignore.as_ref().map_or(0..0, Spanned::span), fault))?;
    problem.data.lock = lock::read(&problem.data.folder)?;
    let found = test_files::find(loader, &problem.data.folder, usize::MAX, &ignored)?;
    generated::add_tests(&input, &parsed.generate, found, &mut problem)?.add_to(&mut problem, loader.diagnostics);
    loader.add_other_tests(&mut problem, (folder, Surroundings::Own), usize::MAX, &ignored)?;
    problem.sort_tests();
    problem.set_aside_unanswered();
    problem.groups = groups::read(&input, &parsed.groups, &mut problem.tests)?;
    problem.solutions = solutions::read(file, &parsed.solutions, &problem)?;
    if let Some(points) = &parsed.points {
        course_rules::read_points(file, points, &mut problem)?;
    }
    course_rules::read_hints(file, &parsed.hints, &mut problem)?;
    problem.course.leaves_out_samples = parsed.score_samples == Some(false);
    problem.refusals = refusals::read(file, &parsed.refuse, &problem.tests)?;
    loader.diagnostics.extend(generated::leftover_tests_warning(&problem));
    Ok(problem)
}

/// Attachments will be published, so each must be the problem's own.
fn attachments(folder: &Path, names: &Words) -> Result<Vec<PathBuf>, String> {
    let find = |name: &String| match files::find_ignoring_case(folder, name) {
        None => Err(format!("there is no file or folder `{name}`: the path starts from the problem's folder")),
        Some(path) if !files::is_inside(&path, folder) || files::is_inside(folder, &path) => {
            Err(format!("the attachment `{name}` is not inside the problem's folder: put it there, and name it"))
        }
        Some(path) => Ok(path),
    };
    scalars(names)?.iter().map(find).collect()
}

fn read_limits(file: &TomlFile, parsed: &ProblemFile, problem: &mut Problem) -> Result<()> {
    if let Some(limit) = &parsed.time_limit {
        // A limit may be pasted from Baekjoon Online Judge, which adds "(see below)", or "(no extra time)" if no
        // language gets a bonus of time or memory. The two Korean texts here are those notes.
        const NO_BONUSES: &str = "(추가 시간 없음)";
        problem.run.limits.time = file.convert(limit, |limit| {
            units::parse_duration(&scalar(limit)?.replace(NO_BONUSES, "").replace("(하단 참고)", ""))
        })?;
        problem.run.bonuses = !limit.get_ref().0.as_str().is_some_and(|text| text.contains(NO_BONUSES));
    }
    problem.run.bonuses = parsed.bonuses.unwrap_or(problem.run.bonuses);
    let size = |limit: &Option<Spanned<Scalar>>| file.optional(limit, |limit| scalar(limit)?.parse());
    problem.run.limits.memory = size(&parsed.memory_limit)?.unwrap_or(problem.run.limits.memory);
    problem.run.limits.output = size(&parsed.output_limit)?;
    Ok(())
}

pub(super) fn tolerance(written: &ShortOr<ToleranceTable>) -> Result<Tolerance, String> {
    let bound = |value: &Value| Tolerance::parse_bound(&scalar(value)?);
    match written {
        ShortOr::Short(value) => bound(value).map(Tolerance::either),
        ShortOr::Table(ToleranceTable { absolute: None, relative: None, .. }) => {
            Err("a tolerance needs `absolute`, `relative` or both".to_owned())
        }
        ShortOr::Table(table) => Ok(Tolerance {
            absolute: table.absolute.as_ref().map_or(Ok(0.0), |it| bound(&it.0))?,
            relative: table.relative.as_ref().map_or(Ok(0.0), |it| bound(&it.0))?,
            integers: table.integers,
        }),
    }
}

/// Finds the tests when `problem.toml` does not say where they are: in `tests/` inside the problem, or in
/// `testcases/ID/` beside `problems/`. Either may be a zip.
fn default_tests_folder(loader: &Loader<'_>, folder: &Path, id: &str) -> Result<PathBuf> {
    let inside = files::find_ignoring_case(folder, "tests")
        .or_else(|| Some(folder.join("tests.zip")).filter(|zip| zip.exists()));
    let problems = folder.ancestors().skip(1).find(|ancestor| ancestor.ends_with("problems"));
    let testcases = problems.and_then(|problems| loader.testcases_beside(problems));
    let beside = testcases.as_ref().zip(problems).and_then(|(testcases, problems)| {
        let nested = folder.strip_prefix(problems).ok()?.to_string_lossy();
        [&*nested, id, &format!("{id}.zip")].into_iter().find_map(|name| files::find_ignoring_case(testcases, name))
    });
    let is_empty = |tests: &Path| {
        tests.is_dir() && files::children(tests).iter().all(|child| files::name_of(child).starts_with('.'))
    };
    match (inside, beside) {
        (Some(inside), Some(beside)) if is_empty(&inside) => Ok(beside),
        (Some(inside), Some(beside))
            if !is_empty(&beside) && dunce::canonicalize(&inside).ok() != dunce::canonicalize(&beside).ok() =>
        {
            let both = text::list([&inside, &beside].map(|tests| files::display_path(tests)));
            let error = Diagnostic::error(format!("this problem has tests in two places: {both}")).in_file(folder);
            Err(error.help("move them together, or choose one with `tests = \"...\"` in problem.toml").into())
        }
        (Some(tests), _) | (None, Some(tests)) => Ok(tests),
        (None, None) => Ok(testcases.map_or_else(|| folder.join("tests"), |testcases| testcases.join(id))),
    }
}
