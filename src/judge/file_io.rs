//! Problems whose programs read and write named files in their working folder.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use super::Data;
use super::finding::Finding;
use crate::error::{Context, Result};
use crate::exec::{self, Caps, Outcome};
use crate::model::{FileIo, Verdict};
use crate::units::Size;

/// Returns what is to be standard input.
pub fn provide_input(files: &FileIo, input: &Data, folder: &Path, caps: &mut Caps) -> Result<File> {
    let Some(name) = &files.input else { return input.open() };
    input.copy_to(&folder.join(name))?;
    caps.disk.0 += input.size()?.0;
    Data::nothing().open()
}

/// Moves the output out of the folder, which the next run will empty.
pub fn collect_output(files: &FileIo, stdout: File, folder: &Path, outcome: &mut Outcome) -> Result<Option<File>> {
    let Some(name) = &files.output else { return Ok(Some(stdout)) };
    let Some(mut written) = open_left_file(&folder.join(name)) else { return Ok(None) };
    let mut copy = exec::memory_file()?;
    outcome.output_size =
        outcome.output_size.max(Size(io::copy(&mut written, &mut copy).trying_to("read the output file")?));
    Ok(Some(copy))
}

/// Opens a file that a program left. A link could lead to the answer, and a pipe would never end.
pub fn open_left_file(path: &Path) -> Option<File> {
    let file = File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path).ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// The start of a short file that a program left.
pub fn read_left_file(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    open_left_file(path)?.take(16 * 1024).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// For a program that seems to look for its input, or to leave its output, elsewhere.
pub fn hint(files: &FileIo, finding: &Finding, outcome: &Outcome) -> Option<String> {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let found_no_input =
        ["FileNotFound", "No such file", "EOFError", "NoSuchElement"].iter().any(|sign| stderr.contains(sign));
    let uses = files
        .input
        .iter()
        .map(|name| format!("reads {name}"))
        .chain(files.output.iter().map(|name| format!("writes {name}")));
    let uses: Vec<String> = uses.collect();
    let is_lost = (finding.verdict == Verdict::Re && found_no_input && files.input.is_some())
        || finding.message.ends_with("was not written");
    (is_lost && !uses.is_empty())
        .then(|| format!("here a program {}, by exactly that name, in its working folder", uses.join(" and ")))
}
