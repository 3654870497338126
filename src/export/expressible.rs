//! Refuses a problem whose settings would give other verdicts or scores in a package.

use super::{ExportRequest, FormatVersion, Judge, cannot_express};
use crate::base::Result;
use crate::model::{CompareMode, Problem, ScoreScale, Scoring};

const USE_A_CHECKER: &str = "write a checker that does the same; `grader new --checker` starts one";
const USE_PASS_FAIL: &str = "pass --pass-fail to export it without scores";
const NO_REMEDY: &str = "keep this problem in its own format";

pub fn check_expressible(problem: &Problem, request: ExportRequest) -> Result<()> {
    problem.check_supported()?;
    let refuse = |is_used: bool, what: &str, help: &str| match is_used {
        true => Err(cannot_express(problem, what, help)),
        false => Ok(()),
    };
    let (output, files) = (&problem.output, &problem.run.files);
    let referees = || output.checker.iter().chain(&output.interactor);
    let first_test = problem.tests.first().map_or("", |test| &test.name);
    let comparison = problem.comparison(first_test);
    let has_referee = referees().next().is_some();
    let options = || problem.tests.iter().map(|test| problem.options_of(&test.name));

    refuse(
        request.judge == Judge::Domjudge && request.version == FormatVersion::September2025,
        "version 2025-09 for DOMjudge, which would ignore how outputs are to be compared",
        "leave out --format-version",
    )?;
    refuse(
        problem.input.declared.as_ref().is_some_and(|declared| declared.format.allows_any_spacing),
        "`any_spacing = true`",
        "remove the key, and the extra spaces that `grader validate` then finds",
    )?;
    refuse(!has_referee && comparison.mode.ignores_order(), "a comparison that ignores the order", USE_A_CHECKER)?;
    refuse(!has_referee && comparison.mode == CompareMode::Numbers, "`compare = \"numbers\"`", USE_A_CHECKER)?;
    refuse(output.ignores_exit_status, "`ignore_exit_status = true`", "remove the key")?;
    refuse(output.ignores_prompts, "`prompts = true`", "remove the key, and tell students to print no prompts")?;
    let names_a_file = files.input.is_some() || files.output.is_some();
    refuse(names_a_file, "reading or writing a named file", "make the solutions use standard input and output")?;
    refuse(
        problem.tests.iter().any(|test| problem.comparison(&test.name) != comparison)
            || options().any(|it| !it.args.is_empty() || it.files.is_some())
            || (has_referee && options().any(|it| !it.referee_args.is_empty()))
            || options().any(|it| it.validator_args.iter().any(|args| !args.is_empty())),
        "this problem's settings for single tests",
        NO_REMEDY,
    )?;
    refuse(referees().any(|it| it.passes > 1), "this problem's several passes", NO_REMEDY)?;
    refuse(referees().any(|it| !it.further_programs.is_empty()), "this problem's several checkers", NO_REMEDY)?;
    let has_other_scores =
        has_referee && options().any(|it| !matches!(it.score, ScoreScale::Share | ScoreScale::Ignored));
    refuse(has_other_scores, "a checker's scores that are not shares from 0 to 1", NO_REMEDY)?;
    let adds_files = !problem.run.profile.additions.included_folders.is_empty();
    refuse(adds_files, "the files that this problem adds to each submission", NO_REMEDY)?;
    refuse(
        !problem.can_validate_inputs(),
        "a problem without an input validator",
        "declare an [input] table, which `grader infer --save` starts, or name a `validator`",
    )?;
    if request.is_pass_fail {
        return Ok(());
    }
    refuse(request.judge == Judge::Domjudge && !problem.groups.is_empty(), "[[groups]] for DOMjudge", USE_PASS_FAIL)?;
    refuse(problem.grading.is_some(), "scores that are not a sum over the groups", USE_PASS_FAIL)?;
    for group in &problem.groups {
        let name = &group.name;
        refuse(group.scoring != Scoring::Least, &format!("the mean score of the group {name}"), USE_PASS_FAIL)?;
        refuse(
            request.version == FormatVersion::September2025 && group.points.fract() != 0.0,
            &format!("the {} points of the group {name}, since version 2025-09 takes whole numbers", group.points),
            "round them, or use the legacy version",
        )?;
    }
    Ok(())
}
