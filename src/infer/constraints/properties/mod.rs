//! Proposes properties beyond the bounds, such as being sorted or being a tree, and keeps those that every sample has.
//!
//! A small sample has many properties by chance. So each one is kept only up to some `Boldness`, which depends on how
//! many values support it and on whether the statement mentions it.

mod cells;
mod graphs;
mod lists;
mod numbers;
mod pairs;
mod strings;

use super::Builder;
use crate::infer::Boldness;
use crate::infer::Boldness::{Bold, Cautious, Likely};
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::{Keyword, KeywordUse, Statement};
use crate::infer::subjects::Subject;
use crate::infer::table::Entry;
use crate::inputs::Constraint;

/// A constraint that might be true of all valid inputs.
struct Property<'a> {
    rule: Rule,
    constraint: Constraint,
    /// The samples alone justify the property in a table that is at most this bold. `None` means in no table.
    kept_up_to: Option<Boldness>,
    /// Whether even a few samples are unlikely to have the property by chance.
    is_unlikely_by_chance: bool,
    /// The property is also justified if the statement has this keyword in a sentence about this variable.
    keyword: Option<(Keyword, &'a Subject<'a>)>,
}

impl<'a> Property<'a> {
    fn new(rule: Rule, constraint: Constraint, kept_up_to: impl Into<Option<Boldness>>) -> Self {
        Self { rule, constraint, kept_up_to: kept_up_to.into(), is_unlikely_by_chance: false, keyword: None }
    }

    /// Makes a property that is kept in every table if the samples have it, as being a tree is.
    fn unlikely_by_chance(rule: Rule, constraint: Constraint) -> Self {
        Self { is_unlikely_by_chance: true, ..Self::new(rule, constraint, Bold) }
    }

    fn or_if_the_statement_says(self, keyword: Keyword, subject: &'a Subject<'a>) -> Self {
        Self { keyword: Some((keyword, subject)), ..self }
    }
}

/// Returns the boldest table that keeps a property which `support` values show. From a support of `convincing`, chance
/// is an unlikely explanation.
fn by_support(support: usize, convincing: usize) -> Boldness {
    match support {
        _ if support >= 2 * convincing => Bold,
        _ if support >= convincing => Likely,
        _ => Cautious,
    }
}

/// How much is known from the statement. The more that is, the likelier a property that it does not give is chance.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// There is none, or it has no bounds, or a sentence was not read.
    Partial,
    Whole,
    /// It also has a section that lists the constraints.
    WholeWithAList,
}

struct Proposer<'b, 'a> {
    builder: &'b Builder<'a>,
    reading: Reading,
    precautions: Vec<String>,
    kept: Vec<Entry>,
    /// The variables at these indices are columns of which a kept property already says that their pairs differ.
    in_distinct_pairs: Vec<usize>,
    /// A kept property of a graph already says that the variables at these indices differ from the ones before them.
    differ_from_the_previous: Vec<usize>,
}

impl Builder<'_> {
    /// Returns the properties for the table, and those that are too unlikely for it but that a confirmed input must have.
    pub(super) fn properties(&self) -> (Vec<Entry>, Vec<String>) {
        let is_whole = |statement: &&Statement| {
            let mut restrictions = statement.restrictions.iter().enumerate().filter(|(_, it)| !it.is_a_hint);
            self.stated.has_bounds() && restrictions.all(|(number, it)| self.stated.has_read(number, it))
        };
        let mut proposer = Proposer {
            builder: self,
            reading: match self.evidence.statement.as_ref().filter(is_whole) {
                Some(statement) if statement.lists_its_constraints => Reading::WholeWithAList,
                Some(_) => Reading::Whole,
                None => Reading::Partial,
            },
            precautions: Vec::new(),
            kept: Vec::new(),
            in_distinct_pairs: Vec::new(),
            differ_from_the_previous: Vec::new(),
        };
        let subjects = || self.subjects.iter().enumerate().filter(|(_, subject)| subject.variable.role != Role::Tag);
        // Graphs come first, because where the generator cannot satisfy everything, the earlier properties stay.
        subjects().for_each(|(index, _)| proposer.graph(index));
        for (index, subject) in subjects() {
            proposer.string_shape(subject);
            proposer.list(index);
            proposer.cells(subject);
            proposer.number(index);
        }
        subjects().for_each(|(index, _)| proposer.pairs(index));
        (proposer.kept, proposer.precautions)
    }
}

