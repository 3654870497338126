//! Turns an expression that is printed into a pattern for each of its lines.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Part;
use super::outline::arguments_in;
use crate::base::text::replace_bytes;
use crate::source::statements::Token;

/// The last three are an arrow, and the wide forms of Chinese and Japanese.
const REQUEST_ENDINGS: [char; 7] = [':', '?', '>', '=', '→', '：', '？'];

/// A place for a value in a literal: `%d`, `{i}`, `${i}`, `#{i}` or `$i`. `%%` and `%n` are found too, and hold none.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%[%n]|%[-+0-9.]*[lhz]*[diufgscv]|[$#]?\{[^{}]*\}|\$[A-Za-z_]\w*").expect("the pattern is valid")
});

/// Words that ask for something. `Invalid input` does not. The Korean means "enter" and "press".
static ASKS: LazyLock<Regex> = LazyLock::new(|| {
    let verb = r"(?:^|\.)\W*(?:now |then )?(?:input|type|give|choose|select|provide|insert)";
    let object = r"(?:an?|the|your|in|me|\d+|one|two|three|numbers?)\b";
    Regex::new(&format!(r"(?i)\b(?:enter|please|press|any key)\b|{verb} {object}|입력하|입력해|누르|눌러"))
        .expect("the pattern is valid")
});

/// The start of an item such as `1. Add` or `[q] Quit`.
static MENU_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*[\[(]?\w ?[-.:)\]] ?\D").expect("the pattern is valid"));

/// One line of what is printed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line(pub Vec<Part>);

impl Line {
    /// Returns the text without the values.
    fn fixed(&self) -> String {
        let texts = self.0.iter().filter_map(|part| if let Part::Text(text) = part { Some(&text[..]) } else { None });
        String::from_utf8_lossy(&texts.collect::<Vec<_>>().concat()).into_owned()
    }

    pub fn has_values(&self) -> bool {
        self.0.contains(&Part::Value)
    }

    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|part| matches!(part, Part::Text(text) if text.trim_ascii().is_empty()))
    }

    pub fn has_asking_words(&self) -> bool {
        ASKS.is_match(&self.fixed())
    }

    pub fn ends_as_a_request(&self) -> bool {
        let fixed = self.fixed();
        // A sign alone after a value, as in `12:`, is more likely a part of an answer such as `12:30`.
        let is_more_than_a_sign = fixed.contains(char::is_alphabetic) || fixed.ends_with(' ') || fixed.starts_with('>');
        matches!(self.0.last(), Some(Part::Text(end)) if String::from_utf8_lossy(end).trim_end().ends_with(REQUEST_ENDINGS))
            && is_more_than_a_sign
    }

    /// Whether something is said before the request, as in `Too low, try again: `.
    pub fn starts_with_a_remark(&self) -> bool {
        let fixed = self.fixed();
        let before_brackets = fixed.split(['(', '[']).next().unwrap_or_default();
        let end = [", ", ". ", "! "].iter().filter_map(|sign| before_brackets.find(sign)).min();
        let is_a_remark = |end: usize| !ASKS.is_match(&fixed[..end]) && fixed[end..].contains(char::is_alphabetic);
        self.ends_as_a_request() && !self.is_a_menu_item() && end.is_some_and(is_a_remark)
    }

    pub fn repeats_the_input(&self) -> bool {
        let fixed = self.fixed().to_lowercase();
        ["you entered", "you typed", "you chose", "you selected"].iter().any(|words| fixed.contains(words))
    }

    pub fn is_a_menu_item(&self) -> bool {
        !self.has_values() && MENU_ITEM.is_match(&self.fixed())
    }

    pub fn is_decoration(&self) -> bool {
        let fixed = self.fixed();
        matches!(self.0[..], [Part::Rule(_)])
            || (self.0.len() == 1 && fixed.trim().len() >= 3 && !fixed.contains(char::is_alphanumeric))
    }

    /// Whether it has enough fixed text not to be mistaken for a number or a drawing in an answer.
    pub fn can_be_recognised(&self) -> bool {
        // A value at the start stands for any text, so a letter or two after it would be found anywhere.
        let fewest_letters = if self.0.first() == Some(&Part::Value) { 3 } else { 1 };
        self.fixed().matches(char::is_alphabetic).count() >= fewest_letters
            || self.ends_as_a_request()
            || self.is_decoration()
    }

    pub fn push(&mut self, part: Part) {
        match (self.0.last_mut(), part) {
            (_, Part::Text(text)) if text.is_empty() => {}
            (Some(Part::Text(earlier)), Part::Text(text)) => earlier.extend(text),
            (Some(Part::Value), Part::Value) => {}
            (_, part) => self.0.push(part),
        }
    }
}

