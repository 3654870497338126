//! Decides which string literals of a program are prompts, and makes patterns of them.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Part, Prompt};
use crate::base::text::replace_bytes;
use crate::source::reads::prints;
use crate::source::statements::{Statement, Token};
use crate::source::{Source, Syntax};

/// Each prompt is tried on each line of the output, so their number is limited.
const MAX_PROMPTS: usize = 200;
/// A read is looked for this many statements after a text is printed, which is enough for a long menu.
const MAX_STATEMENTS_TO_A_READ: usize = 40;
/// The last two are the wide forms of Chinese and Japanese.
const REQUEST_ENDINGS: [char; 6] = [':', '?', '>', '=', '：', '？'];

/// A place for a value in a literal: `%d`, `{i}`, `${i}`, `#{i}` or `$i`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%[-+0-9.]*[lhz]*[diufgscv]|[$#]?\{[^{}]*\}|\$[A-Za-z_]\w*").expect("the pattern is valid")
});

pub fn prompts_in(sources: &[Source]) -> Vec<Prompt> {
    let files: Vec<_> = sources.iter().map(|source| (source.statements(), source.syntax)).collect();
    let own_readers: HashSet<&str> =
        files.iter().flat_map(|(statements, syntax)| functions_that_read(statements, syntax)).collect();
    let mut prompts = Vec::new();
    for (statements, syntax) in &files {
        let is_reader = |word: &str| syntax.reads_input(word) || own_readers.contains(word);
        // One of the program's own functions, such as `read_all()`, keeps what it reads.
        let only_pauses = |it: &Statement| is_a_pause(it) && !words_of(it).any(|word| own_readers.contains(word));
        let reads: Vec<bool> = statements.iter().map(|statement| words_of(statement).any(is_reader)).collect();
        // A statement that is nested less deeply has left the block, and so does not always follow this one.
        let reads_after = |index: usize| {
            (index + 1..statements.len())
                .take(MAX_STATEMENTS_TO_A_READ)
                .take_while(move |&later| {
                    statements[later].nesting.visible_depth >= statements[index].nesting.visible_depth
                })
                .filter(|&later| reads[later])
        };
        let precedes_a_read = |index: usize| reads_after(index).next().is_some();
        // A statement that only calls a function, as `show_menu()` does, prints what that function prints.
        let opens_a_block = |index: usize| {
            statements.get(index + 1).is_some_and(|it| it.nesting.depth > statements[index].nesting.depth)
        };
        let called_before_a_read: HashSet<&str> = (0..statements.len())
            .filter_map(|index| match &statements[index].tokens[..] {
                [Token::Word(name), Token::Sign(b'('), ..] if !opens_a_block(index) && precedes_a_read(index) => {
                    Some(*name)
                }
                _ => None,
            })
            .collect();
        let mut enclosing = Vec::<&Statement>::new();
        for (index, statement) in statements.iter().enumerate() {
            enclosing.retain(|outer| outer.nesting.depth < statement.nesting.depth);
            let function = enclosing.last().and_then(|header| function_started_by(header));
            let is_before_a_read =
                precedes_a_read(index) || function.is_some_and(|it| called_before_a_read.contains(it));
            enclosing.push(statement);
            let found: Vec<_> = if reads[index] {
                let arguments = arguments_of(statement, is_reader).flat_map(patterns_of);
                arguments.map(|prompt| Prompt { is_certain: true, ..prompt }).collect()
            } else if words_of(statement).any(prints) {
                // Beginners keep the window open with a last read, and what is printed before it is an answer.
                let is_before_a_pause =
                    precedes_a_read(index) && reads_after(index).all(|later| only_pauses(&statements[later]));
                let may_be_an_answer = |it: &Prompt| is_before_a_pause && !it.is_certain && !asks_for_a_key(it);
                let patterns = patterns_of(printed_by(statement)).into_iter();
                patterns.filter(|prompt| is_before_a_read && !may_be_an_answer(prompt)).collect()
            } else {
                // A prompt may be kept in a variable or a list.
                statement.tokens.chunks(1).flat_map(patterns_of).filter(|prompt| prompt.is_certain).collect()
            };
            for prompt in found {
                if prompts.len() < MAX_PROMPTS && !prompts.contains(&prompt) {
                    prompts.push(prompt);
                }
            }
        }
    }
    prompts
}

