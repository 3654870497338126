//! Runs the cases in `tests/inference/`, whose README.md says how to write one.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::*;
use crate::base::files;
use crate::base::fuzzing::assert_is_current;
use crate::infer::rules::{ALL_RULES, Rule};
use crate::inputs::Scale;

fn case_files() -> impl Iterator<Item = (PathBuf, String)> {
    let files = files::children(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inference"));
    files.into_iter().map(|file| (file.clone(), std::fs::read_to_string(file).unwrap()))
}

/// Returns the label and the text of each code block that has one of these labels, in any case.
pub fn blocks_labelled(labels: &[&'static str]) -> Vec<(&'static str, String)> {
    let markdown: String = case_files().map(|(_, markdown)| markdown).collect();
    let blocks = markdown.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.filter_map(|(label, text)| Some((*labels.iter().find(|it| **it == label)?, text.to_owned()))).collect()
}

/// Returns the file as it would be with today's tables.
fn with_inferred_tables(markdown: &str, rules_used: &mut Vec<Rule>) -> String {
    let (mut updated, mut copied) = (String::new(), 0);
    let mut case = Evidence::default();
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Start(Tag::Heading { .. })) {
            case = Evidence::default();
        }
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) = event else { continue };
        let inside = span.start + "```\n".len() + label.len()..span.end - "```".len();
        let text = &markdown[inside.clone()];
        let is_labelled = |boldness: &Boldness| format!("toml {boldness:?}").eq_ignore_ascii_case(&label);
        match (&*label, EVERY_BOLDNESS.into_iter().find(is_labelled)) {
            ("sample", _) => case.samples.extend(Sample::new("sample", text.as_bytes())),
            ("statement", _) => case = case.with_statement(text),
            (extension, None) => case = case.with_program(extension, text),
            (_, Some(boldness)) => {
                for table in EVERY_BOLDNESS.map(|boldness| case.table(boldness)) {
                    assert!(case.samples.iter().all(|sample| table.accepts(&sample.text)), "{}", table.to_toml());
                    assert!(table.parse().unwrap().generate(1, Scale::ANY).is_ok(), "{}", table.to_toml());
                }
                let table = case.table(boldness);
                rules_used.extend(table.constraints.iter().map(|entry| entry.rule));
                updated = updated + &markdown[copied..inside.start] + &table.to_toml();
                copied = inside.end;
            }
        }
    }
    updated + &markdown[copied..]
}

#[test]
fn every_case_gives_its_table_and_every_rule_has_a_case() {
    let mut rules_used = Vec::new();
    for (file, markdown) in case_files() {
        let updated = with_inferred_tables(&markdown, &mut rules_used);
        assert_is_current(&format!("tests/inference/{}", files::name_of(&file)), &updated);
    }
    let unused: Vec<_> = ALL_RULES.iter().filter(|rule| !rules_used.contains(rule)).collect();
    assert!(unused.is_empty(), "write a case for each of {unused:?}, or delete the rule");
}