/// Puts the constants that a literal names, as in `f"{RED}Name: "`, into it.
pub fn filled_in<'c>(literal: &[u8], constant: impl Fn(&str) -> Option<&'c Vec<u8>>) -> Vec<u8> {
    let piece = |(text, placeholder): (&[u8], &[u8])| {
        let name = std::str::from_utf8(placeholder).unwrap_or_default().trim_matches(['$', '#', '{', '}']);
        [text, constant(name).map_or(placeholder, Vec::as_slice)].concat()
    };
    split_at_placeholders(literal).into_iter().flat_map(piece).collect()
}

/// Returns each run of text with the placeholder after it. The last has none.
fn split_at_placeholders(literal: &[u8]) -> Vec<(&[u8], &[u8])> {
    // Bytes stand for themselves here, so that the offsets hold whatever the source's encoding is.
    let ascii: String = literal.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { 'x' }).collect();
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for found in PLACEHOLDER.find_iter(&ascii) {
        pieces.push((&literal[copied..found.start()], &literal[found.range()]));
        copied = found.end();
    }
    pieces.push((&literal[copied..], &[]));
    pieces
}

/// Whether the expression chooses among its literals, as `"A: " if first else "B: "` and `["A: ", "B: "][i]` do.
pub fn has_alternatives(tokens: &[Token<'_>]) -> bool {
    let is_a_list = |three: &[Token<'_>]| matches!(three, [Token::Sign(b'['), Token::Text(_), Token::Sign(b',')]);
    tokens.iter().any(|token| matches!(token, Token::Word("else") | Token::Sign(b'?')))
        || tokens.windows(3).any(is_a_list)
}

/// Puts a value in the place of each choice that stands in brackets, as `(i == 0 ? "st" : "th")` does.
pub fn without_bracketed_choices<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut kept, mut openings) = (Vec::new(), Vec::new());
    for token in tokens {
        openings.extend((*token == Token::Sign(b'(')).then_some(kept.len()));
        kept.push(token.clone());
        if let Some(start) =
            openings.pop_if(|_| *token == Token::Sign(b')')).filter(|&at| has_alternatives(&kept[at..]))
        {
            kept.splice(start.., [Token::Word("choice")]);
        }
    }
    kept
}

/// Returns the lines of each of the expression's literals, taken alone.
pub fn lines_of_each_literal(tokens: &[Token<'_>]) -> Vec<Line> {
    let has_keys = !tokens.contains(&Token::Sign(b'?'));
    let is_a_key = |at: usize| {
        matches!(tokens[..at], [.., Token::Word(_), Token::Sign(b'[')])
            || (has_keys && tokens.get(at + 1) == Some(&Token::Sign(b':')))
    };
    let literals = (0..tokens.len()).filter(|&at| matches!(tokens[at], Token::Text(_)) && !is_a_key(at));
    literals.flat_map(|at| lines_of(&[&tokens[at..=at]], false)).collect()
}

/// Returns the variables whose values an expression prints, also those inside a literal such as `f"{total}"`.
pub fn variables_in<'t>(tokens: &'t [Token<'_>]) -> Vec<&'t str> {
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match (token, tokens.get(at + 1)) {
            (Token::Word(_), Some(Token::Sign(b'(' | b'=' | b':')))
            | (Token::Word("endl" | "flush"), _)
            | (Token::Sign(_), _) => {}
            (Token::Word(word), _) => names.push(*word),
            (Token::Text(text), _) => {
                let inner = split_at_placeholders(text).into_iter().filter_map(|(_, it)| std::str::from_utf8(it).ok());
                let expressions = inner.filter(|it| !it.starts_with('%')).filter_map(|it| it.split(':').next());
                names.extend(expressions.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')));
            }
        }
    }
    names.retain(|name| name.starts_with(|c: char| !c.is_ascii_digit()));
    names
}

/// `is_a_format` says that the first argument is the format of a `printf`. The last line is empty if the text ends with
/// a line break.
pub fn lines_of<'a>(arguments: &[&[Token<'a>]], is_a_format: bool) -> Vec<Line> {
    let named = |name: &str| {
        arguments.iter().find_map(|argument| match argument {
            [Token::Word(own), Token::Sign(b'='), Token::Text(text)] if *own == name => Some(text.clone()),
            _ => None,
        })
    };
    let is_named =
        |argument: &&[Token<'_>]| matches!(argument, [Token::Word(_), Token::Sign(b'='), ..] | [Token::Word("stdout")]);
    let mut plain = arguments.iter().copied().filter(|argument| !is_named(argument));
    let mut parts = Vec::new();
    while let Some(argument) = plain.next() {
        if !parts.is_empty() {
            parts.push(Part::Text(named("sep").unwrap_or_else(|| b" ".into())));
        }
        if add_expression(&mut parts, argument, is_a_format, &mut plain) {
            break;
        }
    }
    parts.extend(named("end").map(Part::Text));
    let mut lines = vec![Line::default()];
    for part in parts {
        let pieces = match part {
            Part::Text(text) => super::without_colours(&replace_bytes(&text, "\r\n", "\n"))
                .split(|&it| it == b'\n')
                .map(|it| Part::Text(it.into()))
                .collect(),
            other => vec![other],
        };
        for (index, piece) in pieces.into_iter().enumerate() {
            lines.extend((index > 0).then(Line::default));
            lines.last_mut().expect("there is always a line").push(piece);
        }
    }
    lines
}

/// Returns whether the expression has placeholders, which the `later` arguments then only fill in.
fn add_expression<'t, 'a>(
    parts: &mut Vec<Part>,
    mut tokens: &'t [Token<'a>],
    is_a_format: bool,
    later: &mut dyn Iterator<Item = &'t [Token<'a>]>,
) -> bool {
    let mut has_placeholders = false;
    loop {
        tokens = match tokens {
            [] => return has_placeholders,
            [Token::Text(sign), Token::Sign(b'*'), Token::Word(_), rest @ ..]
            | [Token::Word(_), Token::Sign(b'*'), Token::Text(sign), rest @ ..]
                if sign.len() == 1 && sign[0].is_ascii_punctuation() =>
            {
                parts.push(Part::Rule(sign[0]));
                rest
            }
            [
                Token::Text(sign),
                Token::Sign(b'.'),
                Token::Word("repeat"),
                Token::Sign(b'('),
                _,
                Token::Sign(b')'),
                rest @ ..,
            ]
            | [
                Token::Word("string"),
                Token::Sign(b'('),
                _,
                Token::Sign(b','),
                Token::Text(sign),
                Token::Sign(b')'),
                rest @ ..,
            ] if sign.len() == 1 => {
                parts.push(Part::Rule(sign[0]));
                rest
            }
            [
                Token::Text(title),
                Token::Sign(b'.'),
                Token::Word(style @ ("center" | "rjust" | "upper" | "toUpperCase")),
                ..,
            ] => {
                let is_in_capitals = !matches!(*style, "center" | "rjust");
                parts.extend([
                    Part::Padding,
                    Part::Text(if is_in_capitals { title.to_ascii_uppercase() } else { title.clone() }),
                ]);
                return has_placeholders;
            }
            [Token::Word(_), Token::Sign(b'['), Token::Text(_), Token::Sign(b']'), rest @ ..] => {
                parts.push(Part::Value);
                rest
            }
            [Token::Text(literal), rest @ ..] => {
                let is_formatted = matches!(
                    rest,
                    [Token::Sign(b'%'), ..] | [Token::Sign(b'.'), Token::Word("format" | "formatted"), ..]
                );
                for (text, placeholder) in split_at_placeholders(literal) {
                    parts.push(Part::Text(text.into()));
                    has_placeholders |=
                        !placeholder.is_empty() && (is_a_format || placeholder == b"{}" || placeholder == b"{0}");
                    parts.push(match placeholder {
                        b"%%" if is_a_format || is_formatted => Part::Text(b"%".into()),
                        b"%n" if is_a_format || is_formatted => Part::Text(b"\n".into()),
                        b"" | b"%%" | b"%n" => Part::Text(placeholder.into()),
                        _ if !is_a_format => Part::Value,
                        _ => {
                            if let Some([Token::Text(text)]) = later.next() {
                                Part::Text(text.clone())
                            } else {
                                Part::Value
                            }
                        }
                    });
                }
                if is_formatted {
                    return has_placeholders;
                }
                rest
            }
            [Token::Word("format"), Token::Sign(b'('), rest @ ..] => {
                let mut inner = arguments_in(rest).into_iter();
                let format = inner.next().unwrap_or_default();
                parts.pop_if(|part| *part == Part::Value);
                add_expression(parts, format, true, &mut inner);
                return has_placeholders;
            }
            [Token::Word("endl"), rest @ ..] => {
                parts.push(Part::Text(b"\n".into()));
                rest
            }
            [Token::Word("std" | "flush") | Token::Sign(_), rest @ ..] => rest,
            [Token::Word(_), rest @ ..] => {
                parts.push(Part::Value);
                rest
            }
        };
    }
}
