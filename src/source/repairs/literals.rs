//! Changes numbers, characters and strings.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Likelihood::{Common, Rare, Usual};
use super::{Repairs, must_keep_its_type, prints};
use crate::source::{Node, Role};

const MODULI: [&str; 2] = ["998244353", "1000000007"];
/// A number is swapped for at most this many of the source's others, and for as many variables.
const MAX_SWAPS: usize = 6;

/// Each is a pattern in a format string, and what it may be meant as.
static FORMATS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let all = [
        (r"%(?:l|I64|l64)?d", "%lld"),
        (r"%(?:ll|I64)d", "%d"),
        (r"%(\d)d", "%0${1}d"),
        (r"%(?:\.\d+)?(l?f)", "%.12${1}"),
        (r"%f", "%lf"),
        (r"%c", " %c"),
        (r"(:\.\d+)\}", "${1}f}"),
    ];
    all.map(|(pattern, meant)| (Regex::new(pattern).expect("the pattern is valid"), meant)).into()
});

static WHOLE_SPECIFIER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%\d*(l*[du])").expect("the pattern is valid"));
static REAL_SPECIFIER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"%[\d.]*([lL]?f)").expect("the pattern is valid"));

pub(super) fn is_a_character(node: Node<'_>) -> bool {
    node.role() == Role::Text && node.text().chars().count() == 3
}

