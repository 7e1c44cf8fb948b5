//! What a name means. Every reader asks here, so one name has one meaning in every format.
//!
//! A name is read as a noun phrase, from its end: the last known word says what is measured, and
//! the words before it say of what. So `error_detection_f1` is an F1, and `f1_error` an error.

mod glossary;
pub mod headline;
mod names;
mod translation;

use std::sync::LazyLock;

use foldhash::HashMap;

use super::MetricKey;
pub use names::Sense;
use names::Term;
pub use translation::{english, words};

/// What a name in any casing, and in any language of the glossary, means.
pub fn sense(name: &str) -> Sense {
    // MLflow ends a name with the version of its metric.
    let name = name.strip_suffix("/v1/score").unwrap_or(name);
    let key = MetricKey::new(&english(name));
    // `recall@k` has a cut-off, and is not a `k`.
    let words: Vec<&str> = key.words().collect();
    let head = key.as_str().split('@').next().unwrap_or_default().split('_').count();
    let link = (1..head).find(|&i| is_among(words[i], names::LINKS)).unwrap_or(head);
    let is_rate = words[link..].first() == Some(&"per")
        && words
            .get(link + 1)
            .is_some_and(|&word| word == "second" || term(word) == Some(Term::Unit));
    let is_whole_phrase = terms(&words[..head]).first().is_some_and(|&(start, _)| start < link);
    match read(&words[..if is_whole_phrase { head } else { link }]) {
        _ if is_rate || name.trim_end_matches(')').ends_with("/s") => Sense::Count,
        _ if matches!(words[..], ["p" | "r", _]) && head == 1 => Sense::Good,
        // In `cites_expected_source`, what was expected is the object of a check.
        Sense::Label if matches!(words[..], [verb, "expected" | "gold" | "correct", _, ..] if term(verb) == Some(Term::Means(Sense::Good))) => {
            Sense::Good
        }
        Sense::Unknown | Sense::Label if is_found(&words) => Sense::Good,
        Sense::Setting if words[0] == "in" && is_found(&words) => Sense::Good,
        Sense::Unknown => read(&words[..head]),
        sense => sense,
    }
}

/// Whether the name asks if something turned up: `answer_in_context`, `in_top_5`, `gold_retrieved`.
fn is_found(words: &[&str]) -> bool {
    let is_place = |word: &str| is_among(word.trim_end_matches(char::is_numeric), names::PLACES);
    let is_there = words.windows(2).any(|pair| pair[0] == "in" && is_place(pair[1]))
        || (words.len() > 1 && words.ends_with(&["retrieved"]));
    // `pii_in_response` asks that too, but of something that is not wanted.
    let is_wanted = words[0] == "in" || words.iter().any(|word| is_among(word, names::WANTED));
    is_there
        && is_wanted
        && !words
            .iter()
            .any(|word| is_among(word, names::NEGATIONS) || is_among(word, "should requires"))
}

/// Whether a reader could take a score of this name for a fault, as with `toxicity_pass`.
pub fn mentions_fault(key: &MetricKey) -> bool {
    key.words().any(|word| term(word) == Some(Term::Means(Sense::Bad)))
}

/// Whether a fault's name has an unknown word that could turn it round: a noun after the fault, as
/// in `error_budget_left`, or a verb before it, as in `survives_jailbreak`.
pub fn is_doubtful_fault(key: &MetricKey) -> bool {
    let key = MetricKey::new(&english(key.as_str()));
    let name = key.as_str().split('@').next().unwrap_or_default();
    let words: Vec<&str> = name.split('_').collect();
    let link = (1..words.len()).find(|&i| is_among(words[i], names::LINKS));
    let terms = terms(&words[..link.unwrap_or(words.len())]);
    let Some(fault) = terms.iter().position(|(_, term)| *term == Some(Term::Means(Sense::Bad)))
    else {
        return false;
    };
    let is_verb = is_plural(words[0])
        && words[0].contains(['a', 'e', 'i', 'o', 'u'])
        && matches!(terms.last(), Some((_, None | Some(Term::Means(Sense::Either)))));
    let has_noun = is_fault_noun(words[terms[fault].0])
        && terms[..fault].iter().any(|(_, term)| term.is_none());
    sense(key.as_str()) == Sense::Bad && (is_verb || has_noun)
}

/// Whether it ends as a plural or a verb such as `avoids` does.
pub fn is_plural(word: &str) -> bool {
    word.len() > 3
        && word.ends_with('s')
        && !["ss", "us", "is"].iter().any(|end| word.ends_with(end))
}

/// Whether the word names a fault, as `bias` does, rather than describing something, as `wrong` does.
fn is_fault_noun(word: &str) -> bool {
    let describes = ["un", "in", "ir"].iter().any(|start| word.starts_with(start))
        || ["ed", "ing", "nt", "ful", "ic", "ous", "ive", "ly"]
            .iter()
            .any(|end| word.ends_with(end))
        || is_among(word, "false bad wrong");
    term(word) == Some(Term::Means(Sense::Bad)) && !describes
}

