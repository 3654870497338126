//! Turns comparisons and set memberships into rules.

use super::names::Names;
use super::terms::TermResolver;
use crate::inputs::expr::{Condition, Relation};
use crate::inputs::schema::{Field, Form, Rule, Schema, ScopeId, Shape};
use crate::inputs::syntax::{Chain, Node, Parsed, Sign, Term, mistake};

/// The context for adding one constraint to the schema.
pub struct Constraint<'a> {
    pub schema: &'a mut Schema,
    pub names: &'a Names,
    /// The index of the constraint, by which error messages quote it.
    pub source: usize,
}

impl Constraint<'_> {
    pub fn add_chains(&mut self, alternatives: &[Vec<Chain>]) -> Parsed<()> {
        let [chains] = alternatives else {
            return self.add_any(
                &alternatives.iter().map(|chains| chains.iter().flat_map(Chain::pairs).collect()).collect::<Vec<_>>(),
            );
        };
        for chain in chains {
            for (left, sign, right) in chain.pairs() {
                self.refuse_length_of_number(left, right)?;
                if !self.add_comparison_of_rows(left, sign, right) {
                    let condition = self.comparison(left, sign, right)?;
                    self.add_rule(condition);
                }
            }
            self.add_far_ends(chain);
        }
        Ok(())
    }

    pub fn add_set(&mut self, names: &[Node], members: &[Node]) -> Parsed<()> {
        // A set of words needs no rule, because it has already become the name's kind.
        if members.iter().any(|member| matches!(member.term, Term::Quoted(_))) {
            return Ok(());
        }
        names.iter().try_for_each(|name| {
            self.add_any(&members.iter().map(|member| vec![(name, Sign::Equal, member)]).collect::<Vec<_>>())
        })
    }

    /// Adds a rule that holds if all the comparisons of at least one of `ways` hold.
    fn add_any(&mut self, ways: &[Vec<(&Node, Sign, &Node)>]) -> Parsed<()> {
        let mut terms = TermResolver::new(
            self.schema,
            self.names,
            ways.iter().flatten().flat_map(|&(left, _, right)| [left, right]),
        );
        let resolved = ways
            .iter()
            .map(|pairs| pairs.iter().map(|&(left, sign, right)| terms.comparison(left, sign, right)).collect());
        let any = Condition::Any(resolved.collect::<Parsed<_>>()?);
        let condition = terms.finish(any, ways[0][0].0.at)?;
        self.add_rule(condition);
        Ok(())
    }

    fn comparison(&mut self, left: &Node, sign: Sign, right: &Node) -> Parsed<Condition> {
        let mut terms = TermResolver::new(self.schema, self.names, [left, right]);
        let condition = terms.comparison(left, sign, right)?;
        terms.finish(condition, left.at)
    }

    /// Rejects `1 ≤ |S|` where `S` is a number. Statements write this only of strings, so the user has probably
    /// forgotten the alphabet.
    fn refuse_length_of_number(&self, left: &Node, right: &Node) -> Parsed<()> {
        let (Term::Number { units: 1.., .. }, Term::Call(function, arguments)) = (&left.term, &right.term) else {
            return Ok(());
        };
        match arguments[0]
            .name()
            .filter(|name| function == "|" && matches!(self.names.find(name), Some((Field::Value(_), _))))
        {
            Some(name) => mistake(
                right.at,
                format!("`{name}` has no alphabet, so it is a number"),
                format!("add \"{name} in [a-z]\"; or, for a number, write abs({name})"),
            ),
            None => Ok(()),
        }
    }

    pub fn add_rule(&mut self, condition: Condition) {
        // `len(S) == M` resolves to `M == M` once `M` is the string's count, and then needs no rule.
        if !matches!(&condition, Condition::Compare(left, Relation::Equal, right) if left == right) {
            self.schema.add_rule(Rule::new(condition, Some(self.source)));
        }
    }

    pub fn add_shape(&mut self, scope: ScopeId, form: Form) {
        self.schema.scopes[scope].shapes.push(Shape { form, source: self.source });
    }

    /// Recognizes comparisons such as `A_i != A_j` and `A_i < A_{i+1}`, by which statements say distinct and sorted,
    /// and adds them as shapes. Returns false for any other comparison.
    fn add_comparison_of_rows(&mut self, left: &Node, sign: Sign, right: &Node) -> bool {
        let find =
            |node: &Node| self.names.find(node.name()?).map(|(field, subscript)| (field, subscript.replace(',', "")));
        let Some(((key, first), (_, second))) = find(left).zip(find(right)).filter(|(a, b)| a.0 == b.0) else {
            return false;
        };
        let scope = self.schema.holder_of(&key);
        let is_backwards = match (first.as_str(), second.as_str(), sign) {
            _ if scope == 0 => return false,
            ("i", "j", Sign::Differs) | ("j", "i", Sign::Differs) => {
                self.add_shape(scope, Form::Distinct(vec![key]));
                return true;
            }
            ("ij", "ji", Sign::Equal) | ("ji", "ij", Sign::Equal) => return self.add_symmetry(&key),
            (.., Sign::Equal | Sign::Differs) => return false,
            ("i", "i+1", _) | ("i-1", "i", _) => false,
            ("i+1", "i", _) | ("i", "i-1", _) => true,
            _ => return false,
        };
        if matches!(sign, Sign::Less | Sign::Greater) {
            self.add_shape(scope, Form::Distinct(vec![key.clone()]));
        }
        self.add_shape(
            scope,
            Form::Sorted { key, falling: is_backwards != matches!(sign, Sign::Greater | Sign::AtLeast) },
        );
        true
    }

    /// Adds hints that compare the terms of a chain that are not adjacent. With `1 <= l <= r <= N`, this bounds `l` by
    /// `N` even in a query that has no `r`.
    fn add_far_ends(&mut self, chain: &Chain) {
        for last in 2..chain.places.len() {
            for first in 0..last - 1 {
                let avoids = |others: [Sign; 3]| !chain.signs[first..last].iter().any(|sign| others.contains(sign));
                let sign = match (
                    avoids([Sign::Greater, Sign::AtLeast, Sign::Differs]),
                    avoids([Sign::Less, Sign::AtMost, Sign::Differs]),
                ) {
                    (true, _) => Sign::AtMost,
                    (_, true) => Sign::AtLeast,
                    _ => continue,
                };
                let ends =
                    Chain { places: vec![chain.places[first].clone(), chain.places[last].clone()], signs: vec![sign] };
                for (left, sign, right) in ends.pairs() {
                    let hint =
                        self.comparison(left, sign, right).map(|condition| Rule::new(condition, Some(self.source)));
                    self.schema.hints.extend(hint);
                }
            }
        }
    }
}
