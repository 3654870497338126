//! The types of the values in our TOML files. They are our own so that `schema.rs` can describe them.

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::ops::Range;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer};
use toml::Value;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub struct Spanned<T>(toml::Spanned<T>);

impl<T> Spanned<T> {
    pub fn new(span: Range<usize>, value: T) -> Self {
        Self(toml::Spanned::new(span, value))
    }

    pub fn get_ref(&self) -> &T {
        self.0.get_ref()
    }

    pub fn span(&self) -> Range<usize> {
        self.0.span()
    }
}

/// A value that people write in several ways. It is checked only when it is converted, so that the error can say how
/// to write it. `Form` is what the schema offers.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub struct Loose<Form>(pub Value, #[serde(skip)] PhantomData<Form>);

impl<Form> Borrow<Value> for Loose<Form> {
    fn borrow(&self) -> &Value {
        &self.0
    }
}

pub enum TextOrNumber {}
pub struct OneOrMore<T>(PhantomData<T>);
pub type Scalar = Loose<TextOrNumber>;
pub type Words = Loose<OneOrMore<TextOrNumber>>;

pub fn scalar(value: &impl Borrow<Value>) -> Result<String, String> {
    match value.borrow() {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(format!("expected a number or text in quotes, found a {}", other.type_str())),
    }
}

/// Accepts one number or string, or a list of them.
pub fn scalars(value: &impl Borrow<Value>) -> Result<Vec<String>, String> {
    let value = value.borrow();
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(scalar).collect()
}

/// The value of a key with two forms, such as `checker = "check.cpp"` and `checker = { program = "check.cpp" }`. It is
/// deserialised by hand because serde's untagged enums would lose the table's error messages.
pub enum ShortOr<T> {
    Short(Value),
    Table(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ShortOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShortOrVisitor(PhantomData))
    }
}

struct ShortOrVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for ShortOrVisitor<T> {
    type Value = ShortOr<T>;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a number, text, a list or a table")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(ShortOr::Short(text.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(ShortOr::Short(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(ShortOr::Short(number.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(items)).map(ShortOr::Short)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(ShortOr::Table)
    }
}
