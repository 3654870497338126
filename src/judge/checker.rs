//! Whether an output is right: by the problem's checker, or by comparing it with the answer.

use super::case::Case;
use super::finding::Finding;
use super::referee::{self, Stage};
use super::{Data, Worker};
use crate::compare::{self, Kind};
use crate::error::{Context, Result};
use crate::exec;
use crate::model::{CompareMode, Protocol, Referee, Verdict};

impl Case<'_> {
    pub fn assess(self, worker: &mut Worker<'_>, output: &Data) -> Result<Finding> {
        match &self.bench.problem.checker {
            Some(checker) => self.check(worker, checker, output),
            None => self.compare(worker, output),
        }
    }

    fn check(self, worker: &mut Worker<'_>, checker: &Referee, output: &Data) -> Result<Finding> {
        let program = self.bench.helper(worker, &checker.helper.program)?;
        let answer = self.bench.cleaned(worker, self.answer)?;
        let (output, answer) =
            if checker.wants_trimmed { (&output.trimmed()?, answer.trimmed()?) } else { (output, answer) };
        let (outcome, word) = worker.fairly(
            self.cancel,
            |_| false,
            |worker| {
                let (runner, stdout) = (worker.runner()?, exec::memory_file()?);
                let mut stage = Stage::new(self, checker, &program, runner.fresh_folder()?);
                stage.pass(self.input, "input")?;
                match checker.protocol {
                    Protocol::Testlib => stage.pass(output, "output").and_then(|()| stage.pass(&answer, "answer"))?,
                    Protocol::Cms => stage.pass(&answer, "answer").and_then(|()| stage.pass(output, "output"))?,
                    Protocol::Kattis => stage.pass(&answer, "answer").and_then(|()| stage.pass_feedback_folder())?,
                }
                let stdin =
                    if checker.protocol == Protocol::Kattis { output.open()? } else { Data::nothing().open()? };
                runner.start(&stage.command(), referee::allowance(checker).caps(), &stage.folder, stdin, &stdout)?;
                let outcome = runner.finish(self.cancel)?;
                let word = stage.word(&outcome, Some(&stdout));
                Ok((outcome, word))
            },
        )?;
        word.map_err(|fault| {
            self.bench.failure_of(
                worker,
                &checker.helper.program,
                &program,
                &outcome,
                format!("the checker fails on {}: {fault}", self.name),
            )
        })
    }

    fn compare(self, worker: &Worker<'_>, output: &Data) -> Result<Finding> {
        let (problem, output) = (&self.bench.problem, output.shared()?);
        let comparison = problem.comparison(self.name);
        let against = |answer: &Data| {
            let expected = answer.shared()?;
            let Some(mismatch) =
                compare::compare_files(&expected, &output, &comparison).trying_to("compare the output")?
            else {
                return Ok(Finding::new(Verdict::Ac, String::new()));
            };
            let difference = compare::describe(&expected, &output, mismatch).trying_to("compare the output")?;
            let verdict = if mismatch.kind == Kind::Layout { Verdict::Pe } else { Verdict::Wa };
            Ok(Finding { difference: Some(difference.clone()), ..Finding::new(verdict, difference.summary) })
        };
        let mut finding = against(self.answer)?;
        if finding.verdict == Verdict::Ac || problem.binary {
            return Ok(finding);
        }
        // Most answers match as they are, so only now is it worth asking how this one was saved.
        let flaws = self.answer.flaws()?;
        if flaws.hinders_comparison() {
            return against(&self.answer.without(flaws, worker.engine.cache)?);
        }
        if comparison.mode == CompareMode::Exact && flaws.description().is_some() {
            finding.hint = Some("the answer file has CRLF line ends or a byte-order mark, and `exact` compares bytes");
        }
        Ok(finding)
    }
}
