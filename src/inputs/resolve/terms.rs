//! Turns the parsed arithmetic of a constraint into expressions over slots.
//!
//! A rule is checked in each row of one scope. A value from elsewhere, such as a sum or the previous row's value,
//! reaches it as a derived slot.

use super::names::Names;
use crate::inputs::expr::{Condition, Expr, Operator, Relation, SlotId};
use crate::inputs::schema::{Derivation, Field, Kind, Layout, Schema, ScopeId, Slot};
use crate::inputs::syntax::{Node, Parsed, Sign, Term, fail_at};

const INDICES: [&str; 3] = ["i", "j", "k"];
const MAX_DECIMALS: u32 = 36;

/// An integer expression and a number of decimals, which stand for `expression / 10^decimals`.
#[derive(Clone)]
struct FixedPoint(Expr, u32);

impl FixedPoint {
    /// `decimals` must be at least the expression's own number of decimals.
    fn rescaled(self, decimals: u32) -> Expr {
        match decimals - self.1 {
            0 => self.0,
            more => self.0.with(Operator::Multiply, Expr::Constant(10i128.pow(more))),
        }
    }
}

pub struct TermResolver<'a> {
    schema: &'a mut Schema,
    names: &'a Names,
    /// The names in the rule, as written.
    written: Vec<&'a str>,
    /// Each depth of nesting with the subscript that selects its row. One rule cannot use two unrelated rows.
    rows: Vec<(usize, String)>,
    /// The rule does not apply where one of these holds. A rule about `A_1` is checked in every row, with the exception
    /// `i != 1`.
    exceptions: Vec<Condition>,
}

impl<'a> TermResolver<'a> {
    pub fn new(schema: &'a mut Schema, names: &'a Names, nodes: impl IntoIterator<Item = &'a Node>) -> Self {
        let written = nodes.into_iter().flat_map(Node::names).collect();
        Self { schema, names, written, rows: Vec::new(), exceptions: Vec::new() }
    }

    /// Resolves a count, which must be an integer computed from values in the input itself.
    pub fn count(schema: &mut Schema, names: &Names, node: &Node) -> Parsed<Expr> {
        let FixedPoint(expr, decimals) = TermResolver::new(schema, names, [node]).fixed_point(node)?;
        if decimals > 0 || expr.slots().iter().any(|&slot| schema.slots[slot].column.is_none()) {
            let message = "a count is a whole number, made of values read before it";
            return fail_at(node.at, message, "write it like N or N-1");
        }
        Ok(expr)
    }

    pub fn comparison(&mut self, left: &Node, sign: Sign, right: &Node) -> Parsed<Condition> {
        let (a, b) = match (self.text_operands(left, right)?, self.text_operands(right, left)?) {
            (Some(sides), _) | (_, Some(sides)) if matches!(sign, Sign::Equal | Sign::Differs) => sides,
            (None, None) => {
                let (a, b) = (self.fixed_point(left)?, self.fixed_point(right)?);
                let decimals = a.1.max(b.1);
                (a.rescaled(decimals), b.rescaled(decimals))
            }
            _ => {
                let help = "use == or !=, or bound a length: \"1 <= len(S) <= 100\"";
                return fail_at(left.at, "strings and words have no size to compare", help);
            }
        };
        Ok(match sign {
            Sign::Less => Condition::Compare(a, Relation::Less, b),
            Sign::AtMost => Condition::Compare(a, Relation::AtMost, b),
            Sign::Greater => Condition::Compare(b, Relation::Less, a),
            Sign::AtLeast => Condition::Compare(b, Relation::AtMost, a),
            Sign::Equal => Condition::Compare(a, Relation::Equal, b),
            Sign::Differs => Condition::Compare(a, Relation::Differs, b),
        })
    }

    pub fn integer(&mut self, node: &Node) -> Parsed<Expr> {
        match self.fixed_point(node)? {
            FixedPoint(expr, 0) => Ok(expr),
            _ => fail_at(node.at, "this needs a whole number", "use only integers here"),
        }
    }

