//! This module parses a source with tree-sitter, and converts it to a small syntax tree that is the same for C, C++,
//! Python, Java and Kotlin. The tree keeps only what bears on reading the input.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, Parser};

use crate::base::units::Size;

/// Whatever is nested deeper than this is dropped, so that walking the tree cannot overflow the stack.
const MAX_DEPTH: usize = 120;
/// Recovering from syntax errors can take the parser very long, so it is stopped after this time.
const MAX_PARSING_TIME: Duration = Duration::from_secs(2);
const MAX_PARSING_MEMORY: Size = Size::mib(96);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SourceLanguage {
    /// This is C++ or C.
    Cpp,
    Python,
    Java,
    Kotlin,
}

impl SourceLanguage {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "c" | "cpp" => Self::Cpp,
            "py" => Self::Python,
            "java" => Self::Java,
            "kt" => Self::Kotlin,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Name(String),
    Number(i128),
    Text(String),
    /// The receiver is the `a` of `a.f()`. A Kotlin lambda after the brackets is the last argument.
    Call {
        function: String,
        receiver: Option<Box<Node>>,
        arguments: Vec<Node>,
    },
    Member {
        object: Box<Node>,
        name: String,
    },
    Index {
        array: Box<Node>,
        index: Box<Node>,
    },
    Unary {
        operator: String,
        operand: Box<Node>,
    },
    Binary {
        operator: String,
        left: Box<Node>,
        right: Box<Node>,
    },
    /// There are several targets in `a, b = value`.
    Assign {
        targets: Vec<Node>,
        value: Box<Node>,
    },
    /// This declares a variable. The sizes are those of an array, or the first argument of a constructor.
    Declare {
        name: String,
        type_name: String,
        sizes: Vec<Node>,
    },
    /// This is a `while` loop, or a `for` loop in the style of C.
    While {
        start: Box<Node>,
        condition: Box<Node>,
        body: Box<Node>,
    },
    ForEach {
        targets: Vec<Node>,
        over: Box<Node>,
        body: Box<Node>,
    },
    /// The node is a `switch` or a `when` on this value.
    Switch {
        subject: Box<Node>,
        body: Box<Node>,
    },
    /// The name of a lambda is empty.
    Function {
        name: String,
        parameters: Vec<String>,
        body: Box<Node>,
    },
    /// This is any other construct, such as a block or an `if`, with its parts in order.
    Group(Vec<Node>),
}

pub const NOTHING: Node = Node::Group(Vec::new());

pub struct Parsed {
    pub tree: Node,
    /// This is true if part of the source is not valid in its language. The rest is still in the tree.
    pub has_errors: bool,
}

pub fn parse(source: &str, language: SourceLanguage) -> Option<Parsed> {
    let tree = full_syntax_tree(source, language)?;
    let root = Raw { node: tree.root_node(), source, depth: 0 };
    Some(Parsed { tree: root.convert(), has_errors: root.node.has_error() })
}

/// Returns tree-sitter's own tree, or `None` if parsing takes too much time or memory.
pub fn full_syntax_tree(source: &str, language: SourceLanguage) -> Option<tree_sitter::Tree> {
    let source = source.to_owned();
    crate::base::platform::parse_within(MAX_PARSING_MEMORY, move || parse_in_time(&source, language))
}

fn parse_in_time(source: &str, language: SourceLanguage) -> Option<tree_sitter::Tree> {
    let grammar = match language {
        SourceLanguage::Cpp => tree_sitter_cpp::LANGUAGE,
        SourceLanguage::Python => tree_sitter_python::LANGUAGE,
        SourceLanguage::Java => tree_sitter_java::LANGUAGE,
        SourceLanguage::Kotlin => tree_sitter_kotlin_ng::LANGUAGE,
    };
    let (mut parser, started) = (Parser::new(), Instant::now());
    parser.set_language(&grammar.into()).ok()?;
    let mut check_time =
        |_: &_| if started.elapsed() < MAX_PARSING_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut check_time);
    let mut text_from = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut text_from, None, Some(options))
}

