//! Works out what each variable of a format stands for, such as the end of an edge or a cell of a grid.

use crate::inputs::brackets::Brackets;
use crate::inputs::expr::SlotId;
use crate::inputs::plan::Plan;
use crate::inputs::schema::{Kind, Layout, Schema, ScopeId};

/// A number that starts a row and has at most this many values is taken to be the type of a query.
const MAX_QUERY_TYPES: i128 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Cases,
    /// Counts rows or vertices, or is the length of a string.
    Size,
    /// Has one value in the input, or one in each test case.
    Single,
    /// Two single values with the same bound, such as the start and the goal of a route.
    Source,
    Target,
    /// Has many numbers.
    Number,
    QueryType,
    Letter,
    Bracket,
    Cell,
    Parent,
    /// Two columns of vertices or positions. `is_declared` means that a constraint such as `tree` names them.
    EdgeStart {
        end: SlotId,
        is_declared: bool,
    },
    EdgeEnd {
        is_declared: bool,
    },
}

impl Role {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Cases | Self::Size)
    }
}

/// Returns the role of each slot. That of a derived slot has no meaning.
pub fn of(schema: &Schema, plan: &Plan) -> Vec<Role> {
    let mut roles: Vec<Role> = (0..schema.slots.len()).map(|slot| role_by_itself(schema, plan, slot)).collect();
    for (id, scope) in schema.scopes.iter().enumerate() {
        if let Some([start, end]) = scope.edge_ends() {
            (roles[start], roles[end]) =
                (Role::EdgeStart { end, is_declared: true }, Role::EdgeEnd { is_declared: true });
        }
        for (&start, &end) in scope.stored.iter().zip(scope.stored.iter().skip(1)) {
            let bound = stored_bound(schema, start).filter(|&bound| Some(bound) == stored_bound(schema, end));
            match (roles[start], roles[end], bound) {
                _ if schema.slots[start].guard != schema.slots[end].guard => {}
                (Role::Single, Role::Single, Some(_)) => (roles[start], roles[end]) = (Role::Source, Role::Target),
                (Role::Number, Role::Number, Some(bound)) if schema.slots[bound].scope != id => {
                    roles[start] = Role::EdgeStart { end, is_declared: false };
                    (roles[end], roles[bound]) = (Role::EdgeEnd { is_declared: false }, Role::Size);
                }
                _ => {}
            }
        }
    }
    roles
}

fn role_by_itself(schema: &Schema, plan: &Plan, slot: SlotId) -> Role {
    let id = schema.slots[slot].scope;
    let scope = &schema.scopes[id];
    let counts = |inner: &ScopeId| schema.scopes[*inner].count.slots().contains(&slot);
    let starts_a_query =
        scope.stored.len() > 1 && scope.stored[0] == slot && plan.ranges[slot].width() < MAX_QUERY_TYPES;
    let counts_cases =
        id == 0 && matches!(scope.children[..], [only] if counts(&only) && is_a_case(schema, plan, only));
    match &schema.slots[slot].kind {
        _ if counts_cases => Role::Cases,
        _ if plan.is_size[slot] => Role::Size,
        _ if schema.grid_of(id).is_some() => Role::Cell,
        Kind::Character(alphabet) if Brackets::of(alphabet).is_some() => Role::Bracket,
        Kind::Character(_) => Role::Letter,
        _ if id == 0 || is_a_case(schema, plan, id) && has_a_printed_size(schema, plan, id) => Role::Single,
        Kind::ChoiceIndex(_) | Kind::Word(_) => Role::QueryType,
        _ if schema.parents(slot).is_some() => Role::Parent,
        _ if starts_a_query => Role::QueryType,
        Kind::Number { .. } => Role::Number,
    }
}

/// Returns true if each row of a scope has a size of its own, as a test case does.
fn is_a_case(schema: &Schema, plan: &Plan, id: ScopeId) -> bool {
    matches!(schema.scopes[id].layout, Layout::Lines(_))
        && schema.scopes[id].stored.iter().any(|&slot| plan.is_size[slot])
}

pub fn has_a_printed_size(schema: &Schema, plan: &Plan, id: ScopeId) -> bool {
    schema.scopes[id].stored.iter().any(|&slot| plan.is_size[slot] && !schema.is_length(slot))
}

/// Returns the variable that bounds a slot from above, as `N` bounds both `l` and `r` in `l <= r <= N`.
fn stored_bound(schema: &Schema, slot: SlotId) -> Option<SlotId> {
    let rules = schema.scope_of(slot).rules.iter().chain(&schema.hints);
    let bounds = rules.filter_map(|rule| rule.condition.as_upper_bound()).filter(|&(low, _)| low == slot);
    let bounds = bounds.filter_map(|(_, bound)| Some(bound.slots()).filter(|slots| slots.len() == 1)?.pop());
    // A variable that is declared earlier has a lower index.
    bounds.filter(|&bound| bound < slot && schema.slots[bound].column.is_some()).min()
}
