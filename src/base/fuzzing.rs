//! Supports the property tests, which are seeded and quick unless environment variables ask for a longer search.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// `GRADER_TEST_FUZZ=N` runs N times as many cases, and `GRADER_TEST_FUZZ_SEED` picks other ones.
pub fn property_config(cases: u32) -> Config {
    let variable = |name: &str| std::env::var(name).ok().and_then(|value| value.parse::<u32>().ok()).unwrap_or(1);
    Config {
        cases: cases * variable("GRADER_TEST_FUZZ"),
        rng_seed: RngSeed::Fixed(variable("GRADER_TEST_FUZZ_SEED").into()),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Generates Unicode text that is rich in characters whose width or length changes with their neighbours or under case
/// folding and normalisation.
pub fn awkward_text() -> impl Strategy<Value = String> {
    "(❤\u{fe0f}|👩\u{200d}🚀|🇰🇷|لا|[\u{fe0f}\u{fe0e}\u{200d}\u{301}\u{a0}\u{3000}⑴İẞﬃ㈜ΣÅ가\u{1100}\u{1161}]|[a-c1-3 _.{}\t\n-]|(?s:.)){0,30}"
}

/// Generates copies of a valid file with a few pieces replaced. They get further into a parser than random bytes do.
pub fn damaged(valid: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..4),
        r#"[-0-9\[\]{}"'=.,:\r\n가 ]{0,6}|9{20}|nan|inf"#.prop_map(String::into_bytes)
    ];
    prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, piece), 1..4).prop_map(move |edits| {
        let mut bytes = valid.clone();
        for (place, length, piece) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..(start + length).min(bytes.len()), piece);
        }
        bytes
    })
}

/// Checks a file that is generated from the code, or rewrites it if `INSTA_UPDATE=always` is set.
#[track_caller]
pub fn assert_is_current(file: &str, generated: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("INSTA_UPDATE").is_some_and(|value| value == "always") {
        std::fs::write(&path, generated).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored == generated, "{file} is out of date, and should be as below\n{generated}");
}
