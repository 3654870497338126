//! Looks at the output of a program that has only ended badly, as beginners' programs do after `void main`, `return 1`
//! or a last `input("Press Enter")`. `ignore_exit_status = true` accepts such a run, and otherwise it gets a hint.

use super::Worker;
use super::case::{Case, Run};
use super::hints::MissingResource;
use super::judgement::Judgement;
use crate::base::Result;
use crate::compile::Runnable;
use crate::exec::Exit;
use crate::model::{BuildVariant, Cause, NearMiss, Verdict};

impl Case<'_> {
    pub(super) fn excuse_bad_ending(self, worker: &mut Worker<'_>, program: &Runnable, mut run: Run) -> Result<Run> {
        let rules = &self.prepared.problem.output;
        let Some(Judgement { verdict: Verdict::Re, cause: Cause::Crash { exception, .. }, .. }) = &run.judgement else {
            return Ok(run);
        };
        let has_read_too_much = MissingResource::reported_in(&run.outcome.stderr) == Some(MissingResource::Input);
        // A sanitizer reports a real crash with an exit status.
        let is_sanitized = program.language().is_some_and(|language| language.variant == BuildVariant::Sanitized);
        let is_excusable = matches!(run.outcome.exit, Exit::Code(_)) && (exception.is_none() || has_read_too_much);
        if !is_excusable || is_sanitized || rules.interactor.is_some() || run.output.size()?.0 == 0 {
            return Ok(run);
        } else if rules.ignores_exit_status && exception.is_none() {
            return Ok(Run { judgement: None, ..run });
        }
        let is_right = |checked: Result<Judgement>| checked.is_ok_and(|judgement| judgement.verdict == Verdict::Ac);
        let is_right_as_it_is = !rules.ignores_prompts && is_right(self.check_output(worker, &run.output));
        let is_right_without_prompts = match rules.ignores_prompts {
            true => {
                let [answer, output] = self.without_prompts(worker, program, &run.output)?;
                is_right(Case { answer: &answer, ..self }.check_output(worker, &output))
            }
            false => {
                self.near_miss_by_prompts(program, &run.output)
                    == Some(NearMiss::Prompts { letter_case: false, extra_words: false })
            }
        };
        let has_prompts = !rules.ignores_prompts && !is_right_as_it_is;
        if is_right_as_it_is || is_right_without_prompts {
            run.judgement = run.judgement.filter(|_| !rules.ignores_exit_status);
            run.judgement
                .iter_mut()
                .for_each(|it| it.near_miss = Some(NearMiss::Ending { has_read_too_much, has_prompts }));
        }
        Ok(run)
    }
}
