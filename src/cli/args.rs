//! The commands, and the arguments that are their own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};

use super::examples;
use super::flags::{InputArgs, JudgingArgs, LoopArgs, OutputArgs, ReportArgs, SelectionArgs, TargetArgs};
use crate::exec::Level;
use crate::model::Shard;
use crate::units::parse_duration;

/// A local judge for programming contest problems
#[derive(Parser)]
#[command(name = "grader", version, after_help = examples::GENERAL, arg_required_else_help = true, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge each problem's reference and listed solutions against their expected verdicts
    #[command(after_help = examples::RUN)]
    Run(RunArgs),
    /// Judge your own source files, executables or a command
    #[command(after_help = examples::TEST)]
    Test(TestArgs),
    /// Search for an input on which your solution fails, and shrink it
    #[command(after_help = examples::STRESS)]
    Stress(StressArgs),
    /// Print one valid input
    #[command(after_help = examples::GEN)]
    Gen(GenArgs),
    /// Show how the right answer to an input comes about
    #[command(after_help = examples::EXPLAIN)]
    Explain(ExplainArgs),
    /// Grade everyone's submissions, and write grades, feedback and a report
    #[command(after_help = examples::CLASS)]
    Class(ClassArgs),
    /// Join the shards of a class run
    #[command(after_help = examples::MERGE)]
    Merge(MergeArgs),
    /// Make generated inputs, and write expected outputs from the reference
    #[command(after_help = examples::REGEN)]
    Regen(RegenArgs),
    /// Check inputs against the problem's format and validator
    #[command(after_help = examples::VALIDATE)]
    Validate(ValidateArgs),
    /// Show the problems found, with their limits and test counts
    #[command(after_help = examples::LIST)]
    List(PathArgs),
    /// Start a problem, with a commented problem.toml
    #[command(after_help = examples::NEW)]
    New(NewArgs),
    /// Add one test, by pasting its input
    #[command(after_help = examples::ADD)]
    Add(AddArgs),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = examples::LISTEN)]
    Listen(ListenArgs),
    /// Write the bundled problems and their tests into a folder
    #[command(after_help = examples::INIT)]
    Init {
        /// The folder, which is made if need be
        dir: PathBuf,
    },
    /// Show which toolchains and sandbox layers work here, and how to get the rest
    Doctor(DoctorArgs),
    /// Empty the cache
    Clean,
    /// Print a shell's completion script
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
    /// Print the man page, for `grader man | man -l -`
    Man,
    /// Print the JSON Schema of problem.toml, for an editor
    Schema,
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
    pub looping: LoopArgs,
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
    pub looping: LoopArgs,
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
    #[arg(long = "for", value_name = "DURATION", value_hint = clap::ValueHint::Other, value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Keep the counterexample as a test
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub looping: LoopArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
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
    /// Go on after a failing test
    #[arg(long)]
    pub all: bool,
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
    #[arg(long, value_name = "GLOB", value_hint = clap::ValueHint::Other)]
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
    #[arg(long, value_name = "GLOB", value_hint = clap::ValueHint::Other)]
    pub only: Vec<String>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct NewArgs {
    /// Its id, or the path of its folder. An id goes into the workspace's problems/ if there is one
    pub name: PathBuf,
    /// The language of its reference [default: python if it is installed, else cpp]
    #[arg(short, long, value_name = "NAME", value_parser = crate::workflow::scaffold::SOLUTIONS.map(|(language, ..)| language))]
    pub language: Option<String>,
}

#[derive(Args)]
pub struct AddArgs {
    /// An input file, or - for standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The expected output [default: asked for on a terminal, else the reference's]
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
    /// The test's name [default: added-1, added-2 and so on]
    #[arg(long)]
    pub name: Option<String>,
    /// A problem's folder, id or alias, or a folder of tests [default: the problem here, else tests/]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct ListenArgs {
    /// Where the problems go; into its problems/ if it has one
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// The port on loopback [default: the first free one of 10043, 10045 and 27121]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// End after one problem, or one whole contest
    #[arg(long)]
    pub once: bool,
}

#[derive(Args)]
pub struct DoctorArgs {
    /// Try the toolchains with this profile's commands
    #[arg(long, value_name = "NAME", value_hint = clap::ValueHint::Other)]
    pub profile: Option<String>,
    /// Try the toolchains in this sandbox
    #[arg(long, value_enum, default_value_t)]
    pub sandbox: Level,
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
