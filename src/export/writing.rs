//! This module writes a package as a folder or a zip. It appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Content, Judge, Package};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::error::{Context, Result};
use crate::files::{self, IfPresent, PENDING_PREFIX, PendingWrite};
use crate::model::Problem;
use crate::{platform, text};

/// An export writes nothing else at the top of a package.
const TOP_LEVEL_NAMES: [&str; 12] = [
    ".timelimit",
    "data",
    "domjudge-problem.ini",
    "input_validators",
    "output_validator",
    "output_validators",
    "problem.pdf",
    "problem.txt",
    "problem.yaml",
    "problem_statement",
    "statement",
    "submissions",
];

/// A `Destination` is a path that has been checked to be safe to write.
pub struct Destination {
    path: PathBuf,
    replaces: bool,
}

impl Destination {
    /// Even `--force` replaces only what an export could have written, so that a slip cannot delete other work.
    pub fn new(path: &Path, may_replace: bool, problem: &Problem) -> Result<Self> {
        let destination = Self { path: files::absolute(path), replaces: path.symlink_metadata().is_ok() };
        let refuse = |message: &str, help: &str| Err(Diagnostic::error(message).in_file(path).help(help).into());
        let is_foreign = |name: &String| !TOP_LEVEL_NAMES.contains(&name.as_str());
        let foreign: Vec<String> =
            files::children(path).iter().map(|it| files::name_of(it)).filter(is_foreign).collect();
        let is_a_package = match destination.is_zip() {
            true => path.is_file(),
            false => path.join("problem.yaml").is_file() || (path.is_dir() && files::children(path).is_empty()),
        };
        if [&problem.folder, &problem.data.folder].iter().any(|own| files::is_inside(own, &destination.path)) {
            refuse("this holds the problem itself, so the package cannot go here", "choose another --out")
        } else if destination.replaces && !is_a_package {
            refuse("this exists and is not a package, so it is never replaced", "choose another --out")
        } else if !foreign.is_empty() {
            let message = format!("this folder is not replaced, because it also holds {}", text::list(foreign));
            refuse(&message, "move that away, or choose another --out")
        } else if destination.replaces && !may_replace {
            refuse("this exists already", "pass --force to replace it")
        } else {
            Ok(destination)
        }
    }

    fn is_zip(&self) -> bool {
        ["zip", "kpp"].contains(&files::extension_of(&self.path).as_str())
    }

    pub fn write(&self, package: &Package, judge: Judge, diagnostics: &Diagnostics) -> Result<()> {
        let name = if self.is_zip() { files::stem_of(&self.path) } else { files::name_of(&self.path) };
        if judge == Judge::Kattis && !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()) {
            let warning =
                Diagnostic::warning("Kattis takes only a package whose name is lower-case letters and digits");
            diagnostics.push(warning.in_file(&self.path).help("rename it before you upload it"));
        }
        if !self.is_zip() {
            return self.write_folder(package);
        }
        // Kattis wants a zip to hold the package's folder, and DOMjudge wants it to hold what is in that folder.
        let prefix = if judge == Judge::Kattis { format!("{name}/") } else { String::new() };
        let pending = PendingWrite::with_writer(&self.path, |file| {
            let mut zip = ZipWriter::new(file);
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
        let parent = files::parent(&self.path);
        let pending = fs::create_dir_all(parent)
            .and_then(|()| tempfile::Builder::new().prefix(PENDING_PREFIX).tempdir_in(parent))
            .on_path("write in", parent)?;
        let (new, old) = (pending.path().join("new"), pending.path().join("old"));
        for (name, content) in &package.files {
            let (path, mut reader) = (new.join(name), content.reader()?);
            fs::create_dir_all(files::parent(&path))
                .and_then(|()| io::copy(&mut reader, &mut File::create(&path)?))
                .and_then(
                    |_| if matches!(content, Content::Script(_)) { platform::make_executable(&path) } else { Ok(()) },
                )
                .on_path("write", &self.path.join(name))?;
        }
        if self.replaces {
            files::rename(&self.path, &old).on_path("replace", &self.path)?;
        }
        let put_the_old_one_back = |_: &io::Error| drop(files::rename(&old, &self.path));
        files::rename(&new, &self.path).inspect_err(put_the_old_one_back).on_path("write", &self.path)
    }
}

impl Content {
    fn reader(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::Script(text) => Box::new(Cursor::new(text)),
            Self::Data(data) => Box::new(data.open()?),
        })
    }
}
