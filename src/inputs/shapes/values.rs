//! Makes numbers and characters that follow a pattern. A character is an index into its alphabet.

use super::patterns::ValuePattern;
use crate::base::Random;
use crate::inputs::brackets::Brackets;
use crate::inputs::generate::uniform;
use crate::inputs::primes::is_prime;
use crate::inputs::range::Range;

/// The limits of integer types and of exact floats, their square roots, and the usual moduli and infinities.
const LIMITS: [i128; 16] = [
    1 << 7,
    1 << 8,
    1 << 15,
    46_341,
    1 << 16,
    1 << 24,
    998_244_353,
    1_000_000_007,
    0x3f3f_3f3f,
    1 << 30,
    1 << 31,
    3_037_000_500,
    1 << 32,
    1 << 53,
    1 << 62,
    1 << 63,
];
/// Each product of the first few of these has more divisors than any smaller number.
const COMPOSITE_FACTORS: [i128; 24] = [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41];
/// As it grows, a hash table of GCC's library has these numbers of buckets. Their multiples all fall into one bucket.
const BUCKET_COUNTS: [i128; 14] =
    [13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933];
/// A column has at most this many different powers of primes, because primes take long to find.
const MAX_PRIME_POWERS: usize = 50;
/// At most this many values of a column are remembered for `Related`.
const MAX_REMEMBERED: usize = 32;

/// The place of one value among `count`, counted from 0.
#[derive(Clone, Copy)]
pub struct Position {
    pub index: usize,
    pub count: usize,
}

impl Position {
    pub fn index_from_end(self) -> usize {
        self.count - 1 - self.index
    }

    /// Returns the rank, from 0, of the value here if the values rise and then fall.
    pub fn rank_in_peak(self) -> usize {
        (2 * self.index).min(2 * self.index_from_end() + 1)
    }

    /// Returns the rank, from 0, of the value here if the lowest and the highest of the remaining values take turns.
    pub fn rank_in_zigzag(self) -> usize {
        if self.index.is_multiple_of(2) { self.index / 2 } else { self.count - 1 - self.index / 2 }
    }

    /// Returns the index in the first half of a palindrome that has the same value.
    pub fn index_in_palindrome(self) -> usize {
        self.index.min(self.index_from_end())
    }
}

/// Returns `None` if the pattern can only be made for a whole column. The value may lie outside the range.
pub fn value_at(pattern: ValuePattern, position: Position, range: Range, random: &mut Random) -> Option<i128> {
    let (index, last) = (position.index as i128, position.count as i128 - 1);
    let along = |step: i128| range.low + range.width() * step / last.max(1);
    let either = |is_high: bool| if is_high { range.high } else { range.low };
    // Positions count from 1, unless the range is just wide enough for counting from 0.
    let numbered = |index: i128| {
        let first = if range.width() <= last { range.low } else { range.nearest(1).min(range.high - last) };
        first + index % (range.high - first + 1)
    };
    Some(match pattern {
        ValuePattern::Number(number) => number,
        ValuePattern::Min => range.low,
        ValuePattern::Max => range.high,
        ValuePattern::Middle => range.low + range.width() / 2,
        ValuePattern::Sqrt => range.high.max(0).isqrt(),
        ValuePattern::Uniform => uniform(random, range),
        ValuePattern::Small => uniform(random, range.around(range.nearest(0), 2)),
        ValuePattern::NearMax => uniform(random, range.around(range.high, 3)),
        ValuePattern::Extremes => either(random.one_in(2)),
        ValuePattern::Alternating => either(index % 2 == 1),
        ValuePattern::LastDiffers => either(index == last),
        ValuePattern::ThueMorse => either(index.count_ones() % 2 == 1),
        // With few values to choose from, each gets an equal stretch.
        ValuePattern::Rising if range.width() < last => range.low + (range.width() + 1) * index / (last + 1),
        ValuePattern::Rising => along(index),
        ValuePattern::Falling => range.low + range.high - value_at(ValuePattern::Rising, position, range, random)?,
        ValuePattern::Peak => along(position.rank_in_peak() as i128),
        ValuePattern::Zigzag => along(position.rank_in_zigzag() as i128),
        ValuePattern::Index => numbered(index),
        ValuePattern::NextIndex => numbered((index + 1) % (last + 1)),
        ValuePattern::Powers => beside(power(range, random), range, random),
        ValuePattern::Squares => beside(square(range, random), range, random),
        ValuePattern::Limits => {
            let fitting = LIMITS.partition_point(|&limit| limit - 1 <= magnitude(range));
            let limit = fitting.checked_sub(1).map_or(magnitude(range), |last| LIMITS[last - skewed(random, last)]);
            beside(limit, range, random)
        }
        ValuePattern::Composite => {
            let products = COMPOSITE_FACTORS.iter().scan(1, |product, factor| {
                *product *= factor;
                Some(*product)
            });
            let product = products.take_while(|&product| product <= range.high).last().unwrap_or(1);
            range.high / product * product
        }
        ValuePattern::Collisions => {
            // A table has this many buckets only while it holds more than half as many different keys.
            let keys = |buckets: i128| (range.high / buckets).min(buckets).min(last + 1);
            let buckets = BUCKET_COUNTS.into_iter().rfind(|&buckets| 2 * keys(buckets) > buckets).unwrap_or(1);
            buckets * (1 + index % keys(buckets).max(1))
        }
        _ => return None,
    })
}

