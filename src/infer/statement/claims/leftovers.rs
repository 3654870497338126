//! Judges whether the words that no claim accounts for may restrict the input.
//!
//! A constraint or a guarantee is there to restrict, so each of its words must be known to be harmless. A description
//! of the input names things in words of its own, which `descriptions` allows for, and some words raise doubt even in a name.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::super::names::is_index;
use super::super::pattern;
use super::super::sections::Section;
use super::super::tokens::Kind;
use super::Reader;

/// The words that add nothing to a claim.
const FILLERS: &str = "a an the all each every any both is are be will it its this these that such so also and of in for \
    with over across per to as here where whose if then when given input inputs test tests case cases file single one \
    value values number numbers integer integers string strings character characters element elements sequence array \
    graph undirected directed edges pair pairs points adjacent inclusive inclusively exclusive respectively satisfy satisfies satisfying hold holds \
    guaranteed always consist consists consisting contains contain only does do doesn don query queries operation \
    operations note please you may can assume additionally moreover furthermore following \
    은 는 이 가 과 와 도 의 을 를 각 각각 단 또 모든 모두 수는 값은 합은 길이는 이다 이고 이며 않는다 있다 로 으로 항상";
/// The starts of Korean words that add nothing, whatever their endings.
const KOREAN_FILLERS: [&str; 9] = ["정수", "입력", "주어", "문자열", "이루어", "구성", "보장", "테스트", "케이스"];
/// With no claim, a constraint is harmless only if it gives a type.
const TYPES: [&str; 5] = ["integer", "integers", "정수", "string", "strings"];

