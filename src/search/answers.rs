//! Sums up the answers that a search sees, so that it can look for large ones and for rare ones.

use std::collections::HashMap;
use std::io::Read;

use super::results::UsualAnswer;
use crate::base::files::ReadFrom;
use crate::base::{Context, Result};
use crate::judge::TestData;

/// Only this much of an answer is looked at.
const MAX_BYTES: u64 = 32_000;
const MAX_LINES: usize = 100;
/// With this many different lines, those that come later are only counted in the total.
const MAX_DIFFERENT_LINES: usize = 500;
const LONGEST_USUAL_LINE: usize = 40;

pub struct AnswerSummary {
    /// The first lines. Each is usually the answer to one test case or one query.
    lines: Vec<String>,
    pub bytes: u64,
    /// The greatest distance of any number in it from zero.
    pub largest_number: f64,
}

impl AnswerSummary {
    pub fn of(answer: &TestData) -> Result<Self> {
        let mut start = Vec::new();
        ReadFrom(&*answer.shared()?, 0).take(MAX_BYTES).read_to_end(&mut start).trying_to("read an output")?;
        let text = String::from_utf8_lossy(&start);
        let numbers = text.split_ascii_whitespace().filter_map(|word| word.parse::<f64>().ok());
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        Ok(Self {
            lines: lines.take(MAX_LINES).map(str::to_owned).collect(),
            bytes: answer.size()?.0,
            largest_number: numbers.filter(|number| number.is_finite()).map(f64::abs).fold(0.0, f64::max),
        })
    }

    pub fn share_other_than(&self, usual: &str) -> f64 {
        self.lines.iter().filter(|line| *line != usual).count() as f64 / self.lines.len().max(1) as f64
    }
}

/// How often each line occurs in answers. The lines of one answer together count as one.
#[derive(Default)]
pub struct AnswerCounts {
    weights: HashMap<String, f64>,
    pub answers: usize,
}

impl AnswerCounts {
    pub fn add(&mut self, answer: &AnswerSummary) {
        self.answers += usize::from(!answer.lines.is_empty());
        for line in answer.lines.iter().filter(|line| line.len() <= LONGEST_USUAL_LINE) {
            if self.weights.len() < MAX_DIFFERENT_LINES || self.weights.contains_key(line) {
                *self.weights.entry(line.clone()).or_default() += 1.0 / answer.lines.len() as f64;
            }
        }
    }

    pub fn different_lines(&self) -> usize {
        self.weights.len()
    }

    /// Returns the commonest line, if it makes up at least this share of the answers.
    pub fn usual(&self, least_share: f64) -> Option<UsualAnswer> {
        let (line, weight) = self.weights.iter().max_by(|a, b| a.1.total_cmp(b.1))?;
        let share = (weight / self.answers as f64).min(1.0);
        (share >= least_share).then(|| UsualAnswer { line: line.clone(), share })
    }
}
