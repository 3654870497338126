//! Reads Java, and finds the class to run.

use std::collections::BTreeSet;

use super::{C_SPELLING, Spelling, Start, Syntax, UNKNOWN};
use crate::source::MutationKind::NarrowerInteger;
use crate::source::lexer::is_in_words;
use crate::source::mutations::Mutations;
use crate::source::variables::Declared;
use crate::source::weaving::{Hooks, Weaving};
use crate::source::{Expr, Node, Reading, Role, Source};

const CLASS_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];

pub const SYNTAX: Syntax = Syntax {
    extensions: &["java"],
    grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
    start: Start::Main,
    line_comments: &["//"],
    role_of,
    own_reading,
    own_expr,
    own_mutations,
    weaving: Weaving::Hooks(&HOOKS),
    declared_by,
    spelling: &Spelling {
        math: Some("Math."),
        widened: Some("(long) {}"),
        as_real: Some("(double) {}"),
        huge: "1000000000000000000L",
        ..C_SPELLING
    },
    ..UNKNOWN
};

const HOOKS: Hooks = Hooks {
    for_mutants: include_str!("../weaving/Mutants.java"),
    for_watching: include_str!("../weaving/Watching.java"),
    for_quick_builds: "",
    comes_first: false,
    prefix: "GraderHooks.",
    groups_with_braces: true,
    shows: |variable| format!("GraderHooks.show(\"{0}\", {0});", variable.name),
    is_a_statement: super::cpp::is_a_statement,
    gives_a_result: |_, _| false,
    choice: super::cpp::choice,
    typed: |declared, value| match declared {
        "int" | "long" | "double" | "char" if !value.starts_with("new ") => format!("new {declared}[] {{{value}}}[0]"),
        _ => value.to_owned(),
    },
};

#[derive(Debug, PartialEq)]
pub struct Classes {
    /// The file's name without `.java`. javac requires a public class to be in a file of the same name.
    pub file_stem: String,
    /// The name of the class that has `main`, including its package.
    pub main: String,
}

fn role_of(kind: &str) -> Role {
    match kind {
        "identifier" | "type_identifier" => Role::Name,
        "decimal_integer_literal" | "decimal_floating_point_literal" => Role::Number,
        "true" => Role::True,
        "string_literal" | "character_literal" => Role::Text,
        "line_comment" | "block_comment" => Role::Comment,
        "field_access" => Role::Member,
        "array_access" => Role::Index,
        "unary_expression" | "update_expression" => Role::Unary,
        "binary_expression" => Role::Binary,
        "assignment_expression" => Role::Assignment,
        "argument_list" => Role::Arguments,
        "formal_parameters" | "inferred_parameters" => Role::Parameters,
        "assert_statement" => Role::Assert,
        "field_declaration" | "local_variable_declaration" => Role::Declaration,
        "variable_declarator" => Role::Initialisation,
        "expression_statement" => Role::ExpressionStatement,
        "if_statement" => Role::If,
        "switch_expression" => Role::Switch,
        "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => Role::Loop,
        "break_statement" | "continue_statement" => Role::Jump,
        "return_statement" => Role::Return,
        "block" | "constructor_body" | "switch_block_statement_group" => Role::Block,
        "class_body" | "interface_body" | "enum_body" => Role::Block,
        "method_declaration" => Role::Function,
        "lambda_expression" => Role::Lambda,
        "import_declaration" => Role::Directive,
        _ => Role::Other,
    }
}

pub(super) fn own_reading(function: &str) -> Option<Reading> {
    match function {
        "next" | "nextLine" | "nextToken" | "readLine" | "readln" | "readlnOrNull" => Some(Reading::ReturnsText),
        "nextInt" | "nextLong" | "nextDouble" | "nextBigInteger" | "readInt" | "readLong" => {
            Some(Reading::ReturnsNumber)
        }
        _ => None,
    }
}

fn own_expr(node: Node<'_>) -> Option<Expr> {
    Some(match node.kind() {
        "cast_expression" => *node.field_expr(&["value"]),
        "method_invocation" | "object_creation_expression" => Expr::Call {
            function: node.field(&["name", "type"])?.text().to_owned(),
            receiver: node.field(&["object"]).map(|object| Box::new(object.to_expr())),
            arguments: node.field(&["arguments"])?.child_exprs(),
        },
        "array_creation_expression" => Expr::call("new", node.child_exprs().into_iter().skip(1).collect()),
        _ => return None,
    })
}

