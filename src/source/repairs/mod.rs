//! Lists small changes that might repair a program. They undo the mistakes that people make most often.
//!
//! `expressions` changes values and operators, `statements` changes what runs, `literals` changes numbers and texts, and
//! `declarations` changes types and sizes. All are made from the source itself and from the words of some tests.

mod declarations;
mod expressions;
mod literals;
mod statements;

use std::collections::HashSet;
use std::ops::Range;

use super::languages::Spelling;
use super::mutations::BOILERPLATE;
use super::variables::{Variable, Variables};
use super::{Edit, Node, Role, Source, reads};

/// No more are listed, since there would be no time to try them.
const MAX_REPAIRS: usize = 20_000;

pub struct Repair {
    pub edit: Edit,
    pub line: usize,
    pub likelihood: Likelihood,
    /// Such a repair may cure undefined behaviour.
    pub is_of_a_declaration: bool,
}

/// How often a change of its kind is what a program needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    Common,
    Usual,
    Rare,
    /// It is one of very many like it, as an added condition is.
    Remote,
}

struct Repairs<'a> {
    source: &'a Source,
    spelling: &'static Spelling,
    variables: Variables<'a>,
    /// The numbers and the characters that the source has, as it spells them.
    literals: Vec<&'a str>,
    words: &'a [String],
    found: Vec<Repair>,
    seen: HashSet<Edit>,
}

impl Source {
    /// Statements that start on a line that is not `is_reached` are left alone. `words` are those of failing inputs and
    /// of their answers.
    pub fn repairs(&self, is_reached: &dyn Fn(usize) -> bool, words: &[String]) -> Vec<Repair> {
        let Some(root) = self.root() else { return Vec::new() };
        let is_left_alone = |node: Node<'_>, parent: Node<'_>| {
            (node.is_a_step(parent) && !is_reached(node.line()))
                || node.kind().starts_with("import")
                || is_boilerplate(node)
        };
        let nodes: Vec<_> =
            root.descendants_with_parents(is_left_alone).filter(|&(it, parent)| !is_left_alone(it, parent)).collect();
        let is_a_literal = |node: &Node<'_>| node.role() == Role::Number || literals::is_a_character(*node);
        let mut literals: Vec<_> = nodes.iter().map(|(node, _)| *node).filter(is_a_literal).map(Node::text).collect();
        literals.sort();
        literals.dedup();
        let (spelling, variables) = (self.syntax.spelling, self.variables());
        let mut repairs =
            Repairs { source: self, spelling, variables, literals, words, found: Vec::new(), seen: HashSet::new() };
        for (node, parent) in nodes {
            let count = repairs.found.len();
            if count < MAX_REPAIRS {
                repairs.of_expression(node, parent);
                repairs.of_literal(node, parent);
                repairs.of_statement(node, parent);
                let others = repairs.found.len();
                repairs.of_declaration(node);
                let first = if parent.kind() == "array_declarator" { count } else { others };
                repairs.found[first..].iter_mut().for_each(|repair| repair.is_of_a_declaration = true);
            }
        }
        let libraries = self.libraries();
        repairs.found.retain_mut(|repair| {
            let is_in_a_library = libraries.iter().any(|span| span.contains(&repair.edit.range.start));
            let is_worth_trying = !is_in_a_library || repair.likelihood <= Likelihood::Usual;
            if is_in_a_library {
                repair.likelihood =
                    if repair.likelihood == Likelihood::Common { Likelihood::Rare } else { Likelihood::Remote };
            }
            is_worth_trying
        });
        repairs.found
    }
}

impl<'a> Repairs<'a> {
    fn add(&mut self, likelihood: Likelihood, node: Node<'_>, replacement: impl Into<String>) {
        self.add_at(likelihood, node.span(), replacement);
    }

    fn add_at(&mut self, likelihood: Likelihood, range: Range<usize>, replacement: impl Into<String>) {
        let edit = Edit { range, replacement: replacement.into() };
        if edit.replacement != self.source.text[edit.range.clone()] && self.seen.insert(edit.clone()) {
            self.found.push(Repair { line: edit.line(self.source), edit, likelihood, is_of_a_declaration: false });
        }
    }

    /// Makes one edit of several, which are in the order of the text.
    fn add_together(&mut self, likelihood: Likelihood, changes: Vec<(Range<usize>, String)>) {
        let Some(start) = changes.first().map(|(range, _)| range.start) else { return };
        let (mut text, mut end) = (String::new(), start);
        for (range, replacement) in changes {
            text.extend([self.source.text.get(end..range.start).unwrap_or_default(), &replacement]);
            end = range.end.max(end);
        }
        self.add_at(likelihood, start..end, text);
    }

