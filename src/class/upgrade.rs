//! Opens an output folder of an earlier release, which has results but no `assignment.toml`. The results hold the
//! students' sources, and show which of the flags that change a grade were given.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::path::{Component, Path};
use std::time::SystemTime;

use super::assignment::{Assignment, key_named};
use super::attempts::Delivery;
use super::earlier::EarlierScores;
use super::handouts::IMPORT;
use super::heading::Heading;
use super::kept::{Attempt, Kept, ProgramFiles};
use super::other_assignment::KnownProblem;
use super::slots::source_texts;
use super::student::{NoSubmission, Sender};
use super::upload::Upload;
use crate::base::{Context, Diagnostic, Diagnostics, Result, files};
use crate::model::{Account, Author, Problem, Status, SubmissionResult};
use crate::report::records::Records;

pub const OLD_RESULTS: &str = ".results.jsonl";
const KIND: &str = "grader class results";

#[derive(Default)]
pub struct OldFolder {
    pub kept: Kept,
    /// By the student's name and the problem.
    programs: HashMap<(String, String), ProgramFiles>,
    written: Option<SystemTime>,
    has_partial_credit: bool,
    has_a_late_penalty: bool,
    /// Rows for a table of overrides.
    overrides: Vec<[String; 5]>,
}

impl OldFolder {
    /// It is empty if nothing has been graded into `out`.
    pub fn read(out: &Path) -> Result<Self> {
        let (mut folder, path) = (Self::default(), out.join(OLD_RESULTS));
        let mut problems = BTreeSet::new();
        if path.exists() {
            let records = File::open(&path).and_then(Records::new).on_path("read", &path)?;
            Heading::<()>::read(&records, KIND, &path)?;
            folder.written = last_change_of(&path);
            for line in records.lines().skip(1) {
                let result: SubmissionResult = line.and_then(|(span, _)| records.get(span)).on_path("read", &path)?;
                result.author.iter().for_each(|author| folder.add(author, &result));
                problems.insert(result.problem);
            }
        } else {
            for score in EarlierScores::read(out).map(|scores| scores.results).unwrap_or_default() {
                if score.status != Status::Missing {
                    let sender = Sender { name: score.student, account: Account::default() };
                    folder.kept.attempts.push(attempt_without_files(sender, &score.problem));
                }
                problems.insert(score.problem);
            }
        }
        let known = |id: String| KnownProblem { id, place: None, tests: Vec::new() };
        folder.kept.problems = problems.into_iter().map(known).collect();
        Ok(folder)
    }

    fn add(&mut self, author: &Author, result: &SubmissionResult) {
        let points_lost = author.lateness.map_or(0.0, |lateness| lateness.points_lost);
        let earned = author.by_hand.as_ref().map_or(result.score, |change| change.judged_score) + points_lost;
        let passed_some = result.tests.iter().any(|test| test.share == 0.0) && earned > 0.0;
        self.has_partial_credit |= result.groups.is_empty() && author.status == Status::Graded && passed_some;
        self.has_a_late_penalty |= points_lost > 0.0;
        let name = author.student.trim_end_matches(&format!(" ({})", author.account.id)).to_owned();
        if let Some(change) = author.by_hand.clone() {
            let student = if author.account.id.is_empty() { &name } else { &author.account.id };
            let points = change.points.map(|points| points.to_string());
            let [points, comment, file] = [points, change.comment, change.file].map(Option::unwrap_or_default);
            self.overrides.push([student.clone(), result.problem.clone(), points, comment, file]);
        }
        if author.status == Status::Missing && author.remedy.is_empty() && author.by_hand.is_none() {
            return;
        }
        let mut attempt = attempt_without_files(Sender { name, account: author.account.clone() }, &result.problem);
        let minutes_late = author.lateness.and_then(|lateness| lateness.minutes);
        attempt.upload = Upload { is_marked_late: author.lateness.is_some(), minutes_late, ..Upload::default() };
        let stays_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if !author.sources.is_empty() && author.sources.iter().all(|source| stays_inside(&source.name)) {
            let files =
                ProgramFiles(author.sources.iter().map(|it| (it.name.clone(), it.text.clone().into())).collect());
            attempt.work = Ok(files.described_as(result.submission.clone()));
            self.programs.insert((attempt.sender.name.clone(), result.problem.clone()), files);
        } else if author.status == Status::Missing && author.remedy.is_empty() {
            attempt.work = Err(NoSubmission::NOTHING);
        } else if let (Status::Missing, Err(absence)) = (author.status, &mut attempt.work) {
            absence.is_no_attempt = true;
        }
        self.kept.attempts.push(attempt);
    }