fn declared_by(node: Node<'_>) -> Vec<Declared<'_>> {
    let declarators = match node.kind() {
        "field_declaration" | "local_variable_declaration" => node.all_in_field("declarator"),
        "formal_parameter" | "enhanced_for_statement" => vec![node],
        _ => return Vec::new(),
    };
    let base_type = node.field(&["type"]).map_or("", Node::text);
    let mut found = Vec::new();
    for declarator in declarators {
        let declared_type = [base_type, declarator.field(&["dimensions"]).map_or("", Node::text)].concat();
        let has_value = node.kind() != "local_variable_declaration" || declarator.field(&["value"]).is_some();
        found.extend(declarator.field(&["name"]).map(|name| Declared {
            name,
            declared_type,
            dimensions: 0,
            has_value,
        }));
    }
    found
}

fn own_mutations(node: Node<'_>, found: &mut Mutations) {
    match (node.role(), node.field(&["value", "right"])) {
        _ if node.kind() == "cast_expression" && node.text().starts_with("(long)") => {
            found.add(NarrowerInteger, node, node.text().replacen("long", "int", 1))
        }
        // Java would refuse a narrower variable, so the value is narrowed instead.
        (Role::Assignment | Role::Initialisation, Some(value)) if node.source.text().contains("long") => {
            if let Some(left) = node.field(&["left"]).filter(|_| node.operator() == "+=") {
                found.add(NarrowerInteger, node, format!("{0} = (int) ({0} + {1})", left.text(), value.text()));
            } else if value.role() == Role::Binary {
                found.add(NarrowerInteger, value, format!("(int) ({})", value.text()));
            }
        }
        _ => {}
    }
}

impl Source {
    pub fn java_classes(&self) -> Classes {
        let tokens = self.tokens();
        let mut package = String::new();
        let mut public_class = None;
        let mut main_classes = Vec::new();
        // Since Java 21, `main` need not be static or take arguments.
        let mut newer_main_classes = Vec::new();
        // For each open brace, the name of the class whose body it opens, if it opens one.
        let mut open_braces: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public, mut is_static) = (None, false, false);
        for (index, &token) in tokens.iter().enumerate() {
            let next = |ahead: usize| tokens.get(index + ahead).copied().unwrap_or_default();
            let follows_a_dot = index > 0 && tokens[index - 1] == ".";
            match token {
                "package" if open_braces.is_empty() => {
                    package =
                        tokens[index + 1..].iter().take_while(|&&token| token != ";").chain(&["."]).copied().collect()
                }
                "public" => is_public = true,
                "static" => is_static = true,
                _ if CLASS_KEYWORDS.contains(&token) && !follows_a_dot && next(1).starts_with(is_in_words) => {
                    declared = Some(next(1));
                    if is_public && open_braces.is_empty() {
                        public_class.get_or_insert(next(1));
                    }
                }
                "void" if next(1) == "main" && next(2) == "(" => {
                    let mut parameters = tokens[index + 3..].iter().take_while(|&&token| token != "{");
                    let takes_arguments = parameters.any(|&token| token == "String");
                    // The JVM calls a nested class `Outer$Inner`. A `main` inside any other kind of block is ignored.
                    let enclosing_classes: Option<Vec<&str>> = open_braces.iter().copied().collect();
                    let name = enclosing_classes.map(|names| names.join("$"));
                    match (is_static && takes_arguments, takes_arguments || next(3) == ")") {
                        (true, _) => main_classes.extend(name),
                        (_, true) => newer_main_classes.extend(name),
                        _ => {}
                    }
                }
                "{" => open_braces.push(declared.take()),
                "}" => drop(open_braces.pop()),
                _ => {}
            }
            if matches!(token, "{" | "}" | ";") {
                (declared, is_public, is_static) = (None, false, false);
            }
        }
        main_classes.append(&mut newer_main_classes);
        let file_stem = public_class.unwrap_or("Main").to_owned();
        let preferred = ["Main", &file_stem].into_iter().find(|name| main_classes.iter().any(|main| main == name));
        // A `main` outside any class was recorded with an empty name. Its class is named after the file.
        let first_named = main_classes.first().map(String::as_str).filter(|name| !name.is_empty());
        let main = preferred.or(first_named).unwrap_or(&file_stem);
        Classes { main: format!("{package}{main}"), file_stem }
    }

    pub fn declared_java_classes(&self) -> BTreeSet<&str> {
        self.tokens().windows(2).filter(|pair| CLASS_KEYWORDS.contains(&pair[0])).map(|pair| pair[1]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_class_with_main_is_found() {
        for (source, file_stem, main) in [
            (
                "package week1.a; public final class Sum { public static void main(String[] a) {} }",
                "Sum",
                "week1.a.Sum",
            ),
            (
                "// public class Old {\nclass Pair { char c = '{'; String s = \"}\\\"\"; } class Solution { static public void main(String... a) {} }",
                "Main",
                "Solution",
            ),
            (
                "public class Io { Object o = Io.class; } class Main { public class Node {} public static void main(String[] a) {} }",
                "Io",
                "Main",
            ),
            (
                "/* class X { */ public class 합 { static class In { public static void main(String[] a) {} } }",
                "합",
                "합$In",
            ),
            ("void main() {}", "Main", "Main"),
            ("class Main { static void main(int x) {} } class B { static void main(String[] a) {} }", "Main", "B"),
            ("class A { void main() {} } class B { static void main(String[] a) {} }", "Main", "B"),
        ] {
            let expected = Classes { file_stem: file_stem.to_owned(), main: main.to_owned() };
            assert_eq!(Source::new(source.as_bytes(), &SYNTAX).java_classes(), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(300))]

        #[test]
        fn any_source_gives_a_plain_file_name(source in r#"(public |class |package |void main\(|[{}"'/*;.a가]|\PC){0,20}"#) {
            let stem = Source::new(source.as_bytes(), &SYNTAX).java_classes().file_stem;
            prop_assert!(!stem.is_empty() && !stem.contains(['/', '.', '\0']));
        }
    }
}
