//! The files that say how each folder of tests is validated, compared and scored.

use serde::Serialize;
use serde_json::Number;

use super::validators::group_argument;
use super::{Export, Package};
use crate::base::{Result, Size};
use crate::events::json::number;
use crate::model::CompareMode;

#[derive(Default)]
pub struct AnswerFacts {
    pub largest: Size,
    pub has_yes_or_no: bool,
}

pub struct Folder {
    pub path: String,
    pub tests: Vec<usize>,
    /// `None` for the samples, and in a pass-fail problem.
    pub points: Option<f64>,
    /// The input validators check the constraints of this group too.
    pub checked_group: Option<usize>,
}

/// The legacy format's `testdata.yaml`.
#[derive(Default, Serialize)]
struct TestData {
    on_reject: &'static str,
    grader_flags: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_score: Option<Number>,
    range: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_validator_flags: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_validator_flags: Option<String>,
}

#[derive(Default, PartialEq, Serialize)]
struct TestGroup {
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_aggregation: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    input_validator_args: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    output_validator_args: Vec<String>,
}

/// `output_validator.sh` explains the arguments.
pub fn add_settings(export: &Export<'_>, package: &mut Package, folder: &Folder, facts: &AnswerFacts) -> Result<()> {
    let group = folder.checked_group.map(group_argument);
    let points = folder.points.unwrap_or(0.0);
    if export.is_legacy() {
        let settings = TestData {
            on_reject: "break",
            grader_flags: "min",
            accept_score: Some(number(points)),
            range: format!("0 {points}"),
            input_validator_flags: group,
            output_validator_flags: export.has_output_validator().then(|| format!("points={points}")),
        };
        let path = format!("{}/testdata.yaml", folder.path);
        return if export.is_scored() { package.add_yaml(path, &settings) } else { Ok(()) };
    }
    let scores_parts = export.has_output_validator() && points > 0.0;
    let settings = TestGroup {
        max_score: folder.points.map(number),
        score_aggregation: folder.points.map(|_| if scores_parts { "min" } else { "pass-fail" }),
        input_validator_args: group.into_iter().collect(),
        output_validator_args: match export.has_output_validator() {
            false => comparison_flags(export, facts),
            true if scores_parts => vec![format!("points={points}")],
            true => export.is_scored().then(|| "unscored".to_owned()).into_iter().collect(),
        },
    };
    let path = format!("{}/test_group.yaml", folder.path);
    if settings == TestGroup::default() { Ok(()) } else { package.add_yaml(path, &settings) }
}

pub fn add_total_score(export: &Export<'_>, package: &mut Package) -> Result<()> {
    let total = export.problem.max_score();
    if !export.is_legacy() {
        let sum = TestGroup { max_score: Some(number(total)), score_aggregation: Some("sum"), ..TestGroup::default() };
        return package.add_yaml("data/secret/test_group.yaml", &sum);
    }
    for (folder, grader_flags) in [("data", "ignore_sample"), ("data/secret", "first_error accept_if_any_accepted")] {
        let settings =
            TestData { on_reject: "continue", grader_flags, range: format!("0 {total}"), ..TestData::default() };
        package.add_yaml(format!("{folder}/testdata.yaml"), &settings)?;
    }
    Ok(())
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
