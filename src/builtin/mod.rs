//! Holds the solutions, generators and explainers that are compiled into the grader, so that the bundled problems need
//! no toolchain. An explainer prints how the answer to an input comes about.
//!
//! The grader runs one of these programs by starting its own executable with `ARGUMENT`, a role and a name. They are
//! thus child processes, under the same limits and sandbox as any other program.

mod ddr;
mod ddr_explained;
mod find_crater;
mod flight_length;
mod known_usage;
mod moon_route;
mod moon_trip;
mod moon_trip_explained;
mod numbers;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use crate::model::Role;

pub const ARGUMENT: &str = "--internal-builtin";

/// A program's entry point, which is given its arguments and standard output.
type Main = fn(&[String], &mut dyn Write) -> io::Result<()>;

const PROGRAMS: &[(Role, &str, Main)] = &[
    (Role::SelfCheck, "spin", known_usage::spin),
    (Role::SelfCheck, "sleep", known_usage::sleep),
    (Role::SelfCheck, "fill", known_usage::fill),
    (Role::SelfCheck, "print", known_usage::print),
    (Role::SelfCheck, "abort", |_, _| std::process::abort()),
    (Role::Solution, "moon-route", moon_route::solve),
    (Role::Solution, "flight-length", flight_length::solve),
    (Role::Solution, "find-crater", find_crater::solve),
    (Role::Solution, "moon-trip", moon_trip::solve),
    (Role::Generator, "moon-trip", moon_trip::generate),
    (Role::Explainer, "moon-trip", moon_trip_explained::explain),
    (Role::Explainer, "ddr", ddr_explained::explain),
    (Role::Solution, "ddr", ddr::solve),
    (Role::Generator, "ddr", ddr::generate),
];

pub fn names(role: Role) -> Vec<&'static str> {
    PROGRAMS.iter().filter(|(program_role, ..)| *program_role == role).map(|(_, name, _)| *name).collect()
}

/// Returns the arguments that make the grader's executable run a built-in program.
pub fn arguments(role: Role, name: &str) -> [String; 3] {
    [ARGUMENT.to_owned(), format!("{role:?}"), name.to_owned()]
}

/// Runs the built-in program that this process's arguments name.
pub fn main() -> ExitCode {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let Some((.., main)) = PROGRAMS.iter().find(|(role, name, _)| words.starts_with(&arguments(*role, name))) else {
        return ExitCode::FAILURE;
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match main(&words[3..], &mut out).and_then(|()| out.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
