//! Leads from a counterexample to the faulty line, for `grader why`.
//!
//! It first collects "examples": small inputs on which the program fails or passes. `watching` learns which lines each
//! runs, and what the variables hold. `trials` tries thousands of "repairs", which are small changes to one line, and
//! `fix` checks those that repair every example. `suspects` weighs all that into a few lines. Without a trusted solution
//! and a failure, `self_checks` does what can be done alone.

mod brief;
pub mod findings;
mod fix;
mod near_miss;
mod self_checks;
mod suspects;
mod symptoms;
mod trials;
mod values;
mod watching;

use std::collections::BTreeSet;
use std::time::Duration;

pub use self::brief::suspects_in_brief;
use self::findings::{Findings, Obstacle};
use self::fix::FixSearch;
pub use self::self_checks::self_checks;
use self::suspects::Evidence;
use self::trials::Trials;
use self::watching::Watcher;
use crate::base::{Error, Result};
use crate::compile::Build;
use crate::diagnose::crash_of;
use crate::events::Event;
use crate::judge::schedule::{Submission, WorkerPool};
use crate::judge::{DiffTester, Engine, Example, Original};
use crate::model::{BuildVariant, Counterexample, Failure, Program, Verdict};
use crate::search::{self, FollowUp};
use crate::source::{Likelihood, Repair};

/// Repairs are tried in two turns, the likelier ones first. Each ends with a check of those that have passed.
const TURNS: [(Likelihood, Duration); 2] =
    [(Likelihood::Usual, Duration::from_secs(6)), (Likelihood::Remote, Duration::from_secs(3))];
/// At most this many examples of either kind are watched, and used to compare repairs.
const FAILING_COMPARED: usize = 16;
const PASSING_COMPARED: usize = 32;
/// A timeout on an input of up to this many bytes is an endless loop rather than a slow method.
const TINY_INPUT: usize = 200;

/// What all the steps share.
struct Inquiry<'a> {
    program: &'a Program,
    original: Original<'a>,
    tester: DiffTester<'a>,
    /// The counterexample is the first failing one. Those that are compared come first.
    failing: Vec<Example>,
    passing: Vec<Example>,
}

/// If the user interrupts, returns what is known by then.
pub fn explain(
    engine: &Engine<'_>,
    submission: &Submission,
    found: &Counterexample,
    follow_up: &FollowUp,
) -> Result<Findings> {
    let (mut findings, mut evidence) = (Findings::default(), Evidence::default());
    match investigate(&mut WorkerPool::new(engine), submission, found, follow_up, &mut findings, &mut evidence) {
        Err(Error::Cancelled) => findings.obstacle = Some(Obstacle::Interrupted),
        other => other?,
    }
    findings.suspects = evidence.suspects(findings.fix.as_ref());
    Ok(findings)
}

fn investigate(
    pool: &mut WorkerPool<'_>,
    submission: &Submission,
    found: &Counterexample,
    follow_up: &FollowUp,
    findings: &mut Findings,
    evidence: &mut Evidence,
) -> Result<()> {
    let (engine, prepared, failure) = (pool.engine, &*submission.prepared, &found.failure);
    let language = if failure.needs_pypy { Some(search::PYPY.to_owned()) } else { submission.program.language.clone() };
    let variant = if failure.is_sanitized { BuildVariant::Sanitized } else { submission.program.variant };
    let program = &Program { language, variant, ..submission.program.clone() };
    let profile = &prepared.problem.run.profile;
    let Build::Ready(runnable) = pool.worker().build(program, profile, false)? else { return Ok(()) };
    let tester = follow_up.tester(prepared, runnable.clone());
    let original = Original::of(engine, program, profile, false).filter(|original| original.source.is_parsed());
    evidence.learn_source(program.name(), original.as_ref().map(|it| &it.source), &runnable);
    engine.report(Event::Progress { done: 0, total: 1, activity: "looking for the line of a crash" });
    evidence.crash = crash_of(pool.worker(), program, &tester, failure)?;
    if found.is_flaky {
        findings.obstacle = Some(Obstacle::Flaky);
        return Ok(());
    }
    findings.symptom = symptoms::of(pool.worker(), &tester, follow_up.format(), failure)?;
    let (passing, failing): (Vec<_>, Vec<_>) =
        follow_up.examples(pool, &tester, found)?.into_iter().partition(|it| it.run.passes);
    findings.near_miss = near_miss::closest(pool.worker(), &tester, &failure.input, &passing)?;
    let Some(original) = original else {
        let has_a_grammar =
            runnable.language().zip(program.path()).is_some_and(|(it, path)| it.syntax_of(path).has_a_grammar());
        findings.obstacle = Some(if has_a_grammar { Obstacle::NotParsed } else { Obstacle::UnknownLanguage });
        return Ok(());
    };
    let inquiry = Inquiry::new(program, original, tester, failure, [failing, passing]);
    // A run that only a sanitizer would stop goes on to its end.
    let crash_line = evidence.crash.as_ref().map(|(line, _)| *line).filter(|_| failure.result.verdict == Verdict::Re);
    match Watcher::build(pool.worker(), &inquiry, crash_line)? {
        Some(watcher) => {
            evidence.coverage = watcher.coverage(pool)?;
            findings.values = watcher.values(pool.worker(), crash_line)?;
            evidence.wrong_print = findings.values.as_ref().and_then(|values| values.printed_by);
        }
        None => findings.obstacle = Some(Obstacle::NotParsed),
    }
    if failure.result.verdict == Verdict::Tle {
        evidence.is_endless = failure.input.len() <= TINY_INPUT;
        findings.obstacle = Some(if evidence.is_endless { Obstacle::EndlessLoop } else { Obstacle::TooSlow });
        if !evidence.is_endless {
            return Ok(());
        }
    }
    let fix_search = FixSearch::new(&inquiry, found, follow_up, evidence.suggests_undefined_behaviour());
    try_repairs(pool, &inquiry, fix_search, findings, evidence)
}

