//! Chooses the constraints for a layout.
//!
//! `types` gives alphabets and word lists. `stated` translates the statement's formulas, and `claims` what else it
//! says. `bounds` and `ranges` guess the bounds that are still missing, and `properties` proposes others such as
//! `distinct(A)`. A constraint is kept only if every sample satisfies it, which the input language itself checks.
//! `gaps` then lists what the statement says and the table does not, and the reverse.

mod bounds;
mod claims;
mod gaps;
mod properties;
mod ranges;
mod stated;
mod translation;
mod types;
mod unnamed;

use std::collections::HashSet;

use self::stated::Stated;
use super::statement::Keyword;
use super::subjects::Subject;
use super::table::{Entry, InputTable};
use super::{Boldness, Evidence};
use crate::inputs::{Constraint, InputFormat};

/// The input language allows 200 constraints. Some are left for `--where`.
const MAX_CONSTRAINTS: usize = 180;

struct Builder<'a> {
    evidence: &'a Evidence,
    subjects: &'a [Subject<'a>],
    boldness: Boldness,
    table: InputTable,
    /// The constraints that give the variables their types, without which no other can be checked.
    types: Vec<Constraint>,
    stated: Stated,
}

enum Trial<'a> {
    Holds,
    BrokenBy(&'a str),
    /// The input language cannot express the constraint for this layout.
    Inexpressible,
}

/// Returns the table, and the statement's constraints that were left out because a sample breaks them.
pub fn table(
    format: &str,
    subjects: &[Subject<'_>],
    evidence: &Evidence,
    boldness: Boldness,
) -> (InputTable, Vec<(String, String)>) {
    let table = InputTable { format: format.to_owned(), ..InputTable::default() };
    let mut builder = Builder { evidence, subjects, boldness, table, types: Vec::new(), stated: Stated::default() };
    let mut groups = builder.add_types();
    builder.read_stated_bounds();
    for (index, group) in groups.iter_mut().enumerate() {
        let length = builder.exact_length(index);
        // Rows of one length are a grid, about which more can be said than about strings.
        builder.types.extend(length.iter().map(|length| length.constraint.clone()));
        group.extend(length.or_else(|| builder.bounds(index)));
    }
    builder.table.constraints = groups.into_iter().flatten().collect();
    builder.read_other_claims();
    let (properties, precautions) = builder.properties();
    builder.add_while_usable([builder.stated.others.clone(), properties].concat());
    builder.table.gaps = builder.gaps(precautions);
    (builder.table, builder.stated.contradictions)
}

impl<'a> Builder<'a> {
    fn trial(&self, constraint: &Constraint) -> Trial<'a> {
        let constraints = [&self.types[..], std::slice::from_ref(constraint)].concat();
        let Ok(format) = InputFormat::of_constraints(&self.table.format, &constraints) else {
            return Trial::Inexpressible;
        };
        self.evidence.sample_rejected_by(&format).map_or(Trial::Holds, |sample| Trial::BrokenBy(&sample.name))
    }

    fn holds(&self, constraint: &Constraint) -> bool {
        matches!(self.trial(constraint), Trial::Holds)
    }

    fn statement_has(&self, keyword: Keyword) -> bool {
        self.evidence.statement.as_ref().is_some_and(|statement| statement.has(keyword))
    }

    /// Adds the constraints, in order, except those that would make the table unusable.
    fn add_while_usable(&mut self, mut optional: Vec<Entry>) {
        let mut seen: HashSet<String> = self.table.constraint_texts().into_iter().collect();
        optional.retain(|constraint| seen.insert(constraint.text().to_owned()));
        optional.truncate(MAX_CONSTRAINTS.saturating_sub(self.table.constraints.len()));
        let required = self.table.constraints.len();
        self.table.constraints.extend(optional.iter().cloned());
        if self.is_usable() {
            return;
        }
        self.table.constraints.truncate(required);
        for constraint in optional {
            self.table.constraints.push(constraint.clone());
            if !self.is_usable() {
                debug!("`{}` is left out, because it does not go with the other constraints", constraint.text());
                self.table.constraints.pop();
            }
        }
    }

    /// Whether the table accepts the samples, and the generator easily finds inputs for it. The samples are checked
    /// again because one constraint can change another's meaning: `count` covers all rows once they are a grid.
    fn is_usable(&self) -> bool {
        let constraints = [self.table.constraint_texts(), self.evidence.wanted.clone()].concat();
        self.table.parse().is_ok_and(|format| self.evidence.sample_rejected_by(&format).is_none())
            && InputFormat::new(&self.table.format, &constraints).is_ok_and(|format| format.generates_easily())
    }
}
