//! A format with its names looked up.
//!
//! A repeat, an array and a string are one thing here: a scope, whose rows each have a value for
//! every slot of the scope, and a table of rows for every scope inside it. The whole input is the
//! one row of scope 0.

use super::expr::{Condition, Expr};

pub type SlotId = usize;
pub type ScopeId = usize;
/// The index of a constraint, or `None` for what the format itself demands.
pub type Source = Option<usize>;

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub scopes: Vec<Scope>,
    pub slots: Vec<Slot>,
    /// The text of each constraint.
    pub constraints: Vec<String>,
    /// Comparisons of the far ends of chains. They bound what nothing else does, and reject nothing.
    pub hints: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// Its index among its parent's children.
    pub place: usize,
    pub count: Expr,
    /// The count as the format spells it, if that is a name.
    pub count_name: Option<String>,
    /// The slot for a count that is not printed, and that reading this scope finds out.
    pub open_count: Option<SlotId>,
    /// The literals that end a scope with an open count.
    pub terminator: Vec<String>,
    pub layout: Layout,
    pub guard: Guard,
    /// The slots that are a table's columns.
    pub stored: Vec<SlotId>,
    pub derived: Vec<(SlotId, Derivation)>,
    pub children: Vec<ScopeId>,
    pub rules: Vec<Rule>,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Debug)]
pub enum Layout {
    Lines(Vec<Item>),
    Array(Field),
    Characters(SlotId),
}

#[derive(Clone, Debug)]
pub enum Item {
    Line(Vec<Field>),
    Repeat(ScopeId),
    Choice { pick: SlotId, alternatives: Vec<Vec<Item>> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Literal(String),
    Value(SlotId),
    /// An array or a string.
    Child(ScopeId),
}

/// The alternatives that something is in, each as a pick and its value. Empty outside any choice.
pub type Guard = Vec<(SlotId, i128)>;

#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub scope: ScopeId,
    /// Its index among its scope's stored slots.
    pub column: Option<usize>,
    pub kind: Kind,
    pub guard: Guard,
    /// Where the format names it.
    pub at: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number {
        decimals: u32,
    },
    /// The value is an index into these.
    Word(Vec<String>),
    Character(Vec<char>),
    /// Which of this many alternatives a choice takes.
    Pick(usize),
}

/// How a slot that is not in the input gets its value.
#[derive(Clone, Debug, PartialEq)]
pub enum Derivation {
    /// The row's number, from 1.
    Index,
    /// In the row before.
    Previous(SlotId),
    /// In the same row of an earlier scope of the same length.
    Beside(SlotId),
    Sum {
        scope: ScopeId,
        term: Expr,
    },
    /// How often a slot of a scope further in has this value.
    Count {
        slot: SlotId,
        value: i128,
    },
}

/// Holds in each row where all of its slots have a value.
#[derive(Clone, Debug)]
pub struct Rule {
    pub condition: Condition,
    pub slots: Vec<SlotId>,
    pub source: Source,
    /// What it means, where there is no constraint to quote.
    pub meaning: &'static str,
}

/// Holds among the rows of a table.
#[derive(Clone, Debug)]
pub struct Shape {
    pub form: Form,
    pub source: usize,
}

