//! Finds the problems of a contest, which lie side by side in one folder, its root. Each is known by its letter, such
//! as `c` or `e2`, which is the name of its folder or the start of its title, as in "C. Two Sums".

use std::path::{Path, PathBuf};

use super::toml_file::{METADATA_LIMIT, read_text};
use super::{problem_toml, problems_folder_in};
use crate::base::{files, text};

/// Returns true for `a` or `e2`, and for `ex`, which AtCoder has used for a last problem.
pub fn is_a_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9'] | b"ex")
}

/// Reads the letter in "C. Title", "C - Title" or "Problem C - Title", and returns it in lower case.
pub fn letter_in_title(title: &str) -> Option<String> {
    let title = title.strip_prefix("Problem ").unwrap_or(title);
    let (letter, rest) = title.split_once(['.', '-', ':'])?;
    let letter = letter.trim().to_lowercase();
    // The space tells a letter from the start of a title such as "K-th Number".
    (is_a_letter(&letter) && rest.starts_with(' ')).then_some(letter)
}

/// Returns the letter that a source is named after, as `c.cpp` and `C_slow.py` are.
pub fn letter_of_source(source: &Path) -> Option<String> {
    let stem = text::fold(&files::stem_of(source));
    stem.split(['_', '-', '.', ' ']).next().filter(|word| is_a_letter(word)).map(str::to_owned)
}

/// Lists the problems directly inside a contest's root, or inside its `problems/`.
pub fn problem_folders(root: &Path) -> Vec<PathBuf> {
    let is_a_problem = |folder: &PathBuf| {
        folder.join(problem_toml::FILE_NAME).is_file()
            || (is_a_letter(&text::fold(&files::name_of(folder))) && folder.is_dir())
    };
    let folder = problems_folder_in(root).unwrap_or_else(|| root.to_owned());
    files::children(&folder).into_iter().filter(is_a_problem).collect()
}

/// There are several if `root` holds more than one contest.
pub fn folders_with_letter(root: &Path, letter: &str) -> Vec<PathBuf> {
    let title_of = |folder: &Path| {
        let table: toml::Table = read_text(&folder.join(problem_toml::FILE_NAME), METADATA_LIMIT).ok()?.parse().ok()?;
        Some(table.get("title")?.as_str()?.to_owned())
    };
    let has_letter = |folder: &PathBuf| {
        let name = text::fold(&files::name_of(folder));
        // Looking at the name first saves reading every problem of a large collection.
        let may_have_it = name.trim_start_matches("problem-").starts_with(letter);
        name == letter
            || (may_have_it && title_of(folder).and_then(|it| letter_in_title(&it)).is_some_and(|it| it == letter))
    };
    if is_a_letter(letter) { problem_folders(root).into_iter().filter(has_letter).collect() } else { Vec::new() }
}

/// Returns the absolute path of a source that the user has named. At a contest's root, `c.cpp` also stands for the file
/// of that name in the folder of problem C.
pub fn locate(file: &Path) -> PathBuf {
    let is_a_missing_name = file.components().count() == 1 && file.symlink_metadata().is_err();
    let letter = letter_of_source(file).filter(|_| is_a_missing_name);
    let folders = letter.map(|letter| folders_with_letter(files::working_folder(), &letter)).unwrap_or_default();
    let found: Vec<PathBuf> =
        folders.iter().filter_map(|folder| files::find_ignoring_case(folder, &file.to_string_lossy())).collect();
    <[PathBuf; 1]>::try_from(found).map_or_else(|_| files::absolute(file), |[only]| only)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_letter_is_told_from_the_start_of_a_title() {
        let titles = [
            "A. String Task",
            "E2. Hard",
            "Ex - Dice",
            "Problem B - Oktalni",
            "A Simple Task",
            "K-th Number",
            "123. Sum",
        ];
        let letters = titles.map(|title| super::letter_in_title(title).unwrap_or_default());
        assert_eq!(letters, ["a", "e2", "ex", "b", "", "", ""]);
    }
}
