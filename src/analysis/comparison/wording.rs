//! The words for verdicts, obstacles and caveats. Every page and export takes them from here.

use std::fmt;

use super::caveat::is_small_bootstrap;
use super::coverage::{Coverage, FailedAttempts, Gap};
use super::guard::{Obstacle, Unlike};
use super::{Caveat, Comparison, Verdict, alerts};
use crate::analysis::Suite;
use crate::analysis::study::fields::SliceId;
use crate::config::Config;
use crate::model::metric::Basis;
use crate::model::{Direction, Field, Metric, Warning};
use crate::stats::bootstrap;
use crate::text::number::count;
use crate::text::words::{counted, list, shortened};

/// The words for a gain and a loss on one metric, in that order. Where its direction is only
/// assumed, they say which way it went and pass no judgement.
#[derive(Clone, Copy)]
pub struct Ways {
    /// "It is … than the baseline."
    pub adjective: [&'static str; 2],
    /// "Three questions …"
    pub verb: [&'static str; 2],
    /// "It is the … of five setups", at the top and at the bottom.
    pub superlative: [&'static str; 2],
    /// A move the wrong way.
    pub loss: &'static str,
    label: [&'static str; 2],
    pub(super) no_loss: &'static str,
}

impl Ways {
    const KNOWN: Self = Self {
        adjective: ["better", "worse"],
        verb: ["improved", "got worse"],
        superlative: ["best", "worst"],
        loss: "loss",
        label: ["Better", "Worse"],
        no_loss: "No worse",
    };
    const ASSUMED_HIGHER: Self = Self {
        adjective: ["higher", "lower"],
        verb: ["rose", "fell"],
        superlative: ["highest", "lowest"],
        loss: "fall",
        label: ["Rose", "Fell"],
        no_loss: "No lower",
    };
    const ASSUMED_LOWER: Self = Self {
        adjective: ["lower", "higher"],
        verb: ["fell", "rose"],
        superlative: ["lowest", "highest"],
        loss: "rise",
        label: ["Fell", "Rose"],
        no_loss: "No higher",
    };

    pub fn of(metric: &Metric) -> Self {
        match (metric.basis, metric.direction) {
            (Basis::Assumed, Direction::Higher) => Self::ASSUMED_HIGHER,
            (Basis::Assumed, Direction::Lower) => Self::ASSUMED_LOWER,
            _ => Self::KNOWN,
        }
    }

    pub fn adjective_for(self, verdict: Verdict) -> &'static str {
        self.adjective[usize::from(verdict == Verdict::Worse)]
    }

    pub fn label(self, verdict: Verdict) -> &'static str {
        match verdict {
            Verdict::Better => self.label[0],
            Verdict::Worse => self.label[1],
            Verdict::Unclear => "Can't tell",
            Verdict::Identical => "Identical",
            Verdict::Incomparable => "Not comparable",
        }
    }
}

/// " where lang is “de”", with its leading space. Empty for all the questions.
pub fn in_slice(suite: &Suite, slice: Option<SliceId>) -> String {
    let Some(slice) = slice else { return String::new() };
    let value = shortened(&suite.slice(slice).value, 60);
    match &*suite.fields[slice.field].name {
        Field::GROUP => format!(" in the group “{value}”"),
        field => format!(" where {} is “{value}”", shortened(field, 60)),
    }
}

impl Obstacle {
    pub fn sentence(&self, suite: &Suite) -> String {
        let differ = |what: &str, [before, after]: &[Vec<String>; 2]| {
            let shown = |values: &[String]| match values {
                [] => "not saved".to_owned(),
                _ => list(values.iter().map(|value| shortened(value, 40)), 2),
            };
            let (after, before) = (shown(after), shown(before));
            format!("They differ in {what} ({after} against {before}), which must match.")
        };
        match self {
            Self::NoScores(setup) => {
                format!("{} has no scores on this metric.", suite.setups[*setup].label)
            }
            Self::AllFailed(setup) => {
                format!("{} failed on every question.", suite.setups[*setup].label)
            }
            Self::Tools(tools) => format!("Different tools measured it ({}).", list(tools, 3)),
            Self::Directions => {
                "Their files disagree on whether higher or lower is better.".to_owned()
            }
            Self::Setting { key, values } => differ(key, values),
            Self::Judges(judges) => differ("the judge", judges),
            Self::Scales => {
                "One side scores from 0 to 1, and the other seems to from 0 to 100.".to_owned()
            }
            Self::Relabelled => {
                "No question was scored by both against the same expected sources.".to_owned()
            }
            Self::NothingShared => "No question was scored by both.".to_owned(),
        }
    }
}

impl Unlike {
    pub fn sentence(&self, suite: &Suite) -> String {
        match self {
            Self::Incomparable(obstacle) => obstacle.sentence(suite),
            Self::OtherQuestions => "Their means do not cover the same questions.".to_owned(),
        }
    }
}

impl Caveat {
    /// Whether its sentence can be about several candidates at once.
    pub fn can_be_shared(&self) -> bool {
        matches!(self, Self::Declined(_) | Self::Gained(_))
    }

    /// `name` is the candidate's.
    pub fn sentence(&self, name: &str, comparison: &Comparison, suite: &Suite) -> String {
        let questions = |count: usize| counted(count, "question");
        match *self {
            Self::Flattered { plain_means: [before, after] } => {
                let format = suite.metrics[comparison.metric].format;
                format!(
                    "The move from {} to {} is no evidence of a gain: on the {} that both scored, the change is {}.",
                    format.value(before),
                    format.value(after),
                    questions(comparison.change.paired),
                    format.change(comparison.change.delta.unwrap_or(0.0))
                )
            }
            Self::LostScores(coverage) => {
                format!("{name} has no score for {}, which may flatter it.", coverage.loss())
            }
            Self::FailedAttempts(failed) => format!("{name} {failed}."),
            Self::Declined(declined) => format!(
                "{name} declined {} that the baseline scored, leaving nothing to judge.",
                questions(declined)
            ),
            Self::Gained(gained) => {
                format!("The change leaves out {} that only {name} scored.", questions(gained))
            }
            Self::UnequalTotals([before, after]) => format!(
                "The totals cover different numbers of questions: {} against the baseline's {}.",
                count(after),
                count(before)
            ),
            Self::MaybeClustered { field, clusters } => {
                let field = shortened(&suite.fields[field].name, 60);
                format!(
                    "If questions with the same {field} move together, they make only {} and this could be chance; --cluster {field} counts them so.",
                    counted(clusters, "cluster")
                )
            }
            Self::Unpaired(scores) => {
                format!("Leaves out {} that one side lacks.", counted(scores, "score"))
            }
            Self::Strays { count, question, scale: [bottom, top] } => format!(
                "Scores lie between {bottom} and {top}, but far outside that on {} (“{}”), which may be a slip and can sway the verdict.",
                questions(count),
                shortened(&suite.questions[question].title, 60)
            ),
            Self::SmallBootstrap => small_bootstrap(),
            Self::Overturned => alerts::caveat(comparison, suite),
        }
    }
}

pub fn bootstrap_warning(suites: &[Suite], config: &Config) -> Option<Warning> {
    let mut comparisons = suites.iter().flat_map(|suite| &suite.comparisons);
    let is_small = comparisons.any(|comparison| is_small_bootstrap(&comparison.change, config));
    is_small.then(|| Warning::new(small_bootstrap()))
}

fn small_bootstrap() -> String {
    let fewest = bootstrap::FEWEST_QUESTIONS;
    format!("With fewer than {fewest} questions the bootstrap finds differences too easily.")
}

/// To follow the candidate's name.
impl fmt::Display for FailedAttempts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (failed, attempts) = (count(self.failed), counted(self.attempts, "attempt"));
        write!(f, "failed in {failed} of {attempts}; its scores come from the others")
    }
}

impl Gap {
    pub fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Unscored => "unscored",
            Self::Absent => "absent",
            Self::Declined => "declined",
        }
    }
}

impl Coverage {
    /// "3 of the 12 questions that the baseline scored (2 failed and 1 absent)".
    pub fn loss(&self) -> String {
        let gaps = [
            (self.failed, Gap::Failed),
            (self.unscored, Gap::Unscored),
            (self.absent, Gap::Absent),
        ];
        let gaps = gaps.into_iter().filter(|&(number, _)| number > 0);
        let gaps = list(gaps.map(|(number, gap)| format!("{} {}", count(number), gap.word())), 3);
        let wanted = counted(self.wanted, "question");
        format!("{} of the {wanted} that the baseline scored ({gaps})", count(self.lost()))
    }
}
