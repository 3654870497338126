//! Changes operators, variables, calls and conditions.

use super::Likelihood::{Common, Rare, Remote, Usual};
use super::{Repairs, as_operand, must_keep_its_type, prints};
use crate::source::{Node, Role};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
/// Each operator or name is often written for the others in its row.
const CONFUSED: [&[&str]; 30] = [
    &["<", "<="],
    &[">", ">="],
    &["+", "-"],
    &["&&", "||"],
    &["and", "or"],
    &["&", "|", "^"],
    &["in", "not in"],
    &["++", "--"],
    &["+=", "-="],
    &["min", "max"],
    &["minOf", "maxOf"],
    &["floor", "ceil", "round"],
    &["any", "all"],
    &["lower_bound", "upper_bound"],
    &["bisect_left", "bisect_right"],
    &["find", "rfind"],
    &["indexOf", "lastIndexOf"],
    &["pop", "popleft"],
    &["append", "appendleft"],
    &["front", "back"],
    &["first", "second"],
    &["err", "out"],
    &["cerr", "cout"],
    &["True", "False"],
    &["true", "false"],
    &["until", ".."],
    &["abs", "llabs", "fabs"],
    &["MAX_VALUE", "MIN_VALUE"],
    &["upper", "lower"],
    &["startswith", "endswith"],
];
/// A variable is swapped for at most this many others, and a condition is extended with half as many.
const NEAREST_VARIABLES: usize = 12;

