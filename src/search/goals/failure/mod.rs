//! The goal of `stress`: a valid input on which the submission fails, judged against the reference.
//!
//! The reference may be a brute force. Once it proves too slow for an input, it gets only shorter ones, and on longer
//! ones the submission runs without an answer to compare with. So it does on all inputs if there is no reference. An
//! overflow would go unnoticed there, so a C or C++ submission then also runs with sanitizers.

pub mod tally;
pub mod timeouts;
mod validity;

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use self::tally::{MeasuredInput, RoundTally};
use super::{Attempt, Goal, Round};
use crate::base::{Cancel, Diagnostic, Result, Size, sync};
use crate::infer::Boldness;
use crate::judge::{Answer, DiffTester, TestData, TrialResult, Warmth, Worker, attach_files_to_error};
use crate::model::{Failure, InputOrigin, Program, TestResult, Verdict};
use crate::search::answers::AnswerSummary;
use crate::search::building::sanitized_build;
use crate::search::engine::{Search, ShapeUse};
use crate::search::hangs::Hangs;
use crate::search::shrinking::is_same_failure;
use crate::search::sources::{InputSource, MAX_SAMPLES};
use crate::search::steering::{Observation, is_small};

/// On inputs that are known to be small, the reference gets this long, plus a multiple of its usual time.
pub const TIME_ON_SMALL_INPUTS: Duration = Duration::from_millis(150);
/// If a brute force crashes after answering this many rounds, the input is assumed to be too large for its arrays or
/// its stack, and the search goes on.
const ROUNDS_TO_TRUST_REFERENCE: usize = 12;

pub struct FindFailure<'a> {
    pub tester: DiffTester<'a>,
    /// If set, failures of any other kind are passed over.
    pub must_resemble: Option<&'a TestResult>,
    /// Set if `program` is not the source of the tester's submission.
    pub skips_sanitizers: bool,
    /// The submission's source, which is built with sanitizers when a round first needs that.
    program: &'a Program,
    sanitized: OnceLock<Option<DiffTester<'a>>>,
    pypy: Option<DiffTester<'a>>,
    /// Set once timeouts are passed over. It has a shorter limit.
    impatient: Option<DiffTester<'a>>,
    hangs: Hangs,
    tally: Mutex<RoundTally>,
}

