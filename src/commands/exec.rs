//! `grader exec` builds a solution and runs it on any input, with no answer to compare its output with.
//!
//! Standard output belongs to the program, so all that the grader itself says goes to standard error.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::cli::flags::{DebuggingArgs, Format, RunningArgs, TargetArgs};
use super::cli::submissions::identifying_file;
use super::cli::{Console, ExitStatus, debugging};
use super::watch::{self, WatchState};
use crate::base::{Context, Diagnostic, Result, platform};
use crate::compile::Build;
use crate::diagnose;
use crate::events::{Event, Reporter, Stream};
use crate::judge::environment::{Environment, time_limit};
use crate::judge::schedule::Submission;
use crate::judge::{AttachedInput, AttachedRun, Debugger, Launch, PreparedProblem, Sink, TestData, Worker};
use crate::load::{ProblemLocation, contest};
use crate::model::{Diagnosis, Execution, Problem, Program, Verdict};
use crate::report::json::Body;
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader exec sol.cpp               type or paste the input
  grader exec sol.cpp big.txt       read it from a file
  grader exec sol.cpp --sanitize    find the line of a crash
  grader exec a.cpp in.txt --debug  step through it in a debugger
  grader exec sol.cpp in.txt -w     run it again on each save";

#[derive(Args)]
pub struct ExecArgs {
    /// A source file or an executable
    pub file: PathBuf,
    /// An input file, or - for standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    #[command(flatten)]
    pub target: TargetArgs,
    /// Open gdb, lldb, pdb or jdb on the input; with JSON output, say how to start a debugger instead
    #[arg(long, conflicts_with_all = ["watch", "sanitize"])]
    pub debug: bool,
    #[command(flatten)]
    pub debugging: DebuggingArgs,
    #[command(flatten)]
    pub running: RunningArgs,
}

pub fn execute(args: &ExecArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let file = contest::locate(&args.file);
    if args.debug && console.args.format == Format::Text {
        let debugger = for_debugging(args, &file, console, |worker, program, problem, input| {
            Debugger::of(worker, program, problem, input, None)
        });
        return debugging::open(debugger?, console);
    } else if args.debug {
        let launch = for_debugging(args, &file, console, Launch::of)?;
        console.show_json(|| Body::Debug { debug: &launch });
        return Ok(ExitStatus::AsExpected);
    }
    // A stream can be read only once, so under `--watch` it is kept for all the runs.
    let kept_input =
        (args.debugging.watch && !args.input.is_file()).then(|| read_whole(&args.input, console)).transpose()?;
    let paths_to_watch = || [file.clone(), args.input.clone()].into_iter().filter(|path| path != "-").collect();
    watch::repeat(&args.debugging, console, paths_to_watch, |console, watch_state| {
        exec_once(args, &file, kept_input.as_ref(), console, watch_state)
    })
}

