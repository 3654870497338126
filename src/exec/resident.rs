//! Keeps a program running, and talks to it in lines. It has a runner to itself, so the sandbox and the caps hold as for
//! any run, and it ends when the grader does.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Job, Runner};
use crate::base::{Cancel, Context, Result, files, platform};

const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(10);
/// Any pipe holds this much.
const MAX_REQUEST_BYTES: usize = 4000;
const MAX_REPLY_BYTES: u64 = 100;

pub struct Resident {
    runner: Runner,
    folder: PathBuf,
    requests: File,
    replies: Receiver<String>,
}

impl Resident {
    pub fn start(mut runner: Runner, job: Job<'_>) -> Result<Self> {
        let (its_input, requests) = platform::pipe().trying_to("make a pipe")?;
        let (reader, its_output) = platform::pipe().trying_to("make a pipe")?;
        let (sender, replies) = mpsc::sync_channel(1);
        // Not every system can wait on a pipe for a limited time.
        let relay = move || {
            let mut reader = BufReader::new(reader);
            loop {
                let mut line = String::new();
                let is_read = reader.by_ref().take(MAX_REPLY_BYTES).read_line(&mut line).is_ok_and(|count| count > 0);
                if !is_read || sender.send(line).is_err() {
                    break;
                }
            }
        };
        std::thread::Builder::new().spawn(relay).trying_to("start a thread")?;
        runner.start(job, &[&its_input, &its_output])?;
        Ok(Self { runner, folder: job.folder.into(), requests, replies })
    }

    /// Empties the program's working folder. The folder itself must stay, since the program is in it.
    pub fn clear_folder(&self) -> Result<PathBuf> {
        for child in files::children(&self.folder) {
            let is_a_folder = child.symlink_metadata().is_ok_and(|found| found.is_dir());
            if is_a_folder { files::remove_tree(&child) } else { std::fs::remove_file(&child) }
                .on_path("empty", &self.folder)?;
        }
        Ok(self.folder.clone())
    }

    /// Sends a line with each word followed by a zero byte. Returns `None` if it cannot be sent.
    pub fn request(&mut self, words: &[OsString]) -> Option<()> {
        let mut line: Vec<u8> = words.iter().flat_map(|word| [word.as_encoded_bytes(), b"\0"].concat()).collect();
        if line.len() > MAX_REQUEST_BYTES || line.iter().any(|byte| b"\r\n".contains(byte)) {
            return None;
        }
        line.push(b'\n');
        self.requests.write_all(&line).ok()
    }

    /// Fails with `Disconnected` if the program has ended, and with `Timeout` if it is late or `cancel` is set.
    pub fn reply(&self, patience: Duration, cancel: &Cancel) -> Result<String, RecvTimeoutError> {
        let started = Instant::now();
        loop {
            match self.replies.recv_timeout(CANCEL_CHECK_INTERVAL) {
                Err(RecvTimeoutError::Timeout) if started.elapsed() < patience && !cancel.is_set() => {}
                reply => return reply,
            }
        }
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        self.runner.stop();
        let _ = self.runner.finish(&Cancel::default());
    }
}
