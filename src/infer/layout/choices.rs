//! Works out the alternatives of a choice, such as the kinds of query, from the lines that it has matched.

use std::collections::{BTreeMap, HashMap};

use super::matching::{Cursor, Observation};
use super::{Count, Field, Item, Lines, VariableId, integer, proposals};

const MAX_ALTERNATIVES: usize = 12;
/// The fields of an alternative cost this share of their usual cost.
const ALTERNATIVE_SHARE: f64 = 0.3;
/// Added for an alternative that only one line has.
const SEEN_ONCE: f64 = 0.6;

struct Filler<'a> {
    /// The lines that each choice has matched, by the variable of its tag.
    lines_of: HashMap<VariableId, Vec<&'a [&'a str]>>,
    next_variable: VariableId,
    cost: f64,
}

/// Whether a token could name the kind of a query, as `2`, `push` and `?` do.
pub fn is_tag(token: &str) -> bool {
    match integer(token) {
        Some(value) => (0..=MAX_ALTERNATIVES as i128).contains(&value),
        None => token.len() <= 16 && !token.contains(|c: char| c.is_ascii_digit() || c == '\''),
    }
}

pub fn has_choice(items: &[Item]) -> bool {
    items.iter().any(|item| match item {
        Item::Line(_) => false,
        Item::Repeat(_, body) => has_choice(body),
        Item::Choice { .. } => true,
    })
}

/// Fills in the alternatives of each choice, with new variables from `next_variable` on, and returns their cost.
/// Returns `None` if the lines do not fall into alternatives.
pub fn fill(items: &mut [Item], samples: &[&Lines<'_>], next_variable: VariableId) -> Option<f64> {
    let mut filler = Filler { lines_of: HashMap::new(), next_variable, cost: 0.0 };
    for lines in samples.iter().filter(|_| has_choice(items)) {
        Cursor::new(lines).read(items, &mut |variable, observation| {
            if let Observation::Tokens(tokens) = observation {
                filler.lines_of.entry(variable).or_default().push(tokens);
            }
        })?;
    }
    filler.fill(items)?;
    Some(filler.cost)
}

impl Filler<'_> {
    fn fill(&mut self, items: &mut [Item]) -> Option<()> {
        for item in items {
            match item {
                Item::Line(_) => {}
                Item::Repeat(_, body) => self.fill(body)?,
                Item::Choice { tag, alternatives } => *alternatives = self.alternatives(*tag)?,
            }
        }
        Some(())
    }

    fn alternatives(&mut self, tag: VariableId) -> Option<Vec<(String, Vec<Field>)>> {
        let mut by_tag: BTreeMap<&str, Vec<Vec<&str>>> = BTreeMap::new();
        for line in self.lines_of.get(&tag)? {
            by_tag.entry(line[0]).or_default().push(line[1..].to_vec());
        }
        // Numbered kinds of query start at 0 or 1, and a sample shows most of them.
        let largest_number = by_tag.len() as i128 + 2;
        let are_tags =
            by_tag.keys().all(|tag| is_tag(tag) && integer(tag).is_none_or(|number| number <= largest_number));
        let has_fields = by_tag.values().flatten().any(|rest| !rest.is_empty());
        if !(are_tags && has_fields && (2..=MAX_ALTERNATIVES).contains(&by_tag.len())) {
            return None;
        }
        by_tag.into_iter().map(|(tag, rests)| Some((tag.to_owned(), self.fields_that_read(&rests)?))).collect()
    }

    /// Returns the cheapest fields that read each of these lines.
    fn fields_that_read(&mut self, lines: &Lines<'_>) -> Option<Vec<Field>> {
        let reads_all = |fields: &[Field]| {
            let mut cursor = Cursor::new(lines);
            let line = [Item::Line(fields.to_vec())];
            lines.iter().all(|_| cursor.read(&line, &mut |_, _| {}).is_some())
        };
        let mut proposals = proposals::lines(&lines[0], &Cursor::new(lines), &[], self.next_variable);
        // With an unstated length, any lines at all would pass for an alternative.
        let is_open_ended = |field: &Field| matches!(field, Field::Text(_) | Field::Array(_, Count::Unstated(_)));
        proposals.retain(|line| !line.fields.iter().any(is_open_ended) && reads_all(&line.fields));
        let best = proposals.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost))?;
        self.next_variable = best.next_variable;
        self.cost += ALTERNATIVE_SHARE * best.cost + if lines.len() == 1 { SEEN_ONCE } else { 0.0 };
        Some(best.fields)
    }
}
