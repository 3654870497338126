//! The commands in the README and the guides print what those pages show.
//!
//! A fenced block with `file=PATH` after its language is written to that file. In a `console` block, each line that
//! starts with `$ ` is run, and the lines below it must be among those that it prints, in that order.

use std::process::Command;

use crate::support::*;

fn follow(page: &str) {
    let Some(place) = (has("python3") && has_sandbox()).then(Place::new) else { return };
    let (mut folder, mut commands_run) = (String::new(), 0);
    for block in page.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = info.split_once("file=") {
            place.write(&format!("{folder}{}", file.trim()), format!("{body}\n"));
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(inner) = line.strip_prefix("cd ") {
                folder += &format!("{inner}/");
                continue;
            }
            let printed = without_measurements(&run_in_shell(&place, &folder, line));
            let mut rest = printed.lines().map(str::trim);
            for wanted in without_measurements(shown).lines().map(str::trim).filter(|line| !["", "…"].contains(line))
            {
                assert!(rest.any(|line| line == wanted), "`{line}` did not print {wanted:?}:\n{printed}");
            }
            commands_run += 1;
        }
    }
    assert!(commands_run > 0);
}

fn run_in_shell(place: &Place, folder: &str, line: &str) -> String {
    let path = std::env::var_os("PATH").unwrap();
    let path = [binary().parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&path));
    let mut shell = Command::new("sh");
    shell.args(["-c", "exec 2>&1; eval \"$0\"", line]).current_dir(place.path(folder));
    shell.envs(place.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
    String::from_utf8(shell.env("PATH", std::env::join_paths(path).unwrap()).output().unwrap().stdout).unwrap()
}

#[test]
fn readme() {
    follow(include_str!("../../README.md"));
}

#[test]
fn solving() {
    follow(include_str!("../../docs/guides/solving.md"));
}

#[test]
fn contest() {
    follow(include_str!("../../docs/guides/contest.md"));
}

#[test]
fn setting() {
    follow(include_str!("../../docs/guides/setting.md"));
}

#[test]
fn teaching() {
    follow(include_str!("../../docs/guides/teaching.md"));
}
