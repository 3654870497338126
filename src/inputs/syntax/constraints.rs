//! Parses one constraint, which is one string of `constraints` or `where`.

use super::terms::{Node, Term};
use super::tokens::{Sign, Token, Tokens};
use super::{Parsed, mistake};

/// One parsed constraint.
#[derive(Clone, Debug)]
pub enum Statement {
    /// Alternatives joined by `or`, each of which is a list of chains joined by `and`.
    Chains(Vec<Vec<Chain>>),
    Alphabet {
        names: Vec<Node>,
        characters: Vec<char>,
    },
    Set {
        names: Vec<Node>,
        members: Vec<Node>,
    },
    Property {
        name: String,
        arguments: Vec<Node>,
        at: usize,
    },
}

/// A chained comparison such as `1 <= N, M <= 100`. Each place is a list of terms, and `signs[n]` stands between
/// `places[n]` and the next place.
#[derive(Clone, Debug)]
pub struct Chain {
    pub places: Vec<Vec<Node>>,
    pub signs: Vec<Sign>,
}

impl Statement {
    /// Returns every name that the constraint mentions.
    pub fn names(&self) -> Vec<&str> {
        let nodes: Vec<&Node> = match self {
            Self::Chains(alternatives) => {
                alternatives.iter().flatten().flat_map(|chain| &chain.places).flatten().collect()
            }
            Self::Alphabet { names, .. } | Self::Set { names, .. } | Self::Property { arguments: names, .. } => {
                names.iter().collect()
            }
        };
        nodes.into_iter().flat_map(Node::names).collect()
    }
}

impl Chain {
    /// Returns each comparison between terms in adjacent places.
    pub fn pairs(&self) -> impl Iterator<Item = (&Node, Sign, &Node)> {
        self.places.windows(2).zip(&self.signs).flat_map(|(sides, &sign)| {
            sides[0].iter().flat_map(move |left| sides[1].iter().map(move |right| (left, sign, right)))
        })
    }
}

const MAX_COMPARED: usize = 40;
const ONE_EACH: &str = "give each chain a string of its own, as in [\"1 <= N <= 100\", \"1 <= M <= N\"]";

pub fn statement(text: &str) -> Parsed<Statement> {
    let mut tokens = Tokens::new(text, false)?;
    // Problem statements often put a constraint in parentheses.
    let is_wrapped = text.trim().starts_with('(') && text.trim().find(')') == Some(text.trim().len() - 1);
    let is_wrapped = is_wrapped && tokens.skip('(');
    let first = tokens.list()?;
    let statement = match first.as_slice() {
        _ if tokens.skip_word("in") => membership(&mut tokens, first)?,
        [Node { term: Term::Call(name, arguments), at }] if !matches!(tokens.peek(), Token::Sign(_)) => {
            Statement::Property { name: name.clone(), arguments: arguments.clone(), at: *at }
        }
        _ => chains(&mut tokens, first)?,
    };
    let is_remark = tokens.is_at_index_range();
    if is_remark && !is_every_row(&tokens, &statement) {
        let help = "rows count from 1: leave the range out, and write \"i < 2 or A_i >= 1\", or for the parents of 2 to N \"1 <= P_i <= i\"";
        return mistake(tokens.at(), "a range of indices can only be that of all the rows", help);
    }
    if is_wrapped {
        tokens.close(')')?;
    }
    match tokens.peek() {
        Token::End => Ok(statement),
        Token::Symbol('.' | ';') if *tokens.ahead(1) == Token::End => Ok(statement),
        _ if is_remark => Ok(statement),
        _ if matches!(statement, Statement::Alphabet { .. }) => {
            tokens.expected("the end", "bound the length apart, as in \"1 <= len(S) <= 100\"")
        }
        _ => tokens.expected("the end", ONE_EACH),
    }
}

/// Whether an index range such as `(1 ≤ i ≤ N)` covers every row, so that it can be ignored.
fn is_every_row(remark: &Tokens, statement: &Statement) -> bool {
    let says = |wanted: fn(&str) -> bool| statement.names().into_iter().any(wanted);
    let starts_first = match remark.ahead(1) {
        Token::Number { units: 1, .. } => true,
        Token::Number { units: 0, .. } => !says(|name| name == "i"),
        Token::Number { units: 2, .. } => says(|name| name.ends_with("i-1")),
        _ => false,
    };
    starts_first && !matches!(remark.ahead(5), Token::Number { .. })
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

fn chains(tokens: &mut Tokens, first: Vec<Node>) -> Parsed<Statement> {
    let mut alternatives = vec![vec![chain(tokens, first)?]];
    while tokens.is_at("or") || tokens.is_at("and") {
        if tokens.take() == Token::Name("or".to_owned()) {
            alternatives.push(Vec::new());
        }
        let first = tokens.list()?;
        let next = chain(tokens, first)?;
        alternatives.last_mut().into_iter().for_each(|chains| chains.push(next.clone()));
    }
    Ok(Statement::Chains(alternatives))
}

fn chain(tokens: &mut Tokens, first: Vec<Node>) -> Parsed<Chain> {
    let mut chain = Chain { places: vec![first], signs: Vec::new() };
    while let &Token::Sign(sign) = tokens.peek() {
        tokens.take();
        chain.signs.push(sign);
        chain.places.push(tokens.list()?);
    }
    if chain.signs.is_empty() {
        return tokens.expected("a comparison", "write it like 1 <= N <= 10^5");
    }
    if chain.places.iter().map(Vec::len).sum::<usize>() > MAX_COMPARED {
        return mistake(tokens.at(), format!("this chain compares over {MAX_COMPARED} things"), ONE_EACH);
    }
    // In `1 <= N <= 100, 1 <= M`, the comma would be parsed as a list of 100 and 1, so that is an error.
    let mut listed = chain.places.iter().filter(|place| place.len() > 1);
    match listed.find(|place| place.iter().any(|node| node.names().is_empty())) {
        Some(place) => mistake(place[1].at, "a comma lists names, and groups digits only in threes", ONE_EACH),
        None => Ok(chain),
    }
}
