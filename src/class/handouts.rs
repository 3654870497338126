//! Writes a class's grades, each student's feedback, and the files for a course site or other tools.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{Cursor, Write};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::gradebook::{self, Gradebook};
use super::{feedback, gradescope};
use crate::base::files::{self, Hash, IfPresent, PendingWrite};
use crate::base::{Context, Diagnostic, Diagnostics, Result, platform, text};
use crate::model::SubmissionResult;
use crate::report::records::Results;

pub const GRADES: &str = "grades.csv";
pub const IMPORT: &str = "import.csv";
pub const REPORT: &str = "report.html";
const MOODLE_FEEDBACK: &str = "moodle-feedback.zip";

pub struct Handouts {
    pub reveals_tests: bool,
    pub has_sources: bool,
    pub has_gradescope_results: bool,
    /// The content of `import.csv`.
    pub import: Option<Vec<u8>>,
}

const MANIFEST: &str = ".written.json";
/// The manifest has this name while its files are being put in place. If a run finds one, the last run was cut off.
const UNFINISHED_MANIFEST: &str = ".writing.json";
const MANIFEST_VERSION: u32 = 1;

/// The hash of each file as the grader wrote it, so that a teacher's edits are noticed.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    version: u32,
    files: BTreeMap<String, Hash>,
}

impl Manifest {
    fn read(file: &Path) -> Option<Self> {
        let manifest: Self = serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
        (manifest.version == MANIFEST_VERSION).then_some(manifest)
    }
}

/// Lists the files and folders at the top of `out` that have been written here, with the manifests.
pub fn names_in(out: &Path) -> BTreeSet<String> {
    let manifests = [MANIFEST, UNFINISHED_MANIFEST];
    let written =
        manifests.iter().filter_map(|name| Manifest::read(&out.join(name))).flat_map(|it| it.files.into_keys());
    let tops = written.filter_map(|name| match Path::new(&name).components().next()? {
        Component::Normal(top) => Some(top.to_string_lossy().into_owned()),
        _ => None,
    });
    tops.chain(manifests.into_iter().chain([GRADES, "feedback"]).map(str::to_owned)).collect()
}

/// Keeps a copy of any file that the teacher has edited.
struct HandoutWriter<'a> {
    out: &'a Path,
    diagnostics: &'a Diagnostics,
    /// The manifests of the last run that finished, and of a later one that was cut off.
    old: Vec<Manifest>,
    new: Manifest,
    /// No file is replaced until all have been written beside their places.
    pending: Vec<(String, PendingWrite)>,
}

impl HandoutWriter<'_> {
    /// A file that no manifest lists counts as unedited if it ends with the last line of a feedback file.
    fn is_unedited(&self, name: &str) -> bool {
        let Ok(content) = std::fs::read(self.out.join(name)) else { return false };
        let written: Vec<&Hash> = self.old.iter().filter_map(|manifest| manifest.files.get(name)).collect();
        match written.is_empty() {
            true => content.ends_with(feedback::SIGNATURE.as_bytes()),
            false => Hash::of_reader(&content[..]).is_ok_and(|hash| written.contains(&&hash)),
        }
    }

    fn write(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let file = self.out.join(name);
        self.new.files.insert(name.to_owned(), Hash::of_reader(content).on_path("write", &file)?);
        if !std::fs::read(&file).is_ok_and(|old| old == content) {
            self.pending.push((name.to_owned(), PendingWrite::new(&file, content)?));
        }
        Ok(())
    }

    /// The file for the course site goes first and comes back last, so that it never disagrees with the others.
    fn commit(&mut self) -> Result<()> {
        let (unfinished, import) = (self.out.join(UNFINISHED_MANIFEST), self.out.join(IMPORT));
        let manifest = PendingWrite::with_writer(&unfinished, |file| Ok(serde_json::to_writer(file, &self.new)?))?;
        self.diagnostics.extend(manifest.commit(IfPresent::Replace)?);
        let mut pending = std::mem::take(&mut self.pending);
        pending.sort_by_key(|(name, _)| name == IMPORT);
        if pending.last().is_some_and(|(name, _)| name == IMPORT) && self.is_unedited(IMPORT) && !import.is_symlink() {
            platform::retry_while_in_use(|| std::fs::remove_file(&import)).on_path("replace", &import)?;
        }
        self.remove_stale_files()?;
        for (name, write) in pending {
            let if_present = if self.is_unedited(&name) { IfPresent::Replace } else { IfPresent::KeepCopy };
            self.diagnostics.extend(write.commit(if_present)?);
        }
        files::rename(&unfinished, &self.out.join(MANIFEST)).on_path("write in", self.out)
    }

    /// Removes unedited files that an earlier run wrote and this one has not, such as a departed student's feedback.
    fn remove_stale_files(&self) -> Result<()> {
        let current: HashSet<String> = self.new.files.keys().map(|name| text::fold(name)).collect();
        let feedback =
            files::children(&self.out.join("feedback")).into_iter().filter(|it| files::extension_of(it) == "txt");
        let feedback = feedback.map(|file| format!("feedback/{}", files::name_of(&file)));
        for name in feedback.chain(self.old.iter().flat_map(|old| old.files.keys().cloned())) {
            let file = self.out.join(&name);
            let is_inside = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
            if is_inside && !current.contains(&text::fold(&name)) && !file.is_symlink() && self.is_unedited(&name) {
                std::fs::remove_file(&file).on_path("remove", &file)?;
                // Only an empty folder can be removed in this way.
                let folders = file.ancestors().skip(1).take_while(|folder| *folder != self.out);
                let _ = folders.into_iter().try_for_each(std::fs::remove_dir);
            }
        }
        Ok(())
    }
}

