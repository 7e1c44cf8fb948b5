//! A note's Markdown as HTML, with each figure linked to what it was taken from.

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64;

use crate::analysis::notes::{Figure, Passage, Piece, Source};
use crate::page::{Address, Context};
use crate::text::html::escape;
use crate::text::words::cut;
use crate::text::{Html, markdown};

/// A figure never passes through Markdown, where its characters could mean something. A word that
/// the note cannot hold, since it comes from the note's own hash, keeps its place.
pub fn html(context: &Context, passage: &Passage, here: &Address, most_bytes: usize) -> Html {
    let plain = passage.plain();
    let marker = format!("F{:016x}F", xxh3_64(plain.as_bytes()));
    let (mut text, mut figures) = (String::new(), Vec::new());
    for piece in &passage.pieces {
        match piece {
            Piece::Markdown(markdown) => text += markdown,
            Piece::Figure(figure) => {
                text += &format!("{marker}{}{marker}", figures.len());
                figures.push(figure);
            }
        }
    }
    let rendered = fitted(markdown::document(&text).into_string());

    let mut markup = String::with_capacity(rendered.len());
    let (mut in_tag, mut in_link) = (false, false);
    let mut parts = rendered.split(&marker);
    while let Some(part) = parts.next() {
        markup += part;
        in_tag = is_open(part, "<", ">").unwrap_or(in_tag);
        in_link = is_open(part, "<a ", "</a>").unwrap_or(in_link);
        let figure = parts.next().and_then(|index| figures.get(index.parse::<usize>().ok()?));
        let _ = match figure {
            Some(figure) if in_tag || in_link => write!(markup, "{}", escape(&figure.text)),
            Some(figure) => write!(markup, "{}", linked(context, figure, here)),
            None => Ok(()),
        };
    }
    if markup.len() > most_bytes {
        // Escaping makes one character at most five bytes.
        let (start, _) = cut(&plain, most_bytes / 6);
        let hint = "This note is too large to format, so its start is shown as it was typed.";
        markup = format!(r#"<p class="hint">{hint}</p><pre>{}</pre>"#, escape(start));
    }
    Html::trusted(markup)
}

/// Whether the later of the two marks is the opening one. Nothing if neither is there.
fn is_open(markup: &str, opening: &str, closing: &str) -> Option<bool> {
    let (opened, closed) = (markup.rfind(opening), markup.rfind(closing));
    opened.or(closed).map(|_| opened > closed)
}

fn linked(context: &Context, figure: &Figure, here: &Address) -> String {
    let (text, meaning) = (escape(&figure.text), escape(&figure.meaning));
    let target = match &figure.source {
        Source::Run(name) => Address::run(name),
        Source::Changes(setup) => Address::changes(setup),
        Source::Suite(suite) => context.addresses.comparison(*suite),
        Source::Missing => return format!("<mark>{text} ({meaning})</mark>"),
    };
    format!(
        r#"<a class="figure" href="{}" title="{meaning}">{text}</a>"#,
        escape(&here.link(&target))
    )
}

/// Lets tables scroll, and lifts the headings of a note whose only `#` was its title.
fn fitted(mut markup: String) -> String {
    if !markup.contains("<h2>") {
        for level in 3..=6 {
            markup = markup
                .replace(&format!("<h{level}>"), &format!("<h{}>", level - 1))
                .replace(&format!("</h{level}>"), &format!("</h{}>", level - 1));
        }
    }
    markup
        .replace("<table>", r#"<div class="scroll" tabindex="0"><table class="snug">"#)
        .replace("</table>", "</table></div>")
}
