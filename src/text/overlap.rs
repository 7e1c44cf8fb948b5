//! The words that two texts share, marked in each.

use std::fmt::Write;
use std::ops::Range;

use foldhash::{HashSet, HashSetExt};
use unicode_normalization::char::is_combining_mark;

use super::html::escape;
use super::{Html, direction};

/// Words too common to show that two texts are about the same thing.
#[rustfmt::skip]
fn is_common(word: &str) -> bool {
    matches!(word,
        "a" | "also" | "an" | "and" | "are" | "as" | "at" | "be" | "been" | "but" | "by" | "can" |
        "did" | "do" | "does" | "for" | "from" | "had" | "has" | "have" | "he" | "her" | "his" |
        "how" | "in" | "into" | "is" | "it" | "its" | "of" | "on" | "or" | "she" | "that" | "the"
        | "their" | "there" | "they" | "this" | "to" | "was" | "were" | "what" | "when" | "which"
        | "who" | "will" | "with")
}

/// Past this many, marks stop helping the eye and only swell the page.
pub const MOST_MARKS: usize = 40;
/// Room for the words of most claims.
const USUAL_WORDS: usize = 28;

/// A digest of a word's lower-case form. Looking one up takes no copy of the word.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Word(u64);

impl Word {
    fn with(self, letter: char) -> Self {
        Self((self.0 ^ u64::from(letter)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

/// The distinctive words of some text.
pub type Vocabulary = HashSet<Word>;

/// Calls `visit` with every word and its place.
fn scan(text: &str, mut visit: impl FnMut(Range<usize>, Word)) {
    let (mut start, mut word) = (0, Word::default());
    for (at, letter) in text.char_indices() {
        if letter.is_ascii_alphanumeric() {
            word = word.with(letter.to_ascii_lowercase());
        } else if !letter.is_ascii() && (letter.is_alphanumeric() || is_combining_mark(letter)) {
            word = letter.to_lowercase().fold(word, Word::with);
        } else {
            if start < at {
                visit(start..at, word);
            }
            (start, word) = (at + letter.len_utf8(), Word::default());
        }
    }
    if start < text.len() {
        visit(start..text.len(), word);
    }
}

/// Calls `visit` with each distinctive word and its lower-case form.
pub fn each_word(text: &str, mut visit: impl FnMut(Word, &str)) {
    let mut lower = String::new();
    scan(text, |span, word| {
        let saved = &text[span];
        lower.clear();
        if saved.is_ascii() {
            lower.push_str(saved);
            lower.make_ascii_lowercase();
        } else {
            lower.extend(saved.chars().flat_map(char::to_lowercase));
        }
        let is_long_enough = lower.len() > 1 || lower.as_bytes()[0].is_ascii_digit();
        if is_long_enough && !is_common(&lower) {
            visit(word, &lower);
        }
    });
}

pub fn vocabulary<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vocabulary {
    let mut words = Vocabulary::with_capacity(USUAL_WORDS);
    for text in texts {
        each_word(text, |word, _| _ = words.insert(word));
    }
    words
}

/// The places of the words that `is_shared` picks. Neighbouring words share one.
pub fn spans(text: &str, mut is_shared: impl FnMut(Word) -> bool) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    scan(text, |span, word| {
        if is_shared(word) {
            match spans.last_mut() {
                Some(last) if span.start == last.end + 1 => last.end = span.end,
                _ => spans.push(span),
            }
        }
    });
    spans
}

/// The longest of the spans, with those that lie close to it, in about `most` bytes.
pub fn passage(text: &str, spans: &[Range<usize>], most: usize) -> Html {
    const NEAR: usize = 24;
    let Some(longest) = (0..spans.len()).rev().max_by_key(|&i| spans[i].len()) else {
        return Html::default();
    };
    let (mut first, mut last) = (longest, longest);
    let joins = |i: usize, [first, last]: [usize; 2]| {
        spans[i + 1].start - spans[i].end <= NEAR && spans[last].end - spans[first].start <= most
    };
    while first > 0 && joins(first - 1, [first - 1, last]) {
        first -= 1;
    }
    while last + 1 < spans.len() && joins(last, [first, last + 1]) {
        last += 1;
    }
    // Out to the ends of the sentence, since a "not" just outside the marks changes what they say.
    let is_end = |letter: char| matches!(letter, '.' | '!' | '?' | '\n');
    let (from, to) = (spans[first].start, spans[last].end);
    let earliest = text.ceil_char_boundary(from.saturating_sub(most / 2));
    let start = text[earliest..from].rfind(is_end).map_or(earliest, |at| earliest + at + 1);
    let latest = text.floor_char_boundary(to + most / 2);
    let end = text[to..latest].find(is_end).map_or(latest, |at| to + at + 1);
    let moved = spans[first..=last].iter().map(|span| span.start - start..span.end - start);
    let marked = with_marks(&text[start..end], &Vec::from_iter(moved)).into_string();
    let [before, after] =
        [start > 0, end < text.len()].map(|is_cut| if is_cut { " … " } else { "" });
    Html::trusted([before, &direction::isolated_markup(&text[start..end], marked), after].concat())
}

/// `text` with each of the spans in `<mark>`.
pub fn with_marks(text: &str, spans: &[Range<usize>]) -> Html {
    let spans = &spans[..spans.len().min(MOST_MARKS)];
    let mut markup = String::with_capacity(text.len() + 16 * spans.len());
    let mut written = 0;
    for span in spans {
        let _ = write!(
            markup,
            "{}<mark>{}</mark>",
            escape(&text[written..span.start]),
            escape(&text[span.clone()])
        );
        written = span.end;
    }
    let _ = write!(markup, "{}", escape(&text[written..]));
    Html::trusted(markup)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str, is_shared: impl FnMut(Word) -> bool) -> Html {
        with_marks(text, &spans(text, is_shared))
    }

    #[test]
    fn a_passage_is_the_sentence_that_shares_the_most() {
        let text = "Fela was born in Abeokuta in the thirties. He did not play highlife music there. Café.";
        let claim = vocabulary(["Fela did play", "highlife music"]);
        assert_eq!(
            passage(text, &spans(text, |word| claim.contains(&word)), 60).to_string(),
            " …  He did not <mark>play highlife music</mark> there. … "
        );
    }

    #[test]
    fn words_match_in_any_case_but_not_in_another_order() {
        let claim = vocabulary(["ÉCOLE stop a 7"]);
        let html = marked("École—pots, a Stop 7", |word| claim.contains(&word));
        assert_eq!(html.to_string(), "<mark>École</mark>—pots, a <mark>Stop 7</mark>");
    }

    #[test]
    fn shared_words_are_marked_and_the_rest_is_escaped() {
        let chunk = vocabulary(["Artist: FELA Kuti. The tags: afrobeat"]);
        let html = marked("Fela Kuti is the <b> of Afrobeat", |word| chunk.contains(&word));
        assert_eq!(
            html.to_string(),
            "<mark>Fela Kuti</mark> is the &#60;b&#62; of <mark>Afrobeat</mark>"
        );
    }
}
