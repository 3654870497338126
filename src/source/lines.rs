//! Says what kind of thing each line of a source does. Some kinds hold mistakes far more often than others.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Node, Role, Source, reads};

const MIN_LIBRARY_LINES: usize = 15;

#[derive(Clone, Copy, Debug, Default)]
pub struct LineFacts {
    /// The line of the statement that this line is a part of, if a watched run reports that statement.
    pub step: Option<usize>,
    /// The last line of the loop that starts here, if one does.
    pub end_of_loop: Option<usize>,
    pub has_a_condition: bool,
    pub reads: bool,
    pub prints: bool,
    pub has_a_number: bool,
    pub operators: usize,
    pub is_in_a_library: bool,
}

impl Source {
    /// Lines with no statement or declaration are left out.
    pub fn line_facts(&self) -> BTreeMap<usize, LineFacts> {
        let mut all: BTreeMap<usize, LineFacts> = BTreeMap::new();
        let is_an_import = |node: Node<'_>| {
            node.role() == Role::Directive && !node.text().contains("define") || node.kind().starts_with("import")
        };
        let nodes =
            self.root().into_iter().flat_map(|root| root.descendants_with_parents(|node, _| is_an_import(node)));
        let libraries = self.libraries();
        // The statements around the node that is being looked at.
        let mut steps: Vec<Node<'_>> = Vec::new();
        for (node, parent) in nodes.filter(|(node, _)| !is_an_import(*node)) {
            steps.retain(|step| step.span().end >= node.span().end);
            steps.extend(node.is_a_step(parent).then_some(node));
            let is_a_part = matches!(
                node.role(),
                Role::Name | Role::Number | Role::Text | Role::Jump | Role::Return | Role::Loop | Role::Binary
            );
            if !is_a_part && !steps.last().is_some_and(|step| step.span() == node.span()) {
                continue;
            }
            let facts = all.entry(node.line()).or_default();
            facts.step = facts.step.or(steps.last().map(|step| step.line()));
            facts.is_in_a_library = libraries.iter().any(|span| span.contains(&node.span().start));
            match node.role() {
                Role::Name => {
                    facts.reads |= self.syntax.reads_input(node.text());
                    facts.prints |= reads::prints(node.text());
                }
                Role::Number => facts.has_a_number = true,
                Role::Loop => facts.end_of_loop = facts.end_of_loop.or(Some(node.last_line())),
                Role::Binary => {
                    facts.operators += 1;
                    facts.has_a_condition |= ["<", "<=", ">", ">=", "==", "!=", "in"].contains(&node.operator());
                }
                Role::If => facts.has_a_condition = true,
                _ => {}
            }
        }
        all
    }

    /// Returns the code that contestants paste into every solution: helpers for input and output, and classes of some
    /// size that have no `main`.
    pub(super) fn libraries(&self) -> Vec<Range<usize>> {
        let is_a_library = |node: Node<'_>| {
            let before_parameters = node.text().split('(').next().unwrap_or_default().trim_end();
            let name = before_parameters.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            let is_a_class = node.holds_members() || node.kind() == "class_definition";
            match node.role() {
                Role::Function => self.syntax.reads_input(name) || name.ends_with("Byte") || name.ends_with("Char"),
                _ => {
                    is_a_class
                        && node.last_line() - node.line() >= MIN_LIBRARY_LINES
                        && !["main", "solve", "Solve"].iter().any(|it| node.text().contains(it))
                }
            }
        };
        let nodes = self.root().into_iter().flat_map(|root| root.descendants(is_a_library));
        nodes.filter(|node| is_a_library(*node)).map(Node::span).collect()
    }

    /// Whether the parser knows the language, and has come to the end of the source.
    pub fn is_parsed(&self) -> bool {
        self.root().is_some()
    }
}