impl Repairs<'_> {
    pub(super) fn of_literal(&mut self, node: Node<'_>, parent: Node<'_>) {
        match node.role() {
            Role::Number => self.of_number(node, parent),
            Role::Unparsed if node.text().trim().parse::<u64>().is_ok() => self.of_number(node, parent),
            Role::Text => self.of_text(node),
            Role::Binary if node.operator() == "**" && node.text().starts_with("10") => {
                self.add(Common, node, self.spelling.huge);
                self.add(Usual, node, format!("2 * {}", node.text()));
            }
            Role::Binary if node.text().replace(' ', "") == "10**9+7" => self.add(Common, node, MODULI[0]),
            _ if ["INT_MAX", "Integer.MAX_VALUE", "Int.MAX_VALUE"].contains(&node.text()) => {
                self.add(Usual, node, self.spelling.huge)
            }
            _ => {}
        }
    }

    fn of_number(&mut self, node: Node<'_>, parent: Node<'_>) {
        let text = node.text().trim();
        let start = node.span().start + node.text().len() - node.text().trim_start().len();
        let digits = text.trim_end_matches(['l', 'L', 'u', 'U']);
        let (range, plain) = (start..start + digits.len(), digits.replace(['\'', '_'], ""));
        let Ok(value) = plain.parse::<i64>().map(i128::from) else {
            let Ok(value) = plain.parse::<f64>() else { return };
            let others = [value * 10.0, value / 10.0, value * 1e9, value / 1e4].map(|other| format!("{other:e}"));
            return others.into_iter().for_each(|other| self.add_at(Usual, range.clone(), other));
        };
        // A larger array or constant needs a build of its own, so only one size is tried.
        let is_a_size = parent.kind() == "array_declarator"
            || (self.source.syntax.has_macros && value >= 50 && node.ancestors().all(|it| it.role() != Role::Function));
        if is_a_size && value < 100_000_000 {
            return self.add_at(Usual, range, (10 * value).to_string());
        }
        let is_writable = |other: &i128| !self.spelling.checks_types || digits != text || i32::try_from(*other).is_ok();
        let far = if value > 2 {
            vec![value + 2, value - 2, 2 * value, value / 2, 10 * value, value / 10, 0, 1]
        } else {
            vec![value + 2, value - 2]
        };
        let all =
            [value + 1, value - 1].map(|it| (Common, it)).into_iter().chain(far.into_iter().map(|it| (Usual, it)));
        for (likelihood, other) in all.filter(|(_, other)| is_writable(other)).collect::<Vec<_>>() {
            let needs_brackets = other < 0
                && matches!(parent.role(), Role::Unary | Role::Binary)
                && self.source.text[..start].trim_end().ends_with(['-', '+']);
            self.add_at(
                likelihood,
                range.clone(),
                if needs_brackets { format!("({other})") } else { other.to_string() },
            );
        }
        if must_keep_its_type(node) {
            return;
        }
        let whole = start..start + text.len();
        if MODULI.contains(&&*plain) {
            MODULI.into_iter().for_each(|other| self.add_at(Common, range.clone(), other));
        } else if value >= 100 {
            if !self.must_stay_narrow(node, false) {
                self.add_at(Usual, whole.clone(), self.spelling.huge);
            }
            self.add_at(Usual, range.clone(), "1000000000");
        } else if value == 0 && matches!(parent.role(), Role::Initialisation | Role::Assignment) {
            self.add_at(Rare, whole.clone(), "-2000000000");
        }
        if let Some(widened) =
            self.spelling.widened.filter(|_| parent.operator() == "<<" && parent.span().start == start)
        {
            self.add_at(Common, whole.clone(), widened.replace("{}", text));
        }
        let mut numbers: Vec<_> = self.literals.iter().filter_map(|it| Some((it.parse::<i32>().ok()?, *it))).collect();
        numbers.sort_by_key(|(other, _)| (i128::from(*other) - value).abs());
        let variables = if node.role() == Role::Unparsed { Vec::new() } else { self.numbers_at(node) };
        for other in numbers.into_iter().map(|(_, it)| it).take(MAX_SWAPS).chain(variables.into_iter().take(MAX_SWAPS))
        {
            self.add_at(Rare, whole.clone(), other);
        }
        let lists =
            self.variables.visible_at(node).into_iter().filter(|it| it.is_a_collection && !self.spelling.checks_types);
        for length in lists.map(|it| format!("len({})", it.name)).take(MAX_SWAPS / 2).collect::<Vec<_>>() {
            self.add_at(Rare, whole.clone(), length);
        }
    }

    /// Returns how the answers' numbers are padded, as `05`, or how many decimals they have, as `.3`.
    pub(super) fn precisions(&self) -> Vec<String> {
        let precision = |word: &String| match word.split_once('.') {
            Some((_, decimals)) => Some(format!(".{}", decimals.len())),
            None => (word.len() > 1 && word.starts_with('0')).then(|| format!("0{}", word.len())),
        };
        self.words.iter().filter(|word| word.parse::<f64>().is_ok()).filter_map(precision).collect()
    }

    fn of_text(&mut self, node: Node<'_>) {
        let text = node.text();
        let Some((open, quote)) = text.char_indices().find(|(_, c)| ['"', '\''].contains(c)) else { return };
        let Some(inner) = text[open + 1..].strip_suffix(quote).filter(|inner| !inner.starts_with(quote)) else {
            return;
        };
        let start = node.span().start + open + 1;
        let range = start..start + inner.len();
        let is_plain = |word: &&String| !word.contains(['"', '\'', '\\', '%', '{', '}', '$']);
        let words: Vec<&String> = self.words.iter().filter(is_plain).collect();
        if is_a_character(node) {
            let of_source =
                self.literals.iter().filter(|it| it.ends_with(['"', '\''])).filter_map(|it| it.chars().nth(1));
            let of_tests = words.iter().flat_map(|word| word.chars()).take(MAX_SWAPS);
            let neighbours = inner
                .bytes()
                .filter(u8::is_ascii_alphanumeric)
                .flat_map(|it| [it - 1, it + 1, it ^ 32])
                .map(char::from);
            for other in of_source
                .chain(of_tests)
                .chain(neighbours.filter(char::is_ascii_alphanumeric))
                .filter(|it| *it != quote)
                .collect::<Vec<_>>()
            {
                self.add_at(Usual, range.clone(), other);
            }
        }
        if quote == '\'' && self.spelling.checks_types {
            return;
        }
        let is_printed = node.ancestors().take_while(|it| it.role() != Role::Block && it.depth > 0).take(4).any(prints);
        let core = inner.trim_end_matches("\\n").trim_end();
        for word in words.iter().filter(|_| !core.is_empty() && !core.contains(['%', '{'])) {
            let is_similar = strsim::normalized_damerau_levenshtein(&word.to_lowercase(), &core.to_lowercase()) >= 0.5;
            if is_similar || is_printed {
                self.add_at(if is_similar { Common } else { Usual }, start..start + core.len(), *word);
            }
        }
        for (pattern, meant) in FORMATS.iter() {
            self.add_at(Common, range.clone(), pattern.replace_all(inner, *meant));
        }
        for precision in self.precisions() {
            let specifier = if precision.starts_with('.') { &REAL_SPECIFIER } else { &WHOLE_SPECIFIER };
            self.add_at(Common, range.clone(), specifier.replace_all(inner, format!("%{precision}${{1}}")));
        }
        self.add_at(Usual, range.clone(), inner.trim());
        if is_printed {
            [" ", "\\n"].into_iter().for_each(|end| self.add_at(Usual, range.clone(), format!("{core}{end}")));
        }
        if let Some(shorter) = core.strip_suffix('0') {
            [shorter, &format!("{core}0")]
                .into_iter()
                .for_each(|other| self.add_at(Rare, start..start + core.len(), other));
        }
    }
}
