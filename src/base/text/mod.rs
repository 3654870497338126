//! This module reads text in whichever encoding people saved it, and makes text safe to show.
//!
//! `decode` detects encodings, and `clean` converts test files to clean text, which is UTF-8 with LF line ends and a
//! final newline. `escape` spells out control characters so that a program's output cannot act on the terminal, and
//! `excerpt` shortens long texts. `names` compares and sorts names: to fold a name is to normalise its letter case and
//! Unicode form. `pasted` recognises the look-alike characters that come with text copied from a web page.

mod clean;
mod decode;
mod escape;
mod excerpt;
mod names;
mod pasted;
#[cfg(test)]
mod tests;

pub use clean::{TextIssues, is_in_a_code_page, write_clean, write_without_crlf};
pub use decode::{decode, decode_name, decode_with_encoding};
pub use escape::{escape, escape_bytes, escape_lines};
pub use excerpt::{Excerpt, clip, last_lines};
pub use names::{
    closest, count, fold, glob, is_sample, is_shown_to_students, list, natural_order, test_order, unknown_placeholder,
};
pub use pasted::{invisible_character, pasted_character, pasted_character_in_test};

/// Replaces every `from` with `to`, in bytes that need not be UTF-8.
pub fn replace_bytes(text: &[u8], from: &str, to: &str) -> Vec<u8> {
    let (mut replaced, mut copied) = (Vec::with_capacity(text.len()), 0);
    for start in memchr::memmem::find_iter(text, from) {
        replaced.extend([&text[copied..start], to.as_bytes()].concat());
        copied = start + from.len();
    }
    replaced.extend(&text[copied..]);
    replaced
}
