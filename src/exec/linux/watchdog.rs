//! Watches a run until its first process exits or it exceeds a cap, then kills its processes and adds up their usage.
//!
//! It runs in the launcher, and meanwhile answers the system calls that the sandbox passes there, which arrive on a
//! descriptor called the listener.

use std::collections::HashMap;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::idle::HeldInput;
use super::job_signals;
use super::pause::PauseMeter;
use super::processes::{self, Process};
use super::protocol::{LauncherRequest, RunOrder};
use super::sandbox::{self, Confiner};
use super::spawn::StartedProgram;
use crate::base::{Size, files};
use crate::exec::Usage;
use crate::exec::capture::{Capture, KEPT_AT_EACH_END};
use crate::exec::job::{KillLimits, Observed};
use crate::exec::outcome::{Exit, Interference, Kill, Outcome};
use crate::exec::shortage::Shortage;
use crate::exec::unix::messages;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const SAMPLES_PER_DISK_CHECK: u32 = 10;
/// On a busy machine the wall cap is extended by the time spent waiting for a core, up to this factor.
const MAX_WALL_CAP_FACTOR: u32 = 10;

#[derive(Default)]
struct Measurements {
    exit: Option<Exit>,
    reaped_cpu: Duration,
    /// The own CPU time of each process id when last seen. It accounts for processes that nobody waits for.
    seen_cpu: HashMap<i32, Duration>,
    peak_memory: Size,
    /// The memory of all processes at the previous sample, or 0 if it was not measured.
    previous_combined_memory: Size,
    mostly_stack: bool,
    /// How long the run has waited for a free core. It is only measured once the wall cap is exceeded.
    starved: Duration,
    samples: u32,
    input_ended: bool,
    was_stopped: bool,
    pauses: PauseMeter,
}

pub fn watch(
    mut program: StartedProgram,
    run: &RunOrder,
    socket: &UnixStream,
    confiner: &mut Confiner,
) -> io::Result<Outcome> {
    let mut measured = Measurements::default();
    let mut capture = Capture::default();
    let kill = wait_for_the_end(&mut program, run, socket, confiner, &mut measured, &mut capture);
    let wall = program.started.elapsed();
    measured.kill_and_reap_all(program.pid);
    while read_stderr(&program, &mut capture) {}
    let exit = measured.exit.ok_or_else(|| io::Error::other("its exit status was lost"))?;
    let kill = kill?;
    let (output_size, stderr) = (output_size(&program), capture.into_bytes());
    // A program can exit with 0 although one of its threads has failed, but its runtime then writes to standard error.
    let may_have_failed = kill.is_none() && (exit != Exit::Code(0) || !stderr.is_empty());
    let cpu = measured.reaped_cpu.max(measured.seen_cpu.values().sum());
    Ok(Outcome {
        exit,
        kill,
        interference: measured.interference(kill, wall, output_size, run.kill_limits),
        shortage: may_have_failed.then(|| Shortage::likely_cause(exit, run.kill_limits, run.folder.as_ref())).flatten(),
        unmeasured: Default::default(),
        was_stopped: measured.was_stopped,
        usage: Usage { cpu, wall, memory: measured.peak_memory },
        mostly_stack: measured.mostly_stack,
        input_ended: measured.input_ended,
        output_size,
        stderr,
    })
}

