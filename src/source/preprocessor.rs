//! What C's preprocessor does to a source, as far as that can be told from the one file.

use std::collections::HashMap;

use regex_lite::Regex;

use super::Source;
use super::lexer::{self, LexemeKind};

/// Macros are expanded inside one another down to this depth.
const MAX_DEPTH: usize = 6;
/// Expansion stops once the result has this many tokens.
const MAX_TOKENS: usize = 400_000;

struct Macro<'a> {
    /// `None` for a macro that is used without brackets.
    parameters: Option<Vec<&'a str>>,
    body: Vec<&'a str>,
}

impl Source {
    /// Returns the source with its macros expanded, and without its preprocessor lines. Contest programs hide their
    /// loops in macros such as `rep(i, n)`, which the parser would otherwise take for calls.
    pub fn expanded(self) -> Self {
        if !self.syntax.has_macros {
            return self;
        }
        let text = self.text.replace("\\\n", " ");
        let definition = Regex::new(r"^\s*#\s*define\s+(\w+)(?:\(([^)]*)\))?(.*)").expect("the pattern is valid");
        let (directives, code): (Vec<&str>, Vec<&str>) =
            text.lines().partition(|line| line.trim_start().starts_with('#'));
        let mut macros = HashMap::new();
        for found in directives.iter().filter_map(|line| definition.captures(line)) {
            let [name, parameters, body] = [1, 2, 3].map(|group| found.get(group).map(|part| part.as_str()));
            let name_of = |name| if matches!(name, "" | "...") { "__VA_ARGS__" } else { name };
            let parameters = parameters.map(|list| list.split(',').map(str::trim).map(name_of).collect());
            macros
                .insert(name.unwrap_or_default(), Macro { parameters, body: self.pieces_of(body.unwrap_or_default()) });
        }
        let code = code.join("\n");
        let mut expanded = Vec::new();
        expand_into(&mut expanded, &self.pieces_of(&code), &macros, &mut Vec::new());
        Self::new(expanded.concat().as_bytes(), self.syntax)
    }

    /// Returns the tokens and the spaces between them. Macros come before the grammar, so the lexer has to do.
    fn pieces_of<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut pieces = Vec::new();
        let mut end = 0;
        for lexeme in lexer::lexemes(text, self.syntax) {
            pieces.extend(Some(&text[end..lexeme.span.start]).filter(|gap| !gap.is_empty()));
            end = lexeme.span.end;
            pieces.push(if lexeme.kind == LexemeKind::Comment { " " } else { &text[lexeme.span] });
        }
        pieces
    }

    pub fn code_lines(&self) -> Vec<String> {
        let mut code = String::new();
        let mut end = 0;
        for comment in self.lexemes().into_iter().filter(|lexeme| lexeme.kind == LexemeKind::Comment) {
            code += &self.text[end..comment.span.start];
            end = comment.span.end;
            code.extend(self.text[comment.span].matches('\n'));
        }
        (code + &self.text[end..]).lines().map(|line| line.trim().to_owned()).collect()
    }

    /// Returns the lines of code that are not inside an `#if`. Of the preprocessor's own lines, it keeps `#define`.
    pub fn unconditional_lines(&self) -> Vec<String> {
        let mut depth = 0_usize;
        let mut lines = self.code_lines();
        lines.retain(|line| {
            match line.strip_prefix('#').map(str::trim_start) {
                Some(word) if word.starts_with("if") => depth += 1,
                Some(word) if word.starts_with("endif") => depth = depth.saturating_sub(1),
                word => return depth == 0 && word.is_none_or(|word| word.starts_with("define")),
            }
            false
        });
        lines
    }
}

/// `active` names the macros that are being expanded, which are not expanded again inside themselves.
fn expand_into<'a>(
    out: &mut Vec<&'a str>,
    mut rest: &[&'a str],
    macros: &HashMap<&str, Macro<'a>>,
    active: &mut Vec<&'a str>,
) {
    while let Some((&token, after)) = rest.split_first() {
        rest = after;
        let can_expand = !active.contains(&token) && active.len() < MAX_DEPTH && out.len() < MAX_TOKENS;
        let replacement = macros.get(token).filter(|_| can_expand).and_then(|found| match &found.parameters {
            None => Some(found.body.clone()),
            Some(parameters) => {
                let arguments = take_arguments(&mut rest, parameters.len())?;
                let argument_for =
                    |token: &&str| arguments.get(parameters.iter().position(|name| name == token)?).cloned();
                let filled_in = found.body.iter().flat_map(|token| argument_for(token).unwrap_or(vec![token]));
                Some(filled_in.take(MAX_TOKENS).collect())
            }
        });
        match replacement {
            Some(replacement) => {
                active.push(token);
                expand_into(out, &replacement, macros, active);
                active.pop();
            }
            None => out.push(token),
        }
    }
}

/// Takes the bracketed arguments from the start of `rest`. Any beyond `count` join the last one.
fn take_arguments<'a>(rest: &mut &[&'a str], count: usize) -> Option<Vec<Vec<&'a str>>> {
    let opening = rest.iter().position(|token| !token.trim().is_empty()).filter(|&at| rest[at] == "(")?;
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    for (at, &token) in rest.iter().enumerate().skip(opening + 1) {
        match token {
            ")" if depth == 0 => {
                *rest = &rest[at + 1..];
                return Some(arguments);
            }
            "," if depth == 0 && arguments.len() < count => arguments.push(Vec::new()),
            _ => {
                depth += i32::from(token == "(") - i32::from(token == ")");
                arguments.last_mut()?.push(token);
            }
        }
    }
    None
}
