//! Lists the ways in which the next line of a sample could be read, and gives each a cost.
//!
//! A cost says how surprising a piece of a format is: `A[N]` is cheap, and `A[2*N+1]` is dear. The costs of a layout's
//! pieces add up, so the simplest layout that explains the samples is the cheapest.

use super::matching::Cursor;
use super::{Count, Field, VariableId, integer};

const LINE: f64 = 1.0;
const VALUE: f64 = 1.0;
/// Lines of many separate values are rare, so each value beyond `USUAL_WIDTH` costs this much more.
const FURTHER_VALUE: f64 = 0.5;
const USUAL_WIDTH: usize = 4;
const MAX_VALUES_ON_A_LINE: usize = 12;
const ARRAY: f64 = 1.0;
/// Added if an array shares its line with other values.
const SHARED_LINE: f64 = 2.0;
const TEXT: f64 = 5.5;
pub const LITERAL: f64 = 0.5;
pub const CONSTANT_COUNT: f64 = 4.0;
pub const UNSTATED_COUNT: f64 = 6.5;
/// An unstated count is less surprising if a terminator such as `0` ends the list.
pub const TERMINATED_COUNT: f64 = 2.5;
/// Formulas of two variables are tried only for this many of the latest ones.
const RECENT_VARIABLES: usize = 4;

pub struct LineProposal {
    pub fields: Vec<Field>,
    /// The first variable that the fields leave unused.
    pub next_variable: VariableId,
    pub cost: f64,
}

/// Lists the formulas over the `visible` variables that could be a count, each with its cost.
pub fn counts(visible: &[VariableId]) -> Vec<(Count, f64)> {
    const LINEAR: [(i64, i64, f64); 9] = [
        (1, 0, 0.5),
        (1, -1, 2.0),
        (1, 1, 4.0),
        (2, 0, 4.0),
        (1, -2, 5.5),
        (3, 0, 5.5),
        (4, 0, 6.0),
        (2, -1, 6.0),
        (2, 1, 6.0),
    ];
    let mut counts = Vec::new();
    for &variable in visible {
        counts.extend(LINEAR.map(|(factor, offset, cost)| (Count::Linear { variable, factor, offset }, cost)));
    }
    let recent = &visible[visible.len().saturating_sub(RECENT_VARIABLES)..];
    for (index, &variable) in recent.iter().enumerate() {
        counts.extend([0, -1].map(|offset| (Count::PowerOfTwo { variable, offset }, 5.5)));
        counts.extend([(Count::Pairs(variable), 6.0), (Count::Product(variable, variable), 6.0)]);
        for &earlier in &recent[..index] {
            counts.extend([(Count::Sum(earlier, variable), 5.0), (Count::Product(earlier, variable), 5.5)]);
        }
    }
    counts
}

/// Lists the ways to read `tokens`, a line that follows `cursor`. New variables are numbered from `first`.
pub fn lines(tokens: &[&str], cursor: &Cursor<'_>, visible: &[VariableId], first: VariableId) -> Vec<LineProposal> {
    let width = tokens.len();
    let values = |from: usize, count: usize| (first + from..first + from + count).map(Field::Value);
    let mut proposals = Vec::new();
    let mut propose = |fields: Vec<Field>, variable_count: usize, cost: f64| {
        proposals.push(LineProposal { fields, next_variable: first + variable_count, cost: LINE + cost });
    };
    if width <= MAX_VALUES_ON_A_LINE {
        let cost = VALUE * width as f64 + FURTHER_VALUE * width.saturating_sub(USUAL_WIDTH) as f64;
        propose(values(0, width).collect(), width, cost);
    }

    // An array may have a few values before it, one of which may be its count, and one value after it.
    let (mut known, mut visible) = (cursor.values.clone(), visible.to_vec());
    known.resize(first, None);
    for before in 0..=width.min(3) {
        for (count, count_cost) in counts(&visible) {
            let Some(after) = count.value(&known).and_then(|length| (width - before).checked_sub(length as usize))
            else {
                continue;
            };
            // In a line such as `k x1 y1 x2 y2`, the first value counts pairs.
            let counts_pairs = count == Count::Linear { variable: first, factor: 2, offset: 0 } && after == 0;
            if after <= 1 && (before + after == 0 || count.plain_variable().is_some() || counts_pairs) {
                let fields =
                    values(0, before).chain([Field::Array(first + before, count)]).chain(values(before + 1, after));
                let others = if before + after > 0 { SHARED_LINE + VALUE * (before + 3 * after) as f64 } else { 0.0 };
                propose(fields.collect(), before + 1 + after, ARRAY + count_cost + others);
            }
        }
        known.push(tokens.get(before).and_then(|token| integer(token)?.try_into().ok()));
        visible.push(first + before);
    }
    if width > 1 {
        propose(vec![Field::Array(first, Count::Constant(width as i64))], 1, ARRAY + CONSTANT_COUNT);
    }
    if let Some(&last) = tokens.last() {
        let array = Field::Array(first, Count::Unstated(first + 1));
        if width > 1 && is_terminator(&[last]) {
            propose(vec![array.clone(), Field::Literal(last.to_owned())], 2, ARRAY + TERMINATED_COUNT + LITERAL + 2.0);
        }
        match tokens.iter().all(|token| integer(token).is_some()) {
            true => propose(vec![array], 2, ARRAY + UNSTATED_COUNT),
            false => propose(vec![Field::Text(first)], 1, TEXT),
        }
    }
    proposals
}

/// Whether a line looks like one that marks the end of the input, such as `0 0`, `-1` or `END`.
pub fn is_terminator(tokens: &[&str]) -> bool {
    let is_marker = |token: &&str| match integer(token) {
        Some(value) => matches!(value, 0 | -1 | -9 | -99 | -999 | 999 | 9999),
        None => {
            token.chars().all(|c| !c.is_alphanumeric() || c == '0')
                || token.parse() == Ok(-1.0)
                || ["end", "eoi", "eof", "stop", "quit"].iter().any(|word| token.to_lowercase().starts_with(word))
        }
    };
    !tokens.is_empty() && tokens.iter().all(is_marker)
}
