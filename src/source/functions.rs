//! Takes out of a submission what would clash with a problem's driver. Every line keeps its number.

use std::ops::Range;

use super::Source;
use super::lexer::LexemeKind;

type Change = (Range<usize>, Vec<u8>);

impl Source {
    /// Returns the source without a `main` of its own in C and C++. In Java, a class that has the name of the driver's
    /// gets another. A package that the driver does not know of is left, in Java and Kotlin.
    pub fn as_functions_for(&self, driver: &Source) -> Vec<u8> {
        let code = self.lexemes().into_iter().filter(|lexeme| lexeme.kind != LexemeKind::Comment);
        let tokens: Vec<(&str, Range<usize>)> = code.map(|it| (&self.text[it.span.clone()], it.span)).collect();
        let mut changes = Vec::new();
        if self.syntax.has_macros {
            changes.extend((0..tokens.len()).filter_map(|at| self.main_as_a_prototype(&tokens[at..])).flatten());
        } else if self.syntax.start == super::Start::Main {
            changes.extend(self.without_its_package(&tokens, driver));
            let taken = driver.java_classes().main;
            let taken = taken.rsplit('.').next().unwrap_or_default();
            if driver.declared_java_classes().contains(taken) && self.declared_java_classes().contains(taken) {
                let uses = tokens.iter().filter(|(token, _)| *token == taken);
                changes.extend(uses.map(|(_, span)| (span.clone(), format!("Own{taken}").into_bytes())));
            }
        }
        let (mut bytes, mut end) = (Vec::new(), 0);
        for (range, replacement) in changes {
            if let Some(before) = self.bytes.get(end..range.start) {
                bytes.extend([before, &replacement].concat());
                end = range.end;
            }
        }
        [&bytes, &self.bytes[end..]].concat()
    }

    /// Returns the name after `package`, as Java and Kotlin write it.
    pub fn package(&self) -> Option<&str> {
        let line = self.text.lines().find_map(|line| line.trim_start().strip_prefix("package "))?;
        line.split([';', '/']).next().map(str::trim)
    }

    /// A mere new name would make the compiler warn of a missing `return`, which only `main` may lack.
    fn main_as_a_prototype(&self, tokens: &[(&str, Range<usize>)]) -> Option<[Change; 2]> {
        let [("main", name), rest @ ..] = tokens else { return None };
        let body = &rest[length_of_group(rest, ["(", ")"])?..];
        let span = body.first()?.1.start..body[length_of_group(body, ["{", "}"])? - 1].1.end;
        Some([(name.clone(), b"own_main".to_vec()), (span.clone(), [&b";"[..], &self.line_ends_in(span)].concat())])
    }

    fn without_its_package(&self, tokens: &[(&str, Range<usize>)], driver: &Source) -> Option<Change> {
        let name = self.package().filter(|name| !name.split('.').all(|part| driver.used_names().contains(part)))?;
        let start = tokens.iter().find(|(token, _)| *token == "package")?.1.start;
        let after = start + "package".len();
        let end = after + self.text[after..].find(name)? + name.len();
        let semicolon = tokens.iter().find(|(_, span)| span.start >= end).filter(|(token, _)| *token == ";");
        Some((start..semicolon.map_or(end, |(_, span)| span.end), Vec::new()))
    }

    fn line_ends_in(&self, span: Range<usize>) -> Vec<u8> {
        self.bytes[span].iter().copied().filter(|&byte| byte == b'\n').collect()
    }
}

/// Returns how many tokens there are from the opening bracket that comes first to the one that closes it.
fn length_of_group(tokens: &[(&str, Range<usize>)], [opening, closing]: [&str; 2]) -> Option<usize> {
    let mut depth = 0;
    tokens.first().filter(|(token, _)| *token == opening)?;
    let closes = |(token, _): &(&str, _)| {
        depth += i32::from(*token == opening) - i32::from(*token == closing);
        depth == 0
    };
    Some(tokens.iter().position(closes)? + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Syntax;

    #[test]
    fn what_would_clash_with_the_driver_is_taken_out() {
        for (extension, driver, submission, expected) in [
            (
                "c",
                "",
                "// main() {}\nvoid main(void)\n{ if (f()) {\nputchar('}'); } }\nint f() { return 1; }",
                "// main() {}\nvoid own_main(void)\n;\n\nint f() { return 1; }",
            ),
            ("c", "", "int main(); int f() { return 1; }", "int main(); int f() { return 1; }"),
            (
                "java",
                "class Main { static void main(String[] a) {} }",
                "package a.pack; class A {}\npublic class Main { Main() {} }",
                " class A {}\npublic class OwnMain { OwnMain() {} }",
            ),
            ("java", "import week1.A; class D {}", "package week1; class Main {}", "package week1; class Main {}"),
            ("kt", "fun main() {}", "package week1\nfun main() {}", "\nfun main() {}"),
        ] {
            let [driver, submission] =
                [driver, submission].map(|text| Source::new(text.as_bytes(), Syntax::of_extension(extension)));
            assert_eq!(String::from_utf8_lossy(&submission.as_functions_for(&driver)), expected);
        }
    }
}
