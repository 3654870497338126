//! One folder with the sources and the tests of several problems, as in `A.py`, `B.py`, `A_1.in` and `B_1.in`.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::Problem;
use crate::{files, text};

/// Removes the tests that are named after a source other than `source`, since they belong to another problem.
pub fn keep_tests_of(source: &Path, problem: &mut Problem, diagnostics: &Diagnostics) {
    let is_source = |file: &std::path::PathBuf| problem.profile.language_of(file).is_some();
    let (stem, beside) = (text::fold(&files::stem_of(source)), files::children(files::parent(source)));
    let mut stems: Vec<String> =
        beside.into_iter().filter(is_source).map(|it| text::fold(&files::stem_of(&it))).collect();
    stems.push(stem.clone());
    let names: Vec<String> = problem.tests.iter().map(|test| text::fold(&test.name)).collect();
    let own_letter = problem_letter(&stem);
    let is_a_sources_letter = |letter: &str| stems.iter().any(|stem| problem_letter(stem) == Some(letter));
    let has_lettered_tests = own_letter.is_some()
        && names.iter().filter_map(|name| letter_before_a_separator(name)).any(is_a_sources_letter);
    let owner_of = |test: &String| -> Option<String> {
        let by_source = stems.iter().filter(|stem| is_named_after(test, stem)).max_by_key(|stem| stem.len());
        // The source of a contest's next problem may not have been written yet.
        by_source.cloned().or(letter_before_a_separator(test).filter(|_| has_lettered_tests).map(str::to_owned))
    };
    let owners: Vec<Option<String>> = names.iter().map(owner_of).collect();
    let mut distinct: Vec<&String> = owners.iter().flatten().collect();
    distinct.sort();
    distinct.dedup();
    // `A_slow.py` and `A2.py` are other attempts at the problem of `A.py`.
    let own = distinct.iter().copied().filter(|owner| is_named_after(&stem, owner)).max_by_key(|owner| owner.len());
    let is_a_contest = own_letter.is_some() && distinct.iter().any(|owner| problem_letter(owner).is_some());
    // Tests may also be named after their generators. So if none is named after this source, tests are removed only
    // where the folder clearly holds several problems.
    let are_all_anothers = distinct.len() > 1 && !owners.contains(&None);
    if own.is_none() && !is_a_contest && !are_all_anothers {
        return;
    }

    let use_all = format!("pass -p {} to use all of them", shell_words::quote(&files::shown(&problem.folder)));
    let mut owners = owners.iter();
    let is_anothers = |_: &mut _| owners.next().is_some_and(|owner| owner.is_some() && owner.as_ref() != own);
    let left_out: Vec<String> = problem.tests.extract_if(.., is_anothers).map(|test| test.name).collect();
    if !left_out.is_empty() {
        let message = format!(
            "{} is not judged on the tests that bear another name: {}",
            files::name_of(source),
            text::list(left_out)
        );
        diagnostics.push(Diagnostic::note(message).in_file(&problem.folder).help(use_all));
    }
}

/// Whether `name` is `stem`, or goes on from it with a separator or a number.
fn is_named_after(name: &str, stem: &str) -> bool {
    let Some(rest) = name.strip_prefix(stem).filter(|_| !stem.is_empty()) else { return false };
    let is_digit = |c: char| c.is_ascii_digit();
    // A test called `1` or `2` is numbered, and not named after `1.py`.
    (rest.is_empty() && !stem.chars().all(is_digit))
        || rest.starts_with(['_', '-', '.', ' ', '/'])
        || (rest.starts_with(is_digit) && !stem.ends_with(is_digit))
}

/// The first word of a name, if that is a letter as in `a` or `e2`.
fn problem_letter(name: &str) -> Option<&str> {
    let word = name.split(['_', '-', '/']).next()?;
    matches!(word.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9']).then_some(word)
}

fn letter_before_a_separator(name: &str) -> Option<&str> {
    problem_letter(name).filter(|letter| letter.len() < name.len())
}
