//! Looks for the words by which a statement describes its input, such as "distinct" and "lowercase".
//!
//! A word alone proves little. It only raises the trust in a property that the samples have too.

use super::sections::{Section, Sentence};
use super::{Names, pattern};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    Distinct,
    Sorted,
    Permutation,
    Tree,
    /// A tree has a root, so each edge joins a parent to a child.
    Rooted,
    Connected,
    Directed,
    Reachable,
    /// A graph has no loops or no repeated edges.
    Simple,
    NoLoops,
    /// Two edges may join the same vertices.
    RepeatedEdges,
    Acyclic,
    Symmetric,
    /// A grid has a special border, such as a wall.
    Border,
    /// A corner of a grid is special, as where a path starts.
    Corner,
    Even,
    Odd,
    Prime,
    PowerOfTwo,
    Multiple,
    Once,
    AtLeastOne,
    /// The values are the numbers of things, such as vertices.
    Numbered,
    TestCases,
    Lowercase,
    Uppercase,
    Digits,
    SeveralAnswers,
    /// The output may be off by a small error.
    Tolerance,
    /// The output's letters may be small or capital.
    AnyCase,
}

#[derive(Clone, Debug)]
pub struct KeywordUse {
    pub keyword: Keyword,
    /// The index of its sentence, if a claim there may have said all that the keyword could.
    pub sentence: Option<usize>,
    /// The indices of the outline's values that the sentence names.
    pub named: Vec<usize>,
    pub is_in_the_story: bool,
}

impl Keyword {
    fn has_a_claim(self) -> bool {
        matches!(self, Self::Distinct | Self::Sorted | Self::Even | Self::Odd | Self::Prime | Self::Multiple)
    }

    /// Whether the keyword describes a whole graph, grid or list, and so needs no variable in its sentence.
    pub fn is_about_a_structure(self) -> bool {
        use Keyword::{Acyclic, Border, Connected, Corner, Once, Permutation, Reachable, Rooted, Simple, Tree};
        matches!(self, Tree | Rooted | Reachable | Connected | Simple | Acyclic | Permutation | Border | Corner | Once)
    }
}

const TOLERANCE: &str = r"(absolute|relative) (error|difference|precision|accuracy)|(precision|accuracy|error) of (at least|at most|no less|no more|1)|(accurate|correct|precise) to|within [\d.^{}e -]+ of|오차";

/// Each keyword counts in the sections up to the one given, in the order of `Section`. `Output` means only that one.
const KEYWORDS: [(Keyword, Section, &str); 30] = [
    (
        Keyword::Distinct,
        Section::Story,
        r"distinct|unique|different|no two|서로 ?다[르른]|모두 ?다[르른]|중복|겹치지|같은 .{0,30}(없|않)|같지 ?않|한 ?번씩|최대 한 ?번",
    ),
    (
        Keyword::Sorted,
        Section::Constraints,
        r"sorted|increasing|decreasing|ascending|descending|(오름|내림)차순|정렬|증가|감소",
    ),
    (Keyword::Permutation, Section::Story, r"permutation|순열"),
    (Keyword::Tree, Section::Story, r"\btree|트리"),
    (Keyword::Connected, Section::Story, r"connected|reach|연결 ?그래프|연결되어|경로가 .{0,12}존재|[할갈] 수 있"),
    (
        Keyword::Simple,
        Section::Story,
        r"simple|loops|(multiple|parallel) (edges|roads)|at most one|중복|최대 (한|1) ?개|두 ?번 이상|같은 .{0,30}(없|않)",
    ),
    (
        Keyword::RepeatedEdges,
        Section::Story,
        r"(may|can|might) (also )?(contain|have|be|exist) .{0,24}(multi|parallel|more than one)[a-z -]{0,8}(edge|road)|(multiple|parallel) (edges|roads) (are allowed|may|can)",
    ),
    (Keyword::Directed, Section::Story, r"\bdirected|\bunidirectional|one[- ]way|단방향|일방|[^무양]방향 ?그래프"),
    (Keyword::Reachable, Section::Story, r"reach|possible to (travel|get|go)|도달|갈 수 있"),
    (Keyword::Acyclic, Section::Story, r"acyclic|cycle|\bdag\b|사이클|싸이클|순환|모순"),
    (Keyword::Rooted, Section::Story, r"rooted|parent|루트|부모|자식"),
    (Keyword::Border, Section::Story, r"border|surrounded|outer|테두리|가장자리|둘러싸|바깥|외곽"),
    (
        Keyword::Corner,
        Section::Constraints,
        r"corner|(top|upper|bottom|lower)[- ](left|right)|\(1, ?1\)|(왼|오른)쪽 ?(위|윗|아래|아랫)|(시작|출발|도착) ?(위치|점|칸)",
    ),
    (Keyword::TestCases, Section::Input, r"test ?cases|number of tests|테스트 ?(케이스|데이터)"),
    (Keyword::Symmetric, Section::Story, r"symmetric|대칭"),
    (Keyword::Even, Section::Constraints, r"\beven\b|짝수"),
    (Keyword::Odd, Section::Constraints, r"\bodd\b|홀수"),
    (Keyword::Prime, Section::Constraints, r"\bprime|소수[^점 ]|소수 [a-z]"),
    (Keyword::PowerOfTwo, Section::Constraints, r"power of (two|2)|2의 (거듭)?제곱|2\^\{?[a-z]"),
    (Keyword::Multiple, Section::Constraints, r"multiple of|divisible|divides|배수|나누어 ?떨어"),
    (Keyword::Once, Section::Constraints, r"exactly on|only one|하나[만씩이]|한 ?(개|마리|명)|1 ?개|한 ?번만|유일"),
    (Keyword::AtLeastOne, Section::Constraints, r"at least one|적어도|하나 이상|개 이상"),
    (Keyword::Numbered, Section::Story, r"numbered|번호|번부터"),
    (Keyword::Lowercase, Section::Story, r"lower-? ?case|small (latin |english )?letters|소문자"),
    (Keyword::Uppercase, Section::Story, r"upper-? ?case|capital|대문자|대소문자|대, ?소문자"),
    (Keyword::Digits, Section::Constraints, r"digit|숫자"),
    (
        Keyword::SeveralAnswers,
        Section::Output,
        r"(print|output) (any|one such|one of them|whichever)\b|\bany ((one )?of them|valid|such|order)|(be|is) (accepted|considered correct)[^.]{0,30}(multiple|several) (solutions|answers)|아무 ?거나|아무 ?것이나|중 하나를 출력",
    ),
    (
        Keyword::SeveralAnswers,
        Section::Story,
        r"(multiple|several|many|more than one) [^.]{0,60}(print|output|find|choose) any|(print|output) any (one )?of them|(construct|find|print|output|present|show) (one such|any such|one of them|one way)|construct (one|any)\b|\bany of them (will be|is) (accepted|considered)|아무 ?거나 출력",
    ),
    (Keyword::Tolerance, Section::Output, TOLERANCE),
    (
        Keyword::AnyCase,
        Section::Output,
        r"in any (letter )?(case \(|case[.,]|register)|case[- ]insensitive|each letter in any case",
    ),
];

