//! Gives a checker or an interactor its arguments and reads its verdict, in the testlib, Kattis, CMS and CPH protocols.
//!
//! A Kattis referee writes its messages and score to files in a "feedback folder". There it can also ask for another
//! "pass", which is a further run of the submission on a new input.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use super::case::Case;
use super::classify::RunLimits;
use super::file_io::{open_program_file, read_program_file};
use super::judgement::{Judgement, NextPass};
use super::{TestData, exception};
use crate::base::text::{clip, escape, escape_lines};
use crate::base::{Context, Result, files, platform};
use crate::compile::Runnable;
use crate::exec::{Command, Exit, Outcome};
use crate::model::{Protocol, Referee, ScoreScale, Verdict};

const FEEDBACK_FOLDER: &str = "feedback";
const NEXT_INPUT_FILE: &str = "nextpass.in";
const MAX_MESSAGE_LINES: usize = 10;

/// The line of a CMS checker's message that is for the admins starts with this.
const ADMIN_PREFIX: &str = "ADMIN_MESSAGE:";
const NO_REASON: &str = "no reason was given";

impl Case<'_> {
    /// Returns the limits for a referee. Its output limit is at least the submission's, because an interactor's report
    /// and the input of a next pass may be as large as an output.
    pub(super) fn referee_limits(self, referee: &Referee) -> RunLimits {
        let output = RunLimits::new(self.prepared.problem.run.limits, self.answer.size().ok()).output;
        RunLimits { time: referee.time_limit, output: output.max(RunLimits::HELPER.output), ..RunLimits::HELPER }
    }
}

pub struct RefereeRun<'a> {
    case: Case<'a>,
    referee: &'a Referee,
    program: &'a Runnable,
    pub command: Command,
    pub folder: PathBuf,
}

impl<'a> RefereeRun<'a> {
    pub fn new(case: Case<'a>, referee: &'a Referee, program: &'a Runnable, folder: PathBuf) -> Self {
        Self { case, referee, program, command: program.command(RunLimits::HELPER.memory), folder }
    }

    /// Adds the paths of the input, of the named `data` and of a Kattis feedback folder, and then the problem's and the
    /// test's own arguments. Data that is not in a regular file is first copied into the folder.
    pub fn add_args(&mut self, data: &[(&str, &TestData)]) -> Result<()> {
        for &(name, data) in [("input", self.case.input)].iter().chain(data) {
            let path = match data.path().filter(|path| path.is_file()).and_then(platform::path_for_any_program) {
                Some(path) => path,
                None => data.copy_to(&self.folder.join(name)).map(|()| self.folder.join(name))?,
            };
            self.command.arg(&path).readable.push(path.into());
        }
        if self.referee.protocol == Protocol::Kattis {
            // Joining an empty name ends the path with a slash, as the protocol requires.
            let folder = self.folder.join(FEEDBACK_FOLDER).join("");
            self.command.arg(&folder);
            std::fs::create_dir(&folder).on_path("make", &folder)?;
            for (name, bytes) in self.case.later_pass.iter().flat_map(|pass| &pass.feedback) {
                files::write_with_parents(&folder.join(name), bytes)?;
            }
        }
        let own_args = self.referee.helper.args.iter().chain(&self.case.options().referee_args);
        self.command.words.extend(own_args.map(Into::into));
        Ok(())
    }

    /// An error describes how the referee itself failed.
    pub fn read_judgement(&self, outcome: &Outcome, stdout: Option<&File>) -> Result<Judgement, String> {
        let fault = self.case.referee_limits(self.referee).fault(outcome, self.program.language());
        let code = match (outcome.exit, fault) {
            (Exit::Code(code), None) => code,
            // A non-zero status is usually the referee's verdict. It is a crash only if an uncaught exception caused
            // it: Python and Java then exit with status 1, which would otherwise mean WA.
            (Exit::Code(code), Some(fault))
                if fault.verdict == Verdict::Re
                    && outcome.kill.is_none()
                    && (!exception::is_uncaught(&outcome.stderr, code) || self.rejects_by_exception(outcome)) =>
            {
                code
            }
            (_, Some(fault)) => return Err(format!("{}: {}", fault.verdict.meaning(), fault.message)),
            (_, None) => return Err(String::new()),
        };
        let message = printable_message(&outcome.stderr);
        let printed = |length| stdout.and_then(|file| files::read_range(file, 0, length).ok()).unwrap_or_default();
        let mut judgement = match self.referee.protocol {
            Protocol::Testlib => {
                let mut judgement = testlib_judgement(code, message, self.case.options().score)?;
                // A checker that was written in a hurry prints its reason to standard output.
                if judgement.message.is_empty() && judgement.verdict != Verdict::Ac {
                    judgement.message = printable_message(&printed(4096));
                }
                judgement
            }
            Protocol::Kattis => self.kattis_judgement(code, message)?,
            Protocol::Cph => {
                let exception = exception::Exception::last_in(&outcome.stderr, outcome.exit).map(|it| it.text);
                let reasons = [exception.unwrap_or_default(), printable_message(&printed(4096)), message];
                let reason = reasons.into_iter().find(|reason| !reason.is_empty()).unwrap_or_default();
                Judgement::new(if code == 0 { Verdict::Ac } else { Verdict::Wa }, reason)
            }
            Protocol::Cms => cms_judgement(code, &printed(200), &message)?,
        };
        for message in [&mut judgement.message].into_iter().chain(&mut judgement.student_message) {
            if message.is_empty() && judgement.verdict != Verdict::Ac {
                *message = NO_REASON.to_owned();
            }
        }
        Ok(judgement)
    }

