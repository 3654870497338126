//! Gives variables wider types and first values.

use super::Likelihood::{Common, Usual};
use super::Repairs;
use crate::source::variables::Declared;
use crate::source::{Node, Role};

impl Repairs<'_> {
    pub(super) fn of_declaration(&mut self, node: Node<'_>) {
        let Some(declared_type) =
            node.field(&["type"]).filter(|_| matches!(node.role(), Role::Declaration | Role::Function))
        else {
            return;
        };
        let declared = (self.source.syntax.declared_by)(node);
        if self.source.syntax.has_macros && node.depth > 1 {
            let unset: Vec<_> =
                declared.iter().filter(|it| !it.has_value && is_a_plain_type(&it.declared_type)).collect();
            let with_value = |it: &&Declared<'_>| {
                let declarator = it.name.ancestors().take(it.dimensions).last().unwrap_or(it.name);
                (declarator.span(), format!("{} = {}", declarator.text(), if it.dimensions > 0 { "{0}" } else { "0" }))
            };
            let changes: Vec<_> = unset.iter().map(with_value).collect();
            changes.iter().for_each(|(range, text)| self.add_at(Usual, range.clone(), text));
            self.add_together(Common, changes);
        }
        let wider = match declared_type.text() {
            "int" | "long" | "long int" if self.source.syntax.has_macros => "long long",
            "int" => "long",
            "int[]" => "long[]",
            "int[][]" => "long[][]",
            "float" => "double",
            _ => return,
        };
        if node.role() == Role::Function {
            return self.add(Usual, declared_type, wider);
        }
        let mut changes = vec![(declared_type.span(), wider.to_owned())];
        let names: Vec<&str> = declared.iter().map(|it| it.name.text()).collect();
        for word in node.descendants(|_| false).filter(|it| it.span().start >= declared_type.span().end) {
            let is_an_arrays_type =
                word.text() == "int" && word.parent().is_some_and(|it| it.kind() == "array_creation_expression");
            changes.extend(is_an_arrays_type.then(|| (word.span(), "long".to_owned())));
            changes.extend(
                ["nextInt", "parseInt", "Integer"]
                    .contains(&word.text())
                    .then(|| (word.span(), word.text().replace("Integer", "Long").replace("Int", "Long"))),
            );
        }
        let calls = node
            .parent()
            .into_iter()
            .flat_map(|scope| scope.descendants(|_| false))
            .filter(|it| it.role() == Role::Arguments);
        for arguments in
            calls.filter(|it| self.source.syntax.has_macros && it.span().start > node.span().end).map(Node::children)
        {
            let Some((format, values)) = arguments.split_first().filter(|(first, _)| first.role() == Role::Text) else {
                continue;
            };
            for ((at, _), value) in format.text().match_indices('%').zip(values) {
                let rest = &format.text()[at + 1..];
                let old = ["d", "ld", "f"].into_iter().find(|old| rest.starts_with(old));
                let start = format.span().start + at + 1;
                let is_widened = value.descendants(|_| false).any(|it| names.contains(&it.text()));
                changes.extend(
                    old.filter(|_| is_widened)
                        .map(|old| (start..start + old.len(), if old == "f" { "lf" } else { "lld" }.to_owned())),
                );
            }
        }
        self.add_together(Common, changes);
    }
}

fn is_a_plain_type(declared_type: &str) -> bool {
    declared_type.split(' ').any(|word| ["int", "long", "double", "float", "char", "bool", "ll"].contains(&word))
}
