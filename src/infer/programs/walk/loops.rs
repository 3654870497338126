//! Follows a loop, and works out how many iterations it has.

use super::{Meaning, Walker, base_name};
use crate::infer::layout::Count;
use crate::infer::programs::habits;
use crate::source::{Expr, NOTHING};

impl<'a> Walker<'a> {
    pub(super) fn while_loop(&mut self, start: &'a Expr, condition: &'a Expr, body: &'a Expr) {
        self.visit(start);
        let iterations = self.iterations_of(condition);
        if let (Some(iterations), Expr::Binary { left, .. }) = (iterations, condition)
            && let Expr::Name(counter) = &**left
            && matches!(self.count_of(left), Some(Count::Constant(_)))
        {
            self.meanings.insert(counter, Meaning::Counter(iterations));
        }
        let first_new = self.values.len();
        self.in_loop(iterations, |walker| {
            // The condition of a counted loop is skipped, since its `t--` is no sign that `t` counts from 1.
            if iterations.is_none() {
                walker.visit(condition);
            }
            // A loop that reads in its condition, or has none, runs until the input or a terminator ends it.
            let is_endless = matches!(condition, Expr::Number(1)) || *condition == NOTHING;
            if walker.values.len() > first_new || is_endless {
                let depth = walker.loops.len() - 1;
                walker.loops[depth] = Some(Count::Unstated(0));
                for value in &mut walker.values[first_new..] {
                    value.loops[depth] = Some(Count::Unstated(0));
                }
            }
            walker.visit(body);
        });
    }

    /// Returns how often a loop with this condition runs, as for `i < n`, `t--` and `t-- > 0`.
    fn iterations_of(&self, condition: &Expr) -> Option<Count> {
        match condition {
            Expr::Unary { operator, operand } if operator == "--" => self.count_of(operand),
            Expr::Binary { operator, left, right } => {
                let counter = if let Expr::Unary { operand, .. } = &**left { operand } else { left };
                match (operator.as_str(), self.count_of(counter)?, self.count_of(right)?) {
                    ("<" | "!=", Count::Constant(from), end) => end.plus(from.checked_neg()?),
                    ("<=", Count::Constant(from), end) => end.plus(1i64.checked_sub(from)?),
                    (">", from, Count::Constant(end)) => from.plus(end.checked_neg()?),
                    (">=", from, Count::Constant(end)) => from.plus(1i64.checked_sub(end)?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn for_each(&mut self, targets: &'a [Expr], over: &'a Expr, body: &'a Expr) {
        let first_new = self.values.len();
        let iterations = self.visit_sequence(over);
        if let [Expr::Name(target)] = targets {
            // The target is an element if the loop is over values from the input, and otherwise a counter.
            let is_over_a_new_line = iterations.is_none() && self.values.len() > first_new;
            let element = self.value_of(over).or(is_over_a_new_line.then_some(first_new));
            match element.map(|index| Meaning::Number(Count::of(index))).or(iterations.map(Meaning::Counter)) {
                Some(meaning) => self.meanings.insert(target, meaning),
                None => self.meanings.remove(target.as_str()),
            };
            if let Some(&type_name) = base_name(over).and_then(|array| self.types.get(array)) {
                self.types.insert(target, type_name);
            }
        }
        let first_in_body = self.values.len();
        self.in_loop(iterations, |walker| walker.visit(body));
        match (targets, over, &self.values[first_in_body..]) {
            // `for (int &x : a) cin >> x` reads `a`.
            ([Expr::Name(target)], Expr::Name(_), [only]) if only.name == *target => {
                self.name_value(first_in_body, over)
            }
            // `[int(x) for x in input().split()]` reads numbers.
            (_, _, []) if matches!(body, Expr::Call { function, .. } if habits::converts_to_number(function)) => {
                for line in self.values[first_new..].iter_mut().filter(|line| line.is_list) {
                    line.is_text = Some(false);
                }
            }
            _ => {}
        }
    }

    /// Visits what a loop runs over, such as `range(n)`, `1..n` or an array, and returns its length.
    pub(super) fn visit_sequence(&mut self, sequence: &'a Expr) -> Option<Count> {
        match sequence {
            Expr::Call { function, arguments, .. } if function == "range" => match &arguments[..] {
                [count] => self.visit_count(count),
                [from, to] => self.visit_range(from, to),
                _ => None,
            },
            Expr::Binary { operator, left, right } => match operator.as_str() {
                "until" | "..<" => self.visit_range(left, right),
                ".." => self.visit_range(left, right)?.plus(1),
                // Python's `[0] * n` is a short way to write `range(n)`.
                "*" => self.visit_count(right),
                _ => None,
            },
            Expr::Member { name, .. } if name == "stdin" => {
                self.reads_everything_at_once = true;
                None
            }
            _ => {
                self.visit(sequence);
                *self.sizes.get(base_name(sequence)?)?.first()?
            }
        }
    }

    /// Returns the length of a range that leaves out its end.
    fn visit_range(&mut self, from: &'a Expr, to: &'a Expr) -> Option<Count> {
        match (self.count_of(from), self.visit_count(to)) {
            (Some(Count::Constant(from)), Some(to)) => to.plus(from.checked_neg()?),
            _ => None,
        }
    }

    /// Visits an expression that gives a count. It may itself read that count, as `int(input()) - 1` does.
    pub(super) fn visit_count(&mut self, node: &'a Expr) -> Option<Count> {
        if let Some(count) = self.count_of(node) {
            return Some(count);
        }
        let first_new = self.values.len();
        self.visit(node);
        let offset = match node {
            Expr::Binary { operator, right, .. } if **right == Expr::Number(1) && operator == "-" => -1,
            Expr::Binary { operator, right, .. } if **right == Expr::Number(1) && operator == "+" => 1,
            _ => 0,
        };
        Count::of(first_new).plus(offset).filter(|_| self.values.len() == first_new + 1)
    }

    pub(super) fn in_loop(&mut self, iterations: Option<Count>, walk: impl FnOnce(&mut Self)) {
        let (outer_depth, outer_number) = (self.loops.len(), self.loop_number);
        // Many programs keep a loop over test cases, and set their number to 1.
        if iterations != Some(Count::Constant(1)) {
            self.loops.push(iterations);
            self.loop_number = Some(self.loops_entered);
            self.loops_entered += 1;
        }
        walk(self);
        self.loops.truncate(outer_depth);
        self.loop_number = outer_number;
    }
}
