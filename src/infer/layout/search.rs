//! Finds the layouts that read every sample, by a beam search.
//!
//! A draft is a layout for the first lines of all the samples. It is extended by one line or one block at a time. The
//! cheapest draft is always extended next (`proposals.rs` defines the costs), and only a few from any one position.
//! Unusual pieces, such as an array of unstated length, fit almost any line and would crowd out the usual ones. So the
//! search is run several times, with more of them allowed each time. For the same reason, some runs allow no short
//! arrays: in a sample full of small numbers, a line such as `u v` is also an array counted by any variable that is 2.
//!
//! The body of a block is found by the same search on the block's first row, and is then checked on all its rows.

use std::collections::HashMap;

use super::choices::{self, has_choice, is_tag};
use super::matching::Cursor;
use super::proposals::{self, CONSTANT_COUNT, LITERAL, TERMINATED_COUNT, UNSTATED_COUNT};
use super::{Count, Field, Item, Lines, VariableId};

const BEAM_WIDTH: usize = 14;
/// The most items in the whole input, in a test case, and in any other block.
const MAX_ITEMS: usize = 14;
const MAX_ITEMS_IN_A_CASE: usize = 8;
const MAX_ITEMS_IN_A_ROW: usize = 3;
const MAX_VISIBLE_VARIABLES: usize = 8;
/// Rows of equal width are counted anew for every draft, which would take seconds in a large sample.
const MAX_CONSTANT_ROWS: usize = 1000;
/// Each run of the search may read about this many lines, plus `READINGS_PER_LINE` for each line of the samples.
const MAX_READINGS: usize = 30_000;
const READINGS_PER_LINE: usize = 40;
/// The search for the body of a block may use one part in this many of the readings that are left.
const PARTS_FOR_A_CASE: usize = 3;
const PARTS_FOR_A_ROW: usize = 12;
/// Other evidence rarely outweighs a greater difference in cost than this, so the search does not go beyond it.
const COST_MARGIN: f64 = 14.0;
/// Each run contributes this many of its cheapest layouts.
const MAX_LAYOUTS: usize = 50;

/// Each run has a number of unusual pieces that it allows, and says whether it allows short arrays inside blocks.
const RUNS: [(usize, bool); 6] = [(0, false), (0, true), (1, false), (1, true), (2, true), (5, true)];
const LONGEST_SHORT_ARRAY: usize = 3;

const REPEAT: f64 = 1.0;
/// Added for a block that has at most one row in every sample, since nothing then shows that it repeats.
const NEVER_REPEATED: f64 = 1.0;
/// In `N M` followed by rows of several values, such as edges, it is usually the last variable that counts them.
const COUNTED_BY_AN_EARLIER_VARIABLE: f64 = 0.2;
const CHOICE: f64 = 4.0;

pub struct Found {
    pub items: Vec<Item>,
    pub cost: f64,
}

/// How far the search got, if no layout reads every sample.
pub struct Stuck {
    /// The items that read the start of every sample.
    pub items: Vec<Item>,
    /// The indices of a sample and of its first line that was not understood.
    pub sample: usize,
    pub line: usize,
}

/// A layout for the first lines of the samples, or for the start of a block's first row.
#[derive(Clone)]
struct Draft<'a> {
    items: Vec<Item>,
    /// One for each sample.
    cursors: Vec<Cursor<'a>>,
    /// The integer variables that a count may use here.
    visible: Vec<VariableId>,
    next_variable: VariableId,
    cost: f64,
    /// How many more unusual pieces may be added.
    unusual_left: usize,
}

struct Searcher<'a> {
    /// Constant counts that are worth trying, because a program or the statement has a loop of that length.
    constants: &'a [i64],
    readings_left: usize,
    /// What a draft costs besides its lines. Long samples get more readings for their blocks, and not for more drafts.
    readings_for_a_draft: usize,
    allows_short_arrays: bool,
}

