//! Reads the words by which a sentence gives values a property, such as "distinct", "even" and "a tree".

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::super::formulas::{Comparison, Expression, Piece};
use super::super::keywords::Keyword;
use super::super::pattern;
use super::super::prose::{Measure, measure_of};
use super::super::subject_finder::SubjectFinder;
use super::super::tokens::{Kind, Mention};
use super::{Claim, Compared, Reader};
use crate::inputs::Sign;

#[derive(Clone, Copy)]
enum Predicate {
    Distinct,
    /// The sign is between a value and the next.
    Ordered(Sign),
    Property(&'static str),
    Graph(Keyword),
    /// The remainder after dividing by 2.
    Parity(i128),
    /// The sign compares the remainder with 0. The divisor follows the words.
    Multiple(Sign),
    NotZero,
    Coprime,
    /// The multiple follows the words.
    Divides,
    NoLeadingZero,
}

const PREDICATES: [(Predicate, &str); 19] = [
    (
        Predicate::Distinct,
        r"(?:(?:pairwise|mutually) )?\b(?:distinct|different)\b(?: from each other)?|pairwise unequal|(?:서로|모두) ?다[르른]",
    ),
    (Predicate::Ordered(Sign::AtMost), r"(?:sorted )?(?:in )?non-? ?decreasing(?: order)?|비내림차순"),
    (Predicate::Ordered(Sign::AtLeast), r"(?:sorted )?(?:in )?non-? ?increasing(?: order)?|비오름차순"),
    (
        Predicate::Ordered(Sign::Less),
        r"(?:sorted )?(?:in )?(?:the )?(?:strictly )?(?:increasing|ascending)(?: order)?|오름차순",
    ),
    (
        Predicate::Ordered(Sign::Greater),
        r"(?:sorted )?(?:in )?(?:the )?(?:strictly )?(?:decreasing|descending)(?: order)?|내림차순",
    ),
    (
        Predicate::Property("permutation"),
        r"permutations?(?: of (?:the )?(?:integers |numbers )?(?:from )?[({]? ?1[, 23]*(?:\.\.+|to|through)[, ]*\{?\w+\}? ?[)}]?)?|순열",
    ),
    (Predicate::Coprime, r"\bco-?prime\b|relatively prime|서로소"),
    (Predicate::Property("prime"), r"\bprimes?\b(?: numbers?)?"),
    (
        Predicate::Property("balanced"),
        r"(?:correct|regular|valid|balanced) (?:bracket|parenthes\w+) (?:sequence|string)|properly matched",
    ),
    (
        Predicate::Graph(Keyword::Tree),
        r"(?:forms?|is|are|represents?|describes?|of) (?:a|the) (?:(?:rooted|unrooted|given|valid|weighted|undirected) )?tree\b|트리",
    ),
    (
        Predicate::Graph(Keyword::Simple),
        r"\bsimple\b|there (?:is|will be) (?:at most|no more than) one (?:edge|road|path) between \w+ (?:two|pair of) \w+|no (?:edge|road) connects \w+ \w+ (?:with|to) itself|(?:(?:has|contains|are) (?:no|neither)|(?:does not|doesn't|won't) (?:contain|have)|without) (?:(?:any |no )?(?:self-? ?loops?|loops?|(?:multi(?:ple)?|parallel)-? ?edges)(?:,? (?:and|or|nor) )?)+",
    ),
    (
        Predicate::Graph(Keyword::Connected),
        r"(?:is|and|a|simple) connected(?: undirected| graph|[.,]|$)|(?:one can|it is possible to) (?:travel|get|go) (?:between any two \w+|from (?:any|every) \w+ to (?:any|every) other(?: \w+)?)(?: (?:by )?using (?:some |the )?\w+)?|연결 ?그래프",
    ),
    (Predicate::Parity(0), r"\b(?:is|are|an|be) (?:always |an )?even\b|even-length|짝수"),
    (Predicate::Parity(1), r"\b(?:is|are|an|be) (?:always |an )?odd\b|odd-length|홀수"),
    (Predicate::Multiple(Sign::Differs), r"(?:not|neither|nor) (?:a multiple of|divisible by)"),
    (Predicate::Multiple(Sign::Equal), r"multiples? of|divisible by"),
    (
        Predicate::NoLeadingZero,
        r"(?:without|no|(?:does not|doesn't) (?:contain|have)) (?:any )?(?:extra )?leading zero\w*",
    ),
    (Predicate::Divides, r"\bdivides\b|(?:divisor|factor) of"),
    (Predicate::NotZero, r"non-? ?zero|not (?:equal to )?(?:zero|0\b)|0이 아[닌니]"),
];
static PATTERNS: LazyLock<[(Predicate, Regex); 19]> =
    LazyLock::new(|| PREDICATES.map(|(it, words)| (it, pattern(words))));

static SAYS_MORE_THAN_NO_LOOPS: LazyLock<Regex> = LazyLock::new(|| pattern("simple|multi|parallel|between"));

impl Reader<'_> {
    pub(super) fn read_predicates(&mut self) {
        let lowercase = self.lowercase.clone();
        for (predicate, words) in PATTERNS.iter() {
            for found in words.find_iter(&lowercase) {
                if self.is_free(self.sentence.tokens_in(&found.range())) {
                    self.read_predicate(*predicate, found.range());
                }
            }
        }
    }

