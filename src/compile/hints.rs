//! Adds hints to compile errors that the compiler explains badly.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::build::Builder;
use super::sources::Sources;
use crate::base::{Result, files, text};

/// Each standard that is tried after a compile error costs a whole build, and the oldest are the likeliest to differ.
const OLDER_STANDARDS_TRIED: usize = 2;

/// Looks for a stray character from copying and pasting. It would be harmless in a comment, so only the lines that the
/// compiler's message mentions count.
pub fn pasted_character(source: &[u8], compiler_output: &str) -> Option<String> {
    let is_mentioned = |line: usize| {
        [format!(":{line}:"), format!(":{line}\n"), format!("line {line}\n"), format!("line {line})")]
            .iter()
            .any(|mention| compiler_output.contains(mention))
    };
    String::from_utf8_lossy(source).lines().zip(1..).find_map(|(text, line)| {
        // Anything after `//` is assumed to be a comment.
        let character = text.split("//").next().unwrap_or(text).chars().find_map(text::pasted_character)?;
        is_mentioned(line)
            .then(|| format!("line {line} has {character}, which often comes with pasted code: retype it"))
    })
}

/// Returns advice about a header, a function or a crate that the compiler cannot find.
pub fn missing_library(source: &Path, sources: &Sources, compiler_output: &str) -> Option<String> {
    static MISSING_HEADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"fatal error: '?([^\n']+?)(?:: No such file|' file not found)").expect("the pattern is valid")
    });
    if let Some(header) = MISSING_HEADER.captures(compiler_output).map(|found| found[1].to_owned()) {
        return Some(match files::find_ignoring_case(files::parent(source), &header) {
            Some(found) if found != files::absolute(&files::parent(source).join(&header)) => {
                let found = files::display_path(&found);
                format!("here a header's name needs the letter case of {found}, and / between folders")
            }
            Some(_) => format!(
                "a header beside the source is found by `#include \"{header}\"`; for <{header}>, name its folder in \
                 `include` in grader.toml"
            ),
            None => format!("name the folder that holds {header} in `include` in grader.toml"),
        });
    } else if ["undefined reference to", "Undefined symbols "].iter().any(|text| compiler_output.contains(text))
        && !compiler_output.contains("undefined reference to `main'")
    {
        let hint = "if another source file defines this, put that file beside this one, in the same language, or \
                    beside its header and with the header's name";
        return Some(hint.to_owned());
    }
    if compiler_output.contains("environment variable `CARGO_") {
        let hint = "a source is built in a folder of its own, and of Cargo's variables it gets only CARGO_PKG_NAME and \
                    CARGO_PKG_VERSION: give `include_str!` a path that starts from the source";
        return Some(hint.to_owned());
    }
    let lacks_a_crate = ["error[E0432]", "error[E0463]"].iter().any(|code| compiler_output.contains(code));
    (lacks_a_crate && sources.standard.is_none()).then(|| {
        "a Rust source gets other crates only as a program of a Cargo project, such as src/bin/a.rs".to_owned()
    })
}

/// Whether the first error is a typo that no standard accepts, so that trying older ones would only waste time.
fn is_a_typing_mistake(compiler_output: &str) -> bool {
    static TYPO: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"error: (?:expected [‘'][;,)}\]]|stray |missing terminating |[‘'](\w+)[’'] (?:was not declared|undeclared))";
        Regex::new(pattern).expect("the pattern is valid")
    });
    // Newer standards have removed these names, so an undeclared one is not a typo.
    const REMOVED_NAMES: [&str; 8] =
        ["gets", "random_shuffle", "auto_ptr", "bind1st", "bind2nd", "ptr_fun", "mem_fun", "unary_function"];
    let first_error = compiler_output.lines().find(|line| line.contains("error")).unwrap_or_default();
    TYPO.captures(first_error)
        .is_some_and(|typo| typo.get(1).is_none_or(|name| !REMOVED_NAMES.contains(&name.as_str())))
}

impl Builder<'_> {
    /// Returns a hint that names the standard or edition of a failed build, and an older one that works, if any.
    pub fn standard_hint(&mut self, sources: &Sources, compiler_output: &str) -> Result<Option<String>> {
        let (toolchain, language) = (self.toolchain, &self.toolchain.language);
        let describe = |standard: &str| match standard.parse::<u16>() {
            Ok(_) => format!("edition {standard}"),
            Err(_) => standard.to_owned(),
        };
        if !toolchain.needs_standard() {
            return Ok(toolchain.fixed_standard().map(|standard| format!("it was compiled as {}", describe(standard))));
        } else if let Some(standard) = &sources.standard {
            return Ok(Some(format!("it was compiled as {}, as Cargo would for this Cargo.toml", describe(standard))));
        }
        let used = self.standard_for(sources)?;
        let older: Vec<&String> = language.standards.iter().skip_while(|known| **known != used).skip(1).collect();
        let tried = if is_a_typing_mistake(compiler_output) { 0 } else { OLDER_STANDARDS_TRIED };
        for &standard in &older[older.len().saturating_sub(tried)..] {
            let sources = Sources { standard: Some(standard.clone()), ..sources.clone() };
            if self.build_sources(&sources, "").is_ok() {
                return Ok(Some(format!(
                    "it was compiled as {}, and it builds as {}: to use that, put `standards = [\"{standard}\"]` under \
                     [languages.{}] in grader.toml",
                    describe(&used),
                    describe(standard),
                    language.name
                )));
            }
        }
        self.cancel.check()?;
        Ok(Some(format!("it was compiled as {}", describe(&used))))
    }
}
