//! Writes the reader in Python.

use super::{Length, Read, Rows, Step, Type, indented, looks_ahead};
use crate::inputs::python::literal;

const LOOKING_AHEAD: &str =
    "import sys\n\nlines = sys.stdin.read().rstrip().split(\"\\n\")[::-1]\ninput = lines.pop\n\n";

pub fn program(steps: &[Step]) -> String {
    let body = lines_of(steps).join("\n");
    let imports = if body.contains("math.") { "import math\n" } else { "" };
    format!("{imports}{}{body}\n", if looks_ahead(steps) { LOOKING_AHEAD } else { "" })
}

fn lines_of(steps: &[Step]) -> Vec<String> {
    let mut lines = Vec::new();
    for step in steps {
        match step {
            Step::Comment(text) => lines.push(format!("# {text}")),
            Step::Line(reads) => lines.extend(line(reads)),
            Step::Choice(alternatives) => {
                for (index, (tag, steps)) in alternatives.iter().enumerate() {
                    lines.push(format!(
                        "{} lines[-1].split()[0] == {}:",
                        if index == 0 { "if" } else { "elif" },
                        literal(tag)
                    ));
                    lines.extend(indented(lines_of(steps)));
                }
            }
            Step::Repeat { rows, lists, body } => {
                lines.extend(lists.iter().map(|list| format!("{} = []", list.name)));
                lines.push(match rows {
                    Rows::Counted(index, count) => format!("for {index} in range({count}):"),
                    Rows::Until(last) if last.is_empty() => "while lines:".to_owned(),
                    Rows::Until(last) => format!("while lines[-1].strip() != {}:", literal(last)),
                });
                let appends = lists.iter().map(|list| format!("{}.append({})", list.name, list.item));
                lines.extend(indented(lines_of(body).into_iter().chain(appends).collect()));
            }
        }
    }
    lines
}

fn line(reads: &[Read]) -> Vec<String> {
    let converted = |read: &Read, text: &str| match (read.of, &read.length) {
        (Type::Whole, Length::One) => format!("int({text})"),
        (Type::Real, Length::One) => format!("float({text})"),
        (Type::Whole, _) => format!("list(map(int, {text}))"),
        (Type::Real, _) => format!("list(map(float, {text}))"),
        _ => text.to_owned(),
    };
    let names: Option<Vec<&str>> = reads.iter().map(|read| read.name.as_deref()).collect();
    match (reads, names) {
        _ if reads.iter().all(|read| read.name.is_none()) => vec!["input()".to_owned()],
        ([only], Some(names)) => {
            let text = if only.length == Length::One { "input()" } else { "input().split()" };
            vec![format!("{} = {}", names[0], converted(only, text))]
        }
        (_, Some(names)) if reads.iter().all(|read| read.of == Type::Whole && read.length == Length::One) => {
            vec![format!("{} = map(int, input().split())", names.join(", "))]
        }
        _ => {
            let take = |read: &Read| {
                let name = read.name.as_deref().unwrap_or("_");
                match &read.length {
                    _ if read.of == Type::Text => format!("{name} = \" \".join(words)"),
                    Length::One => format!("{name} = {}", converted(read, "words.pop(0)")),
                    Length::Given(count) => {
                        format!("{name}, words = {}, words[{count}:]", converted(read, &format!("words[:{count}]")))
                    }
                    Length::RestOfLine => format!("{name} = {}", converted(read, "words")),
                }
            };
            ["words = input().split()".to_owned()].into_iter().chain(reads.iter().map(take)).collect()
        }
    }
}
