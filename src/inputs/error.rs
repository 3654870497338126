//! Defines the errors in the text of an input format or of its constraints.

use super::schema::{Property, Schema, TableRule, TableRuleKind};
use crate::base::text::list;

#[derive(Clone, Debug)]
pub struct FormatError {
    pub origin: FormatPlace,
    pub message: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormatPlace {
    /// A byte offset in the format.
    Format(usize),
    /// The index of a constraint, and a byte offset in it.
    Constraint(usize, usize),
}

/// Builds an error that names the constraints responsible for a failure. Each constraint is dropped in turn, and is
/// named only if `fails` stops being true without it. The message starts with `what`, such as "nothing satisfies".
pub fn conflict(schema: &Schema, what: &str, fails: impl Fn(&Schema) -> bool) -> FormatError {
    let mut reduced = schema.clone();
    let mut needed = Vec::new();
    for index in 0..schema.constraints.len() {
        match reduced.without(index) {
            candidate if fails(&candidate) => reduced = candidate,
            _ => needed.push(index),
        }
    }
    let quoted = list(needed.iter().map(|&index| format!("`{}`", schema.constraints[index])));
    let (origin, culprits) = match needed[..] {
        [] => (FormatPlace::Format(0), "this format".to_owned()),
        [only] => (FormatPlace::Constraint(only, 0), quoted),
        [.., last] => (FormatPlace::Constraint(last, 0), format!("all of {quoted}")),
    };
    let is_a_tree =
        |table_rule: &&TableRule| matches!(table_rule.form, TableRuleKind::Graph { property: Property::Tree, .. });
    let table_rules = schema.scopes.iter().flat_map(|scope| &scope.table_rules);
    let has_a_tree = table_rules.filter(is_a_tree).any(|tree| needed.contains(&tree.source));
    let reminder = if has_a_tree { "; a tree of N vertices has N-1 edges" } else { "" };
    FormatError {
        origin,
        message: format!("{what} {culprits}"),
        help: format!("correct or loosen {}{reminder}", if needed.len() > 1 { "one of them" } else { "it" }),
    }
}
