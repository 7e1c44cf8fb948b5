//! Strings that are read with as few copies as can be.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{Deserialize, Deserializer, Error, Visitor};

use crate::model::Text;

/// A string.
#[derive(Clone, Debug, Default, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Words(pub Text);

/// A string, or a number that stands for one, as ids often do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(inline, description = "", extend("type" = ["string", "number"]))]
pub struct Name(pub Text);

/// A string that is not copied unless it holds an escape.
#[derive(Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(transparent)]
pub struct Borrowed<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl Words {
    /// The text, unless it is blank.
    pub fn filled(self) -> Option<Text> {
        Some(self.0).filter(|text| !text.trim().is_empty())
    }
}

impl Name {
    /// The text, unless it is blank.
    pub fn filled(self) -> Option<Text> {
        Words(self.0).filled()
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Reader;
        impl Visitor<'_> for Reader {
            type Value = Words;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Words, E> {
                Ok(Words(text.into()))
            }
        }
        source.deserialize_str(Reader)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Reader;
        impl Visitor<'_> for Reader {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string or a number")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Name, E> {
                Ok(Name(text.into()))
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Name, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Name, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_i128<E: Error>(self, number: i128) -> Result<Name, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_u128<E: Error>(self, number: u128) -> Result<Name, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Name, E> {
                self.visit_str(&number.to_string())
            }
        }
        source.deserialize_any(Reader)
    }
}