    /// Adds the flags that the results show. Fails if they show one whose value they lack, and it is not given again.
    pub fn carry_over(
        &self,
        assignment: &mut Assignment,
        forgotten: &[String],
        out: &Path,
        diagnostics: &Diagnostics,
    ) -> Result<()> {
        let is_forgotten = |key: &str| forgotten.iter().any(|word| key_named(word) == Some(key));
        let unknown = [
            ("late_penalty", self.has_a_late_penalty && assignment.late_penalty.is_none()),
            ("roster", !self.kept.problems.is_empty() && out.join(IMPORT).exists() && assignment.roster.is_none()),
        ];
        let unknown = unknown.into_iter().filter(|(key, is_unknown)| *is_unknown && !is_forgotten(key));
        let flags: Vec<String> = unknown.map(|(key, _)| key.replace('_', "-")).collect();
        if let Some(first) = flags.first() {
            let flags = flags.join(" and --");
            let error =
                Diagnostic::error(format!("an earlier release graded this with --{flags}, which it did not record"));
            return Err(error
                .in_file(out)
                .help(format!("give --{flags} once more, or go on without: --forget {first}"))
                .into());
        }
        let note = |message: String| diagnostics.push(Diagnostic::note(message).in_file(out));
        if !self.kept.problems.is_empty() {
            let warning = Diagnostic::warning(
                "an earlier release graded this, and did not record flags such as --compare and -t",
            );
            diagnostics.push(
                warning.in_file(out).help("if you used any, give them once more; they are then remembered").urgent(),
            );
        }
        if self.has_partial_credit && !assignment.partial_credit && !is_forgotten("partial_credit") {
            assignment.partial_credit = true;
            note("the earlier results have partial credit, so it stays on".to_owned());
        }
        if !self.overrides.is_empty() && assignment.overrides.is_none() && !is_forgotten("overrides") {
            let file = out.join("earlier-overrides.csv");
            let mut table = csv::Writer::from_writer(Vec::from("student,problem,points,comment,file\n"));
            self.overrides
                .iter()
                .try_for_each(|row| table.write_record(row))
                .map_err(std::io::Error::from)
                .on_path("write", &file)?;
            let table = table.into_inner().map_err(csv::IntoInnerError::into_error).on_path("write", &file)?;
            diagnostics.extend(files::PendingWrite::new(&file, &table[..])?.commit(files::IfPresent::KeepCopy)?);
            note(format!("the overrides of the earlier results still apply, from {}", files::display_path(&file)));
            assignment.overrides = Some(file);
        }
        self.programs.values().try_for_each(|files| files.keep_in(out))
    }

    /// A download normally comes after the results. But if it is the one that they started from, and has not changed
    /// since, then what differs in the results came from a later one, through `--only`.
    pub fn put_after(&self, delivery: &Delivery, kept: &mut Kept, problems: &[&Problem]) {
        let Some(written) = self.written else { return };
        let (mut same, mut different) = (0, HashSet::new());
        for (attempt, _, handed_in) in delivery.programs() {
            let slot = (attempt.sender.name.clone(), attempt.problem.clone());
            let Some((old, problem)) = self.programs.get(&slot).zip(problems.iter().find(|it| it.id == slot.1)) else {
                continue;
            };
            let texts = source_texts(&handed_in.program, problem);
            if texts.iter().map(|it| it.text.as_bytes()).eq(old.0.iter().map(|(_, bytes)| &bytes[..])) {
                same += 1;
            } else {
                different.insert(slot);
            }
        }
        let has_changed = || {
            let all = files::sorted_walk(&delivery.path).into_iter().map(|entry| entry.into_path());
            all.chain([delivery.path.clone()]).any(|path| last_change_of(&path) > Some(written))
        };
        if same >= different.len() && !has_changed() {
            let arrival = kept.next_arrival();
            for old in kept.attempts.iter_mut().filter(|attempt| attempt.download.is_none()) {
                if different.contains(&(old.sender.name.clone(), old.problem.clone())) {
                    old.arrival = arrival;
                }
            }
        }
    }
}

fn last_change_of(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|found| found.modified()).ok()
}

fn attempt_without_files(sender: Sender, problem: &str) -> Attempt {
    let message = "an earlier release has seen this work, and has kept no copy";
    let work = Err(NoSubmission::new(Status::Missing, message, "give the download that has it again"));
    let (problem, upload) = (problem.to_owned(), Upload::default());
    Attempt {
        download: None,
        sender,
        problem,
        arrival: 0,
        upload,
        work,
        replaced: Vec::new(),
        last_program: None,
        is_in_download: false,
    }
}
