//! Defines `InputFormat`, through which the rest of the program validates, generates and shrinks inputs.

use super::error::{FormatError, FormatPlace, conflict};
use super::levels::Scale;
use super::plan::{Plan, UnsatisfiableRules};
use super::read::{self, Invalid};
use super::resolve;
use super::schema::{Kind, Schema, Scope};
use super::shapes::roles::{self, Role};
use super::syntax::Constraint;

pub const MAX_CONSTRAINTS: usize = 200;

pub struct InputFormat {
    /// The text as the user wrote it.
    pub(super) format: String,
    pub(super) schema: Schema,
    pub(super) plan: Plan,
    /// Whether a valid input may have any spaces and tabs between its tokens and around its lines.
    pub allows_any_spacing: bool,
}

pub struct NamedSize {
    pub name: String,
    pub value: i128,
    /// The upper bound. It is `None` if there is none, or if the size is inside a repeat.
    pub bound: Option<i128>,
}

impl InputFormat {
    pub fn new(format: &str, constraints: &[String]) -> Result<Self, FormatError> {
        Self::of_constraints(format, &resolve::parse_all(constraints)?)
    }

    pub fn of_constraints(format: &str, constraints: &[Constraint]) -> Result<Self, FormatError> {
        Self::build(format, constraints, UnsatisfiableRules::Refused)
    }

    /// Returns this format with more constraints, which are numbered after the existing ones.
    pub fn narrowed(&self, more: &[String]) -> Result<Self, FormatError> {
        let constraints = resolve::parse_all(&[&self.schema.constraints, more].concat())?;
        let narrowed = Self::build(&self.format, &constraints, UnsatisfiableRules::Allowed);
        Ok(Self { allows_any_spacing: self.allows_any_spacing, ..narrowed? })
    }

    fn build(format: &str, constraints: &[Constraint], unsatisfiable: UnsatisfiableRules) -> Result<Self, FormatError> {
        if constraints.len() > MAX_CONSTRAINTS {
            let message = format!("there are more than the limit of {MAX_CONSTRAINTS} constraints");
            let help = "list several names in one".to_owned();
            return Err(FormatError { origin: FormatPlace::Constraint(MAX_CONSTRAINTS, 0), message, help });
        }
        let schema = resolve::schema(format, constraints)?;
        let plan_of = |schema: &Schema| Plan::new(schema, unsatisfiable);
        let contradiction = || conflict(&schema, "nothing satisfies", |schema| plan_of(schema).is_none());
        let plan = plan_of(&schema).ok_or_else(contradiction)?;
        Ok(Self { format: format.to_owned(), schema, plan, allows_any_spacing: false })
    }

    /// Returns the text of the format and of each constraint. Only these, the seed and the scale decide an input.
    pub fn source_texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.format).chain(&self.schema.constraints).map(String::as_str)
    }

    /// Returns the literals, and the words that a value can be.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let of_values = self.schema.slots.iter().flat_map(|slot| match &slot.kind {
            Kind::Word(words) => &words[..],
            _ => &[],
        });
        of_values.chain(self.schema.scopes.iter().flat_map(Scope::literals)).map(String::as_str)
    }

    pub fn check(&self, text: &[u8]) -> Result<(), Invalid> {
        let strictly = read::valid_table(&self.schema, text).map(drop);
        if strictly.is_ok() || !self.allows_any_spacing {
            return strictly;
        }
        let lines = || text.split_inclusive(|&byte| byte == b'\n');
        let words_of = |line: &[u8]| {
            line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(&b' ')
        };
        let tidy: Vec<u8> = lines().flat_map(|line| [words_of(line), vec![b'\n']].concat()).collect();
        read::valid_table(&self.schema, &tidy).map(drop).map_err(|invalid| {
            // The columns have moved, so the error points at the start of the line.
            let lines_before = memchr::memchr_iter(b'\n', &tidy[..invalid.offset.min(tidy.len())]).count();
            Invalid { offset: lines().take(lines_before).map(<[u8]>::len).sum(), ..invalid }
        })
    }

    /// Returns true if a text has the lines and values that the format lays out, whatever the constraints say.
    pub fn has_the_layout(&self, text: &[u8]) -> bool {
        read::table(&self.schema, text).is_ok()
    }

    /// Returns true if inputs of this scale can be as large as the constraints allow.
    pub fn is_full_size(&self, scale: Scale) -> bool {
        let mut sizes = self.plan.ranges.iter().zip(&self.plan.is_size).filter(|(_, is_size)| **is_size);
        let is_under_the_cap = |high: i128| scale.size_cap.is_some_and(|cap| high < i128::from(cap));
        scale.is_largest || sizes.all(|(range, _)| range.value().is_some() || is_under_the_cap(range.high))
    }

    /// Returns the largest value of each size in a valid input. If the format has no size that can vary, its single
    /// whole numbers stand in for sizes.
    pub fn named_sizes(&self, text: &[u8]) -> Vec<NamedSize> {
        let Ok(input) = read::table(&self.schema, text) else { return Vec::new() };
        let (roles, slots) = (roles::of(&self.schema, &self.plan), &self.schema.slots);
        let with_role = |is_wanted: fn(Role) -> bool| -> Vec<NamedSize> {
            let wanted = (0..slots.len())
                .filter(|&slot| self.plan.can_vary(&self.schema, slot))
                .filter(|&slot| is_wanted(roles[slot]) && slots[slot].kind == Kind::INTEGER);
            let size = |slot: usize| {
                let (value, range) = (input.values(&self.schema, 0, slot).into_iter().max()?, self.plan.ranges[slot]);
                let bound = (slots[slot].scope == 0 && !range.is_unbounded()).then_some(range.high);
                Some(NamedSize { name: slots[slot].name.clone(), value, bound })
            };
            wanted.filter_map(size).collect()
        };
        let sizes = with_role(Role::is_size);
        if sizes.is_empty() { with_role(|role| role == Role::Single) } else { sizes }
    }

    /// Describes a valid input's sizes outside repeats, as in `N = 3, M = 2`. The result may be empty.
    pub fn sizes(&self, text: &[u8]) -> String {
        let Ok(input) = read::table(&self.schema, text) else { return String::new() };
        let values = self.schema.scopes[0].stored.iter().zip(&input.columns).map(|(&slot, column)| (slot, column[0]));
        // In the one row of scope 0, a value that is absent is negative.
        let sizes = values.filter(|&(slot, value)| self.plan.is_size[slot] && value >= 0);
        sizes.map(|(slot, value)| format!("{} = {value}", self.schema.slots[slot].name)).collect::<Vec<_>>().join(", ")
    }
}

impl std::fmt::Debug for InputFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.source_texts()).finish()
    }
}
