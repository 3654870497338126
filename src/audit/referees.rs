//! Tries a problem's checker and validator on what they must refuse, without crashing.

use std::collections::BTreeMap;
use std::time::Instant;

use super::Audit;
use crate::base::{Diagnostic, Error, Result, text};
use crate::inputs::InputFormat;
use crate::judge::{Case, NEW_INPUT, TestData, Worker};
use crate::model::{Refusal, Weakness, WeaknessKind};

const TESTS_TRIED: usize = 6;
const JUNK: &[u8] = b"}{ junk \xff\xfe \0 ?!\n";

struct Probe {
    description: String,
    /// The name of the test, or `NEW_INPUT`.
    name: String,
    input: TestData,
    answer: TestData,
    output: Vec<u8>,
    demand: Demand,
}

/// A changed output may happen to be right too, and the demands on the checker allow for that.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    AlwaysRejected,
    SometimesRejected,
    NoCrash,
}

enum Reaction {
    Accepted,
    Rejected,
    Crashed(String),
}

pub fn try_checker(audit: &Audit<'_>) -> Result<()> {
    let probes = probes_of(audit, &mut audit.engine.worker())?;
    let reactions = audit.map(&probes, "trying the checker", |worker, probe| {
        let output = TestData::of_bytes(&probe.output)?;
        match audit.prepared.rejection_of_output(worker, &probe.name, &probe.input, &probe.answer, &output) {
            Ok(rejection) => Ok(if rejection.is_some() { Reaction::Rejected } else { Reaction::Accepted }),
            Err(Error::Invalid(fault)) => Ok(Reaction::Crashed(fault.message)),
            Err(error) => Err(error),
        }
    })?;
    // One report covers all the outputs that the checker crashes on (the key `true`), and one all that it accepts.
    let mut faults: BTreeMap<bool, (Vec<&str>, &Probe, &str)> = BTreeMap::new();
    for (probe, reaction) in probes.iter().zip(&reactions) {
        let mut alike = probes.iter().zip(&reactions).filter(|(other, _)| other.description == probe.description);
        let cause = match (reaction, probe.demand) {
            (Reaction::Crashed(cause), _) => Some(cause.as_str()),
            (Reaction::Accepted, Demand::AlwaysRejected) => None,
            (Reaction::Accepted, Demand::SometimesRejected) if alike.all(|it| matches!(it.1, Reaction::Accepted)) => {
                None
            }
            _ => continue,
        };
        let (descriptions, ..) =
            faults.entry(cause.is_some()).or_insert((Vec::new(), probe, cause.unwrap_or_default()));
        if !descriptions.contains(&&*probe.description) {
            descriptions.push(&probe.description);
        }
    }
    let judge = if audit.problem.output.checker.is_some() { "the checker" } else { "the comparison" };
    for (has_crashed, (descriptions, probe, cause)) in faults {
        let (what, name) = (descriptions.join("; "), &probe.name);
        let weakness = match has_crashed {
            true => Weakness::new(WeaknessKind::Checker, format!("the checker crashes on {what}"))
                .with_remedy(format!("make it reject what it cannot read; {cause}")),
            false => Weakness::new(WeaknessKind::Checker, format!("{judge} accepts {what}")).with_remedy(format!(
                "make it read the whole output, and check every part; the output above is for {name}"
            )),
        };
        let (input, output) = (audit.keep(&probe.input.bytes()?)?, TestData::of_bytes(&probe.output)?.excerpt()?);
        audit.report(Weakness { input: Some(input), output: Some(output), ..weakness });
    }
    Ok(())
}

