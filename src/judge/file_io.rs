//! Supplies a program's input and collects its output, through the standard streams or the files that a problem names.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::TestData;
use crate::base::{Context, Result, Size, files, platform};
use crate::compile::Runnable;
use crate::exec::{KillLimits, Outcome};
use crate::model::FileIo;

const MAX_SPELLINGS: usize = 8;

/// Adds the other spellings of the input's name that this program may use. Contests with named files are mostly judged
/// on Windows, where letter case makes no difference.
pub fn as_spelled_by(files: &FileIo, program: &Runnable) -> FileIo {
    let Some(name) = &files.input else { return files.clone() };
    let source: String = program.sources().iter().take(20).map(|source| source.text()).collect();
    let lowered = source.to_ascii_lowercase();
    // A source often joins the name from two strings.
    let spellings_of = |part: &str| {
        let lower = part.to_ascii_lowercase();
        let in_source = lowered.match_indices(&lower).filter_map(|(at, _)| source.get(at..at + part.len()));
        let usual = [part.to_owned(), lower.clone(), part.to_ascii_uppercase()];
        in_source.map(str::to_owned).chain(usual).collect::<BTreeSet<String>>().into_iter().take(MAX_SPELLINGS)
    };
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let extensions: Vec<String> = spellings_of(extension).collect();
    let names =
        spellings_of(stem).flat_map(|stem| extensions.iter().map(move |extension| format!("{stem}{extension}")));
    let is_free = |alias: &String| alias != name && Some(alias) != files.output.as_ref();
    FileIo { input_aliases: names.filter(is_free).collect(), ..files.clone() }
}

/// Returns the file to use as standard input. If the problem names an input file, the input is copied there instead,
/// and the disk limit grows by its size.
pub fn provide_input(files: &FileIo, input: &TestData, folder: &Path, kill_limits: &mut KillLimits) -> Result<File> {
    let Some(name) = &files.input else { return input.open() };
    input.copy_to(&folder.join(name))?;
    for alias in files.input_aliases.iter().map(|alias| folder.join(alias)).filter(|alias| !alias.exists()) {
        platform::link_to_file(name.as_ref(), &alias).on_path("write", &alias)?;
    }
    let input_size = input.size()?;
    kill_limits.disk = kill_limits.disk.map(|disk| Size(disk.0 + input_size.0));
    TestData::empty().open()
}

/// Returns the program's output, or `None` if it did not write the output file. That file is copied into memory,
/// because the next run will empty the folder.
pub fn collect_output(files: &FileIo, stdout: File, folder: &Path, outcome: &mut Outcome) -> Result<Option<File>> {
    let Some(name) = &files.output else { return Ok(Some(stdout)) };
    let Some(mut written) = open_output_file(folder, name) else { return Ok(None) };
    let mut copy = files::memory_file()?;
    outcome.output_size =
        outcome.output_size.max(Size(io::copy(&mut written, &mut copy).trying_to("read the output file")?));
    Ok(Some(copy))
}

/// Opens the output file, in whichever letter case the program has spelled its name.
pub fn open_output_file(folder: &Path, name: &str) -> Option<File> {
    open_program_file(&files::find_ignoring_case(folder, name)?)
}

/// Opens a file that a program left behind, if it is a regular file. A symbolic link could lead to the answer, and
/// reading a pipe might never end.
pub fn open_program_file(path: &Path) -> Option<File> {
    let file = platform::open_without_following(path).ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// Reads the first 16 KiB of a file that a program left behind.
pub fn read_program_file(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    open_program_file(path)?.take(16 * 1024).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
