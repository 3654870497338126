//! Lists a source's statements in order, each with its tokens and with how deeply it is nested.

use super::lexer::{self, Lexeme, LexemeKind};
use super::{Node, Role, Source};

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// The value of a string literal.
    Text(Vec<u8>),
    Sign(u8),
}

/// The header of a block, such as `if (a > b)`, is a statement of its own.
pub struct Statement<'a> {
    pub nesting: Nesting,
    pub tokens: Vec<Token<'a>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Nesting {
    /// The number of blocks around the statement or, without a tree, its indentation.
    pub depth: usize,
    /// The same, but a block that is all on the line of its header does not count.
    pub visible_depth: usize,
}

/// A lexeme that is known to start a statement comes with `true`.
type Placed = (Lexeme, Nesting, bool);

impl Source {
    pub(super) fn statements(&self) -> Vec<Statement<'_>> {
        let placed = self.root_without_errors().map_or_else(|| self.placed_by_lines(), placed_by_blocks);
        let mut statements: Vec<Statement<'_>> = Vec::new();
        let mut is_open = false;
        for (Lexeme { kind, span }, nesting, starts_one) in placed {
            let text = &self.text[span.clone()];
            let ends_one = kind == LexemeKind::Sign && matches!(text, ";" | "{" | "}");
            is_open &= !starts_one && !ends_one && text != "else";
            let tokens = match kind {
                LexemeKind::Word => vec![Token::Word(text)],
                LexemeKind::Text => vec![Token::Text(lexer::value_of(&self.bytes[span]))],
                LexemeKind::Sign if !ends_one => text.bytes().map(Token::Sign).collect(),
                LexemeKind::Sign | LexemeKind::Comment => continue,
            };
            match statements.last_mut().filter(|_| is_open) {
                Some(statement) => statement.tokens.extend(tokens),
                None => statements.push(Statement { nesting, tokens }),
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
        let mut placed: Vec<Placed> = Vec::new();
        let mut nesting = Nesting::default();
        let mut open_brackets = 0usize;
        for lexeme in lexer::lexemes(&self.text, self.syntax).into_iter().filter(|it| it.kind != LexemeKind::Comment) {
            let previous = placed.last().map_or(0..0, |(previous, ..)| previous.span.clone());
            let text = &self.text[lexeme.span.clone()];
            let gap = &self.text[previous.end..lexeme.span.start];
            let margin = gap.rsplit_once('\n').map(|(_, margin)| margin).or(placed.is_empty().then_some(gap));
            if let Some(margin) = margin {
                let indentation = margin.chars().take_while(|c| matches!(c, ' ' | '\t'));
                let depth = indentation.map(|c| if c == '\t' { 4 } else { 1 }).sum();
                nesting = Nesting { depth, visible_depth: depth };
            }
            let starts_one =
                margin.is_some() && open_brackets == 0 && !joins_lines(text) && !joins_lines(&self.text[previous]);
            open_brackets = match text {
                "(" | "[" => open_brackets + 1,
                ")" | "]" => open_brackets.saturating_sub(1),
                // A brace inside brackets opens the body of a callback, whose statements stand on their own.
                ";" | "{" | "}" => 0,
                _ => open_brackets,
            };
            placed.push((lexeme, nesting, starts_one));
        }
        placed
    }
}

fn placed_by_blocks(root: Node<'_>) -> Vec<Placed> {
    let mut placed: Vec<Placed> = Vec::new();
    let mut pending: Vec<_> = root.parts().into_iter().rev().map(|node| (node, Nesting::default(), true)).collect();
    let mut awaits_a_start = false;
    let mut previous_line = 0;
    while let Some((node, mut nesting, is_a_statement)) = pending.pop() {
        awaits_a_start |= is_a_statement;
        let is_a_block = node.role() == Role::Block;
        if is_a_block {
            nesting.depth += 1;
            nesting.visible_depth += usize::from(node.last_line() != previous_line);
        }
        if !node.is_one_lexeme() {
            pending.extend(node.parts().into_iter().rev().map(|part| (part, nesting, is_a_block)));
        }
        for lexeme in node.lexemes() {
            let has_left_a_block = placed.last().is_some_and(|(_, previous, _)| previous.depth != nesting.depth);
            placed.push((lexeme, nesting, std::mem::take(&mut awaits_a_start) || has_left_a_block));
            previous_line = node.last_line();
        }
    }
    placed
}