    fn variable(&self, name: Node<'_>) -> Option<&Variable<'a>> {
        self.variables.visible_at(name).into_iter().find(|it| it.name == name.text())
    }

    /// Returns the names of the numbers that code at this node can use, with the nearest first.
    fn numbers_at(&self, node: Node<'_>) -> Vec<&'a str> {
        let is_a_number = |it: &&Variable<'_>| match it.declared_type.is_empty() {
            true => !self.spelling.checks_types && !it.is_a_collection,
            false => it.is_a_number_after(0),
        };
        self.variables.visible_at(node).into_iter().filter(is_a_number).map(|it| it.name).collect()
    }

    /// Whether the compiler would refuse a wider number here, or a real one if `as_real` is set.
    fn must_stay_narrow(&self, node: Node<'_>, as_real: bool) -> bool {
        let is_narrow =
            |name: &str| name.to_lowercase().starts_with("int") || (as_real && name.to_lowercase().starts_with("long"));
        let refuses = |around: Node<'_>| match around.role() {
            Role::Index => Some(true),
            Role::Declaration | Role::Function => Some(around.field(&["type"]).is_some_and(|it| is_narrow(it.text()))),
            Role::Assignment if around.operator() == "=" => {
                let target = around.descendants(|_| false).find(|it| it.role() == Role::Name)?;
                Some(self.variable(target).is_some_and(|it| is_narrow(&it.declared_type)))
            }
            Role::Binary if ["<", "<=", ">", ">=", "==", "!="].contains(&around.operator()) => Some(false),
            Role::ExpressionStatement => Some(false),
            _ => (around.kind() == "dimensions_expr").then_some(true),
        };
        let is_strict = self.spelling.checks_types && !self.source.syntax.has_macros;
        must_keep_its_type(node) || (is_strict && node.ancestors().find_map(refuses).unwrap_or(false))
    }

    /// Where types are not checked, a wrong guess only costs a run.
    fn is_a_number(&self, node: Node<'_>) -> bool {
        let (mut base, mut indices) = (node, 0);
        while let Some(&inner) = base.children().first().filter(|_| base.role() == Role::Index) {
            (base, indices) = (inner, indices + 1);
        }
        match (base.role(), self.variable(base).filter(|_| base.role() == Role::Name)) {
            (Role::Number, _) => true,
            (_, Some(it)) if !it.declared_type.is_empty() => it.is_a_number_after(indices),
            (_, Some(it)) if !self.spelling.checks_types => indices > 0 || !it.is_a_collection,
            (Role::Binary, _) => match node.operator() {
                "+" => {
                    node.children()
                        .into_iter()
                        .all(|operand| operand.role() == Role::Binary || self.is_a_number(operand))
                        && !node.text().contains('"')
                }
                operator => ["-", "*", "/", "//", "%", "**"].contains(&operator),
            },
            (Role::Call | Role::Member, _) if !self.spelling.checks_types => !prints(node),
            _ => {
                let gives_a_number = ["length", "length()", "size()", "size", "nextInt()", "nextLong()"];
                gives_a_number.iter().any(|end| node.text().ends_with(end))
                    || ["Math.", "min(", "max(", "abs(", "strlen("].iter().any(|start| node.text().starts_with(start))
            }
        }
    }
}

fn is_boilerplate(node: Node<'_>) -> bool {
    node.role() == Role::ExpressionStatement && BOILERPLATE.iter().any(|word| node.text().contains(word))
}

/// Whether the node decides the type of an argument of `min` or `max` in C++, which must be that of the other.
fn must_keep_its_type(node: Node<'_>) -> bool {
    let around = node
        .ancestors()
        .find(|it| !matches!(it.role(), Role::Binary | Role::Unary) && it.kind() != "parenthesized_expression");
    let call =
        around.filter(|it| it.role() == Role::Arguments && node.source.text.contains("std")).and_then(Node::parent);
    call.is_some_and(|call| {
        call.text().split('(').next().is_some_and(|name| name.ends_with("min") || name.ends_with("max"))
    }) && node.source.syntax.has_macros
        && node.source.text.contains("long")
}

