//! Tells a wrong answer from one that is only rounded in another way, as with `double` in place of `float`.

use std::sync::LazyLock;

use regex_lite::Regex;

static REAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?[0-9]+\.[0-9]+").expect("the pattern is valid"));
/// A `float` has about seven digits, and a few sums lose two of them.
const RELATIVE_ERROR: f64 = 1e-5;

/// Whether the outputs are the same but for the last digits of real numbers, which both write with as many decimals.
pub fn differs_only_in_rounding(expected: &[u8], output: &[u8]) -> bool {
    let [expected, output] = [expected, output].map(String::from_utf8_lossy);
    let ((own_text, own_reals), (text, reals)) = (split(&expected), split(&output));
    let is_close = |(a, b): (&&str, &&str)| {
        let decimals = |real: &str| real.rsplit('.').next().map_or(0, str::len);
        let (Ok(x), Ok(y)) = (a.parse::<f64>(), b.parse::<f64>()) else { return false };
        let last_place = 0.1f64.powi(decimals(a) as i32);
        decimals(a) == decimals(b) && (x - y).abs() <= (1.5 * last_place).max(RELATIVE_ERROR * x.abs())
    };
    own_text == text && own_reals != reals && own_reals.iter().zip(&reals).all(is_close)
}

/// Returns the words around each real number, and the numbers.
fn split(output: &str) -> (Vec<Vec<&str>>, Vec<&str>) {
    let words = REAL.split(output).map(|text| text.split_whitespace().collect()).collect();
    (words, REAL.find_iter(output).map(|found| found.as_str()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_digits_of_real_numbers_may_differ() {
        for (expected, output, is_rounding) in [
            ("min: 1.220000, max: 661.780029\n", "min: 1.220000, max: 661.780000", true),
            ("-7.95", "-7.96", true),
            ("0.00", "-0.00", true),
            ("0.00", "0.02", false),
            ("2.50", "2.500000", false),
            ("max: 2.50", "min: 2.51", false),
            ("2.50", "2.51 2.51", false),
            ("1000000", "1000001", false),
            ("1.5 2", "1.5\n2", false),
        ] {
            assert_eq!(differs_only_in_rounding(expected.as_bytes(), output.as_bytes()), is_rounding, "{output}");
        }
    }
}
