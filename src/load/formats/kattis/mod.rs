//! Reads the Kattis problem package format, in its versions legacy, 2023-07-draft and 2025-09.
//!
//! Draft packages mix the legacy names with the final ones, so a folder or a key is looked for under each name that it
//! has had. In this format an output validator is a checker or an interactor, and a grader is a program that combines
//! the results of a group's tests into a score.

mod data;
mod graders;
mod metadata;
mod programs;
mod scoring;
mod submissions;

use std::collections::BTreeSet;
use std::time::Duration;

use self::metadata::Metadata;
use super::package::Package;
use super::yaml::Yaml;
use crate::base::{Diagnostic, Diagnostics, Result, files, text};
use crate::load::toml_file::METADATA_LIMIT;
use crate::model::{DerivedTime, Helper, Problem, Program, Protocol, Referee};

pub const FILE_NAME: &str = "problem.yaml";
const TYPE_WORDS: [&str; 8] =
    ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer", "default", "custom", "score"];
const LIMIT_KEYS: [&str; 14] = [
    "time_limit",
    "time_multipliers",
    "time_multiplier",
    "time_safety_margin",
    "time_resolution",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
];
const KEYS: [&str; 22] = [
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "credits",
    "author",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "limits",
    "keywords",
    "languages",
    "allow_file_writing",
    "constants",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    "libraries",
];
const DEFAULT_MEMORY_MIB: f64 = 2048.0;
const DEFAULT_VALIDATION_SECONDS: f64 = 60.0;
/// If the package states no time limit, its solutions are timed under this one to derive it.
const MEASURING_TIME_LIMIT: Duration = Duration::from_secs(30);

pub fn read(package: &mut Package<'_>) -> Result<()> {
    let yaml = package.read_yaml(&package.problem.source)?;
    yaml.warn_of_unknown_keys(&KEYS, package.loader.diagnostics);
    let version = yaml.get("problem_format_version").text().unwrap_or_else(|| "legacy".to_owned());
    let validation = yaml.get("validation");
    // `validation` is either a list of words or a map from such words to booleans.
    let enabled = validation.entries().into_iter().filter(|(_, value)| value.is("true")).map(|(word, _)| word);
    let type_words =
        [yaml.get("type").words()?, if validation.is_map() { enabled.collect() } else { validation.words()? }].concat();
    let metadata = Metadata { is_legacy: version.starts_with("legacy"), yaml, type_words };
    check_words(package, &metadata)?;

    let (problem, name) = (&mut package.problem, metadata.yaml.get("name"));
    // `name` is a string, or a map from language codes to strings.
    problem.about.title =
        name.text().or(name.get("en").text()).or_else(|| name.entries().first()?.1.text()).unwrap_or_default();
    problem.about.tags = metadata.yaml.get("keywords").words().unwrap_or_default();
    read_credits(&metadata.yaml, problem);
    problem.data.folder = problem.folder.join("data");
    problem.input.valid_statuses = &[42];
    problem.output.answers_are_outputs = false;
    let is_known = ["legacy", "2023-07", "2025-09", "draft"].iter().any(|known| version.starts_with(known));
    let unsupported_features = [
        (!is_known, format!("version {version} of the Kattis format")),
        (metadata.has_type("submit-answer"), "a submit-answer problem".to_owned()),
        (problem.folder.join("static_validator").exists(), "a static validator".to_owned()),
    ];
    problem.package.unsupported =
        unsupported_features.into_iter().find_map(|(is_used, feature)| is_used.then_some(feature));

    // The format's own tools run Python 3 with PyPy, so the packages' time limits assume it.
    package.profiles.prefer_pypy();
    programs::read_additions(package, &metadata.yaml.get("constants"));
    read_validators(package, &metadata)?;
    let tree = data::read(package, &metadata)?;
    let generators = package.problem.folder.join("generators/generators.yaml");
    let has_secret_tests = package.problem.tests.iter().any(|test| test.name.starts_with("secret"));
    let lists_secret_tests = |generators: Yaml| {
        ["data", "include"].iter().any(|key| !generators.get("data").get("secret").get(key).is_empty())
    };
    // BAPCtools (`bt`) makes tests from `generators.yaml`, and a package may come without them. If that file cannot be
    // read, it is assumed to list some.
    let needs_generating = !has_secret_tests
        && (package.problem.tests.is_empty()
            || Yaml::read(&generators, &Diagnostics::default()).map_or(true, lists_secret_tests))
        && generators.exists();
    if needs_generating {
        package.problem.package.unsupported =
            Some("making tests from generators.yaml; run `bt generate` first".to_owned());
    }
    let unanswered: Vec<&String> =
        package.problem.tests.iter().filter(|test| !test.answer_file.exists()).map(|test| &test.name).collect();
    if !unanswered.is_empty() && package.problem.uses_answers() {
        package.warn(
            format!("these tests have no .ans, so an accepted solution's output is used: {}", text::list(unanswered)),
            "restore them",
        );
    }
    if !metadata.has_type("scoring") && tree.has_grader_flag("accept_if_any_accepted")? {
        package.problem.package.unsupported = Some("accept_if_any_accepted in a pass-fail problem".to_owned());
    }
    if !metadata.has_type("scoring") && tree.all_folders().iter().any(|node| node.inherited("grading").is("custom")) {
        package.warn("the custom grader is not used, since this is a pass-fail problem", "set `type: scoring`");
    }
    let is_scored = metadata.has_type("scoring") && scoring::read(package, &metadata, &tree)?;
    let timed = submissions::read(package, &metadata, is_scored)?;
    read_limits(package, &metadata, timed)
}

