//! Makes edge lists that follow a pattern, such as a path. Only the edge that closes a cycle leads to a lower vertex.

use super::patterns::{GraphPattern, Pattern};
use crate::base::Random;
use crate::inputs::range::Range;
use crate::inputs::schema::{Property, Scope};

/// Two vertices, numbered from 0. Trees and simple graphs are built with the lower vertex first.
pub type Edge = (usize, usize);

/// Returns an edge to each vertex but the first from its parent. `parent` is called for the vertices in order.
pub fn tree_with_parents(vertices: usize, mut parent: impl FnMut(usize) -> usize) -> Vec<Edge> {
    (1..vertices).map(|vertex| (parent(vertex), vertex)).collect()
}

/// Returns the tree that a pattern is built on.
pub fn tree(pattern: GraphPattern, vertices: usize) -> Vec<Edge> {
    let spine = vertices.div_ceil(2);
    tree_with_parents(vertices, |vertex| match pattern {
        GraphPattern::Star => 0,
        GraphPattern::Hub => usize::from(vertex > 1),
        GraphPattern::BinaryTree => (vertex - 1) / 2,
        GraphPattern::Caterpillar if vertex >= spine => vertex - spine,
        GraphPattern::Broom if vertex >= spine => spine - 1,
        // The layers are 0, then 1 and 2, then 3 and 4, and so on.
        GraphPattern::Layers => ((vertex - 1) / 2 * 2).saturating_sub(1),
        _ => vertex - 1,
    })
}

/// Makes `count` edges between the numbers in `vertices`, or returns `None` if there is no such graph. `scope` is the
/// repeated block that lists the edges, which says whether they must be simple, acyclic and so on.
pub fn edges(
    kind: GraphPattern,
    pattern: Pattern,
    scope: &Scope,
    vertices: Range,
    count: usize,
    random: &mut Random,
) -> Option<Vec<[i128; 2]>> {
    // Three of the patterns need as many other edges as their tree has.
    let leaves_room = matches!(kind, GraphPattern::Chain | GraphPattern::Layers | GraphPattern::Hub)
        && scope.vertex_count().is_none();
    let tree_edges = if leaves_room { count.div_ceil(2) + 1 } else { count }.min(count);
    let vertex_count = usize::try_from(vertices.width().min(tree_edges as i128)).ok()? + 1;
    let mut edges = tree(kind, vertex_count);
    let others = match kind {
        GraphPattern::Hub if vertex_count > 1 && !scope.has(Property::Simple) => vec![(0, 1); count - edges.len()],
        _ => other_edges(kind, &edges, !scope.has(Property::Acyclic), count - edges.len()),
    };
    if pattern.is_reversed {
        edges.reverse();
    }
    edges.extend(others);
    if edges.len() < count && scope.has(Property::Simple) {
        return None;
    }
    (0..count - edges.len()).for_each(|index| edges.push(edges.get(index).copied().unwrap_or((0, 0))));

    // The last vertex gets the highest number, so that the lowest and the highest are as far apart as they can be.
    let mut labels: Vec<i128> = (vertices.low..).take(vertex_count - 1).chain([vertices.high]).collect();
    if pattern.is_shuffled {
        random.shuffle(labels.get_mut(1..vertex_count - 1).unwrap_or_default());
        random.shuffle(&mut edges);
    }
    let ends =
        |(from, to): Edge| if pattern.is_flipped { [labels[to], labels[from]] } else { [labels[from], labels[to]] };
    Some(edges.into_iter().map(ends).collect())
}

/// Returns up to `count` different edges that the tree does not have. They keep far vertices far apart, except in a
/// chain, where they go back to its start again and again as the worst queries of a union-find do.
fn other_edges(pattern: GraphPattern, tree: &[Edge], allows_cycles: bool, count: usize) -> Vec<Edge> {
    let (vertices, last) = (tree.len() + 1, tree.len());
    let is_new = |&(from, to): &Edge| tree[to - 1].0 != from;
    let shortest_first = (1..vertices).flat_map(|gap| (gap..vertices).map(move |to| (to - gap, to)));
    match pattern {
        GraphPattern::Chain => {
            let longest_first = (0..vertices).flat_map(|from| (from + 1..vertices).rev().map(move |to| (from, to)));
            longest_first.filter(is_new).take(count).collect()
        }
        GraphPattern::Cycle if vertices > 2 && allows_cycles => {
            let others = shortest_first.filter(is_new).filter(|&edge| edge != (0, last));
            [(last, 0)].into_iter().chain(others).take(count).collect()
        }
        GraphPattern::Layers => {
            let second_parent = |to: usize| (to - 1) / 2 * 2;
            let others = shortest_first.filter(is_new).filter(|&(from, to)| from != second_parent(to));
            (3..vertices).map(|to| (second_parent(to), to)).chain(others).take(count).collect()
        }
        _ => shortest_first.filter(is_new).take(count).collect(),
    }
}