/// A `Raw` is a node of tree-sitter's own tree. The four grammars name their nodes differently, but never use one name
/// for two things that matter here, so one `match` serves them all.
#[derive(Clone, Copy)]
struct Raw<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a str,
    depth: usize,
}

impl<'a> Raw<'a> {
    fn text(self) -> &'a str {
        self.source.get(self.node.byte_range()).unwrap_or_default()
    }

    fn below(self, node: tree_sitter::Node<'a>) -> Self {
        Self { node, depth: self.depth + 1, ..self }
    }

    fn children(self) -> Vec<Self> {
        let children = self.node.named_children(&mut self.node.walk()).collect::<Vec<_>>().into_iter();
        children.filter(|child| !child.is_extra() || child.is_error()).map(|child| self.below(child)).collect()
    }

    /// Returns the child with the first of these field names that the node has.
    fn field(self, names: &[&str]) -> Option<Self> {
        names.iter().find_map(|name| self.node.child_by_field_name(name)).map(|child| self.below(child))
    }

    fn converted_field(self, names: &[&str]) -> Box<Node> {
        Box::new(self.field(names).map_or(NOTHING, Self::convert))
    }

    fn converted_children(self) -> Vec<Node> {
        self.children().into_iter().map(Self::convert).collect()
    }

    /// Returns the first token that is not a named child, which in an expression is its operator.
    fn operator(self) -> String {
        let operator = self.node.children(&mut self.node.walk()).find(|child| !child.is_named());
        operator.map(|operator| self.below(operator).text().to_owned()).unwrap_or_default()
    }

    fn convert(self) -> Node {
        if self.depth > MAX_DEPTH {
            return NOTHING;
        }
        self.expression().or_else(|| self.statement()).unwrap_or_else(|| match self.converted_children() {
            mut only if only.len() == 1 => only.remove(0),
            children => Node::Group(children),
        })
    }

    fn expression(self) -> Option<Node> {
        let children = self.children();
        let child = |index: usize| children.get(index).map(|child| Box::new(child.convert()));
        Some(match self.node.kind() {
            "identifier" | "field_identifier" | "type_identifier" => Node::Name(self.text().to_owned()),
            "true" => Node::Number(1),
            "number_literal" | "integer" | "float" | "decimal_integer_literal" | "decimal_floating_point_literal" => {
                let digits = self.text().trim_end_matches(['l', 'L', 'u', 'U']).replace(['\'', '_'], "");
                let whole_real =
                    || digits.parse::<f64>().ok().filter(|real| real.fract() == 0.0).map(|real| real as i128);
                digits.parse().ok().or_else(whole_real).map_or(NOTHING, Node::Number)
            }
            "string" | "string_literal" | "char_literal" | "character_literal" => {
                Node::Text(self.text().trim_matches(['"', '\'']).to_owned())
            }
            "qualified_identifier" | "template_function" | "template_method" => *self.converted_field(&["name"]),
            "cast_expression" => *self.converted_field(&["value"]),
            "field_expression" | "attribute" | "field_access" | "navigation_expression" => {
                Node::Member { object: child(0)?, name: children.last()?.text().to_owned() }
            }
            "subscript_expression" | "subscript" | "array_access" | "index_expression" => {
                Node::Index { array: child(0)?, index: child(1)? }
            }
            "unary_expression" | "unary_operator" | "update_expression" | "pointer_expression" | "list_splat"
            | "list_splat_pattern" => Node::Unary { operator: self.operator(), operand: child(0)? },
            "infix_expression" => {
                Node::Binary { operator: children.get(1)?.text().to_owned(), left: child(0)?, right: child(2)? }
            }
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "range_expression"
            | "augmented_assignment" => Node::Binary { operator: self.operator(), left: child(0)?, right: child(1)? },
            "comparison_operator" if children.len() == 2 => {
                Node::Binary { operator: self.operator(), left: child(0)?, right: child(1)? }
            }
            // Python's `1 <= n <= 9` is two comparisons.
            "comparison_operator" if children.len() == 3 && children[1].node.kind() == "identifier" => {
                let mut signs = self
                    .node
                    .children_by_field_name("operators", &mut self.node.walk())
                    .collect::<Vec<_>>()
                    .into_iter();
                let mut comparison = |at: usize| {
                    let operator = self.below(signs.next()?).text().to_owned();
                    Some(Box::new(Node::Binary { operator, left: child(at)?, right: child(at + 1)? }))
                };
                Node::Binary { operator: "and".to_owned(), left: comparison(0)?, right: comparison(1)? }
            }
            "assert_statement" => {
                Node::Call { function: "assert".to_owned(), receiver: None, arguments: vec![*child(0)?] }
            }
            "assignment_expression" | "assignment" if self.operator().len() == 2 => {
                Node::Binary { operator: self.operator(), left: child(0)?, right: child(1)? }
            }
            "assignment_expression" | "assignment" | "named_expression" => {
                Node::Assign { targets: children.first()?.targets(), value: self.converted_field(&["right", "value"]) }
            }
            "call_expression" | "call" => self.call(&children)?,
            "method_invocation" | "object_creation_expression" => Node::Call {
                function: self.field(&["name", "type"])?.text().to_owned(),
                receiver: self.field(&["object"]).map(|object| Box::new(object.convert())),
                arguments: self.field(&["arguments"])?.converted_children(),
            },
            "array_creation_expression" => Node::Call {
                function: "new".to_owned(),
                receiver: None,
                arguments: children[1..].iter().map(|size| size.convert()).collect(),
            },
            // `[input()]` must differ from `input()`, so a list stays a group even with one element.
            "list" => Node::Group(self.converted_children()),
            "list_comprehension" | "generator_expression" | "set_comprehension" | "dictionary_comprehension" => {
                let clauses = children.iter().rev().filter(|clause| clause.node.kind() == "for_in_clause");
                clauses.fold(*child(0)?, |body, clause| Node::ForEach {
                    targets: clause.field(&["left"]).map_or(Vec::new(), Self::targets),
                    over: clause.converted_field(&["right"]),
                    body: Box::new(body),
                })
            }
            _ => return None,
        })
    }

    fn call(self, children: &[Self]) -> Option<Node> {
        let arguments = children[1..].iter().flat_map(|list| match list.node.kind() {
            "argument_list" | "value_arguments" => list.converted_children(),
            "type_arguments" => Vec::new(),
            _ => vec![list.convert()],
        });
        let arguments: Vec<Node> = arguments.collect();
        Some(match children.first()?.convert() {
            Node::Name(function) => Node::Call { function, receiver: None, arguments },
            Node::Member { object, name } => Node::Call { function: name, receiver: Some(object), arguments },
            Node::Call { function, receiver, arguments: first } => {
                Node::Call { function, receiver, arguments: [first, arguments].concat() }
            }
            other => Node::Group([vec![other], arguments].concat()),
        })
    }

    fn statement(self) -> Option<Node> {
        let children = self.children();
        let body = || self.converted_field(&["body"]);
        let last_child = || Box::new(children.last().map_or(NOTHING, |child| child.convert()));
        Some(match self.node.kind() {
            "preproc_def" | "preproc_function_def" | "preproc_include" | "import_statement" | "import_declaration" => {
                NOTHING
            }
            "declaration" | "field_declaration" | "local_variable_declaration" => {
                let type_name = self.field(&["type"])?.text();
                let declarators =
                    self.node.children_by_field_name("declarator", &mut self.node.walk()).collect::<Vec<_>>();
                Node::Group(declarators.into_iter().map(|node| self.below(node).declaration(type_name)).collect())
            }
            "property_declaration" => {
                let declared = children.iter().find(|child| child.node.kind().ends_with("variable_declaration"))?;
                Node::Assign { targets: declared.targets(), value: last_child() }
            }
            "for_statement"
                if children.first()?.node.kind().ends_with("variable_declaration")
                    && self.field(&["body"]).is_none() =>
            {
                Node::ForEach {
                    targets: children[0].targets(),
                    over: Box::new(children.get(1)?.convert()),
                    body: last_child(),
                }
            }
            "for_statement" | "for_range_loop" | "enhanced_for_statement"
                if self.field(&["right", "value"]).is_some() =>
            {
                let targets = self.field(&["left", "declarator", "name"])?.targets();
                Node::ForEach { targets, over: self.converted_field(&["right", "value"]), body: body() }
            }
            "for_statement" | "while_statement" | "do_statement" => Node::While {
                start: self.converted_field(&["initializer", "init"]),
                condition: self.converted_field(&["condition"]),
                body: if self.field(&["body"]).is_some() { body() } else { last_child() },
            },
            "switch_statement" | "switch_expression" | "when_expression" | "match_statement" => {
                let mut parts = self.converted_children().into_iter();
                Node::Switch { subject: Box::new(parts.next()?), body: Box::new(Node::Group(parts.collect())) }
            }
            "function_definition"
            | "method_declaration"
            | "function_declaration"
            | "lambda"
            | "lambda_expression"
            | "lambda_literal" => self.function(),
            _ => return None,
        })
    }

    fn function(self) -> Node {
        let is_lambda = self.node.kind().starts_with("lambda");
        // In C++, the name and the parameters are inside the declarator.
        let header = self.field(&["declarator"]).unwrap_or(self);
        let name = header.field(&["name", "declarator"]).filter(|_| !is_lambda).map_or("", Self::text).to_owned();
        let is_parameters =
            |child: &Self| child.node.kind().ends_with("parameters") || child.node.kind() == "parameter_list";
        let list = header.children().into_iter().find(is_parameters);
        let name_of = |parameter: Self| match parameter.field(&["declarator", "name"]) {
            Some(name) => name.text().trim_start_matches(['&', '*', ' ']).to_owned(),
            None => parameter.text().split([':', '=', ' ']).next().unwrap_or_default().to_owned(),
        };
        let parameters = list.map_or(Vec::new(), |list| list.children().into_iter().map(name_of).collect());
        let body = match self.field(&["body"]) {
            Some(body) => body.convert(),
            None => Node::Group(
                self.children().into_iter().filter(|child| !is_parameters(child)).map(Self::convert).collect(),
            ),
        };
        Node::Function { name, parameters, body: Box::new(body) }
    }

    /// Converts one declarator of C++ or Java, such as `a[100]`, `v(n)` or `n = 5`.
    fn declaration(self, type_name: &str) -> Node {
        let (mut declarator, mut sizes, mut value) = (self, Vec::new(), None);
        while let Some(inner) = declarator.field(&["declarator", "name"]).or_else(|| declarator.children().pop()) {
            match declarator.field(&["size", "parameters", "value"]) {
                Some(size) if declarator.node.kind() == "array_declarator" => sizes.insert(0, size.convert()),
                // `vector<int> v(n)` is parsed as a function that takes an `n`.
                Some(list) if matches!(list.node.kind(), "parameter_list" | "argument_list") => {
                    sizes.extend(list.converted_children().into_iter().next())
                }
                initial => value = value.or(initial),
            }
            declarator = inner;
        }
        let name = declarator.text().to_owned();
        let assignment = value
            .map(|value| Node::Assign { targets: vec![Node::Name(name.clone())], value: Box::new(value.convert()) });
        Node::Group(
            [Node::Declare { name, type_name: type_name.to_owned(), sizes }].into_iter().chain(assignment).collect(),
        )
    }

    /// Converts the left side of an assignment to a list of targets.
    fn targets(self) -> Vec<Node> {
        match self.convert() {
            Node::Group(targets) if self.node.kind() != "variable_declaration" => targets,
            // A Kotlin declaration has the type after the name.
            Node::Group(name_and_type) => name_and_type.into_iter().take(1).collect(),
            only => vec![only],
        }
    }
}
