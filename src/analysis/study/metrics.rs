//! Which metrics a suite shows, in what order, and how their figures are written.

use indexmap::IndexMap;

use super::{MetricId, Suite, SuiteMetric};
use crate::config::Config;
use crate::model::catalogue::headline;
use crate::model::{
    Direction, Metric, MetricKey, MetricKind, Problem, Problems, Run, Value, Warning,
};
use crate::stats;
use crate::text::number::Format;
use crate::text::words::list;

/// From this many questions, a third decimal means something.
const MANY_QUESTIONS: usize = 50;

fn unknown<'a>(
    names: impl IntoIterator<Item = &'a String>,
    runs: &[Run],
) -> impl Iterator<Item = &'a String> {
    names.into_iter().filter(|name| {
        let key = MetricKey::new(name);
        !runs.is_empty() && runs.iter().all(|run| run.metric(&key).is_none())
    })
}

/// Each metric that was asked for must be in some run.
pub fn check_names(runs: &[Run], config: &Config) -> Result<(), Problems> {
    let known = || runs.iter().flat_map(|run| &run.metrics).map(|metric| metric.key.as_str());
    let unknown = unknown(&config.metrics, runs);
    let problems: Vec<Problem> =
        unknown.map(|name| Problem::unknown("metric", name, known())).collect();
    if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
}

/// A metric that has settings may just not be among the paths given, so this only warns.
pub fn unused_settings(runs: &[Run], config: &Config) -> Option<Warning> {
    let unused = list(unknown(config.metric.keys(), runs), 6);
    (!unused.is_empty()).then(|| {
        Warning::new(format!("report.toml has settings for a metric that no run has: {unused}."))
    })
}

/// The headline first, then the other quality metrics, then latency, tokens and cost, then the rest.
pub fn chosen(runs: &[Run], config: &Config) -> Vec<Metric> {
    let mut all: IndexMap<&MetricKey, &Metric> = IndexMap::new();
    for metric in runs.iter().flat_map(|run| &run.metrics) {
        let known = all.entry(&metric.key).or_insert(metric);
        if (metric.basis, metric.kind) < (known.basis, known.kind) {
            *known = metric;
        }
    }
    let asked = config.metrics.iter().map(|name| MetricKey::new(name));
    let configured = |metric| config.configured(metric);
    let mut metrics: Vec<Metric> =
        asked.filter_map(|key| all.shift_remove(&key)).map(configured).collect();
    if metrics.is_empty() {
        metrics = all.into_values().map(configured).collect();
        metrics.sort_by_key(|metric| metric.kind);
        if let Some(headline) = default_headline(&metrics, runs) {
            metrics[..=headline].rotate_right(1);
        }
    } else {
        metrics.extend(
            config.check.metrics().filter_map(|key| all.shift_remove(&key)).map(configured),
        );
        metrics[1..].sort_by_key(|metric| metric.kind);
    }
    metrics
}

/// A metric that no run, or just one of several, has a number for would make an empty headline, and
/// one whose direction is assumed could not say "better".
fn default_headline(metrics: &[Metric], runs: &[Run]) -> Option<usize> {
    // A tool lists the metrics that its user chose. A table has whatever a script worked out.
    let are_tables = runs.iter().all(Run::is_table);
    let preference = |metric: &Metric| {
        let scoring = runs.iter().filter(|run| has_number(run, &metric.key)).take(2).count();
        let is_sparse = || {
            runs.iter()
                .filter(|run| run.metric(&metric.key).is_some())
                .take(1)
                .any(|run| is_sparse(run, &metric.key))
        };
        (
            std::cmp::Reverse(scoring),
            metric.is_assumed(),
            is_sparse(),
            are_tables.then(|| (is_out_of_reach(metric, runs), headline::scope(&metric.key))),
            headline::rank(&metric.key),
        )
    };
    let quality = metrics.iter().enumerate().filter(|(_, metric)| metric.is_quality());
    quality.min_by_key(|(_, metric)| preference(metric)).map(|(index, _)| index)
}

/// Whether under a quarter of the answers have it, as with a check that few questions call for.
fn is_sparse(run: &Run, key: &MetricKey) -> bool {
    let answered = || run.attempts.iter().filter(|attempt| attempt.error.is_none());
    let scored = answered().filter(|attempt| {
        attempt
            .score(key)
            .is_some_and(|score| score.value != Value::Unscored || score.label().is_some())
    });
    scored.count() * 4 < answered().count()
}

/// Whether hardly any answer in any run gets above 0, as with an exact match of free text.
fn is_out_of_reach(metric: &Metric, runs: &[Run]) -> bool {
    let is_at_floor = |run: &Run| {
        let values =
            run.attempts.iter().filter_map(|attempt| attempt.score(&metric.key)?.value.scored());
        values.filter(|value| *value != 0.0).nth(run.attempts.len() / 50).is_none()
    };
    metric.direction == Direction::Higher && runs.iter().all(is_at_floor)
}

fn has_number(run: &Run, key: &MetricKey) -> bool {
    let mut scores = run.attempts.iter().filter_map(|attempt| attempt.score(key));
    run.metric(key).is_some()
        && (run.totals.is_some() || scores.any(|score| score.value.scored().is_some()))
}

/// The metric `id`, with a format and scale that suit its scores.
pub fn shown(metric: Metric, id: MetricId, suite: &Suite, config: &Config) -> SuiteMetric {
    let scores = || suite.runs.iter().map(|run| &run.scores[id]);
    let means = || scores().filter_map(|scores| scores.mean.value);
    let values = scores().flat_map(|scores| &scores.values).filter_map(|value| value.counted());
    let [low, high] = stats::range(values.chain(means())).unwrap_or([0.0, 1.0]);
    let fits = |&[from, to]: &[f64; 2]| metric.is_quality() && from <= low && high <= to + 1e-6;
    let scale = [[0.0, 1.0], [1.0, 5.0]].into_iter().find(fits).unwrap_or([low, high]);

    let largest = means().map(f64::abs).fold(0.0, f64::max);
    let is_fine = suite.is_totals_only() || suite.questions.len() >= MANY_QUESTIONS;
    let format = match metric.kind {
        _ if metric.is_in_milliseconds() => Format::Duration,
        MetricKind::Tokens => Format::Decimals(usize::from(largest < 10.0)),
        MetricKind::Cost if largest > 0.0 => {
            Format::Decimals((2.0 - largest.log10().floor()).clamp(2.0, 8.0) as usize)
        }
        _ if largest >= 1000.0 => Format::Decimals(0),
        _ if largest >= 10.0 => Format::Decimals(1),
        _ => Format::Decimals(if is_fine && scale[1] <= 1.0 { 3 } else { 2 }),
    };
    let is_ruled = || config.check.metrics().any(|key| key == metric.key);
    let is_judged = !metric.is_other() || is_asked_for(&metric, config) || is_ruled();
    SuiteMetric { metric, format, scale, is_judged }
}

/// Latency, tokens and cost lead only when asked to.
pub fn headline(suite: &Suite, config: &Config) -> Option<MetricId> {
    let first = &suite.metrics.first()?.metric;
    let mut means = suite.setups.iter().map(|setup| setup.scores[MetricId::HEADLINE].mean.value);
    let can_lead = first.is_quality() || is_asked_for(first, config);
    (can_lead && means.any(|mean| mean.is_some())).then_some(MetricId::HEADLINE)
}

fn is_asked_for(metric: &Metric, config: &Config) -> bool {
    config.metrics.iter().any(|name| MetricKey::new(name) == metric.key)
}
