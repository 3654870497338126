//! Parses the text of an input into a `Table`, or reports where it is invalid.
//!
//! A scope whose count the input does not print ends with the line, with the input, or at a terminator such as `0 0`.

use super::check::{self, violation};
use super::expr::SlotId;
use super::range::{ABSENT, LARGEST_VALUE, Range};
use super::schema::{Field, Item, Kind, Layout, Schema, Scope, ScopeId, first_line};
use super::table::Table;
use super::write;
use crate::base::text::{clip, count, escape, escape_bytes, list};

/// Why a text is not a valid input, and at which byte offset.
#[derive(Debug)]
pub struct Invalid {
    pub offset: usize,
    pub message: String,
}

type Read<T> = Result<T, Invalid>;

/// Parses an input by its layout alone, without checking the constraints.
pub fn table(schema: &Schema, text: &[u8]) -> Read<Table> {
    Reader::read_all(schema, text, false)
}

pub fn valid_table(schema: &Schema, text: &[u8]) -> Read<Table> {
    let input = table(schema, text)?;
    let Some(found) = check::violation(schema, &input) else { return Ok(input) };
    // Offsets are needed only for an error message, so they are collected in a second pass.
    let offsets = Reader::read_all(schema, text, true)?;
    let table = offsets.at(&found.path);
    let exact = found.slot.and_then(|slot| table.columns[schema.column(slot)].get(found.row).copied());
    let offset = exact.filter(|&offset| offset != ABSENT).or_else(|| row_start(table, found.row));
    Err(Invalid { offset: offset.unwrap_or(0) as usize, message: found.message })
}

/// Returns the offset of a row's first value, given a table of offsets.
fn row_start(offsets: &Table, row: usize) -> Option<i128> {
    let values = offsets.columns.iter().filter_map(|column| column.get(row).copied());
    let nested = offsets.children.iter().filter_map(|children| row_start(children.get(row)?, 0));
    values.filter(|&offset| offset != ABSENT).chain(nested).min()
}

struct Reader<'a> {
    schema: &'a Schema,
    text: &'a [u8],
    at: usize,
    /// The length of the text without its trailing white space.
    end: usize,
    known: Vec<Range>,
    /// The offset of each slot's latest value.
    offsets: Vec<usize>,
    /// Whether the tables store the offset of each value instead of the value.
    wants_offsets: bool,
}

impl<'a> Reader<'a> {
    fn read_all(schema: &'a Schema, text: &'a [u8], wants_offsets: bool) -> Read<Table> {
        let (known, offsets) = (schema.nothing_known(), vec![0; schema.slots.len()]);
        let mut reader = Self { schema, text, at: 0, end: text.trim_ascii_end().len(), known, offsets, wants_offsets };
        let input = reader.table(0)?;
        if reader.at >= reader.end {
            return Ok(input);
        }
        reader.at = text.len() - text[reader.at..].trim_ascii_start().len();
        reader.expected("the end of the input").map_err(|invalid| reader.broken_rule_error(0).unwrap_or(invalid))
    }

    fn table(&mut self, id: ScopeId) -> Read<Table> {
        let scope = &self.schema.scopes[id];
        match scope.implicit_count {
            Some(count) if matches!(scope.layout, Layout::Lines(_)) && self.is_count_used_inside(id, count) => {
                self.rows_by_trying_counts(id, count)
            }
            _ => self.rows(id),
        }
    }

    fn is_count_used_inside(&self, block: ScopeId, count: SlotId) -> bool {
        let mut nested = (0..self.schema.scopes.len()).filter(|&id| id != block && self.schema.encloses(block, id));
        nested.any(|id| self.schema.scopes[id].count.slots().contains(&count))
    }

    /// Reads a block such as `repeat N { D[N] }` where the input does not state `N`. Its rows cannot be read without
    /// the count, so each count is tried in turn. A wrong one fails at the first array whose size it gives.
    fn rows_by_trying_counts(&mut self, id: ScopeId, count: SlotId) -> Read<Table> {
        let (start, known) = (self.at, self.known.clone());
        let lines_left = memchr::memchr_iter(b'\n', &self.text[start..]).count() + 1;
        let mut read_with = |guess: usize| {
            self.at = start;
            self.known.clone_from(&known);
            self.known[count] = Range::only(guess as i128);
            self.rows(id)
        };
        let message = "the number of lines differs from the number of values on each".to_owned();
        let mut furthest = Invalid { offset: start, message };
        for guess in 0..=lines_left {
            match read_with(guess) {
                Ok(table) if table.rows == guess => return Ok(table),
                Ok(table) => return read_with(table.rows),
                Err(invalid) if invalid.offset > furthest.offset => furthest = invalid,
                Err(_) => {}
            }
        }
        Err(furthest)
    }

