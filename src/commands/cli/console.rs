//! This module does the commands' printing. Results go to standard output, and progress and diagnostics (errors,
//! warnings and notes) go to standard error.

use std::io::{BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anstream::AutoStream;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::flags::{Format, OutputArgs, StatementArgs};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Level};
use crate::base::error::{Error, Result, reason};
use crate::base::{cancel, text};
use crate::infer::Statement;
use crate::model::{Counterexample, Event};
use crate::report::records::Results;
use crate::report::terminal::{self, Page};
use crate::report::{self, Exporter, Report, json};

/// Text is laid out for this many columns when standard output is not a terminal.
const DEFAULT_WIDTH: usize = 100;

/// A `Console` prints a command's output, as text or as a single JSON document, and shows its diagnostics and progress
/// bar.
pub struct Console<'a> {
    pub args: OutputArgs,
    pub diagnostics: &'a Diagnostics,
    diagnostics_shown: usize,
    bar: Option<ProgressBar>,
    document_printed: bool,
    hides_final_error: bool,
    /// These report files have yet to be written. Each comes with the function that writes its format.
    pub reports: Vec<(PathBuf, Exporter)>,
    /// This is true if the progress bar includes an estimate of the remaining time.
    pub shows_time_left: bool,
}

impl<'a> Console<'a> {
    pub fn new(args: OutputArgs, diagnostics: &'a Diagnostics) -> Self {
        Self {
            args,
            diagnostics,
            diagnostics_shown: 0,
            bar: None,
            document_printed: false,
            hides_final_error: false,
            reports: Vec::new(),
            shows_time_left: false,
        }
    }

    pub fn is_terminal(&self) -> bool {
        std::io::stdout().is_terminal()
    }

    /// Prints text for people, unless JSON was asked for.
    pub fn show(&mut self, write: impl FnOnce(&mut Page)) {
        self.show_diagnostics();
        if self.args.format == Format::Text {
            let mut page = new_page();
            write(&mut page);
            let mut out = AutoStream::new(std::io::stdout().lock(), self.colour());
            self.print(|| out.write_all(page.text().as_bytes()).and_then(|()| out.flush()));
        }
    }

    /// Works like `show`, for a command whose standard output belongs to a program that it runs.
    pub fn show_on_stderr(&mut self, write: impl FnOnce(&mut Page)) {
        self.show_diagnostics();
        if self.args.format == Format::Text {
            let mut page = new_page();
            write(&mut page);
            let _ = AutoStream::new(std::io::stderr(), self.colour()).write_all(page.text().as_bytes());
        }
    }

    /// Prints raw data, unless JSON was asked for. It is escaped for a terminal, and written unchanged to a pipe or a
    /// file.
    pub fn show_data(&mut self, data: &[u8]) {
        if self.is_terminal() {
            self.show(|page| text::escape_lines(data).split('\n').for_each(|line| page.line([terminal::plain(line)])));
        } else if self.args.format == Format::Text {
            self.print(|| std::io::stdout().write_all(data).and_then(|()| std::io::stdout().flush()));
        }
    }

    /// Prints a command's only result, which is also the `text` field of the JSON document.
    pub fn show_text(&mut self, text: &str) {
        self.show_data(text.as_bytes());
        self.show_json(|| serde_json::json!({ "text": text }));
    }

    /// Prints the JSON document, if JSON was asked for and no document has been printed yet.
    pub fn show_json<T: Serialize>(&mut self, body: impl FnOnce() -> T) {
        if self.args.format == Format::Json && !self.document_printed {
            self.document_printed = true;
            let (mut out, diagnostics) = (BufWriter::new(std::io::stdout().lock()), self.diagnostics.since(0));
            self.print(|| json::document(body(), &diagnostics, &mut out).and_then(|()| out.flush()));
        }
    }

    /// Writes the report files that have not been written yet, and prints the JSON document.
    pub fn write_reports(&mut self, results: Results<'_>, counterexamples: &[Option<Counterexample>]) {
        // Sorting gives the same report for any number of jobs and any order of shards.
        let mut diagnostics = self.diagnostics.since(0);
        diagnostics.sort_by_cached_key(|diagnostic| {
            (std::cmp::Reverse(diagnostic.level), diagnostic.file.clone(), diagnostic.message.clone())
        });
        let report = Report { results, counterexamples, diagnostics: &diagnostics };
        for (file, export) in std::mem::take(&mut self.reports) {
            match report::save(report, export, &file) {
                Ok(warning) => self.diagnostics.extend(warning),
                Err(error) => self.diagnostics.push(error),
            }
        }
        self.show_json(|| json::results(report));
    }

