//! Says how each language's sources are read. To add a language, write a file like these, and list it in `ALL`.
//!
//! How sources are built and run is a setting: see `load/languages.toml`.

mod cpp;
mod java;
mod kotlin;
mod python;

use super::mutations::Mutations;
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
    pub fn of_extension(extension: &str) -> &'static Self {
        ALL.into_iter().find(|syntax| syntax.extensions.contains(&extension)).unwrap_or_default()
    }

    pub fn has_a_grammar(&self) -> bool {
        self.grammar.is_some()
    }
}
