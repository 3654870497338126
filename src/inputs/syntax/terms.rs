//! Parses the arithmetic expressions in input formats and constraints by recursive descent.

use super::tokens::{Token, Tokens};
use super::{Parsed, fail_at};
use crate::base::text::closest;
use crate::inputs::expr::Operator;

const FUNCTIONS: &str = "len, sum, count, min, max, gcd, abs, real, prime, distinct, sorted, permutation, symmetric, tree, \
    simple, connected, acyclic, reachable, parents, balanced";

fn is_function(name: &str) -> bool {
    FUNCTIONS.split(", ").any(|function| function == name)
}

#[derive(Clone, Debug)]
pub struct Node {
    pub term: Term,
    pub at: usize,
}

#[derive(Clone, Debug)]
pub enum Term {
    /// Stands for `units / 10^decimals`.
    Number {
        units: i128,
        decimals: u32,
    },
    /// A name includes any subscript, as in `A_i`.
    Name(String),
    Quoted(String),
    Binary(Operator, Box<[Node; 2]>),
    /// Has at least one argument. `|x|` is stored as a call of the function `|`.
    Call(String, Vec<Node>),
}

impl Node {
    pub fn name(&self) -> Option<&str> {
        match &self.term {
            Term::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn require_name(&self) -> Parsed<&str> {
        self.name().map_or_else(|| fail_at(self.at, "expected a name", "name a value of the format"), Ok)
    }

    pub fn names(&self) -> Vec<&str> {
        match &self.term {
            Term::Name(name) => vec![name],
            Term::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
            Term::Call(_, arguments) => arguments.iter().flat_map(Self::names).collect(),
            Term::Number { .. } | Term::Quoted(_) => Vec::new(),
        }
    }

    pub(super) fn joined(self, operator: Operator, right: Self) -> Self {
        Self { at: self.at, term: Term::Binary(operator, Box::new([self, right])) }
    }
}

impl Tokens {
    pub fn expression(&mut self) -> Parsed<Node> {
        self.operations(Self::product, |tokens| {
            let found =
                [('+', Operator::Add), ('-', Operator::Subtract)].into_iter().find(|(sign, _)| tokens.skip(*sign));
            found.map(|(_, operator)| operator)
        })
    }

    pub fn list(&mut self) -> Parsed<Vec<Node>> {
        let mut nodes = vec![self.expression()?];
        while self.skip(',') {
            nodes.push(self.expression()?);
        }
        Ok(nodes)
    }

    fn product(&mut self) -> Parsed<Node> {
        self.operations(Self::factor, |tokens| {
            // The multiplication sign may be left out, as in `2N` and `N(N-1)`.
            let is_implied = match tokens.peek() {
                Token::Name(name) => !["in", "or", "and"].contains(&name.as_str()),
                Token::Symbol('(') => !tokens.is_at_index_range(),
                _ => false,
            };
            let signs = [('*', Operator::Multiply), ('/', Operator::Divide), ('%', Operator::Remainder)];
            let found = signs.into_iter().find(|(sign, _)| tokens.skip(*sign));
            found.map(|(_, operator)| operator).or(is_implied.then_some(Operator::Multiply))
        })
    }

    /// Parses operands joined by left-associative operators.
    fn operations(
        &mut self,
        operand: fn(&mut Self) -> Parsed<Node>,
        operator: fn(&mut Self) -> Option<Operator>,
    ) -> Parsed<Node> {
        let mut node = operand(self)?;
        for _ in 0..super::MAX_DEPTH {
            let Some(operator) = operator(self) else { return Ok(node) };
            node = node.joined(operator, operand(self)?);
        }
        fail_at(self.at(), "this expression is too long", "simplify it")
    }

    /// Returns true if a range of indices such as `(1 ≤ i ≤ N)` comes next.
    pub fn is_at_index_range(&self) -> bool {
        *self.peek() == Token::Symbol('(')
            && matches!(self.ahead(2), Token::Sign(_))
            && matches!(self.ahead(3), Token::Name(name) if ["i", "j", "k"].contains(&name.as_str()))
    }

    /// Parses a negation, a power or a single atom. `-x` is stored as `0 - x`.
    fn factor(&mut self) -> Parsed<Node> {
        let at = self.at();
        if self.skip('-') {
            let zero = Node { term: Term::Number { units: 0, decimals: 0 }, at };
            return Ok(zero.joined(Operator::Subtract, self.nested(Self::factor)?));
        }
        let base = self.nested(Self::atom)?;
        if !self.skip('^') {
            return Ok(base);
        }
        let exponent =
            if self.skip('{') { self.nested(|tokens| tokens.up_to('}'))? } else { self.nested(Self::factor)? };
        Ok(base.joined(Operator::Power, exponent))
    }

    pub fn up_to(&mut self, closing: char) -> Parsed<Node> {
        let node = self.expression()?;
        self.close(closing).map(|()| node)
    }

    fn atom(&mut self) -> Parsed<Node> {
        let at = self.at();
        if self.skip('(') {
            let inner = self.expression()?;
            if *self.peek() == Token::Symbol(',') {
                let help = "for pairs that all differ, write distinct(x, y), or for edges simple(u, v)";
                return fail_at(at, "pairs cannot be compared", help);
            }
            return self.close(')').map(|()| inner);
        }
        if self.skip('|') {
            return Ok(Node { term: Term::Call("|".to_owned(), vec![self.up_to('|')?]), at });
        }
        if self.skip('∑') {
            if *self.peek() == Token::Symbol('_') {
                let message = "a sum takes no bounds: it is over the whole array or repeat";
                return fail_at(at, message, "write it like sum(A) <= 10^6");
            }
            return Ok(Node { term: Term::Call("sum".to_owned(), vec![self.product()?]), at });
        }
        if *self.peek() == Token::Symbol('…') {
            let help = "compare neighbours, as in \"A_i < A_{i+1}\", and bound the values in a separate constraint";
            return fail_at(at, "dots do not say what they stand for", help);
        }
        // Skip the backslash of a LaTeX function such as `\min`.
        if matches!(self.ahead(1), Token::Name(name) if is_function(name)) {
            self.skip('\\');
        }
        let term = match self.peek().clone() {
            Token::Number { units, decimals } => Term::Number { units, decimals },
            Token::Quoted(text) => Term::Quoted(text),
            Token::Name(name) => return self.name_or_call(name).map(|term| Node { term, at }),
            _ => return self.expected("a name or a number", "write it like 1 <= N <= 10^5"),
        };
        self.take();
        Ok(Node { term, at })
    }

    /// Parses a function call or a name with its subscripts. `name` is the next token, which has not been consumed yet.
    fn name_or_call(&mut self, mut name: String) -> Parsed<Term> {
        let at = self.at();
        self.take();
        if is_function(&name) && self.skip('(') {
            let arguments = self.list()?;
            return self.close(')').map(|()| Term::Call(name, arguments));
        }
        // A short name before a bracket is a product, as in `N(N-1)`. A longer one is probably a misspelt function.
        if name.len() > 2 && *self.peek() == Token::Symbol('(') && !self.is_at_index_range() {
            let suggestion = closest(&name, FUNCTIONS.split(", "));
            let help = suggestion.map_or(format!("use one of {FUNCTIONS}"), |it| format!("did you mean `{it}`?"));
            return fail_at(at, format!("there is no function `{name}`"), help);
        }
        // In a constraint, `A[i][j]` becomes the name `A_i,j`.
        let mut separator = '_';
        while !self.is_format && self.skip('[') {
            name.push(std::mem::replace(&mut separator, ','));
            while !self.skip(']') {
                match self.take() {
                    Token::Name(part) => name += &part,
                    Token::Number { units, .. } => name += &units.to_string(),
                    Token::Symbol(symbol) => name.push(symbol),
                    _ => return self.expected("`]`", "check the brackets"),
                }
            }
        }
        Ok(Term::Name(name))
    }
}
