//! Reads C++, whose grammar serves for C too.

use super::{Start, Syntax, UNKNOWN};
use crate::source::MutationKind::NarrowerInteger;
use crate::source::mutations::Mutations;
use crate::source::variables::{Declared, Variable};
use crate::source::weaving::{Hooks, Part, Weaving};
use crate::source::{Expr, Node, Reading, Role};

const WIDE_TYPES: [&str; 8] =
    ["long long", "long long int", "unsigned long long", "int64_t", "uint64_t", "long", "ll", "i64"];

pub const SYNTAX: Syntax = Syntax {
    extensions: &["c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx"],
    grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
    start: Start::Main,
    has_macros: true,
    line_comments: &["//"],
    role_of,
    own_reading,
    own_expr,
    own_mutations,
    weaving: Weaving::Hooks(&HOOKS),
    declared_by,
    ..UNKNOWN
};

const HOOKS: Hooks = Hooks {
    for_mutants: include_str!("../weaving/mutants.h"),
    for_watching: include_str!("../weaving/watching.h"),
    for_quick_builds: "#pragma GCC optimize(\"O0\")\n",
    comes_first: true,
    prefix: "grader_",
    groups_with_braces: true,
    shows,
    is_a_statement,
    gives_a_result: |_, _| false,
    choice,
    typed: |_, value| value.to_owned(),
};

fn role_of(kind: &str) -> Role {
    match kind {
        "identifier" | "field_identifier" | "type_identifier" => Role::Name,
        "number_literal" => Role::Number,
        "true" => Role::True,
        "string_literal" | "raw_string_literal" | "char_literal" => Role::Text,
        "comment" => Role::Comment,
        "preproc_arg" => Role::Unparsed,
        "field_expression" => Role::Member,
        "subscript_expression" => Role::Index,
        "unary_expression" | "update_expression" | "pointer_expression" => Role::Unary,
        "binary_expression" => Role::Binary,
        "assignment_expression" => Role::Assignment,
        "call_expression" => Role::Call,
        "argument_list" => Role::Arguments,
        "parameter_list" => Role::Parameters,
        "declaration" | "field_declaration" => Role::Declaration,
        "init_declarator" => Role::Initialisation,
        "expression_statement" => Role::ExpressionStatement,
        "if_statement" => Role::If,
        "switch_statement" => Role::Switch,
        "for_statement" | "for_range_loop" | "while_statement" | "do_statement" => Role::Loop,
        "break_statement" | "continue_statement" => Role::Jump,
        "return_statement" => Role::Return,
        "compound_statement" | "field_declaration_list" | "case_statement" => Role::Block,
        "function_definition" => Role::Function,
        "lambda_expression" => Role::Lambda,
        "preproc_def" | "preproc_function_def" | "preproc_include" => Role::Directive,
        _ => Role::Other,
    }
}

fn own_reading(function: &str) -> Option<Reading> {
    match function {
        "scanf" | "scanf_s" | "fscanf" => Some(Reading::FillsArguments),
        "getline" | "gets" | "fgets" => Some(Reading::FillsWithLine),
        _ => None,
    }
}

fn own_expr(node: Node<'_>) -> Option<Expr> {
    match node.kind() {
        "qualified_identifier" | "template_function" | "template_method" => Some(*node.field_expr(&["name"])),
        "cast_expression" => Some(*node.field_expr(&["value"])),
        _ => None,
    }
}

fn own_mutations(node: Node<'_>, found: &mut Mutations) {
    let text = node.text();
    match node.kind() {
        "sized_type_specifier" | "primitive_type" | "type_identifier" if WIDE_TYPES.contains(&text) => {
            found.add(NarrowerInteger, node, "int")
        }
        "sized_type_specifier" | "primitive_type" if text.ends_with("double") => {
            found.add(NarrowerInteger, node, "float")
        }
        "preproc_arg" if WIDE_TYPES.contains(&text.trim()) => found.add(NarrowerInteger, node, " signed"),
        _ => {}
    }
}

