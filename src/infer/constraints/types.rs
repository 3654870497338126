//! Writes the constraints that give variables their types: alphabets, lists of words and decimals.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::Builder;
use crate::infer::Boldness;
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::{Claim, Keyword};
use crate::infer::subjects::{Subject, Type};
use crate::infer::table::Entry;
use crate::inputs::{Constraint, Quantity, Sign};

const CLASSES: [(Keyword, RangeInclusive<char>); 3] =
    [(Keyword::Lowercase, 'a'..='z'), (Keyword::Uppercase, 'A'..='Z'), (Keyword::Digits, '0'..='9')];

impl Builder<'_> {
    /// Returns the constraints on the type of each variable, and keeps them for checking all the others.
    pub(super) fn add_types(&mut self) -> Vec<Vec<Entry>> {
        let groups: Vec<Vec<Entry>> =
            (0..self.subjects.len()).map(|index| self.type_of(index).into_iter().collect()).collect();
        self.types = groups.iter().flatten().map(|constraint| constraint.constraint.clone()).collect();
        // The language accepts an unstated count only if a constraint mentions it.
        let unstated = self.subjects.iter().filter(|subject| subject.variable.role == Role::UnstatedCount);
        self.types.extend(unstated.map(|count| Quantity::number(0).is(Sign::AtMost, count.value())));
        // Characters of two strings can be compared only if the strings are known to have one length.
        let characters =
            self.subjects.iter().filter(|subject| subject.value_type == Type::String && subject.largest == 1);
        self.types.extend(characters.map(|character| character.quantity().equals(Quantity::number(1))));
        groups
    }

    /// Returns the characters or the words that all the statement's lists for this variable have.
    pub(super) fn stated_members(&self, index: usize) -> Option<BTreeSet<&str>> {
        let (statement, subject) = (self.evidence.statement.as_ref()?, &self.subjects[index]);
        let seen: BTreeSet<char> = subject.variable.tokens.iter().flat_map(|token| token.chars()).collect();
        // A few quoted letters have meanings of their own, whatever a sentence says of other strings.
        let are_codes = seen.len() < 8 && seen.iter().all(|c| statement.quoted_characters.contains(c));
        let has_rivals = self.subjects.iter().filter(|other| other.value_type == Type::String).count() > 1;
        let lists = statement.claims().filter_map(|claim| {
            let (Claim::Members { subjects, members } | Claim::OneOf { subjects, members }) = claim else {
                return None;
            };
            let is_named = subjects.iter().any(|name| self.subjects_named(&statement.names, name).contains(&index));
            let is_meant = self.meant(subjects, |other| other.is_made_of(members)).contains(&index)
                && (is_named || !(are_codes && has_rivals) || members.len() < 26);
            let fits_the_type = |member: &&str| subject.value_type == Type::Word || member.chars().count() == 1;
            is_meant.then(|| members.iter().map(String::as_str).filter(fits_the_type).collect())
        });
        lists.chain(self.stated_digits(index)).reduce(|a: BTreeSet<&str>, b| &a & &b)
    }

    /// Returns the digits of a string whose characters the statement bounds as numbers.
    pub(super) fn stated_digits(&self, index: usize) -> Option<BTreeSet<&str>> {
        let subject = &self.subjects[index];
        let stated = &self.evidence.statement.as_ref()?.names.outline.values[subject.in_statement?];
        let digits = "0123456789".get(stated.low?.try_into().ok()?..=stated.high?.try_into().ok()?)?;
        let has_only_them = subject.variable.tokens.iter().all(|token| token.chars().all(|c| digits.contains(c)));
        (subject.value_type == Type::String && has_only_them).then(|| digits.split_inclusive(|_| true).collect())
    }

    fn type_of(&self, index: usize) -> Option<Entry> {
        let subject = &self.subjects[index];
        // What was not read may well be about which of the characters go where.
        let has_leftovers = self.evidence.statement.iter().flat_map(|it| &it.restrictions).any(|it| it.has_leftovers);
        let stated = self.stated_members(index).filter(|_| self.boldness > Boldness::Cautious || !has_leftovers);
        match (subject.value_type, stated) {
            _ if subject.variable.role == Role::Tag => None,
            (Type::Integer, _) => None,
            (Type::String, Some(members)) => {
                let alphabet = members.into_iter().flat_map(str::chars).collect();
                Some(Entry::stated(Rule::StatedMembers, subject.value().has_the_alphabet(&alphabet)))
            }
            (Type::Word, Some(words)) => {
                Some(Entry::stated(Rule::StatedMembers, subject.value().one_of(words.into_iter().map(Quantity::word))))
            }
            (Type::Real { decimals }, _) => {
                let real = Constraint::property("real", [subject.value(), Quantity::number(decimals as i128)]);
                Some(Entry::guess(Rule::Decimals, real, "the most decimals in the samples"))
            }
            (Type::String, None) => Some(self.alphabet(subject)),
            (Type::Word, None) => {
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
                source = "the statement suggests it, and every sample agrees";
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
        Entry::guess(Rule::Alphabet, subject.value().has_the_alphabet(&alphabet), source)
    }
}
