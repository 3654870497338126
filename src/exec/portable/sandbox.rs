//! Tells the user that the grader has no sandbox on these systems.

use serde::{Deserialize, Serialize};

use crate::base::Diagnostic;
use crate::exec::{ReadingRules, SandboxLevel};
use crate::model::Check;

const REMEDY: &str = "for other people's code, use the grader on Linux, as in WSL 2 or a virtual machine";
const DANGER: &str = "can read and write your files and use the network";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sandbox {
    pub level: SandboxLevel,
}

impl Sandbox {
    /// The user can do nothing about the warning, so it is not repeated with every command.
    pub const WARNS_ONLY_ONCE: bool = true;

    pub fn new(
        level: SandboxLevel,
        _reading: impl FnOnce() -> ReadingRules,
    ) -> Result<(Self, Option<Diagnostic>), Box<Diagnostic>> {
        let warning = match level {
            SandboxLevel::Off => None,
            SandboxLevel::Guard => Some(
                Diagnostic::warning(format!("there is no sandbox on this system, so judged programs {DANGER}"))
                    .help(format!("the limits still apply, and this is said only once; {REMEDY}")),
            ),
            SandboxLevel::Strict => {
                let help = format!("{REMEDY}; to go on without it, pass --sandbox guard, and programs {DANGER}");
                return Err(Diagnostic::error("the strict sandbox is not available on this system").help(help).into());
            }
        };
        Ok((Self { level }, warning))
    }

    pub fn off() -> Self {
        Self { level: SandboxLevel::Off }
    }

    pub fn confines_files(&self) -> bool {
        false
    }
}

pub fn sandbox_checks() -> Vec<Check> {
    let missing = |name: &str, detail: String, fix| Check { name: name.to_owned(), ok: false, detail, fix };
    vec![
        missing("guard", format!("confines nothing on this system: programs {DANGER}"), None),
        missing("strict", "refused on this system".to_owned(), Some(REMEDY.to_owned())),
    ]
}
