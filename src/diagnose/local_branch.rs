//! Notices when code for the author's own machine may be the cause of a failure. Many templates read files or print
//! debugging output unless `ONLINE_JUDGE` is defined, as it is on Codeforces.

use crate::compile;
use crate::judge::schedule::Submission;
use crate::model::Verdict;

const MACRO: &str = "ONLINE_JUDGE";
/// The code for the author's own machine is taken to be within this many lines of the macro.
const BRANCH_LINES: usize = 6;

/// Returns advice if the source tests the macro, the profile does not define it, and the failure fits that.
pub fn hint(submission: &Submission, verdict: Verdict, printed_too_much: bool) -> Option<String> {
    let (program, profile) = (&submission.program, &submission.prepared.problem.run.profile);
    compile::language_of(program, profile).ok()?.filter(|language| !language.defines(MACRO))?;
    let lines = compile::start_of_source(program.path()?)?.code_lines();
    let is_to_blame = |&start: &usize| {
        let branch = lines[start..].iter().take(BRANCH_LINES).take_while(|line| !line.starts_with("#endif"));
        let has = |words: &[&str]| branch.clone().any(|line| words.iter().any(|word| line.contains(word)));
        match verdict {
            Verdict::Ce => has(&["#include"]),
            // Debugging output is slow even on standard error.
            Verdict::Tle | Verdict::Ole => true,
            _ => printed_too_much || has(&["open(", "File", "fstream"]),
        }
    };
    let tests_the_macro = |&index: &usize| lines[index].contains(MACRO);
    let defines_it =
        lines.iter().any(|line| line.starts_with("#define") && line.split_whitespace().nth(1) == Some(MACRO));
    let line = 1 + (0..lines.len()).filter(tests_the_macro).find(is_to_blame).filter(|_| !defines_it)?;
    let remedy = match profile.name.as_str() {
        "default" => "pass --profile codeforces, or put `profile = \"codeforces\"` in grader.toml",
        _ => "the judge may not define it either, so test for a macro of your own instead, such as LOCAL",
    };
    Some(format!(
        "{}:{line} tests {MACRO}, which the {} profile does not define for this language, so the code for your own \
         machine was used; {remedy}",
        program.name(),
        profile.name
    ))
}
