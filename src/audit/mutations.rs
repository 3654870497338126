//! This module makes mutations: small changes to a source that imitate people's mistakes. It touches no file.
//!
//! It works on tree-sitter's syntax trees of C, C++, Python, Java and Kotlin. Their kinds of node have different names,
//! but no name means two things that matter here, so one `match` serves them all.

use std::ops::Range;

use tree_sitter::Node;

use crate::base::random::Random;
use crate::infer::{SourceLanguage, full_syntax_tree};

/// A line with one of these only sets up input and output, or checks something.
const BOILERPLATE: [&str; 7] =
    ["sync_with_stdio", ".tie(", "setrecursionlimit", "stack_size", "assert", "freopen", "__name__"];
const WIDE_TYPES: [&str; 8] =
    ["long long", "long long int", "unsigned long long", "int64_t", "uint64_t", "long", "ll", "i64"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MutationKind {
    Comparison,
    NarrowerInteger,
    OffByOne,
    DroppedStatement,
    StartingValue,
    Constant,
    Condition,
    Operation,
}

#[derive(Clone, Debug)]
pub struct Mutation {
    pub kind: MutationKind,
    range: Range<usize>,
    replacement: String,
}

impl MutationKind {
    pub fn description(self) -> &'static str {
        match self {
            Self::Comparison => "another comparison",
            Self::NarrowerInteger => "a narrower number type",
            Self::OffByOne => "an off-by-one error",
            Self::DroppedStatement => "a dropped statement",
            Self::StartingValue => "another starting value",
            Self::Constant => "another constant",
            Self::Condition => "a missing condition",
            Self::Operation => "another operation",
        }
    }
}

impl Mutation {
    pub fn applied_to(&self, source: &str) -> String {
        [&source[..self.range.start], &self.replacement, &source[self.range.end..]].concat()
    }

    /// Returns the number of the first line that changes, and that line before and after the change.
    pub fn changed_line(&self, source: &str) -> (usize, [String; 2]) {
        let index = source[..self.range.start].matches('\n').count();
        (
            index + 1,
            [source, &self.applied_to(source)]
                .map(|text| text.lines().nth(index).unwrap_or_default().trim().to_owned()),
        )
    }
}

/// Lists a source's mutations. The kinds take turns, so that each is tried even if there is time for only a few.
pub fn mutations_of(source: &str, language: SourceLanguage, seed: u64) -> Vec<Mutation> {
    let Some(tree) = full_syntax_tree(source, language) else { return Vec::new() };
    let mut finder = Finder { source, language, found: Vec::new() };
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        if !finder.is_left_alone(node) {
            finder.mutate(node);
            pending.extend(node.children(&mut node.walk()));
        }
    }
    Random::new(seed).shuffle(&mut finder.found);
    let mut counts = [0; 8];
    let with_turn = |mutation: Mutation| {
        counts[mutation.kind as usize] += 1;
        ((counts[mutation.kind as usize], mutation.kind as usize), mutation)
    };
    let mut in_turns: Vec<_> = finder.found.into_iter().map(with_turn).collect();
    in_turns.sort_by_key(|(turn, _)| *turn);
    in_turns.into_iter().map(|(_, mutation)| mutation).collect()
}

struct Finder<'a> {
    source: &'a str,
    language: SourceLanguage,
    found: Vec<Mutation>,
}

impl<'a> Finder<'a> {
    fn text(&self, node: Node<'_>) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn add(&mut self, kind: MutationKind, node: Node<'_>, replacement: impl Into<String>) {
        let replacement = replacement.into();
        if replacement != self.text(node) {
            self.found.push(Mutation { kind, range: node.byte_range(), replacement });
        }
    }

    /// Changing a function that nobody calls, as in a contestant's template, would only waste time.
    fn is_left_alone(&self, node: Node<'_>) -> bool {
        let text = self.text(node);
        match node.kind() {
            "function_definition" | "method_declaration" | "function_declaration" => {
                let before_parameters = text.split('(').next().unwrap_or_default().trim_end();
                let name =
                    before_parameters.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
                let is_called_implicitly =
                    name.starts_with("__") || ["", "main", "operator", "compareTo", "compare", "run"].contains(&name);
                !is_called_implicitly && self.source.matches(name).count() == 1
            }
            "expression_statement" | "assert_statement" | "comparison_operator" => {
                BOILERPLATE.iter().any(|word| text.contains(word))
            }
            // The last `return 0` of a source is nearly always that of `main`.
            "return_statement" => text == "return 0;" && self.source[node.end_byte()..].trim() == "}",
            _ => false,
        }
    }

