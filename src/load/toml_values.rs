//! Hands parsed TOML to serde. The `toml` crate can do that too, but its errors are only English, and advice has to be
//! chosen by the kind of fault.

use std::fmt;
use std::ops::Range;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Debug)]
pub struct ValueError {
    pub fault: Fault,
    pub message: String,
    pub span: Option<Range<usize>>,
}

#[derive(Debug)]
pub enum Fault {
    UnknownKey {
        key: String,
        known: &'static [&'static str],
    },
    MissingKey,
    RepeatedKey,
    NotAList,
    WrongValue,
    /// One of the grader's own types has refused the value, with a message that has its advice.
    Own,
}

struct Value<'a>(Spanned<DeValue<'a>>);

pub fn deserialize<T: DeserializeOwned>(table: Spanned<DeTable<'_>>) -> Result<T, ValueError> {
    T::deserialize(Value(Spanned::new(table.span(), DeValue::Table(table.into_inner()))))
}

impl fmt::Display for ValueError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for ValueError {}

impl ValueError {
    fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, message: message.into(), span: None }
    }
}

impl de::Error for ValueError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(Fault::Own, message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = if found == Unexpected::Seq { "list".to_owned() } else { found.to_string() };
        Self::new(Fault::WrongValue, format!("invalid type: {found}, expected {expected}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(Fault::WrongValue, format!("invalid value: {found}, expected {expected}"))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::new(Fault::UnknownKey { key: key.to_owned(), known }, format!("unknown key `{key}`"))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(Fault::MissingKey, format!("missing key `{key}`"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::new(Fault::RepeatedKey, format!("duplicate key `{key}`"))
    }
}

impl<'de> de::Deserializer<'de> for Value<'de> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let span = self.0.span();
        let too_large = || ValueError::new(Fault::WrongValue, "this number is too large");
        let visited = match self.0.into_inner() {
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Datetime(date) => visitor.visit_string(date.to_string()),
            DeValue::Boolean(value) => visitor.visit_bool(value),
            DeValue::Float(number) => {
                number.as_str().parse().map_or_else(|_| Err(too_large()), |it| visitor.visit_f64(it))
            }
            DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
                Ok(number) if i64::try_from(number).is_ok() => visitor.visit_i64(number as i64),
                Ok(number) if u64::try_from(number).is_ok() => visitor.visit_u64(number as u64),
                _ => Err(too_large()),
            },
            DeValue::Array(items) => visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Value))),
            DeValue::Table(table) => visitor.visit_map(MapDeserializer::new(table.into_iter().map(|(key, value)| {
                (Value(Spanned::new(key.span(), DeValue::String(key.into_inner()))), Value(value))
            }))),
        };
        // The innermost value has already set its span.
        visited.map_err(|error| ValueError { span: error.span.or(Some(span)), ..error })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let span = self.0.span();
        visitor.visit_some(self).map_err(|error| ValueError { span: error.span.or(Some(span)), ..error })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        if matches!(self.0.get_ref(), DeValue::Array(_)) {
            return self.deserialize_any(visitor);
        }
        let message = format!("invalid type: {}, expected a list", self.0.get_ref().type_str());
        Err(ValueError { fault: Fault::NotAList, message, span: Some(self.0.span()) })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let span = self.0.span();
        if is_spanned(name) {
            visitor.visit_map(SpannedDeserializer::new(self, span))
        } else {
            self.deserialize_any(visitor)
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct map enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, ValueError> for Value<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
