//! Lists the valid inputs that are one small step from another.

use super::{Cost, Oracle, Shrinker, evenly_spaced, repair};
use crate::inputs::format::InputFormat;
use crate::inputs::{read, write};

/// Each variable is changed at this many of its positions at most.
const POSITIONS: usize = 12;

/// Keeps what the shrinker proposes, and accepts none of it.
struct Proposals(Vec<Vec<u8>>);

impl Oracle for Proposals {
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize> {
        self.0.extend_from_slice(inputs);
        None
    }

    fn parallelism(&self) -> usize {
        1
    }

    fn guess_budget(&self) -> usize {
        0
    }

    fn is_exhausted(&self) -> bool {
        false
    }
}

impl InputFormat {
    /// Each has one value changed, or some rows removed. The smallest changes come first.
    pub fn neighbours(&self, text: &[u8]) -> Vec<Vec<u8>> {
        let (schema, plan) = (&self.schema, &self.plan);
        let Ok(input) = read::valid_table(schema, text) else { return Vec::new() };
        let steps: [fn(i128) -> i128; 6] =
            [|it| it - 1, |it| it + 1, |it| it - 2, |it| it + 2, |it| it / 2, |it| it.saturating_mul(2)];
        let mut found = Proposals(Vec::new());
        for step in steps {
            for slot in (0..schema.slots.len()).filter(|&slot| schema.slots[slot].column.is_some()) {
                let values = input.values(schema, 0, slot);
                for position in evenly_spaced(values.len(), POSITIONS) {
                    let (mut changed, mut values) = (input.clone(), values.clone());
                    values[position] = plan.ranges[slot].nearest(step(values[position]));
                    changed.set_values(schema, 0, slot, &values);
                    if repair::repair_input(schema, plan, &mut changed).is_some()
                        && read::is_valid_table(schema, &changed)
                    {
                        found.0.push(write::text(schema, &changed));
                    }
                }
            }
        }
        let cost = Cost::of(schema, plan, &input);
        Shrinker { schema, plan, oracle: &mut found, best: input, cost, passing: Default::default() }.cut_everywhere(3);
        let mut seen = std::collections::HashSet::from([text.to_vec()]);
        found.0.into_iter().filter(|text| seen.insert(text.clone())).collect()
    }
}
