use proptest::prelude::*;
use proptest::sample::select;

use super::cases::blocks_labelled;
use super::statements::SPELLINGS;
use super::*;
use crate::base::fuzzing::property_config;

/// They are separated by `;`.
const PIECES: &str = "; ;\n;0;-1;2;1.5;99999999999999999999999999999999999999;-9223372036854775808;N;a_;_{;};^;(;);[;];\
                      ≤;...;,;|;';\";\\;#;<;가;é;10^30";

/// Each edit is a position, a number of characters to remove, and a text to insert.
fn edits() -> impl Strategy<Value = Vec<(usize, usize, &'static str)>> {
    prop::collection::vec((0..1000usize, 0..4usize, select(Vec::from_iter(PIECES.split(';')))), 0..6)
}

fn edited(text: &str, edits: &[(usize, usize, &str)]) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for &(at, removed, inserted) in edits {
        let at = at % (characters.len() + 1);
        characters.splice(at..characters.len().min(at + removed), inserted.chars());
    }
    characters.into_iter().collect()
}

proptest! {
    #![proptest_config(property_config(150))]

    #[test]
    fn fuzz_whatever_is_inferred_is_toml_that_accepts_the_sample(
        (_, sample) in select(blocks_labelled(&["sample"])),
        (language, source) in select(blocks_labelled(&["c", "cpp", "py", "java", "kt"])),
        statement in select(&SPELLINGS[..]),
        all_edits in [edits(), edits(), edits()],
        boldness in select(&EVERY_BOLDNESS[..]),
    ) {
        let Some(sample) = Sample::new("1", edited(&sample, &all_edits[0]).as_bytes()) else { return Ok(()) };
        let mut evidence = Evidence { samples: vec![sample.clone()], ..Evidence::default() }
            .with_program(language, &edited(&source, &all_edits[1]))
            .with_statement(&edited(statement, &all_edits[2]));
        let tables = match evidence.infer(&[boldness]) {
            Ok(inference) => inference.tables,
            Err(_) => Vec::from_iter(Evidence::default().variations_of(&sample)),
        };
        for table in tables {
            let saved: toml::Table = table.to_toml().parse().unwrap();
            prop_assert_eq!(saved["input"]["format"].as_str(), Some(table.format.as_str()));
            prop_assert!(table.accepts(&sample.text), "{}", table.to_toml());
        }
    }
}