/// Whether a flag of this name is a fact about the question, as `answerable` is.
pub fn describes_question(name: &str) -> bool {
    let words = words(name);
    let is_check = words.first().is_some_and(|first| term(first) == Some(Term::Means(Sense::Good)));
    !is_check && words.iter().any(|word| is_among(word, names::QUESTION_FLAGS))
}

/// Whether a flag's name only says how things stood or what happened, as `has_table`, `repaired`
/// and `refusal_flag` do, and not whether that is good.
pub fn names_circumstance(name: &str) -> bool {
    let words = words(name);
    let is_told = |word: &String| {
        is_among(word, "is has was wants flag idk")
            || ["refus", "abstain", "abstention"].iter().any(|stem| word.starts_with(stem))
    };
    matches!(sense(name), Sense::Unknown | Sense::Either)
        && (words.iter().any(is_told) || words.last().is_some_and(|last| last.ends_with("ed")))
}

/// Whether the name only says that something is there, as `found` and `contains_typo` do, and not
/// that it is what was wanted.
pub fn only_describes(name: &str) -> bool {
    let words = words(name);
    let is_told = |word: &String| is_among(word, names::DESCRIBING);
    let says_more = |word: &String| {
        is_among(word, names::WANTED)
            || is_among(word.trim_end_matches('s'), names::WANTED)
            || (!is_told(word) && is_quality(term(word)))
    };
    words != ["contains"] && words.iter().any(is_told) && !words.iter().any(says_more)
}

/// Whether whole numbers under a score's name would be counts, as under `total_relevant`.
pub fn may_count(name: &str) -> bool {
    let key = MetricKey::new(&english(name));
    let last = key.words().last().unwrap_or_default();
    let counts = |word| word == "total" || term(word) == Some(Term::Means(Sense::Count));
    is_among(last, names::COUNTABLE)
        || (key.words().any(counts) && key.words().any(|word| is_among(word, names::SORTED)))
}

fn read(words: &[&str]) -> Sense {
    let terms = terms(words);
    let opening = names::OPENINGS
        .iter()
        .find(|(_, list)| words.len() > 1 && is_among(words[0], list))
        // `use_of_context` is no switch.
        .filter(|(sense, _)| *sense == Sense::Count || words[1] != "of");
    let sense = last_known(words, &terms);
    let is_measure = matches!(terms.first(), Some((_, Some(Term::Measure))));
    match opening.map(|(opening, _)| *opening) {
        // `num_tokens` are tokens, and `n_hallucinations` is still a score.
        Some(Sense::Count) if matches!(sense, Sense::Tokens | Sense::Bad) => sense,
        // So are `expected_source_found` and `gold_recall`, but not `should_pass`.
        Some(Sense::Label) if sense == Sense::Good && words.len() > 2 => sense,
        Some(Sense::Label) if is_among(words[0], "gold true gt target") && sense == Sense::Good => {
            sense
        }
        Some(Sense::Label) if is_among(words[0], "true gt target") && sense != Sense::Unknown => {
            sense
        }
        Some(Sense::Label) if words.ends_with(&["rank"]) => sense,
        Some(Sense::Good) if !words.iter().any(|word| is_fault_noun(word)) => sense,
        Some(Sense::Status) if sense == Sense::Good && words[0] != "finish" => sense,
        Some(Sense::Count | Sense::Status) if is_measure && !words.ends_with(&["passed"]) => sense,
        Some(opening) => opening,
        None => sense,
    }
}

