//! Makes the rows of grids that follow a pattern, such as one winding corridor.

use super::patterns::{GridPattern, ValuePattern};
use super::values::{Position, value_at};
use crate::base::Random;
use crate::inputs::range::Range;
use crate::inputs::schema::Kind;

/// The usual symbols for open cells and for walls, the likeliest first.
const OPEN_SYMBOLS: &str = ".0_Oo-L";
const WALL_SYMBOLS: &str = "#1*Xx@W";

/// Returns the values of an open cell and of a wall. In a grid of numbers, they are the lowest and the highest.
pub fn open_and_wall(kind: &Kind, range: Range) -> [i128; 2] {
    let Kind::Character(alphabet) = kind else { return [range.low, range.high] };
    let find = |symbols: &str| symbols.chars().find_map(|symbol| alphabet.iter().position(|&other| other == symbol));
    let other_than = |taken: Option<usize>| (0..alphabet.len()).find(|&index| Some(index) != taken).unwrap_or(0);
    let open = find(OPEN_SYMBOLS).unwrap_or_else(|| other_than(find(WALL_SYMBOLS)));
    [open, find(WALL_SYMBOLS).unwrap_or_else(|| other_than(Some(open)))].map(|index| index as i128)
}

pub fn row(
    pattern: GridPattern,
    row: Position,
    columns: usize,
    [open, wall]: [i128; 2],
    range: Range,
    random: &mut Random,
) -> Vec<i128> {
    // In a winding route, every other row runs from right to left.
    let wound = |turns: usize, column: usize| if turns.is_multiple_of(2) { column } else { columns - 1 - column };
    let cell = |column: usize| {
        let is_open = match pattern {
            GridPattern::Open => true,
            GridPattern::Blocked => false,
            // The last row is open, so that the corridor reaches both of its corners.
            GridPattern::Corridor => {
                row.index.is_multiple_of(2) || row.index + 1 == row.count || wound(row.index / 2, column) + 1 == columns
            }
            GridPattern::Checkerboard => (row.index + column).is_multiple_of(2),
            GridPattern::Scattered => !random.one_in(8),
            GridPattern::Snake => {
                let position =
                    Position { index: row.index * columns + wound(row.index, column), count: row.count * columns };
                return value_at(ValuePattern::Rising, position, range, random).unwrap_or(open);
            }
        };
        if is_open { open } else { wall }
    };
    (0..columns).map(cell).collect()
}
