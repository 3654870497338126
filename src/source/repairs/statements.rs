//! Drops, moves and guards statements, and adds jumps after them.

use super::Likelihood::{Common, Rare, Remote, Usual};
use super::{Repairs, prints};
use crate::source::{Node, Role};

/// A longer `if` or loop is not dropped, since that would be no small change.
const MAX_LINES_DROPPED: usize = 4;

impl<'a> Repairs<'a> {
    pub(super) fn of_statement(&mut self, node: Node<'_>, parent: Node<'_>) {
        if let Some(&word) = node.parts().first().filter(|word| word.text() == "elif") {
            self.add(Usual, word, "if");
        }
        if !node.is_a_step(parent)
            || node.gives_a_result(parent)
            || matches!(
                node.role(),
                Role::Declaration | Role::Initialisation | Role::Function | Role::Definition | Role::Directive
            )
        {
            return;
        }
        let siblings = if parent.role() == Role::Block || parent.depth == 0 { parent.children() } else { vec![node] };
        let place = siblings.iter().position(|it| it.span() == node.span()).unwrap_or_default();
        let (previous, next) = (place.checked_sub(1).map(|at| siblings[at]), siblings.get(place + 1).copied());
        let is_needed_to_build = self.spelling.checks_types
            && !self.source.syntax.has_macros
            && node.role() == Role::Return
            && node.text().len() > "return;".len();
        if node.last_line() - node.line() < MAX_LINES_DROPPED && !is_needed_to_build {
            let replacement = if siblings.len() > 1 && self.indent_of(node).is_some() {
                ""
            } else {
                self.source.syntax.empty_statement
            };
            self.add(if prints(node) { Common } else { Usual }, node, replacement);
        }
        let word = node.parts().first().copied().unwrap_or(node);
        match word.text() {
            "break" => self.add(Common, word, "continue"),
            "continue" => self.add(Common, word, "break"),
            "if" => self.of_if(node, word, previous),
            _ if !matches!(node.role(), Role::Loop | Role::Return | Role::Switch)
                && node.line() == node.last_line() =>
            {
                self.of_simple_statement(node, parent, next)
            }
            _ => {}
        }
        if !self.spelling.checks_types && node.line() == node.last_line() {
            self.change_indent(node, parent, previous, next);
        }
    }

    fn of_if(&mut self, node: Node<'_>, word: Node<'_>, previous: Option<Node<'_>>) {
        let has_an_else = |it: Node<'_>| {
            it.parts().iter().any(|part| part.text().starts_with("else") || part.text().starts_with("elif"))
        };
        if !has_an_else(node) {
            self.add(Usual, word, "while");
        }
        if previous.is_some_and(|it| it.role() == Role::If && !has_an_else(it)) {
            // The change is to the statement before as well, so it starts there.
            let range = previous.map_or(0, |it| it.span().end - 1)..word.span().end;
            let kept = self.source.text.get(range.start..word.span().start);
            kept.into_iter().for_each(|kept| {
                self.add_at(
                    Usual,
                    range.clone(),
                    kept.to_owned() + if self.spelling.checks_types { "else if" } else { "elif" },
                )
            });
        }
        let before = self.source.text[..word.span().start].trim_end();
        if before.ends_with("else") && self.spelling.checks_types {
            self.add_at(Usual, before.len() - "else".len()..word.span().end, "if");
        }
    }

    fn of_simple_statement(&mut self, node: Node<'_>, parent: Node<'_>, next: Option<Node<'_>>) {
        let text = node.text();
        let around: Vec<_> =
            node.ancestors().take_while(|it| !matches!(it.role(), Role::Function | Role::Lambda)).collect();
        let mut jumps = Vec::new();
        if next.is_none() && around.iter().take(3).any(|it| it.role() == Role::If) {
            jumps.extend(
                around.iter().any(|it| it.role() == Role::Loop).then_some(["break", "continue"]).into_iter().flatten(),
            );
            let function = node.ancestors().find(|it| it.role() == Role::Function);
            jumps.extend(match function.map(|it| it.field(&["type"]).map_or("void", Node::text)) {
                None => (!self.spelling.checks_types).then_some("exit()"),
                Some("void") => Some("return"),
                Some(_) => self.source.syntax.has_macros.then_some("return 0"),
            });
        }
        for jump in jumps {
            let jump = format!("{jump}{}", self.spelling.end_of_statement);
            let both = match self.indent_of(node) {
                Some(indent) if parent.role() == Role::Block => format!("{text}{}{indent}{jump}", self.line_end()),
                _ if !self.spelling.checks_types => format!("{text}; {jump}"),
                _ if parent.role() == Role::Block => format!("{text} {jump}"),
                _ => format!("{{ {text} {jump} }}"),
            };
            self.add(Usual, node, both);
        }
        if let Some(next) = next.filter(|it| it.role() == node.role()) {
            self.swap(node, next);
        }
        for condition in if parent.role() == Role::Block && self.indent_of(node).is_some() && !prints(node) {
            self.special_cases(node)
        } else {
            Vec::new()
        } {
            let guarded = if self.spelling.checks_types {
                format!("if ({condition}) {text}")
            } else {
                format!("if {condition}: {text}")
            };
            self.add(Remote, node, guarded);
        }
    }

    /// In Python, the last statement of a block may belong after it, and the one after a block may belong in it.
    fn change_indent(&mut self, node: Node<'_>, block: Node<'_>, previous: Option<Node<'_>>, next: Option<Node<'_>>) {
        let Some(own) = self.indent_of(node) else { return };
        let outer = block.parent().filter(|_| next.is_none() && previous.is_some()).and_then(|it| self.indent_of(it));
        let inner = previous.and_then(|it| it.field(&["body", "consequence"])).and_then(|body| self.indent_of(body));
        for indent in outer.into_iter().chain(inner) {
            self.add_at(Rare, node.span().start - own.len()..node.span().end, format!("{indent}{}", node.text()));
        }
    }

    /// Returns `None` unless the node is the first on its line.
    fn indent_of(&self, node: Node<'_>) -> Option<&'a str> {
        self.source.text[..node.span().start].rsplit('\n').next().filter(|before| before.trim().is_empty())
    }

    fn line_end(&self) -> &'static str {
        if self.source.text.contains("\r\n") { "\r\n" } else { "\n" }
    }
}
