//! Outlines a program as far as prompts need it: its functions, which statements read, and which texts a variable holds.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::source::languages::Start;
use crate::source::statements::{Statement, Token};
use crate::source::{Source, Syntax};

pub const BRANCHES: [&str; 11] =
    ["if", "elif", "elsif", "else", "unless", "switch", "case", "when", "match", "catch", "except"];
pub const LOOPS: [&str; 7] = ["for", "foreach", "while", "do", "loop", "repeat", "until"];
/// These read without being called as a function is.
const STREAMS: [&str; 4] = ["cin", "wcin", "STDIN", "gets"];
/// A text is followed through no more than this many variables and calls.
const MAX_STEPS: usize = 3;

pub struct Outline<'a> {
    /// Those of all the program's files, with each constant text in the place of its name.
    pub statements: Vec<Statement<'a>>,
    syntaxes: Vec<&'static Syntax>,
    /// For each statement, the header of the innermost block around it.
    headers: Vec<Option<usize>>,
    /// The header and the body of each function.
    pub functions: HashMap<&'a str, (usize, Range<usize>)>,
    readers: HashSet<&'a str>,
    /// All that is assigned or passed to each variable.
    values: HashMap<&'a str, Vec<Vec<Token<'a>>>>,
}

impl<'a> Outline<'a> {
    pub fn of(sources: &'a [Source]) -> Self {
        let placed = sources.iter().flat_map(|source| source.statements().into_iter().map(|it| (it, source.syntax)));
        let (statements, syntaxes): (Vec<Statement<'a>>, _) = placed.unzip();
        let (mut headers, mut ends, mut open) =
            (Vec::new(), vec![statements.len(); statements.len()], Vec::<usize>::new());
        for (index, statement) in statements.iter().enumerate() {
            while let Some(closed) = open.pop_if(|outer| statements[*outer].depth >= statement.depth) {
                ends[closed] = index;
            }
            headers.push(open.last().copied());
            open.push(index);
        }
        let function = |index: usize| Some((function_started_by(&statements[index])?, (index, index + 1..ends[index])));
        let functions = (0..statements.len()).filter(|&index| ends[index] > index + 1).filter_map(function).collect();
        let mut outline =
            Self { statements, syntaxes, headers, functions, readers: HashSet::new(), values: HashMap::new() };
        outline.find_values();
        outline.put_in_constants();
        for _ in 0..MAX_STEPS {
            let reads =
                |body: &Range<usize>| body.clone().any(|index| outline.reads(index) && !outline.only_pauses(index));
            outline.readers =
                outline.functions.iter().filter(|(_, (_, body))| reads(body)).map(|(name, _)| *name).collect();
        }
        outline
    }

    /// Returns the headers of the blocks around a statement, innermost first.
    pub fn headers_around(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.headers[index], |&header| self.headers[header])
    }

    pub fn is_called_at_most_once(&self, header: usize) -> bool {
        let name = function_started_by(&self.statements[header]);
        let calls =
            |&index: &usize| index != header && calls_in(&self.statements[index].tokens).any(|it| Some(it.0) == name);
        let is_in_a_loop =
            |index: usize| [index].into_iter().chain(self.headers_around(index)).any(|it| self.starts_with(it, &LOOPS));
        (0..self.statements.len()).filter(calls).map(|index| 1 + usize::from(is_in_a_loop(index))).sum::<usize>() <= 1
    }

    pub fn starts_with(&self, index: usize, keywords: &[&str]) -> bool {
        matches!(self.statements[index].tokens[..], [Token::Word(word), ..] if keywords.contains(&word))
    }

    /// Python's `print` does, and Kotlin's does not.
    pub fn print_ends_the_line(&self, index: usize) -> bool {
        self.syntaxes[index].start != Start::Main
    }

