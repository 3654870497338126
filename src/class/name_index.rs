//! Finds people by an id or a name, however a site, a spreadsheet or a teacher has spelled it.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::student::Student;
use crate::base::text;

/// Maps ids and names to positions in a list of people.
#[derive(Default)]
pub struct NameIndex {
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
    /// Sites differ on whether the family name comes first, and Canvas leaves out spaces and accents.
    by_other_spelling: HashMap<String, Vec<usize>>,
}

impl NameIndex {
    pub fn of_students(students: &[Student]) -> Self {
        let mut index = Self::default();
        for (position, Student { name, account, .. }) in students.iter().enumerate() {
            index.add_name(position, name);
            // Namesakes have their ids added. The name alone must find both of them, and not neither.
            index.add_name(position, name.trim_end_matches(&format!(" ({})", account.id)));
            [&account.id, &account.email].into_iter().for_each(|id| index.add_id(position, id));
        }
        index
    }

    pub fn add_id(&mut self, position: usize, id: &str) {
        add(&mut self.by_id, plain_id(id), position);
    }

    pub fn add_name(&mut self, position: usize, name: &str) {
        add(&mut self.by_name, text::fold(name.trim()), position);
        let mut words = words_of(name);
        for _ in 0..words.len().min(10) {
            add(&mut self.by_other_spelling, words.concat(), position);
            words.rotate_left(1);
        }
    }

    pub fn with_id(&self, id: &str) -> &[usize] {
        self.by_id.get(&plain_id(id)).map_or(&[], Vec::as_slice)
    }

    pub fn with_name(&self, name: &str) -> &[usize] {
        let exact = self.by_name.get(&text::fold(name.trim()));
        let words = words_of(name);
        let reordered =
            |first: usize| self.by_other_spelling.get(&[&words[first..], &words[..first]].concat().concat());
        exact.or_else(|| (0..words.len().min(10)).find_map(reordered)).map_or(&[], Vec::as_slice)
    }
}

fn add(map: &mut HashMap<String, Vec<usize>>, key: String, position: usize) {
    if !key.is_empty() {
        let positions = map.entry(key).or_default();
        if !positions.contains(&position) {
            positions.push(position);
        }
    }
}

/// Brightspace puts `#` before an id, and Excel drops the zeros at the start of one.
pub fn plain_id(id: &str) -> String {
    text::fold(id.trim().trim_start_matches('#').trim_start_matches('0'))
}

/// Splits a name into its words, in lower case and without accents.
pub fn words_of(name: &str) -> Vec<String> {
    let plain: String = text::fold(name).nfd().filter(|&c| !is_combining_mark(c)).collect();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
