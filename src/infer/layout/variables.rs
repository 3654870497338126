//! Lists the variables of a layout, with the values that the samples give them.

use std::borrow::Cow;

use super::matching::{Cursor, Observation};
use super::{Count, Field, Item, Lines, VariableId, integer};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Value,
    Array,
    Text,
    /// The kind of a query, like the 2 of `2 l r`. The format has literals in its place.
    Tag,
    /// A count that the input does not state, like the number of lines before a final `0 0`.
    UnstatedCount,
}

#[derive(Clone, Debug, Default)]
pub struct Variable<'a> {
    pub id: VariableId,
    pub role: Role,
    /// The counts of the blocks around the variable, outermost first, and then that of its array.
    pub counts: Vec<Count>,
    /// A number for each block, alternative or array around the variable, outermost first.
    pub path: Vec<usize>,
    /// Variables on one line of the format have the same number here.
    pub line: usize,
    pub is_in_a_choice: bool,
    pub is_count: bool,
    /// Whether the variable counts a block of several lines at the top level, which is usually a test case.
    pub counts_cases: bool,
    /// All its values in all the samples.
    pub tokens: Vec<Cow<'a, str>>,
    /// The same values as integers, or empty unless they all are integers.
    pub integers: Vec<i128>,
}

impl Variable<'_> {
    /// Whether the values cannot be numbers, however long.
    pub fn has_letters(&self) -> bool {
        self.tokens.iter().any(|token| !token.chars().all(|c| c.is_ascii_digit() || "-.".contains(c)))
    }

    /// Whether `self` has one value wherever `other` has one, so that it can be a bound for `other`.
    pub fn is_visible_from(&self, other: &Variable<'_>) -> bool {
        self.id != other.id && self.role == Role::Value && other.path.starts_with(&self.path)
    }
}

/// Returns the variables in the order of the format, or `None` if the layout does not read every sample.
pub fn variables<'a>(items: &[Item], samples: &[&'a Lines<'a>]) -> Option<Vec<Variable<'a>>> {
    let mut lister = Lister::default();
    lister.items(items);
    let mut variables = lister.variables;
    let mut index_of = vec![0; variables.iter().map(|variable| variable.id + 1).max().unwrap_or(0)];
    for (index, variable) in variables.iter_mut().enumerate() {
        index_of[variable.id] = index;
        variable.is_count = lister.counting.contains(&variable.id);
        variable.counts_cases = lister.counting_cases.contains(&variable.id);
    }
    for lines in samples {
        let mut cursor = Cursor::new(lines);
        cursor.read(items, &mut |id, observation| {
            let Variable { role, tokens: all, .. } = &mut variables[index_of[id]];
            match (observation, role) {
                (Observation::Count(count), _) => all.push(count.to_string().into()),
                (Observation::Tokens(tokens), Role::Text) => all.push(tokens.join(" ").into()),
                (Observation::Tokens(tokens), Role::Tag) => all.push(tokens[0].into()),
                (Observation::Tokens(tokens), _) => all.extend(tokens.iter().map(|token| Cow::from(*token))),
            }
        })?;
        if cursor.lines_left() > 0 {
            return None;
        }
    }
    for variable in variables.iter_mut().filter(|variable| variable.role != Role::Text) {
        variable.integers =
            variable.tokens.iter().map(|token| integer(token)).collect::<Option<_>>().unwrap_or_default();
    }
    Some(variables)
}

#[derive(Default)]
struct Lister<'a> {
    variables: Vec<Variable<'a>>,
    counting: Vec<VariableId>,
    counting_cases: Vec<VariableId>,
    /// What all the variables at the current place in the layout have in common.
    place: Variable<'a>,
    blocks_seen: usize,
}

impl Lister<'_> {
    fn items(&mut self, items: &[Item]) {
        for item in items {
            self.place.line += 1;
            match item {
                Item::Line(fields) => self.fields(fields),
                Item::Repeat(count, body) => {
                    if self.place.path.is_empty() && body.len() > 1 {
                        self.counting_cases.extend(count.variables());
                    }
                    self.inside(Some(*count), |lister| lister.items(body));
                }
                Item::Choice { tag, alternatives } => {
                    self.add(*tag, Role::Tag);
                    self.place.is_in_a_choice = true;
                    for (_, fields) in alternatives {
                        self.place.line += 1;
                        self.inside(None, |lister| lister.fields(fields));
                    }
                    self.place.is_in_a_choice = false;
                }
            }
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        for field in fields {
            match *field {
                Field::Value(id) => self.add(id, Role::Value),
                Field::Text(id) => self.add(id, Role::Text),
                Field::Array(id, count) => self.inside(Some(count), |lister| lister.add(id, Role::Array)),
                Field::Literal(_) => {}
            }
        }
    }

    /// Calls `walk` inside a block or an array with this count, or inside an alternative if there is no count.
    fn inside(&mut self, count: Option<Count>, walk: impl FnOnce(&mut Self)) {
        if let Some(Count::Unstated(id)) = count {
            self.add(id, Role::UnstatedCount);
        }
        let outer_depth = self.place.counts.len();
        self.counting.extend(count.into_iter().flat_map(Count::variables));
        self.place.counts.extend(count);
        self.blocks_seen += 1;
        self.place.path.push(self.blocks_seen);
        walk(self);
        self.place.path.pop();
        self.place.counts.truncate(outer_depth);
    }

    fn add(&mut self, id: VariableId, role: Role) {
        self.variables.push(Variable { id, role, ..self.place.clone() });
    }
}