    /// Returns the name and the arguments of each call that reads.
    pub fn reading_calls(&self, index: usize) -> impl Iterator<Item = (&'a str, Vec<&[Token<'a>]>)> {
        let is_a_reader = move |name: &str| match self.functions.contains_key(name) {
            true => self.readers.contains(name),
            false => self.syntaxes[index].reads_input(name),
        };
        calls_in(&self.statements[index].tokens).filter(move |(name, _)| is_a_reader(name))
    }

    pub fn reads(&self, index: usize) -> bool {
        let tokens = &self.statements[index].tokens;
        let is_a_stream = |word: &str| STREAMS.contains(&word) || (word == "stdin" && self.starts_with(index, &LOOPS));
        let only_sets_it_up = calls_in(tokens).any(|(name, _)| name == "tie");
        self.reading_calls(index).next().is_some() || (words_in(tokens).any(is_a_stream) && !only_sets_it_up)
    }

    /// Whether a statement that reads keeps nothing, as `cin.get()` and `input("Press Enter")` do.
    pub fn only_pauses(&self, index: usize) -> bool {
        let mut call = &self.statements[index].tokens[..];
        while let [Token::Word(_), Token::Sign(b'.' | b':'), rest @ ..] | [Token::Sign(b':'), rest @ ..] = call {
            call = rest;
        }
        let [Token::Word(name), Token::Sign(b'('), arguments @ .., Token::Sign(b')')] = call else { return false };
        matches!(arguments, [] | [Token::Text(_)]) && !self.readers.contains(name)
    }

    /// Returns the expressions with a text in them that a variable may stand for.
    pub fn texts_in(&self, variable: &str) -> Vec<&[Token<'a>]> {
        let (mut found, mut variables, mut seen) = (Vec::new(), vec![variable], HashSet::new());
        for _ in 0..MAX_STEPS {
            variables.retain(|variable| seen.insert(*variable));
            let values = std::mem::take(&mut variables).into_iter().filter_map(|it| self.values.get(it)).flatten();
            // The text in `input("Name: ")` is not what that call returns.
            for value in values.filter(|value| calls_in(value).all(|(name, _)| !self.syntaxes[0].reads_input(name))) {
                match value.iter().any(|token| matches!(token, Token::Text(_))) {
                    true => found.push(&value[..]),
                    false => variables.extend(words_in(value)),
                }
            }
        }
        found
    }

    /// Whether a variable only ever gets numbers that are written in the source, or counts through a range.
    pub fn is_a_counter(&self, variable: &str) -> bool {
        let counts = |value: &Vec<Token<'_>>| {
            let first = value.split(|token| *token == Token::Sign(b',')).next().unwrap_or_default();
            matches!(first, [Token::Word("range"), ..] | [Token::Word(_), Token::Sign(b'.'), Token::Sign(b'.'), ..])
                || words_in(first).all(|word| word == variable || word.starts_with(|c: char| c.is_ascii_digit()))
        };
        self.values.get(variable).is_some_and(|values| values.iter().all(counts))
    }

    fn find_values(&mut self) {
        let mut values = HashMap::<&'a str, Vec<Vec<Token<'a>>>>::new();
        for (index, statement) in self.statements.iter().enumerate() {
            if let Some((variable, value)) = assignment_in(&statement.tokens) {
                // The items between braces are a statement of their own.
                let items = self
                    .statements
                    .get(index + 1)
                    .filter(|_| matches!(value, [] | [.., Token::Sign(b'['), Token::Sign(b']')]));
                values.entry(variable).or_default().push(items.map_or(value, |items| &items.tokens).to_vec());
            }
            for (_, arguments) in
                calls_in(&statement.tokens).filter(|(name, _)| ["sprintf", "snprintf", "strcpy"].contains(name))
            {
                let text = arguments.iter().find(|argument| matches!(argument, [Token::Text(_)]));
                if let Some(([Token::Word(buffer)], text)) = arguments.first().zip(text) {
                    // The bracket keeps a format from being taken for a constant.
                    values.entry(buffer).or_default().push([text, &[Token::Sign(b')')][..]].concat());
                }
            }
            for four in statement.tokens.windows(4).skip(1) {
                if let [Token::Word("for"), Token::Word(item), Token::Word("in"), list] = four {
                    values.entry(item).or_default().push(vec![list.clone()]);
                }
            }
            for (name, arguments) in calls_in(&statement.tokens) {
                let Some((header, _)) = self.functions.get(name).filter(|(header, _)| *header != index) else {
                    continue;
                };
                let parameters = calls_in(&self.statements[*header].tokens).find(|(own, _)| *own == name);
                for (parameter, argument) in parameters.into_iter().flat_map(|(_, all)| all).zip(arguments) {
                    let before_its_type =
                        parameter.split(|it| matches!(it, Token::Sign(b':' | b'='))).rfind(|it| !it.is_empty());
                    let names = words_in(parameter).take(1).chain(before_its_type.and_then(|it| words_in(it).last()));
                    names
                        .collect::<HashSet<_>>()
                        .into_iter()
                        .for_each(|it| values.entry(it).or_default().push(argument.to_vec()));
                }
            }
        }
        self.values = values;
    }

    fn put_in_constants(&mut self) {
        let constant = |name: &str| match self.values.get(name)?.as_slice() {
            [only] => {
                if let [Token::Text(text)] = &only[..] {
                    Some(text)
                } else {
                    None
                }
            }
            _ => None,
        };
        let mut statements = std::mem::take(&mut self.statements);
        for tokens in statements.iter_mut().map(|statement| &mut statement.tokens) {
            // A variable that is read into is no constant, and `end=` is no variable.
            let fills_it = tokens
                .iter()
                .any(|it| matches!(it, Token::Word(word) if word.contains("canf") || STREAMS.contains(word)));
            for at in (0..tokens.len()).filter(|_| !fills_it) {
                let is_a_name = matches!(tokens.get(at + 1), Some(Token::Sign(b'=' | b'(' | b'[')));
                match &tokens[at] {
                    Token::Word(word) if !is_a_name => {
                        tokens[at] = constant(word).map_or(Token::Word(word), |it| Token::Text(it.clone()))
                    }
                    Token::Text(text) => tokens[at] = Token::Text(super::patterns::filled_in(text, constant)),
                    Token::Word(_) | Token::Sign(_) => {}
                }
            }
        }
        self.statements = statements;
    }
}