fn try_repairs(
    pool: &mut WorkerPool<'_>,
    inquiry: &Inquiry<'_>,
    mut fix_search: FixSearch<'_>,
    findings: &mut Findings,
    evidence: &mut Evidence,
) -> Result<()> {
    let repairs = inquiry.repairs(evidence);
    let usual_repairs = repairs.iter().filter(|it| it.likelihood <= Likelihood::Usual).count();
    let trials = Trials::new(inquiry, &repairs);
    for (least_likely, time) in TURNS {
        let outcome = trials.run(pool, least_likely, time);
        let mut effects = trials.take_effects();
        findings.repairs_tried += effects.len();
        findings.has_tried_few_repairs = 2 * findings.repairs_tried < usual_repairs;
        effects.iter().for_each(|effect| evidence.note(effect));
        outcome?;
        effects.retain(|effect| effect.repairs_all());
        // A change that adds to the code may only make up for the mistake.
        effects.sort_by_cached_key(|it| {
            (
                it.repair.likelihood,
                it.repair.edit.growth() > 2,
                std::cmp::Reverse((1000.0 * evidence.score_of(it.repair.line)) as i64),
            )
        });
        if inquiry.tester.prepared.problem.lacks_a_reference() {
            findings.obstacle = findings.obstacle.or(Some(Obstacle::NoReference));
            break;
        }
        findings.fix = fix_search.first_that_holds(pool, &effects)?;
        if findings.fix.is_some() {
            break;
        } else if fix_search.has_left_one_unchecked {
            findings.obstacle = findings.obstacle.or(Some(Obstacle::UncheckedFix));
            break;
        }
    }
    debug!(
        "{} of {} repairs were tried on {} failing and {} passing inputs",
        findings.repairs_tried,
        repairs.len(),
        inquiry.failing.len(),
        inquiry.passing.len()
    );
    Ok(())
}

/// Puts the counterexample first. An input on which the program is only slow says nothing of a wrong answer.
fn in_order_of_use(mut failing: Vec<Example>, failure: &Failure) -> Vec<Example> {
    let is_a_timeout = failure.result.verdict == Verdict::Tle;
    failing.retain(|it| it.input != failure.input && (is_a_timeout || it.run.fault != Some(Verdict::Tle)));
    [vec![Example::of(failure)], spread_out(failing, FAILING_COMPARED - 1)].concat()
}

/// Brings `count` examples of all sizes to the front. A small and a large one take turns there.
fn spread_out(mut examples: Vec<Example>, count: usize) -> Vec<Example> {
    examples.sort_by(|a, b| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
    let step = examples.len().div_ceil(count).max(1);
    let mut numbered: Vec<_> = examples.into_iter().enumerate().collect();
    numbered.sort_by_key(|(index, _)| (index % step, (index / step).reverse_bits()));
    numbered.into_iter().map(|(_, example)| example).collect()
}

impl<'a> Inquiry<'a> {
    fn new(
        program: &'a Program,
        original: Original<'a>,
        tester: DiffTester<'a>,
        failure: &Failure,
        [failing, passing]: [Vec<Example>; 2],
    ) -> Self {
        let failing = in_order_of_use(failing, failure);
        Self { program, original, tester, failing, passing: spread_out(passing, PASSING_COMPARED) }
    }

    /// The likeliest come first.
    fn repairs(&self, evidence: &Evidence) -> Vec<Repair> {
        let mut repairs = self.original.source.repairs(&|line| evidence.may_have_run(line), &self.words());
        repairs
            .sort_by_cached_key(|it| (it.likelihood, std::cmp::Reverse((1000.0 * evidence.score_of(it.line)) as i64)));
        repairs
    }

    fn compared(&self) -> [&[Example]; 2] {
        [
            &self.failing[..self.failing.len().min(FAILING_COMPARED)],
            &self.passing[..self.passing.len().min(PASSING_COMPARED)],
        ]
    }

    /// Returns the words of a few failing inputs and of their answers, since a program may have misspelled one.
    fn words(&self) -> Vec<String> {
        let few = || self.failing.iter().take(4);
        let texts = few().filter_map(|it| it.answer.as_ref()).chain(few().map(|it| &it.input));
        let texts: Vec<_> = texts.map(|text| String::from_utf8_lossy(&text[..text.len().min(200)])).collect();
        let mut seen = BTreeSet::new();
        let words = texts.iter().flat_map(|text| text.split_whitespace());
        words
            .filter(|word| {
                (word.parse::<i128>().is_err() || *word == "-1" || word.starts_with('0')) && seen.insert(*word)
            })
            .take(8)
            .map(str::to_owned)
            .collect()
    }
}
