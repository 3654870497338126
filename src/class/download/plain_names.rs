//! Works out which student a file belongs to, from a name such as `kim_ddr.cpp` that a person gave it.
//!
//! The `problems` arguments hold each problem's id and aliases.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::text;
use crate::load::naming;

const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// What students add to a name that they hand in again, such as `_v2` or ` (1)`. The Korean means "final", "revised".
static VERSION_SUFFIXES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:[-_ .]+(?:v\d+|final|new|old|fixed|copy|late|최종|수정)|[-_ .]*\(\d+\))+$")
        .expect("the pattern is valid")
});

/// What may precede a problem's number and is not part of the student's name, as in `kim_boj2342` and `hw1_kim`.
static PROBLEM_NUMBER_PREFIXES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(?:^|[-_ .])(?:boj|hw|problem|prob|p|q)$").expect("the pattern is valid"));

pub fn without_version_suffixes(name: &str) -> String {
    VERSION_SUFFIXES.replace(name, "").into_owned()
}

/// Whether a name such as `sum_v2` or `sum2` may be that of a later version of the file `sum`.
pub fn may_be_a_version(name: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let words =
            "final|new|fix|copy|late|last|updat|correct|revis|resub|right|real|good|work|done|edit|mod|최종|수정";
        Regex::new(&format!(r"(?i)\d|{words}")).expect("the pattern is valid")
    });
    SIGNS.is_match(name)
}

/// Splits a name of the form `STUDENT_PROBLEM` or `PROBLEM_STUDENT` into the student and the problem's index.
pub fn split_student_and_problem(stem: &str, problems: &[Vec<String>]) -> Option<(String, usize)> {
    // Only characters that keep their length are folded, so that byte offsets also hold in the original name.
    let fold_character = |c: char| match text::fold(&c.to_string()) {
        folded if folded.len() == c.len_utf8() && folded.chars().count() == 1 => folded,
        _ => c.to_string(),
    };
    let folded: String = stem.chars().map(fold_character).collect();
    let mentions = naming::mentions(&folded, problems);
    // A problem's name at the very end, after a separator, decides. Otherwise only one problem may be named.
    let names_one_problem = mentions.iter().all(|found| found.problem == mentions[0].problem);
    let at_end =
        mentions.iter().find(|found| found.range.end == stem.len() && stem[..found.range.start].ends_with(SEPARATORS));
    let last = mentions.iter().max_by_key(|found| found.range.start);
    let found = at_end.or(last.filter(|_| names_one_problem))?;
    let (before, after) = (&stem[..found.range.start], &stem[found.range.end..]);
    let before = PROBLEM_NUMBER_PREFIXES.replace(before, "");
    // Either side could be the student's name, so both are kept. Dropping one could merge two students.
    let sides = [before.trim_end_matches(SEPARATORS), after].map(without_version_suffixes);
    let sides: Vec<&str> =
        sides.iter().map(|side| side.trim_matches(SEPARATORS)).filter(|side| !side.is_empty()).collect();
    (!sides.is_empty()).then(|| (sides.join("_"), found.problem))
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(500))]

        #[test]
        fn fuzz_any_name_gives_a_student_or_none(
            start in crate::base::fuzzing::awkward_text(),
            middle in "(_|-| - |1|12_345_|_attempt_2026-03-01-12-00-59|\
                       _assignsubmission_file_|\\(1\\)|v2|sum|\\.py){0,5}",
            end in crate::base::fuzzing::awkward_text(),
        ) {
            let name = start + &middle + &end;
            let problems = [vec!["1".to_owned()], vec!["sum".to_owned(), "가".to_owned()]];
            let from_a_site = crate::class::download::sites::parse(&name, &problems).map(|entry| entry.student);
            let from_a_person = split_student_and_problem(&name, &problems).map(|(student, _)| student);
            proptest::prop_assert!([from_a_site, from_a_person].iter().flatten().all(|student| !student.is_empty()));
            proptest::prop_assert!(name.starts_with(&without_version_suffixes(&name)));
        }
    }

    #[test]
    fn a_plain_name_is_split_at_the_problem() {
        let problems = [vec!["moon-trip".to_owned(), "17485".to_owned()], vec!["2".to_owned()]];
        let split = |stem| split_student_and_problem(stem, &problems);
        for (stem, name, problem) in [
            ("홍길동_20261234_MOON_TRIP", "홍길동_20261234", 0),
            ("Ann-MoonTrip (1)", "Ann", 0),
            ("17485 İlke", "İlke", 0),
            ("kim_boj17485", "kim", 0),
            ("hw2_kim", "kim", 1),
            ("minsu_kim17485", "minsu_kim", 0),
            ("kim_final_17485", "kim", 0),
            ("week3_17485_kim_v3", "week3_kim", 0),
            ("17485_kim_final", "kim", 0),
            ("홍길동17485", "홍길동", 0),
            ("student2_moon-trip", "student2", 0),
        ] {
            assert_eq!(split(stem), Some((name.to_owned(), problem)), "{stem}");
        }
        for stem in ["moon-trip", "kim", "kim_17485_2_new"] {
            assert_eq!(split(stem), None, "{stem}");
        }
    }
}
