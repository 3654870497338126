//! Finds the ids and aliases of problems in a label, which is the name of a file or folder.

use std::ops::Range;

use crate::base::text;

/// One occurrence of a problem's name in a label: the problem's index and the range of bytes.
pub struct Mention {
    pub problem: usize,
    pub range: Range<usize>,
}

/// Finds the problems that are named in `label`, a file or folder name that has been through `text::fold`. `problems`
/// has each problem's id and aliases. A match inside a longer match does not count.
pub fn mentions(label: &str, problems: &[Vec<String>]) -> Vec<Mention> {
    let mut all = Vec::new();
    for (problem, names) in problems.iter().enumerate() {
        for name in names.iter().map(|name| text::fold(name)) {
            // The name is also looked for without its separators, since the name of a Java class cannot contain a dash.
            let joined = name.replace(['-', '_', ' '], "");
            let joined =
                Some(joined).filter(|joined| *joined != name && !joined.bytes().all(|byte| byte.is_ascii_digit()));
            let ranges = joined.iter().chain([&name]).flat_map(|name| whole_word_ranges(label, name));
            all.extend(ranges.map(|range| Mention { problem, range }));
        }
    }
    let ranges: Vec<Range<usize>> = all.iter().map(|found| found.range.clone()).collect();
    all.retain(|Mention { range, .. }| {
        !ranges.iter().any(|other| other != range && other.start <= range.start && range.end <= other.end)
    });
    all
}

/// A number only needs to have no digits next to it, as in `boj2342`. `_` and a space count as `-`.
fn whole_word_ranges(label: &str, name: &str) -> Vec<Range<usize>> {
    let [label, name] = [label, name].map(|text| text.replace(['_', ' '], "-"));
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let continues_word = |c: char| if is_number { c.is_ascii_digit() } else { c.is_alphanumeric() };
    let ranges = label.match_indices(&name).map(|(start, _)| start..start + name.len());
    ranges
        .filter(|range| {
            !name.is_empty()
                && !label[..range.start].ends_with(continues_word)
                && !label[range.end..].starts_with(continues_word)
        })
        .collect()
}
