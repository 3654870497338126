//! Says how each language's sources are read. To add a language, write a file like these, and list it in `ALL`.
//!
//! How sources are built and run is a setting: see `load/languages.toml`.

mod cpp;
mod java;
mod kotlin;
mod python;

use super::mutations::Mutations;
use super::variables::Declared;
use super::weaving::Weaving;
use super::{Expr, Node, Reading, Role};

const ALL: [&Syntax; 5] = [&cpp::SYNTAX, &java::SYNTAX, &kotlin::SYNTAX, &python::SYNTAX, &GO_OR_RUST];

/// What is assumed of a language that is not listed.
const UNKNOWN: Syntax = Syntax {
    extensions: &[],
    grammar: None,
    start: Start::Unknown,
    has_macros: false,
    line_comments: &["//", "#"],
    empty_statement: ";",
    role_of: |_| Role::Other,
    own_reading: |_| None,
    own_expr: |_| None,
    own_mutations: |_, _| {},
    weaving: Weaving::None,
    declared_by: |_| Vec::new(),
    spelling: &C_SPELLING,
};

const C_SPELLING: Spelling = Spelling {
    checks_types: true,
    and: "&&",
    or: "||",
    not: "!",
    math: Some(""),
    widened: Some("(long long){}"),
    as_real: Some("(double){}"),
    huge: "1000000000000000000LL",
    end_of_statement: ";",
    wrappers: &[],
};

const GO_OR_RUST: Syntax = Syntax { extensions: &["go", "rs"], start: Start::Main, ..UNKNOWN };

pub struct Syntax {
    extensions: &'static [&'static str],
    pub(super) grammar: Option<fn() -> tree_sitter::Language>,
    pub start: Start,
    pub(super) has_macros: bool,
    pub(super) line_comments: &'static [&'static str],
    pub(super) empty_statement: &'static str,
    pub(super) role_of: fn(&str) -> Role,
    pub(super) own_reading: fn(&str) -> Option<Reading>,
    pub(super) own_expr: fn(Node<'_>) -> Option<Expr>,
    pub(super) own_mutations: fn(Node<'_>, &mut Mutations),
    pub(super) weaving: Weaving,
    pub(super) declared_by: fn(Node<'_>) -> Vec<Declared<'_>>,
    pub(super) spelling: &'static Spelling,
}

/// How a repair writes what it adds. A `{}` stands for the code that was there.
pub(super) struct Spelling {
    /// Whether a value of the wrong type is a compile error.
    pub checks_types: bool,
    pub and: &'static str,
    pub or: &'static str,
    pub not: &'static str,
    /// What stands before `abs`, `min` and `max`, if the language has them.
    pub math: Option<&'static str>,
    /// Makes a whole number wide enough for a product.
    pub widened: Option<&'static str>,
    pub as_real: Option<&'static str>,
    pub huge: &'static str,
    pub end_of_statement: &'static str,
    /// Other things that are often forgotten around a value.
    pub wrappers: &'static [&'static str],
}

/// Where a program starts to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Main,
    TopLevel,
    Unknown,
}

impl Default for &Syntax {
    fn default() -> Self {
        &UNKNOWN
    }
}

impl Syntax {
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.extensions == other.extensions
    }

    pub fn of_extension(extension: &str) -> &'static Self {
        ALL.into_iter().find(|syntax| syntax.extensions.contains(&extension)).unwrap_or_default()
    }

    pub fn has_a_grammar(&self) -> bool {
        self.grammar.is_some()
    }
}
