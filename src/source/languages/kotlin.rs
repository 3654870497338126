//! Reads Kotlin, and finds the class to run.

use super::{C_SPELLING, Spelling, Start, Syntax, UNKNOWN};
use crate::source::variables::Declared;
use crate::source::weaving::{Hooks, Part, Weaving};
use crate::source::{Expr, Node, Reading, Role, Source};

pub const SYNTAX: Syntax = Syntax {
    extensions: &["kt"],
    grammar: Some(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
    start: Start::Main,
    line_comments: &["//"],
    empty_statement: "Unit",
    role_of,
    own_reading,
    own_expr,
    weaving: Weaving::Hooks(&HOOKS),
    declared_by,
    spelling: &Spelling {
        math: Some("Math."),
        widened: Some("{}.toLong()"),
        as_real: Some("{}.toDouble()"),
        huge: "1000000000000000000L",
        end_of_statement: "",
        ..C_SPELLING
    },
    ..UNKNOWN
};

const HOOKS: Hooks = Hooks {
    for_mutants: include_str!("../weaving/Mutants.kt"),
    for_watching: include_str!("../weaving/Watching.kt"),
    for_quick_builds: "",
    comes_first: false,
    prefix: "GraderHooks.",
    groups_with_braces: false,
    shows: |variable| format!("GraderHooks.show(\"{0}\", {0});", variable.name),
    is_a_statement,
    gives_a_result: |node, parent| {
        parent.kind() == "lambda_literal"
            && parent.children().last().is_some_and(|last| last.span() == node.span())
            && !matches!(node.role(), Role::Assignment | Role::Loop)
    },
    // Unlike an `if`, a `when` cannot take the `else` of the statement around it.
    choice: |part, condition, [first, second]| match part {
        Part::Statement => format!("when {{ {condition} -> {{ {first} }} else -> {{ {second} }} }}"),
        Part::Condition | Part::Value => format!("(if ({condition}) ({first}) else ({second}))"),
    },
    typed: |_, value| value.to_owned(),
};

fn role_of(kind: &str) -> Role {
    match kind {
        "identifier" => Role::Name,
        "number_literal" => Role::Number,
        "string_literal" | "multiline_string_literal" | "character_literal" => Role::Text,
        "line_comment" | "block_comment" => Role::Comment,
        "navigation_expression" => Role::Member,
        "index_expression" => Role::Index,
        "unary_expression" => Role::Unary,
        "binary_expression" | "range_expression" => Role::Binary,
        "assignment" => Role::Assignment,
        "call_expression" => Role::Call,
        "value_arguments" => Role::Arguments,
        "function_value_parameters" | "lambda_parameters" | "type_parameters" => Role::Parameters,
        "when_expression" => Role::Switch,
        "if_expression" => Role::If,
        "for_statement" | "while_statement" | "do_while_statement" => Role::Loop,
        "return_expression" => Role::Return,
        "property_declaration" => Role::Initialisation,
        "block" | "class_body" | "enum_class_body" | "when_entry" | "lambda_literal" => Role::Block,
        "function_declaration" => Role::Function,
        "type_arguments" => Role::Definition,
        "import" | "package_header" => Role::Directive,
        _ => Role::Other,
    }
}

/// A declaration is none, since its scope would end with any braces around it.
fn is_a_statement(node: Node<'_>, parent: Node<'_>) -> bool {
    let is_a_declaration = node.kind().ends_with("declaration") || node.role() == Role::Parameters;
    let is_in_a_block = ["block", "lambda_literal"].contains(&parent.kind()) && node.kind() != "label";
    (is_in_a_block && !is_a_declaration) || (parent.kind() == "function_body" && node.role() != Role::Block)
}

/// A variable's type is seldom written, so that of a literal first value is taken for it.
fn declared_by(node: Node<'_>) -> Vec<Declared<'_>> {
    let parts = if ["variable_declaration", "parameter"].contains(&node.kind()) { node.children() } else { Vec::new() };
    let Some(&name) = parts.first() else { return Vec::new() };
    let statement = node.parent().filter(|parent| parent.role() == Role::Initialisation);
    let value = statement.and_then(Node::first_value).map(Node::text);
    let counts = |it: Node<'_>| {
        let heading = it.text().split('{').next().unwrap_or_default();
        it.role() == Role::Loop && ["..", " until ", " downTo ", ".indices"].iter().any(|word| heading.contains(word))
    };
    let declared_type = match (parts.get(1), value.unwrap_or_default()) {
        (Some(written), _) => written.text(),
        (_, value)
            if value.ends_with("toLong()")
                || value.trim_start_matches('-').starts_with(char::is_numeric) && value.ends_with('L') =>
        {
            "Long"
        }
        (_, value) if value.ends_with("toInt()") || value.parse::<i32>().is_ok() => "Int",
        _ if node.parent().is_some_and(counts) => "Int",
        _ => "",
    };
    let has_value = statement.is_none() || value.is_some();
    vec![Declared { name, declared_type: declared_type.to_owned(), dimensions: 0, has_value }]
}

fn own_reading(function: &str) -> Option<Reading> {
    match function {
        "readText" | "readLines" => Some(Reading::ReturnsEverything),
        _ => super::java::own_reading(function),
    }
}

fn own_expr(node: Node<'_>) -> Option<Expr> {
    let is_declared = |child: &Node<'_>| child.kind().ends_with("variable_declaration");
    Some(match (node.kind(), &node.children()[..]) {
        ("infix_expression", &[left, name, right]) => Expr::binary(name.text(), left, right),
        // The type comes after the name.
        ("variable_declaration", [name, ..]) => name.to_expr(),
        ("property_declaration", children) => Expr::Assign {
            targets: children.iter().copied().find(is_declared)?.targets(),
            value: node.last_child_expr(),
        },
        ("for_statement", [declared, over, ..]) if is_declared(declared) => {
            Expr::ForEach { targets: declared.targets(), over: Box::new(over.to_expr()), body: node.last_child_expr() }
        }
        ("lambda_literal", _) => node.function(),
        ("call_expression", _) => as_a_loop(node.usual_expr()?),
        _ => return None,
    })
}

/// `repeat(n) { }`, `IntArray(n) { }` and `(1..n).map { }` are loops.
fn as_a_loop(call: Expr) -> Expr {
    let Expr::Call { function, receiver, arguments } = &call else { return call };
    let takes_a_count = function == "repeat" || function.ends_with("Array") || function.ends_with("List");
    let (over, body) = match (receiver.as_deref(), &arguments[..]) {
        (_, [count, Expr::Function { body, .. }]) if takes_a_count => (Expr::call("range", vec![count.clone()]), body),
        (Some(range @ Expr::Binary { .. }), [Expr::Function { body, .. }]) => (range.clone(), body),
        _ => return call,
    };
    Expr::ForEach { targets: Vec::new(), over: Box::new(over), body: body.clone() }
}

impl Source {
    /// Returns the class to run, including its package, where the compiler may name the wrong one: for a source
    /// with `@file:JvmName`, or with a `@JvmStatic fun main` in an object or a class. A top-level `main` comes first.
    pub fn kotlin_class_with_main(&self, file_stem: &str) -> Option<String> {
        let source = self.text();
        if !source.contains("JvmStatic") && !source.contains("JvmName") {
            return None;
        }
        let tokens = self.tokens();
        let given_name = source.lines().find_map(|line| line.trim().strip_prefix("@file:JvmName")?.split('"').nth(1));
        let (first, rest) = file_stem.split_at_checked(1)?;
        let class_of_file = given_name.map_or_else(|| format!("{}{rest}Kt", first.to_uppercase()), str::to_owned);
        let mut depth = 0usize;
        let (mut outer, mut found) = (None, None);
        for (index, window) in tokens.windows(2).enumerate() {
            match *window {
                ["{", _] => depth += 1,
                ["}", _] => depth = depth.saturating_sub(1),
                ["object" | "class", name] if depth == 0 => outer = Some(name),
                ["fun", "main"] if depth == 0 => found = Some(&*class_of_file),
                ["fun", "main"] if tokens[..index].contains(&"JvmStatic") => found = found.or(outer),
                _ => {}
            }
        }
        Some(self.package().map(|package| format!("{package}.")).unwrap_or_default() + found?)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_may_name_its_class() {
        let source = super::Source::new(b"@file:JvmName(\"Sol\")\npackage cf\nfun main() {}\n", &super::SYNTAX);
        assert_eq!(source.kotlin_class_with_main("a").as_deref(), Some("cf.Sol"));
    }
}
