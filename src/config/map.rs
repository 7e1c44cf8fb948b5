//! `[map]`: the embedding map.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Map {
    /// Leave the map out, as `--no-map` does.
    pub skip: bool,
    /// The build to draw and to compare the others with, by its file's stem.
    pub build: Option<String>,
    /// Larger maps are sampled. The default is 10,000 for vectors and 1,000 for a map of wording.
    pub max_points: Option<NonZeroUsize>,
    /// For each `.npy` file, the JSON Lines, CSV or TSV file that describes its rows.
    pub labels: IndexMap<PathBuf, PathBuf>,
}
