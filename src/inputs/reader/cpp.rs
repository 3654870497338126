//! Writes the reader in C++.

use super::{Length, Read, Rows, Step, Type, indented, looks_ahead};

const LOOKING_AHEAD: &str = r#"// Returns the next line that is not blank, and leaves it to be read.
string next_line() {
    string line;
    auto place = (cin >> ws).tellg();
    if (getline(cin, line)) cin.seekg(place);
    return line;
}

"#;
/// Only a file or a string can be read twice, and the input may be a pipe.
const READING_ALL: &str = "    stringstream all;\n    all << cin.rdbuf();\n    cin.rdbuf(all.rdbuf());\n";

pub fn program(steps: &[Step]) -> String {
    let body = indented(lines_of(steps)).collect::<Vec<_>>().join("\n");
    let [helper, start] = if looks_ahead(steps) { [LOOKING_AHEAD, READING_ALL] } else { ["", ""] };
    format!("#include <bits/stdc++.h>\nusing namespace std;\n\n{helper}int main() {{\n{start}{body}\n}}\n")
}

fn type_name(of: Type, depth: usize) -> String {
    let plain = match of {
        Type::Whole => "long long",
        Type::Real => "double",
        Type::Word | Type::Text => "string",
    };
    format!("{}{plain}{}", "vector<".repeat(depth), ">".repeat(depth))
}

fn lines_of(steps: &[Step]) -> Vec<String> {
    let mut lines = Vec::new();
    for step in steps {
        match step {
            Step::Comment(text) => lines.push(format!("// {text}")),
            Step::Line(reads) => lines.extend(reads.iter().enumerate().flat_map(|(index, it)| read(it, index == 0))),
            Step::Choice(alternatives) => {
                for (index, (tag, steps)) in alternatives.iter().enumerate() {
                    let start = if index == 0 { "if" } else { "} else if" };
                    lines.push(format!("{start} ((next_line() + \" \").find({:?}) == 0) {{", format!("{tag} ")));
                    lines.extend(indented(lines_of(steps)));
                }
                lines.push("}".to_owned());
            }
            Step::Repeat { rows, lists, body } => {
                lines.extend(lists.iter().map(|list| format!("{} {};", type_name(list.of, list.depth), list.name)));
                lines.push(match rows {
                    Rows::Counted(index, count) => {
                        format!("for (long long {index} = 0; {index} < {count}; {index}++) {{")
                    }
                    Rows::Until(last) => format!("while (next_line() != {last:?}) {{"),
                });
                let appends = lists.iter().map(|list| format!("{}.push_back({});", list.name, list.item));
                lines.extend(indented(lines_of(body).into_iter().chain(appends).collect()));
                lines.push("}".to_owned());
            }
        }
    }
    lines
}

fn read(Read { name, of, length }: &Read, starts_a_line: bool) -> Vec<String> {
    let Some(name) = name else { return vec!["{ string word; cin >> word; }".to_owned()] };
    let [one, list] = [0, 1].map(|depth| type_name(*of, depth));
    match length {
        _ if *of == Type::Text => vec![format!("string {name};"), format!("getline(cin >> ws, {name});")],
        Length::One => vec![format!("{one} {name};"), format!("cin >> {name};")],
        Length::Given(count) => {
            vec![format!("{list} {name}({count});"), format!("for (auto &item : {name}) cin >> item;")]
        }
        Length::RestOfLine => vec![
            format!("{list} {name};"),
            format!(
                "{{ string line; getline(cin{}, line); istringstream words(line);",
                if starts_a_line { " >> ws" } else { "" }
            ),
            format!("  for ({one} item; words >> item;) {name}.push_back(item); }}"),
        ],
    }
}
