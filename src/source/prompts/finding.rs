//! Decides which of a program's texts are prompts, by going back from each read to what was printed before it.

use std::collections::HashSet;

use super::outline::{BRANCHES, LOOPS, Outline, arguments_in, calls_in, words_in};
use super::patterns::{Line, has_alternatives, lines_of, lines_of_each_literal};
use super::{Certainty, Part, Prompt};
use crate::source::Source;
use crate::source::reads::prints;
use crate::source::statements::Token;

/// Each prompt is tried on each line of the output, so their number is limited.
const MAX_PROMPTS: usize = 200;
/// So many statements before a read are looked at, which is enough for a long menu.
const MAX_PRINTS: usize = 60;

/// What one statement prints.
struct Print {
    statement: usize,
    /// The last is the one that the next print goes on with.
    lines: Vec<Line>,
    /// Whether only some of the lines are printed.
    is_a_choice: bool,
}

/// How a read comes after some prints.
#[derive(Clone, Copy, PartialEq)]
enum Read {
    /// Nothing has been read before it, so what has been printed cannot depend on the input.
    First,
    Later,
    /// It is on the loop's next round, or it only keeps the window open. What comes before those is usually an answer.
    AfterAnswers,
}

struct Finder<'a> {
    outline: Outline<'a>,
    prompts: Vec<Prompt>,
}

pub fn prompts_in(sources: &[Source]) -> Vec<Prompt> {
    let mut finder = Finder { outline: Outline::of(sources), prompts: Vec::new() };
    let mut functions: Vec<_> = finder.outline.functions.iter().map(|(name, it)| (it.clone(), *name)).collect();
    functions.sort_by_key(|((header, _), _)| *header);
    let headers: HashSet<usize> = functions.iter().map(|((header, _), _)| *header).collect();
    let function_of =
        |index: usize| [index].into_iter().chain(finder.outline.headers_around(index)).find(|it| headers.contains(it));
    let owners: Vec<Option<usize>> = (0..finder.outline.statements.len()).map(function_of).collect();
    finder.go_through((0..owners.len()).filter(|&index| owners[index].is_none()).collect(), true);
    for ((header, body), name) in functions {
        finder.go_through(
            body.filter(|&index| owners[index] == Some(header)).collect(),
            name.eq_ignore_ascii_case("main"),
        );
    }
    finder.prompts
}

