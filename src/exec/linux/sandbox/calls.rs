//! Builds the seccomp filters that refuse system calls, and says why each call is refused.
//!
//! The filters are installed in the launcher, and the programs inherit them. The first rule that matches a call
//! decides, and a call that matches none is allowed.

use std::ffi::c_long;

use libc::*;

use super::bpf::{ALLOW, Argument, Filter, argument_is, fail_with};
use super::metadata;
use super::settings::Sandbox;
use crate::exec::job::SandboxLevel;

const REFUSE: u32 = fail_with(EPERM);
/// For calls that libraries try first and can do without.
const PRETEND_ABSENT: u32 = fail_with(ENOSYS);

// Missing from the libc crate. The system calls among them have the same number on every architecture.
const MEMFD_SECRET: c_long = 447;
pub const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: u32 = 0x8901;
const SIOCSPGRP: u32 = 0x8902;
const FS_IOC_FSSETXATTR: u32 = 0x401c_5820;

/// The ioctl requests that type into a terminal or change its settings. A program could open the user's by its path.
const TERMINAL_REQUESTS: [Ioctl; 22] = [
    TIOCSTI,
    TIOCLINUX,
    TCSETS,
    TCSETSW,
    TCSETSF,
    TCSETS2,
    TCSETSW2,
    TCSETSF2,
    TCSETA,
    TCSETAW,
    TCSETAF,
    TCXONC,
    TCFLSH,
    TCSBRK,
    TCSBRKP,
    TIOCSWINSZ,
    TIOCSETD,
    TIOCEXCL,
    TIOCSCTTY,
    TIOCSPGRP,
    TIOCCONS,
    TIOCSSOFTCAR,
];

/// The index of the `clone` argument that holds the address of thread-local storage.
const THREAD_STORAGE_ARGUMENT: u32 = if cfg!(target_arch = "x86_64") { 4 } else { 3 };

/// x86-64 has these older system calls in addition to their modern forms, such as `open` besides `openat`.
#[cfg(target_arch = "x86_64")]
pub mod legacy {
    use libc::*;
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const LINK: &[c_long] = &[SYS_link];
    pub const UNLINK: &[c_long] = &[SYS_unlink];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const CHOWN: &[c_long] = &[SYS_chown, SYS_lchown];
    pub const UTIME: &[c_long] = &[SYS_utime, SYS_utimes, SYS_futimesat];
}

#[cfg(not(target_arch = "x86_64"))]
pub mod legacy {
    use libc::c_long;
    pub const LINK: &[c_long] = &[];
    pub const UNLINK: &[c_long] = &[];
    pub const OPEN: &[c_long] = &[];
    pub const FORK: &[c_long] = &[];
    pub const CHMOD: &[c_long] = &[];
    pub const CHOWN: &[c_long] = &[];
    pub const UTIME: &[c_long] = &[];
}

