//! Parses one constraint, such as `1 <= N <= 100`, which is one string in the setting `constraints` or `where`.

use super::terms::{Node, Term};
use super::tokens::{Sign, Token, Tokens};
use super::{Parsed, fail_at};

#[derive(Clone, Debug)]
pub enum Statement {
    /// Alternatives joined by `or`, each of which is a list of chains joined by `and`.
    Chains(Vec<Vec<Chain>>),
    /// Such as `S in [a-z]`.
    Alphabet { names: Vec<Node>, characters: Vec<char> },
    /// Such as `x in {1, 2, 5}`.
    Set { names: Vec<Node>, members: Vec<Node> },
    /// A call that stands alone, such as `distinct(A)`.
    Property { name: String, arguments: Vec<Node>, at: usize },
}

/// A chained comparison such as `1 <= N, M <= 100`. Each operand is a list of terms, such as `N, M`, and `signs[n]`
/// stands between `operands[n]` and the next operand.
#[derive(Clone, Debug)]
pub struct Chain {
    pub operands: Vec<Vec<Node>>,
    pub signs: Vec<Sign>,
}

impl Statement {
    pub fn names(&self) -> Vec<&str> {
        let nodes: Vec<&Node> = match self {
            Self::Chains(alternatives) => {
                alternatives.iter().flatten().flat_map(|chain| &chain.operands).flatten().collect()
            }
            Self::Alphabet { names, .. } | Self::Set { names, .. } | Self::Property { arguments: names, .. } => {
                names.iter().collect()
            }
        };
        nodes.into_iter().flat_map(Node::names).collect()
    }
}

impl Chain {
    /// Returns each comparison between the terms of adjacent operands.
    pub fn pairs(&self) -> impl Iterator<Item = (&Node, Sign, &Node)> {
        self.operands.windows(2).zip(&self.signs).flat_map(|(sides, &sign)| {
            sides[0].iter().flat_map(move |left| sides[1].iter().map(move |right| (left, sign, right)))
        })
    }
}

const MAX_CHAIN_TERMS: usize = 40;
const ONE_CHAIN_HELP: &str = "give each chain a string of its own, as in [\"1 <= N <= 100\", \"1 <= M <= N\"]";

pub fn statement(text: &str) -> Parsed<Statement> {
    let mut tokens = Tokens::new(text, false)?;
    // Problem statements often put a constraint in parentheses.
    let looks_wrapped = text.trim().starts_with('(') && text.trim().find(')') == Some(text.trim().len() - 1);
    let is_wrapped = looks_wrapped && tokens.skip('(');
    let first = tokens.list()?;
    let statement = match first.as_slice() {
        _ if tokens.skip_word("in") => membership(&mut tokens, first)?,
        [Node { term: Term::Call(name, arguments), at }] if !matches!(tokens.peek(), Token::Sign(_)) => {
            Statement::Property { name: name.clone(), arguments: arguments.clone(), at: *at }
        }
        _ => chains(&mut tokens, first)?,
    };
    let has_index_range = tokens.is_at_index_range();
    if has_index_range && !covers_every_row(&tokens, &statement) {
        let help = "rows count from 1: leave the range out, and write \"i < 2 or A_i >= 1\", or for the parents of 2 to N \"1 <= P_i <= i\"";
        return fail_at(tokens.at(), "a range of indices can only be that of all the rows", help);
    }
    if is_wrapped {
        tokens.close(')')?;
    }
    match tokens.peek() {
        Token::End => Ok(statement),
        Token::Symbol('.' | ';') if *tokens.ahead(1) == Token::End => Ok(statement),
        _ if has_index_range => Ok(statement),
        _ if matches!(statement, Statement::Alphabet { .. }) => {
            tokens.expected("the end", "bound the length in a separate constraint, as in \"1 <= len(S) <= 100\"")
        }
        _ => tokens.expected("the end", ONE_CHAIN_HELP),
    }
}

