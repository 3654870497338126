//! Parses an input format and its constraints, and builds a `Schema` from them. `inputs/mod.rs` explains the terms.
//!
//! `kinds` first infers the type of each name, and `declare` creates the format's scopes and slots. Each constraint
//! then becomes rules and table rules. `chains` handles comparisons and sets, `properties` handles calls such as
//! `distinct(A)`, and `terms` handles the arithmetic in both.

mod chains;
mod declare;
mod kinds;
mod names;
mod properties;
mod terms;

use super::error::{FormatError, FormatPlace};
use super::schema::Schema;
use super::syntax::{self, Constraint, Statement, SyntaxError};

fn placed(origin: FormatPlace, error: SyntaxError) -> FormatError {
    FormatError { origin, message: error.message, help: error.help }
}

fn in_constraint(index: usize) -> impl Fn(SyntaxError) -> FormatError {
    move |error| placed(FormatPlace::Constraint(index, error.at), error)
}

pub fn parse_all(texts: &[String]) -> Result<Vec<Constraint>, FormatError> {
    texts.iter().zip(0..).map(|(text, index)| Constraint::parse(text).map_err(in_constraint(index))).collect()
}

pub fn schema(format: &str, constraints: &[Constraint]) -> Result<Schema, FormatError> {
    let in_format = |error: SyntaxError| placed(FormatPlace::Format(error.at), error);
    let parts = syntax::layout(format).map_err(in_format)?;
    let statements: Vec<Statement> = constraints.iter().map(|constraint| constraint.statement.clone()).collect();
    let mut kinds = kinds::Kinds::of_names_in(&parts);
    for (statement, index) in statements.iter().zip(0..) {
        kinds.infer_from(statement).map_err(in_constraint(index))?;
    }

    let (mut schema, names) = declare::declare(&parts, &kinds, &statements).map_err(in_format)?;
    schema.constraints = constraints.iter().map(|constraint| constraint.text().to_owned()).collect();
    for (statement, index) in statements.iter().zip(0..) {
        let mut constraint = chains::Constraint { schema: &mut schema, names: &names, source: index };
        match statement {
            Statement::Chains(alternatives) => constraint.add_chains(alternatives),
            Statement::Set { names, members } => constraint.add_set(names, members),
            Statement::Property { name, arguments, at } => constraint.add_property(name, arguments, *at),
            // An alphabet needs no rule, because it has already become the type of its names.
            Statement::Alphabet { .. } => Ok(()),
        }
        .map_err(in_constraint(index))?;
    }
    Ok(schema)
}
