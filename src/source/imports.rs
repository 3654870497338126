//! What a source takes from other files, and what it has to offer them.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::Source;
use super::lexer::is_in_words;
use super::statements::{Statement, Token};

impl Source {
    /// `pattern` is the language's setting `companions.pattern`, and `are_lists` its `companions.lists`. No tree is
    /// used, since users define their own languages, and since this is asked of every header before each run.
    pub fn imported_names(&self, pattern: &Regex, are_lists: bool) -> Vec<&str> {
        let matches = pattern.captures_iter(&self.text).filter_map(|groups| groups.iter().skip(1).flatten().next());
        let names = matches.flat_map(|found| match are_lists {
            true => found.as_str().split(',').filter_map(first_name_in).collect(),
            false => vec![found.as_str()],
        });
        names.filter(|name| !name.is_empty()).collect()
    }

    /// Returns the string literals, without their quotation marks.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.tokens().into_iter().filter_map(|token| token.strip_prefix('"')?.strip_suffix('"'))
    }

    pub fn used_names(&self) -> BTreeSet<&str> {
        self.tokens().into_iter().filter(|token| token.chars().all(is_in_words)).collect()
    }

    /// Returns the parts of each name such as `util.Reader`.
    pub fn dotted_names(&self) -> Vec<Vec<&str>> {
        let tokens = self.tokens();
        let runs = tokens.chunk_by(|a, b| (*a == ".") != (*b == ".")).filter(|run| run.len() > 1);
        runs.map(|run| run.iter().copied().filter(|part| part.chars().all(is_in_words)).collect()).collect()
    }

    /// Returns the names that are declared at the top level, as in `int gcd(`, `class Reader {` or `val MOD =`.
    pub fn declared_names(&self) -> Vec<&str> {
        self.statements().iter().filter(|it| it.depth == 0).filter_map(name_declared_by).collect()
    }
}

fn name_declared_by<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    let [Token::Word(first), ..] = statement.tokens[..] else { return None };
    let name_at = |index: usize| match statement.tokens[index..] {
        [Token::Word(_), Token::Sign(b':'), Token::Sign(b':'), ..] => None,
        [Token::Word(name)]
        | [Token::Word(name), Token::Sign(b'(' | b'=' | b'[' | b':') | Token::Word("struct"), ..] => Some(name),
        _ => None,
    };
    (1..statement.tokens.len())
        .find_map(name_at)
        .filter(|_| !["using", "import", "package", "typedef"].contains(&first))
}

/// Returns `a` for `a.b as c`. A list may go on over several lines, with a backslash at the end of each.
fn first_name_in(item: &str) -> Option<&str> {
    item.trim_start_matches(|c: char| c.is_whitespace() || c == '\\').split(['.', ' ', '\t', '\r', '\\']).next()
}
