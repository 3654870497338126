//! Starts a host, which is an interpreter that stays running, and has it run a program on one input after another.
//!
//! The host is given the paths of three files, which serve as the program's standard streams. It says `ready` once it
//! has started. A request has any variables as `NAME=VALUE`, an empty word, and the arguments. The reply is a line with the exit status, and
//! then `ready`, or `spent` if the program has left a thread running.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::base::files::{self, Hash};
use crate::base::{Cancel, Context, Result, Size};
use crate::compile::{Build, Runnable};
use crate::exec::{Command, Exit, Job, KillLimits, Outcome, Resident, Runner};
use crate::judge::{RunLimits, TestData, Warmth, Worker};
use crate::model::{Profile, Program, WarmHost};

/// A worker has at most four hosts, so those of two workers stay under 1 GiB. Beside a warm compiler it has two.
pub const MAX_HOSTS: usize = 4;
const MAX_MEMORY: Size = Size::mib(120);
const MAX_OUTPUT: Size = Size::mib(1);
/// The outputs of all its runs are kept in one file, because some file systems write a file out when it is emptied.
const MAX_TOTAL_OUTPUT: Size = Size::mib(32);
const TIME_TO_START: Duration = Duration::from_secs(10);
/// Python orders a set of strings in another way in each process, so a search should see several.
const LIFE_OF_A_PYTHON: Duration = Duration::from_millis(500);
/// A small heap is collected before it grows, and the quick compiler leaves the cores to the runs.
const JVM_FLAGS: [&str; 3] = ["-Xms24m", "-Xmn8m", "-XX:TieredStopAtLevel=1"];

const PYTHON_HOST: (&str, &str) = ("host.py", include_str!("host.py"));
const NODE_HOST: (&str, &str) = ("host.cjs", include_str!("host.cjs"));

pub struct Host {
    pub program: Hash,
    /// It is declared first, so that it has ended when its folders are removed.
    resident: Resident,
    input: File,
    /// Standard output and standard error, each with the length that it had after the last run.
    outputs: [(File, u64); 2],
    _streams_folder: TempDir,
    retires_at: Option<Instant>,
    pub is_spent: bool,
}

/// Why a warm run has no result.
pub enum Miss {
    /// It took too long or printed too much, as only some inputs will make it do.
    TooMuch,
    HostEnded,
}

impl Host {
    /// Returns `None` if the program's command is not of a kind that a host can take over, or the host does not start.
    pub fn start(
        worker: &mut Worker<'_>,
        program: &Runnable,
        profile: &Profile,
        limits: RunLimits,
    ) -> Result<Option<Self>> {
        let engine = worker.engine;
        let streams_folder = engine.cache.temporary_folder()?;
        let paths = ["input", "output", "errors"].map(|name| streams_folder.path().join(name));
        let create =
            |path: &PathBuf| File::options().read(true).write(true).create_new(true).open(path).on_path("write", path);
        let (input, outputs) = (create(&paths[0])?, [(create(&paths[1])?, 0), (create(&paths[2])?, 0)]);
        let kind = program.language().map_or(WarmHost::None, |language| language.warm);
        let own_command = program.command(limits.memory);
        let command = match kind {
            WarmHost::Python => script_command(worker, own_command, program, PYTHON_HOST, &paths)?,
            WarmHost::Node => script_command(worker, own_command, program, NODE_HOST, &paths)?,
            WarmHost::Jvm => jvm_command(worker, own_command, profile, &paths)?,
            WarmHost::None => None,
        };
        let Some(mut command) = command else { return Ok(None) };
        command.writable.push(streams_folder.path().into());
        let mut runner = Runner::new(&engine.sandbox, engine.cache.temporary_folder()?)?;
        let folder = runner.clear_scratch_folder()?;
        let kill_limits = KillLimits {
            cpu: KillLimits::ENDLESS,
            wall: KillLimits::ENDLESS,
            memory: limits.memory.min(MAX_MEMORY),
            file_size: MAX_TOTAL_OUTPUT,
            ..limits.kill_limits()
        };
        let resident = Resident::start(runner, Job { command: &command, kill_limits, folder: &folder })?;
        let is_ready = resident.reply(TIME_TO_START, &engine.cancel).is_ok_and(|reply| reply == "ready\n");
        let retires_at = (kind == WarmHost::Python).then(|| Instant::now() + LIFE_OF_A_PYTHON);
        let (program, is_spent) = (program.build_identity, false);
        Ok(is_ready.then_some(Self {
            program,
            resident,
            input,
            outputs,
            _streams_folder: streams_folder,
            retires_at,
            is_spent,
        }))
    }

