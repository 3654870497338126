//! Proposes that rows of two numbers are the edges of a tree or of another kind of graph.

use super::{Property, Proposer, by_support};
use crate::infer::Boldness::{Cautious, Likely};
use crate::infer::layout::{Count, Role};
use crate::infer::rules::Rule;
use crate::infer::statement::Keyword;
use crate::infer::subjects::Subject;
use crate::inputs::Constraint;

/// With this many edges in the samples, a property is unlikely to hold by chance.
const EDGES_TO_TRUST_CONNECTED: usize = 4;
const EDGES_TO_TRUST_ROOTED: usize = 8;
const EDGES_TO_TRUST_ACYCLIC: usize = 12;

impl Proposer<'_, '_> {
    /// Proposes that the variable at `index` and the one before it are the ends of a graph's edges.
    pub(super) fn graph(&mut self, index: usize) {
        let builder = self.builder;
        let Some((from, to)) = first_two_columns(builder.subjects, index) else { return };
        if builder.is_one_per_case(to) {
            return;
        }
        let edge_count = to.times_seen();
        let of_edges = |property: &str| Constraint::property(property, [from.value(), to.value()]);
        let mut is_a_graph = builder.count_indexed_by(index).is_some() && builder.count_indexed_by(index - 1).is_some();
        for vertices in builder.visible_integers(index - 1).filter(|total| total.is_less_nested_than(to)) {
            let of_graph =
                |property: &str| Constraint::property(property, [from.value(), to.value(), vertices.value()]);
            let has_one_edge_less = to.variable.counts.last() == Count::of(vertices.variable.id).plus(-1).as_ref();
            let tree = Property::unlikely_by_chance(Rule::Tree, of_graph("tree"));
            if has_one_edge_less && self.propose(tree.or_if_the_statement_says(Keyword::Tree, to)) {
                self.in_distinct_pairs.extend([index - 1, index]);
                self.differ_from_the_previous.push(index);
                return self.rooted_tree([to, from]);
            }
            let kept_up_to = if edge_count >= EDGES_TO_TRUST_CONNECTED { Likely } else { Cautious };
            let reachable = Property::new(Rule::Reachable, of_graph("reachable"), None)
                .or_if_the_statement_says(Keyword::Reachable, to);
            let connected = Property::new(Rule::Connected, of_graph("connected"), kept_up_to)
                .or_if_the_statement_says(Keyword::Connected, to);
            if builder.statement_has(Keyword::Directed) && self.propose(reachable) || self.propose(connected) {
                is_a_graph = true;
                break;
            }
        }
        let kept_up_to = if is_a_graph { Likely } else { Cautious };
        let simple = Property::new(Rule::SimpleGraph, of_edges("simple"), kept_up_to);
        let distinct = Property::new(Rule::DistinctPairs, of_edges("distinct"), kept_up_to);
        let may_repeat = builder.statement_has(Keyword::RepeatedEdges);
        let is_simple = is_a_graph && !may_repeat && self.propose(simple.or_if_the_statement_says(Keyword::Simple, to));
        if is_simple || (!may_repeat && self.propose(distinct.or_if_the_statement_says(Keyword::Distinct, to))) {
            self.in_distinct_pairs.extend([index - 1, index]);
        }
        let acyclic = Property::new(Rule::Acyclic, of_edges("acyclic"), by_support(edge_count, EDGES_TO_TRUST_ACYCLIC));
        let is_acyclic = is_a_graph && self.propose(acyclic.or_if_the_statement_says(Keyword::Acyclic, to));
        if is_simple || is_acyclic {
            self.differ_from_the_previous.push(index);
        }
    }

    /// In a rooted tree, one end of each edge is the child, and no vertex is a child twice.
    fn rooted_tree(&mut self, ends: [&Subject<'_>; 2]) {
        for child in ends {
            let kept_up_to = by_support(child.times_seen(), EDGES_TO_TRUST_ROOTED);
            let distinct = Constraint::property("distinct", [child.value()]);
            let has_one_parent = Property::new(Rule::OneParentEach, distinct, kept_up_to);
            if self.propose(has_one_parent.or_if_the_statement_says(Keyword::Rooted, child)) {
                return;
            }
        }
    }
}

/// Returns the variable at `index` and the one before it, if they are the first two numbers of a repeated line.
fn first_two_columns<'s, 'a>(subjects: &'s [Subject<'a>], index: usize) -> Option<(&'s Subject<'a>, &'s Subject<'a>)> {
    let (from, to) = (&subjects[index.checked_sub(1)?], &subjects[index]);
    let is_a_column = |end: &Subject<'_>| {
        end.is_integer() && end.is_repeated() && end.variable.role == Role::Value && !end.variable.is_count
    };
    let starts_the_line = index < 2 || subjects[index - 2].variable.line != from.variable.line;
    let are_on_one_line = from.variable.line == to.variable.line && !to.variable.is_in_a_choice;
    (is_a_column(from) && is_a_column(to) && starts_the_line && are_on_one_line).then_some((from, to))
}
