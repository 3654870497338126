//! An assignment: all that `grader class` has been given for one output folder. It is kept there in `assignment.toml`,
//! so that no grade depends on a flag that the teacher forgets to repeat.

mod file;
mod values;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::file::{FILE_NAME, path_from};
pub use self::values::{Download, Points, Renaming, Spelled};
use super::lateness::{LatePenalty, LatePolicy};
use super::upload::DateAndTime;
use crate::base::{Diagnostic, Result, Size, files, text};
use crate::exec::SandboxLevel;
use crate::judge::environment::Options;
use crate::load::Overrides;
use crate::model::{CompareMode, Tolerance};

/// Each key is named after its flag. Paths are absolute here, and start from the output folder in the file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Assignment {
    pub version: Option<i64>,
    #[serde(deserialize_with = "values::one_or_more")]
    pub downloads: Vec<Download>,
    #[serde(deserialize_with = "values::one_or_more")]
    pub problems: Vec<PathBuf>,
    pub any_name: bool,
    #[serde(deserialize_with = "values::one_or_more")]
    pub rename: Vec<Spelled<Renaming>>,
    #[serde(deserialize_with = "values::one_or_more")]
    pub leave_out: Vec<Spelled<String>>,

    pub roster: Option<PathBuf>,
    pub column: Option<Spelled<String>>,
    pub out_of: Option<Spelled<Points>>,
    pub groups: Option<PathBuf>,

    pub partial_credit: bool,
    pub due: Option<Spelled<DateAndTime>>,
    pub late_penalty: Option<Spelled<LatePenalty>>,
    pub overrides: Option<PathBuf>,

    /// Only the teacher puts this into the file. The flag holds for one run, so that no oversight hands out the tests.
    pub reveal_tests: bool,
    pub failing_inputs: bool,
    pub sources: bool,
    pub gradescope: bool,

    pub all: bool,
    pub time_limit: Option<Spelled<Duration>>,
    pub memory_limit: Option<Spelled<Size>>,
    pub compare: Option<Spelled<CompareMode>>,
    pub tolerance: Option<Spelled<Tolerance>>,
    pub ignore_case: bool,
    pub prompts: bool,
    pub ignore_exit_status: bool,
    pub profile: Option<String>,
    #[serde(deserialize_with = "values::one_or_more")]
    pub define: Vec<String>,
    pub sandbox: Option<Spelled<SandboxLevel>>,
}

/// The keys that `--forget` takes, which are all but those that an assignment cannot do without.
const OPTIONAL_KEYS: [&str; 26] = [
    "any_name",
    "rename",
    "leave_out",
    "roster",
    "column",
    "out_of",
    "groups",
    "partial_credit",
    "due",
    "late_penalty",
    "overrides",
    "reveal_tests",
    "failing_inputs",
    "sources",
    "gradescope",
    "all",
    "time_limit",
    "memory_limit",
    "compare",
    "tolerance",
    "ignore_case",
    "prompts",
    "ignore_exit_status",
    "profile",
    "define",
    "sandbox",
];

/// Returns the key that a word of `--forget` names, if it names one.
pub fn key_named(word: &str) -> Option<&'static str> {
    let word = word.trim_start_matches('-').replace('-', "_").to_lowercase();
    OPTIONAL_KEYS.into_iter().find(|key| *key == word)
}

impl Assignment {
    pub fn of_judging_flags(overrides: Overrides, sandbox: Option<SandboxLevel>) -> Self {
        Self {
            time_limit: overrides.time.map(Spelled),
            memory_limit: overrides.memory.map(Spelled),
            compare: overrides.compare.map(Spelled),
            tolerance: overrides.tolerance.map(|error| Spelled(Tolerance::either(error))),
            ignore_case: overrides.ignores_case,
            prompts: overrides.ignores_prompts,
            ignore_exit_status: overrides.ignores_exit_status,
            profile: overrides.profile,
            define: overrides.definitions,
            sandbox: sandbox.map(Spelled),
            ..Self::default()
        }
    }

    pub fn options(&self, jobs: Option<usize>) -> Options {
        let overrides = Overrides {
            time: self.time_limit.map(|it| it.0),
            memory: self.memory_limit.map(|it| it.0),
            compare: self.compare.map(|it| it.0),
            tolerance: self.tolerance.map(|it| it.0.absolute),
            ignores_case: self.ignore_case,
            ignores_prompts: self.prompts,
            ignores_exit_status: self.ignore_exit_status,
            checker: None,
            profile: self.profile.clone(),
            definitions: self.define.clone(),
        };
        let sandbox = self.sandbox.map_or(SandboxLevel::Strict, |it| it.0);
        Options { jobs, overrides, all: self.all, sandbox, ..Options::default() }
    }