impl Finder<'_> {
    /// `is_the_start` says that the program begins with these statements.
    fn go_through(&mut self, body: Vec<usize>, is_the_start: bool) {
        let (mut printed, mut has_read) = (Vec::<Print>::new(), !is_the_start);
        let mut loops_that_read = Vec::<usize>::new();
        for index in body {
            while let Some(header) =
                loops_that_read.pop_if(|header| !self.outline.headers_around(index).any(|it| it == *header))
            {
                self.add_before(header + 1, &printed, Read::AfterAnswers);
            }
            let outline = &self.outline;
            if !outline.reads(index) {
                printed.extend(self.prints_of(index));
                printed.drain(..printed.len().saturating_sub(MAX_PRINTS));
                continue;
            }
            let loops: Vec<usize> = [index]
                .into_iter()
                .chain(outline.headers_around(index))
                .filter(|&it| outline.starts_with(it, &LOOPS))
                .collect();
            // In `if (x) printf("Number: "), scanf(...)`, one statement does both.
            printed.extend(self.print_of(index).filter(|_| self.prints_before_it_reads(index)));
            self.add_arguments(index);
            if self.outline.only_pauses(index) {
                self.add_before(index, &printed, Read::AfterAnswers);
                continue;
            }
            // A print in a loop is run again after the read.
            let outermost = loops.last().copied().unwrap_or(index);
            let opening = if has_read { 0 } else { printed.iter().take_while(|it| it.statement < outermost).count() };
            self.add_before(index, &printed[..opening], Read::First);
            self.add_before(index, &printed, Read::Later);
            (printed, has_read) = (Vec::new(), true);
            loops_that_read = loops.into_iter().rev().collect();
        }
        loops_that_read.into_iter().for_each(|header| self.add_before(header + 1, &printed, Read::AfterAnswers));
    }

    fn add(&mut self, line: &Line, certainty: Certainty) {
        let has_room = self.prompts.len() < MAX_PROMPTS;
        match self.prompts.iter_mut().find(|prompt| prompt.parts == line.0) {
            Some(known) => known.certainty = certainty.max(known.certainty),
            None if has_room && line.can_be_recognised() => {
                self.prompts.push(Prompt { parts: line.0.clone(), certainty })
            }
            None => {}
        }
    }

    /// Adds the texts that are given to a library's function that reads. That of `scanf` is a format.
    fn add_arguments(&mut self, index: usize) {
        let outline = &self.outline;
        let takes_a_prompt =
            |name: &str| !name.contains("can") && !name.contains("getline") && !outline.functions.contains_key(name);
        let mut lines = Vec::new();
        for argument in outline.reading_calls(index).filter(|(name, _)| takes_a_prompt(name)).flat_map(|(_, all)| all) {
            lines.extend(if has_alternatives(argument) {
                lines_of_each_literal(argument)
            } else {
                lines_of(&[argument], false)
            });
            let has_own_words = lines_of_each_literal(argument)
                .iter()
                .any(|line| line.can_be_recognised() && !line.ends_as_a_request());
            for variable in words_in(argument).filter(|_| !has_own_words) {
                for value in outline.texts_in(variable) {
                    for line in lines_of_each_literal(value).into_iter().chain(lines_of(&[value], false)) {
                        lines.extend(with_value(argument, &line).into_iter().chain([line]));
                    }
                }
            }
        }
        lines.iter().for_each(|line| self.add(line, Certainty::Sure));
    }

    /// Adds the prompts among what is `printed` before the statement `read`.
    fn add_before(&mut self, read: usize, printed: &[Print], kind: Read) {
        let outline = &self.outline;
        let around_read: Vec<usize> =
            (read < outline.statements.len()).then(|| outline.headers_around(read)).into_iter().flatten().collect();
        let mut found = Vec::new();
        // Whether nothing that may be an answer comes between this line and the read, and what the line after it is.
        let (mut is_adjacent, mut next) = (true, None::<(&Line, bool)>);
        for print in printed.iter().rev() {
            let blocks = || [print.statement].into_iter().chain(outline.headers_around(print.statement));
            let is_a_branch = |header: usize| outline.starts_with(header, &BRANCHES);
            let may_be_skipped = |header: usize| is_a_branch(header) || outline.starts_with(header, &LOOPS);
            let is_conditional =
                print.is_a_choice || blocks().any(|it| it != read && !around_read.contains(&it) && may_be_skipped(it));
            let mut has_an_answer = false;
            for (position, line) in print.lines.iter().enumerate().rev().filter(|(_, line)| !line.is_blank()) {
                let is_open = position + 1 == print.lines.len();
                let is_in_a_menu = line.is_a_menu_item() || line.is_decoration();
                let leads_up = match next {
                    _ if line.has_values() => false,
                    None => is_in_a_menu && kind == Read::Later,
                    Some((next, is_sure)) => {
                        is_sure && (is_in_a_menu || ((is_open || next.is_a_menu_item()) && !blocks().any(is_a_branch)))
                    }
                };
                let is_a_request =
                    is_adjacent && !has_an_answer && (line.ends_as_a_request() || line.has_asking_words());
                let certainty = match kind {
                    Read::First => Some(Certainty::Sure),
                    _ if is_a_request || (leads_up && !is_conditional) => Some(Certainty::Sure),
                    _ if kind == Read::AfterAnswers || is_conditional => None,
                    _ if line.has_values() || blocks().any(is_a_branch) => Some(Certainty::Possible),
                    _ => Some(Certainty::Likely),
                };
                found.extend(certainty.map(|certainty| (line.clone(), certainty)));
                has_an_answer |=
                    certainty != Some(Certainty::Sure) && (line.has_values() || is_conditional) && !print.is_a_choice;
                next = Some((line, certainty == Some(Certainty::Sure)));
            }
            is_adjacent &= !has_an_answer;
        }
        found.extend(joined_request(printed).map(|line| (line, Certainty::Sure)));
        found.iter().for_each(|(line, certainty)| self.add(line, *certainty));
    }

    /// A call of one of the program's own functions, such as `show_menu()`, prints what that function prints.
    fn prints_of(&self, index: usize) -> Vec<Print> {
        let mut calls = calls_in(&self.outline.statements[index].tokens);
        let Some((header, body)) = calls.find_map(|(name, _)| self.outline.functions.get(name)) else {
            return self.print_of(index).into_iter().collect();
        };
        let in_the_caller = |print: Print| {
            let is_nested = self.outline.headers_around(print.statement).next() != Some(*header);
            let is_a_choice = print.is_a_choice || is_nested || self.outline.starts_with(print.statement, &BRANCHES);
            Print { statement: index, is_a_choice, ..print }
        };
        body.clone()
            .take(MAX_PRINTS)
            .filter_map(|it| self.print_of(it))
            .map(in_the_caller)
            .chain(self.print_of(index))
            .collect()
    }

    fn prints_before_it_reads(&self, index: usize) -> bool {
        let mut calls = calls_in(&self.outline.statements[index].tokens);
        let first_reader = self.outline.reading_calls(index).next().map(|(name, _)| name);
        let is_inside =
            |arguments: &[&[Token<'_>]]| arguments.iter().any(|it| words_in(it).any(|word| Some(word) == first_reader));
        calls
            .find(|(name, _)| prints(name) || Some(*name) == first_reader)
            .is_some_and(|(name, all)| prints(name) && !is_inside(&all))
    }

    fn print_of(&self, index: usize) -> Option<Print> {
        let tokens = &self.outline.statements[index].tokens;
        let (name, rest) = (0..tokens.len()).find_map(|at| match &tokens[at..] {
            [Token::Word(name), rest @ ..] if writes_the_output(name, rest, &self.outline) => Some((*name, rest)),
            _ => None,
        })?;
        let arguments = match rest {
            [Token::Sign(b'('), inside @ ..] | [Token::Sign(b'!'), Token::Sign(b'('), inside @ ..] => {
                arguments_in(inside)
            }
            _ if name.ends_with("cout") => vec![rest],
            _ => arguments_in(rest),
        };
        if words_in(tokens).any(|word| matches!(word, "stderr" | "err")) {
            return None;
        }
        let is_a_format = name.to_lowercase().contains("printf") || name == "format";
        let mut lines = lines_of(&arguments, is_a_format);
        let mut is_a_choice = has_alternatives(rest);
        if is_a_choice {
            // What else is printed may be the answer that a label such as `Profit: ` stands before.
            let last = lines.iter().rfind(|line| !line.is_blank()).and_then(|line| line.0.last());
            let has_more = last == Some(&Part::Value);
            lines = if has_more { vec![Line(vec![Part::Value])] } else { lines_of_each_literal(rest) };
            is_a_choice = !has_more;
        } else if let [Line(parts)] = &lines[..]
            && let Some(texts) = self.texts_printed_alone(parts, &arguments, is_a_format)
        {
            (lines, is_a_choice) = (texts, true);
        }
        let lower = name.to_lowercase();
        let ends_the_line =
            lower.ends_with("ln") || lower.ends_with("line") || ["puts", "log", "say", "echo"].contains(&name);
        let is_pythons =
            name == "print" && self.outline.print_ends_the_line(index) && !words_in(rest).any(|word| word == "end");
        lines.extend((ends_the_line || is_pythons).then(Line::default));
        Some(Print { statement: index, lines, is_a_choice })
    }

    /// Returns what a variable may hold, if a statement prints nothing else, as `printf("%s: ", labels[i])` does.
    fn texts_printed_alone(&self, parts: &[Part], arguments: &[&[Token<'_>]], is_a_format: bool) -> Option<Vec<Line>> {
        let [Part::Value, end @ ..] = parts else { return None };
        let variable = words_in(arguments.get(usize::from(is_a_format))?).find(|word| *word != "std")?;
        // A pattern has joined the two values of `label + x` into one.
        let operands = arguments.iter().flat_map(|it| it.split(|token| matches!(token, Token::Sign(b'+' | b'<'))));
        let is_a_value = |operand: &&[Token<'_>]| matches!(operand, [Token::Word(word), ..] if !["end", "flush", "endl", "std"].contains(word));
        let has_one_value = !end.contains(&Part::Value) && operands.filter(is_a_value).count() == 1;
        let mut lines: Vec<Line> =
            self.outline.texts_in(variable).into_iter().flat_map(lines_of_each_literal).collect();
        lines.iter_mut().for_each(|line| end.iter().for_each(|part| line.push(part.clone())));
        (has_one_value && !lines.is_empty()).then_some(lines)
    }
}

fn writes_the_output(name: &str, rest: &[Token<'_>], outline: &Outline<'_>) -> bool {
    let is_used = matches!(rest, [Token::Sign(b'(' | b'!' | b'<') | Token::Text(_) | Token::Word(_), ..]);
    let has_a_text = || rest.iter().any(|token| matches!(token, Token::Text(_)));
    let makes_a_string = name.to_lowercase().starts_with("sprint") || name == "snprintf" || name.ends_with("Writer");
    (prints(name) || name == "putchar")
        && is_used
        && !makes_a_string
        && !outline.functions.contains_key(name)
        && (!matches!(name, "log" | "format") || has_a_text())
}

/// Returns the line of an argument such as `name + ": "`, with `value` in the place of its only variable.
fn with_value(argument: &[Token<'_>], value: &Line) -> Option<Line> {
    let [Line(parts)] = &lines_of(&[argument], false)[..] else { return None };
    let at = parts.iter().position(|part| *part == Part::Value)?;
    let mut line = Line::default();
    [&parts[..at], &value.0, &parts[at + 1..]].concat().into_iter().for_each(|part| line.push(part));
    Some(line)
}

/// Returns the last line if it asks for something and takes several statements to print, as `Enter number `, `i`, `: `.
fn joined_request(printed: &[Print]) -> Option<Line> {
    let start = printed.iter().rposition(|print| print.lines.last().is_some_and(Line::has_asking_words))?;
    let later = &printed[start + 1..];
    let mut line = printed[start].lines.last()?.clone();
    later
        .iter()
        .flat_map(|print| print.lines.first())
        .flat_map(|line| &line.0)
        .for_each(|part| line.push(part.clone()));
    let is_one_line = later.iter().rev().skip(1).all(|print| print.lines.len() == 1);
    (is_one_line && !later.is_empty() && line.ends_as_a_request()).then_some(line)
}
