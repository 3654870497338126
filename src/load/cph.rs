//! Reads the `.prob` files in which CPH (the Competitive Programming Helper editor extension) keeps a source's tests.
//! They hold the JSON that `companion.rs` describes.

use std::path::Path;

use super::Settings;
use super::companion::{CompanionProblem, MAX_JSON_SIZE};
use super::converted::Converted;
use super::cph_files::source_name_of;
use super::loader::Loader;
use super::toml_file::read_text;
use crate::base::{Diagnostic, Result, files, platform};
use crate::model::{Problem, Program, Protocol, Referee, Test};

pub fn load(loader: &Loader<'_>, prob: &Path, settings: &Settings) -> Result<Problem> {
    let mut parsed = CompanionProblem::parse(read_text(prob, MAX_JSON_SIZE)?.as_bytes())
        .map_err(|fault| Diagnostic::error(fault).in_file(prob))?;
    let checker = parsed.custom_checker_path.take().map(|path| path.trim().to_owned());
    let checker = checker.filter(|path| !path.is_empty() && loader.overrides.checker.is_none());
    // CPH starts a file with one blank test.
    parsed.tests.retain(|test| !test.is_blank());
    for test in &mut parsed.tests {
        // The user may have added or deleted the answer in CPH, so whether the name says `unanswered` is decided anew.
        let prefix = test.name_prefix.take().map(|prefix| prefix.replace(&format!("-{}", Test::UNANSWERED), ""));
        let is_unanswered = test.output.trim().is_empty() && checker.is_none();
        test.name_prefix = match prefix.filter(|prefix| prefix != Test::UNANSWERED) {
            Some(prefix) if is_unanswered => Some(format!("{prefix}-{}", Test::UNANSWERED)),
            None if is_unanswered => Some(Test::UNANSWERED.to_owned()),
            prefix => prefix,
        };
    }
    let is_interactive = parsed.interactive.take() == Some(true);
    let rendered = parsed.render(settings);
    for warning in rendered.warnings {
        loader.diagnostics.push(Diagnostic::warning(warning).in_file(prob));
    }
    let source = source_name_of(prob);
    let more_tests = prob.with_file_name(format!("{}.tests", files::stem_of(prob).trim_start_matches('.')));
    let converted = Converted { id: files::stem_of(source.as_ref()), file: prob, files: &rendered.files, more_tests };
    let mut problem = converted.load(loader, settings)?;
    if is_interactive {
        let (source, folder) = (platform::quote(&source), platform::quote(&format!("{}-judge", problem.id)));
        problem.package.unsupported = Some("an interactive problem with no interactor".to_owned());
        problem.package.workaround = Some(format!(
            "play the judge with `grader exec {source}`; or write one with `grader new {folder} --interactor`, and run \
             `grader test {source} -p {folder}`"
        ));
    } else if let Some(path) = checker {
        problem.output.checker = Some(Referee::new(checker_at(&path, prob)?, Protocol::Cph));
        problem.output.answers_are_outputs = false;
        problem.output.checks_without_an_answer = true;
    }
    Ok(problem)
}

/// The path may be from another machine, so the checker is also looked for beside the source.
fn checker_at(path: &str, prob: &Path) -> Result<Program> {
    let folder = files::parent(files::parent(prob));
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let found = [folder.join(path), folder.join(name)].into_iter().find(|file| file.is_file());
    found.map(Program::file).ok_or_else(|| {
        let error = Diagnostic::error(format!("the checker {path} is missing")).in_file(prob);
        error.help("correct its path in CPH, or pass --checker FILE").into()
    })
}
