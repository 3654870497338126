//! Arguments in, exit status out.

mod args;
mod class;
mod console;
mod examples;
mod flags;
mod inputs;
mod judging;
mod manuals;
mod starting;
mod upkeep;
mod watch;
use std::process::ExitCode;

use clap::Parser;

use self::args::Cli;
pub use self::args::Command;
use self::console::Console;
use self::flags::{Format, OutputArgs};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::error::{Context, Result};
use crate::records::Results;
use crate::{cancel, exec, files, platform};

const UNEXPECTED_STATUS: u8 = 1;
const CANNOT_JUDGE_STATUS: u8 = 2;
const INTERRUPTED_STATUS: u8 = 130;

/// How a command ended, if it could do its job.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    AsExpected,
    Unexpected,
}

impl Ending {
    fn unless(unexpected: bool) -> Self {
        if unexpected { Self::Unexpected } else { Self::AsExpected }
    }
}

pub fn main() -> ExitCode {
    let (words, diagnostics) = (args::words(), Diagnostics::default());
    exec::raise_inherited_limits();
    if words.get(1).is_some_and(|command| command == "test") {
        exec::Runner::anticipate();
    }
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        Err(error) => {
            // A script that asked for JSON gets it even now.
            if error.use_stderr()
                && (words.windows(2).any(|pair| pair == ["--format", "json"])
                    || words.iter().any(|word| word == "--format=json"))
            {
                diagnostics.push(Diagnostic::error(
                    error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "),
                ));
                Console::new(OutputArgs { format: Format::Json, ..OutputArgs::default() }, &diagnostics)
                    .deliver(Results::NONE, &[]);
            }
            error.exit()
        }
    };
    let mut console = Console::new(cli.output, &diagnostics);
    let ending = platform::catch_interrupts(&cancel::INTERRUPTED, INTERRUPTED_STATUS)
        .trying_to("catch signals")
        .and_then(|()| files::check_working_folder())
        .and_then(|()| dispatch(&cli.command, &mut console));
    console.finish(ending.clone().err());
    ExitCode::from(match ending {
        _ if cancel::interrupted() => INTERRUPTED_STATUS,
        _ if diagnostics.has_errors() => CANNOT_JUDGE_STATUS,
        Ok(Ending::AsExpected) => 0,
        _ => UNEXPECTED_STATUS,
    })
}

fn dispatch(command: &Command, console: &mut Console<'_>) -> Result<Ending> {
    match command {
        Command::Run(args) => judging::run(args, console),
        Command::Test(args) => judging::test(args, console),
        Command::Stress(args) => inputs::stress(args, console),
        Command::Gen(args) => inputs::generate(args, console),
        Command::Explain(args) => inputs::explain(args, console),
        Command::Class(args) => class::class(args, console),
        Command::Merge(args) => class::merge(args, console),
        Command::Regen(args) => upkeep::regen(args, console),
        Command::Validate(args) => upkeep::validate(args, console),
        Command::List(args) => upkeep::list(args, console),
        Command::New(args) => starting::new(args, console),
        Command::Add(args) => starting::add(args, console),
        Command::Listen(args) => starting::listen(args, console),
        Command::Init { dir } => starting::init(dir, console),
        Command::Doctor(args) => upkeep::doctor(args, console),
        Command::Clean => upkeep::clean(console),
        Command::Completions { shell } => manuals::print(&manuals::completions(*shell), console),
        Command::Man => manuals::print(&manuals::man_page(), console),
        Command::Schema => manuals::print(manuals::SCHEMA, console),
    }
}
