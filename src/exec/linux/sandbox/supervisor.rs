//! Answers the system calls that seccomp passes to the launcher. The calling thread is blocked until it gets an answer.

use std::os::fd::{AsRawFd, RawFd};
use std::path::{Path, PathBuf};

use super::decision::Decision;
use super::{Confiner, metadata, signals};
use crate::exec::linux::protocol::RunOrder;

pub fn answer_request(listener: RawFd, confiner: &mut Confiner, run: &RunOrder) {
    // SAFETY: all zeros is what the kernel asks for, and it writes one `seccomp_notif`.
    let request = unsafe {
        let mut request: libc::seccomp_notif = std::mem::zeroed();
        if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut request) != 0 {
            return;
        }
        request
    };
    let decision = if signals::CALLS.contains(&request.data.nr.into()) {
        signals::decide(&request.data)
    } else if metadata::changes_metadata(request.data.nr.into()) {
        let own = run.command.writable.iter().chain([&run.folder]).map(Path::new);
        let own: Vec<PathBuf> = own.chain([confiner.temporary_files.folder()]).flat_map(Path::canonicalize).collect();
        metadata::decide(request.pid, &request.data, &own, confiner.key)
    } else {
        confiner.temporary_files.decide(request.pid, &request.data)
    };
    let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags: 0 };
    match decision {
        Decision::Continue => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        Decision::Done => {}
        Decision::Fail(errno) => response.error = -errno,
        Decision::Opened { file, closes_on_exec } => {
            // Copies the launcher's descriptor into the program, whose call then returns the new number.
            let add_descriptor = libc::seccomp_notif_addfd {
                id: request.id,
                flags: 0,
                srcfd: file.as_raw_fd() as u32,
                newfd: 0,
                newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
            };
            // SAFETY: the kernel only reads `add_descriptor`.
            let result = unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const add_descriptor) };
            match result {
                ..0 => response.error = -libc::EACCES,
                descriptor => response.val = descriptor.into(),
            }
        }
    }
    // SAFETY: the kernel only reads the response. It fails harmlessly if the caller has died.
    unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
}
