//! Cuts a program's arrays down to the part that it has used.
//!
//! An array that is larger than the input needs ends in one value over and over, which is taken to be what it started with.

use super::findings::Variable;
use crate::source::weaving::watching::Value;

/// A list of up to this many items is shown whole.
const SHORT: usize = 10;

/// Variables that cannot be shown are left out. Of a large array that holds only one value, just that is left.
pub fn used_parts(all: Vec<(String, Value)>) -> Vec<Variable> {
    let used_part = |(name, mut value): (String, Value)| {
        let filler = last_leaf(&value).cloned();
        let mut extents = Vec::new();
        let is_used = measure(&value, filler.as_ref(), 0, &mut extents);
        let was_long = is_long(&value);
        let first_used = items_of(&value).iter().position(|item| Some(item) != filler.as_ref()).unwrap_or_default();
        cut(&mut value, &extents);
        let mut first_index = 0;
        if let (Value::List { items, .. }, SHORT..) = (&mut value, first_used) {
            first_index = items.drain(..first_used.min(items.len())).count();
        }
        let is_shown = filler != Some(Value::Unknown) && (filler.is_some() || name != "args");
        let value = if is_used || !was_long {
            with_strings(value)
        } else {
            Value::List { items: Vec::from_iter(filler), has_more: true }
        };
        is_shown.then_some(Variable { name, value, first_index })
    };
    all.into_iter().filter_map(used_part).collect()
}

pub fn is_a_list(value: &Value) -> bool {
    matches!(value, Value::List { .. })
}

fn items_of(value: &Value) -> &[Value] {
    if let Value::List { items, .. } = value { items } else { &[] }
}

fn is_long(value: &Value) -> bool {
    matches!(value, Value::List { items, has_more } if *has_more || items.len() > SHORT)
}

fn last_leaf(value: &Value) -> Option<&Value> {
    if is_a_list(value) { items_of(value).last().and_then(last_leaf) } else { Some(value) }
}

/// Raises `extents`, which has one length for each depth, to take in all that is not `filler`. Returns whether there is any.
fn measure(value: &Value, filler: Option<&Value>, depth: usize, extents: &mut Vec<usize>) -> bool {
    if !is_a_list(value) {
        return Some(value) != filler;
    }
    extents.resize(extents.len().max(depth + 1), 0);
    let used: Vec<bool> = items_of(value).iter().map(|item| measure(item, filler, depth + 1, extents)).collect();
    let length = used.iter().rposition(|&is_used| is_used).map_or(0, |last| last + 1);
    extents[depth] = extents[depth].max(length);
    length > 0
}

/// One item more than the used ones is kept, to show what the rest hold.
fn cut(value: &mut Value, extents: &[usize]) {
    let was_long = is_long(value);
    if let (Value::List { items, has_more }, [extent, inner @ ..]) = (value, extents) {
        if was_long && extent + 1 < items.len() {
            items.truncate(extent + 1);
            *has_more = true;
        }
        items.iter_mut().for_each(|item| cut(item, inner));
    }
}

/// Turns each list of characters into a string. In C, that ends with a 0.
fn with_strings(value: Value) -> Value {
    let Value::List { items, has_more } = value else { return value };
    let character_of = |item: &Value| match item {
        Value::Text(text) if text.chars().count() == 1 => Some(text.clone()),
        _ => None,
    };
    let own = items.iter().take_while(|item| **item != Value::Number("0".to_owned()));
    match own.map(character_of).collect::<Option<String>>().filter(|text| !text.is_empty()) {
        Some(text) => Value::Text(text),
        None => Value::List { items: items.into_iter().map(with_strings).collect(), has_more },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(items: impl IntoIterator<Item = Value>, has_more: bool) -> Value {
        Value::List { items: items.into_iter().collect(), has_more }
    }

    fn row(numbers: &[i32], length: usize, has_more: bool) -> Value {
        list((0..length).map(|at| Value::Number(numbers.get(at).unwrap_or(&0).to_string())), has_more)
    }

    #[test]
    fn a_table_keeps_its_used_corner_and_an_unused_one_a_single_value() {
        let table = list((0..40).map(|at| row(if at == 1 { &[0, 7] } else { &[] }, 40, true)), true);
        let all = [("dp", table), ("unused", row(&[], 400, true)), ("short", row(&[], 3, false))];
        let kept = used_parts(all.map(|(name, value)| (name.to_owned(), value)).into());
        let corner = list([row(&[], 3, true), row(&[0, 7], 3, true), row(&[], 3, true)], true);
        assert_eq!(
            kept.into_iter().map(|it| it.value).collect::<Vec<_>>(),
            [corner, row(&[], 1, true), row(&[], 3, false)]
        );
    }
}
