//! Works out the input format of a problem that has a validator and no `[input]` table. The format is inferred as for
//! `stress`, and each of its bounds is then moved to where the validator starts to object.

use std::sync::Mutex;
use std::time::Instant;

use super::Audit;
use crate::base::{Diagnostics, Error, Random, Result};
use crate::infer::{Boldness, Evidence, Sample};
use crate::inputs::{Bound, InputFormat, Scale};
use crate::judge::Worker;
use crate::model::Test;
use crate::search::formats::gather_evidence;
use crate::search::variations;

/// If the validator allows a size or a value as large as these, the variable is taken to have no bound.
const HUGE_SIZE: i128 = 5_000_000;
const HUGE_VALUE: i128 = 10i128.pow(20);
/// All bounds are tried several times, since one can limit another: few vertices allow only few edges.
const MAX_PASSES: usize = 4;
/// Each generator gives this many inputs to infer the format from, besides the tests.
const GENERATED_SAMPLES: usize = 8;
const VARIED_SAMPLES: usize = 20;
const LARGEST_SAMPLE: usize = 5000;

/// Returns `None` if the problem needs no learned format, or if none gives inputs that the validator accepts.
pub fn learn_format(audit: &Audit<'_>) -> Result<Option<InputFormat>> {
    let problem = audit.problem;
    if problem.input.declared.is_some() || problem.input.validators.is_empty() || problem.data.binary {
        return Ok(None);
    }
    let deadline = audit.deadline_after(0.25);
    let learned = audit
        .map(&[()], "finding the validator's bounds", |worker, ()| learn(audit, worker, deadline))?
        .pop()
        .flatten();
    if learned.is_none() {
        audit.could_not_check("The bounds were not checked, because the input format could not be inferred. Declare it in an [input] table.".to_owned());
    }
    Ok(learned)
}

fn learn(audit: &Audit<'_>, worker: &mut Worker<'_>, deadline: Instant) -> Result<Option<InputFormat>> {
    let mut evidence = evidence_with_more_samples(audit, worker, deadline)?;
    if evidence.samples.is_empty() {
        return Ok(None);
    }
    let Ok(inference) = evidence.infer(&[Boldness::Likely, Boldness::Cautious]) else { return Ok(None) };
    for table in inference.tables {
        let Ok(format) = table.parse() else { continue };
        let small_inputs =
            (0..12).filter_map(|seed| format.try_to_generate(seed, Scale { size_cap: Some(2 + seed), ..Scale::ANY }));
        let verdicts: Vec<bool> =
            small_inputs.map(|input| audit.prepared.is_valid(worker, &input)).collect::<Result<_>>()?;
        if verdicts.contains(&true) {
            let format = with_the_validators_bounds(audit, worker, format, deadline)?;
            point_out_bounds(audit, worker, &format, deadline)?;
            return Ok(Some(format));
        }
    }
    Ok(None)
}

/// Gathers what `stress` infers a format from, and adds generated and varied inputs to its samples.
fn evidence_with_more_samples(audit: &Audit<'_>, worker: &mut Worker<'_>, deadline: Instant) -> Result<Evidence> {
    let (problem, seed) = (audit.problem, audit.request.seed);
    // The user has not asked for a format, so the notes on what is left out are dropped.
    let mut evidence = gather_evidence(problem, &[], None, &Diagnostics::default());
    // A statement's bounds can be matched to the wrong variables, and the validator knows the real ones.
    evidence.statement = None;
    for index in 0..GENERATED_SAMPLES {
        for generator in problem.input.generators.iter().take(4).take_while(|_| Instant::now() < deadline) {
            let test = Test { recipe: Some(generator.recipe(index as u64, index + 1)), ..Test::default() };
            let text = audit.prepared.generate(worker, &test).and_then(|input| input.bytes()).unwrap_or_default();
            evidence.samples.extend(Sample::new("generated", &text).filter(|_| text.len() <= LARGEST_SAMPLE));
        }
    }
    // Much that holds by chance in a few samples no longer holds in their variations.
    let known = Mutex::new(variations::tests_to_vary(audit.prepared, worker)?);
    let random = &mut Random::new(seed);
    let end_of_varying = audit.deadline_after(0.05);
    for _ in (0..VARIED_SAMPLES).take_while(|_| Instant::now() < end_of_varying) {
        let varied = variations::vary_one(audit.prepared, worker, &known, random, Some(end_of_varying))?;
        evidence.samples.extend(varied.and_then(|text| Sample::new("varied", &text)));
    }
    Ok(evidence)
}

fn with_the_validators_bounds(
    audit: &Audit<'_>,
    worker: &mut Worker<'_>,
    mut format: InputFormat,
    deadline: Instant,
) -> Result<InputFormat> {
    for _ in 0..MAX_PASSES {
        let mut has_moved = false;
        for index in 0..format.bounds().len() {
            let Some(bound) = format.bounds().get(index).cloned() else { break };
            let mut probe = ValidatorProbe { audit, worker, format: &format, bound: &bound, deadline };
            if let Some(moved) = probe.true_bound()?.and_then(|value| format.with_bound(&bound.with_value(value))) {
                (format, has_moved) = (moved, true);
            }
        }
        if !has_moved {
            break;
        }
    }
    Ok(format)
}

