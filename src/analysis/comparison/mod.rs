//! One setup against another on one metric.

use schemars::JsonSchema;
use serde::Serialize;

use super::Suite;
use crate::config::Config;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Unclear,
    Identical,
    Incomparable,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Better => "Better",
            Self::Worse => "Worse",
            Self::Unclear => "Can't tell",
            Self::Identical => "Identical",
            Self::Incomparable => "Not comparable",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// The suite's baseline, except where runs with totals only are matched label against label.
    pub baseline: usize,
    pub candidate: usize,
    pub metric: usize,
    pub change: Change,
    pub p_adjusted: Option<f64>,
    pub verdict: Verdict,
    /// One plain sentence.
    pub reason: String,
    /// Sentences that must be shown beside the verdict, such as that the candidate lost coverage.
    pub caveats: Vec<String>,
    /// For each group. Exploratory: no verdict is made from these.
    pub groups: Vec<Change>,
}

/// The difference over the questions that both sides scored.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub paired: usize,
    /// The baseline's and the candidate's mean over the paired questions.
    pub means: Option<[f64; 2]>,
    /// Candidate minus baseline.
    pub delta: Option<f64>,
    /// 95%.
    pub interval: Option<[f64; 2]>,
    pub p: Option<f64>,
    /// Moves in the metric's good direction.
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
}

/// A question that both sides scored.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub question: usize,
    pub before: f64,
    pub after: f64,
    /// Positive in the metric's good direction, and exactly 0 for a tie.
    pub gain: f64,
}

/// The questions that a comparison of two setups rests on, in suite order.
pub fn pairs(_suite: &Suite, _baseline: usize, _candidate: usize, _metric: usize) -> Vec<Pair> {
    Vec::new()
}

/// What a reviewer should hear first.
#[derive(Clone, Debug, Default)]
pub struct Headline {
    /// The verdict as a short sentence, without a full stop.
    pub title: String,
    /// Who leads, by how much, and what else moved or casts doubt. A sentence each.
    pub details: Vec<String>,
    /// The candidate that the title or the first detail is about.
    pub candidate: Option<usize>,
}

/// The headline of a whole suite.
pub fn headline(_suite: &Suite, _config: &Config) -> Headline {
    Headline::default()
}

/// The headline of one candidate against its baseline.
pub fn headline_of(_suite: &Suite, _candidate: usize, _config: &Config) -> Headline {
    Headline::default()
}
