//! Turns bytes into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

/// Returns the text, its encoding, and whether it is damaged. A byte-order mark decides, and otherwise the encoding is
/// guessed. The guess leans to Korean, or a short CP949 `problem.toml` would not open. It then takes a word or two of
/// Cyrillic for Korean too, so bytes that a program may count or compare must not be replaced with the result.
pub fn decode_with_encoding(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"kr"), Utf8Detection::Allow).decode(bytes)
}

/// Returns a whole file with LF line ends, or `None` if it is damaged.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_damaged) = decode_with_encoding(bytes);
    (!is_damaged).then(|| if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") })
}

/// Composes the name (NFC), so that one which macOS has decomposed compares equal to others.
pub fn decode_name(bytes: &[u8]) -> String {
    // The usual names skip the slow steps, because a folder may have tens of thousands of tests.
    let name = str::from_utf8(bytes).map_or_else(|_| decode_with_encoding(bytes).0, Cow::from);
    if name.is_ascii() { name.into_owned() } else { name.nfc().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_encodings_give_the_same_text() {
        let text = "title = 'moon trip' # 달\r\n";
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &utf16, &encoding_rs::EUC_KR.encode(text).0] {
            assert_eq!(decode(bytes).as_deref(), Some("title = 'moon trip' # 달\n"));
        }
        assert_eq!(decode(b"caf\xe9\n").as_deref(), Some("café\n"));
    }
}