impl Goal for FindFailure<'_> {
    type Found = Failure;

    fn attempt(&self, worker: &mut Worker<'_>, round: Round<'_>) -> Result<Attempt<Failure>> {
        let Round { search, name, cancel, .. } = round;
        let (input, family_index, origin) = (round.input.data.clone(), round.input.family, &round.input.origin);
        let size = input.size()?;
        let is_inferred = search.source.inferred().is_some();
        let is_small_enough =
            self.tally().family(family_index).size_limit.is_none_or(|size_limit| size.0 <= size_limit);
        let tester = self.tester_for(search, origin);
        let started = Instant::now();
        let ask_reference =
            |worker: &mut Worker<'_>| is_small_enough.then(|| tester.answer(worker, name, &input, cancel));
        let (answer, is_answer_warm) = worker.with_warmth(Warmth::ForPasses, ask_reference);
        let has_reference_timed_out = matches!(answer, Some(Ok(Answer::ExceededLimits)));
        let answer = match answer.transpose()? {
            Some(Answer::Given(answer)) => {
                let quickest = &mut self.tally().quickest_answer;
                *quickest = Some(quickest.unwrap_or(Duration::MAX).min(started.elapsed()));
                Some(answer)
            }
            Some(Answer::Crashed(_)) if is_inferred || !self.passes_validation(worker, name, &input)? => {
                return Ok(self.skip());
            }
            Some(Answer::Crashed(error)) => {
                let fault = Diagnostic::from(attach_files_to_error(worker, error, &[("input", &input)]));
                if self.tester.reference_time_limit.is_none() || self.tally().compared < ROUNDS_TO_TRUST_REFERENCE {
                    return Err(fault.into());
                }
                worker.engine.diagnostics.push(fault.into_warning());
                self.lower_size_limit(search, family_index, size)
            }
            Some(Answer::ExceededLimits) => self.lower_size_limit(search, family_index, size),
            Some(Answer::NoReference) | None => None,
        };
        let lacks_a_reference = self.tester.prepared.problem.lacks_a_reference();
        if answer.is_none() && !lacks_a_reference && may_be_invalid(&search.source) {
            return Ok(self.skip());
        }
        let judge = |worker: &mut Worker<'_>, answer: Option<&TestData>| {
            self.trial(worker, name, &input, answer, answer.is_none(), cancel)
        };
        let (mut trial, is_trial_warm) = worker.with_warmth(Warmth::ForPasses, |worker| judge(worker, answer.as_ref()));
        // Once the user knows of a dispute, a disputed input is not worth fresh runs.
        if matches!(trial, Ok(Some(TrialResult::Failed(_))))
            && self.tally().has_a_dispute
            && tester.dissenter(worker, name, &input, answer.as_ref(), cancel)?.is_some()
        {
            return Ok(self.skip());
        }
        if (is_answer_warm || is_trial_warm) && !matches!(trial, Ok(None | Some(TrialResult::Passed { .. }))) {
            let again =
                |worker: &mut Worker<'_>| match is_answer_warm.then(|| ask_reference(worker)).flatten().transpose()? {
                    Some(Answer::Given(fresh)) => judge(worker, Some(&fresh)),
                    Some(_) => Ok(None),
                    None => judge(worker, answer.as_ref()),
                };
            trial = worker.with_warmth(Warmth::Compared, again).0;
        }
        let Some(trial) = trial? else { return Ok(Attempt::NOTHING) };
        let result = match trial {
            TrialResult::Failed(failure) => {
                if !worker.with_warmth(Warmth::Never, |worker| self.has_a_valid_input(worker, &failure)).0? {
                    return Ok(self.skip());
                }
                let failure = Some(Failure { origin: origin.clone(), ..*failure });
                let is_wanted =
                    |it: &Failure| self.must_resemble.is_none_or(|other| is_same_failure(other, &it.result));
                Attempt { found: failure.filter(is_wanted), observation: None }
            }
            TrialResult::Passed { usage, output } => {
                answer.iter().try_for_each(|answer| self.cross_check(worker, &round, answer))?;
                let observation = Observation { usage, answer: AnswerSummary::of(&output)?, has_reference_timed_out };
                Attempt { found: None, observation: Some(observation) }
            }
        };
        let mut tally = self.tally();
        if let InputSource::Generators(_) = search.source {
            tally.note_generated(&input)?;
        }
        tally.shaped += usize::from(origin.shaped().is_some());
        if let Some(Observation { usage, answer, .. }) = &result.observation {
            if tally.passed_inputs.len() < MAX_SAMPLES && origin.shaped().is_none() {
                tally.passed_inputs.push(input.clone());
            }
            tally.answers.add(answer);
            tally.note_usage(MeasuredInput { usage: *usage, input: input.clone(), shaped: origin.shaped().cloned() });
        }
        if (answer.is_some() || lacks_a_reference) && tally.largest.as_ref().is_none_or(|(largest, _)| size > *largest)
        {
            tally.largest = Some((size, input));
        }
        if answer.is_some() {
            tally.compared += 1;
            tally.family(family_index).longest_answered = tally.family(family_index).longest_answered.max(size.0);
        } else {
            tally.uncompared += 1;
        }
        Ok(result)
    }
}

impl<'a> FindFailure<'a> {
    pub fn new(tester: DiffTester<'a>, program: &'a Program) -> Self {
        Self {
            tester,
            must_resemble: None,
            skips_sanitizers: false,
            program,
            sanitized: OnceLock::new(),
            pypy: None,
            impatient: None,
            hangs: Hangs::default(),
            tally: Mutex::default(),
        }
    }

