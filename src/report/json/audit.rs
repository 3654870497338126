use std::borrow::Cow;

use serde::Serialize;
use serde_json::Number;

use crate::base::files::display_path;
use crate::events::json::millis;
use crate::model::{AuditResult, ChangedLine, MutantCounts, NeededLimit, Verdict, Weakness, WeaknessKind};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AuditJson<'a> {
    problem: &'a str,
    seed: u64,
    weaknesses: Vec<WeaknessJson<'a>>,
    mutants: MutantCounts,
    inputs: usize,
    time_limit: Option<TimeLimitJson<'a>>,
    cautions: &'a [String],
    complete: bool,
    saved: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct WeaknessJson<'a> {
    kind: WeaknessKind,
    message: &'a str,
    closed_by_save: bool,
    remedy: Option<&'a str>,
    change: Option<&'a ChangedLine>,
    input: Option<&'a str>,
    input_file: Option<Cow<'a, str>>,
    output: Option<&'a str>,
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct TimeLimitJson<'a> {
    current_ms: Number,
    proposed_ms: Option<Number>,
    slowest_accepted: NeededLimitJson<'a>,
    fastest_too_slow: Option<NeededLimitJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct NeededLimitJson<'a> {
    solution: &'a str,
    ms: Number,
    at_least: bool,
}

impl<'a> AuditJson<'a> {
    pub fn new(result: &'a AuditResult) -> Self {
        Self {
            problem: &result.problem,
            seed: result.seed,
            weaknesses: result.weaknesses.iter().map(weakness).collect(),
            mutants: result.mutants,
            inputs: result.inputs,
            time_limit: result.time_limit.as_ref().map(|found| TimeLimitJson {
                current_ms: millis(found.current),
                proposed_ms: found.proposed.map(millis),
                slowest_accepted: needed_limit(&found.slowest_accepted),
                fastest_too_slow: found.fastest_too_slow.as_ref().map(needed_limit),
            }),
            cautions: &result.cautions,
            complete: !result.is_incomplete,
            saved: result.saved.iter().map(|file| display_path(file)).collect(),
        }
    }
}

fn weakness(weakness: &Weakness) -> WeaknessJson<'_> {
    WeaknessJson {
        kind: weakness.kind,
        message: &weakness.message,
        closed_by_save: weakness.remedy.is_none(),
        remedy: weakness.remedy.as_deref(),
        change: weakness.change.as_ref(),
        input: weakness.input.as_ref().filter(|input| input.start.whole).map(|input| input.start.text.as_str()),
        input_file: weakness.input.as_ref().map(|input| input.file.to_string_lossy()),
        output: weakness.output.as_ref().map(|output| output.text.as_str()),
        verdict: weakness.verdict.as_ref().map(|(verdict, _)| *verdict),
    }
}

fn needed_limit(needed: &NeededLimit) -> NeededLimitJson<'_> {
    NeededLimitJson { solution: &needed.solution, ms: millis(needed.time), at_least: needed.is_at_least }
}
