//! Interprets exit statuses. Windows has no signals: a program that crashes exits with a status such as 0xC0000005,
//! which is kept as an `Exit::Signal`.

use crate::exec::Exit;

const NO_MEMORY: u32 = 0xC000_0017;
const ILLEGAL_INSTRUCTION: u32 = 0xC000_001D;
const CONTROL_C_EXIT: u32 = 0xC000_013A;
/// Microsoft's older C library, which MinGW may use, exits with this status on `abort`.
const OLD_ABORT_STATUS: i32 = 3;

const MEANINGS: [(u32, &str); 17] = [
    (0x4000_0015, "aborted"),
    (0x8000_0003, "breakpoint or trap"),
    (0xC000_0005, "invalid memory access"),
    (NO_MEMORY, "the system had no memory for it"),
    (
        ILLEGAL_INSTRUCTION,
        "illegal instruction, often from a missing return, or from an error that --sanitize has caught",
    ),
    (0xC000_008E, "floating-point division by zero"),
    (0xC000_0094, "integer division by zero"),
    (0xC000_0095, "integer overflow in a division"),
    (0xC000_00FD, "stack overflow: the recursion is too deep, or never ends"),
    (0xC000_0135, "a DLL that it needs was not found"),
    (0xC000_0139, "a DLL that it needs is of the wrong version"),
    (CONTROL_C_EXIT, "ended by Ctrl-C, or by the closing of its console"),
    (0xC000_0374, "corrupted heap, often from writing past an array"),
    (0xC000_0409, "aborted"),
    (0xC000_0417, "invalid argument to the C library"),
    (0xE043_4352, "uncaught .NET exception"),
    (0xE06D_7363, "uncaught C++ exception"),
];

impl Exit {
    /// How a program ends when the machine has no memory for it.
    pub const KILLED: Self = Self::Signal(NO_MEMORY as i32);
    pub const ILLEGAL_INSTRUCTION: Self = Self::Signal(ILLEGAL_INSTRUCTION as i32);

    pub(super) fn of_status(status: i32) -> Self {
        // `return -1` gives 0xFFFFFFFF, which is no crash.
        let is_a_crash = status as u32 >> 16 == 0xC000 || meaning_of(status).is_some();
        if is_a_crash { Self::Signal(status) } else { Self::Code(status) }
    }

    /// Runtimes call `abort` after an uncaught exception.
    pub fn may_be_an_abort(self) -> bool {
        matches!(self, Self::Signal(_) | Self::Code(OLD_ABORT_STATUS))
    }

    pub fn may_come_from_outside(self) -> bool {
        self == Self::KILLED || self == Self::Signal(CONTROL_C_EXIT as i32)
    }
}

fn meaning_of(status: i32) -> Option<&'static str> {
    MEANINGS.iter().find(|(known, _)| *known == status as u32).map(|(_, meaning)| *meaning)
}

pub fn describe_signal(status: i32) -> String {
    format!("status {status:#010X} ({})", meaning_of(status).unwrap_or("a crash"))
}
