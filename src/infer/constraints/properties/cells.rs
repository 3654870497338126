//! Proposes where, and how often, each kind of cell occurs. A cell is a character of a string or a number of an array.

use std::collections::BTreeMap;

use super::{Property, Proposer, by_support};
use crate::infer::Boldness::Cautious;
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::Keyword;
use crate::infer::subjects::{Subject, Type, names_by_id};
use crate::inputs::{Constraint, Quantity, Sign};

/// Only this many cells are looked at to choose what to propose. The proposals are then checked on all.
const MAX_CELLS: usize = 20_000;
/// Cells of more kinds than this are data, and none of them is likely to be a mark such as a start.
const MAX_KINDS: usize = 10;
/// With fewer cells than this for each kind, every kind is rare.
const MIN_CELLS_PER_KIND: usize = 3;
/// A kind is rare if it has at most one cell in this many.
const RARITY: usize = 6;
/// With this many cells in the samples, a property is unlikely to hold by chance.
const CELLS_TO_TRUST_A_MATRIX: usize = 9;
const CELLS_TO_TRUST_A_FULL_MATRIX: usize = 12;
const CELLS_TO_TRUST_A_BORDER: usize = 16;
const SAMPLES_TO_TRUST_A_CORNER: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Character(char),
    Number(i128),
}

struct Cells<'a> {
    subject: &'a Subject<'a>,
    first: Cell,
    total: usize,
    counts: BTreeMap<Cell, usize>,
    is_a_grid: bool,
}

impl Cell {
    fn value(self) -> Quantity {
        match self {
            Self::Character(c) => Quantity::word(&c.to_string()),
            Self::Number(number) => Quantity::number(number),
        }
    }

    fn is_a_character_that(self, test: impl Fn(char) -> bool) -> bool {
        matches!(self, Self::Character(c) if test(c))
    }
}

impl<'a> Cells<'a> {
    fn of(subject: &'a Subject<'a>) -> Option<Self> {
        let variable = &subject.variable;
        let is_string = subject.value_type == Type::String;
        let cells: Vec<Cell> = if is_string && subject.largest > 1 {
            variable.tokens.iter().flat_map(|token| token.chars()).take(MAX_CELLS).map(Cell::Character).collect()
        } else if variable.role == Role::Array {
            variable.integers.iter().copied().take(MAX_CELLS).map(Cell::Number).collect()
        } else {
            return None;
        };
        let mut counts = BTreeMap::new();
        cells.iter().for_each(|&cell| *counts.entry(cell).or_default() += 1);
        let is_a_grid = variable.counts.len() + usize::from(is_string) >= 2;
        Some(Self { subject, first: *cells.first()?, total: cells.len(), counts, is_a_grid })
    }

    fn count_of(&self, kind: Cell) -> Quantity {
        Quantity::call("count", [self.subject.value(), kind.value()])
    }

    fn is(&self, kind: Cell) -> Constraint {
        self.subject.element("ij").equals(kind.value())
    }
}

impl Proposer<'_, '_> {
    pub(super) fn cells(&mut self, subject: &Subject<'_>) {
        let Some(cells) = Cells::of(subject) else { return };
        let kinds = cells.counts.len();
        if cells.is_a_grid {
            self.adjacency_matrix(&cells);
        } else if subject.value_type == Type::String && kinds > 2 {
            self.one_sign(&cells);
        }
        let has_a_border = cells.is_a_grid && kinds > 1 && self.border(&cells);
        if !(2..=MAX_KINDS).contains(&kinds) || cells.total < MIN_CELLS_PER_KIND * kinds {
            return;
        }
        // The rarest come first, since they matter most if the generator cannot satisfy them all. The commonest is left
        // free, to fill the rest.
        let mut by_rarity: Vec<Cell> = cells.counts.keys().copied().collect();
        by_rarity.sort_by_key(|kind| cells.counts[kind]);
        by_rarity.pop();
        by_rarity.into_iter().for_each(|kind| self.occurrences(&cells, kind));
        if cells.is_a_grid && !has_a_border {
            self.corners(&cells);
        }
    }

    fn adjacency_matrix(&mut self, cells: &Cells<'_>) {
        let subject = cells.subject;
        if cells.total < CELLS_TO_TRUST_A_MATRIX {
            return;
        }
        let kept_up_to = by_support(cells.total, CELLS_TO_TRUST_A_MATRIX);
        let symmetric =
            Property::new(Rule::Symmetric, Constraint::property("symmetric", [subject.value()]), kept_up_to);
        let is_symmetric = self.propose(symmetric.or_if_the_statement_says(Keyword::Symmetric, subject));
        let is_square = matches!(subject.variable.counts[..], [rows, columns] if rows == columns);
        let diagonal = Property::new(Rule::Diagonal, subject.element("ii").equals(cells.first.value()), kept_up_to);
        if (is_symmetric || is_square) && self.propose(diagonal) {
            let differs = subject.element("ij").is(Sign::Differs, cells.first.value());
            let only_there = Quantity::name("i").equals(Quantity::name("j")).or(differs);
            let kept_up_to = by_support(cells.total, CELLS_TO_TRUST_A_FULL_MATRIX);
            self.propose(Property::new(Rule::OnlyOnTheDiagonal, only_there, kept_up_to));
        }
    }