    /// Checkers for CPH reject an output by failing an assertion, or by failing to parse it.
    fn rejects_by_exception(&self, outcome: &Outcome) -> bool {
        const OF_A_WRONG_OUTPUT: [&str; 4] = ["AssertionError", "ValueError", "IndexError", "StopIteration"];
        self.referee.protocol == Protocol::Cph
            && exception::Exception::last_in(&outcome.stderr, outcome.exit)
                .is_some_and(|exception| OF_A_WRONG_OUTPUT.contains(&exception.name.as_str()))
    }

    fn kattis_judgement(&self, code: i32, stderr: String) -> Result<Judgement, String> {
        let feedback = |name: &str| read_program_file(&self.folder.join(FEEDBACK_FOLDER).join(name));
        let message_in = |name: &str| feedback(name).map(|bytes| printable_message(&bytes)).unwrap_or_default();
        // Students see only `teammessage.txt`. The other messages are for the judges, and may give the answer away.
        let team_message = message_in("teammessage.txt");
        let mut messages = vec![message_in("judgemessage.txt"), team_message.clone()];
        messages.retain(|text| !text.is_empty());
        messages.dedup();
        let message = if messages.is_empty() { stderr } else { messages.join("\n") };
        let scale = self.case.options().score;
        let multiplier = feedback("score_multiplier.txt")
            .filter(|_| !matches!(scale, ScoreScale::Ignored | ScoreScale::Points))
            .map(|text| (text, ScoreScale::Share));
        let next_pass = self.next_pass()?;
        let score = multiplier.or_else(|| Some((feedback("score.txt")?, scale)));
        // Status 42 accepts the output, and 43 rejects it.
        let judgement = match (code, score) {
            (42, _) if next_pass.is_some() => Ok(Judgement { next_pass, ..Judgement::new(Verdict::Ac, message) }),
            (42, None) => Ok(Judgement::new(Verdict::Ac, message)),
            (42, Some((score, ScoreScale::Points))) => {
                let score = String::from_utf8_lossy(&score);
                let points = score.trim().parse().ok().filter(|points: &f64| points.is_finite());
                let points = points.ok_or_else(|| format!("`{}` is not a score", clip(&escape(&score), 40)))?;
                Ok(Judgement { points: Some(points), ..Judgement::new(Verdict::Ac, message) })
            }
            (42, Some((score, score_scale))) => {
                let share = parse_share(&String::from_utf8_lossy(&score), score_scale)?;
                let mut judgement = Judgement::of_share(share, message);
                // A scale other than `Share` means that the problem was imported from another judge's format. There, an
                // accepted output is not a wrong answer even if it earns no points.
                if judgement.verdict == Verdict::Wa && scale != ScoreScale::Share {
                    judgement.verdict = Verdict::Pa;
                }
                Ok(judgement)
            }
            (43, _) if next_pass.is_some() => Err(format!("it rejects, and also writes {NEXT_INPUT_FILE}")),
            (43, _) => Ok(Judgement::new(Verdict::Wa, message)),
            _ => Err(format!("exit status {code}, where the kattis protocol has 42 for AC and 43 for WA")),
        };
        judgement.map(|judgement| Judgement { student_message: Some(team_message), ..judgement })
    }

