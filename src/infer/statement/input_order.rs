//! Makes an outline (see `infer/outline.rs`) of the variables that a statement names, with the counts that it gives.
//!
//! Prose such as "the next M lines contain u and v" and AtCoder's blocks such as `A_1 ... A_N` are read alike.

use super::formulas::{self, Expression, Piece};
use super::names::{COMMON_WORDS, Names, is_index};
use super::sections::{Section, Sentence};
use super::tokens::{self, Kind, Mention, Token};
use crate::infer::layout::Count;
use crate::infer::outline::OutlineValue;

const MAX_VALUES: usize = 60;

/// A phrase such as "the next M lines" or "N integers" gives the count of what follows it.
#[derive(Default)]
struct CurrentCounts {
    lines: Option<Count>,
    values: Option<Count>,
}

#[derive(PartialEq)]
enum Counted {
    Lines,
    Values,
}

impl Names {
    pub(super) fn list_in_input_order(&mut self, sentences: &[&Sentence<'_>]) {
        let mut counts = CurrentCounts::default();
        let block = (1..sentences.len()).find(|&at| {
            ["format", "follow"].iter().any(|word| sentences[at - 1].text.contains(word))
                && self.is_in_a_block(sentences[at])
        });
        self.outline.is_exact = block.is_some();
        // The words that introduce a block may name its variables in any order.
        for sentence in &sentences[block.unwrap_or(0)..] {
            counts.values = None;
            // After "N lines follow.", the names of what is on them may come in the next paragraph.
            if sentence.section != Section::Input || (sentence.starts_paragraph && !self.awaits_a_name()) {
                counts.lines = None;
            }
            self.read_sentence(sentence, &mut counts);
        }
    }

    /// Whether the sentence is a line of a block such as `A_1 ... A_N`.
    fn is_in_a_block(&self, sentence: &Sentence<'_>) -> bool {
        let is_a_variable = |at: usize| self.variable_at(&sentence.tokens, at).is_some();
        let is_a_mark =
            |at: usize| sentence.tokens[at].kind == Kind::Dots || matches!(sentence.symbol(at), Some('>' | '`'));
        let mut tokens = 0..sentence.tokens.len();
        sentence.section == Section::Input
            && tokens.clone().any(is_a_variable)
            && tokens.all(|at| is_a_variable(at) || is_a_mark(at))
    }

    /// Whether a phrase such as "N integers" has announced a list that has not been named yet.
    fn awaits_a_name(&self) -> bool {
        self.outline.values.last().is_some_and(|last| last.name.is_empty())
    }

    fn read_sentence(&mut self, sentence: &Sentence<'_>, counts: &mut CurrentCounts) {
        let tokens = &sentence.tokens;
        let mut at = 0;
        while at < tokens.len() && self.bases.len() < MAX_VALUES {
            if let Some(end) = self.read_query(sentence, at, counts) {
                at = end;
                continue;
            }
            let is_in_a_formula = sentence.is_in_a_formula(at);
            if sentence.section == Section::Input
                && !is_in_a_formula
                && let Some(end) = self.read_count_phrase(tokens, at, counts)
            {
                at = end;
                continue;
            }
            if starts_another_line(tokens, at) {
                *counts = CurrentCounts::default();
            }
            if let Some(mention) = self.variable_at(tokens, at).filter(|it| !stands_for_a_block(it)) {
                let is_new = if is_in_a_formula { Self::is_new_in_a_formula } else { Self::is_new_in_prose };
                let is_new = is_new(self, &mention) || (!is_in_a_formula && self.is_reused(&mention, counts));
                if is_new && !self.names_only_its_size(&mention, tokens, at) {
                    self.add(&mention, counts);
                }
                self.note_last_row(&mention);
                if self.outline.is_exact && self.is_in_a_block(sentence) {
                    self.note_how_it_is_drawn(&mention, &tokens[at..]);
                }
            }
            at += 1;
        }
    }

    /// `tokens` are those of a block's line, from the mention on.
    fn note_how_it_is_drawn(&mut self, mention: &Mention, tokens: &[Token]) {
        let [this, next, ..] = tokens else { return };
        // In `A_{1,1}A_{1,2}`, nothing stands between the values.
        let is_joined = next.span.start == this.span.end && next.mention().is_some_and(|it| it.base == mention.base);
        for index in self.resolve(mention) {
            let value = &mut self.outline.values[index];
            value.is_text = value.is_text.or(is_joined.then_some(true));
            value.is_list = (value.is_list || next.kind == Kind::Dots) && value.is_text.is_none();
        }
    }

    /// Whether this is the `S` of "the length of the string S" or "문자열 S의 길이", which comes before the place of `S`
    /// itself in the input.
    fn names_only_its_size(&self, mention: &Mention, tokens: &[Token], at: usize) -> bool {
        let words = |range: std::ops::Range<usize>| tokens.iter().take(range.end).skip(range.start).map(Token::word);
        let is_a_size = |word: &str| ["size", "length", "크기", "길이"].iter().any(|size| word.starts_with(size));
        let before: Vec<&str> = words(at.saturating_sub(4)..at).filter(|word| !["the", "a"].contains(word)).collect();
        let after: Vec<&str> = words(at + 1..at + 3).collect();
        let is_owner = match (&before[..], &after[..]) {
            (_, ["의", size]) | ([.., size, "of", "string" | "array" | "sequence"], _) => is_a_size(size),
            ([.., size, "of"], _) => is_a_size(size) && self.arrays.contains_key(&mention.base),
            _ => false,
        };
        is_owner && mention.subscript.is_empty()
    }

    /// Whether a name from earlier rows now means a value of other rows, as when edges and queries are both `a b`.
    fn is_reused(&self, mention: &Mention, counts: &CurrentCounts) -> bool {
        let is_in_other_rows = |&index: &usize| {
            let loops = &self.outline.values[index].loops;
            loops.len() == 1 && loops[0].is_some() && loops[0] != counts.lines
        };
        let earlier = self.resolve(mention);
        let is_plain = mention.subscript.is_empty() && !self.arrays.contains_key(&mention.base);
        is_plain && counts.lines.is_some() && !earlier.is_empty() && earlier.iter().all(is_in_other_rows)
    }

    fn is_new_in_a_formula(&self, mention: &Mention) -> bool {
        let numbers_the_rows = matches!(mention.base.as_str(), "i" | "j");
        let is_a_product =
            mention.base.len() == 2 && mention.base.chars().all(|letter| self.bases.contains(&letter.to_string()));
        self.resolve(mention).is_empty() && !numbers_the_rows && !is_a_product
    }

    /// Unlike a formula, prose spells a name exactly. So `n` is new even after `N`, and `x2` even after `x1`.
    fn is_new_in_prose(&self, mention: &Mention) -> bool {
        let name = self.variable_name(mention);
        match name == mention.base {
            true => !self.bases.contains(&name),
            false => self.outline.values.iter().all(|value| value.name != name),
        }
    }

    /// Reads a kind of query, such as `2 l r`, that starts at the token `at`, and returns where it ends. Its names are
    /// new variables even if another kind has used them.
    fn read_query(&mut self, sentence: &Sentence<'_>, at: usize, counts: &CurrentCounts) -> Option<usize> {
        let tokens = &sentence.tokens;
        let is_a_mark = |token: &Token| matches!(token.symbol(), Some('"' | '`' | '*' | '-' | '>'));
        let starts_a_paragraph = sentence.starts_paragraph && tokens[..at].iter().all(is_a_mark);
        let is_quoted = at > 0 && matches!(tokens[at - 1].symbol(), Some('"' | '`'));
        let is_a_digit = matches!(&tokens[at].kind, Kind::Number(digits) if digits.len() == 1);
        if sentence.section != Section::Input || !is_a_digit || !(starts_a_paragraph || is_quoted) {
            return None;
        }
        let follows_a_space = |&at: &usize| tokens[at - 1].span.end < tokens[at].span.start;
        let arguments: Vec<Mention> =
            (at + 1..tokens.len()).take_while(follows_a_space).map_while(|at| self.variable_at(tokens, at)).collect();
        arguments.first()?;
        if !self.outline.values.iter().any(|value| value.is_tag) {
            self.add(&Mention { base: "kind".to_owned(), subscript: String::new() }, counts);
            self.outline.values.last_mut()?.is_tag = true;
        }
        arguments.iter().for_each(|mention| self.add(mention, counts));
        Some(at + 1 + arguments.len())
    }

    fn add(&mut self, mention: &Mention, counts: &CurrentCounts) {
        let mut loops: Vec<_> = [counts.lines, counts.values].into_iter().filter(Option::is_some).collect();
        // The name belongs to the list that has just been announced, and takes its place.
        if !loops.is_empty() && self.awaits_a_name() {
            self.outline.values.pop();
            self.bases.pop();
        }
        if loops.is_empty() && (self.arrays.contains_key(&mention.base) || mention.subscript.split(',').any(is_index)) {
            loops.push(None);
        }
        let name = self.variable_name(mention);
        let is_certain = !mention.subscript.is_empty();
        self.outline.values.push(OutlineValue { name, loops, is_certain, ..OutlineValue::default() });
        self.bases.push(mention.base.clone());
    }

    /// Takes the counts of an array from a mention of its last element, such as `A_N` or `C_{H,W}`.
    fn note_last_row(&mut self, mention: &Mention) {
        let (Some(&index), Some(&first_row)) = (self.resolve(mention).first(), self.arrays.get(&mention.base)) else {
            return;
        };
        for part in mention.subscript.split(',') {
            let last_row = formulas::expression_at(&tokens::tokens(part.trim_matches(['(', ')'])), 0);
            let count = last_row.and_then(|(last_row, _)| self.count_of(&last_row)?.plus(1 - first_row));
            let loops = &mut self.outline.values[index].loops;
            // `A_{N-1}` may only be the element before the last, so a later mention with the same variable wins.
            if let Some(count) = count.filter(|count| !matches!(count, Count::Constant(_))) {
                loops.retain(|known| known.is_some_and(|known| known.variables() != count.variables()));
                loops.push(Some(count));
            }
        }
    }

    /// Reads a phrase such as "N-1 lines" or "N개의 정수" that starts at the token `at`, and returns where its count ends.
    fn read_count_phrase(&mut self, tokens: &[Token], at: usize, counts: &mut CurrentCounts) -> Option<usize> {
        if tokens[at].mention().is_some() {
            self.variable_at(tokens, at)?;
        }
        let (expression, end) = formulas::expression_at(tokens, at)?;
        let counted = what_is_counted(&tokens[end..])?;
        // So few values each have a name of their own, as in "2 integers N and M".
        let count = self.count_of(&expression).filter(|count| !matches!(count, Count::Constant(..=3)))?;
        count.variables().into_iter().for_each(|index| self.outline.values[index].is_count = true);
        match counted {
            Counted::Lines => *counts = CurrentCounts { lines: Some(count), values: None },
            // "The next N lines hold N numbers" usually says the same thing twice.
            Counted::Values if counts.lines == Some(count) => return Some(end),
            Counted::Values => counts.values = Some(count),
        }
        let is_already_listed =
            !self.awaits_a_name() && self.outline.values.last().is_some_and(|last| last.loops.contains(&Some(count)));
        if counted == Counted::Lines || !is_already_listed {
            self.add(&Mention::default(), counts);
        }
        Some(end)
    }

    fn count_of(&self, expression: &Expression) -> Option<Count> {
        let term = |piece: &Piece| match piece {
            Piece::Name(mention) => self.resolve(mention).first().map(|&index| Count::of(index)),
            Piece::Text(digits) => digits.parse().ok().map(Count::Constant),
            _ => None,
        };
        match &expression.pieces[..] {
            [only] => term(only),
            [left, Piece::Text(operator), right] => match (term(left)?, operator.trim(), term(right)?) {
                (count, "+", Count::Constant(more)) => count.plus(more),
                (count, "-", Count::Constant(less)) => count.plus(-less),
                (left, "*", right) => left.times(right),
                (Count::Constant(2), "^", power) => {
                    Some(Count::PowerOfTwo { variable: power.plain_variable()?, offset: 0 })
                }
                (base, "^", Count::Constant(2)) => base.times(base),
                _ => None,
            },
            _ => None,
        }
    }
}

/// Whether the name is such as the `query_1` of a format block, whose lines are given further on.
fn stands_for_a_block(mention: &Mention) -> bool {
    ["case", "testcase", "test", "query", "event", "operation"].contains(&mention.base.to_lowercase().as_str())
}

/// Reads the words that follow a number. Test cases and the characters of a string are neither lines nor values.
fn what_is_counted(following: &[Token]) -> Option<Counted> {
    let words = following.iter().filter(|token| token.symbol() != Some('-')).take(4).map(Token::word);
    let words: Vec<&str> = words.take_while(|word| word.len() > 1 && !COMMON_WORDS.contains(word)).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.iter().any(|wanted| word.starts_with(wanted)));
    // In Korean, 개 counts any things, 줄 and 행 are lines, and 개수 means "the number of".
    let is_korean = words.first()?.starts_with(['개', '줄']) && !words[0].starts_with("개수");
    if has(&["test", "테스트", "문자로", "문자가", "글자"]) {
        None
    } else if has(&["lines", "rows"]) || (is_korean && words.iter().take(2).any(|word| word.contains(['줄', '행']))) {
        Some(Counted::Lines)
    } else {
        (is_korean || has(&["integers", "numbers", "values", "words", "strings", "elements"]))
            .then_some(Counted::Values)
    }
}

/// Whether the token at `at` ends a phrase such as "the last line" or "셋째 줄에는", which moves on to one line.
fn starts_another_line(tokens: &[Token], at: usize) -> bool {
    let [word, previous, before_that] = [0, 1, 2].map(|back| at.checked_sub(back).map_or("", |at| tokens[at].word()));
    if word == "line" {
        return ["last", "next", "final", "second", "third", "fourth", "following"].contains(&previous)
            && before_that != "each";
    }
    // "i번째 줄에" is about each of many lines.
    let is_numbered_by_a_letter = before_that.len() == 1;
    let is_an_ordinal = previous.ends_with('째') || ["마지막", "다음"].contains(&previous);
    word.starts_with("줄에") && is_an_ordinal && !is_numbered_by_a_letter
}
