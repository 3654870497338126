//! Whether an output is right: by the problem's checker, or by comparing it with the answer.

use super::case::Case;
use super::finding::Finding;
use super::referee::Stage;
use super::{Data, Worker};
use crate::compare::{self, Kind};
use crate::error::{Context, Result};
use crate::exec::{Job, Outcome};
use crate::files;
use crate::model::{CompareMode, Program, Protocol, Referee, Verdict};

impl Case<'_> {
    pub fn assess(self, worker: &mut Worker<'_>, output: &Data) -> Result<Finding> {
        let Some(checker) = &self.bench.problem.checker else { return self.compare(worker, output) };
        let mut worst = self.check(worker, checker, &checker.helper.program, output)?;
        for further in &checker.further_programs {
            if matches!(worst.verdict, Verdict::Ac | Verdict::Pa) {
                let finding = self.check(worker, checker, further, output)?;
                let points = worst.points.or(finding.points);
                if finding.share < worst.share || finding.verdict == Verdict::Wa {
                    worst = finding;
                }
                worst.points = points;
            }
        }
        Ok(worst)
    }

    fn check(self, worker: &mut Worker<'_>, checker: &Referee, source: &Program, output: &Data) -> Result<Finding> {
        let (program, allowance) = (self.bench.helper(worker, source)?, self.allowance_of(checker));
        let answer = self.bench.cleaned(worker, self.answer)?;
        let (output, answer) =
            if checker.wants_trimmed { (&output.trimmed()?, answer.trimmed()?) } else { (output, answer) };
        let (outcome, word) = worker.fairly(
            self.cancel,
            allowance,
            |(outcome, _): &(Outcome, _)| vec![outcome],
            |worker| {
                let (runner, stdout) = (worker.runner()?, files::memory_file()?);
                let mut stage = Stage::new(self, checker, &program, runner.fresh_folder()?);
                stage.pass(self.input, "input")?;
                match checker.protocol {
                    Protocol::Testlib => stage.pass(output, "output").and_then(|()| stage.pass(&answer, "answer"))?,
                    Protocol::Cms => stage.pass(&answer, "answer").and_then(|()| stage.pass(output, "output"))?,
                    Protocol::Kattis => stage.pass(&answer, "answer").and_then(|()| stage.pass_feedback_folder())?,
                }
                let stdin =
                    if checker.protocol == Protocol::Kattis { output.open()? } else { Data::nothing().open()? };
                let job = Job { command: &stage.command(), caps: allowance.caps(), folder: &stage.folder };
                let outcome = runner.run(job, &stdin, &stdout, self.cancel)?;
                let word = stage.word(&outcome, Some(&stdout));
                Ok((outcome, word))
            },
        )?;
        word.map_err(|fault| {
            self.bench.failure_of(
                worker,
                source,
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
