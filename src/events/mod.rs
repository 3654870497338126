//! What the work tells a reporter while it runs.
//!
//! To add an event, add a variant here and pass it to `engine.report`. `--format jsonl` then prints it and the schema
//! describes it, with these doc comments. A terminal shows only the events that its reporter picks out.

pub mod json;

use serde::Serialize;

use self::json::{DiagnosticJson, FailureJson, ResultJson, TestJson};
use crate::base::{Diagnostic, Diagnostics};
use crate::model::{Failure, SubmissionResult, TestResult};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event<'a> {
    /// A command begins or, under `--watch`, begins again.
    Start {
        schema: u32,
    },
    /// How far any step has come. `done` and `total` count items or seconds.
    Progress {
        activity: &'a str,
        done: usize,
        total: usize,
    },
    BuildStart {
        problem: &'a str,
        submission: &'a str,
    },
    /// If the build is not `ok`, `message` says why.
    BuildEnd {
        problem: &'a str,
        submission: &'a str,
        ok: bool,
        message: &'a str,
        hint: Option<&'a str>,
    },
    TestStart {
        problem: &'a str,
        submission: &'a str,
        name: &'a str,
    },
    TestEnd {
        problem: &'a str,
        submission: &'a str,
        /// Whether `--watch` has judged this test before the others, because it failed last time.
        retried: bool,
        #[serde(flatten, serialize_with = "TestJson::write")]
        #[cfg_attr(test, schemars(with = "TestJson"))]
        test: &'a TestResult,
    },
    /// A submission has been judged. These come in the order of the submissions, which `index` counts from 0.
    Result {
        index: usize,
        #[serde(flatten, serialize_with = "ResultJson::write")]
        #[cfg_attr(test, schemars(with = "ResultJson"))]
        result: &'a SubmissionResult,
    },
    /// How far a search for a counterexample has come. It ends at either of its limits.
    Search {
        rounds: usize,
        elapsed_ms: u64,
        max_rounds: Option<usize>,
        max_ms: Option<u64>,
    },
    /// The first failing input, and then each smaller one.
    Counterexample {
        #[serde(flatten, serialize_with = "FailureJson::write")]
        #[cfg_attr(test, schemars(with = "FailureJson"))]
        failure: &'a Failure,
    },
    /// What the program of `exec` has just printed.
    Output {
        stream: Stream,
        text: &'a str,
    },
    /// `listen` holds this port.
    Listening {
        port: u16,
    },
    /// `listen` has a problem in this folder. `source` is the copy of the template, if one has just been made.
    Received {
        folder: &'a str,
        letter: Option<&'a str>,
        source: Option<&'a str>,
    },
    Diagnostic {
        #[serde(flatten, serialize_with = "DiagnosticJson::write")]
        #[cfg_attr(test, schemars(with = "DiagnosticJson"))]
        diagnostic: &'a Diagnostic,
    },
    /// The exit status, and the document that `--format json` would have printed.
    End {
        status: u8,
        #[cfg_attr(test, schemars(with = "serde_json::Map<String, serde_json::Value>"))]
        document: &'a serde_json::value::RawValue,
    },
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Any thread may report an event.
pub trait Reporter: Sync {
    fn report(&self, event: Event<'_>);

    /// Whatever is added to these is reported as `Event::Diagnostic`, before the next event.
    fn diagnostics(&self) -> &Diagnostics;
}
