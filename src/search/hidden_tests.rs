//! Tells the inputs that a student may learn of from the problem's hidden tests.

use std::collections::HashSet;

use super::formats::{gather_evidence, inferred_inputs, samples};
use crate::base::files::{Hash, Key};
use crate::base::{Diagnostics, Result, random, text};
use crate::infer::Boldness;
use crate::inputs::levels;
use crate::judge::{PreparedProblem, Worker};
use crate::model::Problem;

const LARGEST_INPUT: usize = 1 << 20;
/// These many rounds go from the smallest size to the largest.
const ROUNDS: usize = 41;
/// Shorter numbers are in most inputs by chance.
const SHORTEST_SECRET_NUMBER: usize = 3;

pub struct HiddenTests<'a> {
    prepared: &'a PreparedProblem,
    inputs: HashSet<Hash>,
    /// The tokens that only hidden tests have, and that the input format may have taken from them.
    secrets: HashSet<String>,
}

/// It is the same for inputs that differ only in white space.
pub fn hash_of_tokens(text: &[u8]) -> Hash {
    let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    tokens.fold(&mut Key::new("tokens"), |key, token| key.add(token)).finish()
}

fn is_a_number(token: &str) -> bool {
    token.parse::<f64>().is_ok() && token.ends_with(|c: char| c.is_ascii_digit())
}

fn secrets_of(problem: &Problem) -> HashSet<String> {
    let tests = samples(problem, &Diagnostics::default());
    let tokens = |are_shown: bool| -> HashSet<&str> {
        let tests = tests.iter().filter(|test| text::is_shown_to_students(&test.name) == are_shown);
        tests.flat_map(|test| test.text.split_ascii_whitespace()).collect()
    };
    // `infer --save` copies words from the tests into a table, so a declared format is no proof that they are known.
    let declared_words: Option<HashSet<&str>> = problem.input.declared.as_ref().map(|it| it.format.words().collect());
    let is_secret = |token: &&str| match (is_a_number(token), &declared_words) {
        (true, None) => token.len() >= SHORTEST_SECRET_NUMBER,
        (true, Some(_)) => false,
        (false, None) => true,
        (false, Some(words)) => words.contains(token),
    };
    (&tokens(false) - &tokens(true)).into_iter().filter(is_secret).map(str::to_owned).collect()
}

impl<'a> HiddenTests<'a> {
    pub fn of(worker: &mut Worker<'_>, prepared: &'a PreparedProblem) -> Result<Self> {
        let mut inputs = HashSet::new();
        for (index, _) in
            prepared.problem.tests.iter().enumerate().filter(|(_, it)| !text::is_shown_to_students(&it.name))
        {
            let input = prepared.input(worker, index)?;
            if input.size()?.0 <= 2 * LARGEST_INPUT as u64 {
                inputs.insert(hash_of_tokens(&input.bytes()?));
            }
        }
        Ok(Self { prepared, inputs, secrets: secrets_of(&prepared.problem) })
    }

    pub fn are_revealed_by(&self, input: &[u8]) -> bool {
        self.inputs.contains(&hash_of_tokens(input)) || self.secret_in(input).is_some()
    }

    pub fn secret_in(&self, input: &[u8]) -> Option<&String> {
        String::from_utf8_lossy(input).split_ascii_whitespace().find_map(|token| self.secrets.get(token))
    }

    /// Returns some inputs of all sizes, from the declared format or an inferred one. No validator has seen them.
    pub fn other_inputs(&self, worker: &Worker<'_>) -> Result<Vec<Vec<u8>>> {
        let (problem, unasked) = (&self.prepared.problem, &Diagnostics::default());
        let inferred = || {
            let mut evidence = gather_evidence(problem, &[], None, unasked);
            let formats = inferred_inputs(&mut evidence, &[Boldness::Likely, Boldness::Bold], problem, unasked);
            // A cautious format stands in where none could be inferred, and only varies a test.
            formats.into_iter().flatten().filter(|it| it.boldness != Boldness::Cautious).map(|it| it.input).collect()
        };
        let formats: Vec<_> = problem.input.declared.clone().map_or_else(inferred, |declared| vec![declared]);
        let mut inputs = Vec::new();
        for (input, round) in formats.iter().flat_map(|input| (0..2 * ROUNDS).map(move |round| (input, round))) {
            worker.engine.cancel.check()?;
            let scale = round.checked_sub(ROUNDS).map_or(levels::small_scale(round), levels::scale);
            let text = input.format.try_to_generate(random::test_seed(0, "advice", round), scale);
            inputs.extend(
                text.filter(|text| {
                    text.len() <= LARGEST_INPUT && !self.are_revealed_by(text) && !inputs.contains(text)
                }),
            );
        }
        Ok(inputs)
    }
}
