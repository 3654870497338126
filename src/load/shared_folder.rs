//! Picks a source's tests from a folder that several problems share, such as one with `A.py`, `B.py`, `A_1.in` and
//! `B_1.in`. A test's owner is the source or the problem letter that the test is named after.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::{Diagnostic, Diagnostics, files, platform, text};
use crate::model::Problem;

/// The grader saves a test for one source under that source's name and one of these.
const SAVED_TESTS: [&str; 3] = ["_added-", "_stress-", "_unanswered-"];

/// The words in a source's name that say what kind of program it is, and not what it is for.
const GENERIC_WORDS: &str = "sol solution solve main code program my mine new old final v test tmp temp template \
    right wrong good bad correct accepted ok ac wa tle slow fast brute bruteforce naive ref reference \
    gen generator generate check checker interact interactor validator";

/// Removes the tests that are named after a source other than `source`, since they belong to another problem. If the
/// folder is shared, new tests will be named after this source.
pub fn keep_own_tests(source: &Path, problem: &mut Problem, diagnostics: &Diagnostics) {
    let stem = text::fold(&files::stem_of(source));
    let mut sources = files::children(files::parent(source));
    sources.retain(|file| problem.run.profile.language_of(file).is_some());
    let mut stems: Vec<String> = sources.iter().map(|file| text::fold(&files::stem_of(file))).collect();
    stems.push(stem.clone());
    let names: Vec<String> = problem.tests.iter().map(|test| name_within_its_folder(&test.name)).collect();
    // What was saved for one source is no evidence about the rest, or saving it could change another's tests.
    let others: Vec<String> = names.iter().filter(|name| saved_for(name).is_none()).cloned().collect();
    let owners = owners_of_tests(&others, &stem, &stems);
    let distinct_owners: BTreeSet<&String> = owners.iter().flatten().collect();

    // `A_slow.py` and `A2.py` are other attempts at the problem of `A.py`.
    let may_own = |owner: &str| stem == owner || is_named_after(&stem, owner) || number_in(&stem) == Some(owner);
    let this_owner = distinct_owners.iter().copied().filter(|owner| may_own(owner)).max_by_key(|owner| owner.len());
    let is_a_contest =
        problem_letter(&stem).is_some() && distinct_owners.iter().any(|owner| problem_letter(owner).is_some());
    // Tests may also be named after their generators. So if none is named after this source, tests are removed only
    // where the folder clearly holds several problems.
    let several_sources_own_all_tests = distinct_owners.len() > 1 && !owners.contains(&None);
    let subject = subject_of(&stem);
    let is_shared =
        (this_owner.is_some() && identifies_a_problem(&stem)) || is_a_contest || several_sources_own_all_tests;
    // `A_Watermelon.py` and `A_Theatre_Square.py` are from different contests, but `a_dp.py` beside `a.py` is not.
    let has_no_title = stem.split(['_', '-']).skip(1).all(is_a_generic_word);
    let own_letter = problem_letter(&stem).filter(|letter| has_no_title || stems.iter().any(|it| it == letter));
    let is_unrelated = |other: &String| subject_of(other).zip(subject.as_ref()).is_some_and(|(a, b)| a != *b);
    let has_a_folder = |other: &PathBuf| other != source && other.with_extension("").is_dir();
    let others_have_tests = is_shared && distinct_owners.iter().any(|owner| Some(*owner) != this_owner);
    // The first source in a folder is alone only until the next one is written.
    let may_become_shared = stems.iter().any(|it| identifies_a_problem(it)) && !owners.contains(&None);
    if others_have_tests || may_become_shared || stems.iter().any(is_unrelated) || sources.iter().any(has_a_folder) {
        let owner = this_owner.map(String::as_str).or(own_letter).unwrap_or(&stem);
        let as_spelled = files::stem_of(source).get(..owner.len()).map(str::to_owned);
        let as_spelled = as_spelled.filter(|start| text::fold(start) == owner);
        problem.data.new_test_prefix = format!("{}_", as_spelled.as_deref().unwrap_or(owner));
    }

    // `A_2` belongs to `A_Watermelon.py`, unless there is an `A.py`.
    let owns = |owner: &str| {
        this_owner.is_some_and(|this| this == owner)
            || owner == stem
            || (may_own(owner) && !stems.iter().any(|it| it == owner))
    };
    // `milk_slow.py` is an attempt at the problem of `milk.py`, but `milk2.py` need not be.
    let is_an_attempt_at = |owner: &str| may_own(owner) && subject == subject_of(owner);
    // What was saved for `two_sum.py` is not for `two_sum_ii.py`, even after the first is gone.
    let owns_saved = |owner: &str| match this_owner {
        Some(this) => this == owner || (owns(owner) && is_an_attempt_at(owner)),
        None => is_an_attempt_at(owner),
    };
    let (mut left_out, mut lender) = (Vec::new(), this_owner.filter(|_| is_shared).cloned());
    let mut owners = owners.iter();
    for (test, name) in std::mem::take(&mut problem.tests).into_iter().zip(&names) {
        let is_anothers = match saved_for(name) {
            Some(owner) if owner == stem || owns_saved(owner) => {
                lender = lender.or((owner != stem).then(|| owner.to_owned()));
                false
            }
            Some(_) => true,
            None => owners.next().and_then(Option::as_ref).is_some_and(|owner| is_shared && !owns(owner)),
        };
        if is_anothers { left_out.push(test.name) } else { problem.tests.push(test) }
    }
    if !left_out.is_empty() {
        let (name, tests) = (files::name_of(source), text::list(left_out));
        let message = format!("{name} is not judged on the tests that are named after other problems: {tests}");
        let help = format!("pass -p {} to use all of them", platform::quote(&files::display_path(&problem.folder)));
        diagnostics.push(Diagnostic::note(message).in_file(&problem.folder).help(help));
    }
    problem.data.borrowed_from = lender.filter(|owner| *owner != stem);
    // Contests have problems such as C2, so a number alone is weak evidence of another attempt.
    let only_adds_a_number = |owner: &&String| stem.trim_end_matches(|c: char| c.is_ascii_digit()) == *owner;
    if let Some(owner) = problem.data.borrowed_from.as_ref().filter(only_adds_a_number) {
        let message = format!("{} is taken for another attempt at {owner}, and gets its tests", files::name_of(source));
        let help = format!("if it is for another problem, give it a test, such as {}_1.in", files::stem_of(source));
        diagnostics.push(Diagnostic::note(message).help(help));
    }
}

