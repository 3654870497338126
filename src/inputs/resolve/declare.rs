//! Creates the scopes and slots that an input format declares.
//!
//! A count is implicit if the input does not print it, and a terminator such as `0 0` may then end the scope.

use super::kinds::Kinds;
use super::names::{Names, without_index};
use super::terms::TermResolver;
use crate::inputs::expr::{Condition, Expr, Relation, SlotId};
use crate::inputs::read::number;
use crate::inputs::schema::{Field, Guard, Item, Kind, Layout, Schema, Scope, ScopeId, first_line};
use crate::inputs::syntax::{Node, Parsed, Part, Sign, Statement, Term, Word, fail_at};

/// Returns a schema that has the format's layout but no constraints yet, and the names that the format declares.
pub fn declare(parts: &[Part], kinds: &Kinds, statements: &[Statement]) -> Parsed<(Schema, Names)> {
    let schema = Schema { scopes: vec![Scope::new(None, 0, Expr::Constant(1))], ..Schema::default() };
    let mut declarer = Declarer { schema, kinds, statements, declared: Names::default(), visible: Names::default() };
    declarer.schema.scopes[0].layout = Layout::Lines(declarer.items(parts, 0, &Guard::new())?);
    Ok((declarer.schema, declarer.declared))
}

struct Declarer<'a> {
    schema: Schema,
    kinds: &'a Kinds,
    statements: &'a [Statement],
    declared: Names,
    /// The names that have one known value at this point of the input, so that a count may use them.
    visible: Names,
}

