//! Finds chains of comparisons, such as `1 ≤ l ≤ r ≤ 2*10^{5}`, and splits them into single comparisons.

use std::ops::Range;

use super::tokens::{Kind, Mention, Token};
use crate::inputs::{Quantity, Sign};

/// The parser gives up on a formula that would make it recurse deeper than this.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// A number, an operator or a bracket, spelled as in the input language.
    Text(String),
    Name(Mention),
    /// `|x|`: the length of a string, or the absolute value of a number.
    Size(Mention),
    Sum(Mention),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub pieces: Vec<Piece>,
    pub value: Option<i128>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expression,
    pub sign: Sign,
    pub right: Expression,
    /// Whether the two sides are not neighbours in their chain, so that other comparisons imply this one.
    pub is_implied: bool,
}

pub struct Chain {
    pub comparisons: Vec<Comparison>,
    pub tokens: Range<usize>,
}

impl Comparison {
    pub fn new(left: Expression, sign: Sign, right: Expression) -> Self {
        Self { left, sign, right, is_implied: false }
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.left.mentions().chain(self.right.mentions())
    }

    pub fn opposite(&self) -> Self {
        let (left, right) = (self.left.clone(), self.right.clone());
        match self.sign {
            Sign::Equal => Self::new(left, Sign::Differs, right),
            Sign::Differs => Self::new(left, Sign::Equal, right),
            Sign::Less => Self::new(right, Sign::AtMost, left),
            Sign::AtMost => Self::new(right, Sign::Less, left),
            Sign::Greater => Self::new(left, Sign::AtMost, right),
            Sign::AtLeast => Self::new(left, Sign::Less, right),
        }
    }
}

impl Expression {
    pub fn of(piece: Piece) -> Self {
        Self { pieces: vec![piece], value: None }
    }

    pub fn constant(value: i128) -> Self {
        Self { pieces: vec![Piece::Text(value.to_string())], value: Some(value) }
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Name(mention) | Piece::Size(mention) | Piece::Sum(mention) => Some(mention),
            Piece::Text(_) => None,
        })
    }

    /// Returns the sum of the expression over its rows.
    pub fn summed(self) -> Self {
        match &self.pieces[..] {
            [Piece::Name(mention) | Piece::Size(mention)] => Self::of(Piece::Sum(mention.clone())),
            _ => Self { value: None, ..self.between("sum(", ")") },
        }
    }

    pub fn modulo(self, divisor: Self) -> Self {
        self.in_brackets().joined(" % ", divisor.in_brackets(), i128::checked_rem_euclid)
    }

    fn in_brackets(self) -> Self {
        if self.pieces.len() == 1 { self } else { self.between("(", ")") }
    }

    pub fn negated(self) -> Self {
        Self { value: self.value.map(|value| -value), ..self.between("-", "") }
    }

    fn between(mut self, before: &str, after: &str) -> Self {
        self.pieces.splice(0..0, (!before.is_empty()).then(|| Piece::Text(before.to_owned())));
        self.pieces.extend((!after.is_empty()).then(|| Piece::Text(after.to_owned())));
        self
    }

    fn joined(self, operator: &str, right: Self, apply: fn(i128, i128) -> Option<i128>) -> Self {
        let value = self.value.zip(right.value).and_then(|(left, right)| apply(left, right));
        Self { pieces: [self.between("", operator).pieces, right.pieces].concat(), value }
    }
}

pub fn chains(tokens: &[Token]) -> Vec<Chain> {
    let (mut chains, mut start) = (Vec::new(), 0);
    let has_a_sign = tokens.iter().any(|token| sign_of(token).is_some());
    while has_a_sign && start < tokens.len() {
        let mut parser = Parser { tokens, at: start, depth: 0 };
        let comparisons = parser.chain();
        let end = if comparisons.is_some() { parser.at } else { start + 1 };
        chains.extend(comparisons.map(|comparisons| Chain { comparisons, tokens: start..end }));
        start = end;
    }
    chains
}

/// Parses the expression that starts at the token `start`, and returns it with the index of the token after it.
pub fn expression_at(tokens: &[Token], start: usize) -> Option<(Expression, usize)> {
    let mut parser = Parser { tokens, at: start, depth: 0 };
    Some((parser.expression()?, parser.at))
}

