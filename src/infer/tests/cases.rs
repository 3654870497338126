//! Runs the cases in `tests/inference/`, whose README.md says how to write one.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::*;
use crate::base::files;
use crate::base::fuzzing::assert_is_current;
use crate::infer::rules::{ALL_RULES, Rule};
use crate::inputs::Scale;

/// Returns the file as it would be with today's tables.
fn with_inferred_tables(markdown: &str, rules_used: &mut Vec<Rule>) -> String {
    let (mut updated, mut copied) = (String::new(), 0);
    let mut case = Evidence::default();
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        let label = match event {
            Event::Start(Tag::Heading { .. }) => {
                case = Evidence::default();
                continue;
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) => label,
            _ => continue,
        };
        let inside = span.start + "```\n".len() + label.len()..span.end - "```".len();
        let text = &markdown[inside.clone()];
        let boldness = match &*label {
            "toml cautious" => Boldness::Cautious,
            "toml likely" => Boldness::Likely,
            "toml bold" => Boldness::Bold,
            evidence => {
                match evidence {
                    "sample" => case.samples.extend(Sample::new("sample", text.as_bytes())),
                    "statement" => case = case.with_statement(text),
                    extension => case = case.with_program(extension, text),
                }
                continue;
            }
        };
        let table = case
            .infer(&[boldness])
            .ok()
            .unwrap_or_else(|| panic!("no layout fits {:?}", case.samples))
            .tables
            .remove(0);
        assert!(table.parse().unwrap().generate(1, Scale::ANY).is_ok(), "no input fits\n{}", table.to_toml());
        rules_used.extend(table.constraints.iter().map(|entry| entry.rule));
        updated += &markdown[copied..inside.start];
        updated += &table.to_toml();
        copied = inside.end;
    }
    updated + &markdown[copied..]
}

#[test]
fn every_case_gives_its_table_and_every_rule_has_a_case() {
    let mut rules_used = Vec::new();
    for file in files::children(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inference")) {
        let updated = with_inferred_tables(&std::fs::read_to_string(&file).unwrap(), &mut rules_used);
        assert_is_current(&format!("tests/inference/{}", files::name_of(&file)), &updated);
    }
    let unused: Vec<_> = ALL_RULES.iter().filter(|rule| !rules_used.contains(rule)).collect();
    assert!(unused.is_empty(), "write a case for each of {unused:?}, or delete the rule");
}
