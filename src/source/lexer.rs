//! Splits a source into tokens without a grammar. It knows only of comments, string literals and words, which is
//! roughly enough for any usual language.

use std::ops::Range;

use super::Syntax;

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub struct Lexeme {
    pub kind: LexemeKind,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LexemeKind {
    /// A name, a keyword or a number.
    Word,
    Text,
    Sign,
    Comment,
}

pub fn is_in_words(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$' || !c.is_ascii()
}

pub fn lexemes(text: &str, syntax: &Syntax) -> Vec<Lexeme> {
    let mut lexemes = Vec::new();
    let mut rest = text.trim_ascii_start();
    while !rest.is_empty() {
        let (kind, length) = first_lexeme(rest, syntax);
        let start = text.len() - rest.len();
        lexemes.push(Lexeme { kind, span: start..start + length });
        rest = rest[length..].trim_ascii_start();
    }
    lexemes
}

fn first_lexeme(text: &str, syntax: &Syntax) -> (LexemeKind, usize) {
    // C# has no grammar here, and has `#if` as C does.
    let is_a_directive = text.starts_with("#if") || text.starts_with("#endif");
    if syntax.line_comments.iter().any(|mark| text.starts_with(mark)) && !is_a_directive {
        return (LexemeKind::Comment, text.find('\n').unwrap_or(text.len()));
    } else if let Some(inside) = text.strip_prefix("/*") {
        return (LexemeKind::Comment, inside.find("*/").map_or(text.len(), |end| end + 4));
    }
    let word_length = text.find(|c| !is_in_words(c)).unwrap_or(text.len());
    // The `f` of `f"..."` is a part of the literal.
    match literal_length(&text[word_length..]).filter(|_| word_length <= 2) {
        Some(length) => (LexemeKind::Text, word_length + length),
        None if word_length > 0 => (LexemeKind::Word, word_length),
        None => (LexemeKind::Sign, 1),
    }
}

fn opening_quote(text: &[u8]) -> Option<&[u8]> {
    let &first = text.first().filter(|&&first| QUOTES.contains(&first.into()))?;
    Some(if text.starts_with(&[first; 3]) { &text[..3] } else { &text[..1] })
}

/// Returns `None` for a quotation mark that is not closed, as in Rust's `'static`.
fn literal_length(text: &str) -> Option<usize> {
    let text = text.as_bytes();
    let quote = opening_quote(text)?;
    let mut length = quote.len();
    while !text.get(length..)?.starts_with(quote) {
        length += match text.get(length)? {
            b'\n' if quote.len() == 1 && quote != b"`" => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
    Some(length + quote.len())
}

/// Returns what a literal stands for, without its prefix and quotation marks, and with its escapes resolved.
pub fn value_of(literal: &[u8]) -> Vec<u8> {
    let quoted = &literal[literal.iter().position(|&byte| QUOTES.contains(&byte.into())).unwrap_or(0)..];
    let marks = opening_quote(quoted).map_or(0, <[u8]>::len);
    let mut rest = quoted.get(marks..quoted.len() - marks).unwrap_or_default();
    let mut value = Vec::new();
    loop {
        let (byte, after) = match rest {
            [] => return value,
            [b'\\', b'n', after @ ..] => (b'\n', after),
            [b'\\', b't', after @ ..] => (b'\t', after),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
        };
        value.push(byte);
        rest = after;
    }
}
