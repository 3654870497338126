//! Splits input formats and constraints into tokens. The ASCII, Unicode and LaTeX spellings of a symbol give the same
//! token, so that constraints can be pasted from a problem statement.

use super::{Parsed, fail_at};
use crate::inputs::range::LARGEST_VALUE;

const BIG_NUMBER_HELP: &str = "declare a big number as a string: `X in [0-9]`, `len(X) <= 100`, `X_1 != '0'`";

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// Stands for `units / 10^decimals`.
    Number {
        units: i128,
        decimals: u32,
    },
    Name(String),
    Quoted(String),
    /// The characters of a class such as `[a-z]` that follows `in`.
    Alphabet(Vec<char>),
    Sign(Sign),
    Symbol(char),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Differs,
}

const MAX_TOKENS: usize = 2000;
const MAX_ALPHABET_SIZE: usize = 20_000;

/// The first match wins, so a spelling must come before any other that is a prefix of it.
const SPELLINGS: &[(&[&str], Token)] = &[
    (&["<=", "≤", "≦", "⩽", "\\leqslant", "\\leqq", "\\leq", "\\le"], Token::Sign(Sign::AtMost)),
    (&[">=", "≥", "≧", "⩾", "\\geqslant", "\\geqq", "\\geq", "\\ge"], Token::Sign(Sign::AtLeast)),
    (&["!=", "≠", "\\neq", "\\ne"], Token::Sign(Sign::Differs)),
    (&["==", "="], Token::Sign(Sign::Equal)),
    (&["<", "＜", "\\lt"], Token::Sign(Sign::Less)),
    (&[">", "＞", "\\gt"], Token::Sign(Sign::Greater)),
    (&["...", "…", "⋯", "\\cdots", "\\ldots", "\\dots"], Token::Symbol('…')),
    (&["\\sum", "Σ"], Token::Symbol('∑')),
    (&["**"], Token::Symbol('^')),
    (&["×", "·", "⋅", "∗", "\\times", "\\cdot"], Token::Symbol('*')),
    (&["−", "–"], Token::Symbol('-')),
    (&["，"], Token::Symbol(',')),
    (&["∣", "\\lvert", "\\rvert", "\\vert"], Token::Symbol('|')),
];
const IGNORED: [&str; 9] = ["$", "\\(", "\\)", "\\,", "\\;", "\\ ", "\\left", "\\right", "\u{200b}"];
/// What may separate groups of three digits, as in `100,000`. A format accepts only the first two.
const DIGIT_SEPARATORS: [&str; 8] = [",", "_", "{,}", "\\,", " ", "\u{a0}", "\u{2009}", "\u{202f}"];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: [(char, char); 4] = [('ᵢ', 'i'), ('ⱼ', 'j'), ('₁', '1'), ('₂', '2')];

pub struct Tokens {
    /// Each token with its byte offset. The last one is `End`.
    all: Vec<(Token, usize)>,
    next: usize,
    /// How many calls of `nested` are in progress.
    pub depth: usize,
    /// False for the text of a constraint.
    pub is_format: bool,
}

