//! Starts programs, and has a thread watch each of them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use tempfile::TempDir;

use super::Sandbox;
use super::system::Spawner;
use super::watchdog::{ErrorReader, Request, Watchdog};
use crate::base::{Cancel, Context, Error, Result, files, platform, sync};
use crate::exec::{Command, Interference, Job, Kill, Outcome};

const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// The executable and the build folder, since many programs share an interpreter.
type ProgramId = (OsString, Option<OsString>);

/// The programs that this grader has run to their end, so that their next start is not their first.
static STARTED_BEFORE: Mutex<BTreeSet<ProgramId>> = Mutex::new(BTreeSet::new());

/// Runs one program at a time, and owns a scratch folder for the programs to work in.
pub struct Runner {
    spawner: Spawner,
    current: Option<CurrentRun>,
    root_folder: TempDir,
}

struct CurrentRun {
    program: ProgramId,
    is_first_start: bool,
    requests: mpsc::Sender<Request>,
    /// The watching thread puts the outcome here, and then wakes the thread that started the run.
    outcome: Arc<Mutex<Option<Result<Outcome>>>>,
}

impl Runner {
    /// There is nothing worth starting early on these systems.
    pub fn start_launcher_early(_favours_speed: bool) {}

    /// `root_folder` should be empty.
    pub fn new(_sandbox: &Sandbox, root_folder: TempDir) -> Result<Self> {
        Ok(Self { spawner: Spawner::default(), current: None, root_folder })
    }

    pub fn scratch_folder(&self) -> PathBuf {
        self.root_folder.path().join("scratch")
    }

    /// Returns the folder's path, which is the same on every call.
    pub fn clear_scratch_folder(&mut self) -> Result<PathBuf> {
        let scratch = self.scratch_folder();
        platform::retry_while_in_use(|| files::remove_tree(&scratch).and_then(|()| fs::create_dir(&scratch)))
            .on_path("empty", &scratch)?;
        Ok(scratch)
    }

    /// Starts a program with these standard streams, of which standard error may be left out. `finish` must follow.
    pub(in crate::exec) fn start(&mut self, job: Job<'_>, streams: &[&File]) -> Result<()> {
        let Job { command, kill_limits, folder } = job;
        debug!("running {}", shell_words::join(command.words.iter().map(|word| word.to_string_lossy())));
        for file in command.working_files.iter().map(Path::new) {
            // A file that is already there, such as a checker's input, is not replaced.
            let target = folder.join(file.file_name().unwrap_or_default());
            if target.symlink_metadata().is_err() {
                platform::link_or_copy(file, &target).on_path("write in", folder)?;
            }
        }
        let (error_pipe, own_stderr) = platform::pipe().trying_to("make a pipe")?;
        let stderr = streams.get(2).copied().unwrap_or(&own_stderr);
        // A pipe is not kept, because its reader must see it close.
        let output = Some(streams[1]).filter(|&output| platform::is_regular_file(output)).map(File::try_clone);
        let output = output.transpose().trying_to("watch a program's output")?;
        let command = &with_environment(command, folder);
        let process = self.spawner.spawn(Job { command, ..job }, [streams[0], streams[1], stderr])?;
        drop(own_stderr);
        let ((requests, received), outcome) = (mpsc::channel(), Arc::new(Mutex::new(None)));
        let (folder, slot, waiting) = (folder.to_owned(), outcome.clone(), std::thread::current());
        let watch = move || {
            let result = ErrorReader::start(error_pipe)
                .and_then(|stderr| Watchdog::new(process, kill_limits, folder, output, received).watch(stderr));
            *sync::lock(&slot) = Some(result.trying_to("run a program"));
            waiting.unpark();
        };
        std::thread::Builder::new().spawn(watch).trying_to("start a thread")?;
        let program = (command.words[0].clone(), command.readable.first().cloned());
        let is_first_start = !command.may_fork && !sync::lock(&STARTED_BEFORE).contains(&program);
        self.current = Some(CurrentRun { program, is_first_start, requests, outcome });
        Ok(())
    }

    pub(in crate::exec) fn stop(&self) {
        self.send(Request::Stop);
    }

    /// Asks for `write_end` of the run's input pipe to be closed once the run seems to be waiting for more.
    pub(in crate::exec) fn end_input_when_idle(&self, write_end: File) {
        self.send(Request::EndInputWhenIdle(write_end));
    }

    fn send(&self, request: Request) {
        // If the run has ended, the request no longer matters.
        self.current.iter().zip([request]).for_each(|(run, request)| _ = run.requests.send(request));
    }

    /// Waits for the current run, ending it if `cancel` is set.
    pub(in crate::exec) fn finish(&mut self, cancel: &Cancel) -> Result<Outcome> {
        if Self::first_to_end(&[self], cancel).is_err() {
            self.stop();
        }
        while !self.has_ended() {
            std::thread::park_timeout(CANCEL_CHECK_INTERVAL);
        }
        let run = self.current.take().expect("a run has been started");
        let mut outcome = sync::lock(&run.outcome).take().expect("the run has ended")?;
        let Outcome { exit, kill, usage, .. } = &outcome;
        debug!("{} ended with {exit:?} (killed for: {kill:?}), and used {usage:?}", run.program.0.display());
        if outcome.kill == Some(Kill::Requested) {
            return if cancel.is_set() { Err(Error::Cancelled) } else { Ok(outcome) };
        }
        sync::lock(&STARTED_BEFORE).insert(run.program);
        // A delay costs no CPU time, so it matters only where the wall clock has decided.
        let wall_clock_decided =
            outcome.kill == Some(Kill::Wall) || (outcome.kill == Some(Kill::Cpu) && outcome.unmeasured.cpu);
        if run.is_first_start && wall_clock_decided {
            outcome.interference.get_or_insert(Interference::FirstStart);
        }
        Ok(outcome)
    }

    fn has_ended(&self) -> bool {
        self.current.as_ref().is_none_or(|run| sync::lock(&run.outcome).is_some())
    }

    /// Waits until one of the runs has ended, and returns its runner's index. It fails only if `cancel` is set.
    pub(in crate::exec) fn first_to_end(runners: &[&Self], cancel: &Cancel) -> Result<usize> {
        loop {
            if let Some(index) = runners.iter().position(|runner| runner.has_ended()) {
                return Ok(index);
            }
            cancel.check()?;
            std::thread::park_timeout(CANCEL_CHECK_INTERVAL);
        }
    }
}

/// Adds the variables that every program gets. Those of the command itself come later, and so take precedence.
fn with_environment(command: &Command, folder: &Path) -> Command {
    let mut command = command.clone();
    let folders = platform::FOLDER_VARIABLES.iter().map(|name| (name.into(), folder.into()));
    // A fixed locale keeps the encoding of text and the decimal point the same on every machine.
    command.env.splice(0..0, folders.chain([("LC_ALL".into(), platform::FIXED_LOCALE.into())]));
    command
}