/// Only the statement says whether the validator's bounds are the right ones, so they are cautions and not weaknesses.
fn point_out_bounds(audit: &Audit<'_>, worker: &mut Worker<'_>, format: &InputFormat, deadline: Instant) -> Result<()> {
    let bounds = format.bounds();
    for upper in bounds.iter().filter(|bound| bound.is_upper && !bound.is_size) {
        let Some(lower) = bounds.iter().find(|other| other.name == upper.name && !other.is_upper) else { continue };
        let mut input_with =
            |bound: &Bound, value| ValidatorProbe { audit, worker, format, bound, deadline }.input_with(value);
        if input_with(lower, -HUGE_VALUE)?.is_some() && input_with(upper, HUGE_VALUE)?.is_some() {
            audit.caution(format!("The validator lets `{}` go beyond 64 bits on both sides.", upper.name));
        }
    }
    // A bound is the validator's only if it was seen to allow that value and to refuse the next.
    let (mut seen, mut unprobed) = (Vec::new(), Vec::new());
    for bound in &bounds {
        let mut probe = ValidatorProbe { audit, worker, format, bound, deadline: audit.deadline_after(0.02) };
        let beyond = bound.value + if bound.is_upper { 1 } else { -1 };
        let is_confirmed = probe.input_with(bound.value)?.is_some() && probe.is_refused(beyond)?;
        if is_confirmed {
            seen.push(bound);
        } else if bound.is_upper {
            unprobed.push(format!("`{}`", bound.name));
        }
    }
    let ranges = seen.chunk_by(|a, b| a.name == b.name).map(|ends| ends.iter().map(ToString::to_string));
    let ranges: Vec<String> = ranges.map(|ends| ends.collect::<Vec<_>>().join(" to ")).collect();
    if !ranges.is_empty() {
        audit.caution(format!(
            "There is no [input] table, so the format was inferred, and the validator was seen to allow {}. Check \
             that against the statement.",
            ranges.join(", ")
        ));
    }
    if !unprobed.is_empty() {
        audit.could_not_check(format!(
            "The validator's upper bound on {} could not be probed, so the tests may not reach it. Declare the format \
             in an [input] table.",
            crate::base::text::list(unprobed)
        ));
    }
    Ok(())
}

/// Asks the validator how far one variable may go, by giving it inputs.
struct ValidatorProbe<'a, 'w> {
    audit: &'a Audit<'a>,
    worker: &'a mut Worker<'w>,
    format: &'a InputFormat,
    bound: &'a Bound,
    deadline: Instant,
}

impl ValidatorProbe<'_, '_> {
    /// Returns an input in which the variable has this value, if the validator accepts one.
    fn input_with(&mut self, value: i128) -> Result<Option<Vec<u8>>> {
        let bound = self.bound.with_value(value);
        let Some(format) = self.format.with_bound(&bound) else { return Ok(None) };
        let mut inputs = format.inputs_at(&bound, self.audit.request.seed);
        while Instant::now() < self.deadline
            && let Some(input) = inputs.next()
        {
            match self.audit.prepared.is_valid(self.worker, &input) {
                Ok(true) => return Ok(Some(input)),
                Ok(false) | Err(Error::Invalid(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// Whether inputs with this value can be made, and the validator accepts none of them.
    fn is_refused(&mut self, value: i128) -> Result<bool> {
        let bound = self.bound.with_value(value);
        // A bound that follows from the others, as that of a vertex does, has nothing of its own to probe.
        let Some(format) = self.format.with_bound(&bound) else { return Ok(true) };
        let can_be_made = format.inputs_at(&bound, self.audit.request.seed).next().is_some();
        Ok((can_be_made || !self.bound.is_size || !self.bound.is_upper)
            && self.input_with(value)?.is_none()
            && Instant::now() < self.deadline)
    }

    /// Returns how far the validator lets the variable go, if that differs from the format's bound.
    fn true_bound(&mut self) -> Result<Option<i128>> {
        let (guess, outward) = (self.bound.value, if self.bound.is_upper { 1 } else { -1 });
        let huge = if self.bound.is_size { HUGE_SIZE } else { HUGE_VALUE };
        let opposite = self
            .format
            .bounds()
            .into_iter()
            .find(|it| it.name == self.bound.name && it.is_upper != self.bound.is_upper);
        let is_allowed = self.input_with(guess)?.is_some();
        // The search runs between a value that the validator allows and one that it does not.
        let (mut allowed, mut refused) = match opposite {
            _ if is_allowed && self.input_with(guess + outward)?.is_none() => return Ok(None),
            _ if is_allowed => (guess + outward, outward * (huge + 1)),
            Some(opposite) if self.format.with_bound(self.bound).is_some() => (opposite.value, guess),
            _ => return Ok(None),
        };
        let innermost = allowed;
        // Most bounds are round numbers, and each try of a large size is slow, so those are tried first.
        let powers = (0..=20).flat_map(|exponent| [1, 2, 3, 5].map(|digit| digit * 10i128.pow(exponent)));
        let mut round: Vec<i128> = powers.flat_map(|value| [value, -value]).chain([0]).collect();
        round.sort_by_key(|value| value * outward);
        let mut has_tried_a_neighbour = false;
        while (refused - allowed) * outward > 1 && Instant::now() < self.deadline {
            round.retain(|value| (allowed * outward + 1..refused * outward).contains(&(value * outward)));
            let value = match round.get(if self.bound.is_size { round.len() / 3 } else { round.len() / 2 }) {
                Some(&value) => value,
                None if !std::mem::replace(&mut has_tried_a_neighbour, true) => allowed + outward,
                None => allowed.midpoint(refused),
            };
            *if self.input_with(value)?.is_some() { &mut allowed } else { &mut refused } = value;
        }
        // Without a bound to go by, larger inputs would say nothing about the tests.
        Ok(Some(allowed).filter(|value| value.abs() < huge && (is_allowed || *value != innermost)))
    }
}
