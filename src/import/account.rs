//! What each column was taken for, and why: for `report explain`, and for the remarks on a run.

use std::ops::Range;

use super::aliases::{Role, is_among};
use super::table::folded;
use crate::model::{MetricKey, Run, Text};
use crate::text::words::list;

const LISTED: usize = 30;

/// Of one set of rows.
#[derive(Debug)]
pub struct Account {
    /// The key or sheet that holds the rows.
    pub rows: String,
    /// Which of the file's runs they made.
    pub runs: Range<usize>,
    pub columns: Vec<Taken>,
    /// The metrics' columns that hold true and false.
    pub(super) flags: Vec<String>,
    /// The metrics that only seem to tell how things stood.
    pub(super) circumstances: Vec<MetricKey>,
    /// The columns of times that name no unit, with their metrics.
    pub(super) unitless: Vec<(String, MetricKey)>,
    /// The other columns that could be the id, each with its value in every attempt of those runs.
    pub(super) spare_ids: Vec<(String, Vec<Option<Text>>)>,
}

#[derive(Debug, PartialEq)]
pub struct Taken {
    pub column: String,
    pub usage: Use,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Use {
    Role(Role),
    Metric(MetricKey),
    /// The judge's reason for this metric.
    Reason(MetricKey),
    /// It says which rows the judge or the system failed on.
    Failures,
    Setting,
    Field,
    Date,
    Unread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Config,
    Name,
    NameAndValues,
    Values,
    /// The key that it is under, such as `scores` or `inputs`.
    Holder,
    /// It is the first text in each row.
    Place,
    BesideAnswer,
    /// It is one of a pair, as `expected_intent` and `predicted_intent` are.
    Twin,
    AmongScores,
    /// By its name or place it only tells how things stood, and no run differs in it.
    Circumstance,
    /// It rises and falls with the other scores.
    SumsUp,
    /// It is named for a fault, but is high where the good scores are.
    Contrary,
    /// It has a score's name, but may be the search's own.
    Doubted,
    /// It has a score's name, but may be what the system said or should have said.
    Output,
    /// Its name says that something is there, but not whether that is good.
    Describes,
    /// The same questions recur under each of its values.
    Recurs,
    TellsApart,
    /// It has one value in each run.
    Constant,
    /// Each question has the same value in every run.
    SameInEveryRun,
    /// Its values recur in other runs, and those of the likelier id do not.
    Pairs,
    NewInEveryRun,
    Empty,
    Nothing,
}

impl Why {
    /// Whether the direction that the name gives is only assumed.
    pub fn is_doubt(self) -> bool {
        matches!(self, Self::Contrary | Self::Doubted | Self::Output | Self::Describes)
    }
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Expected | Self::Gold => "expected sources",
            Self::Retrieved => "retrieved sources",
            _ => self.setting(&Default::default()).0,
        }
    }
}

/// Whether the column is called as its role is, or nearly: `question`, `expected_answer`.
fn is_own_name(taken: &Taken) -> bool {
    let plain = "question query userinput answer response generatedanswer reference groundtruth \
        expectedanswer referenceanswer";
    is_among(&folded(&taken.column), plain)
}

impl Account {
    /// Opens the remarks of its runs, among all those of the file.
    pub fn add_remarks(&self, runs: &mut [Run]) {
        let runs = &mut runs[self.runs.clone()];
        let remark = self.remark(runs);
        for run in runs {
            run.remarks.splice(..0, remark.clone());
        }
    }

    fn remark(&self, runs: &[Run]) -> Option<String> {
        let quoted = |taken: &Taken| format!("“{}”", taken.column);
        let those = |test: &dyn Fn(&Taken) -> bool| {
            list(self.columns.iter().filter(|taken| test(taken)).map(quoted), LISTED)
        };
        let metric = |taken: &Taken| {
            if let Use::Metric(key) = &taken.usage {
                runs.iter().find_map(|run| run.metric(key))
            } else {
                None
            }
        };
        let roles = Role::all().filter_map(|role| {
            let columns = those(&|taken| taken.usage == Use::Role(role));
            (!columns.is_empty()).then(|| format!("{} from {columns}", role.noun()))
        });
        let sentences = [
            ("Read", list(roles, LISTED)),
            (
                "Scores:",
                those(&|taken| {
                    matches!(taken.usage, Use::Metric(_))
                        && metric(taken).is_none_or(|metric| metric.is_quality())
                }),
            ),
            (
                "Shown, but not judged:",
                those(&|taken| metric(taken).is_some_and(|metric| metric.is_other())),
            ),
            ("Fields:", those(&|taken| taken.usage == Use::Field)),
        ];
        let doubts = [
            (
                "Taken for settings, since they do not vary within a run:",
                those(&|taken| taken.why == Why::Constant),
            ),
            ("Left unread:", those(&|taken| taken.usage == Use::Unread && taken.why != Why::Empty)),
        ];
        let remark = |sentences: &[(&str, String)]| {
            let sentences = sentences.iter().filter(|(_, list)| !list.is_empty());
            Vec::from_iter(sentences.map(|(opening, list)| format!("{opening} {list}."))).join(" ")
        };
        let is_plain = |taken: &Taken| match taken.usage {
            Use::Role(Role::Question | Role::Answer | Role::Reference) => {
                taken.why == Why::Config || (taken.why == Why::Name && is_own_name(taken))
            }
            Use::Metric(_) => {
                metric(taken).is_none_or(|metric| !metric.is_assumed() && !metric.is_other())
            }
            _ => matches!(taken.why, Why::Name | Why::Config | Why::Empty),
        };
        // Where every column is just what its name says, there is nothing to tell.
        if self.columns.iter().all(is_plain) {
            return None;
        }
        let remarks = [remark(&sentences), remark(&doubts)];
        Some(remarks.join(" ").trim().to_owned())
    }
}