/// Returns the comparison that a token stands for, and whether its sides must be swapped, as for `>`.
fn sign_of(token: &Token) -> Option<(Sign, bool)> {
    Some(match token.kind {
        Kind::Symbol(symbol @ ('<' | '>')) => (Sign::Less, symbol == '>'),
        Kind::Symbol(symbol @ ('≤' | '≥')) => (Sign::AtMost, symbol == '≥'),
        Kind::Symbol('=') => (Sign::Equal, false),
        Kind::Symbol('≠') => (Sign::Differs, false),
        _ => return None,
    })
}

/// A recursive-descent parser. Each of its methods reads from the token `at`, and moves past what it has read.
struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    depth: usize,
}

impl Parser<'_> {
    /// Runs `parse`, and goes back to the current token if it fails.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (at, depth) = (self.at, self.depth);
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { None } else { parse(self) };
        (self.at, self.depth) = (if parsed.is_some() { self.at } else { at }, depth);
        parsed
    }

    fn skip(&mut self, kind: Kind) -> Option<()> {
        (self.tokens.get(self.at)?.kind == kind).then(|| self.at += 1)
    }

    fn symbol(&mut self, symbol: char) -> Option<()> {
        self.skip(Kind::Symbol(symbol))
    }

    fn word(&mut self, word: &str) -> Option<()> {
        (self.tokens.get(self.at)?.word() == word).then(|| self.at += 1)
    }

    fn chain(&mut self) -> Option<Vec<Comparison>> {
        let (mut operands, mut signs) = (vec![self.list()?], Vec::new());
        let mut has_dots = false;
        while let Some(sign) = self.tokens.get(self.at).and_then(sign_of) {
            // In `x ≤ N, y ≤ M`, the comma starts another chain. So a list may only follow a constant.
            let may_be_a_list = matches!(&operands[..], [first] if first[0].mentions().next().is_none());
            let operand = self.attempt(|parser| {
                parser.at += 1;
                if parser.skip(Kind::Dots).is_some() {
                    has_dots = true;
                    parser.at += usize::from(parser.tokens.get(parser.at).and_then(sign_of).is_some());
                }
                if may_be_a_list { parser.list() } else { parser.expression().map(|only| vec![only]) }
            });
            let Some(operand) = operand else { break };
            operands.push(operand);
            signs.push(sign);
        }
        if !has_dots {
            remove_second_copy(&mut operands, &mut signs);
        }
        let of_sequence = has_dots.then(|| collapse_sequence(&mut operands, &mut signs)).flatten().unwrap_or_default();
        (!signs.is_empty() || !of_sequence.is_empty()).then(|| [comparisons(&operands, &signs), of_sequence].concat())
    }

    /// Parses an expression, or several names with commas between them.
    fn list(&mut self) -> Option<Vec<Expression>> {
        let is_a_name = |expression: &Expression| matches!(expression.pieces[..], [Piece::Name(_) | Piece::Size(_)]);
        let (mut list, mut has_dots) = (vec![self.expression()?], false);
        while is_a_name(&list[0])
            && let Some(next) = self.attempt(|parser| {
                parser.symbol(',')?;
                has_dots |= parser.skip(Kind::Dots).is_some();
                parser.symbol(',');
                parser.expression().filter(is_a_name)
            })
        {
            list.push(next);
        }
        // `a_1, ..., a_n` means all of `a`.
        if has_dots && list.len() > 1 {
            list = list.iter().map(|element| with_subscript(element, "")).collect();
            list.dedup();
        }
        Some(list)
    }

    fn expression(&mut self) -> Option<Expression> {
        let mut sum = self.product()?;
        loop {
            // `a_1 + a_2 + ... + a_n` is the sum of `a`.
            if let Some(last) = self.attempt(|parser| {
                parser.symbol('+').and_then(|()| parser.skip(Kind::Dots))?;
                parser.symbol('+').and_then(|()| parser.product())
            }) {
                let whole = with_subscript(&last, "");
                let is_of_the_list = |mention: &Mention| whole.mentions().any(|list| list.base == mention.base);
                if last.pieces.len() > 1 || !sum.mentions().all(is_of_the_list) {
                    return None;
                }
                sum = whole.summed();
            }
            sum = if let Some(term) = self.attempt(|parser| parser.symbol('+').and_then(|()| parser.product())) {
                sum.joined(" + ", term, i128::checked_add)
            } else if let Some(term) = self.attempt(|parser| parser.symbol('-').and_then(|()| parser.product())) {
                sum.joined(" - ", term, i128::checked_sub)
            } else {
                return Some(sum);
            };
        }
    }

    fn product(&mut self) -> Option<Expression> {
        let mut product = self.power()?;
        loop {
            product = if let Some(factor) = self.attempt(|parser| parser.times_sign().and_then(|()| parser.power())) {
                product.joined("*", factor, i128::checked_mul)
            } else if let Some(divisor) = self.attempt(|parser| parser.symbol('/').and_then(|()| parser.power())) {
                product.joined("/", divisor, i128::checked_div)
            } else if let Some(divisor) = self.attempt(|parser| parser.word("mod").and_then(|()| parser.power())) {
                product.modulo(divisor)
            } else {
                return Some(product);
            };
        }
    }

    /// Skips a multiplication sign. It may be left out, as in `2N` and `N(N-1)`, or be the letter in `2 x 10^5`.
    fn times_sign(&mut self) -> Option<()> {
        let (previous, next) = (&self.tokens[self.at - 1], self.tokens.get(self.at)?);
        let is_ten = |token: &Token| matches!(&token.kind, Kind::Number(digits) if digits == "10");
        let is_between_numbers =
            matches!(previous.kind, Kind::Number(_)) && self.tokens.get(self.at + 1).is_some_and(is_ten);
        if next.symbol() == Some('*') || (next.word() == "x" && is_between_numbers) {
            self.at += 1;
            return Some(());
        }
        let starts_a_factor = next.word().len() == 1 || next.symbol() == Some('(');
        (starts_a_factor && previous.span.end == next.span.start).then_some(())
    }

    fn power(&mut self) -> Option<Expression> {
        if let Some(negated) = self.attempt(|parser| parser.symbol('-').and_then(|()| parser.power())) {
            return Some(negated.negated());
        }
        let base = self.attempt(Self::atom)?;
        Some(match self.attempt(|parser| parser.symbol('^').and_then(|()| parser.atom())) {
            Some(exponent) => base.joined("^", exponent, |base, exponent| base.checked_pow(exponent.try_into().ok()?)),
            None => base,
        })
    }

    fn atom(&mut self) -> Option<Expression> {
        let token = self.tokens.get(self.at)?;
        self.at += 1;
        match &token.kind {
            Kind::Number(digits) => {
                let with_exponent = digits.parse::<f64>().ok().filter(|real| digits.contains('e') && *real < 1e19);
                let value = digits.parse().ok().or(with_exponent.map(|real| real as i128));
                Some(Expression { pieces: vec![Piece::Text(digits.clone())], value })
            }
            Kind::Symbol(opening @ ('(' | '{')) => {
                let inner = self.expression()?;
                self.symbol(if *opening == '(' { ')' } else { '}' })?;
                Some(inner.in_brackets())
            }
            Kind::Symbol('|') => {
                let inner = self.expression()?;
                self.symbol('|')?;
                Some(match &inner.pieces[..] {
                    [Piece::Name(mention)] => Expression::of(Piece::Size(mention.clone())),
                    _ => Expression { value: None, ..inner.between("abs(", ")") },
                })
            }
            Kind::Latin(Mention { base, .. }) if ["min", "max", "gcd"].contains(&base.as_str()) => {
                self.symbol('(').or_else(|| self.symbol('{'))?;
                let mut arguments = self.expression()?;
                while self.symbol(',').is_some() {
                    arguments = arguments.joined(", ", self.expression()?, |_, _| None);
                }
                self.symbol(')').or_else(|| self.symbol('}'))?;
                Some(arguments.between(&format!("{base}("), ")"))
            }
            Kind::Latin(Mention { base, .. }) if base == "sum" => {
                self.word("of");
                Some(self.product()?.summed())
            }
            Kind::Quoted(text) => Some(Expression::of(Piece::Text(Quantity::word(text).text().to_owned()))),
            Kind::Latin(mention) => Some(Expression::of(Piece::Name(mention.clone()))),
            _ => None,
        }
    }
}