pub fn words_in<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(*word) } else { None })
}

/// Returns the name and the arguments of each call.
pub fn calls_in<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = (&'a str, Vec<&'t [Token<'a>]>)> {
    (0..tokens.len()).filter_map(|at| match &tokens[at..] {
        [Token::Word(name), Token::Sign(b'('), rest @ ..] => Some((*name, arguments_in(rest))),
        _ => None,
    })
}

/// Splits the tokens after an opening bracket at the commas between arguments, and ends at the closing bracket.
pub fn arguments_in<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    /// No prompt is longer, and brackets nested thousands deep would take long.
    const MAX_TOKENS: usize = 500;
    let tokens = &tokens[..tokens.len().min(MAX_TOKENS)];
    let (mut arguments, mut start, mut depth, mut end) = (Vec::new(), 0, 0, tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Sign(b'(' | b'[') => depth += 1,
            Token::Sign(b')' | b']') if depth > 0 => depth -= 1,
            Token::Sign(b')' | b']') => {
                end = at;
                break;
            }
            Token::Sign(b',') if depth == 0 => arguments.push(&tokens[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
    }
    arguments.push(&tokens[start..end]);
    arguments
}

/// Reads `char *p = VALUE`, `p += VALUE`, `#define P VALUE` and `for p in VALUE`.
fn assignment_in<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'a str, &'t [Token<'a>])> {
    if let [Token::Sign(b'#'), Token::Word("define"), Token::Word(name), value @ ..]
    | [Token::Word("#define"), Token::Word(name), value @ ..] = tokens
    {
        return Some((name, value));
    }
    let is_a_loop = matches!(tokens, [Token::Word("for" | "foreach"), ..]);
    let sign = tokens.iter().position(|token| match token {
        Token::Word("in" | "of") | Token::Sign(b':') => is_a_loop,
        other => matches!(other, Token::Sign(b'=')) || (*other == Token::Sign(b'(') && !is_a_loop),
    })?;
    let target = &tokens[..sign];
    let target = match target.iter().rposition(|token| *token == Token::Sign(b':')) {
        // Both `p: str = ` and `std::string p = ` have a colon.
        Some(colon) if !target[..colon].ends_with(&[Token::Sign(b':')]) => &target[..colon],
        _ => target,
    };
    let name = words_in(target).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).last()?;
    (tokens[sign] != Token::Sign(b'(') && tokens.get(sign + 1) != Some(&Token::Sign(b'=')))
        .then_some((name, tokens[sign + 1..].split(|token| *token == Token::Sign(b';')).next()?))
}

/// A function's name comes after a type or a keyword, whereas `repeat(3) {` and `list.forEach(x -> {` are calls.
fn function_started_by<'a>(header: &Statement<'a>) -> Option<&'a str> {
    let bracket = header.tokens.iter().position(|token| *token == Token::Sign(b'('))?;
    let [before @ .., Token::Word(name)] = &header.tokens[..bracket] else { return None };
    let is_a_call = before.iter().any(|token| matches!(token, Token::Sign(b'.' | b'=')));
    let mut words = words_in(before).chain([*name]);
    let has_a_keyword =
        words.any(|word| [&BRANCHES[..], &LOOPS, &["try", "with", "new", "return"]].concat().contains(&word));
    (!is_a_call && !has_a_keyword && (!before.is_empty() || *name == "main")).then_some(name)
}
