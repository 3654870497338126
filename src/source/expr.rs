//! Converts a syntax tree to a much smaller one, which is the same for every language and keeps only what bears on how
//! values flow. What only one language has is converted in that language's file.

use super::{Node, Role, Source};

/// Whatever is nested deeper than this is dropped, so that following the result cannot overflow the stack.
const MAX_DEPTH: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Name(String),
    Number(i128),
    Text(String),
    // The receiver is the `a` of `a.f()`. A Kotlin lambda after the brackets is the last argument.
    Call { function: String, receiver: Option<Box<Expr>>, arguments: Vec<Expr> },
    Member { object: Box<Expr>, name: String },
    Index { array: Box<Expr>, index: Box<Expr> },
    Unary { operator: String, operand: Box<Expr> },
    Binary { operator: String, left: Box<Expr>, right: Box<Expr> },
    // There are several targets in `a, b = value`.
    Assign { targets: Vec<Expr>, value: Box<Expr> },
    // The sizes are those of an array, or the first argument of a constructor.
    Declare { name: String, type_name: String, sizes: Vec<Expr> },
    // A `while` loop, or a `for` loop in the style of C.
    While { start: Box<Expr>, condition: Box<Expr>, body: Box<Expr> },
    ForEach { targets: Vec<Expr>, over: Box<Expr>, body: Box<Expr> },
    // A `switch` or a `when`.
    Switch { subject: Box<Expr>, body: Box<Expr> },
    // The name of a lambda is empty.
    Function { name: String, parameters: Vec<String>, body: Box<Expr> },
    // Any other construct, such as a block or an `if`, with its parts in order.
    Group(Vec<Expr>),
}

pub const NOTHING: Expr = Expr::Group(Vec::new());

impl Source {
    /// The parts with syntax errors are left out.
    pub fn to_expr(&self) -> Expr {
        self.root().map_or(NOTHING, Node::to_expr)
    }
}

impl Expr {
    pub(super) fn binary(operator: &str, left: Node<'_>, right: Node<'_>) -> Self {
        Self::Binary { operator: operator.to_owned(), left: Box::new(left.to_expr()), right: Box::new(right.to_expr()) }
    }

    pub(super) fn call(function: &str, arguments: Vec<Self>) -> Self {
        Self::Call { function: function.to_owned(), receiver: None, arguments }
    }
}

