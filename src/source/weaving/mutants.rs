//! Puts many edits of a source into one program, which is far quicker to build than a program for each.
//!
//! The smallest statement, condition or value around an edit is written twice, with and without it, and an
//! environment variable chooses.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Brackets, Hooks, Part, Weaving};
use crate::source::{Edit, Node, Role, Source};

/// Holds the number of the mutant that is to run, or -1 for the original.
pub const CHOOSER: &str = "GRADER_MUTANT";
/// Holds the milliseconds after which a mutant ends itself as if it had crashed, or 0.
pub const PATIENCE: &str = "GRADER_PATIENCE";

const START_OF_MUTANT: &str = "/*grader-mutant ";
const START_OF_PLACE: &str = "/*grader-place ";
const END_OF_MUTANT: &str = "/*grader-mutant*/";

pub struct Combined {
    pub text: String,
    /// One for each of the edits, in their order. Those with `None` could not be put in.
    pub numbers: Vec<Option<usize>>,
    /// The numbers of the mutants at each place.
    places: Vec<Range<usize>>,
}

/// A piece of code that can be written twice.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place<'a> {
    start: usize,
    end: usize,
    part: Part,
    declared_type: &'a str,
}

impl Combined {
    /// Returns the numbers of the mutants that these lines of `text` belong to.
    pub fn mutants_in(&self, lines: &[usize]) -> Vec<usize> {
        let mut current = None;
        let mut found = Vec::new();
        for (number, line) in (1..).zip(self.text.lines()) {
            if line.starts_with(END_OF_MUTANT) {
                current = None;
            } else if let Some(rest) = line.strip_prefix(START_OF_MUTANT) {
                current = rest.split('*').next().and_then(|digits| digits.parse::<usize>().ok());
            }
            found.extend(current.filter(|_| lines.contains(&number)));
        }
        found
    }

    /// Returns the numbers of all the mutants of the places that start on these lines of `text`.
    pub fn mutants_beside(&self, lines: &[usize]) -> Vec<usize> {
        let marks = lines
            .iter()
            .filter_map(|line| self.text.lines().nth(line.checked_sub(1)?))
            .flat_map(|it| it.split(START_OF_PLACE).skip(1));
        marks
            .filter_map(|rest| self.places.get(rest.split('*').next()?.parse::<usize>().ok()?))
            .cloned()
            .flatten()
            .collect()
    }
}

impl Source {
    /// Returns how many bytes an edit would add to a combined program, or `None` if it cannot be in one. In C that is
    /// so outside any function, as for an array's size or a macro.
    pub fn cost_of_combining(&self, edit: &Edit) -> Option<usize> {
        match self.syntax.weaving {
            Weaving::None => None,
            Weaving::Driver => Some(0),
            Weaving::Hooks(hooks) => self.place_of(edit, hooks).map(|it| it.end - it.start + edit.replacement.len()),
        }
    }

    /// Whether the compiler refuses a variable that is not always assigned, as those of Java and Kotlin do.
    pub fn must_assign_before_use(&self) -> bool {
        !self.syntax.has_macros
    }

    /// Whether an edit may cause a compile error far from itself, such as a variable that is not always assigned.
    pub fn may_change_the_flow(&self, edit: &Edit) -> bool {
        let Weaving::Hooks(hooks) = self.syntax.weaving else { return false };
        let is_at_the_start = |place: Place<'_>| place.part == Part::Statement && place.start == edit.range.start;
        ["break", "continue", "return"].iter().any(|word| edit.replacement.contains(word))
            || self.place_of(edit, hooks).is_some_and(is_at_the_start)
    }

