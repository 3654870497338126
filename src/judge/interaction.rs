//! Runs a submission with an interactor and decides the verdict.
//!
//! A submission can both crash and be rejected by the interactor. If the interactor rejected something that was sent,
//! the verdict is WA. If it only rejected the end of its input, the crash is the verdict. To tell these apart, the
//! interactor's input is closed only once it has dealt with all that was sent, which `Outcome::input_ended` records.
//!
//! `Kill::Requested` means that the grader stopped one program because the other had ended. The "report" is the file
//! that a testlib interactor writes for the checker.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::case::{Case, Run};
use super::classify::RunLimits;
use super::dialogue::{LAST_LINES, Transcript};
use super::file_io::open_program_file;
use super::hints::{Hint, MissingResource};
use super::judgement::Judgement;
use super::referee::RefereeRun;
use super::{TestData, TextsKept, Worker};
use crate::base::{Context, Error, Result, files, sync};
use crate::compile::Runnable;
use crate::exec::{self, Exit, Job, Kill, KillLimits, Outcome, Pair, PairOutcome, Recorder, SolutionEnd};
use crate::model::{Protocol, Referee, TranscriptLine, Verdict};

const NOT_FLUSHED: &str = "both sides were waiting: flush standard output after each line, in the interactor too";

/// All that is needed to run a submission with its interactor on one test, which may have to be done several times.
#[derive(Clone, Copy)]
struct Interaction<'a> {
    case: Case<'a>,
    interactor: &'a Referee,
    interactor_program: &'a Runnable,
    program: &'a Runnable,
    run_limits: RunLimits,
}

struct BothOutcomes {
    submission: Outcome,
    interactor: Outcome,
    /// An `Err` describes how the interactor itself failed.
    interactor_judgement: Result<Judgement, String>,
    /// Empty if the interactor wrote none.
    report: TestData,
    /// Whether the interactor still had much of the submission's output to read when the submission ended.
    interactor_was_behind: bool,
}

impl Case<'_> {
    /// The run is left without a judgement if the interactor accepts and a checker has still to check its report.
    pub(super) fn interact(
        self,
        worker: &mut Worker<'_>,
        interactor: &Referee,
        program: &Runnable,
        run_limits: RunLimits,
    ) -> Result<Run> {
        let interactor_program = &*self.prepared.helper(worker, &interactor.helper.program)?;
        let case = Case { answer: &self.prepared.cleaned(worker, self.answer)?, ..self };
        let interaction = Interaction { case, interactor, interactor_program, program, run_limits };
        let attempt = |worker: &mut Worker<'_>| interaction.run_extending_wall_limit(worker);
        let outcomes: fn(&BothOutcomes) -> Vec<&Outcome> = |both| vec![&both.submission, &both.interactor];
        let both = worker.run_with_retries(self.cancel, run_limits, outcomes, attempt)?;
        let BothOutcomes { submission, interactor: interactor_outcome, mut interactor_judgement, report, .. } = both;

        // Being stopped by the grader is not a fault of the submission.
        let kill = submission.kill.filter(|&kill| kill != Kill::Requested);
        let submission_fault = worker.fault_of(program, &Outcome { kill, ..submission.clone() }, run_limits);
        let interactor_was_stopped = interactor_outcome.kill == Some(Kill::Requested);
        let decided_before_eof = !interactor_was_stopped && !interactor_outcome.input_ended;
        let both_waited = submission.kill == Some(Kill::Wall) && interactor_outcome.input_ended;
        // The interactor neither exited when its input was closed nor used much CPU time, so it is blocked.
        let interactor_hangs =
            both_waited && interactor_was_stopped && interactor_outcome.usage.cpu < Pair::INTERACTOR_EXIT_TIMEOUT / 4;
        if interactor_hangs {
            interactor_judgement = Err("it is blocked, but not on reading its input".to_owned());
        }
        let is_within_time_limit = submission.usage.cpu <= run_limits.time;
        let mut judgement = match (interactor_judgement, submission_fault) {
            // The interactor's failure is its own, unless the submission's failure could have caused it.
            (Err(fault), submission_fault) if decided_before_eof || interactor_hangs || submission_fault.is_none() => {
                let message = format!("the interactor fails on {}: {fault}", self.name);
                let source = &interactor.helper.program;
                let error = self.prepared.failure_of(worker, source, interactor_program, &interactor_outcome, message);
                let dialogue = interaction.replay(worker, &submission, &interactor_outcome, false)?;
                let awaited_a_line = dialogue.last().is_some_and(|last| !last.by_submission)
                    || MissingResource::reported_in(&interactor_outcome.stderr) == Some(MissingResource::Input);
                let solution_left = submission.kill.is_none() && submission.exit == Exit::Code(0) && awaited_a_line;
                return Err(with_dialogue(error, &dialogue, solution_left));
            }
            // The interactor rejected something that was sent, which counts even if the submission then crashed.
            (Ok(judgement), _) if decided_before_eof && is_rejection(&judgement) && is_within_time_limit => judgement,
            (_, Some(fault)) => {
                Judgement { hint: both_waited.then(|| Hint::ForAnyone(NOT_FLUSHED.to_owned())), ..fault }
            }
            (judgement, None) => judgement.unwrap_or_else(|fault| Judgement::new(Verdict::Je, fault)),
        };
        if judgement.verdict == Verdict::Pe {
            judgement.verdict = Verdict::Wa;
        }
        // The interactor may quote what it was sent, and may have cut a path short.
        for message in [&mut judgement.message].into_iter().chain(&mut judgement.student_message) {
            *message = worker.message_without_cache_paths(program, message);
        }
        let is_accepted = judgement.verdict == Verdict::Ac;
        if !is_accepted || self.texts_kept == TextsKept::All {
            judgement.dialogue = interaction.replay(worker, &submission, &interactor_outcome, is_accepted)?;
        }
        let is_for_the_checker = is_accepted && self.prepared.problem.output.checker.is_some();
        let dialogue = if is_for_the_checker { std::mem::take(&mut judgement.dialogue) } else { Vec::new() };
        Ok(Run { outcome: submission, output: report, judgement: (!is_for_the_checker).then_some(judgement), dialogue })
    }
}

