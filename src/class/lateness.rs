//! Decides whether work was late, and what that costs.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::student::Student;
use super::upload::{DateAndTime, Upload};
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::model::Lateness;

const MINUTES_PER_DAY: u64 = 24 * 60;

#[derive(Clone, Copy, Default)]
pub struct LatePolicy {
    pub due: Option<DateAndTime>,
    pub penalty: Option<LatePenalty>,
}

/// Takes away a percentage of the points earned, once or for each day or part of a day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LatePenalty {
    percent: f64,
    is_per_day: bool,
}

impl LatePolicy {
    /// Fails or warns if the download lacks what the policy needs.
    pub fn check(&self, students: &[Student], diagnostics: &Diagnostics) -> Result<()> {
        let uploads = || students.iter().flat_map(|student| student.work.iter().flatten()).map(|work| work.upload);
        let has_times = uploads().any(|upload| upload.time.is_some());
        if self.due.is_some_and(|due| uploads().filter_map(|it| it.time).any(|time| time.minutes_after(due).is_none()))
        {
            let error = Diagnostic::error("the times of this download have a time zone, so --due needs one too");
            return Err(error.help("write it like \"2026-03-01 23:59 -05:00\"").into());
        } else if self.due.is_none() && self.penalty.is_some() && has_times {
            let error = Diagnostic::error("nobody can get the late penalty, because there is no --due");
            return Err(error.help("give the deadline, or go on without: --forget late-penalty").into());
        }
        let lacks_minutes = |upload: Upload| self.lateness_of(upload, 0.0).is_some_and(|it| it.minutes.is_none());
        let warning = if self.due.is_some() && !has_times {
            "--due is not used, because this download does not say when its files came in"
        } else if self.due.is_some() && uploads().any(|upload| upload.time.is_none() && !upload.is_marked_late) {
            "some of the work does not say when it came in, so it is not late; set its `points` in --overrides if it was"
        } else if self.penalty.is_some() && !has_times && !uploads().any(|upload| upload.is_marked_late) {
            "nobody gets the late penalty, because nothing is marked as late"
        } else if self.penalty.is_some_and(|penalty| penalty.is_per_day) && uploads().any(lacks_minutes) {
            "this download does not say how late its files are, so each late one counts as one day late"
        } else {
            return Ok(());
        };
        diagnostics.push(Diagnostic::warning(warning).urgent());
        Ok(())
    }

    /// Returns `None` if the upload was in time, as far as anyone can tell.
    pub fn lateness_of(&self, upload: Upload, score: f64) -> Option<Lateness> {
        let minutes = match upload.time.zip(self.due).and_then(|(time, due)| time.minutes_after(due)) {
            Some(minutes) => Some(u64::try_from(minutes).ok().filter(|&minutes| minutes > 0)?),
            None if upload.is_marked_late => upload.minutes_late,
            None => return None,
        };
        let percent = self.penalty.map_or(0.0, |LatePenalty { percent, is_per_day }| {
            percent * minutes.filter(|_| is_per_day).map_or(1, |minutes| minutes.div_ceil(MINUTES_PER_DAY)) as f64
        });
        Some(Lateness { minutes, points_lost: score * percent.min(100.0) / 100.0 })
    }
}

impl fmt::Display for LatePenalty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}%{}", self.percent, if self.is_per_day { "/day" } else { "" })
    }
}

impl FromStr for LatePenalty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(' ', "").replace(',', ".");
        match text.split_once('%').map(|(number, rest)| (number.parse(), rest)) {
            Some((Ok(percent @ 0.0..=100.0), rest @ ("" | "/day" | "/d" | "perday"))) => {
                Ok(Self { percent, is_per_day: !rest.is_empty() })
            }
            _ => Err("write it like 10% or 10%/day, with a percentage from 0 to 100".to_owned()),
        }
    }
}
