//! Named scores: what they measure and which way is good.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MetricKey;
use super::catalogue::{self, Sense};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Higher is better.
    Higher,
    /// Lower is better.
    Lower,
}

impl Direction {
    pub fn word(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Higher => Self::Lower,
            Self::Lower => Self::Higher,
        }
    }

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
    /// A count, status flag, confidence or search score. It is shown apart, and never judged.
    Other,
}

impl Sense {
    /// The kind of a metric of this name.
    pub fn kind(self) -> MetricKind {
        match self {
            Self::Good | Self::Bad | Self::Either | Self::Unknown => MetricKind::Quality,
            Self::Latency => MetricKind::Latency,
            Self::Tokens => MetricKind::Tokens,
            Self::Cost => MetricKind::Cost,
            _ => MetricKind::Other,
        }
    }

    /// Which way is good, if the name tells.
    pub fn direction(self) -> Option<Direction> {
        match self {
            Self::Good => Some(Direction::Higher),
            Self::Bad | Self::Latency | Self::Tokens | Self::Cost => Some(Direction::Lower),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Metric {
    pub key: MetricKey,
    /// For people: "Context recall", "nDCG@10".
    pub label: String,
    pub direction: Direction,
    pub basis: Basis,
    pub kind: MetricKind,
    /// We worked it out from rankings and judgments; the file did not save it.
    pub computed: bool,
}

/// Where a metric's direction came from, the strongest evidence first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// `report.toml`.
    Config,
    /// The file says so, or the tool that wrote it always means it.
    File,
    /// The catalogue of names.
    Name,
    /// A guess: lower where the name mentions a fault, and otherwise higher.
    Assumed,
}

impl Metric {
    /// With the kind and direction that the catalogue gives its name.
    #[cfg(test)]
    pub fn named(key: MetricKey) -> Self {
        let kind = catalogue::sense(key.as_str()).kind();
        Self::of_kind(key, kind)
    }

    /// Known to be a score, whatever its name. The catalogue gives its direction.
    pub fn quality(key: MetricKey) -> Self {
        Self::of_kind(key, MetricKind::Quality)
    }

    pub fn of_kind(key: MetricKey, kind: MetricKind) -> Self {
        let known = match kind {
            MetricKind::Quality => Some(catalogue::sense(key.as_str()))
                .filter(|sense| sense.is_score())
                .and_then(Sense::direction),
            MetricKind::Other => None,
            _ => Some(Direction::Lower),
        };
        let label = label(&key);
        let label = match label.strip_suffix(" ms").filter(|_| kind == MetricKind::Latency) {
            Some("Answer") => "Answer time".to_owned(),
            Some(name) => name.to_owned(),
            None => label,
        };
        let is_in_doubt = kind == MetricKind::Quality && catalogue::is_doubtful_fault(&key);
        let basis = if known.is_some() && !is_in_doubt { Basis::Name } else { Basis::Assumed };
        let direction = known.unwrap_or(Direction::Higher);
        Self { key, label, direction, basis, kind, computed: false }
    }

    /// Takes the word of the file or of `report.toml`. What has a good direction can be judged.
    pub fn set_direction(&mut self, direction: Direction, basis: Basis) {
        (self.direction, self.basis) = (direction, basis);
        if self.is_other() {
            self.kind = MetricKind::Quality;
        }
    }

    /// Whether it is judged by a direction that is only a guess.
    pub fn is_assumed(&self) -> bool {
        self.basis == Basis::Assumed && !self.is_other()
    }

    pub fn is_other(&self) -> bool {
        self.kind == MetricKind::Other
    }

    /// Which way is good, where a reader could assume the other or that there is one.
    pub fn direction_note(&self) -> Option<&'static str> {
        match self.direction {
            _ if self.is_other() => Some("not judged"),
            Direction::Higher if self.is_assumed() => Some("higher is assumed to be better"),
            Direction::Lower if self.is_assumed() => Some("lower is assumed to be better"),
            Direction::Lower => Some("lower is better"),
            Direction::Higher => catalogue::mentions_fault(&self.key).then_some("higher is better"),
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