    /// Adds the exceptions from the condition's subscripts, and makes all its slots readable from one row.
    pub fn finish(mut self, mut condition: Condition, at: usize) -> Parsed<Condition> {
        if !self.exceptions.is_empty() {
            condition = Condition::Any(self.exceptions.drain(..).chain([condition]).map(|part| vec![part]).collect());
        }
        self.align(condition.exprs_mut(), at)?;
        Ok(condition)
    }

    /// Rewrites expressions so that they can be evaluated in the innermost scope of their slots, and returns that
    /// scope. Arrays of the same length are compared element by element.
    fn align(&mut self, mut exprs: Vec<&mut Expr>, at: usize) -> Parsed<ScopeId> {
        let slots: Vec<SlotId> = exprs.iter().flat_map(|expr| expr.slots()).collect();
        let innermost = self.schema.innermost_scope_of(&slots);
        for slot in slots {
            let Slot { scope, name, kind, .. } = self.schema.slots[slot].clone();
            let (own, other) = (&self.schema.scopes[innermost], &self.schema.scopes[scope]);
            let is_parallel = own.parent == other.parent && own.count == other.count;
            let derivation = match self.schema.derivation(slot) {
                _ if self.schema.encloses(scope, innermost) => continue,
                None if is_parallel => Derivation::Parallel(slot),
                Some(Derivation::Index) if is_parallel => Derivation::Index,
                _ => {
                    let help = "compare values of one block, of a block around it, or of arrays of one length";
                    let message = format!("`{name}` cannot be compared with a value of another array or block");
                    return fail_at(at, message, help);
                }
            };
            let replacement = self.schema.derived_slot(name, innermost, kind, derivation);
            exprs.iter_mut().for_each(|expr| expr.replace_slots(&|old| if old == slot { replacement } else { old }));
        }
        Ok(innermost)
    }

    /// Resolves both sides of a comparison if `node` is a word or a character of a string. Returns `None` otherwise.
    fn text_operands(&mut self, node: &Node, other: &Node) -> Parsed<Option<(Expr, Expr)>> {
        let kind_of = |node: &Node| {
            let (field, subscript) = self.names.find(node.name()?)?;
            let is_whole_string = matches!(field, Field::Child(_)) && subscript.is_empty();
            Some((self.schema.slots[self.schema.slot_of(&field)?].kind.clone(), is_whole_string))
        };
        let Some((kind @ (Kind::Word(_) | Kind::Character(_)), is_whole_string)) = kind_of(node) else {
            return Ok(None);
        };
        let other = match kind_of(other) {
            _ if is_whole_string => return not_a_number(node),
            Some((same, false)) if same == kind => Expr::Slot(self.slot(other)?),
            _ => Expr::Constant(literal_value(&kind, other)?),
        };
        Ok(Some((Expr::Slot(self.slot(node)?), other)))
    }

    fn fixed_point(&mut self, node: &Node) -> Parsed<FixedPoint> {
        let resolved = match &node.term {
            Term::Number { units, decimals } => FixedPoint(Expr::Constant(*units), *decimals),
            Term::Quoted(_) => {
                return fail_at(node.at, "expected a number, found text", "make its name a string: \"S in [a-z]\"");
            }
            Term::Name(name) if INDICES.contains(&name.as_str()) && self.names.get(name).is_none() => {
                FixedPoint(self.index(name, node.at)?, 0)
            }
            Term::Name(_) => {
                let slot = self.slot(node)?;
                let Kind::Number { decimals } = self.schema.slots[slot].kind else { return not_a_number(node) };
                FixedPoint(Expr::Slot(slot), decimals)
            }
            Term::Binary(operator, sides) => {
                operate(*operator, self.fixed_point(&sides[0])?, self.fixed_point(&sides[1])?, node.at)?
            }
            Term::Call(function, arguments) => self.call(function, arguments, node.at)?,
        };
        if resolved.1 > MAX_DECIMALS {
            return fail_at(node.at, format!("this has over {MAX_DECIMALS} decimals"), "simplify it");
        }
        Ok(resolved)
    }

