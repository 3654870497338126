//! This module is the one place that decides which encoding some bytes are in. CP949 is the Korean encoding of Windows,
//! which `encoding_rs` calls `EUC_KR`.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

/// More text than this makes the detector slow, and hardly more accurate.
pub(super) const SAMPLE_BYTES: usize = 64 * 1024;

/// Detects the encoding of a text from its bytes, or from a sample of its start.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some(encoding) = unicode_form_of(bytes) {
        return encoding;
    }
    // An error with no length only means that the sample ends in the middle of a character.
    let is_cut_short = |error: std::str::Utf8Error| error.error_len().is_none() && bytes.len() >= SAMPLE_BYTES;
    if str::from_utf8(bytes).err().is_none_or(is_cut_short) {
        return UTF_8;
    }
    let sample = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
    let sample = &sample[..sample.len().min(SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, bytes.len() < SAMPLE_BYTES);
    // A word or two is too little for the detector, so it is told when to expect Korean.
    detector.guess(is_mostly_korean(sample).then_some(b"kr"), Utf8Detection::Deny)
}

/// Returns the encoding that a byte-order mark names. Without a mark, it recognises UTF-16 if at least three quarters
/// of the first byte pairs are an ASCII character and a zero.
pub(super) fn unicode_form_of(start: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(start) {
        return Some(encoding);
    }
    let start = &start[..start.len().min(64)];
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_utf16 = |ascii_index: usize| {
        let pairs = start.chunks_exact(2);
        let ascii = pairs.clone().filter(|pair| is_text(pair[ascii_index]) && pair[1 - ascii_index] == 0).count();
        start.len() >= 4 && start.len().is_multiple_of(2) && ascii * 4 >= pairs.len() * 3
    };
    [(0, UTF_16LE), (1, UTF_16BE)].into_iter().find(|&(index, _)| is_utf16(index)).map(|(_, encoding)| encoding)
}

/// Returns whether most non-ASCII characters would be everyday syllables or symbols in CP949. Many other texts are
/// valid in it too.
fn is_mostly_korean(bytes: &[u8]) -> bool {
    let (mut rest, mut korean_minus_other) = (bytes.iter(), 0);
    while let Some(first_byte) = rest.find(|byte| !byte.is_ascii()) {
        let is_korean = matches!((first_byte, rest.next()), (0xa1..=0xa4 | 0xb0..=0xc8, Some(0xa1..)));
        korean_minus_other += if is_korean { 1 } else { -1 };
    }
    korean_minus_other > 0
}

/// Returns whether tests and C sources in this encoding are given to programs as UTF-8. In any other, their bytes are
/// kept, because a program may count or compare them and a short text's encoding is only a guess.
pub fn is_converted(encoding: &'static Encoding) -> bool {
    [UTF_8, UTF_16LE, UTF_16BE, EUC_KR].contains(&encoding)
}

/// Decodes a whole file to UTF-8 with LF line ends. Returns `None` if it is not valid in its encoding.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = encoding_of(bytes).decode_without_bom_handling_and_without_replacement(bytes)?;
    let text = text.trim_start_matches('\u{feff}');
    Some(if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") })
}

/// Decodes a file name to composed Unicode (NFC), so that names which macOS has decomposed compare equal to others.
pub fn decode_name(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(name) if name.is_ascii() => name.to_owned(),
        Ok(name) => name.nfc().collect(),
        Err(_) => NameEncoding::of(bytes).decode(bytes),
    }
}

/// This says how a set of file names is encoded. A zip made on Windows has them in that computer's code page.
#[derive(Clone, Copy)]
pub enum NameEncoding {
    Detected(&'static Encoding),
    /// This is Western Europe's code page, which the detector does not know.
    Cp850,
}

impl NameEncoding {
    /// Detects the encoding from all the names joined together, since one alone may be valid in several encodings.
    pub fn of(names: &[u8]) -> Self {
        let words = Self::Cp850.decode(names);
        // In a Western European word, the non-ASCII characters are letters, and they are fewer than half of it.
        let has_few_accents = |word: &str| {
            let accented: Vec<char> = word.chars().filter(|c| !c.is_ascii()).collect();
            accented.iter().all(|c| c.is_alphabetic()) && 2 * accented.len() < word.chars().count().max(1)
        };
        let is_western = words.split(|c: char| c.is_ascii() && !c.is_alphabetic()).all(has_few_accents);
        match encoding_of(names) {
            detected if detected != UTF_8 && is_western => Self::Cp850,
            detected => Self::Detected(detected),
        }
    }

    pub fn decode(self, name: &[u8]) -> String {
        match self {
            Self::Cp850 => oem_cp::decode_string_complete_table(name, &oem_cp::code_table::DECODING_TABLE_CP850),
            Self::Detected(encoding) => encoding
                .decode_without_bom_handling_and_without_replacement(name)
                .map_or_else(|| super::escape_bytes(name), |name: Cow<'_, str>| name.nfc().collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_known_encoding_gives_the_same_text() {
        let text = "title = 'moon trip' # 달\r\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = [&[0xff, 0xfe], &utf16[..]].concat();
        for bytes in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16, &marked, &EUC_KR.encode(text).0] {
            assert_eq!(decode(bytes).as_deref(), Some("title = 'moon trip' # 달\n"));
        }
        assert_eq!(decode(b"caf\xe9\n").as_deref(), Some("café\n"));
    }

    #[test]
    fn a_few_words_of_korean_are_told_from_russian() {
        for text in ["예", "두 수의 합", "1 ≤ N", "★", "똠방각하"] {
            assert_eq!(encoding_of(&EUC_KR.encode(text).0), EUC_KR, "{text}");
        }
        for text in ["да", "Привет", "ДА НЕТ", "абвг"] {
            assert!(!is_converted(encoding_of(&encoding_rs::WINDOWS_1251.encode(text).0)), "{text}");
        }
    }
}
