//! Accounts for each sentence that may restrict the input: what it claims, and whether it says more than was read.
//!
//! Each reader takes the tokens that it understands. `logic` reads formulas, `members` reads alphabets and sets, and
//! `predicates` reads words such as "distinct". `leftovers` then judges the tokens that none of them took.

mod descriptions;
mod leftovers;
mod logic;
mod members;
mod predicates;

use std::ops::Range;

use super::formulas::{Comparison, Expression};
use super::keywords::Keyword;
use super::names::Names;
use super::prose::{self, Bound, Measure};
use super::sections::{Section, Sentence};
use super::tokens::Mention;
use crate::inputs::Sign;

/// What a sentence says of the input. A list of subjects is empty if the sentence does not name them.
#[derive(Clone, Debug)]
pub enum Claim {
    Compares(Comparison),
    /// All the comparisons of at least one alternative hold.
    Either(Vec<Vec<Comparison>>),
    If {
        condition: Comparison,
        then: Vec<Comparison>,
    },
    Unnamed(Bound),
    /// Each value of a list is one of the members, or each character of a string is.
    Members {
        subjects: Vec<Mention>,
        members: Vec<String>,
    },
    /// Works like `Members`, and may also be about a single number.
    OneOf {
        subjects: Vec<Mention>,
        members: Vec<String>,
    },
    NoLeadingZero,
    Length {
        subjects: Vec<Mention>,
        length: Expression,
    },
    /// How often a character is in a string or a grid.
    Occurs {
        subjects: Vec<Mention>,
        character: char,
        sign: Sign,
        times: Expression,
    },
    Distinct {
        subjects: Vec<Mention>,
        of: Compared,
    },
    Ordered {
        subjects: Vec<Mention>,
        sign: Sign,
    },
    /// One that the input language has a word for, such as `prime`.
    Property {
        subjects: Vec<Mention>,
        name: &'static str,
    },
    /// The edges form a tree, or a graph of another kind.
    Graph(Keyword),
}

/// What must be distinct.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compared {
    /// The subjects together, as in "the pairs (x_i, y_i)".
    Tuples,
    /// The values of one list, as in "a_{i,1}, ..., a_{i,k}".
    OneList,
    /// All the values that the subjects have.
    Values,
}

/// A sentence that may restrict the input.
#[derive(Clone, Debug)]
pub struct Restriction {
    /// The sentence's index in the statement.
    pub sentence: usize,
    pub text: String,
    pub claims: Vec<Claim>,
    /// Whether it seems to say more than its claims do.
    pub has_leftovers: bool,
    /// Whether it only explains something, as in "the cities are numbered from 1 to N". Its claims may be of use.
    pub is_a_hint: bool,
}

struct Reader<'a> {
    sentence: &'a Sentence<'a>,
    names: &'a Names,
    /// The sentence in small letters. Each byte keeps its place.
    lowercase: String,
    /// For each token, whether a claim accounts for it.
    is_taken: Vec<bool>,
    claims: Vec<Claim>,
}

/// Returns `None` if the sentence restricts nothing.
pub fn restriction(index: usize, sentence: &Sentence<'_>, names: &Names) -> Option<Restriction> {
    let (lowercase, is_taken) = (sentence.text.to_ascii_lowercase(), vec![false; sentence.tokens.len()]);
    let mut reader = Reader { sentence, names, lowercase, is_taken, claims: Vec::new() };
    let is_about_the_input = sentence.section <= Section::Constraints || reader.is_a_guarantee();
    let introduces_it = !is_about_the_input && reader.introduces_the_input();
    if (is_about_the_input || introduces_it) && !reader.restricts_nothing() {
        reader.take_asides();
        reader.read_occurrences();
        reader.read_legend();
        reader.read_rearrangement();
        reader.read_predicates();
    } else if !sentence.is_cut {
        let is_in_doubt = reader.states_a_fact() && !reader.restricts_nothing();
        let text = sentence.text.trim().to_owned();
        return is_in_doubt.then_some(Restriction {
            sentence: index,
            text,
            claims: Vec::new(),
            has_leftovers: true,
            is_a_hint: false,
        });
    }
    // The story's formulas and numbers are often about something else.
    if is_about_the_input && !reader.restricts_nothing() {
        reader.read_members();
        reader.read_bounds();
        reader.read_lengths();
        reader.read_formulas();
        reader.take_units();
    }
    let is_a_hint = !sentence.is_cut && reader.only_explains();
    let has_leftovers = sentence.is_cut || (!is_a_hint && reader.has_leftovers());
    let cut = if sentence.is_cut { " … and what follows, since the statement is too long" } else { "" };
    let text = sentence.text.trim().trim_start_matches(['>', ' ']).to_owned() + cut;
    let claims = reader.claims;
    (has_leftovers || !claims.is_empty()).then_some(Restriction {
        sentence: index,
        text,
        claims,
        has_leftovers,
        is_a_hint,
    })
}

