//! Setups that cross two or more settings, and what each setting does with the others held equal.

pub mod contrast;
mod crossing;
mod declared;
pub mod effect;
pub mod retrieval;
pub mod scorer;
mod subject;

use indexmap::IndexSet;

pub use declared::check;
pub use subject::Subject;

use super::{Suite, settings};
use crate::config::Config;
use crate::model::Run;
use crate::model::metric::words;

/// Words of the config keys that say when a run was made, rather than how.
const TIME_WORDS: [&str; 5] = ["commit", "sha", "revision", "date", "timestamp"];

#[derive(Debug)]
pub struct Experiment {
    pub factors: Vec<Factor>,
    /// In the order of their levels.
    pub variants: Vec<Variant>,
    /// Config keys that differ between the variants without being factors.
    pub riders: Vec<Rider>,
}

/// A setting that the experiment varies.
#[derive(Debug)]
pub struct Factor {
    pub name: String,
    /// The first is the one that the others are measured against.
    pub levels: Vec<String>,
}

#[derive(Debug)]
pub struct Variant {
    pub subject: Subject,
    /// For each factor.
    pub levels: Vec<usize>,
}

#[derive(Debug)]
pub struct Rider {
    pub key: String,
    /// The factor that it changes with, if there is just one.
    pub follows: Option<usize>,
}

/// A subject with its value of each factor.
type Cell = (Subject, Vec<String>);

impl Experiment {
    /// As `report.toml` declares it, else as the configs show it.
    pub fn of(suite: &Suite, config: &Config) -> Option<Self> {
        if let Some((names, cells)) = declared::cells(suite, config) {
            return Some(Self::new(names, &cells));
        }
        let (names, cells) = crossed(suite)?;
        let mut experiment = Self::new(names, &cells);
        experiment.riders = experiment.find_riders(suite);
        Some(experiment)
    }

    fn new(names: Vec<String>, cells: &[Cell]) -> Self {
        let mut levels = vec![IndexSet::new(); names.len()];
        for (factor, own) in levels.iter_mut().enumerate() {
            own.extend(cells.iter().map(|(_, values)| values[factor].clone()));
            let number = |level: &String| level.parse::<f64>().ok();
            if own.iter().skip(1).all(|level| number(level).is_some()) {
                let first = own[0].clone();
                let place = |level: &String| number(level).filter(|_| *level != first);
                own.sort_by(|a, b| {
                    place(a).unwrap_or(f64::MIN).total_cmp(&place(b).unwrap_or(f64::MIN))
                });
            }
        }
        let variant = |(subject, values): &Cell| Variant {
            subject: *subject,
            levels: levels
                .iter()
                .zip(values)
                .filter_map(|(all, own)| all.get_index_of(own))
                .collect(),
        };
        let mut variants: Vec<Variant> = cells.iter().map(variant).collect();
        variants.sort_by(|a, b| a.levels.cmp(&b.levels));
        let factor = |(name, levels): (String, IndexSet<String>)| Factor {
            name,
            levels: levels.into_iter().collect(),
        };
        Self {
            factors: names.into_iter().zip(levels).map(factor).collect(),
            variants,
            riders: Vec::new(),
        }
    }

    fn find_riders(&self, suite: &Suite) -> Vec<Rider> {
        let runs: Vec<&Run> =
            self.variants.iter().map(|own| suite.first_run(own.subject.setup)).collect();
        let levels = |factor: usize| -> Vec<usize> {
            self.variants.iter().map(|variant| variant.levels[factor]).collect()
        };
        let rider = |setting: settings::Setting| Rider {
            key: setting.key.to_owned(),
            follows: (0..self.factors.len())
                .find(|&factor| crossing::follows(&setting.values, &levels(factor))),
        };
        let is_factor = |key: &str| self.factors.iter().any(|factor| factor.name == key);
        let differing = settings::differing(&runs).into_iter();
        differing.filter(|setting| !is_factor(setting.key)).map(rider).collect()
    }

    /// The setups that have no part in it, the baseline first.
    pub fn outsiders(&self, suite: &Suite) -> Vec<usize> {
        let mut inside = vec![false; suite.setups.len()];
        for variant in &self.variants {
            inside[variant.subject.setup] = true;
        }
        suite.setups_in_order().filter(|&setup| !inside[setup]).collect()
    }
}

/// A config's value as people read it, also where there is nothing to read.
pub fn level_of(value: Option<&str>) -> &str {
    match value {
        None => "not set",
        Some("") => "empty",
        Some(value) => value,
    }
}

/// The baseline comes first, so that its settings are the ones that the others are measured against.
fn crossed(suite: &Suite) -> Option<(Vec<String>, Vec<Cell>)> {
    let run = |setup: usize| suite.first_run(setup);
    let setups: Vec<usize> =
        suite.setups_in_order().filter(|&setup| !run(setup).config.is_empty()).collect();
    let settings = settings::differing(&setups.iter().map(|&setup| run(setup)).collect::<Vec<_>>());
    let crossing = crossing::find(&settings)?;
    let factors = || crossing.settings.iter().map(|&own| &settings[own]);
    // One setting tried again at each commit is a history.
    let is_a_time = |key: &str| words(key).iter().any(|word| TIME_WORDS.contains(&word.as_str()));
    if factors().filter(|own| !is_a_time(own.key)).count() < 2 {
        return None;
    }
    let cell = |&member: &usize| {
        let values = factors().map(|own| level_of(own.values[member]).to_owned());
        (Subject::whole(setups[member]), values.collect())
    };
    let names = factors().map(|own| own.key.to_owned()).collect();
    Some((names, crossing.members.iter().map(cell).collect()))
}
