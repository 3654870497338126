//! Checks and repairs a parent array, which gives a rooted tree as the parent of each vertex.

use super::expr::SlotId;

#[derive(Clone, Copy, Debug)]
pub struct Parents {
    pub slot: SlotId,
    /// The root has this in place of a parent. With `None`, the root is the first vertex, and the array leaves it out.
    pub root_mark: Option<i128>,
    /// The number of the first vertex, 0 or 1.
    pub first_vertex: i128,
}

impl Parents {
    pub fn left_out(self) -> usize {
        usize::from(self.root_mark.is_none())
    }

    /// Returns the number of the vertex that the array's first value belongs to.
    pub fn first_listed(self) -> i128 {
        self.first_vertex + self.left_out() as i128
    }

    /// Returns the position of a value that keeps the array from being a tree, and the reason.
    pub fn find_violation(self, values: &[i128]) -> Option<(usize, String)> {
        let mut roots = (0..values.len()).filter(|&row| Some(values[row]) == self.root_mark);
        match (self.root_mark, roots.next(), roots.next()) {
            (Some(mark), None, _) => Some((values.len().saturating_sub(1), format!("no vertex has the parent {mark}"))),
            (_, _, Some(second)) => Some((second, "this is a second root".to_owned())),
            _ => {
                Some((*self.dead_ends(values).first()?, "the parents of this vertex never lead to the root".to_owned()))
            }
        }
    }

    /// Makes the array a tree, by attaching to the root whatever does not lead there.
    pub fn repair(self, values: &mut [i128]) {
        let mut root = self.first_vertex;
        if let Some(mark) = self.root_mark.filter(|_| !values.is_empty()) {
            let root_row = values.iter().position(|&parent| parent == mark).unwrap_or(0);
            root += root_row as i128;
            values.iter_mut().filter(|parent| **parent == mark).for_each(|parent| *parent = root);
            values[root_row] = mark;
        }
        self.dead_ends(values).into_iter().for_each(|row| values[row] = root);
    }

    /// Returns the positions of the values that close a cycle or name no vertex.
    fn dead_ends(self, values: &[i128]) -> Vec<usize> {
        let row_of = |vertex: i128| {
            usize::try_from(vertex.saturating_sub(self.first_listed())).ok().filter(|&row| row < values.len())
        };
        // A walk goes up from each vertex, and stops where an earlier walk has been.
        let (mut visited_from, mut dead_ends) = (vec![None; values.len()], Vec::new());
        for start in 0..values.len() {
            let mut row = start;
            while visited_from[row].is_none() {
                visited_from[row] = Some(start);
                match row_of(values[row]) {
                    Some(parent) if visited_from[parent] != Some(start) => row = parent,
                    None if values[row] == self.root_mark.unwrap_or(self.first_vertex) => {}
                    _ => dead_ends.push(row),
                }
            }
        }
        dead_ends
    }
}
