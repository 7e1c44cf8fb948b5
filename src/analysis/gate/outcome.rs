//! What the gate found, as values. `wording` puts them into words.

use serde::Serialize;

use crate::analysis::QuestionId;
use crate::analysis::plan::gate::{Matchup, Omission};
use crate::config::gate::RuleKind;
use crate::model::{Direction, MetricKey, Text};
use crate::text::number::Format;

#[derive(Debug)]
pub struct Ruling<'a> {
    pub matchup: Matchup<'a>,
    /// Failures first.
    pub checks: Vec<Check>,
    /// Why a pass may mean less than it seems to, each with the label that it is about.
    pub(super) cautions: Vec<(Option<String>, Caution)>,
    /// The comparisons' own sentences on slices that gained.
    pub notes: Vec<String>,
}

impl Ruling<'_> {
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.passed())
    }

    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// The scores of a broken evaluation prove little, so they do not make the cause a worse system.
    /// But where refusals alone took the scores away, the evaluation did its job.
    pub fn cause(&self) -> Option<Cause> {
        let fails =
            |is_it: fn(&Finding) -> bool| self.failures().any(|check| is_it(&check.finding));
        if fails(|found| matches!(found, Finding::Refusals(_)))
            && !fails(|found| matches!(found, Finding::Lost(..)))
        {
            return Some(Cause::Worse);
        }
        self.checks.iter().filter_map(|check| check.failure).max()
    }

    pub(super) fn warn(&mut self, label: Option<&str>, caution: Caution) {
        self.cautions.push((label.map(str::to_owned), caution));
    }

    pub(super) fn add(&mut self, label: Option<&str>, check: Check) {
        self.checks.push(Check { label: label.map(str::to_owned), ..check });
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// The system fell short.
    Worse,
    /// The evaluation did not yield the evidence.
    Broken,
}

#[derive(Debug)]
pub struct Check {
    /// Set where the runs of two files are judged label against label.
    pub label: Option<String>,
    pub requirement: Requirement,
    pub finding: Finding,
    pub failure: Option<Cause>,
    /// The questions that did most to fail it, worst first.
    pub costliest: Vec<Cost>,
}

impl Check {
    pub(super) fn passing(requirement: Requirement, finding: Finding) -> Self {
        Self { label: None, requirement, finding, failure: None, costliest: Vec::new() }
    }

    pub(super) fn broken(requirement: Requirement, finding: Finding) -> Self {
        Self { failure: Some(Cause::Broken), ..Self::passing(requirement, finding) }
    }

    pub(super) fn failing_if(
        self,
        fails: bool,
        cause: Cause,
        costliest: impl FnOnce() -> Vec<Cost>,
    ) -> Self {
        if fails { Self { failure: Some(cause), costliest: costliest(), ..self } } else { self }
    }

    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    pub fn metric(&self) -> Option<&MetricKey> {
        match &self.requirement {
            Requirement::Rule { subject, .. } => Some(&subject.metric),
            Requirement::NotWorse(metric) => Some(metric),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    Rule {
        kind: RuleKind,
        subject: Subject,
        limit: f64,
    },
    NotWorse(MetricKey),
    NoMore(Lapse),
    /// On these metrics; with none, at all.
    Comparable(Vec<MetricKey>),
    /// At most this share of the evidence may be missing.
    Complete(f64),
}

/// The figure that a rule is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub metric: MetricKey,
    /// As it is written between the brackets.
    pub selector: Option<String>,
    pub percentile: Option<u8>,
}

/// A figure of the baseline and of the candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    pub values: [f64; 2],
    pub delta: f64,
    /// The questions that it is taken over; 0 for totals.
    pub paired: usize,
    pub format: Format,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Level {
        value: f64,
        scored: usize,
        total: usize,
        format: Format,
    },
    Moved(Shift),
    /// With the word for the verdict, and the corrected p where something moved.
    Judged {
        shift: Shift,
        verdict: &'static str,
        p: Option<f64>,
    },
    /// With the largest loss that is not ruled out, and the questions that could hide more.
    Bounded {
        shift: Shift,
        worst_loss: Option<f64>,
        lost: usize,
    },
    /// Against the runs before it, in the history's own words.
    InHistory {
        values: [f64; 2],
        sentence: String,
    },
    /// Counts of attempts. A question that was not asked counts as one without a score.
    Each {
        total: usize,
        low: usize,
        failed: usize,
        unscored: usize,
    },
    Refusals(Refusals),
    Lost(MetricKey, Shortfall),
    NoScores,
    NothingPaired,
    MostlyMissing {
        missing: usize,
        total: usize,
    },
    /// The comparison's own sentence.
    Obstacle(String),
    Excused(MetricKey, Excuse),
    OtherQuestions,
    /// No run of the base branch has the candidate's questions.
    Unmatched,
}