#[derive(Clone, Debug)]
pub enum Form {
    Distinct(Vec<Field>),
    Sorted {
        key: Field,
        falling: bool,
    },
    Permutation(SlotId),
    /// The rows' arrays or strings, as a matrix.
    Symmetric(ScopeId),
    Graph {
        property: Property,
        ends: [SlotId; 2],
        vertices: Option<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Tree,
    Connected,
    Simple,
    Acyclic,
}

impl Rule {
    pub fn new(condition: Condition, source: Source) -> Self {
        Self { slots: condition.slots(), condition, source, meaning: "" }
    }
}

/// The fields of the line that these items start with, if they start with one.
pub fn first_line(items: &[Item]) -> &[Field] {
    if let Some(Item::Line(fields)) = items.first() { fields } else { &[] }
}

impl Scope {
    pub fn new(parent: Option<ScopeId>, place: usize, count: Expr) -> Self {
        Self {
            parent,
            place,
            count,
            count_name: None,
            open_count: None,
            terminator: Vec::new(),
            layout: Layout::Lines(Vec::new()),
            guard: Guard::new(),
            stored: Vec::new(),
            derived: Vec::new(),
            children: Vec::new(),
            rules: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// Its slots, stored and derived.
    pub fn slots(&self) -> impl Iterator<Item = SlotId> {
        self.stored.iter().copied().chain(self.derived.iter().map(|(slot, _)| *slot))
    }

    /// The two slots of its edges.
    pub fn edge_ends(&self) -> Option<[SlotId; 2]> {
        self.shapes.iter().find_map(|shape| match shape.form {
            Form::Graph { ends, .. } => Some(ends),
            _ => None,
        })
    }

    pub fn has(&self, wanted: Property) -> bool {
        self.shapes.iter().any(|shape| matches!(shape.form, Form::Graph { property, .. } if property == wanted))
    }

    pub fn vertex_count(&self) -> Option<&Expr> {
        self.shapes.iter().find_map(|shape| match &shape.form {
            Form::Graph { vertices, .. } => vertices.as_ref(),
            _ => None,
        })
    }

    pub fn is_permutation(&self, slot: SlotId) -> bool {
        self.shapes.iter().any(|shape| matches!(shape.form, Form::Permutation(permuted) if permuted == slot))
    }
}

impl Schema {
    /// The scope, and those around it, from the inside out.
    pub fn lineage(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self.lineage(inner).any(|scope| scope == outer)
    }

    /// The innermost scope of any of these slots.
    pub fn home_of(&self, slots: &[SlotId]) -> ScopeId {
        let scopes = slots.iter().map(|&slot| self.slots[slot].scope);
        scopes.max_by_key(|&scope| (self.lineage(scope).count(), scope)).unwrap_or(0)
    }

    pub fn column(&self, slot: SlotId) -> usize {
        self.slots[slot].column.expect("only stored slots are looked for in a table")
    }

    pub fn decimals(&self, slot: SlotId) -> u32 {
        match self.slots[slot].kind {
            Kind::Number { decimals } => decimals,
            _ => 0,
        }
    }

    pub fn derivation(&self, slot: SlotId) -> Option<&Derivation> {
        let derived = &self.scopes[self.slots[slot].scope].derived;
        derived.iter().find(|(known, _)| *known == slot).map(|(_, derivation)| derivation)
    }

    /// Whether a scope is a string that may hold spaces, and so takes the rest of its line.
    pub fn is_sentence(&self, scope: ScopeId) -> bool {
        matches!(self.scopes[scope].layout, Layout::Characters(slot)
            if matches!(&self.slots[slot].kind, Kind::Character(alphabet) if alphabet.contains(&' ')))
    }

    /// Whether it can be any number of tokens.
    pub fn varies_in_width(&self, field: &Field) -> bool {
        matches!(*field, Field::Child(scope) if matches!(self.scopes[scope].layout, Layout::Array(_)) || self.is_sentence(scope))
    }

    /// The scope in whose rows a value or a string stands.
    pub fn holder_of(&self, field: &Field) -> ScopeId {
        match *field {
            Field::Value(slot) => self.slots[slot].scope,
            Field::Child(scope) => self.scopes[scope].parent.unwrap_or(0),
            Field::Literal(_) => 0,
        }
    }

    /// The slot of a value, or of a string's characters.
    pub fn slot_of(&self, field: &Field) -> Option<SlotId> {
        match *field {
            Field::Value(slot) => Some(slot),
            Field::Child(scope) => self.scopes[scope].stored.first().copied(),
            Field::Literal(_) => None,
        }
    }

    /// The repeat whose rows are this array or string, of one length, and nothing else.
    pub fn grid_of(&self, line: ScopeId) -> Option<ScopeId> {
        let is_line = !matches!(self.scopes[line].layout, Layout::Lines(_));
        self.scopes[line].parent.filter(|&grid| {
            is_line && grid != 0 && self.scopes[grid].stored.is_empty() && self.scopes[grid].children == [line]
        })
    }

    /// Whether it is the length of a string that no other slot gives.
    pub fn is_length(&self, slot: SlotId) -> bool {
        let mut children = self.scopes[self.slots[slot].scope].children.iter().map(|&child| &self.scopes[child]);
        children.any(|child| child.open_count == Some(slot) && matches!(child.layout, Layout::Characters(_)))
    }

    /// Whether no two rows of a table have the same value in it.
    pub fn is_distinct(&self, slot: SlotId) -> bool {
        let scope = &self.scopes[self.slots[slot].scope];
        scope.is_permutation(slot)
            || scope
                .shapes
                .iter()
                .any(|shape| matches!(&shape.form, Form::Distinct(keys) if *keys == [Field::Value(slot)]))
    }

    pub fn is_edge_end(&self, slot: SlotId) -> bool {
        self.scopes[self.slots[slot].scope].edge_ends().is_some_and(|ends| ends.contains(&slot))
    }

    pub fn is_sorted(&self, slot: SlotId) -> bool {
        let mut shapes = self.scopes[self.slots[slot].scope].shapes.iter();
        shapes.any(|shape| matches!(shape.form, Form::Sorted { key: Field::Value(key), .. } if key == slot))
    }

    pub fn is_total(&self, slot: SlotId) -> bool {
        matches!(self.derivation(slot), Some(Derivation::Sum { .. } | Derivation::Count { .. }))
    }

    pub fn add_slot(&mut self, name: String, scope: ScopeId, kind: Kind, derivation: Option<Derivation>) -> SlotId {
        let (slot, owner) = (self.slots.len(), &mut self.scopes[scope]);
        let column = derivation.is_none().then_some(owner.stored.len());
        match derivation {
            Some(derivation) => owner.derived.push((slot, derivation)),
            None => owner.stored.push(slot),
        }
        self.slots.push(Slot { name, scope, column, kind, guard: Guard::new(), at: 0 });
        slot
    }

    /// The one slot with this derivation in the scope.
    pub fn derived_slot(&mut self, name: String, scope: ScopeId, kind: Kind, derivation: Derivation) -> SlotId {
        match self.scopes[scope].derived.iter().find(|(_, known)| *known == derivation) {
            Some((slot, _)) => *slot,
            None => self.add_slot(name, scope, kind, Some(derivation)),
        }
    }

    pub fn index_slot(&mut self, name: &str, scope: ScopeId) -> SlotId {
        self.derived_slot(name.to_owned(), scope, Kind::INTEGER, Derivation::Index)
    }

    pub fn add_rule(&mut self, rule: Rule) {
        let home = self.home_of(&rule.slots);
        self.scopes[home].rules.push(rule);
    }

    /// Adds a rule that the format itself demands.
    pub fn demand(&mut self, condition: Condition, meaning: &'static str) {
        self.add_rule(Rule { meaning, ..Rule::new(condition, None) });
    }

    /// As if a constraint had not been given, but for the kinds that it declares.
    pub fn without(&self, source: usize) -> Self {
        let mut schema = self.clone();
        schema.hints.retain(|hint| hint.source != Some(source));
        for scope in &mut schema.scopes {
            scope.rules.retain(|rule| rule.source != Some(source));
            scope.shapes.retain(|shape| shape.source != source);
        }
        schema
    }
}

impl Kind {
    pub const INTEGER: Self = Self::Number { decimals: 0 };
}
