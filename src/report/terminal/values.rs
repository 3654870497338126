//! Shows a program's variables: the plain ones in a row, and its arrays as tables.

use super::page::{BOLD, DIM, Page, Span, plain, styled};
use crate::base::text::clip;
use crate::source::weaving::watching::Value;
use crate::why::findings::{Moment, Values, Variable};

/// The arrays together get about this many lines, and one of them this many rows.
const MAX_LINES: usize = 16;
const MAX_ROWS: usize = 8;
const MAX_PLAIN_LINES: usize = 3;
const WIDEST_CELL: usize = 36;

/// The arrays that `suspect`, a line of the source, names come first.
pub fn values(page: &mut Page, Values { line, moment, variables, .. }: &Values, suspect: &str) {
    if variables.is_empty() {
        return;
    }
    let when = match moment {
        Moment::AfterWrongPrint => format!("when line {line} printed the wrong answer"),
        Moment::AfterLastPrint => format!("after the last print, in line {line}"),
        Moment::BeforeReturn => format!("when line {line} returned"),
        Moment::BeforeCrash => format!("just before line {line} crashed"),
    };
    page.line([styled(BOLD, "Your values"), plain(format!(" {when}"))]);
    let is_short =
        |it: &&Variable| it.first_index == 0 && rows_of(&it.value).is_none() && items_of(&it.value).len() <= 3;
    let (short, mut arrays): (Vec<_>, Vec<_>) = variables.iter().partition(is_short);
    let mut lines: Vec<String> = Vec::new();
    for text in short.iter().map(|it| format!("{} = {}", it.name, clip(&text_of(&it.value), page.width / 2))) {
        match lines.last_mut().filter(|line| line.len() + text.len() + 6 <= page.width) {
            Some(line) => *line += &format!(" · {text}"),
            None => lines.push(text),
        }
    }
    lines.iter().take(MAX_PLAIN_LINES).for_each(|line| page.clipped([plain(format!("  {line}"))]));
    let words: Vec<&str> = suspect.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    arrays.sort_by_key(|it| !words.contains(&&*it.name));
    let (mut lines_left, mut left_out) = (MAX_LINES, Vec::new());
    for array in arrays {
        let rows = table_of(array, page.width);
        match lines_left.checked_sub(rows.len()) {
            Some(left) => {
                lines_left = left;
                page.table("  ", rows);
            }
            None => left_out.push(&*array.name),
        }
    }
    if !left_out.is_empty() {
        page.clipped([styled(DIM, format!("  … and {}, which --format json has", left_out.join(", ")))]);
    }
}

fn items_of(value: &Value) -> &[Value] {
    if let Value::List { items, .. } = value { items } else { &[] }
}

fn has_more(value: &Value) -> bool {
    matches!(value, Value::List { has_more: true, .. })
}

/// Returns `None` unless the value is a list of lists.
fn rows_of(value: &Value) -> Option<&[Value]> {
    Some(items_of(value)).filter(|rows| rows.iter().any(|row| matches!(row, Value::List { .. })))
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Number(text) => text.clone(),
        Value::Text(text) => format!("\"{text}\""),
        Value::List { items, has_more } => {
            format!(
                "[{}]",
                items.iter().map(text_of).chain(has_more.then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
            )
        }
        Value::Unknown => "?".to_owned(),
    }
}

/// The first row has the name and the columns' indices.
fn table_of(Variable { name, value, first_index }: &Variable, width: usize) -> Vec<Vec<Span>> {
    let infinity = infinity_in(value);
    let text_of = |value: &Value| infinity.map_or(text_of(value), |infinity| text_of(&with_infinity(value, infinity)));
    let rows = rows_of(value).unwrap_or(std::slice::from_ref(value));
    let cells_of = |row: &Value| match row {
        Value::List { items, .. } => items.iter().map(|item| clip(&text_of(item), WIDEST_CELL)).collect(),
        other => vec![clip(&text_of(other), width / 2)],
    };
    let cells: Vec<Vec<String>> = rows.iter().take(MAX_ROWS).map(cells_of).collect();
    let width_of = |column: usize| {
        cells.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count().max(3) + 2).max()
    };
    let mut room = width.saturating_sub(name.len() + 9);
    let columns = (0..).map_while(|column| room.checked_sub(width_of(column)?).map(|left| room = left)).count();
    let indices = (0..columns).map(|column| styled(DIM, (first_index + column).to_string()).right());
    let mut table = vec![[styled(BOLD, name)].into_iter().chain(indices).chain([plain("")]).collect::<Vec<_>>()];
    for (index, (row, cells)) in rows.iter().zip(&cells).enumerate() {
        let heading = if rows_of(value).is_some() { index.to_string() } else { String::new() };
        let more = styled(DIM, if has_more(row) || cells.len() > columns { "…" } else { "" });
        let shown = cells.iter().take(columns).map(|cell| plain(cell).right());
        table.push([styled(DIM, heading).right()].into_iter().chain(shown).chain([more]).collect());
    }
    if rows.len() > MAX_ROWS || (rows_of(value).is_some() && has_more(value)) {
        table.push(vec![styled(DIM, "…").right(), plain("")]);
    }
    table.extend(infinity.map(|number| vec![styled(DIM, format!("  ∞ stands for {number}"))]));
    table
}

fn numbers_in(value: &Value) -> Vec<&str> {
    if let Value::Number(text) = value { vec![text] } else { items_of(value).iter().flat_map(numbers_in).collect() }
}

/// A long number that fills a third of a table is what the program uses for "impossible", and would hide the rest.
fn infinity_in(value: &Value) -> Option<&str> {
    let numbers = numbers_in(value);
    let longest =
        numbers.iter().copied().filter(|number| number.len() >= 9).max_by_key(|number| (number.len(), *number))?;
    let count = numbers.iter().filter(|number| **number == longest).count();
    (rows_of(value).is_some() && count >= 4 && 3 * count >= numbers.len()).then_some(longest)
}

fn with_infinity(value: &Value, infinity: &str) -> Value {
    match value {
        Value::Number(text) if text == infinity => Value::Number("∞".to_owned()),
        Value::List { items, has_more } => {
            Value::List { items: items.iter().map(|it| with_infinity(it, infinity)).collect(), has_more: *has_more }
        }
        other => other.clone(),
    }
}
