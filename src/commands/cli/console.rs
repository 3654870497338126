//! All that a command prints. Results go to standard output. Progress and diagnostics (errors, warnings and notes) go
//! to standard error, or with `--format jsonl` among the other events.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anstream::AutoStream;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::ExitStatus;
use super::exit_status::{CANNOT_JUDGE_STATUS, INTERRUPTED_STATUS, UNEXPECTED_STATUS};
use super::flags::{Format, OutputArgs, StatementArgs};
use super::progress_bar::ProgressBar;
use crate::base::{Diagnostic, Diagnostics, Error, Level, Result, cancel, platform, reason, sync, text};
use crate::events::{Event, Reporter};
use crate::infer::Statement;
use crate::judge::typed_line;
use crate::model::{ClassFindings, Counterexample};
use crate::report::json::{self, Body, Document};
use crate::report::records::Results;
use crate::report::terminal::{self, Page};
use crate::report::{self, Exporter, Report};
use crate::search::formats::read_statement;

/// For when standard output is not a terminal.
const DEFAULT_WIDTH: usize = 100;
/// Progress may be reported thousands of times a second, so `--format jsonl` prints only some of it.
const TIME_BETWEEN_PROGRESS_LINES: Duration = Duration::from_millis(40);

pub struct Console<'a> {
    pub args: OutputArgs,
    pub diagnostics: &'a Diagnostics,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    diagnostics_shown: usize,
    bar: ProgressBar,
    last_progress_line: Option<Instant>,
    has_a_document: bool,
    /// With `--format jsonl`, the document waits here for the last event.
    document: Option<Box<RawValue>>,
    hides_final_error: bool,
    unwritten_reports: Vec<(PathBuf, Exporter)>,
}

impl Reporter for Console<'_> {
    fn report(&self, event: Event<'_>) {
        match event {
            _ if self.args.format == Format::Jsonl => self.print_event(&event),
            Event::Progress { activity, done, total } => self.show_progress(activity, done as u64, total as u64),
            Event::Search { rounds, elapsed_ms, max_rounds, max_ms } => {
                let by_rounds = (rounds as u64, max_rounds.unwrap_or(rounds) as u64);
                let (done, total) = max_ms.map_or(by_rounds, |max_ms| (elapsed_ms / 1000, max_ms / 1000));
                self.show_progress(&format!("searching: {rounds} rounds"), done, total);
            }
            _ => {}
        }
    }

    fn diagnostics(&self) -> &Diagnostics {
        self.diagnostics
    }
}

