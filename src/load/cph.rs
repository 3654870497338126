//! This module reads, and adds tests to, the `.prob` files in which CPH (the Competitive Programming Helper editor
//! extension) keeps a source's tests. They hold the JSON that `companion.rs` describes.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::companion::{CompanionProblem, MAX_JSON_SIZE};
use super::loader::Loader;
use super::toml_file::read_text;
use super::{Settings, problem_toml};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files::{self, IfPresent, PendingWrite};
use crate::model::{PackageTraits, Problem, Test};

/// Finds CPH's file for a source. Its name holds a hash of the source's path, so a folder that has been moved may have
/// several, and then the newest is used.
pub(super) fn prob_file_of(source: &Path) -> Option<PathBuf> {
    let is_for_source =
        |prob: &PathBuf| files::extension_of(prob) == "prob" && source_name_of(prob) == files::name_of(source);
    let probs = files::children(&files::parent(source).join(".cph")).into_iter().filter(is_for_source);
    probs.max_by_key(|prob| prob.metadata().and_then(|found| found.modified()).ok())
}

/// Finds CPH's file for the source in `folder` that was saved last, of those that have one.
pub fn prob_of_newest_source(folder: &Path) -> Option<PathBuf> {
    let sources = files::children(&folder.join(".cph")).into_iter().map(|prob| folder.join(source_name_of(&prob)));
    let saved = sources.filter_map(|source| Some((source.metadata().ok()?.modified().ok()?, prob_file_of(&source)?)));
    saved.max().map(|(_, prob)| prob)
}

/// Extracts the source's file name from a name of the form `.SOURCE_HASH.prob`.
fn source_name_of(prob: &Path) -> String {
    let stem = files::stem_of(prob);
    stem.rsplit_once('_').map_or(&*stem, |(source, _)| source).trim_start_matches('.').to_owned()
}

/// Converts a `.prob` file to a problem of our own format in the cache, and loads that.
pub(super) fn load(loader: &Loader<'_>, prob: &Path, settings: &Settings) -> Result<Problem> {
    let mut parsed = CompanionProblem::parse(read_text(prob, MAX_JSON_SIZE)?.as_bytes())
        .map_err(|fault| Diagnostic::error(fault).in_file(prob))?;
    // CPH starts a file with one blank test.
    parsed.tests.retain(|test| !test.is_blank());
    for test in &mut parsed.tests {
        // The user may have added or deleted the answer in CPH, so whether the name says `unanswered` is decided anew.
        let prefix = test.name_prefix.take().map(|prefix| prefix.replace(&format!("-{}", Test::UNANSWERED), ""));
        test.name_prefix = match prefix.filter(|prefix| prefix != Test::UNANSWERED) {
            Some(prefix) if test.output.trim().is_empty() => Some(format!("{prefix}-{}", Test::UNANSWERED)),
            None if test.output.trim().is_empty() => Some(Test::UNANSWERED.to_owned()),
            prefix => prefix,
        };
    }
    let is_interactive = parsed.interactive.take() == Some(true);
    let rendered = parsed.render(settings);
    for warning in rendered.warnings {
        loader.diagnostics.push(Diagnostic::warning(warning).in_file(prob));
    }
    let folder = loader.cache.folder_with(&rendered.files)?;
    let has_checker =
        parsed.custom_checker_path.is_some_and(|path| !path.trim().is_empty()) && loader.overrides.checker.is_none();
    Ok(Problem {
        id: files::stem_of(source_name_of(prob).as_ref()),
        source: prob.to_owned(),
        package: PackageTraits {
            is_read_only: true,
            is_finalized: false,
            unsupported: (is_interactive || has_checker)
                .then(|| "a CPH problem that is interactive or has a checker".to_owned()),
        },
        ..problem_toml::load(loader, &folder.join(problem_toml::FILE_NAME), settings)?
    })
}

/// Returns true if the problem's tests are kept in a file of CPH.
pub fn holds_the_tests_of(problem: &Problem) -> bool {
    files::extension_of(&problem.source) == "prob" && problem.source.is_file()
}

/// Adds a test to a `.prob` file, unless it is already there. Every other byte of the file stays as it is. The grader
/// will call the test `name_prefix` with a number. The result is a warning for the user, if there is one.
pub fn add_test(prob: &Path, name_prefix: &str, input: &[u8], answer: &[u8]) -> Result<Option<Diagnostic>> {
    #[derive(Deserialize)]
    struct TestList<'a> {
        #[serde(borrow)]
        tests: &'a RawValue,
    }
    let refuse = |why: String| Diagnostic::error(format!("no test is saved, because {why}")).in_file(prob);
    let (Ok(input), Ok(answer)) = (str::from_utf8(input), str::from_utf8(answer)) else {
        return Err(refuse("CPH can hold only text in UTF-8".to_owned()).into());
    };
    let text = read_text(prob, MAX_JSON_SIZE)?;
    let damaged = |error: serde_json::Error| refuse(format!("this file is damaged: {error}"));
    let list = serde_json::from_str::<TestList<'_>>(&text).map_err(damaged)?.tests.get();
    let tests: Vec<Value> = serde_json::from_str(list).map_err(damaged)?;
    if tests.iter().any(|test| test["input"] == input && test["output"] == answer) {
        return Ok(None);
    }
    let id = tests.iter().filter_map(|test| test["id"].as_u64()).max().map_or(1, |highest| highest.saturating_add(1));
    let test = json!({ "id": id, "input": input, "output": answer, "addedByGrader": name_prefix });
    let closing_bracket = list.as_ptr().addr() - text.as_ptr().addr() + list.len() - 1;
    let (before, after) = text.split_at(closing_bracket);
    let extended = format!("{before}{}{test}{after}", if tests.is_empty() { "" } else { "," });
    if extended.len() as u64 > MAX_JSON_SIZE.0 {
        return Err(refuse(format!("the file would be over the limit of {MAX_JSON_SIZE}")).into());
    }
    CompanionProblem::parse(extended.as_bytes()).map_err(refuse)?;
    PendingWrite::new(prob, extended.as_bytes())?.commit(IfPresent::Replace)
}
