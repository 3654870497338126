//! Translates the statement's comparisons into the input language, and keeps those that the samples satisfy.

use std::collections::HashMap;

use super::{Builder, Trial};
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::{Comparison, Expression, Mention, Names, Piece, Side, is_index};
use crate::infer::subjects::{Subject, Type};
use crate::infer::table::Entry;
use crate::inputs::{Constraint, Quantity, Sign};

#[derive(Clone, Debug)]
pub struct Limit {
    pub quantity: Quantity,
    pub sign: Sign,
    pub value: Option<i128>,
}

#[derive(Default)]
pub struct Stated {
    /// The limits of the variable at each index, in terms of constants and earlier variables.
    pub limits: HashMap<(usize, Side), Limit>,
    pub others: Vec<Entry>,
    /// The constraints that a sample breaks, each with that sample's name.
    pub contradictions: Vec<(String, String)>,
}

/// An expression with the names of the layout's variables.
#[derive(Clone, Default)]
pub struct Translated {
    pub text: String,
    /// Indices into the list of subjects.
    pub subjects: Vec<usize>,
}

impl Stated {
    pub fn has_bounds(&self) -> bool {
        self.limits.keys().any(|(_, side)| *side == Side::High)
    }

    /// Whether a limit of the variable at `index` is the variable of this name.
    pub fn relates(&self, index: usize, name: &str) -> bool {
        self.limits.iter().any(|((limited, _), limit)| *limited == index && limit.quantity.text() == name)
    }
}

impl Limit {
    /// Returns a number that is greater for a limit that allows fewer values, or `None` if the limit is not a constant.
    pub fn tightness(&self, side: Side) -> Option<i128> {
        let value = if side == Side::High { self.value?.saturating_neg() } else { self.value? };
        Some(value.saturating_add((self.sign == Sign::Less).into()))
    }

    pub fn applied_to(&self, subject: &Subject<'_>, side: Side) -> Constraint {
        match side {
            Side::Low => self.quantity.clone().is(self.sign, subject.quantity()),
            Side::High => subject.quantity().is(self.sign, self.quantity.clone()),
        }
    }
}

