//! Writes a package's `data` folder: the tests with their answers, and the settings of the groups.
//!
//! In the format, a test belongs to one folder, and a legacy group cannot depend on another. So a group's folder gets
//! every test that counts for it, as a link if an earlier folder has it too.

use std::collections::HashMap;

use super::scoring::{self, AnswerFacts, Folder};
use super::validators::add_white_space_validator;
use super::{Content, Export, Package, cannot_express, portable_name};
use crate::base::{Diagnostic, Result, text};
use crate::compile::Build;
use crate::judge::{Case, TestData, TextsKept, Worker, schedule};
use crate::model::{Refusal, Verdict};

pub fn add(export: &Export<'_>, package: &mut Package) -> Result<AnswerFacts> {
    let (prepared, problem) = (export.prepared, export.problem);
    let worker = &mut export.engine.worker();
    let indices: Vec<usize> = (0..problem.tests.len()).collect();
    let tests = schedule::map(export.engine, &indices, "collecting the tests", |worker, &test| {
        let answer = prepared.answer(worker, test)?;
        Ok([prepared.input(worker, test)?, prepared.cleaned(worker, &answer)?])
    })?;
    let tests: Vec<[TestData; 2]> = tests.into_iter().collect::<Result<_>>()?;
    let mut facts = AnswerFacts::default();
    for [_, answer] in &tests {
        let is_yes_or_no = |word: &[u8]| word.eq_ignore_ascii_case(b"yes") || word.eq_ignore_ascii_case(b"no");
        facts.largest = facts.largest.max(answer.size()?);
        facts.has_yes_or_no |= answer.bytes()?.split(u8::is_ascii_whitespace).any(is_yes_or_no);
    }

    if problem.input.declared.is_some() {
        add_white_space_validator(package, &tests.iter().map(|[input, _]| input).collect::<Vec<_>>())?;
    }
    let mut first_stems: HashMap<usize, String> = HashMap::new();
    for folder in folders_of(export, worker, &tests)? {
        for &test in &folder.tests {
            // Judges run the tests in the order of their names, and the first failure gives the verdict.
            let width = problem.tests.len().to_string().len();
            let stem = format!("{}/{:0width$}-{}", folder.path, test + 1, portable_name(&problem.tests[test].name));
            // An output validator gets each group's points as an argument, and linked tests must agree in those.
            let original = first_stems.get(&test).filter(|_| !export.has_output_validator());
            let up_to_the_top = "../".repeat(stem.matches('/').count() - 1);
            for (extension, data) in ["in", "ans"].iter().zip(tests[test].clone()) {
                let content = match original.and_then(|original| original.strip_prefix("data/")) {
                    Some(original) => Content::Repeated(format!("{up_to_the_top}{original}.{extension}"), data),
                    None => Content::Data(data),
                };
                package.files.insert(format!("{stem}.{extension}"), content);
            }
            first_stems.entry(test).or_insert_with(|| stem.clone());
            if folder.path == "data/sample" && problem.output.interactor.is_some() {
                package.add_lines(format!("{stem}.interaction"), &dialogue_on(export, worker, test, &tests[test])?);
            }
        }
        scoring::add_settings(export, package, &folder, &facts)?;
    }
    if export.is_scored() {
        scoring::add_total_score(export, package)?;
    }
    if !export.is_legacy() {
        add_refusals(export, worker, package, &tests, &facts)?;
    }
    package.tests = tests.len();
    let names = problem.tests.iter().map(|test| test.name.clone());
    package.samples = names.filter(|name| text::is_shown_to_students(name)).collect();
    Ok(facts)
}

