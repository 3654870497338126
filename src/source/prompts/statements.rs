//! This module splits a source into statements, roughly enough to work for any usual language. It knows only of
//! comments, string literals, brackets and indentation.

#[derive(Debug, PartialEq)]
pub enum Token {
    Word(String),
    /// This holds a string literal's text, with its escapes resolved.
    Text(Vec<u8>),
    Sign(u8),
}

pub struct Statement {
    /// This is the indentation of the line on which the statement starts.
    pub indent: usize,
    pub tokens: Vec<Token>,
}

pub fn statements_in(source: &[u8]) -> Vec<Statement> {
    let (mut statements, mut tokens) = (Vec::new(), Vec::new());
    let (mut rest, mut depth, mut indent) = (source, 0usize, 0);
    let mut line_indent = indent_of(source);
    while let Some((&byte, after)) = rest.split_first() {
        if tokens.is_empty() {
            indent = line_indent;
        }
        let mut ends_statement = false;
        match (byte, after.first()) {
            (b'\n', _) => {
                // A chain such as `cout << "a"` may go on with `<< "b"` on the next line.
                let is_operator = |sign: &u8| b"<+.,\\".contains(sign);
                let goes_on = matches!(tokens.last(), Some(Token::Sign(sign)) if is_operator(sign))
                    || after.trim_ascii_start().first().is_some_and(is_operator);
                (ends_statement, line_indent, rest) = (depth == 0 && !goes_on, indent_of(after), after);
            }
            // Python's `a // b` is told from a comment by the operand before it.
            (b'/', Some(b'/')) if depth == 0 => rest = line_end(rest),
            (b'#', _) if !after.starts_with(b"define") => rest = line_end(rest),
            (b'/', Some(b'*')) => rest = memchr::memmem::find(after, b"*/").map_or(&[], |at| &after[at + 2..]),
            (b'"' | b'\'' | b'`', _) => match literal_at(rest) {
                Some((text, after)) => {
                    tokens.push(Token::Text(text));
                    rest = after;
                }
                None => rest = after,
            },
            _ if is_word_byte(byte) => {
                let (word, after) = rest.split_at(rest.iter().take_while(|&&byte| is_word_byte(byte)).count());
                // The `f` of `f"..."` is a part of the literal.
                if word.len() > 2 || !matches!(after.first(), Some(b'"' | b'\'')) {
                    tokens.push(Token::Word(String::from_utf8_lossy(word).into_owned()));
                }
                rest = after;
            }
            _ => {
                match byte {
                    b'(' | b'[' => depth += 1,
                    b')' | b']' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                // A brace inside brackets opens the body of a callback, whose statements stand on their own.
                ends_statement = b";{}".contains(&byte);
                if ends_statement {
                    depth = 0;
                } else if !byte.is_ascii_whitespace() {
                    tokens.push(Token::Sign(byte));
                }
                rest = after;
            }
        }
        if (ends_statement || rest.is_empty()) && !tokens.is_empty() {
            statements.push(Statement { indent, tokens: std::mem::take(&mut tokens) });
        }
    }
    statements
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn line_end(text: &[u8]) -> &[u8] {
    &text[memchr::memchr(b'\n', text).unwrap_or(text.len())..]
}

fn indent_of(line: &[u8]) -> usize {
    line.iter().map_while(|byte| [(b' ', 1), (b'\t', 4)].into_iter().find(|it| it.0 == *byte)).map(|it| it.1).sum()
}

/// Reads the literal at the start of `text`, and returns its value and what follows it. Returns `None` for a quotation
/// mark that is not closed, as in Rust's `'static`.
fn literal_at(text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let quote = if text.starts_with(&[text[0]; 3]) { &text[..3] } else { &text[..1] };
    let (mut rest, mut value) = (&text[quote.len()..], Vec::new());
    while !rest.starts_with(quote) {
        let (byte, length) = match rest {
            [b'\n', ..] if quote.len() == 1 && quote != b"`" => return None,
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped, ..] => (*escaped, 2),
            _ => (*rest.first()?, 1),
        };
        value.push(byte);
        rest = &rest[length..];
    }
    Some((value, &rest[quote.len()..]))
}
