//! Derives a verdict from a run's resource usage and exit status, before its output is checked. It does no I/O.

use std::time::Duration;

use super::exception::Exception;
use super::judgement::Judgement;
use crate::base::Size;
use crate::base::units::{show_limit, show_time};
use crate::exec::{Exit, Kill, KillLimits, Outcome, describe_signal};
use crate::model::{Cause, Language, Limits, Verdict};

/// An output limit that is derived from the size of the expected output is never lower than this.
const MIN_OUTPUT_LIMIT: Size = Size::mib(64);
const OUTPUT_LIMIT_WITHOUT_ANSWER: Size = Size::gib(2);

/// A run fails if it exceeds one of these limits. The time is CPU time.
#[derive(Clone, Copy, Debug)]
pub struct RunLimits {
    pub time: Duration,
    pub memory: Size,
    pub output: Size,
}

impl RunLimits {
    /// Input validators run under these limits. Checkers and interactors get this memory limit and at least this output
    /// limit, but have their own time limit. Standard output is held in memory, so it has a limit too.
    pub const HELPER: Self = Self { time: Duration::from_secs(30), memory: Size::gib(2), output: MIN_OUTPUT_LIMIT };
    /// Test generators run under these limits, and so do a Kattis package's scoring programs and the explainer, which
    /// prints an explanation of an input. A problem's `output_limit` can raise this output limit.
    pub const GENERATOR: Self = Self { output: Size::mib(512), ..Self::HELPER };

    /// If the problem sets no output limit, one is derived from the size of the expected output.
    pub fn new(limits: Limits, expected_size: Option<Size>) -> Self {
        let by_default =
            expected_size.map_or(OUTPUT_LIMIT_WITHOUT_ANSWER, |size| MIN_OUTPUT_LIMIT.max(Size(size.0 * 2)));
        Self { time: limits.time, memory: limits.memory, output: limits.output.unwrap_or(by_default) }
    }

    /// A run may go on past its time limit for a while, so that the user can see by how much it missed.
    pub fn kill_limits(self) -> KillLimits {
        KillLimits {
            cpu: self.time * 3 / 2,
            wall: self.time * 2 + Duration::from_secs(1),
            memory: self.memory,
            file_size: self.output,
            disk: Some(self.disk()),
        }
    }

    /// Returns the limit on the total size of the files that the program writes.
    fn disk(self) -> Size {
        Size(self.output.0 * 2).max(Size::mib(256))
    }

    /// Whether the run may have failed only because other programs were running at the same time.
    pub fn may_be_due_to_load(self, outcome: &Outcome) -> bool {
        match outcome.kill {
            Some(kill) => kill == Kill::Wall || (kill == Kill::Cpu && outcome.unmeasured.cpu),
            // The kernel sends SIGKILL when all programs together use up the machine's memory.
            None => outcome.usage.cpu > self.time || outcome.exit == Exit::KILLED,
        }
    }

    /// Returns the limit that the run exceeded or its crash, or `None` if it ended normally. The reason for a kill
    /// decides first, then the measured usage, then the exit status.
    pub fn fault(self, outcome: &Outcome, language: Option<&Language>) -> Option<Judgement> {
        let usage = outcome.usage;
        let measured = [
            (usage.memory > self.memory, Kill::Memory),
            (outcome.output_size > self.output, Kill::Output),
            (usage.cpu > self.time, Kill::Cpu),
        ];
        let exceeded_by_usage = measured.into_iter().find(|(is_exceeded, _)| *is_exceeded).map(|(_, limit)| limit);
        let exceeded = outcome.kill.or(exceeded_by_usage);
        let clock = if outcome.unmeasured.cpu { "wall-clock" } else { "CPU" };
        let used = if outcome.kill.is_some() { "stopped at" } else { "used" };
        let (verdict, message) = match exceeded {
            Some(Kill::Memory) => (Verdict::Mle, format!("{used} {}; the limit is {}", usage.memory, self.memory)),
            Some(Kill::Output) => (Verdict::Ole, format!("printed more than the limit of {}", self.output)),
            Some(Kill::Disk) => (Verdict::Ole, format!("wrote more than {} of files", self.disk())),
            Some(Kill::Tasks(limit)) => {
                (Verdict::Re, format!("started more than the limit of {limit} threads and processes"))
            }
            Some(Kill::Wall) if usage.cpu <= self.time => {
                let (cpu, wall_limit) = (show_time(usage.cpu), show_limit(self.kill_limits().wall));
                (Verdict::Tle, format!("idle: {cpu} of CPU time when the wall limit of {wall_limit} ran out"))
            }
            Some(Kill::Cpu | Kill::Wall) => {
                let (time, limit) = (show_time(usage.cpu), show_limit(self.time));
                (Verdict::Tle, format!("{used} {time} of {clock} time; the limit is {limit}"))
            }
            Some(Kill::Requested) => (Verdict::Je, "stopped by the grader".to_owned()),
            None => return self.crash(outcome, language),
        };
        Some(Judgement {
            cause: Cause::Limit { was_stopped: outcome.kill.is_some() },
            ..Judgement::new(verdict, message)
        })
    }

