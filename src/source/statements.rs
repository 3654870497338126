//! Lists a source's statements in order, each with its tokens and with how deeply it is nested.

use super::lexer::{self, Lexeme, LexemeKind};
use super::{Node, Role, Source};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// The value of a string literal.
    Text(Vec<u8>),
    Sign(u8),
}

/// The header of a block, such as `if (a > b)`, is a statement of its own.
pub struct Statement<'a> {
    /// The number of blocks around the statement. In a language that has neither a grammar nor braces, its indentation.
    pub depth: usize,
    pub tokens: Vec<Token<'a>>,
}

/// A lexeme with its depth. One that is known to start a statement comes with `true`.
type Placed = (Lexeme, usize, bool);

impl Source {
    pub(super) fn statements(&self) -> Vec<Statement<'_>> {
        let placed = self.root_without_errors().map_or_else(|| self.placed_by_lines(), placed_by_blocks);
        let mut statements: Vec<Statement<'_>> = Vec::new();
        let (mut is_open, mut open_brackets) = (false, 0usize);
        for (Lexeme { kind, span }, depth, starts_one) in placed {
            let text = &self.text[span.clone()];
            let sign = if kind == LexemeKind::Sign { text } else { "" };
            open_brackets = brackets_after(sign, if starts_one { 0 } else { open_brackets });
            // The header of a `for` loop has semicolons.
            let ends_one = matches!(sign, "{" | "}") || (sign == ";" && open_brackets == 0);
            is_open &= !starts_one && !ends_one;
            let tokens = match kind {
                LexemeKind::Word => vec![Token::Word(text)],
                LexemeKind::Text => vec![Token::Text(lexer::value_of(&self.bytes[span]))],
                LexemeKind::Sign if !ends_one => text.bytes().map(Token::Sign).collect(),
                LexemeKind::Sign | LexemeKind::Comment => continue,
            };
            match statements.last_mut().filter(|_| is_open) {
                Some(statement) => statement.tokens.extend(tokens),
                None => statements.push(Statement { depth, tokens }),
            }
            is_open = true;
        }
        // Of the preprocessor's lines, only a macro can hold code. The others may stand at the margin inside a block.
        let is_a_directive =
            |tokens: &[Token<'_>]| matches!(tokens, [Token::Sign(b'#'), Token::Word(word), ..] if *word != "define");
        statements.retain(|statement| !is_a_directive(&statement.tokens));
        statements
    }

    /// Without a tree, a statement ends with its line, unless a bracket is open or an operator joins the lines.
    fn placed_by_lines(&self) -> Vec<Placed> {
        let joins_lines = |text: &str| matches!(text, "<" | "+" | "." | "," | "\\");
        let is_a_body = |(at, _): (usize, &str)| self.text[..at].trim_end().ends_with(')');
        let has_braces = self.text.match_indices('{').any(is_a_body);
        let mut placed: Vec<Placed> = Vec::new();
        let (mut depth, mut open_brackets) = (0usize, 0usize);
        for lexeme in lexer::lexemes(&self.text, self.syntax).into_iter().filter(|it| it.kind != LexemeKind::Comment) {
            let previous = placed.last().map_or(0..0, |(previous, ..)| previous.span.clone());
            let text = &self.text[lexeme.span.clone()];
            let gap = &self.text[previous.end..lexeme.span.start];
            let margin = gap.rsplit_once('\n').map(|(_, margin)| margin).or(placed.is_empty().then_some(gap));
            depth = match (has_braces, text, margin) {
                (true, "{", _) => depth + 1,
                (true, "}", _) => depth.saturating_sub(1),
                (false, _, Some(margin)) => margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum(),
                _ => depth,
            };
            let starts_one =
                margin.is_some() && open_brackets == 0 && !joins_lines(text) && !joins_lines(&self.text[previous]);
            open_brackets = brackets_after(text, open_brackets);
            placed.push((lexeme, depth, starts_one));
        }
        placed
    }
}

fn brackets_after(sign: &str, open: usize) -> usize {
    match sign {
        "(" | "[" => open + 1,
        ")" | "]" => open.saturating_sub(1),
        // A brace inside brackets opens the body of a callback, whose statements stand on their own.
        "{" | "}" => 0,
        _ => open,
    }
}

fn placed_by_blocks(root: Node<'_>) -> Vec<Placed> {
    let mut placed: Vec<Placed> = Vec::new();
    let mut pending: Vec<_> = root.parts().into_iter().rev().map(|node| (node, 0, true)).collect();
    let mut awaits_a_start = false;
    while let Some((node, depth, is_a_statement)) = pending.pop() {
        awaits_a_start |= is_a_statement;
        let is_a_block = node.role() == Role::Block;
        let depth = depth + usize::from(is_a_block);
        if !node.is_one_lexeme() {
            pending.extend(node.parts().into_iter().rev().map(|part| (part, depth, is_a_block)));
        }
        for lexeme in node.lexemes() {
            let has_left_a_block = placed.last().is_some_and(|(_, previous, _)| *previous != depth);
            placed.push((lexeme, depth, std::mem::take(&mut awaits_a_start) || has_left_a_block));
        }
    }
    placed
}
