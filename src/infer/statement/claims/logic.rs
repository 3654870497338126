//! Reads a sentence's formulas, and the words such as "if" and "or" that join them.

use std::ops::Range;

use super::super::formulas::{self, Chain, Comparison, Expression, Piece};
use super::super::names::is_index;
use super::super::sections::Section;
use super::super::tokens::Mention;
use super::{Claim, Compared, Reader};
use crate::inputs::Sign;

impl Reader<'_> {
    pub(super) fn read_formulas(&mut self) {
        self.read_tuples();
        let mut chains: Vec<&Chain> =
            self.sentence.chains.iter().filter(|it| self.is_free(it.tokens.clone())).collect();
        chains.iter().for_each(|chain| self.take(chain.tokens.clone()));
        chains.retain(|chain| !chain.comparisons.iter().all(|it| it.is_implied || self.only_numbers_rows(it)));
        let is_a_condition = |chain: &&Chain| {
            let before = chain.tokens.start.checked_sub(1).map_or("", |at| self.word(at));
            ["if", "when"].contains(&before) || self.sentence.symbol(chain.tokens.end) == Some('⟹')
        };
        let (conditions, chains): (Vec<&Chain>, Vec<&Chain>) = chains.into_iter().partition(is_a_condition);
        let direct = |chain: &Chain| Vec::from_iter(chain.comparisons.iter().filter(|it| !it.is_implied).cloned());
        let joins_with_or = |pair: &[&Chain]| {
            let between = pair[0].tokens.end..pair[1].tokens.start;
            between.len() <= 2 && between.into_iter().any(|at| ["or", "또는"].contains(&self.word(at)))
        };
        if let [Chain { comparisons: condition, .. }] = &conditions[..]
            && let [condition] = &condition[..]
            && !chains.is_empty()
            && !chains.windows(2).any(joins_with_or)
        {
            let then = chains.iter().flat_map(|chain| chain.comparisons.clone()).collect();
            self.claims.push(Claim::If { condition: condition.clone(), then });
        } else if chains.len() > 1 && chains.windows(2).all(joins_with_or) {
            self.take_words(&["or", "또는", "either"]);
            self.claims.push(either(chains.into_iter().map(direct).collect()));
        } else {
            let comparisons = chains.iter().flat_map(|chain| &chain.comparisons);
            let is_stated = |comparison: &&Comparison| !self.describes_a_case(comparison);
            let claims: Vec<Claim> =
                comparisons.filter(is_stated).map(|it| claim_of(&self.with_rows_from_one(it))).collect();
            self.claims.extend(claims);
        }
    }

    /// Whether the comparison says which rows another is for, as `1 ≤ i ≤ N` and `i ≠ j` do, and `P_i ≤ i` does not.
    fn only_numbers_rows(&self, comparison: &Comparison) -> bool {
        let is_a_row = |mention: &&Mention| {
            let subscripts = || self.sentence.tokens.iter().filter_map(|token| Some(&token.mention()?.subscript));
            let is_used = mention.base.len() == 1 && subscripts().any(|it| it.split(',').any(|it| it == mention.base));
            let is_usual = is_index(&mention.base) && self.names.resolve(mention).is_empty();
            let is_a_row_letter =
                mention.base.starts_with(['i', 'j', 'k', 'q']) || self.names.resolve(mention).is_empty();
            mention.subscript.is_empty() && is_a_row_letter && (is_used || is_usual)
        };
        let rows: Vec<&Mention> = comparison.mentions().filter(is_a_row).collect();
        let is_of_a_row = |mention: &Mention| rows.iter().any(|row| mention.subscript.contains(&row.base));
        !rows.is_empty() && (comparison.is_implied || !comparison.mentions().any(is_of_a_row))
    }

    /// The input language counts rows from 1. So if a list starts at `P_2`, its `P_i < i` becomes `P_i < i + 1`.
    fn with_rows_from_one(&self, comparison: &Comparison) -> Comparison {
        let lists = comparison.mentions().filter(|mention| mention.subscript == "i");
        let shift =
            lists.filter_map(|list| self.names.arrays.get(&list.base)).next().map_or(0, |first_row| first_row - 1);
        let shifted = |piece: &Piece| match piece {
            Piece::Name(Mention { base, subscript }) if base == "i" && subscript.is_empty() && shift != 0 => {
                vec![Piece::Text("(".to_owned()), piece.clone(), Piece::Text(format!("{shift:+})"))]
            }
            _ => vec![piece.clone()],
        };
        let [left, right] = [&comparison.left, &comparison.right]
            .map(|side| Expression { pieces: side.pieces.iter().flat_map(shifted).collect(), ..*side });
        Comparison { left, right, ..*comparison }
    }

    /// Outside the constraints, `t = 1` usually starts the description of one kind of query.
    fn describes_a_case(&self, comparison: &Comparison) -> bool {
        let is_of_any_row =
            |mention: &Mention| self.names.row_of(mention).split(',').all(|it| it.is_empty() || is_index(it));
        self.sentence.section != Section::Constraints
            && !self.is_a_guarantee()
            && comparison.sign == Sign::Equal
            && comparison.left.value.or(comparison.right.value).is_some()
            && comparison.mentions().all(is_of_any_row)
    }

    /// Reads `(x_i, y_i) ≠ (x_j, y_j)` and `(a, b) ≠ (0, 0)`.
    fn read_tuples(&mut self) {
        for start in 0..self.is_taken.len() {
            let Some((left, Range { end: sign, .. })) = self.tuple_at(start) else { continue };
            let right = self.tuple_at(sign + 1).filter(|(right, _)| right.len() == left.len());
            let Some((right, Range { end, .. })) = right.filter(|_| self.sentence.symbol(sign) == Some('≠')) else {
                continue;
            };
            let differ: Vec<_> =
                left.into_iter().zip(right).map(|(a, b)| Comparison::new(a, Sign::Differs, b)).collect();
            self.take(start..end);
            match differ.iter().map(|it| rows_compared(it).map(|(list, _)| list)).collect() {
                Some(subjects) => self.claims.push(Claim::Distinct { subjects, of: Compared::Tuples }),
                None if differ.iter().all(|it| self.only_numbers_rows(it)) => {}
                None => self.claims.push(Claim::Either(differ.into_iter().map(|it| vec![it]).collect())),
            }
        }
    }

    pub(super) fn tuple_at(&self, start: usize) -> Option<(Vec<Expression>, Range<usize>)> {
        let (mut parts, mut at) = (Vec::new(), start);
        while self.sentence.symbol(at) == Some(if parts.is_empty() { '(' } else { ',' }) {
            let (part, end) = formulas::expression_at(&self.sentence.tokens, at + 1)?;
            parts.push(part);
            at = end;
        }
        (parts.len() > 1 && self.sentence.symbol(at) == Some(')')).then_some((parts, start..at + 1))
    }
}