impl Repairs<'_> {
    pub(super) fn of_expression(&mut self, node: Node<'_>, parent: Node<'_>) {
        let is_an_operation = matches!(node.role(), Role::Binary | Role::Unary)
            || node.kind().contains("assignment")
            || node.kind() == "infix_expression";
        if is_an_operation {
            node.parts().into_iter().filter(|part| part.children().is_empty()).for_each(|it| self.swap_word(it));
        } else if node.children().is_empty()
            && !matches!(parent.role(), Role::Declaration | Role::Initialisation | Role::Loop)
        {
            self.swap_word(node);
        }
        let parts = node.parts();
        match (node.role(), &parts[..]) {
            (Role::Name, _) => self.of_name(node, parent),
            (Role::Binary, &[left, operator, right, ..]) => self.of_operation(node, parent, [left, operator, right]),
            (Role::Arguments, _) => self.of_arguments(node, parent),
            (Role::Index, _) => self.swap_indices(node),
            (_, &[target, operator, value]) if node.kind().contains("assignment") => {
                self.of_assignment([target, operator, value], parent)
            }
            (Role::Unary, &[first, second])
                if [first, second].iter().any(|it| ["++", "--"].contains(&it.text()))
                    && !matches!(parent.role(), Role::ExpressionStatement | Role::Loop | Role::Block) =>
            {
                self.add(Common, node, [second.text(), first.text()].concat());
            }
            (_, &[sign, operand]) if ["!", "not", "-"].contains(&sign.text()) => self.add(Usual, node, operand.text()),
            _ => {}
        }
        if is_a_value(node, parent) {
            self.of_value(node, parent);
        }
        let is_a_choice = matches!(node.role(), Role::If | Role::Loop)
            || ["elif_clause", "conditional_expression", "ternary_expression"].contains(&node.kind());
        let in_python = || {
            parts
                .iter()
                .skip_while(|it| it.text() != "if")
                .nth(1)
                .copied()
                .filter(|_| !self.spelling.checks_types && node.role() != Role::Loop)
        };
        let written = node
            .field(&["condition"])
            .filter(|it| it.kind() != "parenthesized_expression" && it.kind() != "condition_clause");
        if let Some(condition) = written.or_else(|| node.condition()).or_else(in_python).filter(|_| is_a_choice) {
            self.of_condition(condition);
        }
    }

    fn swap_word(&mut self, word: Node<'_>) {
        let row = CONFUSED.iter().find(|row| row.contains(&word.text()));
        // A variable may be called `max` or `first` too.
        let is_only_a_name = word.role() == Role::Name
            && (["in", "out", "cout"].contains(&word.text()) || self.variable(word).is_some());
        if !is_only_a_name {
            // `0..n` has no spaces for a word to stand between.
            let spaced = |other: &str| if word.text() == ".." { format!(" {other} ") } else { other.to_owned() };
            let others = row.into_iter().flat_map(|row| row.iter()).filter(|other| **other != word.text());
            others.for_each(|other| self.add(Common, word, spaced(other)));
        }
    }

    fn of_name(&mut self, name: Node<'_>, parent: Node<'_>) {
        if self.spelling.checks_types && ["print", "println"].contains(&name.text()) {
            ["print", "println"].into_iter().for_each(|other| self.add(Usual, name, other));
        }
        let is_a_member = parent.role() == Role::Member && parent.span().start != name.span().start;
        let visible = self.variables.visible_at(name);
        let Some(own) = visible
            .iter()
            .find(|it| it.name == name.text() && it.declared_at != name.span().start)
            .filter(|_| !is_a_member)
        else {
            return;
        };
        let is_alike = |it: &&&super::Variable<'_>| {
            (it.is_like(own) && !(self.spelling.checks_types && own.declared_type.is_empty()))
                || (self.source.syntax.has_macros
                    && !must_keep_its_type(name)
                    && it.is_a_number_after(0)
                    && own.is_a_number_after(0))
        };
        let others: Vec<&str> = visible.iter().filter(is_alike).map(|it| it.name).take(NEAREST_VARIABLES).collect();
        // A name that is wrong once in a statement is often wrong each time.
        let statement =
            name.ancestors().take_while(|it| it.line() == it.last_line() && it.role() != Role::Block).last();
        let uses = statement.into_iter().flat_map(|it| it.descendants(|_| false));
        let uses: Vec<_> =
            uses.filter(|it| it.role() == Role::Name && it.text() == name.text()).map(Node::span).collect();
        for other in others {
            self.add(Usual, name, other);
            if uses.len() > 1 && uses[0] == name.span() {
                self.add_together(Rare, uses.iter().map(|span| (span.clone(), other.to_owned())).collect());
            }
        }
        if is_a_value(name, parent) && self.is_a_number(name) && !must_keep_its_type(name) {
            ["0", "1"].into_iter().for_each(|number| self.add(Rare, name, number));
        }
    }

    fn of_operation(&mut self, node: Node<'_>, parent: Node<'_>, [left, operator, right]: [Node<'_>; 3]) {
        let sign = operator.text();
        let has_numbers = !self.spelling.checks_types || self.is_a_number(left) || self.is_a_number(right);
        let others: &[&str] = match sign {
            "==" | "!=" if !has_numbers => &["==", "!="],
            _ if COMPARISONS.contains(&sign) => &COMPARISONS,
            "/" | "//" if !self.spelling.checks_types => &["/", "//", "%", "*"],
            "+" if !self.is_a_number(node) => &[],
            "+" | "-" | "*" | "/" | "%" => &["+", "-", "*", if self.spelling.checks_types { "/" } else { "//" }, "%"],
            "&&" | "||" | "and" | "or" => &[],
            _ => return,
        };
        let is_a_comparison = COMPARISONS.contains(&sign);
        others.iter().for_each(|other| self.add(if is_a_comparison { Common } else { Usual }, operator, *other));
        if is_a_comparison {
            return;
        }
        let whole = left.span().start..right.span().end;
        for kept in [left, right]
            .into_iter()
            .filter(|_| {
                (sign != "+" || self.is_a_number(node)) && (right.role() == Role::Number || !must_keep_its_type(node))
            })
            .collect::<Vec<_>>()
        {
            self.add_at(if right.role() == Role::Number { Common } else { Usual }, whole.clone(), kept.text());
        }
        if ["-", "/", "//", "%"].contains(&sign) {
            self.add_at(Rare, whole.clone(), format!("{} {sign} {}", as_operand(right), as_operand(left)));
        }
        // The operations may be meant in the other order.
        for (inner, is_on_the_left) in [(left, true), (right, false)] {
            if let (Role::Binary, &[first, inner_sign, second]) = (inner.role(), &inner.parts()[..])
                && !COMPARISONS.contains(&inner_sign.text())
            {
                let [first, inner_sign, second, left, right] = [first, inner_sign, second, left, right].map(Node::text);
                let regrouped = match is_on_the_left {
                    true => format!("{first} {inner_sign} ({second} {sign} {right})"),
                    false => format!("({left} {sign} {first}) {inner_sign} {second}"),
                };
                self.add_at(Usual, whole.clone(), regrouped);
            }
        }
        let conversion = if sign == "/" {
            self.spelling.as_real
        } else {
            self.spelling.widened.filter(|_| sign == "*" || (sign == "+" && self.is_a_number(node)))
        };
        if let Some(conversion) =
            conversion.filter(|_| left.role() != Role::Binary && !self.must_stay_narrow(node, sign == "/"))
        {
            self.add(Common, left, conversion.replace("{}", &as_operand(left)));
        }
        if ["/", "//"].contains(&sign) && parent.role() != Role::Index {
            let divisor = as_operand(right);
            self.add_at(Usual, whole, format!("({} + {divisor} - 1) {sign} {divisor}", left.text()));
        }
    }

    fn of_assignment(&mut self, [target, operator, value]: [Node<'_>; 3], parent: Node<'_>) {
        if ["parenthesized_expression", "condition_clause"].contains(&parent.kind()) {
            return self.add(Common, operator, "==");
        } else if self.spelling.checks_types && !self.is_a_number(target) {
            return;
        }
        ["=", "+=", "-=", "*="].into_iter().for_each(|other| self.add(Usual, operator, other));
        if let Some(math) = self.spelling.math.filter(|_| operator.text() == "=") {
            for function in ["min", "max"].into_iter().filter(|_| self.has_functions()).collect::<Vec<_>>() {
                self.add(
                    Usual,
                    value,
                    format!("{math}{function}{}({}, {})", self.common_type(), target.text(), value.text()),
                );
            }
        }
    }

    /// C++ must be told which type `min` and `max` are to use, if the source has several.
    fn common_type(&self) -> &'static str {
        match self.source.syntax.has_macros {
            true if self.source.text.contains("double") => "<long double>",
            true if self.source.text.contains("long") || self.source.text.contains("size()") => "<long long>",
            _ => "",
        }
    }

    /// C has no `min` and `max`, unless the source defines them.
    fn has_functions(&self) -> bool {
        !self.source.syntax.has_macros || self.source.text.contains("namespace std")
    }

    fn of_arguments(&mut self, list: Node<'_>, call: Node<'_>) {
        let arguments = list.children();
        let function = self.source.text[call.span().start..list.span().start].trim();
        for pair in arguments
            .windows(2)
            .filter(|pair| !self.spelling.checks_types || pair.iter().all(|it| self.is_a_number(*it)))
            .collect::<Vec<_>>()
        {
            self.swap(pair[0], pair[1]);
        }
        let is_a_wrapper =
            ["min", "max", "abs", "int", "sorted", "set", "round"].contains(&function.trim_start_matches("Math."));
        for argument in arguments.iter().filter(|_| is_a_wrapper) {
            self.add(
                Usual,
                call,
                if call.parent().is_some_and(|it| it.role() == Role::Binary) {
                    as_operand(*argument)
                } else {
                    argument.text().to_owned()
                },
            );
        }
        match (function, &arguments[..]) {
            ("range", &[end]) => {
                self.add(Common, end, format!("1, {}", end.text()));
                self.add(Common, end, format!("1, {} + 1", end.text()));
            }
            ("print", &[value]) if !self.spelling.checks_types && value.role() != Role::Text => {
                for precision in self.precisions() {
                    let kind = if precision.starts_with('.') { 'f' } else { 'd' };
                    self.add(Common, value, format!("format({}, \"{precision}{kind}\")", value.text()));
                }
                let list = value.text().trim_start_matches('*');
                for separator in ["", ", sep=\"\"", ", sep=\"\\n\""] {
                    self.add(Usual, value, format!("*{list}{separator}"));
                }
            }
            _ => {}
        }
    }

    fn swap_indices(&mut self, outer: Node<'_>) {
        let index_of = |node: Node<'_>| {
            node.children()
                .pop()
                .map(|it| if it.kind() == "subscript_argument_list" { it.children().pop().unwrap_or(it) } else { it })
                .map(|it| it.span())
        };
        if let Some(&inner) = outer.children().first().filter(|it| it.role() == Role::Index)
            && let Some((first, second)) =
                index_of(inner).zip(index_of(outer)).filter(|(first, second)| first.end <= second.start)
        {
            let text = &self.source.text;
            let swapped = [&text[second.clone()], &text[first.end..second.start], &text[first.clone()]].concat();
            self.add_at(Usual, first.start..second.end, swapped);
        }
    }

    pub(super) fn swap(&mut self, first: Node<'_>, second: Node<'_>) {
        let between = &self.source.text[first.span().end..second.span().start];
        self.add_at(Rare, first.span().start..second.span().end, [second.text(), between, first.text()].concat());
    }

    fn of_value(&mut self, node: Node<'_>, parent: Node<'_>) {
        let is_in_arithmetic =
            parent.role() == Role::Binary && !COMPARISONS.contains(&parent.operator()) && parent.operator() != "<<";
        if !is_in_arithmetic && !matches!(node.role(), Role::Number | Role::Text | Role::Binary) && !prints(node) {
            for wrapper in self.spelling.wrappers {
                self.add(
                    Rare,
                    node,
                    wrapper.replace(
                        "{}",
                        &if wrapper.starts_with('{') { as_operand(node) } else { node.text().to_owned() },
                    ),
                );
            }
        }
        if node.role() == Role::Number
            || !self.is_a_number(node)
            || (is_in_arithmetic && ["+", "-"].contains(&parent.operator()))
        {
            return;
        }
        let (text, operand) = (node.text(), as_operand(node));
        let in_place = |changed: String| if is_in_arithmetic { format!("({changed})") } else { changed };
        let ends_in_a_number =
            ["+", "-"].contains(&node.operator()) && node.children().last().is_some_and(|it| it.role() == Role::Number);
        for sign in ["+", "-"].into_iter().filter(|_| !ends_in_a_number) {
            self.add(if is_in_arithmetic { Usual } else { Common }, node, in_place(format!("{text} {sign} 1")));
        }
        if is_in_arithmetic || must_keep_its_type(node) {
            return;
        }
        let numbers = self.numbers_at(node);
        let is_a_modulus = |name: &str| {
            self.source.text.contains(&format!("% {name}"))
                || self.source.text.contains(&format!("%{name}"))
                || name.eq_ignore_ascii_case("mod")
        };
        let moduli = numbers
            .iter()
            .copied()
            .filter(|name| is_a_modulus(name))
            .chain(self.literals.iter().copied().filter(|it| it.len() > 8 && is_a_modulus(it)));
        for modulus in moduli.collect::<Vec<_>>() {
            self.add(Usual, node, format!("{operand} % {modulus}"));
        }
        if let Some(math) = self.spelling.math {
            self.add(Rare, node, format!("{math}abs({text})"));
            for (function, other) in
                [("max", "0"), ("max", "1")].into_iter().filter(|_| self.has_functions()).collect::<Vec<_>>()
            {
                self.add(Rare, node, format!("{math}{function}{}({other}, {text})", self.common_type()));
            }
        }
        self.add(Rare, node, format!("2 * {operand}"));
        let few = NEAREST_VARIABLES / 3;
        for other in numbers.iter().take(few).chain(numbers.iter().rev().take(few)) {
            ["+", "-"].into_iter().for_each(|sign| self.add(Remote, node, format!("{text} {sign} {other}")));
        }
    }

    fn of_condition(&mut self, condition: Node<'_>) {
        let (and, or) = (self.spelling.and, self.spelling.or);
        self.add(Rare, condition, format!("{}{}", self.spelling.not, as_operand(condition)));
        let binds_loosely = condition.operator() == or || condition.role() == Role::Other;
        let first = if binds_loosely { as_operand(condition) } else { condition.text().to_owned() };
        for extra in self.special_cases(condition) {
            self.add(Remote, condition, format!("{first} {and} {extra}"));
            self.add(Remote, condition, format!("{} {or} {extra}", condition.text()));
        }
    }

    /// Returns conditions on the numbers in and around a node, such as `n == 1`.
    pub(super) fn special_cases(&self, node: Node<'_>) -> Vec<String> {
        let is_closed = |it: Node<'_>| matches!(it.role(), Role::Index | Role::Call) && self.is_a_number(it);
        let own = node.descendants(is_closed).filter(|&it| {
            (it.role() == Role::Name && self.variable(it).is_some() || is_closed(it)) && self.is_a_number(it)
        });
        let mut values: Vec<&str> = own.map(Node::text).collect();
        values.dedup();
        values.truncate(3);
        let own_count = values.len();
        // Those that are declared first usually hold the input.
        values.extend(
            self.numbers_at(node).into_iter().rev().filter(|name| !values.contains(name)).take(3).collect::<Vec<_>>(),
        );
        let mut cases = Vec::new();
        for (index, value) in values.iter().enumerate() {
            cases.extend(["== 0", "!= 0", "> 0", ">= 0", "== 1", "> 1", "> 2"].map(|test| format!("{value} {test}")));
            for other in values[index + 1..].iter().filter(|other| index < own_count.max(1) && *other != value) {
                cases.extend(COMPARISONS.map(|sign| format!("{value} {sign} {other}")));
            }
        }
        cases
    }
}