impl Declarer<'_> {
    fn items(&mut self, parts: &[Part], scope: ScopeId, guard: &Guard) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        let outer_name_count = self.visible.0.len();
        for (index, part) in parts.iter().enumerate() {
            items.push(match part {
                Part::Line(words) => Item::Line(self.line(words, scope, guard)?),
                Part::Choice { alternatives, at } => self.choice(alternatives, *at, scope, guard)?,
                Part::Repeat { count, body } => {
                    let inner = self.counted_scope(count, scope, guard)?;
                    self.schema.scopes[inner].layout = Layout::Lines(self.items(body, inner, &Guard::new())?);
                    // A block with an implicit count must end the input, or be followed by a line of literals.
                    match parts.get(index + 1) {
                        _ if self.schema.scopes[inner].implicit_count.is_none() => {}
                        None if scope == 0 && guard.is_empty() => {}
                        Some(Part::Line(words)) if leading_literals(words).len() == words.len() => {
                            self.set_terminator(inner, leading_literals(words))
                        }
                        _ => return no_end_error(count, "a line of literals, such as `0 0`"),
                    }
                    Item::Repeat(inner)
                }
            });
        }
        self.visible.0.truncate(outer_name_count);
        Ok(items)
    }

    fn choice(&mut self, written: &[Vec<Part>], at: usize, scope: ScopeId, guard: &Guard) -> Parsed<Item> {
        let pick = self.slot("the choice", Kind::ChoiceIndex(written.len()), scope, guard, at);
        let declared = written.iter().zip(0..).map(|(parts, value)| self.items(parts, scope, &vec![(pick, value)]));
        let alternatives: Vec<Vec<Item>> = declared.collect::<Parsed<_>>()?;
        let patterns: Vec<_> = alternatives.iter().map(|items| self.pattern(first_line(items))).collect();
        let has_duplicate = (1..patterns.len()).any(|later| patterns[..later].contains(&patterns[later]));
        if has_duplicate || patterns.iter().any(Vec::is_empty) {
            let help = "start each with a literal of its own, as in `choice { 1 i x | 2 l r }`";
            return fail_at(at, "a reader could not tell these alternatives apart", help);
        }
        Ok(Item::Choice { pick, alternatives })
    }

    /// Returns the pattern by which the parser tells alternatives apart. It has an entry for each token before the
    /// first field of varying width: the text of a literal, or `None` for a value.
    fn pattern(&self, fields: &[Field]) -> Vec<Option<String>> {
        let fixed = fields.iter().take_while(|field| !self.schema.varies_in_width(field));
        fixed.map(|field| if let Field::Literal(text) = field { Some(text.clone()) } else { None }).collect()
    }

    fn line(&mut self, words: &[Word], scope: ScopeId, guard: &Guard) -> Parsed<Vec<Field>> {
        let mut fields = Vec::new();
        for (index, word) in words.iter().enumerate() {
            let (name, length, at) = match word {
                Word::Name { name, length, at } => (without_index(name), length, *at),
                Word::Literal(text) => {
                    fields.push(Field::Literal(text.clone()));
                    continue;
                }
            };
            let rest = &words[index + 1..];
            let field = match (self.declared.get(name).cloned(), length) {
                (Some(field), None) if self.reuse_name(&field, scope, guard) => field,
                (Some(_), _) => {
                    return fail_at(at, format!("`{name}` is named twice"), "give one of them another name");
                }
                (None, None) => self.value(name, at, scope, guard),
                (None, Some(length)) => {
                    let array = self.counted_scope(length, scope, guard)?;
                    let element = self.value(name, at, array, &Guard::new());
                    self.schema.scopes[array].layout = Layout::Array(element.clone());
                    // An array with an implicit count must end the line, or be followed by literals.
                    match leading_literals(rest) {
                        _ if self.schema.scopes[array].implicit_count.is_none() => {}
                        terminator if !terminator.is_empty() || rest.is_empty() => {
                            self.set_terminator(array, terminator)
                        }
                        _ => return no_end_error(length, "a literal, such as `0`"),
                    }
                    element
                }
            };
            let may_hold_spaces = matches!(field, Field::Child(child) if self.schema.is_spaced_string(child));
            if may_hold_spaces && (length.is_some() || !rest.is_empty()) {
                let message = format!("`{name}` may hold spaces, so it takes the rest of its line");
                return fail_at(at, message, "put it last");
            }
            fields.push(match length {
                // For an array, `field` is one element, and the line holds the array's scope.
                Some(_) => Field::Child(self.schema.containing_scope(&field)),
                None => {
                    self.visible.0.push((name.to_owned(), field.clone()));
                    field
                }
            });
        }
        Ok(fields)
    }

    fn value(&mut self, name: &str, at: usize, scope: ScopeId, guard: &Guard) -> Field {
        let field = match self.kinds.get(name).cloned().unwrap_or(Kind::INTEGER) {
            kind @ Kind::Character(_) => Field::Child(self.string(name, at, kind, scope, guard)),
            kind => Field::Value(self.slot(name, kind, scope, guard, at)),
        };
        self.declared.0.push((name.to_owned(), field.clone()));
        field
    }

    /// Lets another alternative of the same choice reuse a name. Returns false if the name was declared anywhere else.
    fn reuse_name(&mut self, field: &Field, scope: ScopeId, guard: &Guard) -> bool {
        let (old, slot) = match *field {
            Field::Child(string) => (&self.schema.scopes[string].guard, self.schema.scopes[string].implicit_count),
            Field::Value(slot) => (&self.schema.slots[slot].guard, Some(slot)),
            Field::Literal(_) => return false,
        };
        // A sibling is a different alternative of the same choice.
        let is_sibling = |old: &(SlotId, i128)| guard.first().is_some_and(|new| old.0 == new.0 && old.1 != new.1);
        if self.schema.containing_scope(field) != scope || old.is_empty() || !old.iter().all(is_sibling) {
            return false;
        }
        if let Some(slot) = slot {
            self.schema.slots[slot].guard.extend(guard);
        }
        if let Field::Child(string) = *field {
            self.schema.scopes[string].guard.extend(guard);
        }
        true
    }

    /// Declares a string as a scope with one row for each character.
    fn string(&mut self, name: &str, at: usize, kind: Kind, parent: ScopeId, guard: &Guard) -> ScopeId {
        let space = if let Kind::Character(alphabet) = &kind { alphabet.iter().position(|&c| c == ' ') } else { None };
        let string = match self.stated_length(name) {
            Some((node, length)) => self.scope(length, node.name(), parent, guard),
            None => self.implicit_scope(&format!("len({name})"), at, parent, guard),
        };
        let character = self.slot(name, kind, string, &Guard::new(), at);
        let length = self.schema.scopes[string].count.clone();
        self.schema.scopes[string].layout = Layout::Characters(character);
        self.schema.add_implicit_rule(Expr::Constant(1).at_most(length.clone()), "a string is never empty");
        // Each character must either not be a space or have `1 < index < length`.
        if let Some(space) = space {
            let index = Expr::Slot(self.schema.index_slot("its position", string));
            let is_inside = [(Expr::Constant(1), index.clone()), (index, length)]
                .map(|(a, b)| Condition::Compare(a, Relation::Less, b));
            let is_not_space =
                Condition::Compare(Expr::Slot(character), Relation::Differs, Expr::Constant(space as i128));
            let either = Condition::Any(vec![vec![is_not_space], is_inside.to_vec()]);
            self.schema.add_implicit_rule(either, "a string has no space at its ends");
        }
        string
    }

    /// Finds a constraint such as `len(row) == M`, and returns the length that it states. The strings then share that
    /// count as arrays do, so the shrinker can remove a column from all of them at once.
    fn stated_length(&mut self, name: &str) -> Option<(Node, Expr)> {
        let is_length = |node: &Node| match &node.term {
            Term::Call(function, arguments) if function == "len" || function == "|" => {
                arguments[0].name().and_then(|written| self.kinds.name_in(written)) == Some(name)
            }
            _ => false,
        };
        let chains = self.statements.iter().flat_map(|statement| match statement {
            Statement::Chains(alternatives) if alternatives.len() == 1 => alternatives[0].as_slice(),
            _ => &[],
        });
        let equalities = chains.flat_map(|chain| chain.pairs()).filter(|(_, sign, _)| *sign == Sign::Equal);
        let mut candidates =
            equalities.flat_map(|(left, _, right)| [(left, right), (right, left)]).filter(|(one, _)| is_length(one));
        candidates.find_map(|(_, other)| {
            Some((other.clone(), TermResolver::count(&mut self.schema, &self.visible, other).ok()?))
        })
    }

    /// Declares the scope of a repeat or an array. A count that is a name not read so far becomes an implicit count.
    fn counted_scope(&mut self, count: &Node, parent: ScopeId, guard: &Guard) -> Parsed<ScopeId> {
        let Some(name) = count.names().into_iter().find(|name| self.visible.find(name).is_none()) else {
            let expr = TermResolver::count(&mut self.schema, &self.visible, count)?;
            return Ok(self.scope(expr, count.name(), parent, guard));
        };
        if self.declared.find(name).is_some() || self.kinds.name_in(name).is_some() {
            let help = "a count uses values read before it, in its own block or one around it";
            return fail_at(count.at, format!("`{name}` has no single known value here"), help);
        }
        // A count that no constraint mentions is more likely a typo than one that the input leaves out.
        let is_constrained = self.statements.iter().any(|statement| statement.names().contains(&name));
        if count.name().is_none() || !is_constrained {
            let help = format!(
                "read it on an earlier line; or, if the input leaves it out, use it alone and bound it: \"1 <= {name} <= 100\""
            );
            return fail_at(count.at, format!("`{name}` is not read before this"), help);
        }
        let scope = self.implicit_scope(name, count.at, parent, guard);
        let named = self.schema.scopes[scope].implicit_count.map(|slot| (name.to_owned(), Field::Value(slot)));
        self.declared.0.extend(named.clone());
        self.visible.0.extend(named);
        Ok(scope)
    }

    fn implicit_scope(&mut self, count_name: &str, at: usize, parent: ScopeId, guard: &Guard) -> ScopeId {
        let count = self.slot(count_name, Kind::INTEGER, parent, guard, at);
        let scope = self.scope(Expr::Slot(count), None, parent, guard);
        self.schema.scopes[scope].implicit_count = Some(count);
        scope
    }

    fn scope(&mut self, count: Expr, count_name: Option<&str>, parent: ScopeId, guard: &Guard) -> ScopeId {
        let (id, place) = (self.schema.scopes.len(), self.schema.scopes[parent].children.len());
        self.schema.add_implicit_rule(Expr::Constant(0).at_most(count.clone()), "a count is never negative");
        self.schema.scopes[parent].children.push(id);
        let count_name = count_name.map(str::to_owned);
        self.schema.scopes.push(Scope { guard: guard.clone(), count_name, ..Scope::new(Some(parent), place, count) });
        id
    }

    fn slot(&mut self, name: &str, kind: Kind, scope: ScopeId, guard: &Guard, at: usize) -> SlotId {
        let slot = self.schema.add_slot(name.to_owned(), scope, kind, None);
        (self.schema.slots[slot].guard, self.schema.slots[slot].at) = (guard.clone(), at);
        slot
    }

    /// Sets the literals that end a scope. If a row starts with as many numbers as there are literals, it also adds a
    /// rule that no row equals them.
    fn set_terminator(&mut self, scope: ScopeId, terminator: Vec<String>) {
        let fields = match &self.schema.scopes[scope].layout {
            Layout::Lines(items) => first_line(items),
            Layout::Array(field) => std::slice::from_ref(field),
            Layout::Characters(_) => &[],
        };
        let differs = |(field, literal): (&Field, &String)| match *field {
            Field::Value(slot) if matches!(self.schema.slots[slot].kind, Kind::Number { .. }) => {
                let value = number(literal.as_bytes(), self.schema.decimals(slot))?;
                Some(vec![Condition::Compare(Expr::Slot(slot), Relation::Differs, Expr::Constant(value))])
            }
            _ => None,
        };
        let alternatives = fields.iter().zip(&terminator).map(differs).collect::<Option<_>>();
        if let Some(alternatives) = alternatives.filter(|_| fields.len() == terminator.len() && !fields.is_empty()) {
            self.schema.add_implicit_rule(Condition::Any(alternatives), "this row equals the terminator");
        }
        self.schema.scopes[scope].terminator = terminator;
    }
}

fn leading_literals(words: &[Word]) -> Vec<String> {
    words.iter().map_while(|word| if let Word::Literal(text) = word { Some(text.clone()) } else { None }).collect()
}

fn no_end_error<T>(count: &Node, terminator: &str) -> Parsed<T> {
    let message =
        format!("`{}` is not in the input, so nothing says where this ends", count.name().unwrap_or_default());
    fail_at(count.at, message, format!("put it last, or follow it with {terminator}"))
}
