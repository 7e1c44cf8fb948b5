//! `[experiment]`: settings that the configs do not show.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    /// The runs or setups of the experiment by name, each with its settings, such as
    /// `rerank-cap = { rerank = true, cap = 2 }`. The default is what the runs' configs cross.
    #[serde(deserialize_with = "as_typed")]
    #[schemars(with = "IndexMap<String, IndexMap<String, Plain>>")]
    pub variants: IndexMap<String, IndexMap<String, Plain>>,
    /// The id or text of the question whose candidates are shown. The default is the one on which
    /// the variants disagree most.
    pub question: Option<Plain>,
}

/// The TOML reader sorts keys, but the order that they were typed in is the order on the page.
fn as_typed<'de, D: Deserializer<'de>>(
    source: D,
) -> Result<IndexMap<String, IndexMap<String, Plain>>, D::Error> {
    fn in_order<T>(mut table: IndexMap<Spanned<String>, T>) -> impl Iterator<Item = (String, T)> {
        table.sort_by_cached_key(|key, _| key.span().start);
        table.into_iter().map(|(key, value)| (key.into_inner(), value))
    }
    let variants = in_order(IndexMap::deserialize(source)?);
    Ok(variants.map(|(name, settings)| (name, in_order(settings).collect())).collect())
}

/// Text, a number, or true or false.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected text, a number, or true or false")]
pub enum Plain {
    Text(String),
    Number(f64),
    Switch(bool),
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Switch(switch) => switch.fmt(f),
        }
    }
}
