//! Reads a stream that may keep the grader waiting, such as what the user is typing.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::base::{Cancel, Context, Diagnostic, Result, platform};

const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(5);

/// Reads a stream, or standard input for `-`, and hands each piece to `take` as it arrives. A read cannot be
/// interrupted on every system, so a thread does the reading, and is left behind if `cancel` is set.
pub fn read_in_pieces(path: &Path, cancel: &Cancel, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let is_stdin = path == Path::new("-");
    let mut stream: Box<dyn Read + Send> =
        if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path).on_path("read", path)?) };
    let (sender, pieces) = mpsc::sync_channel(0);
    let read_all = move || {
        loop {
            let mut piece = vec![0; 1 << 16];
            match stream.read(&mut piece) {
                Ok(0) => return,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => {
                    let (has_failed, read) = (read.is_err(), read.map(|count| piece[..count].to_vec()));
                    if sender.send(read).is_err() || has_failed {
                        return;
                    }
                }
            }
        }
    };
    std::thread::Builder::new().spawn(read_all).trying_to("start a thread")?;
    loop {
        let piece = pieces.recv_timeout(CANCEL_CHECK_INTERVAL);
        // On Windows, Ctrl-C also looks like the end of the input.
        cancel.check()?;
        match piece {
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Ok(Ok(line)) if platform::may_be_a_cut_line(&line) && is_stdin && io::stdin().is_terminal() => {
                platform::discard_typed_input();
                let fault = Diagnostic::error(format!(
                    "a terminal cannot take a line of {} characters or more",
                    line.len() - 1
                ));
                return Err(fault.help("save the text in a file, and name that").into());
            }
            Ok(piece) => take(&piece.on_path("read", path)?)?,
        }
    }
}

/// Waits for a line from the terminal, and returns it trimmed. It is empty at the end of the input.
pub fn typed_line() -> Result<String> {
    let (sender, typed) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(io::stdin().lines().next())).trying_to("start a thread")?;
    loop {
        let line = typed.recv_timeout(CANCEL_CHECK_INTERVAL);
        Cancel::default().check()?;
        if !matches!(line, Err(RecvTimeoutError::Timeout)) {
            let line = line.ok().flatten().transpose().trying_to("read the answer")?;
            return Ok(line.unwrap_or_default().trim().to_owned());
        }
    }
}
