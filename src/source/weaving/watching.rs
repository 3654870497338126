//! Makes a program tell what it does: which statements it reaches, and what its variables hold when it prints.
//!
//! It writes its reports among its own output, each between the bytes 1 and 2. `WATCH` says which:
//!
//! | Value | Reports |
//! |---|---|
//! | -1 | `R` and the line, when a statement is first reached; `S` and the line of every so many statements that run |
//! | 0 | `P` and the line at each point. A point is after a print, before a function returns, or before a given line. |
//! | n | The same, and at the n-th point `V`, a name, `=` and a value for each variable |
//!
//! A value is a text and the byte 3, or `[`, values, `~` if there are more, and `]`. A text that is not a number starts
//! with a quotation mark.

use std::collections::BTreeSet;

use super::{Brackets, Hooks, Weaving};
use crate::source::variables::Variable;
use crate::source::{Node, Role, Source, reads};

pub const WATCH: &str = "GRADER_WATCH";
pub const WATCH_LINES: &str = "-1";

const MAX_VARIABLES: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(String),
    Text(String),
    List {
        items: Vec<Value>,
        has_more: bool,
    },
    /// Of a type that cannot be shown.
    Unknown,
}

/// What a watched run has said.
#[derive(Default)]
pub struct Watched {
    /// The program's own output.
    pub output: Vec<u8>,
    pub reached: BTreeSet<usize>,
    pub sampled: Vec<usize>,
    /// The line of each point, and the length of the output by then.
    pub points: Vec<(usize, usize)>,
    pub values: Vec<(String, Value)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

impl Source {
    /// `stop` is a line before which there is to be a point too. Without `shows_values`, no point has any, which avoids
    /// most of what could keep the program from building.
    pub fn watched(&self, stop: Option<usize>, shows_values: bool) -> Option<String> {
        let root = self.root()?;
        let all = root.descendants_with_parents(|node, _| node.is_computed_when_built());
        let steps: Vec<_> = all.filter(|&(node, parent)| node.is_a_step(parent)).collect();
        let side_of = |step: Node<'_>| side_of_point(step, stop).filter(|_| shows_values);
        let hooks = match self.syntax.weaving {
            Weaving::None => return None,
            Weaving::Hooks(hooks) => hooks,
            Weaving::Driver => {
                let signed = |&(step, _): &(Node<'_>, _)| {
                    Some(format!("{}{} ", if side_of(step)? == Side::Before { "-" } else { "" }, step.line()))
                };
                return Some(
                    self.in_driver(include_str!("watching.py"), &steps.iter().filter_map(signed).collect::<String>()),
                );
            }
        };
        let (mut brackets, variables) = (Brackets::default(), self.variables());
        for (step, parent) in steps {
            let mut before = format!("{}reach({}); ", hooks.prefix, step.line());
            let mut after = String::new();
            match side_of(step)
                .filter(|_| !hooks.groups_with_braces || step.ancestors().all(|it| it.role() != Role::Lambda))
            {
                Some(Side::Before) => before += &point(step, &variables.visible_at(step), hooks),
                Some(Side::After) => {
                    after = format!(
                        "{} {}",
                        if hooks.groups_with_braces { "" } else { ";" },
                        point(step, &variables.visible_at(step), hooks)
                    )
                }
                None => {}
            }
            match hooks.groups_with_braces && parent.role() != Role::Block {
                true => brackets.add(step.span(), format!("{{ {before}"), after + " }"),
                false => brackets.add(step.span(), before, after),
            }
        }
        Some(self.woven(brackets, hooks.comes_first, &[hooks.for_quick_builds, hooks.for_watching].concat()))
    }
}

fn side_of_point(step: Node<'_>, stop: Option<usize>) -> Option<Side> {
    let is_an_inner_step = |node: Node<'_>, parent: Node<'_>| node.is_a_step(parent);
    let mut own = step.descendants_with_parents(is_an_inner_step).filter(|&(node, parent)| !node.is_a_step(parent));
    let function = step.ancestors().find(|it| it.role() == Role::Function);
    let has_a_loop = |function: Node<'_>| function.descendants(|_| false).any(|it| it.role() == Role::Loop);
    match step.role() {
        _ if stop.is_some_and(|line| {
            line == step.line()
                || (step.line()..=step.last_line()).contains(&line) && own.any(|(it, _)| it.line() == line)
        }) =>
        {
            Some(Side::Before)
        }
        Role::Return => function.is_some_and(has_a_loop).then_some(Side::Before),
        Role::Declaration | Role::Initialisation | Role::Function | Role::Definition | Role::Directive => None,
        // Java would refuse a point after a statement that never ends.
        Role::If | Role::Loop | Role::Switch | Role::Other if matches!(step.source.syntax.weaving, Weaving::Hooks(it) if it.groups_with_braces) => {
            None
        }
        _ => {
            let mut own = step.descendants_with_parents(is_an_inner_step);
            let prints = own.any(|(it, _)| it.role() == Role::Name && reads::prints(it.text()));
            (prints && !step.text().contains("err")).then_some(Side::After)
        }
    }
}

fn point(step: Node<'_>, visible: &[&Variable<'_>], hooks: &Hooks) -> String {
    // Java refuses a variable that may not have been set, and it can tell only if an assignment comes first.
    let is_set = |it: &&&Variable<'_>| {
        let mut earlier = step
            .ancestors()
            .filter(|it| it.role() == Role::Block)
            .flat_map(Node::children)
            .filter(|node| node.span().end <= step.span().start);
        it.has_value
            || hooks.comes_first
            || earlier.any(|node| node.text().replace(' ', "").starts_with(&format!("{}=", it.name)))
    };
    let mut shown: Vec<_> = visible.iter().filter(is_set).take(MAX_VARIABLES).collect();
    shown.sort_by_key(|it| it.declared_at);
    let shown: String = shown.into_iter().map(|it| (hooks.shows)(it)).collect();
    // A writer of the program's own may still hold what it has printed.
    let receiver =
        step.text().split('.').next().filter(|name| !hooks.comes_first && visible.iter().any(|it| it.name == *name));
    let writer = if hooks.comes_first { String::new() } else { format!(", {}", receiver.unwrap_or("null")) };
    format!(
        "if ({}point({}{writer})) {{ {shown} }}{} ",
        hooks.prefix,
        step.line(),
        if hooks.groups_with_braces { "" } else { ";" }
    )
}

