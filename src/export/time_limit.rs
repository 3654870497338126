//! Makes a package keep the problem's time limit.
//!
//! A legacy package cannot state one for Kattis, which multiplies the time of the slowest accepted solution by a factor
//! and rounds to whole seconds. The time of a quick solution is mostly noise. So the package gets a copy of one that
//! keeps working until it has used a fixed amount of CPU time, and the factor is chosen to fit that.

use std::time::Duration;

use super::{Content, Export, Judge, Package};
use crate::model::Verdict;

/// The product is aimed this far below the limit, so that it gives the limit whether it is rounded or rounded up.
const BELOW_THE_LIMIT: f64 = 0.35;
/// A larger factor would also magnify the time that a program takes to exit.
const MAX_FACTOR: f64 = 8.0;
const PACED_STEM: &str = "submissions/accepted/sets_time_limit";
const EXPLANATION: &str = "This copy waits before it exits, so that the judge derives the intended time limit from it.";

pub struct TimeFactors {
    /// The limit is this many times the slowest accepted solution's time.
    pub accepted_to_limit: f64,
    /// A solution that should time out needs at least this many times the limit. It is `None` if there is none.
    pub limit_to_too_slow: Option<f64>,
}

pub fn preserve(export: &Export<'_>, package: &mut Package, slowest_accepted: Duration) -> TimeFactors {
    let (limit, slowest) = (export.problem.run.limits.time.as_secs_f64(), slowest_accepted.as_secs_f64());
    // Times vary, so a factor is only 80% of what would fit here, and is rounded down to one decimal.
    let with_margin = |ratio: f64, usual: f64| ((8.0 * ratio).floor() / 10.0).clamp(1.0, usual);
    let too_slow = export.judged.iter().map(|(_, result)| result).filter(|result| result.verdict == Verdict::Tle);
    let ratios = too_slow.map(|result| result.peak_usage().unwrap_or_default().cpu.as_secs_f64() / limit);
    let limit_to_too_slow = ratios.reduce(f64::min).map(|ratio| with_margin(ratio, 1.5));
    let is_derived = export.is_legacy() && export.request.judge == Judge::Kattis;
    if !is_derived || limit <= 1.0 {
        let usual = if export.is_legacy() { 5.0 } else { 2.0 };
        return TimeFactors { accepted_to_limit: with_margin(limit / slowest, usual), limit_to_too_slow };
    }
    let aim = limit.ceil() - BELOW_THE_LIMIT;
    let pace = (aim / MAX_FACTOR).max(2.0 * slowest).min(aim).max(slowest);
    let is_paced = add_paced_copy(package, pace);
    if !is_paced {
        export.warn(
            "Kattis will derive its own time limit, which may differ from this problem's",
            "list an accepted solution in one file of C, C++ or Python, or use --format-version 2025-09",
        );
    }
    let factor = aim / if is_paced { pace } else { slowest.max(0.01) };
    TimeFactors { accepted_to_limit: ((100.0 * factor).floor() / 100.0).max(1.0), limit_to_too_slow }
}

/// Returns false if no accepted solution is a single file of C, C++ or Python that can be made to wait.
fn add_paced_copy(package: &mut Package, seconds: f64) -> bool {
    let paced = |(_, path): &(String, String)| {
        let extension = path.strip_prefix("submissions/accepted/")?.rsplit_once('.')?.1;
        let Content::Bytes(source) = package.files.get(path)? else { return None };
        let source = str::from_utf8(source).ok()?;
        let text = match extension {
            // Including <time.h> could clash with the solution's own names.
            "c" | "cpp" | "cc" | "cxx" => format!(
                "// {EXPLANATION}\nextern long cpu_microseconds_(void) __asm__(\"clock\");\n\
                 __attribute__((destructor)) static void wait_(void) {{ while (cpu_microseconds_() < {:.0}) {{}} }}\n\n{source}",
                seconds * 1e6
            ),
            "py" if !source.contains("__future__") => format!(
                "#!/usr/bin/env python3\n# {EXPLANATION}\nimport atexit as atexit_, time as time_\n\
                 atexit_.register(all, iter(lambda: time_.process_time() < {seconds:.3}, False))\n\n{source}"
            ),
            _ => return None,
        };
        Some((format!("{PACED_STEM}.{extension}"), text))
    };
    let copy = package.solutions.iter().filter_map(paced).min_by_key(|(path, _)| path.ends_with(".py"));
    copy.map(|(path, text)| package.add(path, text)).is_some()
}
