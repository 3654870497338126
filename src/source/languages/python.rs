//! Reads Python.

use super::{Spelling, Start, Syntax, UNKNOWN};
use crate::source::variables::Declared;
use crate::source::weaving::Weaving;
use crate::source::{Expr, Node, Reading, Role};

pub const SYNTAX: Syntax = Syntax {
    extensions: &["py", "py3", "pypy"],
    grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
    start: Start::TopLevel,
    line_comments: &["#"],
    empty_statement: "pass",
    role_of,
    own_reading,
    own_expr,
    weaving: Weaving::Driver,
    declared_by,
    spelling: &Spelling {
        checks_types: false,
        and: "and",
        or: "or",
        not: "not ",
        math: Some(""),
        widened: None,
        as_real: None,
        huge: "10**18",
        end_of_statement: "",
        wrappers: &["int({})", "sorted({})", "len({})", "set({})", "{}[::-1]", "{}[:]", "{}[0]", "{}[-1]"],
    },
    ..UNKNOWN
};

fn role_of(kind: &str) -> Role {
    match kind {
        "identifier" => Role::Name,
        "integer" | "float" => Role::Number,
        "true" => Role::True,
        "string" => Role::Text,
        "comment" | "line_continuation" => Role::Comment,
        "attribute" => Role::Member,
        "subscript" => Role::Index,
        "unary_operator" | "list_splat" | "list_splat_pattern" => Role::Unary,
        "binary_operator" | "boolean_operator" | "comparison_operator" => Role::Binary,
        "assignment" => Role::Assignment,
        "call" => Role::Call,
        "argument_list" => Role::Arguments,
        "parameters" | "lambda_parameters" => Role::Parameters,
        "assert_statement" => Role::Assert,
        "expression_statement" => Role::ExpressionStatement,
        "if_statement" => Role::If,
        "match_statement" => Role::Switch,
        "for_statement" | "while_statement" => Role::Loop,
        "break_statement" | "continue_statement" => Role::Jump,
        "return_statement" => Role::Return,
        "block" => Role::Block,
        "function_definition" => Role::Function,
        "lambda" => Role::Lambda,
        "class_definition" | "decorator" => Role::Definition,
        "import_statement" => Role::Directive,
        _ => Role::Other,
    }
}

fn declared_by(node: Node<'_>) -> Vec<Declared<'_>> {
    let targets = match node.kind() {
        "assignment" | "for_statement" | "for_in_clause" => node.field(&["left"]),
        "parameters" | "lambda_parameters" => Some(node),
        _ => None,
    };
    let is_no_name = |node: Node<'_>| matches!(node.role(), Role::Index | Role::Member) || node.kind() == "type";
    let names = targets.into_iter().flat_map(|it| it.descendants(is_no_name)).filter(|it| it.role() == Role::Name);
    names.map(|name| Declared { name, declared_type: String::new(), dimensions: 0, has_value: true }).collect()
}

fn own_reading(function: &str) -> Option<Reading> {
    match function {
        "input" | "raw_input" | "readline" => Some(Reading::ReturnsText),
        "read" | "readlines" => Some(Reading::ReturnsEverything),
        "open" => Some(Reading::OpensAFile),
        _ => None,
    }
}

fn own_expr(node: Node<'_>) -> Option<Expr> {
    Some(match (node.kind(), &node.children()[..]) {
        ("augmented_assignment", &[left, right]) => Expr::binary(node.operator(), left, right),
        ("named_expression", _) => node.assignment()?,
        // `1 <= n <= 9` is two comparisons.
        ("comparison_operator", &[low, value, high]) if value.role() == Role::Name => {
            let signs = node.all_in_field("operators");
            let left = Box::new(Expr::binary(signs.first()?.text(), low, value));
            let right = Box::new(Expr::binary(signs.get(1)?.text(), value, high));
            Expr::Binary { operator: "and".to_owned(), left, right }
        }
        // `[input()]` must differ from `input()`, so a list stays a group even with one element.
        ("comparison_operator", [_, _, _, ..]) | ("list", _) => Expr::Group(node.child_exprs()),
        ("list_comprehension" | "generator_expression" | "set_comprehension" | "dictionary_comprehension", parts) => {
            let clauses = parts.iter().rev().filter(|clause| clause.kind() == "for_in_clause");
            clauses.fold(parts.first()?.to_expr(), |body, clause| Expr::ForEach {
                targets: clause.field(&["left"]).map_or(Vec::new(), Node::targets),
                over: clause.field_expr(&["right"]),
                body: Box::new(body),
            })
        }
        _ => return None,
    })
}
