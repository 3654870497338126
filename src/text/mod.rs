//! Text as people save it, and text that is safe to show.

mod clean;
mod decode;
mod escape;
mod excerpt;
mod names;
mod pasted;
#[cfg(test)]
mod tests;

pub use clean::{TextIssues, write_clean};
pub use decode::{NameEncoding, decode, decode_name, encoding_of, is_converted};
pub use escape::{escape, escape_bytes, escape_lines};
pub use excerpt::{Excerpt, clip, last_lines};
pub use names::{closest, count, fold, glob, is_sample, list, natural_order, test_order, unknown_placeholder};
pub use pasted::{invisible_character, pasted_character, pasted_character_in_test};
