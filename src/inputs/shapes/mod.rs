//! Defines shapes, which ask the generator for inputs that are hard for a solution. `inputs/mod.rs` explains the terms.
//!
//! A shape is written as in `T=min,A=falling`, and gives a pattern to some of the format's variables. Everything else
//! is as in the largest input. `patterns` names the patterns, and `roles` works out what each variable stands for,
//! which decides the patterns that suit it. `values`, `graphs` and `grids` make the values. `changes` then disturbs a
//! few, if the shape asks for that. `catalogue` picks the shapes that a search tries.
//!
//! A shape and a seed must give the same bytes in every release, as a seed alone does.

mod catalogue;
mod changes;
pub(super) mod graphs;
pub(super) mod grids;
pub(super) mod patterns;
pub(super) mod roles;
pub(super) mod values;

use std::fmt;
use std::str::FromStr;

pub use self::catalogue::Catalogue;
use self::patterns::Pattern;
use self::roles::Role;
use super::format::InputFormat;
use super::levels::Scale;
use super::schema::{Kind, Slot};
use crate::base::text::{closest, list};

const SIZE_CAP: &str = "max-size";
const VALUE_CAP: &str = "max-value";
const CHANGES: &str = "changes";
const MAX_CHANGES: u64 = 20;
/// How the shape with no parts is written.
const LARGEST: &str = "largest";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// Each part is a variable's name and its pattern. With no name, the pattern is for every value that it suits.
    parts: Vec<(Option<String>, Pattern)>,
    /// The caps are as in `Scale`.
    pub size_cap: Option<u64>,
    pub value_cap: Option<u64>,
    /// How many values are changed at random in the end.
    pub changes: Option<u64>,
}

impl Shape {
    pub fn with_number(mut self, name: &str, number: i128) -> Self {
        self.set(name, Pattern::number(number));
        self
    }

    fn set(&mut self, name: &str, pattern: Pattern) {
        match self.parts.iter_mut().find(|(other, _)| other.as_deref() == Some(name)) {
            Some(part) => part.1 = pattern,
            None => self.parts.push((Some(name.to_owned()), pattern)),
        }
    }

    fn remove(&mut self, name: &str) {
        self.parts.retain(|(other, _)| other.as_deref() != Some(name));
    }

    pub(super) fn scale(&self) -> Scale {
        Scale { size_cap: self.size_cap, value_cap: self.value_cap, is_largest: true }
    }
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut shape = Self::default();
        for part in
            text.split(',').map(str::trim).filter(|part| !part.is_empty() && !part.eq_ignore_ascii_case(LARGEST))
        {
            let cap = |number: &str| match number.parse::<Pattern>().ok().and_then(Pattern::as_number) {
                Some(cap @ 1..) => Ok(Some(u64::try_from(cap).unwrap_or(u64::MAX))),
                _ => Err(format!("`{part}` needs a positive whole number")),
            };
            match part.split_once('=').map(|(name, pattern)| (name.trim(), pattern.trim())) {
                Some((SIZE_CAP, number)) => shape.size_cap = cap(number)?,
                Some((VALUE_CAP, number)) => shape.value_cap = cap(number)?,
                Some((CHANGES, number)) if cap(number)? > Some(MAX_CHANGES) => {
                    return Err(format!("`{part}` is over the limit of {MAX_CHANGES} changes"));
                }
                Some((CHANGES, number)) => shape.changes = cap(number)?,
                Some((name, pattern)) => {
                    // `|S|` is another way to write the length, as in a constraint.
                    let string = name.strip_prefix('|').and_then(|name| name.strip_suffix('|'));
                    let name = string.map_or(name.to_owned(), |string| format!("len({string})"));
                    if shape.parts.iter().any(|(other, _)| other.as_ref() == Some(&name)) {
                        return Err(format!("`{name}` is given two patterns; keep one"));
                    }
                    shape.set(&name, pattern.parse()?);
                }
                None => shape.parts.push((None, part.parse()?)),
            }
        }
        Ok(shape)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts.iter().map(|(name, pattern)| match name {
            Some(name) => format!("{name}={pattern}"),
            None => pattern.to_string(),
        });
        let caps = [(SIZE_CAP, self.size_cap), (VALUE_CAP, self.value_cap), (CHANGES, self.changes)];
        let caps = caps.into_iter().filter_map(|(name, cap)| Some(format!("{name}={}", cap?)));
        let text = parts.chain(caps).collect::<Vec<_>>().join(",");
        f.write_str(if text.is_empty() { LARGEST } else { &text })
    }
}

pub(super) fn name_of(slot: &Slot) -> &str {
    if matches!(slot.kind, Kind::ChoiceIndex(_)) { "choice" } else { &slot.name }
}

impl InputFormat {
    /// Checks that a shape names only this format's variables, and gives each a pattern that suits it.
    pub fn check_shape(&self, shape: &Shape) -> Result<(), String> {
        let patterns = self.patterns_of(shape, &roles::of(&self.schema, &self.plan))?;
        for ((slot, range), pattern) in self.schema.slots.iter().zip(&self.plan.ranges).zip(patterns) {
            let number = pattern.and_then(Pattern::as_number).filter(|_| slot.kind == Kind::INTEGER);
            if let Some(number) = number.filter(|&number| !range.contains(number)) {
                let (side, bound) = (if number < range.low { "least" } else { "most" }, range.nearest(number));
                let name = &slot.name;
                return Err(format!("`{name}` cannot be {number}, because the constraints make it at {side} {bound}"));
            }
        }
        Ok(())
    }

    pub(super) fn patterns_of(&self, shape: &Shape, roles: &[Role]) -> Result<Vec<Option<Pattern>>, String> {
        let slots = &self.schema.slots;
        let variables = || (0..slots.len()).filter(|&slot| slots[slot].column.is_some());
        let mut patterns = vec![None; slots.len()];
        let mut parts = Vec::from_iter(&shape.parts);
        // A pattern that is given by name replaces one that is given to all.
        parts.sort_by_key(|(name, _)| name.is_some());
        for (name, pattern) in parts {
            let is_meant = |&slot: &usize| match name {
                Some(name) => name_of(&slots[slot]) == name,
                None => !roles[slot].is_size(),
            };
            let suited: Vec<usize> = variables().filter(is_meant).filter(|&slot| pattern.suits(roles[slot])).collect();
            let names = || variables().map(|slot| name_of(&slots[slot]));
            match (name, variables().find(is_meant)) {
                _ if !suited.is_empty() => suited.into_iter().for_each(|slot| patterns[slot] = Some(*pattern)),
                (None, _) => return Err(format!("the pattern `{pattern}` suits no variable of this format")),
                (Some(name), Some(slot)) => {
                    return Err(format!("`{name}` cannot be `{pattern}`: {}", patterns::advice_for(roles[slot])));
                }
                (Some(name), None) => {
                    let advice = closest(name, names().chain([SIZE_CAP, VALUE_CAP, CHANGES]))
                        .map_or_else(|| format!("it has {}", list(names())), |name| format!("did you mean `{name}`?"));
                    return Err(format!("the format has no variable `{name}`; {advice}"));
                }
            }
        }
        Ok(patterns)
    }
}
