//! Generates edge lists: trees of the shapes that tend to break programs, and graphs that are random or are made by
//! adding edges to such a tree.

use std::collections::HashSet;

use super::spread::distinct;
use crate::base::Random;
use crate::inputs::parents::Parents;
use crate::inputs::range::Range;
use crate::inputs::schema::{Property, Scope};
use crate::inputs::shapes::graphs::{Edge, tree, tree_with_parents};
use crate::inputs::shapes::patterns::GraphPattern;

/// Generates `count` edges as two columns of ends, or returns `None` if there is no such graph. `scope` is the repeated
/// block that lists the edges, which says whether they must form a tree, be simple and so on. `vertices` is the range
/// of the vertex numbers. With `is_plain`, special tree shapes and orders are not used.
pub fn generate_edges(
    random: &mut Random,
    scope: &Scope,
    vertices: Range,
    count: usize,
    is_plain: bool,
) -> Option<[Vec<i128>; 2]> {
    let is_spanning = scope.vertex_count().is_some();
    // The edges touch at most twice as many vertices as there are edges, so a huge range is not used in full.
    let vertex_count =
        usize::try_from(vertices.width().min(2 * count as i128) + 1).ok().filter(|&vertex_count| vertex_count > 0)?;
    if is_spanning && vertices.width() > count as i128 {
        return None;
    }
    let starts_from_tree = is_spanning || (vertex_count <= count + 1 && random.one_in(3));
    let mut edges = if starts_from_tree { random_tree(random, vertex_count, is_plain) } else { Vec::new() };
    if scope.has(Property::Simple) {
        add_new_edges(random, &mut edges, vertex_count, count)?;
    }
    let allows_loops = !scope.has(Property::Acyclic) && (vertex_count == 1 || random.one_in(2));
    while edges.len() < count {
        edges.push(if allows_loops {
            (random.below(vertex_count), random.below(vertex_count))
        } else {
            random_pair(random, vertex_count)?
        });
    }

    // The numbers of the vertices, and the order and directions of the edges, are each sometimes left as built.
    let mut labels = distinct(random, vertices, vertex_count);
    if !is_plain && random.one_in(4) {
        labels.sort_unstable();
    }
    let is_rooted = scope.has(Property::Reachable);
    if is_rooted {
        let first = labels.iter().position(|&label| label == vertices.low)?;
        labels.swap(0, first);
        // The edges after those of the tree may point either way.
        let others = edges.iter_mut().skip(vertex_count - 1).filter(|_| !scope.has(Property::Acyclic));
        others.filter(|_| random.one_in(2)).for_each(|edge| *edge = (edge.1, edge.0));
    }
    if is_plain || !random.one_in(4) {
        random.shuffle(&mut edges);
    }
    if !is_rooted && !scope.has(Property::Acyclic) && (is_plain || !random.one_in(4)) {
        edges.iter_mut().filter(|_| random.one_in(2)).for_each(|edge| *edge = (edge.1, edge.0));
    }
    let (from, to) = edges.iter().map(|&(from, to)| (labels[from], labels[to])).unzip();
    Some([from, to])
}

pub fn generate_parents(random: &mut Random, parents: Parents, rows: usize, is_plain: bool) -> Vec<i128> {
    let vertices = rows + parents.left_out();
    let tree = random_tree(random, vertices, is_plain);
    let is_renumbered = is_plain || random.one_in(2);
    parent_array(random, parents, &tree, is_renumbered)
}

/// Each edge of the tree leads from a parent to its child, and the root is vertex 0.
pub fn parent_array(random: &mut Random, parents: Parents, tree: &[Edge], is_renumbered: bool) -> Vec<i128> {
    // A root that has no mark is left out of the array, and must stay the first vertex.
    let left_out = parents.left_out();
    let mut labels: Vec<usize> = (0..=tree.len()).collect();
    if is_renumbered {
        random.shuffle(&mut labels[left_out..]);
    }
    let mut array = vec![parents.root_mark.unwrap_or_default(); labels.len()];
    tree.iter().for_each(|&(parent, child)| array[labels[child]] = parents.first_vertex + labels[parent] as i128);
    array.split_off(left_out)
}

/// Generates a tree of a randomly chosen shape. With `is_plain`, each vertex has a random earlier one as its parent.
fn random_tree(random: &mut Random, vertices: usize, is_plain: bool) -> Vec<Edge> {
    let kind = if is_plain { 0 } else { random.below(10) };
    let spine = vertices.div_ceil(2);
    match kind {
        0..=2 => tree_with_parents(vertices, |vertex| random.below(vertex)),
        3..=4 => tree(GraphPattern::Path, vertices),
        5 => tree(GraphPattern::Star, vertices),
        6 => tree(GraphPattern::BinaryTree, vertices),
        // A deep tree with short branches.
        7 => tree_with_parents(vertices, |vertex| vertex - 1 - random.below(vertex.min(4))),
        // Half of the vertices form a path. Unlike in the pattern `caterpillar`, the others join it at random places.
        8 => tree_with_parents(vertices, |vertex| if vertex < spine { vertex - 1 } else { random.below(spine) }),
        _ => tree(GraphPattern::Broom, vertices),
    }
}

/// Adds edges that are neither loops nor duplicates until there are `count`. Returns `None` if that is impossible.
fn add_new_edges(random: &mut Random, edges: &mut Vec<Edge>, vertices: usize, count: usize) -> Option<()> {
    let max_edges = vertices * (vertices - 1) / 2;
    if edges.len() == count || count > max_edges {
        return (count <= max_edges).then_some(());
    }
    let mut seen: HashSet<Edge> = edges.iter().copied().collect();
    // In a dense graph most random pairs would be duplicates, so the unused ones are listed instead.
    if 2 * count > max_edges {
        let pairs = (0..vertices).flat_map(|to| (0..to).map(move |from| (from, to)));
        let mut unused: Vec<Edge> = pairs.filter(|edge| !seen.contains(edge)).collect();
        random.shuffle(&mut unused);
        edges.extend(&unused[..count - edges.len()]);
    }
    while edges.len() < count {
        let edge = random_pair(random, vertices)?;
        if seen.insert(edge) {
            edges.push(edge);
        }
    }
    Some(())
}

fn random_pair(random: &mut Random, vertices: usize) -> Option<Edge> {
    let a = random.below(vertices);
    let others = vertices.checked_sub(1).filter(|&others| others > 0)?;
    let step = 1 + random.below(others);
    let b = (a + step) % vertices;
    Some((a.min(b), a.max(b)))
}