pub fn find(sentences: &[Sentence<'_>], names: &Names) -> Vec<KeywordUse> {
    // The two ranges of letters are spelled out first, since they differ only in their case.
    let (small, capital) = (pattern(r"\ba\W{1,5}z\b"), pattern(r"\bA\W{1,5}Z\b"));
    let in_words = |text: &str| capital.replace_all(&small.replace_all(text, "lowercase"), "uppercase").to_lowercase();
    let lowercase: Vec<String> = sentences.iter().map(|sentence| in_words(sentence.text)).collect();
    let mut found = Vec::new();
    for (keyword, last_section, words) in KEYWORDS {
        let words = pattern(words);
        for (index, (Sentence { section, tokens, .. }, text)) in sentences.iter().zip(&lowercase).enumerate() {
            let is_in_scope = *section == last_section || (*section < last_section && last_section != Section::Output);
            if is_in_scope && words.is_match(text) {
                let mentions = (0..tokens.len()).filter_map(|at| names.variable_at(tokens, at));
                let named = mentions.flat_map(|mention| names.resolve(&mention)).collect();
                let sentence = keyword.has_a_claim().then_some(index);
                found.push(KeywordUse { keyword, sentence, named, is_in_the_story: *section == Section::Story });
            }
        }
    }
    found
}

/// Reads the number in a sentence such as "an absolute error of at most 10^{-6} is accepted".
pub fn tolerance(sentences: &[Sentence<'_>]) -> Option<f64> {
    let (allows_an_error, number) = (
        pattern(TOLERANCE),
        pattern(r"(?:\b10 ?\^? ?\{? ?|\b1[eE])- ?(\d\d?)\b|\b(0\.0+1)\b|\b(\d\d?) (?:decimal|digits|places)"),
    );
    let about_the_output =
        sentences.iter().filter(|sentence| (Section::Story..=Section::Output).contains(&sentence.section));
    about_the_output.filter(|sentence| allows_an_error.is_match(&sentence.text.to_lowercase())).find_map(|sentence| {
        let in_digits =
            |text: String, (word, value): (&str, u8)| text.replace(&format!(" {word} "), &format!(" {value} "));
        let text =
            "two three four five six seven eight nine".split(' ').zip(2..).fold(sentence.text.to_owned(), in_digits);
        let found = number.captures(&text)?;
        found
            .get(1)
            .or(found.get(3))
            .map_or_else(|| found[2].to_owned(), |exponent| format!("1e-{}", exponent.as_str()))
            .parse()
            .ok()
    })
}
