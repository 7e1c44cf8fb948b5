//! Which of several scores makes the best headline, as far as their names tell.

use super::{Sense, Term, english, is_among, sense, term, words};
use crate::model::MetricKey;

/// Scores of an answer's form, and those that people gave to some answers, make poor headlines.
const SECONDARY: &str = "format json schema syntax length style tone human manual expert rater";
/// In `rank1_doc_correct` and the like, what is correct is not the answer.
const STEPS: &str = "rank top doc hit refusal abstention abstain citation source route routing";
/// The words of the default headline's name, by preference.
const HEADLINES: &str = "correctness correct ndcg recall";

/// Words for a score that sums up the others.
const WHOLE: &str =
    "overall final total composite blended weighted combined aggregate global avg average mean";
const CORRECT: &str = "correctness correct";
const VERDICTS: &str = "pass passed passing accuracy acc verdict resolved solved reward quality";
/// What else a score can be about than the answer as a whole.
const PARTS: &str = "context contexts contextual retrieval retrieved retriever chunk document page \
    paper evidence tool intent hop scope escalation flag";
/// The qualities of an answer, and then those of a search, by preference.
const OF_ANSWER: &str = "correctness correct faithfulness faithful groundedness grounded accuracy";
const OF_SEARCH: &str = "ndcg f1 recall";

/// Lower for a name that makes a better headline.
pub fn rank(key: &MetricKey) -> impl Ord + use<> {
    let key = MetricKey::new(&english(key.as_str()));
    let preferred = HEADLINES
        .split(' ')
        .position(|word| key.has_word(word) && !(word.starts_with("correct") && has(&key, STEPS)));
    let is_unusual_depth = key.has_word("ndcg") && !key.as_str().ends_with("@10");
    (has(&key, SECONDARY), preferred.unwrap_or(usize::MAX), is_unusual_depth)
}

/// How much of a system's work a score speaks for, the most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// It sums up the others: `overall`, `final_score`.
    Whole,
    Correctness,
    /// A judgment that names no aspect: `passed`, `accuracy`.
    Verdict,
    /// A mark that names no aspect: `score`, `judge_rating`.
    Mark,
    /// How much was found, with its place among such scores. A tool's headline prefers these too.
    Search(usize),
    /// A main quality of the answer, likewise.
    Answer(usize),
    /// Where the first right result stands.
    FirstHit,
    Aspect,
    /// Something that should not happen.
    Fault,
    /// The form of the answer, or something about the question.
    Form,
    Unknown,
}

pub fn is_whole(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, WHOLE))
        && scope(&MetricKey::new(name)) == Scope::Whole
}

pub fn scope(key: &MetricKey) -> Scope {
    let meaning = sense(key.as_str());
    let key = MetricKey::new(&english(key.as_str()));
    let is_part = has(&key, STEPS) || has(&key, PARTS) || key.as_str().contains('@');
    let says_no_more = |word: &str| {
        matches!(term(word), Some(Term::Neutral | Term::Score))
            || [WHOLE, CORRECT, VERDICTS, "row sample item case"]
                .iter()
                .any(|list| is_among(word, list))
    };
    let is_plain = !is_part && (key.words().all(says_no_more) || key.as_str() == "pass_fail");
    let place = |list: &str| list.split(' ').position(|word| has(&key, word));
    let is_likeness =
        has(&key, "answer response semantic") && has(&key, "similarity relevancy relevance");
    let of_answer = place(OF_ANSWER).or(is_likeness.then_some(usize::MAX));
    let of_search = place(OF_SEARCH).filter(|_| !(is_part && key.has_word("f1")));
    let is_of_question = has(&key, "question query") && !has(&key, "answer response");
    match (of_answer.filter(|_| !is_part), of_search) {
        _ if meaning == Sense::Bad => Scope::Fault,
        _ if (is_plain && has(&key, WHOLE)) || key.as_str() == "win" => Scope::Whole,
        _ if has(&key, SECONDARY) || (is_of_question && !is_plain) => Scope::Form,
        _ if (is_plain && has(&key, CORRECT))
            || (!is_part && has(&key, "factual") && has(&key, CORRECT)) =>
        {
            Scope::Correctness
        }
        _ if is_plain && has(&key, VERDICTS) => Scope::Verdict,
        _ if is_plain => Scope::Mark,
        (_, Some(place)) => Scope::Search(place),
        (Some(place), _) => Scope::Answer(place),
        _ if has(&key, "mrr hit") => Scope::FirstHit,
        _ if meaning == Sense::Unknown => Scope::Unknown,
        _ => Scope::Aspect,
    }
}

fn has(key: &MetricKey, list: &str) -> bool {
    let is_listed = |word| is_among(word, list);
    key.words().any(|word| is_listed(word) || is_listed(word.trim_end_matches(char::is_numeric)))
}