    pub fn late_policy(&self) -> LatePolicy {
        LatePolicy { due: self.due.map(|it| it.0), penalty: self.late_penalty.map(|it| it.0) }
    }

    /// What is `given` replaces what was there, except that downloads, renamings and people to leave out are added.
    pub fn updated_by(mut self, given: &Self) -> Self {
        let given = given.clone();
        for download in given.downloads {
            match self.downloads.iter_mut().find(|known| files::is_same_place(&known.path, &download.path)) {
                // A download that has counted for everyone is narrowed later, if that keeps any work out.
                Some(known) if known.only.is_empty() || download.only.is_empty() => known.only.clear(),
                Some(known) => add_new(&mut known.only, download.only),
                None => self.downloads.push(download),
            }
        }
        self.rename.retain(|old| given.rename.iter().all(|new| new.0.from != old.0.from));
        add_new(&mut self.rename, given.rename);
        add_new(&mut self.leave_out, given.leave_out);
        Self {
            version: self.version,
            downloads: self.downloads,
            problems: if given.problems.is_empty() { self.problems } else { given.problems },
            any_name: given.any_name || self.any_name,
            rename: self.rename,
            leave_out: self.leave_out,
            roster: given.roster.or(self.roster),
            column: given.column.or(self.column),
            out_of: given.out_of.or(self.out_of),
            groups: given.groups.or(self.groups),
            partial_credit: given.partial_credit || self.partial_credit,
            due: given.due.or(self.due),
            late_penalty: given.late_penalty.or(self.late_penalty),
            overrides: given.overrides.or(self.overrides),
            reveal_tests: given.reveal_tests || self.reveal_tests,
            failing_inputs: given.failing_inputs || self.failing_inputs,
            sources: given.sources || self.sources,
            gradescope: given.gradescope || self.gradescope,
            all: given.all || self.all,
            time_limit: given.time_limit.or(self.time_limit),
            memory_limit: given.memory_limit.or(self.memory_limit),
            compare: given.compare.or(self.compare),
            tolerance: given.tolerance.or(self.tolerance),
            ignore_case: given.ignore_case || self.ignore_case,
            prompts: given.prompts || self.prompts,
            ignore_exit_status: given.ignore_exit_status || self.ignore_exit_status,
            profile: given.profile.or(self.profile),
            define: if given.define.is_empty() { self.define } else { given.define },
            sandbox: given.sandbox.or(self.sandbox),
        }
    }

    /// Each word names a key or a download.
    pub fn without(mut self, words: &[String], out: &Path) -> Result<Self> {
        for word in words {
            let download = files::absolute(word.as_ref());
            if let Some(key) = key_named(word) {
                let keys = if key == "roster" { &["roster", "column", "out_of", "groups"][..] } else { &[key] };
                self = self.without_keys(keys, out);
            } else if let Some(at) = self.downloads.iter().position(|it| files::is_same_place(&it.path, &download)) {
                self.downloads.remove(at);
            } else {
                let downloads = self.downloads.iter().map(|it| files::display_path(&it.path));
                let keys = self.table(out).into_iter().filter_map(|(key, _)| key_named(&key));
                let known: Vec<String> = keys.map(|key| key.replace('_', "-")).chain(downloads).collect();
                let error = Diagnostic::error(format!("--forget: `{word}` is neither a setting nor a download"));
                let known = if known.is_empty() { "nothing yet".to_owned() } else { text::list(known) };
                return Err(error.help(format!("this assignment has {known}")).into());
            }
        }
        Ok(self)
    }

    /// Returns the part that only says which files to write, and so can be given to `merge` alone.
    pub fn handouts(&self) -> Self {
        let Self { roster, column, out_of, groups, sources, gradescope, .. } = self.clone();
        Self { roster, column, out_of, groups, sources, gradescope, ..Self::default() }
    }

    /// A roster's column is taken without `--column` only if it is called one of these.
    pub fn own_names(&self, out: &Path) -> Vec<String> {
        // A name such as `final` or `grades` could be that of any column, but `week3` could not.
        let others = self.downloads.iter().map(|download| &*download.path).chain([out]).map(files::stem_of);
        let numbered = others.filter(|name| name.contains(|c: char| c.is_ascii_digit()));
        self.problems.iter().map(|path| files::stem_of(path)).chain(numbered).collect()
    }

    /// The teacher's own files, which are nobody's submission.
    pub fn tables(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.roster, &self.groups, &self.overrides].into_iter().flatten()
    }

    fn with_paths(&self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let mut changed = self.clone();
        let downloads = changed.downloads.iter_mut().map(|download| &mut download.path);
        let tables = [&mut changed.roster, &mut changed.groups, &mut changed.overrides].into_iter().flatten();
        downloads.chain(&mut changed.problems).chain(tables).for_each(|path| *path = change(path));
        changed
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
