//! Orders, matches and lists names.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Makes names equal if they differ only in letter case, Unicode composition or character width.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfkc().collect::<String>().to_lowercase() }
}

/// Whether any part of the test's path starts with the word `sample` or its Korean equivalent, `예제`. It must be a whole
/// word, or `sampled_large` would be published.
pub fn is_sample(test_name: &str) -> bool {
    let is_a_sample = |part: &str| {
        let (word, rest) = part.split_at_checked(6)?;
        let rest = rest.strip_prefix(['s', 'S']).filter(|rest| !rest.starts_with(char::is_lowercase)).unwrap_or(rest);
        // A capital starts a new word in `sampleA`, but not in `SAMPLED`.
        let goes_on = rest.starts_with(|c: char| c.is_alphabetic() && !(c.is_uppercase() && word.ends_with('e')));
        ((word.eq_ignore_ascii_case("sample") || word == "예제") && !goes_on).then_some(())
    };
    test_name.split('/').any(|part| is_a_sample(part).is_some())
}

/// Only the first part of the name counts, so that `secret/sample_big` stays hidden.
pub fn is_shown_to_students(test_name: &str) -> bool {
    test_name.split('/').next().is_some_and(is_sample)
}

pub fn test_order(a: &str, b: &str) -> Ordering {
    is_sample(b).cmp(&is_sample(a)).then_with(|| natural_order(a, b))
}

/// Orders numbers by value, so `2` comes before `10`, and ignores ASCII case. Only identical names compare equal.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    sort_keys(a).cmp(sort_keys(b)).then_with(|| a.cmp(b))
}

/// Splits a name into keys to compare in order. A run of digits sorts where the character `0` would, and then by its
/// value. Any other byte sorts as its lower-case form.
fn sort_keys(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
        if !piece[0].is_ascii_digit() {
            return (piece[0].to_ascii_lowercase(), 0, &piece[..0]);
        }
        let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
        (b'0', digits.len(), digits)
    })
}

/// Compiles a pattern for test names, in which `*` also matches `/`.
pub fn glob(pattern: &str) -> Result<globset::GlobMatcher, String> {
    let glob = globset::Glob::new(&super::decode_name(pattern.as_bytes()));
    glob.map(|glob| glob.compile_matcher())
        .map_err(|error| format!("`{pattern}` is not a valid pattern: {}", error.kind()))
}

/// Returns the candidate most similar to what was typed, if one is close enough for a "did you mean".
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = fold(typed).chars().take(100).collect();
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(&typed, &fold(candidate)), candidate));
    scored.filter(|&(score, _)| score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Returns the first `{name}` in a template that is not among the known ones. `${name}` is left to shells.
pub fn unknown_placeholder<'a>(template: &'a str, known: &[&str]) -> Option<&'a str> {
    let braces = template.match_indices('{').filter(|&(at, _)| !template[..at].ends_with('$'));
    let mut names = braces.filter_map(|(at, _)| Some(template[at + 1..].split_once('}')?.0));
    names.find(|name| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') && !known.contains(name)
    })
}

/// Formats a number with its noun, as in `1 test` or `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Joins the first few names with commas, and says how many more there are.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(12).map(|name| name.as_ref().to_owned()).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn samples_come_first_and_numbers_sort_by_value() {
        let mut names = ["10", "b", "2", "sample-10", "A", "02", "Sample-2", "x/sample/1"];
        names.sort_by(|a, b| test_order(a, b));
        assert_eq!(names, ["Sample-2", "sample-10", "x/sample/1", "02", "2", "10", "A", "b"]);
    }

    #[test]
    fn sample_must_be_a_whole_word() {
        for name in ["sample", "sample1", "Sample_2", "samples/1", "SAMPLES/1", "sampleA", "예제 1", "예제2"] {
            assert!(is_sample(name), "{name}");
        }
        for name in ["sampled_large", "sampler/1", "SAMPLED", "samplesize", "resample", "예제아님"] {
            assert!(!is_sample(name), "{name}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(500))]

        #[test]
        fn test_order_is_total(mut names in prop::collection::vec("(sample)?[0019aA/.가-]{0,4}", 12)) {
            names.sort_by(|a, b| test_order(a, b));
            for (index, a) in names.iter().enumerate() {
                for b in &names[index..] {
                    prop_assert_eq!(test_order(a, b), if a == b { Ordering::Equal } else { Ordering::Less });
                    prop_assert_eq!(test_order(b, a), test_order(a, b).reverse());
                }
            }
        }
    }
}
