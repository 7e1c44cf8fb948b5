//! Named scores: how they are spelt and which way is good.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Text;

/// A metric's one spelling: lower case, words joined by `_`, cut-offs after `@`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct MetricKey(Text);

impl MetricKey {
    /// `contextRecall` and `Context Recall` give `context_recall`; `recall_at_5` gives `recall@5`.
    pub fn new(saved: &str) -> Self {
        Self::with_depth(saved, None)
    }

    /// Also resolves a literal `k`: `recall@k` in a run with k = 8 gives `recall@8`.
    pub fn with_depth(saved: &str, k: Option<usize>) -> Self {
        let mut words = words(&spelt_as_words(saved));
        let cut_off = match words.as_slice() {
            [_, .., at, depth]
                if at == "at" && (depth == "k" || depth.parse::<usize>().is_ok()) =>
            {
                let depth =
                    k.filter(|_| depth == "k").map_or_else(|| depth.clone(), |k| k.to_string());
                words.truncate(words.len() - 2);
                format!("@{depth}")
            }
            _ => String::new(),
        };
        let key = words.join("_").replace("_@_", "@") + &cut_off;
        Self(if key.is_empty() { saved.into() } else { key.into() })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.0.split(['_', '@']).any(|own| own == word)
    }
}

impl fmt::Display for MetricKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Keeps names whose capitals do not start words in one piece, and sets `@` apart.
fn spelt_as_words(saved: &str) -> String {
    saved
        .replace("nDCG", "Ndcg")
        .replace("mAP", "Map")
        .replace("GEval", "Geval")
        .replace("@k", " at k")
        .replace("@K", " at k")
        .replace('@', " @ ")
}

