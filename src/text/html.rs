//! The one type that templates print without escaping.

use std::fmt;

use askama::Template;
use askama::filters::{self, Escaper, HtmlSafe};

/// Markup that we built. Users' text gets in only through an escaping template, [`escape`] or safe Markdown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Html(String);

impl Html {
    /// Renders a template, which escapes every value that is not itself `Html`.
    pub fn of(template: &impl Template) -> Self {
        Self(template.render().expect("templates only format values into a string"))
    }

    pub fn text(text: String) -> Self {
        Self(if needs_escaping(&text) { escape(&text).to_string() } else { text })
    }

    /// Vouches for a string in which every piece of users' text went through [`escape`].
    pub fn trusted(markup: String) -> Self {
        Self(markup)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl HtmlSafe for Html {}

/// Text as it may stand in an element or a quoted attribute.
pub fn escape(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| match needs_escaping(text) {
        true => filters::Html.write_escaped_str(f, text),
        false => f.write_str(text),
    })
}

/// Askama's escaper goes a byte at a time, and most text can do without it.
fn needs_escaping(text: &str) -> bool {
    // Without an early exit, the compiler vectorises it.
    text.bytes().fold(false, |found, byte| found | is_escaped(byte))
}

pub fn is_escaped(byte: u8) -> bool {
    (byte == b'<') | (byte == b'>') | (byte == b'&') | (byte == b'"') | (byte == b'\'')
}
