//! Checks that limits are measured rightly on this machine, by running built-in programs whose usage is known.

use std::time::Duration;

use super::{RunLimits, TestData, Worker};
use crate::base::units::show_time;
use crate::base::{Result, Size};
use crate::compile;
use crate::exec::Outcome;
use crate::model::{Check, FileIo, Role, Verdict};

const WORK: Duration = Duration::from_millis(200);
/// Windows counts CPU time in steps of 16 ms, and a program takes a little more to end.
const TIME_ERROR: Duration = Duration::from_millis(50);
const MEMORY: Size = Size::mib(64);
/// The program's own code takes some memory too.
const MEMORY_OVERHEAD: Size = Size::mib(32);
const GENEROUS: RunLimits = RunLimits { time: Duration::from_secs(5), memory: Size::mib(256), output: Size::mib(1) };
const DISTRUST: &str = "do not trust this kind of verdict on this machine";

pub fn check_measurements(worker: &mut Worker<'_>) -> Result<Vec<Check>> {
    let mut checks = vec![cpu_time(worker)?, memory(worker)?];
    let little_time = RunLimits { time: Duration::from_millis(50), ..GENEROUS };
    let little_memory = RunLimits { memory: Size::mib(48), ..GENEROUS };
    let too_many_kib = GENEROUS.output.in_kib() * 2;
    let failures: [(&str, &str, &[u64], RunLimits, Verdict); 4] = [
        ("time limit", "spin", &[3000], little_time, Verdict::Tle),
        ("memory limit", "fill", &[MEMORY.in_mib(), 3000], little_memory, Verdict::Mle),
        ("output limit", "print", &[too_many_kib], GENEROUS, Verdict::Ole),
        ("crash", "abort", &[], GENEROUS, Verdict::Re),
    ];
    for (name, program, args, limits, expected) in failures {
        let fault = limits.fault(&run(worker, program, args, limits)?, None);
        let detail = match &fault {
            Some(fault) if fault.verdict == expected => format!("{expected}: {}", fault.message),
            Some(fault) => format!("expected {expected}, but got {}: {}", fault.verdict, fault.message),
            None => format!("expected {expected}, but the program passed"),
        };
        checks.push(check(name, fault.is_some_and(|fault| fault.verdict == expected), detail, DISTRUST));
    }
    Ok(checks)
}

fn cpu_time(worker: &mut Worker<'_>) -> Result<Check> {
    let milliseconds = [WORK.as_millis() as u64];
    let (working, sleeping) =
        (run(worker, "spin", &milliseconds, GENEROUS)?, run(worker, "sleep", &milliseconds, GENEROUS)?);
    let [work, worked, slept] = [WORK, working.usage.cpu, sleeping.usage.cpu].map(show_time);
    let detail = format!("{work} of work counts as {worked}, and as much sleep as {slept}");
    if working.unmeasured.cpu {
        let fix = "wall-clock time is judged instead, which is stricter when a program waits or the machine is busy";
        return Ok(check("CPU time", false, format!("not reported here: {detail}"), fix));
    }
    let is_right = working.usage.cpu.abs_diff(WORK) <= TIME_ERROR && sleeping.usage.cpu < WORK / 2;
    Ok(check("CPU time", is_right, detail, DISTRUST))
}

fn memory(worker: &mut Worker<'_>) -> Result<Check> {
    let brief = run(worker, "fill", &[MEMORY.in_mib(), 0], GENEROUS)?;
    if brief.unmeasured.peak_memory {
        let held = run(worker, "fill", &[MEMORY.in_mib(), WORK.as_millis() as u64], GENEROUS)?.usage.memory;
        let detail = format!("the peak is not reported here: {MEMORY}, held for a while, counts as {held}");
        return Ok(check("memory", false, detail, "memory is sampled instead, so a brief peak can be missed"));
    }
    let measured = brief.usage.memory;
    let is_right = (MEMORY.0..=MEMORY.0 + MEMORY_OVERHEAD.0).contains(&measured.0);
    Ok(check("memory", is_right, format!("a program that fills {MEMORY} counts as {measured}"), DISTRUST))
}

fn run(worker: &mut Worker<'_>, program: &str, args: &[u64], limits: RunLimits) -> Result<Outcome> {
    let args: Vec<String> = args.iter().map(u64::to_string).collect();
    let command = compile::built_in(Role::SelfCheck, program).command_with(&args, limits.memory);
    Ok(worker.run(&command, &TestData::empty(), &FileIo::default(), limits, &worker.engine.cancel)?.0)
}

fn check(name: &str, ok: bool, detail: String, fix: &str) -> Check {
    Check { name: name.to_owned(), ok, detail, fix: (!ok).then(|| fix.to_owned()) }
}