    /// Returns `None` for status 0. The verdict is MLE if the runtime reported that memory ran out, and RE otherwise.
    fn crash(self, outcome: &Outcome, language: Option<&Language>) -> Option<Judgement> {
        let ending = match outcome.exit {
            Exit::Code(0) => return None,
            Exit::Code(code) => format!("exit status {code}"),
            Exit::Signal(signal) => describe_signal(signal),
        };
        let exception = Exception::last_in(&outcome.stderr, outcome.exit);
        let cause = Cause::Crash { exception: exception.as_ref().map(|it| it.name.clone()), ending: ending.clone() };
        // A user-defined language lists the messages that mean "out of memory". They only count in the last lines of
        // standard error, where a runtime reports why the program ended.
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let stderr_tail = crate::base::text::last_lines(&stderr, 10).join("\n");
        let listed_message =
            language.and_then(|language| language.out_of_memory.iter().find(|message| stderr_tail.contains(*message)));
        let out_of_memory = exception.as_ref().filter(|it| it.is_out_of_memory).map(|it| &it.text).or(listed_message);
        let (verdict, message) = match (out_of_memory, &exception) {
            (Some(report), _) => (Verdict::Mle, format!("ran out of memory ({report}); the limit is {}", self.memory)),
            (None, Some(it)) => (Verdict::Re, format!("{}; {ending}", it.text)),
            (None, None) => (Verdict::Re, ending),
        };
        Some(Judgement { cause, ..Judgement::new(verdict, message) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Usage;

    fn verdict(change: impl FnOnce(&mut Outcome)) -> Option<Verdict> {
        let run_limits = RunLimits { time: Duration::from_secs(1), memory: Size::mib(64), output: Size(10) };
        let usage = Usage { cpu: run_limits.time, wall: run_limits.time, memory: run_limits.memory };
        let mut outcome = Outcome { usage, output_size: run_limits.output, ..Outcome::of_exit(Exit::Code(0)) };
        change(&mut outcome);
        run_limits.fault(&outcome, None).map(|fault| fault.verdict)
    }

    #[test]
    fn a_limit_may_be_reached_but_not_exceeded() {
        assert_eq!(verdict(|_| {}), None);
        assert_eq!(verdict(|run| run.usage.cpu += Duration::from_micros(1)), Some(Verdict::Tle));
        assert_eq!(verdict(|run| run.usage.memory.0 += 1), Some(Verdict::Mle));
        assert_eq!(verdict(|run| run.output_size.0 += 1), Some(Verdict::Ole));
    }

    #[test]
    fn a_signal_alone_says_nothing_about_limits() {
        assert_eq!(verdict(|run| run.exit = Exit::KILLED), Some(Verdict::Re));
        let crash = Exit::ILLEGAL_INSTRUCTION;
        assert_eq!(verdict(|run| (run.exit, run.usage.memory) = (crash, Size::mib(65))), Some(Verdict::Mle));
    }
}
