//! Defines the schema, which is an input format and its constraints with every name resolved.
//!
//! A repeat, an array and a string are all represented as a scope. Each row of a scope has a value for every slot
//! (variable) of the scope, and a table of rows for every scope nested in it. The whole input is the single row of
//! scope 0. A slot is either stored in a column of the table, or derived from other values, as a sum is.
//!
//! Constraints become rules, which are conditions on one row, and table rules, which are conditions on all the rows of
//! a table. A choice is a block such as `choice { 1 i x | 2 l r }`, of which each row takes one alternative.

use super::brackets::Brackets;
use super::expr::{Condition, Expr, SlotId};
use super::parents::Parents;

pub type ScopeId = usize;
/// `None` for a rule that no single constraint states.
pub type ConstraintIndex = Option<usize>;

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub scopes: Vec<Scope>,
    pub slots: Vec<Slot>,
    pub constraints: Vec<String>,
    /// Comparisons of the terms of a chain that are not adjacent, such as `l` and `N` in `l <= r <= N`. They bound
    /// slots that would otherwise be unbounded, and are not used in validation.
    pub hints: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// The scope's index among its parent's children.
    pub place: usize,
    pub count: Expr,
    /// The count as the format writes it, if that is a single name that the input prints.
    pub count_name: Option<String>,
    /// If the input does not print the number of rows, this slot receives that number once the rows have been read.
    pub implicit_count: Option<SlotId>,
    /// The literals, such as `0 0`, that end a scope with an implicit count.
    pub terminator: Vec<String>,
    pub layout: Layout,
    pub guard: Guard,
    /// The columns of the scope's tables.
    pub stored: Vec<SlotId>,
    pub derived: Vec<(SlotId, Derivation)>,
    pub children: Vec<ScopeId>,
    pub rules: Vec<Rule>,
    pub table_rules: Vec<TableRule>,
}

/// How each row of a scope is written: as whole lines, as an element of an array, or as a character of a string.
#[derive(Clone, Debug)]
pub enum Layout {
    Lines(Vec<Item>),
    Array(Field),
    Characters(SlotId),
}

/// One element of a block of lines. In a choice, the slot `pick` holds the index of the alternative taken.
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

/// The alternatives of a choice in which a slot or a scope exists, each as the choice's `pick` slot and the
/// alternative's index. It is empty unless the slot or scope is directly inside a choice.
pub type Guard = Vec<(SlotId, i128)>;

#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub scope: ScopeId,
    /// The slot's index among its scope's stored slots, or `None` if it is derived.
    pub column: Option<usize>,
    pub kind: Kind,
    pub guard: Guard,
    /// The byte offset of the slot's name in the format, or 0 if it is derived.
    pub at: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The number times `10^decimals`.
    Number { decimals: u32 },
    /// An index into these words.
    Word(Vec<String>),
    /// An index into this alphabet.
    Character(Vec<char>),
    /// Which of this many alternatives a choice takes.
    ChoiceIndex(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Derivation {
    /// The row's number, counted from 1.
    Index,
    Previous(SlotId),
    /// The value of another slot in the same row of an earlier scope of the same length, to compare `A_i` with `B_i`.
    Parallel(SlotId),
    Sum {
        scope: ScopeId,
        term: Expr,
    },
    /// The number of times that a slot of a nested scope equals `value`.
    Count {
        slot: SlotId,
        value: i128,
    },
}

/// A condition that must hold in each row where all of its slots have a value.
#[derive(Clone, Debug)]
pub struct Rule {
    pub condition: Condition,
    pub slots: Vec<SlotId>,
    pub source: ConstraintIndex,
    /// Error messages show this explanation if the rule has no constraint to quote.
    pub meaning: &'static str,
}

#[derive(Clone, Debug)]
pub struct TableRule {
    pub form: TableRuleKind,
    /// The index of the constraint that states it.
    pub source: usize,
}

#[derive(Clone, Debug)]
pub enum TableRuleKind {
    Distinct(Vec<Field>),
    /// The keys never decrease, or never increase if `descending` is true.
    Sorted {
        key: Field,
        descending: bool,
    },
    Permutation(SlotId),
    /// The arrays or strings of this nested scope form a symmetric matrix.
    Symmetric(ScopeId),
    Balanced(Brackets),
    Parents(Parents),
    /// Each row is an edge between the two `ends`. Only `Tree`, `Connected` and `Reachable` have `vertices`.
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
    /// A directed path leads from vertex 1 to every other.
    Reachable,
    Simple,
    Acyclic,
}

impl Rule {
    pub fn new(condition: Condition, source: ConstraintIndex) -> Self {
        Self { slots: condition.slots(), condition, source, meaning: "" }
    }
}

/// Returns the fields of the line that these items start with, or no fields if they start with a block.
pub fn first_line(items: &[Item]) -> &[Field] {
    if let Some(Item::Line(fields)) = items.first() { fields } else { &[] }
}

impl Item {
    /// A repeat's fields belong to its own scope.
    fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Line(fields) => fields.iter().collect(),
            Self::Repeat(_) => Vec::new(),
            Self::Choice { alternatives, .. } => alternatives.iter().flatten().flat_map(Self::fields).collect(),
        }
    }
}

