//! Gathers all the evidence about each variable of the chosen layout, and works out its type.

use std::collections::HashSet;

use super::layout::{Role, Variable};
use super::outline::{Alignment, OutlineValue};
use super::programs::Assumptions;
use super::statement::{Claim, Comparison, Expression, Mention, Piece};
use super::{Candidate, Evidence};
use crate::inputs::{Quantity, Sign};

/// A variable with more different words than this is taken for a string of any letters.
const MAX_WORDS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Integer,
    Real { decimals: usize },
    String,
    Word,
}

pub struct Subject<'a> {
    pub variable: Variable<'a>,
    /// Empty until `naming` has chosen among the `proposed_names`, of which the best is first.
    pub name: String,
    pub proposed_names: Vec<String>,
    pub value_type: Type,
    /// The least and the greatest value in the samples, or the least and greatest length for a string.
    pub smallest: i128,
    pub largest: i128,
    pub variety: usize,
    pub assumptions: Assumptions,
    pub in_statement: Option<usize>,
}

impl Subject<'_> {
    /// Returns the expression that bounds apply to: the name of a number, or the length of a string.
    pub fn quantity(&self) -> Quantity {
        if self.value_type == Type::String { Quantity::call("len", [self.value()]) } else { self.value() }
    }

    pub fn value(&self) -> Quantity {
        Quantity::name(&self.name)
    }

    pub fn element(&self, subscript: &str) -> Quantity {
        Quantity::element(&self.name, subscript)
    }

    pub fn has_bounds(&self) -> bool {
        self.value_type != Type::Word && self.variable.role != Role::Tag
    }

    pub fn is_integer(&self) -> bool {
        self.value_type == Type::Integer && self.variable.role != Role::Tag
    }

    /// Whether the variable is a count or a string, so that its bounds limit the size of the input.
    pub fn is_size(&self) -> bool {
        self.variable.is_count || self.value_type == Type::String
    }

    pub fn is_repeated(&self) -> bool {
        !self.variable.counts.is_empty()
    }

    /// Whether the variable seems to be 0 or 1 in every row.
    pub fn is_a_flag(&self) -> bool {
        let is_a_column = self.is_integer() && !self.is_size() && self.is_repeated();
        is_a_column && (self.smallest, self.largest) == (0, 1) && self.times_seen() >= 3
    }

    /// Whether a few values recur so often that the samples have probably shown them all.
    pub fn has_few_values(&self, recurrences: usize) -> bool {
        !self.is_size() && self.times_seen() >= 4 && self.times_seen() >= recurrences * (self.variety + 1)
    }

    /// Whether the samples have most of the integers between the least and the greatest.
    pub fn is_dense(&self) -> bool {
        2 * self.variety as i128 > self.largest - self.smallest
    }

    /// Whether `self` is in fewer blocks than `other`, as a count is in fewer than the rows that it counts.
    pub fn is_less_nested_than(&self, other: &Subject<'_>) -> bool {
        self.variable.path.len() < other.variable.path.len()
    }

    /// Whether each of its values is one of the members or, for a string, each of its characters is.
    pub fn is_made_of(&self, members: &[String]) -> bool {
        let is_a_member = |text: &str| members.iter().any(|member| member == text);
        let mut tokens = self.variable.tokens.iter();
        match self.value_type {
            Type::String => tokens.all(|token| token.split_inclusive(|_| true).all(is_a_member)),
            _ => tokens.all(|token| is_a_member(token)),
        }
    }

    pub fn times_seen(&self) -> usize {
        self.variable.tokens.len()
    }
}

pub fn subjects<'a>(variables: Vec<Variable<'a>>, evidence: &Evidence, candidate: &Candidate) -> Vec<Subject<'a>> {
    let mut subjects: Vec<Subject<'a>> = Vec::new();
    let counterparts: Vec<Vec<usize>> = (0..variables.len()).map(|index| counterparts(&variables, index)).collect();
    for (index, variable) in variables.into_iter().enumerate() {
        let paired = |alignment: &Alignment| {
            let mut own_first = [&index].into_iter().chain(&counterparts[index]);
            own_first.find_map(|&index| alignment.pairs.iter().position(|pair| *pair == Some(index)))
        };
        let programs = evidence.programs.iter().zip(&candidate.in_programs);
        let read: Vec<&OutlineValue> =
            programs.filter_map(|(program, alignment)| Some(&program.outline.values[paired(alignment)?])).collect();
        let assumptions = read.iter().fold(Assumptions::default(), |all, value| all.merged_with(&value.assumptions));
        let in_statement = candidate.in_statement.as_ref().and_then(paired);
        let stated =
            evidence.statement.as_ref().zip(in_statement).map(|(statement, at)| &statement.names.outline.values[at]);
        // Where the programs differ, the most trusted one decides.
        let is_read_as = |is_text: bool| read.iter().find_map(|value| value.is_text) == Some(is_text);
        // A program may read a number as a string, and so a stated bound on its value counts for more.
        let is_read_as_text = is_read_as(true) && !is_stated_as_a_number(evidence, in_statement);
        let is_drawn_as_text =
            stated.is_some_and(|stated| stated.is_text == Some(true)) && variable.role != Role::Array;
        let is_text = is_drawn_as_text
            || is_stated_as_text(evidence, in_statement, &variable)
            || (!is_read_as(false) && (is_read_as_text || is_a_row_of_digits(&variable, &subjects)));
        let value_type = match type_of(&variable, is_text, &assumptions) {
            Type::String if has_stated_words(evidence, &variable) => Type::Word,
            Type::Word if is_drawn_as_text || has_stated_characters(evidence, in_statement, &variable) => Type::String,
            value_type => value_type,
        };
        let (smallest, largest) = extremes(&variable, value_type);
        let variety = variable.tokens.iter().collect::<HashSet<_>>().len();
        let proposed_names = names_for(&variable, &read, stated);
        subjects.push(Subject {
            variable,
            name: String::new(),
            proposed_names,
            value_type,
            smallest,
            largest,
            variety,
            assumptions,
            in_statement,
        });
    }
    subjects
}