    /// Reads all the rows of a scope, and records their number if the count is implicit.
    fn rows(&mut self, id: ScopeId) -> Read<Table> {
        let scope = &self.schema.scopes[id];
        let mut table = Table::empty(self.schema, id);
        let start = self.at;
        let wanted = scope.implicit_count.is_none().then(|| scope.count.range(&self.known).low);
        if let Layout::Characters(slot) = scope.layout {
            self.characters(id, slot, wanted, &mut table)?;
        }
        while !matches!(scope.layout, Layout::Characters(_)) && self.has_row(id, wanted, table.rows)? {
            let (row, row_start) = (table.add_row(), self.at);
            scope.stored.iter().for_each(|&slot| self.known[slot] = Range::only(ABSENT));
            let read = match &scope.layout {
                Layout::Array(field) => self.field(field, &mut table, row),
                Layout::Lines(items) => self.items(items, &mut table, row),
                Layout::Characters(_) => Ok(()),
            };
            read.map_err(|invalid| self.broken_rule_error(id).unwrap_or(invalid))?;
            // A row may be empty, as the whole input may. But rows that read nothing must not go on for ever.
            let read_nothing = self.at == row_start;
            if read_nothing && (wanted.is_none() || table.rows > self.text.len() + 1) {
                return self.expected("more input");
            }
            for (&slot, column) in scope.stored.iter().zip(&mut table.columns) {
                let value = self.known[slot].low;
                column[row] = if self.wants_offsets && value != ABSENT { self.offsets[slot] as i128 } else { value };
            }
        }
        if let Some(slot) = scope.implicit_count {
            (self.known[slot], self.offsets[slot]) = (Range::only(table.rows as i128), start);
        }
        Ok(table)
    }

    /// Looks for a broken rule to report instead of a parse error. A count that is out of bounds makes all that follows
    /// parse wrongly, so it is the real cause.
    fn broken_rule_error(&self, scope: ScopeId) -> Option<Invalid> {
        let rule = check::broken_rule(&self.schema.scopes[scope].rules, &self.known)?;
        let found = check::rule_violation(self.schema, rule, &self.known, 0);
        Some(Invalid { offset: found.slot.map_or(self.at, |slot| self.offsets[slot]), message: found.message })
    }

    /// `wanted` is the number of rows, or `None` if the input does not state it.
    fn has_row(&mut self, id: ScopeId, wanted: Option<i128>, rows_read: usize) -> Read<bool> {
        let scope = &self.schema.scopes[id];
        let is_array = matches!(scope.layout, Layout::Array(_));
        let Some(wanted) = wanted else {
            let mut ahead = self.words_ahead();
            let is_over = if is_array { self.is_at_line_end() } else { self.at >= self.end };
            let is_terminator = !scope.terminator.is_empty()
                && scope.terminator.iter().all(|literal| ahead.next() == Some(literal.as_bytes()))
                && (is_array || ahead.next().is_none());
            return Ok(!is_over && !is_terminator);
        };
        if rows_read as i128 >= wanted {
            return Ok(false);
        }
        if is_array && self.is_at_line_end() {
            return Err(self.wrong_count_error(id, wanted, rows_read, "value"));
        }
        Ok(true)
    }

    fn wrong_count_error(&self, scope: ScopeId, wanted: i128, found: usize, noun: &str) -> Invalid {
        let name = self.schema.scopes[scope].count_name.as_ref().map(|name| format!("{name} = ")).unwrap_or_default();
        let wanted = count(usize::try_from(wanted.max(0)).unwrap_or(usize::MAX), noun);
        Invalid { offset: self.at, message: format!("expected {name}{wanted}, found {found}") }
    }

