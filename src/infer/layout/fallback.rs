//! Copies the shape of one sample, for when no layout explains them all. Inputs then have its lines with other values.

use super::{Count, Field, Item, Lines, integer};

/// A sample that needs more variables than this has no shape worth copying.
const MAX_VARIABLES: usize = 60;
/// A longer line is copied as an array.
const MAX_VALUES_ON_A_LINE: usize = 4;

/// Returns `None` if the sample has nothing to vary or is too irregular.
pub fn shape_of(lines: &Lines<'_>) -> Option<Vec<Item>> {
    let largest_count = lines.iter().map(Vec::len).chain([lines.len()]).max()? as i128;
    let mut variable_count = 0;
    let mut new_variable = || {
        variable_count += 1;
        variable_count - 1
    };
    let mut items = Vec::new();
    for run in lines.chunk_by(|a, b| a.len() == b.len()) {
        let first = &run[0];
        let mut field = |token: &&str| match integer(token) {
            // A small number may count something, unless its line is one of several with as many tokens. So it stays.
            Some(value) if run.len() == 1 && (0..=largest_count).contains(&value) => Field::Literal(token.to_string()),
            _ => Field::Value(new_variable()),
        };
        let line = Item::Line(match first.len() {
            0..=MAX_VALUES_ON_A_LINE => first.iter().map(&mut field).collect(),
            width => vec![Field::Array(new_variable(), Count::Constant(width as i64))],
        });
        items.push(if run.len() == 1 { line } else { Item::Repeat(Count::Constant(run.len() as i64), vec![line]) });
    }
    (1..=MAX_VARIABLES).contains(&variable_count).then_some(items)
}
