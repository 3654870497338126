//! Interactive problems: a submission and an interactor, joined by two pipes.
//!
//! The grader holds every end of both pipes, so neither program learns that the other has ended
//! until the grader lets it. After a submission crashes, the interactor is first left to finish
//! with what was sent. A rejection is then either of that, and WA, or of the missing rest, and RE.
//! Which process happened to end first plays no part.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::case::{Case, Run};
use super::dialogue::{self, Transcript};
use super::file_io::open_left_file;
use super::finding::Finding;
use super::referee::Stage;
use super::ruling::Allowance;
use super::{Data, Worker};
use crate::compile::Runnable;
use crate::error::{Context, Result};
use crate::exec::{self, Caps, Exit, Kill, Outcome, Runner};
use crate::model::{Protocol, Referee, Verdict};

const NOT_FLUSHED: &str = "both sides were waiting: flush standard output after each line, in the interactor too";
/// An interactor that was waiting for input ends within this time of its input's end.
const TIME_TO_END: Duration = Duration::from_secs(2);
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// More unread bytes than this, and the interactor is behind rather than being waited for.
const BACKLOG: u64 = 4096;

#[derive(Clone, Copy)]
struct Pair<'a> {
    case: Case<'a>,
    interactor: &'a Referee,
    interactor_program: &'a Runnable,
    program: &'a Runnable,
    allowance: Allowance,
}

/// How both programs ended.
struct Ending {
    submission: Outcome,
    interactor: Outcome,
    word: Result<Finding, String>,
    /// What a testlib interactor wrote for the checker.
    report: Data,
    backlog: u64,
}

impl Ending {
    fn outcomes(&self) -> Vec<&Outcome> {
        vec![&self.submission, &self.interactor]
    }
}

impl Case<'_> {
    pub(super) fn interact(
        self,
        worker: &mut Worker<'_>,
        interactor: &Referee,
        program: &Runnable,
        allowance: Allowance,
    ) -> Result<Run> {
        let interactor_program = self.bench.helper(worker, &interactor.helper.program)?;
        let answer = self.bench.cleaned(worker, self.answer)?;
        let pair = Pair {
            case: Case { answer: &answer, ..self },
            interactor,
            interactor_program: &interactor_program,
            program,
            allowance,
        };

        let Ending { submission, interactor: theirs, word, report, .. } =
            worker.fairly(self.cancel, allowance, Ending::outcomes, |worker| pair.converse_patiently(worker))?;

        let own_fault = allowance.fault(
            &Outcome { kill: submission.kill.filter(|&kill| kill != Kill::Asked), ..submission.clone() },
            program.language(),
        );
        let was_stopped = theirs.kill == Some(Kill::Asked);
        let spoke_unprompted = !was_stopped && !theirs.input_ended;
        let both_waited = submission.kill == Some(Kill::Wall) && theirs.input_ended;
        let hangs = both_waited && was_stopped && theirs.usage.cpu < TIME_TO_END / 4;
        let word = if hangs { Err("it hangs, on something other than its input".to_owned()) } else { word };
        let mut finding = match (word, own_fault) {
            (Err(fault), own_fault) if spoke_unprompted || hangs || own_fault.is_none() => {
                let message = format!("the interactor fails on {}: {fault}", self.name);
                return Err(self.bench.failure_of(
                    worker,
                    &interactor.helper.program,
                    &interactor_program,
                    &theirs,
                    message,
                ));
            }
            (Ok(word), _) if spoke_unprompted && is_rejection(&word) && submission.usage.cpu <= allowance.time => word,
            (_, Some(fault)) => Finding { hint: both_waited.then_some(NOT_FLUSHED), ..fault.into() },
            (word, None) => word.unwrap_or_else(|fault| Finding::new(Verdict::Je, fault)),
        };
        if finding.verdict == Verdict::Pe {
            finding.verdict = Verdict::Wa;
        }
        if finding.verdict != Verdict::Ac {
            finding.dialogue = pair.replay(worker, &submission, &theirs)?.into_utterances();
        }
        let is_for_the_checker = finding.verdict == Verdict::Ac && self.bench.problem.checker.is_some();
        Ok(Run { outcome: submission, output: report, finding: Some(finding).filter(|_| !is_for_the_checker) })
    }
}

fn is_rejection(word: &Finding) -> bool {
    matches!(word.verdict, Verdict::Wa | Verdict::Pe)
}

