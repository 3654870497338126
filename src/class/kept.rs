//! Keeps a copy of every program that was handed in, in a hidden folder of the output folder. A download can then be
//! replaced by a later one or deleted, and everyone is still graded, on the current tests.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::assignment::path_from;
use super::heading::Heading;
use super::other_assignment::KnownProblem;
use super::student::{HandedIn, NoSubmission, Sender};
use super::upload::Upload;
use crate::base::files::{self, Hash, Key};
use crate::base::{Context, Result};
use crate::compile;
use crate::load::walk;
use crate::model::{Language, Problem, Program, Status, StudentSource};

pub const FOLDER: &str = ".handed-in";
const INDEX: &str = "index.jsonl";
const KIND: &str = "grader class attempts";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kept {
    pub problems: Vec<KnownProblem>,
    /// For each download, a hash of who had handed in for which problem when it was last read.
    pub slots: Vec<(PathBuf, Hash)>,
    /// The paths that have since been given as another assignment's downloads or problems.
    pub reused: Vec<PathBuf>,
    pub roster: Option<TableAge>,
    pub overrides: Option<TableAge>,
    /// The newest of each download, sender and problem.
    pub attempts: Vec<Attempt>,
    /// The files that the overrides have chosen, by the student's name.
    pub chosen: Vec<(String, Upload, KeptProgram)>,
}

/// Tells which work has come in since the teacher last saved a table.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TableAge {
    saved: SystemTime,
    /// The latest when the table was first seen as it is.
    arrival: usize,
}

impl TableAge {
    pub fn of(file: Option<&Path>, known: Option<Self>, arrival: usize) -> Option<Self> {
        let saved = file?.metadata().ok()?.modified().ok()?;
        known.filter(|known| known.saved == saved).or(Some(Self { saved, arrival }))
    }

    pub fn is_before(self, attempt: &Attempt) -> bool {
        self.arrival < attempt.arrival
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// `None` if it comes from an earlier release's results, which do not name the download.
    pub download: Option<PathBuf>,
    pub sender: Sender,
    pub problem: String,
    /// Counts the times that new work has come in. It orders the attempts that the site has not dated.
    pub arrival: usize,
    pub upload: Upload,
    pub work: Result<KeptProgram, NoSubmission>,
    /// The contents of the programs that this one has replaced.
    pub replaced: Vec<Hash>,
    /// If `work` is a fault, the program that it has replaced. That counts again if the faulty files are removed.
    pub last_program: Option<Box<Self>>,
    /// Whether the download still had it when it was last read.
    pub is_in_download: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptProgram {
    /// What messages call it.
    pub name: String,
    /// The path of the entry point among the program's files.
    entry: String,
    /// Of the files' paths and bytes. It is the name of their folder.
    pub content: Hash,
}

/// A program's files, by their paths in the student's folder. The first is the entry point.
pub struct ProgramFiles(pub Vec<(String, Vec<u8>)>);

impl ProgramFiles {
    pub fn of(program: &Program, problem: &Problem) -> Result<Self> {
        let within = program.student_source.as_ref().map(|own| &*own.within).unwrap_or(Path::new(""));
        let root = if within.is_dir() { within } else { files::parent(within) };
        let used = compile::files_of(program, &problem.run.profile);
        let others = used.iter().map(PathBuf::as_path).filter(|path| Some(*path) != program.path());
        // A package may add files of its own to the program.
        let own = program.path().into_iter().chain(others.filter(|path| path.starts_with(within) && path.is_file()));
        let read = |path: &Path| {
            Ok((walk::relative_name(path, root), files::read_limited(path, Language::SOURCE_LIMIT, "source file")?))
        };
        own.map(read).collect::<Result<_>>().map(Self)
    }

    fn in_folder(folder: &Path) -> Self {
        let paths = files::sorted_walk(folder).into_iter().filter(|entry| entry.file_type().is_file());
        let read = |path: PathBuf| Some((walk::relative_name(&path, folder), std::fs::read(path).ok()?));
        Self(paths.filter_map(|entry| read(entry.into_path())).collect())
    }

    fn hash(&self) -> Hash {
        let mut in_order: Vec<_> = self.0.iter().collect();
        in_order.sort();
        in_order.iter().fold(&mut Key::new("program"), |key, (path, bytes)| key.add(path).add(bytes)).finish()
    }

    pub fn described_as(&self, name: String) -> KeptProgram {
        let entry = self.0.first().map(|(path, _)| path.clone()).unwrap_or_default();
        KeptProgram { name, entry, content: self.hash() }
    }

    /// The disk is not waited for. A copy that a crash has damaged no longer has its hash, and is written again.
    pub fn keep_in(&self, out: &Path) -> Result<()> {
        let content = self.hash();
        let folder = folder_of(content, out);
        if !is_kept(content, out) {
            files::remove_tree(&folder).on_path("replace", &folder)?;
            self.0.iter().try_for_each(|(path, bytes)| files::write_with_parents(&folder.join(path), bytes))?;
        }
        Ok(())
    }
}

/// Half a hash is plenty, and paths on Windows are short.
fn folder_of(content: Hash, out: &Path) -> PathBuf {
    out.join(FOLDER).join(&content.to_string()[..32])
}

pub fn is_kept(content: Hash, out: &Path) -> bool {
    ProgramFiles::in_folder(&folder_of(content, out)).hash() == content
}

impl KeptProgram {
    pub fn restore(&self, out: &Path, upload: Upload) -> Result<HandedIn, NoSubmission> {
        let folder = folder_of(self.content, out);
        if !is_kept(self.content, out) {
            let message = format!("{} is no longer in its download, and the grader's copy is damaged", self.name);
            return Err(NoSubmission::new(Status::Unjudged, message, "give the download that has it again"));
        }
        let student_source = Some(StudentSource { name: self.name.clone(), within: folder.clone() });
        Ok(HandedIn { program: Program { student_source, ..Program::file(folder.join(&self.entry)) }, upload })
    }
}

impl Kept {
    /// Returns `None` if the folder has no record.
    pub fn read(out: &Path) -> Result<Option<Self>> {
        let kept: Option<Self> = Heading::read_file(&out.join(FOLDER).join(INDEX), KIND)?;
        Ok(kept.map(|kept| kept.with_paths(|path| files::absolute(&out.join(path)))))
    }

    pub fn write(&self, out: &Path) -> Result<()> {
        Heading::new(KIND, self.clone().with_paths(|path| path_from(out, path)))
            .write_file(&out.join(FOLDER).join(INDEX))
    }

    /// Writes this record, which is the folder `from`'s, into `to` with the copies of its programs.
    pub fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let attempts = self.attempts.iter().flat_map(|it| [it].into_iter().chain(it.last_program.as_deref()));
        let programs = attempts.flat_map(|it| &it.work).chain(self.chosen.iter().map(|(.., it)| it));
        programs.into_iter().try_for_each(|it| ProgramFiles::in_folder(&folder_of(it.content, from)).keep_in(to))?;
        self.write(to)
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        // Thousands of attempts name the same few downloads, and a path takes system calls to change.
        let mut changed = std::collections::HashMap::new();
        let of_attempts = self.attempts.iter_mut().flat_map(|attempt| &mut attempt.download);
        let of_slots = self.slots.iter_mut().map(|(download, _)| download);
        for path in of_attempts
            .chain(of_slots)
            .chain(&mut self.reused)
            .chain(self.problems.iter_mut().flat_map(|it| &mut it.place))
        {
            *path = changed.entry(path.clone()).or_insert_with_key(|path| change(path)).clone();
        }
        self
    }
}
