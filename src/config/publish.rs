//! `[publish]`: what is kept off the site.

use schemars::JsonSchema;
use serde::Deserialize;

/// What is kept off the site, beyond credentials, local paths and stack traces.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Publish {
    /// Leave chunk, prompt and answer text, and whatever quotes them, out of everything that is written.
    pub hide_text: bool,
    /// Keys of the runs' configs whose values are hidden, at any depth. `*` stands for any text.
    pub hide_config: Vec<String>,
}
