//! A link, or plain text where there is nowhere to go.

use std::fmt::{self, Write};

use askama::filters::HtmlSafe;

use crate::text::Html;
use crate::text::html::escape;

#[derive(Clone, Debug, Default)]
pub struct Link {
    pub text: String,
    pub href: Option<String>,
}

impl Link {
    pub fn new(text: impl Into<String>, href: String) -> Self {
        Self { text: text.into(), href: Some(href) }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), href: None }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.href {
            Some(href) => write!(f, r#"<a href="{}">{}</a>"#, escape(href), escape(&self.text)),
            None => escape(&self.text).fmt(f),
        }
    }
}

impl From<Link> for Html {
    fn from(link: Link) -> Self {
        let href = link.href.as_deref().unwrap_or_default();
        let mut markup = String::with_capacity(link.text.len() + href.len() + 16);
        let _ = write!(markup, "{link}");
        Self::trusted(markup)
    }
}

impl HtmlSafe for Link {}
