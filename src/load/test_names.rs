//! Tells from a file's path whether it is an input, an answer or neither, and which test it belongs to.
//!
//! A marker is a word such as `in`, `output` or `ans` that tells inputs from answers. It may be the extension (`1.in`),
//! a word of the name (`input1.txt`) or a folder (`in/1.txt`).

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Input,
    Answer,
}

#[derive(Debug, PartialEq)]
pub struct TestFileName {
    pub kind: FileKind,
    pub test: String,
    /// For an input, the path that its answer would have.
    pub answer_path: String,
    /// Whether the path has no marker, as with `01` beside `01.a`. Such a file is an input only if it has an answer or
    /// its name is a number.
    pub is_unmarked: bool,
}

/// Each input's marker with its answer's. The Korean words here and below mean "input", "output" and "answer".
const INPUT_WORDS: [(&str, &str); 5] =
    [("in", "out"), ("inp", "out"), ("input", "output"), ("inputs", "outputs"), ("입력", "출력")];
const ANSWER_WORDS: [&str; 9] = ["out", "output", "outputs", "ans", "answer", "answers", "expected", "출력", "정답"];
const ANSWER_EXTENSIONS: [&str; 4] = ["a", "ok", "sol", "exp"];
/// The name of the test in `input.txt` and `output.txt`. Many people use those files as scratch space.
pub const UNNUMBERED: &str = "test";
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// Returns the kind of file that `word` marks, if it is a marker. For an input, it also returns the answer's marker.
fn parse_marker(word: &str) -> Option<(FileKind, &'static str)> {
    let word = word.to_lowercase();
    match INPUT_WORDS.iter().find(|(input, _)| *input == word) {
        Some((_, answer)) => Some((FileKind::Input, answer)),
        None => ANSWER_WORDS.contains(&word.as_str()).then_some((FileKind::Answer, "")),
    }
}

pub fn has_marker_word(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| parse_marker(word).is_some())
}

/// Returns whether the name marks the file as an output (`1.out`) rather than as an answer (`1.ans`). Other tools write
/// what a solution printed to such files.
pub fn may_be_an_actual_output(name: &str) -> bool {
    let words = || name.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
    let is_output = |word: &str| INPUT_WORDS.iter().any(|(_, output)| *output == word);
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
    is_output(&extension)
        || (words().any(|word| is_output(&word))
            && words().all(|word| is_output(&word) || !ANSWER_WORDS.contains(&word.as_str()))
            && !ANSWER_EXTENSIONS.contains(&extension.as_str()))
}

/// Interprets a path, or returns `None` if it is not that of a test's file. `relative` has `/` between its parts.
/// `answer_extension` is the extension of the answers to `.in` files in this folder.
pub fn parse(relative: &str, answer_extension: &str) -> Option<TestFileName> {
    let (folders, file) = relative.rsplit_once('/').unwrap_or(("", relative));
    let (base_name, txt_suffix) = match file.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => (stem, &file[stem.len()..]),
        _ => (file, ""),
    };
    // A folder that is a marker is left out of the test's name, and the answer's path has the answer's marker there.
    let mut folder_kind = None;
    let (mut name_parts, mut answer_parts) = (Vec::new(), Vec::new());
    for folder in folders.split('/').filter(|folder| !folder.is_empty()) {
        let marker = parse_marker(folder);
        folder_kind = marker.map(|(kind, _)| kind).or(folder_kind);
        answer_parts.push(marker.map_or(folder, |(_, answer)| answer));
        name_parts.extend(marker.is_none().then_some(folder));
    }
    let extension = base_name.rsplit_once('.').map(|(_, extension)| extension);
    // An extension may be a test's number. The COCI contest writes `sum.in.1` and `sum.in.1a`, and others `sum.in1`.
    let is_test_number = |extension: &str| {
        let number = extension.trim_start_matches(char::is_alphabetic);
        let word = &extension[..extension.len() - number.len()];
        let letters = number.trim_start_matches(|c: char| c.is_ascii_digit());
        (word.is_empty() || parse_marker(word).is_some())
            && (letters.len() < number.len() || extension.is_empty())
            && letters.len() <= 2
            && letters.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !extension.eq_ignore_ascii_case("7z")
    };
    let has_data_extension = !txt_suffix.is_empty() || extension.is_none_or(is_test_number);
    // In `in/no_answer.txt` the folder decides, and the word is part of the name.
    let starts_with_marker = base_name.split(|c: char| !c.is_alphabetic()).next().and_then(parse_marker).is_some();
    let may_have_marker_word = has_data_extension && (folder_kind.is_none() || starts_with_marker);
    let marked =
        by_extension(base_name, answer_extension).or_else(|| by_word(base_name).filter(|_| may_have_marker_word));
    let is_unmarked = marked.is_none() && folder_kind.is_none();
    let (kind, stem, answer_name) = match (marked, folder_kind) {
        (Some(marked), _) => marked,
        (None, _) if !has_data_extension || base_name.eq_ignore_ascii_case("readme") => return None,
        (None, Some(kind)) => (kind, base_name.to_owned(), base_name.to_owned()),
        (None, None) => (FileKind::Input, base_name.to_owned(), format!("{base_name}.a")),
    };
    name_parts.extend(Some(stem.as_str()).filter(|stem| !stem.is_empty()));
    let answer_name = answer_name + txt_suffix;
    answer_parts.push(&answer_name);
    let test = if name_parts.is_empty() { UNNUMBERED.to_owned() } else { name_parts.join("/") };
    Some(TestFileName { kind, test, answer_path: answer_parts.join("/"), is_unmarked })
}

