//! Makes small random changes to an input. They turn a regular input into a near miss, such as a palindrome with one
//! wrong letter or a cycle that has been split in two.

use crate::base::Random;
use crate::inputs::format::InputFormat;
use crate::inputs::generate::uniform;
use crate::inputs::read::is_valid_table;
use crate::inputs::table::Table;

/// A change is left out if this many tries in a row break a constraint.
const TRIES_PER_CHANGE: usize = 6;

impl InputFormat {
    /// Changes one value of a valid input or swaps two, if that can be done within the constraints.
    pub(in crate::inputs) fn change_slightly(&self, input: &mut Table, random: &mut Random) {
        let (schema, ranges) = (&self.schema, &self.plan.ranges);
        let slots = self.plan.value_slots(schema);
        for _ in 0..TRIES_PER_CHANGE {
            let Some(&slot) = slots.get(random.below(slots.len())) else { return };
            let before = input.values(schema, 0, slot);
            if before.is_empty() {
                continue;
            }
            let mut after = before.clone();
            let other = random.below(before.len());
            let at = [0, before.len() - 1, random.below(before.len()), random.below(before.len())][random.below(4)];
            match random.below(8) {
                0..=2 => after.swap(at, other),
                3 => after[at] = before[other],
                4 => after[at] += 1,
                5 => after[at] -= 1,
                _ if ranges[slot].is_unbounded() => continue,
                6 => after[at] = if random.one_in(2) { ranges[slot].low } else { ranges[slot].high },
                _ => after[at] = uniform(random, ranges[slot]),
            }
            if after != before && ranges[slot].contains(after[at]) {
                input.set_values(schema, 0, slot, &after);
                if is_valid_table(schema, input) {
                    return;
                }
                input.set_values(schema, 0, slot, &before);
            }
        }
    }
}
