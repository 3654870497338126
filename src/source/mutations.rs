//! Makes mutations: small changes to a source that imitate people's mistakes.

use super::{Edit, Node, Role, Source, reads};
use crate::base::Random;

/// A line with one of these only sets up input and output, or checks something.
pub(super) const BOILERPLATE: [&str; 6] =
    ["sync_with_stdio", ".tie(", "setrecursionlimit", "stack_size", "assert", "freopen"];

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
    pub edit: Edit,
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
    /// Returns the number of the line that changes, and its text before and after.
    pub fn changed_line(&self, source: &Source) -> (usize, [String; 2]) {
        let line = source.line_at(self.edit.range.start);
        let line_in = |text: &str| text.lines().nth(line - 1).unwrap_or_default().trim().to_owned();
        (line, [line_in(&source.text), line_in(&self.edit.applied_to(source))])
    }
}

impl Source {
    /// The kinds take turns, so that each is tried even if there is time for only a few.
    pub fn mutations(&self, seed: u64) -> Vec<Mutation> {
        let mut found = Mutations::default();
        for node in self.root().into_iter().flat_map(|root| root.descendants(is_left_alone)) {
            if !is_left_alone(node) {
                found.add_all_of(node);
            }
        }
        Random::new(seed).shuffle(&mut found.0);
        let mut counts = [0; 8];
        let with_turn = |mutation: Mutation| {
            counts[mutation.kind as usize] += 1;
            ((counts[mutation.kind as usize], mutation.kind as usize), mutation)
        };
        let mut in_turns: Vec<_> = found.0.into_iter().map(with_turn).collect();
        in_turns.sort_by_key(|(turn, _)| *turn);
        in_turns.into_iter().map(|(_, mutation)| mutation).collect()
    }
}

/// Changing a function that nobody calls, as in a contestant's template, would only waste time.
fn is_left_alone(node: Node<'_>) -> bool {
    let text = node.text();
    match node.role() {
        Role::Function => {
            let before_parameters = text.split('(').next().unwrap_or_default().trim_end();
            let name = before_parameters.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            let is_called_implicitly =
                name.starts_with("__") || ["", "main", "operator", "compareTo", "compare", "run"].contains(&name);
            !is_called_implicitly && node.source.text.matches(name).count() == 1
        }
        Role::ExpressionStatement | Role::Assert => BOILERPLATE.iter().any(|word| text.contains(word)),
        Role::Binary => text.starts_with("__name__"),
        // The last `return 0` of a source is nearly always that of `main`.
        Role::Return => text == "return 0;" && node.source.text[node.span().end..].trim() == "}",
        _ => false,
    }
}

#[derive(Default)]
pub struct Mutations(Vec<Mutation>);

impl Mutations {
    pub(super) fn add(&mut self, kind: MutationKind, node: Node<'_>, replacement: impl Into<String>) {
        let replacement = replacement.into();
        if replacement != node.text() {
            self.0.push(Mutation { kind, edit: Edit { range: node.span(), replacement } });
        }
    }

    fn add_all_of(&mut self, node: Node<'_>) {
        let syntax = node.source.syntax;
        (syntax.own_mutations)(node, self);
        let is_dropped = match node.role() {
            Role::ExpressionStatement => is_a_reset_or_an_update(node),
            Role::Jump => true,
            // A short `if` usually handles a special case.
            Role::If => node.field(&["alternative"]).is_none() && node.text().lines().count() <= 4,
            _ => false,
        };
        if is_dropped {
            self.add(MutationKind::DroppedStatement, node, syntax.empty_statement);
        }
        let is_an_assignment = matches!(node.role(), Role::Assignment | Role::Initialisation);
        if let Some(value) = node.field(&["value", "right"]).filter(|_| is_an_assignment) {
            self.of_starting_value(value);
        }
        let parts = node.parts();
        if let (Role::Binary, &[left, operator, right, ..]) = (node.role(), &parts[..]) {
            self.of_operation(node, [left, operator, right]);
        }
        for (index, &part) in parts.iter().enumerate() {
            match (part.role(), parts.get(index + 1)) {
                (Role::Number, _) => self.of_number(part, is_an_assignment),
                (Role::Name, Some(&next)) if next.role() == Role::Arguments => self.of_call(part, next, index > 0),
                _ => {}
            }
        }
    }

    fn of_starting_value(&mut self, value: Node<'_>) {
        let lower = value.text().to_lowercase();
        let extremes = ["inf", "_max", "_min", "max_value", "min_value", "e9", "e18"];
        let is_extreme = lower.len() < 20 && extremes.iter().any(|word| lower.contains(word));
        if is_extreme || lower.starts_with('-') {
            self.add(MutationKind::StartingValue, value, "0");
        }
        if is_extreme {
            let is_low = lower.starts_with('-') || lower.contains("min");
            self.add(MutationKind::StartingValue, value, if is_low { "-1000000" } else { "1000000" });
        }
    }

