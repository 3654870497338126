//! Recognising the encodings that editors save in.

use std::borrow::Cow;

use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

/// The encoding that a byte-order mark names, or UTF-16 where every other byte is zero.
pub(super) fn marked_encoding(start: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(start) {
        return Some(encoding);
    }
    let start = &start[..start.len().min(64)];
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_utf16 = |text_at: usize| {
        let pairs = start.chunks_exact(2);
        let ascii = pairs.clone().filter(|pair| is_text(pair[text_at]) && pair[1 - text_at] == 0).count();
        start.len() >= 4 && start.len().is_multiple_of(2) && ascii * 4 >= pairs.len() * 3
    };
    [(0, UTF_16LE), (1, UTF_16BE)].into_iter().find(|&(text_at, _)| is_utf16(text_at)).map(|(_, encoding)| encoding)
}

/// A whole file as UTF-8 with LF line ends, or `None` if it is in no encoding that we know.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let strictly = |encoding: &'static Encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes);
    let text: Cow<'_, str> = match marked_encoding(bytes) {
        Some(encoding) => strictly(encoding)?,
        None => strictly(UTF_8).or_else(|| strictly(EUC_KR))?,
    };
    let text = text.trim_start_matches('\u{feff}');
    Some(if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") })
}

/// A file name as composed Unicode. Zips made on Korean Windows name their files in CP949.
pub fn decode_name(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(name) if name.is_ascii() => name.to_owned(),
        Ok(name) => name.nfc().collect(),
        Err(_) => EUC_KR
            .decode_without_bom_handling_and_without_replacement(bytes)
            .map_or_else(|| super::escape_bytes(bytes), Cow::into_owned),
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
        assert_eq!(decode(b"caf\xe9\n"), None);
    }
}
