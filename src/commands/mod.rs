//! Parses the command line, and calls the `execute` function of the chosen command.

mod add;
mod audit;
mod class;
mod clean;
mod cli;
mod completions;
mod doctor;
mod exec;
mod explain;
mod export;
mod r#gen;
mod infer;
mod init;
mod list;
mod listen;
mod man;
mod merge;
mod new;
mod regen;
mod run;
mod schema;
mod stress;
mod test;
mod validate;
mod watch;
mod why;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::cli::flags::{Format, OutputArgs, PathArgs};
use self::cli::{Console, ExitStatus, INTERRUPTED_STATUS};
use crate::base::{Context, Diagnostic, Diagnostics, Result, cancel, files, platform};
use crate::events::json::SCHEMA_VERSION;
use crate::events::{Event, Reporter};
use crate::report::records::Results;

const EXAMPLES: &str = "\
Examples:
  grader test sol.cpp -p 17485      judge your solution on a bundled problem, here BOJ 17485
  grader test sol.py -p samples/    ... or on a folder of .in and .out files
  grader stress sol.cpp -p 17485    find the smallest input that your solution gets wrong
  grader why sol.cpp -p 17485       ... and the line that is at fault
  grader exec sol.cpp               run it on an input that you type
  grader listen                     receive problems from the browser
  grader new sum                    start a problem of your own
  grader run                        judge every problem under this folder

Exit status: 0 all as expected, 1 something was not, 2 could not judge, 130 interrupted.";

/// A local judge for programming contest problems
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXAMPLES, arg_required_else_help = true, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Subcommands,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Subcommand)]
pub enum Subcommands {
    /// Judge each problem's own solutions, and check that they get their expected verdicts
    #[command(after_help = run::EXAMPLES)]
    Run(run::RunArgs),
    /// Judge your own source files, executables or a command
    #[command(after_help = test::EXAMPLES)]
    Test(test::TestArgs),
    /// Run your solution on any input, with no answer needed
    #[command(after_help = exec::EXAMPLES)]
    Exec(exec::ExecArgs),
    /// Search for an input on which your solution fails, and shrink it
    #[command(after_help = stress::EXAMPLES)]
    Stress(stress::StressArgs),
    /// Find the lines that make your solution fail, and its values there
    #[command(after_help = why::EXAMPLES)]
    Why(why::WhyArgs),
    /// Generate and print one valid input
    #[command(after_help = r#gen::EXAMPLES)]
    Gen(r#gen::GenArgs),
    /// Work out the input format from the samples, solutions and statement
    #[command(after_help = infer::EXAMPLES)]
    Infer(infer::InferArgs),
    /// Explain the right answer to an input
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::ExplainArgs),
    /// Grade everyone's submissions, and write grades, feedback and a report
    #[command(after_help = class::EXAMPLES)]
    Class(class::ClassArgs),
    /// Combine the partial results that `grader class --shard` wrote
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::MergeArgs),
    /// Generate test inputs, and write expected outputs with the reference solution
    #[command(after_help = regen::EXAMPLES)]
    Regen(regen::RegenArgs),
    /// Look for weaknesses in a problem's tests, checker, validator and time limit
    #[command(after_help = audit::EXAMPLES)]
    Audit(audit::AuditArgs),
    /// Write a problem as a package for Kattis or DOMjudge
    #[command(after_help = export::EXAMPLES)]
    Export(export::ExportArgs),
    /// Check inputs against the problem's format and validator
    #[command(after_help = validate::EXAMPLES)]
    Validate(validate::ValidateArgs),
    /// Show the problems found, with their limits and test counts
    #[command(after_help = list::EXAMPLES)]
    List(PathArgs),
    /// Start a problem, or write a checker, an interactor or a brute force for one
    #[command(after_help = new::EXAMPLES)]
    New(new::NewArgs),
    /// Add one test, by pasting its input
    #[command(after_help = add::EXAMPLES)]
    Add(add::AddArgs),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = listen::EXAMPLES)]
    Listen(listen::ListenArgs),
    /// Write the bundled problems and their tests into a folder
    #[command(after_help = init::EXAMPLES)]
    Init {
        /// The folder, which is made if need be
        dir: PathBuf,
    },
    /// Show which languages, limits and sandbox features work here, and how to get the rest
    Doctor(doctor::DoctorArgs),
    /// Empty the cache
    Clean,
    /// Print a shell's completion script
    #[command(after_help = completions::EXAMPLES)]
    Completions { shell: clap_complete::Shell },
    /// Print the man page, for `grader man | man -l -`
    Man,
    /// Print the JSON Schema of problem.toml, or of the JSON output
    Schema {
        /// What it describes
        #[arg(value_enum, default_value_t)]
        of: schema::Subject,
    },
}