    /// The function `|` stands for `|x|`, which is the length of a string or the absolute value of a number.
    fn call(&mut self, function: &str, arguments: &[Node], at: usize) -> Parsed<FixedPoint> {
        let field = arguments[0].name().and_then(|name| self.names.find(name)).map(|(field, _)| field);
        match (function, arguments, field) {
            ("len" | "|", [_], Some(Field::Child(string))) => {
                Ok(FixedPoint(self.schema.scopes[string].count.clone(), 0))
            }
            ("len", [name], _) => {
                let slot = self.slot(name)?;
                let (scope, name) = (self.schema.scope_of(slot), &self.schema.slots[slot].name);
                if !matches!(scope.layout, Layout::Array(_)) {
                    let help = format!("give its alphabet: \"{name} in [a-z]\"");
                    return fail_at(at, format!("`{name}` is neither a string nor an array"), help);
                }
                Ok(FixedPoint(scope.count.clone(), 0))
            }
            ("abs" | "|", [value], _) => {
                let FixedPoint(value, decimals) = self.fixed_point(value)?;
                let negated = Expr::Constant(0).with(Operator::Subtract, value.clone());
                Ok(FixedPoint(negated.with(Operator::Max, value), decimals))
            }
            ("min" | "max" | "gcd", [first, rest @ ..], _) if !rest.is_empty() => {
                let operator = match function {
                    "min" => Operator::Min,
                    "max" => Operator::Max,
                    _ => Operator::Gcd,
                };
                let mut result = self.fixed_point(first)?;
                for next in rest {
                    result = operate(operator, result, self.fixed_point(next)?, at)?;
                }
                Ok(result)
            }
            ("sum", [term], _) => self.sum(term),
            ("count", [name, value], _) => self.occurrences(name, value),
            _ => {
                let help = "write len(S), sum(A), count(A, 0), abs(x), min(a, b), max(a, b) or gcd(a, b); a property stands alone, as in \"sorted(A)\"";
                fail_at(at, format!("`{function}` gives no number from these arguments"), help)
            }
        }
    }

    /// Resolves `sum(node)` to a derived slot of the scope around the rows that are added up.
    fn sum(&mut self, node: &Node) -> Parsed<FixedPoint> {
        let mut inner = TermResolver::new(self.schema, self.names, [node]);
        let FixedPoint(mut term, decimals) = inner.fixed_point(node)?;
        let scope = inner.align(vec![&mut term], node.at)?;
        let has_fixed_row = !inner.exceptions.is_empty();
        let Some(parent) = self.schema.scopes[scope].parent.filter(|_| !has_fixed_row) else {
            let help = "take the sum of an array, or of a value in a `repeat`";
            return fail_at(node.at, "this is not repeated, so it has no sum", help);
        };
        let name = node.name().map_or("the sum".to_owned(), |name| format!("sum({name})"));
        let slot = self.schema.derived_slot(name, parent, Kind::Number { decimals }, Derivation::Sum { scope, term });
        self.schema.slots[slot].guard = self.schema.scopes[scope].guard.clone();
        Ok(FixedPoint(Expr::Slot(slot), decimals))
    }

    fn occurrences(&mut self, name: &Node, value: &Node) -> Parsed<FixedPoint> {
        let slot = TermResolver::new(self.schema, self.names, [name]).slot(name)?;
        let value = literal_value(&self.schema.slots[slot].kind, value)?;
        let scope = self.schema.slots[slot].scope;
        let Some(parent) = self.schema.scopes[self.schema.grid_of(scope).unwrap_or(scope)].parent else {
            let message = "this is not repeated, so there is nothing to count";
            return fail_at(name.at, message, "count in an array, a string or a grid");
        };
        let name = format!("the count in {}", self.schema.slots[slot].name);
        let count = self.schema.derived_slot(name, parent, Kind::INTEGER, Derivation::Count { slot, value });
        Ok(FixedPoint(Expr::Slot(count), 0))
    }