    /// Only a program that `can_stop_itself` heeds `PATIENCE`. It is slower, and in C and C++ quicker to build.
    pub fn with_all(&self, edits: &[&Edit], can_stop_itself: bool) -> Combined {
        let Weaving::Hooks(hooks) = self.syntax.weaving else { return self.with_all_in_driver(edits) };
        let mut by_place: BTreeMap<Place<'_>, Vec<usize>> = BTreeMap::new();
        for (index, edit) in edits.iter().enumerate() {
            self.place_of(edit, hooks).into_iter().for_each(|place| by_place.entry(place).or_default().push(index));
        }
        let clock = if can_stop_itself { self.looks_at_the_clock(hooks) } else { Brackets::default() };
        let (mut brackets, mut numbers, mut count) = (clock.clone(), vec![None; edits.len()], 0);
        let mut places = Vec::new();
        for (Place { start, end, part, declared_type }, indices) in by_place {
            let first = count;
            let mut copies = Vec::new();
            for index in indices {
                let Edit { range, replacement } = edits[index];
                let mut copy = clock.applied_to(&self.text, start..end, Some((range, replacement)));
                if part == Part::Value {
                    copy = (hooks.typed)(declared_type, &copy);
                }
                copies.push(format!("\n{START_OF_MUTANT}{count}*/ {copy}\n{END_OF_MUTANT}"));
                numbers[index] = Some(count);
                count += 1;
            }
            let is_elsewhere = format!("{0}mutant < {first} || {0}mutant >= {count}", hooks.prefix);
            let all = (hooks.choice)(part, &is_elsewhere, ["\0", &choice_among(&copies, first, part, hooks)]);
            let (before, after) = all.split_once('\0').expect("the mark has just been put in");
            // After a division sign, the mark would start a comment of another kind.
            brackets.add(start..end, format!(" {START_OF_PLACE}{}*/{before}", places.len()), after);
            places.push(first..count);
        }
        let support = [if can_stop_itself { hooks.for_quick_builds } else { "" }, hooks.for_mutants].concat();
        Combined { text: self.woven(brackets, hooks.comes_first, &support), numbers, places }
    }

    fn with_all_in_driver(&self, edits: &[&Edit]) -> Combined {
        let skipped = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let edit = |it: &&Edit| {
            format!("{} {} {}", it.range.start.saturating_sub(skipped), it.range.end - skipped, it.replacement)
        };
        let edits: Vec<String> = edits.iter().map(edit).collect();
        let text = self.in_driver(include_str!("mutants.py"), &edits.join("\0"));
        Combined { text, numbers: (0..edits.len()).map(Some).collect(), places: Vec::new() }
    }

    fn looks_at_the_clock(&self, hooks: &Hooks) -> Brackets {
        let mut brackets = Brackets::default();
        let nodes = self.root().into_iter().flat_map(|root| root.descendants(Node::is_computed_when_built));
        let repeats =
            |node: &Node<'_>| matches!(node.role(), Role::Loop | Role::Function) && !node.is_computed_when_built();
        for body in nodes.filter(repeats).filter_map(Node::body) {
            brackets.add_at_start_of(body, &format!("{}tick(); ", hooks.prefix));
        }
        brackets
    }

    fn place_of(&self, edit: &Edit, hooks: &Hooks) -> Option<Place<'_>> {
        let contains = |node: &Node<'_>| {
            let Range { start, end } = node.span();
            start <= edit.range.start && edit.range.end <= end
        };
        let (mut node, mut found, mut declared_type) = (self.root()?, None, "");
        while let Some(child) = node.children().into_iter().find(contains) {
            if child.is_computed_when_built() {
                return None;
            }
            let mut note = |node: Node<'_>, part: Part, declared_type| {
                found = Some(Place { start: node.span().start, end: node.span().end, part, declared_type });
            };
            if (hooks.is_a_statement)(child, node) && !child.gives_a_result(node) {
                note(child, Part::Statement, "");
            }
            match child.role() {
                Role::Declaration => declared_type = child.field(&["type"]).map_or("", Node::text),
                Role::If | Role::Loop => {
                    child.condition().filter(contains).into_iter().for_each(|it| note(it, Part::Condition, ""));
                }
                // A reference cannot be bound to a choice. C needs a constant as the first value of a global, a static or a
                // `const` variable, and Kotlin as that of a `const val`.
                Role::Initialisation if child.text().starts_with('&') || child.text().starts_with("const ") => {}
                Role::Initialisation if !hooks.comes_first || (node.depth > 1 && !is_constant(node)) => {
                    let value = child.first_value().filter(|value| !value.text().starts_with('{'));
                    let values = value.map(|it| if it.role() == Role::Arguments { it.children() } else { vec![it] });
                    values.into_iter().flatten().filter(contains).for_each(|it| note(it, Part::Value, declared_type));
                }
                _ => {}
            }
            node = child;
        }
        found
    }
}

fn is_constant(declaration: Node<'_>) -> bool {
    declaration.children().iter().any(|word| ["static", "const", "constexpr"].contains(&word.text()))
}

/// The copies are numbered from `first`. They are halved again and again, so that choosing one takes few steps.
fn choice_among(copies: &[String], first: usize, part: Part, hooks: &Hooks) -> String {
    if let [only] = copies {
        return only.clone();
    }
    let (lower, upper) = copies.split_at(copies.len() / 2);
    let middle = first + lower.len();
    let halves = [choice_among(lower, first, part, hooks), choice_among(upper, middle, part, hooks)];
    (hooks.choice)(part, &format!("{}mutant < {middle}", hooks.prefix), [&halves[0], &halves[1]])
}
