//! Seals a package: the first line of its `problem.yaml` is a comment with the hash of everything else in it. If that
//! still fits, nothing in the package is the user's own work, and `--force` may replace it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::metadata::FILE_NAME;
use super::{Content, Package};
use crate::base::files::{self, Hash, Key};
use crate::base::{Context, Result};
use crate::load::METADATA_LIMIT;

const START: &str = "# Written by `grader export`, seal 1: ";
/// File managers leave these in any folder that they show.
const CLUTTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

#[derive(Default)]
struct Contents {
    hashes: BTreeMap<String, Hash>,
    seal: Option<String>,
}

impl Contents {
    fn add(&mut self, path: String, mut content: impl Read) -> io::Result<()> {
        let mut metadata = Vec::new();
        if path == FILE_NAME {
            content.by_ref().take(METADATA_LIMIT.0).read_to_end(&mut metadata)?;
            let length = metadata.split_inclusive(|&byte| byte == b'\n').next().map_or(0, <[u8]>::len);
            if metadata.starts_with(START.as_bytes()) {
                self.seal = String::from_utf8(metadata.drain(..length).collect()).ok();
            }
        }
        self.hashes.insert(path, Hash::of_reader(metadata.chain(content))?);
        Ok(())
    }

    fn fitting_seal(&self) -> String {
        format!("{START}{}\n", Key::new("exported package").add_data(&self.hashes).finish())
    }
}

pub fn add(package: &mut Package) -> Result<()> {
    let mut contents = Contents::default();
    for (path, content) in &package.files {
        contents.add(path.clone(), content.reader()?).trying_to("read a test")?;
    }
    if let Some(Content::Bytes(metadata)) = package.files.get_mut(FILE_NAME) {
        metadata.splice(..0, contents.fitting_seal().into_bytes());
    }
    Ok(())
}

/// Returns whether the folder or zip is a package just as an export wrote it.
pub fn is_intact(package: &Path) -> bool {
    let contents = if package.is_dir() { of_folder(package) } else { of_zip(package) };
    contents.is_ok_and(|contents| contents.seal == Some(contents.fitting_seal()))
}

fn of_folder(folder: &Path) -> io::Result<Contents> {
    let mut contents = Contents::default();
    // Any other folder may be huge, and need not be read.
    if !files::start_of(&folder.join(FILE_NAME), START.len()).starts_with(START.as_bytes()) {
        return Ok(contents);
    }
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().into_owned();
        if !entry.file_type().is_dir() && !entry.path().is_file() {
            return Err(io::ErrorKind::InvalidData.into());
        } else if !entry.file_type().is_dir() && !CLUTTER.iter().any(|clutter| entry.file_name() == *clutter) {
            contents.add(files::with_slashes(name), File::open(entry.path())?)?;
        }
    }
    Ok(contents)
}

fn of_zip(file: &Path) -> io::Result<Contents> {
    let mut zip = zip::ZipArchive::new(File::open(file)?)?;
    let mut contents = Contents::default();
    let names: Vec<String> =
        (0..zip.len()).map(|index| Ok(zip.by_index(index)?.name()?.into_owned())).collect::<io::Result<_>>()?;
    // A zip for Kattis has all of the package in one folder.
    let prefix = names.iter().filter_map(|name| name.strip_suffix(FILE_NAME)).min_by_key(|prefix| prefix.len());
    let Some(prefix) = prefix else { return Ok(contents) };
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.ends_with('/')) {
        contents.add(name.strip_prefix(prefix).map_or(format!("/{name}"), str::to_owned), zip.by_index(index)?)?;
    }
    Ok(contents)
}
