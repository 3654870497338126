//! Tells a statement's variables from its other words, and says which variable a name such as `a_i` means.

use std::collections::{HashMap, HashSet};

use super::formulas::{self, Expression};
use super::sections::{Section, Sentence};
use super::tokens::{Kind, Mention, Token};
use crate::infer::outline::Outline;

/// The English words that may follow a variable. Before any other word, `a` is taken for the article.
const AFTER_A_VARIABLE: [&str; 11] =
    ["and", "or", "is", "are", "denoting", "representing", "which", "where", "the", "in", "to"];
pub const COMMON_WORDS: [&str; 18] = [
    "is", "are", "be", "and", "or", "of", "to", "in", "if", "it", "as", "all", "for", "the", "that", "with", "where",
    "then",
];
/// A longer word with a subscript is something else, such as the name of a function.
const LONGEST_NAME: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The variables in the order of the input. `input_order.rs` fills it in.
    pub outline: Outline,
    /// Each variable's name without its subscript, as `x` for `x1`.
    pub(super) bases: Vec<String>,
    /// The names that appear in formulas, and so are variables for certain.
    pub(super) in_formulas: HashSet<String>,
    /// The arrays, each with the position of its first element. For other names, a subscript is not a position, so that
    /// `x_1` and `x_2` are two variables.
    pub(super) arrays: HashMap<String, i64>,
}

/// Whether the subscript stands for any row, as `i`, `ij` and `i+1` do.
pub fn is_index(subscript: &str) -> bool {
    let letters = subscript.trim_end_matches(['+', '-', '1']);
    !letters.is_empty() && letters.len() <= 2 && letters.chars().all(|c| matches!(c, 'i' | 'j' | 'k'))
}

