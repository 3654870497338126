//! Reads a Kattis package's example submissions, and the verdicts and scores that are expected of them.
//!
//! The name of a submission's folder, such as `wrong_answer`, is its label. `submissions.yaml` can demand more: it maps
//! glob patterns of submissions to entries. In an entry, a key that is not in `KEYS` is a glob pattern of tests, with
//! demands for just those tests.

use std::collections::BTreeSet;
use std::path::Path;

use globset::GlobBuilder;

use super::metadata::Metadata;
use super::programs;
use crate::base::{Diagnostic, Result};
use crate::load::formats::package::{Package, expect_verdicts};
use crate::load::formats::unknown_words::suggestion;
use crate::load::formats::yaml::Yaml;
use crate::load::walk::relative_name;
use crate::model::{Expectation, Program, Requirement, Solution, Subset, Verdict};

/// The Kattis format has no verdict for presentation, memory or output size, and counts a partial score as accepted.
const AC: &[Verdict] = &[Verdict::Ac, Verdict::Pa];
const WA: &[Verdict] = &[Verdict::Wa, Verdict::Pe, Verdict::Ole];
const TLE: &[Verdict] = &[Verdict::Tle, Verdict::Ole];
const RTE: &[Verdict] = &[Verdict::Re, Verdict::Mle, Verdict::Ole];
const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
/// The reference solution is the first accepted submission in the earliest of these languages.
const FAST_LANGUAGES: [&str; 6] = ["cpp", "c", "rust", "java", "pypy", "python"];
const LABELS: [&str; 7] = [
    "accepted",
    "partially_accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "rejected",
    "brute_force",
];

