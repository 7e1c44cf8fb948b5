//! One question followed through the whole pipeline.

#[derive(Clone, Debug, Default)]
pub struct Trace {}

impl Trace {
    /// Drops every chunk, prompt and answer text.
    pub fn forget_text(&mut self) {}
}
