use std::ffi::OsString;

use super::TestData;
use super::classify::Fault;
use crate::model::{Cause, Difference, TranscriptLine, Verdict};

/// What a limit, a comparison, a checker or an interactor says of a run.
pub struct Judgement {
    pub verdict: Verdict,
    pub share: f64,
    pub points: Option<f64>,
    pub cause: Cause,
    pub message: String,
    /// Set where some of the message is for the judges alone.
    pub student_message: Option<String>,
    pub difference: Option<Difference>,
    pub dialogue: Vec<TranscriptLine>,
    pub hint: Option<&'static str>,
    pub next_pass: Option<NextPass>,
}

/// A referee's wish to have the submission run again.
pub struct NextPass {
    /// From 2.
    pub number: usize,
    pub input: TestData,
    /// The files that the referee has left so far.
    pub feedback: Vec<(OsString, Vec<u8>)>,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            share: f64::from(verdict == Verdict::Ac),
            points: None,
            cause: Cause::Output,
            message,
            student_message: None,
            difference: None,
            dialogue: Vec::new(),
            hint: None,
            next_pass: None,
        }
    }

    /// `share` is from 0 to 1.
    pub fn of_share(share: f64, message: String) -> Self {
        let verdict = match share {
            1.0.. => Verdict::Ac,
            ..=0.0 => Verdict::Wa,
            _ => Verdict::Pa,
        };
        Self { share, ..Self::new(verdict, message) }
    }
}

impl From<Fault> for Judgement {
    fn from(fault: Fault) -> Self {
        Self { cause: fault.cause, ..Self::new(fault.verdict, fault.message) }
    }
}