    /// Returns the tester that gets the answer to an input. A search tries thousands of small shapes, and cannot wait
    /// long for a brute force on each.
    fn tester_for(&self, search: &Search<'_>, origin: &InputOrigin) -> DiffTester<'a> {
        let is_small =
            search.shapes == ShapeUse::Steered && origin.shaped().is_some_and(|shaped| is_small(&shaped.shape));
        let brief =
            self.tally().quickest_answer.filter(|_| is_small).map(|quickest| TIME_ON_SMALL_INPUTS + 4 * quickest);
        let reference_time_limit = self.tester.reference_time_limit.map(|usual| brief.unwrap_or(usual).min(usual));
        DiffTester { reference_time_limit, ..self.tester.clone() }
    }

    /// Judges the submission on one input. If it passes and `with_sanitizers` is true, it must also run without a crash
    /// when built with sanitizers. They slow it down and add to its memory, so its limits are not checked then.
    fn trial(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: Option<&TestData>,
        with_sanitizers: bool,
        cancel: &Cancel,
    ) -> Result<Option<TrialResult>> {
        let trial = self.trial_past_timeouts(worker, name, input, answer, cancel)?;
        if !with_sanitizers || self.skips_sanitizers || !matches!(trial, Some(TrialResult::Passed { .. })) {
            return Ok(trial);
        }
        let mut build = || sanitized_build(worker, self.program, &self.tester.prepared.problem);
        let Some(sanitized) = self.sanitized.get_or_init(|| build().map(|it| self.tester.with_submission(it))) else {
            return Ok(trial);
        };
        Ok(match sanitized.trial(worker, name, input, answer, cancel)? {
            TrialResult::Failed(failure) if failure.result.verdict == Verdict::Re => Some(TrialResult::Failed(failure)),
            _ => trial,
        })
    }

    pub fn tester_of(&self, failure: &Failure) -> &DiffTester<'a> {
        let sanitized = self.sanitized.get().and_then(Option::as_ref).filter(|_| failure.is_sanitized);
        sanitized.or(self.pypy.as_ref().filter(|_| failure.needs_pypy)).unwrap_or(&self.tester)
    }

    /// Judges the input of an earlier counterexample again, and returns the failure if it still fails.
    pub fn retry(&self, worker: &mut Worker<'_>, earlier: &Failure) -> Result<Option<Failure>> {
        let name = "the last counterexample";
        let input = TestData::of_bytes(&earlier.input)?;
        let cancel = &worker.engine.cancel;
        let answer = match self.tester.answer(worker, name, &input, cancel)? {
            Answer::Given(answer) => Some(answer),
            Answer::NoReference | Answer::ExceededLimits | Answer::Crashed(_) => None,
        };
        match self.trial(worker, name, &input, answer.as_ref(), earlier.is_sanitized, cancel)? {
            Some(TrialResult::Failed(failure)) => Ok(self.has_a_valid_input(worker, &failure)?.then_some(*failure)),
            _ => {
                worker.engine.diagnostics.push(Diagnostic::note("the last counterexample passes now"));
                Ok(None)
            }
        }
    }

    pub fn tally(&self) -> std::sync::MutexGuard<'_, RoundTally> {
        sync::lock(&self.tally)
    }

    fn skip(&self) -> Attempt<Failure> {
        self.tally().skipped += 1;
        Attempt::NOTHING
    }

    /// Notes that the reference could not answer an input of this size. Always returns `None`, the missing answer.
    fn lower_size_limit(&self, search: &Search<'_>, family_index: usize, too_large: Size) -> Option<TestData> {
        // A size that is too slow with small values is also too slow with unrestricted values.
        let last = if search.source.format().is_some() { family_index | 1 } else { family_index };
        (family_index..=last).for_each(|family_index| self.tally().family(family_index).lower_size_limit(too_large));
        None
    }
}

/// Whether an input that the reference has not answered is more likely to be invalid than too large for it.
fn may_be_invalid(source: &InputSource) -> bool {
    source.inferred().is_some_and(|it| it.boldness == Boldness::Cautious || it.table.has_a_guessed_upper_bound())
}

pub fn failure_on_test(
    worker: &mut Worker<'_>,
    tester: &DiffTester<'_>,
    test: usize,
    cancel: &Cancel,
) -> Result<Option<Failure>> {
    let (input, answer) = (tester.prepared.input(worker, test)?, tester.prepared.answer(worker, test)?);
    Ok(match tester.trial(worker, &tester.prepared.problem.tests[test].name, &input, Some(&answer), cancel)? {
        TrialResult::Failed(failure) => Some(*failure),
        TrialResult::Passed { .. } => None,
    })
}
