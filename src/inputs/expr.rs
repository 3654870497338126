//! Defines the arithmetic expressions and the conditions that constraints are made of.
//!
//! They are evaluated on ranges. To narrow is to shrink those by dropping values that cannot satisfy a condition.

use super::primes::is_prime;
use super::range::Range;

pub type SlotId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
}

/// Always has an integer value. A real number is represented as its value times a power of ten.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(i128),
    Slot(SlotId),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Differs,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Compare(Expr, Relation, Expr),
    Prime(Expr),
    /// Holds if all the conditions of at least one of the lists hold.
    Any(Vec<Vec<Condition>>),
}

impl Expr {
    /// Folds the result to a constant if it has no slots.
    pub fn with(self, operator: Operator, right: Self) -> Self {
        let joined = Self::Binary(operator, Box::new([self, right]));
        if joined.slots().is_empty() { joined.range(&[]).value().map_or(joined, Self::Constant) } else { joined }
    }

    pub fn plus(self, constant: i128) -> Self {
        match constant {
            0 => self,
            1.. => self.with(Operator::Add, Self::Constant(constant)),
            _ => self.with(Operator::Subtract, Self::Constant(-constant)),
        }
    }

    pub fn at_most(self, bound: Self) -> Condition {
        Condition::Compare(self, Relation::AtMost, bound)
    }

    pub fn slots(&self) -> Vec<SlotId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Slot(slot) => vec![*slot],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::slots).collect(),
        }
    }

    pub fn replace_slots(&mut self, replace: &impl Fn(SlotId) -> SlotId) {
        match self {
            Self::Constant(_) => {}
            Self::Slot(slot) => *slot = replace(*slot),
            Self::Binary(_, sides) => sides.iter_mut().for_each(|side| side.replace_slots(replace)),
        }
    }

    pub fn fix_slots(&mut self, value: &impl Fn(SlotId) -> Option<i128>) {
        match self {
            Self::Constant(_) => {}
            Self::Slot(slot) => *self = value(*slot).map_or(Self::Slot(*slot), Self::Constant),
            Self::Binary(_, sides) => sides.iter_mut().for_each(|side| side.fix_slots(value)),
        }
    }

    /// Returns a range that covers every value of the expression while each slot is in its `known` range. The result is
    /// exact if those ranges are single values.
    #[inline]
    pub fn range(&self, known: &[Range]) -> Range {
        match self {
            Self::Constant(value) => Range::only(*value),
            Self::Slot(slot) => known[*slot],
            Self::Binary(operator, sides) => operator.apply(sides, known),
        }
    }

    /// Narrows the slots' ranges toward the values that put the expression in `wanted`. Returns false if it finds that
    /// there are none.
    pub fn narrow(&self, wanted: Range, known: &mut [Range]) -> bool {
        let possible = self.range(known);
        let wanted = wanted.intersection(possible);
        if wanted.is_empty() || wanted == possible {
            return !wanted.is_empty();
        }
        match self {
            Self::Constant(_) => true,
            Self::Slot(slot) => {
                known[*slot] = wanted;
                true
            }
            Self::Binary(operator, sides) => {
                let [left, right] = &**sides;
                let (for_left, for_right) = operator.operand_ranges(wanted, left.range(known), right.range(known));
                left.narrow(for_left, known) && right.narrow(for_right, known)
            }
        }
    }
}

impl Operator {
    fn apply(self, sides: &[Expr; 2], known: &[Range]) -> Range {
        let (left, right) = (sides[0].range(known), sides[1].range(known));
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.minus(right),
            Self::Multiply => left.times(right),
            Self::Divide => left.divided_by(right),
            Self::Remainder => left.remainder(right),
            Self::Power => left.power(right),
            Self::Min => Range::new(left.low.min(right.low), left.high.min(right.high)),
            Self::Max => Range::new(left.low.max(right.low), left.high.max(right.high)),
            Self::Gcd => left.gcd(right),
        }
    }

    /// Returns the range that each operand must be in for the result to be in `wanted`. The ranges may be wider than
    /// necessary.
    fn operand_ranges(self, wanted: Range, left: Range, right: Range) -> (Range, Range) {
        match (self, right.value(), wanted.value()) {
            (Self::Add, ..) => (wanted.minus(right), wanted.minus(left)),
            (Self::Subtract, ..) => (wanted.plus(right), left.minus(wanted)),
            (Self::Multiply, ..) => (wanted.cofactors(right), wanted.cofactors(left)),
            (Self::Divide, Some(divisor @ 1..), _) => (wanted.times(right).plus(Range::new(0, divisor - 1)), right),
            (Self::Remainder, Some(divisor @ 1..), Some(remainder)) => {
                // Each end moves inward to the nearest number that has this remainder.
                let up = (remainder - left.low).rem_euclid(divisor);
                let down = (left.high - remainder).rem_euclid(divisor);
                (Range::new(left.low + up, left.high - down), right)
            }
            (Self::Power, Some(2), _) => (Range::new(-wanted.high.max(0).isqrt(), wanted.high.max(0).isqrt()), right),
            (Self::Power, ..) if left.low >= 2 && wanted.high >= 1 => {
                (left, Range::up_to(wanted.high.ilog(left.low).into()))
            }
            (Self::Min, ..) => (Range::at_least(wanted.low), Range::at_least(wanted.low)),
            (Self::Max, ..) => (Range::up_to(wanted.high), Range::up_to(wanted.high)),
            _ => (left, right),
        }
    }
}

