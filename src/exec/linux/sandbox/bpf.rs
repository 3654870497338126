//! Assembles seccomp filters, which are BPF programs that decide whether a system call is allowed.
//!
//! The `seccompiler` crate lacks three things that the sandbox needs: a different action for each call, a check for the
//! call numbers of the x32 ABI, and a listener, which is a descriptor through which another process decides on calls.

use std::ffi::{c_long, c_ulong};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, sock_filter};

/// The kernel's `AUDIT_ARCH_*` value for this machine, or `None` if the filters do not support it.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};
const FIRST_X32_CALL: u32 = 0x4000_0000;
/// Three offsets in `struct seccomp_data`, which describes a call to the filter.
const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

pub const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;

pub const fn fail_with(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// Matches if the call's argument at `index`, masked with `mask`, is `equals`. Only the low 32 bits are compared, since
/// the kernel ignores the rest in most of the arguments that are tested.
#[derive(Clone, Copy)]
pub struct Argument {
    pub index: u32,
    pub mask: u32,
    pub equals: u32,
}

pub const fn argument_is(index: u32, equals: u32) -> Argument {
    Argument { index, mask: u32::MAX, equals }
}

/// A list of rules. The first rule that matches decides, and a call that matches none is allowed.
#[derive(Clone)]
pub struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn new() -> Self {
        let mut code = Vec::with_capacity(256);
        // Calls of another architecture are refused, because their numbers would match the wrong rules.
        code.extend([
            load(ARCHITECTURE_OFFSET),
            jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 0, 2),
            load(NUMBER_OFFSET),
            jump(BPF_JGE, FIRST_X32_CALL, 0, 1),
            statement(BPF_RET, fail_with(libc::ENOSYS)),
            statement(BPF_RET, ALLOW),
        ]);
        Self(code)
    }

    pub fn always(&mut self, calls: &[c_long], action: u32) -> &mut Self {
        for &call in calls {
            self.add([jump(BPF_JEQ, call as u32, 0, 1), statement(BPF_RET, action)]);
        }
        self
    }

    pub fn when(&mut self, call: c_long, argument: Argument, action: u32) -> &mut Self {
        self.add([
            jump(BPF_JEQ, call as u32, 0, 5),
            load(ARGUMENTS_OFFSET + 8 * argument.index),
            statement(BPF_ALU | BPF_AND, argument.mask),
            jump(BPF_JEQ, argument.equals, 0, 1),
            statement(BPF_RET, action),
            load(NUMBER_OFFSET),
        ])
    }

    pub fn when_both(&mut self, call: c_long, [first, second]: [Argument; 2], action: u32) -> &mut Self {
        self.add([
            jump(BPF_JEQ, call as u32, 0, 8),
            load(ARGUMENTS_OFFSET + 8 * first.index),
            statement(BPF_ALU | BPF_AND, first.mask),
            jump(BPF_JEQ, first.equals, 0, 4),
            load(ARGUMENTS_OFFSET + 8 * second.index),
            statement(BPF_ALU | BPF_AND, second.mask),
            jump(BPF_JEQ, second.equals, 0, 1),
            statement(BPF_RET, action),
            load(NUMBER_OFFSET),
        ])
    }

    /// Allows a call if all 64 bits of an argument are `key`.
    pub fn allow_with_key(&mut self, call: c_long, index: u32, key: u64) -> &mut Self {
        self.add([
            jump(BPF_JEQ, call as u32, 0, 6),
            load(ARGUMENTS_OFFSET + 8 * index),
            jump(BPF_JEQ, key as u32, 0, 3),
            load(ARGUMENTS_OFFSET + 8 * index + 4),
            jump(BPF_JEQ, (key >> 32) as u32, 0, 1),
            statement(BPF_RET, ALLOW),
            load(NUMBER_OFFSET),
        ])
    }

    /// Each rule expects the call number in the accumulator, and must leave it there for the next.
    fn add<const N: usize>(&mut self, rule: [sock_filter; N]) -> &mut Self {
        let before_final_allow = self.0.len() - 1;
        self.0.splice(before_final_allow..before_final_allow, rule);
        self
    }

    /// Fills in a value that was unknown when the filter was built. It does not allocate.
    pub fn replace(&mut self, placeholder: u32, value: u32) {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == placeholder) {
            instruction.k = value;
        }
    }

    pub fn install(&self) -> io::Result<()> {
        self.install_with(0).map(drop)
    }

    /// Fails if a filter that is already in force has a listener, since there can be only one.
    pub fn install_with_listener(&self) -> io::Result<OwnedFd> {
        let listener = self.install_with(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
        Ok(unsafe { OwnedFd::from_raw_fd(listener) })
    }

    fn install_with(&self, flags: c_ulong) -> io::Result<i32> {
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        // Without SPEC_ALLOW, older kernels turn on a mitigation that slows the program being timed.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the kernel only reads the program, which outlives the call.
        match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) } {
            ..0 => Err(io::Error::last_os_error()),
            result => Ok(result as i32),
        }
    }
}

pub fn is_available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the kernel only reads `action`.
    ARCHITECTURE.is_some()
        && unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) } == 0
}

const fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: (code | BPF_K) as u16, jt: 0, jf: 0, k }
}

const fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

const fn jump(test: u32, k: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter { jt: skip_if_true, jf: skip_if_false, ..statement(BPF_JMP | test, k) }
}
