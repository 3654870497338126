//! Asks the user at a terminal whether the problem allows an unconfirmed input.

use crate::base::{Diagnostic, Result};
use crate::commands::cli::Console;
use crate::model::SpannedText;
use crate::search::formats::InferredInput;

pub enum Reply {
    Allowed,
    /// With the rule that the input breaks, if the user has given one.
    Forbidden(Option<String>),
    Unsure,
}

/// `format` is the one that the user has been shown.
pub fn ask_about(input: &[u8], format: &InferredInput, console: &Console<'_>) -> Result<Reply> {
    loop {
        match console.ask("Does the problem allow this input? [y, n, or Enter if unsure]")?.to_lowercase().as_str() {
            "y" | "yes" => return Ok(Reply::Allowed),
            "n" | "no" => return ask_for_a_rule(input, format, console).map(Reply::Forbidden),
            "" => return Ok(Reply::Unsure),
            _ => {}
        }
    }
}

fn ask_for_a_rule(input: &[u8], format: &InferredInput, console: &Console<'_>) -> Result<Option<String>> {
    loop {
        let rule = console.ask("Which rule does it break? [such as K <= N, or Enter to skip just this input]")?;
        if rule.is_empty() {
            return Ok(None);
        }
        let fault = match format.input.narrowed(vec![SpannedText { text: rule.clone(), source: None }]) {
            Ok(narrowed) if narrowed.format.check(input).is_err() => return Ok(Some(rule)),
            Ok(_) => Diagnostic::error("this input meets that rule").help("write what must hold in every input"),
            Err(error) => error,
        };
        console.show(|page| crate::report::terminal::diagnostic(page, &fault));
    }
}