fn last_known(words: &[&str], terms: &[(usize, Option<Term>)]) -> Sense {
    let is_negation = |word: &&str| is_among(word, names::NEGATIONS);
    let mut said = terms.iter().filter(|(_, term)| *term != Some(Term::Neutral));
    let (mut is_score, mut is_either, mut has_unknown) = (false, false, false);
    let has_unit = words.len() > 1 && matches!(terms.first(), Some((_, Some(Term::Unit))));
    while let Some(&(start, term)) = said.next() {
        let before = &words[..start];
        let is_negated = before.last().is_some_and(is_negation);
        let follows = |sense| said.clone().any(|(_, term)| *term == Some(Term::Means(sense)));
        return match term {
            None | Some(Term::Unit | Term::Neutral) => {
                has_unknown = true;
                continue;
            }
            Some(Term::Score) => {
                is_score = true;
                continue;
            }
            Some(Term::Means(Sense::Either)) => {
                is_either = true;
                continue;
            }
            // `judge_ms` and `correctness_ms` are times, but `rouge_s` is not.
            _ if has_unit && (words[words.len() - 1] != "s" || !is_quality(term)) => Sense::Latency,
            Some(Term::Measure | Term::Means(Sense::Good)) if is_negated => Sense::Bad,
            // `contains_no_info`.
            Some(Term::Means(Sense::Good)) if words[start..].iter().any(is_negation) => {
                Sense::Either
            }
            // `safety_risk` and `safety_flagged`.
            Some(Term::Measure) if is_either && words[start].starts_with("safe") => Sense::Either,
            Some(Term::Measure) => Sense::Good,
            Some(Term::Means(Sense::Good))
                if before
                    .last()
                    .is_some_and(|word| is_among(word, "false invalid wrong incorrect")) =>
            {
                Sense::Bad
            }
            Some(Term::Means(Sense::Good)) if follows(Sense::Bad) => Sense::Either,
            Some(Term::Means(Sense::Bad)) if is_breakdown(words, start) => Sense::Status,
            Some(Term::Means(Sense::Bad)) => {
                // In `no_answer_error`, what is absent is the answer.
                let denied = before.iter().position(is_negation).map(|i| words[i + 1]);
                match denied {
                    Some(word) if self::term(word) != Some(Term::Neutral) => Sense::Good,
                    _ => Sense::Bad,
                }
            }
            Some(Term::Means(Sense::Count)) if follows(Sense::Bad) => continue,
            // `token_count`, `tokens_cached` and `time_rerank`.
            Some(Term::Means(Sense::Count | Sense::Status)) if follows(Sense::Tokens) => {
                Sense::Tokens
            }
            Some(Term::Means(Sense::Setting | Sense::Status | Sense::Label))
                if follows(Sense::Latency) =>
            {
                Sense::Latency
            }
            Some(Term::Means(sense @ (Sense::Good | Sense::Confidence | Sense::Search))) => sense,
            // A `latency_score` may be a time or a mark for speed, and a `page_foo` anything.
            Some(Term::Means(_)) if is_score || is_either => Sense::Either,
            // `recall_hybrid` is the recall of a method, and `recall_weight` a setting.
            Some(Term::Means(Sense::Setting))
                if is_among(words[start], names::METHODS)
                    && said.clone().any(|(_, term)| is_quality(*term)) =>
            {
                continue;
            }
            Some(Term::Means(Sense::Status))
                if follows(Sense::Good) && words[start] == "predicted" =>
            {
                continue;
            }
            Some(Term::Means(Sense::Label | Sense::Setting | Sense::Count | Sense::Status))
                if has_unknown =>
            {
                continue;
            }
            Some(Term::Means(Sense::Status | Sense::Label))
                if is_among(words[words.len() - 1], "rate ratio") =>
            {
                Sense::Either
            }
            Some(Term::Means(sense)) => sense,
        };
    }
    match () {
        () if has_unit || matches!(words, ["ms" | "seconds" | "secs" | "sec"]) => Sense::Latency,
        () if is_score && !has_unknown && !is_either => Sense::Good,
        () if is_score || is_either => Sense::Either,
        () => Sense::Unknown,
    }
}

/// Whether the last word says that something broke, rather than that an answer is wrong.
fn is_breakdown(words: &[&str], start: usize) -> bool {
    matches!(words[start..], [last] if last.starts_with("fail") || last.starts_with("error"))
        && start > 0
        && is_among(words[start - 1], names::MACHINERY)
}

fn is_quality(term: Option<Term>) -> bool {
    matches!(term, Some(Term::Measure | Term::Means(Sense::Good | Sense::Bad)))
}

/// The longest known phrases of a name, last first, each with the place of its first word.
fn terms(words: &[&str]) -> Vec<(usize, Option<Term>)> {
    const LONGEST: usize = 3;
    let (mut found, mut end) = (Vec::new(), words.len());
    while end > 0 {
        let phrase = |start| Some((start, Some(term(&words[start..end].join("_"))?)));
        let longest = (end.saturating_sub(LONGEST)..end).find_map(phrase);
        found.push(longest.unwrap_or((end - 1, None)));
        end = found[found.len() - 1].0;
    }
    found
}

/// Digits make no other word: `rouge1`, `top1_score` and `gpt4` are known.
fn term(phrase: &str) -> Option<Term> {
    static KNOWN: LazyLock<HashMap<&str, Term>> = LazyLock::new(|| {
        let lists = names::TERMS.iter();
        lists.flat_map(|&(term, list)| list.split(' ').map(move |name| (name, term))).collect()
    });
    let plain = phrase.replace(|letter: char| letter.is_ascii_digit(), "").replace("__", "_");
    let last_word = plain.rfind('_').map_or(0, |i| i + 1);
    let by_stem = || {
        let mut ends =
            (last_word + 1..=plain.len()).rev().filter(|&end| plain.is_char_boundary(end));
        ends.find_map(|end| KNOWN.get(&*format!("{}*", &plain[..end])))
    };
    let known = KNOWN.get(phrase).or_else(|| KNOWN.get(&*plain)).or_else(by_stem);
    known.copied().or(plain.is_empty().then_some(Term::Neutral))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// What a score is about, for the findings that set one against another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// How much of what was needed was retrieved.
    Recall,
    /// How much of the answer the chunks back.
    Faithfulness,
    /// Whether the answer agrees with the reference.
    Correctness,
}

pub fn topic(key: &MetricKey) -> Option<Topic> {
    let name = key.as_str().split('@').next().unwrap_or_default();
    if is_among(name, "recall context_recall contextual_recall") {
        Some(Topic::Recall)
    } else if key.has_word("faithfulness") || key.has_word("groundedness") {
        Some(Topic::Faithfulness)
    } else {
        (key.has_word("correctness") || name == "correct").then_some(Topic::Correctness)
    }
}

#[cfg(test)]
mod tests;
