//! Parses and formats sizes and durations, as problem statements spell them, and formats scores.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size(pub u64);

impl Size {
    /// Unlike `Display`, does not round, so that it can be read back.
    pub fn exact_spelling(self) -> String {
        if self == Self::mib(self.in_mib()) { format!("{}MiB", self.in_mib()) } else { format!("{}B", self.0) }
    }

    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn gib(count: u64) -> Self {
        Self(count << 30)
    }

    pub const fn in_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn in_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = match self.0 {
            0..1024 => (0, "B"),
            1024..0x10_0000 => (10, "KiB"),
            bytes if bytes % (1 << 30) == 0 => (30, "GiB"),
            _ => (20, "MiB"),
        };
        let count = self.0 as f64 / f64::from(1 << shift);
        if count.fract() == 0.0 { write!(out, "{count} {unit}") } else { write!(out, "{count:.1} {unit}") }
    }
}

impl FromStr for Size {
    type Err = String;

    /// A bare number means MiB. Judges write MB for MiB, so both mean 2^20 bytes.
    fn from_str(text: &str) -> Result<Self, String> {
        let not_a_size = || format!("`{text}` is not a size: write it like 256, \"256MiB\" or \"1GB\"");
        let (count, unit) = split_quantity(text).ok_or_else(not_a_size)?;
        let shift = match unit.trim_end_matches('s') {
            "" if count >= 65536.0 => {
                return Err(format!(
                    "a bare `{text}` would mean MiB: add a unit, as in \"{count}KiB\" or \"{count}B\""
                ));
            }
            "" if !unit.is_empty() => return Err(not_a_size()),
            "b" | "byte" | "바이트" => 0,
            "k" | "kb" | "kib" | "kilobyte" | "kibibyte" | "킬로바이트" => 10,
            "" | "m" | "mb" | "mib" | "megabyte" | "mebibyte" | "메가" | "메가바이트" => 20,
            "g" | "gb" | "gib" | "gigabyte" | "gibibyte" | "기가" | "기가바이트" => 30,
            _ => return Err(not_a_size()),
        };
        match Self((count * f64::from(1 << shift)) as u64) {
            size if size.0 == 0 || size > Self::gib(1024) => {
                Err(format!("`{text}` is out of range: a size is above 0 and at most 1024 GiB"))
            }
            size => Ok(size),
        }
    }
}

/// Parses a time such as `1.5s` or `1500 ms`. A bare number means seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let not_a_time = || format!("`{text}` is not a time: write it like 2, \"1.5s\" or \"1500ms\"");
    let (count, unit) = split_quantity(text).ok_or_else(not_a_time)?;
    let seconds = match unit.as_str() {
        "" if count >= 500.0 => {
            return Err(format!("a bare `{text}` would mean seconds: write \"{count}ms\" or \"{count}s\""));
        }
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" | "秒" => count,
        "ms" | "msec" | "millisecond" | "milliseconds" | "밀리초" => count / 1000.0,
        "m" | "min" | "minute" | "minutes" | "분" => count * 60.0,
        "h" | "hour" | "hours" | "시간" => count * 3600.0,
        _ => return Err(not_a_time()),
    };
    if !(0.001..=86400.0).contains(&seconds) {
        return Err(format!("`{text}` is out of range: a time is between 1 ms and 24 hours"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Formats a time limit as people write it: `2 s`, `1.5 s`, `250 ms`.
pub fn show_limit(limit: Duration) -> String {
    match limit.as_millis() {
        millis @ 0..1000 => format!("{millis} ms"),
        millis => format!("{} s", millis as f64 / 1000.0),
    }
}

pub fn show_time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.9995 => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{seconds:.2} s"),
    }
}

/// Shows at most two decimals, and never rounds up to a whole number, which could look like full points.
pub fn show_score(score: f64) -> String {
    // A score such as 99.999 would round to 100, so it is shown as 99.99 instead.
    let hundredths = (score * 100.0).round();
    let rounds_up_to_whole = hundredths % 100.0 == 0.0 && hundredths - score * 100.0 > 1e-6;
    ((hundredths - f64::from(rounds_up_to_whole)) / 100.0).to_string()
}

/// Splits a quantity into its number and its lower-case unit. A comma may group thousands or be a decimal point.
fn split_quantity(text: &str) -> Option<(f64, String)> {
    let text = text.nfkc().collect::<String>().trim().to_lowercase();
    let end = text.find(|c: char| !c.is_ascii_digit() && !".,_".contains(c)).unwrap_or(text.len());
    let (digits, unit) = text.split_at(end);
    // Commas group thousands if exactly three digits follow each, unless the number starts with 0, as in `0,250`.
    let commas_group_thousands = !digits.starts_with('0')
        && digits.split(',').skip(1).all(|group| group.split('.').next().is_some_and(|group| group.len() == 3));
    let number = digits.replace('_', "").replace(',', if commas_group_thousands { "" } else { "." });
    Some((number.parse().ok()?, unit.trim().trim_end_matches('.').to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_as_statements_spell_them() {
        for text in ["1.5", "1.5s", "1500ms", "1.5 초", "1,500 ms", "1,5 s", "1.5\u{a0}Seconds", "１.５ sec."] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        assert_eq!(parse_duration("0,250 s"), Ok(Duration::from_millis(250)));
        for text in ["", "fast", "0", "-1", "1000", "1e400", "nan", "2 MB", "1.2.3"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_as_statements_spell_them() {
        for text in ["1024", "1024 MB", "1,024 megabytes", "1GB", "1 GiB", "1048576 kB", "1024m"] {
            assert_eq!(text.parse(), Ok(Size::gib(1)), "{text}");
        }
        for text in ["", "0", "big", "268435456", "2 s", "99999 GB"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
