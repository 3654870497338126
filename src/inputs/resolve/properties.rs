//! Adds properties such as `distinct(A)` and `tree(u, v, N)` to the schema.

use super::chains::Constraint;
use super::terms::TermResolver;
use crate::inputs::brackets::Brackets;
use crate::inputs::expr::{Condition, Expr, Operator, Relation, SlotId};
use crate::inputs::parents::Parents;
use crate::inputs::schema::{Field, Kind, Property, ScopeId, TableRuleKind};
use crate::inputs::syntax::{Chain, Node, Parsed, Sign, fail_at};

impl Constraint<'_> {
    pub fn add_property(&mut self, name: &str, arguments: &[Node], at: usize) -> Parsed<()> {
        match (name, arguments) {
            // `kinds.rs` has already made this the type of its names.
            ("real", _) => Ok(()),
            ("prime", _) => arguments.iter().try_for_each(|node| self.add_prime(node)),
            ("distinct", _) => self.add_distinct(arguments),
            ("sorted", [node]) => {
                let (scope, key) = self.repeated(node)?;
                self.add_table_rule(scope, TableRuleKind::Sorted { key, descending: false });
                Ok(())
            }
            ("permutation", [node]) => {
                let (scope, slot) = self.repeated_integer(node)?;
                self.add_bounds(slot, 1, self.schema.scopes[scope].count.clone());
                self.add_table_rule(scope, TableRuleKind::Permutation(slot));
                Ok(())
            }
            ("symmetric", [node]) => {
                let field = self.field(node)?;
                if !self.add_symmetry(&field) {
                    return fail_at(node.at, "this is not a grid", "declare it like `repeat N { A[N] }`");
                }
                Ok(())
            }
            ("tree", [from, to, vertices]) => self.add_graph(Property::Tree, [from, to], Some(vertices)),
            ("connected", [from, to, vertices]) => self.add_graph(Property::Connected, [from, to], Some(vertices)),
            ("reachable", [from, to, vertices]) => self.add_graph(Property::Reachable, [from, to], Some(vertices)),
            ("parents", [node, numbers @ ..]) => self.add_parents(node, numbers),
            ("balanced", [node]) => self.add_balanced(node),
            ("simple", [from, to]) => self.add_graph(Property::Simple, [from, to], None),
            ("acyclic", [from, to]) => self.add_graph(Property::Acyclic, [from, to], None),
            ("tree" | "connected" | "reachable", _) => fail_at(
                at,
                format!("`{name}` takes an edge's ends and the number of vertices"),
                format!("write {name}(u, v, N)"),
            ),
            ("simple" | "acyclic", _) => {
                fail_at(at, format!("`{name}` takes an edge's ends"), format!("write {name}(u, v)"))
            }
            ("sorted" | "permutation" | "symmetric" | "balanced", _) => {
                fail_at(at, format!("`{name}` takes one name"), format!("write {name}(A)"))
            }
            _ => fail_at(
                at,
                format!("`{name}` gives a number, which needs a comparison"),
                format!("write it like {name}(...) <= 100"),
            ),
        }
    }

    fn add_prime(&mut self, node: &Node) -> Parsed<()> {
        let mut terms = TermResolver::new(self.schema, self.names, [node]);
        let prime = Condition::Prime(terms.integer(node)?);
        terms.finish(prime, node.at).map(|condition| self.add_rule(condition))
    }

    /// For repeated names, the tuple of their values must differ from row to row. Single values differ from each other.
    fn add_distinct(&mut self, nodes: &[Node]) -> Parsed<()> {
        let keys: Vec<Field> = nodes.iter().map(|node| self.field(node)).collect::<Parsed<_>>()?;
        if keys.len() > 1 && keys.iter().all(|key| self.schema.containing_scope(key) == 0) {
            let differs_from_earlier = |later: usize| Chain {
                operands: vec![nodes[..later].to_vec(), vec![nodes[later].clone()]],
                signs: vec![Sign::Differs],
            };
            return self.add_chains(&[(1..nodes.len()).map(differs_from_earlier).collect()]);
        }
        let (scope, key) = self.repeated(&nodes[0])?;
        let first_scope = self.schema.containing_scope(&keys[0]);
        if let Some(outsider) = keys.iter().position(|key| self.schema.containing_scope(key) != first_scope) {
            let message = "these names are not repeated together";
            return fail_at(nodes[outsider].at, message, "give each a `distinct` of its own");
        }
        self.add_table_rule(scope, TableRuleKind::Distinct(if keys.len() == 1 { vec![key] } else { keys }));
        Ok(())
    }

    /// Returns false if the field does not belong to a grid.
    pub fn add_symmetry(&mut self, field: &Field) -> bool {
        let line = self.schema.slot_of(field).map_or(0, |slot| self.schema.slots[slot].scope);
        let Some(grid) = self.schema.grid_of(line) else { return false };
        self.add_table_rule(grid, TableRuleKind::Symmetric(line));
        true
    }

    fn add_balanced(&mut self, node: &Node) -> Parsed<()> {
        let character = self.schema.slot_of(&self.field(node)?).map(|slot| &self.schema.slots[slot]);
        let string = character.and_then(|character| match &character.kind {
            Kind::Character(alphabet) => Some((character.scope, Brackets::of(alphabet)?)),
            _ => None,
        });
        let Some((string, brackets)) = string else {
            return fail_at(node.at, "this is not a string of brackets", "give its characters, as in \"S in [()]\"");
        };
        if brackets.filler.is_none() {
            let parity = self.schema.scopes[string].count.clone().with(Operator::Remainder, Expr::Constant(2));
            self.add_rule(Condition::Compare(parity, Relation::Equal, Expr::Constant(0)));
        }
        self.add_table_rule(string, TableRuleKind::Balanced(brackets));
        Ok(())
    }

    /// Adds `parents(P, ...)`. The optional `numbers` are the root's mark and the number of the first vertex.
    fn add_parents(&mut self, node: &Node, numbers: &[Node]) -> Parsed<()> {
        let (scope, slot) = self.repeated_integer(node)?;
        let is_in_every_row = self.schema.slots[slot].guard.is_empty();
        let numbers = numbers.iter().map(|node| TermResolver::count(self.schema, self.names, node));
        let (root_mark, first_vertex) = match (is_in_every_row, &numbers.collect::<Parsed<Vec<Expr>>>()?[..]) {
            (true, []) => (None, 1),
            (true, &[Expr::Constant(mark @ (-1 | 0))]) => (Some(mark), 1),
            (true, [Expr::Constant(-1), Expr::Constant(0)]) => (Some(-1), 0),
            _ => {
                let help = "write parents(P) if it starts at vertex 2, parents(P, 0) or parents(P, -1) if that number \
                    marks the root, or parents(P, -1, 0) if vertices count from 0";
                return fail_at(node.at, "this is not a known kind of parent array", help);
            }
        };
        let parents = Parents { slot, root_mark, first_vertex };
        let last_vertex = self.schema.scopes[scope].count.clone().plus(parents.first_listed() - 1);
        self.add_bounds(slot, root_mark.unwrap_or(first_vertex), last_vertex);
        self.add_table_rule(scope, TableRuleKind::Parents(parents));
        Ok(())
    }

    fn add_graph(&mut self, property: Property, ends: [&Node; 2], vertices: Option<&Node>) -> Parsed<()> {
        let ((scope, from), (to_scope, to)) = (self.repeated_integer(ends[0])?, self.repeated_integer(ends[1])?);
        let has_other_ends = self.schema.scopes[scope].edge_ends().is_some_and(|earlier| earlier != [from, to]);
        if scope != to_scope || from == to || has_other_ends {
            let help = "declare it like `repeat M { u v }`, and name them in that order";
            return fail_at(ends[1].at, "these are not the two ends of one edge list", help);
        }
        let count = vertices.map(|node| TermResolver::count(self.schema, self.names, node)).transpose()?;
        if let Some((count, node)) = count.as_ref().zip(vertices) {
            let count_scope = self.schema.innermost_scope_of(&count.slots());
            if count_scope == scope || !self.schema.encloses(count_scope, scope) {
                let message = "the number of vertices is one value for all the edges";
                return fail_at(node.at, message, "read it before the `repeat`");
            }
            [from, to].into_iter().for_each(|end| self.add_bounds(end, 1, count.clone()));
        }
        self.add_table_rule(scope, TableRuleKind::Graph { property, ends: [from, to], vertices: count });
        Ok(())
    }

    fn add_bounds(&mut self, slot: SlotId, least: i128, most: Expr) {
        self.add_rule(Expr::Constant(least).at_most(Expr::Slot(slot)));
        self.add_rule(Expr::Slot(slot).at_most(most));
    }

    fn field(&self, node: &Node) -> Parsed<Field> {
        self.names.require(node.require_name()?, node.at).map(|(field, _)| field)
    }

    /// Returns the scope that repeats a name, and the name's field. A string outside any repeat is treated as an array
    /// of its characters.
    fn repeated(&self, node: &Node) -> Parsed<(ScopeId, Field)> {
        let field = self.field(node)?;
        match (self.schema.containing_scope(&field), &field, self.schema.slot_of(&field)) {
            (0, &Field::Child(string), Some(character)) => Ok((string, Field::Value(character))),
            (0, ..) => fail_at(
                node.at,
                format!("`{}` is one value", node.name().unwrap_or_default()),
                "name an array, or a value in a `repeat`",
            ),
            (scope, ..) => Ok((scope, field)),
        }
    }

    fn repeated_integer(&self, node: &Node) -> Parsed<(ScopeId, SlotId)> {
        match self.repeated(node)? {
            (scope, Field::Value(slot)) if self.schema.slots[slot].kind == Kind::INTEGER => Ok((scope, slot)),
            _ => fail_at(node.at, "this needs integers", "name an array of integers, or an integer in a `repeat`"),
        }
    }
}
