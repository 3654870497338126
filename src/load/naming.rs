//! Finding the ids and aliases of problems in the names of files and folders.

use std::ops::Range;

use crate::text;

/// An occurrence of a problem's name in a label: the problem's index, and the range of bytes.
pub struct Mention {
    pub problem: usize,
    pub place: Range<usize>,
}

/// Finds the problems that are named in `label`, a file or folder name that has been through `text::fold`. `problems`
/// has each problem's id and aliases. A match inside a longer match does not count.
pub fn mentions(label: &str, problems: &[Vec<String>]) -> Vec<Mention> {
    let mut all = Vec::new();
    for (problem, names) in problems.iter().enumerate() {
        for name in names.iter().map(|name| text::fold(name)) {
            // The name of a Java class has no room for a dash.
            let joined = name.replace(['-', '_', ' '], "");
            let joined =
                Some(joined).filter(|joined| *joined != name && !joined.bytes().all(|byte| byte.is_ascii_digit()));
            let places = joined.iter().chain([&name]).flat_map(|name| whole_word_places(label, name));
            all.extend(places.map(|place| Mention { problem, place }));
        }
    }
    let places: Vec<Range<usize>> = all.iter().map(|found| found.place.clone()).collect();
    all.retain(|Mention { place, .. }| {
        !places.iter().any(|other| other != place && other.start <= place.start && place.end <= other.end)
    });
    all
}

/// Finds `name` in `label` as a whole word. A number only needs to have no digits next to it, as in `boj2342`. `_` and
/// a space count as `-`.
fn whole_word_places(label: &str, name: &str) -> Vec<Range<usize>> {
    let [label, name] = [label, name].map(|text| text.replace(['_', ' '], "-"));
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let continues = |c: char| if is_number { c.is_ascii_digit() } else { c.is_alphanumeric() };
    let places = label.match_indices(&name).map(|(start, _)| start..start + name.len());
    places
        .filter(|place| {
            !name.is_empty() && !label[..place.start].ends_with(continues) && !label[place.end..].starts_with(continues)
        })
        .collect()
}
