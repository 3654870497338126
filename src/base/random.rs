//! Draws seeded random numbers. A seed must give the same values in every release, so numbers are mapped to ranges here
//! and not by a library that might change its method.

use std::hash::{BuildHasher, RandomState};

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

use super::files::Key;

pub struct Random(Pcg64Mcg);

impl Random {
    pub fn new(seed: u64) -> Self {
        // The seed is hashed, so that neighbouring seeds give unrelated streams.
        let hash = blake3::hash(&seed.to_le_bytes());
        let (low, _) = hash.as_bytes().split_first_chunk().expect("a hash has 32 bytes");
        Self(Pcg64Mcg::new(u128::from_le_bytes(*low)))
    }

    /// Returns a number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        // The 64 random bits are treated as a fraction in [0, 1), and multiplied by the bound.
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Returns a number in `0..=max`.
    #[inline]
    pub fn up_to(&mut self, max: u128) -> u128 {
        // A small range is scaled as in `below`. A large one needs 128 random bits to be nearly uniform.
        match u32::try_from(max) {
            Ok(0) => 0,
            Ok(_) => (u128::from(self.0.next_u64()) * (max + 1)) >> 64,
            Err(_) => (u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64())) % (max + 1),
        }
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Picks a seed when the user has given none. It is short enough to retype.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

/// Derives the seed of one generated test. It fits in 31 bits, because generators often read it as an `int`.
pub fn test_seed(seed: u64, name: &str, index: usize) -> u64 {
    let hash = Key::new("test seed").add(seed.to_le_bytes()).add(name).add((index as u64).to_le_bytes()).finish();
    hash.leading_bits() >> 33
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_cover_the_range_and_repeat_with_the_seed() {
        let draw = |seed| {
            let mut random = Random::new(seed);
            (0..200).map(|_| random.below(5)).collect::<Vec<_>>()
        };
        assert_eq!(draw(1), draw(1));
        assert_ne!(draw(1), draw(2));
        assert_eq!(draw(1).into_iter().collect::<std::collections::BTreeSet<_>>(), (0..5).collect());
    }
}
