//! Reads the tests that cargo-compete keeps for `src/bin/a.rs`: the samples in `testcases/a.yml`, and any others in
//! `testcases/a/in/` and `testcases/a/out/`.

use std::path::Path;
use std::time::Duration;

use super::yaml::Yaml;
use crate::base::{Result, files, units};
use crate::load::converted::Converted;
use crate::load::{FORMAT_VERSION, Loader, Settings, problem_toml};
use crate::model::{CompareMode, Problem, Test, Tolerance};

pub fn load(loader: &Loader<'_>, file: &Path, settings: &Settings) -> Result<Problem> {
    let yaml = Yaml::read(file, loader.diagnostics)?;
    let mut contents = vec![(problem_toml::FILE_NAME.to_owned(), format!("version = {FORMAT_VERSION}\n"))];
    for (number, case) in (1..).zip(yaml.get("cases").items()) {
        let input = case.get("in").text().ok_or_else(|| case.get("in").wrong_value("the text of an input"))?;
        let answer = case.get("out").text();
        let name = format!("tests/{}-{number}", if answer.is_some() { "sample" } else { Test::UNANSWERED });
        contents.push((format!("{name}.in"), input));
        contents.extend(answer.map(|answer| (format!("{name}.out"), answer)));
    }
    let extensions = yaml.get("extend").items();
    let mut folders = extensions.iter().filter_map(|extension| extension.get("path").text());
    let more_tests = folders.next().map_or(file.with_extension(""), |path| files::absolute(&file.with_file_name(path)));
    let mut problem =
        Converted { id: files::stem_of(file), file, files: &contents, more_tests }.load(loader, settings)?;

    let time_limit = yaml.get("timelimit");
    if let Some(text) = time_limit.text() {
        // Two and a half seconds are written as `2s 500ms`.
        let time: Result<Duration, String> = text.split_whitespace().map(units::parse_duration).sum();
        problem.run.limits.time = time.map_err(|_| time_limit.wrong_value("a time such as 2s"))?;
    }
    let (matching, float) = (yaml.get("match"), yaml.get("match").get("Float"));
    problem.output.compare = (matching.is("SplitWhitespace") || float.is_given()).then_some(CompareMode::Tokens);
    if float.is_given() {
        let [absolute, relative] = ["absolute_error", "relative_error"].map(|key| float.get(key).number());
        let (absolute, relative) = (absolute?.unwrap_or(0.0), relative?.unwrap_or(0.0));
        problem.output.tolerance = Some(Tolerance { absolute, relative, integers: false });
    }
    let needs_a_checker = matching.get("Checker").is_given() && loader.overrides.checker.is_none();
    let lacks_downloads = extensions.iter().any(|extension| extension.get("type").is("SystemTestCases"));
    let unsupported = [
        (!yaml.get("type").is("Batch"), "a problem that is not of the type Batch", "run it with `grader exec`"),
        (needs_a_checker, "a checker that is a shell command", "pass --checker FILE"),
        (lacks_downloads, "tests in cargo-compete's own cache", "name their folder with -p"),
        (folders.next().is_some(), "tests in several folders", "move them into one"),
    ];
    if let Some((_, feature, workaround)) = unsupported.into_iter().find(|(is_used, ..)| *is_used) {
        problem.package.unsupported = Some(feature.to_owned());
        problem.package.workaround = Some(workaround.to_owned());
    }
    Ok(problem)
}