/// Returns a test's name in lower case, and without a folder such as `hidden/`.
fn name_within_its_folder(test: &str) -> String {
    let inside = test.split_once('/').filter(|(folder, _)| super::other_tests::is_named_for_tests(folder.as_ref()));
    text::fold(inside.map_or(test, |(_, name)| name))
}

/// Returns the part of a source's name that says which problem it solves, as `two sum` in `two_sum_v2`, or `300 a` in
/// `abc300_a_dp`. Names such as `sol2` and `brute` have none.
fn subject_of(stem: &str) -> Option<String> {
    let words_of = |text: &str| -> Vec<String> {
        let words =
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !is_a_generic_word(word));
        words.map(str::to_owned).collect()
    };
    let words = match (problem_letter(stem), number_in(stem)) {
        (Some(letter), _) => vec![letter.to_owned()],
        (_, Some(number)) => {
            let next = words_of(stem.split_once(number)?.1).into_iter().next();
            [number.to_owned()].into_iter().chain(next.filter(|word| problem_letter(word).is_some())).collect()
        }
        // The number in `sol_2` counts attempts.
        _ if stem.starts_with(char::is_alphabetic) && !words_of(stem).concat().contains(char::is_alphabetic) => vec![],
        _ => words_of(stem),
    };
    (!words.is_empty()).then(|| words.join(" "))
}

fn identifies_a_problem(stem: &str) -> bool {
    subject_of(stem).is_some() && !is_a_test_number(stem)
}

pub fn is_a_generic_word(word: &str) -> bool {
    GENERIC_WORDS.split(' ').any(|it| it == word.trim_end_matches(|c: char| c.is_ascii_digit()))
}

fn saved_for(test: &str) -> Option<&str> {
    SAVED_TESTS.iter().find_map(|word| Some(test.split_once(word)?.0))
}

/// `stems` are those of all the sources.
fn owners_of_tests(names: &[String], own_stem: &str, stems: &[String]) -> Vec<Option<String>> {
    let has_a_source = |letter: &str| stems.iter().any(|stem| problem_letter(stem) == Some(letter));
    let tests_start_with_problem_letters = problem_letter(own_stem).is_some()
        && names.iter().filter_map(|name| letter_before_a_separator(name)).any(has_a_source);
    let owner_of = |test: &String| -> Option<String> {
        // Beside `A1.in`, `A2.in` is the second test of `A.py`, even if there is an `A2.py`.
        let series = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
        let is_in_a_series = || names.iter().any(|name| series(name) == series(test) && !stems.contains(name));
        let candidates = stems.iter().filter(|stem| is_named_after(test, stem));
        let by_source = candidates.max_by_key(|&stem| (stem != test || !is_in_a_series(), stem.len()));
        let by_number = stems.iter().filter_map(|stem| number_in(stem)).find(|number| is_named_after(test, number));
        // The source of a contest's next problem may not have been written yet.
        let by_letter = letter_before_a_separator(test).filter(|_| tests_start_with_problem_letters);
        by_source.map(String::as_str).or(by_number).or(by_letter).map(str::to_owned)
    };
    names.iter().map(owner_of).collect()
}

/// Returns whether `name` is `stem`, or is `stem` followed by a separator or a number.
pub fn is_named_after(name: &str, stem: &str) -> bool {
    let Some(rest) = name.strip_prefix(stem).filter(|_| !stem.is_empty()) else { return false };
    let is_digit = |c: char| c.is_ascii_digit();
    (rest.is_empty() && !is_a_test_number(stem))
        || rest.starts_with(['_', '-', '.', ' ', '/'])
        || (rest.starts_with(is_digit) && !stem.ends_with(is_digit))
}

/// A test called `1` or `02` is numbered, and not named after a source of that name.
fn is_a_test_number(name: &str) -> bool {
    name.parse::<u32>().is_ok_and(|number| number < 100)
}

/// Returns the number of a problem or a contest, as in `boj_1000`.
fn number_in(stem: &str) -> Option<&str> {
    stem.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() >= 3)
}

/// Returns the first word of a name, if it is a contest's problem letter such as `a` or `e2`.
fn problem_letter(name: &str) -> Option<&str> {
    let word = name.split(['_', '-', '/']).next()?;
    matches!(word.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9']).then_some(word)
}

fn letter_before_a_separator(name: &str) -> Option<&str> {
    problem_letter(name).filter(|letter| letter.len() < name.len())
}
