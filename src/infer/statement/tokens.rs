//! Splits a sentence of a statement into tokens.

use std::ops::Range;

const LONGEST_QUOTED: usize = 30;

/// A Latin word with its subscript, if it has one. It may be a variable or an English word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mention {
    pub base: String,
    pub subscript: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The digits as they are written, with any decimal point or exponent.
    Number(String),
    Latin(Mention),
    /// A word in another script, such as Korean.
    Word(String),
    /// A character or a word in quotation marks, without them.
    Quoted(String),
    Dots,
    Symbol(char),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The token's bytes in the sentence.
    pub span: Range<usize>,
}

impl Token {
    pub fn mention(&self) -> Option<&Mention> {
        if let Kind::Latin(mention) = &self.kind { Some(mention) } else { None }
    }

    pub fn quoted(&self) -> Option<&str> {
        if let Kind::Quoted(text) = &self.kind { Some(text) } else { None }
    }

    pub fn symbol(&self) -> Option<char> {
        if let Kind::Symbol(symbol) = self.kind { Some(symbol) } else { None }
    }

    /// Returns the token's text if it is a word in any script, and an empty string otherwise.
    pub fn word(&self) -> &str {
        match &self.kind {
            Kind::Latin(Mention { base: word, .. }) | Kind::Word(word) => word,
            _ => "",
        }
    }
}

pub fn tokens(sentence: &str) -> Vec<Token> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = sentence[start..].chars().next() {
        let rest = &sentence[start..];
        let follows_a_word = sentence[..start].ends_with(|c: char| c.is_ascii_alphanumeric());
        let (kind, length) = match first {
            '`' | '"' | '\'' if first == '`' || !follows_a_word => quoted(rest).unwrap_or((Kind::Symbol(first), 1)),
            '0'..='9' => number(rest),
            'a'..='z' | 'A'..='Z' => mention(rest),
            _ if rest.starts_with("..") => (Kind::Dots, run(rest, |c| c == '.')),
            _ if first.is_alphabetic() => {
                let length = run(rest, |c| c.is_alphabetic() && !c.is_ascii());
                (Kind::Word(rest[..length].to_owned()), length)
            }
            _ => (Kind::Symbol(first), first.len_utf8()),
        };
        if !first.is_whitespace() {
            tokens.push(Token { kind, span: start..start + length });
        }
        start += length;
    }
    tokens
}

/// Returns the length in bytes of the longest start of `text` whose characters all belong.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// Reads a text such as `'#'` or `"add"`, which has no space in it.
fn quoted(text: &str) -> Option<(Kind, usize)> {
    let (mark, rest) = text.split_at(1);
    let first = rest.chars().next()?.len_utf8();
    let inside = &rest[..first + rest[first..].find(mark)?];
    let is_a_literal =
        inside.len() <= LONGEST_QUOTED && !inside.contains(char::is_whitespace) && !inside.contains("_{");
    // Code is sometimes quoted twice, as in `'a'` within backticks.
    let is_quoted_again =
        inside.len() > 2 && ['\'', '"', '`'].iter().any(|&it| inside.starts_with(it) && inside.ends_with(it));
    let literal = if is_quoted_again { &inside[1..inside.len() - 1] } else { inside };
    is_a_literal.then(|| (Kind::Quoted(literal.to_owned()), inside.len() + 2))
}

fn number(text: &str) -> (Kind, usize) {
    let digits_at = |start: usize| run(&text[start..], |c| c.is_ascii_digit());
    let mut length = digits_at(0);
    for mark in ['.', 'e'] {
        if text[length..].starts_with(mark) && digits_at(length + 1) > 0 {
            length += 1 + digits_at(length + 1);
        }
    }
    (Kind::Number(text[..length].to_owned()), length)
}

/// Reads a word such as `a`, `x1`, `a_i`, `a_{i+1}` or `a[i][j]`.
fn mention(text: &str) -> (Kind, usize) {
    let letters = run(text, |c| c.is_ascii_alphabetic());
    let mut length = letters + run(&text[letters..], |c| c.is_ascii_digit());
    let mut parts: Vec<&str> = Some(&text[letters..length]).filter(|digits| !digits.is_empty()).into_iter().collect();
    loop {
        let rest = &text[length..];
        let enclosed = |opening: &str, closing: char| {
            let inside = rest.strip_prefix(opening)?.split_once(closing)?.0;
            // The subscript may itself have one, as in `a_{k_{i}}`.
            let inside =
                if inside.contains('{') { &rest[opening.len()..=opening.len() + inside.len()] } else { inside };
            (inside.len() < 20 && rest[opening.len() + inside.len()..].starts_with(closing))
                .then_some((inside, opening.len() + 1))
        };
        let bare = rest.strip_prefix('_').map(|after| (&after[..run(after, |c| c.is_ascii_alphanumeric())], 1));
        let Some((part, marks)) = enclosed("_{", '}').or_else(|| enclosed("[", ']')).or(bare) else { break };
        parts.push(part);
        length += part.len() + marks;
    }
    (Kind::Latin(Mention { base: text[..letters].to_owned(), subscript: parts.join(",").replace(' ', "") }), length)
}
