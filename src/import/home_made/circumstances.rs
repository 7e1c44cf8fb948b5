//! Flags and numbers that only seem to tell how things stood, such as `has_table` or `repaired`.
//!
//! That is a guess, so it holds only while no run differs in them. No loss can hide behind it.

use foldhash::{HashMap, HashSet};

use super::entries::Entry;
use super::layout::Layout;
use super::measure::Measure;
use crate::config::Config;
use crate::import::Reading;
use crate::import::account::{Use, Why};
use crate::import::aliases::Role;
use crate::model::catalogue::{self, Sense};
use crate::model::{Attempt, MetricKey, MetricKind, Run, Text};

/// Beside known scores: what stands with the question, before the answer, and what is so named or in doubt.
pub fn columns<'a>(layout: &Layout<'a>) -> HashSet<&'a str> {
    let names = || layout.sheet.columns().map(|column| column.name);
    let places: HashMap<&str, usize> = names().zip(0..).collect();
    let is_sure = |score: &&Measure| {
        (score.sense == Sense::Good && !score.why.is_doubt())
            || (score.why == Why::Values && score.stated.is_some())
    };
    let Some(first_score) = layout.scores().find(is_sure) else { return HashSet::default() };
    let given = [Role::Question, Role::Reference, Role::Gold, Role::Expected, Role::Answer];
    let given = given.into_iter().filter_map(|role| Some(places[layout.roles.column(role)?.name]));
    // Keys that were sorted when they were saved have no telling order.
    let is_telling =
        |&place: &usize| place < places[first_score.column.name] && !names().is_sorted();
    let last_given = given.filter(is_telling).max();
    let seems_so = |score: &&Measure| {
        Some(places[score.column.name]) < last_given
            || is_named_so(score)
            || matches!(score.why, Why::Output | Why::Doubted)
    };
    layout.scores().filter(seems_so).map(|score| score.column.name).collect()
}

/// Whole numbers of some things, as under `repairs`, or a flag that is so named. What holds of
/// nearly every answer is more likely a check.
fn is_named_so(score: &Measure) -> bool {
    if score.numbers().next().is_some() {
        return score.why == Why::Nothing
            && score.numbers().all(|number| number.fract() == 0.0)
            && catalogue::words(&score.name)
                .iter()
                .any(|word| catalogue::is_plural(word) && !catalogue::sense(word).is_score());
    }
    let flags = || score.entries.iter().filter_map(Entry::flag);
    flags().filter(|(is, _)| *is).count() * 10 < flags().count() * 9
        && catalogue::names_circumstance(&score.name)
}

/// For readings that hold every run that is compared.
pub fn set_apart(readings: &mut [(&mut Reading, bool)], config: &Config) {
    let runs = || readings.iter().flat_map(|(reading, _)| &reading.runs);
    let accounts = readings.iter().flat_map(|(reading, _)| &reading.accounts);
    let mut keys: HashSet<MetricKey> =
        accounts.flat_map(|account| account.circumstances.iter().cloned()).collect();
    keys.retain(|key| {
        let mut values = runs().map(|run| values(run, key));
        let first = values.next();
        config.metric_settings(key).is_none()
            && !config.metrics.iter().any(|name| MetricKey::new(name) == *key)
            && runs().all(|run| run.metric(key).is_some_and(|metric| metric.is_assumed()))
            && values.all(|values| Some(values) == first)
    });
    for (reading, _) in readings {
        let metrics = reading.runs.iter_mut().flat_map(|run| &mut run.metrics);
        for metric in metrics.filter(|metric| keys.contains(&metric.key)) {
            metric.kind = MetricKind::Other;
        }
        for taken in reading.accounts.iter_mut().flat_map(|account| &mut account.columns) {
            if matches!(&taken.usage, Use::Metric(key) if keys.contains(key)) {
                taken.why = Why::Circumstance;
            }
        }
    }
}

/// Each attempt's question and value, in an order that does not depend on the rows'.
fn values(run: &Run, key: &MetricKey) -> Vec<(Option<Text>, Option<u64>)> {
    let value = |attempt: &Attempt| {
        let question = attempt.question.id.clone().or_else(|| attempt.question.text.clone());
        (question, attempt.score(key).and_then(|score| score.value.counted()).map(f64::to_bits))
    };
    let mut values = Vec::from_iter(run.attempts.iter().map(value));
    values.sort_unstable();
    values
}
