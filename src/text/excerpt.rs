//! A piece of users' text on a page: as it was saved, in its own direction, and cut to a size.

use std::fmt::{self, Write};

use askama::filters::HtmlSafe;

use super::html::{escape, is_escaped};
use super::{Html, answer, direction, words};

/// No text weighs more than this many times its length.
const MOST_GROWTH: usize = 11;

/// The bytes that `text` takes once it is escaped and isolated.
pub fn weight(text: &str) -> usize {
    // A count that fits in a byte is one that the compiler vectorises.
    let escaped = |part: &[u8]| part.iter().map(|&byte| u8::from(is_escaped(byte))).sum::<u8>();
    let escaped: usize = text.as_bytes().chunks(128).map(|part| usize::from(escaped(part))).sum();
    let marks = if text.is_ascii() { 0 } else { text.chars().map(direction::added_bytes).sum() };
    text.len() + 4 * escaped + marks
}

/// The start of a text. It prints escaped and isolated, and says how much was left out.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    rest: &'a str,
}

impl<'a> Excerpt<'a> {
    /// As much as fits in `most` bytes on the page.
    pub fn new(text: &'a str, most: usize) -> Self {
        if text.len() * MOST_GROWTH <= most || (text.len() <= most && weight(text) <= most) {
            return Self { text, rest: "" };
        }
        let mut used = 0;
        let overflows = |letter: char| {
            let is_escaped = u8::try_from(letter).is_ok_and(is_escaped);
            used += if is_escaped { 5 } else { letter.len_utf8() + direction::added_bytes(letter) };
            used > most
        };
        let (text, rest) = text.split_at(text.find(overflows).unwrap_or(text.len()));
        Self { text, rest }
    }

    /// Isolates `shown`, which is this excerpt's text with words marked, and adds the note on what was left out.
    pub fn finish(&self, shown: Html) -> Html {
        Html::trusted(direction::isolated_markup(self.text, shown.into_string()) + &self.note())
    }

    /// An answer with its Markdown rendered. Where that hides any mark, the raw text is one click away.
    pub fn markdown(&self) -> Html {
        let rendered = (!answer::is_plain(self.text)).then(|| answer::render(self.text));
        // A table of empty cells takes many times the room that it took to type.
        let Some(rendered) =
            rendered.filter(|rendered| rendered.markup.len() <= self.most_rendered())
        else {
            let mut markup = String::with_capacity(self.text.len() + 64);
            let _ = write!(markup, "<p>{self}</p>");
            return Html::trusted(markup);
        };
        let raw = match rendered.hides_marks {
            true => format!(
                "<details class=\"raw\"><summary>Raw text</summary><pre>{self}</pre></details>"
            ),
            false => String::new(),
        };
        Html::trusted(rendered.markup + &self.note() + &raw)
    }

    /// The most bytes that [`Self::markdown`] gives.
    pub fn markdown_weight(&self) -> usize {
        weight(self.text) + 200 + if answer::is_plain(self.text) { 0 } else { self.most_rendered() }
    }

    fn most_rendered(&self) -> usize {
        4 * weight(self.text) + 400
    }

    fn note(&self) -> String {
        if self.rest.is_empty() {
            return String::new();
        }
        let left_out = words::counted(self.rest.chars().count(), "more character");
        format!("<small>… {left_out} not shown</small>")
    }
}

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.rest.is_empty() && !direction::needs_isolating(self.text) {
            return escape(self.text).fmt(f);
        }
        self.finish(Html::trusted(escape(self.text).to_string())).fmt(f)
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

    #[test]
    fn an_answer_never_outgrows_its_weight() {
        let empty_cells = format!("{0}\n{1}\n{0}", "|".repeat(301), "|-".repeat(300));
        for text in [empty_cells, "- א\n".repeat(300), "\u{202e}".repeat(300), "`a`".repeat(300)] {
            let excerpt = Excerpt::new(&text, 4000);
            assert!(excerpt.markdown().len() <= excerpt.markdown_weight());
            assert!(weight(&text) <= text.len() * MOST_GROWTH);
        }
    }
}