/// Whether the node has a call that prints.
fn prints(node: Node<'_>) -> bool {
    node.descendants(|_| false).any(|it| it.role() == Role::Name && reads::prints(it.text()))
}

/// Returns the node's text, in brackets unless it binds as tightly as a name does.
fn as_operand(node: Node<'_>) -> String {
    let is_tight =
        matches!(node.role(), Role::Name | Role::Number | Role::Index | Role::Call | Role::Member | Role::Text)
            || ["parenthesized_expression", "method_invocation"].contains(&node.kind());
    if is_tight { node.text().to_owned() } else { format!("({})", node.text()) }
}

#[cfg(test)]
mod tests {
    use crate::source::{Source, Syntax};

    #[track_caller]
    fn check(extension: &str, text: &str, wanted: &[(&str, &str)]) {
        let source = Source::new(text.as_bytes(), Syntax::of_extension(extension));
        let repairs = source.repairs(&|_| true, &["Yes".to_owned()]);
        let all: Vec<String> = repairs.iter().map(|it| it.edit.applied_to(&source)).collect();
        for (old, new) in wanted {
            assert!(text.contains(old) && all.contains(&text.replacen(old, new, 1)), "{old} does not become {new}");
        }
    }

    #[test]
    fn usual_mistakes_in_python_are_undone() {
        let text = "n, k = map(int, input().split())\nbest = 10**9\nfor i in range(n):\n    if a[i] < k:\n        \
                    best = a[i]\n    print(i)\nprint('Yse' if best else a)\nprint(a)\n";
        let wanted = [
            ("10**9", "10**18"),
            ("range(n)", "range(1, n)"),
            ("range(n)", "range(n + 1)"),
            ("range(n)", "range(k)"),
            ("< k", "<= k"),
            ("< k", "< k and k != 0"),
            ("= a[i]", "= min(best, a[i])"),
            ("= a[i]\n", "= a[i]\n        break\n"),
            ("    print(i)\n", ""),
            ("    print(i)\n", "print(i)\n"),
            ("Yse", "Yes"),
            ("print(a)", "print(*a)"),
        ];
        check("py", text, &wanted);
    }

    #[test]
    fn usual_mistakes_in_c_and_java_are_undone() {
        let c = "int a[100];\nint main() {\nint n, sum;\nscanf(\"%d\", &n);\nif (n = 1) puts(\"YES\");\n\
                 sum += n * n / 2;\nprintf(\"%d\", sum);\n}\n";
        let widened = c.replace("int n", "long long n").replace("%d", "%lld");
        let wanted = [
            ("[100]", "[1000]"),
            ("sum;", "sum = 0;"),
            (c, &widened),
            ("n = 1", "n == 1"),
            ("YES", "Yes"),
            ("puts(\"YES\");", "{ puts(\"YES\"); return 0; }"),
            ("n * n / 2", "n * (n / 2)"),
            ("n * n", "(long long)n * n"),
        ];
        check("c", c, &wanted);
        let cpp = "#define rep(i, n) for (int i = 0; i < n; i++)\nint main() { int n, a[9];\nrep(i, n) a[i] = 1; }";
        check("cpp", cpp, &[("a[i]", "a[i - 1]"), ("n) a", "n + 1) a")]);
        let java = "class A { static void main(String[] w) {\nint n = in.nextInt();\nString s = \"\";\nfor (int i = n; i > 0; i--) f(i);\n} }";
        check(
            "java",
            java,
            &[
                ("int n = in.nextInt", "long n = in.nextLong"),
                ("i > 0", "i >= 0"),
                ("f(i)", "f(n)"),
                ("= n;", "= n - 1;"),
            ],
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(200))]

        #[test]
        fn fuzz_any_source_can_be_repaired_and_woven(text in r#"(x|if |for |int |print|=|<|\(|\)|;|:|\n|  |\{|\}|\[|\]|"|'|1e9|-|99999999999999999999999999999999999999999|\PC){0,24}"#) {
            for extension in ["cpp", "py", "java", "kt"] {
                let source = Source::new(text.as_bytes(), Syntax::of_extension(extension));
                let repairs = source.repairs(&|_| true, &["é".to_owned()]);
                let combined = source.with_all(&repairs.iter().map(|it| &it.edit).collect::<Vec<_>>(), true);
                proptest::prop_assert_eq!(combined.numbers.len(), repairs.len());
                proptest::prop_assert!(repairs.iter().all(|it| it.edit.applied_to(&source) != text));
                source.watched(Some(1), true);
            }
        }
    }
}