/// Interprets a path that `parse` does not take because of its extension, such as `input_x.dat` or `2.o`. So weak a
/// sign counts only if the file turns out to have a partner.
pub fn parse_loosely(relative: &str) -> Option<(FileKind, String)> {
    let (stem, extension) = relative.rsplit_once('.')?;
    match extension.to_lowercase().as_str() {
        "i" => Some((FileKind::Input, stem.to_owned())),
        "o" | "res" => Some((FileKind::Answer, stem.to_owned())),
        _ => parse(&format!("{stem}.txt"), "out").map(|parsed| (parsed.kind, parsed.test)),
    }
}

/// Recognises a file by its extension, as in `1.in`, `1.ans` or `01.a`. Returns its kind, its test's name and, for an
/// input, its answer's file name.
fn by_extension(file: &str, answer_extension: &str) -> Option<(FileKind, String, String)> {
    let (stem, extension) = file.rsplit_once('.')?;
    let (kind, answer) = match parse_marker(extension) {
        Some(marker) => marker,
        None if ANSWER_EXTENSIONS.contains(&extension.to_lowercase().as_str()) => (FileKind::Answer, ""),
        None => return None,
    };
    Some((kind, stem.to_owned(), format!("{stem}.{}", if answer == "out" { answer_extension } else { answer })))
}

/// Works like `by_extension`, but recognises a word in the name, as in `input1`, `sample_output_2` or `name.in.3`.
fn by_word(file: &str) -> Option<(FileKind, String, String)> {
    let words = file.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let (word, (kind, answer)) = words.rev().find_map(|word| Some((word, parse_marker(word)?)))?;
    // `word` is a slice of `file`, so the difference of their addresses is its offset.
    let start = word.as_ptr().addr() - file.as_ptr().addr();
    let (before, after) = (&file[..start], &file[start + word.len()..]);
    // `expected_output` is one marker, not two.
    let prefix = before.trim_end_matches(SEPARATORS);
    let prefix = if prefix.eq_ignore_ascii_case("expected") { "" } else { prefix };
    let suffix = after.trim_start_matches(SEPARATORS);
    let separator =
        if prefix.is_empty() || suffix.is_empty() { "" } else { before[prefix.len()..].get(..1).unwrap_or("-") };
    Some((kind, format!("{prefix}{separator}{suffix}"), format!("{before}{answer}{after}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_pairs_its_input_with_its_answer() {
        for (input, answer, test) in [
            ("1.in", "1.out", "1"),
            ("big/input.in", "big/input.out", "big/input"),
            ("예제 1.IN", "예제 1.out", "예제 1"),
            ("1.in.txt", "1.out.txt", "1"),
            ("in/7.txt", "out/7.txt", "7"),
            ("in/no_answer.txt", "out/no_answer.txt", "no_answer"),
            ("in/7.in", "out/7.out", "7"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("input1.txt", "output1.txt", "1"),
            ("sample_input_2.txt", "sample_output_2.txt", "sample_2"),
            ("3/input.txt", "3/output.txt", "3"),
            ("input.txt", "output.txt", "test"),
            ("sum.in.4", "sum.out.4", "sum.4"),
            ("sum.in.1b", "sum.out.1b", "sum.1b"),
            ("sum.in2", "sum.out2", "sum.2"),
            ("TEST01/SUM.INP", "TEST01/SUM.out", "TEST01/SUM"),
            ("01", "01.a", "01"),
        ] {
            let (first, second) = (parse(input, "out").unwrap(), parse(answer, "out").unwrap());
            assert_eq!((first.kind, first.test.as_str(), first.answer_path.as_str()), (FileKind::Input, test, answer));
            assert_eq!((second.kind, second.test.as_str()), (FileKind::Answer, test));
        }
    }

    #[test]
    fn unrelated_files_are_not_tests() {
        for stray in ["README.md", "1.out.bak", "1.in~", "input.py", "in/README.txt", "tests.lock"] {
            assert_eq!(parse(stray, "out"), None, "{stray}");
        }
    }
}
