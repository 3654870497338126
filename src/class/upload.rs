//! When a file was handed in, as a course site such as Canvas spells it.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use chrono::{FixedOffset, NaiveDate, NaiveDateTime};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    /// All the files of one attempt have the same time.
    pub time: Option<DateAndTime>,
    /// Canvas gives no time, but numbers files in the order of their arrival.
    pub number: u64,
    pub is_marked_late: bool,
    /// How late the site itself says that the file was.
    pub minutes_late: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct DateAndTime {
    pub on_the_clock: NaiveDateTime,
    pub zone: Option<FixedOffset>,
}

impl Upload {
    /// Returns a key that is larger for a newer attempt. It is the same for all the files of one attempt.
    pub fn attempt(&self) -> Option<NaiveDateTime> {
        self.time.map(|time| time.on_the_clock)
    }

    /// Whether the site itself shows that this came in later.
    pub fn is_after(&self, other: &Self) -> bool {
        match self.attempt().zip(other.attempt()) {
            Some((own, other)) => own > other,
            None => other.number > 0 && self.number > other.number,
        }
    }
}

impl DateAndTime {
    /// Returns how many minutes this is after `due`, without counting seconds. A time that has no zone is taken to be
    /// in that of `due`. Returns `None` if only `due` lacks a zone.
    pub fn minutes_after(self, due: Self) -> Option<i64> {
        let minute = |time: Self| time.on_the_clock.and_utc().timestamp().div_euclid(60);
        let seconds_ahead = match self.zone {
            Some(zone) => zone.local_minus_utc() - due.zone?.local_minus_utc(),
            None => 0,
        };
        Some(minute(self) - minute(due) - i64::from(seconds_ahead / 60))
    }
}

impl fmt::Display for DateAndTime {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.on_the_clock)?;
        self.zone.map_or(Ok(()), |zone| write!(out, " {zone}"))
    }
}

impl From<DateAndTime> for String {
    fn from(time: DateAndTime) -> Self {
        time.to_string()
    }
}

impl TryFrom<String> for DateAndTime {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl FromStr for DateAndTime {
    type Err = String;

    /// Reads the spellings of the course sites, and ISO 8601. A date alone means the end of that day. `3/4/2026` is
    /// refused, because countries differ on which number is the month.
    fn from_str(text: &str) -> Result<Self, String> {
        static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [r"^(.*:\d\d(?:\.\d+)?(?: ?[AP]M)?) ?(Z|UTC|[-+]\d\d:?\d\d)$", r"(\d{4}) (\d\d?)(\d\d)( [AP]M)?$"]
                .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
        });
        let [with_a_zone, time_without_a_colon] = &*PATTERNS;
        let words = text.to_uppercase().replace(',', " ").split_whitespace().collect::<Vec<_>>().join(" ");
        let (clock, zone) = match with_a_zone.captures(&words) {
            Some(found) => (found[1].to_owned(), found[2].parse().ok().or(FixedOffset::east_opt(0))),
            None => (time_without_a_colon.replace(&words, "$1 $2:$3$4").into_owned(), None),
        };
        let parse_with = |date_format: &str| {
            let times = [" %H:%M", " %I:%M %p", " %H:%M:%S%.f", "T%H:%M", "T%H:%M:%S%.f", "-%H-%M-%S"];
            let with_time = |time: &&str| NaiveDateTime::parse_from_str(&clock, &format!("{date_format}{time}")).ok();
            let end_of_day = || NaiveDate::parse_from_str(&clock, date_format).ok()?.and_hms_opt(23, 59, 59);
            times.iter().find_map(with_time).or_else(end_of_day).filter(|time| time.and_utc().timestamp() > 0)
        };
        match ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%B %d %Y", "%d %B %Y"].into_iter().find_map(parse_with)
        {
            Some(on_the_clock) => Ok(Self { on_the_clock, zone }),
            None => Err("write it like 2026-03-01, \"2026-03-01 17:00\" or \"2026-03-01 17:00 -05:00\"".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_the_same_minute() {
        let due: DateAndTime = "2026-03-01 21:00 +01:00".parse().unwrap();
        for text in [
            "2026-03-01-21-05-59",
            "Mar 1, 2026 905 PM",
            "March 1, 2026 9:05 pm",
            "01 March 2026 2105",
            "1.3.2026 21:05",
            "2026-03-01T21:05",
            "2026-03-01 20:05:10.123456000 Z",
            "2026-03-01T12:05:00-08:00",
        ] {
            let time: DateAndTime = text.parse().unwrap();
            assert_eq!(time.minutes_after(due), Some(5), "{text}");
            assert_eq!(time.to_string().parse(), Ok(time));
        }
        assert_eq!("2026-03-01".parse::<DateAndTime>().unwrap().minutes_after(due), Some(179));
        assert_eq!(due.minutes_after("2026-03-01".parse().unwrap()), None);
        for text in ["3/4/2026", "3/4/26", "2026-02-30", "friday", ""] {
            assert!(text.parse::<DateAndTime>().is_err(), "{text}");
        }
    }
}
