//! A name in another language, word for word in English, so that one set of rules reads them all.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::glossary::GLOSSARY;
use crate::model::key;

/// The most words in a phrase of the glossary, and the most letters in an unspaced word.
const LONGEST_PHRASE: usize = 3;
const LONGEST_UNSPACED: usize = 8;

/// Left out of a translated name, as in `respuesta_del_modelo`.
const JOINING: [&str; 9] = ["de", "del", "da", "do", "du", "des", "der", "di", "la"];

#[derive(Default)]
struct Known {
    words: HashMap<String, &'static str>,
    stems: HashMap<String, &'static str>,
    endings: Vec<(String, &'static str)>,
}

static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    let mut known = Known::default();
    for (english, list) in GLOSSARY.lines().filter_map(|line| line.split_once(':')) {
        for word in list.split_whitespace() {
            known.endings.extend(word.strip_prefix('*').map(|end| (unaccented(end), english)));
            let word = word.trim_start_matches('*');
            match word.strip_suffix('*') {
                Some(stem) => known.stems.insert(unaccented(stem), english),
                None => known.words.insert(unaccented(word), english),
            };
        }
    }
    known
});

/// `Tiempo (segundos)` gives `time_seconds`. A name with no word of the glossary stays as it is.
pub fn english(name: &str) -> Cow<'_, str> {
    if matches!(name.trim(), "#" | "№") {
        return "index".into();
    }
    let saved = key::words(&name.replace('@', " @"));
    let plain: Vec<String> = saved.iter().map(|word| unaccented(word)).collect();
    let (mut said, mut rest) = (Vec::new(), &plain[..]);
    while let [word, ..] = rest {
        let phrase = |length| Some((length, *KNOWN.words.get(&rest.get(..length)?.join("_"))?));
        let by_stem = || (4..=word.len()).find_map(|end| KNOWN.stems.get(word.get(..end)?));
        let known = (1..=LONGEST_PHRASE).rev().find_map(phrase);
        match known {
            Some((_, english)) => said.push(english),
            None => match (compound(word), by_stem()) {
                (Some(parts), _) => said.extend(parts),
                (_, Some(english)) => said.push(english),
                _ => said.extend(unspaced(word)),
            },
        }
        rest = &rest[known.map_or(1, |(length, _)| length)..];
    }
    if said == saved {
        return name.into();
    }
    said.retain(|word| !JOINING.contains(word));
    said.join("_").into()
}

/// Parts a German word such as `Antwortqualität` before its last noun.
fn compound(word: &str) -> Option<[&str; 2]> {
    let parted = |(end, last): &(String, &'static str)| Some((word.strip_suffix(&**end)?, *last));
    let (first, last) =
        KNOWN.endings.iter().filter_map(parted).find(|(first, _)| first.len() > 1)?;
    let forms = [Some(first), first.strip_suffix('s'), first.strip_suffix('n')];
    let known = forms.into_iter().flatten().find_map(|form| KNOWN.words.get(form).copied());
    Some([known.unwrap_or(first), last])
}

/// The lower-case words of a name, in English.
pub fn words(name: &str) -> Vec<String> {
    key::words(&english(name))
}

fn unaccented(word: &str) -> String {
    if word.is_ascii() {
        return word.to_owned();
    }
    word.nfd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).nfc().collect()
}

/// Parts a word of Chinese, Japanese or Korean at the longest words that are known.
fn unspaced(word: &str) -> Vec<&str> {
    /// Endings that make a noun or an attribute, and add no meaning.
    const PARTICLES: [char; 7] = ['性', '度', '的', 'の', '성', '도', '율'];
    let (mut parts, mut done) = (Vec::new(), 0);
    for (start, _) in word.char_indices().filter(|&(_, letter)| letter >= '\u{3040}') {
        let ends = word[start..].char_indices().map(|(i, letter)| start + i + letter.len_utf8());
        let known = |end| Some((end, *KNOWN.words.get(&word[start..end])?));
        let longest = ends.take(LONGEST_UNSPACED).filter_map(known).last();
        if let Some((end, english)) = longest.filter(|_| start >= done) {
            parts.extend([&word[done..start], english]);
            done = end;
        }
    }
    let latin = word[done..].trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len();
    let latin = if done == 0 { word.len() } else { done + latin };
    parts.extend([&word[done..latin], &word[latin..]]);
    parts.retain(|part| !part.chars().all(|letter| PARTICLES.contains(&letter)));
    parts
}
