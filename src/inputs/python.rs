//! Writes a format as a Python expression, for the validator that `grader export` puts into a package. The classes that
//! it names are defined in `export/validate.py`, and mirror the types in `schema.rs`.

use super::expr::{Condition, Expr, Operator, Relation};
use super::format::InputFormat;
use super::schema::{Derivation, Field, Item, Kind, Layout, Rule, Scope, TableRule, TableRuleKind};

impl InputFormat {
    pub fn to_python(&self) -> String {
        let slot = |slot: &super::schema::Slot| {
            let kind = match &slot.kind {
                Kind::Number { decimals } => format!("decimals={decimals}"),
                Kind::Word(words) => format!("words={}", literal(words)),
                Kind::Character(alphabet) => format!("alphabet={}", literal(&String::from_iter(alphabet))),
                Kind::ChoiceIndex(_) => String::new(),
            };
            format!("        Variable({}, {}, {kind}),\n", literal(&slot.name), slot.scope)
        };
        let scopes: String = self.schema.scopes.iter().map(|scope| self.scope(scope)).collect();
        let slots: String = self.schema.slots.iter().map(slot).collect();
        format!("Format(\n    [\n{slots}    ],\n    [\n{scopes}    ],\n)")
    }

    fn scope(&self, scope: &Scope) -> String {
        let layout = match &scope.layout {
            Layout::Lines(items) => format!("lines={}", list(items, item)),
            Layout::Array(element) => format!("element={}", field(element)),
            Layout::Characters(slot) => format!("characters={slot}"),
        };
        let rule = |rule: &Rule| {
            let text = rule.source.map_or(rule.meaning, |source| &self.schema.constraints[source]);
            let slots = literal(&rule.slots);
            format!("\n                Rule({}, {slots}, lambda v: {})", literal(text), condition(&rule.condition))
        };
        let arguments = [
            format!("parent={}", optional(scope.parent)),
            format!("count=lambda v: {}", expr(&scope.count)),
            format!("count_uses={}", literal(&scope.count.slots())),
            format!("implicit_count={}", optional(scope.implicit_count)),
            format!("terminator={}", literal(&scope.terminator)),
            layout,
            format!("stored={}", literal(&scope.stored)),
            format!("derived={}", list(&scope.derived, |(slot, how)| format!("({slot}, {})", derivation(how)))),
            format!("rules={}", list(&scope.rules, rule)),
            format!("table_rules={}", list(&scope.table_rules, |rule| self.table_rule(rule))),
        ];
        format!("        Scope(\n            {},\n        ),\n", arguments.join(",\n            "))
    }

    fn table_rule(&self, rule: &TableRule) -> String {
        let call = match &rule.form {
            TableRuleKind::Distinct(keys) => format!("are_distinct(t, {})", list(keys, field)),
            TableRuleKind::Permutation(slot) => format!("are_distinct(t, [Value({slot})])"),
            TableRuleKind::Sorted { key, descending } => {
                format!("is_sorted(t, {}, {})", field(key), if *descending { "True" } else { "False" })
            }
            TableRuleKind::Symmetric(line) => format!("is_symmetric(t, {line})"),
            TableRuleKind::Balanced(brackets) => {
                let pairs = list(&brackets.pairs, |[opening, closing]| format!("({opening}, {closing})"));
                format!("is_balanced(t, {pairs})")
            }
            TableRuleKind::Parents(it) => {
                format!("are_parents(t, {}, {}, {})", it.slot, optional(it.root_mark), it.first_vertex)
            }
            TableRuleKind::Graph { property, ends: [from, to], vertices } => {
                let function = format!("is_{property:?}").to_lowercase();
                let vertices = vertices.as_ref().map(|count| format!(", {}", expr(count))).unwrap_or_default();
                format!("{function}(edges_of(t, {from}, {to}){vertices})")
            }
        };
        format!("\n                TableRule({}, lambda t, v: {call})", literal(&self.schema.constraints[rule.source]))
    }
}

/// Python reads JSON's strings, and its lists of strings or numbers.
pub fn literal(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("strings and lists can be written")
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", "))
}

fn optional(value: Option<impl ToString>) -> String {
    value.map_or("None".to_owned(), |value| value.to_string())
}

fn item(item_to_write: &Item) -> String {
    match item_to_write {
        Item::Line(fields) => format!("Line({})", list(fields, field)),
        Item::Repeat(scope) => format!("Child({scope})"),
        Item::Choice { pick, alternatives } => {
            format!("Choice({pick}, {})", list(alternatives, |items| list(items, item)))
        }
    }
}

fn field(field: &Field) -> String {
    match field {
        Field::Literal(text) => format!("Literal({})", literal(text)),
        Field::Value(slot) => format!("Value({slot})"),
        Field::Child(scope) => format!("Child({scope})"),
    }
}

fn derivation(derivation: &Derivation) -> String {
    match derivation {
        Derivation::Index => "Index()".to_owned(),
        Derivation::Previous(slot) => format!("Previous({slot})"),
        Derivation::Parallel(slot) => format!("Parallel({slot})"),
        Derivation::Sum { scope, term } => {
            format!("Sum({scope}, {}, lambda v: {})", literal(&term.slots()), expr(term))
        }
        Derivation::Count { slot, value } => format!("Count({slot}, {value})"),
    }
}

fn condition(condition_to_write: &Condition) -> String {
    match condition_to_write {
        Condition::Compare(left, relation, right) => {
            let sign = match relation {
                Relation::Less => "<",
                Relation::AtMost => "<=",
                Relation::Equal => "==",
                Relation::Differs => "!=",
            };
            format!("{} {sign} {}", expr(left), expr(right))
        }
        Condition::Prime(value) => format!("is_prime({})", expr(value)),
        Condition::Any(alternatives) => {
            let all = |parts: &Vec<Condition>| parts.iter().map(condition).collect::<Vec<_>>().join(" and ");
            format!("any_holds(v, {})", list(alternatives, |parts| format!("lambda v: {}", all(parts))))
        }
    }
}

fn expr(expr_to_write: &Expr) -> String {
    let (operator, [left, right]) = match expr_to_write {
        Expr::Constant(value) => return value.to_string(),
        Expr::Slot(slot) => return format!("v[{slot}]"),
        Expr::Binary(operator, sides) => (operator, sides.each_ref().map(expr)),
    };
    match operator {
        Operator::Add => format!("({left} + {right})"),
        Operator::Subtract => format!("({left} - {right})"),
        Operator::Multiply => format!("({left} * {right})"),
        Operator::Divide => format!("({left} // {right})"),
        Operator::Remainder => format!("({left} % abs({right}))"),
        Operator::Power => format!("power({left}, {right})"),
        Operator::Min => format!("min({left}, {right})"),
        Operator::Gcd => format!("gcd({left}, {right})"),
        Operator::Max => format!("max({left}, {right})"),
    }
}
