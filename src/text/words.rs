//! Small pieces of English.

use std::borrow::Cow;

use super::{direction, number};

/// In bytes.
const LONGEST_WORD: usize = 20;

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// "1 question", "1,200 questions".
pub fn counted(count: usize, noun: &str) -> String {
    let noun = if count == 1 { noun.to_owned() } else { plural(noun) };
    format!("{} {noun}", number::count(count))
}

/// "a, b and c"; past `most` items, "a, b and 7 more", but never "1 more".
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> =
        items.by_ref().take(most).map(|item| item.as_ref().to_owned()).collect();
    match (items.next(), items.count()) {
        (None, _) => {}
        (Some(last), 0) => shown.push(last.as_ref().to_owned()),
        (Some(_), others) => shown.push(format!("{} more", number::count(others + 1))),
    }
    match shown.pop() {
        Some(last) if !shown.is_empty() => format!("{} and {last}", shown.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A label as it stands inside a sentence: "Context recall" is lowered, "MRR" and "nDCG@10" are not.
pub fn in_sentence(label: &str) -> String {
    let mut letters = label.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => {
            let mut lowered = String::with_capacity(label.len());
            lowered.extend(first.to_lowercase());
            lowered + letters.as_str()
        }
        _ => label.to_owned(),
    }
}

/// The first `most` characters, and how many were left over.
pub fn cut(text: &str, most: usize) -> (&str, usize) {
    if text.len() <= most {
        return (text, 0);
    }
    let end = text.char_indices().nth(most).map_or(text.len(), |(end, _)| end);
    (&text[..end], text[end..].chars().count())
}

/// Users' text as it stands among our words: isolated, and cut to `most` characters with an
/// ellipsis. A path or an address keeps its end, which is what tells it from the next.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    let is_path = || text.contains(['/', '\\', '_', '-']) && !text.contains(char::is_whitespace);
    abridged(text, most, if text.len() > most && is_path() { most - most / 3 } else { 0 })
}

/// As [`shortened`], with `ending` of the characters taken from the text's end.
pub fn abridged(text: &str, most: usize, ending: usize) -> Cow<'_, str> {
    if text.len() <= most || text.chars().nth(most).is_none() {
        return direction::isolated(text.into());
    }
    let start = text.char_indices().nth(most - ending).map_or(text, |(end, _)| &text[..end]);
    let end = text.char_indices().rev().take(ending).last().map_or("", |(at, _)| &text[at..]);
    // Prose is cut between its words, lest two halves read as one.
    let words = start.rsplit_once(' ').zip(end.split_once(' '));
    if let Some(((start, before), (after, end))) = words
        && before.len().max(after.len()) <= LONGEST_WORD
    {
        return direction::isolated(format!("{} … {}", start.trim_end(), end.trim_start()).into());
    }
    direction::isolated(format!("{}…{}", start.trim_end(), end.trim_start()).into())
}

/// Each name [`shortened`]. Those that would then read alike show where they first differ instead.
pub fn shortened_apart<'a>(names: &[&'a str], most: usize) -> Vec<Cow<'a, str>> {
    let short: Vec<Cow<str>> = names.iter().map(|name| shortened(name, most)).collect();
    let apart = |(i, name): (usize, &&'a str)| {
        let is_twin = |&other: &usize| short[other] == short[i] && names[other] != *name;
        let shared = |other: usize| {
            name.bytes().zip(names[other].bytes()).take_while(|(a, b)| a == b).count()
        };
        let others = if name.len() > most { names.len() } else { 0 };
        let Some(shared) = (0..others).filter(is_twin).map(shared).min() else {
            return short[i].clone();
        };
        let from = name.floor_char_boundary(shared.saturating_sub(most / 3));
        format!("…{}", abridged(&name[from..], most, 0)).into()
    };
    names.iter().enumerate().map(apart).collect()
}

/// Text that is safe as part of one terminal line: no line breaks, escapes or changes of direction.
pub fn one_line(text: &str) -> String {
    let unsafe_here =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}');
    // GitHub's runner still obeys the old `##[command]` form anywhere in a line.
    text.replace(direction::is_isolate_mark, "").replace(unsafe_here, " ").replace("##[", "## [")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_counts_read_as_english() {
        assert_eq!(counted(1, "query"), "1 query");
        assert_eq!(counted(1200, "query"), "1,200 queries");
        assert_eq!(list(["a"], 3), "a");
        assert_eq!(list(["a", "b", "c"], 3), "a, b and c");
        assert_eq!(list(["a", "b", "c"], 2), "a, b and c");
        assert_eq!(list(["a", "b", "c", "d"], 2), "a, b and 2 more");
        assert_eq!(in_sentence("Context recall"), "context recall");
        assert_eq!(in_sentence("MRR"), "MRR");
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!(cut("JAŸ-Z", 3), ("JAŸ", 2));
        assert_eq!(shortened("JAŸ-Z", 5), "JAŸ-Z");
        assert_eq!(shortened("JAŸ Z", 3), "JAŸ…");
        assert_eq!(
            abridged("You want to fly before eleven in economy", 28, 9),
            "You want to fly … economy"
        );
    }

    #[test]
    fn long_names_are_still_told_apart() {
        assert_eq!(shortened("https://example.org/guide/saml.html", 18), "https:…de/saml.html");
        let names =
            ["example.org/docs/v1/guide/index.html", "example.org/docs/v2/guide/index.html", "faq"];
        assert_eq!(shortened_apart(&names, 12), ["…cs/v1/guide/…", "…cs/v2/guide/…", "faq"]);
    }

    #[test]
    fn a_terminal_line_keeps_no_control_characters() {
        assert_eq!(one_line("a\n::error::b\u{1b}[2J"), "a ::error::b [2J");
    }
}
