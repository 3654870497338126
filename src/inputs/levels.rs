//! Decides how large the input is in each round of a search for a failing input. A round tries one generated input. Its
//! size limit depends only on the round's number, so the same seed repeats the same search.

/// How large an input should be. The caps are exceeded where the constraints require it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// Caps counts and lengths.
    pub size_cap: Option<u64>,
    /// Caps how far other values are from zero, or from their bound nearest to zero.
    pub value_cap: Option<u64>,
    /// Whether sizes are made as large as possible and values are drawn uniformly.
    pub is_largest: bool,
}

impl Scale {
    pub const ANY: Self = Self { size_cap: None, value_cap: None, is_largest: false };
    pub const LARGEST: Self = Self { is_largest: true, ..Self::ANY };
}

/// A search passes through these levels again and again. Each has a cap on sizes, its number of rounds in the first
/// pass, and the largest factor by which that number grows as it doubles in later passes. The first pass is short, so
/// that a slow language reaches full size too.
const LEVELS: [(Option<u64>, usize, usize); 15] = [
    (Some(1), 2, 2),
    (Some(2), 4, 8),
    (Some(3), 6, 16),
    (Some(4), 6, 16),
    (Some(6), 4, 32),
    (Some(8), 4, 32),
    (Some(12), 2, 32),
    (Some(20), 2, 32),
    (Some(40), 2, 16),
    (Some(100), 2, 8),
    (Some(300), 1, 4),
    (Some(1000), 1, 2),
    (Some(10_000), 1, 1),
    (Some(100_000), 1, 1),
    (None, 2, 1),
];
const LAST_GROWING_PASS: usize = 5;
/// How many of the first levels give inputs that fit on a screen.
const SMALL_LEVELS: usize = 6;

/// Rounds count from 0.
pub fn scale(round: usize) -> Scale {
    let rounds_at = |pass: usize, level: usize| LEVELS[level].1 * LEVELS[level].2.min(1 << pass);
    // The first loop finds the pass that the round is in, and the second finds its level within that pass.
    let (mut remaining, mut pass) = (round, 0);
    loop {
        let pass_length: usize = (0..LEVELS.len()).map(|level| rounds_at(pass, level)).sum();
        if remaining < pass_length || pass == LAST_GROWING_PASS {
            remaining %= pass_length;
            break;
        }
        (remaining, pass) = (remaining - pass_length, pass + 1);
    }
    let mut level = 0;
    while remaining >= rounds_at(pass, level) {
        (remaining, level) = (remaining - rounds_at(pass, level), level + 1);
    }
    match LEVELS[level].0 {
        // In every other pass, the first round without a cap asks for the largest input.
        None if remaining == 0 && pass % 2 == 0 => Scale::LARGEST,
        cap => capped(cap, round),
    }
}

/// Returns the scale of a round in a search that wants only small inputs. It cycles through the small levels except the
/// first, and spends eight rounds on each.
pub fn small_scale(round: usize) -> Scale {
    capped(LEVELS[1 + round / 8 % (SMALL_LEVELS - 1)].0, round)
}

/// If there is a cap, every other round also has small values, which repeat more and suit a brute force.
fn capped(size_cap: Option<u64>, round: usize) -> Scale {
    Scale { size_cap, value_cap: size_cap.map(|cap| cap + 2).filter(|_| round.is_multiple_of(2)), is_largest: false }
}