impl Condition {
    /// Recognises `slot < bound` and `slot <= bound`.
    pub fn as_upper_bound(&self) -> Option<(SlotId, &Expr)> {
        let Self::Compare(Expr::Slot(slot), Relation::Less | Relation::AtMost, bound) = self else { return None };
        Some((*slot, bound))
    }

    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::Prime(value) => vec![value],
            Self::Any(alternatives) => alternatives.iter_mut().flatten().flat_map(Self::exprs_mut).collect(),
        }
    }

    /// The result is sorted and has no duplicates.
    pub fn slots(&self) -> Vec<SlotId> {
        let mut slots: Vec<SlotId> = self.clone().exprs_mut().iter().flat_map(|expr| expr.slots()).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// Returns true if the condition is certain to hold for all values in the `known` ranges.
    #[inline]
    pub fn holds(&self, known: &[Range]) -> bool {
        match self {
            Self::Compare(left, relation, right) => {
                let (left, right) = (left.range(known), right.range(known));
                match relation {
                    Relation::Less => left.high < right.low,
                    Relation::AtMost => left.high <= right.low,
                    Relation::Equal => left.value().is_some() && left == right,
                    Relation::Differs => left.intersection(right).is_empty(),
                }
            }
            Self::Prime(value) => value.range(known).value().is_some_and(is_prime),
            Self::Any(alternatives) => alternatives.iter().any(|parts| parts.iter().all(|part| part.holds(known))),
        }
    }

    /// Drops values that would break the condition from the ranges of its `slots`. Returns false if it cannot hold.
    pub fn narrow(&self, slots: &[SlotId], known: &mut [Range]) -> bool {
        match self {
            Self::Compare(left, relation, right) => {
                let (a, b) = (left.range(known), right.range(known));
                let (for_left, for_right) = match relation {
                    Relation::Less => (Range::up_to(b.high - 1), Range::at_least(a.low + 1)),
                    Relation::AtMost => (Range::up_to(b.high), Range::at_least(a.low)),
                    Relation::Equal => (b, a),
                    Relation::Differs => (without_end(a, b), without_end(b, a)),
                };
                left.narrow(for_left, known) && right.narrow(for_right, known)
            }
            Self::Prime(value) => {
                let range = value.range(known).intersection(Range::new(2, u64::MAX.into()));
                let mut primes = (range.low..=range.high).filter(|&number| is_prime(number));
                primes.next().is_some_and(|low| value.narrow(Range::new(low, primes.next_back().unwrap_or(low)), known))
            }
            Self::Any(_) if self.holds(known) => true,
            Self::Any(alternatives) => {
                // Each alternative is narrowed separately, from the same starting ranges. For each slot, this holds
                // that starting range and a range that covers the results of the alternatives that can hold.
                let mut ranges: Vec<(Range, Range)> = slots.iter().map(|&slot| (known[slot], Range::EMPTY)).collect();
                let mut is_possible = false;
                for parts in alternatives {
                    let fits = parts.iter().all(|part| part.narrow(slots, known));
                    is_possible |= fits;
                    for (&slot, (before, covered)) in slots.iter().zip(&mut ranges) {
                        let narrowed = std::mem::replace(&mut known[slot], *before);
                        if fits {
                            *covered = covered.union_bounds(narrowed);
                        }
                    }
                }
                if is_possible {
                    slots.iter().zip(ranges).for_each(|(&slot, (_, covered))| known[slot] = covered);
                }
                is_possible
            }
        }
    }
}

/// Removes `excluded` from a range if it is a single value at either end. A range cannot have a hole in the middle.
fn without_end(range: Range, excluded: Range) -> Range {
    let is_excluded = |end: i128| i128::from(excluded.value() == Some(end));
    Range { low: range.low + is_excluded(range.low), high: range.high - is_excluded(range.high) }
}
