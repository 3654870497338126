//! Decides which of a program's texts are prompts, by going back from each read to what was printed before it.

use std::collections::HashSet;

use super::outline::{BRANCHES, LOOPS, Outline, words_in};
use super::patterns::{Line, has_alternatives, lines_of, lines_of_each_literal};
use super::printing::{MAX_PRINTS, Print};
use super::{Certainty, Part, Prompt};
use crate::source::Source;
use crate::source::statements::Token;

/// Each prompt is tried on each line of the output, so their number is limited.
const MAX_PROMPTS: usize = 200;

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
    let top_level = (0..owners.len()).filter(|&index| owners[index].is_none()).collect();
    let mut starts: Vec<&str> = finder.go_through(top_level, true).into_iter().chain(["main", "Main"]).collect();
    // A function in which the first read may be comes before the others, and names the next such function.
    while !functions.is_empty() {
        let start = functions.iter().position(|(_, name)| starts.contains(name));
        let ((header, body), _) = functions.remove(start.unwrap_or(0));
        let first_call =
            finder.go_through(body.filter(|&index| owners[index] == Some(header)).collect(), start.is_some());
        starts.extend(first_call.filter(|_| start.is_some()));
    }
    finder.prompts
}

impl<'a> Finder<'a> {
    /// `is_the_start` says that the program begins with these statements. Returns the name of the function that the first
    /// read among them calls.
    fn go_through(&mut self, body: Vec<usize>, is_the_start: bool) -> Option<&'a str> {
        let mut first_call = None;
        // A function such as `ask` runs again later, and may then print results.
        let function = body.first().and_then(|&first| self.outline.headers_around(first).next());
        let runs_once = is_the_start && function.is_none_or(|header| self.outline.is_called_at_most_once(header));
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
                printed.extend(outline.prints_of(index));
                printed.drain(..printed.len().saturating_sub(MAX_PRINTS));
                continue;
            }
            let loops: Vec<usize> = [index]
                .into_iter()
                .chain(outline.headers_around(index))
                .filter(|&it| outline.starts_with(it, &LOOPS))
                .collect();
            // In `if (x) printf("Number: "), scanf(...)`, one statement does both.
            printed.extend(outline.print_of(index).filter(|_| outline.prints_before_it_reads(index)));
            let mut requests = self.add_arguments(index);
            if self.outline.only_pauses(index) {
                self.add_before(index, &printed, Read::AfterAnswers);
                continue;
            }
            // A print in a loop is run again after the read.
            let outermost = loops.last().copied().unwrap_or(index);
            let opening = if has_read || !runs_once {
                0
            } else {
                printed.iter().take_while(|it| it.statement < outermost).count()
            };
            self.add_before(index, &printed[..opening], Read::First);
            self.add_before(index, &printed, Read::Later);
            if !has_read {
                first_call = self.outline.reading_calls(index).next().map(|(name, _)| name);
                // A loop may show a result, such as a total of 0, before it first asks.
                let may_show_a_result =
                    printed[opening..].iter().any(|it| it.has_data && it.items.is_empty() && !it.is_a_choice);
                requests.extend(printed.last().into_iter().flat_map(|print| print.lines.iter().cloned()));
                let is_the_first = |it: &&mut Prompt| {
                    !may_show_a_result
                        && it.certainty == Certainty::Sure
                        && requests.iter().any(|line| line.0 == it.parts)
                };
                self.prompts.iter_mut().filter(is_the_first).for_each(|prompt| prompt.certainty = Certainty::First);
            }
            (printed, has_read) = (Vec::new(), true);
            loops_that_read = loops.into_iter().rev().collect();
        }
        loops_that_read.into_iter().for_each(|header| self.add_before(header + 1, &printed, Read::AfterAnswers));
        first_call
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

    /// Adds and returns the texts that are given to a library's function that reads. That of `scanf` is a format.
    fn add_arguments(&mut self, index: usize) -> Vec<Line> {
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
        lines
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
            for item in print.items.iter().filter(|_| is_adjacent && kind != Read::AfterAnswers) {
                let numbered = Line([&[Part::Value], &item.0[..], &[Part::Text(b"\n".into())]].concat());
                found.extend([item.clone(), numbered].map(|line| (line, Certainty::Possible)));
            }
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
                    Read::Later if print.is_a_variable && is_adjacent && !(line.has_values() && print.has_data) => {
                        Some(Certainty::Possible)
                    }
                    _ if kind == Read::AfterAnswers || is_conditional => None,
                    _ if line.has_values() && print.has_data && !line.repeats_the_input() => None,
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