    pub fn should_retire(&self, warmth: Warmth) -> bool {
        self.is_spent
            || self.retires_at.is_some_and(|time| warmth != Warmth::Only && Instant::now() > time)
            || self.outputs.iter().any(|(_, length)| *length > MAX_TOTAL_OUTPUT.0 / 2)
    }

    pub fn clear_folder(&self) -> Result<PathBuf> {
        self.resident.clear_folder()
    }

    /// The outcome has no usage. After a miss, the host must not be used again. A run that is no longer needed
    /// is not stopped, since that would cost the host.
    pub fn run(
        &mut self,
        program: &Runnable,
        args: &[OsString],
        input: &[u8],
        patience: Duration,
    ) -> Result<Result<(Outcome, TestData), Miss>> {
        let written = self.input.rewind().and_then(|()| self.input.write_all(input));
        written.and_then(|()| self.input.set_len(input.len() as u64)).trying_to("hold an input")?;
        let variables = program.variables.iter().map(|(name, value)| OsString::from(format!("{name}={value}")));
        let words: Vec<_> = variables.chain([OsString::new()]).chain(args.iter().cloned()).collect();
        if self.resident.request(&words).is_none() {
            return Ok(Err(Miss::HostEnded));
        }
        let reply = match self.resident.reply(patience, &Cancel::default()) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => return Ok(Err(Miss::TooMuch)),
            Err(RecvTimeoutError::Disconnected) => return Ok(Err(Miss::HostEnded)),
        };
        let Some((Ok(status), state)) = reply.split_once(' ').map(|(status, state)| (status.parse(), state)) else {
            return Ok(Err(Miss::HostEnded));
        };
        self.is_spent = state != "ready\n";
        let [Some(output), Some(stderr)] = self.outputs.each_mut().map(|(file, length)| added_to(file, length)) else {
            return Ok(Err(Miss::TooMuch));
        };
        let outcome =
            Outcome { output_size: Size(output.len() as u64), stderr, ..Outcome::of_exit(Exit::Code(status)) };
        Ok(Ok((outcome, TestData::of_bytes(&output)?)))
    }
}

/// Returns what the file has gained since it had this `length`, which is brought up to date.
fn added_to(file: &File, length: &mut u64) -> Option<Vec<u8>> {
    let start = std::mem::replace(length, file.metadata().ok()?.len());
    match length.checked_sub(start).filter(|added| *added <= MAX_OUTPUT.0)? {
        0 => Some(Vec::new()),
        added => files::read_range(file, start, added as usize).ok(),
    }
}

fn script_command(
    worker: &Worker<'_>,
    mut command: Command,
    program: &Runnable,
    (name, text): (&str, &str),
    streams: &[PathBuf],
) -> Result<Option<Command>> {
    let Some(source) = command.words.pop_if(|word| program.has_source(Path::new(word))) else {
        return Ok(None);
    };
    let folder = worker.engine.cache.folder_with(&[(name, text)])?;
    command.arg(folder.join(name)).words.extend(streams.iter().map(OsString::from).chain([source]));
    command.readable.push(folder.into());
    Ok(Some(command))
}

/// The host is built as any Java program is. Without a JDK, a Kotlin program has none.
fn jvm_command(
    worker: &mut Worker<'_>,
    mut command: Command,
    profile: &Profile,
    streams: &[PathBuf],
) -> Result<Option<Command>> {
    let class_path_in = |words: &[OsString]| words.iter().rposition(|word| word == "-cp" || word == "-jar");
    let Some(flag) = class_path_in(&command.words) else { return Ok(None) };
    let program = command.words.split_off(flag);
    let folder = worker.engine.cache.folder_with(&[("GraderHost.java", include_str!("GraderHost.java"))])?;
    let source = Program::file(folder.join("GraderHost.java"));
    let profile = Profile { additions: Default::default(), ..profile.clone() };
    let Ok(Build::Ready(host)) = worker.build(&source, &profile, true) else { return Ok(None) };
    let host = host.command(MAX_MEMORY);
    let Some(own_flag) = class_path_in(&host.words) else { return Ok(None) };
    command.words.extend(JVM_FLAGS.map(OsString::from).into_iter().chain(host.words[own_flag..].iter().cloned()));
    command.words.extend(streams.iter().map(OsString::from).chain(program.into_iter().skip(1)));
    command.readable.extend(host.readable);
    Ok(Some(command))
}
