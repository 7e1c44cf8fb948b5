//! `[check]`: the rules of the gate.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::MetricKey;

/// The rules of `report check`. A key is a metric, which may name a group, as in `recall@5[indirect]`,
/// or every group, as in `recall@5[*]`. With no rules, any quality metric that got worse fails.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gate {
    /// The run or setup to judge. The default is the newest.
    pub candidate: Option<String>,
    /// The lowest mean that passes, by key.
    pub min: IndexMap<String, f64>,
    /// The highest mean that passes, by key.
    pub max: IndexMap<String, f64>,
    /// The most that a mean may get worse by, by key.
    pub max_drop: IndexMap<String, f64>,
    /// The least that a mean must get better by, by key. 0 asks for a gain of any size.
    pub require_gain: IndexMap<String, f64>,
    /// The share of the baseline's scored questions that the candidate may lack. The default is 0.05.
    pub max_missing: Option<f64>,
}

impl Gate {
    /// The metrics that the rules may mean. Brackets can also be part of a metric's own name.
    pub fn metrics(&self) -> impl Iterator<Item = MetricKey> {
        let rules = [&self.min, &self.max, &self.max_drop, &self.require_gain];
        let keys = rules.into_iter().flat_map(IndexMap::keys);
        keys.flat_map(|key| readings(key)).map(|(metric, _)| metric)
    }
}

/// The ways to read a rule's key as a metric and a group: with no group first.
pub fn readings(key: &str) -> impl Iterator<Item = (MetricKey, Option<&str>)> {
    let open = key.trim_end().strip_suffix(']').unwrap_or_default();
    let with_group = open
        .match_indices('[')
        .map(move |(at, _)| (MetricKey::new(&open[..at]), Some(open[at + 1..].trim())));
    let whole = (!open.ends_with("[*")).then(|| (MetricKey::new(key), None));
    whole.into_iter().chain(with_group)
}
