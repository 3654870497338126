//! Compares a layout with an outline: the list of values that a program reads or a statement mentions. That helps to
//! choose among the layouts that fit the samples, and tells which of the outline's names belongs to which variable.
//!
//! An outline is often incomplete or partly wrong, so the two lists are aligned as `diff` aligns two texts.

use super::layout::{Count, Role, Variable};
use super::programs::Assumptions;

/// The cost of a value that only one of the two lists has.
const UNPAIRED: f64 = 1.5;
/// An unpaired variable costs only this much in a choice, whose alternatives often share their names, and after a list
/// on the same line, which a program may take apart later.
const EXCUSED: f64 = 0.2;
const WRONG_DEPTH: f64 = 2.2;
const WRONG_TYPE: f64 = 2.5;
const WRONG_COUNT: f64 = 2.5;
const WRONG_GROUPING: f64 = 1.5;
const OUT_OF_RANGE: f64 = 3.5;
/// Subtracted for each point of agreement that is unlikely to be chance.
const AGREEMENT: f64 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub values: Vec<OutlineValue>,
    /// Whether each value lists all the loops around it, as a program's do. A statement gives only some.
    pub has_all_loops: bool,
    /// Whether a statement draws the input line by line, as AtCoder's do.
    pub is_exact: bool,
}

#[derive(Clone, Debug, Default)]
pub struct OutlineValue {
    /// Empty if the value has no name.
    pub name: String,
    /// True for a string, and false for a number.
    pub is_text: Option<bool>,
    /// The counts of the loops around the value, or `None` where one is not known. Their variables are indices into the
    /// outline's values.
    pub loops: Vec<Option<Count>>,
    /// Values that a program reads in the same innermost loop have the same number here.
    pub loop_number: Option<usize>,
    /// Whether the value is a list on one line.
    pub is_list: bool,
    /// Whether a program reads the value in a way that stops at a space.
    pub is_one_token: bool,
    /// Whether a program branches on the value, as it does on the kind of a query.
    pub is_tag: bool,
    /// Whether a statement describes the value as the number of something.
    pub is_count: bool,
    /// Whether a statement constrains the value or gives it a subscript, and so it is surely in the input.
    pub is_certain: bool,
    /// The constant bounds that a statement gives for the value.
    pub low: Option<i128>,
    pub high: Option<i128>,
    pub assumptions: Assumptions,
}

pub struct Alignment {
    /// For each value of the outline, the index of its variable in the list of variables.
    pub pairs: Vec<Option<usize>>,
    /// Low if the layout and the outline agree.
    pub cost: f64,
    pub has_a_wrong_count: bool,
}