    /// Resolves an index such as `i` to a row number. It numbers the scope that it subscripts in the rule, or else the
    /// rule's innermost scope.
    fn index(&mut self, letter: &str, at: usize) -> Parsed<Expr> {
        let found = self.written.iter().filter_map(|name| self.names.find(name));
        let found: Vec<(SlotId, &str)> =
            found.filter_map(|(field, subscript)| Some((self.schema.slot_of(&field)?, subscript))).collect();
        let subscripted = found.iter().find_map(|&(slot, subscript)| {
            let levels_out = indices(subscript).iter().rev().position(|index| index.starts_with(letter))?;
            self.schema.ancestors(self.schema.slots[slot].scope).nth(levels_out)
        });
        let slots: Vec<SlotId> = found.iter().map(|(slot, _)| *slot).collect();
        match subscripted.unwrap_or_else(|| self.schema.innermost_scope_of(&slots)) {
            0 => fail_at(
                at,
                format!("`{letter}` numbers rows, and nothing here is repeated"),
                "use it with an array, as in \"P_i <= i\"",
            ),
            scope => {
                let index = Expr::Slot(self.schema.index_slot(letter, scope));
                Ok(if self.uses_next_row() { index.plus(-1) } else { index })
            }
        }
    }

    /// Returns true if the rule has a subscript such as `i+1`. The rule is then checked in that row, and `i` means the
    /// row before.
    fn uses_next_row(&self) -> bool {
        self.written.iter().any(|name| name.ends_with("+1"))
    }

    /// Resolves a name to its slot, and records what its subscript says about which rows the rule applies to.
    fn slot(&mut self, node: &Node) -> Parsed<SlotId> {
        let (field, subscript) = self.names.require(node.require_name()?, node.at)?;
        let slot = self.schema.slot_of(&field).expect("a name is never a literal");
        let scopes: Vec<ScopeId> = self.schema.ancestors(self.schema.slots[slot].scope).collect();
        let indices = indices(subscript);
        let mut is_previous = false;
        // The last index selects a row of the slot's own scope, and each earlier one a row of the next scope out.
        for (levels_out, &index) in indices.iter().rev().enumerate() {
            let letter = index
                .strip_suffix("+1")
                .or(index.strip_suffix("-1"))
                .filter(|letter| levels_out == 0 && INDICES.contains(letter))
                .unwrap_or(index);
            let is_letter = INDICES.contains(&letter);
            let Some(&scope) = scopes.get(levels_out).filter(|&&scope| scope != 0) else {
                if is_letter {
                    continue;
                }
                let message = format!("`{}` is not repeated, so it takes no subscript", self.schema.slots[slot].name);
                return fail_at(node.at, message, "check the name");
            };
            let depth = scopes.len() - levels_out;
            let selects_another_row = self.rows.iter().any(|(other_depth, row)| *other_depth == depth && row != letter);
            let spans_three_rows = index.ends_with("-1") && is_letter && self.uses_next_row();
            if selects_another_row || spans_three_rows {
                let help = "compare neighbours, as in \"A_i < A_{i+1}\", or use distinct(A) or sorted(A)";
                return fail_at(node.at, "one comparison cannot reach these two rows", help);
            }
            self.rows.push((depth, letter.to_owned()));
            let means_row_before = index.ends_with("-1") || (index == letter && self.uses_next_row());
            is_previous |= levels_out == 0 && is_letter && means_row_before;
            let only_row = match is_letter {
                // A repeated letter, as in `A_ii`, restricts the rule to the diagonal.
                true if levels_out == 1 && indices.last() == Some(&index) => {
                    Expr::Slot(self.schema.index_slot("j", scopes[0]))
                }
                true => continue,
                false => self.row_number(index, node.at)?,
            };
            let current_row = Expr::Slot(self.schema.index_slot("i", scope));
            self.exceptions.push(Condition::Compare(current_row, Relation::Differs, only_row));
        }
        if !is_previous {
            return Ok(slot);
        }
        let name = format!("the previous {}", self.schema.slots[slot].name);
        let kind = self.schema.slots[slot].kind.clone();
        Ok(self.schema.derived_slot(name, scopes[0], kind, Derivation::Previous(slot)))
    }

