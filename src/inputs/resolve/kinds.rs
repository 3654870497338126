//! Infers the type (`Kind`) of each name in an input format. A name is an integer unless a constraint makes it a real,
//! one of a set of words, or a string.

use super::names::{split, unknown, without_index};
use crate::inputs::schema::Kind;
use crate::inputs::syntax::{Node, Parsed, Part, Statement, Term, Word, fail_at};

const MAX_DECIMALS: i128 = 18;

pub struct Kinds(Vec<(String, Kind)>);

impl Kinds {
    pub fn of_names_in(parts: &[Part]) -> Self {
        let mut kinds = Self(Vec::new());
        kinds.collect(parts);
        kinds
    }

    fn collect(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Repeat { body, .. } => self.collect(body),
                Part::Choice { alternatives, .. } => alternatives.iter().for_each(|parts| self.collect(parts)),
                Part::Line(words) => self.0.extend(words.iter().filter_map(|word| match word {
                    Word::Name { name, .. } => Some((without_index(name).to_owned(), Kind::INTEGER)),
                    Word::Literal(_) => None,
                })),
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Kind> {
        self.0.iter().find(|(declared, _)| declared == name).map(|(_, kind)| kind)
    }

    /// Returns the declared name that `written` refers to, without its subscript.
    pub fn name_in<'a>(&self, written: &'a str) -> Option<&'a str> {
        split(written, |name| self.get(name).is_some()).map(|(name, _)| name)
    }

    pub fn infer_from(&mut self, statement: &Statement) -> Parsed<()> {
        let (names, kind) = match statement {
            Statement::Alphabet { names, characters } => (names.as_slice(), Kind::Character(characters.clone())),
            Statement::Set { names, members }
                if members.iter().any(|member| matches!(member.term, Term::Quoted(_))) =>
            {
                (names.as_slice(), Kind::Word(members.iter().map(word).collect::<Parsed<_>>()?))
            }
            // In `real(x, y, 6)`, the last argument is the number of decimals and the others are names.
            Statement::Property { name, arguments, at } if name == "real" => {
                let last = arguments.split_last().map(|(last, names)| (&last.term, names));
                let Some((Term::Number { units: units @ 1..=MAX_DECIMALS, decimals: 0 }, names @ [_, ..])) = last
                else {
                    let message = format!("`real` takes names, then 1 to {MAX_DECIMALS} decimals");
                    return fail_at(*at, message, "write it like real(x, 6)");
                };
                (names, Kind::Number { decimals: *units as u32 })
            }
            _ => return Ok(()),
        };
        names.iter().try_for_each(|node| self.set(node, &kind))
    }

    /// A second alphabet or set of words for a name, as a `where` may add, keeps only the members of both.
    fn set(&mut self, node: &Node, kind: &Kind) -> Parsed<()> {
        let written = node.require_name()?;
        let name = self.name_in(written);
        let Some(index) = self.0.iter().position(|(declared, _)| Some(declared.as_str()) == name) else {
            return unknown(written, node.at, self.0.iter().map(|(name, _)| name.as_str()));
        };
        let is_consistent = match (&mut self.0[index].1, kind) {
            // An alphabet of nothing but a space allows no string, because a string cannot start with a space.
            (Kind::Character(old), Kind::Character(new)) => keep_common(old, new) && old != &[' '],
            (Kind::Word(old), Kind::Word(new)) => keep_common(old, new),
            (Kind::Number { decimals: old @ 1.. }, Kind::Number { decimals: new }) => {
                *old = *new.min(old);
                true
            }
            // Only the default type, integer, may be replaced by a different one.
            (old, _) => std::mem::replace(old, kind.clone()) == Kind::INTEGER,
        };
        if is_consistent {
            return Ok(());
        }
        let message = format!("this contradicts what an earlier constraint says `{written}` is");
        fail_at(node.at, message, "keep one of the two")
    }
}

/// Intersects `old` with `new`, and returns whether anything is left.
fn keep_common<T: PartialEq>(old: &mut Vec<T>, new: &[T]) -> bool {
    old.retain(|member| new.contains(member));
    !old.is_empty()
}

fn word(member: &Node) -> Parsed<String> {
    match &member.term {
        Term::Quoted(text) if !text.is_empty() && !text.contains(char::is_whitespace) => Ok(text.clone()),
        Term::Number { units, decimals: 0 } => Ok(units.to_string()),
        _ => fail_at(member.at, "expected one word in quotes", "write it like op in {\"add\", \"remove\"}"),
    }
}
