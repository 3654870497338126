//! Finds out whether a rejected output is nearly right, by trying more lenient comparisons. It never changes a verdict.

use super::matches;
use super::walk::is_yes_or_no;
use crate::model::{CompareMode, Comparison, NearMiss, Tolerance};

/// Absolute and relative errors, tried in order. A large relative error is a wrong number, and not a rounded one, so
/// the last two are absolute only.
const TOLERANCES: [(f64, f64); 6] = [(1e-9, 1e-9), (1e-6, 1e-6), (1e-5, 1e-5), (1e-4, 1e-4), (1e-3, 0.0), (1e-2, 0.0)];

/// Returns the one small way in which `output` differs from `expected`, given that `comparison` has rejected it.
pub fn near_miss(expected: &[u8], output: &[u8], comparison: &Comparison) -> Option<NearMiss> {
    let is_already_lenient = comparison.mode.ignores_order() || comparison.mode == CompareMode::Numbers;
    let mode = if is_already_lenient { comparison.mode } else { CompareMode::Tokens };
    let by_tokens = Comparison { mode, ..*comparison };
    let accepts = |lenient: Comparison| matches(expected, output, &lenient);
    if accepts(by_tokens) {
        return Some(NearMiss::Spacing);
    } else if accepts(Comparison { ignores_case: true, ..by_tokens }) {
        return Some(NearMiss::LetterCase);
    } else if let Some(rounding) = rounding(expected, output, by_tokens) {
        return Some(rounding);
    }
    // Two wrong answers out of many yes-or-no answers often look like a swap.
    let has_only_yes_and_no = expected.split(u8::is_ascii_whitespace).all(|word| word.is_empty() || is_yes_or_no(word));
    let orders =
        [(CompareMode::UnorderedLines, NearMiss::LineOrder), (CompareMode::UnorderedTokens, NearMiss::TokenOrder)];
    let order = orders.into_iter().filter(|_| !has_only_yes_and_no && comparison.tolerance.is_none());
    let mut order = order.filter(|&(mode, _)| accepts(Comparison { mode, ..by_tokens }));
    // If the answer has words of its own, as in `YES 5`, other words are probably a wrong answer.
    let has_extra_words = || {
        !expected.iter().any(u8::is_ascii_alphabetic) && accepts(Comparison { mode: CompareMode::Numbers, ..by_tokens })
    };
    (order.next().map(|(_, near_miss)| near_miss))
        .or_else(|| extra_lines(expected, output, &by_tokens))
        .or_else(|| has_extra_words().then_some(NearMiss::ExtraWords))
}

fn rounding(expected: &[u8], output: &[u8], by_tokens: Comparison) -> Option<NearMiss> {
    // An error beyond the tolerance that is set is a bug, which a wider one would only hide.
    if by_tokens.mode.ignores_order() || by_tokens.tolerance.is_some() {
        return None;
    }
    let accepts = |&(absolute, relative): &(f64, f64)| {
        let tolerance = Some(Tolerance { absolute, relative, integers: false });
        matches(expected, output, &Comparison { tolerance, ..by_tokens })
    };
    TOLERANCES.into_iter().find(accepts).map(|(error, _)| NearMiss::Rounding { error })
}

/// Checks whether leaving out some of the output's lines gives the answer.
fn extra_lines(expected: &[u8], output: &[u8], by_tokens: &Comparison) -> Option<NearMiss> {
    /// Each line is compared on its own, which would be slow for very many.
    const MAX_LINES: usize = 2000;
    let is_not_blank = |line: &&[u8]| !line.trim_ascii().is_empty();
    let mut wanted = expected.split(|&byte| byte == b'\n').filter(is_not_blank).peekable();
    wanted.peek()?;
    let mut extra = Vec::new();
    for (line, number) in output.split(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| is_not_blank(line)) {
        if number > MAX_LINES {
            return None;
        } else if wanted.next_if(|wanted| matches(wanted, line, by_tokens)).is_none() {
            extra.push(number);
        }
    }
    let first = *extra.first().filter(|_| wanted.peek().is_none())?;
    Some(NearMiss::ExtraLines { count: extra.len(), first })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_output_that_is_nearly_right_is_a_near_miss() {
        let rounding = |error| Some(NearMiss::Rounding { error });
        for (expected, output, found) in [
            ("1 2\n", "1\n2\n", Some(NearMiss::Spacing)),
            ("Alice\n", "ALICE\n", Some(NearMiss::LetterCase)),
            ("0.333333333\n", "0.3333333\n", rounding(1e-6)),
            ("0.333333333\n", "0.33\n", rounding(1e-2)),
            ("2\n", "2.0000001\n", rounding(1e-6)),
            ("1 2\n3 4\n", "3 4\n1 2\n", Some(NearMiss::LineOrder)),
            ("1 2 3\n", "3 1 2\n", Some(NearMiss::TokenOrder)),
            ("5\n7\n", "5\ni = 1\n7\ndone\n", Some(NearMiss::ExtraLines { count: 2, first: 2 })),
            ("5\n", "The sum is 5\n", Some(NearMiss::ExtraWords)),
            ("YES 5\n", "NO 5\n", None),
            ("1000000007\n", "1000000006\n", None),
            ("100.5\n", "101.2\n", None),
            ("YES\nNO\n", "NO\nYES\n", None),
            ("5\n7\n", "i = 1\n5\n8\n", None),
            ("", "5\n", None),
        ] {
            assert_eq!(near_miss(expected.as_bytes(), output.as_bytes(), &Comparison::default()), found, "{output}");
        }
    }
}