impl Names {
    pub(super) fn find(sentences: &[Sentence<'_>]) -> Self {
        let comparisons = sentences.iter().flat_map(|sentence| &sentence.chains).flat_map(|chain| &chain.comparisons);
        let mentions = comparisons.flat_map(|comparison| comparison.left.mentions().chain(comparison.right.mentions()));
        let in_formulas =
            mentions.map(|mention| mention.base.clone()).filter(|base| !COMMON_WORDS.contains(&base.as_str()));
        let mut names = Self { in_formulas: in_formulas.collect(), ..Self::default() };
        let about_the_input: Vec<&Sentence<'_>> =
            sentences.iter().filter(|sentence| sentence.section <= Section::Constraints).collect();
        names.find_arrays(&about_the_input);
        names.list_in_input_order(&about_the_input);
        names
    }

    /// An array shows itself by dots, as in `a_1, a_2, ...`, or by its last element, as in `a_n`.
    fn find_arrays(&mut self, sentences: &[&Sentence<'_>]) {
        let about_the_format = sentences.iter().filter(|sentence| sentence.section == Section::Input);
        let is_one_capital = |name: &str| name.len() == 1 && name.starts_with(char::is_uppercase);
        let mentions = about_the_format.flat_map(|sentence| &sentence.tokens).filter_map(Token::mention);
        let possible_counts: HashSet<&str> = mentions
            .filter(|mention| mention.subscript.is_empty())
            .map(|mention| mention.base.as_str())
            .filter(|name| (self.in_formulas.contains(*name) || is_one_capital(name)) && !is_index(name))
            .collect();
        for tokens in sentences.iter().map(|sentence| &sentence.tokens) {
            for (at, token) in tokens.iter().enumerate() {
                let Some(mention) = token.mention().map(|mention| self.repaired(mention)) else { continue };
                let neighbours = &tokens[at.saturating_sub(2)..tokens.len().min(at + 3)];
                let is_near_dots = neighbours.iter().any(|neighbour| neighbour.kind == Kind::Dots);
                let row = mention.subscript.trim_start_matches('(').split(['-', '+', ',']).next().unwrap_or_default();
                if !mention.subscript.is_empty() && (is_near_dots || possible_counts.contains(row)) {
                    self.arrays.insert(mention.base, 1);
                }
            }
        }
        // The first mention of an array is usually its first element, which may be `a_0` or `a_2`.
        let mut seen = HashSet::new();
        let all = sentences.iter().flat_map(|sentence| &sentence.tokens).filter_map(Token::mention);
        for mention in all.filter(|mention| !mention.subscript.is_empty() && seen.insert(&mention.base)) {
            let row = mention.subscript.trim_start_matches('(').split(',').next().and_then(|row| row.parse().ok());
            if let (Some(first_row), Some(row @ 0..=2)) = (self.arrays.get_mut(&mention.base), row) {
                *first_row = row;
            }
        }
    }

    /// Undoes what copying from a browser does to a name: `a_i` arrives as `ai`, and with MathJax `n` arrives as `nn`.
    pub(super) fn repaired(&self, mention: &Mention) -> Mention {
        let base = mention.base.as_str();
        let is_in_formulas = |name: &str| self.in_formulas.contains(name);
        let (first_half, second_half) = base.split_at(base.len() / 2);
        if first_half == second_half && is_in_formulas(first_half) && !is_in_formulas(base) {
            return self.repaired(&Mention { base: first_half.to_owned(), ..mention.clone() });
        }
        let (letter, rest) = base.split_at(1);
        let is_any_element = is_index(rest) && is_in_formulas(base) && rest != "k";
        let is_a_word = COMMON_WORDS.contains(&base) || base == "an";
        let is_last_element =
            rest.len() == 1 && is_in_formulas(rest) && is_in_formulas(&format!("{letter}i")) && !is_a_word;
        match mention.subscript.is_empty() && (is_any_element || is_last_element) {
            true => Mention { base: letter.to_owned(), subscript: rest.to_owned() },
            false => mention.clone(),
        }
    }

    /// Returns the name of the variable that a mention means: `a` for `a_i`, but `x1` for `x_1` unless `x` is an array.
    pub(super) fn variable_name(&self, mention: &Mention) -> String {
        let parts =
            mention.subscript.split(',').filter(|part| !is_index(part) && !self.arrays.contains_key(&mention.base));
        parts.fold(mention.base.clone(), |name, part| name + part).replace(|c: char| !c.is_ascii_alphanumeric(), "")
    }

    /// Returns the indices of the outline's values that a mention means. `x_i` may mean both `x1` and `x2`.
    pub fn resolve(&self, mention: &Mention) -> Vec<usize> {
        let mention = self.repaired(mention);
        let (name, values) = (self.variable_name(&mention), &self.outline.values);
        let indices = || 0..values.len();
        let mut found: Vec<usize> = indices().filter(|&index| values[index].name == name).collect();
        if found.is_empty() && name == mention.base {
            found.extend(indices().filter(|&index| self.bases[index] == name));
        }
        if found.is_empty() {
            found.extend(indices().filter(|&index| values[index].name.eq_ignore_ascii_case(&name)));
        }
        found
    }

    /// Returns the mention's subscript if it selects a row, and an empty string if it is part of the variable's name.
    pub fn row_of(&self, mention: &Mention) -> String {
        let mention = self.repaired(mention);
        if self.variable_name(&mention) == mention.base { mention.subscript } else { String::new() }
    }

    /// Returns the token at `at`, repaired, if it is a variable rather than an English word.
    pub fn variable_at(&self, tokens: &[Token], at: usize) -> Option<Mention> {
        let mention = self.repaired(tokens[at].mention()?);
        let could_be_a_name = mention.base.len() == 1 || self.in_formulas.contains(&mention.base);
        let is_a_variable = match mention.subscript.is_empty() {
            true => could_be_a_name && !is_used_as_a_word(tokens, at),
            // The `I64` of the format `%I64d`.
            false
                if at > 0
                    && tokens[at - 1].symbol() == Some('%')
                    && tokens[at - 1].span.end == tokens[at].span.start =>
            {
                false
            }
            false => mention.base.len() <= LONGEST_NAME,
        };
        is_a_variable.then_some(mention)
    }

    /// Parses the formula that starts at the token `at`, if all its names are variables. Also returns where it ends.
    pub(super) fn formula_at(&self, tokens: &[Token], at: usize) -> Option<(Expression, usize)> {
        let (formula, end) = formulas::expression_at(tokens, at)?;
        let is_known = |mention: &Mention| !self.resolve(mention).is_empty();
        let has_a_word = (at..end).any(|at| tokens[at].word().len() == 1 && is_used_as_a_word(tokens, at));
        (!has_a_word && formula.mentions().all(is_known)).then_some((formula, end))
    }
}

/// Whether the tokens around the one at `at` show that it is not a variable, although it looks like one.
fn is_used_as_a_word(tokens: &[Token], at: usize) -> bool {
    let symbol_at = |at: usize| tokens.get(at).and_then(Token::symbol);
    let word_at = |at: usize| tokens.get(at).map_or("", Token::word);
    let (before, after, next_word) = (at.checked_sub(1).and_then(symbol_at), symbol_at(at + 1), word_at(at + 1));
    let is_a_quote = |symbol: Option<char>| matches!(symbol, Some('"' | '\'' | '`'));
    match word_at(at) {
        // The `s` of "Bob's".
        word if word.len() == 1 && before == Some('\'') => true,
        // The `x` of "x-coordinate".
        _ if after == Some('-') && word_at(at + 2).len() > 2 => true,
        // The `i` of "i-th", "i'th" or "i번째".
        "i" | "j" if after == Some('-') || is_a_quote(after) || next_word == "th" || next_word.starts_with('번') => {
            true
        }
        // A letter of "e.g." or "i.e.".
        "e" | "i" | "g" if after == Some('.') && at + 2 < tokens.len() => true,
        "a" | "A" | "I" => next_word.len() > 1 && next_word.is_ascii() && !AFTER_A_VARIABLE.contains(&next_word),
        _ => false,
    }
}
