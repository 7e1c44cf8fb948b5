//! A Markdown file that is marked for publishing.

use super::Origin;

#[derive(Clone, Debug, Default)]
pub struct Note {
    /// The file's shown path, without its extension.
    pub name: String,
    pub origin: Origin,
    pub place: Place,
    pub title: Option<Excerpt>,
    /// Markdown, with its figure references still in it.
    pub body: Excerpt,
}

/// Where on the site a note goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Place {
    #[default]
    Page,
    /// The site's introduction.
    Front,
    /// The introduction of a run or setup, with what was decided about it.
    Run { name: Excerpt, decision: Option<Excerpt> },
}

/// A part of a note's file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Excerpt {
    pub text: String,
    /// The line that it starts on, from 1.
    pub line: usize,
}

impl Excerpt {
    /// The line of the file that a byte of the text is on.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line + self.text[..offset].matches('\n').count()
    }

    /// Where it starts, as a message names it.
    pub fn place(&self) -> String {
        format!("line {}", self.line)
    }
}
