//! `[map]`: the embedding map.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Map {
    /// Leave the map out, as `--no-map` does.
    pub skip: bool,
}
