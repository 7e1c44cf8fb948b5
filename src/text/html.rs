//! The one type that templates print without escaping.

use std::fmt;

use askama::Template;
use askama::filters::HtmlSafe;

/// Markup that we built. Users' text gets in only through an escaping template, [`escape`] or safe Markdown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Html(String);

impl Html {
    /// Renders a template, which escapes every value that is not itself `Html`.
    pub fn of(template: &impl Template) -> Self {
        Self(template.render().expect("templates only format values into a string"))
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
    let Ok(escaped) = askama::filters::escape(text, askama::filters::Html);
    escaped
}