/// Adds the submissions to the problem and picks its reference solution. Returns the submissions that the time limit is
/// derived from, each with the tests that count for it.
pub(super) fn read(
    package: &mut Package<'_>,
    metadata: &Metadata,
    is_scored: bool,
) -> Result<Vec<(Program, BTreeSet<String>)>> {
    let root = package.problem.folder.join("submissions");
    let yaml = package.read_yaml(&root.join("submissions.yaml"))?;
    let mut timed = Vec::new();
    let (folders, loose_files): (Vec<_>, Vec<_>) =
        programs::list_folder(package, &root).into_iter().partition(|path| path.is_dir());
    for file in loose_files.iter().filter(|file| package.profiles.solutions.language_of(file).is_some()) {
        let warning = Diagnostic::warning("this submission is not judged, since no folder gives it a label");
        package.loader.diagnostics.push(warning.in_file(file).help("move it into a folder such as accepted/"));
    }
    // The format's own tools run Python 3 with PyPy, so Python submissions get whichever language now has `.py`.
    let python = package.profiles.solutions.language_of("a.py".as_ref()).map(|language| language.name.clone());
    for folder in folders {
        for path in programs::list_folder(package, &folder) {
            let (folder_name, name) = (relative_name(&folder, &root), relative_name(&path, &root));
            let entries: Vec<(String, Yaml)> =
                yaml.entries().into_iter().filter(|(pattern, _)| matcher(pattern)(&name)).collect();
            let setting =
                |key: &str| entries.iter().map(|(_, entry)| entry.get(key)).find(Yaml::is_given).unwrap_or_default();
            let mut program = programs::from_path(package, path);
            program.packaging.entry = setting("entrypoint").text();
            if let Some(code) = setting("language").text() {
                let language = package.profiles.solutions.language_named(programs::language_name(&code)).ok();
                program.language = language.map(|language| language.name.clone());
                program.packaging.unsupported = program.language.is_none().then(|| format!("the language `{code}`"));
            }

            if program.language.as_deref() == Some("python") {
                program.language.clone_from(&python);
            }

            let mut expected = folder_expectation(package, metadata, &folder_name, &yaml.get(&folder_name))?;
            // The verdicts in the folder's own entry are already in `expected`, so they are not added again as rules.
            for (pattern, entry) in &entries {
                add_rules(package, &mut expected.rules, entry, "*", *pattern != folder_name)?;
                for (tests, inner) in demands_by_tests(entry) {
                    add_rules(package, &mut expected.rules, &inner, &tests, true)?;
                }
            }
            // A folder that `submissions.yaml` names is there on purpose, so its name is not a mistyped label.
            let is_labelled = LABELS.contains(&folder_name.as_str())
                || !expected.rules.is_empty()
                || yaml.get(&folder_name).is_given();
            if !is_labelled {
                let message =
                    format!("`{folder_name}` is not a known label, so no verdict is expected of the submissions in it");
                let other_name = suggestion(&folder_name, &LABELS);
                let help = format!("give it `permitted` in submissions.yaml, or rename it: {other_name}");
                package.loader.diagnostics.push(Diagnostic::warning(message).in_file(&folder).help(help));
                expected.is_unknown = true;
            }
            let permits_anything = Verdict::ON_A_TEST.iter().all(|verdict| expected.permitted.contains(verdict));
            let only_the_score_counts = permits_anything
                && expected.required.is_empty()
                && expected.rules.iter().all(Requirement::is_about_the_score);
            // If only the score counts, the remaining tests of a failed group cannot matter, so they need not be run.
            expected.all_tests = !only_the_score_counts && (expected.all_tests || !expected.rules.is_empty());
            expected.ends_at_timeout &= expected.rules.is_empty();
            if !is_scored && expected.rules.iter().any(Requirement::is_about_the_score) {
                program.packaging.unsupported = Some("this problem's scores".to_owned());
            }
            // The legacy format derives the time limit from the accepted submissions alone.
            let may_time_out =
                expected.permitted.contains(&Verdict::Tle) || (metadata.is_legacy && folder_name != "accepted");
            let counts_on_all_tests = !may_time_out && !setting("use_for_time_limit").is("false");
            let tests = timed_tests(package, &entries, counts_on_all_tests)?;
            timed.extend((!tests.is_empty()).then(|| (program.clone(), tests)));
            package.problem.solutions.push(Solution { program, expected });
        }
    }

    let solutions = &package.problem.solutions;
    let names: Vec<String> =
        solutions.iter().filter_map(|solution| Some(relative_name(solution.program.path()?, &root))).collect();
    for (pattern, entry) in yaml.entries() {
        let warn = |message: String| {
            package.loader.diagnostics.push(Diagnostic::warning(message).in_file(root.join("submissions.yaml")))
        };
        let (matches_pattern, tests) = (matcher(&pattern), &package.problem.tests);
        if !names.iter().any(|name| matches_pattern(name)) {
            warn(format!("`{pattern}` matches no submission"));
        }
        for (key, _) in demands_by_tests(&entry) {
            if !tests.iter().map(|test| test.name.as_str()).any(matcher(&key)) {
                warn(format!("`{key}` under `{pattern}` is not a known key, and matches no test"));
            }
        }
    }
    let is_accepted = |solution: &&Solution| {
        solution.expected.permitted.iter().all(|verdict| AC.contains(verdict))
            && !solution.expected.rules.iter().any(Requirement::is_about_the_score)
            && solution.program.packaging.unsupported.is_none()
    };
    let accepted = solutions.iter().filter(is_accepted).map(|solution| &solution.program);
    let rank = |program: &&Program| {
        let name =
            program.language.as_ref().or_else(|| Some(&package.profiles.solutions.language_of(program.path()?)?.name));
        FAST_LANGUAGES.iter().position(|fast| name.is_some_and(|name| name == fast)).unwrap_or(FAST_LANGUAGES.len())
    };
    package.problem.reference = accepted.min_by_key(rank).cloned();
    Ok(timed)
}

fn demands_by_tests(entry: &Yaml) -> impl Iterator<Item = (String, Yaml)> {
    entry.entries().into_iter().filter(|(key, _)| !KEYS.contains(&key.as_str()))
}

/// Returns the tests on which a submission's running time counts towards the derived time limit. These are the ones on
/// which its `entries` forbid a timeout, or every test if `all` is true.
fn timed_tests(package: &Package<'_>, entries: &[(String, Yaml)], all: bool) -> Result<BTreeSet<String>> {
    let mut patterns: Vec<String> = all.then(|| "*".to_owned()).into_iter().collect();
    for (_, entry) in entries {
        for (tests, demands) in demands_by_tests(entry).chain([("*".to_owned(), entry.clone())]) {
            let use_for_time_limit = demands.get("use_for_time_limit").or(entry.get("use_for_time_limit"));
            let forbids_timeout = verdicts(&demands.get("permitted"))?.is_some_and(|it| !it.contains(&Verdict::Tle));
            if demands.get("use_for_time_limit").is("lower") || (forbids_timeout && !use_for_time_limit.is("false")) {
                patterns.push(tests);
            }
        }
    }
    let matchers: Vec<_> = patterns.iter().map(|pattern| matcher(pattern)).collect();
    let names = package.problem.tests.iter().map(|test| &test.name);
    Ok(names.filter(|name| matchers.iter().any(|matches| matches(name))).cloned().collect())
}