    fn mutate(&mut self, node: Node<'_>) {
        use MutationKind::{DroppedStatement, NarrowerInteger, OffByOne, Operation, StartingValue};
        let (text, field) = (self.text(node), |name: &str| node.child_by_field_name(name));
        let is_java = self.language == SourceLanguage::Java;
        let no_statement = match self.language {
            SourceLanguage::Python => "pass",
            SourceLanguage::Kotlin => "Unit",
            SourceLanguage::Cpp | SourceLanguage::Java => ";",
        };
        match node.kind() {
            "binary_expression" | "comparison_operator" | "boolean_operator" | "binary_operator" => {
                self.mutate_operation(node)
            }
            "number_literal" | "integer" | "float" | "decimal_integer_literal" | "decimal_floating_point_literal" => {
                self.mutate_number(node)
            }
            "init_declarator" | "variable_declarator" | "assignment" | "assignment_expression" => {
                let Some(value) = field("value").or(field("right")) else { return };
                let lower = self.text(value).to_lowercase();
                let is_extreme = lower.len() < 20
                    && ["inf", "_max", "_min", "max_value", "min_value", "e9", "e18"]
                        .iter()
                        .any(|it| lower.contains(it));
                if is_extreme || lower.starts_with('-') {
                    self.add(StartingValue, value, "0");
                }
                if is_extreme {
                    self.add(
                        StartingValue,
                        value,
                        if lower.starts_with('-') || lower.contains("min") { "-1000000" } else { "1000000" },
                    );
                }
                // Java would refuse a narrower variable, so the value is narrowed instead.
                let computes = value.kind() == "binary_expression" || text.contains("+=");
                if is_java && computes && self.source.contains("long") {
                    match field("left").zip(field("operator")).filter(|(_, sign)| self.text(*sign) == "+=") {
                        Some((left, _)) => self.add(
                            NarrowerInteger,
                            node,
                            format!("{0} = (int) ({0} + {1})", self.text(left), self.text(value)),
                        ),
                        None => self.add(NarrowerInteger, value, format!("(int) ({})", self.text(value))),
                    }
                }
            }
            "sized_type_specifier" | "primitive_type" | "type_identifier" if WIDE_TYPES.contains(&text) => {
                self.add(NarrowerInteger, node, "int")
            }
            "sized_type_specifier" | "primitive_type" if text.ends_with("double") => {
                self.add(NarrowerInteger, node, "float")
            }
            "preproc_arg" if WIDE_TYPES.contains(&text.trim()) => self.add(NarrowerInteger, node, " signed"),
            "cast_expression" if is_java && text.starts_with("(long)") => {
                self.add(NarrowerInteger, node, text.replacen("long", "int", 1))
            }
            "expression_statement" if is_a_reset_or_an_update(text) => self.add(DroppedStatement, node, no_statement),
            "break_statement" | "continue_statement" => self.add(DroppedStatement, node, no_statement),
            // A short `if` usually handles a special case.
            "if_statement" if field("alternative").is_none() && text.lines().count() <= 4 => {
                self.add(DroppedStatement, node, no_statement)
            }
            "identifier" if node.next_sibling().is_some_and(|next| self.text(next).starts_with('(')) => match text {
                "min" => self.add(Operation, node, "max"),
                "max" => self.add(Operation, node, "min"),
                "lower_bound" => self.add(OffByOne, node, "upper_bound"),
                "upper_bound" => self.add(OffByOne, node, "lower_bound"),
                "bisect_left" => self.add(OffByOne, node, "bisect_right"),
                "bisect_right" => self.add(OffByOne, node, "bisect_left"),
                "abs" if !is_java => self.add(Operation, node, ""),
                "range" => {
                    let Some(arguments) = node.next_sibling() else { return };
                    if let Some(end) = arguments.named_child(1).or(arguments.named_child(0)) {
                        self.add(OffByOne, end, format!("{} - 1", self.text(end)));
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn mutate_operation(&mut self, node: Node<'_>) {
        use MutationKind::{Comparison, Condition, OffByOne, Operation};
        let (Some(left), Some(operator), Some(right)) = (node.child(0), node.child(1), node.child(2)) else { return };
        let (left_text, right_text) = (self.text(left), self.text(right));
        match self.text(operator) {
            "<" => self.add(Comparison, operator, "<="),
            "<=" => self.add(Comparison, operator, "<"),
            ">" => self.add(Comparison, operator, ">="),
            ">=" => self.add(Comparison, operator, ">"),
            "==" => ["<=", ">="].into_iter().for_each(|sign| self.add(Comparison, operator, sign)),
            "!=" => ["<", ">"].into_iter().for_each(|sign| self.add(Comparison, operator, sign)),
            "&&" | "||" | "and" | "or" => {
                [left_text, right_text].into_iter().for_each(|kept| self.add(Condition, node, kept))
            }
            "+" | "-" if right_text == "1" => self.add(OffByOne, node, left_text),
            "+" => self.add(Operation, operator, "-"),
            "-" => self.add(Operation, operator, "+"),
            "%" => self.add(Operation, node, left_text),
            "//" => self.add(Operation, node, format!("int({left_text} / {right_text})")),
            _ => {}
        }
    }

    fn mutate_number(&mut self, node: Node<'_>) {
        let text = self.text(node);
        let digits = text.trim_end_matches(['l', 'L', 'u', 'U']);
        let suffix = &text[digits.len()..];
        let parent = node.parent().map_or("", |parent| parent.kind());
        let is_assigned =
            ["init_declarator", "variable_declarator", "assignment", "assignment_expression"].contains(&parent);
        let plain = digits.replace(['\'', '_'], "");
        match (plain.parse::<i64>(), plain.parse::<f64>()) {
            // `1LL * a * b` is how a product is kept from overflowing.
            (Ok(1), _) if !suffix.is_empty() => self.add(MutationKind::NarrowerInteger, node, digits),
            (Ok(value @ ..100), _) => {
                let kind = if is_assigned { MutationKind::StartingValue } else { MutationKind::OffByOne };
                for other in [value + 1, value - 1].into_iter().filter(|&other| other >= 0 || value < 0) {
                    self.add(kind, node, format!("{other}{suffix}"));
                }
            }
            (Ok(value), _) => {
                self.add(MutationKind::Constant, node, format!("{}{suffix}", value / 2));
                self.add(MutationKind::Constant, node, format!("{}{suffix}", value - 1));
            }
            (_, Ok(value @ 100.0..)) => self.add(MutationKind::Constant, node, format!("{:e}", value / 1000.0)),
            (_, Ok(value @ 1e-30..1e-3)) => self.add(MutationKind::Constant, node, format!("{:e}", value * 1e4)),
            _ => {}
        }
    }
}

/// Returns whether a statement changes a variable or a container. Dropping any other would only drop input or output.
fn is_a_reset_or_an_update(statement: &str) -> bool {
    let reads = ["input(", "readline(", "next", "read"].iter().any(|word| statement.contains(word));
    let changes =
        ["=", "clear(", "memset(", "fill(", "assign(", "sort(", "swap(", "reverse(", "erase(", "pop", "init", "reset"];
    !reads
        && !statement.contains("print")
        && !statement.contains("<<")
        && changes.iter().any(|word| statement.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(language: SourceLanguage, source: &str, made: &[&str], not_made: &[&str]) {
        let lines: Vec<String> =
            mutations_of(source, language, 0).iter().map(|it| it.changed_line(source).1[1].clone()).collect();
        for line in made {
            assert!(lines.iter().any(|other| other == line), "{line} is not among {lines:#?}");
        }
        for part in not_made {
            assert!(lines.iter().all(|line| !line.contains(part)), "{part} is among {lines:#?}");
        }
    }

    #[test]
    fn cpp_gets_every_kind_of_mistake() {
        let source = "#define int long long\nint unused(int x) { return x < 7; }\nvector<char> a(1000);\nsigned main() {\n\
                      cin.tie(0);\nlong long best = -1e18;\na.clear();\nfor (int i = 0; i < n && ok; i++)\n\
                      best = max(best, 1LL * i);\n}";
        let made = [
            "#define int  signed",
            "vector<char> a(500);",
            "int best = -1e18;",
            "long long best = 0;",
            ";",
            "for (int i = 1; i < n && ok; i++)",
            "for (int i = 0; i <= n && ok; i++)",
            "for (int i = 0; i < n; i++)",
            "best = max(best, 1 * i);",
            "best = min(best, 1LL * i);",
        ];
        check(SourceLanguage::Cpp, source, &made, &["unused", "tie", "vector<="]);
    }

    #[test]
    fn python_java_and_kotlin_are_mutated_too() {
        let python =
            "best = float('-inf')\nfor i in range(n):\n    seen = set()\n    if a[i] > best:\n        print('1 < 2')\n";
        check(
            SourceLanguage::Python,
            python,
            &["best = 0", "for i in range(n - 1):", "pass", "if a[i] >= best:"],
            &["1 <= 2"],
        );
        let java = "class A { public static void main(String[] a) {\nlong sum = 0;\nsum += (long) x * y;\nif (x >= 3) f();\n} }";
        let made = ["long sum = 1;", "sum = (int) (sum + (long) x * y);", "sum += (int) x * y;", "if (x > 3) f();"];
        check(SourceLanguage::Java, java, &made, &[]);
        check(
            SourceLanguage::Kotlin,
            "fun main() {\nif (x <= 3) f()\n}\n",
            &["if (x < 3) f()", "if (x <= 4) f()"],
            &[],
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(200))]

        #[test]
        fn fuzz_every_mutation_changes_the_source(source in r"(x|if |=|<|\(|\)|;|\n|1e9|-|range|9999999999999999999|9223372036854775807|\PC){0,20}") {
            for language in [SourceLanguage::Cpp, SourceLanguage::Python, SourceLanguage::Java] {
                for mutation in mutations_of(&source, language, 0) {
                    proptest::prop_assert_ne!(&mutation.applied_to(&source), &source);
                }
            }
        }
    }
}
