//! Defines the verdict on a single run.

use std::ffi::OsString;

use super::TestData;
use crate::model::{Cause, Difference, NearMiss, TranscriptLine, Verdict};

/// A verdict with its explanation. It comes from a limit, a crash, a comparison or a referee.
pub struct Judgement {
    pub verdict: Verdict,
    /// The fraction of the test's points that was earned, from 0 to 1.
    pub share: f64,
    /// The score in points, if the referee gave one instead of a fraction.
    pub points: Option<f64>,
    pub cause: Cause,
    pub message: String,
    /// If set, students see it instead of `message`, which may hold text that is meant only for the judges.
    pub student_message: Option<String>,
    pub difference: Option<Difference>,
    pub near_miss: Option<NearMiss>,
    /// The last lines that the submission and the interactor sent each other.
    pub dialogue: Vec<TranscriptLine>,
    pub hint: Option<super::hints::Hint>,
    pub next_pass: Option<NextPass>,
}

/// A referee's request to run the submission again on a new input, in a multi-pass problem.
pub struct NextPass {
    /// Passes are numbered from 1, so the first request is for pass 2.
    pub number: usize,
    pub input: TestData,
    /// The names and contents of the files that the referee has kept for its next run.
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
            near_miss: None,
            dialogue: Vec::new(),
            hint: None,
            next_pass: None,
        }
    }

    pub fn of_share(share: f64, message: String) -> Self {
        let verdict = match share {
            1.0.. => Verdict::Ac,
            ..=0.0 => Verdict::Wa,
            _ => Verdict::Pa,
        };
        Self { share, ..Self::new(verdict, message) }
    }
}