fn probes_of(audit: &Audit<'_>, worker: &mut Worker<'_>) -> Result<Vec<Probe>> {
    let (prepared, problem) = (audit.prepared, audit.problem);
    let (mut probes, mut right_outputs) = (Vec::new(), Vec::new());
    if !problem.uses_answers() {
        return Ok(probes);
    }
    prepared.build_checker_and_interactor(worker)?;
    let step = problem.tests.len().div_ceil(TESTS_TRIED).max(1);
    // What a checker reads after an interactor is no submission's output.
    let checks_outputs = problem.output.checker.is_some() && problem.output.interactor.is_none();
    for test in (0..problem.tests.len()).step_by(step).filter(|_| checks_outputs) {
        let (name, input, answer) =
            (&problem.tests[test].name, prepared.input(worker, test)?, prepared.answer(worker, test)?);
        let reference = prepared.reference(worker)?.1;
        let case = Case::new(prepared, name, &input, &answer, &audit.engine.cancel);
        let output = case.judge(worker, &reference, problem.limits_for(reference.language()))?.1.bytes()?;
        right_outputs.push((name, input, answer, output));
    }
    // A checker often trusts an output that says there is no solution.
    let mut one_word_answers = vec![b"-1".to_vec()];
    for test in (0..problem.tests.len()).filter(|_| !right_outputs.is_empty() && problem.output.answers_are_outputs) {
        let answer = prepared.answer(worker, test)?.excerpt()?;
        let is_a_word = answer.whole && !answer.text.is_empty() && answer.text.chars().all(char::is_alphabetic);
        let word = answer.text.into_bytes();
        if is_a_word && one_word_answers.len() < TESTS_TRIED && !one_word_answers.contains(&word) {
            one_word_answers.push(word);
        }
    }
    for (name, input, answer, right) in &right_outputs {
        let others = right_outputs.iter().map(|other| &other.3);
        let swapped =
            others.cycle().skip_while(|other| *other != right).take(TESTS_TRIED).find(|other| *other != right);
        let swapped = swapped.map(|other| ("another test's answer", other.clone(), Demand::SometimesRejected));
        let words = one_word_answers.iter().map(|word| {
            let description = format!("`{}` in place of other answers", text::escape_bytes(word));
            (description, [word, &b"\n"[..]].concat(), Demand::SometimesRejected)
        });
        let damaged = damaged_outputs(right).into_iter().chain(swapped).map(|it| (it.0.to_owned(), it.1, it.2));
        for (description, output, demand) in damaged.chain(words) {
            if output.trim_ascii() != right.trim_ascii() {
                let (name, input, answer) = ((*name).clone(), input.clone(), answer.clone());
                probes.push(Probe { description, name, input, answer, output, demand });
            }
        }
    }
    for (number, refusal) in (1..).zip(&problem.refusals) {
        let (name, input, answer, output) = match refusal {
            Refusal::Input(_) => continue,
            Refusal::OutputOnTest(name, output) => {
                let Some(test) = problem.tests.iter().position(|test| test.name == *name) else { continue };
                (name.clone(), prepared.input(worker, test)?, prepared.answer(worker, test)?, output)
            }
            Refusal::OutputOnInput(input, output) => {
                let (input, name) = (TestData::of_bytes(input.as_bytes())?, format!("of [[refuse]] entry {number}"));
                if let Some(fault) = prepared.validate_input(worker, &name, &input)? {
                    return Err(Diagnostic::error(fault.message).in_file(&problem.source).into());
                }
                let answer = prepared.solve(worker, &input, |limits| limits, NEW_INPUT)?;
                (NEW_INPUT.to_owned(), input, answer, output)
            }
        };
        let (description, output) = (format!("the output of [[refuse]] entry {number}"), output.clone().into_bytes());
        probes.push(Probe { description, name, input, answer, output, demand: Demand::AlwaysRejected });
    }
    Ok(probes)
}