    /// Ends a command: reports its error, if any, and writes the reports and diagnostics that are still pending.
    pub fn finish(&mut self, error: Option<Error>) {
        self.end_progress();
        if let Some(error) = error.filter(|_| !self.hides_final_error) {
            self.diagnostics.push(if cancel::interrupted() { Error::Cancelled } else { error });
        }
        // Reports are written even without results, so that an old one is not mistaken for this run's. Only an
        // interruption leaves them alone.
        if cancel::interrupted() {
            self.reports.clear();
        }
        self.write_reports(Results::NONE, &[]);
        self.show_diagnostics();
        let urgent: Vec<Diagnostic> = self.diagnostics.since(0).into_iter().filter(|it| it.is_urgent).collect();
        if !urgent.is_empty() {
            self.show_on_stderr(|page| terminal::urgent_warnings(page, &urgent));
        }
    }

    /// Suppresses the final error and the JSON document. This is for commands that normally end with Ctrl-C.
    pub fn suppress_final_output(&mut self) {
        (self.hides_final_error, self.document_printed) = (true, true);
    }

    pub fn clear_screen(&mut self) {
        if self.is_terminal() && self.args.format == Format::Text {
            // Asking for escape codes also makes the console of Windows act on them.
            let mut out = AutoStream::always(std::io::stdout());
            self.print(|| out.write_all(b"\x1b[H\x1b[2J").and_then(|()| out.flush()));
        }
    }

    /// Prompts the user to type `what`, if `path` is `-` and standard input is a terminal. Returns whether it prompted.
    pub fn prompt_for(&mut self, path: &std::path::Path, what: &str) -> bool {
        let is_typed = path.as_os_str() == "-" && std::io::stdin().is_terminal();
        if is_typed {
            self.diagnostics.push(Diagnostic::note(format!(
                "type or paste {what}, then press Enter and {}",
                crate::base::platform::END_OF_INPUT_KEYS
            )));
            self.show_diagnostics();
        }
        is_typed
    }

    /// Reads the statement that `--statement` names, and prompts for it if it is to be pasted.
    pub fn read_statement(&mut self, args: &StatementArgs) -> Result<Option<Statement>> {
        let Some(file) = &args.file else { return Ok(None) };
        self.prompt_for(file, "the statement");
        crate::search::formats::read_statement(file).map(Some)
    }

    /// Prints the diagnostics that were added since the last call, except those that `--quiet` or JSON output hides.
    /// Urgent ones wait for `finish`, unless work is still going on that the user might want to stop.
    pub fn show_diagnostics(&mut self) {
        let unshown = self.diagnostics.since(self.diagnostics_shown);
        self.diagnostics_shown += unshown.len();
        let mut page = new_page();
        let is_shown = |level: Level| match level {
            Level::Error => true,
            Level::Warning => self.args.format == Format::Text,
            Level::Note => self.args.format == Format::Text && !self.args.quiet,
        };
        for diagnostic in unshown.iter().filter(|it| is_shown(it.level) && (!it.is_urgent || self.bar.is_some())) {
            terminal::diagnostic(&mut page, diagnostic);
        }
        // Under `--watch`, work is stale once a file has been saved again, and its diagnostics no longer matter.
        if !page.text().is_empty() && !cancel::is_stale() {
            let mut out = AutoStream::new(std::io::stderr(), self.colour());
            let _ = self.with_bar_hidden(|| out.write_all(page.text().as_bytes()));
        }
    }

    /// Updates the progress bar, and starts one if need be. Events other than `Progress` are ignored.
    pub fn progress(&mut self, event: &Event<'_>) {
        let &Event::Progress { done, total, activity } = event else { return };
        self.show_diagnostics();
        if self.args.quiet || !std::io::stderr().is_terminal() {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let time_left = if self.shows_time_left { "· {eta} left · " } else { "" };
            let style =
                ProgressStyle::with_template(&format!("{{spinner}} {{bar:20}} {{pos}}/{{len}} {time_left}{{msg}}"))
                    .expect("the template is valid");
            let bar = ProgressBar::new(total as u64).with_style(style);
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        if bar.length() != Some(total as u64) {
            bar.set_length(total as u64);
            bar.reset();
        }
        bar.set_position(done as u64);
        // The line stays short of the full width. Otherwise the echo of Ctrl-C would wrap it and leave the bar on the
        // screen.
        bar.set_message(text::clip(
            &text::escape(activity),
            new_page().width.saturating_sub(if self.shows_time_left { 52 } else { 40 }).max(1),
        ));
    }

    pub fn end_progress(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn print(&mut self, write: impl FnOnce() -> std::io::Result<()>) {
        // A broken pipe is not an error: a reader that exits early, as `head` does, has all that it wants.
        if let Err(error) = self.with_bar_hidden(write)
            && error.kind() != std::io::ErrorKind::BrokenPipe
        {
            self.diagnostics.push(Diagnostic::error(format!("cannot write to standard output: {}", reason(&error))));
        }
    }

    /// Hides the progress bar while `write` runs, so that the two do not overwrite each other.
    fn with_bar_hidden<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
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
    Page::new(
        terminal_size::terminal_size_of(std::io::stdout())
            .map_or(DEFAULT_WIDTH, |(width, _)| usize::from(width.0).max(40)),
    )
}
