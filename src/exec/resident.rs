//! Keeps a program running, and talks to it in lines. It has a runner to itself, so the sandbox and the caps hold as for
//! any run, and it ends when the grader does.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Job, Runner};
use crate::base::{Cancel, Context, Result, platform};

const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(10);
const MAX_REPLY_BYTES: u64 = 100;

pub struct Resident {
    runner: Runner,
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
        Ok(Self { runner, requests, replies })
    }

    /// The line must be short enough for a pipe to hold. If the program has ended, `reply` will show that.
    pub fn send(&mut self, line: &[u8]) {
        let _ = self.requests.write_all(line);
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
