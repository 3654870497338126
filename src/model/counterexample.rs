//! The results of a search for a small input on which a submission fails, as `stress` runs it.
//!
//! Each round of a search tries one random input, and compares the output with that of a reference solution. Shrinking
//! then makes a failing input smaller for as long as it still fails.

use std::path::PathBuf;

use super::TestResult;
use crate::inputs::Shape;

/// How to make a hard input again.
#[derive(Clone)]
pub struct ShapedInput {
    pub seed: u64,
    pub shape: Shape,
}

/// Which flags make a search try the same input again.
#[derive(Clone, Default)]
pub enum InputOrigin {
    /// The search's own `--seed` is enough.
    #[default]
    Seed,
    /// `--shape none` is needed too, because a search with shapes depends on timings and might not get this far.
    SeedWithoutShapes {
        /// How many rounds it then takes, if that is known.
        rounds: Option<usize>,
    },
    Shape(ShapedInput),
}

impl InputOrigin {
    pub fn shaped(&self) -> Option<&ShapedInput> {
        if let Self::Shape(shaped) = self { Some(shaped) } else { None }
    }
}

#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    /// `None` if the problem uses no answers, or if the reference gave none, as when it is too slow.
    pub expected: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub result: TestResult,
    /// Whether the submission was built with sanitizers, without which it may not fail.
    pub is_sanitized: bool,
    /// Whether the submission ran with PyPy, because CPython was too slow.
    pub needs_pypy: bool,
    pub origin: InputOrigin,
}

/// What is known of whether the problem allows an input.
#[derive(Clone)]
pub enum Validity {
    /// The declared format or a validator has accepted it, or it is a test or what a generator printed.
    Validated,
    /// The whole statement was read, and the input meets it with no guess.
    Stated,
    /// The user has said that it is allowed.
    Allowed,
    Unconfirmed(Doubts),
}

/// What an input must be checked against by hand.
#[derive(Clone, Default)]
pub struct Doubts {
    pub has_a_statement: bool,
    /// The sentences that may restrict the input, and were not read.
    pub unread: Vec<String>,
    /// The variables whose range or alphabet the statement was not seen to give.
    pub guessed: Vec<String>,
    /// Whether the statement may lay out the input in another way.
    pub has_another_layout: bool,
    /// How the input breaks the best estimate of the constraints.
    pub broken_guess: Option<String>,
}

impl Validity {
    /// Returns `None` if the input is confirmed.
    pub fn doubts(&self) -> Option<&Doubts> {
        if let Self::Unconfirmed(doubts) = self { Some(doubts) } else { None }
    }
}

/// A failure after shrinking, with what is known about how reliable it is.
#[derive(Clone)]
pub struct Counterexample {
    pub failure: Failure,
    /// As in `N = 3, M = 2`. It is empty unless the problem's input format names the sizes.
    pub sizes: String,
    /// The failing input before shrinking, and the answer to it.
    pub original: Vec<u8>,
    pub original_answer: Option<Vec<u8>>,
    pub validity: Validity,
    /// If not, the original came from a test, a generator or the declared format, and so is valid.
    pub is_from_inferred_format: bool,
    /// Whether shrinking ran out of time, was interrupted or met an error.
    pub is_cut_short: bool,
    /// Whether the submission did not fail in the same way each time that it was run again.
    pub is_flaky: bool,
    /// The output of the problem's explainer, a program that shows how the answer comes about.
    pub explanation: Option<String>,
    /// Copies in the cache of the shrunk input and of the original, for when they are too long to show.
    pub files: [PathBuf; 2],
}