    fn items(&mut self, items: &[Item], table: &mut Table, row: usize) -> Read<()> {
        for item in items {
            match item {
                Item::Line(fields) => {
                    fields.iter().try_for_each(|field| self.field(field, table, row))?;
                    let is_at_line_end = self.is_at_line_end();
                    self.at += self.blanks_ahead();
                    if !is_at_line_end {
                        return self.expected("the end of the line");
                    }
                    self.at = (self.at + 1).min(self.text.len());
                }
                Item::Repeat(scope) => self.field(&Field::Child(*scope), table, row)?,
                Item::Choice { pick, alternatives } => {
                    let chosen = self.alternative(alternatives)?;
                    (self.known[*pick], self.offsets[*pick]) = (Range::only(chosen as i128), self.at);
                    self.items(&alternatives[chosen], table, row)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the index of the alternative of a `choice` whose literals match the next line. If several match, it
    /// prefers one with the right number of words, and then the one with the most literals.
    fn alternative(&self, alternatives: &[Vec<Item>]) -> Read<usize> {
        let words: Vec<&[u8]> = self.words_ahead().collect();
        // Gives `None` if a literal does not match. Only the fields before the first one of varying width have a known
        // position in the line.
        let score = |fields: &[Field]| {
            let fixed = fields.iter().take_while(|field| !self.schema.varies_in_width(field));
            let matches_word = |(field, index): (&Field, usize)| match field {
                Field::Literal(literal) => words.get(index) == Some(&literal.as_bytes()),
                _ => true,
            };
            let literals = fixed.clone().filter(|field| matches!(field, Field::Literal(_))).count();
            let has_right_width = fixed.clone().count() < fields.len() || fields.len() == words.len();
            fixed.zip(0..).all(matches_word).then_some((has_right_width, literals))
        };
        let first_lines = alternatives.iter().map(|items| first_line(items));
        let best = first_lines.clone().enumerate().filter_map(|(index, fields)| Some((score(fields)?, index))).max();
        if let Some((_, index)) = best {
            return Ok(index);
        }
        let choices = list(first_lines.map(|fields| format!("`{}`", self.describe_line(fields))));
        self.expected(&format!("one of {choices}"))
    }

    fn describe_line(&self, fields: &[Field]) -> String {
        let word = |field: &Field| match field {
            Field::Literal(text) => text.clone(),
            Field::Value(slot) => self.schema.slots[*slot].name.clone(),
            Field::Child(_) => "…".to_owned(),
        };
        fields.iter().map(word).collect::<Vec<_>>().join(" ")
    }

    fn field(&mut self, field: &Field, table: &mut Table, row: usize) -> Read<()> {
        match field {
            Field::Child(scope) => table.children[self.schema.scopes[*scope].place][row] = self.table(*scope)?,
            Field::Literal(literal) => match self.next_word()? {
                word if word == literal.as_bytes() => self.at += word.len(),
                _ => return self.expected(&format!("`{literal}`")),
            },
            Field::Value(id) => {
                let (slot, word) = (&self.schema.slots[*id], self.next_word()?);
                let value = match &slot.kind {
                    Kind::Word(words) => {
                        words.iter().position(|allowed| allowed.as_bytes() == word).map(|index| index as i128)
                    }
                    _ => number(word, self.schema.decimals(*id)),
                };
                let Some(value) = value else {
                    return self.expected(&format!("{}, {}", slot.name, describe_kind(&slot.kind)));
                };
                (self.known[*id], self.offsets[*id]) = (Range::only(value), self.at);
                self.at += word.len();
            }
        }
        Ok(())
    }

    /// Each character is one row of `table`. `wanted` is the string's length, if that is known.
    fn characters(&mut self, scope: ScopeId, slot: SlotId, wanted: Option<i128>, table: &mut Table) -> Read<()> {
        let (name, Kind::Character(alphabet)) = (&self.schema.slots[slot].name, &self.schema.slots[slot].kind) else {
            return Ok(());
        };
        let mut word = self.next_word()?;
        if word.is_empty() {
            return self.expected(&format!("{name}, a string"));
        }
        if self.schema.is_spaced_string(scope) {
            word = self.rest_of_line().trim_ascii_end();
        }
        for (offset, character) in String::from_utf8_lossy(word).char_indices() {
            let Some(index) = alphabet.iter().position(|&allowed| allowed == character) else {
                let message = format!("`{}` is not in the alphabet of {name}", escape(&character.to_string()));
                return Err(Invalid { offset: self.at + offset, message });
            };
            table.columns[0].push(if self.wants_offsets { self.at + offset } else { index } as i128);
        }
        table.rows = table.columns[0].len();
        if let Some(wanted) = wanted.filter(|&wanted| wanted != table.rows as i128) {
            return Err(self.wrong_count_error(scope, wanted, table.rows, "character"));
        }
        self.at += word.len();
        Ok(())
    }

    /// Skips the single space before a word, and returns the word without consuming it.
    #[inline]
    fn next_word(&mut self) -> Read<&'a [u8]> {
        let is_inside_a_line = self.at > 0 && self.text[self.at - 1] != b'\n';
        self.at += usize::from(is_inside_a_line && self.text.get(self.at) == Some(&b' '));
        let rest = &self.text[self.at..];
        let word = &rest[..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())];
        if word.is_empty() && !self.is_at_line_end() {
            return Err(Invalid { offset: self.at, message: "values are separated by one space".to_owned() });
        }
        Ok(word)
    }

    fn rest_of_line(&self) -> &'a [u8] {
        let rest = &self.text[self.at..];
        &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    /// Returns the remaining words of the current line without consuming them.
    fn words_ahead(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut is_over = false;
        let pieces = self.text[self.at..].split_inclusive(u8::is_ascii_whitespace);
        // The piece that ends with the newline is the last one taken.
        let on_this_line = pieces.take_while(move |piece| !std::mem::replace(&mut is_over, piece.ends_with(b"\n")));
        on_this_line.map(<[u8]>::trim_ascii).filter(|word| !word.is_empty())
    }

    fn blanks_ahead(&self) -> usize {
        self.text[self.at..].iter().take_while(|&&byte| matches!(byte, b' ' | b'\t' | b'\r')).count()
    }

    fn is_at_line_end(&self) -> bool {
        self.text.get(self.at + self.blanks_ahead()).is_none_or(|&byte| byte == b'\n')
    }

    #[cold]
    fn expected<T>(&self, what: &str) -> Read<T> {
        let found = match self.words_ahead().next() {
            Some(word) => format!("`{}`", clip(&escape_bytes(&word[..word.len().min(200)]), 30)),
            None if self.at >= self.end => "the end of the input".to_owned(),
            None => "the end of the line".to_owned(),
        };
        Err(Invalid { offset: self.at, message: format!("expected {what}; found {found}") })
    }
}

fn describe_kind(kind: &Kind) -> String {
    match kind {
        Kind::Word(words) => format!("one of {}", list(words)),
        Kind::Number { decimals: decimals @ 1.. } => {
            format!("a number with at most {}", count(*decimals as usize, "decimal"))
        }
        _ => "an integer".to_owned(),
    }
}

/// Parses a number as an integer scaled by `10^decimals`. A plus sign, a leading zero or an exponent is rejected.
#[inline]
pub fn number(word: &[u8], decimals: u32) -> Option<i128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let point = if decimals > 0 { digits.iter().position(|&byte| byte == b'.') } else { None };
    let (whole, fraction) = point.map_or((digits, &[][..]), |point| (&digits[..point], &digits[point + 1..]));
    let missing_decimals = decimals.checked_sub(u32::try_from(fraction.len()).ok()?)?;
    let is_empty_or_zero_padded = matches!(whole, [] | [b'0', _, ..]);
    let could_overflow = whole.len() + decimals as usize > 36;
    let ends_with_point = point.is_some() && fraction.is_empty();
    if is_empty_or_zero_padded || could_overflow || ends_with_point {
        return None;
    }
    let append = |value: i128, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + i128::from(byte - b'0'));
    let magnitude = whole.iter().chain(fraction).try_fold(0, append)? * 10i128.pow(missing_decimals);
    match word[0] {
        _ if magnitude > LARGEST_VALUE => None,
        // `-0` is not a valid integer, but `-0.0` is a valid real.
        b'-' => Some(-magnitude).filter(|&value| value != 0 || decimals > 0),
        _ => Some(magnitude),
    }
}

/// Returns true if an input satisfies the constraints, and still does once it has been written and read again.
pub fn is_valid_table(schema: &Schema, input: &Table) -> bool {
    if violation(schema, input).is_some() {
        return false;
    }
    let ends_with_the_input =
        |scope: &Scope| scope.implicit_count.is_some() && matches!(scope.layout, Layout::Lines(_));
    if schema.scopes.iter().any(|scope| !scope.terminator.is_empty()) {
        // A row that looks like the terminator would end its block early.
        table(schema, &write::text(schema, input)).is_ok_and(|read| read == *input)
    } else if schema.scopes.iter().any(ends_with_the_input) {
        // Empty lines at the end of a text are not read as rows, so too few rows may be left.
        let text = write::text(schema, input);
        (text != b"\n" && !text.ends_with(b"\n\n")) || valid_table(schema, &text).is_ok()
    } else {
        true
    }
}
