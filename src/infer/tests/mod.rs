//! Infers tables for small, made-up problems.

mod cases;
mod fuzz;
mod statements;

use super::*;
use crate::source::{Source, Syntax};

const EVERY_BOLDNESS: [Boldness; 3] = [Boldness::Cautious, Boldness::Likely, Boldness::Bold];

fn evidence(samples: &[&str]) -> Evidence {
    let samples =
        samples.iter().zip(1..).map(|(text, number)| Sample::new(&number.to_string(), text.as_bytes()).unwrap());
    Evidence { samples: samples.collect(), ..Evidence::default() }
}

impl Evidence {
    fn with_program(mut self, extension: &str, source: &str) -> Self {
        self.programs.push(Program::read("program", Source::new(source.as_bytes(), Syntax::of_extension(extension))));
        self
    }

    fn with_statement(self, text: &str) -> Self {
        Self { statement: Some(Statement::read("statement", text)), ..self }
    }

    #[track_caller]
    fn table(&mut self, boldness: Boldness) -> InputTable {
        self.infer(&[boldness]).ok().expect("a layout fits the samples").tables.remove(0)
    }
}

impl InputTable {
    /// The format on one line, with ` / ` between its lines.
    fn layout(&self) -> String {
        self.format.lines().map(str::trim).collect::<Vec<_>>().join(" / ")
    }

    fn accepts(&self, input: &str) -> bool {
        self.parse().unwrap().check(input.as_bytes()).is_ok()
    }
}

#[test]
fn a_variation_keeps_what_may_be_a_count() {
    let sample = Sample::new("1", b"2\n31 42\n53 64\nfirst\n").unwrap();
    assert_eq!(Evidence::default().variations_of(&sample).unwrap().layout(), "2 / repeat 2 { a b } / S");
}
