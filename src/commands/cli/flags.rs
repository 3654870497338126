//! The flags that several commands share. The doc comments on the fields are the `--help` text.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ColorChoice, ValueEnum};

use super::rerun::{flag_words, path_argument};
use crate::base::units::parse_duration;
use crate::base::{Size, files};
use crate::exec::SandboxLevel;
use crate::judge::environment::Options;
use crate::load::Overrides;
use crate::model::{BuildVariant, CompareMode, Tolerance};
use crate::report::{self, Exporter};
use crate::search::ShapeUse;

#[derive(Args)]
pub struct DebuggingArgs {
    /// Run again whenever a source, a test or the problem is saved
    #[arg(short, long)]
    pub watch: bool,
    /// Build C and C++ with sanitizers, so that a crash names its file and line; the limits are relaxed
    #[arg(long)]
    pub sanitize: bool,
}

impl DebuggingArgs {
    pub fn variant(&self) -> BuildVariant {
        if self.sanitize { BuildVariant::Sanitized } else { BuildVariant::Plain }
    }
}

#[derive(Args)]
pub struct InputArgs {
    /// The same seed gives the same inputs [default: a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Another constraint on the inputs, as in 'N == 5'; repeatable
    #[arg(long = "where", value_name = "CONSTRAINT", value_hint = clap::ValueHint::Other, allow_hyphen_values = true)]
    pub constraints: Vec<String>,
}

pub const NO_SHAPES: &str = "none";

pub fn parse_shape_use(text: &str) -> Result<ShapeUse, String> {
    if text.eq_ignore_ascii_case(NO_SHAPES) { Ok(ShapeUse::Never) } else { text.parse().map(ShapeUse::Only) }
}

#[derive(Args)]
pub struct StatementArgs {
    /// The problem's statement, for inferring the input format; - is standard input [default: a statement.* nearby]
    #[arg(long = "statement", value_name = "FILE", id = "statement")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct TargetArgs {
    /// A problem's folder, id, alias or contest letter, or a folder or zip of tests [default: found from the file's
    /// folder and name]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    /// The language, if the file's extension does not determine it, as with `pypy`
    #[arg(short, long, value_name = "NAME", value_hint = clap::ValueHint::Other)]
    pub language: Option<String>,
}

#[derive(Args)]
pub struct ProgramArgs {
    /// Source files or executables [default: the solution here, or in a problem's folder here, that was saved last]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Judge a command; it is split into words as in a shell, but not run by a shell
    #[arg(short, long)]
    pub command: Option<String>,
    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Args)]
pub struct ReportArgs {
    /// Also write the results to a .json, .xml (JUnit), .html or .csv file; repeatable
    #[arg(id = "report", long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(ReportArgs::file))]
    pub files: Vec<(PathBuf, Exporter)>,
}

impl ReportArgs {
    pub fn file(path: PathBuf) -> Result<(PathBuf, Exporter), String> {
        files::check_no_reserved_name(&path)?;
        report::exporter_for(&path).map(|exporter| (path, exporter))
    }
}

#[derive(Args)]
pub struct SelectionArgs {
    /// Only the tests whose names match; repeatable
    #[arg(long, value_name = "GLOB", value_hint = clap::ValueHint::Other)]
    pub only: Vec<String>,
    /// Keep judging after a test fails
    #[arg(long)]
    pub all: bool,
}

