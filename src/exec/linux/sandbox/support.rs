//! Tells `grader doctor` which parts of the sandbox work on this kernel.

use super::settings::Layers;
use crate::model::Check;

pub fn sandbox_checks() -> Vec<Check> {
    let layers = Layers::detect();
    let has_landlock = layers.landlock_abi > 0;
    let check = |name: &str, ok: bool, detail_if_ok: &str, detail_if_not: &str, fix: &str| Check {
        name: name.to_owned(),
        ok,
        detail: if ok { detail_if_ok } else { detail_if_not }.to_owned(),
        fix: (!ok).then(|| fix.to_owned()),
    };
    let signals_detail = if layers.landlock_covers_signals() {
        "limited to the program's own processes by Landlock"
    } else {
        "limited to the program's own processes by seccomp"
    };
    vec![
        check(
            "Landlock",
            has_landlock,
            &format!("ABI {}: confines files", layers.landlock_abi),
            "programs can read and write whatever you can",
            Layers::LANDLOCK_REMEDY,
        ),
        check(
            "seccomp",
            layers.seccomp,
            "blocks network access",
            "programs can use the network",
            Layers::SECCOMP_REMEDY,
        ),
        check(
            "signals",
            layers.seccomp || layers.landlock_covers_signals(),
            signals_detail,
            "programs can signal your other processes",
            Layers::SECCOMP_REMEDY,
        ),
        check(
            "strict",
            has_landlock && layers.seccomp,
            "available",
            "refused on this kernel",
            "it needs both Landlock and seccomp",
        ),
    ]
}