    /// Resolves a subscript that names one row, such as `1`, `N` or `N-1`.
    fn row_number(&self, index: &str, at: usize) -> Parsed<Expr> {
        let (name, offset) = index.strip_suffix("-1").map_or((index, 0), |name| (name, 1));
        match (index.parse::<u32>(), self.names.get(name)) {
            (Ok(number @ 1..), _) => Ok(Expr::Constant(number.into())),
            (_, Some(&Field::Value(slot))) => Ok(Expr::Slot(slot).plus(-offset)),
            _ => fail_at(
                at,
                format!("`{index}` is not a valid subscript"),
                "use i, i+1, i-1, a name such as N, or a number from 1",
            ),
        }
    }
}

/// Splits a subscript into its indices. For example, `ij` and `i,j` have two each.
fn indices(subscript: &str) -> Vec<&str> {
    match subscript.as_bytes() {
        [] => Vec::new(),
        [b'i'..=b'k', b'i'..=b'k'] => vec![&subscript[..1], &subscript[1..]],
        _ => subscript.split(',').collect(),
    }
}

/// Returns the integer that represents a literal in a slot of this kind.
fn literal_value(kind: &Kind, node: &Node) -> Parsed<i128> {
    let text = match &node.term {
        Term::Quoted(text) => Some(text.clone()),
        Term::Number { units, decimals: 0 } => Some(units.to_string()),
        // The parser stores `-5` as `0 - 5`.
        Term::Binary(Operator::Subtract, sides) => match (&sides[0].term, &sides[1].term) {
            (Term::Number { units: 0, .. }, Term::Number { units, decimals: 0 }) => Some(format!("-{units}")),
            _ => None,
        },
        _ => None,
    };
    let value = text.and_then(|text| match kind {
        Kind::Word(words) => words.iter().position(|word| *word == text).map(|index| index as i128),
        Kind::Character(alphabet) => alphabet.iter().position(|c| c.to_string() == text).map(|index| index as i128),
        Kind::Number { decimals } => crate::inputs::read::number(text.as_bytes(), *decimals),
        Kind::ChoiceIndex(_) => None,
    });
    let help = "give one character, word or number, as in \"S_1 != '0'\"";
    value.map_or_else(|| fail_at(node.at, "this is none of the values that the name can have", help), Ok)
}

fn operate(operator: Operator, left: FixedPoint, right: FixedPoint, at: usize) -> Parsed<FixedPoint> {
    match (operator, &left, &right) {
        (Operator::Multiply, ..) => Ok(FixedPoint(left.0.with(operator, right.0), left.1 + right.1)),
        (Operator::Divide | Operator::Remainder, _, FixedPoint(Expr::Constant(0), _)) => {
            fail_at(at, "this divides by zero", "check the divisor")
        }
        // A negative power of ten, such as `10^-6`, is a real constant.
        (Operator::Power, FixedPoint(Expr::Constant(10), 0), FixedPoint(Expr::Constant(exponent @ -18..0), 0)) => {
            Ok(FixedPoint(Expr::Constant(1), exponent.unsigned_abs() as u32))
        }
        // Squaring doubles the decimals. Other powers and division need integers, whose decimals stay at zero.
        (Operator::Power, _, FixedPoint(Expr::Constant(2), 0))
        | (Operator::Power | Operator::Divide | Operator::Gcd, FixedPoint(_, 0), FixedPoint(_, 0)) => {
            Ok(FixedPoint(left.0.with(operator, right.0), left.1 * 2))
        }
        (Operator::Gcd, ..) => fail_at(at, "reals have no greatest common divisor", "give `gcd` whole numbers"),
        (Operator::Power | Operator::Divide, ..) => {
            fail_at(at, "reals cannot be divided, or raised to a power other than 2", "multiply the other side instead")
        }
        _ => {
            let decimals = left.1.max(right.1);
            Ok(FixedPoint(left.rescaled(decimals).with(operator, right.rescaled(decimals)), decimals))
        }
    }
}

fn not_a_number<T>(node: &Node) -> Parsed<T> {
    let name = node.name().unwrap_or_default();
    let help = format!("for a string, bound len({name}), or compare one character: \"{name}_1 != '0'\"");
    fail_at(node.at, format!("`{name}` is text, not a number"), help)
}
