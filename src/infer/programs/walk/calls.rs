//! Follows a call: to a function that reads or converts the input, or to one of the program's own.

use super::{Meaning, Walker, base_name};
use crate::infer::layout::Count;
use crate::infer::programs::habits;
use crate::source::{Expr, Reading, Start};

const MAX_CALL_DEPTH: usize = 5;
/// The two known values of `OutlineValue::is_text`.
const TEXT: Option<bool> = Some(true);
const NUMBER: Option<bool> = Some(false);

impl<'a> Walker<'a> {
    pub(super) fn call(&mut self, function: &'a str, receiver: Option<&'a Expr>, arguments: &'a [Expr]) {
        let first_new = self.values.len();
        let meaning = self.meanings.get(function).copied();
        let function = if let Some(Meaning::Alias(real)) = meaning { real } else { function };
        if let Some(receiver) = receiver {
            self.visit(receiver);
        }
        let is_own = matches!(meaning, Some(Meaning::Function(..))) && !self.call_stack.contains(&function);
        // A contestant's own `nextInt` does what its name says, however it is written. Only in Python is a name such
        // as `input` often given another job.
        let is_redefined_in_python = is_own && self.syntax.start == Start::TopLevel;
        if let Some(reading) = self.reading_of(function, arguments).filter(|_| !is_redefined_in_python) {
            return self.read(reading, arguments);
        }
        arguments.iter().for_each(|argument| self.visit(argument));
        match meaning {
            Some(Meaning::Function(parameters, body)) if is_own => self.call_own(function, parameters, body, arguments),
            _ => self.call_library(function, receiver, arguments, first_new),
        }
    }

    /// A call such as `nextInt(10)` reads nothing: it makes a random number.
    pub(super) fn reading_of(&self, function: &str, arguments: &[Expr]) -> Option<Reading> {
        let reading = self.syntax.reading_of(function).filter(|&reading| reading != Reading::Unknown);
        reading.filter(|&reading| reading != Reading::ReturnsNumber || arguments.is_empty())
    }

    fn read(&mut self, reading: Reading, arguments: &'a [Expr]) {
        match reading {
            Reading::ReturnsText => self.add_value(TEXT),
            Reading::ReturnsNumber => self.add_value(NUMBER),
            Reading::ReturnsEverything | Reading::OpensAFile => self.reads_everything_at_once = true,
            Reading::Unknown => {}
            Reading::FillsArguments => {
                let after_the_format =
                    arguments.iter().skip_while(|argument| !matches!(argument, Expr::Text(_))).skip(1);
                after_the_format.for_each(|target| self.read_into(target));
            }
            Reading::FillsWithLine => {
                if let Some(line) = arguments.iter().find(|argument| !habits::is_input_stream(argument)) {
                    self.read_into(line);
                }
            }
        }
    }

    /// Notes what a library function does. `values[first_new..]` were read by its receiver and its arguments.
    fn call_library(&mut self, function: &str, receiver: Option<&'a Expr>, arguments: &[Expr], first_new: usize) {
        self.byte_reads += usize::from(habits::reads_bytes(function));
        let names_a_conversion =
            |argument: &Expr| matches!(argument, Expr::Name(name) if habits::converts_to_number(name));
        match (function, receiver, arguments) {
            // The line is only a buffer, and each `nextToken` reads a value.
            ("StringTokenizer", ..) => self.values.truncate(first_new),
            ("split", ..) => {
                for line in &mut self.values[first_new..] {
                    (line.is_list, line.is_text) = (true, None);
                }
            }
            ("assert", _, [condition]) => self.note_assertion(condition),
            ("equals", Some(subject), [literal]) => self.note_comparison(subject, literal),
            ("resize" | "assign", Some(array), [size, ..]) => {
                if let Some(name) = base_name(array) {
                    self.sizes.insert(name, vec![self.count_of(size)]);
                }
            }
            _ if habits::converts_to_number(function) || arguments.iter().any(names_a_conversion) => {
                for value in &mut self.values[first_new..] {
                    // `map(int, input())` splits a string into its digits.
                    value.is_text = Some(function == "map" && !value.is_list);
                }
            }
            _ => {}
        }
    }

    fn call_own(&mut self, function: &'a str, parameters: &'a [String], body: &'a Expr, arguments: &'a [Expr]) {
        if self.call_stack.len() == MAX_CALL_DEPTH {
            return;
        }
        let (first_new, earlier_byte_reads) = (self.values.len(), self.byte_reads);
        let passed: Vec<Option<Count>> = arguments.iter().map(|argument| self.count_of(argument)).collect();
        // A parameter hides what its name means outside the function.
        let hidden: Vec<_> =
            parameters.iter().map(|name| (name.as_str(), self.meanings.remove(name.as_str()))).collect();
        for (name, count) in parameters.iter().zip(passed) {
            self.meanings.extend(count.map(|count| (name.as_str(), Meaning::Number(count))));
        }
        self.call_stack.push(function);
        self.visit(body);
        self.call_stack.pop();
        for (name, meaning) in hidden {
            self.meanings.remove(name);
            self.meanings.extend(meaning.map(|meaning| (name, meaning)));
        }
        // A hand-written fast reader such as `read()` or `read(x)` reads bytes, often through other helpers. Its
        // outermost call is taken to read one number, or to fill its arguments.
        let has_read_bytes = self.byte_reads > earlier_byte_reads;
        if has_read_bytes && habits::is_named_like_a_reader(function) && self.values.len() <= first_new + 1 {
            self.values.truncate(first_new);
            match arguments {
                [] => self.add_value(NUMBER),
                _ => arguments.iter().for_each(|target| self.read_into(target)),
            }
        }
    }
}
