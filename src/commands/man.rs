//! `grader man` prints the man page, in the roff markup that `man` reads.

use std::io;

use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::cli::{Console, ExitStatus};
use crate::base::Result;

pub fn execute(grader: clap::Command, console: &Console<'_>) -> Result<ExitStatus> {
    console.show_text(&man_page(grader));
    Ok(ExitStatus::AsExpected)
}

fn man_page(grader: clap::Command) -> String {
    let root = grader.disable_help_subcommand(true);
    // Building adds what clap generates itself, such as `--help`. The commands are taken from the unbuilt `root`, so
    // that their sections do not repeat the global options.
    let mut built = root.clone();
    built.build();
    let rendered = |command: &clap::Command, render: fn(&Man, &mut dyn io::Write) -> io::Result<()>| {
        let mut text = Vec::new();
        render(&Man::new(command.clone()), &mut text).expect("memory can be written");
        String::from_utf8_lossy(&text).into_owned()
    };
    let examples = |command: &clap::Command| {
        let mut roff = Roff::new();
        // In roff, `PP` starts a paragraph, and the lines between `nf` and `fi` keep their layout.
        roff.control("PP", []).control("nf", []);
        let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        text.lines().for_each(|line| _ = roff.text([roman(line)]));
        roff.control("fi", []).to_roff()
    };
    let opening =
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_description_section];
    let mut page = opening.map(|render| rendered(&built, render)).concat()
        + &examples(&root)
        + &rendered(&built, Man::render_options_section);
    for command in root.get_subcommands() {
        let name = command.get_name();
        let mut subcommand = command.clone().bin_name(format!("grader {name}")).disable_help_flag(true);
        subcommand.build();
        page += &format!(".SH \"GRADER {}\"\n", name.to_uppercase());
        let parts = [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section]
            .map(|render| rendered(&subcommand, render));
        // Each part starts with a section heading (`.SH`), which becomes a paragraph break in this command's section.
        for line in parts.concat().lines() {
            page.extend([if line.starts_with(".SH") { ".PP" } else { line }, "\n"]);
        }
        page += &examples(command);
    }
    page
}
