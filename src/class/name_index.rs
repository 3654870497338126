//! Finds people by an id or a name, however a site, a spreadsheet or a teacher has spelled it.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::base::text;

/// A name is turned around at no more than this many of its words.
const MAX_TURNS: usize = 10;

/// Maps ids and names to positions in a list of people.
#[derive(Default)]
pub struct NameIndex {
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
    /// Sites differ on whether the family name comes first, and Canvas leaves out spaces. The keys have no accents, and
    /// each position comes with the spelling that has them.
    by_other_spelling: HashMap<String, Vec<(usize, String)>>,
}

impl NameIndex {
    pub fn add_id(&mut self, position: usize, id: &str) {
        self.by_id.entry(plain_id(id)).or_default().push(position);
    }

    pub fn add_name(&mut self, position: usize, name: &str) {
        self.by_name.entry(text::fold(name.trim())).or_default().push(position);
        for spelling in spellings_of(name) {
            self.by_other_spelling.entry(without_accents(&spelling)).or_default().push((position, spelling));
        }
    }

    pub fn with_id(&self, id: &str) -> Vec<usize> {
        let found = Some(plain_id(id)).filter(|id| !id.is_empty()).and_then(|id| self.by_id.get(&id));
        distinct(found.into_iter().flatten().copied())
    }

    pub fn with_name(&self, name: &str) -> Vec<usize> {
        if let Some(exact) = self.by_name.get(&text::fold(name.trim())).filter(|_| !name.trim().is_empty()) {
            return distinct(exact.iter().copied());
        }
        let with_spelling = |spelling: String| {
            let plain = without_accents(&spelling);
            // Accents may have been dropped, but `Hà` and `Hạ` are two names.
            let agrees = |(_, other): &&(usize, String)| *other == spelling || *other == plain || spelling == plain;
            let found = self.by_other_spelling.get(&plain).into_iter().flatten().filter(agrees);
            distinct(found.map(|(position, _)| *position))
        };
        spellings_of(name).map(with_spelling).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

fn distinct(positions: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut positions: Vec<usize> = positions.collect();
    positions.sort_unstable();
    positions.dedup();
    positions
}

/// Brightspace puts `#` before an id, and Excel drops the zeros at the start of one.
pub fn plain_id(id: &str) -> String {
    text::fold(id.trim().trim_start_matches('#').trim_start_matches('0'))
}

fn is_an_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

fn without_accents(decomposed: &str) -> String {
    decomposed.replace(is_an_accent, "")
}

fn words_with_accents(name: &str) -> Vec<String> {
    let decomposed: String = text::fold(name).nfd().collect();
    let is_in_a_word = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    decomposed.split(|c| !is_in_a_word(c)).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Splits a name into its words, in lower case and without accents.
pub fn words_of(name: &str) -> Vec<String> {
    words_with_accents(name).iter().map(|word| without_accents(word)).collect()
}

/// Returns the words run together, starting from each in turn.
fn spellings_of(name: &str) -> impl Iterator<Item = String> {
    let words = words_with_accents(name);
    // `team 1 2` is not `team 12`, and neither is it `team 2 1`.
    let has_several_numbers = words.iter().filter(|word| word.contains(char::is_numeric)).count() > 1;
    let (turns, joint) = if has_several_numbers { (1, " ") } else { (words.len().min(MAX_TURNS), "") };
    (0..turns).map(move |first| [&words[first..], &words[..first]].concat().join(joint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_be_respelled_but_not_changed() {
        let mut index = NameIndex::default();
        for (position, name) in ["Lee, Ann", "Hà Vu", "Hạ Vu", "Zoë Ek", "team 1 2"].into_iter().enumerate() {
            index.add_name(position, name);
        }
        for (name, found) in [
            ("annlee", &[0][..]),
            ("Vu Hạ", &[2]),
            ("ha vu", &[1, 2]),
            ("ek_zoe", &[3]),
            ("Zoé Ek", &[]),
            ("Team-1-2", &[4]),
            ("team 12", &[]),
            ("Ann", &[]),
            ("", &[]),
        ] {
            assert_eq!(index.with_name(name), found, "{name}");
        }
    }
}
