//! Writes a package as a folder or a zip. It appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Content, Judge, Package, seal};
use crate::base::files::{self, IfPresent, PENDING_PREFIX, PendingWrite};
use crate::base::{Cancel, Context, Diagnostic, Diagnostics, Result, platform};
use crate::model::Problem;

/// A path that has been checked to be safe to write.
pub struct Destination {
    path: PathBuf,
    replaces: bool,
}

impl Destination {
    pub fn new(path: &Path, may_replace: bool, problem: &Problem, diagnostics: &Diagnostics) -> Result<Self> {
        let mut destination = Self { path: files::absolute(path), replaces: false };
        if destination.staging().exists() {
            let _only_writer = files::lock_folder(files::parent(&destination.path), &Cancel::default())?;
            destination.recover(diagnostics)?;
        }
        destination.replaces = path.symlink_metadata().is_ok();
        let refuse = |message: &str, help: &str| Err(Diagnostic::error(message).in_file(path).help(help).into());
        if [&problem.folder, &problem.data.folder].iter().any(|own| files::is_inside(own, &destination.path)) {
            return refuse("this holds the problem itself, so the package cannot go here", "choose another --out");
        }
        destination.check_nothing_is_lost()?;
        if destination.replaces && !may_replace {
            return refuse("this exists already", "pass --force to replace it");
        }
        Ok(destination)
    }

    /// Even `--force` replaces only what an export wrote, so that a slip cannot delete other work.
    fn check_nothing_is_lost(&self) -> Result<()> {
        let is_an_empty_folder = self.path.is_dir() && files::children(&self.path).is_empty();
        if self.path.symlink_metadata().is_err() || is_an_empty_folder || seal::is_intact(&self.path) {
            return Ok(());
        }
        let error = Diagnostic::error("this is not replaced, because it has been edited or is not an export");
        let help = "choose another --out, or delete it yourself; `license`, `authors`, `source` and `attachments` \
                    belong in problem.toml";
        Err(error.in_file(&self.path).help(help).into())
    }

    /// A folder is written here first, and the one that it replaces waits here until it is in place.
    fn staging(&self) -> PathBuf {
        self.path.with_file_name(format!("{PENDING_PREFIX}{}", files::name_of(&self.path)))
    }

    /// Puts back the package that a killed export had moved away, and removes what else it has left.
    fn recover(&self, diagnostics: &Diagnostics) -> Result<()> {
        let old = self.staging().join("old");
        if old.exists() && self.path.symlink_metadata().is_err() {
            files::rename(&old, &self.path).on_path("restore", &self.path)?;
            let note = Diagnostic::note("an earlier export was cut off, so the package from before it is restored");
            diagnostics.push(note.in_file(&self.path));
        }
        files::remove_tree(&self.staging()).on_path("remove", &self.staging())
    }

    pub fn write(&self, package: &Package, judge: Judge, diagnostics: &Diagnostics) -> Result<()> {
        let name = if is_named_as_a_zip(&self.path) { files::stem_of(&self.path) } else { files::name_of(&self.path) };
        if judge == Judge::Kattis && !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()) {
            let warning =
                Diagnostic::warning("Kattis takes only a package whose name is lower-case letters and digits");
            diagnostics.push(warning.in_file(&self.path).help("rename it before you upload it"));
        }
        let _only_writer = files::lock_folder(files::parent(&self.path), &Cancel::default())?;
        // Judging has taken a while, during which the old package may have been edited.
        self.check_nothing_is_lost()?;
        if !is_named_as_a_zip(&self.path) {
            let written = self.write_folder(package);
            return self.recover(&Diagnostics::default()).and(written);
        }
        // Kattis wants a zip to hold the package's folder, and DOMjudge wants it to hold what is in that folder.
        let prefix = if judge == Judge::Kattis { format!("{name}/") } else { String::new() };
        let pending = PendingWrite::with_writer(&self.path, |file| {
            let mut zip = ZipWriter::new(file);
            // DOMjudge finds a solution of several files only by the entry of its folder.
            let folders = package.files.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
            for folder in folders.collect::<BTreeSet<_>>() {
                zip.add_directory(format!("{prefix}{folder}"), SimpleFileOptions::default().unix_permissions(0o755))?;
            }
            for (path, content) in &package.files {
                let mode = if matches!(content, Content::Script(_)) { 0o755 } else { 0o644 };
                zip.start_file(format!("{prefix}{path}"), SimpleFileOptions::default().unix_permissions(mode))?;
                io::copy(&mut content.reader().map_err(|error| io::Error::other(error.to_string()))?, &mut zip)?;
            }
            Ok(zip.finish().map(drop)?)
        })?;
        diagnostics.extend(pending.commit(if self.replaces { IfPresent::Replace } else { IfPresent::Fail })?);
        Ok(())
    }

    fn write_folder(&self, package: &Package) -> Result<()> {
        let (new, old) = (self.staging().join("new"), self.staging().join("old"));
        // A link is a copy on some systems, so what it leads to is written first.
        let (repeated, others): (Vec<_>, Vec<_>) =
            package.files.iter().partition(|(_, content)| matches!(content, Content::Repeated(..)));
        for (name, content) in others.into_iter().chain(repeated) {
            let (path, mut reader) = (new.join(name), content.reader()?);
            let mut write = || {
                fs::create_dir_all(files::parent(&path))?;
                if let Content::Repeated(original, _) = content {
                    return platform::link_to_file(original.as_ref(), &path);
                }
                io::copy(&mut reader, &mut File::create(&path)?)?;
                if matches!(content, Content::Script(_)) { platform::make_executable(&path) } else { Ok(()) }
            };
            write().on_path("write", &self.path.join(name))?;
        }
        if self.replaces {
            files::rename(&self.path, &old).on_path("replace", &self.path)?;
        }
        files::rename(&new, &self.path).on_path("write", &self.path)
    }
}

pub fn is_named_as_a_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&files::extension_of(path).as_str())
}

impl Content {
    pub(super) fn reader(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::Script(text) => Box::new(Cursor::new(text)),
            Self::Data(data) | Self::Repeated(_, data) => Box::new(data.open()?),
        })
    }
}
