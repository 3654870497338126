//! Compares a finished table with the statement, to find what each says that the other does not.

use super::Builder;
use super::stated::Limit;
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::{Claim, Keyword, Restriction, Side};
use crate::infer::subjects::{Subject, Type};
use crate::infer::table::{Entry, Gaps};

impl Builder<'_> {
    /// Also marks the guesses about a graph that the statement bears out.
    pub(super) fn gaps(&mut self, precautions: Vec<String>) -> Option<Gaps> {
        let statement = self.evidence.statement.as_ref()?;
        for claim in statement.claims() {
            let Claim::Graph(keyword) = claim else { continue };
            let is_claimed = |entry: &&mut Entry| rules_for(*keyword).first() == Some(&entry.rule);
            for entry in self.table.constraints.iter_mut().filter(is_claimed) {
                *entry = Entry::stated(entry.rule, entry.constraint.clone());
            }
        }
        let mut gaps = Gaps { precautions, ..Gaps::default() };
        for (number, restriction) in statement.restrictions.iter().enumerate() {
            if !restriction.is_a_hint
                && !self.has_all_of(number, restriction)
                && !gaps.unread.contains(&restriction.text)
            {
                gaps.unread.push(restriction.text.clone());
            }
        }
        for (index, subject) in self.subjects.iter().enumerate().filter(|(_, it)| it.variable.role != Role::Tag) {
            let has = |is_wanted: fn(&Entry) -> bool| self.entries_about(subject).any(is_wanted);
            let has_a_guessed_type = has(|it| matches!(it.rule, Rule::Alphabet | Rule::Words | Rule::Decimals));
            let is_settled = subject.value_type == Type::Word
                || has(|it| matches!(it.rule, Rule::Triangle | Rule::ShrinkingTriangle))
                || has(|it| !it.is_guess && matches!(it.rule, Rule::StatedLength | Rule::Tree));
            // Statements often leave the number of test cases to a bound on their total size.
            let has_a_top = self.stated.covers(index, Side::High) || subject.variable.counts_cases;
            if has_a_guessed_type || !(is_settled || has_a_top) {
                gaps.guessed.push(subject.name.clone());
            } else if !is_settled && subject.value_type != Type::String && !self.stated.covers(index, Side::Low) {
                // The lower bound is unknown, but it cannot be above the least value in the samples.
                gaps.precautions.push(Limit::of(subject.smallest).applied_to(subject, Side::Low).text().to_owned());
            }
        }
        Some(gaps)
    }

    /// Returns the constraints whose first variable is this one, and those on a graph of which it is an end.
    fn entries_about(&self, subject: &Subject<'_>) -> impl Iterator<Item = &Entry> {
        self.table.constraints.iter().filter(|entry| {
            let subject_count = if entry.rule == Rule::Tree { 2 } else { 1 };
            entry.constraint.names().into_iter().take(subject_count).any(|name| name == subject.name)
        })
    }

    /// `number` is the restriction's index in the statement.
    fn has_all_of(&self, number: usize, restriction: &Restriction) -> bool {
        let entries = &self.table.constraints;
        let has_the_graph = |claim: &Claim| match claim {
            Claim::Graph(keyword) => entries.iter().any(|entry| rules_for(*keyword).contains(&entry.rule)),
            _ => true,
        };
        // The table leaves out a constraint with which it would be hard to generate inputs.
        let mut own = self.stated.others.iter().zip(&self.stated.origins).filter(|(_, origin)| **origin == number);
        self.stated.has_read(number, restriction)
            && restriction.claims.iter().all(has_the_graph)
            && own.all(|(other, _)| entries.iter().any(|entry| entry.text() == other.text()))
    }
}

/// Returns the rules that give a graph this property. The first gives no more than that.
fn rules_for(keyword: Keyword) -> &'static [Rule] {
    match keyword {
        Keyword::Tree => &[Rule::Tree, Rule::EarlierParents, Rule::EarlierParentsWithRoot, Rule::Parents],
        Keyword::Connected => &[Rule::Connected, Rule::Tree],
        Keyword::NoLoops => &[Rule::NoLoops, Rule::SimpleGraph, Rule::Tree],
        _ => &[Rule::SimpleGraph, Rule::Tree],
    }
}
