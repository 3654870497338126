//! Tells an English sentence that only lays out the input and names its values from one that may say more.
//!
//! No list could hold every word that restricts. So a word is harmless only if it is known to be, or if it is a part of
//! a name, as "tall students" is in "n — the number of tall students".

use super::Reader;

/// The words with which statements lay out an input.
const LAYOUT_WORDS: &str = "line lines row rows column columns first second third fourth fifth last next previous th st nd rd \
    two three four five six seven eight nine ten several some more them they their there which on at by from after before \
    below above or follow follows followed go goes come comes begin begins start starts end ends finally further later \
    space spaces blank separated separating delimited whitespace newline written has have having give gives provided \
    listed specified described describe describes description descriptions format formats form forms way manner type types \
    kind kinds standard data dataset set sets testcase testcases block blocks total positive non negative word words \
    containing including correspondingly accordingly correspond corresponding order we get read receive located \
    information about similarly analogously matrix grid table list either out being made composed";
/// A name starts after one of these.
const BEFORE_A_NAME: &str = "the their its his her of about where denoting denotes denote representing represents represent \
    meaning describing describes indicating showing giving stand stands standing";
/// A word before one of these says what kind of value is given, as in "the lucky number n".
const KINDS_OF_VALUE: [&str; 8] =
    ["number", "numbers", "integer", "integers", "string", "strings", "sequence", "array"];

impl Reader<'_> {
    pub(super) fn has_an_unknown_word(&self) -> bool {
        let mut is_in_a_name = false;
        for at in 0..self.is_taken.len() {
            let (word, next) = (self.word(at), self.word(at + 1));
            match self.sentence.symbol(at).filter(|_| !self.sentence.is_in_a_formula(at)) {
                Some('—' | ':') => is_in_a_name = true,
                Some('-') if self.text_around(at) == " - " => is_in_a_name = true,
                Some(',') => is_in_a_name &= self.continues_a_list(at + 1),
                Some(';') => is_in_a_name = false,
                _ if BEFORE_A_NAME.split(' ').any(|it| it == word) => is_in_a_name = true,
                _ if ["such", "so"].contains(&word) && next == "that" && !self.is_taken[at] => return true,
                _ if self.is_taken[at] || !word.starts_with(|c: char| c.is_ascii_alphabetic()) => {}
                _ if self.is_a_filler(at) || word.len() < 3 || LAYOUT_WORDS.split(' ').any(|it| it == word) => {}
                // As in "a weight is at most 100".
                _ if at == 1 && ["is", "are"].contains(&next) => {}
                _ if !is_in_a_name || (KINDS_OF_VALUE.contains(&next) && self.has_a_variable_at(at + 2)) => {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// Whether what follows a comma is another name, as in "the numbers of rows, columns and queries".
    fn continues_a_list(&self, at: usize) -> bool {
        let ends_the_item = |at: usize| ["", "and", "or", "respectively"].contains(&self.word(at));
        ends_the_item(at) || ends_the_item(at + 1) || self.word(at + 1) == "of" && self.word(at) == "number"
    }

    fn has_a_variable_at(&self, at: usize) -> bool {
        at < self.is_taken.len() && self.is_a_variable(at)
    }

    fn text_around(&self, at: usize) -> &str {
        let span = &self.sentence.tokens[at].span;
        self.lowercase.get(span.start.saturating_sub(1)..span.end + 1).unwrap_or_default()
    }
}
