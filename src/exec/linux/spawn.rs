//! Starts one program from the launcher, in the manner of `vfork`.
//!
//! The child borrows the launcher's memory and descriptor table until it executes, which is much cheaper than copying
//! them. Everything that it needs is prepared first, and it makes only system calls.

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;
use std::time::Instant;

use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions, setrlimit};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::launcher_memory::CodePages;
use super::protocol::{LaunchError, RunOrder};
use super::sandbox::Confinement;
use crate::base::Size;

const CHILD_STACK_WORDS: usize = 8 * 1024;
const TIGHT_MEMORY_CAP: Size = Size::mib(16);

/// Keeps the stack on which each child runs until it calls `execve`.
pub struct Spawner<'a> {
    code: &'a CodePages,
    stack: Vec<u128>,
    dev_null: File,
    /// One pipe serves every run, since making one is a noticeable part of a tiny run. It is emptied once a run's
    /// processes are gone. With the write end held here, the launcher is not woken when a program closes its own.
    stderr: Rc<OwnedFd>,
    stderr_writer: OwnedFd,
}

pub struct StartedProgram {
    pub pid: Pid,
    /// Becomes readable when the process exits.
    pub pidfd: OwnedFd,
    pub started: Instant,
    /// Standard output, if that is a file. A pipe is not kept, because its reader must see it close.
    pub output: Option<File>,
    pub stderr: Rc<OwnedFd>,
    /// seccomp passes some of the program's system calls to the launcher through this descriptor. It is only set on
    /// kernels that need a separate filter for each run.
    pub listener: Option<OwnedFd>,
}

/// All that the child needs before `execve`. It is prepared in advance because the child must not allocate.
struct ChildSetup {
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    folder: CString,
    limits: [(Resource, Rlimit); 2],
    confinement: Confinement,
    /// The child reports a failure through this field and the next, since it shares the launcher's memory.
    setup_error: Option<io::Error>,
    exec_errno: Option<i32>,
}

impl<'a> Spawner<'a> {
    pub fn new(code: &'a CodePages) -> io::Result<Self> {
        let (stderr, stderr_writer) = pipe_with(PipeFlags::CLOEXEC)?;
        rustix::io::ioctl_fionbio(&stderr, true)?;
        let dev_null = File::open("/dev/null")?;
        let spawner = Self { code, stack: vec![0; CHILD_STACK_WORDS], dev_null, stderr: stderr.into(), stderr_writer };
        set_standard_streams(&spawner.dev_null, &spawner.dev_null, &spawner.dev_null)?;
        Ok(spawner)
    }

    pub fn spawn(
        &mut self,
        run: &RunOrder,
        confinement: Confinement,
        stdin: OwnedFd,
        stdout: OwnedFd,
        given_stderr: Option<OwnedFd>,
    ) -> Result<StartedProgram, LaunchError> {
        let words = run.command.words.iter().map(|word| c_string(word)).collect::<io::Result<Vec<_>>>()?;
        let mut setup = ChildSetup {
            argv: null_terminated_pointers(&words),
            envp: null_terminated_pointers(&confinement.environment),
            folder: c_string(&run.folder)?,
            limits: crate::exec::unix::resource_limits(&run.command, run.kill_limits),
            confinement,
            setup_error: None,
            exec_errno: None,
        };
        // The previous program may have made the pipe non-blocking, as Node.js does.
        rustix::fs::fcntl_setfl(&self.stderr_writer, rustix::fs::OFlags::empty()).map_err(io::Error::from)?;
        // The child inherits the launcher's standard streams, so they are redirected while it starts.
        set_standard_streams(&stdin, &stdout, given_stderr.as_ref().unwrap_or(&self.stderr_writer))?;
        // Each run brings in pages of the launcher's code, and very many if that is not optimised. Dropping them takes
        // time, so it is done only where they could decide a verdict.
        if cfg!(debug_assertions) || run.kill_limits.memory <= TIGHT_MEMORY_CAP {
            self.code.release();
        }
        let started = Instant::now();
        let cloned = self.clone_child(&mut setup);
        set_standard_streams(&self.dev_null, &self.dev_null, &self.dev_null)?;
        let (pid, pidfd) = cloned?;
        let listener = setup.confinement.take_listener();
        let failure = setup.setup_error.map(LaunchError::from).or(setup.exec_errno.map(LaunchError::NotStarted));
        if let Some(failure) = failure {
            let _ = rustix::process::waitpid(Some(pid), WaitOptions::empty());
            return Err(failure);
        }
        let output = Some(File::from(stdout)).filter(|file| file.metadata().is_ok_and(|metadata| metadata.is_file()));
        Ok(StartedProgram { pid, pidfd, started, output, stderr: self.stderr.clone(), listener })
    }