/// Whether a statement that reads keeps nothing, as `cin.get()` and `input("Press Enter")` do.
fn is_a_pause(statement: &Statement<'_>) -> bool {
    let mut call = &statement.tokens[..];
    while let [Token::Word(_), Token::Sign(b'.' | b':'), rest @ ..] | [Token::Sign(b':'), rest @ ..] = call {
        call = rest;
    }
    let [Token::Word(_), Token::Sign(b'('), arguments @ .., Token::Sign(b')')] = call else { return false };
    matches!(arguments, [] | [Token::Text(_)])
}

fn asks_for_a_key(prompt: &Prompt) -> bool {
    static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\b(press|hit|any key|to (exit|quit|close|continue))\b|누르|눌러")
            .expect("the pattern is valid")
    });
    prompt.parts.iter().any(|part| matches!(part, Part::Text(text) if REQUEST.is_match(&String::from_utf8_lossy(text))))
}

fn words_of<'a>(statement: &Statement<'a>) -> impl Iterator<Item = &'a str> {
    statement.tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(*word) } else { None })
}

/// Returns the names of the program's own functions that read, such as `ask` in `def ask(text): return input(text)`.
fn functions_that_read<'a>(statements: &'a [Statement<'_>], syntax: &Syntax) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut enclosing = Vec::<&Statement>::new();
    for statement in statements {
        enclosing.retain(|outer| outer.nesting.depth < statement.nesting.depth);
        if words_of(statement).any(|word| syntax.reads_input(word)) && !is_a_pause(statement) {
            names.extend(enclosing.iter().filter_map(|header| function_started_by(header)));
        }
        enclosing.push(statement);
    }
    names
}

/// Returns the function's name, if the first statement of a block is the header of one other than `main`.
fn function_started_by<'a>(header: &Statement<'a>) -> Option<&'a str> {
    const KEYWORDS: [&str; 10] = ["if", "elif", "else", "for", "foreach", "while", "switch", "try", "catch", "with"];
    let name = header.tokens.windows(2).find_map(|pair| match pair {
        [Token::Word(name), Token::Sign(b'(')] if !name.eq_ignore_ascii_case("main") => Some(*name),
        _ => None,
    });
    name.filter(|_| !words_of(header).any(|word| KEYWORDS.contains(&word)))
}

/// Returns each argument of each call that reads. The argument of `scanf` is a format, and not a prompt.
fn arguments_of<'a>(
    statement: &'a Statement<'a>,
    is_reader: impl Fn(&str) -> bool,
) -> impl Iterator<Item = &'a [Token<'a>]> {
    (0..statement.tokens.len()).flat_map(move |at| match &statement.tokens[at..] {
        [Token::Word(name), Token::Sign(b'('), rest @ ..] if is_reader(name) && !name.contains("canf") => {
            split_arguments(rest)
        }
        _ => Vec::new(),
    })
}

/// Splits the tokens after an opening bracket at the commas between arguments, and ends at the closing bracket.
fn split_arguments<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Sign(b'(') => depth += 1,
            Token::Sign(b')') if depth > 0 => depth -= 1,
            Token::Sign(b')') => return [arguments, vec![&tokens[start..at]]].concat(),
            Token::Sign(b',') if depth == 0 => arguments.push(&tokens[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
    }
    [arguments, vec![&tokens[start..]]].concat()
}

/// Returns the tokens after the name of the function or stream that prints.
fn printed_by<'a>(statement: &'a Statement<'a>) -> &'a [Token<'a>] {
    let name = statement.tokens.iter().position(|token| matches!(token, Token::Word(word) if prints(word)));
    &statement.tokens[name.map_or(0, |at| at + 1)..]
}

