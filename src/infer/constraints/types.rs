//! Writes the constraints that give variables their types: alphabets, lists of words and decimals.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::Builder;
use crate::infer::Boldness;
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::Keyword;
use crate::infer::subjects::{Subject, Type};
use crate::infer::table::Entry;
use crate::inputs::{Constraint, Quantity, Sign};

const CLASSES: [(Keyword, RangeInclusive<char>); 3] =
    [(Keyword::Lowercase, 'a'..='z'), (Keyword::Uppercase, 'A'..='Z'), (Keyword::Digits, '0'..='9')];

impl Builder<'_> {
    /// Returns the constraints on the type of each variable, and keeps them for checking all the others.
    pub(super) fn add_types(&mut self) -> Vec<Vec<Entry>> {
        let groups: Vec<Vec<Entry>> =
            self.subjects.iter().map(|subject| self.type_of(subject).into_iter().collect()).collect();
        self.types = groups.iter().flatten().map(|constraint| constraint.constraint.clone()).collect();
        // The language accepts an unstated count only if a constraint mentions it.
        let unstated = self.subjects.iter().filter(|subject| subject.variable.role == Role::UnstatedCount);
        self.types.extend(unstated.map(|count| Quantity::number(0).is(Sign::AtMost, count.value())));
        groups
    }

    fn type_of(&self, subject: &Subject<'_>) -> Option<Entry> {
        match subject.value_type {
            _ if subject.variable.role == Role::Tag => None,
            Type::Integer => None,
            Type::Real { decimals } => {
                let real = Constraint::property("real", [subject.value(), Quantity::number(decimals as i128)]);
                Some(Entry::guess(Rule::Decimals, real, "the most decimals in the samples"))
            }
            Type::String => Some(self.alphabet(subject)),
            Type::Word => {
                let mut words: BTreeSet<&str> = subject.variable.tokens.iter().map(|token| &**token).collect();
                let seen = words.len();
                let is_a_word =
                    |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_+-".contains(c));
                words.extend(subject.assumptions.compared_with.iter().map(String::as_str).filter(is_a_word));
                let source =
                    format!("the words in the samples{}", if words.len() > seen { " and the programs" } else { "" });
                let is_listed = subject.value().one_of(words.into_iter().map(Quantity::word));
                Some(Entry::guess(Rule::Words, is_listed, source))
            }
        }
    }

    /// Widens the characters in the samples to whole classes such as `a-z`, and adds those that the other evidence has.
    fn alphabet(&self, subject: &Subject<'_>) -> Entry {
        let seen: BTreeSet<char> = subject.variable.tokens.iter().flat_map(|token| token.chars()).collect();
        let length: usize = subject.variable.tokens.iter().map(|token| token.len()).sum();
        let statement = self.evidence.statement.as_ref();
        let (quoted, capitals) =
            statement.map_or((&[][..], &[][..]), |statement| (&statement.quoted_characters, &statement.lone_capitals));
        let are_all_quoted = seen.iter().all(|c| quoted.contains(c) || capitals.contains(c));
        let is_the_only_string = self.subjects.iter().filter(|other| other.value_type == Type::String).count() == 1;
        let mut alphabet = seen.clone();
        // The characters that the statement allows in words.
        let mut explained = BTreeSet::from([' ']);
        let mut source = "the characters in the samples";
        for (keyword, class) in CLASSES {
            let variety = seen.iter().filter(|c| class.contains(*c)).count();
            // A long text of very few letters has an alphabet of its own, whatever else the statement mentions.
            let is_narrow = (are_all_quoted && variety < 10)
                || (keyword == Keyword::Digits && seen.iter().all(|c| "01".contains(*c)) && length >= 6)
                || (length >= 8 * variety && (1..=4).contains(&variety) && keyword != Keyword::Lowercase)
                || (self.boldness == Boldness::Cautious && variety < 8);
            let is_varied = match self.boldness {
                // A value of one character is usually a code, such as a direction.
                _ if (are_all_quoted || subject.largest == 1) && variety < 8 => false,
                Boldness::Cautious => false,
                Boldness::Likely => variety >= 6,
                Boldness::Bold | Boldness::Unlimited => variety >= 3 && length < 4 * variety,
            };
            // A class that the samples lack may be meant for another string, or for the output.
            let is_stated = statement.is_some_and(|statement| match variety {
                0 => keyword != Keyword::Digits && is_the_only_string && statement.has_outside_the_story(keyword),
                _ => statement.has(keyword),
            });
            if is_stated && !is_narrow && (variety > 0 || seen.iter().any(char::is_ascii_alphabetic)) {
                explained.extend(class.clone());
                alphabet.extend(class);
            } else if is_varied {
                source = "the kinds of character in the samples";
                alphabet.extend(class);
            }
        }
        let mut add = |characters: &mut dyn Iterator<Item = char>, from: &'static str| {
            for character in characters.filter(|c| c.is_ascii_graphic() && self.boldness > Boldness::Cautious) {
                if alphabet.insert(character) {
                    source = from;
                }
            }
        };
        let compared = subject.assumptions.compared_with.iter().filter(|text| text.len() == 1);
        add(&mut compared.flat_map(|text| text.chars()), "the characters in the samples and the programs");
        if are_all_quoted {
            let could_belong = |c: &char| match c.is_ascii_uppercase() {
                true => seen.iter().any(char::is_ascii_uppercase),
                false => !seen.iter().all(char::is_ascii_uppercase),
            };
            // A capital that stands alone in a statement may be a variable, so only a bold table takes it for a letter.
            let capitals = capitals.iter().filter(|_| self.boldness > Boldness::Likely);
            let mut mentioned = quoted.iter().chain(capitals).copied().filter(could_belong);
            add(&mut mentioned, "the characters that the statement quotes");
        }
        if subject.variable.role == Role::Text {
            alphabet.insert(' ');
        }
        let constraint = subject.value().has_the_alphabet(&alphabet);
        match alphabet.is_subset(&explained) {
            true => Entry::stated(Rule::Alphabet, constraint),
            false => Entry::guess(Rule::Alphabet, constraint, source),
        }
    }
}
