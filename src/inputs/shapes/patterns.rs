//! Names the patterns that a shape can give to a variable, and says which variables each one suits.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use clap::ValueEnum;

use super::roles::Role;
use crate::base::text::{closest, list};
use crate::inputs::range::LARGEST_VALUE;

/// Written as a kind and any modifiers, as in `path+flipped`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub kind: PatternKind,
    /// Low and high values change places. So do the two ends of an edge, and the open cells and the walls of a grid.
    pub is_flipped: bool,
    pub is_reversed: bool,
    /// The rows come in random order, and the vertices of a graph get random numbers.
    pub is_shuffled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatternKind {
    Random,
    Values(ValuePattern),
    Graph(GraphPattern),
    Grid(GridPattern),
}

/// `docs/reference/shapes.md` describes each of these.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ValuePattern {
    #[value(skip)]
    Number(i128),
    Min,
    Max,
    Middle,
    Sqrt,
    Uniform,
    Small,
    NearMax,
    Extremes,
    Alternating,
    Stripes,
    Equal,
    Few,
    Rising,
    Falling,
    Peak,
    Zigzag,
    Index,
    NextIndex,
    LastDiffers,
    Runs,
    Periodic,
    Palindrome,
    ThueMorse,
    Powers,
    Squares,
    Limits,
    Primes,
    PrimePowers,
    Composite,
    Collisions,
    Related,
    Nested,
    Balanced,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum GraphPattern {
    Path,
    Chain,
    Cycle,
    Star,
    BinaryTree,
    Caterpillar,
    Broom,
    Layers,
    Hub,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum GridPattern {
    Open,
    Blocked,
    Corridor,
    Snake,
    Checkerboard,
    Scattered,
}

/// Every pattern but a number, under its variant's name in kebab case.
static NAMES: LazyLock<Vec<(String, PatternKind)>> = LazyLock::new(|| {
    let random = vec![("random".to_owned(), PatternKind::Random)];
    [random, named(PatternKind::Values), named(PatternKind::Graph), named(PatternKind::Grid)].concat()
});
const MODIFIERS: [&str; 3] = ["flipped", "reversed", "shuffled"];

fn named<T: ValueEnum>(kind: fn(T) -> PatternKind) -> Vec<(String, PatternKind)> {
    let entry = |pattern: &T| Some((pattern.to_possible_value()?.get_name().to_owned(), kind(pattern.clone())));
    T::value_variants().iter().filter_map(entry).collect()
}

impl Pattern {
    fn of_kind(kind: PatternKind) -> Self {
        Self { kind, is_flipped: false, is_reversed: false, is_shuffled: false }
    }

    pub fn number(number: i128) -> Self {
        Self::of_kind(PatternKind::Values(ValuePattern::Number(number)))
    }

    pub fn as_number(self) -> Option<i128> {
        if let PatternKind::Values(ValuePattern::Number(number)) = self.kind { Some(number) } else { None }
    }

    pub fn suits(self, role: Role) -> bool {
        use ValuePattern::{Balanced, Max, Middle, Min, Nested, Number, Powers, Small, Sqrt, Uniform};
        match (self.kind, role) {
            (_, Role::EdgeEnd { is_declared: true }) => false,
            (PatternKind::Random, _) => true,
            // A parent array has no order of edges to reverse, and no directions to flip.
            (PatternKind::Graph(_), Role::Parent) => !self.is_flipped && !self.is_reversed,
            (PatternKind::Graph(_), _) => matches!(role, Role::EdgeStart { .. }),
            (PatternKind::Grid(_), _) => role == Role::Cell,
            (PatternKind::Values(_), Role::EdgeStart { is_declared: true, .. }) => false,
            (PatternKind::Values(Nested | Balanced), _) => role == Role::Bracket,
            (PatternKind::Values(Number(_) | Min | Max | Middle | Sqrt | Small | Uniform | Powers), _) => true,
            (PatternKind::Values(_), _) => !role.is_size(),
        }
    }
}

pub fn advice_for(role: Role) -> String {
    let suited = NAMES.iter().filter(|(_, kind)| Pattern::of_kind(*kind).suits(role)).map(|(name, _)| name.as_str());
    match suited.collect::<Vec<_>>() {
        names if names.is_empty() => "give the pattern to the first end of the edges".to_owned(),
        _ if role == Role::Parent => "a parent array takes a tree, such as `path` or `star+shuffled`".to_owned(),
        names => format!("its patterns are {}", names.join(", ")),
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(number) = whole_number(text) {
            return Ok(Self::number(number));
        }
        if text.contains('=') {
            return Err(format!("`{text}` needs a comma between its parts, as in N=5,A=max"));
        } else if text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
            return Err(format!("`{text}` is not a whole number of up to 10^30; write it like 200000, 2e5 or 10^9"));
        }
        let text = text.to_lowercase().replace('_', "-");
        let mut words = text.split('+').map(str::trim);
        let name = words.next().unwrap_or_default();
        let Some(&(_, kind)) = NAMES.iter().find(|(known, _)| known == name) else {
            let names: Vec<&str> = NAMES.iter().map(|(name, _)| name.as_str()).collect();
            let advice = match closest(name, names.iter().copied()) {
                Some(suggestion) => format!("did you mean `{suggestion}`?"),
                None => format!("use a number or one of {}", names.join(", ")),
            };
            return Err(format!("there is no pattern `{name}`; {advice}"));
        };
        let words: Vec<&str> = words.collect();
        if let Some(unknown) = words.iter().find(|word| !MODIFIERS.contains(word)) {
            return Err(format!("`{unknown}` cannot follow a `+`; these can: {}", list(MODIFIERS)));
        }
        let [is_flipped, is_reversed, is_shuffled] = MODIFIERS.map(|modifier| words.contains(&modifier));
        Ok(Self { kind, is_flipped, is_reversed, is_shuffled })
    }
}

/// Parses a number such as `-5`, `2e5` or `10^9`.
fn whole_number(text: &str) -> Option<i128> {
    let number = match (text.split_once('e'), text.split_once('^')) {
        (Some((factor, exponent)), _) => {
            factor.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(exponent.parse().ok()?)?)
        }
        (_, Some((base, exponent))) => i128::from(base.parse::<u64>().ok()?).checked_pow(exponent.parse().ok()?),
        _ => text.parse().ok(),
    };
    number.filter(|number| (-LARGEST_VALUE..=LARGEST_VALUE).contains(number))
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.as_number() {
            return write!(f, "{number}");
        }
        let name = NAMES.iter().filter(|(_, kind)| *kind == self.kind).map(|(name, _)| name.as_str());
        let modifiers = MODIFIERS.into_iter().zip([self.is_flipped, self.is_reversed, self.is_shuffled]);
        let words: Vec<&str> = name.chain(modifiers.filter_map(|(word, is_set)| is_set.then_some(word))).collect();
        f.write_str(&words.join("+"))
    }
}