/// If the variable at `index` belongs to one kind of query, returns those at its position in the other kinds that have
/// as many values. Programs and statements often use one set of names for them all, as in `type a b`.
fn counterparts(variables: &[Variable<'_>], index: usize) -> Vec<usize> {
    let of_this_choice = |at: &usize| variables[*at].is_in_a_choice;
    let first = (0..=index).rev().take_while(of_this_choice).last().unwrap_or(variables.len());
    let choice: Vec<usize> = (first..variables.len()).take_while(of_this_choice).collect();
    let kinds = || choice.chunk_by(|&a, &b| variables[a].line == variables[b].line);
    let Some(own) = kinds().find(|kind| kind.contains(&index)) else { return Vec::new() };
    kinds().filter(|kind| kind.len() == own.len()).map(|kind| kind[index - own[0]]).collect()
}

/// Lists the names that the programs and the statement have for a variable, with the best first.
fn names_for(variable: &Variable<'_>, in_programs: &[&OutlineValue], stated: Option<&OutlineValue>) -> Vec<String> {
    // The name of a whole line does not suit one value on it.
    let mut named = in_programs.to_vec();
    named.retain(|value| !value.is_list || variable.role == Role::Array);
    match stated {
        // A name with a numeric bound is that of a string's length, and not of the string.
        Some(stated) if stated.high.is_some() && variable.has_letters() => {}
        Some(stated) if stated.is_count || stated.low.or(stated.high).is_some() => named.insert(0, stated),
        // A letter for which the statement gives no bound may be something other than this variable.
        _ => named.extend(stated),
    }
    named.into_iter().map(|value| value.name.clone()).collect()
}

pub fn names_by_id(subjects: &[Subject<'_>]) -> Vec<String> {
    let mut names = vec![String::new(); subjects.iter().map(|subject| subject.variable.id + 1).max().unwrap_or(0)];
    subjects.iter().for_each(|subject| names[subject.variable.id].clone_from(&subject.name));
    names
}

/// Whether the statement says what makes sense only for a string, such as `1 ≤ |S|` or "consists of `0` and `1`".
fn is_stated_as_text(evidence: &Evidence, in_statement: Option<usize>, variable: &Variable<'_>) -> bool {
    let Some((statement, index)) = evidence.statement.as_ref().zip(in_statement) else { return false };
    let is_it = |name: &Mention| statement.names.resolve(name).contains(&index);
    let may_be_text = statement.names.outline.values[index].high.is_none() && variable.role != Role::Array;
    statement.claims().any(|claim| match claim {
        Claim::Compares(Comparison { left, sign, right, .. }) => match (&left.pieces[..], &right.pieces[..]) {
            (_, [Piece::Size(name)]) => is_it(name) && left.value.is_some_and(|low| low > 0),
            ([Piece::Size(name)], _) => is_it(name) && *sign == Sign::Equal,
            _ => false,
        },
        Claim::Members { subjects, members } | Claim::OneOf { subjects, members } => {
            let is_made_of_them = |token: &str| token.chars().all(|c| members.contains(&c.to_string()));
            let tokens = || variable.tokens.iter();
            may_be_text
                && subjects.iter().any(is_it)
                && tokens().all(|it| is_made_of_them(it))
                && tokens().any(|it| it.len() > 1)
        }
        _ => false,
    })
}

fn is_stated_as_a_number(evidence: &Evidence, in_statement: Option<usize>) -> bool {
    let Some((statement, index)) = evidence.statement.as_ref().zip(in_statement) else { return false };
    let is_it = |name: &Mention| statement.names.resolve(name).contains(&index);
    let is_its_value = |side: &Expression| matches!(&side.pieces[..], [Piece::Name(name)] if is_it(name));
    statement.claims().any(|claim| match claim {
        Claim::Compares(it) => matches!(it.sign, Sign::Less | Sign::AtMost) && is_its_value(&it.left),
        Claim::Property { subjects, name } => *name != "balanced" && subjects.iter().any(is_it),
        _ => false,
    })
}

/// Whether the statement gives the variable an alphabet, so that it is not one of a few words.
fn has_stated_characters(evidence: &Evidence, in_statement: Option<usize>, variable: &Variable<'_>) -> bool {
    let Some((statement, index)) = evidence.statement.as_ref().zip(in_statement) else { return false };
    statement.claims().any(|claim| {
        let Claim::Members { subjects, members } = claim else { return false };
        subjects.iter().any(|name| statement.names.resolve(name).contains(&index))
            && variable.tokens.iter().flat_map(|token| token.chars()).all(|c| members.contains(&c.to_string()))
    })
}

/// Whether the statement lists some words, and the samples have no others.
fn has_stated_words(evidence: &Evidence, variable: &Variable<'_>) -> bool {
    let lists_them = |members: &[String]| variable.tokens.iter().all(|token| members.iter().any(|it| it == token));
    let mut claims = evidence.statement.iter().flat_map(|statement| statement.claims());
    variable.role != Role::Text
        && claims.any(|claim| matches!(claim, Claim::Members { members, .. } if members.iter().any(|it| it.len() > 1) && lists_them(members)))
}

/// Whether the lengths of the values are those that an earlier variable gives, as in a grid of digits.
fn is_a_row_of_digits(variable: &Variable<'_>, earlier: &[Subject<'_>]) -> bool {
    let mut lengths: Vec<i128> = variable.tokens.iter().map(|token| token.len() as i128).collect();
    let is_long = lengths.iter().any(|&length| length >= 4) || (lengths.len() >= 3 && lengths.contains(&3));
    lengths.dedup();
    let gives_the_lengths = |other: &Subject<'_>| {
        let mut values = other.variable.integers.clone();
        values.dedup();
        other.variable.is_visible_from(variable) && values == lengths
    };
    is_long && earlier.iter().any(gives_the_lengths)
}