/// Samples the run's usage, collects its standard error, and answers the grader and the listener. Returns the reason to
/// kill the run, or `None` if it has exited by itself.
fn wait_for_the_end(
    program: &mut StartedProgram,
    run: &RunOrder,
    socket: &UnixStream,
    confiner: &mut Confiner,
    measured: &mut Measurements,
    capture: &mut Capture,
) -> io::Result<Option<Kill>> {
    // A compiler's limits need not be exact, and sampling its many threads would slow it down.
    let interval = if run.command.may_fork { 4 * SAMPLE_INTERVAL } else { SAMPLE_INTERVAL };
    let mut next_sample = interval;
    let mut held_input: Option<HeldInput> = None;
    loop {
        // If there is no listener, the pidfd is polled twice instead. That is harmless, since an exit is handled first.
        let listener = program.listener.as_ref().or(confiner.listener.as_ref());
        let listener_or_pidfd = listener.unwrap_or(&program.pidfd);
        let mut sources = [program.pidfd.as_fd(), socket.as_fd(), program.stderr.as_fd(), listener_or_pidfd.as_fd()]
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let timeout =
            Timespec::try_from(next_sample.saturating_sub(program.started.elapsed())).map_err(io::Error::other)?;
        let wait_started = Instant::now();
        rustix::io::retry_on_intr(|| poll(&mut sources, Some(&timeout)))?;
        measured.pauses.note_wait(wait_started, interval);
        let [exited, grader_message, stderr_output, system_call] = sources.map(|source| source.revents());
        if !exited.is_empty() {
            return Ok(None);
        }
        if !grader_message.is_empty() {
            match messages::receive(socket) {
                Ok((LauncherRequest::EndInputWhenIdle, mut write_end)) => {
                    held_input = write_end.pop().map(HeldInput::new)
                }
                // The grader has either asked for a stop or closed the socket.
                _ => return Ok(Some(Kill::Requested)),
            }
        }
        if !stderr_output.is_empty() {
            read_stderr(program, capture);
        }
        match listener {
            Some(listener) if system_call.contains(PollFlags::IN) => {
                sandbox::answer_request(std::os::fd::AsRawFd::as_raw_fd(listener), confiner, run)
            }
            // Any other event means that the listener has hung up, so it is no longer polled.
            Some(_) if !system_call.is_empty() => program.listener = None,
            _ => {}
        }
        if program.started.elapsed() >= next_sample {
            if let Some(kill) = measured.sample(program, run, confiner) {
                return Ok(Some(kill));
            }
            // Dropping the held write end lets the program see the end of its input.
            if held_input.take_if(HeldInput::is_program_waiting).is_some() {
                measured.input_ended = true;
            }
            next_sample = program.started.elapsed() + interval;
        }
    }
}

/// Reads one buffer. Returns false if there was nothing to read.
fn read_stderr(program: &StartedProgram, capture: &mut Capture) -> bool {
    let mut buffer = [0; KEPT_AT_EACH_END];
    let count = rustix::io::read(&program.stderr, &mut buffer).unwrap_or(0);
    capture.push(&buffer[..count]);
    count > 0
}

fn output_size(program: &StartedProgram) -> Size {
    Size(program.output.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |metadata| metadata.len()))
}

impl Measurements {
    fn interference(
        &self,
        kill: Option<Kill>,
        wall: Duration,
        output_size: Size,
        kill_limits: KillLimits,
    ) -> Option<Interference> {
        match job_signals::take_job_signal() {
            Some(libc::SIGCONT) => return Some(Interference::Paused),
            Some(_) => return Some(Interference::JobSignalled),
            None => {}
        }
        if self.pauses.saw_a_pause() {
            return Some(Interference::Paused);
        }
        if kill == Some(Kill::Wall) && wall.saturating_sub(self.starved) < kill_limits.wall {
            return Some(Interference::Starved);
        }
        Shortage::of_cut_output(output_size, kill_limits).map(Interference::OutputCut)
    }

    /// Measures the run's processes once, and returns the cap that they have exceeded, if any.
    fn sample(&mut self, program: &StartedProgram, run: &RunOrder, confiner: &Confiner) -> Option<Kill> {
        let kill_limits = run.kill_limits;
        let alive = processes::descendants();
        self.samples += 1;
        self.was_stopped |= alive.iter().any(|process| process.is_stopped);
        self.seen_cpu.extend(alive.iter().map(|process| (process.pid, process.own_cpu)));
        self.sample_memory(&alive, kill_limits.memory);
        let cpu = alive
            .iter()
            .map(|process| process.own_cpu + process.reaped_cpu)
            .sum::<Duration>()
            .max(self.seen_cpu.values().sum());
        let wall = program.started.elapsed();
        if wall > kill_limits.wall {
            self.starved = alive.iter().map(Process::time_starved).fold(self.starved, Duration::max);
        }
        let checks_disk = self.samples.is_multiple_of(SAMPLES_PER_DISK_CHECK) && kill_limits.disk.is_some();
        let disk = || Size(files::tree_size(run.folder.as_ref()).0 + confiner.temporary_files.size().0);
        let observed = Observed {
            memory: self.peak_memory,
            output: output_size(program),
            tasks: alive.iter().map(|process| process.threads).sum(),
            cpu,
            is_over_the_wall_cap: wall > self.extended_wall_cap(kill_limits.wall),
            disk: if checks_disk { disk() } else { Size(0) },
        };
        observed.exceeded_cap(kill_limits)
    }

