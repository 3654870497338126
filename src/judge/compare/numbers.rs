//! Compares two tokens as numbers, within a tolerance. Two integers must be equal unless `Tolerance::integers` is set.

use std::str::FromStr;

use bigdecimal::BigDecimal;

use super::cursor::is_space;
use crate::model::Tolerance;

/// Longer tokens are compared as text.
pub const LONGEST_NUMBER: usize = 4096;
/// Exact arithmetic on a larger exponent would take too long.
const LARGEST_EXPONENT: u64 = 5000;

/// The fast path. If both slices start with a plain decimal followed by white space, and the two are clearly within the
/// tolerance, it returns their lengths. `None` means that the full comparison has to decide.
#[inline]
pub fn clearly_close(expected: &[u8], output: &[u8], tolerance: &Tolerance) -> Option<(usize, usize)> {
    let (want, expected_length, has_point) = plain_decimal(expected)?;
    let (got, output_length, output_has_point) = plain_decimal(output)?;
    let allowed = tolerance.absolute.max(tolerance.relative * want.abs());
    let tolerance_applies = has_point || output_has_point || tolerance.integers;
    (tolerance_applies && allowed - (want - got).abs() > rounding_error(want, got, allowed))
        .then_some((expected_length, output_length))
}

/// Parses a short decimal with no exponent. Returns its value, its length, and whether it has a decimal point. The
/// value is approximate, since the conversion and the division both round.
#[inline]
fn plain_decimal(bytes: &[u8]) -> Option<(f64, usize, bool)> {
    const POWERS: [f64; 20] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19];
    let start = usize::from(*bytes.first()? == b'-');
    let mut digits = 0u64;
    // Appends the digits that start at `at` to `digits`, and returns the index after them.
    let mut read_digits = |mut at: usize| {
        while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            (digits, at) = (digits.wrapping_mul(10).wrapping_add(digit.into()), at + 1);
        }
        at
    };
    let integer_end = read_digits(start);
    let end = if *bytes.get(integer_end)? == b'.' { read_digits(integer_end + 1) } else { integer_end };
    // Up to 19 digits always fit in a `u64`.
    let is_plain = integer_end > start && end - start <= 19 && is_space(*bytes.get(end)?);
    let value = digits as f64 / POWERS.get((end - integer_end).saturating_sub(1))?;
    is_plain.then_some((if start == 1 { -value } else { value }, end, end > integer_end))
}

/// Returns an upper bound on the floating-point error in comparing these numbers.
fn rounding_error(want: f64, got: f64, allowed: f64) -> f64 {
    (want.abs() + got.abs() + allowed) * 4.0 * f64::EPSILON + f64::MIN_POSITIVE
}

/// Returns false if either token is not a number.
pub fn within_tolerance(expected: &[u8], output: &[u8], tolerance: &Tolerance) -> bool {
    let (Some((expected, want)), Some((output, got))) = (parse_number(expected), parse_number(output)) else {
        return false;
    };
    let is_inf_or_nan = |text: &str| text.ends_with(|c: char| c.is_ascii_alphabetic());
    if is_inf_or_nan(expected) || is_inf_or_nan(output) {
        return is_inf_or_nan(expected) && is_inf_or_nan(output) && (want == got || (want.is_nan() && got.is_nan()));
    }
    let is_integer = |text: &str| text.trim_start_matches(['+', '-']).bytes().all(|byte| byte.is_ascii_digit());
    let (absolute, relative) = if is_integer(expected) && is_integer(output) && !tolerance.integers {
        (0.0, 0.0)
    } else {
        (tolerance.absolute, tolerance.relative)
    };
    let allowed = absolute.max(relative * want.abs());
    let error = (want - got).abs();
    // Floating point decides unless its own rounding could have changed the result.
    if (error - allowed).abs() > rounding_error(want, got, allowed) {
        return error < allowed;
    }
    exactly_within(expected, output, absolute, relative)
        .unwrap_or(error.is_finite() && error <= allowed && allowed > 0.0)
}

/// Rust's float grammar accepts just what is wanted: decimals, `inf`, `infinity` and `nan`, with no `_` or hexadecimal.
fn parse_number(token: &[u8]) -> Option<(&str, f64)> {
    let text = std::str::from_utf8(token).ok()?;
    Some((text, text.parse().ok()?))
}

/// Compares in exact decimal arithmetic. Returns `None` if an exponent is too large for that.
fn exactly_within(expected: &str, output: &str, absolute: f64, relative: f64) -> Option<bool> {
    let decimal = |text: &str| {
        BigDecimal::from_str(text)
            .ok()
            .filter(|value| value.fractional_digit_count().unsigned_abs() <= LARGEST_EXPONENT)
    };
    // The shortest decimal that gives the same float is the one that the user wrote.
    let as_written = |value: f64| decimal(&format!("{value:e}"));
    let (want, got) = (decimal(expected)?, decimal(output)?);
    let allowed = as_written(absolute)?.max(as_written(relative)? * want.abs());
    Some((want - got).abs() <= allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(expected: &str, output: &str, absolute: f64, relative: f64) -> bool {
        within_tolerance(expected.as_bytes(), output.as_bytes(), &Tolerance { absolute, relative, integers: false })
    }

    #[test]
    fn an_error_equal_to_the_tolerance_passes() {
        for (expected, output) in [
            ("1.0", "1.000001"),
            ("0.3", "0.299999"),
            ("123456.789", "123456.789001"),
            ("0.0", "-1e-6"),
            (".5", "+.500001"),
        ] {
            assert!(passes(expected, output, 1e-6, 0.0), "{expected} {output}");
        }
        assert!(!passes("1.0", "1.00000100000000000000001", 1e-6, 0.0));
        assert!(passes("1000.0", "1000.001", 0.0, 1e-6));
        assert!(!passes("1000.0", "1000.0010000000000001", 0.0, 1e-6));
        assert!(passes("1e400", "1.000001e400", 0.0, 1e-6));
    }

    #[test]
    fn two_integers_must_be_equal() {
        assert!(passes("2", "2.0", 1e-6, 1e-6) && passes("2", "2.", 1e-6, 1e-6) && passes("0", "-0.0", 1e-6, 1e-6));
        assert!(!passes("1000000007", "1000000006", 1e-6, 1e-6));
        assert!(!passes("9007199254740993", "9007199254740992", 1e-6, 1e-6));
        assert!(passes("5", "5.0000001", 1e-6, 1e-6) && !passes("5", "5.0001", 1e-6, 1e-6));
        assert!(within_tolerance(b"2", b"3", &Tolerance { absolute: 1.0, relative: 0.0, integers: true }));
    }

    #[test]
    fn infinity_and_nan_match_only_themselves() {
        for (expected, output) in [
            ("1.5", "nan"),
            ("1.5", "inf"),
            ("inf", "7"),
            ("inf", "1e999"),
            ("inf", "-inf"),
            ("10.0", "1_0"),
            ("16.0", "0x10"),
            ("nan", "0"),
            ("1.5", "1e999999999"),
            ("1.0e400", "1e-9999"),
            ("1.5", "1,5"),
            ("0.0", ""),
        ] {
            assert!(!passes(expected, output, 1e-6, 1e-6), "{expected} {output}");
        }
        for (expected, output) in [("nan", "NaN"), ("nan", "-nan"), ("inf", "Infinity"), ("0.0", "-0.0")] {
            assert!(passes(expected, output, 1e-6, 1e-6), "{expected} {output}");
        }
    }
}
