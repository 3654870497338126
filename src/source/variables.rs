//! Finds a source's variables, and where each can be used.

use std::collections::HashSet;
use std::ops::Range;

use super::{Node, Role, Source, Start};

const WHOLE_TYPES: [&str; 12] =
    ["int", "long", "short", "unsigned", "signed", "ll", "ull", "i64", "int64_t", "size_t", "Int", "Long"];
const REAL_TYPES: [&str; 4] = ["double", "float", "Double", "ld"];

/// What one declaration says of a variable.
pub(super) struct Declared<'a> {
    pub name: Node<'a>,
    /// It is empty if the source does not say.
    pub declared_type: String,
    /// How many pairs of square brackets follow the name of an array in C.
    pub dimensions: usize,
    pub has_value: bool,
}

pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub declared_type: String,
    pub dimensions: usize,
    pub has_value: bool,
    /// Whether it belongs to the whole source or to a class.
    pub is_global: bool,
    pub declared_at: usize,
    /// Whether the source indexes it or calls its methods, as it would not those of a number.
    pub is_a_collection: bool,
    /// Where it can be used.
    scope: Range<usize>,
    /// Whether a static method cannot use it.
    needs_an_object: bool,
}

pub(super) struct Variables<'a>(Vec<Variable<'a>>);

impl Source {
    pub(super) fn variables(&self) -> Variables<'_> {
        let nodes = || self.root().into_iter().flat_map(|root| root.descendants(|_| false));
        let indexed = nodes().filter(|node| matches!(node.role(), Role::Index | Role::Member));
        let mut collections: HashSet<&str> = indexed.filter_map(|node| Some(node.children().first()?.text())).collect();
        collections.extend(self.text.split("len(").skip(1).filter_map(|rest| rest.split(')').next()));
        let is_by_function = self.syntax.start == Start::TopLevel;
        let is_a_scope = |node: &Node<'_>| match node.role() {
            Role::Function | Role::Lambda => true,
            Role::Block | Role::Loop | Role::If => !is_by_function,
            _ => {
                node.depth == 0
                    || ["comprehension", "generator_expression", "constructor_declaration"]
                        .iter()
                        .any(|it| node.kind().ends_with(it))
            }
        };
        let mut all = Vec::new();
        for node in nodes() {
            for Declared { name, declared_type, dimensions, has_value } in (self.syntax.declared_by)(node) {
                let Some(scope) = std::iter::once(node).chain(node.ancestors()).find(is_a_scope) else { continue };
                let is_global = scope.depth == 0 || scope.holds_members();
                if name.role() != Role::Name || (is_global && node.kind().contains("parameter")) {
                    continue;
                }
                let start = match () {
                    _ if scope.holds_members() || (is_by_function && scope.role() == Role::Other && !is_global) => {
                        scope.span().start
                    }
                    _ if scope.role() == Role::Loop && node.span() == scope.span() => {
                        scope.body().unwrap_or(name).span().start
                    }
                    _ => name.parent().filter(|it| it.role() == Role::Initialisation).unwrap_or(name).span().end,
                };
                all.push(Variable {
                    name: name.text(),
                    is_a_collection: dimensions > 0 || collections.contains(name.text()),
                    declared_type,
                    dimensions,
                    has_value: has_value || is_global,
                    is_global,
                    declared_at: name.span().start,
                    scope: start..scope.span().end,
                    needs_an_object: node.kind() == "field_declaration" && !is_static(node),
                });
            }
        }
        Variables(all)
    }
}

fn is_static(member: Node<'_>) -> bool {
    member.children().first().is_some_and(|modifiers| modifiers.text().contains("static"))
}

impl<'a> Variables<'a> {
    /// Returns those that code at this node can use, with the one that was declared last first.
    pub fn visible_at(&self, node: Node<'_>) -> Vec<&Variable<'a>> {
        let function = node.ancestors().find(|it| it.role() == Role::Function);
        let sees_later_globals = function.is_some() && node.source.syntax.start == Start::TopLevel;
        let is_visible = |it: &&Variable<'a>| {
            (it.scope.contains(&node.span().start) || (it.is_global && sees_later_globals))
                && !(it.needs_an_object && function.is_none_or(is_static))
        };
        let mut visible: Vec<_> = self.0.iter().filter(is_visible).collect();
        visible.sort_by_key(|it| (it.is_global, usize::MAX - it.declared_at));
        let mut names = HashSet::new();
        visible.retain(|it| names.insert(it.name));
        visible
    }
}

impl Variable<'_> {
    /// Whether one can stand in for the other without a compile error, as far as that can be told.
    pub fn is_like(&self, other: &Self) -> bool {
        self.declared_type == other.declared_type
            && self.dimensions == other.dimensions
            && (!self.declared_type.is_empty() || self.is_a_collection == other.is_a_collection)
    }

    /// Whether it gives a number after so many indices.
    pub fn is_a_number_after(&self, indices: usize) -> bool {
        let declared = &self.declared_type;
        let depth = self.dimensions + declared.matches(['[', '*', '<']).count() + declared.matches("Array").count();
        let mut words = declared.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        depth == indices
            && words.all(|word| {
                WHOLE_TYPES.contains(&word) || REAL_TYPES.contains(&word) || ["vector", "std"].contains(&word)
            })
    }
}
