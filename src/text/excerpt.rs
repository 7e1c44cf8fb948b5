//! Users' text cut to a size on the page, so that no input can make a page huge.

use std::fmt;

use askama::filters::HtmlSafe;

use super::html::escape;
use super::{Html, markdown, words};

/// The bytes that `text` takes once it is escaped.
pub fn weight(text: &str) -> usize {
    // A count that fits in a byte is one that the compiler vectorises.
    let escaped = |part: &[u8]| part.iter().map(|&byte| u8::from(is_escaped(byte))).sum::<u8>();
    text.len()
        + 4 * text.as_bytes().chunks(128).map(|part| usize::from(escaped(part))).sum::<usize>()
}

fn is_escaped(byte: u8) -> bool {
    (byte == b'<') | (byte == b'>') | (byte == b'&') | (byte == b'"') | (byte == b'\'')
}

/// The start of a text. It prints escaped, and says how much was left out.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    rest: &'a str,
}

impl<'a> Excerpt<'a> {
    /// As much as fits in `most` bytes once it is escaped.
    pub fn new(text: &'a str, most: usize) -> Self {
        if text.len() * 5 <= most || (text.len() <= most && weight(text) <= most) {
            return Self { text, rest: "" };
        }
        let mut used = 0;
        let fitting = text.bytes().take_while(|&byte| {
            used += if is_escaped(byte) { 5 } else { 1 };
            used <= most
        });
        let (text, rest) = text.split_at(text.floor_char_boundary(fitting.count()));
        Self { text, rest }
    }

    /// `shown`, which was made from this excerpt's text, followed by the note on what was left out.
    pub fn finish(&self, shown: Html) -> Html {
        if self.rest.is_empty() { shown } else { Html::trusted(shown.into_string() + &self.note()) }
    }

    pub fn markdown(&self) -> Html {
        self.finish(markdown::answer(self.text))
    }

    fn note(&self) -> String {
        format!(
            "<small>… {} not shown</small>",
            words::counted(self.rest.chars().count(), "more character")
        )
    }
}

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        escape(self.text).fmt(f)?;
        if self.rest.is_empty() { Ok(()) } else { f.write_str(&self.note()) }
    }
}

impl HtmlSafe for Excerpt<'_> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_by_its_escaped_size_and_says_so() {
        assert_eq!(Excerpt::new("a<b", 7).to_string(), "a&#60;b");
        assert_eq!(
            Excerpt::new("a<b", 6).to_string(),
            "a&#60;<small>… 1 more character not shown</small>"
        );
        assert_eq!(Excerpt::new("ééé", 3).text, "é");
    }
}
