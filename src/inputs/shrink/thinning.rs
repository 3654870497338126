//! Makes a smaller input that resembles a given one, by keeping evenly spaced rows of it. A sorted list stays sorted,
//! and nested brackets stay nested.

use super::{evenly_spaced, repair};
use crate::inputs::format::InputFormat;
use crate::inputs::range::ABSENT;
use crate::inputs::shapes::roles::{self, Role};
use crate::inputs::{read, write};

/// A table keeps this many rows beyond its share, for counts such as `N+1`. Repairing drops those that are not needed.
const SPARE_ROWS: usize = 2;

impl InputFormat {
    /// Multiplies the named sizes of a valid input by a factor below 1. Returns `None` if the result is not valid, as
    /// when it is no longer a tree.
    pub fn thinned(&self, text: &[u8], sizes: &[&str], factor: f64) -> Option<Vec<u8>> {
        let (schema, roles) = (&self.schema, roles::of(&self.schema, &self.plan));
        let is_named = |slot: usize| sizes.contains(&schema.slots[slot].name.as_str());
        let mut input = read::table(schema, text).ok()?;
        input.each_mut(schema, 0, &mut |id, table| {
            let scope = &schema.scopes[id];
            if scope.count.slots().into_iter().any(is_named) {
                let kept = (table.rows as f64 * factor) as usize + SPARE_ROWS;
                table.select(&evenly_spaced(table.rows, kept).collect::<Vec<_>>());
            }
            for (&slot, column) in scope.stored.iter().zip(&mut table.columns) {
                if is_named(slot) || matches!(roles[slot], Role::EdgeStart { .. } | Role::EdgeEnd { .. }) {
                    let scaled = |value: i128| self.plan.ranges[slot].nearest((value as f64 * factor).round() as i128);
                    column.iter_mut().filter(|value| **value != ABSENT).for_each(|value| *value = scaled(*value));
                }
            }
        });
        repair::repair_input(schema, &self.plan, &mut input)?;
        read::is_valid_table(schema, &input).then(|| write::text(schema, &input))
    }
}