fn for_debugging<T>(
    args: &ExecArgs,
    file: &Path,
    console: &Console<'_>,
    prepare: impl FnOnce(&mut Worker<'_>, &Program, &Problem, &[u8]) -> Result<T>,
) -> Result<T> {
    if args.input == Path::new("-") && !std::io::stdin().is_terminal() {
        let error = Diagnostic::error("the debugger needs standard input for your commands");
        return Err(error.help("name the input's file after the source").into());
    }
    let environment = Environment::for_submissions(
        &[file.to_owned()],
        args.target.problem.as_deref(),
        args.running.options(),
        console,
    )?;
    let submission = plan(&environment, args, file)?;
    let engine = environment.engine_for(std::slice::from_ref(&submission))?;
    let (prepared, worker) = (&submission.prepared, &mut engine.worker());
    let input = prepared.cleaned(worker, &read_whole(&args.input, console)?)?.bytes()?;
    prepare(worker, &submission.program, &prepared.problem, &input)
}

fn read_whole(input: &Path, console: &Console<'_>) -> Result<TestData> {
    if input.is_dir() {
        return Err(Diagnostic::error("this is a folder, not an input").in_file(input).into());
    }
    console.prompt_for(input, "the input");
    TestData::given(input)
}

fn exec_once(
    args: &ExecArgs,
    file: &Path,
    kept_input: Option<&TestData>,
    console: &Console<'_>,
    watch_state: &mut WatchState<'_>,
) -> Result<ExitStatus> {
    let (asked, options) = (args.target.problem.as_deref(), args.running.options());
    let environment = Environment::for_submissions(&[file.to_owned()], asked, options, console)?;
    let submission = plan(&environment, args, file)?;
    let submissions = std::slice::from_ref(&submission);
    watch_state.watch_dependencies(&environment, submissions);
    let (prepared, engine) = (&submission.prepared, environment.engine_for(submissions)?);
    let is_a_stream =
        args.input == Path::new("-") && !platform::stdin_is_a_file() && prepared.problem.run.files.input.is_none();
    let worker = &mut engine.worker();
    let input = match kept_input {
        Some(kept) => Some(kept.clone()),
        None if is_a_stream => None,
        None => Some(read_whole(&args.input, console)?),
    };
    let input = input.map(|input| prepared.cleaned(worker, &input)).transpose()?;
    let program = match submission.build(worker)? {
        Build::Ready(program) => program,
        Build::Refused(error) => {
            let (verbose, diagnosis) = (console.args.verbose, diagnose::of_run(&submission, None, Verdict::Ce));
            console.show_on_stderr(|page| {
                terminal::compile_error(page, &error.message, error.hint.as_deref(), verbose);
                terminal::diagnosis(page, &diagnosis);
            });
            let run =
                Execution { failure: Some((Verdict::Ce, error.message)), hint: error.hint, ..Execution::default() };
            console.show_json(|| Body::exec(&run, &diagnosis, b"", b""));
            return Ok(ExitStatus::Unexpected);
        }
    };
    if input.is_none() && std::io::stdin().is_terminal() {
        let keys = platform::END_OF_INPUT_KEYS;
        let note = Diagnostic::note(format!("it is running: type or paste its input; to end the input, press {keys}"));
        console.diagnostics.push(note.help("as on a judge, its output appears only when it flushes or exits"));
    }
    if input.is_some() && prepared.problem.output.interactor.is_some() {
        let note = Diagnostic::note("the interactor is not used: the program reads this input as the judge's replies");
        console.diagnostics.push(note.help("`grader test --show` runs it with the interactor"));
    }
    console.show_diagnostics();
    let is_text = console.args.format == Format::Text;
    let mut stdout = LineTracker { stream: std::io::stdout(), is_mid_line: false, failure: None };
    let mut stderr = std::io::stderr();
    let mut printed = [Stream::Stdout, Stream::Stderr].map(|stream| {
        let decoder = encoding_rs::UTF_8.new_decoder_without_bom_handling();
        ReportedStream { stream, reporter: console, decoder, bytes: Vec::new() }
    });
    let [printed_output, printed_errors] = &mut printed;
    let shares_a_screen = is_text && console.is_terminal() && stderr.is_terminal();
    let [output_sink, error_sink]: [Sink<'_>; 2] =
        if is_text { [&mut stdout, &mut stderr] } else { [printed_output, printed_errors] };
    let run = AttachedRun {
        prepared,
        program: &program,
        input: input.as_ref().map_or(AttachedInput::Streamed, AttachedInput::Whole),
        stdout: output_sink,
        stderr: (!shares_a_screen).then_some(error_sink),
    }
    .run(worker);
    if shares_a_screen && stdout.is_mid_line {
        console.show_on_stderr(terminal::Page::blank);
    }
    let run = run?;
    // A reader such as `head` may leave on purpose.
    if let Some(kind) = stdout.failure.filter(|&kind| kind != std::io::ErrorKind::BrokenPipe) {
        return Err(kind).trying_to("write the program's output");
    }
    let diagnosis = match run.failure {
        Some((verdict, _)) => diagnose::of_run(&submission, Some(&program), verdict),
        None if run.printed_nothing => diagnose::of_run(&submission, Some(&program), Verdict::Wa),
        None => Diagnosis::default(),
    };
    if run.failure.is_some() || !console.args.quiet {
        let limits = prepared.problem.limits_for(program.language());
        console.show_on_stderr(|page| terminal::execution(page, &run, limits, &diagnosis));
    }
    console.show_json(|| Body::exec(&run, &diagnosis, &printed[0].bytes, &printed[1].bytes));
    Ok(ExitStatus::unexpected_if(run.failure.is_some()))
}

/// The program's problem gives the limits and the profile. Without one, the defaults apply.
fn plan(environment: &Environment<'_>, args: &ExecArgs, file: &Path) -> Result<Submission> {
    let program =
        Program { language: args.target.language.clone(), variant: args.debugging.variant(), ..Program::file(file) };
    identifying_file(&program)?;
    let loader = environment.loader();
    let location = match args.target.problem.as_deref() {
        Some(asked) => loader.choose(Some(asked), Some(file))?,
        None => loader.infer_problem(Some(file))?.unwrap_or_else(|| ProblemLocation::of_future_tests(Some(file))),
    };
    let problem = time_limit::derive_time_limit(environment, loader.load(&location)?)?;
    environment.check_language(&program, &problem)?;
    Ok(Submission::new(PreparedProblem::new(problem).into(), program))
}

/// Reports what is written to it as `Event::Output`, and keeps it for the document.
struct ReportedStream<'a> {
    stream: Stream,
    reporter: &'a dyn Reporter,
    /// A character may be split between two writes.
    decoder: encoding_rs::Decoder,
    bytes: Vec<u8>,
}

impl Write for ReportedStream<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut text, false);
        if !text.is_empty() {
            self.reporter.report(Event::Output { stream: self.stream, text: &text });
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Remembers whether what was written to a stream ends in the middle of a line, and whether writing has failed.
struct LineTracker<W> {
    stream: W,
    is_mid_line: bool,
    failure: Option<std::io::ErrorKind>,
}

impl<W: Write> Write for LineTracker<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let count = match self.stream.write(bytes) {
            // The console of Windows refuses bytes that are not UTF-8.
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                self.stream.write_all(String::from_utf8_lossy(bytes).as_bytes()).map(|()| bytes.len())
            }
            written => written,
        };
        let count = count.inspect_err(|error| self.failure = Some(error.kind()))?;
        self.is_mid_line = bytes[..count].last().map_or(self.is_mid_line, |&last| last != b'\n');
        Ok(count)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.stream.flush().inspect_err(|error| self.failure = Some(error.kind()))
    }
}