static GUARANTEE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"guarantee|(?:may|can|safely) assume|^assume that (?:all|each|no|there|the input)|in (?:all|every|each) (?:the )?(?:tests?|inputs?)\b|always (?:has|have|exists?|contains?)|it is known that|(?:answer|solution) (?:is|will be) unique|보장|가정(?:해도|하자|한다)|(?:경우|입력|것)만[^.]{0,12} 주어|(?:경우|입력)[는은] [^.]{0,12}(?:없|않)",
    )
});
/// What follows from the constraints adds nothing to them, and neither does advice.
static CONSEQUENCE_OR_ADVICE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"can (?:be )?(?:prove[dn]?|shown?)|constraints (?:of \w+ problem )?guarantee|under the constraints|(?:not|n't) guaranteed|(?:whether|if) it is guaranteed|보장이 없|specifier|%i64d|%lld|증명",
    )
});
/// Parts of a sentence that restrict nothing, although some of their words could.
static ASIDES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"not necessarily \w+|non-?empty|not empty",
        r"|without (?:the )?quotes|(?:first and )?only (?:input )?line|(?:the only|only one|exactly \w+) (?:space|integer|number)s?\b",
        r"|\|\w+\| (?:is|denotes) the length of (?:the )?(?:string )?\w+|the length of \w+, \|\w+\|,|in other words|that is\b|except for \w+(?: and \w+)? are integers",
        r"|(?:the )?(?:first|second|third|fourth)(?: or \w+)? (?:type|kind|format)|type[- ]\d|\w[-' ]+th\b|in (?:this|that|the following) order",
        r"|without (?:any )?spaces|in decimal notation|(?:in )?(?:the |an )?(?:arbitrary|any|no particular) order|공백 ?없이|순서대로|최[대소] [가-힣]+",
        r"|\(i\.e\.[^()]*(?:\([^()]*\)[^()]*)?\)|multiple test ?cases|\d ?(?:개의 |번째 |[- ])?(?:space-separated |positive )?(?:integers|numbers|정수|줄)",
    ))
});
/// Words that say what a value is the number of. "The number of distinct letters" makes nothing distinct.
static WHAT_A_NUMBER_COUNTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:number|amount|size|length) of (?:the )?(?:distinct|different|unique|odd|even|prime|sorted|permutation)\b|permutation size",
    )
});
/// Words that say what a value means.
static GLOSS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:—|\) -|\b(?:is the number of|denoting|representing|meaning|describing|indicating|(?:which|that) (?:represents?|means?|denotes?|shows?))\b)[^;]*",
    )
});
static ONLY_EXPLAINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:numbered|indexed|means|shows|denotes|represents|stands for|it is possible that|(?:is|are) allowed|might be|equals \w+,? if",
        r"|(?:may|can) (?:also )?(?:be (?:the same|equal)|have|contain|coincide|repeat|exceed|intersect))\b",
        r"|의미[하한이]|뜻[이한]|나타[내낸]|수도 있|번호가 매겨|매겨져|부터 시작|개?수이다",
    ))
});
static LIMITS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"guarantee|\bonly\b|\bnot? (?:be|exceed|more)|cannot|never|exactly|always|at (?:most|least)|\bmust\b|\blines?\b|보장|않|없|항상|반드시|이[상하]|주어[진지][다며고]",
    )
});
static ROW_NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[ijk] ?= ?[01], ?(?:\d, ?)*\.\.+,? ?\w(?: ?- ?1)?"));
static DESCRIBES_THE_LAYOUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\blines?\b|\binput\b|format|follows?\b|separated|test ?cases|you are given|(?:is|are) (?:\w+ )?(?:given|described)|주어|입력|줄",
    )
});
/// A sentence that explains a value or allows something.
static EXPLAINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:means?|stands? for|represent\w*|denot\w+|describ\w+|indicat\w+|correspond\w*|numbered|indexed|is the number of",
        r"|may|can(?: be)? (?:repeat|coincide|contain|have|equal|the same)|allowed|it is possible that)\b|의미|나타[내낸]|뜻|수도? 있|번호가 매겨",
    ))
});
static PERMITS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:may|can|might|possible|allowed|numbered|indexed)\b|수도 있"));
static INTRODUCES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^no two |^all .* are (?:pairwise )?(?:distinct|different)|^(?:you are|you're|we are) given|^given |(?:is|are) given\W*$|주어진다",
    )
});
/// The words for a property that an input may be promised to have. They raise doubt wherever they describe it.
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:distinct|unique|pairwise|odd|even|co-?prime|primes?|divi[ds]\w+|multiple of|powers? of|perfect|irreducible|proper",
        r"|palindrom\w*|permutation|symmetric\w*|valid|legal|balanced|sorted|(?:in|de)creasing|(?:a|de)scending|chronological\w*",
        r"|alphabetical|lexicographic\w*|\w+est to (?:the )?\w+est|shuffl\w+|rearrang\w+|triangle|in pairs|no two|all different|are different|smaller|larger|convex|\w*clockwise|collinear|\w*degenerate|polygon|disjoint",
        r"|bipartite|binary tree|acyclic|planar|cactus|forest|non-?(?:zero|\w+ing)|leading zero\w*)\b",
        r"|팰린드롬|회문|볼록|시계 ?방향|이분 ?그래프|이진 ?트리|올바른|서로 ?다|순열|겹치지|[오내][름림]차순",
    ))
});
/// With these words, a story says how things are.
static HOLDS_ALWAYS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:exactly (?:one|two|half)|always|never|no two|none of|adds? up to|sums? (?:up )?to)\b")
});
/// With these, it says what is to be done or found, or what a word means.
static SETS_THE_TASK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\?|\b(?:if|when|whether|can|cannot|could|may|must|should|will|would|wants?|needs?|wonders?|likes?|loves?|decided?s?|asks?",
        r"|help|task|find|determine|print|calculate|compute|count|check|choose|call(?:s|ed)?|let|consider\w*|example|defin\w+|means",
        r"|such|so that|ways?|moves?|turns?|steps?|operations?)\b",
    ))
});
static RAISES_DOUBT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:no|not|none|never|neither|cannot|without|only|exactly|least|most|always|must|except|unique|distinct|different|same",
        r"|equal|even|odd|prime|divisible|multiple|power|sorted|order|permutation|tree|connected|cycles?|valid|correct|convex",
        r"|clockwise|exceeds?|than|between|up to|once|twice|range|strictly|product|difference|real|decimal|lowercase|uppercase|letters?|digits?|date|time|such that)\b|n't",
        r"|[<>≤≥≠=≡∈~]|없|않|아[닌니]|만 |항상|반드시|적어도|이상|이하|보다|최[대소]|중복|서로|같[은다]|유일|존재|정렬|순으로|순서[대로]?로 정|연결|소수|배수|제곱|문자로|실수|형식|형태|사이의|부터 .{0,12}까지의|번만|번씩",
    ))
});

