//! Does interval arithmetic on integers. A single value is a range too, so the same code validates inputs and guides
//! their generation.

/// Range arithmetic saturates at this value, which stands for a missing bound.
const INFINITY: i128 = 1 << 120;
/// No number in an input or a constraint may have a larger absolute value than this.
pub const LARGEST_VALUE: i128 = 10i128.pow(30);
/// Stands for a value that is not there, as in an alternative of a `choice` that was not taken.
pub const ABSENT: i128 = i128::MIN;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub const ALL: Self = Self { low: -INFINITY, high: INFINITY };
    pub const EMPTY: Self = Self { low: INFINITY, high: -INFINITY };

    #[inline]
    pub fn new(low: i128, high: i128) -> Self {
        Self { low: low.clamp(-INFINITY, INFINITY), high: high.clamp(-INFINITY, INFINITY) }
    }

    #[inline]
    pub const fn only(value: i128) -> Self {
        Self { low: value, high: value }
    }

    pub fn at_least(low: i128) -> Self {
        Self::new(low, INFINITY)
    }

    pub fn up_to(high: i128) -> Self {
        Self::new(-INFINITY, high)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// One missing bound is enough.
    pub fn is_unbounded(self) -> bool {
        self.low < -LARGEST_VALUE || self.high > LARGEST_VALUE
    }

    pub fn value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// One less than the number of values in the range.
    pub fn width(self) -> i128 {
        self.high - self.low
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    #[inline]
    pub fn around(self, centre: i128, distance: i128) -> Self {
        self.intersection(Self::new(centre - distance, centre + distance))
    }

    pub fn union_bounds(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }

    /// Rounds down.
    pub fn divided_by(self, divisor: Self) -> Self {
        match divisor.without_zero() {
            Some(divisor) => self.corners(divisor, floor_quotient),
            None => Self::ALL,
        }
    }

    /// Returns a range that covers every integer whose product with some value of `factor` is in this range.
    pub fn cofactors(self, factor: Self) -> Self {
        match factor.without_zero().filter(|_| !(self.contains(0) && factor.contains(0))) {
            Some(factor) => {
                let rounded_up = self.corners(factor, |a, b| -floor_quotient(-a, b));
                let rounded_down = self.divided_by(factor);
                // An unbounded end must stay unbounded after the division.
                let is_unbounded = self.low == -INFINITY || self.high == INFINITY;
                let keep_infinite =
                    |end: i128| if is_unbounded && end.abs() > INFINITY >> 40 { end.signum() * INFINITY } else { end };
                Self { low: keep_infinite(rounded_up.low), high: keep_infinite(rounded_down.high) }
            }
            None => Self::ALL,
        }
    }

    /// Returns a range that covers the Euclidean remainder, which is never negative.
    pub fn remainder(self, divisor: Self) -> Self {
        match (self.value(), divisor.value()) {
            (_, Some(0)) => Self::ALL,
            (Some(value), Some(divisor)) => Self::only(value.rem_euclid(divisor)),
            _ => Self::new(0, divisor.high.abs().max(divisor.low.abs()) - 1),
        }
    }

    pub fn gcd(self, other: Self) -> Self {
        let Some((mut a, mut b)) = self.value().zip(other.value()) else { return Self::at_least(0) };
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Self::only(a.abs())
    }

    pub fn power(self, exponent: Self) -> Self {
        // Any base but -1, 0 and 1 saturates long before the exponent 200. The cap keeps the exponent's parity, which
        // decides the sign.
        let raise = |base: i128, exponent: i128| base.saturating_pow(exponent.min(200 + exponent % 2) as u32);
        match (self.value(), exponent.value()) {
            _ if exponent.low < 0 => Self::ALL,
            (Some(_), Some(_)) => self.corners(exponent, raise),
            _ if self.low >= 0 => self.corners(exponent, raise),
            (None, Some(2)) => Self::new(0, self.times(self).high),
            _ => Self::ALL,
        }
    }

    /// Trims zero off either end. Returns `None` if the range has values on both sides of zero, or none but zero.
    fn without_zero(self) -> Option<Self> {
        let trimmed = Self { low: self.low + i128::from(self.low == 0), high: self.high - i128::from(self.high == 0) };
        Some(trimmed).filter(|range| !range.is_empty() && !range.contains(0))
    }

    fn corners(self, other: Self, operate: impl Fn(i128, i128) -> i128) -> Self {
        let corners = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        let [a, b, c, d] = corners.map(|(left, right)| operate(left, right));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }
}

fn floor_quotient(dividend: i128, divisor: i128) -> i128 {
    (dividend * divisor.signum()).div_euclid(divisor.abs())
}