#[derive(Default)]
pub struct ColumnMaker {
    /// Some of the numbers in the input so far.
    earlier: Vec<i128>,
    /// A range and its largest primes, which are too slow to find again for every test case.
    primes: Option<(Range, Vec<i128>)>,
}

impl ColumnMaker {
    /// Notes the numbers that later ones may be related to.
    pub fn remember(&mut self, values: &[i128]) {
        self.earlier.extend(values.iter().step_by(values.len() / MAX_REMEMBERED + 1));
        self.earlier.drain(..self.earlier.len().saturating_sub(2 * MAX_REMEMBERED));
    }

    pub fn column(
        &mut self,
        pattern: ValuePattern,
        start: Position,
        rows: usize,
        range: Range,
        brackets: Option<Brackets>,
        random: &mut Random,
    ) -> Vec<i128> {
        let draw = |random: &mut Random, count: usize| (0..count).map(|_| uniform(random, range)).collect::<Vec<_>>();
        let pick =
            |random: &mut Random, choices: &[i128]| (0..rows).map(|_| choices[random.below(choices.len())]).collect();
        match (pattern, brackets) {
            (ValuePattern::Equal, _) => vec![uniform(random, range); rows],
            (ValuePattern::Stripes, _) => {
                let width = 2 + if random.one_in(4) { random.below(rows.isqrt()) } else { skewed(random, 2) };
                (0..rows).map(|index| [range.low, range.high][index / width % 2]).collect()
            }
            (ValuePattern::Few, _) => {
                let choices = draw(random, 3);
                pick(random, &choices)
            }
            (ValuePattern::Periodic, _) => {
                let period = 2 + skewed(random, rows.isqrt());
                draw(random, period).into_iter().cycle().take(rows).collect()
            }
            (ValuePattern::Runs, _) => {
                let longest = rows / (1 + skewed(random, rows.isqrt()));
                let run = || std::iter::repeat_n(uniform(random, range), 1 + random.below(longest.max(1)));
                std::iter::repeat_with(run).flatten().take(rows).collect()
            }
            (ValuePattern::Palindrome, _) => {
                let half = draw(random, rows.div_ceil(2));
                (0..rows).map(|index| half[Position { index, count: rows }.index_in_palindrome()]).collect()
            }
            (ValuePattern::Primes, _) => pick(random, self.largest_primes(range)),
            (ValuePattern::PrimePowers, _) => {
                let choices: Vec<i128> = (0..rows.min(MAX_PRIME_POWERS)).map(|_| prime_power(range, random)).collect();
                pick(random, &choices)
            }
            (ValuePattern::Related, _) => self.related(rows, range, random),
            (ValuePattern::Nested | ValuePattern::Balanced, Some(brackets)) => {
                let openings: Vec<i128> = brackets.pairs.iter().map(|pair| pair[0]).collect();
                let is_nested = pattern == ValuePattern::Nested;
                let mut string: Vec<i128> =
                    pick(random, if is_nested { &openings } else { brackets.pairs.as_flattened() });
                brackets.balance(&mut string);
                string
            }
            _ => (start.index..start.index + rows)
                .map(|index| value_at(pattern, Position { index, ..start }, range, random).unwrap_or(range.low))
                .collect(),
        }
    }

