//! Adds chained comparisons, such as `1 <= l <= r <= N`, and set memberships to the schema. Most become rules, and a
//! few become table rules.

use super::names::Names;
use super::terms::TermResolver;
use crate::inputs::expr::{Condition, Relation};
use crate::inputs::schema::{Field, Rule, Schema, ScopeId, TableRule, TableRuleKind};
use crate::inputs::syntax::{Chain, Node, Parsed, Sign, Term, fail_at};

pub struct Constraint<'a> {
    pub schema: &'a mut Schema,
    pub names: &'a Names,
    /// The index of the constraint, by which error messages quote it.
    pub source: usize,
}

impl Constraint<'_> {
    /// Adds alternatives joined by `or`, each of which is a list of chains joined by `and`. If there is only one
    /// alternative, each comparison is added separately.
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
            self.add_transitive_hints(chain);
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

    fn add_any(&mut self, alternatives: &[Vec<(&Node, Sign, &Node)>]) -> Parsed<()> {
        let nodes = alternatives.iter().flatten().flat_map(|&(left, _, right)| [left, right]);
        let mut terms = TermResolver::new(self.schema, self.names, nodes);
        let resolved = alternatives
            .iter()
            .map(|pairs| pairs.iter().map(|&(left, sign, right)| terms.comparison(left, sign, right)).collect());
        let any = Condition::Any(resolved.collect::<Parsed<_>>()?);
        let condition = terms.finish(any, alternatives[0][0].0.at)?;
        self.add_rule(condition);
        Ok(())
    }

    fn comparison(&mut self, left: &Node, sign: Sign, right: &Node) -> Parsed<Condition> {
        let mut terms = TermResolver::new(self.schema, self.names, [left, right]);
        let condition = terms.comparison(left, sign, right)?;
        terms.finish(condition, left.at)
    }

    /// Rejects `1 ≤ |S|` where `S` is not a string. Problem statements write this only of strings, so the user has
    /// probably forgotten the alphabet.
    fn refuse_length_of_number(&self, left: &Node, right: &Node) -> Parsed<()> {
        let (Term::Number { units: 1.., .. }, Term::Call(function, arguments)) = (&left.term, &right.term) else {
            return Ok(());
        };
        let is_not_a_string = |name: &str| matches!(self.names.find(name), Some((Field::Value(_), _)));
        match arguments[0].name().filter(|name| function == "|" && is_not_a_string(name)) {
            Some(name) => fail_at(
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

    pub fn add_table_rule(&mut self, scope: ScopeId, form: TableRuleKind) {
        self.schema.scopes[scope].table_rules.push(TableRule { form, source: self.source });
    }

    /// Recognises comparisons such as `A_i != A_j`, `A_i < A_{i+1}` and `A_ij == A_ji`, by which problem statements say
    /// distinct, sorted and symmetric, and adds them as table rules. Returns false for any other comparison.
    fn add_comparison_of_rows(&mut self, left: &Node, sign: Sign, right: &Node) -> bool {
        let find =
            |node: &Node| self.names.find(node.name()?).map(|(field, subscript)| (field, subscript.replace(',', "")));
        // Both sides must be the same name. `first` and `second` are their subscripts.
        let Some(((key, first), (_, second))) = find(left).zip(find(right)).filter(|(a, b)| a.0 == b.0) else {
            return false;
        };
        let scope = self.schema.containing_scope(&key);
        let is_later_row_first = match (first.as_str(), second.as_str(), sign) {
            _ if scope == 0 => return false,
            ("i", "j", Sign::Differs) | ("j", "i", Sign::Differs) => {
                self.add_table_rule(scope, TableRuleKind::Distinct(vec![key]));
                return true;
            }
            ("ij", "ji", Sign::Equal) | ("ji", "ij", Sign::Equal) => return self.add_symmetry(&key),
            (.., Sign::Equal | Sign::Differs) => return false,
            ("i", "i+1", _) | ("i-1", "i", _) => false,
            ("i+1", "i", _) | ("i", "i-1", _) => true,
            _ => return false,
        };
        if matches!(sign, Sign::Less | Sign::Greater) {
            self.add_table_rule(scope, TableRuleKind::Distinct(vec![key.clone()]));
        }
        let is_left_larger = matches!(sign, Sign::Greater | Sign::AtLeast);
        self.add_table_rule(scope, TableRuleKind::Sorted { key, descending: is_later_row_first != is_left_larger });
        true
    }

    /// Adds hints that compare the terms of a chain that are not adjacent. With `1 <= l <= r <= N`, that bounds `l` by
    /// `N` even in a query that has no `r`.
    fn add_transitive_hints(&mut self, chain: &Chain) {
        for last in 2..chain.operands.len() {
            for first in 0..last - 1 {
                let signs = &chain.signs[first..last];
                let is_ascending = signs.iter().all(|sign| matches!(sign, Sign::Less | Sign::AtMost | Sign::Equal));
                let is_descending =
                    signs.iter().all(|sign| matches!(sign, Sign::Greater | Sign::AtLeast | Sign::Equal));
                let sign = match (is_ascending, is_descending) {
                    (true, _) => Sign::AtMost,
                    (_, true) => Sign::AtLeast,
                    _ => continue,
                };
                let operands = vec![chain.operands[first].clone(), chain.operands[last].clone()];
                let ends = Chain { operands, signs: vec![sign] };
                for (left, sign, right) in ends.pairs() {
                    let hint =
                        self.comparison(left, sign, right).map(|condition| Rule::new(condition, Some(self.source)));
                    self.schema.hints.extend(hint);
                }
            }
        }
    }
}