/// `gradebook` is made from `results`. Returns the names of the files and folders that not every class gets.
pub fn write(
    results: Results<'_>,
    gradebook: &Gradebook,
    handouts: &Handouts,
    out: &Path,
    diagnostics: &Diagnostics,
) -> Result<Vec<&'static str>> {
    if out.join(UNFINISHED_MANIFEST).exists() {
        let note = Diagnostic::note("the last run was cut off while it wrote these files, so all are written again");
        diagnostics.push(note.in_file(out));
    }
    for folder in ["feedback", "sources", "gradescope"] {
        files::remove_pending_files(&out.join(folder));
    }
    let old = [MANIFEST, UNFINISHED_MANIFEST].iter().filter_map(|name| Manifest::read(&out.join(name))).collect();
    let new = Manifest { version: MANIFEST_VERSION, ..Manifest::default() };
    let mut writer = HandoutWriter { out, diagnostics, old, new, pending: Vec::new() };
    let mut remaining = results.iter();
    let mut taken = HashSet::new();
    let mut for_moodle = Vec::new();
    for student in &gradebook.students {
        let own =
            remaining.by_ref().take(student.marks.len()).map(|result| Ok(result.on_path("read in", out)?.into_owned()));
        let own = own.collect::<Result<Vec<SubmissionResult>>>()?;
        let stem = file_stem(&student.name, &mut taken);
        let text = feedback::feedback(&student.name, &own, handouts.reveals_tests);
        writer.write(&format!("feedback/{stem}.txt"), text.as_bytes())?;
        if !student.account.moodle_folder.is_empty() {
            for_moodle.push((format!("{}/feedback.txt", student.account.moodle_folder), text));
        }
        // Windows drops the dots and spaces at the end of a folder's name.
        let folder = if stem.ends_with(['.', ' ']) { format!("{stem}_") } else { stem };
        if handouts.has_gradescope_results {
            let document = gradescope::document(&own, handouts.reveals_tests);
            writer.write(&format!("gradescope/{folder}/results.json"), &document)?;
        }
        for result in own.iter().filter(|_| handouts.has_sources) {
            for source in result.author.iter().flat_map(|author| &author.sources) {
                let name: Vec<String> = source.name.split('/').map(safe_name).collect();
                let path = format!("sources/{}/{folder}/{}", safe_name(&result.problem), name.join("/"));
                writer.write(&path, source.text.as_bytes())?;
            }
        }
    }
    let mut grades = Vec::new();
    gradebook::grades(gradebook, &mut grades).on_path("write", &out.join(GRADES))?;
    writer.write(GRADES, &grades)?;
    if let Some(import) = &handouts.import {
        writer.write(IMPORT, import)?;
    }
    if !for_moodle.is_empty() {
        writer.write(MOODLE_FEEDBACK, &zip_of(&for_moodle).on_path("write", &out.join(MOODLE_FEEDBACK))?)?;
    }
    writer.commit()?;
    let is_written = |start: &&str| writer.new.files.keys().any(|name| name.starts_with(start));
    Ok([IMPORT, MOODLE_FEEDBACK, "sources/", "gradescope/"].into_iter().filter(is_written).collect())
}

fn zip_of(texts: &[(String, String)]) -> std::io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in texts {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Makes a name for a student's files that differs from the `taken` ones by more than letter case.
fn file_stem(student: &str, taken: &mut HashSet<String>) -> String {
    let stem = safe_name(&student.chars().take(60).collect::<String>());
    let mut names =
        (1..).map(|number| if number == 1 && !stem.is_empty() { stem.clone() } else { format!("{stem} ({number})") });
    names.find(|name| taken.insert(text::fold(name))).expect("the numbers do not run out")
}

/// Returns a name that is not hidden, and has no character which Windows forbids.
fn safe_name(name: &str) -> String {
    let safe = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let name: String = name.trim_start_matches('.').chars().map(safe).collect();
    if platform::is_reserved_name(&name) { format!("_{name}") } else { name }
}