    fn extended_wall_cap(&self, wall_cap: Duration) -> Duration {
        (wall_cap + self.starved).min(wall_cap * MAX_WALL_CAP_FACTOR)
    }

    fn sample_memory(&mut self, alive: &[Process], cap: Size) {
        let Some(largest) = alive.iter().max_by_key(|process| process.resident) else {
            return;
        };
        // The stack is only measured at a new peak that is a sizeable part of the cap.
        if largest.resident > self.peak_memory && largest.resident.0 > cap.0 / 8 {
            self.mostly_stack = largest.stack().0 > largest.resident.0 / 2;
        }
        self.peak_memory = self.peak_memory.max(largest.resident);
        let mut combined = Size(0);
        // The sum of resident memory counts shared pages repeatedly, so it is only an upper bound. Measuring the exact
        // sum stalls the processes, so that is skipped if it could hardly matter.
        let resident_sum = alive.iter().map(|process| process.resident.0).sum::<u64>();
        let may_raise_peak = resident_sum > self.peak_memory.0 + self.peak_memory.0 / 32;
        let may_exceed_cap = resident_sum > cap.0 && alive.len() > 1;
        if may_raise_peak || may_exceed_cap {
            combined = Size(alive.iter().map(|process| process.proportional_memory().0).sum());
        }
        // During vfork, two processes briefly show the same memory. So a sum only counts if it lasts for two samples.
        self.peak_memory = self.peak_memory.max(combined.min(self.previous_combined_memory));
        self.previous_combined_memory = combined;
    }

    fn kill_and_reap_all(&mut self, first: Pid) {
        // The first process has not been reaped yet, so its id cannot have been reused.
        let _ = kill_process_group(first, Signal::KILL);
        let _ = self.reap(first.as_raw_pid(), 0, first);
        while let Ok(reaped) = self.reap(-1, libc::WNOHANG, first) {
            if !reaped {
                for pid in processes::descendants().iter().filter_map(|process| Pid::from_raw(process.pid)) {
                    let _ = kill_process(pid, Signal::KILL);
                }
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }

    /// Waits for the child `wait_for`, or for any child if that is -1, and records its usage. Returns whether a child
    /// was reaped, and fails when there is none left.
    fn reap(&mut self, wait_for: i32, flags: i32, first: Pid) -> io::Result<bool> {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
        let (pid, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(wait_for, &mut status, flags | libc::__WALL, &mut usage), usage)
        };
        if pid < 0 {
            return Err(io::Error::last_os_error());
        }
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
        self.peak_memory = self.peak_memory.max(Size::kib(usage.ru_maxrss as u64));
        if pid == first.as_raw_pid() {
            self.exit.get_or_insert(Exit::of_status(status));
        }
        Ok(pid > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn starved_for(seconds: u32) -> Measurements {
        Measurements { starved: SECOND * seconds, ..Measurements::default() }
    }

    #[test]
    fn waiting_for_a_core_extends_the_wall_cap_up_to_a_bound() {
        let wall_caps = [0, 3, 100].map(|seconds| starved_for(seconds).extended_wall_cap(SECOND));
        assert_eq!(wall_caps, [SECOND, SECOND * 4, SECOND * MAX_WALL_CAP_FACTOR]);
    }

    #[test]
    fn a_timeout_is_the_machines_fault_only_if_the_program_never_had_its_time() {
        let kill_limits =
            KillLimits { cpu: SECOND, wall: SECOND * 2, memory: Size::mib(64), file_size: Size(1), disk: None };
        let after_20_seconds =
            |starved, kill| starved_for(starved).interference(kill, SECOND * 20, Size(0), kill_limits);
        assert_eq!(after_20_seconds(19, Some(Kill::Wall)), Some(Interference::Starved));
        assert_eq!(after_20_seconds(17, Some(Kill::Wall)), None);
        assert_eq!(after_20_seconds(19, Some(Kill::Cpu)), None);
    }
}
