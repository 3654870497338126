//! Reads text in whichever encoding people saved it, compares names, and makes text safe to show.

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

pub fn replace_bytes(text: &[u8], from: &str, to: &str) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(text.len());
    let mut copied = 0;
    for start in memchr::memmem::find_iter(text, from) {
        replaced.extend([&text[copied..start], to.as_bytes()].concat());
        copied = start + from.len();
    }
    replaced.extend(&text[copied..]);
    replaced
}