    fn of_call(&mut self, name: Node<'_>, arguments: Node<'_>, has_a_receiver: bool) {
        use MutationKind::{OffByOne, Operation};
        match name.text() {
            "min" => self.add(Operation, name, "max"),
            "max" => self.add(Operation, name, "min"),
            "lower_bound" => self.add(OffByOne, name, "upper_bound"),
            "upper_bound" => self.add(OffByOne, name, "lower_bound"),
            "bisect_left" => self.add(OffByOne, name, "bisect_right"),
            "bisect_right" => self.add(OffByOne, name, "bisect_left"),
            "abs" if !has_a_receiver => self.add(Operation, name, ""),
            "range" => {
                if let [_, end, ..] | [end] = arguments.children()[..] {
                    self.add(OffByOne, end, format!("{} - 1", end.text()));
                }
            }
            _ => {}
        }
    }

    fn of_operation(&mut self, node: Node<'_>, [left, operator, right]: [Node<'_>; 3]) {
        use MutationKind::{Comparison, Condition, OffByOne, Operation};
        let (left, right) = (left.text(), right.text());
        match operator.text() {
            "<" => self.add(Comparison, operator, "<="),
            "<=" => self.add(Comparison, operator, "<"),
            ">" => self.add(Comparison, operator, ">="),
            ">=" => self.add(Comparison, operator, ">"),
            "==" => ["<=", ">="].into_iter().for_each(|sign| self.add(Comparison, operator, sign)),
            "!=" => ["<", ">"].into_iter().for_each(|sign| self.add(Comparison, operator, sign)),
            "&&" | "||" | "and" | "or" => [left, right].into_iter().for_each(|kept| self.add(Condition, node, kept)),
            "+" | "-" if right == "1" => self.add(OffByOne, node, left),
            "+" => self.add(Operation, operator, "-"),
            "-" => self.add(Operation, operator, "+"),
            "%" => self.add(Operation, node, left),
            "//" => self.add(Operation, node, format!("int({left} / {right})")),
            _ => {}
        }
    }

    fn of_number(&mut self, node: Node<'_>, is_assigned: bool) {
        let digits = node.text().trim_end_matches(['l', 'L', 'u', 'U']);
        let suffix = &node.text()[digits.len()..];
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

/// Whether a statement changes a variable or a container. Dropping any other would only drop input or output.
fn is_a_reset_or_an_update(statement: Node<'_>) -> bool {
    let is_io = |node: Node<'_>| {
        node.role() == Role::Name && (node.source.syntax.reads_input(node.text()) || reads::prints(node.text()))
    };
    let changes =
        ["=", "clear(", "memset(", "fill(", "assign(", "sort(", "swap(", "reverse(", "erase(", "pop", "init", "reset"];
    changes.iter().any(|word| statement.text().contains(word)) && !statement.descendants(|_| false).any(is_io)
}

#[cfg(test)]
mod tests {
    use crate::source::{Source, Syntax};

    #[track_caller]
    fn check(extension: &str, text: &str, made: &[&str], not_made: &[&str]) {
        let source = Source::new(text.as_bytes(), Syntax::of_extension(extension));
        let lines: Vec<String> = source.mutations(0).iter().map(|it| it.changed_line(&source).1[1].clone()).collect();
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
        check("cpp", source, &made, &["unused", "tie", "vector<="]);
    }

    #[test]
    fn python_java_and_kotlin_are_mutated_too() {
        let python =
            "best = float('-inf')\nfor i in range(n):\n    seen = set()\n    if a[i] > best:\n        print('1 < 2')\n";
        check("py", python, &["best = 0", "for i in range(n - 1):", "pass", "if a[i] >= best:"], &["1 <= 2"]);
        let java = "class A { public static void main(String[] a) {\nlong sum = 0;\nsum += (long) x * y;\nif (x >= 3) f();\n} }";
        let made = ["long sum = 1;", "sum = (int) (sum + (long) x * y);", "sum += (int) x * y;", "if (x > 3) f();"];
        check("java", java, &made, &[]);
        check("kt", "fun main() {\nif (x <= 3) f()\n}\n", &["if (x < 3) f()", "if (x <= 4) f()"], &[]);
    }

    proptest::proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(200))]

        #[test]
        fn fuzz_every_mutation_changes_the_source(source in r"(x|if |=|<|\(|\)|;|\n|1e9|-|range|9999999999999999999|9223372036854775807|\PC){0,20}") {
            for extension in ["cpp", "py", "java"] {
                let source = Source::new(source.as_bytes(), Syntax::of_extension(extension));
                for mutation in source.mutations(0) {
                    proptest::prop_assert_ne!(mutation.edit.applied_to(&source), source.text());
                }
            }
        }
    }
}