impl Outline {
    /// Many programs read cases until the input ends, although the problem has only one. So that loop may be left out.
    pub fn align_a_program(&self, variables: &[Variable<'_>]) -> Alignment {
        let whole = self.align(variables, &[]);
        if !self.values.iter().all(|value| matches!(value.loops[..], [Some(Count::Unstated(_)), ..])) {
            return whole;
        }
        let once = |value: &OutlineValue| {
            let loop_number = value.loop_number.filter(|_| value.loops.len() > 1);
            OutlineValue { loops: value.loops[1..].to_vec(), loop_number, ..value.clone() }
        };
        let once = Self { values: self.values.iter().map(once).collect(), ..*self }.align(variables, &[]);
        // A loop that the samples never go round twice is no point of agreement.
        let is_idle = variables
            .first()
            .is_some_and(|count| count.role == Role::UnstatedCount && count.integers.iter().all(|&it| it == 1));
        if !is_idle && whole.cost < once.cost { whole } else { once }
    }

    /// Pairs the outline's values with the variables, keeping the order of both. `known_names` has, for each variable,
    /// the name that another outline gave it.
    pub fn align(&self, variables: &[Variable<'_>], known_names: &[String]) -> Alignment {
        let (rows, columns) = (self.values.len(), variables.len());
        // `best[r][c]` is the least cost of aligning the values from `r` on with the variables from `c` on.
        let mut best = vec![vec![0.0; columns + 1]; rows + 1];
        let steps = |best: &[Vec<f64>], row: usize, column: usize| {
            let paired = (row < rows && column < columns).then(|| {
                let known_name = known_names.get(column).map_or("", String::as_str);
                self.cost_of_pair(&self.values[row], &variables[column], known_name)
            });
            let skip_value = (row < rows).then(|| self.cost_of_unpaired_value(&self.values[row]));
            let skip_variable = (column < columns).then(|| self.cost_of_unpaired_variable(row, variables, column));
            let steps = [(paired, 1, 1), (skip_variable, 0, 1), (skip_value, 1, 0)].into_iter();
            let totals =
                steps.filter_map(|(cost, down, right)| Some((cost? + best[row + down][column + right], down, right)));
            // Sums in another order differ by rounding, which must not decide a tie.
            totals.min_by_key(|(total, ..): &(f64, usize, usize)| (total * 1000.0).round() as i64)
        };
        for row in (0..=rows).rev() {
            for column in (0..=columns).rev() {
                best[row][column] = steps(&best, row, column).map_or(0.0, |(total, ..)| total);
            }
        }
        let mut pairs = vec![None; rows];
        let (mut row, mut column) = (0, 0);
        while let Some((_, down, right)) = steps(&best, row, column) {
            if down + right == 2 {
                pairs[row] = Some(column);
            }
            (row, column) = (row + down, column + right);
        }
        let of_counts = self.costs_of_counts(&pairs, variables);
        let cost = best[0][0] + of_counts.iter().sum::<f64>() + self.cost_of_grouping(&pairs, variables);
        Alignment { cost, pairs, has_a_wrong_count: of_counts.contains(&WRONG_COUNT) }
    }

    /// Values that are read in one loop alternate in the input, and those of two loops do not. This tells rows of two
    /// values from two arrays where the count is 2.
    fn cost_of_grouping(&self, pairs: &[Option<usize>], variables: &[Variable<'_>]) -> f64 {
        let paired = |at: usize| Some((self.values[at].loop_number?, &variables[pairs[at]?]));
        let disagrees = |&at: &usize| {
            let Some(((first_loop, first), (second_loop, second))) = paired(at - 1).zip(paired(at)) else {
                return false;
            };
            let is_innermost =
                |variable: &Variable<'_>, at: usize| variable.counts.len() == self.values[at].loops.len();
            let can_be_compared = is_innermost(first, at - 1) && is_innermost(second, at) && !second.is_in_a_choice;
            can_be_compared && !first.is_in_a_choice && (first_loop == second_loop) != (first.path == second.path)
        };
        WRONG_GROUPING * (1..pairs.len()).filter(disagrees).count() as f64
    }

    fn cost_of_pair(&self, value: &OutlineValue, variable: &Variable<'_>, known_name: &str) -> f64 {
        if variable.role == Role::UnstatedCount {
            return f64::from(u8::MAX);
        }
        let is_number =
            !variable.integers.is_empty() || variable.tokens.iter().take(20).all(|token| token.parse::<f64>().is_ok());
        let depth = value.loops.len() + usize::from(value.is_list && variable.role == Role::Array);
        let mut cost = match depth.abs_diff(variable.counts.len()) {
            _ if !self.has_all_loops => match (depth > 0, variable.counts.len()) {
                (true, 0) => WRONG_DEPTH / 2.0,
                (false, 1..) if variable.role == Role::Array => WRONG_DEPTH / 4.0,
                _ => 0.0,
            },
            // A program may read a string one character at a time.
            1 if depth > variable.counts.len()
                && variable.tokens.iter().take(20).all(|token| token.len() > 1)
                && (value.is_text == Some(true) || !is_number) =>
            {
                0.0
            }
            difference => WRONG_DEPTH * difference as f64,
        };
        if value.is_list != (variable.role == Role::Array) && (value.is_list || self.is_exact) {
            cost += EXCUSED * 3.0;
        }
        cost += match value.is_text {
            _ if value.is_one_token && variable.role == Role::Text => WRONG_TYPE,
            Some(false) if !is_number => WRONG_TYPE,
            Some(true) if variable.is_count => WRONG_TYPE,
            Some(true) if is_number => EXCUSED,
            _ => 0.0,
        };
        if value.is_tag && variable.role == Role::Tag {
            cost -= 2.5 * AGREEMENT;
        } else if variable.role == Role::Tag && !self.has_all_loops {
            cost += UNPAIRED / 2.0;
        }
        if value.is_count && variable.is_count {
            cost -= AGREEMENT / 2.0;
        }
        if !self.is_exact && !value.name.is_empty() && value.name.eq_ignore_ascii_case(known_name) {
            cost -= AGREEMENT;
        }
        let is_outside = |integer: &i128| {
            value.low.is_some_and(|low| *integer < low) || value.high.is_some_and(|high| *integer > high)
        };
        if value.is_text != Some(true) && variable.integers.iter().any(is_outside) {
            cost += OUT_OF_RANGE;
        }
        cost
    }

    fn cost_of_unpaired_value(&self, value: &OutlineValue) -> f64 {
        // A statement also names things that are not in the input.
        if self.has_all_loops || value.is_certain { UNPAIRED } else { UNPAIRED / 3.0 }
    }

    /// `row` is the number of values that have been used up.
    fn cost_of_unpaired_variable(&self, row: usize, variables: &[Variable<'_>], column: usize) -> f64 {
        let variable = &variables[column];
        let continues_a_list =
            row > 0 && self.values[row - 1].is_list && column > 0 && variables[column - 1].line == variable.line;
        match variable.role {
            Role::UnstatedCount => 0.0,
            _ if variable.is_in_a_choice || continues_a_list => EXCUSED,
            // A statement often leaves a value unnamed.
            _ if !self.has_all_loops => UNPAIRED / 3.0,
            _ => UNPAIRED,
        }
    }

    /// Compares the count of each loop in the outline with the counts around the paired variable.
    fn costs_of_counts(&self, pairs: &[Option<usize>], variables: &[Variable<'_>]) -> Vec<f64> {
        let is_text = |variable: &Variable<'_>| {
            !self.has_all_loops && (variable.integers.is_empty() || variable.tokens.iter().any(|it| it.len() > 1))
        };
        // Several values in one loop count as one comparison.
        let mut compared: Vec<(Count, f64)> = Vec::new();
        for (value, variable) in self.values.iter().zip(pairs) {
            let Some(variable) = variable.map(|index| &variables[index]) else { continue };
            for (depth, count) in value.loops.iter().enumerate() {
                let Some(count) = *count else { continue };
                let translated = count.renumbered(|index| Some(variables[pairs[index]?].id));
                let agrees = |other: &Count| match count {
                    Count::Unstated(_) => matches!(other, Count::Unstated(_)),
                    _ => translated == Some(*other),
                };
                let cost = if variable.counts.get(depth).is_some_and(agrees) {
                    -AGREEMENT
                } else if variable.counts.iter().any(agrees) {
                    // A program has the loops in their order, so rows and columns may have been swapped.
                    if self.has_all_loops { 0.0 } else { -0.8 * AGREEMENT }
                } else if matches!(count, Count::Unstated(_)) && depth < variable.counts.len() {
                    // A program may skip the number of cases, and read until the input ends.
                    0.0
                } else if value.loops.len() > variable.counts.len()
                    && value.is_text.unwrap_or_else(|| is_text(variable))
                {
                    // The loop over a string's characters has no counterpart in the layout.
                    0.0
                } else {
                    WRONG_COUNT
                };
                if !compared.contains(&(count, cost)) {
                    compared.push((count, cost));
                }
            }
        }
        compared.into_iter().map(|(_, cost)| cost).collect()
    }
}
