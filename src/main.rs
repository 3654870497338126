//! A local online-judge-style grader. `docs/architecture.md` is the map of the code.

#[macro_use]
mod base;

mod audit;
mod builtin;
mod class;
mod commands;
mod compile;
mod diagnose;
mod events;
#[allow(unsafe_code)]
mod exec;
mod export;
mod infer;
mod inputs;
mod judge;
mod load;
mod model;
mod report;
mod search;
mod source;
mod why;

use std::process::ExitCode;

fn main() -> ExitCode {
    // The grader also starts its own executable for three internal jobs: to launch programs, to act as a built-in
    // program such as a checker, and to precompile headers or classes. These are recognised before any other setup, so
    // that they use little memory and start quickly.
    let role = std::env::args_os().nth(1);
    if let Some(exit_status) = role.as_deref().and_then(exec::serve_if_launcher) {
        return exit_status;
    }
    match role {
        Some(role) if role == builtin::ARGUMENT => builtin::main(),
        Some(role) if role == compile::background::ARGUMENT => compile::background::main(),
        _ => base::platform::with_usual_stack(commands::main),
    }
}