fn damaged_outputs(right: &[u8]) -> Vec<(&'static str, Vec<u8>, Demand)> {
    let text = right.trim_ascii();
    let first_end = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
    let last_start = text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |gap| gap + 1);
    let with_first = |token: &str| [token.as_bytes(), &text[first_end..], b"\n"].concat();
    let with_last = |token: &str| [&text[..last_start], token.as_bytes(), b"\n"].concat();
    let mut outputs = vec![
        ("an empty output", Vec::new(), Demand::SometimesRejected),
        ("an output without its last token", with_last(""), Demand::SometimesRejected),
        ("an output with more after its end", [text, b"\n7 extra\n"].concat(), Demand::AlwaysRejected),
        ("junk", JUNK.to_vec(), Demand::AlwaysRejected),
        ("`nan` in place of a token", with_first("nan"), Demand::SometimesRejected),
    ];
    for token in ["-1", "0", "1000000000", "-1000000000", "99999999999999999999"] {
        outputs.extend(
            [with_first(token), with_last(token)].map(|output| ("a number out of range", output, Demand::NoCrash)),
        );
    }
    outputs
}

pub fn try_validator(audit: &Audit<'_>, learned: Option<&InputFormat>) -> Result<()> {
    let (prepared, problem, worker) = (audit.prepared, audit.problem, &mut audit.engine.worker());
    let report = |message: String, remedy: &str, input: Option<&[u8]>| {
        let input = input.map(|input| audit.keep(input)).transpose()?;
        audit.report(Weakness { input, ..Weakness::new(WeaknessKind::Validator, message).with_remedy(remedy) });
        Ok(())
    };
    if !problem.can_validate_inputs() {
        let remedy = "declare an [input] table, which `grader infer --save` starts, or name a `validator`";
        return report("nothing checks that an input obeys the constraints".to_owned(), remedy, None);
    }
    for (number, refusal) in (1..).zip(&problem.refusals) {
        if let Refusal::Input(input) = refusal
            && audit.prepared.is_valid(worker, input.as_bytes())?
        {
            let message = format!("the input of [[refuse]] entry {number} counts as valid");
            report(message, "add the constraint that it breaks", Some(input.as_bytes()))?;
        }
    }
    if problem.input.validators.is_empty() {
        return Ok(());
    }
    let (seed, deadline) = (audit.request.seed, audit.deadline_after(0.1));
    let declared = problem.input.declared.iter().flat_map(|declared| declared.format.inputs_past_bounds(seed));
    let mut invalid: Vec<(String, Vec<u8>)> =
        declared.take_while(|_| Instant::now() < deadline).map(|it| (it.fault, it.text)).collect();
    if problem.input.declared.is_none() {
        let test = prepared.input(worker, 0)?.bytes()?;
        let mut add = |fault: &str, text: Vec<u8>| invalid.push((fault.to_owned(), text));
        add("it is empty", Vec::new());
        add("it is junk", JUNK.to_vec());
        add("it has junk after its end", [&test[..], JUNK].concat());
        let cut = &test[..test.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace).unwrap_or(0)];
        if learned.is_some_and(|format| !format.has_the_layout(cut)) {
            add("it is cut short", [cut, b"\n"].concat());
        }
    }
    let are_accepted = audit.map(&invalid, "trying the validator", |worker, (_, input)| {
        match prepared.run_validators(worker, NEW_INPUT, &TestData::of_bytes(input)?) {
            Err(Error::Invalid(fault)) => {
                report(fault.message, "make it reject this input", Some(input)).map(|()| false)
            }
            rejection => Ok(rejection?.is_none()),
        }
    })?;
    // If there is an [input] table, the validator need not check the bounds again.
    if problem.input.declared.is_some() && are_accepted.iter().all(|is_accepted| *is_accepted) {
        audit.caution("The validator checks none of the bounds of [input]. List inputs under [[refuse]] to test what it does check.".to_owned());
        return Ok(());
    }
    for ((fault, input), _) in invalid.iter().zip(are_accepted).filter(|(_, is_accepted)| *is_accepted) {
        let message = format!("the validator accepts an invalid input: {}", text::clip(fault, 200));
        report(message, "make it reject this input", Some(input))?;
    }
    Ok(())
}
