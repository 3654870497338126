//! This module writes `problem.yaml`, and the files in which DOMjudge and others keep a legacy package's time limit.

use std::time::Duration;

use super::data::AnswerFacts;
use super::{Export, Judge, Package, quoted};
use crate::files::Key;
use crate::model::CompareMode;
use crate::units::Size;

/// Judges allow about this much output unless the package asks for more.
const USUAL_OUTPUT_LIMIT: Size = Size::mib(8);

/// `titles` holds the title in each language that has a statement.
pub fn add(
    export: &Export<'_>,
    package: &mut Package,
    titles: &[(String, String)],
    slowest_accepted: Duration,
    answers: &AnswerFacts,
) {
    let (problem, limits) = (export.problem, export.problem.run.limits);
    let (is_interactive, seconds) = (problem.output.interactor.is_some(), limits.time.as_secs_f64());
    let kind = if export.is_scored() { "scoring" } else { "pass-fail" };
    // A judge multiplies the slowest accepted time by this factor, to derive the limit or to check it. The factor is
    // 80% of what would fit here, because times vary, and is rounded down to one decimal.
    let factor = |usual: f64| ((8.0 * seconds / slowest_accepted.as_secs_f64()).floor() / 10.0).clamp(1.0, usual);
    let mut lines = Vec::new();
    if export.is_legacy() {
        lines.extend([format!("name: {}", quoted(&titles[0].1)), format!("type: {kind}")]);
        if export.has_output_validator() {
            let words = [(true, "custom"), (is_interactive, " interactive"), (export.is_scored(), " score")];
            lines.push(format!("validation: {}", String::from_iter(words.iter().filter(|it| it.0).map(|it| it.1))));
        } else {
            lines.push(format!("validator_flags: {}", quoted(&comparison_flags(export, answers).join(" "))));
        }
        let keywords: Vec<String> = problem.about.tags.iter().map(|tag| tag.replace(' ', "-")).collect();
        lines.extend((!keywords.is_empty()).then(|| format!("keywords: {}", quoted(&keywords.join(" ")))));
    } else {
        lines.push("problem_format_version: 2025-09".to_owned());
        lines.push(if is_interactive { format!("type: [{kind}, interactive]") } else { format!("type: {kind}") });
        lines.push("name:".to_owned());
        lines.extend(titles.iter().map(|(language, title)| format!("  {}: {}", quoted(language), quoted(title))));
        let tags = &problem.about.tags;
        lines.extend((!tags.is_empty()).then(|| format!("keywords: {}", serde_json::json!(tags))));
    }
    lines.push(format!("uuid: {}", uuid_of(export)));
    let url = quoted(&problem.about.url);
    lines.extend((!problem.about.url.is_empty()).then(|| match export.is_legacy() {
        true => format!("source: {url}\nsource_url: {url}"),
        false => format!("source:\n  name: {url}\n  url: {url}"),
    }));

    lines.push("limits:".to_owned());
    if export.is_legacy() {
        lines.push(format!("  time_multiplier: {}", factor(5.0)));
    } else {
        lines.push(format!("  time_limit: {seconds:?}"));
        lines.extend((seconds.fract() != 0.0).then(|| format!("  time_resolution: {seconds:?}")));
        lines.push(format!("  time_multipliers:\n    ac_to_time_limit: {:?}", factor(2.0)));
    }
    let mebibytes = |size: Size| size.0.div_ceil(Size::mib(1).0);
    lines.push(format!("  memory: {}", mebibytes(limits.memory)));
    let needed = Some(Size(2 * answers.largest.0)).filter(|needed| *needed > USUAL_OUTPUT_LIMIT);
    lines.extend(limits.output.or(needed).map(|output| format!("  output: {}", mebibytes(output))));
    package.add_lines("problem.yaml", &lines);

    if export.is_legacy() {
        package.add(".timelimit", format!("{seconds}\n"));
    }
    if export.request.judge == Judge::Domjudge {
        package.add("domjudge-problem.ini", format!("timelimit='{seconds}'\n"));
    }
}

/// Returns the arguments that make the format's default output validator compare as the problem does.
pub fn comparison_flags(export: &Export<'_>, answers: &AnswerFacts) -> Vec<String> {
    let comparison = export.problem.comparison(&export.problem.tests[0].name);
    let ignores_case = comparison.ignores_case || (comparison.ignores_case_of_yes_no && answers.has_yes_or_no);
    let mut flags = Vec::new();
    flags.extend((!ignores_case).then(|| "case_sensitive".to_owned()));
    flags.extend((comparison.mode == CompareMode::Exact).then(|| "space_change_sensitive".to_owned()));
    let errors = comparison.tolerance.iter().flat_map(|it| [("absolute", it.absolute), ("relative", it.relative)]);
    for (kind, error) in errors.filter(|(_, error)| *error > 0.0) {
        flags.extend([format!("float_{kind}_tolerance"), format!("{error:e}")]);
    }
    flags
}

/// A judge recognises a problem's later exports by this, so it depends only on the problem's names.
fn uuid_of(export: &Export<'_>) -> String {
    let (id, about) = (&export.problem.id, &export.problem.about);
    let hex = Key::new("package uuid").add(id).add(&about.title).add(&about.url).finish().to_string();
    // The two 8s mark it as a UUID of version 8, whose other digits may be chosen freely.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
