//! Splits an input that holds many test cases, as most inputs on Codeforces do.

use std::ops::Range;

use super::expr::{Expr, SlotId};
use super::format::InputFormat;
use super::schema::Layout;
use super::shapes::roles::{self, Role};
use super::table::Table;
use super::{read, write};

/// Statements and solutions give these names to the number of test cases.
const NAMES_OF_THE_COUNT: [&str; 9] = ["t", "tt", "tc", "test", "tests", "cases", "testcase", "testcases", "numtests"];

/// An input whose only repeated part may be a list of test cases.
pub struct Cases<'a> {
    format: &'a InputFormat,
    input: Table,
    /// Holds the number of cases, if the input prints that.
    count_slot: Option<SlotId>,
}

impl InputFormat {
    /// Returns `None` if the text does not follow this format, or the format has no single list of cases.
    pub fn cases(&self, text: &[u8]) -> Option<Cases<'_>> {
        let top = &self.schema.scopes[0];
        let &[only] = &top.children[..] else { return None };
        let repeat = &self.schema.scopes[only];
        let count_slot = match repeat.count {
            _ if !matches!(repeat.layout, Layout::Lines(_)) => return None,
            _ if repeat.implicit_count.is_some() => None,
            Expr::Slot(slot) if top.stored.contains(&slot) => Some(slot),
            _ => return None,
        };
        Some(Cases { format: self, input: read::table(&self.schema, text).ok()?, count_slot })
    }
}

impl Cases<'_> {
    pub fn count(&self) -> usize {
        self.input.children[0][0].rows
    }

    /// Returns true if the format itself suggests separate cases. Otherwise the rows may just as well be the points or
    /// the queries of a single case.
    pub fn look_separate(&self) -> bool {
        let InputFormat { schema, plan, .. } = self.format;
        self.count_slot.is_some_and(|slot| {
            let name = schema.slots[slot].name.to_lowercase().replace('_', "");
            NAMES_OF_THE_COUNT.contains(&&*name) || roles::of(schema, plan)[slot] == Role::Cases
        })
    }

    /// Returns a complete input that holds only these cases, which count from 0.
    pub fn input_of(&self, cases: Range<usize>) -> Vec<u8> {
        let (schema, mut input) = (&self.format.schema, self.input.clone());
        if let Some(slot) = self.count_slot {
            input.columns[schema.column(slot)][0] = cases.len() as i128;
        }
        input.children[0][0].select(&cases.collect::<Vec<_>>());
        write::text(schema, &input)
    }
}