fn type_of(variable: &Variable<'_>, is_text: bool, assumptions: &Assumptions) -> Type {
    let tokens = &variable.tokens;
    let is_digits = |token: &str| token.bytes().all(|byte| byte.is_ascii_digit());
    let is_a_string_of_digits = is_text && tokens.iter().all(|token| is_digits(token));
    if tokens.is_empty() || variable.is_count || !(variable.integers.is_empty() || is_a_string_of_digits) {
        return Type::Integer;
    }
    let decimals = tokens.iter().filter_map(|token| Some(token.split_once('.')?.1.len())).max().unwrap_or(0);
    if (1..=18).contains(&decimals)
        && tokens.iter().all(|token| crate::inputs::number(token.as_bytes(), decimals as u32).is_some())
    {
        return Type::Real { decimals };
    }
    let words: HashSet<&str> = tokens.iter().map(|token| &**token).collect();
    let can_be_listed = variable.role != Role::Text
        && words.len() <= MAX_WORDS
        && words.iter().all(|word| !(word.contains('\'') && word.contains('"')));
    let is_compared =
        words.iter().any(|word| word.len() > 1 && assumptions.compared_with.iter().any(|known| known == word))
            || words.iter().all(|word| word.len() > 1 && assumptions.texts.iter().any(|known| known == word));
    // Unlike the rows of a grid, the words of a list differ in length, and have many letters.
    let repeats_a_few_words = tokens.len() >= 2 * words.len()
        && words.iter().any(|word| word.len() != tokens[0].len())
        && words.iter().all(|word| word.len() > 1)
        && words.iter().flat_map(|word| word.chars()).collect::<HashSet<_>>().len() > 3;
    let mixes_numbers_and_words = words.iter().any(|word| is_digits(word))
        && words.iter().any(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    if can_be_listed && (is_compared || repeats_a_few_words || mixes_numbers_and_words) {
        Type::Word
    } else {
        Type::String
    }
}

fn extremes(variable: &Variable<'_>, value_type: Type) -> (i128, i128) {
    let ranges: Vec<(i128, i128)> = match value_type {
        Type::Integer => variable.integers.iter().map(|&value| (value, value)).collect(),
        Type::Real { .. } => {
            let reals = variable.tokens.iter().filter_map(|token| token.parse::<f64>().ok());
            reals.map(|real| (real.floor() as i128, real.ceil() as i128)).collect()
        }
        Type::String | Type::Word => {
            variable.tokens.iter().map(|token| token.chars().count() as i128).map(|length| (length, length)).collect()
        }
    };
    ranges.into_iter().reduce(|(low, high), (from, to)| (low.min(from), high.max(to))).unwrap_or((1, 1))
}
