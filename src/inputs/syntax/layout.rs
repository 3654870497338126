//! Parses the setting `format`, which describes the lines of an input, as in `repeat M { u v }`.

use super::terms::Node;
use super::tokens::{Token, Tokens};
use super::{Parsed, fail_at};

#[derive(Clone, Debug)]
pub enum Part {
    Line(Vec<Word>),
    Repeat { count: Node, body: Vec<Part> },
    Choice { alternatives: Vec<Vec<Part>>, at: usize },
}

/// One element of a line. A name with a length is an array, as in `A[N]`.
#[derive(Clone, Debug)]
pub enum Word {
    Literal(String),
    Name { name: String, length: Option<Node>, at: usize },
}

pub fn layout(text: &str) -> Parsed<Vec<Part>> {
    let mut tokens = Tokens::new(text, true)?;
    let parts = block(&mut tokens)?;
    match tokens.peek() {
        Token::End => Ok(parts),
        _ => tokens.expected("another line", "check the braces; `|` belongs inside `choice { ... }`"),
    }
}

/// Parses one or more parts, and stops before a `}`, a `|` or the end of the text.
fn block(tokens: &mut Tokens) -> Parsed<Vec<Part>> {
    let mut parts = Vec::new();
    loop {
        let at = tokens.at();
        if tokens.skip('\n') {
            continue;
        }
        parts.push(match tokens.peek().clone() {
            Token::End | Token::Symbol('}' | '|') if parts.is_empty() => {
                return tokens.expected("a line of input", "name its values, as in `N M`");
            }
            Token::End | Token::Symbol('}' | '|') => return Ok(parts),
            _ if tokens.skip_word("repeat") => {
                let count = tokens.expression()?;
                let body = braced(tokens, "write it like `repeat N { u v }`", block)?;
                Part::Repeat { count, body }
            }
            _ if tokens.skip_word("choice") => {
                Part::Choice { alternatives: braced(tokens, "write it like `choice { 1 i x | 2 l r }`", choices)?, at }
            }
            _ => Part::Line(line(tokens)?),
        });
    }
}

fn braced<T>(tokens: &mut Tokens, help: &str, inside: fn(&mut Tokens) -> Parsed<T>) -> Parsed<T> {
    // The opening brace may be on the next line.
    while *tokens.ahead(1) == Token::Symbol('{') && tokens.skip('\n') {}
    let at = tokens.at();
    if !tokens.skip('{') {
        return tokens.expected("`{`", help);
    }
    let parsed = tokens.nested(inside)?;
    match tokens.peek() {
        Token::End => fail_at(at, "this `{` is never closed", "end the block with `}`"),
        _ => tokens.close('}').map(|()| parsed),
    }
}

fn choices(tokens: &mut Tokens) -> Parsed<Vec<Vec<Part>>> {
    let mut alternatives = vec![block(tokens)?];
    while tokens.skip('|') {
        alternatives.push(block(tokens)?);
    }
    Ok(alternatives)
}

fn line(tokens: &mut Tokens) -> Parsed<Vec<Word>> {
    let mut words = Vec::new();
    loop {
        let at = tokens.at();
        let is_negative = matches!(tokens.ahead(1), Token::Number { .. }) && tokens.skip('-');
        let sign = if is_negative { -1 } else { 1 };
        match tokens.peek().clone() {
            Token::End | Token::Symbol('\n' | '}' | '|') => return Ok(words),
            Token::Number { units, decimals } => {
                tokens.take();
                let mut text = Vec::new();
                crate::inputs::write::number(&mut text, sign * units, decimals);
                words.push(Word::Literal(String::from_utf8_lossy(&text).into_owned()));
            }
            Token::Quoted(text) => {
                tokens.take();
                words.extend(text.split_whitespace().map(|word| Word::Literal(word.to_owned())));
            }
            Token::Name(name) if name == "repeat" || name == "choice" => {
                let help = "start it on a new line; for many values on one line, write A[N]";
                return fail_at(at, format!("`{name}` must start a line"), help);
            }
            Token::Name(name) => {
                tokens.take();
                let length = tokens.skip('[').then(|| tokens.up_to(']')).transpose()?;
                if *tokens.peek() == Token::Symbol('[') {
                    let help = format!("write a grid as `repeat N {{ {name}[M] }}`");
                    return fail_at(tokens.at(), "an array is one line, so it has one length", help);
                }
                words.push(Word::Name { name, length, at });
            }
            Token::Symbol('…' | '⋮' | ':') => {
                let help = "write A[N] for values, and `repeat N { ... }` for lines";
                return fail_at(at, "dots do not say how many", help);
            }
            _ => {
                return tokens
                    .expected("a name or a literal", "put spaces between names, and symbols in quotes: \"+\"");
            }
        }
    }
}
