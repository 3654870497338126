//! Weaves the grader's own code into a source, to try many mutants in one build or to watch a run.
//!
//! Each compiled language has a file of hooks here, which the woven code calls. A Python source is not changed, but is
//! embedded in a driver that runs it.

pub mod mutants;
pub mod watching;

use std::ops::Range;

use super::variables::Variable;
use super::{Node, Role, Source};

#[derive(Clone, Copy)]
pub(super) enum Weaving {
    None,
    Hooks(&'static Hooks),
    Driver,
}

pub(super) struct Hooks {
    pub for_mutants: &'static str,
    pub for_watching: &'static str,
    /// Turns optimisation off.
    pub for_quick_builds: &'static str,
    /// Whether those texts must come before their uses.
    pub comes_first: bool,
    /// The name of each hook starts with this.
    pub prefix: &'static str,
    /// Whether braces make one statement of several. In Kotlin they would make a lambda.
    pub groups_with_braces: bool,
    /// Returns the statement that prints a variable's value.
    pub shows: fn(&Variable<'_>) -> String,
    pub is_a_statement: fn(Node<'_>, Node<'_>) -> bool,
    /// Whether a statement gives its parent's value. The compiler could not infer that type from a choice of copies.
    pub gives_a_result: fn(Node<'_>, Node<'_>) -> bool,
    /// Returns the code that does the first thing if the condition holds, and otherwise the second.
    pub choice: fn(Part, &str, [&str; 2]) -> String,
    /// Makes a value of the wrong type an error on its own line. It gets the declared type and the value.
    pub typed: fn(&str, &str) -> String,
}

/// What a piece of code is to the code around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Statement,
    Condition,
    /// A variable's first value.
    Value,
}

/// Texts to put before and after stretches of a source. Of two pairs around one stretch, the earlier is outside.
#[derive(Clone, Default)]
struct Brackets(Vec<(Range<usize>, String, String)>);

impl Brackets {
    fn add(&mut self, span: Range<usize>, before: impl Into<String>, after: impl Into<String>) {
        self.0.push((span, before.into(), after.into()));
    }

    /// Has `call` run first whenever the body of a loop or a function does.
    fn add_at_start_of(&mut self, body: Node<'_>, call: &str) {
        let span = body.span();
        if body.text().starts_with('{') && body.text().len() > 1 {
            self.add(span.start + 1..span.end - 1, call, "");
        } else {
            self.add(span, format!("{{ {call}"), " }");
        }
    }

    /// Returns the text `within` a range, with the pairs that lie in it. Those in a `replaced` range go with it.
    fn applied_to(&self, text: &str, within: Range<usize>, replaced: Option<(&Range<usize>, &str)>) -> String {
        let contains =
            |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
        let is_kept = |span: &Range<usize>| {
            let is_clear =
                |gone: &Range<usize>| contains(span, gone) || span.end <= gone.start || gone.end <= span.start;
            contains(&within, span) && *span != within && replaced.is_none_or(|(gone, _)| is_clear(gone))
        };
        // Each is an offset, an order among those at that offset, the text that is put in, and where copying goes on.
        let mut edits = Vec::new();
        for (index, (span, before, after)) in self.0.iter().enumerate().filter(|(_, (span, ..))| is_kept(span)) {
            let depth = (usize::MAX - span.len(), index);
            let closing = if span.is_empty() { (2, 0, 0) } else { (0, span.len(), usize::MAX - index) };
            edits.push((span.start, (1, depth.0, depth.1), &**before, span.start));
            edits.push((span.end, closing, &**after, span.end));
        }
        edits.extend(replaced.map(|(gone, new)| (gone.start, (3, 0, 0), new, gone.end)));
        edits.sort();
        let (mut result, mut copied) = (String::new(), within.start);
        for (offset, _, inserted, next) in edits {
            result.extend([&text[copied..offset.max(copied)], inserted]);
            copied = next.max(copied);
        }
        result + &text[copied..within.end]
    }
}

impl Source {
    /// Returns the whole source with `brackets` applied, and with `hooks`, the text that defines what they call.
    fn woven(&self, mut brackets: Brackets, comes_first: bool, hooks: &str) -> String {
        // The first include stays first, so that its precompiled form is used.
        let is_an_include = |node: &Node<'_>| node.role() == Role::Directive && node.text().contains("include");
        let first_include = self.root().and_then(|root| root.children().into_iter().find(is_an_include));
        let at = if comes_first { first_include.map_or(0, |it| it.span().end) } else { self.text.len() };
        brackets.add(at..at, format!("\n{hooks}\n"), "");
        brackets.applied_to(&self.text, 0..self.text.len(), None)
    }