impl Tokens {
    /// In a format, a line end is a token and a space never groups digits.
    pub fn new(text: &str, is_format: bool) -> Parsed<Self> {
        let mut all: Vec<(Token, usize)> = Vec::new();
        let mut rest = text;
        // Where the latest list without spaces, such as `{1,200}`, ends. Inside one, a comma separates two numbers
        // unless a zero follows it, as in `{1,000}`.
        let mut unspaced_list_end = 0;
        while let Some(first) = rest.chars().next() {
            let at = text.len() - rest.len();
            let follows_in = matches!(all.last(), Some((Token::Name(name), _)) if name == "in");
            let may_start_list = matches!(all.last(), Some((Token::Name(name), _)) if ["in", "min", "max", "gcd"].contains(&name.as_str()));
            if may_start_list
                && let Some((list, _)) = rest.split_once(['}', ')'])
                && list.starts_with(['{', '('])
                && !list.contains(", ")
            {
                unspaced_list_end = at + list.len();
            }
            let known_symbol = SPELLINGS.iter().find_map(|(spellings, token)| {
                Some((token.clone(), spellings.iter().find(|spelling| rest.starts_with(**spelling))?.len()))
            });
            let ignored = IGNORED.iter().find(|ignored| rest.starts_with(**ignored));
            let (token, length) = match (first, ignored, known_symbol) {
                (_, Some(ignored), _) => {
                    rest = &rest[ignored.len()..];
                    continue;
                }
                ('\n', ..) if is_format => (Token::Symbol('\n'), 1),
                _ if first.is_whitespace() => {
                    rest = &rest[first.len_utf8()..];
                    continue;
                }
                (_, _, Some(known_symbol)) => known_symbol,
                ('[', ..) if follows_in && !is_format => alphabet(rest, at)?,
                ('"' | '\'', ..) => match rest[1..].split_once(first).filter(|(inside, _)| !inside.contains('\n')) {
                    Some((inside, _)) => (Token::Quoted(inside.to_owned()), inside.len() + 2),
                    None => return fail_at(at, "this quote is never closed", format!("end it with {first}")),
                },
                ('0'..='9', ..) if at < unspaced_list_end => {
                    let is_separator = |&(comma, _): &(usize, &str)| !rest[comma + 1..].starts_with('0');
                    let end = rest.match_indices(',').find(is_separator).map_or(rest.len(), |(comma, _)| comma);
                    number(&rest[..end], at, is_format)?
                }
                ('0'..='9', ..) => number(rest, at, is_format)?,
                // In `2 x 10^5`, the letter is a multiplication sign.
                ('x' | 'X', ..)
                    if !is_format
                        && matches!(all.last(), Some((Token::Number { .. }, _)))
                        && rest[1..].trim_start().starts_with("10") =>
                {
                    (Token::Symbol('*'), 1)
                }
                ('∈', ..) => (Token::Name("in".to_owned()), first.len_utf8()),
                // `10⁵` gives the same tokens as `10^5`.
                _ if SUPERSCRIPTS.contains(first) => {
                    all.push((Token::Symbol('^'), at));
                    let digit = |c: char| SUPERSCRIPTS.chars().position(|known| known == c);
                    let length = rest.find(|c| digit(c).is_none()).unwrap_or(rest.len());
                    let digits = rest[..length].chars().filter_map(digit);
                    let units = digits.fold(0, |value, digit| (value * 10 + digit as i128).min(9999));
                    (Token::Number { units, decimals: 0 }, length)
                }
                _ if first.is_alphabetic() => name(rest),
                _ => (Token::Symbol(first), first.len_utf8()),
            };
            all.push((token, at));
            rest = &rest[length..];
            if all.len() > MAX_TOKENS {
                return fail_at(at, format!("this has more than the limit of {MAX_TOKENS} tokens"), "use `repeat`");
            }
        }
        all.push((Token::End, text.trim_end().len()));
        Ok(Self { all, next: 0, depth: 0, is_format })
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn ahead(&self, steps: usize) -> &Token {
        self.all.get(self.next + steps).map_or(&Token::End, |(token, _)| token)
    }

    pub fn at(&self) -> usize {
        self.all[self.next].1
    }

    pub fn take(&mut self) -> Token {
        let token = self.peek().clone();
        self.next = (self.next + 1).min(self.all.len() - 1);
        token
    }

    /// Consumes the next token if it is `symbol`, and returns whether it was.
    pub fn skip(&mut self, symbol: char) -> bool {
        *self.peek() == Token::Symbol(symbol) && self.take() != Token::End
    }

    pub fn is_at(&self, word: &str) -> bool {
        matches!(self.peek(), Token::Name(name) if name == word)
    }

    pub fn skip_word(&mut self, word: &str) -> bool {
        self.is_at(word) && self.take() != Token::End
    }

    pub fn close(&mut self, symbol: char) -> Parsed<()> {
        if self.skip(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`"), "check the brackets") }
    }

    pub fn expected<T>(&self, what: &str, help: &str) -> Parsed<T> {
        let found = match self.peek() {
            Token::End => "the end".to_owned(),
            Token::Symbol('\n') => "the end of the line".to_owned(),
            Token::Symbol(symbol) => format!("`{symbol}`"),
            Token::Name(name) => format!("`{name}`"),
            Token::Number { .. } => "a number".to_owned(),
            Token::Sign(_) => "a comparison".to_owned(),
            Token::Quoted(_) | Token::Alphabet(_) => "text".to_owned(),
        };
        fail_at(self.at(), format!("expected {what}, found {found}"), help)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == super::MAX_DEPTH {
            return fail_at(self.at(), format!("this nests more than {} deep", super::MAX_DEPTH), "simplify it");
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}

/// Reads the name at the start of `text`, and returns it with its length in bytes. `A_{i}` and `Aᵢ` both become `A_i`.
fn name(text: &str) -> (Token, usize) {
    let continues = |c: char| (c.is_alphanumeric() || c == '_') && !SUPERSCRIPTS.contains(c);
    let mut length = text.find(|c| !continues(c)).unwrap_or(text.len());
    if text[..length].ends_with('_') && text[length..].starts_with('{') {
        length = text.find('}').map_or(length, |closing| closing + 1);
    }
    let mut name = String::new();
    for c in text[..length].chars().filter(|c| !"{} ".contains(*c)) {
        match SUBSCRIPTS.iter().find(|(subscript, _)| *subscript == c) {
            Some((_, plain)) if name.contains('_') => name.push(*plain),
            Some((_, plain)) => name.extend(['_', *plain]),
            None => name.push(if c == '−' { '-' } else { c }),
        }
    }
    (Token::Name(name), length)
}

/// Reads the number at the start of `text`, such as `1,000`, `0.5` or `1e9`, and returns it with its length in bytes.
fn number(text: &str, at: usize, is_format: bool) -> Parsed<(Token, usize)> {
    let digits_at = |start: usize| text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits_at(0);
    let separators = if is_format { &DIGIT_SEPARATORS[..2] } else { &DIGIT_SEPARATORS[..] };
    while let Some(separator) = separators
        .iter()
        .find(|separator| text[length..].starts_with(**separator) && digits_at(length + separator.len()) == 3)
    {
        length += separator.len() + 3;
    }
    let mut decimals = 0;
    if text[length..].starts_with('.') && digits_at(length + 1) > 0 {
        decimals = digits_at(length + 1) as i32;
        length += 1 + digits_at(length + 1);
    }
    let digits: String = text[..length].chars().filter(char::is_ascii_digit).collect();
    let mut units = digits.parse::<i128>().ok();
    if text[length..].starts_with(['e', 'E']) {
        let start = length + 1 + usize::from(text[length + 1..].starts_with(['-', '+']));
        if digits_at(start) > 0 {
            let exponent: i16 = text[length + 1..start + digits_at(start)].parse().unwrap_or(i16::MAX);
            (decimals, length) = (decimals - i32::from(exponent), start + digits_at(start));
        }
    }
    if decimals < 0 {
        units = units.and_then(|units| units.checked_mul(10i128.checked_pow(decimals.unsigned_abs())?));
    }
    match units.filter(|&units| units <= LARGEST_VALUE && decimals <= 18) {
        Some(units) => Ok((Token::Number { units, decimals: decimals.max(0) as u32 }, length)),
        None => fail_at(at, "this number is over 10^30, or has over 18 decimals", BIG_NUMBER_HELP),
    }
}

/// Reads the character class at the start of `text`, such as `[a-z]`, and returns it with its length in bytes. The
/// class extends to the last `]` in the text.
fn alphabet(text: &str, at: usize) -> Parsed<(Token, usize)> {
    let Some(end) = text.rfind(']') else { return fail_at(at, "this `[` is never closed", "write it like [a-z]") };
    // Each character between the brackets, and whether a backslash escaped it.
    let mut written = Vec::new();
    let mut inside = text[1..end].chars();
    while let Some(c) = inside.next() {
        written.push(if c == '\\' { (inside.next().unwrap_or(c), true) } else { (c, false) });
    }
    if written.len() > 1 && written[0] == ('^', false) {
        return fail_at(at + 1, "an alphabet cannot be negated", "list its characters, with ^ anywhere but first");
    }
    // The user probably meant an interval of numbers, such as `[1, 10]`.
    if text[1..end].contains(", ") && text[1..end].contains(|c: char| c.is_ascii_digit()) {
        return fail_at(at, "square brackets list the characters of a string", "write a range like 1 <= x <= 10");
    }
    let mut characters = Vec::new();
    let mut rest = written.as_slice();
    while let [(first, _), others @ ..] = rest {
        let (last, after) = match others {
            [('-', false), (last, _), after @ ..] if last >= first => (last, after),
            [('-', false), _, ..] => {
                return fail_at(at, "a range here runs backwards", "to mean `-` itself, put it last");
            }
            _ => (first, others),
        };
        characters.extend(*first..=*last);
        rest = after;
        if characters.len() > MAX_ALPHABET_SIZE {
            return fail_at(at, format!("this has over {MAX_ALPHABET_SIZE} characters"), "list fewer");
        }
    }
    let mut seen = std::collections::HashSet::new();
    characters.retain(|&c| seen.insert(c));
    if characters.iter().all(|&c| c == ' ') || characters.iter().any(|c| c.is_control()) {
        return fail_at(at, "an alphabet needs printable characters", "write it like [a-z] or [.#]");
    }
    Ok((Token::Alphabet(characters), end + 1))
}