/// Returns the verdicts that a folder's name demands. The folder's `entry` in `submissions.yaml` overrides them.
fn folder_expectation(package: &Package<'_>, metadata: &Metadata, folder: &str, entry: &Yaml) -> Result<Expectation> {
    let any_failure = [WA, TLE, RTE].concat();
    let (required, tolerated) = match (folder, metadata.is_legacy) {
        ("accepted", _) => (Vec::new(), Vec::new()),
        ("wrong_answer", _) => (WA.into(), Vec::new()),
        ("time_limit_exceeded", true) => (TLE.into(), WA.into()),
        ("time_limit_exceeded", false) => (TLE.into(), Vec::new()),
        ("run_time_error", true) => (RTE.into(), any_failure),
        ("run_time_error", false) => (RTE.into(), Vec::new()),
        ("rejected", _) => (any_failure, Vec::new()),
        ("brute_force", _) => ([TLE, RTE].concat(), Vec::new()),
        _ => (Vec::new(), any_failure),
    };
    // In a problem with groups, any submission may get a partial score.
    let partial = (!package.problem.groups.is_empty()).then_some(Verdict::Pa);
    let mut expected = expect_verdicts(&required, &tolerated.into_iter().chain(partial).collect::<Vec<_>>());
    if let Some(permitted) = verdicts(&entry.get("permitted"))? {
        (expected.permitted, expected.all_tests) = (permitted, true);
    }
    if let Some(required) = verdicts(&entry.get("required"))? {
        expected.ends_at_timeout = required.contains(&Verdict::Tle);
        (expected.required, expected.all_tests) = (required, true);
    }
    if folder == "partially_accepted" {
        expected.rules.push(Requirement::PartialScore);
    }
    Ok(expected)
}

/// Adds the demands of `entry` on the tests that match the glob `tests`.
fn add_rules(
    package: &Package<'_>,
    rules: &mut Vec<Requirement>,
    entry: &Yaml,
    tests: &str,
    with_verdicts: bool,
) -> Result<()> {
    let (problem, matches) = (&package.problem, matcher(tests));
    let subset = || Subset {
        name: if tests == "*" { "some test" } else { tests }.to_owned(),
        tests: problem.tests.iter().filter(|test| matches(&test.name)).map(|test| test.name.clone()).collect(),
    };
    if with_verdicts {
        rules.extend(verdicts(&entry.get("permitted"))?.map(|permitted| Requirement::Permitted(permitted, subset())));
        rules.extend(verdicts(&entry.get("required"))?.map(|required| Requirement::Required(required, subset())));
    }
    rules.extend(entry.get("message").text().map(|text| Requirement::Message(text, subset())));
    let score = entry.get("score");
    let parse = |bound: &String| bound.parse().map_err(|_| score.wrong_value("a number, or two"));
    let bounds: Vec<f64> = score.words()?.iter().map(parse).collect::<Result<_>>()?;
    if let Some((&least, &most)) = bounds.first().zip(bounds.last()) {
        let groups = problem.groups.iter().map(|group| group.name.clone()).filter(|name| matches(name));
        rules.push(Requirement::Score { least, most, groups: groups.collect() });
    }
    Ok(())
}

fn verdicts(list: &Yaml) -> Result<Option<Vec<Verdict>>> {
    let named = |name: &String| match name.as_str() {
        "AC" => Ok(AC),
        "WA" => Ok(WA),
        "TLE" => Ok(TLE),
        "RTE" => Ok(RTE),
        _ => Err(list.wrong_value("a list of AC, WA, TLE and RTE")),
    };
    let verdicts = list.words()?.iter().map(named).collect::<Result<Vec<_>>>()?.concat();
    Ok(list.is_given().then(|| Verdict::ON_A_TEST.into_iter().filter(|verdict| verdicts.contains(verdict)).collect()))
}

/// Makes a predicate for whether a glob matches a path or a folder that contains it. If the glob has braces, as in
/// `{a, b}`, its spaces are ignored.
fn matcher(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let pattern = if pattern.contains('{') { pattern.replace(' ', "") } else { pattern.to_owned() };
    let glob = GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
    let glob = glob.ok().map(|glob| glob.compile_matcher());
    move |path| {
        let is_match =
            |path: &Path| !path.as_os_str().is_empty() && glob.as_ref().is_some_and(|glob| glob.is_match(path));
        Path::new(path).ancestors().any(is_match)
    }
}
