//! Feeds awkward text and random bytes to the functions that cut, escape, compare and decode text.

use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::base::fuzzing::{awkward_text, property_config};

proptest! {
    #![proptest_config(property_config(500))]

    #[test]
    fn fuzz_clipped_text_fits(text in awkward_text(), width in 1..40usize) {
        let clipped = clip(&text, width);
        prop_assert!(clipped.width() <= width, "{clipped:?}");
        prop_assert!(clipped == text || text.starts_with(clipped.strip_suffix('…').unwrap()));
    }

    #[test]
    fn fuzz_escaped_text_has_no_control_characters(text in awkward_text(), bytes in any::<Vec<u8>>()) {
        let bytes = [text.as_bytes(), &bytes].concat();
        prop_assert!(!escape_bytes(&bytes).contains(char::is_control));
        prop_assert!(!escape_lines(&bytes).contains(|c: char| c.is_control() && c != '\n'));
    }

    #[test]
    fn fuzz_any_bytes_are_decoded_or_refused(text in awkward_text(), bytes in any::<Vec<u8>>()) {
        prop_assert!(decode(&bytes).is_none_or(|text| text.contains('\n') || !text.contains('\r')));
        prop_assert!(pasted_character_in_test(text.as_bytes(), "it").is_none_or(|message| message.contains("U+")));
        prop_assert_eq!(natural_order(&text, &text), std::cmp::Ordering::Equal);
        prop_assert!(closest(&text, ["sum"]).is_none_or(|name| name == "sum"));
        prop_assert!(unknown_placeholder(&text, &[]).is_none_or(|name| text.contains(name)));
    }
}
