//! Says what a statement prints.

use super::Part;
use super::outline::{BRANCHES, LOOPS, Outline, arguments_in, calls_in, words_in};
use super::patterns::{
    Line, has_alternatives, lines_of, lines_of_each_literal, variables_in, without_bracketed_choices,
};
use crate::source::reads::prints;
use crate::source::statements::Token;

/// So many statements before a read are looked at, which is enough for a long menu.
pub const MAX_PRINTS: usize = 60;

pub struct Print {
    pub statement: usize,
    /// The last is the one that the next print goes on with.
    pub lines: Vec<Line>,
    /// Whether only some of the lines are printed.
    pub is_a_choice: bool,
    /// Whether the lines are the texts that a variable may hold.
    pub is_a_variable: bool,
    /// Whether a value in it is more than a count of the rounds of a loop, and so may be a result.
    pub has_data: bool,
    /// The texts of a list that it prints whole, as a menu is.
    pub items: Vec<Line>,
}

impl Outline<'_> {
    /// A call of one of the program's own functions, such as `show_menu()`, prints what that function prints.
    pub fn prints_of(&self, index: usize) -> Vec<Print> {
        let mut calls = calls_in(&self.statements[index].tokens);
        let Some((header, body)) = calls.find_map(|(name, _)| self.functions.get(name)) else {
            return self.print_of(index).into_iter().collect();
        };
        let in_the_caller = |print: Print| {
            let is_nested = self.headers_around(print.statement).next() != Some(*header);
            let is_a_choice = print.is_a_choice || is_nested || self.starts_with(print.statement, &BRANCHES);
            Print { statement: index, is_a_choice, ..print }
        };
        body.clone()
            .take(MAX_PRINTS)
            .filter_map(|it| self.print_of(it))
            .map(in_the_caller)
            .chain(self.print_of(index))
            .collect()
    }

    pub fn prints_before_it_reads(&self, index: usize) -> bool {
        let tokens = &self.statements[index].tokens;
        let reader = self.reading_calls(index).next().map_or("cin", |(name, _)| name);
        let reads_inside = |(name, all): (&str, Vec<&[Token<'_>]>)| {
            prints(name) && all.iter().any(|it| words_in(it).any(|word| word == reader))
        };
        words_in(tokens).take_while(|word| *word != reader).any(prints) && !calls_in(tokens).any(reads_inside)
    }

    pub fn print_of(&self, index: usize) -> Option<Print> {
        let tokens = &self.statements[index].tokens;
        let (name, rest) = (0..tokens.len()).find_map(|at| match &tokens[at..] {
            [Token::Word(name), rest @ ..] if writes_the_output(name, rest, self) => Some((*name, rest)),
            _ => None,
        })?;
        let arguments = match rest {
            [Token::Sign(b'('), inside @ ..] | [Token::Sign(b'!'), Token::Sign(b'('), inside @ ..] => {
                arguments_in(inside)
            }
            _ if name.ends_with("cout") => {
                arguments_in(rest)[0].split(|token| *token == Token::Sign(b'&')).take(1).collect()
            }
            _ => arguments_in(rest),
        };
        if words_in(tokens).any(|word| matches!(word, "stderr" | "err")) {
            return None;
        }
        let is_a_format = name.to_lowercase().contains("printf") || name == "format";
        let mut lines = lines_of(&arguments, is_a_format);
        let mut is_a_choice = has_alternatives(rest);
        let simplified: Vec<_> =
            arguments.iter().filter(|_| is_a_choice).map(|it| without_bracketed_choices(it)).collect();
        let whole = lines_of(&simplified.iter().map(Vec::as_slice).collect::<Vec<_>>(), is_a_format);
        let mut is_a_variable = false;
        if !simplified.iter().any(|it| has_alternatives(it)) && whole.iter().any(Line::has_asking_words) {
            (lines, is_a_choice) = (whole, false);
        } else if is_a_choice {
            // What else is printed may be the answer that a label such as `Profit: ` stands before.
            let last = lines.iter().rfind(|line| !line.is_blank()).and_then(|line| line.0.last());
            let has_more = last == Some(&Part::Value);
            lines = if has_more { vec![Line(vec![Part::Value])] } else { lines_of_each_literal(rest) };
            is_a_choice = !has_more;
        } else if let [Line(parts)] = &lines[..]
            && let Some(texts) = self.texts_printed_alone(parts, &arguments, is_a_format)
        {
            (lines, is_a_choice, is_a_variable) = (texts, true, true);
        }
        let lower = name.to_lowercase();
        let ends_the_line =
            lower.ends_with("ln") || lower.ends_with("line") || ["puts", "log", "say", "echo"].contains(&name);
        let is_pythons =
            name == "print" && self.print_ends_the_line(index) && !words_in(rest).any(|word| word == "end");
        lines.extend((ends_the_line || is_pythons).then(Line::default));
        let variables: Vec<&str> = arguments.iter().flat_map(|argument| variables_in(argument)).collect();
        let is_in_a_loop =
            [index].into_iter().chain(self.headers_around(index)).take(2).any(|it| self.starts_with(it, &LOOPS[..2]));
        let prints_a_list = is_in_a_loop || words_in(rest).any(|word| word == "join");
        let lists = variables.iter().filter(|_| prints_a_list).flat_map(|variable| self.texts_in(variable));
        let items = lists
            .filter(|list| !words_in(list).any(|word| word == "else"))
            .map(lines_of_each_literal)
            .filter(|all| all.len() > 1);
        // A text that is passed to a function such as `ask` is a prompt, whatever is filled into it.
        let header = self.headers_around(index).next().map_or(&[][..], |header| &self.statements[header].tokens);
        let is_passed_in = |variable: &str| is_a_variable && words_in(header).any(|word| word == variable);
        let has_data = variables.iter().any(|variable| !self.is_a_counter(variable) && !is_passed_in(variable));
        Some(Print { statement: index, lines, is_a_choice, is_a_variable, has_data, items: items.flatten().collect() })
    }

    /// Returns what a variable may hold, if a statement prints nothing else, as `printf("%s: ", labels[i])` does.
    fn texts_printed_alone(&self, parts: &[Part], arguments: &[&[Token<'_>]], is_a_format: bool) -> Option<Vec<Line>> {
        let [Part::Value, end @ ..] = parts else { return None };
        let variable = words_in(arguments.get(usize::from(is_a_format))?).find(|word| *word != "std")?;
        // A pattern has joined the two values of `label + x` into one.
        let operands = arguments.iter().flat_map(|it| it.split(|token| matches!(token, Token::Sign(b'+' | b'<'))));
        let no_values = ["end", "flush", "endl", "std", "stdout"];
        let is_a_value = |it: &&[Token<'_>]| matches!(it, [Token::Word(word), ..] if !no_values.contains(word));
        let has_one_value = !end.contains(&Part::Value) && operands.filter(is_a_value).count() == 1;
        let mut lines: Vec<Line> = self
            .texts_in(variable)
            .into_iter()
            .flat_map(|text| [lines_of_each_literal(text), lines_of(&[text], false)].concat())
            .collect();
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
