//! What a home-made file says of the run as a whole: its name, date, settings and own summary.

use indexmap::IndexMap;
use jiff::Timestamp;

use crate::config::columns::Columns;
use crate::import::aliases::{self, Role};
use crate::import::audit::{self, Stated};
use crate::import::cell::Cell;
use crate::import::{date, settings};
use crate::model::catalogue::{self, Sense};
use crate::model::key::words;
use crate::model::{MetricKey, Run, Text};

const NAME_KEYS: [&str; 6] = ["run_name", "experiment_name", "name", "label", "experiment", "run"];
const DATE_KEYS: [&str; 9] = [
    "date",
    "timestamp",
    "generated_at",
    "created_at",
    "created",
    "started_at",
    "run_at",
    "run_date",
    "evaluated_at",
];
const CONFIG_KEYS: [&str; 6] =
    ["config", "configuration", "settings", "params", "parameters", "hyperparameters"];
const METADATA_KEYS: [&str; 3] = ["metadata", "meta", "info"];
const SUMMARY_KEYS: [&str; 11] = [
    "summary",
    "metrics",
    "aggregate",
    "aggregates",
    "aggregate_metrics",
    "average",
    "averages",
    "means",
    "overall",
    "scores",
    "totals",
];

/// The named values that stand outside the rows, innermost first.
#[derive(Default)]
pub struct About<'a> {
    values: Vec<(&'a str, &'a Cell)>,
    /// The columns that are settings though their names do not say so.
    settings: Vec<(&'a str, &'a Cell)>,
    /// The cells of a row of averages, by column.
    footer: Vec<(&'a str, &'a Cell)>,
}