impl Reader<'_> {
    pub(super) fn is_a_guarantee(&self) -> bool {
        GUARANTEE.is_match(&self.lowercase)
    }

    pub(super) fn restricts_nothing(&self) -> bool {
        CONSEQUENCE_OR_ADVICE.is_match(&self.lowercase)
            && (self.sentence.section > Section::Constraints || self.sentence.chains.is_empty())
    }

    pub(super) fn take_asides(&mut self) {
        let counted = WHAT_A_NUMBER_COUNTS.find_iter(&self.lowercase).filter(|_| self.is_a_description());
        let asides = ASIDES.find_iter(&self.lowercase).chain(counted);
        let asides: Vec<_> = asides.map(|found| self.sentence.tokens_in(&found.range())).collect();
        for tokens in asides.into_iter().filter(|tokens| !tokens.clone().any(|at| self.sentence.is_in_a_formula(at))) {
            self.take(tokens);
        }
        // "For every i = 1, 2, ..., N" numbers the rows.
        if let Some(found) = ROW_NUMBERS.find(&self.lowercase) {
            self.take_bytes(&found.range());
        }
    }

    /// Whether a sentence of the story says what is given, as in "you are given N distinct odd numbers".
    pub(super) fn introduces_the_input(&self) -> bool {
        self.sentence.section == Section::Story
            && INTRODUCES.is_match(&self.lowercase)
            && PROPERTY.is_match(&self.lowercase)
    }

    /// Whether a sentence of the story states a fact of a kind that inputs are promised, as in "the cows come in pairs".
    pub(super) fn states_a_fact(&self) -> bool {
        self.sentence.section == Section::Story
            && (PROPERTY.is_match(&self.lowercase) || HOLDS_ALWAYS.is_match(&self.lowercase))
            && !SETS_THE_TASK.is_match(&self.lowercase)
    }

    fn is_a_description(&self) -> bool {
        self.sentence.section == Section::Input && !self.is_a_guarantee()
    }

    pub(super) fn only_explains(&self) -> bool {
        self.sentence.chains.is_empty()
            && ONLY_EXPLAINS.is_match(&self.lowercase)
            && !LIMITS.is_match(&self.lowercase)
            && (!PROPERTY.is_match(&self.lowercase) || PERMITS.is_match(&self.lowercase))
            && self.sentence.section != Section::Constraints
    }

    pub(super) fn has_leftovers(&self) -> bool {
        let left: Vec<usize> = (0..self.is_taken.len()).filter(|&at| !self.is_taken[at]).collect();
        let is_harmless = left.iter().all(|&at| self.is_a_filler(at));
        if self.sentence.section > Section::Constraints && !self.is_a_guarantee() {
            return PROPERTY.is_match(&self.text_of(&left));
        } else if !self.is_a_description() {
            let gives_a_type = TYPES.iter().any(|word| self.lowercase.contains(word));
            // Such as "For each query of the first kind:".
            let introduces = self.lowercase.trim_end().ends_with(':')
                || !left.iter().any(|&at| ["is", "are"].contains(&self.word(at)) || self.is_a_variable(at));
            return !is_harmless || (self.claims.is_empty() && !gives_a_type && !introduces);
        }
        let is_of_a_format_block = |&at: &usize| {
            self.word(at).is_empty()
                || self.is_a_variable(at)
                || self.sentence.word(at).len() < 3 && self.word(at).is_ascii()
                || self.word(at).contains('_')
        };
        if self.sentence.chains.is_empty() && left.iter().all(is_of_a_format_block) {
            return false;
        }
        let is_expected = !self.claims.is_empty()
            || is_harmless
            || [&DESCRIBES_THE_LAYOUT, &EXPLAINS].iter().any(|it| it.is_match(&self.lowercase));
        // A gloss names things freely, if its variable has been given a bound.
        let gloss = GLOSS.find(&self.lowercase).filter(|_| !self.sentence.chains.is_empty());
        let gloss_start = gloss.map_or(usize::MAX, |gloss| self.sentence.tokens_in(&gloss.range()).start);
        let before_the_gloss = &left[..left.partition_point(|&at| at < gloss_start)];
        let is_beside_a_bound = |&at: &usize| !self.is_a_filler(at) && self.is_in_brackets_with_a_formula(at);
        !is_expected
            || self.has_an_unknown_word()
            || PROPERTY.is_match(&self.text_of(&left))
            || left
                .iter()
                .any(|&at| matches!(self.sentence.symbol(at), Some('≤' | '<' | '≥' | '≠')) || is_beside_a_bound(&at))
            || (!is_harmless && RAISES_DOUBT.is_match(&self.text_of(before_the_gloss)))
    }

    fn text_of(&self, tokens: &[usize]) -> String {
        let words = tokens.iter().map(|&at| self.lowercase[self.sentence.tokens[at].span.clone()].to_owned() + " ");
        words.collect::<String>().replace(" ' t", "'t").replace(" - ", "-")
    }

    /// Whatever stands there is a constraint, as in "(1 ≤ k ≤ n, k odd)".
    fn is_in_brackets_with_a_formula(&self, at: usize) -> bool {
        let is_a_bracket =
            |&at: &usize| matches!(self.sentence.symbol(at), Some('(' | ')')) && !self.sentence.is_in_a_formula(at);
        let (start, end) = ((0..at).rfind(is_a_bracket), (at..self.is_taken.len()).find(is_a_bracket));
        start.zip(end).is_some_and(|(start, end)| {
            self.sentence.symbol(start) == Some('(') && (start..end).any(|at| self.sentence.is_in_a_formula(at))
        })
    }

    pub(super) fn is_a_variable(&self, at: usize) -> bool {
        self.names
            .variable_at(&self.sentence.tokens, at)
            .is_some_and(|it| is_index(&it.base) || !self.names.resolve(&it).is_empty())
    }

    pub(super) fn is_a_filler(&self, at: usize) -> bool {
        let word = self.word(at);
        match &self.sentence.tokens[at].kind {
            Kind::Symbol(symbol) => ",.:;()[]{}-—'⟹∈>\"`".contains(*symbol) && (*symbol != '>' || at == 0),
            Kind::Dots => true,
            Kind::Number(_) | Kind::Quoted(_) => false,
            Kind::Latin(_) | Kind::Word(_) => {
                self.is_a_variable(at)
                    || FILLERS.split(' ').any(|filler| filler == word)
                    || KOREAN_FILLERS.iter().any(|start| word.starts_with(start))
            }
        }
    }
}