    fn next_pass(&self) -> Result<Option<NextPass>, String> {
        let folder = self.folder.join(FEEDBACK_FOLDER);
        let this_pass = self.case.later_pass.map_or(1, |pass| pass.number);
        if self.referee.passes == 1 || !folder.join(NEXT_INPUT_FILE).exists() {
            return Ok(None);
        } else if this_pass == self.referee.passes {
            return Err(format!("it asks for more than the {} passes that the problem allows", self.referee.passes));
        }
        let read = |path: PathBuf| {
            let mut bytes = Vec::new();
            open_program_file(&path)?.read_to_end(&mut bytes).ok().and(Some((path.file_name()?.to_owned(), bytes)))
        };
        let (input, feedback): (Vec<_>, Vec<_>) =
            files::children(&folder).into_iter().filter_map(read).partition(|(name, _)| name == NEXT_INPUT_FILE);
        let input = TestData::of_bytes(&input.first().ok_or("its next input cannot be read")?.1)
            .map_err(|error| error.to_string())?;
        Ok(Some(NextPass { number: this_pass + 1, input, feedback }))
    }
}

/// `message` is the referee's standard error.
fn testlib_judgement(code: i32, message: String, scale: ScoreScale) -> Result<Judgement, String> {
    let without_prefix = |prefixes: &[&str]| {
        prefixes.iter().find_map(|prefix| message.strip_prefix(prefix)).unwrap_or(&message).to_owned()
    };
    match code {
        // testlib's `_pc(n)` exits with n, which can be mistaken for any verdict.
        _ if message.starts_with("partially correct") => {
            Err("it uses `_pc`: give a share from 0 to 1 with `quitp`".to_owned())
        }
        0 => Ok(Judgement::new(Verdict::Ac, without_prefix(&["ok "]))),
        1 => Ok(Judgement::new(Verdict::Wa, without_prefix(&["wrong answer "]))),
        // 4 is for more output than was asked for, and 8 for output that ends early.
        2 | 4 | 8 => Ok(Judgement::new(Verdict::Pe, without_prefix(&["wrong output format ", "unexpected eof "]))),
        3 => Err(without_prefix(&["FAIL "])),
        7 => {
            let points = message.split_once("points ").ok_or("exit status 7 needs `points X` on standard error")?.1;
            // The range pattern matches any positive maximum. If the test has none to divide by, the points are used as
            // the share, so that 0 still rejects.
            let share = match scale {
                ScoreScale::OutOf(f64::MIN_POSITIVE..) | ScoreScale::Share => parse_share(points, scale)?,
                _ => {
                    let number = points.split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
                    number.filter(|number| *number >= 0.0).ok_or("its points are not a non-negative number")?.min(1.0)
                }
            };
            Ok(Judgement::of_share(share, message.clone()))
        }
        _ => Err(format!(
            "exit status {code}, where the testlib protocol has 0 for AC, 1 for WA, 2 for PE and 7 for a partial score"
        )),
    }
}

/// A CMS checker prints a share on standard output, and `message` on standard error.
fn cms_judgement(code: i32, stdout: &[u8], message: &str) -> Result<Judgement, String> {
    if code != 0 {
        return Err(format!("exit status {code}, where the cms protocol always has 0"));
    }
    let share = parse_share(&String::from_utf8_lossy(stdout), ScoreScale::Share)?;
    let message = message.trim_start_matches("translate:");
    // CMS shows a contestant only the first line.
    let first_line = message.lines().next().filter(|line| !line.starts_with(ADMIN_PREFIX)).unwrap_or_default();
    Ok(Judgement { student_message: Some(first_line.to_owned()), ..Judgement::of_share(share, message.to_owned()) })
}

/// Converts the score at the start of `text` into a share from 0 to 1, which is 1 if the scale has no positive maximum.
fn parse_share(text: &str, scale: ScoreScale) -> Result<f64, String> {
    let (noun, maximum) = match scale {
        ScoreScale::Share => ("share", 1.0),
        ScoreScale::OutOf(maximum @ f64::MIN_POSITIVE..) => ("score", maximum),
        ScoreScale::OutOf(_) | ScoreScale::Ignored | ScoreScale::Points => return Ok(1.0),
    };
    let word = text.split_whitespace().next().ok_or(format!("it gave no {noun} from 0 to {maximum}"))?;
    // A score is printed with only a few decimals, so one that is very close to the maximum counts as the maximum.
    match word.parse().map(|score: f64| score / maximum) {
        Ok(share) if noun == "score" && (share - 1.0).abs() < 1e-6 => Ok(1.0),
        Ok(share @ 0.0..=1.0) => Ok(share),
        _ => Err(format!("`{}` is not a {noun} from 0 to {maximum}", clip(&escape(word), 40))),
    }
}

fn printable_message(bytes: &[u8]) -> String {
    let text = escape_lines(bytes.trim_ascii());
    text.lines().take(MAX_MESSAGE_LINES).map(|line| clip(line, 300)).collect::<Vec<_>>().join("\n")
}
