//! From a measure's entries to each attempt's score.

use foldhash::HashSet;

use super::entries::Entry;
use super::evidence;
use super::layout::Layout;
use super::measure::Measure;
use super::status::{Fault, Marker};
use crate::import::MetricList;
use crate::import::failure;
use crate::model::{Attempt, Evidence, MetricKey, Score, Text, Value};

/// A measure with the columns that can void it.
pub struct Scorer<'a> {
    pub measure: &'a Measure<'a>,
    markers: Vec<usize>,
    pub counts_labels: bool,
    /// What the script wrote wherever the judge gave no score.
    pub placeholder: Option<f64>,
}

impl<'a> Scorer<'a> {
    pub fn new(measure: &'a Measure<'a>, markers: &[Marker]) -> Self {
        let subject = evidence::subject(measure.column.name);
        let concerns = |&place: &usize| {
            markers[place].concerns(&subject) && markers[place].column.name != measure.column.name
        };
        let own: Vec<usize> = (0..markers.len()).filter(concerns).collect();
        let failing =
            own.iter().map(|&place| &markers[place]).filter(|marker| marker.tells_failures());
        let faults = failing.flat_map(|marker| marker.faults(measure.entries.len()));
        let unjudged = faults.filter(|(_, fault)| *fault == Fault::Scoring).map(|(row, _)| *row);
        let placeholder = placeholder(measure, &unjudged.collect());
        Self { measure, markers: own, counts_labels: measure.counts_labels(), placeholder }
    }

    pub fn key(&self, metrics: &mut MetricList) -> MetricKey {
        let key = metrics.key(&self.measure.name, self.measure.kind);
        if self.measure.why.is_doubt() {
            metrics.doubt(&key);
        }
        self.measure.stated.inspect(|&direction| metrics.set_direction(&key, direction));
        key
    }

    fn score(
        &self,
        key: MetricKey,
        row: usize,
        system_failed: bool,
        faults: &[Option<(Fault, Text)>],
    ) -> Score {
        let measure = self.measure;
        let mut reason = measure.reason.and_then(|column| column.cell(row).text());
        let (value, label) = match &measure.entries[row] {
            Entry::Missing => (Value::Unscored, None),
            Entry::Number(number) => (Value::of(scaled(*number, measure.scale)), None),
            // A mean of the passes and fails alone would leave out the verdicts between them.
            Entry::Flag(flag, _, word) if self.counts_labels => {
                (Value::Unscored, word.clone().or_else(|| Some(flag.to_string().into())))
            }
            Entry::Flag(flag, _, word) => (Value::Scored(f64::from(*flag)), word.clone()),
            Entry::Word(_)
                if measure.reason.is_some_and(|column| column.name == measure.column.name) =>
            {
                (Value::Unscored, None)
            }
            Entry::Word(word) | Entry::Valued(word) => (Value::Unscored, Some(word.clone())),
            Entry::Failure(word) => {
                reason = reason.or_else(|| Some(failure::brief(word)));
                (Value::Failed, None)
            }
        };
        if !measure.is_score() {
            return Score::new(key, value);
        }
        let mut faults = self.markers.iter().filter_map(|&place| faults[place].clone());
        let error = faults.find(|(fault, _)| *fault == Fault::Scoring).map(|(_, message)| message);
        let error = error.or_else(|| {
            reason.as_deref().filter(|text| failure::is_message(text)).map(failure::brief)
        });
        let (value, reason) = match value {
            _ if error.is_none() && !system_failed => (value, reason),
            Value::Scored(number) if error.is_some() && Some(number) == self.placeholder => {
                (Value::Failed, error)
            }
            Value::Scored(0.0) => (Value::Tainted(0.0), error.or(reason)),
            Value::Unscored if label.is_none() => (Value::Failed, error.or(reason)),
            _ => (value, reason.or(error)),
        };
        Score::new(key, value).with(Evidence { label, reason, ..Evidence::default() })
    }
}

/// The one round number, short of the best, that all the unjudged rows have. A 0 is one only among
/// ratings that start at 1. Elsewhere the file's own means count it, and so do ours.
fn placeholder(measure: &Measure, unjudged: &HashSet<usize>) -> Option<f64> {
    let mut numbers = unjudged.iter().filter_map(|&row| measure.entries[row].number());
    let judged = measure.entries.iter().enumerate().filter(|(row, _)| !unjudged.contains(row));
    let ratings = judged.filter_map(|(_, entry)| entry.number());
    numbers.next().filter(|&first| {
        (first * 2.0).fract() == 0.0
            && numbers.all(|number| number == first)
            && ratings.clone().any(|rating| rating > if first == 0.0 { 1.0 } else { first })
            && (first != 0.0 || ratings.clone().all(|rating| rating >= 1.0))
    })
}

/// So that 1.009 s is 1009 ms, and not 1008.9999999999999.
fn scaled(number: f64, scale: f64) -> f64 {
    let product = number * scale;
    let short = (product * 1e6).round() / 1e6;
    let is_noise = scale != 1.0 && (short - product).abs() <= product.abs() * f64::EPSILON;
    if is_noise { short } else { product }
}

/// Gives the attempt in `row` its scores, and the error that its status names.
pub fn add(attempt: &mut Attempt, row: usize, layout: &Layout, scorers: &[(MetricKey, &Scorer)]) {
    let faults: Vec<_> = layout.markers.iter().map(|marker| marker.fault(row)).collect();
    let broken = faults.iter().flatten().find(|(fault, _)| *fault == Fault::System);
    let is_answered = attempt.answer.is_some();
    let assertion = attempt.error.take_if(|error| failure::is_assertion(error, is_answered));
    attempt.error = attempt.error.take().or_else(|| broken.map(|(_, message)| message.clone()));
    let failed = attempt.error.is_some();
    attempt.scores = scorers
        .iter()
        .map(|(key, scorer)| scorer.score(key.clone(), row, failed, &faults))
        .collect();
    let zero = attempt.scores.iter_mut().find(|score| score.value == Value::Scored(0.0));
    if let Some((score, assertion)) = zero.zip(assertion) {
        score.evidence.get_or_insert_default().reason.get_or_insert(assertion);
    }
}
