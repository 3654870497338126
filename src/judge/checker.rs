//! Decides whether an output is right, by running the problem's checker or by comparing it with the answer.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use std::time::Duration;

use super::case::Case;
use super::compare::{self, MismatchKind};
use super::judgement::Judgement;
use super::referee::RefereeRun;
use super::warm::Host;
use super::{TestData, Worker};
use crate::base::{Context, Diagnostic, Error, Result, files};
use crate::exec::{Job, Outcome};
use crate::model::{CompareMode, Comparison, Program, Protocol, Referee, Verdict};

/// The code pages in which Windows saves text, for the languages of most contests.
const CODE_PAGES: [&Encoding; 7] = [EUC_KR, WINDOWS_1251, WINDOWS_1252, WINDOWS_1250, GBK, SHIFT_JIS, BIG5];

/// Looking for a near miss takes many comparisons, so longer texts are not examined.
const MAX_BYTES_FOR_A_NEAR_MISS: usize = 256 * 1024;

impl Case<'_> {
    /// If the problem has several checker programs, the worst judgement counts.
    pub fn check_output(self, worker: &mut Worker<'_>, output: &TestData) -> Result<Judgement> {
        let Some(checker) = &self.prepared.problem.output.checker else { return self.compare(worker, output) };
        let mut worst = self.run_checker(worker, checker, &checker.helper.program, output)?;
        for program in &checker.further_programs {
            if matches!(worst.verdict, Verdict::Ac | Verdict::Pa) {
                let judgement = self.run_checker(worker, checker, program, output)?;
                // The first checker that gives a score in points decides that score.
                let points = worst.points.or(judgement.points);
                if judgement.share < worst.share || !matches!(judgement.verdict, Verdict::Ac | Verdict::Pa) {
                    worst = judgement;
                }
                worst.points = points;
            }
        }
        if checker.is_found_by_name && worst.verdict == Verdict::Ac && self.prepared.checker_can_reject.get().is_none()
        {
            self.require_rejection_of_nonsense(worker, checker)?;
        }
        Ok(worst)
    }

    /// A script that is only named like a checker may end well whatever the output is.
    fn require_rejection_of_nonsense(self, worker: &mut Worker<'_>, checker: &Referee) -> Result<()> {
        let (program, nonsense) = (&checker.helper.program, TestData::of_bytes(b"?! ?!\n")?);
        match self.run_checker(worker, checker, program, &nonsense) {
            Ok(judgement) if judgement.verdict == Verdict::Ac => {
                let error = Diagnostic::error(format!("{} accepts even nonsense as an output", program.name()));
                let help = "a checker is run as `FILE INPUT OUTPUT ANSWER`, and exits with 1 if the output is wrong; \
                            rename the file if it is something else";
                Err(error.help(help).into())
            }
            Ok(_) | Err(Error::Invalid(_)) => {
                self.prepared.checker_can_reject.get_or_init(|| ());
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    /// It is an error if the checker itself fails.
    fn run_checker(
        self,
        worker: &mut Worker<'_>,
        checker: &Referee,
        source: &Program,
        output: &TestData,
    ) -> Result<Judgement> {
        let (program, run_limits) = (self.prepared.helper(worker, source)?, self.referee_limits(checker));
        let answer = self.prepared.cleaned(worker, self.answer)?;
        let (output, answer) =
            if checker.trims_whitespace { (&output.trimmed()?, answer.trimmed()?) } else { (output, answer) };
        let data: &[_] = match checker.protocol {
            Protocol::Testlib => &[("output", output), ("answer", &answer)],
            Protocol::Cms => &[("answer", &answer), ("output", output)],
            Protocol::Cph => &[("output", output)],
            Protocol::Kattis => &[("answer", &answer)],
        };
        let attempt = |worker: &mut Worker<'_>| {
            let (runner, stdout) = (worker.runner()?, files::memory_file()?);
            let mut run = RefereeRun::new(self, checker, &program, runner.clear_scratch_folder()?);
            run.add_args(data)?;
            let stdin = if checker.protocol == Protocol::Kattis { output.open()? } else { TestData::empty().open()? };
            let job = Job { command: &run.command, kill_limits: run_limits.kill_limits(), folder: &run.folder };
            let outcome = runner.run(job, &stdin, &stdout, self.cancel)?;
            let judgement = run.read_judgement(&outcome, Some(&stdout));
            Ok((outcome, judgement))
        };
        let fresh = |worker: &mut Worker<'_>| {
            worker.run_with_retries(self.cancel, run_limits, |(outcome, _): &(Outcome, _)| vec![outcome], attempt)
        };
        let warm = |host: &mut Host, patience: Duration| {
            // A host can read no test's own file, so it gets copies.
            let copy = |data: &TestData| TestData::of_bytes(&data.bytes()?);
            let (input, copies) =
                (copy(self.input)?, data.iter().map(|(_, data)| copy(data)).collect::<Result<Vec<_>>>()?);
            let mut run = RefereeRun::new(Case { input: &input, ..self }, checker, &program, host.clear_folder()?);
            run.add_args(&data.iter().map(|(name, _)| *name).zip(&copies).collect::<Vec<_>>())?;
            let stdin = if checker.protocol == Protocol::Kattis { output.bytes()? } else { Vec::new() };
            Ok(match host.run(&program, program.args_in(&run.command), &stdin, patience)? {
                Ok((outcome, stdout)) => {
                    let judgement = run.read_judgement(&outcome, Some(&*stdout.shared()?));
                    Ok((outcome, judgement))
                }
                Err(miss) => Err(miss),
            })
        };
        let share_of = |judgement: &Result<Judgement, String>| judgement.as_ref().ok().map(|it| (it.verdict, it.share));
        let order = self.prepared.order_for(&program, run_limits, self.cancel);
        let (outcome, judgement) = match worker.may_run_warm(&program, &[self.input, output, &answer])? {
            true => worker.warm_or_fresh(order, warm, fresh, |a, b| share_of(a) == share_of(b))?,
            false => fresh(worker)?,
        };
        judgement.map_err(|fault| {
            let message = format!("the checker fails on {}: {fault}", self.name);
            self.prepared.failure_of(worker, source, &program, &outcome, message)
        })
    }

    fn compare(self, worker: &Worker<'_>, output: &TestData) -> Result<Judgement> {
        let judgement = self.compare_bytes(worker, output)?;
        let problem = &self.prepared.problem;
        let is_exact = problem.data.binary || problem.comparison(self.name).mode == CompareMode::Exact;
        // No character takes more than three times as many bytes in one encoding as in another.
        if judgement.verdict == Verdict::Ac || is_exact || output.size()?.0 > 3 * self.answer.size()?.0 {
            return Ok(judgement);
        }
        // The same words are the same answer, although only one side has them in a code page. A word or two is too
        // little to guess which one, so each is tried.
        let (answer_bytes, output_bytes) = (self.answer.in_a_code_page()?, output.in_a_code_page()?);
        let Some(bytes) = answer_bytes.as_ref().xor(output_bytes.as_ref()) else { return Ok(judgement) };
        for code_page in CODE_PAGES {
            let Some(text) = code_page.decode_without_bom_handling_and_without_replacement(bytes) else { continue };
            let text = TestData::of_bytes(text.as_bytes())?;
            let (answer, output) = if answer_bytes.is_some() { (&text, output) } else { (self.answer, &text) };
            let as_text = Case { answer, ..self }.compare_bytes(worker, output)?;
            if as_text.verdict == Verdict::Ac {
                return Ok(as_text);
            }
        }
        Ok(judgement)
    }

    fn compare_bytes(self, worker: &Worker<'_>, output: &TestData) -> Result<Judgement> {
        let (problem, output) = (&self.prepared.problem, output.shared()?);
        let comparison = problem.comparison(self.name);
        let is_the_profiles = problem.output.compare.is_none() && problem.options_of(self.name).comparison.is_none();
        let is_lenient_by_profile = is_the_profiles && comparison.mode == CompareMode::Tokens;
        let mode = if is_lenient_by_profile { CompareMode::Lines } else { comparison.mode };
        let strict = Comparison { mode, ignores_case_of_yes_no: false, ..comparison };
        let compare_with = |answer: &TestData| {
            let expected = answer.shared()?;
            let find_mismatch = |comparison: &Comparison| {
                compare::compare_files(&expected, &output, comparison).trying_to("compare the output")
            };
            // A site's profile only guesses how lenient this problem is, so the user is told when that was needed.
            let mut mismatch = find_mismatch(&strict)?;
            if let Some(first) = mismatch.filter(|_| strict != comparison) {
                mismatch = find_mismatch(&comparison)?;
                worker.engine.diagnostics.extend(mismatch.is_none().then(|| note_on_leniency(first.kind)));
            }
            let Some(mismatch) = mismatch else { return Ok(Judgement::new(Verdict::Ac, String::new())) };
            let difference = compare::describe(&expected, &output, mismatch).trying_to("compare the output")?;
            let verdict = if mismatch.kind == MismatchKind::Layout { Verdict::Pe } else { Verdict::Wa };
            let both_texts = short_text(&expected).zip(short_text(&output)).filter(|_| !problem.data.binary);
            Ok(Judgement {
                near_miss: both_texts
                    .and_then(|(expected, output)| compare::near_miss(&expected, &output, &comparison)),
                difference: Some(difference.clone()),
                ..Judgement::new(verdict, difference.summary)
            })
        };
        let mut judgement = compare_with(self.answer)?;
        if judgement.verdict == Verdict::Ac || problem.data.binary {
            return Ok(judgement);
        }
        // Most answers match as they are, so the file's encoding and line ends are only examined after a mismatch.
        let flaws = self.answer.flaws()?;
        // An answer in another encoding, or with lone CR line ends, is converted and compared again.
        // So is one with CRLF on a system where those have been taken out of the output.
        if flaws.must_clean_before_comparing()
            || (crate::base::platform::PROGRAMS_WRITE_CRLF && flaws.description().is_some())
        {
            return compare_with(&self.answer.without(flaws, worker.engine.cache)?);
        }
        if comparison.mode == CompareMode::Exact && flaws.description().is_some() {
            let hint = "the answer file has CRLF line ends or a byte-order mark, and `exact` compares bytes";
            judgement.hint = Some(super::hints::Hint::ForTheUser(hint.to_owned()));
        }
        Ok(judgement)
    }
}

/// Returns the whole file, if it is short enough to search for a near miss.
pub(super) fn short_text(file: &std::fs::File) -> Option<Vec<u8>> {
    let is_short = file.metadata().ok()?.len() <= MAX_BYTES_FOR_A_NEAR_MISS as u64;
    is_short.then(|| files::read_range(file, 0, MAX_BYTES_FOR_A_NEAR_MISS).ok())?
}

fn note_on_leniency(kind: MismatchKind) -> Diagnostic {
    if kind == MismatchKind::Layout {
        return Diagnostic::note("an output with other spacing or line breaks was accepted, as this profile allows")
            .help("if the statement is strict about them, pass --compare lines");
    }
    Diagnostic::note("YES or NO was accepted in another letter case, as most problems on Codeforces allow")
        .help("if this statement does not allow it, put `ignore_case = false` in problem.toml")
}
