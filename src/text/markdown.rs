//! Markdown from users and models, rendered so that nothing in it can act on the page.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::Html;
use super::excerpt::weight;
use super::html::escape;

/// Deeper quotes, lists and emphasis are flattened: each level costs far more markup than it took to type.
const MOST_DEPTH: usize = 12;

/// A model's answer. Its line breaks are kept and its headings sit below the page's own.
pub fn answer(text: &str) -> Html {
    if is_plain(text) {
        return Html::trusted(format!("<p>{}</p>", escape(text)));
    }
    let rendered = render(text, 3, Event::HardBreak);
    // Ragged tables and reused links can swell a few lines into megabytes.
    if rendered.len() > most_size(text) {
        return Html::trusted(format!("<p class=\"saved\">{}</p>", escape(text)));
    }
    rendered
}

/// The most bytes that [`answer`] gives for `text`.
pub fn most_size(text: &str) -> usize {
    if is_plain(text) { weight(text) + 8 } else { 4 * weight(text) + 400 }
}

/// A note that a person wrote, whose `#` headings become the page's sections.
pub fn document(text: &str) -> Html {
    render(text, 1, Event::SoftBreak)
}

/// Whether rendering could only wrap the text in a paragraph, so that there is no raw form to offer.
pub fn is_plain(text: &str) -> bool {
    let starts_block =
        !text.starts_with(char::is_alphabetic) && text.chars().any(|letter| !letter.is_numeric());
    let marks = [*b"\n\r\0", *b"*_`", *b"[<~", *b"\\&&"];
    !starts_block
        && marks.iter().all(|&[a, b, c]| memchr::memchr3(a, b, c, text.as_bytes()).is_none())
}

fn render(text: &str, heading_shift: usize, line_break: Event) -> Html {
    let mut events = Vec::new();
    // What to write when each open tag ends.
    let mut closers: Vec<Option<Event>> = Vec::new();
    for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(tag) => {
                let (opener, closer) = tamed(tag, heading_shift, closers.len());
                events.extend(opener);
                closers.push(closer);
            }
            Event::End(_) => events.extend(closers.pop().flatten()),
            Event::Html(markup) | Event::InlineHtml(markup) => events.push(Event::Text(markup)),
            Event::SoftBreak => events.push(line_break.clone()),
            other => events.push(other),
        }
    }
    let mut markup = String::with_capacity(text.len() + 64);
    pulldown_cmark::html::push_html(&mut markup, events.into_iter());
    Html::trusted(markup)
}

/// The harmless events that open and close in place of `tag`.
fn tamed(tag: Tag, heading_shift: usize, depth: usize) -> (Option<Event>, Option<Event>) {
    let kept = match tag {
        Tag::BlockQuote(_)
        | Tag::List(_)
        | Tag::Item
        | Tag::Emphasis
        | Tag::Strong
        | Tag::Strikethrough
            if depth >= MOST_DEPTH =>
        {
            return (None, None);
        }
        Tag::Link { ref dest_url, .. } if is_web_address(dest_url) => tag,
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
            return (None, Some(Event::Text(format!(" ({dest_url})").into())));
        }
        Tag::HtmlBlock | Tag::CodeBlock(_) => Tag::CodeBlock(CodeBlockKind::Indented),
        Tag::Heading { level, .. } => Tag::Heading {
            level: HeadingLevel::try_from(level as usize + heading_shift)
                .unwrap_or(HeadingLevel::H6),
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        },
        other => other,
    };
    let end: TagEnd = kept.to_end();
    (Some(Event::Start(kept)), Some(Event::End(end)))
}

fn is_web_address(address: &str) -> bool {
    address.split_once("://").is_some_and(|(scheme, _)| {
        ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_is_rendered() {
        let html = answer("# Title\n**bold**\nnext [site](https://example.org)").to_string();
        assert_eq!(
            html,
            "<h4>Title</h4>\n<p><strong>bold</strong><br />\nnext <a href=\"https://example.org\">site</a></p>\n"
        );
    }

    #[test]
    fn markup_scripts_and_images_stay_text() {
        for text in [
            "<script>alert(1)</script>",
            "Vec<T> <img src=x onerror=f()>",
            "[x](javascript:alert(1))",
            "[![x](https://example.org/x.png)](data:text/html,x)",
            "```\" onclick=\"f()\nx\n```",
        ] {
            let html = answer(text).to_string();
            for forbidden in ["<script", "<img", "<a ", "<T>", "class="] {
                assert!(!html.contains(forbidden), "{text} gave {html}");
            }
        }
    }

    #[test]
    fn deep_nesting_does_not_swell() {
        assert!(answer(&">".repeat(20_000)).len() < 1000);
        let ragged = format!("{}\n{}\n{}", "|a".repeat(300), "|-".repeat(300), "b\n".repeat(300));
        assert!(answer(&ragged).len() < 2 * ragged.len());
    }
}
