//! Works out the layout of an input: which values stand on which lines, and what counts them. A layout is the `format`
//! of an `[input]` table before its variables have names or constraints.
//!
//! `matching` reads a sample according to a layout. `search` finds the layouts that read every sample, with the help of
//! `proposals` and `choices`. `variables` collects what the samples show of each variable, and `oddness` judges that.
//! `as_read` adds the layout that a program reads, and `fallback` copies the shape of a sample that fits no layout.

mod as_read;
mod choices;
mod fallback;
mod matching;
mod oddness;
mod proposals;
mod search;
mod variables;

pub use self::as_read::as_read;
pub use self::fallback::shape_of;
pub use self::oddness::oddness;
pub use self::search::{Found, Stuck, search};
pub use self::variables::{Role, Variable, variables};
use crate::inputs::Quantity;

/// Variables are numbered from 0.
pub type VariableId = usize;

/// A sample's lines, each split into tokens.
pub type Lines<'a> = [Vec<&'a str>];

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Line(Vec<Field>),
    Repeat(Count, Vec<Item>),
    /// A line whose first token, the tag, decides which fields follow, as in a list of queries. Until the alternatives
    /// are known, it matches any line.
    Choice {
        tag: VariableId,
        alternatives: Vec<(String, Vec<Field>)>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Value(VariableId),
    Array(VariableId, Count),
    /// A string that may hold spaces, and takes the rest of its line.
    Text(VariableId),
    Literal(String),
}

/// How many rows a block has, or how many values an array has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Constant(i64),
    /// `factor * variable + offset`.
    Linear {
        variable: VariableId,
        factor: i64,
        offset: i64,
    },
    Sum(VariableId, VariableId),
    Product(VariableId, VariableId),
    /// `2^variable + offset`.
    PowerOfTwo {
        variable: VariableId,
        offset: i64,
    },
    /// The number of pairs among that many things.
    Pairs(VariableId),
    /// The input does not give the count. This variable stands for it in the constraints.
    Unstated(VariableId),
}

impl Count {
    pub fn of(variable: VariableId) -> Self {
        Self::Linear { variable, factor: 1, offset: 0 }
    }

    /// Returns the count, given the latest value of each variable. It is `None` if the count is unstated or negative.
    pub fn value(self, values: &[Option<i64>]) -> Option<i64> {
        let get = |variable: VariableId| values.get(variable).copied().flatten();
        let value = match self {
            Self::Constant(count) => count,
            Self::Linear { variable, factor, offset } => get(variable)?.checked_mul(factor)?.checked_add(offset)?,
            Self::Sum(a, b) => get(a)?.checked_add(get(b)?)?,
            Self::Product(a, b) => get(a)?.checked_mul(get(b)?)?,
            Self::PowerOfTwo { variable, offset } => 2i64.checked_pow(get(variable)?.try_into().ok()?)? + offset,
            Self::Pairs(variable) => get(variable)?.checked_mul(get(variable)?.checked_sub(1)?)? / 2,
            Self::Unstated(_) => return None,
        };
        (value >= 0).then_some(value)
    }

