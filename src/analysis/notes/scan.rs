//! Finds the `{{ … }}` figure references in Markdown.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

#[derive(Debug, PartialEq)]
pub struct Found {
    /// With the braces.
    pub span: Range<usize>,
    /// What stands between the braces, on one line. Nothing when they are never closed.
    pub inside: Option<String>,
}

/// Braces in code, or after a backslash, are only braces.
pub fn references(markdown: &str) -> Vec<Found> {
    let mut code = code_spans(markdown).into_iter().peekable();
    let mut starts = markdown.match_indices("{{").map(|(start, _)| start).peekable();
    let mut found = Vec::new();
    while let Some(start) = starts.next() {
        while code.next_if(|span| span.end <= start).is_some() {}
        let in_code = code.peek().is_some_and(|span| span.contains(&start));
        if in_code || markdown[..start].ends_with('\\') {
            continue;
        }
        let rest = &markdown[start + 2..starts.peek().copied().unwrap_or(markdown.len())];
        let inside = rest.split_once("}}").map(|(inside, _)| inside);
        found.push(Found {
            span: start..start + inside.map_or(2, |inside| inside.len() + 4),
            inside: inside.map(on_one_line),
        });
    }
    found
}

fn code_spans(markdown: &str) -> Vec<Range<usize>> {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
    let is_code = |event: &Event| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock))
    };
    events.filter(|(event, _)| is_code(event)).map(|(_, span)| span).collect()
}

/// Editors wrap long lines, also inside a quotation.
fn on_one_line(text: &str) -> String {
    let lines = text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end());
    lines.collect::<Vec<_>>().join(" ").trim().replace('\u{a0}', " ")
}

#[cfg(test)]
mod tests {
    use super::references;

    fn insides(markdown: &str) -> Vec<Option<String>> {
        references(markdown).into_iter().map(|found| found.inside).collect()
    }

    #[test]
    fn code_and_escaped_braces_hold_no_references() {
        let markdown = "`{{ a }}` \\{{ b }} {{ c }}\n\n```\n{{ d }}\n```\n\n    {{ e }}\n";
        assert_eq!(insides(markdown), [Some("c".to_owned())]);
    }

    #[test]
    fn a_reference_may_wrap_but_must_close_before_the_next() {
        assert_eq!(insides("> {{ a:\n> b }}"), [Some("a: b".to_owned())]);
        assert_eq!(insides("{{ a } and {{b}}"), [None, Some("b".to_owned())]);
        assert_eq!(insides("{{{{{"), [None, None]);
    }
}
