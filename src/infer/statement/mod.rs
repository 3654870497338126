//! Reads a problem's statement, in English or Korean, for what it says about the input.
//!
//! `markup` makes plain text, `sections` divides it into sentences, and `tokens` splits those. `formulas` and `prose`
//! find bounds, `names` finds the variables, and `input_order` lists them in order. `claims` reads each sentence that
//! may restrict the input, and `keywords` finds hints in any sentence.

mod claims;
mod formulas;
mod html;
mod input_order;
mod keywords;
mod markup;
mod names;
mod prose;
mod sections;
mod subject_finder;
mod tokens;

use regex_lite::Regex;

pub use self::claims::{Claim, Compared, Restriction};
pub use self::formulas::{Comparison, Expression, Piece};
pub use self::keywords::{Keyword, KeywordUse};
pub use self::names::{Names, is_index};
pub use self::prose::{Bound, Measure, Side};
use self::sections::{Section, Sentence};
pub use self::tokens::Mention;
use crate::inputs::Sign;

/// What was learned from a statement. It refers to variables by the statement's own names.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub file_name: String,
    pub names: Names,
    pub restrictions: Vec<Restriction>,
    /// Whether it has a Constraints section, which is likely to be complete.
    pub lists_its_constraints: bool,
    /// These count for less, since a comparison in the story may be a condition or an example.
    pub comparisons_in_the_story: Vec<Comparison>,
    /// The error that is allowed in the output's real numbers.
    pub tolerance: Option<f64>,
    pub keywords: Vec<KeywordUse>,
    /// The characters that stand alone in quotation marks, or alone as capitals, as an alphabet's letters often do.
    pub quoted_characters: Vec<char>,
    pub lone_capitals: Vec<char>,
    /// All the integers in the sections about the input and its constraints.
    pub numbers: Vec<i128>,
}

impl Statement {
    pub fn read(file_name: &str, source: &str) -> Self {
        let text = markup::plain_text(source);
        let sentences = sections::sentences(&text);
        let mut statement = Self { file_name: file_name.to_owned(), names: Names::find(&sentences), ..Self::default() };
        statement.restrictions = sentences
            .iter()
            .enumerate()
            .filter_map(|(index, it)| claims::restriction(index, it, &statement.names))
            .collect();
        statement.read_the_story(&sentences);
        statement.tolerance = keywords::tolerance(&sentences);
        statement.read_numbers_and_characters(&sentences);
        statement.keywords = keywords::find(&sentences, &statement.names);
        let graphs = statement
            .claims()
            .filter_map(|claim| if let Claim::Graph(keyword) = claim { Some(*keyword) } else { None });
        let graphs: Vec<_> = graphs
            .map(|keyword| KeywordUse { keyword, sentence: None, named: Vec::new(), is_in_the_story: false })
            .collect();
        statement.keywords.extend(graphs);
        statement.lists_its_constraints = sentences.iter().any(|sentence| sentence.section == Section::Constraints);
        statement.copy_bounds_to_the_outline();
        statement
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.restrictions.iter().flat_map(|restriction| &restriction.claims)
    }

    pub fn comparisons(&self) -> impl Iterator<Item = &Comparison> {
        self.claims().filter_map(Claim::comparison)
    }

    fn read_the_story(&mut self, sentences: &[Sentence<'_>]) {
        for sentence in sentences.iter().filter(|sentence| sentence.section == Section::Story) {
            self.comparisons_in_the_story.extend(sentence.chains.iter().flat_map(|chain| chain.comparisons.clone()));
            for bound in prose::bounds(sentence, &self.names) {
                let measured = bound.subjects.iter().map(|subject| bound.measure.of(subject.clone()));
                self.comparisons_in_the_story.extend(measured.map(|measured| bound.applied_to(measured)));
            }
        }
    }

    fn read_numbers_and_characters(&mut self, sentences: &[Sentence<'_>]) {
        let in_quotes = pattern(r#"['"`](\S)['"`]"#);
        for Sentence { tokens, text, .. } in sentences.iter().filter(|it| it.section <= Section::Constraints) {
            self.numbers.extend((0..tokens.len()).filter_map(|at| formulas::expression_at(tokens, at)?.0.value));
            let is_a_lone_capital = |word: &&str| {
                word.len() == 1 && word.starts_with(char::is_uppercase) && !self.names.in_formulas.contains(*word)
            };
            let capitals = tokens.iter().map(tokens::Token::word).filter(is_a_lone_capital).flat_map(str::chars);
            let quoted = in_quotes.captures_iter(text).filter_map(|found| found[1].chars().next());
            self.lone_capitals.extend(capitals);
            self.quoted_characters.extend(quoted);
        }
    }

    pub fn says_nothing(&self) -> bool {
        self.names.outline.values.iter().all(|value| value.high.is_none()) && self.claims().next().is_none()
    }

    pub fn has(&self, wanted: Keyword) -> bool {
        self.keywords.iter().any(|found| found.keyword == wanted)
    }

    pub fn has_outside_the_story(&self, wanted: Keyword) -> bool {
        self.keywords.iter().any(|found| found.keyword == wanted && !found.is_in_the_story)
    }

    /// Constraints, and above all constant bounds, help to tell which variable of the samples a name belongs to.
    fn copy_bounds_to_the_outline(&mut self) {
        for Comparison { left, sign, right, .. } in &self.comparisons().cloned().collect::<Vec<_>>() {
            let named: Vec<usize> =
                left.mentions().chain(right.mentions()).flat_map(|mention| self.names.resolve(mention)).collect();
            named.into_iter().for_each(|index| self.names.outline.values[index].is_certain = true);
            let (mention, side, limit) = match (&left.pieces[..], &right.pieces[..]) {
                _ if !matches!(sign, Sign::Less | Sign::AtMost) => continue,
                ([Piece::Name(mention)], _) if right.value.is_some() => (mention, Side::High, right.value),
                (_, [Piece::Name(mention)]) => (mention, Side::Low, left.value),
                _ => continue,
            };
            for index in self.names.resolve(mention) {
                let value = &mut self.names.outline.values[index];
                let known = if side == Side::Low { &mut value.low } else { &mut value.high };
                *known = known.or(limit);
            }
        }
    }
}

/// Returns the integer constants that a constraint such as `N <= 10^3` compares with `name`.
pub fn constants_compared_with(name: &str, constraint: &str) -> Vec<i128> {
    let chains = formulas::chains(&tokens::tokens(&markup::with_plain_symbols(constraint)));
    let comparisons = chains.iter().flat_map(|chain| &chain.comparisons);
    let sides = comparisons.flat_map(|Comparison { left, right, .. }| [(left, right), (right, left)]);
    let is_the_name = |mention: &Mention| mention.base == name || mention.base.clone() + &mention.subscript == name;
    sides.filter(|(side, _)| side.mentions().any(is_the_name)).filter_map(|(_, other)| other.value).collect()
}

fn pattern(regex: &str) -> Regex {
    Regex::new(regex).expect("the patterns in this module are valid")
}
