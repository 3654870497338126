//! Writes a program that reads an input of a format and does nothing else, as the start of a brute force.
//!
//! A value in a block of rows is read into a name such as `u_i`, and then added to a list `u`. Test cases and queries are
//! not collected, since each is to be answered where it is read.

mod cpp;
mod python;

use super::expr::{Expr, Operator, SlotId};
use super::format::InputFormat;
use super::schema::{Field, Item, Kind, Layout, Schema, ScopeId, first_line};

/// These mean something else in one of the languages, or in the code that is written.
const TAKEN_NAMES: &str = "and as auto break case char class const def default del delete do double else end for from if in input \
    int is lambda len line list long map new not or pass print range return short sys switch this try while words";

#[derive(Clone, Copy, PartialEq)]
pub enum ReaderLanguage {
    Python,
    Cpp,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Whole,
    Real,
    Word,
    /// A string that takes the rest of its line.
    Text,
}

/// One variable of a line. A literal has no name.
struct Read {
    name: Option<String>,
    of: Type,
    length: Length,
}

#[derive(Clone, PartialEq)]
enum Length {
    One,
    Given(String),
    RestOfLine,
}

enum Step {
    Line(Vec<Read>),
    Repeat {
        rows: Rows,
        lists: Vec<List>,
        body: Vec<Step>,
    },
    /// Each alternative has the word that it starts with.
    Choice(Vec<(String, Vec<Step>)>),
    Comment(&'static str),
}

enum Rows {
    /// The name of the row's index, and the count.
    Counted(String, String),
    /// Up to this line, or to the end of the input if it is empty.
    Until(String),
}

/// A list that gets `item` after each row.
struct List {
    name: String,
    item: String,
    of: Type,
    /// How many lists deep the values are.
    depth: usize,
}

struct Planner<'a> {
    schema: &'a Schema,
    language: ReaderLanguage,
    /// The scope of the test cases, if the format has them.
    cases: Option<ScopeId>,
}

impl InputFormat {
    /// `sample` shows whether the input is a list of test cases.
    pub fn reader(&self, language: ReaderLanguage, sample: &[u8]) -> String {
        let has_cases = self.cases(sample).is_some_and(|cases| cases.look_separate());
        let cases = self.schema.scopes[0].children.first().copied().filter(|_| has_cases);
        let planner = Planner { schema: &self.schema, language, cases };
        let mut steps = planner.steps_of(0);
        steps.extend(cases.is_none().then_some(Step::Comment(TO_DO)));
        match language {
            ReaderLanguage::Python => python::program(&steps),
            ReaderLanguage::Cpp => cpp::program(&steps),
        }
    }
}

const TO_DO: &str = "Write the simplest solution that you are sure of here, and print the answer. It may be slow.";

