//! What C's preprocessor does to a source, as far as that can be told from the one file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Source;
use super::lexer::{self, Lexeme, LexemeKind};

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

    /// Returns the text with `if` in place of each macro that starts a loop, so that the parser sees a statement with a
    /// body. No offset changes.
    pub(super) fn with_loop_macros_hidden(&self) -> Cow<'_, str> {
        static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w\w+)\([^)]*\)[\s\\]*(\w+) *\(.*\)[ \t\r]*$")
                .expect("the pattern is valid")
        });
        let mut names = Vec::new();
        for found in self.syntax.has_macros.then(|| DEFINITION.captures_iter(&self.text)).into_iter().flatten() {
            let [name, start] = [1, 2].map(|group| found.get(group).map_or("", |it| it.as_str()));
            names.extend((start == "for" || names.contains(&start)).then_some(name));
        }
        let mut text = Cow::from(&self.text);
        for Lexeme { span, .. } in if names.is_empty() { Vec::new() } else { lexer::lexemes(&self.text, self.syntax) } {
            let line = self.text[..span.start].rsplit('\n').next().unwrap_or_default();
            if names.contains(&&self.text[span.clone()]) && !line.trim_start().starts_with('#') {
                text.to_mut().replace_range(span.clone(), &format!("{:1$}", "if", span.len()));
            }
        }
        text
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

    /// Returns the lines `#pragma GCC optimize` and `#pragma GCC target` that the source starts with, and the rest of it.
    /// After a precompiled header, GCC defines their macros, which it otherwise may not. So there are none to return if
    /// the source, or another header than those in `headers`, could test such a macro.
    pub fn after_leading_pragmas(self, headers: &[String]) -> (String, Self) {
        let pattern = r#"^(?:\s*(?:#[ \t]*pragma[ \t]+GCC[ \t]+(?:optimize|target)[\w \t()",.=-]*|//[^\\\n]*)\r?\n)+"#;
        let length = Regex::new(pattern).expect("the pattern is valid").find(&self.text).map_or(0, |found| found.end());
        let pragmas: Vec<&str> =
            self.text[..length].lines().filter(|line| line.trim_start().starts_with('#')).collect();
        let is_a_macro = |word: &str| {
            word.strip_prefix("__").is_some_and(|rest| rest.starts_with(char::is_uppercase) && rest != "VA_ARGS__")
        };
        let is_another_header = |line: &str| {
            let name = line.split(['<', '>', '"']).nth(1).unwrap_or_default();
            line.starts_with('#')
                && line.contains("include")
                && name.contains('.')
                && !name.starts_with("ext/")
                && !headers.iter().any(|it| it == name)
        };
        let mut words = self.text.split(|c| !lexer::is_in_words(c));
        if pragmas.is_empty() || words.any(is_a_macro) || self.text.lines().any(|line| is_another_header(line.trim())) {
            return (String::new(), self);
        }
        (pragmas.join("\n") + "\n", Self::new(&self.bytes[length..], self.syntax))
    }

    /// Returns the includes of `headers` at the very start of the source, with their quotes or brackets. Nothing precedes
    /// them, so no macro can have changed their meaning.
    pub fn leading_includes(&self, headers: &[String]) -> Vec<&str> {
        let spelling = |lexeme: &Lexeme| &self.text[lexeme.span.clone()];
        // A backslash may join the next line to a comment.
        let is_passed_over = |lexeme: &Lexeme| lexeme.kind == LexemeKind::Comment && !spelling(lexeme).contains('\\');
        let mut code = lexer::lexemes(&self.text, self.syntax).into_iter().filter(|it| !is_passed_over(it));
        let mut next_include = || {
            let [hash, word, first] = [code.next()?, code.next()?, code.next()?];
            let end =
                if spelling(&first) == "<" { code.find(|it| spelling(it) == ">")?.span.end } else { first.span.end };
            (spelling(&hash) == "#" && spelling(&word) == "include").then(|| &self.text[first.span.start..end])
        };
        let is_wanted = |name: &str| headers.iter().any(|it| name == format!("<{it}>") || name == format!("\"{it}\""));
        let mut found = Vec::new();
        while let Some(name) = next_include().filter(|name| is_wanted(name) && !found.contains(name)) {
            found.push(name);
        }
        found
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

#[cfg(test)]
mod tests {
    #[test]
    fn pragmas_are_taken_unless_their_macros_may_be_tested() {
        let pragmas = "#pragma GCC optimize(\"O3,unroll-loops\")\n#pragma GCC target(\"sse4.2\")\n";
        let taken = |rest: &str| {
            let text = format!("// x\n{pragmas}\n#include <a.h>\n{rest}");
            let source = super::Source::new(text.as_bytes(), crate::source::Syntax::of_extension("cpp"));
            let headers = ["a.h".to_owned()];
            let (pragmas, rest) = source.after_leading_pragmas(&headers);
            (pragmas, rest.leading_includes(&headers).len())
        };
        assert_eq!(taken("int x = __builtin_ctz(1);"), (pragmas.to_owned(), 1));
        for rest in ["#ifdef __AVX2__\n#endif", "#include <immintrin.h>"] {
            assert_eq!(taken(rest), (String::new(), 0));
        }
    }

    #[test]
    fn only_headers_that_nothing_precedes_are_taken() {
        let taken = |text: &str| {
            let source = super::Source::new(text.as_bytes(), crate::source::Syntax::of_extension("cpp"));
            source.leading_includes(&["a.h".to_owned(), "b.h".to_owned()]).join(" ")
        };
        assert_eq!(taken("// x\n/** y\n * z */\n # include<a.h> // w\n#include \"b.h\"\nint x;"), "<a.h> \"b.h\"");
        assert_eq!(taken("#include <a.h>\n#include <c.h>\n#include <b.h>"), "<a.h>");
        for source in [
            "#define X\n#include <a.h>",
            "#pragma GCC optimize(\"O3\")\n#include <a.h>",
            "// x \\\n#include <a.h>",
            "/* x */ int y; /* */\n#include <a.h>",
        ] {
            assert_eq!(taken(source), "", "{source}");
        }
    }
}