pub fn with_subscript(expression: &Expression, subscript: &str) -> Expression {
    let changed = |mention: &Mention| Mention { subscript: subscript.to_owned(), ..mention.clone() };
    match &expression.pieces[..] {
        [Piece::Name(mention)] => Expression::of(Piece::Name(changed(mention))),
        [Piece::Size(mention)] => Expression::of(Piece::Size(changed(mention))),
        _ => expression.clone(),
    }
}

/// MathJax gives a formula twice, so that `1≤n≤5` is copied as `1≤n≤51≤n≤5`. This keeps the first operand and the
/// second half, since the number in the middle is two numbers run together.
fn remove_second_copy(operands: &mut Vec<Vec<Expression>>, signs: &mut Vec<(Sign, bool)>) {
    let half = signs.len() / 2;
    let initial = |at: usize| operands[at][0].mentions().next().and_then(|name| name.base.chars().next());
    if half > 1 && signs[..half] == signs[half..] && initial(1).is_some() && initial(1) == initial(half + 1) {
        operands.drain(1..=half);
        signs.truncate(half);
    }
}

/// Rewrites `1 ≤ a_1 < a_2 < ... < a_n ≤ 9` as `1 ≤ a ≤ 9`. Returns the comparison between neighbours, and an
/// equation such as `a_n = 9` for each end that has one.
fn collapse_sequence(operands: &mut Vec<Vec<Expression>>, signs: &mut Vec<(Sign, bool)>) -> Option<Vec<Comparison>> {
    let whole: Vec<Expression> = operands.iter().map(|operand| with_subscript(&operand[0], "")).collect();
    let first = whole.windows(2).position(|pair| pair[0] == pair[1])?;
    let last = whole.iter().rposition(|operand| *operand == whole[first])?;
    let (sign, is_swapped) = signs[first];
    let mut of_sequence = Vec::new();
    for (end, other) in [(first, first.wrapping_sub(1)), (last, last + 1)] {
        if let Some(between @ (Sign::Equal, _)) = signs.get_mut(end.min(other)).filter(|_| other < operands.len()) {
            of_sequence.push(Comparison::new(operands[end][0].clone(), Sign::Equal, operands[other][0].clone()));
            *between = (Sign::AtMost, is_swapped);
        }
    }
    operands.splice(first..=last, [vec![whole[first].clone()]]);
    signs.drain(first..last);
    let [left, right] =
        if is_swapped { ["i+1", "i"] } else { ["i", "i+1"] }.map(|row| with_subscript(&whole[first], row));
    of_sequence.insert(0, Comparison::new(left, sign, right));
    Some(of_sequence)
}

