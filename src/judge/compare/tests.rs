//! Checks the streaming comparison against a simple model of its rules, and checks the descriptions of mismatches.

use std::io::Write;

use proptest::prelude::*;

use super::cursor::{BYTE_ORDER_MARK, is_space};
use super::*;
use crate::model::Tolerance;

const MODES: [CompareMode; 4] = [CompareMode::Lines, CompareMode::Tokens, CompareMode::Exact, CompareMode::Boj];

/// A reader that returns at most the given number of bytes from each call.
struct ChunkedReader<'a>(&'a [u8], usize);

impl Read for ChunkedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

fn streamed(expected: &[u8], output: &[u8], comparison: &Comparison, chunks: (usize, usize)) -> Option<MismatchKind> {
    let open = || (ChunkedReader(expected, chunks.0), ChunkedReader(output, chunks.1));
    compare(open, comparison).unwrap().map(|found| found.kind)
}

/// Applies the manual's rules to whole strings in a simple way, to check the streaming comparison against.
fn model(expected: &str, output: &str, comparison: &Comparison) -> Option<MismatchKind> {
    let space = |c: char| c.is_ascii() && is_space(c as u8);
    let without_bom = |text: &str| text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
    let tokens = |text: &str| {
        without_bom(text).split(space).filter(|token| !token.is_empty()).map(str::to_owned).collect::<Vec<_>>()
    };
    let agree = |(a, b): (&String, &String)| {
        a == b || comparison.tolerance.is_some_and(|it| numbers::within_tolerance(a.as_bytes(), b.as_bytes(), &it))
    };
    let (want, got) = (tokens(expected), tokens(output));
    if want.len() != got.len() || !want.iter().zip(&got).all(agree) {
        return Some(MismatchKind::Token);
    }
    // Replacing every token with `x` leaves only the white space to compare.
    let layout = |text: &str| regex_lite::Regex::new(r"\S+").unwrap().replace_all(&without_bom(text), "x").into_owned();
    let same_after = |change: &dyn Fn(&str) -> String| {
        let prepared = |text: &str| change(layout(text).replace('\r', "").trim_end_matches(space));
        prepared(expected) == prepared(output)
    };
    let has_bom = |text: &str| text.as_bytes().starts_with(BYTE_ORDER_MARK);
    let same = match comparison.mode {
        CompareMode::Tokens => true,
        CompareMode::UnorderedLines | CompareMode::UnorderedTokens | CompareMode::Numbers => {
            unreachable!("these have a test of their own")
        }
        CompareMode::Exact => layout(expected) == layout(output) && has_bom(expected) == has_bom(output),
        CompareMode::Lines => {
            same_after(&|text| text.split('\n').map(|line| line.trim_end_matches(space)).collect::<Vec<_>>().join("\n"))
        }
        CompareMode::Boj => {
            same_after(&|text| text.replace('\n', " ")) || same_after(&|text| text.replace(" \n", "\n"))
        }
    };
    (!same).then_some(MismatchKind::Layout)
}

/// Generates two texts that mostly agree, since unrelated ones would differ at the first token.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let tokens = ["1", "1.0", "1.05", "abcdefghijklmnopq", "가"];
    let blanks = [" ", " ", "\n", "\n", " \n", "\r\n", "\r", "\t", "", "\u{feff}"];
    let piece = || prop::sample::select([&tokens[..], &blanks[..]].concat());
    let gap = || prop::sample::select(vec![" ", "\n", " \n", "\r\n", "  ", " \r\n", "\n\n", "\n "]);
    let pair = prop_oneof![8 => piece().prop_map(|same| (same, same)), 2 => (gap(), gap()), 1 => (piece(), piece())];
    prop::collection::vec(pair, 0..12).prop_map(|pairs| pairs.into_iter().unzip())
}

