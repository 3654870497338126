//! Chooses a name for each variable. It prefers the names that the statement and the programs use.

use std::collections::HashSet;

use super::layout::{Count, Role};
use super::subjects::{Subject, Type};

/// The input language gives these words a meaning, so they cannot be names.
const RESERVED: &str = "i j repeat choice in or and len sum count min max abs real prime distinct sorted permutation \
                        symmetric tree simple connected acyclic";
const LONGEST_NAME: usize = 12;

/// Gives each variable the first of its proposed names that is usable and free, or else a customary letter.
pub fn give_names(subjects: &mut [Subject<'_>]) {
    let mut taken: HashSet<String> = RESERVED.split(' ').map(str::to_owned).collect();
    let needs_a_name = |subject: &Subject<'_>| subject.name.is_empty() && subject.variable.role != Role::Tag;
    // Every variable gets its first choice before any gets its second.
    for rank in 0..subjects.iter().map(|subject| subject.proposed_names.len()).max().unwrap_or(0) {
        for subject in subjects.iter_mut() {
            // In the input language, an underscore starts a subscript.
            let name = subject.proposed_names.get(rank).map_or(String::new(), |name| name.replace('_', ""));
            if needs_a_name(subject) && is_usable(&name) && taken.insert(name.clone()) {
                subject.name = name;
            }
        }
    }
    for subject in subjects.iter_mut().filter(|subject| needs_a_name(subject)) {
        let letters = match subject.proposed_names.first() {
            // Different kinds of query often use the same letter, which then gets a number.
            Some(name) if subject.variable.is_in_a_choice && name.len() == 1 && is_usable(name) => name,
            _ => customary_letters(subject),
        };
        let numbered = (2..).flat_map(|number| letters.chars().map(move |letter| format!("{letter}{number}")));
        // A name that differs from another only in its letter case would be easy to misread.
        let is_free = |name: &String| !taken.contains(&name.to_lowercase()) && !taken.contains(&name.to_uppercase());
        subject.name = letters.chars().map(String::from).chain(numbered).find(is_free).unwrap_or_default();
        taken.insert(subject.name.clone());
    }
}

fn is_usable(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.len() <= LONGEST_NAME
        && name.chars().all(|c| c.is_ascii_alphanumeric())
}

/// Returns the letters that statements use for such a variable, with the most usual first.
fn customary_letters(subject: &Subject<'_>) -> &'static str {
    match (subject.variable.role, subject.value_type) {
        _ if subject.variable.counts_cases => "TNM",
        (Role::UnstatedCount, _) => "KL",
        _ if subject.variable.is_count => "NMQK",
        (_, Type::String | Type::Word) => "SRUW",
        (Role::Array, _) => "ABCD",
        _ if subject.variable.counts.iter().any(|count| !matches!(count, Count::Constant(1))) => "abcdxyzw",
        _ => "XYZUVW",
    }
}