impl Scope {
    pub fn new(parent: Option<ScopeId>, place: usize, count: Expr) -> Self {
        Self {
            parent,
            place,
            count,
            count_name: None,
            implicit_count: None,
            terminator: Vec::new(),
            layout: Layout::Lines(Vec::new()),
            guard: Guard::new(),
            stored: Vec::new(),
            derived: Vec::new(),
            children: Vec::new(),
            rules: Vec::new(),
            table_rules: Vec::new(),
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = SlotId> {
        self.stored.iter().copied().chain(self.derived.iter().map(|(slot, _)| *slot))
    }

    pub fn literals(&self) -> impl Iterator<Item = &String> {
        let fields = match &self.layout {
            Layout::Lines(items) => items.iter().flat_map(Item::fields).collect(),
            Layout::Array(_) | Layout::Characters(_) => Vec::new(),
        };
        let in_lines =
            fields.into_iter().filter_map(|it| if let Field::Literal(text) = it { Some(text) } else { None });
        in_lines.chain(&self.terminator)
    }

    pub fn table_rule_forms(&self) -> impl Iterator<Item = &TableRuleKind> {
        self.table_rules.iter().map(|table_rule| &table_rule.form)
    }

    pub fn edge_ends(&self) -> Option<[SlotId; 2]> {
        self.table_rule_forms().find_map(|form| match form {
            TableRuleKind::Graph { ends, .. } => Some(*ends),
            _ => None,
        })
    }

    pub fn has(&self, wanted: Property) -> bool {
        self.table_rule_forms().any(|form| matches!(form, TableRuleKind::Graph { property, .. } if *property == wanted))
    }

    pub fn vertex_count(&self) -> Option<&Expr> {
        self.table_rule_forms().find_map(|form| match form {
            TableRuleKind::Graph { vertices, .. } => vertices.as_ref(),
            _ => None,
        })
    }

    pub fn is_permutation(&self, slot: SlotId) -> bool {
        self.table_rule_forms().any(|form| matches!(form, TableRuleKind::Permutation(permuted) if *permuted == slot))
    }
}

impl Schema {
    pub fn scope_of(&self, slot: SlotId) -> &Scope {
        &self.scopes[self.slots[slot].scope]
    }

    /// Returns the scope and those that enclose it, from the inside out.
    pub fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self.ancestors(inner).any(|scope| scope == outer)
    }

    pub fn innermost_scope_of(&self, slots: &[SlotId]) -> ScopeId {
        let scopes = slots.iter().map(|&slot| self.slots[slot].scope);
        scopes.max_by_key(|&scope| (self.ancestors(scope).count(), scope)).unwrap_or(0)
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
        self.scope_of(slot).derived.iter().find(|(existing, _)| *existing == slot).map(|(_, derivation)| derivation)
    }

    /// Returns true if a scope is a string that may hold spaces, and so takes the rest of its line.
    pub fn is_spaced_string(&self, scope: ScopeId) -> bool {
        matches!(self.scopes[scope].layout, Layout::Characters(slot)
            if matches!(&self.slots[slot].kind, Kind::Character(alphabet) if alphabet.contains(&' ')))
    }

    /// The width is the number of words.
    pub fn varies_in_width(&self, field: &Field) -> bool {
        let Field::Child(scope) = *field else { return false };
        matches!(self.scopes[scope].layout, Layout::Array(_)) || self.is_spaced_string(scope)
    }

    /// Returns the scope that has this field once in each row. For an array or a string, that is its parent.
    pub fn containing_scope(&self, field: &Field) -> ScopeId {
        match *field {
            Field::Value(slot) => self.slots[slot].scope,
            Field::Child(scope) => self.scopes[scope].parent.unwrap_or(0),
            Field::Literal(_) => 0,
        }
    }

    /// Returns the slot of a value, or of a string's characters.
    pub fn slot_of(&self, field: &Field) -> Option<SlotId> {
        match *field {
            Field::Value(slot) => Some(slot),
            Field::Child(scope) => self.scopes[scope].stored.first().copied(),
            Field::Literal(_) => None,
        }
    }

    /// If the array or string `line` is the only content of a repeat, returns that repeat, which is then a grid.
    pub fn grid_of(&self, line: ScopeId) -> Option<ScopeId> {
        let is_line = !matches!(self.scopes[line].layout, Layout::Lines(_));
        self.scopes[line].parent.filter(|&grid| {
            is_line && grid != 0 && self.scopes[grid].stored.is_empty() && self.scopes[grid].children == [line]
        })
    }

    /// Returns true if a slot holds the length of a string, which the input does not print.
    pub fn is_length(&self, slot: SlotId) -> bool {
        let mut children = self.scope_of(slot).children.iter().map(|&child| &self.scopes[child]);
        children.any(|child| child.implicit_count == Some(slot) && matches!(child.layout, Layout::Characters(_)))
    }

    pub fn is_distinct(&self, slot: SlotId) -> bool {
        let is_the_only_key = |form: &_| matches!(form, TableRuleKind::Distinct(keys) if *keys == [Field::Value(slot)]);
        self.scope_of(slot).is_permutation(slot) || self.scope_of(slot).table_rule_forms().any(is_the_only_key)
    }

    pub fn is_edge_end(&self, slot: SlotId) -> bool {
        self.scope_of(slot).edge_ends().is_some_and(|ends| ends.contains(&slot))
    }

    /// Returns how a slot's values are written, if they are the parents in a tree.
    pub fn parents(&self, slot: SlotId) -> Option<Parents> {
        self.scope_of(slot).table_rule_forms().find_map(|form| match *form {
            TableRuleKind::Parents(parents) if parents.slot == slot => Some(parents),
            _ => None,
        })
    }

    pub fn is_sorted(&self, slot: SlotId) -> bool {
        let mut forms = self.scope_of(slot).table_rule_forms();
        forms.any(|form| matches!(form, TableRuleKind::Sorted { key: Field::Value(key), .. } if *key == slot))
    }

    pub fn is_total(&self, slot: SlotId) -> bool {
        matches!(self.derivation(slot), Some(Derivation::Sum { .. } | Derivation::Count { .. }))
    }

    /// The slot is stored if `derivation` is `None`.
    pub fn add_slot(&mut self, name: String, scope: ScopeId, kind: Kind, derivation: Option<Derivation>) -> SlotId {
        let slot = self.slots.len();
        let owner = &mut self.scopes[scope];
        let column = derivation.is_none().then_some(owner.stored.len());
        match derivation {
            Some(derivation) => owner.derived.push((slot, derivation)),
            None => owner.stored.push(slot),
        }
        self.slots.push(Slot { name, scope, column, kind, guard: Guard::new(), at: 0 });
        slot
    }

    /// Returns the scope's slot with this derivation, and adds it if there is none yet.
    pub fn derived_slot(&mut self, name: String, scope: ScopeId, kind: Kind, derivation: Derivation) -> SlotId {
        match self.scopes[scope].derived.iter().find(|(_, existing)| *existing == derivation) {
            Some((slot, _)) => *slot,
            None => self.add_slot(name, scope, kind, Some(derivation)),
        }
    }

    /// Returns the slot that holds the scope's row number, and adds it if there is none yet.
    pub fn index_slot(&mut self, name: &str, scope: ScopeId) -> SlotId {
        self.derived_slot(name.to_owned(), scope, Kind::INTEGER, Derivation::Index)
    }

    /// Adds a rule to the innermost scope of its slots, in whose rows it is then checked.
    pub fn add_rule(&mut self, rule: Rule) {
        let scope = self.innermost_scope_of(&rule.slots);
        self.scopes[scope].rules.push(rule);
    }

    /// Adds a rule that the format itself demands.
    pub fn add_implicit_rule(&mut self, condition: Condition, meaning: &'static str) {
        self.add_rule(Rule { meaning, ..Rule::new(condition, None) });
    }

    /// Returns the schema without the rules, table rules and hints of one constraint, but with its types.
    pub fn without(&self, source: usize) -> Self {
        let mut schema = self.clone();
        schema.hints.retain(|hint| hint.source != Some(source));
        for scope in &mut schema.scopes {
            scope.rules.retain(|rule| rule.source != Some(source));
            scope.table_rules.retain(|table_rule| table_rule.source != source);
        }
        schema
    }
}

impl Kind {
    pub const INTEGER: Self = Self::Number { decimals: 0 };
}
