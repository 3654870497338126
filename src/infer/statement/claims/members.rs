//! Reads what values and strings are made of: alphabets, sets such as "0, 1 or 2", lengths, and counts of a character.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::super::formulas::Expression;
use super::super::pattern;
use super::super::prose::Measure;
use super::super::sections::Section;
use super::super::subject_finder::SubjectFinder;
use super::super::tokens::{Kind, Token};
use super::{Claim, Compared, Reader};
use crate::inputs::Sign;

/// Each class of characters comes with the starts of the words for it.
const CLASSES: [(&[&str], &[RangeInclusive<char>]); 5] = [
    (&["lowercase", "lower", "small", "소문자"], &['a'..='z']),
    (&["uppercase", "upper", "capital", "대문자"], &['A'..='Z']),
    (&["대소문자"], &['a'..='z', 'A'..='Z']),
    (&["digit", "숫자"], &['0'..='9']),
    (&["binary"], &['0'..='1']),
];
/// The words that may stand among the members of a list.
const JOINERS: &str = "and or either case english latin roman letter letters alphabet alphabets character characters symbol \
    symbols sign signs the a an of only decimal 알파벳 영어 영문 와 과 나 이나 또는 및 그리고";
/// A list of values follows one of these.
const BEFORE_A_LIST: &str = "is are be either of only characters symbols letters contains contain";

static SAYS_WHAT_IT_IS_MADE_OF: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"consist|composed of|made (up )?of|contains? only|only contains?|string|character|이루어|구성|중 하나")
});
static EXPLAINS_CODES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["'`],? (?:(?:that |which )?(?:if|means|marks|denotes|stands|represents|indicates)\b)|["'`] ?[은는] "#)
});
static HOW_OFTEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:(?<least>at least|적어도)|(?<most>at most)|exactly|정확히) (?:(?<one>once|one|하나|한 ?[개번])|(?<two>twice|two))?",
    )
});

