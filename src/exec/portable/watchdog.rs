//! Watches a run until its first process exits or it exceeds a cap, then kills its processes and adds up their usage.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::Sample;
use super::system::Process;
use crate::base::{Size, files, sync};
use crate::exec::capture::{Capture, KEPT_AT_EACH_END};
use crate::exec::job::Observed;
use crate::exec::outcome::Unmeasured;
use crate::exec::{Exit, Interference, Kill, KillLimits, Outcome, Shortage, Usage};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const SAMPLES_PER_DISK_CHECK: u32 = 10;
/// If this much time passes between two samples, the grader was stopped or the machine slept.
const PAUSE: Duration = Duration::from_secs(1);
/// A program whose CPU time has not grown for this long is taken to be waiting for something.
const IDLE_TIME: Duration = Duration::from_millis(300);
/// These systems do not say how long a program has waited for a core. So past its wall cap, it may go on for as long as
/// it gets at least one part in `BUSY_SHARE` of a core, up to `MAX_WALL_CAP_FACTOR` times that cap.
const BUSY_SHARE: u32 = 25;
const MAX_WALL_CAP_FACTOR: u32 = 10;

pub enum Request {
    Stop,
    /// Carries the last write end of the run's input pipe.
    EndInputWhenIdle(File),
}

pub struct Watchdog {
    process: Process,
    limits: KillLimits,
    folder: PathBuf,
    output: Option<File>,
    requests: mpsc::Receiver<Request>,
    started: Instant,
    most: Sample,
    cpu_last_grew: Instant,
    held_input: Option<File>,
    input_ended: bool,
    interference: Option<Interference>,
}

impl Watchdog {
    pub fn new(
        process: Process,
        limits: KillLimits,
        folder: PathBuf,
        output: Option<File>,
        requests: mpsc::Receiver<Request>,
    ) -> Self {
        let (started, most) = (process.started, Sample::default());
        Self {
            process,
            limits,
            folder,
            output,
            requests,
            started,
            most,
            cpu_last_grew: started,
            held_input: None,
            input_ended: false,
            interference: None,
        }
    }

    pub fn watch(mut self, stderr: ErrorReader) -> io::Result<Outcome> {
        let kill = self.wait_for_the_end();
        let wall = self.started.elapsed();
        let (exit, total) = self.process.kill_and_collect()?;
        self.record(total);
        let stderr = stderr.finish();
        let may_have_failed = kill.is_none() && (exit != Exit::Code(0) || !stderr.is_empty());
        Ok(Outcome {
            exit,
            kill,
            usage: Usage { cpu: self.most.cpu.unwrap_or(wall), wall, memory: self.most.memory.unwrap_or_default() },
            unmeasured: Unmeasured { cpu: self.most.cpu.is_none(), peak_memory: total.memory.is_none() },
            interference: self
                .interference
                .or(Shortage::of_cut_output(self.output_size(), self.limits).map(Interference::OutputCut)),
            shortage: may_have_failed.then(|| Shortage::likely_cause(exit, self.limits, &self.folder)).flatten(),
            was_stopped: false,
            mostly_stack: false,
            input_ended: self.input_ended,
            output_size: self.output_size(),
            stderr,
        })
    }

    /// Returns the reason to kill the run, or `None` if it has exited by itself.
    fn wait_for_the_end(&mut self) -> Option<Kill> {
        // The first samples come sooner, so that even a short run has one.
        let mut interval = Duration::from_millis(1);
        for samples in 1_u32.. {
            let last_look = Instant::now();
            let has_exited = self.process.wait(interval);
            if last_look.elapsed() > PAUSE {
                self.interference = Some(Interference::Paused);
            }
            if has_exited {
                break;
            }
            interval = SAMPLE_INTERVAL.min(interval * 2);
            match self.requests.try_recv() {
                Ok(Request::EndInputWhenIdle(write_end)) => {
                    (self.held_input, self.cpu_last_grew) = (Some(write_end), Instant::now())
                }
                Ok(Request::Stop) | Err(mpsc::TryRecvError::Disconnected) => return Some(Kill::Requested),
                Err(mpsc::TryRecvError::Empty) => {}
            }
            let sample = self.process.sample();
            self.record(sample);
            let is_idle = self.cpu_last_grew.elapsed() > IDLE_TIME;
            // Dropping the held write end lets the program see the end of its input.
            self.input_ended |= self.held_input.take_if(|_| is_idle).is_some();
            if let Some(kill) = self.exceeded_cap(is_idle, samples.is_multiple_of(SAMPLES_PER_DISK_CHECK)) {
                return Some(kill);
            }
        }
        None
    }

    fn record(&mut self, sample: Sample) {
        let Sample { cpu, memory, tasks } = self.most;
        if sample.cpu > cpu {
            self.cpu_last_grew = Instant::now();
        }
        self.most =
            Sample { cpu: cpu.max(sample.cpu), memory: memory.max(sample.memory), tasks: tasks.max(sample.tasks) };
    }

    fn exceeded_cap(&mut self, is_idle: bool, checks_disk: bool) -> Option<Kill> {
        let (limits, wall) = (self.limits, self.started.elapsed());
        let is_short_of_a_core = !is_idle && self.most.cpu.is_some_and(|cpu| cpu > wall / BUSY_SHARE);
        if is_short_of_a_core && wall > limits.wall * MAX_WALL_CAP_FACTOR {
            self.interference = Some(Interference::Starved);
            return Some(Kill::Wall);
        }
        // A run with no wall cap may be waiting for its user, so the wall clock cannot stand in for its CPU time.
        let cpu = self.most.cpu.or((limits.wall < KillLimits::ENDLESS).then_some(wall));
        let observed = Observed {
            memory: self.most.memory.unwrap_or_default(),
            output: self.output_size(),
            tasks: self.most.tasks,
            cpu: cpu.unwrap_or_default(),
            is_over_the_wall_cap: wall > limits.wall && !is_short_of_a_core,
            disk: if checks_disk && limits.disk.is_some() { files::tree_size(&self.folder) } else { Size(0) },
        };
        observed.exceeded_cap(limits)
    }

    fn output_size(&self) -> Size {
        Size(self.output.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |metadata| metadata.len()))
    }
}

/// Collects a program's standard error on a thread of its own, so that the program never has to wait.
pub struct ErrorReader {
    capture: Arc<Mutex<Capture>>,
    /// Disconnects when the pipe has been read to its end.
    until_closed: mpsc::Receiver<()>,
}

impl ErrorReader {
    /// A process that has escaped the run may keep the pipe open, so its end is awaited only this long.
    const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

    pub fn start(mut pipe: File) -> io::Result<Self> {
        let (capture, (is_open, until_closed)) = (Arc::<Mutex<Capture>>::default(), mpsc::channel::<()>());
        let shared = capture.clone();
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; KEPT_AT_EACH_END];
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                sync::lock(&shared).push(&buffer[..count]);
            }
            drop(is_open);
        })?;
        Ok(Self { capture, until_closed })
    }

    fn finish(self) -> Vec<u8> {
        let _ = self.until_closed.recv_timeout(Self::TIME_TO_CLOSE);
        std::mem::take(&mut *sync::lock(&self.capture)).into_bytes()
    }
}
