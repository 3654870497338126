//! Writes and merges the `shard.jsonl` files of `grader class --shard K/N`: a `Summary`, then a line for each slot.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::assignment::Assignment;
use super::heading::Heading;
use super::journal::Journal;
use super::shard::Shard;
use super::{Graded, merged_assignment};
use crate::base::files::{self, Hash, IfPresent, Key, PendingWrite};
use crate::base::{Cancel, Context, Diagnostic, Diagnostics, Error, Result, reason, text};
use crate::model::SubmissionResult;
use crate::report::records::{Records, Results, ResultsOnDisk};

pub const FILE_NAME: &str = "shard.jsonl";
const KIND: &str = "grader shard";

#[derive(Serialize, Deserialize)]
struct Summary {
    shard: Shard,
    terms: SharedSettings,
    diagnostics: Vec<Diagnostic>,
    /// Of all the lines that follow, to detect damage.
    hash: Hash,
}

/// What must be equal in all shards for them to be merged.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SharedSettings {
    #[serde(default = "first_judging_version")]
    pub judging_version: u32,
    /// The number of students times the number of problems.
    pub slots: usize,
    pub problems: Hash,
    pub submissions: Hash,
    pub flags: Hash,
    /// Whether the students' feedback may show the contents of hidden tests.
    pub reveals_tests: bool,
}

fn first_judging_version() -> u32 {
    1
}

#[derive(Serialize, Deserialize)]
struct ShardLine<T> {
    slot: usize,
    result: T,
}

/// An existing file that is not a valid shard is kept as a copy.
pub fn write(folder: &Path, shard: Shard, graded: &Graded, diagnostics: &Diagnostics) -> Result<()> {
    let lines = || {
        let results = graded.results.filled_slots().zip(Results::OnDisk(&graded.results).iter());
        results.map(|(slot, result)| std::io::Result::Ok(serde_json::to_string(&ShardLine { slot, result: result? })?))
    };
    let pending = PendingWrite::with_writer(&folder.join(FILE_NAME), |out| {
        let mut hash = Key::new(KIND);
        // The hash goes in the first line, so the results are read once to hash them and again to write them.
        for line in lines() {
            hash.add(line?);
        }
        let summary =
            Summary { shard, terms: graded.shared_settings, diagnostics: diagnostics.since(0), hash: hash.finish() };
        serde_json::to_writer(&mut *out, &Heading::new(KIND, summary))?;
        lines().try_for_each(|line| write!(out, "\n{}", line?))?;
        writeln!(out)
    });
    let if_present = if open(folder).is_ok() { IfPresent::Replace } else { IfPresent::KeepCopy };
    pending?.commit(if_present).map(|warning| diagnostics.extend(warning))
}

/// Joins the shards' results and journals. Nothing is written unless every shard is given exactly once and all come
/// from the same problems, submissions and flags.
pub fn merge(folders: &[PathBuf], out: &Path, given: &Assignment, diagnostics: &Diagnostics) -> Result<Graded> {
    let mut shards = folders.iter().map(|folder| Ok((folder, open(folder)?.1))).collect::<Result<Vec<_>>>()?;
    shards.sort_by_key(|(_, summary)| summary.shard.number);
    let (first_folder, Summary { shard: Shard { count, .. }, terms: expected, .. }) = shards[0];
    for (index, (folder, Summary { shard, terms: actual, .. })) in shards.iter().enumerate() {
        let refuse = |message: String, help: &str| Err(Diagnostic::error(message).in_file(folder).help(help).into());
        let differences = [
            (actual.judging_version != expected.judging_version, "another version of the grader"),
            (shard.count != count, "another number of shards"),
            (actual.problems != expected.problems, "other problems, tests or limits"),
            (actual.submissions != expected.submissions || actual.slots != expected.slots, "other submissions"),
            (actual.flags != expected.flags || actual.reveals_tests != expected.reveals_tests, "other flags"),
        ];
        if let Some((_, what)) = differences.iter().find(|(differs, _)| *differs) {
            let help = "run every shard again with the same command; each rejudges only what has changed";
            let first = files::display_path(first_folder);
            return refuse(format!("this shard does not match {first}: it was graded with {what}"), help);
        } else if let Some((duplicate_folder, _)) = shards[..index].last().filter(|(_, other)| other.shard == *shard) {
            let other = files::display_path(duplicate_folder);
            return refuse(format!("the shard {shard} is repeated: it is also in {other}"), "give each shard once");
        }
    }
    let is_absent = |number: &usize| shards.binary_search_by_key(number, |(_, summary)| summary.shard.number).is_err();
    let absent: Vec<String> = (1..=count).filter(is_absent).map(|number| Shard { number, count }.to_string()).collect();
    if !absent.is_empty() {
        let error = Diagnostic::error(format!("shards are missing: {}", text::list(absent)));
        return Err(error.help("give the --out folder of every shard").into());
    }

    // `out` is not created until the shards have been checked, so its nearest existing folder is used meanwhile.
    let scratch = out.ancestors().find(|folder| folder.is_dir()).unwrap_or(out);
    let mut results = ResultsOnDisk::new(scratch, expected.slots).on_path("write in", scratch)?;
    for (folder, summary) in &shards {
        let damaged = |why: &str| damaged(&folder.join(FILE_NAME), why);
        let mut hash = Key::new(KIND);
        for line in open(folder)?.0.lines().skip(1) {
            Cancel::default().check()?;
            let (_, line) = line.map_err(|error| damaged(&reason(&error)))?;
            hash.add(line.trim_ascii_end());
            let line: Option<ShardLine<SubmissionResult>> = serde_json::from_slice(&line).ok();
            let line = line.filter(|line| line.slot < expected.slots);
            let line = line.ok_or_else(|| damaged("one of its lines is not a valid result"))?;
            results.put(line.slot, &line.result).on_path("write in", scratch)?;
        }
        if hash.finish() != summary.hash {
            return Err(damaged("its results are not those that were written"));
        }
    }
    if results.filled_slots().count() != expected.slots {
        return Err(Diagnostic::error("these shards do not cover the class").help("run them all again").into());
    }
    let (assignment, roster) = merged_assignment::adopt(first_folder, out, given, diagnostics)?;
    let mut journal = Journal::open(out)?;
    for (folder, summary) in shards {
        journal.import_from(folder)?;
        diagnostics.extend(summary.diagnostics);
    }
    Ok(Graded {
        assignment,
        roster,
        results,
        shared_settings: expected,
        tests_run: None,
        findings: Default::default(),
        is_audited: false,
        _journal_lock: journal,
    })
}

fn open(folder: &Path) -> Result<(Records, Summary)> {
    let path = folder.join(FILE_NAME);
    if !path.is_file() {
        let help = "give the --out folders of `grader class --shard K/N`; if that was cut short, run it again";
        return Err(Diagnostic::error("there is no finished shard here").in_file(folder).help(help).into());
    }
    let records = File::open(&path).and_then(Records::new).on_path("read", &path)?;
    let summary: Summary = Heading::read(&records, KIND, &path)?;
    // Parsing the shard's `K/N` checks its range. The limit on slots keeps a damaged count from exhausting memory.
    match summary.shard.to_string().parse::<Shard>() {
        Ok(_) if summary.terms.slots <= 1 << 24 => Ok((records, summary)),
        _ => Err(damaged(&path, "its first line makes no sense")),
    }
}

fn damaged(path: &Path, why: &str) -> Error {
    let error = Diagnostic::error(format!("this shard is damaged: {why}"));
    error.in_file(path).help("copy it again, or run it again").into()
}