impl Reader<'_> {
    pub(super) fn read_members(&mut self) {
        let mut at = 0;
        while at < self.is_taken.len() {
            let (members, end) = self.list_at(at);
            if self.is_free(at..end) && self.lists_members(&members, at..end) {
                self.take(at..end);
                let is_of_numbers = self.number_at(at).is_some() && !SAYS_WHAT_IT_IS_MADE_OF.is_match(&self.lowercase);
                let finder = SubjectFinder { sentence: self.sentence, names: self.names, phrases: &[] };
                let subjects =
                    match at.checked_sub(2).and_then(|before| self.names.variable_at(&self.sentence.tokens, before)) {
                        Some(name) if self.sentence.symbol(at - 1) == Some('=') => vec![name],
                        _ if is_of_numbers => finder.subjects_of(&self.sentence.tokens[at].span, Measure::Value),
                        _ => self.named_variables(),
                    };
                self.take_words(&["only", "either", "letter", "letters", "로만", "으로만", "소문자로만", "대문자로만"]);
                self.claims.push(if is_of_numbers {
                    Claim::OneOf { subjects, members }
                } else {
                    Claim::Members { subjects, members }
                });
            }
            at = end.max(at + 1);
        }
    }

    /// Reads "a permutation of `R`, `G`, `B`" and "a permutation of `abcde`".
    pub(super) fn read_rearrangement(&mut self) {
        let tokens = &self.sentence.tokens;
        let starts_it = |&at: &usize| {
            self.word(at - 2) == "permutation" && self.word(at - 1) == "of" && tokens[at].quoted().is_some()
        };
        let Some(start) = (2..tokens.len()).find(starts_it) else { return };
        let ((listed, end), subjects) = (self.list_at(start), self.named_variables());
        self.take(start - 2..end);
        let [word] = &listed[..] else {
            self.claims.push(Claim::Members { subjects: subjects.clone(), members: listed });
            return self.claims.push(Claim::Distinct { subjects, of: Compared::Values });
        };
        for character in word.chars().collect::<BTreeSet<_>>() {
            let times = Expression::constant(word.matches(character).count() as i128);
            self.claims.push(Claim::Occurs { subjects: subjects.clone(), character, sign: Sign::Equal, times });
        }
        self.claims
            .push(Claim::Length { subjects: subjects.clone(), length: Expression::constant(word.len() as i128) });
        self.claims.push(Claim::Members { subjects, members: word.chars().map(String::from).collect() });
    }

    /// Reads a sentence that says what each character means, as in "`.` marks an empty cell, and `#` a wall".
    pub(super) fn read_legend(&mut self) {
        let quoted: BTreeSet<&str> = self.sentence.tokens.iter().filter_map(Token::quoted).collect();
        let is_a_legend = self.sentence.section == Section::Input && EXPLAINS_CODES.is_match(&self.lowercase);
        if is_a_legend && quoted.len() > 1 && self.sentence.chains.is_empty() && !self.is_a_guarantee() {
            self.take(0..self.is_taken.len());
            self.claims
                .push(Claim::Members { subjects: Vec::new(), members: quoted.into_iter().map(String::from).collect() });
        }
    }

    /// Whether a list gives all that something can be, and is not just a few numbers or an example.
    fn lists_members(&self, members: &[String], tokens: Range<usize>) -> bool {
        let before = |back: usize| tokens.start.wrapping_sub(back);
        let has_a_class = tokens.clone().any(|at| self.class_at(at).is_some());
        let is_made_of = SAYS_WHAT_IT_IS_MADE_OF.is_match(&self.lowercase);
        let is_a_set = self.sentence.symbol(before(1)) == Some('{') && self.sentence.symbol(before(2)) == Some('∈');
        let follows_a_word = (1..=2).any(|back| BEFORE_A_LIST.split(' ').any(|word| word == self.word(before(back))));
        match members.len() {
            0 | 1 => false,
            // Only some of the class are meant, as in "the first k lowercase letters".
            _ if has_a_class
                && (self.word(before(2)) == "first"
                    || ["from", "between", "except", "other"].contains(&self.word(tokens.end))) =>
            {
                false
            }
            _ if !has_a_class
                && self.word(before(1)) == "between"
                && self.number_at(tokens.start).is_some()
                && self.sentence.tokens[tokens.start].quoted().is_none() =>
            {
                false
            }
            // "Digits" also counts how long a number is.
            _ if has_a_class && self.word(tokens.start).starts_with(['d', '숫', 'b']) => {
                let counts =
                    ["number", "many"].contains(&self.word(before(2))) || self.sentence.symbol(before(1)) == Some('-');
                is_made_of && !counts
            }
            _ if has_a_class => {
                tokens.len() > 1 || !self.word(tokens.start).is_ascii() || self.word(tokens.start).ends_with("case")
            }
            _ => {
                is_a_set
                    || follows_a_word
                    || self.sentence.symbol(before(1)) == Some('=')
                    || (is_made_of && !self.lowercase.is_ascii())
            }
        }
    }

    /// Reads a list such as "lowercase letters, `?` and `0` to `9`", and returns its members and its end.
    fn list_at(&self, start: usize) -> (Vec<String>, usize) {
        let (mut members, mut end, mut at) = (Vec::<String>::new(), start, start);
        // A range that follows a class narrows it, as in "digits from `1` to `9`".
        let mut latest_class: Option<usize> = None;
        loop {
            let narrows = latest_class
                .filter(|_| ["from", "between"].contains(&self.word(at)) || self.sentence.symbol(at) == Some('('));
            if let Some((range, after)) = self.range_at(at + usize::from(narrows.is_some())) {
                members.truncate(narrows.unwrap_or(members.len()));
                members.extend(range.map(String::from));
                (at, latest_class) = (after + usize::from(self.sentence.symbol(after) == Some(')')), None);
            } else if let Some(class) = self.class_at(at) {
                latest_class = Some(members.len());
                members.extend(class.iter().cloned().flatten().map(String::from));
                at += 1;
            } else if let Some((member, after)) = self.member_at(at) {
                members.push(member);
                (at, latest_class) = (after, None);
            } else if at > start && JOINERS.split(' ').any(|joiner| joiner == self.word(at)) {
                at += 1;
                if !self.word(at - 1).starts_with(['l', 'c', 's']) && !self.word(at - 1).starts_with("alphabet") {
                    continue;
                }
            } else if at > start && matches!(self.sentence.symbol(at), Some(',' | '-' | '/')) {
                at += 1;
                continue;
            } else {
                return (members, end);
            }
            end = at;
        }
    }

    fn class_at(&self, at: usize) -> Option<&'static [RangeInclusive<char>]> {
        let word = self.word(at);
        let names_it =
            |start: &&str| word.strip_prefix(start).is_some_and(|end| end.is_empty() || end == "s" || !end.is_ascii());
        let is_of_a_string = word != "binary" || self.word(at + 1).starts_with("string");
        CLASSES.iter().find(|(words, _)| words.iter().any(names_it) && is_of_a_string).map(|(_, class)| *class)
    }

    /// A note in brackets may follow a member, as in `"." (dot)`.
    fn member_at(&self, at: usize) -> Option<(String, usize)> {
        let tokens = &self.sentence.tokens;
        let word = self.sentence.word(at);
        // Copying from a browser drops the marks around code.
        let is_a_letter = word.len() == 1
            && tokens[at].span.len() == 1
            && word != "a"
            && self.names.resolve(tokens[at].mention()?).is_empty()
            && self.lowercase[..tokens[at].span.start].contains("consist");
        let Some(quoted) = tokens.get(at)?.quoted().or(is_a_letter.then_some(word)) else { return self.number_at(at) };
        let note_end = (at + 2..tokens.len().min(at + 7)).find(|&at| self.word(at).is_empty());
        let note_end =
            note_end.filter(|&end| self.sentence.symbol(at + 1) == Some('(') && self.sentence.symbol(end) == Some(')'));
        Some((quoted.to_owned(), note_end.unwrap_or(at) + 1))
    }

    fn number_at(&self, at: usize) -> Option<(String, usize)> {
        let is_negative = self.sentence.symbol(at) == Some('-');
        let last = at + usize::from(is_negative);
        let Kind::Number(digits) = &self.sentence.tokens.get(last)?.kind else { return None };
        let goes_on = matches!(self.sentence.symbol(last + 1), Some('^' | '*' | '≤' | '<' | '~'));
        (!goes_on).then(|| (format!("{}{digits}", if is_negative { "-" } else { "" }), last + 1))
    }

    /// Reads a range of characters, such as "`a` to `f`" or "a-z".
    fn range_at(&self, at: usize) -> Option<(RangeInclusive<char>, usize)> {
        let tokens = &self.sentence.tokens;
        let character = |at: usize| {
            let token = tokens.get(at)?;
            let text = token.quoted().unwrap_or(&self.sentence.text[token.span.clone()]);
            text.parse::<char>().ok().filter(char::is_ascii_alphanumeric)
        };
        let is_a_dash = |at: usize| matches!(tokens[at].kind, Kind::Dots | Kind::Symbol('-' | '~'));
        let is_between = |&at: &usize| {
            is_a_dash(at) || ["to", "through"].contains(&self.word(at)) || tokens[at].symbol() == Some(',')
        };
        let last = (at + 1..tokens.len()).find(|at| !is_between(at))?;
        let has_a_link = (at + 1..last).any(|at| tokens[at].symbol() != Some(','));
        let range = character(at)?..=character(last)?;
        let is_marked = tokens[at].quoted().is_some()
            || (self.word(at.wrapping_sub(1)) == "from" && self.word(at.wrapping_sub(2)) == "letters")
            || ["az", "AZ", "09", "AF", "af"].contains(&&*String::from_iter([range.start(), range.end()]));
        (has_a_link && is_marked && range.clone().all(|c| c.is_ascii_alphanumeric()) && !range.is_empty())
            .then_some((range, last + 1))
    }

    /// Reads "of length N", "the length of S is 8", "a length-3 string" and "M characters".
    pub(super) fn read_lengths(&mut self) {
        let tokens = &self.sentence.tokens;
        for at in 0..tokens.len() {
            self.read_number_of_digits(at);
            let found = match self.word(at) {
                "length" | "lengths" | "길이" | "길이가" => {
                    let is_of = self.word(at + 1) == "of";
                    let verb = (at + 2..at + 6).find(|&at| is_of && ["is", "are", "equals"].contains(&self.word(at)));
                    let is_skipped = |&at: &usize| {
                        ["is", "equals", "equal", "to", "exactly"].contains(&self.word(at))
                            || self.sentence.symbol(at) == Some('-')
                    };
                    let start = (verb.unwrap_or(at) + 1..tokens.len()).find(|at| !is_skipped(at));
                    start.and_then(|start| Some((start, self.names.formula_at(tokens, start)?)))
                }
                _ => self.names.formula_at(tokens, at).map(|formula| (at, formula)).filter(|(_, (_, end))| {
                    let following = (*end..*end + 4).map(|at| self.word(at));
                    let mut following = following.skip_while(|word| {
                        ["lowercase", "uppercase", "small", "capital", "latin", "english"].contains(word)
                    });
                    following.next().is_some_and(|word| ["characters", "letters", "symbols"].contains(&word))
                }),
            };
            let is_apart = |(start, (_, end)): &(usize, (Expression, usize))| {
                self.is_free(*start..*end)
                    && !self.sentence.is_in_a_formula(*start)
                    && tokens[*start].quoted().is_none()
            };
            if let Some((start, (length, end))) = found.filter(is_apart) {
                self.take(start..end);
                self.take_words(&["length", "lengths", "exactly"]);
                let mut subjects = self.named_variables();
                subjects.retain(|subject| length.mentions().all(|it| it.base != subject.base));
                self.claims.push(Claim::Length { subjects, length });
            }
        }
    }

    /// Reads "a five-digit number" and "k-digit integers", which start at the token `at`.
    fn read_number_of_digits(&mut self, at: usize) {
        let digit = at + 1 + usize::from(self.sentence.symbol(at + 1) == Some('-'));
        if self.word(digit) != "digit" || !self.is_free(at..digit + 1) {
            return;
        }
        let in_words =
            "single two three four five six seven eight nine".split(' ').position(|word| word == self.word(at));
        let in_a_formula = || Some(self.names.formula_at(&self.sentence.tokens[..=at], at)?.0);
        if let Some(length) = in_words.map(|index| Expression::constant(index as i128 + 1)).or_else(in_a_formula) {
            self.take(at..digit + 1);
            self.claims.push(Claim::Length { subjects: Vec::new(), length });
        }
    }

    /// Reads "S has at least one `x`" and "`*` occurs exactly once". The character is the first after the number, or
    /// else the only one.
    pub(super) fn read_occurrences(&mut self) {
        let tokens = &self.sentence.tokens;
        let character = |at: usize| Some((at, tokens[at].quoted()?.parse::<char>().ok()?));
        let all: Vec<(usize, char)> = (0..tokens.len()).filter_map(character).collect();
        let lowercase = self.lowercase.clone();
        for found in HOW_OFTEN.captures_iter(&lowercase).filter(|_| !all.is_empty()) {
            let phrase = self.sentence.tokens_in(&found.get(0).map_or(0..0, |whole| whole.range()));
            let in_words = [("one", 1), ("two", 2)].into_iter().find(|(name, _)| found.name(name).is_some());
            let in_words = in_words.map(|(_, times)| (Expression::constant(times), phrase.end));
            let Some((times, end)) = in_words.or_else(|| self.names.formula_at(tokens, phrase.end)) else { continue };
            let is_a_noun =
                |at: usize| ["character", "letter", "symbol", "sign", "cell", "square"].contains(&self.word(at));
            let next = all.iter().find(|(at, _)| *at == end || (*at == end + 1 && is_a_noun(end)));
            let is_of_the_only =
                all.len() == 1 && ["occur", "appear", "such that", "주어"].iter().any(|it| lowercase.contains(it));
            let Some(&(at, character)) = next.or(all.first().filter(|_| is_of_the_only)) else { continue };
            let sign = match (found.name("least"), found.name("most")) {
                (Some(_), _) => Sign::AtLeast,
                (_, Some(_)) => Sign::AtMost,
                _ => Sign::Equal,
            };
            self.take(phrase.start..end);
            self.take(
                self.sentence
                    .chains
                    .iter()
                    .find(|it| it.tokens.contains(&at))
                    .map_or(at..at + 1, |it| it.tokens.clone()),
            );
            self.take_words(&[
                "there", "has", "have", "contain", "contains", "occurs", "appears", "among", "times", "s",
            ]);
            self.claims.push(Claim::Occurs { subjects: self.named_variables(), character, sign, times });
        }
    }
}
