//! Converts a test file of any size to clean text, which has LF line ends, a final newline and no byte-order mark. Only
//! such a mark makes it change the encoding, since a program may count or compare the bytes.

use std::fs::File;
use std::io::{self, Read, Write};

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::base::files::ReadFrom;

const CHUNK: usize = 64 * 1024;

/// The ways in which a text file differs from clean text. A binary file has none, because it is used as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextIssues {
    /// The encoding that a byte-order mark names.
    encoding: Option<&'static Encoding>,
    carriage_returns: bool,
    /// Whether the file has CRs but no LF, so that each CR ends a line.
    cr_line_ends: bool,
    lacks_final_newline: bool,
}

impl TextIssues {
    pub fn of(file: &File) -> io::Result<Self> {
        let (mut marked, mut last) = (None, None);
        let (mut has_cr, mut has_lf, mut has_nul) = (false, false, false);
        for_each_chunk(file, |chunk| {
            if last.is_none() {
                marked = Encoding::for_bom(chunk).map(|(encoding, _)| encoding);
            }
            has_cr = has_cr || memchr::memchr(b'\r', chunk).is_some();
            has_lf = has_lf || memchr::memchr(b'\n', chunk).is_some();
            has_nul = has_nul || memchr::memchr(0, chunk).is_some();
            last = chunk.last().copied();
            Ok(())
        })?;
        let encoding = match marked {
            Some(encoding) if decodes(file, encoding)? => Some(encoding),
            // A NUL byte outside UTF-16 means that the file is binary.
            _ if has_nul => return Ok(Self::default()),
            _ => None,
        };
        let is_utf16 = encoding.is_some_and(|encoding| !encoding.is_ascii_compatible());
        Ok(Self {
            encoding,
            carriage_returns: has_cr,
            cr_line_ends: has_cr && !has_lf,
            lacks_final_newline: !is_utf16 && last.is_some_and(|byte| byte != b'\n'),
        })
    }

    pub fn is_clean(self) -> bool {
        self == Self::default()
    }

    /// Whether the file would compare differently if it were not cleaned.
    pub fn must_clean_before_comparing(self) -> bool {
        self.cr_line_ends || self.encoding.is_some_and(|encoding| encoding != UTF_8)
    }

    /// Describes the issue that is worth telling the user about, if there is one.
    pub fn description(self) -> Option<&'static str> {
        match self.encoding {
            Some(encoding) if encoding == UTF_8 => Some("a byte-order mark"),
            Some(_) => Some("UTF-16 text"),
            None if self.cr_line_ends => Some("CR line ends"),
            None if self.carriage_returns => Some("CRLF line ends"),
            None => None,
        }
    }
}

/// Copies the file to `out` with each CRLF turned into LF, and changes nothing else.
pub fn write_without_crlf(file: &File, mut out: impl Write) -> io::Result<()> {
    let mut has_pending_cr = false;
    let mut kept = Vec::new();
    for_each_chunk(file, |chunk| {
        kept.clear();
        for &byte in chunk {
            if has_pending_cr && byte != b'\n' {
                kept.push(b'\r');
            }
            has_pending_cr = byte == b'\r';
            if !has_pending_cr {
                kept.push(byte);
            }
        }
        out.write_all(&kept)
    })?;
    out.write_all(if has_pending_cr { b"\r" } else { b"" })
}

/// Copies the file to `out`, correcting the issues that `TextIssues::of` found in it.
pub fn write_clean(file: &File, issues: TextIssues, out: &mut impl Write) -> io::Result<()> {
    // A CR is held back until the next byte, which may be in the next chunk, shows whether it is part of a line end.
    let mut has_pending_cr = false;
    let mut at_line_start = true;
    let mut cleaned = Vec::new();
    let mut write = |chunk: &[u8]| {
        cleaned.clear();
        for &byte in chunk {
            let byte = if issues.cr_line_ends && byte == b'\r' { b'\n' } else { byte };
            if has_pending_cr && byte != b'\n' && byte != b'\r' {
                cleaned.push(b'\r');
            }
            has_pending_cr = byte == b'\r';
            if !has_pending_cr {
                cleaned.push(byte);
                at_line_start = byte == b'\n';
            }
        }
        out.write_all(&cleaned)
    };
    match issues.encoding {
        Some(encoding) => drop(for_each_text(file, encoding, |text| write(text.as_bytes()))?),
        None => for_each_chunk(file, write)?,
    }
    if at_line_start { Ok(()) } else { out.write_all(b"\n") }
}

/// Whether the file is text in a code page such as CP949 or CP1251, as far as can be told: it has no zero byte and no
/// byte-order mark, and is not UTF-8.
pub fn is_in_a_code_page(file: &File) -> io::Result<bool> {
    let (mut is_ascii, mut has_nul) = (true, false);
    for_each_chunk(file, |chunk| {
        is_ascii = is_ascii && chunk.is_ascii();
        has_nul = has_nul || memchr::memchr(0, chunk).is_some();
        Ok(())
    })?;
    Ok(!is_ascii && !has_nul && !decodes(file, UTF_8)?)
}

/// Whether the whole file is valid in the encoding, and has no NUL character.
fn decodes(file: &File, encoding: &'static Encoding) -> io::Result<bool> {
    let mut has_nul = false;
    let is_valid = for_each_text(file, encoding, |text| {
        has_nul |= text.contains('\0');
        Ok(())
    })?;
    Ok(is_valid && !has_nul)
}

/// Decodes the file, and passes each piece to `consume`. Returns whether the whole file was valid in the encoding.
fn for_each_text(
    file: &File,
    encoding: &'static Encoding,
    mut consume: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<bool> {
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let mut text = String::with_capacity(CHUNK * 3 + 16);
    let mut valid = true;
    let mut feed = |chunk: &[u8], last: bool| {
        text.clear();
        valid = valid
            && decoder.decode_to_string_without_replacement(chunk, &mut text, last).0 == DecoderResult::InputEmpty;
        consume(&text)
    };
    for_each_chunk(file, |chunk| feed(chunk, false))?;
    feed(&[], true)?;
    Ok(valid)
}

fn for_each_chunk(file: &File, mut consume: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK.min(file.metadata()?.len() as usize + 1)];
    let mut reader = ReadFrom(file, 0);
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(()),
            count => consume(&buffer[..count])?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        let issues = TextIssues::of(&file).unwrap();
        if issues.is_clean() {
            return bytes.to_vec();
        }
        let mut out = Vec::new();
        write_clean(&file, issues, &mut out).unwrap();
        out
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "1 2\n안녕\n".repeat(20_000);
        let windows = clean.replace('\n', "\r\n");
        let utf16: Vec<u8> = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let variants =
            [windows.as_bytes(), &utf16, clean.trim_end().as_bytes(), windows.trim_end_matches('\n').as_bytes()]
                .map(<[u8]>::to_vec);
        for bytes in variants.into_iter().chain([format!("\u{feff}{clean}").into(), clean.replace('\n', "\r").into()]) {
            assert!(cleaned(&bytes) == clean.as_bytes());
        }
    }

    #[test]
    fn other_bytes_stay_as_they_are() {
        for bytes in
            [&b""[..], b"\0\x01\r\n\x02", b"caf\xe9\n", b"\xbe\xc8\xb3\xe7\n", b"\xe9\xe8\n", b"\xff\xfe\n", b"a\rb\n"]
        {
            assert_eq!(cleaned(bytes), bytes);
        }
    }
}