/// The filter is installed once in the launcher, so it must allow everything that the launcher and compilers do.
pub fn for_all_programs(sandbox: &Sandbox) -> Filter {
    let mut filter = Filter::new();
    // Sockets are refused, even to local services. So are datagram pairs, which could still send to a named socket.
    filter.always(&[SYS_socket], fail_with(EACCES));
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        filter.when(SYS_socketpair, Argument { index: 1, mask: 0xf, equals: kind as u32 }, ALLOW);
    }
    filter.always(&[SYS_socketpair], fail_with(EACCES));
    // io_uring opens sockets without making the calls.
    filter.always(&[SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register], PRETEND_ABSENT);
    // These reach into other processes.
    filter.always(&[SYS_ptrace, SYS_process_vm_writev, SYS_pidfd_getfd], REFUSE);
    // Lowering another process's limits can kill it.
    filter.when(SYS_prlimit64, argument_is(0, 0), ALLOW).always(&[SYS_prlimit64], REFUSE);
    // What these store would outlast the run, for the next test to find.
    filter.always(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], REFUSE);
    filter.always(&[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink], REFUSE);
    filter.always(&[SYS_add_key, SYS_request_key, SYS_keyctl], REFUSE);
    filter.always(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SETXATTRAT], fail_with(EOPNOTSUPP));
    filter.always(
        &[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT, FILE_SETATTR],
        fail_with(EOPNOTSUPP),
    );
    // C libraries set a file's times with `utimensat`, which the launcher checks (see `metadata.rs`).
    filter.always(legacy::UTIME, REFUSE);
    // This call opens a file without a path that Landlock could check.
    filter.always(&[SYS_open_by_handle_at], REFUSE);
    // Memory that is held in such a file counts toward no process, and cannot be swapped out.
    filter.always(&[MEMFD_SECRET], PRETEND_ABSENT);
    // The two `FS_IOC` requests are refused because they change a file's flags through a read-only descriptor.
    let terminal_requests = TERMINAL_REQUESTS.map(|request| request as u32);
    for request in terminal_requests.into_iter().chain([FS_IOC_SETFLAGS as u32, FS_IOC_FSSETXATTR]) {
        filter.when(SYS_ioctl, argument_is(1, request), REFUSE);
    }
    if (1..3).contains(&sandbox.layers.landlock_abi) {
        refuse_truncation(&mut filter);
    }
    if !sandbox.layers.landlock_covers_signals() {
        // A program could have SIGIO sent to any process by making it a descriptor's owner, and a filter cannot see
        // which process a pidfd refers to.
        for command in [F_SETOWN, F_SETOWN_EX] {
            filter.when(SYS_fcntl, argument_is(1, command as u32), REFUSE);
        }
        for request in [FIOSETOWN, SIOCSPGRP] {
            filter.when(SYS_ioctl, argument_is(1, request), REFUSE);
        }
        filter.always(&[SYS_pidfd_send_signal], PRETEND_ABSENT);
    }
    if sandbox.level == SandboxLevel::Strict {
        // Namespaces and these interfaces are large parts of the kernel that no solution needs.
        filter.always(
            &[SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_process_vm_readv],
            REFUSE,
        );
    }
    filter
}

/// Refuses the ways to empty a file without opening it for writing, which Landlock allows before its third ABI version.
fn refuse_truncation(filter: &mut Filter) {
    // Each call is paired with the index of its flags argument.
    let opens = legacy::OPEN.iter().map(|&call| (call, 1)).chain([(SYS_openat, 2)]);
    for (call, index) in opens {
        for mode in [O_RDONLY, O_ACCMODE] {
            filter.when(
                call,
                Argument { index, mask: (O_ACCMODE | O_TRUNC) as u32, equals: (mode | O_TRUNC) as u32 },
                fail_with(EACCES),
            );
        }
    }
    // The flags of openat2 are behind a pointer, where a filter cannot look.
    filter.always(&[SYS_truncate], fail_with(EACCES)).always(&[SYS_openat2], PRETEND_ABSENT);
}

/// Builds the filter that the strict sandbox adds for everything but compilers.
///
/// The kernel takes as long to compile a filter as to start a small program, so this one too is installed once, in a
/// launcher. The filter forbids new processes, so the launcher's own `clone` gets past it by carrying `key` in an
/// otherwise unused argument. Programs cannot learn the key: `execve` clears the registers, and Landlock keeps them
/// from reading the launcher's memory and system calls in /proc.
pub fn for_strict_programs(key: u64) -> Filter {
    let mut filter = Filter::new();
    filter.allow_with_key(SYS_clone, THREAD_STORAGE_ARGUMENT, key);
    // Threads are allowed, but processes are not. A filter cannot read the flags of clone3, which are behind a pointer,
    // so that call is made to look absent and libc falls back to clone.
    filter.when(SYS_clone, Argument { index: 0, mask: CLONE_THREAD as u32, equals: 0 }, REFUSE);
    filter.always(legacy::FORK, REFUSE).always(&[SYS_clone3], PRETEND_ABSENT);
    metadata::refuse(&mut filter);
    // Memory held in an anonymous file counts toward no process.
    filter.always(&[SYS_memfd_create], PRETEND_ABSENT);
    // These calls could slow other runs down, or watch which files they open.
    for call in [SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr] {
        filter.when(call, argument_is(0, 0), ALLOW).always(&[call], REFUSE);
    }
    filter.always(&[SYS_setpriority, SYS_ioprio_set, SYS_inotify_add_watch, SYS_fanotify_mark], REFUSE);
    filter
}
