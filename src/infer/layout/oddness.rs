//! Adds to a layout's cost for what is odd about its variables' values, as is usual where it fits only by chance.

use super::{Count, Role, Variable};

/// Whether a variable, among all the variables, shows one sign of a wrong layout.
type Sign = fn(&Variable<'_>, &[Variable<'_>]) -> bool;

/// Each sign comes with its cost.
const SIGNS: [(f64, Sign); 6] = [
    (3.5, has_numbers_and_words),
    (1.0, is_an_idle_first_line),
    (0.4, equals_a_count_and_counts_nothing),
    (2.0, is_an_unstated_count_of_one),
    (4.0, is_text_with_columns),
    (3.0, counts_cases_and_more),
];

pub fn oddness(variables: &[Variable<'_>]) -> f64 {
    let times_shown = |shows: Sign| variables.iter().filter(|variable| shows(variable, variables)).count();
    SIGNS.iter().map(|&(cost, shows)| cost * times_shown(shows) as f64).sum()
}

fn has_numbers_and_words(variable: &Variable<'_>, _: &[Variable<'_>]) -> bool {
    let numbers = variable.tokens.iter().filter(|token| token.parse::<f64>().is_ok()).count();
    // The rows of a grid have one length, and some of them may be all digits.
    let is_a_grid = variable.tokens.iter().all(|token| token.len() > 1 && token.len() == variable.tokens[0].len());
    variable.role != Role::Text && numbers > 0 && numbers < variable.tokens.len() && !is_a_grid
}

/// A small number alone on the first line nearly always counts something.
fn is_an_idle_first_line(variable: &Variable<'_>, all: &[Variable<'_>]) -> bool {
    let is_alone_and_first = matches!(all, [first, second, ..] if first.id == variable.id && first.line != second.line);
    let is_small = variable.integers.iter().all(|value| (1..=10).contains(value));
    is_alone_and_first && is_small && variable.role == Role::Value && !variable.is_count
}

/// Happens if a grid is square in the samples, and one of its two sizes is taken for both.
fn equals_a_count_and_counts_nothing(variable: &Variable<'_>, all: &[Variable<'_>]) -> bool {
    !variable.is_count && all.iter().any(|count| count.is_count && count.tokens == variable.tokens)
}

fn is_an_unstated_count_of_one(variable: &Variable<'_>, _: &[Variable<'_>]) -> bool {
    variable.role == Role::UnstatedCount && variable.integers.iter().all(|&count| count == 1)
}

/// Lines that all have the same number of words are a table, even if a program reads each as one string.
fn is_text_with_columns(variable: &Variable<'_>, _: &[Variable<'_>]) -> bool {
    let width = |line: &str| line.split(' ').count();
    let lines = &variable.tokens;
    variable.role == Role::Text && lines.len() >= 3 && lines.iter().all(|line| width(line) == width(&lines[0]))
}

/// Nothing inside a test case depends on how many cases there are.
fn counts_cases_and_more(variable: &Variable<'_>, all: &[Variable<'_>]) -> bool {
    let uses_it = |count: &Count| count.variables().contains(&variable.id);
    variable.counts_cases && all.iter().any(|other| other.counts.iter().skip(1).any(uses_it))
}
