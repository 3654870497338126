//! Generates edge lists: trees of the shapes that tend to break programs, and graphs made by adding edges to them.

use std::collections::HashSet;

use super::spread::distinct;
use crate::inputs::range::Range;
use crate::inputs::schema::{Property, Scope};
use crate::random::Random;

/// An edge between vertices numbered from 0. Trees and simple graphs are built with the lower vertex first.
type Edge = (usize, usize);

/// Generates `count` edges as two columns of ends, or returns `None` if there is no such graph. With `is_plain`,
/// special tree shapes and orders are not used.
pub fn columns(
    random: &mut Random,
    scope: &Scope,
    vertices: Range,
    count: usize,
    is_plain: bool,
) -> Option<[Vec<i128>; 2]> {
    let is_spanning = scope.has(Property::Tree) || scope.has(Property::Connected);
    // More vertices than this cannot all have an edge.
    let used = usize::try_from(vertices.width().min(2 * count as i128) + 1).ok().filter(|&used| used > 0)?;
    if is_spanning && vertices.width() > count as i128 {
        return None;
    }
    let mut edges =
        if is_spanning || (used <= count + 1 && random.one_in(3)) { tree(random, used, is_plain) } else { Vec::new() };
    if scope.has(Property::Simple) {
        add_new_edges(random, &mut edges, used, count)?;
    }
    let has_loops = !scope.has(Property::Acyclic) && (used == 1 || random.one_in(2));
    while edges.len() < count {
        edges.push(if has_loops { (random.below(used), random.below(used)) } else { pair(random, used)? });
    }

    let mut labels = distinct(random, vertices, used);
    if !is_plain && random.one_in(4) {
        labels.sort_unstable();
    }
    if is_plain || !random.one_in(4) {
        random.shuffle(&mut edges);
    }
    if !scope.has(Property::Acyclic) && (is_plain || !random.one_in(4)) {
        edges.iter_mut().filter(|_| random.one_in(2)).for_each(|edge| *edge = (edge.1, edge.0));
    }
    let (from, to) = edges.iter().map(|&(from, to)| (labels[from], labels[to])).unzip();
    Some([from, to])
}

fn tree(random: &mut Random, vertices: usize, is_plain: bool) -> Vec<Edge> {
    let (kind, spine) = (if is_plain { 0 } else { random.below(10) }, vertices.div_ceil(2));
    let mut parent = |vertex: usize| match kind {
        0..=2 => random.below(vertex),
        // A path, a star, a binary tree, and a deep tree with short branches.
        3..=4 => vertex - 1,
        5 => 0,
        6 => (vertex - 1) / 2,
        7 => vertex - 1 - random.below(vertex.min(4)),
        // A caterpillar and a broom: half of the vertices are a path, and the others hang on it.
        _ if vertex < spine => vertex - 1,
        8 => random.below(spine),
        _ => spine - 1,
    };
    (1..vertices).map(|vertex| (parent(vertex), vertex)).collect()
}

/// Adds edges that are neither loops nor duplicates until there are `count`. Returns `None` if that is impossible.
fn add_new_edges(random: &mut Random, edges: &mut Vec<Edge>, vertices: usize, count: usize) -> Option<()> {
    let possible = vertices * (vertices - 1) / 2;
    if edges.len() == count || count > possible {
        return (count <= possible).then_some(());
    }
    let mut seen: HashSet<Edge> = edges.iter().copied().collect();
    if 2 * count > possible {
        let mut unused: Vec<Edge> = (0..vertices)
            .flat_map(|to| (0..to).map(move |from| (from, to)))
            .filter(|edge| !seen.contains(edge))
            .collect();
        random.shuffle(&mut unused);
        edges.extend(&unused[..count - edges.len()]);
    }
    while edges.len() < count {
        edges.extend(Some(pair(random, vertices)?).filter(|&edge| seen.insert(edge)));
    }
    Some(())
}

/// Draws two different vertices, if there are that many.
fn pair(random: &mut Random, vertices: usize) -> Option<Edge> {
    let (a, step) = (random.below(vertices), 1 + random.below(vertices.checked_sub(1).filter(|&others| others > 0)?));
    let b = (a + step) % vertices;
    Some((a.min(b), a.max(b)))
}
