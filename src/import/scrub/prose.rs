//! Free text. Messages from programs are cleaned thoroughly; what is being evaluated, barely at all.

use std::borrow::Cow;
use std::sync::{LazyLock, Mutex};

use foldhash::HashSet;
use regex::Regex;
use xxhash_rust::xxh3::xxh3_128;

use super::{HIDDEN, Known, Unwanted, credential, path, pattern, stack, then};

/// From this many bytes, a text is quicker to look up than to search.
const LONG: usize = 400;

/// Plain words only, which are quick to search for: nearly all of the input passes here.
static CONTENT_CLUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"/home/|Users[/\\]|{}", credential::clue())));

pub struct Prose {
    values: Unwanted,
    secrets: Unwanted,
    homes: Unwanted,
    /// Digests of long texts that hold no clue. The same chunks come back in every run.
    cleared: Mutex<HashSet<u128>>,
}

impl Prose {
    pub fn new(Known { values, secrets, homes }: Known) -> Self {
        Self {
            values: Unwanted::new(values.union(&secrets)),
            secrets: Unwanted::new(&secrets),
            homes: Unwanted::new(&homes),
            cleared: Mutex::default(),
        }
    }

    pub fn message<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let clean = then(self.values.replaced(text, HIDDEN), stack::without_frames);
        let clean = then(clean, credential::without_any);
        match memchr::memchr2(b'/', b'\\', clean.as_bytes()) {
            Some(_) => then(clean, |text| path::shortened(text, 1)),
            None => clean,
        }
    }

    /// A path here is most likely part of a manual, so only home folders known to be real are cut.
    pub fn content<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let clean = self.secrets.replaced(text, HIDDEN);
        if !self.has_clue(text) {
            return clean;
        }
        then(then(clean, credential::without_certain), |text| self.homes.replaced(text, "…/"))
    }

    fn has_clue(&self, text: &str) -> bool {
        if text.len() < LONG {
            return CONTENT_CLUE.is_match(text);
        }
        let digest = xxh3_128(text.as_bytes());
        let cleared = || self.cleared.lock().expect("no holder of the lock panics");
        if cleared().contains(&digest) {
            return false;
        }
        let has_clue = CONTENT_CLUE.is_match(text);
        cleared().extend((!has_clue).then_some(digest));
        has_clue
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_loses_its_token_every_time_that_it_comes() {
        let (prose, padding) = (Prose::new(Known::default()), "Padding. ".repeat(LONG));
        let leak = format!("{padding}sk-abcDEF0123456789abcd");
        for _ in 0..2 {
            assert_eq!(prose.content(&padding), padding);
            assert_eq!(prose.content(&leak), format!("{padding}{HIDDEN}"));
        }
    }
}