    /// Proposes that the whole border of a grid is like its corner, as the wall around a maze is.
    fn border(&mut self, cells: &Cells<'_>) -> bool {
        let Some([rows, columns]) = self.sides_of(cells.subject) else { return false };
        let is_inside =
            |index: &str, side| Quantity::number(1).is(Sign::Less, Quantity::name(index)).then(Sign::Less, side);
        let border = cells.is(cells.first).or(is_inside("i", rows).and(is_inside("j", columns)));
        // A border of the commonest cell, such as an empty square, can easily be chance.
        let is_most_of_the_grid = 10 * cells.counts[&cells.first] > 9 * cells.total;
        let kept_up_to = if is_most_of_the_grid { Cautious } else { by_support(cells.total, CELLS_TO_TRUST_A_BORDER) };
        let border = Property::new(Rule::Border, border, kept_up_to);
        self.propose(border.or_if_the_statement_says(Keyword::Border, cells.subject))
    }

    /// Proposes that a corner of a grid is always the same, as the free start and goal of a maze are.
    fn corners(&mut self, cells: &Cells<'_>) {
        let Some([rows, columns]) = &self.sides_of(cells.subject) else { return };
        let one = &Quantity::number(1);
        let is_not = |index: &str, value: &Quantity| Quantity::name(index).is(Sign::Differs, value.clone());
        let kept_up_to = by_support(self.sample_count(), SAMPLES_TO_TRUST_A_CORNER);
        for (row, column) in [(one, one), (rows, columns), (rows, one), (one, columns)] {
            for &kind in cells.counts.keys() {
                let is_in_the_corner = cells.is(kind).or(is_not("i", row)).or(is_not("j", column));
                let corner = Property::new(Rule::Corner, is_in_the_corner, kept_up_to);
                if self.propose(corner.or_if_the_statement_says(Keyword::Corner, cells.subject)) {
                    break;
                }
            }
        }
    }

    /// Returns a grid's number of rows and of columns.
    fn sides_of(&self, subject: &Subject<'_>) -> Option<[Quantity; 2]> {
        let names = names_by_id(self.builder.subjects);
        let counts = subject.variable.counts.iter().map(|count| Quantity::parse(&count.text(&names)));
        let mut sides = counts.chain((subject.value_type == Type::String).then(|| Some(subject.quantity()))).rev();
        let columns = sides.next()??;
        Some([sides.next()??, columns])
    }

    /// The only sign or the only letter in a string, such as the `*` of a pattern, often occurs once in each.
    fn one_sign(&mut self, cells: &Cells<'_>) {
        for belongs in [|c: char| !c.is_alphanumeric() && c != ' ', char::is_alphabetic] {
            if let [&only] = Vec::from_iter(cells.counts.keys().filter(|kind| kind.is_a_character_that(belongs)))[..] {
                let once = cells.count_of(only).equals(Quantity::number(1));
                let once = Property::new(Rule::OneSign, once, by_support(cells.subject.times_seen(), 1));
                self.propose(once.or_if_the_statement_says(Keyword::Once, cells.subject));
            }
        }
    }

    /// Proposes how often a kind of cell occurs: exactly once as the start of a maze does, as often as an earlier
    /// variable says, or else at least once.
    fn occurrences(&mut self, cells: &Cells<'_>, kind: Cell) {
        let subject = cells.subject;
        let is_a_mark = cells.is_a_grid && kind.is_a_character_that(|c| c.is_ascii_uppercase() || "@*".contains(c));
        let once = cells.count_of(kind).equals(Quantity::number(1));
        let support = self.sample_count() + usize::from(cells.is_a_grid);
        let once = match is_a_mark {
            true => Property::unlikely_by_chance(Rule::ExactlyOnce, once),
            false => Property::new(Rule::ExactlyOnce, once, by_support(support, 2)),
        };
        let is_rare = RARITY * cells.counts[&kind] <= cells.total;
        if is_rare && self.propose(once.or_if_the_statement_says(Keyword::Once, subject)) {
            return;
        }
        let could_give_the_count = |other: &&Subject<'_>| {
            other.is_integer() && !other.variable.is_count && other.variable.is_visible_from(&subject.variable)
        };
        let is_counted = self.builder.subjects.iter().filter(could_give_the_count).any(|other| {
            let kept_up_to = is_a_mark.then(|| by_support(other.variety, 1));
            self.propose(Property::new(Rule::CountedCells, cells.count_of(kind).equals(other.value()), kept_up_to))
        });
        if !is_counted {
            let occurs =
                Property::new(Rule::AtLeastOnce, cells.count_of(kind).is(Sign::AtLeast, Quantity::number(1)), Cautious);
            self.propose(occurs.or_if_the_statement_says(Keyword::AtLeastOne, subject));
        }
    }
}