/// Returns true if the index range that comes next, such as `(1 ≤ i ≤ N)`, seems to cover every row, so that it can be
/// ignored. Any upper bound that does not start with a number is assumed to be the last row.
fn covers_every_row(tokens: &Tokens, statement: &Statement) -> bool {
    let mentions = |wanted: fn(&str) -> bool| statement.names().into_iter().any(wanted);
    // In `( 1 ≤ i ≤ N )`, the lower bound is one token ahead and the upper bound is five ahead. A range may start at 0
    // if the constraint does not use the value of `i`, and at 2 if it refers to the row `i-1`.
    let starts_at_first_row = match tokens.ahead(1) {
        Token::Number { units: 1, .. } => true,
        Token::Number { units: 0, .. } => !mentions(|name| name == "i"),
        Token::Number { units: 2, .. } => mentions(|name| name.ends_with("i-1")),
        _ => false,
    };
    starts_at_first_row && !matches!(tokens.ahead(5), Token::Number { .. })
}

fn membership(tokens: &mut Tokens, names: Vec<Node>) -> Parsed<Statement> {
    if let Token::Alphabet(characters) = tokens.peek().clone() {
        tokens.take();
        return Ok(Statement::Alphabet { names, characters });
    }
    if !tokens.skip('{') {
        return tokens.expected("`[` or `{`", "write `S in [a-z]` for a string, or `x in {1, 2, 5}` for a set");
    }
    let members = tokens.list()?;
    tokens.close('}').map(|()| Statement::Set { names, members })
}

/// Parses chains joined by `and` and `or`. The caller has already parsed the `first` operand.
fn chains(tokens: &mut Tokens, first: Vec<Node>) -> Parsed<Statement> {
    let mut alternatives = vec![vec![chain(tokens, first)?]];
    while tokens.is_at("or") || tokens.is_at("and") || skip_index_range_before_and(tokens) {
        if tokens.take() == Token::Name("or".to_owned()) {
            alternatives.push(Vec::new());
        }
        let first = tokens.list()?;
        let next = chain(tokens, first)?;
        if let Some(chains) = alternatives.last_mut() {
            chains.push(next);
        }
    }
    Ok(Statement::Chains(alternatives))
}

/// Skips the range in `A_i <= 9 (1 <= i <= N) and A_i != 3`, so that the rest is read too. Returns whether it did.
fn skip_index_range_before_and(tokens: &mut Tokens) -> bool {
    if !tokens.is_at_index_range() || !matches!(tokens.ahead(1), Token::Number { units: 1, .. }) {
        return false;
    }
    let mut length = 1;
    while !matches!(tokens.ahead(length - 1), Token::Symbol(')') | Token::End) {
        length += 1;
    }
    let is_before_and = matches!(tokens.ahead(length), Token::Name(word) if word == "and");
    let is_skipped = is_before_and && !matches!(tokens.ahead(5), Token::Number { .. });
    if is_skipped {
        (0..length).for_each(|_| drop(tokens.take()));
    }
    is_skipped
}

fn chain(tokens: &mut Tokens, first: Vec<Node>) -> Parsed<Chain> {
    let mut chain = Chain { operands: vec![first], signs: Vec::new() };
    while let &Token::Sign(sign) = tokens.peek() {
        tokens.take();
        chain.signs.push(sign);
        chain.operands.push(tokens.list()?);
    }
    if chain.signs.is_empty() {
        return tokens.expected("a comparison", "write it like 1 <= N <= 10^5");
    }
    if chain.operands.iter().map(Vec::len).sum::<usize>() > MAX_CHAIN_TERMS {
        return fail_at(tokens.at(), format!("this chain compares over {MAX_CHAIN_TERMS} things"), ONE_CHAIN_HELP);
    }
    // In `1 <= N <= 100, 1 <= M`, the comma would be parsed as a list of 100 and 1, so that is an error.
    let mut lists = chain.operands.iter().filter(|operand| operand.len() > 1);
    match lists.find(|operand| operand.iter().any(|node| node.names().is_empty())) {
        Some(terms) => fail_at(terms[1].at, "a comma lists names, and groups digits only in threes", ONE_CHAIN_HELP),
        None => Ok(chain),
    }
}