impl Claim {
    pub fn comparison(&self) -> Option<&Comparison> {
        if let Self::Compares(comparison) = self { Some(comparison) } else { None }
    }
}

impl Reader<'_> {
    fn take(&mut self, tokens: Range<usize>) {
        self.is_taken[tokens].fill(true);
    }

    fn take_bytes(&mut self, bytes: &Range<usize>) {
        self.take(self.sentence.tokens_in(bytes));
    }

    /// Takes these words wherever they are.
    fn take_words(&mut self, words: &[&str]) {
        (0..self.is_taken.len()).for_each(|at| self.is_taken[at] |= words.contains(&self.word(at)));
    }

    fn is_free(&self, tokens: Range<usize>) -> bool {
        !self.is_taken[tokens].contains(&true)
    }

    /// Returns the token in small letters if it is a word, and an empty string otherwise.
    fn word(&self, at: usize) -> &str {
        match self.sentence.word(at) {
            "" => "",
            _ => &self.lowercase[self.sentence.tokens[at].span.clone()],
        }
    }

    /// Returns the variables of the input that stand outside all formulas.
    fn named_variables(&self) -> Vec<Mention> {
        let in_prose = (0..self.is_taken.len()).filter(|&at| !self.sentence.is_in_a_formula(at));
        let mentions = in_prose.filter_map(|at| self.names.variable_at(&self.sentence.tokens, at));
        mentions.filter(|mention| !self.names.resolve(mention).is_empty()).collect()
    }

    /// The "letters" of "at most 100 letters" may also have given an alphabet, so they are taken last.
    fn take_units(&mut self) {
        let bounds = prose::bounds(self.sentence, self.names);
        if bounds.iter().any(|bound| bound.measure == Measure::Length) {
            self.take_words(&["letters", "digits"]);
        }
    }

    fn read_bounds(&mut self) {
        let mut bounds = prose::bounds(self.sentence, self.names);
        bounds.retain(|bound| self.is_free(self.sentence.tokens_in(&bound.span)));
        for bound in bounds {
            self.take_bytes(&bound.span);
            let measured = self.measured(&bound.subjects, bound.measure, &bound.span);
            if measured.is_empty() {
                self.claims.push(Claim::Unnamed(bound.clone()));
            }
            self.claims.extend(measured.into_iter().map(|it| Claim::Compares(bound.applied_to(it))));
        }
    }

    /// Takes the formula that a subject is only the end of, as `m` is in "n * m is even".
    fn formula_before(&mut self, subjects: &[Mention], phrase: &Range<usize>) -> Option<Expression> {
        let (tokens, first) = (&self.sentence.tokens, self.sentence.tokens_in(phrase).start);
        let last =
            (0..first).rfind(|&at| self.names.variable_at(tokens, at).is_some_and(|it| subjects.contains(&it)))?;
        let reaches_it =
            |start: usize| Some((start, self.names.formula_at(tokens, start).filter(|(_, end)| *end > last)?));
        let (start, (formula, end)) =
            (0..last).find_map(reaches_it).filter(|(_, (formula, _))| formula.pieces.len() > 1)?;
        self.take(start..end);
        Some(formula)
    }

    /// Returns what a phrase about these subjects is said of, such as their lengths, and takes the words for that.
    fn measured(&mut self, subjects: &[Mention], measure: Measure, phrase: &Range<usize>) -> Vec<Expression> {
        let words: &[&str] = match measure {
            Measure::Value => &[],
            Measure::AbsoluteValue => &["absolute"],
            Measure::Length => &["length", "lengths", "long"],
            Measure::Sum => &["sum", "sums", "total", "length", "lengths"],
        };
        self.take_words(words);
        let mut measured: Vec<Expression> = subjects.iter().map(|it| measure.of(it.clone())).collect();
        if measure != Measure::Sum {
            let formula = self.formula_before(subjects, phrase).filter(|_| measure == Measure::Value);
            return formula.map_or(measured, |formula| vec![formula]);
        }
        // One bound may be on several sums, or on that of a product.
        let mut sums = Vec::new();
        for at in 1..self.sentence.tokens_in(phrase).start {
            let term_at = if self.word(at) == "of" && self.word(at - 1).starts_with("sum") { at + 1 } else { at };
            let term = self.names.formula_at(&self.sentence.tokens, term_at);
            if let Some((term, end)) = term.filter(|(_, end)| term_at > at || self.word(end + 1).starts_with('합')) {
                self.take(term_at..end);
                sums.push(term);
            }
        }
        measured.retain(|sum| {
            !sums.iter().flat_map(Expression::mentions).any(|it| sum.mentions().any(|of| of.base == it.base))
        });
        measured.extend(sums.into_iter().map(Expression::summed));
        measured
    }
}
