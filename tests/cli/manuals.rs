//! The schema, the completions, the man page and the examples, against the program.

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

#[test]
fn the_schemas_are_printed() {
    let place = Place::new();
    let [problem, output] =
        ["schema", "schema output"].map(|line| serde_json::from_str::<Value>(&place.run(line, 0).0).unwrap());
    assert_eq!(problem["additionalProperties"], false);
    assert!(problem["properties"]["time_limit"]["description"].as_str().unwrap().contains("CPU time"));
    assert!(output["definitions"]["Event"].to_string().contains("test_end"));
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
