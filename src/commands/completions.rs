//! `grader completions` prints a shell's completion script.

use super::cli::{Console, ExitStatus};
use crate::base::Result;

pub const EXAMPLES: &str = "\
Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions zsh > ~/.zfunc/_grader
  grader completions fish > ~/.config/fish/completions/grader.fish";

pub fn execute(mut grader: clap::Command, shell: clap_complete::Shell, console: &Console<'_>) -> Result<ExitStatus> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grader, "grader", &mut script);
    console.show_text(&String::from_utf8_lossy(&script));
    Ok(ExitStatus::AsExpected)
}
