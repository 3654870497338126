//! The schema, the completions, the man page and the examples, against the program.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::*;

pub fn commands(place: &Place) -> Vec<String> {
    let help = place.run("--help", 0).0;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    listed
        .filter(|line| !line.starts_with("   "))
        .map(|line| line.split_whitespace().next().unwrap().to_owned())
        .filter(|name| name != "help")
        .collect()
}

/// The grader names every key that a table takes when it meets one that it does not know.
#[test]
fn the_schema_has_exactly_the_keys_that_are_read() {
    let place = Place::new();
    let schema: Value = serde_json::from_str(&place.run("schema", 0).0).unwrap();
    let tables = [
        ("", ""),
        ("[tolerance]", "/properties/tolerance/anyOf/1"),
        ("[files]", "/properties/files"),
        ("[input]", "/properties/input"),
        ("[[groups]]", "/properties/groups/items"),
        ("[[generate]]", "/properties/generate/items"),
        ("[[refuse]]", "/properties/refuse/items"),
        ("[solutions.a]", "/properties/solutions/additionalProperties/anyOf/1"),
        ("[validator]", "/definitions/validator/anyOf/1"),
        ("[checker]", "/definitions/referee/anyOf/1"),
    ];
    assert_eq!(schema.to_string().matches("\"properties\":").count(), tables.len());
    for (table, pointer) in tables {
        let document = place.write("problem.toml", format!("{table}\nqq = 1\n")).json("list", 2);
        let read: BTreeSet<&str> = document["diagnostics"][0]["help"]
            .as_str()
            .unwrap()
            .strip_prefix("the keys here are ")
            .unwrap()
            .split(", ")
            .collect();
        assert_eq!(
            schema.pointer(pointer).unwrap()["properties"]
                .as_object()
                .unwrap()
                .keys()
                .map(String::as_str)
                .collect::<BTreeSet<_>>(),
            read,
            "{table}"
        );
    }
    for (text, pointer) in [
        ("compare = 'q'", "/properties/compare"),
        ("checker = { program = 'problem.toml', protocol = 'q' }", "/definitions/referee/anyOf/1/properties/protocol"),
        ("[solutions]\n'problem.toml' = 'q'", "/definitions/verdict"),
    ] {
        let document = place.write("problem.toml", text).json("list", 2);
        let said =
            document["diagnostics"][0]["message"].as_str().unwrap().split("use ").last().unwrap().replace(" or ", ", ");
        let read: Vec<&str> = said.trim_start_matches("one of ").split(", ").collect();
        assert_eq!(schema.pointer(pointer).unwrap()["enum"], serde_json::json!(read));
    }
}

#[test]
fn every_command_is_in_the_man_page_the_completions_and_the_manual() {
    let place = Place::new();
    let (man, scripts) =
        (place.run("man", 0), ["bash", "zsh", "fish"].map(|shell| place.run(&format!("completions {shell}"), 0)));
    assert!(commands(&place).len() > 10);
    for command in commands(&place) {
        man.has(&format!(".SH \"GRADER {}\"", command.to_uppercase()));
        scripts.iter().for_each(|script| _ = script.has(&command));
        Said(include_str!("../../docs/reference/commands.md").to_owned()).has(&format!("| `grader {command}"));
    }
}

#[test]
fn every_example_in_the_help_is_a_valid_command_line() {
    let (place, mut count) = (Place::new(), 0);
    for command in commands(&place).into_iter().chain([String::new()]) {
        let help = place.run(&format!("{command} --help"), 0).0;
        for example in help.split("Examples:").skip(1).flat_map(|examples| examples.split("grader ").skip(1)) {
            let line = ["  ", "\n", " >", " &&"].iter().fold(example, |line, end| line.split(end).next().unwrap());
            // Every word before this flag is parsed first.
            place.run(&format!("{line} --help"), 0);
            count += 1;
        }
    }
    assert!(count > 30);
}