impl SelectionArgs {
    pub fn options(&self, judging: &JudgingArgs) -> Options {
        Options { only: self.only.clone(), all: self.all, ..judging.options() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct JudgingArgs {
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// How outputs are compared
    #[arg(long, value_enum, value_name = "MODE", ignore_case = true)]
    compare: Option<CompareMode>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_hint = clap::ValueHint::Other, value_parser = Tolerance::parse_bound)]
    tolerance: Option<f64>,
    /// Accept any letter case
    #[arg(long)]
    ignore_case: bool,
    /// Ignore the prompts that a program prints before it reads
    #[arg(long)]
    prompts: bool,
    /// Accept a right output from a program that then ends with an error status, as after `return 1`
    #[arg(long)]
    ignore_exit_status: bool,
    #[command(flatten)]
    pub running: RunningArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunningArgs {
    /// Replace the problem's CPU time limit, as in 2, 1.5s or 500ms
    #[arg(short, long, value_name = "TIME", value_hint = clap::ValueHint::Other, value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Replace the problem's memory limit, as in 256 or 1GB
    #[arg(short, long, value_name = "SIZE", value_hint = clap::ValueHint::Other)]
    memory_limit: Option<Size>,
    /// A judge's flags, limits and comparison: default, codeforces, atcoder, cses, kattis, boj or your own
    #[arg(long, value_name = "NAME", value_hint = clap::ValueHint::Other)]
    profile: Option<String>,
    /// Define a macro, or a property on the JVM, as in -D LOCAL; repeatable
    #[arg(short = 'D', long = "define", value_name = "NAME", value_hint = clap::ValueHint::Other, value_parser = parse_definition)]
    definitions: Vec<String>,
    /// How programs are confined [default: guard, and strict for a class or Gradescope]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub sandbox: Option<SandboxLevel>,
}

fn parse_definition(text: &str) -> Result<String, String> {
    let name = text.split('=').next().unwrap_or_default();
    let is_a_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    if is_a_name { Ok(text.to_owned()) } else { Err("write NAME or NAME=VALUE, as in -D LOCAL".to_owned()) }
}

#[derive(Args)]
pub struct CheckerArgs {
    /// Judge outputs with this program, run as `FILE INPUT OUTPUT ANSWER`; `grader new . --checker` writes one
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
}

impl CheckerArgs {
    pub fn rerun_flags(&self) -> Vec<String> {
        flag_words([("--checker", self.checker.as_deref().map(path_argument))])
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// What goes to standard output: text, one JSON document, or a line of JSON for each event
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// When to use colour
    #[arg(long, global = true, value_enum, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
    /// Show only failures, warnings and totals
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Show every test, and the full messages of compilers and programs
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// Stop as after Ctrl-C once standard input is closed; for a program that starts the grader
    #[arg(long, global = true, hide = true)]
    pub stop_at_eof: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
}

impl RunningArgs {
    pub fn options(&self) -> Options {
        let (time, memory, profile) = (self.time_limit, self.memory_limit, self.profile.clone());
        let overrides =
            Overrides { time, memory, profile, definitions: self.definitions.clone(), ..Overrides::default() };
        Options { overrides, sandbox: self.sandbox.unwrap_or_default(), ..Options::default() }
    }
}

impl JudgingArgs {
    pub fn options(&self) -> Options {
        let options = self.running.options();
        let overrides = Overrides {
            compare: self.compare,
            tolerance: self.tolerance,
            ignores_case: self.ignore_case,
            ignores_prompts: self.prompts,
            ignores_exit_status: self.ignore_exit_status,
            ..options.overrides
        };
        Options { jobs: self.jobs.map(usize::from), overrides, ..options }
    }

    /// Returns the flags that a command must repeat to get the same verdict.
    pub fn rerun_flags(&self, debugging: &DebuggingArgs) -> Vec<String> {
        fn name(value: impl ValueEnum) -> Option<String> {
            Some(value.to_possible_value()?.get_name().to_owned())
        }
        let flags = [
            ("-t", self.running.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
            ("-m", self.running.memory_limit.map(Size::exact_spelling)),
            ("--compare", self.compare.and_then(name)),
            ("--tolerance", self.tolerance.map(|error| format!("{error:e}"))),
            ("--profile", self.running.profile.clone()),
            ("--sandbox", self.running.sandbox.and_then(name)),
        ];
        let definitions = self.running.definitions.iter().map(|definition| ("-D", Some(definition.clone())));
        let switches = [
            ("--ignore-case", self.ignore_case),
            ("--prompts", self.prompts),
            ("--ignore-exit-status", self.ignore_exit_status),
            ("--sanitize", debugging.sanitize),
        ];
        let mut words = flag_words(flags.into_iter().chain(definitions));
        words.extend(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(switch, _)| switch.to_owned()));
        words
    }
}

#[derive(Args)]
pub struct PathArgs {
    /// Problems, or folders to search for them
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}