/// What only the candidate's file has, and gains by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excuse {
    Direction,
    /// Scores outside this scale, which holds all the baseline's.
    Scale([f64; 2]),
    Clusters,
}

/// The two ways to be wrong about declining.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lapse {
    Declining,
    Answering,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refusals {
    pub lapse: Lapse,
    /// How often the baseline and the candidate lapsed; with several attempts, in part.
    pub lapses: [f64; 2],
    /// Those that both attempted, and on which they could lapse so.
    pub questions: usize,
    pub p: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Failed,
    Unscored,
    Absent,
    /// Its expected sources changed, or it is newly marked as one to decline.
    Relabelled,
    /// This is no loss of evidence but an outcome, which `refusals` judges.
    Declined,
    /// It has a score, but from a part of its attempts.
    Attempts,
}

impl Gap {
    pub const LOSSES: [Self; 4] = [Self::Failed, Self::Unscored, Self::Absent, Self::Relabelled];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shortfall {
    /// The questions that the baseline scored.
    pub wanted: usize,
    /// Those of them that cannot be compared.
    pub questions: Vec<(QuestionId, Gap)>,
    /// On the rest, how many questions' worth of attempts it lost beyond what the baseline did.
    pub attempts: f64,
    /// Of the attempts that were due there: those without an outcome, and all.
    pub lost_of_due: [usize; 2],
    /// Where it lost them, with the share.
    pub thinned: Vec<(QuestionId, f64)>,
}

#[derive(Debug)]
pub struct Cost {
    pub id: Option<Text>,
    pub title: Text,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Moved([f64; 2], Format),
    Scored(f64, Format),
    Lost(Gap),
    /// Although it should have been declined.
    Answered,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Caution {
    Omitted(Omission),
    NoBaseline,
    Blind(Blindness),
    /// A limit that every figure on the metric's scale meets.
    Toothless {
        metric: MetricKey,
        limit: f64,
        scale: [f64; 2],
    },
    /// A clear loss of quality that no rule covers.
    Unruled(MetricKey, Shift),
    /// A clear rise in latency, tokens or cost.
    Dearer(MetricKey, Shift),
    /// A clear move in the direction that is only assumed to be good.
    AssumedGain(MetricKey, Shift, Direction),
    /// It hides no clear loss, as far as can be told.
    Excused(MetricKey, Excuse),
    /// A fall that passes, though it is large or only noise between runs explains it.
    Unproven(MetricKey, Shift, Allowance),
    /// This side's repeats have means so far apart that their average says little.
    Unsteady {
        metric: MetricKey,
        side: String,
        band: [f64; 2],
        format: Format,
    },
    /// The baseline has no score for this many of the questions that it was asked.
    ThinBaseline {
        metric: MetricKey,
        unscored: usize,
        total: usize,
    },
    /// Only the baseline says who judged it.
    UnsavedJudge,
    /// Worse, but that could be chance among this many metrics beside the headline.
    OneOfMany(MetricKey, usize),
    /// It would be worse but for the correction over this many candidates.
    Crowded(MetricKey, usize),
    /// The site holds the verdict back, since it corrects for this many candidates.
    SiteUnsure(MetricKey, usize),
    UnruledObstacle(Vec<MetricKey>),
    Refusals(Refusals),
    Declined(usize),
    /// Too few earlier runs for a prediction, so the paired test was used.
    FewRuns(usize),
    /// A step for the worse among the last runs, in words, that no later step has undone.
    LastingFall(MetricKey, String),
    /// Within the limit.
    Lost(MetricKey, Shortfall),
    /// The most attempts at one question in one run, of the baseline and of the candidate.
    FewerAttempts([usize; 2]),
    OtherReferences(usize),
    FailedInRule {
        subject: Subject,
        failed: usize,
        total: usize,
    },
    FewInRule {
        subject: Subject,
        scored: usize,
        total: usize,
    },
    /// This many questions are selected by one side's rows, but not by the rule.
    LeftRule(Subject, usize),
    /// A sentence of the comparison, the pairing or the audit of the judge.
    Caveat(String),
}

/// Why a fall is no clear loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    Chance,
    /// The baseline's repeats, or the earlier runs of a history, differ by as much.
    NoisyRuns,
}

/// Why the gate could not have caught a regression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blindness {
    TotalsOnly,
    Identical,
    /// This many questions, or clusters of them.
    TooFew {
        units: usize,
        unit: &'static str,
        fewest: usize,
    },
}