/// A declaration is none, since its scope would end with any braces around it. Java's statements are the same.
pub(super) fn is_a_statement(node: Node<'_>, parent: Node<'_>) -> bool {
    let is_of_the_kind = match node.role() {
        // A label of a `switch` cannot be there twice.
        Role::Block => ["compound_statement", "block"].contains(&node.kind()) && parent.role() != Role::Switch,
        Role::Loop => parent.kind() != "labeled_statement",
        Role::Switch => parent.role() == Role::Block,
        Role::ExpressionStatement | Role::If | Role::Jump | Role::Return => true,
        _ => node.kind() == "labeled_statement" && !node.source.syntax.has_macros,
    };
    let is_in_a_heading = parent.role() == Role::Loop && parent.body().is_none_or(|body| body.span() != node.span());
    // The grammar takes a macro that it does not know for a statement that lacks its semicolon.
    is_of_the_kind && !is_in_a_heading && node.text().ends_with([';', '}']) && parent.depth > 0
}

/// It suits Java too.
pub(super) fn choice(part: Part, condition: &str, [first, second]: [&str; 2]) -> String {
    match part {
        Part::Statement => format!("{{ if ({condition}) {{ {first} }} else {{ {second} }} }}"),
        Part::Condition => format!("({condition} ? !!({first}) : !!({second}))"),
        Part::Value => format!("({condition} ? ({first}) : ({second}))"),
    }
}

fn declared_by(node: Node<'_>) -> Vec<Declared<'_>> {
    if node.is_a_macro_loop() {
        // Such a macro nearly always declares its first argument, as in `rep(i, n)`.
        let heading = node.field(&["condition"]).into_iter().flat_map(|it| it.descendants(|_| false));
        let counter = |name| Declared { name, declared_type: "int".to_owned(), dimensions: 0, has_value: true };
        return heading.filter(|it| it.role() == Role::Name).take(1).map(counter).collect();
    } else if !["declaration", "parameter_declaration", "for_range_loop"].contains(&node.kind()) {
        return Vec::new();
    }
    let base_type = node.field(&["type"]).map_or("", Node::text);
    let mut found = Vec::new();
    for outer in node.all_in_field("declarator") {
        let has_value = outer.role() == Role::Initialisation || node.kind() != "declaration";
        let (mut inner, mut declared_type, mut dimensions) = (outer, base_type.to_owned(), 0);
        while let Some(next) = inner.field(&["declarator"]).or_else(|| inner.children().pop()) {
            match inner.kind() {
                "array_declarator" if node.kind() == "declaration" => dimensions += 1,
                "array_declarator" | "pointer_declarator" => declared_type.push('*'),
                // The grammar takes `vector<int> a(n)` in a function for the declaration of another.
                "function_declarator" if node.depth == 1 || !base_type.contains('<') => return found,
                _ => {}
            }
            inner = next;
        }
        found.push(Declared { name: inner, declared_type, dimensions, has_value });
    }
    found
}

/// An array's length need not be a constant, so no template could take it.
fn shows(Variable { name, dimensions, .. }: &Variable<'_>) -> String {
    let element = |depth: usize| (0..depth).fold(name.to_string(), |text, at| format!("{text}[grader_{at}]"));
    let all = (0..*dimensions).rev().fold(format!("GRADER_PUT({}, {dimensions});", element(*dimensions)), |inner, at| {
        let length = format!("sizeof {0} / sizeof {0}[0]", element(at));
        let heading = format!("for (grader_{at} = 0; grader_{at} < {length} && grader_{at} < grader_width({dimensions}); grader_{at}++)");
        format!("{{ unsigned long grader_{at}; putchar('['); {heading} {inner} grader_close(grader_{at} < {length}); }}")
    });
    format!("grader_name(\"{name}\"); {all} putchar(2);")
}