proptest! {
    #![proptest_config(crate::base::fuzzing::property_config(1500))]

    #[test]
    fn ignoring_the_order_is_comparing_after_sorting(expected in "[ab \n]{0,7}", output in "[abA \r\n]{0,7}", ignores_case: bool) {
        let sorted = |text: &str, mode: CompareMode| {
            let text = if ignores_case { text.to_lowercase() } else { text.to_owned() };
            let pieces = text.split(|c: char| c == '\n' || (mode == CompareMode::UnorderedTokens && c.is_whitespace()));
            let mut items: Vec<String> = pieces.map(|item| item.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
            items.retain(|item| !item.is_empty());
            items.sort();
            items
        };
        for mode in [CompareMode::UnorderedLines, CompareMode::UnorderedTokens] {
            let comparison = Comparison { mode, ignores_case, ..Comparison::default() };
            let is_accepted = matches(expected.as_bytes(), output.as_bytes(), &comparison);
            prop_assert_eq!(is_accepted, sorted(&expected, mode) == sorted(&output, mode));
        }
    }

    #[test]
    fn the_fast_path_accepts_only_numbers_within_the_tolerance(
        stem in "-?[0-9]{0,12}\\.?[0-9]{0,9}",
        ends in ["[0-9]{0,2}[.ex]?", "[0-9]{0,2}"],
        bound in 0..14i32,
        integers: bool,
    ) {
        let [a, b] = ends.map(|end| format!("{stem}{end}"));
        let tolerance = Tolerance { integers, ..Tolerance::either(10f64.powi(-bound)) };
        let (expected, output) = (format!("{a} 1"), format!("{b}\n"));
        if let Some(lengths) = numbers::clearly_close(expected.as_bytes(), output.as_bytes(), &tolerance) {
            prop_assert_eq!(lengths, (a.len(), b.len()));
            prop_assert!(numbers::within_tolerance(a.as_bytes(), b.as_bytes(), &tolerance));
        }
    }

    #[test]
    fn streaming_agrees_with_the_model_at_every_chunk_boundary((expected, output) in similar_texts(), tolerant: bool) {
        for mode in MODES {
            let tolerance = tolerant.then_some(Tolerance { absolute: 0.1, relative: 0.0, integers: false });
            let comparison = Comparison { mode, tolerance, ..Comparison::default() };
            let wanted = model(&expected, &output, &comparison);
            for chunk in 1..=expected.len().max(output.len()) {
                for chunks in [(chunk, chunk), (chunk, usize::MAX), (usize::MAX, chunk)] {
                    let found = streamed(expected.as_bytes(), output.as_bytes(), &comparison, chunks);
                    prop_assert_eq!(found, wanted, "{:?} {:?}", mode, chunks);
                }
            }
        }
    }

    #[test]
    fn any_bytes_can_be_compared_and_described(expected: Vec<u8>, tail: Vec<u8>, cut: prop::sample::Index) {
        let output = [&expected[..cut.index(expected.len() + 1)], &tail].concat();
        let summary = summary(&expected, &output, CompareMode::Exact);
        prop_assert_eq!(summary.is_none(), expected == output);
        prop_assert!(!summary.unwrap_or_default().contains(char::is_control));
    }
}

fn summary(expected: &[u8], output: &[u8], mode: CompareMode) -> Option<String> {
    let [expected, output] = [expected, output].map(|bytes| {
        let mut file = crate::base::files::memory_file().unwrap();
        file.write_all(bytes).unwrap();
        file
    });
    let mismatch = compare_files(&expected, &output, &Comparison { mode, ..Comparison::default() }).unwrap()?;
    Some(describe(&expected, &output, mismatch).unwrap().summary)
}

#[test]
fn the_boj_rules_do_not_mix() {
    assert_eq!(summary(b"1\n2\n", b"1 2", CompareMode::Boj), None);
    assert_eq!(summary(b"1 2\n3\n", b"1 2 \r\n3 \n\n", CompareMode::Boj), None);
    assert_eq!(
        summary(b"1\n2\n3", b"1 2 \n3", CompareMode::Boj).unwrap(),
        "line 1, after token 2: expected a newline, got \" \\n\""
    );
}

#[test]
fn differences_are_placed_by_line_and_token() {
    let lines =
        |expected: &str, output: &str| summary(expected.as_bytes(), output.as_bytes(), CompareMode::Lines).unwrap();
    let many = "7 8\n".repeat(100_000);
    assert_eq!(lines(&format!("{many}1 2\n"), &format!("{many}1 3\n")), "line 100001, token 2: expected 2, got 3");
    let long = "7 ".repeat(100_000);
    assert_eq!(lines(&format!("{long}1"), &format!("{long}12")), "line 1, token 100001: expected 1, got 12");
    let huge = "7".repeat(300_000);
    assert_eq!(
        lines(&format!("{huge}1"), &format!("{huge}2")),
        "line 1, token 1, byte 300001: expected …777777771, got …777777772"
    );
    assert_eq!(lines("1\n2\n", "1\n"), "line 2, token 1: expected 2, but the output ended");
    assert_eq!(lines("1\n", ""), "line 1, token 1: expected 1, but nothing was printed");
    assert_eq!(lines("1\n", "1\n2"), "line 2, token 1: expected the end of the output, got 2");
    assert_eq!(
        summary(b"a\xfe", b"a\xff", CompareMode::Lines).unwrap(),
        "line 1, token 1: expected a\\xfe, got a\\xff"
    );
}
