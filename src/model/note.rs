//! A Markdown file that is marked for publishing.

#[derive(Clone, Debug, Default)]
pub struct Note {}
