//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use crate::exec::Level;
use crate::load::Overrides;
use crate::model::{CompareMode, Shard, Tolerance};
use crate::report::{self, Exporter};
use crate::units::{Size, parse_duration};
use crate::workflow::Options;

const EXAMPLES: &str = "\
Examples:
  grader run                        judge every problem under this folder
  grader test sol.cpp -p 17485      judge your solution on a bundled problem
  grader test sol.py -p samples/    ... or on a folder of .in and .out files
  grader stress sol.cpp -p 17485   find the smallest input that your solution gets wrong
  grader regen --check              see whether the expected outputs are current

Exit status: 0 all as expected, 1 something was not, 2 could not judge, 130 interrupted.";

/// A local judge for programming contest problems
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXAMPLES, arg_required_else_help = true, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge each problem's reference and listed solutions against their expected verdicts
    Run(RunArgs),
    /// Judge your own source files, executables or a command
    Test(TestArgs),
    /// Search for an input on which your solution fails, and shrink it
    Stress(StressArgs),
    /// Print one valid input
    Gen(GenArgs),
    /// Show how the right answer to an input comes about
    Explain(ExplainArgs),
    /// Grade everyone's submissions, and write grades, feedback and a report
    Class(ClassArgs),
    /// Join the shards of a class run
    Merge(MergeArgs),
    /// Make generated inputs, and write expected outputs from the reference
    Regen(RegenArgs),
    /// Check inputs against the problem's format and validator
    Validate(ValidateArgs),
    /// Show the problems found, with their limits and test counts
    List(PathArgs),
    /// Write the bundled problems and their tests into a folder
    Init {
        /// The folder, which is made if need be
        dir: PathBuf,
    },
    /// Show which toolchains and sandbox layers work here, and how to get the rest
    Doctor(DoctorArgs),
    /// Empty the cache
    Clean,
}

