//! Keeps the C and C++ compiler warnings that often explain a wrong answer or a crash. They are saved with the build,
//! and shown only if the program then fails.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::{Result, files};
use crate::model::Language;

/// GCC and Clang both know these flags. The other warnings are on without any.
const FLAGS: [&str; 9] = [
    "-Wuninitialized",
    "-Wreturn-type",
    "-Warray-bounds",
    "-Wformat",
    "-Wparentheses",
    "-Wempty-body",
    "-Wsequence-point",
    "-Wunused-value",
    "-Waddress",
];
/// `-Wparentheses` also objects to `a && b || c` and `1 << n - 1`, which are nearly always meant.
const MATTERS_OF_STYLE: [&str; 4] = [" within ", " inside ", "'else'", "arithmetic in operand"];
const FILE_NAME: &str = "warnings.txt";
const MAX_WARNINGS: usize = 5;

/// Returns the flags to add to the language's compile command. With `-Werror`, they could cause a compile error.
pub fn flags_for(language: &Language) -> &'static [&'static str] {
    let makes_errors_of_them = language.compile.iter().any(|word| word == "-Werror");
    if language.c_headers && !makes_errors_of_them { &FLAGS } else { &[] }
}

pub fn record(folder: &Path, compiler_output: &[u8]) -> Result<()> {
    // Compiling the pattern takes a moment, and most builds print nothing.
    let warnings = if compiler_output.is_empty() { String::new() } else { telling(compiler_output) };
    if warnings.is_empty() { Ok(()) } else { files::write_with_parents(&folder.join(FILE_NAME), warnings.as_bytes()) }
}

/// Returns the warnings that were saved in a build folder, one on each line.
pub fn recorded(folder: &Path) -> Vec<u8> {
    std::fs::read(folder.join(FILE_NAME)).unwrap_or_default()
}

fn telling(compiler_output: &[u8]) -> String {
    static TELLING: LazyLock<Regex> = LazyLock::new(|| {
        let kinds = concat!(
            r"[\w-]*uninitialized|return-type|[\w-]*overflow|array-bounds|aggressive-loop-optimizations|format|",
            r"div-by-zero|division-by-zero|constant-conversion|return-local-addr|return-stack-address|",
            r"multichar|parentheses|empty-body|sequence-point|unsequenced|unused-value|unused-comparison|address|",
            r"string-compare|format-extra-args|format-insufficient-args|int-conversion|shift-count-negative|",
            r"sizeof-array-argument|incompatible-pointer-types|pointer-compare"
        );
        Regex::new(&format!(r"^(.+?):\d+:\d+: warning: .*\[-W(?:{kinds})=?\]$")).expect("the pattern is valid")
    });
    let text = String::from_utf8_lossy(compiler_output);
    let mut kept: Vec<&str> = Vec::new();
    for line in text.lines() {
        // The user's own files are in the build folder, so an absolute path is that of a library's header.
        let is_telling = TELLING.captures(line).is_some_and(|found| Path::new(&found[1]).is_relative());
        let is_a_matter_of_style = MATTERS_OF_STYLE.iter().any(|words| line.replace(['‘', '’'], "'").contains(words));
        if is_telling
            && !(is_a_matter_of_style && line.ends_with("parentheses]"))
            && !kept.contains(&line)
            && kept.len() < MAX_WARNINGS
        {
            kept.push(line);
        }
    }
    kept.join("\n")
}