    /// Returns a few of the largest primes in the range, or its upper bound if there is none near that.
    fn largest_primes(&mut self, range: Range) -> &[i128] {
        self.primes.take_if(|(known_range, _)| *known_range != range);
        let (_, primes) = self.primes.get_or_insert_with(|| {
            let candidates = (range.low..=range.high).rev().take(2000);
            let primes: Vec<i128> = candidates.filter(|&number| is_prime(number)).take(4).collect();
            (range, if primes.is_empty() { vec![range.high] } else { primes })
        });
        primes
    }

    /// Makes values of which about half are copies of earlier ones, or are worked out from two of them. That gives an
    /// answer to questions such as "do two of these add up to X?".
    fn related(&self, rows: usize, range: Range, random: &mut Random) -> Vec<i128> {
        let mut values = self.earlier.clone();
        for _ in 0..rows {
            let mut earlier = |among: usize| values.get(random.below(among)).copied().unwrap_or(range.high);
            let (a, b) = (earlier(self.earlier.len()), earlier(values.len()));
            let related = match random.below(if rows == 1 { 8 } else { 16 }) {
                0..=1 => b,
                2..=3 => a + b,
                4..=5 => a - b,
                6 => a ^ b,
                7 => a.saturating_mul(b),
                _ => uniform(random, Range::new(range.low, range.nearest(a))),
            };
            let is_usable = range.contains(related) && !values.is_empty();
            values.push(if is_usable { related } else { uniform(random, range) });
        }
        values.split_off(self.earlier.len())
    }
}

/// Moves equal values apart, as little as it can and keeping their order. The range must have room for them all.
pub fn make_distinct(values: &mut [i128], range: Range) {
    let mut by_value: Vec<usize> = (0..values.len()).collect();
    by_value.sort_by_key(|&row| values[row]);
    let mut least = range.low;
    for (rank, row) in by_value.into_iter().enumerate() {
        let most = range.high - (values.len() - 1 - rank) as i128;
        values[row] = values[row].max(least).min(most);
        least = values[row] + 1;
    }
}

/// Returns the greatest distance from zero in the range, and at least 1.
fn magnitude(range: Range) -> i128 {
    range.high.max(-range.low).max(1)
}

/// Draws a number from 0 to `most`, where the lower ones are likelier.
pub fn skewed(random: &mut Random, most: usize) -> usize {
    random.below(most + 1).min(random.below(most + 1))
}

/// Returns a number or one of its two neighbours, with either sign if the range allows that.
fn beside(number: i128, range: Range, random: &mut Random) -> i128 {
    let is_negative = range.contains(-number) && (!range.contains(number - 1) || random.one_in(3));
    (if is_negative { -number } else { number }) + random.below(3) as i128 - 1
}

fn power(range: Range, random: &mut Random) -> i128 {
    let base: i128 = [2, 2, 2, 10, 10, 3, 5][random.below(7)];
    let largest = (magnitude(range) + 1).ilog(base);
    base.pow(if random.one_in(3) { largest } else { largest - skewed(random, largest as usize) as u32 })
}

/// Returns a square, or sometimes a cube or a triangular number. Most are large, where floats lose precision.
fn square(range: Range, random: &mut Random) -> i128 {
    let most = magnitude(range);
    let function: fn(i128) -> i128 = match random.below(6) {
        0 => |root| root.saturating_pow(3),
        1 => |root| root * (root + 1) / 2,
        _ => |root| root * root,
    };
    let largest = largest_root(function, most);
    let least = if random.one_in(4) { 0 } else { largest / 2 };
    function(uniform(random, Range::new(least, largest)))
}

/// Returns the square of a prime, or sometimes its cube or its fourth power.
fn prime_power(range: Range, random: &mut Random) -> i128 {
    let exponent = [2, 2, 3, 4][random.below(4)];
    let largest = largest_root(|root| root.saturating_pow(exponent), magnitude(range));
    let start = uniform(random, Range::new(largest.min(2), largest));
    (2..=start).rfind(|&number| is_prime(number)).unwrap_or(1).pow(exponent)
}

/// Returns the largest number for which a function that grows at least as fast as half its square is at most `most`.
fn largest_root(function: impl Fn(i128) -> i128, most: i128) -> i128 {
    let bits = (0..=most.ilog2() / 2 + 1).rev();
    bits.fold(0, |root, bit| if function(root | 1 << bit) <= most { root | 1 << bit } else { root })
}