    fn read_predicate(&mut self, predicate: Predicate, mut phrase: Range<usize>) {
        let (sentence, tokens) = (self.sentence, self.sentence.tokens_in(&phrase));
        let mut other = Expression::constant(2);
        if let Predicate::Multiple(_) | Predicate::Divides = predicate {
            let Some((formula, end)) = self.names.formula_at(&sentence.tokens, tokens.end) else { return };
            (other, phrase.end) = (formula, sentence.tokens[end - 1].span.end);
        }
        let is_of_a_number = matches!(
            predicate,
            Predicate::Parity(_) | Predicate::Multiple(_) | Predicate::Divides | Predicate::NotZero
        );
        // "An even number of `x`" is about a count.
        if is_of_a_number && self.word(tokens.end) == "number" && self.word(tokens.end + 1) == "of" {
            return;
        }
        let measure = if is_of_a_number { measure_of(sentence.text, &phrase) } else { Measure::Value };
        let finder = SubjectFinder { sentence, names: self.names, phrases: std::slice::from_ref(&phrase) };
        let subjects = finder.subjects_of(&phrase, measure);
        let mut each = |compare: &dyn Fn(Expression) -> Comparison| -> Vec<Claim> {
            self.measured(&subjects, measure, &phrase).into_iter().map(compare).map(Claim::Compares).collect()
        };
        let number = Expression::constant;
        let claims = match predicate {
            Predicate::Parity(left) => each(&|it| Comparison::new(it.modulo(number(2)), Sign::Equal, number(left))),
            Predicate::Multiple(sign) => each(&|it| Comparison::new(it.modulo(other.clone()), sign, number(0))),
            Predicate::NotZero => each(&|it| Comparison::new(it, Sign::Differs, number(0))),
            Predicate::Divides => each(&|it| Comparison::new(other.clone().modulo(it), Sign::Equal, number(0))),
            Predicate::NoLeadingZero => vec![Claim::NoLeadingZero],
            Predicate::Coprime => coprime(&subjects).into_iter().collect(),
            Predicate::Distinct => self.distinct(subjects, tokens.start).into_iter().collect(),
            Predicate::Ordered(sign) => vec![Claim::Ordered { subjects, sign }],
            Predicate::Property(name) => vec![Claim::Property { subjects, name }],
            Predicate::Graph(Keyword::Simple) if !SAYS_MORE_THAN_NO_LOOPS.is_match(&self.lowercase[phrase.clone()]) => {
                vec![Claim::Graph(Keyword::NoLoops)]
            }
            Predicate::Graph(keyword) => vec![Claim::Graph(keyword)],
        };
        if !claims.is_empty() {
            self.take_bytes(&phrase);
        }
        self.claims.extend(claims);
    }

    /// `at` is the token that says so.
    fn distinct(&self, subjects: Vec<Mention>, at: usize) -> Option<Claim> {
        let tuples: Vec<_> = (0..at).filter_map(|start| self.tuple_at(start)).collect();
        let has_dots = self.sentence.tokens.iter().any(|token| token.kind == Kind::Dots);
        Some(match &tuples[..] {
            [] if ["adjacent", "consecutive", "neighbo"].iter().any(|it| self.lowercase.contains(it)) => {
                Claim::Ordered { subjects, sign: Sign::Differs }
            }
            [] if subjects.is_empty() && ["points", "pairs"].iter().any(|it| self.lowercase.contains(it)) => {
                Claim::Distinct { subjects, of: Compared::Tuples }
            }
            [] => Claim::Distinct { subjects, of: if has_dots { Compared::OneList } else { Compared::Values } },
            [(parts, _)] => {
                let subjects = parts.iter().flat_map(Expression::mentions).cloned().collect();
                Claim::Distinct { subjects, of: Compared::Tuples }
            }
            _ => return None,
        })
    }
}

fn coprime(subjects: &[Mention]) -> Option<Claim> {
    let [a, b] = subjects else { return None };
    let text = |text: &str| Piece::Text(text.to_owned());
    let pieces = vec![text("gcd("), Piece::Name(b.clone()), text(", "), Piece::Name(a.clone()), text(")")];
    Some(Claim::Compares(Comparison::new(Expression { pieces, value: None }, Sign::Equal, Expression::constant(1))))
}
