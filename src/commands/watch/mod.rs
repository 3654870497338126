//! Runs the same command again each time a file is saved, for `--watch`.
//!
//! Each run of the command is a round. A save during a round makes it stale, which cancels its work and starts the next
//! round. What failed in one round is tried first in the next.

pub mod dependencies;
pub mod retry;
mod watcher;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use self::watcher::Watcher;
use super::cli::flags::{DebuggingArgs, Format};
use super::cli::{Console, ExitStatus};
use crate::base::{Diagnostics, Error, Level, Result, cancel, files};
use crate::compile::KeepingWarm;
use crate::events::json::SCHEMA_VERSION;
use crate::events::{Event, Reporter};
use crate::judge::environment::Environment;
use crate::judge::schedule::Submission;
use crate::model::Counterexample;
use crate::report::terminal;

#[derive(Default)]
pub struct WatchState<'a> {
    /// `None` without `--watch`, when there is only one round.
    pub watcher: Option<&'a Watcher>,
    /// The name of the test that failed last, by a problem's id and a submission's name.
    pub failed_tests: HashMap<(String, String), String>,
    /// The failing input that `grader stress` found last.
    pub counterexample: Option<Counterexample>,
}

impl WatchState<'_> {
    pub fn watch_dependencies(&self, environment: &Environment<'_>, submissions: &[Submission]) {
        if let Some(watcher) = self.watcher {
            watcher.add(dependencies::of(environment, submissions));
        }
    }
}

/// Runs `round` once, or under `--watch` again after each save until the user interrupts. `paths_to_watch` returns the
/// paths that are watched even if a round fails before it has found its dependencies.
pub fn repeat(
    args: &DebuggingArgs,
    console: &Console<'_>,
    paths_to_watch: impl Fn() -> Vec<PathBuf>,
    round: impl Fn(&Console<'_>, &mut WatchState<'_>) -> Result<ExitStatus>,
) -> Result<ExitStatus> {
    let round = |console: &Console<'_>, watch_state: &mut WatchState<'_>| {
        console.report(Event::Start { schema: SCHEMA_VERSION });
        round(console, watch_state)
    };
    if !args.watch {
        return round(console, &mut WatchState::default());
    }
    let reports = console.take_reports();
    let watcher = Watcher::new(reports.iter().map(|(file, _)| files::absolute(file)).collect());
    let mut watch_state = WatchState { watcher: Some(&watcher), ..WatchState::default() };
    let keeping_warm = KeepingWarm::start();
    while !cancel::interrupted() {
        watcher.add(paths_to_watch().iter().map(|path| files::absolute(path)));
        cancel::set_stale(false);
        let (diagnostics, stop_watching) = (Diagnostics::default(), AtomicBool::new(false));
        let console = Console::new(console.args, &diagnostics);
        console.add_reports(reports.clone());
        console.clear_screen();
        std::thread::scope(|scope| {
            // Without this, a panic in the round would wait for the thread below, and so for the next save.
            let _stop_on_panic = SetOnDrop(&stop_watching);
            let watcher_thread = scope.spawn(|| {
                watcher.wait(|| cancel::interrupted() || stop_watching.load(Ordering::Relaxed));
                cancel::set_stale(true);
            });
            let outcome = round(&console, &mut watch_state);
            console.end_progress();
            if !cancel::is_stale() && !cancel::interrupted() {
                console.finish(outcome);
                let errors = diagnostics.since(0).into_iter().filter(|diagnostic| diagnostic.level == Level::Error);
                watcher.add(errors.filter_map(|diagnostic| diagnostic.file).flat_map(paths_near));
                console.show(terminal::waiting);
                keeping_warm.use_idle_time();
            } else if console.args.format == Format::Jsonl {
                // Each `start` is followed by an `end`.
                console.finish(outcome);
            }
            // Waits for the next save, or for Ctrl-C.
            let _ = watcher_thread.join();
        });
        watcher.settle();
    }
    cancel::set_stale(false);
    console.suppress_final_output();
    Err(Error::Cancelled)
}

/// The user may fix an error in `file` by editing it, or by adding a file nearby.
fn paths_near(file: PathBuf) -> [PathBuf; 3] {
    let folder = if file.is_dir() { &file } else { files::parent(&file) };
    [folder.join("tests"), folder.to_owned(), file.clone()]
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