/// Reads what an export of this package must carry over.
fn read_credits(yaml: &Yaml, problem: &mut Problem) {
    // A person or a source is a string or a map with a name, and there may be a list of them.
    let names = |value: Yaml| -> Vec<String> {
        value.items().into_iter().chain([value]).filter_map(|it| it.text().or(it.get("name").text())).collect()
    };
    let about = &mut problem.about;
    about.license = yaml.get("license").text().unwrap_or_default();
    about.rights_owner = yaml.get("rights_owner").text().unwrap_or_default();
    about.authors = names(yaml.get("author").or(yaml.get("credits").get("authors")).or(yaml.get("credits")));
    about.source = names(yaml.get("source")).join(", ");
    about.url = yaml.get("source_url").or(yaml.get("source").get("url")).text().unwrap_or_default();
    about.attachments.extend(Some(problem.folder.join("attachments")).filter(|folder| folder.is_dir()));
}

/// Reports words in `problem.yaml` that are unknown or unsupported, since ignoring one could change a verdict.
fn check_words(package: &Package<'_>, metadata: &Metadata) -> Result<()> {
    if let Some(word) = metadata.type_words.iter().find(|word| !TYPE_WORDS.contains(&word.as_str())) {
        let help = format!("use one of {}", text::list(TYPE_WORDS));
        return Err(package.error(format!("`{word}` is not a valid value for `type` or `validation`"), &help));
    }
    let (limits, languages) = (metadata.yaml.get("limits"), metadata.yaml.get("languages"));
    for (key, _) in limits.entries() {
        let fault = super::unknown_words::unknown_word("limit", &key, &LIMIT_KEYS);
        package.loader.diagnostics.extend(fault.map(|fault| fault.in_file(&package.problem.source)));
    }
    let unchecked =
        [("limits.code", limits.get("code").is_given()), ("languages", languages.is_given() && !languages.is("all"))];
    for (key, _) in unchecked.into_iter().filter(|(_, is_set)| *is_set) {
        package.warn(format!("not supported: `{key}`"), "a submission that breaks this rule is judged like any other");
    }
    if !metadata.yaml.get("problem_format_version").is_given()
        && !metadata.has_type("custom")
        && package.problem.folder.join("output_validator").exists()
    {
        let message = "output_validator/ is not used, since this package is in the legacy format";
        package.warn(message, "set problem_format_version");
    }
    Ok(())
}