/// Makes a pattern for each line that an expression prints.
fn patterns_of(tokens: &[Token]) -> Vec<Prompt> {
    let mut parts = Vec::new();
    // What follows a literal with placeholders only fills them in.
    let mut has_placeholders = false;
    let mut alternatives = Vec::new();
    for token in tokens {
        match token {
            Token::Text(text) => {
                // `%n` and `%%` are escapes in a format, but plain text elsewhere, as in `m%n: `.
                let own = parts_of(&replace_bytes(&replace_bytes(text, "%n", "\n"), "%%", "%"));
                let as_written = parts_of(text);
                // The literals may be alternatives, as in `"First: " if i == 0 else "Next: "`.
                let lines = lines_of(&own).into_iter().chain(lines_of(&as_written));
                alternatives.extend(lines.filter(|prompt| prompt.is_certain));
                if !has_placeholders {
                    has_placeholders = own.contains(&Part::Value);
                    parts.extend(own);
                }
            }
            Token::Word("endl") => parts.push(Part::Text(b"\n".into())),
            Token::Word("end" | "sep" | "flush") => break,
            Token::Word("std" | "stdout") => {}
            Token::Word(_) | Token::Sign(b',') if !has_placeholders => parts.push(Part::Value),
            Token::Word(_) | Token::Sign(_) => {}
        }
    }
    if let Some(end) = tokens.iter().position(|token| matches!(token, Token::Word("end" | "flush")))
        && matches!(tokens[..end], [.., Token::Text(_), Token::Sign(b',')])
        && !has_placeholders
    {
        parts.pop();
    }
    parts.extend(tokens.windows(3).find_map(|window| match window {
        [Token::Word("end"), Token::Sign(b'='), Token::Text(end)] => Some(Part::Text(end.clone())),
        _ => None,
    }));
    lines_of(&parts).into_iter().chain(alternatives).collect()
}

fn parts_of(literal: &[u8]) -> Vec<Part> {
    // Bytes stand for themselves here, so that the offsets hold whatever the source's encoding is.
    let ascii: String = literal.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { 'x' }).collect();
    let (mut parts, mut copied) = (Vec::new(), 0);
    for found in PLACEHOLDER.find_iter(&ascii) {
        parts.extend([Part::Text(literal[copied..found.start()].into()), Part::Value]);
        copied = found.end();
    }
    parts.push(Part::Text(literal[copied..].into()));
    parts
}

/// Splits parts at their line breaks, and keeps the lines that have enough fixed text to be recognised.
fn lines_of(parts: &[Part]) -> Vec<Prompt> {
    let mut lines = vec![Vec::new()];
    for part in parts {
        let pieces: Vec<Part> = match part {
            Part::Text(text) => text.split(|&byte| byte == b'\n').map(|piece| Part::Text(piece.into())).collect(),
            other => vec![other.clone()],
        };
        for (index, piece) in pieces.into_iter().enumerate() {
            if index > 0 {
                lines.push(Vec::new());
            }
            let line = lines.last_mut().expect("there is always a line");
            match (line.last_mut(), piece) {
                (_, Part::Text(text)) if text.is_empty() => {}
                (Some(Part::Text(earlier)), Part::Text(text)) => earlier.extend(text),
                (Some(Part::Value), Part::Value) => {}
                (_, piece) => line.push(piece),
            }
        }
    }
    lines.into_iter().filter_map(prompt_of).collect()
}

fn prompt_of(parts: Vec<Part>) -> Option<Prompt> {
    let texts = parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(&text[..]) } else { None });
    let fixed = String::from_utf8_lossy(&texts.collect::<Vec<_>>().concat()).into_owned();
    let ends_in_text = matches!(parts.last()?, Part::Text(_));
    match fixed.as_bytes() {
        // `"=" * 30` looks like this.
        [sign @ (b'=' | b'-' | b'*' | b'_' | b'~' | b'#')] if !ends_in_text => {
            Some(Prompt { parts: vec![Part::Rule(*sign)], is_certain: false })
        }
        _ => {
            // A sign alone after a value, as in `12:`, is more likely a part of an answer such as `12:30`.
            let has_words = fixed.contains(char::is_alphabetic);
            let is_request = ends_in_text && fixed.trim_end().ends_with(REQUEST_ENDINGS);
            let is_certain = is_request && (has_words || fixed.ends_with(' ') || fixed.starts_with('>'));
            let is_decoration = parts.len() == 1 && fixed.trim().len() >= 3 && !fixed.contains(char::is_numeric);
            (has_words || is_certain || is_decoration).then_some(Prompt { parts, is_certain })
        }
    }
}