impl<'a> About<'a> {
    pub fn around(objects: &[&'a Cell]) -> Self {
        let mut about = Self::default();
        // A file may have thousands of sets of rows, each with all the others around it.
        let is_kept = |(key, cell): &&(Text, Cell)| match cell {
            Cell::List(_) => false,
            Cell::Object(members) => {
                !members.iter().any(|(_, member)| member.items().len() > 1)
                    || [&CONFIG_KEYS[..], &METADATA_KEYS, &SUMMARY_KEYS]
                        .iter()
                        .any(|keys| is_among(key, keys))
            }
            _ => true,
        };
        for (key, cell) in objects.iter().flat_map(|object| object.fields()).filter(is_kept) {
            about.add(key, cell);
        }
        about
    }

    pub fn add(&mut self, key: &'a str, cell: &'a Cell) {
        self.values.push((key, cell));
        if is_among(key, &METADATA_KEYS) {
            self.values.extend(cell.fields().iter().map(|(key, cell)| (&**key, cell)));
        }
    }

    pub fn add_setting(&mut self, column: &'a str, cell: &'a Cell, columns: &Columns) {
        if describes_run(column, columns) {
            self.add(column, cell);
        } else if !is_date(column) {
            self.settings.push((column, cell));
        }
    }

    pub fn add_average(&mut self, column: &'a str, cell: &'a Cell) {
        self.footer.push((column, cell));
    }

    fn under(&self, keys: &'static [&str]) -> impl Iterator<Item = &'a Cell> {
        let mut found: Vec<_> = self.values.iter().filter(|(key, _)| is_among(key, keys)).collect();
        found.sort_by_cached_key(|(key, _)| keys.iter().position(|known| is_among(key, &[known])));
        found.into_iter().map(|(_, cell)| *cell)
    }

    pub fn name(&self) -> Option<String> {
        let mut names = self.under(&NAME_KEYS).filter_map(Cell::as_str);
        names.find(|name| name.contains(char::is_alphabetic)).map(str::to_owned)
    }

    pub fn date(&self) -> Option<Timestamp> {
        self.under(&DATE_KEYS)
            .find_map(|cell| date::of(&cell.to_json()).or_else(|| date::of_serial(cell.number()?)))
    }

    pub fn config(&self, columns: &Columns) -> IndexMap<String, String> {
        let mut config = IndexMap::new();
        for &(key, cell) in self.values.iter().filter(|(key, _)| !is_among(key, &NAME_KEYS)) {
            let top = key.split('.').next().filter(|top| is_among(top, &CONFIG_KEYS));
            match top {
                Some(top) if !cell.is_scalar() || top != key => {
                    settings::add(
                        &mut config,
                        key[top.len()..].trim_start_matches('.'),
                        &cell.to_json(),
                    );
                }
                _ if cell.is_scalar()
                    && (is_setting(key, columns) || catalogue::sense(key) == Sense::Setting) =>
                {
                    settings::add(&mut config, key, &cell.to_json());
                }
                _ => {}
            }
        }
        for (key, cell) in &self.settings {
            settings::add(&mut config, key, &cell.to_json());
        }
        for value in config.values_mut() {
            *value = Cell::from(value.as_str())
                .plain()
                .map_or_else(String::new, |plain| plain.to_string());
        }
        config
    }

    /// The means that the file gives for the run's metrics.
    pub fn stated(&self, run: &Run) -> Vec<Stated> {
        let summaries = self.under(&SUMMARY_KEYS).flat_map(Cell::fields);
        let named = summaries.map(|(name, cell)| (&**name, cell));
        let stated = named.chain(self.values.iter().chain(&self.footer).copied());
        let stated = Vec::from_iter(stated.filter_map(|(name, cell)| stated_mean(name, cell, run)));
        // Of `faithfulness` and `avg_faithfulness`, one may be on another scale.
        let agrees = |stated: &&Stated| stated.is_met(run);
        let met: Vec<MetricKey> = stated.iter().filter(agrees).map(|met| met.key.clone()).collect();
        stated.into_iter().filter(|stated| !met.contains(&stated.key)).collect()
    }
}

/// Whether a column that holds one value throughout says something about the run.
pub fn describes_run(column: &str, columns: &Columns) -> bool {
    is_among(column, &CONFIG_KEYS) || is_within_config(column) || is_setting(column, columns)
}

pub fn is_within_config(column: &str) -> bool {
    column.split_once('.').is_some_and(|(top, _)| is_among(top, &CONFIG_KEYS))
}

pub fn is_date(column: &str) -> bool {
    is_among(column, &DATE_KEYS)
}

fn is_setting(key: &str, columns: &Columns) -> bool {
    aliases::find(key, columns).is_some_and(|alias| alias.role == Role::Run)
        || words(key)
            .last()
            .is_some_and(|last| ["model", "judge", "temperature"].contains(&&**last))
}

/// Whatever the case and spacing.
fn is_among(key: &str, keys: &[&str]) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    keys.iter().any(|known| letters(known).eq(letters(key)))
}

fn stated_mean(name: &str, cell: &Cell, run: &Run) -> Option<Stated> {
    let mut words = words(name.rsplit('.').next().unwrap_or(name));
    words.retain(|word| !["avg", "average", "mean"].contains(&word.as_str()));
    let key = MetricKey::new(&words.join("_"));
    run.metric(&key).filter(|metric| metric.is_quality())?;
    let cell = if cell.is_object() { cell.first(&["mean", "avg", "average"]) } else { cell };
    let mut mean = cell.number()?;
    let of_rows = audit::mean(run, &key)?;
    let is_count = mean > 0.0 && (mean - of_rows * run.attempts.len() as f64).abs() < 1e-6;
    let is_rescaled = mean <= 1.0 && of_rows > 1.5;
    if is_count || is_rescaled {
        return None;
    }
    let mut decimals = mean.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    if of_rows <= 1.0 && mean > 1.0 {
        (mean, decimals) = (mean / 100.0, decimals + 2);
    }
    // Trailing zeros are not saved: 0.8 is 0.80, not anything from 0.75 to 0.85.
    let tolerance = 0.51 * 10f64.powi(-(decimals.clamp(if mean > 1.0 { 1 } else { 2 }, 4) as i32));
    Some(Stated { key, mean, tolerance })
}
