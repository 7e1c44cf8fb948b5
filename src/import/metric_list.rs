//! The metrics of a run, gathered while its rows are read.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::passes::Passes;
use super::scrub;
use crate::model::{Basis, Direction, Metric, MetricKey, MetricKind, Score, Value, catalogue};

/// Spells each saved name once, and keeps the metrics in the order first met.
#[derive(Debug, Default)]
pub struct MetricList {
    depth: Option<usize>,
    keys: HashMap<String, MetricKey>,
    metrics: IndexMap<MetricKey, Metric>,
    passes: HashMap<MetricKey, Passes>,
}

impl MetricList {
    /// For a run whose `recall@k` means this k.
    pub fn with_depth(depth: Option<usize>) -> Self {
        Self { depth, ..Self::default() }
    }

    /// The key of a metric of this kind, which is listed if it is new.
    pub fn key(&mut self, saved: &str, kind: MetricKind) -> MetricKey {
        if let Some(key) = self.known(saved) {
            return key;
        }
        let key = MetricKey::with_depth(&scrub::name(saved), self.depth);
        self.metrics.entry(key.clone()).or_insert_with(|| Metric::of_kind(key.clone(), kind));
        self.keys.insert(saved.to_owned(), key.clone());
        key
    }

    /// The key of a metric whose kind only its name can tell.
    pub fn named(&mut self, saved: &str) -> MetricKey {
        self.known(saved).unwrap_or_else(|| self.key(saved, catalogue::sense(saved).kind()))
    }

    /// The key of a name that was met before.
    pub fn known(&self, saved: &str) -> Option<MetricKey> {
        self.keys.get(saved).cloned()
    }

    pub fn quality(&mut self, saved: &str, value: Value) -> Score {
        Score::new(self.key(saved, MetricKind::Quality), value)
    }

    /// A score that its tool always means to be high, whatever it is called.
    pub fn higher(&mut self, saved: &str, value: Value) -> Score {
        let score = self.quality(saved, value);
        self.set_direction(&score.key, Direction::Higher);
        score
    }

    /// Latency in milliseconds, tokens or cost, if it was saved.
    pub fn resource(&mut self, name: &str, kind: MetricKind, amount: Option<f64>) -> Option<Score> {
        amount.map(|amount| Score::new(self.key(name, kind), Value::of(amount)))
    }

    /// Takes the file's word for which way is good.
    pub fn set_direction(&mut self, key: &MetricKey, direction: Direction) {
        if let Some(metric) = self.metrics.get_mut(key) {
            metric.set_direction(direction, Basis::File);
        }
    }

    /// Keeps the direction that the name gives, but only as a guess.
    pub fn doubt(&mut self, key: &MetricKey) {
        if let Some(metric) = self.metrics.get_mut(key) {
            metric.set_direction(metric.direction, Basis::Assumed);
        }
    }

    /// Notes whether a value passed, which shows the direction where the file declares none.
    pub fn add_pass(&mut self, key: &MetricKey, value: f64, passed: bool) {
        self.passes.entry(key.clone()).or_default().add(value, passed);
    }

    /// For [`crate::model::Run::metrics`]: quality first, then the resources.
    pub fn into_metrics(self) -> Vec<Metric> {
        let mut metrics: Vec<Metric> = self.metrics.into_values().collect();
        for metric in metrics.iter_mut().filter(|metric| metric.basis > Basis::File) {
            let is_amount = !metric.is_quality() && !metric.is_other();
            let shown = self.passes.get(&metric.key).and_then(Passes::direction);
            shown.filter(|_| !is_amount).inspect(|&shown| metric.set_direction(shown, Basis::File));
        }
        metrics.sort_by_key(|metric| metric.kind);
        metrics
    }
}