fn folders_of(export: &Export<'_>, worker: &mut Worker<'_>, data: &[[TestData; 2]]) -> Result<Vec<Folder>> {
    let problem = export.problem;
    let (samples, mut secret): (Vec<usize>, Vec<usize>) =
        (0..problem.tests.len()).partition(|&test| text::is_shown_to_students(&problem.tests[test].name));
    if secret.is_empty() {
        let help = "add tests whose names do not start with `sample`; `grader audit --save` makes some";
        return Err(cannot_express(problem, "a problem that has only samples", help));
    }
    let folder =
        |path: &str, tests, points| Folder { path: format!("data/{path}"), tests, points, checked_group: None };
    let mut folders = vec![folder("sample", samples, None)];
    let width = (problem.groups.len() + 1).to_string().len();
    let path_of = |index: usize, name: &str| format!("secret/{:0width$}-{}", index + 1, portable_name(name));
    for (index, group) in problem.groups.iter().enumerate().filter(|_| export.is_scored()) {
        let counts = |test: &usize| problem.counts_for_group(&problem.tests[*test], index);
        let tests: Vec<usize> = (0..data.len()).filter(counts).collect();
        // The tests of a group that this one depends on need not obey this one's constraints.
        let mut all_obey = group.input.is_some() || group.validator.is_some();
        for &test in tests.iter().filter(|&&test| !problem.tests[test].groups.contains(&index)) {
            all_obey = all_obey && export.prepared.suits_group(worker, index, &data[test][0])?;
        }
        secret.retain(|test| !tests.contains(test));
        let folder = folder(&path_of(index, &group.name), tests, Some(group.points));
        folders.push(Folder { checked_group: all_obey.then_some(index), ..folder });
    }
    folders.push(match export.is_scored() {
        true => folder(&path_of(problem.groups.len(), "unscored"), secret, Some(0.0)),
        false => folder("secret", secret, None),
    });
    folders.retain(|folder| !folder.tests.is_empty());
    Ok(folders)
}

/// Returns what an accepted solution and the interactor say to each other on a sample, which the statement shows.
fn dialogue_on(export: &Export<'_>, worker: &mut Worker<'_>, test: usize, data: &[TestData; 2]) -> Result<Vec<String>> {
    let problem = export.problem;
    let accepted = export.judged.iter().find(|(_, result)| result.verdict == Verdict::Ac);
    let built = accepted.map(|(program, _)| worker.build(program, &problem.run.profile, true)).transpose()?;
    let Some(Build::Ready(program)) = built else { return Ok(Vec::new()) };
    let case = Case::new(export.prepared, &problem.tests[test].name, &data[0], &data[1], &export.engine.cancel);
    let case = Case { texts_kept: TextsKept::All, ..case };
    let (result, _) = case.judge(worker, &program, problem.limits_for(program.language()))?;
    let lines = result.texts.and_then(|texts| texts.dialogue).unwrap_or_default();
    Ok(lines.iter().map(|it| format!("{}{}", if it.by_submission { '>' } else { '<' }, it.line)).collect())
}

/// Writes the entries of `[[refuse]]`, for which only version 2025-09 has a place.
fn add_refusals(
    export: &Export<'_>,
    worker: &mut Worker<'_>,
    package: &mut Package,
    tests: &[[TestData; 2]],
    facts: &AnswerFacts,
) -> Result<()> {
    let (prepared, problem) = (export.prepared, export.problem);
    for (number, refusal) in (1..).zip(&problem.refusals) {
        let name = format!("[[refuse]] entry {number}");
        let is_not_refused = || {
            let error = Diagnostic::error(format!("{name} is not refused, so the package would fail its own check"));
            error.in_file(&problem.source).help("`grader audit` shows what accepts it")
        };
        let (data, output) = match refusal {
            Refusal::Input(input) => {
                let data = TestData::of_bytes(input.as_bytes())?;
                prepared.validate_input(worker, &name, &data)?.ok_or_else(is_not_refused)?;
                package.add(format!("data/invalid_input/{number}.in"), input.as_str());
                continue;
            }
            _ if problem.output.interactor.is_some() => continue,
            Refusal::OutputOnTest(test, output) => {
                let Some(test) = problem.tests.iter().position(|own| own.name == *test) else { continue };
                (tests[test].clone(), output)
            }
            Refusal::OutputOnInput(input, output) => {
                let input = TestData::of_bytes(input.as_bytes())?;
                let answer = prepared.solve(worker, &input, |limits| limits, &name)?;
                ([input, answer], output)
            }
        };
        let (path, output) = ("data/invalid_output".to_owned(), TestData::of_bytes(output.as_bytes())?);
        prepared.rejection_of_output(worker, &name, &data[0], &data[1], &output)?.ok_or_else(is_not_refused)?;
        for (extension, data) in ["in", "ans", "out"].iter().zip(data.into_iter().chain([output])) {
            package.files.insert(format!("{path}/{number}.{extension}"), Content::Data(data));
        }
        if !export.has_output_validator() {
            let folder = Folder { path, tests: vec![], points: None, checked_group: None };
            scoring::add_settings(export, package, &folder, facts)?;
        }
    }
    Ok(())
}