fn claim_of(comparison: &Comparison) -> Claim {
    match rows_compared(comparison) {
        Some((list, of)) => Claim::Distinct { subjects: vec![list], of },
        None => Claim::Compares(comparison.clone()),
    }
}

/// Returns the list of a comparison between any two of its values, such as `A_i ≠ A_j` or `A_{i,j} ≠ A_{i,k}`.
fn rows_compared(comparison: &Comparison) -> Option<(Mention, Compared)> {
    let ([Piece::Name(left)], [Piece::Name(right)]) = (&comparison.left.pieces[..], &comparison.right.pieces[..])
    else {
        return None;
    };
    let of = match (left.subscript.as_str(), right.subscript.as_str()) {
        ("i", "j") | ("j", "i") | ("j", "k") => Compared::Values,
        ("i,j", "i,k") => Compared::OneList,
        _ => return None,
    };
    (comparison.sign == Sign::Differs && left.base == right.base).then(|| (left.clone(), of))
}

fn either(alternatives: Vec<Vec<Comparison>>) -> Claim {
    let only = || alternatives.iter().map(|all| all.first().filter(|_| all.len() == 1));
    // `x_i ≠ x_j or y_i ≠ y_j` is about pairs.
    if let Some(subjects) = only().map(|it| Some(rows_compared(it?)?.0)).collect() {
        return Claim::Distinct { subjects, of: Compared::Tuples };
    }
    // `c = '.' or c = '#'` lists the values of `c`.
    let member = |comparison: Option<&Comparison>| match comparison
        .map(|it| (&it.left.pieces[..], it.sign, &it.right.pieces[..]))?
    {
        ([Piece::Name(name)], Sign::Equal, [Piece::Text(value)]) => {
            Some((name.clone(), value.trim_matches('\'').to_owned()))
        }
        _ => None,
    };
    match only().map(member).collect::<Option<(Vec<_>, _)>>() {
        Some((names, members)) if names.iter().all(|name| *name == names[0]) => {
            Claim::OneOf { subjects: names, members }
        }
        _ => Claim::Either(alternatives),
    }
}
