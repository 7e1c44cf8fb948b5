//! Which setup the others are measured against.

use super::Suite;
use crate::config::Config;
use crate::model::metric::words;

/// Words that mark a baseline, the plainest first.
const TELLING: [&str; 5] = ["baseline", "before", "old", "main", "control"];

/// The baseline, and why, to follow "because".
pub(super) fn choose(suite: &Suite, config: &Config) -> (usize, String) {
    let named = config.baseline.as_deref().and_then(|name| suite.setup_named(name));
    let (setup, reason) = match named {
        Some(setup) => (setup, "it was named as the baseline".to_owned()),
        None => guess(suite),
    };
    let chosen = suite.first_run(setup);
    let default =
        suite.runs.iter().find(|own| own.run.is_default && own.run.origin == chosen.origin);
    match default.filter(|_| config.baseline.as_ref() != Some(&chosen.name)) {
        Some(own) => (own.setup, format!("it is the default in {}", chosen.origin.shown)),
        None => (setup, reason),
    }
}

fn guess(suite: &Suite) -> (usize, String) {
    if suite.setups.len() == 1 {
        return (0, "it is the only setup".to_owned());
    }
    if let Some(found) = by_name(suite.setups.iter().map(|setup| &*setup.name)) {
        return found;
    }
    let date = |setup| suite.first_run(setup).date;
    let (setup, reason) = match suite.setups.iter().position(|setup| setup.runs.len() > 1) {
        Some(setup) if date(setup).is_some() => (setup, "it is the oldest setup with repeats"),
        Some(setup) => (setup, "it is the first setup by name that has repeats"),
        None if date(0) == date(1) => (0, "it is the first by name"),
        None if date(1).is_none() => (0, "it is the only one with a date"),
        None => (0, "it is the oldest"),
    };
    (setup, reason.to_owned())
}

/// The position of the first name that marks a baseline, and why, to follow "because".
pub fn by_name<'a>(names: impl Iterator<Item = &'a str>) -> Option<(usize, String)> {
    let ranked = names.enumerate().filter_map(|(index, name)| Some((telling_word(name)?, index)));
    ranked.min().map(|(word, index)| (index, format!("its name has the word “{}”", TELLING[word])))
}

/// Which of the words that mark a baseline a name has.
pub fn telling_word(name: &str) -> Option<usize> {
    let words = words(name);
    let has =
        |telling: &&str| words.iter().any(|word| word.trim_matches(char::is_numeric) == *telling);
    TELLING.iter().position(has)
}