/// Lists the comparisons between neighbours, and those between each operand and the two ends of the chain.
fn comparisons(operands: &[Vec<Expression>], signs: &[(Sign, bool)]) -> Vec<Comparison> {
    let mut all = Vec::new();
    for last in 1..operands.len() {
        for first in (0..last).rev().filter(|&first| first + 1 == last || first == 0 || last == signs.len()) {
            let (between, is_implied) = (&signs[first..last], first + 1 < last);
            let is_swapped = between[0].1;
            let is_ordered =
                |(sign, swapped): &(Sign, bool)| matches!(sign, Sign::Less | Sign::AtMost) && *swapped == is_swapped;
            // `1 ≤ i ≤ N` numbers the rows, and is not meant to say how small N can be.
            let is_a_row = |operand: &Vec<Expression>| operand[0].mentions().any(|name| name.base == "i");
            if is_implied && (!between.iter().all(is_ordered) || operands[first + 1..last].iter().any(is_a_row)) {
                continue;
            }
            let sign = if between.iter().any(|(sign, _)| *sign == Sign::Less) { Sign::Less } else { between[0].0 };
            let (lefts, rights) =
                if is_swapped { (&operands[last], &operands[first]) } else { (&operands[first], &operands[last]) };
            for left in lefts {
                let compare = |right| Comparison { left: left.clone(), sign, right, is_implied };
                all.extend(rights.iter().cloned().map(compare));
            }
        }
    }
    all
}
