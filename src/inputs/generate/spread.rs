//! Defines the distributions from which a variable's values are drawn, and the orders in which they are then arranged.
//! Most distributions favour boundary values, because those expose the most bugs.

use crate::base::Random;
use crate::inputs::range::{ABSENT, Range};
use crate::inputs::shapes::values::Position;

/// A probability distribution over a range of values.
#[derive(Clone, Debug)]
pub enum Spread {
    Uniform,
    /// Values are uniform, except that one in four is at or next to a bound or zero.
    NearBounds,
    /// Values are within this distance of the lower bound.
    Low(i128),
    /// Values are within this distance of the upper bound.
    High(i128),
    /// Values are within this distance of zero, or of the bound nearest to it.
    Small(i128),
    OnlyBounds,
    /// Any number of digits is as likely as another.
    LogUniform,
    /// Up to this many values are drawn and remembered, and later draws repeat them.
    FewValues(usize, Vec<i128>),
    /// One value is repeated, with an occasional other one.
    MostlyOneValue(Option<i128>),
}

impl Spread {
    pub fn any(random: &mut Random) -> Self {
        let distance = [1, 1, 2, 3, 5, 9][random.below(6)];
        match random.below(20) {
            0..=4 => Self::Uniform,
            5..=7 => Self::NearBounds,
            8..=9 => Self::Low(distance),
            10..=11 => Self::High(distance - 1),
            12..=13 => Self::Small(distance),
            14 => Self::OnlyBounds,
            15..=16 => Self::LogUniform,
            17..=18 => Self::FewValues(1 + random.below(3), Vec::new()),
            _ => Self::MostlyOneValue(None),
        }
    }

    #[inline]
    pub fn draw(&mut self, random: &mut Random, range: Range) -> i128 {
        let window = match self {
            Self::Uniform => range,
            Self::NearBounds if !random.one_in(4) => range,
            Self::NearBounds => {
                range.around([range.low, range.high, range.nearest(0)][random.below(3)], random.below(2) as i128)
            }
            Self::Low(distance) => range.around(range.low, *distance),
            Self::High(distance) => range.around(range.high, *distance),
            Self::Small(distance) => range.around(range.nearest(0), *distance),
            Self::OnlyBounds => Range::only(if random.one_in(2) { range.low } else { range.high }),
            Self::LogUniform => {
                range.around(range.nearest(0), 1 << random.below(range.width().max(1).ilog2() as usize + 2))
            }
            Self::FewValues(limit, drawn) if drawn.len() < *limit => {
                drawn.push(Self::NearBounds.draw(random, range));
                Range::only(drawn[drawn.len() - 1])
            }
            Self::FewValues(_, drawn) => Range::only(drawn[random.below(drawn.len())]).intersection(range),
            Self::MostlyOneValue(_) if random.one_in(8) => range,
            Self::MostlyOneValue(usual) => {
                Range::only(*usual.get_or_insert_with(|| Self::NearBounds.draw(random, range))).intersection(range)
            }
        };
        uniform(random, if window.is_empty() { range } else { window })
    }
}

#[inline]
pub fn uniform(random: &mut Random, range: Range) -> i128 {
    range.low + random.up_to(range.width() as u128) as i128
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    AsDrawn,
    Rising,
    Falling,
    Peak,
    Zigzag,
    Mirrored,
    /// The first few values are repeated over and over.
    Periodic,
}

impl Order {
    pub fn any(random: &mut Random) -> Self {
        use Order::{Falling, Mirrored, Peak, Periodic, Rising, Zigzag};
        let special = [Rising, Rising, Falling, Falling, Peak, Zigzag, Mirrored, Periodic];
        // Two times in three, the index is past the end and the values stay as they were drawn.
        special.get(random.below(3 * special.len())).copied().unwrap_or(Self::AsDrawn)
    }

    pub fn repeats_values(self) -> bool {
        matches!(self, Self::Mirrored | Self::Periodic)
    }

    pub fn apply(self, random: &mut Random, values: &mut Vec<i128>) {
        let count = values.len();
        // A column of `ABSENT` has no values yet.
        if self == Self::AsDrawn || count < 2 || values[0] == ABSENT {
            return;
        }
        if !self.repeats_values() {
            values.sort_unstable();
        }
        let period = 2 + random.below(3);
        let source_index = |position: Position| match self {
            Self::AsDrawn | Self::Rising => position.index,
            Self::Falling => position.index_from_end(),
            Self::Peak => position.rank_in_peak(),
            Self::Zigzag => position.rank_in_zigzag(),
            Self::Mirrored => position.index_in_palindrome(),
            Self::Periodic => position.index % period,
        };
        *values = (0..count).map(|index| values[source_index(Position { index, count })]).collect();
    }
}

/// Draws `count` distinct values in random order. The range must have at least that many.
pub fn distinct(random: &mut Random, range: Range, count: usize) -> Vec<i128> {
    if range.width() < 3 * count as i128 {
        let mut all: Vec<i128> = (range.low..=range.high).collect();
        random.shuffle(&mut all);
        all.truncate(count);
        return all;
    }
    let mut seen = std::collections::HashSet::with_capacity(count);
    std::iter::repeat_with(|| uniform(random, range)).filter(|&value| seen.insert(value)).take(count).collect()
}
