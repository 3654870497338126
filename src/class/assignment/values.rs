//! The values of `assignment.toml`, which are spelled as on the command line.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Value;

use crate::base::Size;
use crate::base::units::parse_duration;
use crate::class::lateness::LatePenalty;
use crate::class::sheet::number_in;
use crate::class::upload::DateAndTime;
use crate::exec::SandboxLevel;
use crate::load::toml_types::scalar;
use crate::model::{CompareMode, Tolerance};

/// A folder or zip of students' work.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Value")]
pub struct Download {
    pub path: PathBuf,
    /// The students whose work is taken from it. If there are none, everyone's is.
    pub only: Vec<Spelled<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DownloadTable {
    path: PathBuf,
    #[serde(default, deserialize_with = "one_or_more")]
    only: Vec<Spelled<String>>,
}

impl TryFrom<Value> for Download {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match (scalar(&value), value.try_into()) {
            (Ok(path), _) => Ok(Self { path: path.into(), only: Vec::new() }),
            (_, Ok(DownloadTable { path, only })) => Ok(Self { path, only }),
            _ => Err("write a download like \"../late.zip\" or { path = \"../late.zip\", only = [\"Ann Lee\"] }"),
        }
    }
}

impl Serialize for Download {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.only.is_empty() {
            true => self.path.serialize(serializer),
            false => DownloadTable { path: self.path.clone(), only: self.only.clone() }.serialize(serializer),
        }
    }
}

/// Says that what was handed in under one name is a student's of another.
#[derive(Clone, PartialEq)]
pub struct Renaming {
    pub from: String,
    pub to: String,
}

impl FromStr for Renaming {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.rsplit_once('=').map(|(from, to)| (from.trim(), to.trim())) {
            Some((from, to)) if !from.is_empty() && !to.is_empty() => Ok(Self { from: from.into(), to: to.into() }),
            _ => Err("write it like \"annie=Ann Lee\": the name in the download, and then the student's".to_owned()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Points(pub f64);

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let points = number_in(text).filter(|points| *points > 0.0 && *points <= 1e9);
        points.map(Self).ok_or_else(|| format!("`{text}` is not a number of points above 0"))
    }
}

/// Is stored as text, and read from text or a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spelled<T>(pub T);

pub trait Spelling: Sized {
    fn read(text: &str) -> Result<Self, String>;
    fn spell(&self) -> String;
}

impl<T: Spelling> Serialize for Spelled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.spell())
    }
}

impl<'de, T: Spelling> Deserialize<'de> for Spelled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scalar(&Value::deserialize(deserializer)?).and_then(|text| T::read(&text)).map(Self).map_err(Error::custom)
    }
}

macro_rules! spellings {
    ($($type:ty: $read:expr, $spell:expr;)*) => {$(
        impl Spelling for $type {
            fn read(text: &str) -> Result<Self, String> {
                $read(text)
            }

            fn spell(&self) -> String {
                $spell(self)
            }
        }
    )*};
}

spellings! {
    String: |text: &str| Ok(text.to_owned()), String::clone;
    Renaming: str::parse, |it: &Renaming| format!("{}={}", it.from, it.to);
    Points: str::parse, |it: &Points| it.0.to_string();
    DateAndTime: str::parse, DateAndTime::to_string;
    LatePenalty: str::parse, LatePenalty::to_string;
    Duration: parse_duration, |it: &Duration| format!("{}s", it.as_secs_f64());
    Size: str::parse, |it: &Size| it.exact_spelling();
    Tolerance: |text| Tolerance::parse_bound(text).map(Tolerance::either), |it: &Tolerance| it.absolute.to_string();
    CompareMode: |text: &str| text.to_owned().try_into(), name_of;
    SandboxLevel: |text| ValueEnum::from_str(text, true).map_err(|_| "write off, guard or strict".to_owned()), name_of;
}

fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// A list of one may be written without its brackets.
pub fn one_or_more<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        only => vec![only],
    };
    items.into_iter().map(|item| T::deserialize(item).map_err(|error| Error::custom(error.message()))).collect()
}
