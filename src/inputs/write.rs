//! Writes a `Table` as the text of an input.

use std::io::Write;

use super::expr::SlotId;
use super::schema::{Field, Item, Kind, Layout, Schema, ScopeId};
use super::table::Table;

pub fn text(schema: &Schema, input: &Table) -> Vec<u8> {
    let mut writer = Writer { schema, out: Vec::new() };
    writer.table(0, input);
    writer.out
}

pub fn value(out: &mut Vec<u8>, kind: &Kind, value: i128) {
    match kind {
        Kind::Number { decimals } => number(out, value, *decimals),
        Kind::Word(words) => out.extend(words[value as usize].bytes()),
        Kind::Character(alphabet) => out.extend(alphabet[value as usize].encode_utf8(&mut [0; 4]).bytes()),
        Kind::ChoiceIndex(_) => {}
    }
}

/// Appends the number `units / 10^decimals`, with exactly that many decimals.
pub fn number(out: &mut Vec<u8>, units: i128, decimals: u32) {
    if units < 0 {
        out.push(b'-');
    }
    let (magnitude, divisor) = (units.unsigned_abs(), 10u128.pow(decimals));
    match u64::try_from(magnitude) {
        Ok(magnitude) if decimals == 0 => out.extend(itoa::Buffer::new().format(magnitude).bytes()),
        _ if decimals == 0 => drop(write!(out, "{magnitude}")),
        _ => drop(write!(out, "{}.{:02$}", magnitude / divisor, magnitude % divisor, decimals as usize)),
    }
}

/// Puts a space after every word, and replaces the last space of each line with a newline.
struct Writer<'a> {
    schema: &'a Schema,
    out: Vec<u8>,
}

impl Writer<'_> {
    fn table(&mut self, scope: ScopeId, table: &Table) {
        let layout = &self.schema.scopes[scope].layout;
        for row in 0..table.rows {
            match layout {
                Layout::Lines(items) => self.items(items, table, row),
                Layout::Array(field) => self.field(field, table, row),
                Layout::Characters(slot) => self.value(*slot, table, row),
            }
        }
        if matches!(layout, Layout::Characters(_)) {
            self.out.push(b' ');
        }
    }

    fn items(&mut self, items: &[Item], table: &Table, row: usize) {
        for item in items {
            match item {
                Item::Line(fields) => {
                    fields.iter().for_each(|field| self.field(field, table, row));
                    self.out.pop_if(|last| *last == b' ');
                    self.out.push(b'\n');
                }
                Item::Repeat(scope) => self.table(*scope, &table.children[self.schema.scopes[*scope].place][row]),
                Item::Choice { pick, alternatives } => {
                    self.items(&alternatives[table.columns[self.schema.column(*pick)][row] as usize], table, row)
                }
            }
        }
    }

    fn field(&mut self, field: &Field, table: &Table, row: usize) {
        match field {
            Field::Literal(text) => self.out.extend(text.bytes()),
            Field::Value(slot) => self.value(*slot, table, row),
            Field::Child(scope) => return self.table(*scope, &table.children[self.schema.scopes[*scope].place][row]),
        }
        self.out.push(b' ');
    }

    fn value(&mut self, slot: SlotId, table: &Table, row: usize) {
        value(&mut self.out, &self.schema.slots[slot].kind, table.columns[self.schema.column(slot)][row]);
    }
}
