//! A column that is a metric, with its cells as read.

use indexmap::IndexSet;

use super::entries::{Entry, LONGEST_LABEL};
use super::sheet::Column;
use super::{looks, resources};
use crate::import::account::Why;
use crate::import::aliases::is_among;
use crate::import::cell::verdict::Flag;
use crate::import::scrub;
use crate::model::catalogue::{Sense, words};
use crate::model::{Direction, MetricKey, MetricKind, Text};

pub struct Measure<'a> {
    pub column: Column<'a>,
    /// What the metric's key is made from.
    pub name: String,
    pub sense: Sense,
    pub kind: MetricKind,
    pub why: Why,
    /// The direction that the file itself shows.
    pub stated: Option<Direction>,
    /// What a saved number is multiplied by.
    pub scale: f64,
    pub entries: Vec<Entry>,
    pub reason: Option<Column<'a>>,
}

impl Measure<'_> {
    /// Scripts write -1 for a rating that the judge did not give.
    pub fn mark_placeholders(&mut self) {
        let numbers = || self.entries.iter().filter_map(Entry::number);
        let is_rating = numbers().all(|number| number == -1.0 || number >= 0.0)
            && numbers().any(|number| number > 1.0);
        if is_rating && self.sense == Sense::Good && !MetricKey::new(&self.name).has_word("reward")
        {
            let placeholders = self.entries.iter_mut().filter(|entry| entry.number() == Some(-1.0));
            placeholders.for_each(|entry| {
                *entry = Entry::Failure("Saved as -1, which is below the scale.".into())
            });
        }
    }

    /// Its key, quoted for report.toml.
    pub fn key_in_config(&self) -> toml::Value {
        MetricKey::new(&scrub::name(&self.name)).as_str().into()
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.entries.iter().filter_map(Entry::number)
    }

    pub fn counts_rows(&self) -> bool {
        let steps_up = |pair: &[Entry]| {
            pair[0].number().is_some_and(|number| pair[1].number() == Some(number + 1.0))
        };
        self.entries.len() > 5 && self.entries.windows(2).all(steps_up)
    }

    /// Whether it numbers the attempts from 1, each as often as the next. `repetition` may also be a fault.
    pub fn counts_attempts(&self) -> bool {
        let times = |attempt: f64| self.numbers().filter(|number| *number == attempt).count();
        let last = self.numbers().fold(1.0, f64::max);
        looks::is_attempt(&self.column)
            && words(&self.name).len() == 1
            && times(1.0) == times(last)
            && times(1.0) as f64 * last == self.entries.len() as f64
    }

    pub fn has_flag(&self, is: bool, kind: Flag) -> bool {
        self.entries.iter().any(|entry| entry.flag() == Some((is, kind)))
    }

    pub fn is_score(&self) -> bool {
        self.kind == MetricKind::Quality
    }

    /// Whether more than its holding numbers says that it is a score.
    pub fn is_known(&self) -> bool {
        self.is_score() && self.why != Why::Nothing
    }

    /// Whether it is a time that was taken for seconds only because nothing names its unit.
    pub fn lacks_unit(&self) -> bool {
        self.kind == MetricKind::Latency
            && self.scale == 1e3
            && !words(self.column.name).iter().any(|word| resources::unit(word).is_some())
            && self
                .column
                .sample()
                .all(|cell| cell.as_str().and_then(resources::with_unit).is_none())
    }

    pub fn is_pass_flag(&self) -> bool {
        is_among(&self.column.key().to_lowercase(), "passed pass passing success")
    }

    /// The words in the column that have no number.
    pub fn labels(&self) -> IndexSet<&Text> {
        self.entries.iter().filter_map(Entry::word).collect()
    }

    /// Whether those words are its verdicts, not slips among numbers or replies with no verdict.
    pub fn counts_labels(&self) -> bool {
        let count =
            |test: fn(&Entry) -> bool| self.entries.iter().filter(|entry| test(entry)).count();
        let words = count(|entry| entry.word().is_some());
        let are_replies = self
            .entries
            .iter()
            .filter_map(Entry::word)
            .all(|word| word.chars().nth(LONGEST_LABEL).is_some());
        words > count(|entry| entry.number().is_some())
            && !(are_replies && words * 4 <= count(|entry| entry.flag().is_some()))
    }

    /// The first row that has a word where numbers are due.
    pub fn first_slip(&self) -> Option<usize> {
        self.entries
            .iter()
            .position(|entry| entry.word().is_some())
            .filter(|_| !self.counts_labels())
    }
}
