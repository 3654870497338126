//! Looks up the names of an input format, which constraints may write with subscripts, as in `A_i`.

use crate::base::text::{closest, list};
use crate::inputs::schema::Field;
use crate::inputs::syntax::{Parsed, fail_at};

/// The value or the string that each declared name stands for. The name of an array maps to the field of its elements.
#[derive(Default)]
pub struct Names(pub Vec<(String, Field)>);

impl Names {
    pub fn get(&self, name: &str) -> Option<&Field> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, field)| field)
    }

    /// Returns the subscript too.
    pub fn find<'a>(&self, written: &'a str) -> Option<(Field, &'a str)> {
        let (name, subscript) = split(written, |name| self.get(name).is_some())?;
        Some((self.get(name)?.clone(), subscript))
    }

    pub fn require<'a>(&self, written: &'a str, at: usize) -> Parsed<(Field, &'a str)> {
        self.find(written).map_or_else(|| unknown(written, at, self.0.iter().map(|(name, _)| name.as_str())), Ok)
    }
}

/// Splits `written` into a known name and a subscript. `A_i`, `Ai` and `A1` all mean `A` with a subscript, unless they
/// are names themselves.
pub fn split(written: &str, is_known: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let at_underscore = written.rmatch_indices('_').map(|(at, _)| (&written[..at], &written[at + 1..]));
    let stems = ["ij", "i", "j"].into_iter().filter_map(|index| written.strip_suffix(index));
    let without_digits = written.trim_end_matches(|c: char| c.is_ascii_digit());
    let without_underscore = stems.chain([without_digits]).map(|stem| written.split_at(stem.len()));
    [(written, "")].into_iter().chain(at_underscore).chain(without_underscore).find(|(name, _)| is_known(name))
}

/// Strips an index from a name, because a format may say `u_i v_i` as problem statements do.
pub fn without_index(written: &str) -> &str {
    ["_i", "_j", "_ij", "_i,j"].iter().find_map(|index| written.strip_suffix(index)).unwrap_or(written)
}

pub fn unknown<'a, T>(name: &str, at: usize, known: impl Iterator<Item = &'a str> + Clone) -> Parsed<T> {
    let same_ignoring_case = known.clone().find(|known| known.to_lowercase() == without_index(name).to_lowercase());
    // A name of one or two characters is close to almost any other, so it gets no suggestion by spelling.
    let help = match same_ignoring_case.or_else(|| closest(name, known.clone()).filter(|_| name.chars().count() > 2)) {
        Some(suggestion) => format!("did you mean `{suggestion}`?"),
        None => format!("its names are {}", list(known)),
    };
    fail_at(at, format!("the format has no `{name}`"), help)
}
