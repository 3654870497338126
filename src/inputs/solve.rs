//! Finds values for one row of an input by constraint propagation: each value chosen narrows the ranges of the others.

use super::expr::SlotId;
use super::range::Range;
use super::schema::Rule;
use super::table::are_present;

/// Rules such as `x < y` and `y < x` narrow a range only slightly in each pass, so passes are limited.
const MAX_PASSES: usize = 12;
/// At most this many values on each side of the preferred one are tried.
const MAX_NEIGHBOURS: usize = 4;

/// Narrows the ranges by the rules. Returns false if it finds that they cannot all hold.
pub fn propagate(rules: &[&Rule], known: &mut [Range]) -> bool {
    let total_width = |rule: &Rule, known: &[Range]| {
        rule.slots.iter().fold(0i128, |sum, &slot| sum.wrapping_add(known[slot].width()))
    };
    for _ in 0..MAX_PASSES {
        let mut has_narrowed = false;
        for rule in rules {
            if are_present(&rule.slots, known) {
                let before = total_width(rule, known);
                if !rule.condition.narrow(&rule.slots, known) {
                    return false;
                }
                has_narrowed |= total_width(rule, known) != before;
            }
        }
        if !has_narrowed {
            break;
        }
    }
    true
}

/// Gives the slot a value that the rules allow, at or near `preferred_value`. Returns false if none was found, and does
/// not restore `known` in that case.
pub fn assign_near(slot: SlotId, preferred_value: i128, rules: &[&Rule], known: &mut [Range]) -> bool {
    let before = known.to_vec();
    // Starts again from `before`, and returns what is left of the slot's range, or `None` if the rules cannot hold.
    let mut restrict_to = |range: Range| {
        known.copy_from_slice(&before);
        known[slot] = range.intersection(before[slot]);
        (!known[slot].is_empty() && propagate(rules, known)).then_some(known[slot])
    };
    let preferred_value = before[slot].nearest(preferred_value);
    if restrict_to(Range::only(preferred_value)).is_some() {
        return true;
    }
    // The search steps outward in both directions. Propagation skips values that a rule excludes, so one step can reach
    // the next even number, prime or member of a set.
    let (mut below, mut above) = (Some(preferred_value), Some(preferred_value));
    (0..MAX_NEIGHBOURS).any(|_| {
        below = below.and_then(|value| restrict_to(Range::up_to(value - 1))).map(|range| range.high);
        above = above.and_then(|value| restrict_to(Range::at_least(value + 1))).map(|range| range.low);
        [below, above].into_iter().flatten().any(|value| restrict_to(Range::only(value)).is_some())
    })
}

/// Runs a step that may fail, and restores `known` if it does.
pub fn if_possible(known: &mut [Range], step: impl FnOnce(&mut [Range]) -> bool) -> bool {
    let before = known.to_vec();
    let is_possible = step(known);
    if !is_possible {
        known.copy_from_slice(&before);
    }
    is_possible
}
