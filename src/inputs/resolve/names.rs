//! Looks up names, which constraints may write with subscripts, as in `A_i`.

use crate::inputs::schema::Field;
use crate::inputs::syntax::{Parsed, mistake};
use crate::text::{closest, list};

/// Maps each declared name to its field. The name of an array maps to the field of its elements.
#[derive(Default)]
pub struct Names(pub Vec<(String, Field)>);

impl Names {
    pub fn get(&self, name: &str) -> Option<&Field> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, field)| field)
    }

    /// Returns the field that `written` refers to, and its subscript.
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
    let lowered = written.rmatch_indices('_').map(|(at, _)| (&written[..at], &written[at + 1..]));
    let stems = ["ij", "i", "j"].into_iter().filter_map(|index| written.strip_suffix(index));
    let joined =
        stems.chain([written.trim_end_matches(|c: char| c.is_ascii_digit())]).map(|stem| written.split_at(stem.len()));
    [(written, "")].into_iter().chain(lowered).chain(joined).find(|(name, _)| is_known(name))
}

/// Strips an index from a name, because a format may say `u_i v_i` as statements do.
pub fn without_index(written: &str) -> &str {
    ["_i", "_j", "_ij", "_i,j"].iter().find_map(|index| written.strip_suffix(index)).unwrap_or(written)
}

pub fn unknown<'a, T>(name: &str, at: usize, known: impl Iterator<Item = &'a str> + Clone) -> Parsed<T> {
    let same_letters = known.clone().find(|known| known.to_lowercase() == without_index(name).to_lowercase());
    let help = match same_letters.or_else(|| closest(name, known.clone()).filter(|_| name.chars().count() > 2)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("its names are {}", list(known)),
    };
    mistake(at, format!("the format has no `{name}`"), help)
}
