//! `[compare]`: how verdicts are made.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Compare {
    /// The paired test.
    pub method: Method,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The paired sign-flip test
    #[default]
    Permutation,
    /// The paired percentile bootstrap
    Bootstrap,
    /// The paired t test
    T,
}
