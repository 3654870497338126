//! Follows a syntax tree from the program's start, and lists the values that it reads.
//!
//! Each loop is walked once, and each function at the place where it is called. Names are not scoped: contest programs
//! are short, and the latest meaning of a name is nearly always the right one.

mod assumptions;
mod calls;
mod loops;

use std::collections::HashMap;

use super::habits;
use crate::infer::layout::Count;
use crate::infer::outline::{Outline, OutlineValue};
use crate::source::{Expr, Start, Syntax};

/// A function is walked at each of its calls, which could take very long, so the walk stops after this many nodes.
const MAX_STEPS: usize = 300_000;
/// A program that seems to read more values than this has been misunderstood.
const MAX_VALUES: usize = 80;
const MAX_TEXTS: usize = 200;

#[derive(Clone, Copy)]
enum Meaning<'a> {
    /// A constant, a value from the input, or a formula of those. A `Count` refers to a value by its outline index.
    Number(Count),
    /// The counter of a loop with this many iterations.
    Counter(Count),
    Function(&'a [String], &'a Expr),
    /// A library function, as after `input = sys.stdin.readline`.
    Alias(&'a str),
}

#[derive(Default)]
struct Walker<'a> {
    syntax: &'static Syntax,
    /// The values that have been read so far.
    values: Vec<OutlineValue>,
    meanings: HashMap<&'a str, Meaning<'a>>,
    types: HashMap<&'a str, &'a str>,
    /// The length of each dimension of each array.
    sizes: HashMap<&'a str, Vec<Option<Count>>>,
    /// The counts of the loops around the current node.
    loops: Vec<Option<Count>>,
    /// The number of the innermost loop. Loops are numbered in the order in which they are entered.
    loop_number: Option<usize>,
    loops_entered: usize,
    call_stack: Vec<&'a str>,
    texts: Vec<&'a str>,
    steps_left: usize,
    byte_reads: usize,
    reads_everything_at_once: bool,
}

pub fn walk(tree: &Expr, syntax: &'static Syntax) -> Outline {
    let mut walker = Walker { syntax, steps_left: MAX_STEPS, ..Walker::default() };
    walker.visit(tree);
    if syntax.start == Start::Main {
        walker.call("main", None, &[]);
    }
    if walker.reads_everything_at_once || walker.values.len() > MAX_VALUES {
        return Outline::default();
    }
    for value in walker.values.iter_mut().filter(|value| value.is_text != Some(false)) {
        value.assumptions.texts = walker.texts.iter().take(MAX_TEXTS).map(|text| text.to_string()).collect();
    }
    Outline { values: walker.values, has_all_loops: true, is_exact: false }
}

/// Returns the variable that an expression such as `&a[i].x` is part of.
fn base_name(node: &Expr) -> Option<&str> {
    match node {
        Expr::Name(name) => Some(name),
        Expr::Member { object, name } if name == "first" || name == "second" => base_name(object),
        Expr::Member { name, .. } => Some(name),
        Expr::Index { array: inner, .. } | Expr::Unary { operand: inner, .. } | Expr::Binary { left: inner, .. } => {
            base_name(inner)
        }
        _ => None,
    }
}

