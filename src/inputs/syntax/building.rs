//! Builds constraints from parts. Each has the tree that the parser would make, and the text that a user would write.

use std::collections::BTreeSet;
use std::fmt;

use super::tokens::{Token, Tokens};
use super::{Chain, Node, Parsed, Sign, Statement, Term, statement};
use crate::inputs::expr::Operator;

/// What a comparison has on one side, such as `len(S)` or `10^5`.
#[derive(Clone, Debug)]
pub struct Quantity {
    text: String,
    node: Node,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    text: String,
    pub(in crate::inputs) statement: Statement,
}

impl Quantity {
    fn new(text: String, term: Term) -> Self {
        Self { text, node: Node { term, at: 0 } }
    }

    /// For a formula that arrives as text, as those of a statement do.
    pub fn parse(text: &str) -> Option<Self> {
        let mut tokens = Tokens::new(text, false).ok()?;
        let node = tokens.expression().ok().filter(|_| *tokens.peek() == Token::End)?;
        Some(Self { text: text.to_owned(), node })
    }

    pub fn name(name: &str) -> Self {
        Self::new(name.to_owned(), Term::Name(name.to_owned()))
    }

    /// `subscript` is such as `1`, `ij` or `i+1`.
    pub fn element(name: &str, subscript: &str) -> Self {
        let plain = format!("{name}_{subscript}");
        let text = if subscript.contains(['+', '-']) { format!("{name}_{{{subscript}}}") } else { plain.clone() };
        Self::new(text, Term::Name(plain))
    }

    pub fn number(value: i128) -> Self {
        let magnitude =
            Self::new(value.unsigned_abs().to_string(), Term::Number { units: value.saturating_abs(), decimals: 0 });
        if value < 0 { magnitude.negated() } else { magnitude }
    }

    pub fn power_of_ten(exponent: u32) -> Self {
        Self::number(10).joined("^", Operator::Power, Self::number(exponent.into()))
    }

    pub fn word(word: &str) -> Self {
        let text = if word.contains('\'') { format!("\"{word}\"") } else { format!("'{word}'") };
        Self::new(text, Term::Quoted(word.to_owned()))
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        let (list, nodes) = listed(arguments);
        Self::new(format!("{function}({list})"), Term::Call(function.to_owned(), nodes))
    }

    /// No brackets are added, here or by `times` and `modulo`, so the parts must not be sums.
    pub fn negated(self) -> Self {
        Self { text: format!("-{}", self.text), ..Self::number(0).joined("-", Operator::Subtract, self) }
    }

    pub fn times(self, other: Self) -> Self {
        self.joined("*", Operator::Multiply, other)
    }

    pub fn modulo(self, other: Self) -> Self {
        self.joined(" % ", Operator::Remainder, other)
    }

    fn joined(self, sign: &str, operator: Operator, right: Self) -> Self {
        Self { text: format!("{}{sign}{}", self.text, right.text), node: self.node.joined(operator, right.node) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is(self, sign: Sign, right: Self) -> Constraint {
        let chain = Chain { operands: vec![vec![self.node]], signs: Vec::new() };
        Constraint { text: self.text, statement: Statement::Chains(vec![vec![chain]]) }.then(sign, right)
    }

    pub fn equals(self, right: Self) -> Constraint {
        self.is(Sign::Equal, right)
    }

    pub fn one_of(self, members: impl IntoIterator<Item = Self>) -> Constraint {
        let (list, members) = listed(members);
        let statement = Statement::Set { names: vec![self.node], members };
        Constraint { text: format!("{} in {{{list}}}", self.text), statement }
    }

    pub fn has_the_alphabet(self, alphabet: &BTreeSet<char>) -> Constraint {
        let characters: Vec<char> = alphabet.iter().copied().collect();
        let continues =
            |a: &char, b: &char| *a as u32 + 1 == *b as u32 && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
        let escaped = |c: &char| if "\\]^-".contains(*c) { format!("\\{c}") } else { c.to_string() };
        let run_text = |run: &[char]| match run {
            [first, _, _, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(escaped).collect(),
        };
        let text = format!("{} in [{}]", self.text, characters.chunk_by(continues).map(run_text).collect::<String>());
        Constraint { text, statement: Statement::Alphabet { names: vec![self.node], characters } }
    }
}

fn listed(quantities: impl IntoIterator<Item = Quantity>) -> (String, Vec<Node>) {
    let (texts, nodes): (Vec<String>, _) = quantities.into_iter().map(|it| (it.text, it.node)).unzip();
    (texts.join(", "), nodes)
}

impl Constraint {
    pub fn parse(text: &str) -> Parsed<Self> {
        Ok(Self { text: text.trim().to_owned(), statement: statement(text)? })
    }

    /// Makes one such as `distinct(A)`.
    pub fn property(name: &str, arguments: impl IntoIterator<Item = Quantity>) -> Self {
        let (list, arguments) = listed(arguments);
        let statement = Statement::Property { name: name.to_owned(), arguments, at: 0 };
        Self { text: format!("{name}({list})"), statement }
    }

    /// Extends the last comparison, as from `1 <= N` to `1 <= N <= 9`.
    pub fn then(mut self, sign: Sign, right: Quantity) -> Self {
        self.text += &format!(" {sign} {}", right.text);
        let chain = self.alternatives().last_mut().and_then(|chains| chains.last_mut()).expect("none is empty");
        chain.signs.push(sign);
        chain.operands.push(vec![right.node]);
        self
    }

    /// As in the text, `and` binds more tightly than `or`.
    pub fn and(mut self, mut other: Self) -> Self {
        self.text += &format!(" and {}", other.text);
        let first = other.alternatives().remove(0);
        self.alternatives().last_mut().expect("none is empty").extend(first);
        self.alternatives().append(other.alternatives());
        self
    }

    pub fn or(mut self, mut other: Self) -> Self {
        self.text += &format!(" or {}", other.text);
        self.alternatives().append(other.alternatives());
        self
    }

    fn alternatives(&mut self) -> &mut Vec<Vec<Chain>> {
        let Statement::Chains(alternatives) = &mut self.statement else { panic!("only comparisons can be joined") };
        alternatives
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn names(&self) -> Vec<&str> {
        self.statement.names()
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Differs => "!=",
        })
    }
}
