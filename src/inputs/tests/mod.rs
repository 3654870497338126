//! Tests the input language, with closures where the real commands would run programs.

mod language;
mod planted;
mod properties;
mod shapes;

use super::Oracle;
use super::error::FormatError;
use super::format::InputFormat;

fn try_format(format: &str, constraints: &str) -> Result<InputFormat, FormatError> {
    let constraints: Vec<String> = constraints.split(';').filter(|text| !text.is_empty()).map(str::to_owned).collect();
    InputFormat::new(format, &constraints)
}

fn format(format: &str, constraints: &str) -> InputFormat {
    try_format(format, constraints).unwrap_or_else(|fault| panic!("{format} with {constraints}: {fault:?}"))
}

struct Predicate<F> {
    fails: F,
    parallelism: usize,
    runs: usize,
    /// Shrinking stops after this many more failing inputs.
    steps_left: usize,
    last_failing: Option<String>,
}

fn oracle<F: FnMut(&str) -> bool>(fails: F) -> Predicate<F> {
    Predicate { fails, parallelism: 1, runs: 0, steps_left: 5000, last_failing: None }
}

impl<F: FnMut(&str) -> bool> Oracle for Predicate<F> {
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize> {
        self.runs += inputs.len();
        let failing = inputs.iter().position(|input| (self.fails)(str::from_utf8(input).unwrap()))?;
        self.steps_left -= 1;
        self.last_failing = String::from_utf8(inputs[failing].clone()).ok();
        Some(failing)
    }

    fn parallelism(&self) -> usize {
        self.parallelism
    }

    fn guess_budget(&self) -> usize {
        300
    }

    fn is_exhausted(&self) -> bool {
        self.steps_left == 0
    }
}

fn numbers(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(|line| line.split_whitespace().filter_map(|word| word.parse().ok()).collect()).collect()
}
