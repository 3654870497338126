//! Makes any bytes safe to show in a terminal or a report.

use std::fmt::Write;

/// Spells out control characters, and those that are invisible or reorder the text around them.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let _ = match c {
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            '\0'..='\x1f' | '\x7f' => write!(out, "\\x{:02x}", u32::from(c)),
            '\u{80}'..='\u{a0}'
            | '\u{ad}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => write!(out, "{}", c.escape_unicode()),
            _ if super::invisible_character(c).is_some() => write!(out, "{}", c.escape_unicode()),
            _ => out.write_char(c),
        };
    }
    out
}

/// Works like `escape`, and also spells out bytes that are not UTF-8.
pub fn escape_bytes(bytes: &[u8]) -> String {
    let mut out = String::new();
    for chunk in bytes.utf8_chunks() {
        out += &escape(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(out, "\\x{byte:02x}");
        }
    }
    out
}

/// Escapes a program's message, but keeps its line breaks and turns its tabs into spaces.
pub fn escape_lines(bytes: &[u8]) -> String {
    let line = |line: &[u8]| {
        line.trim_ascii_end().split(|&byte| byte == b'\t').map(escape_bytes).collect::<Vec<_>>().join("    ")
    };
    bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_act_on() {
        assert_eq!(escape_bytes(b"\x1b[2J\xff\xed\x95\x9c"), "\\x1b[2J\\xff한");
        assert_eq!(escape("a\u{202e}\u{9b}"), "a\\u{202e}\\u{9b}");
        assert_eq!(escape_lines(b"a\r\n\tb\x07\n\n"), "a\n    b\\x07");
    }
}