/// Adds the end of the dialogue to the report of an interactor's failure. An interactor that does not expect its input
/// to end crashes when the solution leaves early, and then the dialogue shows the real mistake.
fn with_dialogue(error: Error, dialogue: &[TranscriptLine], solution_left: bool) -> Error {
    let Error::Invalid(mut fault) = error else { return error };
    let mut lines: Vec<String> = fault.help.iter().flat_map(|help| help.lines()).map(str::to_owned).collect();
    lines.extend((!dialogue.is_empty()).then(|| "The dialogue ended like this:".to_owned()));
    for TranscriptLine { by_submission, line } in &dialogue[dialogue.len().saturating_sub(LAST_LINES)..] {
        lines.push(format!("  {:<6} {line}", if *by_submission { "you" } else { "judge" }));
    }
    if solution_left {
        lines.push("The solution had exited, so it may have left before the dialogue was over.".to_owned());
        lines.push("An interactor should answer the end of its input with WA.".to_owned());
    }
    fault.help = (!lines.is_empty()).then(|| lines.join("\n") + "\n");
    Error::Invalid(fault)
}

fn is_rejection(judgement: &Judgement) -> bool {
    matches!(judgement.verdict, Verdict::Wa | Verdict::Pe)
}

impl Interaction<'_> {
    /// Only the submission's own time should count, so if a busy interactor used up the wall limit, both programs are
    /// run again with a longer one.
    fn run_extending_wall_limit(self, worker: &mut Worker<'_>) -> Result<BothOutcomes> {
        let kill_limits = self.run_limits.kill_limits();
        let first = self.run_once(worker, kill_limits, None)?;
        // The submission ran out of wall time, and the interactor had not finished but was busy for much of that time.
        // An interactor with a backlog of output to read does not count, because the submission caused that.
        let was_kept_waiting = first.submission.kill == Some(Kill::Wall)
            && (first.interactor.kill == Some(Kill::Requested) || first.interactor.input_ended)
            && !first.interactor_was_behind
            && first.interactor.usage.cpu > kill_limits.wall / 4;
        if !was_kept_waiting {
            return Ok(first);
        }
        let wall = kill_limits.wall + self.case.referee_limits(self.interactor).kill_limits().wall;
        let second = self.run_once(worker, KillLimits { wall, ..kill_limits }, None)?;
        // If the submission also kept working in the extra time, it is in an endless exchange, which is not the
        // interactor's fault.
        let is_endless_exchange = second.interactor.kill == Some(Kill::Cpu)
            && second.submission.usage.cpu > first.submission.usage.cpu * 2 + Duration::from_millis(20);
        Ok(if is_endless_exchange { first } else { second })
    }

    /// Runs an interaction again to record its dialogue. The judged run is not recorded, because its programs are
    /// connected directly for speed.
    fn replay(
        self,
        worker: &mut Worker<'_>,
        submission: &Outcome,
        interactor: &Outcome,
        was_accepted: bool,
    ) -> Result<Vec<TranscriptLine>> {
        let kill_limits = self.run_limits.kill_limits();
        let total_cpu = submission.usage.cpu + interactor.usage.cpu;
        // A run that hit the wall limit is not waited out a second time. Any other run gets extra CPU time, because
        // recording slows it down.
        let kill_limits = if submission.kill == Some(Kill::Wall) {
            KillLimits { wall: kill_limits.wall.min(total_cpu * 2 + Duration::from_millis(300)), ..kill_limits }
        } else {
            KillLimits { cpu: kill_limits.cpu.max(total_cpu * 3), ..kill_limits }
        };
        let transcript = Mutex::default();
        // This run decides no verdict, so it needs no retries, and only has to wait for runs that must be alone.
        let _permit = worker.engine.exclusive_run_lock.acquire_shared(self.case.cancel)?;
        let rerun = self.run_once(worker, kill_limits, Some(&transcript))?;
        // A randomised program may get another verdict this time, and showing that dialogue would mislead.
        let passed_this_time = rerun.submission.exit == Exit::Code(0)
            && rerun.interactor_judgement.is_ok_and(|judgement| judgement.verdict == Verdict::Ac)
            && rerun.submission.usage.cpu <= self.run_limits.time;
        let transcript: Option<Transcript> = transcript.into_inner().ok().filter(|_| passed_this_time == was_accepted);
        Ok(transcript.unwrap_or_default().into_transcript_lines(|line| worker.without_cache_paths(self.program, line)))
    }

    fn run_once(
        self,
        worker: &mut Worker<'_>,
        kill_limits: KillLimits,
        transcript: Option<&Mutex<Transcript>>,
    ) -> Result<BothOutcomes> {
        let [submission_runner, interactor_runner] = worker.two_runners()?;
        let folder = interactor_runner.clear_scratch_folder()?;
        let mut referee_run = RefereeRun::new(self.case, self.interactor, self.interactor_program, folder);
        match self.interactor.protocol {
            Protocol::Kattis => referee_run.add_args(&[("answer", self.case.answer)])?,
            _ => referee_run.add_args(&[("report", &TestData::empty()), ("answer", self.case.answer)])?,
        }
        // The submission's wall limit may stretch on a busy machine, and the interactor must outlast it.
        let wall = kill_limits.wall * 2 + self.interactor.time_limit;
        let interactor_limits = KillLimits { wall, ..self.case.referee_limits(self.interactor).kill_limits() };
        let record = transcript.map(|it| |by_submission, bytes: &[u8]| sync::lock(it).record(by_submission, bytes));
        let pair = Pair {
            solution: Job {
                command: &self.case.command_of(self.program, self.run_limits),
                kill_limits,
                folder: &submission_runner.clear_scratch_folder()?,
            },
            interactor: Job {
                command: &referee_run.command,
                kill_limits: interactor_limits,
                folder: &referee_run.folder,
            },
            interactor_accepts: &|outcome| {
                referee_run.read_judgement(outcome, None).is_ok_and(|judgement| !is_rejection(&judgement))
            },
            how_solution_ended: &|outcome| match self.run_limits.fault(outcome, None).map(|fault| fault.verdict) {
                None => SolutionEnd::Normal,
                Some(Verdict::Tle | Verdict::Je) => SolutionEnd::OutOfTime,
                Some(_) => SolutionEnd::Crash,
            },
            record: record.as_ref().map(|record| record as &Recorder<'_>),
        };
        let PairOutcome { solution: submission, interactor, interactor_was_behind } =
            exec::run_pair([submission_runner, interactor_runner], &pair, self.case.cancel)?;
        let mut report = files::memory_file()?;
        if let Some(mut written) = open_program_file(&referee_run.folder.join("report")) {
            std::io::copy(&mut written, &mut report).trying_to("read the interactor's output")?;
        }
        let interactor_judgement = referee_run.read_judgement(&interactor, None);
        let report = TestData::Memory(Arc::new(report));
        Ok(BothOutcomes { submission, interactor, interactor_judgement, report, interactor_was_behind })
    }
}
