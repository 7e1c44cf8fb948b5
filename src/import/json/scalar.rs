//! Strings that are read with as few copies as can be, and numbers in the forms that writers give them.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{Deserialize, Deserializer, Error, Unexpected, Visitor};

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

/// A whole number, which may be written `3.0`, as pandas does in a column with a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Whole(pub i64);

impl Whole {
    /// The number, unless it is negative.
    pub fn count(self) -> Option<usize> {
        self.0.try_into().ok()
    }
}

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Reader;
        impl Visitor<'_> for Reader {
            type Value = Whole;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a whole number")
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Whole, E> {
                Ok(Whole(number))
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Whole, E> {
                self.visit_f64(number as f64)
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Whole, E> {
                let whole = (number.fract() == 0.0).then_some(Whole(number as i64));
                whole.ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Whole, E> {
                let number = text.trim().parse();
                self.visit_f64(number.map_err(|_| E::invalid_type(Unexpected::Str(text), &Self))?)
            }
        }
        source.deserialize_any(Reader)
    }
}

/// A number, which may be written in quotes, or as true or false. It may be NaN or infinite.
#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Number(pub f64);

impl Number {
    pub fn finite(self) -> Option<f64> {
        Some(self.0).filter(|number| number.is_finite())
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Reader;
        impl Visitor<'_> for Reader {
            type Value = f64;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number")
            }

            fn visit_bool<E: Error>(self, yes: bool) -> Result<f64, E> {
                Ok(yes.into())
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<f64, E> {
                Ok(number as f64)
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<f64, E> {
                Ok(number as f64)
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<f64, E> {
                Ok(number)
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
                text.trim().parse().map_err(|_| E::invalid_type(Unexpected::Str(text), &self))
            }
        }
        source.deserialize_any(Reader).map(Self)
    }
}

/// For a field's `deserialize_with`: a finite [`Number`], if there is one.
pub fn number<'de, D: Deserializer<'de>>(source: D) -> Result<Option<f64>, D::Error> {
    Ok(Option::deserialize(source)?.and_then(Number::finite))
}

/// For a field's `deserialize_with`: a [`Whole`] that is not negative, if there is one.
pub fn count<'de, D: Deserializer<'de>>(source: D) -> Result<Option<usize>, D::Error> {
    Ok(Option::deserialize(source)?.and_then(Whole::count))
}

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