impl<'a> Walker<'a> {
    fn visit(&mut self, node: &'a Expr) {
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return };
        self.steps_left = steps_left;
        match node {
            Expr::Name(_) | Expr::Number(_) => {}
            Expr::Text(text) => self.texts.push(text),
            Expr::Group(parts) => parts.iter().for_each(|part| self.visit(part)),
            Expr::Member { object, .. } => self.visit(object),
            Expr::Call { function, receiver, arguments } => self.call(function, receiver.as_deref(), arguments),
            Expr::Index { array, index } => {
                self.visit(array);
                self.visit(index);
                self.note_index(array, index);
            }
            Expr::Unary { operator, operand } => {
                self.visit(operand);
                self.assume(operand, |assumed| assumed.is_decremented |= operator == "--");
            }
            Expr::Binary { operator, left, right } => self.binary(operator, left, right),
            Expr::Assign { targets, value } => self.assign(targets, value),
            Expr::Declare { name, type_name, sizes } => {
                self.types.insert(name, type_name);
                self.sizes.insert(name, sizes.iter().map(|size| self.count_of(size)).collect());
                if !matches!(self.meanings.get(name.as_str()), Some(Meaning::Function(..))) {
                    self.meanings.remove(name.as_str());
                }
            }
            Expr::While { start, condition, body } => self.while_loop(start, condition, body),
            Expr::ForEach { targets, over, body } => self.for_each(targets, over, body),
            Expr::Switch { subject, body } => {
                let first_new = self.values.len();
                self.visit(subject);
                if let Some(index) = self.value_of(subject).or((self.values.len() > first_new).then_some(first_new)) {
                    self.values[index].is_tag = true;
                }
                self.visit(body);
            }
            Expr::Function { name, body, .. } if name.is_empty() => self.visit(body),
            Expr::Function { name, parameters, body } => {
                self.meanings.insert(name, Meaning::Function(parameters, body));
            }
        }
    }

    fn add_value(&mut self, is_text: Option<bool>) {
        let (loops, loop_number) = (self.loops.clone(), self.loop_number);
        self.values.push(OutlineValue { is_text, loops, loop_number, ..OutlineValue::default() });
    }

    fn read_into(&mut self, target: &'a Expr) {
        self.add_value(None);
        self.name_value(self.values.len() - 1, target);
        self.visit(target);
    }

    fn name_value(&mut self, index: usize, target: &'a Expr) {
        let Some(name) = base_name(target) else { return };
        let type_name = self.types.get(name).copied().unwrap_or_default();
        let value = &mut self.values[index];
        (value.name, value.is_text) = (name.to_owned(), habits::holds_text(type_name).or(value.is_text));
        value.assumptions.is_wide = habits::is_64_bits(type_name);
        self.meanings.insert(name, Meaning::Number(Count::of(index)));
    }

    fn binary(&mut self, operator: &str, left: &'a Expr, right: &'a Expr) {
        let first_new = self.values.len();
        self.visit(left);
        if operator == ">>" && habits::is_input_stream(left) {
            if !matches!(right, Expr::Name(name) if name == "ws") {
                self.read_into(right);
                self.values.last_mut().into_iter().for_each(|value| value.is_one_token = true);
            }
            return;
        }
        self.visit(right);
        match (operator, right) {
            ("-" | "-=", Expr::Number(1)) => {
                self.assume(left, |assumed| assumed.is_decremented = true);
                self.values[first_new..].iter_mut().for_each(|value| value.assumptions.is_decremented = true);
            }
            ("==" | "!=", Expr::Number(_) | Expr::Text(_)) => self.note_comparison(left, right),
            _ => {}
        }
    }

    fn assign(&mut self, targets: &'a [Expr], value: &'a Expr) {
        let function = match value {
            Expr::Function { parameters, body, .. } => Some(Meaning::Function(parameters, body)),
            Expr::Member { name, .. } | Expr::Name(name) => self.reading_of(name, &[]).map(|_| Meaning::Alias(name)),
            _ => None,
        };
        if let (Some(function), [Expr::Name(name)]) = (function, targets) {
            self.meanings.insert(name, function);
            return;
        }
        let first_new = self.values.len();
        self.visit(value);
        // A line that is unpacked into several targets holds one value for each.
        if targets.len() > 1 && self.values.len() == first_new + 1 {
            let line = self.values.remove(first_new);
            let part = |target: &Expr| OutlineValue { is_list: matches!(target, Expr::Unary { .. }), ..line.clone() };
            self.values.extend(targets.iter().map(part));
        }
        match (self.values.len() - first_new, targets) {
            (0, [Expr::Name(name)]) => self.note_constant_or_array(name, value),
            (0, _) => {}
            (count, _) if count == targets.len() => {
                targets.iter().zip(first_new..).for_each(|(target, index)| self.name_value(index, target))
            }
            // In `a = [input() for _ in range(int(input()))]`, the name belongs to the last value.
            (_, [target]) if self.values.last().is_some_and(|last| last.name.is_empty()) => {
                self.name_value(self.values.len() - 1, target)
            }
            _ => {}
        }
        targets.iter().for_each(|target| self.visit(target));
    }

    /// Notes what a name means after an assignment that reads nothing, such as `MAX = 100` or `a = [0] * n`.
    fn note_constant_or_array(&mut self, name: &'a str, value: &Expr) {
        let sizes = match value {
            Expr::Call { function, arguments, .. } if function == "new" || function.ends_with("Array") => {
                &arguments[..]
            }
            // Kotlin's `IntArray(n) { 0 }` looks like this.
            Expr::ForEach { targets, over, .. } if targets.is_empty() => match &**over {
                Expr::Call { arguments, .. } => &arguments[..],
                _ => &[],
            },
            Expr::Binary { operator, left, right } if operator == "*" && matches!(**left, Expr::Group(_)) => {
                std::slice::from_ref(&**right)
            }
            _ => &[],
        };
        if !sizes.is_empty() {
            self.sizes.insert(name, sizes.iter().map(|size| self.count_of(size)).collect());
        } else if let Some(count) = self.count_of(value) {
            self.meanings.insert(name, Meaning::Number(count));
        } else {
            self.meanings.remove(name);
        }
    }

    /// Evaluates an expression over constants and values from the input.
    fn count_of(&self, node: &Expr) -> Option<Count> {
        match node {
            Expr::Number(number) => (*number).try_into().ok().map(Count::Constant),
            Expr::Name(name) => match self.meanings.get(name.as_str())? {
                Meaning::Number(count) => Some(*count),
                _ => None,
            },
            Expr::Index { .. } => self.value_of(node).map(Count::of),
            Expr::Binary { operator, left, right } => {
                match (operator.as_str(), self.count_of(left)?, self.count_of(right)?) {
                    ("+", count, Count::Constant(more)) | ("+", Count::Constant(more), count) => count.plus(more),
                    ("+", a, b) => Some(Count::Sum(a.plain_variable()?, b.plain_variable()?)),
                    ("-", count, Count::Constant(less)) => count.plus(less.checked_neg()?),
                    ("*", a, b) => a.times(b),
                    ("**", Count::Constant(base), Count::Constant(power)) => {
                        base.checked_pow(power.try_into().ok()?).map(Count::Constant)
                    }
                    ("<<", Count::Constant(1), Count::Constant(power @ 0..62)) => Some(Count::Constant(1 << power)),
                    ("<<", Count::Constant(1), power) | ("**", Count::Constant(2), power) => {
                        Some(Count::PowerOfTwo { variable: power.plain_variable()?, offset: 0 })
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Returns the index of the value from the input that a variable, or an element of it, holds.
    fn value_of(&self, node: &Expr) -> Option<usize> {
        let is_variable = matches!(node, Expr::Name(_) | Expr::Index { .. } | Expr::Member { .. });
        match self.meanings.get(base_name(node).filter(|_| is_variable)?)? {
            Meaning::Number(count) => count.plain_variable().filter(|&index| index < self.values.len()),
            _ => None,
        }
    }
}