    /// Returns a driver that holds this source and `data`.
    fn in_driver(&self, driver: &str, data: &str) -> String {
        // A JSON string is a Python string too.
        let [source, data] = [self.text.trim_start_matches('\u{feff}'), data].map(serde_json::Value::from);
        let (before, after) = driver.split_once(r#"("SOURCE", "DATA")"#).expect("each driver has this place");
        // The build finds the user's other modules by these comments.
        let imports = self.text.split(['\r', '\n']).filter(|line| line.contains("import"));
        format!("{before}({source}, {data}){after}") + &imports.map(|line| format!("#;{line}\n")).collect::<String>()
    }
}

impl<'a> Node<'a> {
    /// Whether the node, a child of `parent`, is a statement that a watched run reports when it gets there.
    pub(super) fn is_a_step(self, parent: Self) -> bool {
        let is_in_a_body = parent.role() == Role::Block && parent.depth > 1 && !parent.holds_members();
        match self.source.syntax.weaving {
            Weaving::None => false,
            Weaving::Driver => parent.role() == Role::Block || parent.depth == 0,
            Weaving::Hooks(hooks) => {
                let declares = matches!(self.role(), Role::Declaration | Role::Initialisation) && is_in_a_body;
                declares
                    || (self.role() != Role::Block
                        && (hooks.is_a_statement)(self, parent)
                        && self.is_among_statements(parent))
            }
        }
    }

    pub(super) fn gives_a_result(self, parent: Self) -> bool {
        matches!(self.source.syntax.weaving, Weaving::Hooks(hooks) if (hooks.gives_a_result)(self, parent))
    }

    /// A Kotlin function may be one expression, before which nothing can be put.
    fn is_among_statements(self, parent: Self) -> bool {
        parent.kind() != "function_body" && !self.text().starts_with("super(") && !self.text().starts_with("this(")
    }

    /// Whether the node is the body of a class.
    pub(super) fn holds_members(self) -> bool {
        self.kind() == "field_declaration_list"
            || ["class_body", "enum_body", "interface_body"].iter().any(|it| self.kind().ends_with(it))
    }

    /// The part of a loop or a function that holds its statements.
    pub(super) fn body(self) -> Option<Self> {
        let last =
            || self.children().pop().filter(|it| self.role() == Role::Function || self.text().ends_with(it.text()));
        let block = || self.children().into_iter().find(|it| it.role() == Role::Block);
        let body = self.field(&["body", "consequence"]).or_else(block).or_else(last)?;
        (self.role() == Role::Loop || body.text().starts_with('{')).then_some(body)
    }

    /// Such a function of C++ cannot call the hooks.
    fn is_computed_when_built(self) -> bool {
        self.role() == Role::Function
            && self.children().iter().any(|word| ["constexpr", "consteval"].contains(&word.text()))
    }

    /// The expression after the `=` of a variable's declaration.
    pub(super) fn first_value(self) -> Option<Self> {
        let after_the_sign = || self.parts().into_iter().skip_while(|part| part.text() != "=").nth(1);
        self.field(&["value"]).or_else(after_the_sign)
    }

    /// What an `if` or a loop tests, without the brackets that the statement needs.
    pub(super) fn condition(self) -> Option<Self> {
        let condition = self.field(&["condition"]).filter(|_| !self.is_a_macro_loop())?;
        let has_own_brackets = self.parts().iter().all(|part| part.text() != "(");
        let condition = if has_own_brackets { condition.children().pop()? } else { condition };
        // An endless loop must stay one for the compiler.
        (!matches!(condition.role(), Role::Declaration | Role::True) && condition.text() != "true").then_some(condition)
    }
}