impl Pair<'_> {
    /// Only the submission's own time counts, so a wall limit used up by a busy interactor is extended.
    fn converse_patiently(self, worker: &mut Worker<'_>) -> Result<Ending> {
        let caps = self.allowance.caps();
        let first = self.converse(worker, caps, None)?;
        let was_kept_waiting = first.submission.kill == Some(Kill::Wall)
            && (first.interactor.kill == Some(Kill::Asked) || first.interactor.input_ended)
            && first.backlog < BACKLOG
            && first.interactor.usage.cpu > caps.wall / 4;
        if !was_kept_waiting {
            return Ok(first);
        }
        let second = self.converse(
            worker,
            Caps { wall: caps.wall + self.case.allowance_of(self.interactor).caps().wall, ..caps },
            None,
        )?;
        // A submission that worked on all that time is talking for ever, which is not the interactor's fault.
        let kept_talking = second.interactor.kill == Some(Kill::Cpu)
            && second.submission.usage.cpu > first.submission.usage.cpu * 2 + Duration::from_millis(20);
        Ok(if kept_talking { first } else { second })
    }

    /// The judged run is piped directly, for speed. So a failed one is run again to hear what was said.
    fn replay(self, worker: &mut Worker<'_>, submission: &Outcome, interactor: &Outcome) -> Result<Transcript> {
        let caps = self.allowance.caps();
        let busy = submission.usage.cpu + interactor.usage.cpu;
        let caps = if submission.kill == Some(Kill::Wall) {
            Caps { wall: caps.wall.min(busy * 2 + Duration::from_millis(300)), ..caps }
        } else {
            Caps { cpu: caps.cpu.max(busy * 3), ..caps }
        };
        let transcript = Mutex::default();
        let again = worker.beside_others(self.case.cancel, |worker| self.converse(worker, caps, Some(&transcript)))?;
        // A program that is random may do well this time, and that dialogue would mislead.
        let went_well = again.submission.exit == Exit::Code(0)
            && again.word.is_ok_and(|word| word.verdict == Verdict::Ac)
            && again.submission.usage.cpu <= self.allowance.time;
        Ok(transcript.into_inner().ok().filter(|_| !went_well).unwrap_or_default())
    }

    fn converse(self, worker: &mut Worker<'_>, caps: Caps, transcript: Option<&Mutex<Transcript>>) -> Result<Ending> {
        let [ours, theirs] = worker.two_runners()?;
        let mut stage = Stage::new(self.case, self.interactor, self.interactor_program, theirs.fresh_folder()?);
        stage.pass(self.case.input, "input")?;
        match self.interactor.protocol {
            Protocol::Kattis => stage.pass(self.case.answer, "answer").and_then(|()| stage.pass_feedback_folder())?,
            _ => stage.pass(&Data::nothing(), "report").and_then(|()| stage.pass(self.case.answer, "answer"))?,
        }
        let (submission, interactor, backlog) = self.run_both(ours, theirs, &stage, caps, transcript)?;
        let mut report = exec::memory_file()?;
        if let Some(mut written) = open_left_file(&stage.folder.join("report")) {
            std::io::copy(&mut written, &mut report).trying_to("read the interactor's output")?;
        }
        Ok(Ending {
            word: stage.word(&interactor, None),
            submission,
            interactor,
            report: Data::Memory(Arc::new(report)),
            backlog,
        })
    }

    /// Once a runner has started, it is always finished, whatever else fails.
    fn run_both(
        self,
        ours: &mut Runner,
        theirs: &mut Runner,
        stage: &Stage<'_>,
        caps: Caps,
        transcript: Option<&Mutex<Transcript>>,
    ) -> Result<(Outcome, Outcome, u64)> {
        let cancel = self.case.cancel;
        let their_caps = self.case.allowance_of(self.interactor).caps();
        let folder = ours.fresh_folder()?;
        std::thread::scope(|scope| {
            let (their_input, our_output) = dialogue::channel(scope, transcript, true)?;
            let (our_input, their_output) = dialogue::channel(scope, transcript, false)?;
            // The submission's wall limit may stretch on a busy machine, and the interactor must outlast it.
            theirs.start(
                &stage.command(),
                Caps { wall: caps.wall * 2 + self.interactor.time_limit, ..their_caps },
                &stage.folder,
                &their_input,
                &their_output,
            )?;
            if let Err(error) =
                ours.start(&self.case.command_of(self.program, self.allowance), caps, &folder, &our_input, &our_output)
            {
                theirs.stop();
                return theirs.finish(cancel).and(Err(error));
            }
            let mut their_output = Some(their_output);
            let first = loop {
                match Runner::first_to_end(&[theirs, ours], &cancel.with_time_limit(TIME_BETWEEN_LOOKS)) {
                    Err(_) if !cancel.is_set() => {}
                    first => break first,
                }
                // An interactor may close its output on purpose and go on, and the submission must then see the end.
                if transcript.is_none() && their_output.take().is_some() {
                    their_output = exec::rejoin_writers(&our_input);
                }
            };
            if first.is_ok_and(|first| first == 0) {
                let interactor = theirs.finish(cancel);
                if interactor
                    .as_ref()
                    .is_ok_and(|outcome| stage.word(outcome, None).is_ok_and(|word| !is_rejection(&word)))
                {
                    drop((their_output, our_output));
                    dialogue::discard(scope, their_input);
                } else {
                    ours.stop();
                }
                return Ok((ours.finish(cancel)?, interactor?, 0));
            }
            let submission = ours.finish(cancel);
            let backlog = rustix::io::ioctl_fionread(&their_input).unwrap_or(0);
            let mut held = Some(our_output);
            let was_idle = submission.as_ref().is_ok_and(|outcome| outcome.kill == Some(Kill::Wall))
                && backlog < BACKLOG
                && transcript.is_none();
            match submission.as_ref().map(|outcome| self.allowance.fault(outcome, None).map(|fault| fault.verdict)) {
                Ok(None) => held = None,
                Ok(Some(Verdict::Tle | Verdict::Je)) | Err(_) if !was_idle => theirs.stop(),
                _ => held.take().into_iter().for_each(|write_end| theirs.end_input_when_idle(write_end)),
            }
            drop(their_output);
            dialogue::discard(scope, our_input);
            if was_idle && Runner::first_to_end(&[theirs], &cancel.with_time_limit(TIME_TO_END)).is_err() {
                theirs.stop();
            }
            let interactor = theirs.finish(cancel);
            drop(held);
            Ok((submission?, interactor?, backlog))
        })
    }
}
