//! From what happened in a run to a verdict, before any comparison. Pure.

use std::time::Duration;

use super::symptoms;
use crate::exec::{Caps, Exit, Kill, Outcome, describe_signal};
use crate::model::{Language, Limits, Verdict};
use crate::units::{Size, show_limit, show_time};

const LEAST_OUTPUT_LIMIT: Size = Size::mib(64);
/// Where no expected output says how much is reasonable.
const UNGUIDED_OUTPUT_LIMIT: Size = Size::gib(2);

/// The limits in force for one run.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub time: Duration,
    pub memory: Size,
    pub output: Size,
}

#[derive(Debug, PartialEq)]
pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
}

impl Allowance {
    /// For a problem's generators, validators and checkers.
    pub const HELPER: Self =
        Self { time: Duration::from_secs(30), memory: Size::gib(2), output: UNGUIDED_OUTPUT_LIMIT };

    pub fn new(limits: Limits, expected_size: Option<Size>) -> Self {
        let by_default = expected_size.map_or(UNGUIDED_OUTPUT_LIMIT, |size| LEAST_OUTPUT_LIMIT.max(Size(size.0 * 2)));
        Self { time: limits.time, memory: limits.memory, output: limits.output.unwrap_or(by_default) }
    }

    /// A run may go on past its time limit for a while, which shows how near it came.
    pub fn caps(self) -> Caps {
        Caps {
            cpu: self.time * 3 / 2,
            wall: self.time * 2 + Duration::from_secs(1),
            memory: self.memory,
            file_size: self.output,
            disk: Size(self.output.0 * 2).max(Size::mib(256)),
        }
    }

    /// Whether other programs running at the same time could have caused this failure.
    pub fn leaves_doubt(self, outcome: &Outcome) -> bool {
        match outcome.kill {
            Some(kill) => kill == Kill::Wall,
            // The kernel sends SIGKILL when the machine runs out of memory.
            None => outcome.usage.cpu > self.time || outcome.exit == Exit::Signal(libc::SIGKILL),
        }
    }

    /// The reason for a kill decides first, then the measured use, then the exit status.
    pub fn fault(self, outcome: &Outcome, language: Option<&Language>) -> Option<Fault> {
        let (usage, caps) = (outcome.usage, self.caps());
        let measured = [
            (usage.memory > self.memory, Kill::Memory),
            (outcome.output_size > self.output, Kill::Output),
            (usage.cpu > self.time, Kill::Cpu),
        ];
        let passed = outcome.kill.or_else(|| measured.into_iter().find_map(|(passed, limit)| passed.then_some(limit)));
        let used = if outcome.kill.is_some() { "stopped at" } else { "used" };
        let (verdict, message) = match passed {
            Some(Kill::Memory) => (Verdict::Mle, format!("{used} {}; the limit is {}", usage.memory, self.memory)),
            Some(Kill::Output) => (Verdict::Ole, format!("printed more than the limit of {}", self.output)),
            Some(Kill::Disk) => (Verdict::Ole, format!("wrote more than {} of files", caps.disk)),
            Some(Kill::Tasks(most)) => {
                (Verdict::Re, format!("started more than the limit of {most} threads and processes"))
            }
            Some(Kill::Wall) if usage.cpu <= self.time && usage.wall.saturating_sub(outcome.starved) < caps.wall => {
                (Verdict::Je, "the machine is too busy to time this run".to_owned())
            }
            Some(Kill::Wall) if usage.cpu <= self.time => (
                Verdict::Tle,
                format!(
                    "idle: {} of CPU time when the wall limit of {} ran out",
                    show_time(usage.cpu),
                    show_limit(caps.wall)
                ),
            ),
            Some(Kill::Cpu | Kill::Wall) => (
                Verdict::Tle,
                format!("{used} {} of CPU time; the limit is {}", show_time(usage.cpu), show_limit(self.time)),
            ),
            Some(Kill::Asked) => (Verdict::Je, "stopped by the grader".to_owned()),
            None => return self.crash(outcome, language),
        };
        Some(Fault { verdict, message })
    }

    fn crash(self, outcome: &Outcome, language: Option<&Language>) -> Option<Fault> {
        let ending = match outcome.exit {
            Exit::Code(0) => return None,
            Exit::Code(code) => format!("exit status {code}"),
            Exit::Signal(signal) => describe_signal(signal),
        };
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let signs = language.iter().flat_map(|language| &language.out_of_memory);
        // Asking for a thread that the system refuses is reported in the same words by the JVM.
        if let Some(sign) = signs.into_iter().find(|sign| stderr.contains(*sign) && !stderr.contains("native thread")) {
            return Some(Fault {
                verdict: Verdict::Mle,
                message: format!("ran out of memory ({}); the limit is {}", sign.trim_end_matches(" of"), self.memory),
            });
        }
        let message = symptoms::exception(&outcome.stderr)
            .map_or_else(|| ending.clone(), |exception| format!("{exception}; {ending}"));
        Some(Fault { verdict: Verdict::Re, message })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Usage;

    fn verdict(change: impl FnOnce(&mut Outcome)) -> Option<Verdict> {
        let allowance = Allowance { time: Duration::from_secs(1), memory: Size::mib(64), output: Size(10) };
        let usage = Usage { cpu: allowance.time, wall: allowance.time, memory: allowance.memory };
        let mut outcome = Outcome {
            exit: Exit::Code(0),
            kill: None,
            usage,
            starved: Duration::ZERO,
            mostly_stack: false,
            input_ended: false,
            output_size: allowance.output,
            stderr: Vec::new(),
        };
        change(&mut outcome);
        allowance.fault(&outcome, None).map(|fault| fault.verdict)
    }

    #[test]
    fn a_limit_may_be_met_but_not_passed() {
        assert_eq!(verdict(|_| {}), None);
        assert_eq!(verdict(|run| run.usage.cpu += Duration::from_micros(1)), Some(Verdict::Tle));
        assert_eq!(verdict(|run| run.usage.memory.0 += 1), Some(Verdict::Mle));
        assert_eq!(verdict(|run| run.output_size.0 += 1), Some(Verdict::Ole));
    }

    #[test]
    fn a_signal_alone_says_nothing_about_limits() {
        assert_eq!(verdict(|run| run.exit = Exit::Signal(libc::SIGKILL)), Some(Verdict::Re));
        assert_eq!(
            verdict(|run| (run.exit, run.usage.memory) = (Exit::Signal(libc::SIGSEGV), Size::mib(65))),
            Some(Verdict::Mle)
        );
    }

    #[test]
    fn a_run_that_never_got_a_core_is_not_blamed() {
        let wall_kill = |starved| {
            verdict(|run| {
                (run.kill, run.usage.wall, run.starved) =
                    (Some(Kill::Wall), Duration::from_secs(30), Duration::from_secs(starved))
            })
        };
        assert_eq!(wall_kill(29), Some(Verdict::Je));
        assert_eq!(wall_kill(20), Some(Verdict::Tle));
    }
}
