//! A source's syntax tree, as tree-sitter builds it, within a budget of time and memory.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, Parser, Tree};

use super::lexer::{self, Lexeme, LexemeKind};
use super::parser_memory::parse_within;
use super::{Source, Syntax};
use crate::base::{Size, sync};

/// Recovering from syntax errors can take the parser very long.
const MAX_PARSING_TIME: Duration = Duration::from_secs(2);
const MAX_PARSING_MEMORY: Size = Size::mib(96);

/// What a node means, in terms that suit every language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Name,
    Number,
    True,
    /// A string or a character.
    Text,
    Comment,
    /// Text that the grammar does not look into, such as the body of a macro.
    Unparsed,
    Member,
    Index,
    Unary,
    Binary,
    Assignment,
    Call,
    Arguments,
    Parameters,
    Assert,
    /// It has a `type`, and a `declarator` for each variable.
    Declaration,
    /// One variable with its first `value`.
    Initialisation,
    ExpressionStatement,
    If,
    Switch,
    Loop,
    Jump,
    Return,
    Block,
    Function,
    Lambda,
    /// Anything else that does nothing until it is used, such as a class.
    Definition,
    /// An import, or a line for the preprocessor.
    Directive,
    Other,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    node: tree_sitter::Node<'a>,
    pub source: &'a Source,
    /// The root's is 0.
    pub depth: usize,
}

impl Source {
    /// Returns `None` if the language has no grammar, or if parsing takes too much time or memory.
    pub(super) fn root(&self) -> Option<Node<'_>> {
        let tree = self.tree.get_or_init(|| parse(&self.with_loop_macros_hidden(), self.syntax)).as_ref()?;
        Some(Node { node: tree.root_node(), source: self, depth: 0 })
    }

    /// Around a syntax error, the parser may have taken a string's contents for code.
    pub(super) fn root_without_errors(&self) -> Option<Node<'_>> {
        self.root().filter(|root| !root.node.has_error())
    }
}

fn parse(text: &str, syntax: &Syntax) -> Option<Tree> {
    // The memory of a parser that has been given up cannot be freed, so no text gets a second try.
    static OVER_BUDGET: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let grammar = syntax.grammar.filter(|_| !sync::lock(&OVER_BUDGET).contains(text))?;
    let copy = text.to_owned();
    let tree = parse_within(MAX_PARSING_MEMORY, move || parse_in_time(&copy, &grammar()));
    sync::lock(&OVER_BUDGET).extend(tree.is_none().then(|| text.to_owned()));
    tree
}

fn parse_in_time(text: &str, grammar: &tree_sitter::Language) -> Option<Tree> {
    let started = Instant::now();
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    let mut check_time =
        |_: &_| if started.elapsed() < MAX_PARSING_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut check_time);
    let mut text_from = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut text_from, None, Some(options))
}

impl<'a> Node<'a> {
    pub fn role(self) -> Role {
        match self.node.is_named().then(|| (self.source.syntax.role_of)(self.kind())) {
            Some(Role::If) if self.is_a_macro_loop() => Role::Loop,
            role => role.unwrap_or(Role::Other),
        }
    }

    /// Whether this is a loop such as `rep(i, n) { }`. The parser has seen `if` in place of the macro's name.
    pub fn is_a_macro_loop(self) -> bool {
        self.source.syntax.has_macros && self.kind() == "if_statement" && !self.text().starts_with("if")
    }

    /// The grammar's own name for the node, which only `languages/` knows.
    pub fn kind(self) -> &'static str {
        self.node.kind()
    }

    pub fn span(self) -> Range<usize> {
        self.node.byte_range()
    }

    pub fn text(self) -> &'a str {
        self.source.text.get(self.span()).unwrap_or_default()
    }

    fn child(self, node: tree_sitter::Node<'a>) -> Self {
        Self { node, depth: self.depth + 1, ..self }
    }

    /// Returns the children with the keywords, signs and comments among them.
    pub fn parts(self) -> Vec<Self> {
        self.node.children(&mut self.node.walk()).map(|child| self.child(child)).collect()
    }

    /// Returns the parts that are more than a keyword, a sign or a comment.
    pub fn children(self) -> Vec<Self> {
        let is_substantial = |Self { node, .. }: &Self| node.is_named() && (!node.is_extra() || node.is_error());
        self.parts().into_iter().filter(is_substantial).collect()
    }

    pub fn field(self, names: &[&str]) -> Option<Self> {
        names.iter().find_map(|name| self.node.child_by_field_name(name)).map(|child| self.child(child))
    }

    pub fn all_in_field(self, name: &str) -> Vec<Self> {
        self.node.children_by_field_name(name, &mut self.node.walk()).map(|child| self.child(child)).collect()
    }

    /// Returns the first keyword or sign, which in an expression is its operator.
    pub fn operator(self) -> &'a str {
        self.parts().into_iter().find(|part| !part.node.is_named()).map_or("", Self::text)
    }

    /// Returns this node and all below it, in the order of the text, but does not enter those that are `is_closed`. It
    /// does not recurse, since a tree may be as deep as its source is long.
    pub fn descendants(self, is_closed: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            if !is_closed(node) {
                pending.extend(node.parts().into_iter().rev());
            }
            Some(node)
        })
    }

    /// Works like `descendants`, but leaves out this node, and gives each of the others with its parent.
    pub fn descendants_with_parents(
        self,
        is_closed: impl Fn(Self, Self) -> bool,
    ) -> impl Iterator<Item = (Self, Self)> {
        let below = |parent: Self| parent.children().into_iter().rev().map(move |child| (child, parent));
        let mut pending: Vec<_> = below(self).collect();
        std::iter::from_fn(move || {
            let (node, parent) = pending.pop()?;
            if !is_closed(node, parent) {
                pending.extend(below(node));
            }
            Some((node, parent))
        })
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| Self { node, depth: self.depth - 1, ..self })
    }

    /// Returns the nodes around this one, from the inside out.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// The line on which the node starts, counted from 1.
    pub fn line(self) -> usize {
        self.node.start_position().row + 1
    }

    pub fn last_line(self) -> usize {
        self.node.end_position().row + 1
    }

    pub fn is_one_lexeme(self) -> bool {
        self.node.child_count() == 0 || matches!(self.role(), Role::Text | Role::Comment)
    }

    /// Returns nothing for a node that is made of others.
    pub fn lexemes(self) -> Vec<Lexeme> {
        let start = self.span().start;
        let kind = match self.role() {
            _ if !self.is_one_lexeme() || self.text().trim().is_empty() => return Vec::new(),
            Role::Unparsed => {
                let moved = |it: Lexeme| Lexeme { span: start + it.span.start..start + it.span.end, ..it };
                return lexer::lexemes(self.text(), self.source.syntax).into_iter().map(moved).collect();
            }
            Role::Text => LexemeKind::Text,
            Role::Comment => LexemeKind::Comment,
            _ if self.text().starts_with(lexer::is_in_words) => LexemeKind::Word,
            _ => LexemeKind::Sign,
        };
        vec![Lexeme { kind, span: self.span() }]
    }
}
