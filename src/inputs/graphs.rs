//! Checks a property of an edge list, such as being a tree. Edges are directed only for `Reachable` and `Acyclic`.

use std::collections::HashMap;

use super::range::ABSENT;
use super::schema::Property;
use super::table::first_repeat;
use crate::base::text::count;

/// A disjoint-set union (union-find), which holds the parent of each vertex.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    /// Returns the smallest vertex in the same component.
    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Returns false if the vertices were in the same component already.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}

/// Returns the index of the edge to point at and a message, if the edges lack the property. An edge with an `ABSENT`
/// end is ignored. If the property counts `vertices`, the caller must have checked that every end is one of them.
pub fn find_violation(property: Property, from: &[i128], to: &[i128], vertices: i128) -> Option<(usize, String)> {
    let edges =
        || (0..from.len()).map(|row| (row, from[row], to[row])).filter(|edge| edge.1 != ABSENT && edge.2 != ABSENT);
    let last_row = from.len().saturating_sub(1);
    match property {
        Property::Simple => match edges().find(|(_, from, to)| from == to) {
            Some((row, ..)) => Some((row, "this edge is a loop".to_owned())),
            None => first_repeat(edges().map(|(row, a, b)| ((a.min(b), a.max(b)), row)).collect())
                .map(|row| (row, "this edge is a duplicate".to_owned())),
        },
        Property::Tree | Property::Connected | Property::Reachable if (edges().count() as i128) < vertices - 1 => {
            let needed = count(usize::try_from(vertices - 1).unwrap_or(usize::MAX), "edge");
            Some((last_row, format!("{vertices} vertices need at least {needed}")))
        }
        Property::Tree | Property::Connected => {
            let mut components = Components::new(vertices.max(0) as usize + 1);
            for (row, from, to) in edges() {
                let closes_cycle = !components.join(from as usize, to as usize);
                if closes_cycle && property == Property::Tree {
                    return Some((row, "this edge closes a cycle".to_owned()));
                }
            }
            (1..=vertices.max(0) as usize)
                .find(|&vertex| components.root(vertex) != 1)
                .map(|vertex| (last_row, format!("no path joins the vertices 1 and {vertex}")))
        }
        Property::Reachable => {
            let mut successors = vec![Vec::new(); vertices.max(1) as usize + 1];
            edges().for_each(|(_, from, to)| successors[from as usize].push(to as usize));
            let (mut is_reached, mut pending) = (vec![false; successors.len()], vec![1]);
            while let Some(vertex) = pending.pop() {
                is_reached[vertex] = true;
                pending.append(&mut successors[vertex]);
            }
            let vertex = (1..is_reached.len()).find(|&vertex| !is_reached[vertex])?;
            Some((last_row, format!("no path leads from vertex 1 to vertex {vertex}")))
        }
        Property::Acyclic => {
            // A topological sort. Each vertex maps to its remaining in-degree and its successors.
            let mut graph: HashMap<i128, (usize, Vec<i128>)> = HashMap::new();
            for (_, from, to) in edges() {
                graph.entry(from).or_default().1.push(to);
                graph.entry(to).or_default().0 += 1;
            }
            let mut sources: Vec<i128> =
                graph.iter().filter(|(_, (in_degree, _))| *in_degree == 0).map(|(vertex, _)| *vertex).collect();
            while let Some((_, successors)) = sources.pop().and_then(|vertex| graph.remove(&vertex)) {
                for to in successors {
                    let in_degree = &mut graph.entry(to).or_default().0;
                    *in_degree -= 1;
                    if *in_degree == 0 {
                        sources.push(to);
                    }
                }
            }
            // The sort has removed every vertex that no cycle leads to.
            let (row, ..) = edges().find(|(_, from, _)| graph.contains_key(from))?;
            Some((row, "this edge is on a cycle, or comes after one".to_owned()))
        }
    }
}