pub fn search(samples: &[&Lines<'_>], constants: &[i64]) -> Result<Vec<Found>, Stuck> {
    let line_count: usize = samples.iter().map(|lines| lines.len()).sum();
    let cursors = samples.iter().map(|lines| Cursor::new(lines)).collect();
    let start = Draft { items: Vec::new(), cursors, visible: Vec::new(), next_variable: 0, cost: 0.0, unusual_left: 0 };
    let mut found: Vec<Found> = Vec::new();
    let mut partial = Vec::new();
    for (unusual_left, allows_short_arrays) in RUNS {
        if unusual_left > 2 && !found.is_empty() {
            break;
        }
        let readings_left = MAX_READINGS + READINGS_PER_LINE * line_count;
        let readings_for_a_draft = READINGS_PER_LINE * line_count / MAX_READINGS;
        let mut searcher = Searcher { constants, readings_left, readings_for_a_draft, allows_short_arrays };
        let drafts = searcher.extensions(Draft { unusual_left, ..start.clone() }, 0, MAX_ITEMS);
        let (complete, rest): (Vec<_>, Vec<_>) = drafts.into_iter().partition(Draft::is_complete);
        let layouts = complete.into_iter().filter_map(|draft| draft.with_alternatives(samples));
        let new: Vec<Found> =
            layouts.filter(|new| found.iter().all(|old| old.items != new.items)).take(MAX_LAYOUTS).collect();
        found.extend(new);
        partial.extend(rest);
    }
    if !found.is_empty() {
        return Ok(found);
    }
    // Any line can be read at some cost, so the draft to report is the one that explains the most for its cost.
    let merit = |draft: &Draft<'_>| 4.0 * draft.position() as f64 / samples.len() as f64 - draft.cost;
    let usable = partial.iter().filter(|draft| !has_choice(&draft.items));
    let best = usable.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(&start);
    let sample = best.cursors.iter().position(|cursor| cursor.lines_left() > 0).unwrap_or(0);
    Err(Stuck { items: best.items.clone(), sample, line: best.cursors[sample].at })
}

impl<'a> Searcher<'a> {
    /// Returns the drafts that extend `start` by up to `max_items` items. `depth` counts the blocks around them.
    fn extensions(&mut self, start: Draft<'a>, depth: usize, max_items: usize) -> Vec<Draft<'a>> {
        let parts = match depth {
            0 => 1,
            _ if max_items == MAX_ITEMS_IN_A_CASE => PARTS_FOR_A_CASE,
            _ => PARTS_FOR_A_ROW,
        };
        let readings_to_leave = self.readings_left - self.readings_left / parts;
        let (mut waiting, mut all) = (vec![start], Vec::new());
        let mut max_cost = f64::INFINITY;
        let mut taken_at: HashMap<usize, usize> = HashMap::new();
        while let Some(draft) = waiting.pop().filter(|draft| draft.cost <= max_cost) {
            let taken = taken_at.entry(draft.position()).or_default();
            *taken += 1;
            if draft.is_complete() && depth == 0 {
                max_cost = max_cost.min(draft.cost + COST_MARGIN);
            } else if *taken > BEAM_WIDTH {
                continue;
            }
            if !draft.is_complete() && draft.items.len() < max_items && self.readings_left >= readings_to_leave {
                let mut extended = self.with_a_line(&draft, depth);
                if depth == 0 || max_items > 1 {
                    extended.extend(self.with_a_block(&draft, depth));
                }
                // The cheapest draft is last. Of two that cost the same, the one that was made first is taken first.
                for next in extended {
                    waiting.insert(waiting.partition_point(|other| other.cost > next.cost), next);
                }
            }
            all.push(draft);
        }
        all.retain(|draft| !draft.items.is_empty());
        all
    }

    fn with_a_line(&mut self, draft: &Draft<'a>, depth: usize) -> Vec<Draft<'a>> {
        let Some(widest) = draft.cursors.iter().max_by_key(|cursor| cursor.line().len()) else { return Vec::new() };
        let mut proposals = proposals::lines(widest.line(), widest, &draft.visible, draft.next_variable);
        if !self.allows_short_arrays && depth > 0 && widest.line().len() <= LONGEST_SHORT_ARRAY {
            proposals.retain(|line| !line.fields.iter().any(|field| matches!(field, Field::Array(..))));
        }
        let mut steps: Vec<_> =
            proposals.into_iter().map(|line| (Item::Line(line.fields), line.next_variable, line.cost)).collect();
        if depth > 0 && draft.items.is_empty() && widest.line().first().is_some_and(|token| is_tag(token)) {
            let choice = Item::Choice { tag: draft.next_variable, alternatives: Vec::new() };
            steps.push((choice, draft.next_variable + 1, CHOICE));
        }
        steps.into_iter().filter_map(|(item, next, cost)| self.extended(draft, &[item], next, cost)).collect()
    }

    fn with_a_block(&mut self, draft: &Draft<'a>, depth: usize) -> Vec<Draft<'a>> {
        // The possible bodies depend only on which samples have a first row, and on how long a body may be.
        let mut bodies: HashMap<(Vec<bool>, usize), Vec<Draft<'a>>> = HashMap::new();
        let mut extended = Vec::new();
        for (count, terminator, count_cost) in self.block_counts(draft, depth) {
            let rows = |cursor: &Cursor<'_>| match count {
                Count::Unstated(_) => Some(cursor.lines_left().saturating_sub(terminator.iter().count())),
                _ => count.value(&cursor.values).map(|rows| rows as usize).filter(|&rows| rows <= cursor.lines_left()),
            };
            let Some(rows) = draft.cursors.iter().map(rows).collect::<Option<Vec<usize>>>() else { continue };
            let most_rows = rows.iter().copied().max().unwrap_or(0);
            // A formula that only ever gives 1 is a coincidence.
            let is_a_coincidence = most_rows == 1 && depth == 0 && is_unusual(count) && terminator.is_none();
            if most_rows == 0 || is_a_coincidence || (is_unusual(count) && draft.unusual_left == 0) {
                continue;
            }
            let has_rows = rows.iter().map(|&rows| rows > 0).collect();
            let max_items = max_body(draft, count, depth);
            let bodies = bodies.entry((has_rows, max_items)).or_insert_with_key(|(has_rows, _)| {
                let cursors = draft.cursors.iter().zip(has_rows).filter(|(_, has_rows)| **has_rows);
                let first_rows = Draft {
                    items: Vec::new(),
                    cursors: cursors.map(|(cursor, _)| cursor.clone()).collect(),
                    visible: draft.visible.clone(),
                    // One variable is set aside for an unstated count.
                    next_variable: draft.next_variable + 1,
                    cost: 0.0,
                    unusual_left: draft.unusual_left,
                };
                self.extensions(first_rows, depth + 1, max_items)
            });
            let cost = REPEAT + count_cost + if most_rows == 1 { NEVER_REPEATED } else { 0.0 };
            let is_last_variable = count.plain_variable() == draft.visible.last().copied();
            for body in bodies.iter().filter(|body| body.unusual_left >= usize::from(is_unusual(count))) {
                let has_columns = matches!(&body.items[..], [Item::Line(fields)] if fields.len() > 1);
                let surcharge = if has_columns && !is_last_variable { COUNTED_BY_AN_EARLIER_VARIABLE } else { 0.0 };
                let cost = cost + body.cost + surcharge;
                let items: Vec<Item> =
                    [Item::Repeat(count, body.items.clone())].into_iter().chain(terminator.clone()).collect();
                let Some(next) = self.extended(draft, &items, body.next_variable, cost) else { continue };
                let samples = || next.cursors.iter().map(|cursor| cursor.lines).collect::<Vec<_>>();
                let has_a_false_choice =
                    || depth == 0 && has_choice(&items) && next.with_alternatives(&samples()).is_none();
                if (next.is_complete() || !matches!(count, Count::Unstated(_))) && !has_a_false_choice() {
                    extended.push(next);
                }
            }
        }
        extended
    }

    /// Lists the counts that a block at this position could have, each with its terminating line and its cost.
    fn block_counts(&self, draft: &Draft<'_>, depth: usize) -> Vec<(Count, Option<Item>, f64)> {
        let mut counts: Vec<_> =
            proposals::counts(&draft.visible).into_iter().map(|(count, cost)| (count, None, cost)).collect();
        let lines_of_equal_width = |cursor: &Cursor<'_>| {
            let lines = cursor.lines[cursor.at..].iter().take(MAX_CONSTANT_ROWS + 1);
            lines.take_while(|line| line.len() == cursor.line().len()).count()
        };
        let rows = draft.cursors.iter().map(lines_of_equal_width).min().filter(|&rows| rows <= MAX_CONSTANT_ROWS);
        let mut constants = Vec::from_iter(rows.map(|rows| rows as i64));
        constants.extend(self.constants);
        constants.sort();
        constants.dedup();
        constants.retain(|&rows| rows > 1);
        counts.extend(constants.into_iter().map(|rows| (Count::Constant(rows), None, CONSTANT_COUNT)));
        if depth == 0 {
            let unstated = Count::Unstated(draft.next_variable);
            counts.push((unstated, None, UNSTATED_COUNT));
            if let Some(last) = draft.cursors[0].lines.last().filter(|last| proposals::is_terminator(last)) {
                let literals = last.iter().map(|token| Field::Literal(token.to_string())).collect();
                counts.push((unstated, Some(Item::Line(literals)), TERMINATED_COUNT + LITERAL));
            }
        }
        counts
    }

    /// Returns `None` if the items do not fit every sample or read nothing.
    fn extended(&mut self, draft: &Draft<'a>, items: &[Item], next_variable: usize, cost: f64) -> Option<Draft<'a>> {
        let unusual_left = draft.unusual_left.checked_sub(unusual_pieces(items))?;
        let mut cursors = Vec::new();
        for old in &draft.cursors {
            self.readings_left = self.readings_left.checked_sub(1)?;
            let mut cursor = old.clone();
            let fits = cursor.read(items, &mut |_, _| {});
            self.readings_left = self.readings_left.saturating_sub(cursor.at - old.at);
            cursors.push(fits.map(|()| cursor)?);
        }
        self.readings_left = self.readings_left.saturating_sub(self.readings_for_a_draft);
        let mut visible = draft.visible.clone();
        if let [Item::Line(fields)] = items {
            let could_count = |variable: &VariableId| {
                cursors.iter().all(|cursor| Count::of(*variable).value(&cursor.values).is_some())
            };
            let values = fields.iter().filter_map(|field| if let Field::Value(id) = field { Some(*id) } else { None });
            let room = MAX_VISIBLE_VARIABLES.saturating_sub(draft.visible.len()).max(1);
            visible.extend(values.filter(could_count).take(room));
        }
        let items = [&draft.items[..], items].concat();
        Some(Draft { items, cursors, visible, next_variable, cost: draft.cost + cost, unusual_left })
            .filter(|next| next.position() > draft.position())
    }
}

/// Returns how many items the body of a block may have. Long bodies are costly to search, so they are tried only where
/// they are usual: for test cases at the start of the input, and soon after the line that gives the count.
fn max_body(draft: &Draft<'_>, count: Count, depth: usize) -> usize {
    let is_on_last_line =
        |variable| matches!(draft.items.last(), Some(Item::Line(fields)) if fields.contains(&Field::Value(variable)));
    let is_just_given = count.plain_variable().is_some_and(is_on_last_line);
    match count {
        Count::Unstated(_) | Count::Constant(_) if depth == 0 && draft.items.is_empty() => MAX_ITEMS_IN_A_CASE,
        _ if depth > 1 || count.plain_variable().is_none() => 1,
        _ if !is_just_given && depth == 0 && draft.items.len() == 2 => 2,
        _ if !is_just_given => 1,
        _ if depth == 0 && matches!(&draft.items[..], [Item::Line(fields)] if fields.len() <= 2) => MAX_ITEMS_IN_A_CASE,
        _ if depth == 0 && draft.items.len() <= 3 => MAX_ITEMS_IN_A_ROW,
        _ => 1,
    }
}

/// Only `N` and `N-1` are usual counts.
fn is_unusual(count: Count) -> bool {
    !matches!(count, Count::Linear { factor: 1, offset: 0 | -1, .. })
}

fn unusual_pieces(items: &[Item]) -> usize {
    let is_unusual_field = |field: &&Field| match field {
        Field::Array(_, count) => is_unusual(*count),
        _ => matches!(field, Field::Text(_)),
    };
    let count_in = |item: &Item| match item {
        Item::Line(fields) => fields.iter().filter(is_unusual_field).count(),
        Item::Repeat(count, body) => usize::from(is_unusual(*count)) + unusual_pieces(body),
        Item::Choice { .. } => 1,
    };
    items.iter().map(count_in).sum()
}

impl Draft<'_> {
    fn position(&self) -> usize {
        self.cursors.iter().map(|cursor| cursor.at).sum()
    }

    fn is_complete(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.lines_left() == 0)
    }

    /// Returns `None` if the lines of a choice do not fall into alternatives.
    fn with_alternatives(&self, samples: &[&Lines<'_>]) -> Option<Found> {
        let mut items = self.items.clone();
        let cost = self.cost + choices::fill(&mut items, samples, self.next_variable)?;
        Some(Found { items, cost })
    }
}