impl Node<'_> {
    pub(super) fn to_expr(self) -> Expr {
        if self.depth > MAX_DEPTH {
            return NOTHING;
        }
        let converted = (self.source.syntax.own_expr)(self).or_else(|| self.usual_expr());
        converted.unwrap_or_else(|| match self.child_exprs() {
            mut only if only.len() == 1 => only.remove(0),
            children => Expr::Group(children),
        })
    }

    pub(super) fn field_expr(self, names: &[&str]) -> Box<Expr> {
        Box::new(self.field(names).map_or(NOTHING, Self::to_expr))
    }

    pub(super) fn child_exprs(self) -> Vec<Expr> {
        self.children().into_iter().map(Self::to_expr).collect()
    }

    pub(super) fn last_child_expr(self) -> Box<Expr> {
        Box::new(self.children().pop().map_or(NOTHING, Self::to_expr))
    }

    pub(super) fn usual_expr(self) -> Option<Expr> {
        let children = self.children();
        let child = |index: usize| children.get(index).map(|child| Box::new(child.to_expr()));
        Some(match self.role() {
            Role::Name => Expr::Name(self.text().to_owned()),
            Role::True => Expr::Number(1),
            Role::Number => {
                let digits = self.text().trim_end_matches(['l', 'L', 'u', 'U']).replace(['\'', '_'], "");
                let whole_real =
                    || digits.parse::<f64>().ok().filter(|real| real.fract() == 0.0).map(|real| real as i128);
                digits.parse().ok().or_else(whole_real).map_or(NOTHING, Expr::Number)
            }
            Role::Text => Expr::Text(self.text().trim_matches(['"', '\'']).to_owned()),
            Role::Member => Expr::Member { object: child(0)?, name: children.last()?.text().to_owned() },
            Role::Index => Expr::Index { array: child(0)?, index: child(1)? },
            Role::Unary => Expr::Unary { operator: self.operator().to_owned(), operand: child(0)? },
            Role::Assignment if self.operator().len() != 2 => self.assignment()?,
            Role::Binary | Role::Assignment => Expr::binary(self.operator(), *children.first()?, *children.get(1)?),
            Role::Assert => Expr::call("assert", vec![*child(0)?]),
            Role::Call => call(&children)?,
            Role::Directive => NOTHING,
            Role::Declaration => {
                let type_name = self.field(&["type"])?.text();
                Expr::Group(self.all_in_field("declarator").into_iter().map(|it| it.declaration(type_name)).collect())
            }
            Role::Loop if self.field(&["right", "value"]).is_some() => Expr::ForEach {
                targets: self.field(&["left", "declarator", "name"])?.targets(),
                over: self.field_expr(&["right", "value"]),
                body: self.field_expr(&["body"]),
            },
            Role::Loop => Expr::While {
                start: self.field_expr(&["initializer", "init"]),
                condition: self.field_expr(&["condition"]),
                body: if self.field(&["body"]).is_some() { self.field_expr(&["body"]) } else { self.last_child_expr() },
            },
            Role::Switch => {
                let mut parts = self.child_exprs().into_iter();
                Expr::Switch { subject: Box::new(parts.next()?), body: Box::new(Expr::Group(parts.collect())) }
            }
            Role::Function | Role::Lambda => self.function(),
            _ => return None,
        })
    }

    pub(super) fn assignment(self) -> Option<Expr> {
        Some(Expr::Assign { targets: self.children().first()?.targets(), value: self.field_expr(&["right", "value"]) })
    }

    pub(super) fn function(self) -> Expr {
        // In C++, the name and the parameters are inside the declarator.
        let header = self.field(&["declarator"]).unwrap_or(self);
        let name = header.field(&["name", "declarator"]).filter(|_| self.role() == Role::Function);
        let is_parameters = |child: &Self| child.role() == Role::Parameters;
        let name_of = |parameter: Self| match parameter.field(&["declarator", "name"]) {
            Some(name) => name.text().trim_start_matches(['&', '*', ' ']).to_owned(),
            None => parameter.text().split([':', '=', ' ']).next().unwrap_or_default().to_owned(),
        };
        let parameters = header.children().into_iter().find(is_parameters).map(Self::children).unwrap_or_default();
        let other_children = || self.children().into_iter().filter(|child| !is_parameters(child)).map(Self::to_expr);
        let parameters = parameters.into_iter().map(name_of).collect();
        let body = self.field(&["body"]).map_or_else(|| Expr::Group(other_children().collect()), Self::to_expr);
        Expr::Function { name: name.map_or("", Self::text).to_owned(), parameters, body: Box::new(body) }
    }

    /// Converts one declarator of C++ or Java, such as `a[100]`, `v(n)` or `n = 5`.
    fn declaration(self, type_name: &str) -> Expr {
        let mut declarator = self;
        let mut sizes = Vec::new();
        let mut value = None;
        while let Some(inner) = declarator.field(&["declarator", "name"]).or_else(|| declarator.children().pop()) {
            match (declarator.field(&["size"]), declarator.field(&["parameters", "value"])) {
                (Some(size), _) => sizes.insert(0, size.to_expr()),
                // `vector<int> v(n)` is parsed as a function that takes an `n`.
                (_, Some(list)) if matches!(list.role(), Role::Parameters | Role::Arguments) => {
                    sizes.extend(list.child_exprs().into_iter().next())
                }
                (_, initial) => value = value.or(initial),
            }
            declarator = inner;
        }
        let name = declarator.text().to_owned();
        let mut parts = vec![Expr::Declare { name: name.clone(), type_name: type_name.to_owned(), sizes }];
        parts.extend(value.map(|it| Expr::Assign { targets: vec![Expr::Name(name)], value: Box::new(it.to_expr()) }));
        Expr::Group(parts)
    }

    pub(super) fn targets(self) -> Vec<Expr> {
        match self.to_expr() {
            Expr::Group(targets) => targets,
            only => vec![only],
        }
    }
}

fn call(children: &[Node<'_>]) -> Option<Expr> {
    let (callee, lists) = children.split_first()?;
    let arguments_in = |list: &Node<'_>| match list.role() {
        Role::Arguments => list.child_exprs(),
        Role::Definition => Vec::new(),
        _ => vec![list.to_expr()],
    };
    let arguments: Vec<Expr> = lists.iter().flat_map(arguments_in).collect();
    Some(match callee.to_expr() {
        Expr::Name(function) => Expr::Call { function, receiver: None, arguments },
        Expr::Member { object, name } => Expr::Call { function: name, receiver: Some(object), arguments },
        Expr::Call { function, receiver, arguments: first } => {
            Expr::Call { function, receiver, arguments: [first, arguments].concat() }
        }
        other => Expr::Group([vec![other], arguments].concat()),
    })
}