impl Proposer<'_, '_> {
    /// Keeps the property if it is justified and every sample has it. Returns whether it was kept.
    fn propose(&mut self, property: Property<'_>) -> bool {
        let by_statement = property.keyword.and_then(|(keyword, subject)| self.trust_in(keyword, subject));
        let by_samples = match (self.reading, property.kept_up_to) {
            (_, kept_up_to) if matches!(property.rule, Rule::Tree | Rule::Triangle | Rule::ShrinkingTriangle) => {
                kept_up_to
            }
            (Reading::WholeWithAList, kept_up_to) => kept_up_to.and(Some(Cautious)),
            (Reading::Partial, kept_up_to) => kept_up_to,
            (Reading::Whole, kept_up_to) if property.is_unlikely_by_chance => kept_up_to,
            (Reading::Whole, Some(Bold)) => Some(Likely),
            (Reading::Whole, kept_up_to) => kept_up_to.and(Some(Cautious)),
        };
        let is_justified = by_samples.max(by_statement).is_some_and(|kept_up_to| self.builder.boldness <= kept_up_to);
        // A story may restrict the input in passing, as in "each cow stands at a distinct place".
        let is_a_precaution = by_statement.is_some()
            && self.reading == Reading::Whole
            && matches!(property.rule, Rule::Distinct | Rule::Odd | Rule::Even);
        if !(is_justified || is_a_precaution) || !self.builder.holds(&property.constraint) {
            return false;
        } else if !is_justified {
            self.precautions.push(property.constraint.text().to_owned());
            return false;
        }
        let source = match by_statement.filter(|&kept_up_to| kept_up_to > Cautious) {
            Some(_) => "the statement suggests it, and every sample agrees",
            None => "true in every sample",
        };
        self.kept.push(Entry::guess(property.rule, property.constraint, source));
        true
    }

    /// Returns the boldest table that the statement's use of a keyword justifies for this variable.
    fn trust_in(&self, keyword: Keyword, subject: &Subject<'_>) -> Option<Boldness> {
        let statement = self.builder.evidence.statement.as_ref()?;
        let is_a_count = |index: usize| statement.names.outline.values[index].is_count;
        let trust = |KeywordUse { named, is_in_the_story, .. }: &KeywordUse| {
            let is_named = subject.in_statement.is_some_and(|index| named.contains(&index));
            // "N distinct integers" names the count, and is about what it counts.
            let names_a_value = named.iter().any(|&index| !is_a_count(index));
            let names_another = if subject.is_repeated() { names_a_value } else { !named.is_empty() };
            if keyword.is_about_a_structure() {
                // A story speaks of a graph or a permutation as a whole, and rarely names its variables.
                Some(Bold)
            } else if is_named {
                Some(if subject.variable.is_count && names_a_value { Cautious } else { Bold })
            } else if subject.variable.counts_cases || (subject.in_statement.is_some() && names_another) {
                None
            } else if *is_in_the_story {
                // A story also uses words such as "different" when it describes the answer.
                Some(Cautious)
            } else {
                // A sentence that names no variable is more likely about a list than about a single value.
                Some(if subject.is_repeated() { Bold } else { Likely })
            }
        };
        let is_read = |found: &KeywordUse| {
            let restriction =
                statement.restrictions.iter().enumerate().find(|(_, it)| Some(it.sentence) == found.sentence);
            restriction.is_some_and(|(number, it)| !it.is_a_hint && self.builder.stated.has_read(number, it))
        };
        statement.keywords.iter().filter(|found| found.keyword == keyword && !is_read(found)).filter_map(trust).max()
    }

    fn sample_count(&self) -> usize {
        self.builder.evidence.samples.len()
    }
}