    /// Starts the child, and returns its id and pidfd once it has called `execve` or failed.
    fn clone_child(&mut self, setup: &mut ChildSetup) -> io::Result<(Pid, OwnedFd)> {
        let sharing = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES;
        // musl's `clone` passes its last two arguments on only with CLONE_CHILD_SETTID.
        let flags = sharing | libc::CLONE_PIDFD | libc::CLONE_CHILD_SETTID | libc::SIGCHLD;
        let (mut pidfd, mut child_id): (c_int, c_int) = (-1, 0);
        let stack_top = self.stack.as_mut_ptr_range().end;
        // The strict sandbox refuses `clone` without this secret key (see `sandbox/calls.rs`). It is passed as the
        // thread-local storage argument, which the kernel ignores without CLONE_SETTLS.
        let key = setup.confinement.clone_key;
        // SAFETY: CLONE_VFORK suspends this process, which has one thread, until the child has
        // executed or exited, so the child alone uses `setup` and the stack meanwhile.
        let pid = unsafe {
            let setup = (&raw mut *setup).cast();
            libc::clone(child_main, stack_top.cast(), flags, setup, &raw mut pidfd, key, &raw mut child_id)
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        if pidfd < 0 {
            let _ = rustix::process::kill_process(pid, Signal::KILL);
            return Err(io::Error::other("the grader needs Linux 5.3 or later"));
        }
        // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
        Ok((pid, unsafe { OwnedFd::from_raw_fd(pidfd) }))
    }
}

extern "C" fn child_main(setup: *mut c_void) -> c_int {
    // SAFETY: `clone_child` passes a live `ChildSetup` that it does not touch while the child runs.
    let setup = unsafe { &mut *setup.cast::<ChildSetup>() };
    match set_up_child(setup) {
        Err(error) => setup.setup_error = Some(error),
        Ok(()) => {
            // SAFETY: both lists end in a null pointer, and their strings outlive the call.
            unsafe { libc::execve(setup.argv[0], setup.argv.as_ptr(), setup.envp.as_ptr()) };
            setup.exec_errno = io::Error::last_os_error().raw_os_error();
        }
    }
    127
}

fn set_up_child(setup: &mut ChildSetup) -> io::Result<()> {
    rustix::process::setsid()?;
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    rustix::process::chdir(setup.folder.as_c_str())?;
    for (resource, limit) in setup.limits {
        setrlimit(resource, limit)?;
    }
    // SAFETY: the set is initialised by `sigemptyset`.
    unsafe {
        let mut no_signals = std::mem::zeroed();
        libc::sigemptyset(&mut no_signals);
        libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut());
    }
    setup.confinement.enter()
}

fn set_standard_streams(stdin: impl AsFd, stdout: impl AsFd, stderr: impl AsFd) -> io::Result<()> {
    Ok(dup2_stdin(stdin).and(dup2_stdout(stdout)).and(dup2_stderr(stderr))?)
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    Ok(CString::new(text.as_bytes())?)
}

fn null_terminated_pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
