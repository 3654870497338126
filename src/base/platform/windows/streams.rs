//! Deals with pipes, the console and the shell.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};
use windows_sys::Win32::System::Console::FlushConsoleInputBuffer;
use windows_sys::Win32::System::Pipes::CreatePipe;

pub const PROGRAMS_WRITE_CRLF: bool = true;
pub const END_OF_INPUT_KEYS: &str = "Ctrl-Z, then Enter";
/// What a pipe holds on Linux. With the default of 4 KiB, an interactive solution would block sooner than there.
const PIPE_BYTES: u32 = 64 * 1024;

/// The console hands a long line over in pieces, so none of them shows that it has been cut.
pub fn may_be_a_cut_line(_line: &[u8]) -> bool {
    false
}

/// The Enter that follows Ctrl-Z arrives as a blank line, at the end of this text or at the start of the next one.
pub fn typed_text(read: Vec<u8>) -> Vec<u8> {
    let text = String::from_utf8_lossy(&read).replace("\r\n", "\n");
    let text = text.strip_prefix('\n').unwrap_or(&text).trim_end_matches('\n');
    if text.is_empty() { Vec::new() } else { format!("{text}\n").into_bytes() }
}

pub fn stdin_is_a_file() -> bool {
    is_regular_file(&io::stdin())
}

pub fn is_regular_file(file: &impl AsRawHandle) -> bool {
    // SAFETY: the call only looks at the handle.
    unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_DISK }
}

pub fn pipe() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: both pointers are to live locals. If the call succeeds, the handles are new and have no other owner.
    unsafe {
        match CreatePipe(&mut reader, &mut writer, null(), PIPE_BYTES) {
            0 => Err(io::Error::last_os_error()),
            _ => Ok((File::from_raw_handle(reader), File::from_raw_handle(writer))),
        }
    }
}

pub fn discard_typed_input() {
    // SAFETY: the call fails harmlessly if the handle is not a console's.
    unsafe { FlushConsoleInputBuffer(io::stdin().as_raw_handle()) };
}

/// cmd.exe and PowerShell both take double quotes. Inside those, PowerShell would still act on `$` and the backtick, so
/// such a word gets its single quotes.
pub fn quote(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./\\:+".contains(c)) {
        word.to_owned()
    } else if word.contains(['$', '`', '"']) {
        format!("'{}'", word.replace('\'', "''"))
    } else {
        format!("\"{word}\"")
    }
}

/// A backslash separates folders here, and escapes nothing. A NUL, which no command line can hold, hides it meanwhile.
pub fn split_command(command: &str) -> Result<Vec<String>, shell_words::ParseError> {
    Ok(shell_words::split(&command.replace('\\', "\0"))?.into_iter().map(|word| word.replace('\0', "\\")).collect())
}
