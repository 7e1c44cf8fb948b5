//! `[publish]`: what is kept off the site.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Publish {
    /// Leave chunk, prompt and answer text out of everything that is written.
    pub hide_text: bool,
}