impl Builder<'_> {
    pub(super) fn read_statement(&mut self) {
        let Some(statement) = &self.evidence.statement else { return };
        let (implied, direct): (Vec<_>, Vec<_>) =
            statement.comparisons.iter().partition(|comparison| comparison.is_implied);
        for comparison in direct {
            self.add_comparison(&statement.names, comparison, true);
        }
        // These only fill in limits that are missing.
        let in_the_story =
            statement.comparisons_in_the_story.iter().filter(|found| found.left.value.or(found.right.value).is_some());
        for comparison in implied.into_iter().chain(in_the_story) {
            self.add_comparison(&statement.names, comparison, false);
        }
    }

    /// `is_required` is true if the comparison must be kept even where its variable already has a limit.
    fn add_comparison(&mut self, names: &Names, comparison: &Comparison, is_required: bool) {
        let Comparison { left, sign, right, .. } = comparison;
        // `|x| ≤ 5` for a number is two comparisons.
        if let [Piece::Size(mention)] = &left.pieces[..]
            && right.value.is_some()
            && self.subjects_named(names, mention).iter().any(|&at| self.subjects[at].value_type != Type::String)
        {
            let value = Expression::of(Piece::Name(mention.clone()));
            let low = Comparison { left: right.clone().negated(), right: value.clone(), ..comparison.clone() };
            let high = Comparison { left: value, ..comparison.clone() };
            return [low, high].iter().for_each(|half| self.add_comparison(names, half, is_required));
        }
        let keeps_rows = tells_rows_apart(names, comparison);
        // An equation with a constant is usually a case that the statement describes, such as "if t = 1".
        if *sign == Sign::Equal && left.value.or(right.value).is_some() && !keeps_rows {
            return;
        }
        let (lefts, rights) = (self.translate(names, left, keeps_rows), self.translate(names, right, keeps_rows));
        // `x_i ≤ y_i` pairs `x1` with `y1` and `x2` with `y2`.
        let pairs: Vec<(&Translated, &Translated)> = match lefts.len() == rights.len() {
            true => lefts.iter().zip(&rights).collect(),
            false => lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))).collect(),
        };
        let (known_contradictions, pair_count) = (self.stated.contradictions.len(), pairs.len());
        for (a, b) in pairs {
            if a.text != b.text && !(a.subjects.is_empty() && b.subjects.is_empty()) {
                self.add_translated(comparison, a, b, is_required);
            }
        }
        // If a name has several meanings, as in different kinds of query, the comparison may be about only some.
        if self.stated.contradictions.len() < known_contradictions + pair_count {
            self.stated.contradictions.truncate(known_contradictions);
        }
    }

    /// Adds one translation of a comparison: as a variable's limit if it can be one, and otherwise as a constraint.
    fn add_translated(&mut self, comparison: &Comparison, left: &Translated, right: &Translated, is_required: bool) {
        let sign = comparison.sign;
        let [Some(low), Some(high)] = [left, right].map(|side| Quantity::parse(&side.text)) else { return };
        let constraint = low.clone().is(sign, high.clone());
        let mut slot = None;
        if let Some(index) = self.variable_limited_by(left, sign, right) {
            slot = Some((index, Side::High, Limit { quantity: high, sign, value: comparison.right.value }));
        } else if let Some(index) = self.variable_limited_by(right, sign, left) {
            slot = Some((index, Side::Low, Limit { quantity: low, sign, value: comparison.left.value }));
        }
        if let Some((index, side, new)) = &slot
            && let Some(known) = self.stated.limits.get(&(*index, *side))
        {
            match known.tightness(*side).zip(new.tightness(*side)) {
                // Of two constant limits, only the tighter is kept.
                Some((known, new)) if new > known && is_required => {}
                Some(_) => return,
                None if known.quantity.text() == new.quantity.text() && known.sign == new.sign => return,
                // `K ≤ N` and `K ≤ 100` may both matter.
                None => slot = None,
            }
        }
        if slot.is_none() && !is_required {
            return;
        }
        match (self.trial(&constraint), slot) {
            (Trial::Holds, Some((index, side, limit))) => _ = self.stated.limits.insert((index, side), limit),
            (Trial::Holds, None) => self.stated.others.push(Entry::stated(Rule::StatedRelation, constraint)),
            (Trial::BrokenBy(sample), Some(_)) if is_required => {
                self.stated.contradictions.push((constraint.text().to_owned(), sample.to_owned()))
            }
            _ => debug!("the statement's `{}` does not fit the samples", constraint.text()),
        }
    }

    /// Returns the index of the variable that `bounded` is, if it is just one and `limit` can be a limit for it.
    fn variable_limited_by(&self, bounded: &Translated, sign: Sign, limit: &Translated) -> Option<usize> {
        let [index] = bounded.subjects[..] else { return None };
        let is_an_order = matches!(sign, Sign::Less | Sign::AtMost);
        (is_an_order && bounded.text == self.subjects[index].quantity().text() && self.can_limit(limit, index))
            .then_some(index)
    }

    /// Whether the expression has a value by the time that the subject at `index` is read.
    pub(super) fn can_limit(&self, limit: &Translated, index: usize) -> bool {
        let is_known = |&other: &usize| {
            other < index && self.subjects[other].variable.is_visible_from(&self.subjects[index].variable)
        };
        limit.subjects.iter().all(is_known) && !limit.text.contains('_') && limit.text != "i"
    }

    fn subjects_named(&self, names: &Names, mention: &Mention) -> Vec<usize> {
        let values = names.resolve(mention);
        let is_named = |index: &usize| {
            let subject = &self.subjects[*index];
            subject.variable.role != Role::Tag && subject.in_statement.is_some_and(|value| values.contains(&value))
        };
        (0..self.subjects.len()).filter(is_named).collect()
    }

    /// Returns one translation for each variable that the expression can mean, or none if it has an unknown name.
    pub(super) fn translate(&self, names: &Names, expression: &Expression, keeps_rows: bool) -> Vec<Translated> {
        let mut translations = vec![Translated::default()];
        for piece in &expression.pieces {
            let mut options = self.translate_piece(names, piece, keeps_rows);
            options.truncate(if expression.pieces.len() == 1 { usize::MAX } else { 1 });
            let joined = |start: &Translated, end: &Translated| Translated {
                text: format!("{}{}", start.text, end.text),
                subjects: [&start.subjects[..], &end.subjects].concat(),
            };
            translations = translations.iter().flat_map(|start| options.iter().map(|end| joined(start, end))).collect();
        }
        translations
    }

    fn translate_piece(&self, names: &Names, piece: &Piece, keeps_rows: bool) -> Vec<Translated> {
        let mention = match piece {
            Piece::Text(text) => return vec![Translated { text: text.clone(), subjects: Vec::new() }],
            Piece::Name(mention) | Piece::Size(mention) | Piece::Sum(mention) => mention,
        };
        let named = self.subjects_named(names, mention);
        if named.is_empty() && mention.base == "i" {
            return vec![Translated { text: "i".to_owned(), subjects: Vec::new() }];
        } else if named.is_empty() && mention.base.len() == 2 && mention.subscript.is_empty() {
            // `NM` is a product.
            let letter =
                |at: usize| Piece::Name(Mention { base: mention.base[at..=at].to_owned(), subscript: String::new() });
            let product = Expression { pieces: vec![letter(0), Piece::Text("*".to_owned()), letter(1)], value: None };
            return self.translate(names, &product, false);
        }
        let row = names.row_of(mention);
        let text_for = |index: usize| {
            let subject = &self.subjects[index];
            match (piece, subject.value_type) {
                (Piece::Sum(_), _) => format!("sum({})", subject.quantity().text()),
                (Piece::Size(_), Type::String) => subject.quantity().text().to_owned(),
                (Piece::Size(_), _) => format!("abs({})", subject.name),
                // In "a string of length n", the only name is that of the length.
                (Piece::Name(_), Type::String) if row.is_empty() && subject.variable.has_letters() => {
                    subject.quantity().text().to_owned()
                }
                _ if keeps_rows && !row.is_empty() => format!("{}_{{{row}}}", subject.name),
                _ => subject.name.clone(),
            }
        };
        named.into_iter().map(|index| Translated { text: text_for(index), subjects: vec![index] }).collect()
    }
}

/// Whether the subscripts of a comparison matter, as they do in `A_i < A_{i+1}` and `P_i < i`.
fn tells_rows_apart(names: &Names, comparison: &Comparison) -> bool {
    let mentions = || comparison.left.mentions().chain(comparison.right.mentions());
    let rows: Vec<String> = mentions().map(|mention| names.row_of(mention)).filter(|row| !row.is_empty()).collect();
    let means_every_row =
        |row: &String| *row == rows[0] && row.split(',').all(|index| is_index(index) && !index.ends_with('1'));
    !rows.iter().all(means_every_row) || mentions().any(|mention| mention.base == "i")
}
