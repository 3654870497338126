//! Collects the files of one student. Zips are unpacked, and links inside the student's folder are not followed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::sites::EntryName;
use crate::base::{Cache, Error, Result, files, reason};
use crate::class::student::{HandedIn, NoSubmission};
use crate::class::upload::Upload;
use crate::load::{archive, walk};
use crate::model::{Language, Program, Status, StudentSource};

pub const GET_ANOTHER_COPY: &str =
    "put a copy that can be read into the student's folder, or set `file` or `points` in --overrides";

const MAX_ZIP_DEPTH: usize = 2;
/// Editors and build tools create folders and files with these names. The sources in them are not submissions.
const TOOL_GENERATED_NAMES: [&str; 5] =
    ["node_modules", "site-packages", "__pycache__", "CMakeFiles", "tempCodeRunnerFile"];

#[derive(Default)]
pub struct StudentFiles {
    pub files: Vec<StudentFile>,
    /// The student has uploaded a newer file under the name of each of these.
    pub replaced: Vec<StudentFile>,
    pub faults: Vec<Fault>,
}

/// A file or folder that could not be opened, and may have held a submission.
pub struct Fault {
    pub reason: NoSubmission,
    pub upload: Upload,
}

pub struct StudentFile {
    pub path: PathBuf,
    pub student_source: StudentSource,
    /// The names of the file's folders and zips, and then its own name without the extension.
    pub labels: Vec<String>,
    pub upload: Upload,
}

impl StudentFiles {
    pub fn collect(cache: &Cache, download: &Path, entries: &[(PathBuf, EntryName)]) -> Result<Self> {
        let mut newest_by_name = BTreeMap::new();
        let mut in_order: Vec<_> = entries.iter().collect();
        in_order.sort_by_key(|(_, entry)| (entry.upload.attempt(), entry.upload.number));
        // Only a site's names tell which of two files is the newer.
        let has_an_order = |entry: &EntryName| entry.upload.time.is_some() || entry.upload.number > 0;
        for (path, entry) in in_order.into_iter().filter(|(_, entry)| has_an_order(entry)) {
            newest_by_name.insert(&entry.file, path);
        }
        let (mut all, mut renamed) = (Self::default(), Vec::new());
        for (path, entry) in entries {
            let labels = entry.file.split('/').filter(|part| !part.is_empty());
            let labels: Vec<String> = labels.map(|part| files::stem_of(part.as_ref())).collect();
            let (name, first_new) = (walk::relative_name(path, download), all.files.len());
            if has_an_order(entry) && !entry.file.is_empty() && newest_by_name[&entry.file] != path {
                let mut older = Self::default();
                older.add(cache, path, &name, &labels, entry.upload, 0)?;
                all.replaced.extend(older.files);
                continue;
            }
            all.add(cache, path, &name, &labels, entry.upload, 0)?;
            if entry.account.site.is_some() && all.files.get(first_new).is_some_and(|file| file.path == *path) {
                renamed.push((first_new, &*entry.file));
            }
        }
        all.restore_names(cache, &renamed)?;
        Ok(all)
    }

    /// Copies the files that a site has renamed into one folder, under the student's names for them, so that they can
    /// import each other and are shown by those names. `renamed` holds each one's index and name.
    fn restore_names(&mut self, cache: &Cache, renamed: &[(usize, &str)]) -> Result<()> {
        let is_usable = |name: &str| {
            let has_a_namesake = renamed.iter().filter(|(_, other)| *other == name).count() > 1;
            let is_a_name =
                |part: &str| !["", ".", ".."].contains(&part) && !crate::base::platform::is_reserved_name(part);
            !has_a_namesake && name.split(['/', '\\']).all(is_a_name)
        };
        let renamed: Vec<_> = renamed.iter().filter(|(_, name)| is_usable(name)).collect();
        if renamed.is_empty() {
            return Ok(());
        }
        let read = |&(index, name): &(usize, &str)| {
            let bytes = files::read_limited(&self.files[index].path, Language::SOURCE_LIMIT, "source").ok()?;
            Some((index, (name.to_owned(), bytes)))
        };
        let (indices, contents): (Vec<usize>, Vec<_>) = renamed.into_iter().filter_map(read).unzip();
        let folder = cache.folder_with(&contents)?;
        for (index, (name, _)) in indices.into_iter().zip(contents) {
            let file = &mut self.files[index];
            (file.path, file.student_source.within) = (folder.join(name), folder.clone());
        }
        Ok(())
    }