fn read_validators(package: &mut Package<'_>, metadata: &Metadata) -> Result<()> {
    let folder = package.problem.folder.clone();
    let inputs =
        ["input_validators", "input_format_validators"].map(|name| programs::list_folder(package, &folder.join(name)));
    for path in inputs.concat() {
        let program = programs::from_path(package, path.clone());
        if program.packaging.unsupported.is_some() {
            let note = Diagnostic::note("this validator is skipped: its language is not supported");
            package.loader.diagnostics.push(note.in_file(path));
        } else {
            package.problem.input.validators.push(Helper::new(program));
        }
    }

    // `output_validator/` is itself one program, unless all that it holds is one folder. The legacy
    // `output_validators/` holds any number of programs.
    let single_validator = folder.join("output_validator");
    let mut legacy_validators = programs::list_folder(package, &folder.join("output_validators"));
    // Templates and notes lie among the validators. A source in a language that is not supported is still one of them.
    legacy_validators.retain(|path| {
        path.is_dir() || package.profiles.helpers.language_of(path).is_some() || programs::may_be_a_program(path)
    });
    let found = match programs::list_folder(package, &single_validator).as_slice() {
        _ if metadata.is_legacy && !metadata.has_type("custom") => {
            if !legacy_validators.is_empty() {
                package.warn("output_validators/ is not used", "set `validation: custom`, or remove the folder");
            }
            Vec::new()
        }
        [] => legacy_validators,
        [inner] if inner.is_dir() => vec![inner.clone()],
        _ => vec![single_validator],
    };
    let Some(path) = found.first() else {
        let type_that_needs_one =
            ["custom", "interactive", "multi-pass"].into_iter().find(|word| metadata.has_type(word));
        return type_that_needs_one.map_or(Ok(()), |word| {
            Err(package.error(format!("the problem is `{word}`, and has no output validator"), "add one"))
        });
    };
    if found.len() > 1 && (metadata.has_type("interactive") || metadata.has_type("multi-pass")) {
        package.problem.package.unsupported = Some("several output validators that talk to a submission".to_owned());
    }
    let limits = metadata.yaml.get("limits");
    let seconds = limits.get("validation_time").number()?.unwrap_or(DEFAULT_VALIDATION_SECONDS);
    let referee = Referee {
        time_limit: package.seconds("validation_time", seconds)?,
        passes: if metadata.has_type("multi-pass") {
            limits.get("validation_passes").number()?.unwrap_or(2.0).clamp(2.0, 1000.0) as usize
        } else {
            1
        },
        further_programs: found[1..].iter().map(|path| programs::from_path(package, path.clone())).collect(),
        ..Referee::new(programs::from_path(package, path.clone()), Protocol::Kattis)
    };
    if metadata.has_type("interactive") {
        package.problem.output.interactor = Some(referee);
    } else {
        package.problem.output.checker = Some(referee);
    }
    Ok(())
}

/// If the package states no time limit, it is derived from the `timed` solutions, each on the tests listed with it.
fn read_limits(package: &mut Package<'_>, metadata: &Metadata, timed: Vec<(Program, BTreeSet<String>)>) -> Result<()> {
    let limits = metadata.yaml.get("limits");
    package.problem.run.limits.memory =
        package.mebibytes("the memory limit", limits.get("memory").number()?.unwrap_or(DEFAULT_MEMORY_MIB))?;
    package.problem.run.limits.output =
        limits.get("output").number()?.map(|mib| package.mebibytes("the output limit", mib)).transpose()?;
    if let Some(seconds) = limits.get("time_limit").number()?.or_else(|| domjudge_time_limit(package)) {
        package.problem.run.limits.time = package.seconds("the time limit", seconds)?;
        return Ok(());
    }
    let factor = limits.get("time_multipliers").get("ac_to_time_limit").or(limits.get("time_multiplier")).number()?;
    package.problem.run.limits.time = MEASURING_TIME_LIMIT;
    package.problem.run.derived_time = Some(DerivedTime {
        solutions: timed,
        factor: factor.unwrap_or(if metadata.is_legacy { 5.0 } else { 2.0 }).clamp(1.0, 100.0),
        step: package.seconds("time_resolution", limits.get("time_resolution").number()?.unwrap_or(1.0))?,
        is_rounded: metadata.is_legacy,
    });
    Ok(())
}

/// In seconds. The legacy format has no key for the time limit, so contests keep it in DOMjudge's files.
fn domjudge_time_limit(package: &Package<'_>) -> Option<f64> {
    let read = |name: &str| {
        String::from_utf8(files::read_limited(&package.problem.folder.join(name), METADATA_LIMIT, "file").ok()?).ok()
    };
    let setting = |text: String| {
        text.lines()
            .find_map(|line| line.strip_prefix("timelimit")?.trim_matches([' ', '=', '\'', '"', '\r']).parse().ok())
    };
    read(".timelimit").and_then(|text| text.trim().parse().ok()).or_else(|| setting(read("domjudge-problem.ini")?))
}
