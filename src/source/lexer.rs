//! Splits a source into tokens without a grammar. It knows only of comments, string literals and words, which is
//! roughly enough for any usual language.

use std::ops::Range;

use super::Syntax;

const QUOTES: [char; 3] = ['"', '\'', '`'];
const CONTROLS: [(u8, u8); 6] = [(b'n', b'\n'), (b't', b'\t'), (b'r', b'\r'), (b'e', 0x1b), (b'a', 7), (b'b', 8)];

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
        let (bytes, length) = match rest {
            [] => return value,
            [b'\\', b'\n', ..] => (Vec::new(), 2),
            [b'\\', letter, ..] => numeric_escape(&rest[1..]).map_or_else(
                || (vec![CONTROLS.iter().find(|it| it.0 == *letter).map_or(*letter, |it| it.1)], 2),
                |(bytes, length)| (bytes, length + 1),
            ),
            [byte, ..] => (vec![*byte], 1),
        };
        value.extend(bytes);
        rest = &rest[length..];
    }
}

/// Reads what follows the backslash in `\033`, `\x1b`, `\u2192` or `\u{2192}`. Also returns its length.
fn numeric_escape(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (start, most, radix) = match text {
        [b'u', b'{', ..] => (2, 6, 16),
        [b'u', ..] => (1, 4, 16),
        [b'U', ..] => (1, 8, 16),
        [b'x', ..] => (1, 2, 16),
        _ => (0, 3, 8),
    };
    let length = text[start..].iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    let number = u32::from_str_radix(std::str::from_utf8(&text[start..start + length]).ok()?, radix).ok()?;
    let bytes =
        if most > 3 { char::from_u32(number)?.to_string().into_bytes() } else { vec![u8::try_from(number).ok()?] };
    Some((bytes, (start + length + usize::from(start == 2)).min(text.len())))
}
