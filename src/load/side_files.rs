//! Finds a source's side files, such as `c_checker.py` beside `c.cpp`. They let each source in a folder of several
//! problems have what a problem's own folder would hold.

use std::path::{Path, PathBuf};

use super::shared_folder::is_a_generic_word;
use crate::base::{Diagnostic, Result, files, platform, text};
use crate::model::{Problem, Profile};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum SideFile {
    Checker,
    Interactor,
    Brute,
    Generator,
    Statement,
    /// The limits, the comparison and the `[input]` table.
    Settings,
}

#[derive(Clone, Debug, PartialEq, Default)]
pub struct SideFiles(Vec<(SideFile, PathBuf)>);

impl SideFile {
    const ALL: [Self; 6] =
        [Self::Checker, Self::Interactor, Self::Brute, Self::Generator, Self::Statement, Self::Settings];

    /// The word that follows the source's name, and the words for it in a message.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Checker => ("checker", "the checker"),
            Self::Interactor => ("interactor", "the interactor"),
            Self::Brute => ("brute", "the trusted solution"),
            Self::Generator => ("gen", "the generator"),
            Self::Statement => ("statement", "the statement"),
            Self::Settings => ("problem", "the problem's settings"),
        }
    }

    /// Returns the path that a new one gets.
    pub fn beside(self, source: &Path, extension: &str) -> PathBuf {
        source.with_file_name(format!("{}_{}.{extension}", files::stem_of(source), self.words().0))
    }

    pub fn note_of_use(self, file: &Path) -> Diagnostic {
        Diagnostic::note(format!("using {} as {}", files::display_path(file), self.words().1))
    }

    /// Notepad adds `.txt` to a name.
    fn is_the_name_of(self, file: &Path, source_stem: &str) -> bool {
        let name = text::fold(&files::name_of(file));
        let rest =
            name.strip_prefix(source_stem).and_then(|it| it.strip_prefix(['_', '-'])?.strip_prefix(self.words().0));
        rest.is_some_and(|extension| match self {
            Self::Settings => [".toml", ".toml.txt"].contains(&extension),
            _ => extension.is_empty() || (extension.starts_with('.') && !extension.ends_with('~')),
        })
    }
}

impl SideFiles {
    /// `c_slow.cpp` is another attempt at the problem of `c.cpp`, so it has those side files that it lacks itself.
    pub fn of(source: &Path) -> Self {
        let stem = text::fold(&files::stem_of(source));
        let stems = std::iter::successors(Some(&*stem), |stem| {
            stem.rsplit_once(['_', '-']).filter(|(_, word)| is_a_generic_word(word)).map(|(start, _)| start)
        });
        let (stems, beside) = (Vec::from_iter(stems), files::children(files::parent(source)));
        let of_kind = |kind: SideFile| {
            let named =
                |stem: &&str| beside.iter().filter(|it| kind.is_the_name_of(it, stem) && it.is_file()).collect();
            let found: Option<Vec<&PathBuf>> = stems.iter().map(named).find(|found: &Vec<_>| !found.is_empty());
            found.into_iter().flatten().filter(|file| *file != source).map(move |file| (kind, file.clone()))
        };
        Self(SideFile::ALL.into_iter().flat_map(of_kind).collect())
    }

    /// Returns the source's own, and those that come with its tests.
    pub fn within(source: &Path, problem: &Problem) -> Self {
        let mut side_files = Self::of(source);
        side_files.add_borrowed(source, problem);
        side_files
    }

    /// A source that is judged on another's tests solves the same problem, so it has the side files that it lacks.
    pub(super) fn add_borrowed(&mut self, source: &Path, problem: &Problem) {
        let Some(owner) = &problem.data.borrowed_from else { return };
        let mut theirs = Self::of(&source.with_file_name(format!("{owner}.source"))).0;
        theirs.retain(|(kind, file)| file != source && self.files(*kind).next().is_none());
        self.0.extend(theirs);
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().map(|(_, file)| file)
    }

    pub fn files(&self, kind: SideFile) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter(move |(own, _)| *own == kind).map(|(_, file)| file)
    }

    /// Leaves out those that only a search uses.
    pub(super) fn for_judging(mut self) -> Self {
        self.0.retain(|(kind, _)| matches!(kind, SideFile::Checker | SideFile::Interactor | SideFile::Settings));
        self
    }

    /// An executable counts only where there is no source, since it may be an old build of that.
    pub fn programs(&self, kind: SideFile, profile: &Profile) -> Vec<PathBuf> {
        let (sources, others): (Vec<_>, Vec<_>) =
            self.files(kind).cloned().partition(|it| profile.language_of(it).is_some());
        let is_built = |file: &PathBuf| platform::is_executable(file) && files::starts_like_a_program(file);
        if sources.is_empty() { others.into_iter().filter(is_built).collect() } else { sources }
    }

    pub fn program(&self, kind: SideFile, profile: &Profile) -> Result<Option<PathBuf>> {
        let mut found = self.programs(kind, profile);
        if found.len() > 1 {
            let names = text::list(found.iter().map(|file| files::display_path(file)));
            let error = Diagnostic::error(format!("more than one file is named as {}: {names}", kind.words().1));
            return Err(error.help("keep one of them, and rename the others").into());
        }
        Ok(found.pop())
    }
}