/// Whether the node is a whole value that is used, as an index, an argument or an operand is.
pub(super) fn is_a_value(node: Node<'_>, parent: Node<'_>) -> bool {
    let is_last = parent.children().last().is_some_and(|last| last.span() == node.span());
    let is_first = parent.span().start == node.span().start;
    match parent.role() {
        Role::Arguments => node.kind() != "keyword_argument" && node.kind() != "value_argument",
        Role::Index | Role::Assignment | Role::Initialisation => {
            is_last && !is_first && node.kind() != "subscript_argument_list"
        }
        Role::Return => true,
        Role::Binary => {
            !["&&", "||", "and", "or", ">>"].contains(&parent.operator()) && (parent.operator() != "<<" || is_last)
        }
        _ if parent.kind() == "augmented_assignment" => is_last,
        // The bounds of a loop that is a macro.
        _ if parent.kind() == "comma_expression" => {
            let heading = parent.ancestors().find(|it| it.kind() != "comma_expression");
            let is_a_bound = heading.is_some_and(|it| {
                it.span().start + 1 < node.span().start && it.parent().is_some_and(Node::is_a_macro_loop)
            });
            is_a_bound && node.kind() != "comma_expression"
        }
        _ => ["slice", "subscript_argument_list", "value_argument", "dimensions_expr", "tuple", "expression_list"]
            .contains(&parent.kind()),
    }
}
