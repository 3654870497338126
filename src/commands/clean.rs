//! `grader clean` empties the cache.

use super::cli::{Console, ExitStatus};
use crate::base::{Cache, Cancel, Diagnostic, Result, files};
use crate::report::json::Body;

pub fn execute(console: &Console<'_>) -> Result<ExitStatus> {
    let cache = Cache::open(Cache::DEFAULT_SIZE_CAP)?;
    let freed = cache.empty(&Cancel::default(), || {
        console.diagnostics.push(Diagnostic::note("waiting for another grader to finish with the cache"));
        console.show_diagnostics();
    })?;
    console.say(&format!("Removed {freed} from {}.", files::display_path(cache.root())));
    console.show_json(|| Body::Clean { removed_bytes: freed.0 });
    Ok(ExitStatus::AsExpected)
}