impl<'a> Console<'a> {
    pub fn new(args: OutputArgs, diagnostics: &'a Diagnostics) -> Self {
        Self { args, diagnostics, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        sync::lock(&self.state)
    }

    pub fn is_terminal(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// Prints text for people, unless JSON was asked for.
    pub fn show(&self, write: impl FnOnce(&mut Page)) {
        if let Some(page) = self.page(write) {
            let mut out = AutoStream::new(io::stdout(), self.colour());
            self.print(|| out.write_all(page.text().as_bytes()).and_then(|()| out.flush()));
        }
    }

    /// Shows one line in no style.
    pub fn say(&self, line: &str) {
        self.show(|page| page.line([terminal::plain(line)]));
    }

    /// Works like `show`, for a command whose standard output belongs to a program that it runs.
    pub fn show_on_stderr(&self, write: impl FnOnce(&mut Page)) {
        if let Some(page) = self.page(write) {
            let _ = AutoStream::new(io::stderr(), self.colour()).write_all(page.text().as_bytes());
        }
    }

    fn page(&self, write: impl FnOnce(&mut Page)) -> Option<Page> {
        self.show_diagnostics();
        let mut page = (self.args.format == Format::Text).then(new_page)?;
        write(&mut page);
        Some(page)
    }

    /// Prints raw data, unless JSON was asked for. It is escaped for a terminal, and written unchanged to a pipe or a
    /// file.
    pub fn show_data(&self, data: &[u8]) {
        if self.is_terminal() {
            self.show(|page| text::escape_lines(data).split('\n').for_each(|line| page.line([terminal::plain(line)])));
        } else if self.args.format == Format::Text {
            self.print(|| io::stdout().write_all(data).and_then(|()| io::stdout().flush()));
        }
    }

    pub fn show_text(&self, text: &str) {
        self.show_data(text.as_bytes());
        self.show_json(|| Body::Text { text });
    }

    /// Only a command's first document counts.
    pub fn show_json<'b>(&self, body: impl FnOnce() -> Body<'b>) {
        if self.args.format == Format::Text || std::mem::replace(&mut self.state().has_a_document, true) {
            return;
        }
        let diagnostics = self.diagnostics.since(0);
        let document = Document::new(body(), &diagnostics);
        if self.args.format == Format::Json {
            return self.print_line(&document);
        }
        match to_raw_value(&document) {
            Ok(document) => self.state().document = Some(document),
            Err(error) => self.diagnostics.push(Diagnostic::error(format!("cannot write the results: {error}"))),
        }
    }

    pub fn add_reports(&self, reports: impl IntoIterator<Item = (PathBuf, Exporter)>) {
        self.state().unwritten_reports.extend(reports);
    }

    pub fn take_reports(&self) -> Vec<(PathBuf, Exporter)> {
        std::mem::take(&mut self.state().unwritten_reports)
    }

    /// Writes the report files that have not been written yet, and the JSON document.
    pub fn write_reports(&self, results: Results<'_>, counterexamples: &[Option<Counterexample>]) {
        self.write_report_files(Report { results, counterexamples, class: None, diagnostics: &[] });
    }

    pub fn write_class_reports(&self, results: Results<'_>, findings: &ClassFindings) {
        self.write_report_files(Report { results, counterexamples: &[], class: Some(findings), diagnostics: &[] });
    }

    fn write_report_files(&self, report: Report<'_>) {
        // Sorting gives the same report for any number of jobs and any order of shards.
        let mut diagnostics = self.diagnostics.since(0);
        diagnostics.sort_by_cached_key(|diagnostic| {
            (std::cmp::Reverse(diagnostic.level), diagnostic.file.clone(), diagnostic.message.clone())
        });
        let report = Report { diagnostics: &diagnostics, ..report };
        for (file, export) in self.take_reports() {
            match report::save(report, export, &file) {
                Ok(warning) => self.diagnostics.extend(warning),
                Err(error) => self.diagnostics.push(error),
            }
        }
        self.show_json(|| Body::results(report));
    }

    /// Ends a command: shows its error, if any, and whatever is still pending. Returns the exit status.
    pub fn finish(&self, outcome: Result<ExitStatus>) -> u8 {
        self.end_progress();
        let is_stopped = cancel::interrupted() || cancel::is_stale();
        if let Some(error) = outcome.clone().err().filter(|_| !self.state().hides_final_error) {
            self.diagnostics.push(if is_stopped { Error::Cancelled } else { error });
        }
        // Reports are written even without results, so that an old one is not mistaken for this run's. Only an
        // interruption leaves them alone.
        if is_stopped {
            self.take_reports();
        }
        self.write_reports(Results::NONE, &[]);
        self.show_diagnostics();
        let urgent: Vec<Diagnostic> = self.diagnostics.since(0).into_iter().filter(|it| it.is_urgent).collect();
        if !urgent.is_empty() {
            self.show_on_stderr(|page| terminal::urgent_warnings(page, &urgent));
        }
        let status = || match outcome {
            _ if is_stopped => INTERRUPTED_STATUS,
            _ if self.diagnostics.has_errors() => CANNOT_JUDGE_STATUS,
            Ok(ExitStatus::AsExpected) => 0,
            _ => UNEXPECTED_STATUS,
        };
        let document = self.state().document.take();
        if let Some(document) = &document {
            self.report(Event::End { status: status(), document });
        }
        status()
    }

    /// For commands that normally end with Ctrl-C.
    pub fn suppress_final_output(&self) {
        let mut state = self.state();
        state.hides_final_error = true;
        state.has_a_document = true;
    }

    pub fn clear_screen(&self) {
        if self.is_terminal() && self.args.format == Format::Text {
            // Asking for escape codes also makes the console of Windows act on them.
            let mut out = AutoStream::always(io::stdout());
            self.print(|| out.write_all(b"\x1b[H\x1b[2J").and_then(|()| out.flush()));
        }
    }

    /// Returns whether it prompted, which it does if `path` is `-` and standard input is a terminal.
    pub fn prompt_for(&self, path: &Path, what: &str) -> bool {
        let is_typed = path.as_os_str() == "-" && io::stdin().is_terminal();
        if is_typed {
            let prompt = format!("type or paste {what}, then press Enter and {}", platform::END_OF_INPUT_KEYS);
            self.diagnostics.push(Diagnostic::note(prompt));
            self.show_diagnostics();
        }
        is_typed
    }

    pub fn can_ask(&self) -> bool {
        self.args.format == Format::Text && !self.args.quiet && self.is_terminal() && io::stdin().is_terminal()
    }

    /// What was typed before the question is not taken for its answer.
    pub fn ask(&self, question: &str) -> Result<String> {
        self.show_diagnostics();
        platform::discard_typed_input();
        self.print(|| write!(io::stdout(), "{question} ").and_then(|()| io::stdout().flush()));
        typed_line()
    }

    pub fn read_statement(&self, args: &StatementArgs) -> Result<Option<Statement>> {
        let Some(file) = &args.file else { return Ok(None) };
        self.prompt_for(file, "the statement");
        read_statement(file).map(Some)
    }

    /// Prints the diagnostics that were added since the last call, except those that `--quiet` or JSON output hides.
    /// Urgent ones wait for `finish`, unless work is still going on that the user might want to stop.
    pub fn show_diagnostics(&self) {
        let mut state = self.state();
        let unshown = self.diagnostics.since(state.diagnostics_shown);
        state.diagnostics_shown += unshown.len();
        // Under `--watch`, work is stale once a file has been saved again, and its diagnostics no longer matter.
        if unshown.is_empty() || cancel::is_stale() {
            return;
        } else if self.args.format == Format::Jsonl {
            drop(state);
            return unshown.iter().for_each(|diagnostic| self.print_line(&Event::Diagnostic { diagnostic }));
        }
        let is_shown = |level: Level| match level {
            Level::Error => true,
            Level::Warning => self.args.format == Format::Text,
            Level::Note => self.args.format == Format::Text && !self.args.quiet,
        };
        let mut page = new_page();
        for diagnostic in unshown.iter().filter(|it| is_shown(it.level) && (!it.is_urgent || state.bar.is_shown())) {
            terminal::diagnostic(&mut page, diagnostic);
        }
        let mut out = AutoStream::new(io::stderr(), self.colour());
        let _ = state.bar.hidden_during(|| out.write_all(page.text().as_bytes()));
    }

    fn show_progress(&self, activity: &str, done: u64, total: u64) {
        self.show_diagnostics();
        if !self.args.quiet && io::stderr().is_terminal() {
            self.state().bar.show(activity, done, total, new_page().width);
        }
    }

    pub fn show_time_left(&self) {
        self.state().bar.shows_time_left = true;
    }

    pub fn hide_progress(&self) {
        self.state().bar.is_hidden = true;
    }

    pub fn end_progress(&self) {
        self.state().bar.end();
    }

    fn print_event(&self, event: &Event<'_>) {
        self.show_diagnostics();
        if matches!(event, Event::Progress { .. } | Event::Search { .. }) {
            let last = &mut self.state().last_progress_line;
            if last.is_some_and(|last| last.elapsed() < TIME_BETWEEN_PROGRESS_LINES) {
                return;
            }
            *last = Some(Instant::now());
        }
        self.print_line(event);
    }

    fn print_line(&self, value: &impl Serialize) {
        let mut out = BufWriter::new(io::stdout());
        self.print(|| json::write_line(value, &mut out).and_then(|()| out.flush()));
    }

    /// The state stays locked meanwhile, so that the lines of two threads cannot mix.
    fn print(&self, write: impl FnOnce() -> io::Result<()>) {
        // A broken pipe is not an error: a reader that exits early, as `head` does, has all that it wants.
        if let Err(error) = self.state().bar.hidden_during(write)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.diagnostics.push(Diagnostic::error(format!("cannot write to standard output: {}", reason(&error))));
        }
    }

    fn colour(&self) -> anstream::ColorChoice {
        match self.args.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }
}

fn new_page() -> Page {
    let size = terminal_size::terminal_size_of(io::stdout());
    Page::new(size.map_or(DEFAULT_WIDTH, |(width, _)| usize::from(width.0).max(40)))
}
