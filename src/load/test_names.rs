//! What a file's path says about it: an input, an answer or neither, and of which test.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Answer,
}

/// What a file's path says about it: whether it is an input or an answer, and the name of its test.
#[derive(Debug, PartialEq)]
pub struct TestFileName {
    pub side: Side,
    pub test: String,
    /// For an input: the path that its answer would have.
    pub answer_path: String,
    /// Whether nothing in the name marks it as an input, as with `01` beside `01.a`. Such a file is a test only if it
    /// has an answer or its name is a number.
    pub tentative: bool,
}

/// Each word for an input, with the word for its answer.
const INPUT_WORDS: [(&str, &str); 5] =
    [("in", "out"), ("inp", "out"), ("input", "output"), ("inputs", "outputs"), ("입력", "출력")];
const ANSWER_WORDS: [&str; 9] = ["out", "output", "outputs", "ans", "answer", "answers", "expected", "출력", "정답"];
const ANSWER_EXTENSIONS: [&str; 4] = ["a", "ok", "sol", "exp"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

fn side_of(word: &str) -> Option<(Side, &'static str)> {
    let word = word.to_lowercase();
    match INPUT_WORDS.iter().find(|(input, _)| *input == word) {
        Some((_, answer)) => Some((Side::Input, answer)),
        None => ANSWER_WORDS.contains(&word.as_str()).then_some((Side::Answer, "")),
    }
}

/// Whether some word of the name marks an input or an answer.
pub fn has_marker_word(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| side_of(word).is_some())
}

/// Whether the name says only that it is an output. Other tools write what a solution printed to such files.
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
pub fn read(relative: &str, answer_extension: &str) -> Option<TestFileName> {
    let (folders, file) = relative.rsplit_once('/').unwrap_or(("", relative));
    let (plain, txt) = match file.rsplit_once('.') {
        Some((plain, extension)) if extension.eq_ignore_ascii_case("txt") => (plain, &file[plain.len()..]),
        _ => (file, ""),
    };
    let mut folder_side = None;
    let (mut name_parts, mut answer_parts) = (Vec::new(), Vec::new());
    for folder in folders.split('/').filter(|folder| !folder.is_empty()) {
        let marker = side_of(folder);
        folder_side = marker.map(|(side, _)| side).or(folder_side);
        answer_parts.push(marker.map_or(folder, |(_, answer)| answer));
        name_parts.extend(marker.is_none().then_some(folder));
    }
    let extension = plain.rsplit_once('.').map(|(_, extension)| extension);
    // COCI numbers its tests as in `sum.in.1` and `sum.in.1a`, and others as in `sum.in1`.
    let is_test_number = |extension: &str| {
        let number = extension.trim_start_matches(char::is_alphabetic);
        let word = &extension[..extension.len() - number.len()];
        let letters = number.trim_start_matches(|c: char| c.is_ascii_digit());
        (word.is_empty() || side_of(word).is_some())
            && (letters.len() < number.len() || extension.is_empty())
            && letters.len() <= 2
            && letters.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !extension.eq_ignore_ascii_case("7z")
    };
    let is_data = !txt.is_empty() || extension.is_none_or(is_test_number);
    // In `in/no_answer.txt` the folder decides, and the word is part of the name.
    let word_counts = is_data
        && (folder_side.is_none() || plain.split(|c: char| !c.is_alphabetic()).next().and_then(side_of).is_some());
    let marked = by_extension(plain, answer_extension).or_else(|| by_word(plain).filter(|_| word_counts));
    let tentative = marked.is_none() && folder_side.is_none();
    let (side, stem, answer_name) = match (marked, folder_side) {
        (Some(marked), _) => marked,
        (None, _) if !is_data || plain.eq_ignore_ascii_case("readme") => return None,
        (None, Some(side)) => (side, plain.to_owned(), plain.to_owned()),
        (None, None) => (Side::Input, plain.to_owned(), format!("{plain}.a")),
    };
    name_parts.extend(Some(stem.as_str()).filter(|stem| !stem.is_empty()));
    let answer_name = answer_name + txt;
    answer_parts.push(&answer_name);
    let test = if name_parts.is_empty() { "test".to_owned() } else { name_parts.join("/") };
    Some(TestFileName { side, test, answer_path: answer_parts.join("/"), tentative })
}

/// Recognises a file by its extension, as in `1.in`, `1.ans` or `01.a`. Returns its side, its test's name and, for an
/// input, its answer's file name.
fn by_extension(file: &str, answer_extension: &str) -> Option<(Side, String, String)> {
    let (stem, extension) = file.rsplit_once('.')?;
    let (side, answer) = side_of(extension)
        .or_else(|| ANSWER_EXTENSIONS.contains(&extension.to_lowercase().as_str()).then_some((Side::Answer, "")))?;
    Some((side, stem.to_owned(), format!("{stem}.{}", if answer == "out" { answer_extension } else { answer })))
}

/// Like `by_extension`, but recognises a word in the name, as in `input1`, `sample_output_2` or `name.in.3`.
fn by_word(file: &str) -> Option<(Side, String, String)> {
    let words = file.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let (word, (side, answer)) = words.rev().find_map(|word| Some((word, side_of(word)?)))?;
    let start = word.as_ptr().addr() - file.as_ptr().addr();
    let (before, after) = (&file[..start], &file[start + word.len()..]);
    // `expected_output` is one marker, not two.
    let lead = before.trim_end_matches(SEPARATORS);
    let lead = if lead.eq_ignore_ascii_case("expected") { "" } else { lead };
    let tail = after.trim_start_matches(SEPARATORS);
    let joint = if lead.is_empty() || tail.is_empty() { "" } else { before[lead.len()..].get(..1).unwrap_or("-") };
    Some((side, format!("{lead}{joint}{tail}"), format!("{before}{answer}{after}")))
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
            let (first, second) = (read(input, "out").unwrap(), read(answer, "out").unwrap());
            assert_eq!((first.side, first.test.as_str(), first.answer_path.as_str()), (Side::Input, test, answer));
            assert_eq!((second.side, second.test.as_str()), (Side::Answer, test));
        }
    }

    #[test]
    fn strays_are_not_tests() {
        for stray in ["README.md", "1.out.bak", "1.in~", "input.py", "in/README.txt", "tests.lock"] {
            assert_eq!(read(stray, "out"), None, "{stray}");
        }
    }
}