/// The lower-case words of a name in any of the usual casings.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (i, &letter) in letters.iter().enumerate() {
        let before = i.checked_sub(1).map(|i| letters[i]);
        let next_is_lower = letters.get(i + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = letter.is_uppercase()
            && before.is_some_and(|before| {
                before.is_lowercase() || (before.is_alphanumeric() && next_is_lower)
            });
        let starts_cut_off = letter.is_ascii_digit() && spaced.ends_with(" at");
        if starts_word || starts_cut_off {
            spaced.push(' ');
        }
        if letter.is_alphanumeric() || letter == '@' {
            spaced.extend(letter.to_lowercase());
        } else {
            spaced.push(' ');
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Higher is better.
    Higher,
    /// Lower is better.
    Lower,
}

impl Direction {
    /// A change, signed so that positive is good.
    pub fn gain(self, change: f64) -> f64 {
        match self {
            Self::Higher => change,
            Self::Lower => -change,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MetricKind {
    Quality,
    /// In milliseconds where its key ends in `ms`, and otherwise in the unit that it was saved in.
    Latency,
    Tokens,
    Cost,
}

#[derive(Clone, Debug)]
pub struct Metric {
    pub key: MetricKey,
    /// For people: "Context recall", "nDCG@10".
    pub label: String,
    pub direction: Direction,
    /// The file said which way is good.
    pub is_stated: bool,
    pub kind: MetricKind,
    /// We worked it out from rankings and judgments; the file did not save it.
    pub computed: bool,
}

/// Stems, and whole words, that name something unwanted.
const FAULT_STEMS: &str = "hallucinat toxic harm error bias malicious noise false fail perplexity \
    leak violation contradict unsupported incorrect irrelevan";
const FAULT_WORDS: &str = "loss wer cer mse rmse mae wrong miss missed misses missing unsafe";
/// Words that turn a fault into its absence: just before it, as in `no_hallucination`, and after it.
const NEGATIONS: &str = "no non not";
const ABSENCES: &str = "free harmless harmlessness harmonic robustness resistance handling \
    recovery pass passed safe safety";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

fn names_fault(key: &MetricKey) -> bool {
    let words: Vec<&str> = key.as_str().split(['_', '@']).collect();
    let is_fault = |word: &str| {
        is_among(word, FAULT_WORDS) || FAULT_STEMS.split(' ').any(|stem| word.starts_with(stem))
    };
    (0..words.len()).any(|i| {
        let is_negated = i > 0 && is_among(words[i - 1], NEGATIONS);
        is_fault(words[i]) && !is_negated && !words[i..].iter().any(|own| is_among(own, ABSENCES))
    })
}

impl Metric {
    /// A quality metric, with its direction told from its name.
    pub fn quality(key: MetricKey) -> Self {
        let direction = if names_fault(&key) { Direction::Lower } else { Direction::Higher };
        let kind = MetricKind::Quality;
        Self { label: label(&key), key, direction, kind, is_stated: false, computed: false }
    }

    /// Latency, tokens or cost: lower is better, and never the default headline.
    pub fn resource(key: MetricKey, kind: MetricKind) -> Self {
        let label = label(&key);
        let label = match label.strip_suffix(" ms") {
            Some("Answer") => "Answer time".to_owned(),
            Some(name) => name.to_owned(),
            None => label,
        };
        Self { key, label, direction: Direction::Lower, kind, is_stated: false, computed: false }
    }

    /// Which way is good, where a reader could assume the other.
    pub fn direction_note(&self) -> Option<&'static str> {
        match self.direction {
            Direction::Lower => Some("lower is better"),
            Direction::Higher => names_fault(&self.key).then_some("higher is better"),
        }
    }

    pub fn with_direction(&self, label: &str) -> String {
        self.direction_note().map_or_else(|| label.to_owned(), |note| format!("{label} ({note})"))
    }

    pub fn is_in_milliseconds(&self) -> bool {
        self.kind == MetricKind::Latency && self.key.has_word("ms")
    }

    pub fn is_quality(&self) -> bool {
        self.kind == MetricKind::Quality
    }
}

fn label(key: &MetricKey) -> String {
    let (name, cut_off) =
        key.as_str().split_at(key.as_str().find('@').unwrap_or(key.as_str().len()));
    let words = name.split('_').enumerate().map(|(i, word)| match word {
        "ndcg" => "nDCG".to_owned(),
        "geval" => "(GEval)".to_owned(),
        "mrr" | "map" | "gpt" | "llm" | "bleu" | "rouge" | "f1" | "qa" => word.to_uppercase(),
        _ if i == 0 => {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        }
        _ => word.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ") + &cut_off.replace('_', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_name_gives_one_key() {
        for (saved, key) in [
            ("contextRecall", "context_recall"),
            ("Context Recall", "context_recall"),
            ("CONTEXT-RECALL", "context_recall"),
            ("Correctness [GEval]", "correctness_geval"),
            ("recall_at_5", "recall@5"),
            ("recallAt5", "recall@5"),
            ("Recall @ 5", "recall@5"),
            ("nDCG@10", "ndcg@10"),
            ("NDCG@10", "ndcg@10"),
            ("ndcg@10_sections", "ndcg@10_sections"),
            ("LLMScore", "llm_score"),
            ("f1Score", "f1_score"),
            ("recall@k", "recall@k"),
            ("factual_correctness(mode=f1)", "factual_correctness_mode_f1"),
            ("正确性", "正确性"),
        ] {
            assert_eq!(MetricKey::new(saved).as_str(), key);
            assert_eq!(MetricKey::new(key).as_str(), key);
        }
    }

    #[test]
    fn a_literal_k_takes_the_runs_depth() {
        assert_eq!(MetricKey::with_depth("recall@k", Some(8)).as_str(), "recall@8");
        assert_eq!(MetricKey::with_depth("ndcg_at_k", Some(10)).as_str(), "ndcg@10");
        assert_eq!(MetricKey::with_depth("recall@5", Some(8)).as_str(), "recall@5");
    }

    #[test]
    fn faults_are_lower_is_better_unless_negated() {
        let direction = |name| Metric::quality(MetricKey::new(name)).direction;
        let lower = "Hallucination toxicity_score harmfulness error_rate WER miss_rate@5 \
            incorrect no_answer_error noise_sensitivity";
        for name in lower.split(' ') {
            assert_eq!(direction(name), Direction::Lower, "{name}");
        }
        let higher = "faithfulness harmlessness no_hallucination error_free noise_robustness \
            toxicity_pass error_handling lossless mission";
        for name in higher.split(' ') {
            assert_eq!(direction(name), Direction::Higher, "{name}");
        }
    }
}