impl Planner<'_> {
    fn is_collected(&self, scope: ScopeId) -> bool {
        let has_a_choice = |items: &[Item]| items.iter().any(|item| matches!(item, Item::Choice { .. }));
        scope != 0
            && Some(scope) != self.cases
            && matches!(&self.schema.scopes[scope].layout, Layout::Lines(items) if !has_a_choice(items))
    }

    /// Returns the name that a slot's values have among the rows of `scope`.
    fn name_in(&self, slot: SlotId, scope: ScopeId) -> String {
        let depth = self.schema.ancestors(scope).filter(|&it| self.is_collected(it)).count();
        let name = &self.schema.slots[slot].name;
        let is_taken = TAKEN_NAMES.split(' ').any(|it| it == name);
        name.clone() + if depth > 0 || is_taken { "_" } else { "" } + &"ijklmn"[..depth.min(6)]
    }

    fn count(&self, count: &Expr) -> String {
        let operand =
            |it: &Expr| if matches!(it, Expr::Binary(..)) { format!("({})", self.count(it)) } else { self.count(it) };
        let is_python = self.language == ReaderLanguage::Python;
        match count {
            Expr::Constant(value) => value.to_string(),
            Expr::Slot(slot) if self.schema.slots[*slot].column.is_none() => {
                format!("(row{} + 1)", self.schema.slots[*slot].scope)
            }
            Expr::Slot(slot) => self.name_in(*slot, self.schema.slots[*slot].scope),
            Expr::Binary(operator, sides) => {
                let [left, right] = [operand(&sides[0]), operand(&sides[1])];
                match operator {
                    Operator::Add => format!("{left} + {right}"),
                    Operator::Subtract => format!("{left} - {right}"),
                    Operator::Multiply => format!("{left} * {right}"),
                    Operator::Divide => format!("{left} {} {right}", if is_python { "//" } else { "/" }),
                    Operator::Remainder => format!("{left} % {right}"),
                    Operator::Power if is_python => format!("{left} ** {right}"),
                    Operator::Power => format!("llround(pow({left}, {right}))"),
                    Operator::Min => format!("min{}({left}, {right})", if is_python { "" } else { "<long long>" }),
                    Operator::Max => format!("max{}({left}, {right})", if is_python { "" } else { "<long long>" }),
                    Operator::Gcd => format!("{}gcd({left}, {right})", if is_python { "math." } else { "" }),
                }
            }
        }
    }

    /// Returns the slot that names a field, and how its values are read.
    fn read_of(&self, field: &Field) -> (Option<SlotId>, Type, Length) {
        let schema = self.schema;
        match *field {
            Field::Literal(_) => (None, Type::Word, Length::One),
            Field::Value(slot) => match schema.slots[slot].kind {
                Kind::Number { decimals } => {
                    (Some(slot), if decimals == 0 { Type::Whole } else { Type::Real }, Length::One)
                }
                _ => (Some(slot), Type::Word, Length::One),
            },
            Field::Child(child) => match (&schema.scopes[child].layout, schema.scopes[child].implicit_count) {
                (Layout::Array(item), implicit_count) => {
                    let (slot, of, _) = self.read_of(item);
                    (
                        slot,
                        of,
                        implicit_count.map_or_else(
                            || Length::Given(self.count(&schema.scopes[child].count)),
                            |_| Length::RestOfLine,
                        ),
                    )
                }
                _ => (
                    schema.slot_of(field),
                    if schema.is_spaced_string(child) { Type::Text } else { Type::Word },
                    Length::One,
                ),
            },
        }
    }

    /// Returns each variable that a scope's rows read, with its type and how many lists deep its values are in one row.
    fn variables_of(&self, scope: ScopeId) -> Vec<(SlotId, Type, usize)> {
        let of_item = |item: &Item| match item {
            Item::Line(fields) => {
                let reads = fields.iter().map(|field| self.read_of(field));
                reads.filter_map(|(slot, of, length)| Some((slot?, of, usize::from(length != Length::One)))).collect()
            }
            Item::Repeat(inner) if self.is_collected(*inner) => {
                self.variables_of(*inner).into_iter().map(|(slot, of, depth)| (slot, of, depth + 1)).collect()
            }
            _ => Vec::new(),
        };
        self.items_of(scope).iter().flat_map(of_item).collect()
    }

    fn items_of(&self, scope: ScopeId) -> &[Item] {
        if let Layout::Lines(items) = &self.schema.scopes[scope].layout { items } else { &[] }
    }

    fn steps_of(&self, scope: ScopeId) -> Vec<Step> {
        self.items_of(scope).iter().map(|item| self.step_of(item, scope)).collect()
    }

    fn step_of(&self, item: &Item, scope: ScopeId) -> Step {
        match item {
            Item::Line(fields) => {
                let read = |field| {
                    let (slot, of, length) = self.read_of(field);
                    Read { name: slot.map(|slot| self.name_in(slot, scope)), of, length }
                };
                Step::Line(fields.iter().map(read).collect())
            }
            Item::Choice { alternatives, .. } => {
                let branch = |items: &Vec<Item>| {
                    let tag =
                        if let [Field::Literal(tag), ..] = first_line(items) { tag.clone() } else { String::new() };
                    let steps = items.iter().map(|item| self.step_of(item, scope));
                    (tag, steps.chain([Step::Comment("Handle this kind of line here.")]).collect())
                };
                Step::Choice(alternatives.iter().map(branch).collect())
            }
            &Item::Repeat(inner) => {
                let block = &self.schema.scopes[inner];
                let rows = match block.implicit_count {
                    Some(_) => Rows::Until(block.terminator.join(" ")),
                    None => Rows::Counted(format!("row{inner}"), self.count(&block.count)),
                };
                let list = |(slot, of, depth)| List {
                    name: self.name_in(slot, scope),
                    item: self.name_in(slot, inner),
                    of,
                    depth: depth + 1,
                };
                let lists = if self.is_collected(inner) {
                    self.variables_of(inner).into_iter().map(list).collect()
                } else {
                    Vec::new()
                };
                let mut body = self.steps_of(inner);
                body.extend((Some(inner) == self.cases).then_some(Step::Comment(TO_DO)));
                Step::Repeat { rows, lists, body }
            }
        }
    }
}

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

/// Whether the steps need to look at a line before they read it.
fn looks_ahead(steps: &[Step]) -> bool {
    steps.iter().any(|step| match step {
        Step::Repeat { rows, body, .. } => matches!(rows, Rows::Until(_)) || looks_ahead(body),
        other => matches!(other, Step::Choice(_)),
    })
}