    /// Adds the files under `top`. `name` is what messages call `top`, `labels` are the labels that it gives to its
    /// files, and `zip_depth` counts the student's zips that contain it.
    fn add(
        &mut self,
        cache: &Cache,
        top: &Path,
        name: &str,
        labels: &[String],
        upload: Upload,
        zip_depth: usize,
    ) -> Result<()> {
        let is_kept = |entry: &walkdir::DirEntry| {
            !walk::is_hidden(entry)
                && (entry.depth() == 0 || !TOOL_GENERATED_NAMES.contains(&&*files::stem_of(entry.path())))
        };
        for entry in WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_kept) {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(top), |entry| entry.path()).to_owned();
            let inside = walk::relative_name(&path, top);
            let name = if inside.is_empty() { name.to_owned() } else { format!("{name}/{inside}") };
            let inner_labels = walk::relative_name(&path.with_extension(""), top);
            let inner_labels = inner_labels.split('/').filter(|_| !inside.is_empty()).map(str::to_owned);
            let labels: Vec<String> = labels.iter().cloned().chain(inner_labels).collect();
            let mut fail = |status: Status, why: &str| {
                let reason = NoSubmission::new(status, format!("{name}: {why}"), GET_ANOTHER_COPY);
                self.faults.push(Fault { reason, upload });
            };
            // `top` itself may be a link, but no link inside it is followed.
            let is_inner_link = !inside.is_empty() && path.is_symlink();
            let is_zip = files::extension_of(&path) == "zip" && path.is_file() && !is_inner_link;
            match entry {
                Err(error) => fail(Status::Unjudged, &format!("cannot read it: {}", reason(&error.into()))),
                Ok(_) if path.is_dir() && !is_inner_link => {}
                Ok(_) if is_non_zip_archive(&path) => fail(Status::Unreadable, "of archives, only a zip can be opened"),
                Ok(_) if !is_zip => {
                    let student_source = StudentSource { name, within: top.to_owned() };
                    self.files.push(StudentFile { path, student_source, labels, upload });
                }
                Ok(_) if zip_depth == MAX_ZIP_DEPTH => fail(Status::Unreadable, "this zip lies inside too many others"),
                Ok(_) => match archive::unpack_with_limits(cache, &path, archive::UnpackLimits::FOR_A_STUDENT) {
                    Ok(folder) => self.add(cache, &folder, &name, &labels, upload, zip_depth + 1)?,
                    Err(Error::Invalid(fault)) => fail(Status::Unreadable, &fault.message),
                    Err(Error::Cancelled) => return Err(Error::Cancelled),
                    Err(error) => fail(Status::Unjudged, &error.to_string()),
                },
            }
        }
        Ok(())
    }
}

pub fn is_non_zip_archive(path: &Path) -> bool {
    ["7z", "rar", "gz", "tgz", "tar", "egg", "alz"].contains(&&*files::extension_of(path))
}

impl StudentFile {
    pub fn program(&self) -> Program {
        Program { student_source: Some(self.student_source.clone()), ..Program::file(&self.path) }
    }

    pub fn handed_in(&self) -> HandedIn {
        HandedIn { program: self.program(), upload: self.upload }
    }

    /// A link inside the student's folder does not count: it could lead to a reference or to another student's work.
    pub fn is_plain_file(&self) -> bool {
        self.path.is_file() && (self.path == self.student_source.within || !self.path.is_symlink())
    }
}