impl Watched {
    pub fn of(printed: &[u8]) -> Self {
        let mut watched = Self::default();
        let mut pieces = printed.split(|&byte| byte == 1);
        watched.output.extend(pieces.next().unwrap_or_default());
        for piece in pieces {
            let end = piece.iter().position(|&byte| byte == 2).unwrap_or(piece.len());
            let report = String::from_utf8_lossy(&piece[..end]);
            let (kind, rest) = report.split_at_checked(1).unwrap_or_default();
            match (kind, rest.parse::<usize>(), rest.split_once('=')) {
                ("R", Ok(line), _) => _ = watched.reached.insert(line),
                ("S", Ok(line), _) => watched.sampled.push(line),
                ("P", Ok(line), _) => watched.points.push((line, watched.output.len())),
                ("V", _, Some((name, mut text))) => {
                    watched.values.push((name.to_owned(), Value::take_from(&mut text, 0)))
                }
                _ => {}
            }
            watched.output.extend(piece.get(end + 1..).unwrap_or_default());
        }
        watched
    }
}

impl Value {
    fn take_from(text: &mut &str, depth: usize) -> Self {
        const MAX_DEPTH: usize = 8;
        let Some(inside) = text.strip_prefix('[').filter(|_| depth < MAX_DEPTH) else {
            let (own, rest) = text.split_once('\u{3}').unwrap_or((text, ""));
            *text = rest;
            return match own.strip_prefix('"') {
                Some(own) => Self::Text(own.to_owned()),
                None if own == "?" => Self::Unknown,
                None => Self::Number(own.to_owned()),
            };
        };
        *text = inside;
        let mut items = Vec::new();
        while !text.is_empty() && !text.starts_with([']', '~']) {
            items.push(Self::take_from(text, depth + 1));
        }
        let has_more = text.starts_with('~');
        *text = text.trim_start_matches('~').strip_prefix(']').unwrap_or_default();
        Self::List { items, has_more }
    }
}
