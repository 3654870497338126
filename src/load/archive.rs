//! Unpacks zips into the cache, and refuses one that is too large or that would write outside its folder.

use std::fs::{self, File};
use std::io::ErrorKind::{AlreadyExists, InvalidFilename, NotADirectory};
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::base::files::{self, Key};
use crate::base::{Cache, Cancel, Context, Diagnostic, Error, Result, Size, text};

const NAME_IS_UTF8: u16 = 1 << 11;

/// Keeps a zip from filling the disk when it is unpacked.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct UnpackLimits {
    entries: usize,
    size: Size,
    /// Whether symbolic links are left out. Otherwise a link is an error, since a test would go missing.
    skips_links: bool,
}

impl UnpackLimits {
    const FOR_TESTS: Self = Self { entries: 100_000, size: Size::gib(2), skips_links: false };
    pub const FOR_A_CLASS: Self = Self { skips_links: true, ..Self::FOR_TESTS };
    pub const FOR_A_STUDENT: Self = Self { entries: 10_000, size: Size::mib(256), skips_links: true };
}

/// Returns the folder with the files of a zip of tests or of a problem, or the single folder that wraps them all.
pub fn unpack(cache: &Cache, zip: &Path) -> Result<PathBuf> {
    let folder = unpack_with_limits(cache, zip, UnpackLimits::FOR_TESTS)?;
    Ok(wrapper_in(&folder).unwrap_or(folder))
}

/// Returns the folder inside `folder`, if there is nothing else in it.
pub fn wrapper_in(folder: &Path) -> Option<PathBuf> {
    let [only] = files::children(folder).try_into().ok()?;
    only.is_dir().then_some(only)
}

/// Returns the zip's folder in the cache, which is reused until the zip changes.
pub fn unpack_with_limits(cache: &Cache, zip: &Path, limits: UnpackLimits) -> Result<PathBuf> {
    let key = Key::new("zip").add_path(zip).add(files::stamp_of(zip)).add_data(&limits).clone();
    Ok(cache.entry(&key, &Cancel::default(), |folder| extract(zip, folder, limits))?.folder)
}

/// Returns whether the zip has a file with one of these names, at its top or one folder down.
pub fn has_at_top(zip: &Path, names: &[&str]) -> bool {
    let archive =
        File::open(zip).ok().filter(|_| zip.is_file()).and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    let is_wanted = |entry: &str| names.contains(&entry.split_once('/').map_or(entry, |(_, inside)| inside));
    archive.is_some_and(|archive| archive.file_names().flatten().any(|name| is_wanted(&name)))
}

fn extract(zip: &Path, folder: &Path, limits: UnpackLimits) -> Result<()> {
    let refuse = |message: String, help: &str| Error::from(Diagnostic::error(message).in_file(zip).help(help));
    let damaged = |error: &dyn std::fmt::Display| {
        refuse(format!("cannot read this as a zip: {error}"), "pack it again, with deflate compression and no password")
    };
    let too_large = |message: String| refuse(message, "unpack it yourself, and use the folder");
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(zip).on_path("read", zip)?)).map_err(|error| damaged(&error))?;
    if archive.len() > limits.entries {
        return Err(too_large(format!("this zip has {} entries, over the limit of {}", archive.len(), limits.entries)));
    }
    // The first pass adds up the sizes. It also collects the names that are not marked as UTF-8, so that their encoding
    // can be guessed from all of them together.
    let mut total = 0u64;
    let mut unmarked_names = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| damaged(&error))?;
        total = total.saturating_add(entry.size());
        if entry.flags().as_u16() & NAME_IS_UTF8 == 0 {
            unmarked_names.extend(entry.name_raw().iter().chain(b"\n"));
        }
    }
    if total > limits.size.0 {
        return Err(too_large(format!("this zip unpacks to {}, over the limit of {}", Size(total), limits.size)));
    }
    let name_encoding = text::decode_with_encoding(&unmarked_names).1;
    let mut buffer = vec![0; 1 << 16];
    for index in 0..archive.len() {
        Cancel::default().check()?;
        let mut entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let name = match entry.flags().as_u16() & NAME_IS_UTF8 {
            0 => text::decode_name(name_encoding.decode(entry.name_raw()).0.as_bytes()),
            _ => text::decode_name(entry.name_raw()),
        };
        let name = name.replace('\\', "/");
        let names_a_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        if name.starts_with('/') || names_a_drive || name.contains('\0') || name.split('/').any(|part| part == "..") {
            let help = "pack it again from inside its folder";
            return Err(refuse(format!("the entry `{name}` points outside the zip"), help));
        }
        let is_macos_metadata = name.split('/').any(|part| part == "__MACOSX" || part == ".DS_Store");
        if name.ends_with('/') || (entry.is_symlink() && limits.skips_links) || is_macos_metadata {
            continue;
        }
        if entry.is_symlink() {
            return Err(refuse(format!("the entry `{name}` is a link"), "pack the files themselves"));
        }
        // A zip from another system may have names that this one forbids, which is no fault of its author's.
        let allowed = |part: &str| match crate::base::platform::is_reserved_name(part) {
            true => format!("_{}", part.replace(|c: char| c.is_ascii_punctuation() && !".-_".contains(c), "_")),
            false => part.to_owned(),
        };
        let target = folder.join(name.split('/').map(allowed).collect::<Vec<_>>().join("/"));
        let mut file = match fs::create_dir_all(files::parent(&target)).and_then(|()| File::create_new(&target)) {
            Err(error) if matches!(error.kind(), AlreadyExists | NotADirectory | InvalidFilename) => {
                return Err(refuse(format!("the entry `{name}` has a name that is taken or too long"), "rename it"));
            }
            created => created.on_path("write", &target)?,
        };
        // The limit was checked against the sizes that the zip declares, so no entry may exceed its declared size.
        let mut remaining = entry.size();
        while let count @ 1.. = entry.read(&mut buffer).map_err(|error| damaged(&error))? {
            remaining = remaining
                .checked_sub(count as u64)
                .ok_or_else(|| damaged(&format!("`{name}` is larger than it says")))?;
            file.write_all(&buffer[..count]).on_path("write", &target)?;
        }
    }
    Ok(())
}
