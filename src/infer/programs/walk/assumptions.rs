//! Notes what a program takes for granted about the values that it reads.

use super::{Meaning, Walker, base_name};
use crate::infer::layout::Count;
use crate::infer::programs::Assumptions;
use crate::source::Expr;

/// A smaller array is more likely a table of directions or digits than a place for the input.
const MIN_CAPACITY: i64 = 5;

impl Walker<'_> {
    /// Calls `note` if the node is a value from the input.
    pub(super) fn assume(&mut self, node: &Expr, note: impl FnOnce(&mut Assumptions)) {
        if let Some(index) = self.value_of(node) {
            note(&mut self.values[index].assumptions);
        }
    }

    pub(super) fn note_comparison(&mut self, subject: &Expr, literal: &Expr) {
        let Some(index) = self.value_of(subject) else { return };
        self.values[index].is_tag |= !self.values[index].loops.is_empty();
        if let Expr::Text(text) = literal {
            self.values[index].assumptions.compared_with.push(text.clone());
        }
    }

    /// Notes that a value is used as an index, and that the array's length limits it or the loop that it counts.
    pub(super) fn note_index(&mut self, array: &Expr, index: &Expr) {
        let (index, meaning) = match index {
            Expr::Binary { operator, left, right } if operator == "-" && **right == Expr::Number(1) => (&**left, None),
            Expr::Unary { operand, .. } => (&**operand, None),
            Expr::Name(name) => (index, self.meanings.get(name.as_str()).copied()),
            _ => (index, None),
        };
        let Some(name) = base_name(array) else { return };
        let is_a_map = self.types.get(name).is_some_and(|type_name| type_name.contains("map"));
        self.assume(index, |assumed| assumed.is_index |= !is_a_map);
        let length = self.sizes.get(name).and_then(|sizes| *sizes.get(indices_in(array))?);
        let Some(Count::Constant(length @ MIN_CAPACITY..)) = length else { return };
        let limited = match meaning {
            Some(Meaning::Counter(Count::Linear { variable, factor: 1, .. })) => Some(variable),
            _ => self.value_of(index),
        };
        if let Some(value) = limited.and_then(|index| self.values.get_mut(index)) {
            let capacity = &mut value.assumptions.capacity;
            *capacity = Some(capacity.map_or(length.into(), |old| old.min(length.into())));
        }
    }

    pub(super) fn note_assertion(&mut self, condition: &Expr) {
        let Expr::Binary { operator, left, right } = condition else { return };
        let (smaller, larger, gap) = match operator.as_str() {
            "&&" | "and" => return [left, right].into_iter().for_each(|part| self.note_assertion(part)),
            "<=" | "<" => (left, right, i128::from(operator == "<")),
            ">=" | ">" => (right, left, i128::from(operator == ">")),
            _ => return,
        };
        match (self.count_of(smaller), self.count_of(larger)) {
            (Some(Count::Constant(low)), _) => self.assume(larger, |assumed| assumed.low = Some(i128::from(low) + gap)),
            (_, Some(Count::Constant(high))) => {
                self.assume(smaller, |assumed| assumed.high = Some(i128::from(high) - gap))
            }
            _ => {}
        }
    }
}

/// Counts the indices in an expression such as `a[i][j]`. A further index would apply to the dimension of that number.
fn indices_in(node: &Expr) -> usize {
    if let Expr::Index { array, .. } = node { 1 + indices_in(array) } else { 0 }
}