    pub fn variables(self) -> Vec<VariableId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Sum(a, b) | Self::Product(a, b) => vec![a, b],
            Self::Linear { variable, .. }
            | Self::PowerOfTwo { variable, .. }
            | Self::Pairs(variable)
            | Self::Unstated(variable) => vec![variable],
        }
    }

    /// Returns the same formula over other variables, or `None` if one of its variables has no counterpart.
    pub fn renumbered(self, new: impl Fn(VariableId) -> Option<VariableId>) -> Option<Self> {
        let ordered = |a, b| new(a).zip(new(b)).map(|(a, b)| (a.min(b), a.max(b)));
        Some(match self {
            Self::Constant(_) => self,
            Self::Linear { variable, factor, offset } => Self::Linear { variable: new(variable)?, factor, offset },
            Self::Sum(a, b) => ordered(a, b).map(|(a, b)| Self::Sum(a, b))?,
            Self::Product(a, b) => ordered(a, b).map(|(a, b)| Self::Product(a, b))?,
            Self::PowerOfTwo { variable, offset } => Self::PowerOfTwo { variable: new(variable)?, offset },
            Self::Pairs(variable) => Self::Pairs(new(variable)?),
            Self::Unstated(variable) => Self::Unstated(new(variable)?),
        })
    }

    pub fn plus(self, more: i64) -> Option<Self> {
        Some(match self {
            _ if more == 0 => self,
            Self::Constant(count) => Self::Constant(count.checked_add(more)?),
            Self::Linear { variable, factor, offset } => {
                Self::Linear { variable, factor, offset: offset.checked_add(more)? }
            }
            _ => return None,
        })
    }

    pub fn times(self, other: Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Constant(a), Self::Constant(b)) => Self::Constant(a.checked_mul(b)?),
            (Self::Constant(by), Self::Linear { variable, factor, offset })
            | (Self::Linear { variable, factor, offset }, Self::Constant(by)) => {
                Self::Linear { variable, factor: factor.checked_mul(by)?, offset: offset.checked_mul(by)? }
            }
            _ => Self::Product(self.plain_variable()?, other.plain_variable()?),
        })
    }

    /// Returns the variable, if the count is just that variable.
    pub fn plain_variable(self) -> Option<VariableId> {
        match self {
            Self::Linear { variable, factor: 1, offset: 0 } | Self::Unstated(variable) => Some(variable),
            _ => None,
        }
    }

    /// Writes the count in the input language. `names` is indexed by `VariableId`.
    pub fn text(self, names: &[String]) -> String {
        let signed = |offset: i64| if offset == 0 { String::new() } else { format!("{offset:+}") };
        match self {
            Self::Constant(count) => count.to_string(),
            Self::Linear { variable, factor: 1, offset } => format!("{}{}", names[variable], signed(offset)),
            Self::Linear { variable, factor, offset } => format!("{factor}*{}{}", names[variable], signed(offset)),
            Self::Sum(a, b) => format!("{}+{}", names[a], names[b]),
            Self::Product(a, b) => format!("{}*{}", names[a], names[b]),
            Self::PowerOfTwo { variable, offset } => format!("2^{}{}", names[variable], signed(offset)),
            Self::Pairs(variable) => format!("{0}*({0}-1)/2", names[variable]),
            Self::Unstated(variable) => names[variable].clone(),
        }
    }
}

/// Writes a layout as the `format` of an `[input]` table, with a newline after each line.
pub fn format_text(items: &[Item], names: &[String]) -> String {
    let line = |fields: &[Field]| match fields {
        [] => "''".to_owned(),
        _ => fields.iter().map(|field| field_text(field, names)).collect::<Vec<_>>().join(" "),
    };
    let item_text = |item: &Item| match item {
        Item::Line(fields) => line(fields) + "\n",
        Item::Repeat(count, body) => match &body[..] {
            [Item::Line(fields)] => format!("repeat {} {{ {} }}\n", count.text(names), line(fields)),
            _ => {
                let indented: String = format_text(body, names).lines().map(|line| format!("  {line}\n")).collect();
                format!("repeat {} {{\n{indented}}}\n", count.text(names))
            }
        },
        Item::Choice { alternatives, .. } => {
            let with_tag =
                |(tag, fields): &(String, Vec<Field>)| line(&[&[Field::Literal(tag.clone())], &fields[..]].concat());
            format!("choice {{ {} }}\n", alternatives.iter().map(with_tag).collect::<Vec<_>>().join(" | "))
        }
    };
    items.iter().map(item_text).collect()
}

fn field_text(field: &Field, names: &[String]) -> String {
    match field {
        Field::Value(variable) | Field::Text(variable) => names[*variable].clone(),
        Field::Array(variable, count) => format!("{}[{}]", names[*variable], count.text(names)),
        Field::Literal(text) if integer(text).is_some() => text.clone(),
        Field::Literal(text) => Quantity::word(text).text().to_owned(),
    }
}

/// Parses a token that is an integer as the input language spells one, with no plus sign or leading zero.
pub fn integer(token: &str) -> Option<i128> {
    crate::inputs::number(token.as_bytes(), 0)
}
