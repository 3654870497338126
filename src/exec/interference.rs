//! Repeats a run that the machine may have disturbed, for example by pausing it or by running out of memory.
//!
//! Every compiler and every judged program goes through `run_undisturbed`, so that this never affects a verdict.

use super::outcome::{Exit, Interference, Outcome};
use super::system::out_of_memory_kills;
use crate::base::{Cancel, Error, Result};

const MAX_ATTEMPTS: usize = 3;

/// Calls `attempt`, and repeats it if the machine may have disturbed it. `outcomes` lists the runs of one attempt, of
/// which an interactive test has two.
///
/// A signal that could have come from outside is blamed on the program once it has happened twice. If interference
/// still explains the failure of the last attempt, the result is an error.
pub fn run_undisturbed<T>(
    cancel: &Cancel,
    outcomes: impl Fn(&T) -> Vec<&Outcome>,
    mut attempt: impl FnMut() -> Result<T>,
) -> Result<T> {
    let mut attempts = 0;
    let mut has_retried_for_signal = false;
    let mut kills_before = None;
    loop {
        attempts += 1;
        let is_last = attempts == MAX_ATTEMPTS;
        let result = attempt();
        // The signal that interrupted the grader may have reached the program too.
        cancel.check()?;
        let result = match result {
            Err(Error::Machine(_)) if !is_last => continue,
            other => other?,
        };
        let runs = outcomes(&result);
        // The kernel does not say why it sent SIGKILL. A lack of memory is assumed if two attempts in a row got that
        // signal, and the kernel's count of out-of-memory kills rose between them.
        let was_sigkilled = runs.iter().any(|run| run.kill.is_none() && run.exit == Exit::KILLED);
        let kills_now = was_sigkilled.then(out_of_memory_kills).flatten();
        let ran_out_of_memory = kills_before.zip(kills_now).is_some_and(|(before, now)| now > before);
        kills_before = kills_now;
        let interference_in =
            |run: &Outcome| run.interference.or(ran_out_of_memory.then_some(Interference::OutOfMemory));

        if is_last {
            let reason = runs.iter().find_map(|run| interference_in(run).filter(|it| it.explains(run)));
            return match reason {
                Some(reason) => Err(Error::Machine(reason.to_string())),
                None => Ok(result),
            };
        }
        if let Some(interference) = runs.iter().find_map(|run| interference_in(run)) {
            debug!("running it again, because of {interference:?}");
            continue;
        }
        let may_have_been_signalled = runs.iter().any(|run| run.may_have_been_killed_from_outside() || run.was_stopped);
        if has_retried_for_signal || !may_have_been_signalled {
            return Ok(result);
        }
        debug!("running it again, because a signal may have come from outside");
        has_retried_for_signal = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::Kill;

    /// Returns the index of the attempt whose result `run_undisturbed` accepts, or its error message.
    fn accepted_attempt(attempts: &[Outcome]) -> Result<usize, String> {
        let mut attempts = attempts.iter().cloned().enumerate();
        let result = run_undisturbed(&Cancel::default(), |(_, run)| vec![run], || Ok(attempts.next().unwrap()));
        result.map(|(index, _)| index).map_err(|error| error.to_string())
    }

    #[test]
    fn a_crash_counts_at_once_and_another_signal_when_it_repeats() {
        let [success, crash, killed] = [Exit::Code(0), Exit::ILLEGAL_INSTRUCTION, Exit::KILLED].map(Outcome::of_exit);
        assert_eq!(accepted_attempt(&[crash]), Ok(0));
        assert_eq!(accepted_attempt(&[killed.clone(), success]), Ok(1));
        assert_eq!(accepted_attempt(&[killed.clone(), killed]), Ok(1));
    }

    #[test]
    fn interference_that_goes_on_is_an_error_only_if_it_explains_the_failure() {
        let paused = Outcome { interference: Some(Interference::Paused), ..Outcome::of_exit(Exit::Code(0)) };
        let timed_out = Outcome { kill: Some(Kill::Wall), ..paused.clone() };
        assert_eq!(accepted_attempt(&[timed_out.clone(), timed_out.clone(), paused]), Ok(2));
        assert!(accepted_attempt(&[timed_out.clone(), timed_out.clone(), timed_out]).unwrap_err().contains("paused"));
    }
}