#[derive(Args)]
pub struct PathArgs {
    /// Problems, or folders to search for them
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    #[command(flatten)]
    pub selection: SelectionArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct TestArgs {
    /// Source files or executables [default: the source file here that was saved last]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Judge a command, split into words as a shell would and run without one
    #[arg(short, long)]
    pub command: Option<String>,
    #[command(flatten)]
    pub target: TargetArgs,
    #[command(flatten)]
    pub selection: SelectionArgs,
    /// Shrink the failing test, whatever its size and verdict [default: a large one, briefly, on a terminal]
    #[arg(long, overrides_with = "no_shrink")]
    pub shrink: bool,
    /// Do not look for a smaller input when a large test fails
    #[arg(long, overrides_with = "shrink")]
    pub no_shrink: bool,
    #[command(flatten)]
    pub reports: ReportArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct StressArgs {
    /// A source file or an executable
    pub file: PathBuf,
    #[command(flatten)]
    pub target: TargetArgs,
    /// Compare with this brute force, and not with the problem's reference
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// Make inputs with this program, which gets a seed as its only argument
    #[arg(long, value_name = "FILE", conflicts_with = "constraints")]
    pub generator: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputArgs,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub rounds: Option<u32>,
    /// Search for this long [default: 10s, or as long as --rounds take]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Keep the counterexample as a test
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct InputArgs {
    /// The same seed gives the same inputs [default: a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Another constraint on the inputs, as in 'N == 5'; repeatable
    #[arg(long = "where", value_name = "CONSTRAINT", allow_hyphen_values = true)]
    pub constraints: Vec<String>,
}

#[derive(Args)]
pub struct GenArgs {
    /// A problem's folder, id or alias [default: the problem that holds this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputArgs,
    /// Make every size as large as the constraints allow
    #[arg(long)]
    pub largest: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// An input file, or - for standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// A problem's folder, id or alias [default: the problem that holds the input or this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct TargetArgs {
    /// A problem's folder, id or alias, or a folder or zip of tests [default: told from the file's place and name]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    /// The language, where the extension does not decide, as with `pypy`
    #[arg(short, long, value_name = "NAME")]
    pub language: Option<String>,
}

#[derive(Args)]
pub struct ClassArgs {
    /// A folder or zip that holds a folder or zip for each student, or files as a course site exports them
    pub students: PathBuf,
    /// A problem, or a folder of them; repeatable
    #[arg(long, value_name = "PATH", required = true)]
    pub problems: Vec<PathBuf>,
    /// Where the results go. A later run with the same folder rejudges only what has changed
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Score a problem that has no groups by the share of its tests passed
    #[arg(long)]
    pub partial_credit: bool,
    /// Let the feedback show failing tests that are no samples
    #[arg(long)]
    pub reveal_tests: bool,
    /// With one problem: take a student's source whatever its name
    #[arg(long)]
    pub any_name: bool,
    /// Do the Kth of N equal parts of the work, for `grader merge` to join
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub selection: SelectionArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct MergeArgs {
    /// The --out folder of each shard
    #[arg(value_name = "DIR", required = true)]
    pub shards: Vec<PathBuf>,
    /// Where the results go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Args)]
pub struct ReportArgs {
    /// Also write the results to a .json, .xml (JUnit), .html or .csv file; repeatable
    #[arg(id = "report", long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(ReportArgs::file))]
    pub files: Vec<(PathBuf, Exporter)>,
}

impl ReportArgs {
    pub fn file(path: PathBuf) -> Result<(PathBuf, Exporter), String> {
        report::exporter_for(&path).map(|exporter| (path, exporter))
    }
}

#[derive(Args)]
pub struct RegenArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    /// Write nothing, and exit 1 if anything would change
    #[arg(long)]
    pub check: bool,
    /// Replace sample answers that the reference disagrees with
    #[arg(long)]
    pub force: bool,
    /// Only the tests whose names match; repeatable
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct ValidateArgs {
    /// Input files, or - for standard input [default: the problem's tests]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// A problem's folder, id or alias [default: the problem that holds the input or this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    /// Only the tests whose names match; repeatable
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct DoctorArgs {
    /// Try the toolchains with this profile's commands
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Try the toolchains in this sandbox
    #[arg(long, value_enum, default_value_t)]
    pub sandbox: Level,
}

#[derive(Args)]
pub struct SelectionArgs {
    /// Only the tests whose names match; repeatable
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
    /// Go on after a failing test
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct JudgingArgs {
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Replace the problem's CPU time limit, as in 2, 1.5s or 500ms
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Replace the problem's memory limit, as in 256 or 1GB
    #[arg(short, long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// How outputs are compared
    #[arg(long, value_enum, value_name = "MODE", ignore_case = true)]
    compare: Option<CompareMode>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = Tolerance::parse_bound)]
    tolerance: Option<f64>,
    /// A judge's flags, bonuses and comparison: default, boj or one of your own
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// How programs are confined [default: guard, and strict for a class]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub sandbox: Option<Level>,
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// What goes to standard output
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// When to use colour
    #[arg(long, global = true, value_enum, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
    /// Show only failures and totals
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Show every test, and all that compilers and programs said
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// The process's arguments, with `grader PATH` spelled out as `grader run PATH`.
pub fn words() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let is_path = |word: &OsString| {
        word == "."
            || word == ".."
            || (word.as_encoded_bytes().contains(&b'/') && !word.as_encoded_bytes().starts_with(b"-"))
    };
    if words.get(1).is_some_and(|word| {
        is_path(word) || (word.as_encoded_bytes().contains(&b'.') && std::path::Path::new(word).is_file())
    }) {
        words.insert(1, "run".into());
    }
    words
}

impl JudgingArgs {
    pub fn options(&self) -> Options {
        let overrides = Overrides {
            time: self.time_limit,
            memory: self.memory_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            profile: self.profile.clone(),
        };
        Options {
            jobs: self.jobs.map(usize::from),
            overrides,
            sandbox: self.sandbox.unwrap_or_default(),
            ..Options::default()
        }
    }

    /// The flags that a command must repeat to get the same verdict.
    pub fn flags(&self) -> Vec<String> {
        fn name(value: impl ValueEnum) -> Option<String> {
            Some(value.to_possible_value()?.get_name().to_owned())
        }
        let size = |size: Size| {
            if size == Size::mib(size.in_mib()) { format!("{}MiB", size.in_mib()) } else { format!("{}B", size.0) }
        };
        let flags = [
            ("-t", self.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
            ("-m", self.memory_limit.map(size)),
            ("--compare", self.compare.and_then(name)),
            ("--tolerance", self.tolerance.map(|error| format!("{error:e}"))),
            ("--profile", self.profile.clone()),
            ("--sandbox", self.sandbox.and_then(name)),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    }
}

impl SelectionArgs {
    pub fn options(&self, judging: &JudgingArgs) -> Options {
        Options { only: self.only.clone(), all: self.all, ..judging.options() }
    }
}
