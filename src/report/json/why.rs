//! The document of `grader why`, which has all the fields of `grader stress` too.

use std::borrow::Cow;

use serde::Serialize;

use super::StressJson;
use crate::search::results::StressResult;
use crate::source::weaving::watching::Value;
use crate::why::findings::{Check, Findings, Moment, Obstacle, Run, SelfChecks, Symptom};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WhyJson<'a> {
    #[serde(flatten)]
    search: StressJson<'a>,
    /// An input that is nearly the counterexample, and passes.
    passing: Option<RunJson<'a>>,
    symptom: Option<Symptom>,
    /// The likeliest comes first. There are none if the evidence is weak.
    suspects: Vec<SuspectJson<'a>>,
    values: Option<ValuesJson<'a>>,
    fix: Option<FixJson<'a>>,
    /// Why less was found than usual.
    obstacle: Option<Obstacle>,
    /// With no trusted solution and no failure, the program's outputs for the tiniest inputs.
    tiniest: Vec<RunJson<'a>>,
    /// An input for which the program itself gives two outputs.
    contradiction: Option<ContradictionJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct RunJson<'a> {
    input: Cow<'a, str>,
    output: Cow<'a, str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct SuspectJson<'a> {
    line: usize,
    source: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ValuesJson<'a> {
    line: usize,
    moment: Moment,
    variables: Vec<VariableJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct VariableJson<'a> {
    name: &'a str,
    value: ValueJson<'a>,
    /// The index of a list's first item, if unused ones before it were cut.
    first_index: usize,
}

/// A number is a text too, since it may be too long for JSON.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
enum ValueJson<'a> {
    Text(&'a str),
    List(Vec<ValueJson<'a>>),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FixJson<'a> {
    line: usize,
    /// The whole repaired source.
    source: &'a str,
    tests: usize,
    /// How many rounds of a new search it has passed, and how many of those had hard inputs.
    rounds: usize,
    hard_rounds: usize,
    /// Whether some large inputs took long, and were not checked.
    skipped_slow_inputs: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ContradictionJson<'a> {
    check: Check,
    #[serde(flatten)]
    usual: RunJson<'a>,
    other_output: Cow<'a, str>,
}

impl<'a> WhyJson<'a> {
    pub fn new(result: &'a StressResult, found: &'a Findings, alone: &'a SelfChecks) -> Self {
        let values = found.values.as_ref().map(|values| {
            let variables = values.variables.iter().map(|it| VariableJson {
                name: &it.name,
                value: value(&it.value),
                first_index: it.first_index,
            });
            ValuesJson { line: values.line, moment: values.moment, variables: variables.collect() }
        });
        Self {
            search: StressJson::new(result),
            passing: found.near_miss.as_ref().map(run),
            suspects: found
                .suspects
                .iter()
                .map(|it| SuspectJson { line: it.line, source: &it.source, reason: &it.reason })
                .collect(),
            symptom: found.symptom,
            values,
            fix: found.fix.as_ref().map(|fix| FixJson {
                line: fix.line,
                source: &fix.source,
                tests: fix.tests,
                rounds: fix.rounds,
                hard_rounds: fix.hard_rounds,
                skipped_slow_inputs: fix.has_skipped_slow_inputs,
            }),
            obstacle: found.obstacle,
            tiniest: alone.tiniest.iter().map(run).collect(),
            contradiction: alone.contradiction.as_ref().map(|it| ContradictionJson {
                check: it.check,
                usual: run(&it.usual),
                other_output: String::from_utf8_lossy(&it.other_output),
            }),
        }
    }
}

fn run(run: &Run) -> RunJson<'_> {
    RunJson { input: String::from_utf8_lossy(&run.input), output: String::from_utf8_lossy(&run.output) }
}

fn value(shown: &Value) -> ValueJson<'_> {
    match shown {
        Value::Number(text) | Value::Text(text) => ValueJson::Text(text),
        Value::List { items, .. } => ValueJson::List(items.iter().map(value).collect()),
        Value::Unknown => ValueJson::Text("?"),
    }
}