/// Returns the process's arguments, with `run` inserted if the first one looks like a path, so that `grader ./sum`
/// means `grader run ./sum`. A bare name such as `sum` is left alone, because it may be a mistyped command.
fn arguments_with_implied_run() -> Vec<OsString> {
    // The shells of Windows leave it to the program to expand `*.py`.
    let mut words: Vec<OsString> = wild::args_os().collect();
    let looks_like_path = |word: &OsString| {
        let bytes = word.as_encoded_bytes();
        let has_slash = word.to_string_lossy().contains(std::path::is_separator) && !bytes.starts_with(b"-");
        let is_file_with_dot = || bytes.contains(&b'.') && std::path::Path::new(word).is_file();
        word == "." || word == ".." || has_slash || is_file_with_dot()
    };
    if words.get(1).is_some_and(looks_like_path) {
        words.insert(1, "run".into());
    }
    words
}

pub fn main() -> ExitCode {
    let (words, diagnostics) = (arguments_with_implied_run(), Diagnostics::default());
    crate::exec::raise_inherited_limits();
    // The launcher is the process that starts each judged program. It can get ready while the problem is being read.
    if let Some(command) = words.get(1).filter(|&command| command == "test" || command == "exec") {
        crate::exec::Runner::start_launcher_early(command == "exec");
    }
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        Err(error) => {
            // A script that asked for JSON gets it even when the arguments cannot be parsed.
            let is_asked_for = |name: &str| {
                words.windows(2).any(|pair| pair == ["--format", name])
                    || words.iter().any(|word| *word == *format!("--format={name}"))
            };
            let format = [("json", Format::Json), ("jsonl", Format::Jsonl)].into_iter().find(|it| is_asked_for(it.0));
            if let Some((_, format)) = format.filter(|_| error.use_stderr()) {
                let console = Console::new(OutputArgs { format, ..OutputArgs::default() }, &diagnostics);
                console.report(Event::Start { schema: SCHEMA_VERSION });
                // The usage comes after the first paragraph.
                let message = error.to_string();
                let lines: Vec<&str> = message.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
                diagnostics.push(Diagnostic::error(lines.join(" ").trim_start_matches("error: ")));
                match format {
                    Format::Json => console.write_reports(Results::NONE, &[]),
                    _ => _ = console.finish(Ok(ExitStatus::Unexpected)),
                }
            }
            error.exit()
        }
    };
    let console = Console::new(cli.output, &diagnostics);
    let outcome = platform::catch_interrupts(&cancel::INTERRUPTED, INTERRUPTED_STATUS)
        .and_then(|()| if console.args.stop_at_eof { cancel::interrupt_at_end_of_input() } else { Ok(()) })
        .trying_to("catch signals")
        .and_then(|()| files::check_working_folder())
        .and_then(|()| dispatch(&cli.command, &console));
    ExitCode::from(console.finish(outcome))
}

pub fn dispatch(command: &Subcommands, console: &Console<'_>) -> Result<ExitStatus> {
    match command {
        Subcommands::Run(args) => run::execute(args, console),
        Subcommands::Test(args) => test::execute(args, console),
        Subcommands::Exec(args) => exec::execute(args, console),
        Subcommands::Stress(args) => stress::execute(args, args, console),
        Subcommands::Why(args) => why::execute(args, console),
        Subcommands::Gen(args) => r#gen::execute(args, console),
        Subcommands::Infer(args) => infer::execute(args, console),
        Subcommands::Explain(args) => explain::execute(args, console),
        Subcommands::Class(args) => class::execute(args, console),
        Subcommands::Merge(args) => merge::execute(args, console),
        Subcommands::Regen(args) => regen::execute(args, console),
        Subcommands::Audit(args) => audit::execute(args, console),
        Subcommands::Export(args) => export::execute(args, console),
        Subcommands::Validate(args) => validate::execute(args, console),
        Subcommands::List(args) => list::execute(args, console),
        Subcommands::New(args) => new::execute(args, console),
        Subcommands::Add(args) => add::execute(args, console),
        Subcommands::Listen(args) => listen::execute(args, console),
        Subcommands::Init { dir } => init::execute(dir, console),
        Subcommands::Doctor(args) => doctor::execute(args, console),
        Subcommands::Clean => clean::execute(console),
        Subcommands::Completions { shell } => completions::execute(Cli::command(), *shell, console),
        Subcommands::Man => man::execute(Cli::command(), console),
        Subcommands::Schema { of } => schema::execute(*of, console),
    }
}
