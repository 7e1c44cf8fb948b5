//! Which of the base's setups each candidate is checked against.

use std::path::Path;

use indexmap::IndexMap;

use super::sides::of_base;
use crate::analysis::Study;
use crate::analysis::study::baseline;
use crate::config::Config;
use crate::model::{Problem, Run};
use crate::text::words::list;

pub struct Pair<'a> {
    pub candidate: &'a str,
    /// `None` where the base has nothing on the same questions.
    pub baseline: Option<&'a str>,
}

/// What the gate takes for one side: a setup, or a whole file of labelled runs.
#[derive(Default)]
struct Side<'a> {
    name: &'a str,
    runs: Vec<&'a Run>,
    suites: Vec<usize>,
}

impl Side<'_> {
    fn goes_by(&self, name: &str) -> bool {
        self.name == name || self.runs.iter().any(|run| run.name == name)
    }

    fn has_run(&self, other: &Self, test: impl Fn(&Run, &Run) -> bool) -> bool {
        self.runs.iter().any(|own| other.runs.iter().any(|other| test(own, other)))
    }
}

pub fn all<'a>(
    study: &'a Study,
    config: &Config,
    named_baseline: Option<&str>,
    base: &Path,
) -> Result<Vec<Pair<'a>>, Problem> {
    let (earlier, mut candidates): (Vec<_>, Vec<_>) =
        sides(study).partition(|side| side.runs[0].origin.path.starts_with(base));
    if let Some(name) = &config.check.candidate {
        if !candidates.iter().any(|side| side.goes_by(name)) {
            let names = candidates.iter().map(|side| side.name);
            return Err(Problem::unknown("run or setup", name, names));
        }
        candidates.retain(|side| side.goes_by(name));
    }
    let pair = |candidate: &Side<'a>| {
        let rivals = rivals(candidate, &earlier, named_baseline, base);
        Ok(Pair { candidate: candidate.name, baseline: pick(candidate, &rivals)? })
    };
    candidates.iter().map(pair).collect()
}

fn sides(study: &Study) -> impl Iterator<Item = Side<'_>> {
    let mut sides: IndexMap<&str, Side> = IndexMap::new();
    for (index, suite) in study.suites.iter().enumerate() {
        for own in &suite.runs {
            let name = own.part_of.as_deref().unwrap_or(&suite.setups[own.setup].name);
            let side = sides.entry(name).or_insert_with(|| Side { name, ..Side::default() });
            side.runs.push(&own.run);
            side.suites.push(index);
        }
    }
    sides.into_values()
}

/// The base's sides that have the closest tie to the candidate. An earlier version counts even if
/// it was asked other questions, so that replacing the questions is no way round the gate.
fn rivals<'a, 'b>(
    candidate: &Side,
    earlier: &'b [Side<'a>],
    named: Option<&str>,
    base: &Path,
) -> Vec<&'b Side<'a>> {
    let same_questions = |side: &Side| side.suites.iter().any(|own| candidate.suites.contains(own));
    let setups = || candidate.runs.iter().flat_map(|run| &run.setup).map(String::as_str);
    let ties: [&dyn Fn(&Side) -> bool; 5] = [
        &|side| named.is_some_and(|name| side.goes_by(&of_base(name))) && same_questions(side),
        &|side| side.has_run(candidate, |old, new| old.name == of_base(&new.name)),
        &|side| setups().chain([candidate.name]).any(|name| side.name == of_base(name)),
        &|side| side.has_run(candidate, |old, new| old.origin.path == base.join(&new.origin.path)),
        &same_questions,
    ];
    let tied = ties.iter().map(|tie| Vec::from_iter(earlier.iter().filter(|side| tie(side))));
    tied.into_iter().find(|sides| !sides.is_empty()).unwrap_or_default()
}

fn pick<'a>(candidate: &Side, rivals: &[&Side<'a>]) -> Result<Option<&'a str>, Problem> {
    let names = || rivals.iter().map(|side| side.name);
    if rivals.len() < 2 {
        return Ok(names().next());
    }
    let date = |side: &Side| side.runs.iter().filter_map(|run| run.date).max();
    let is_newest = |own: &Side| {
        let mut others = rivals.iter().filter(|other| other.name != own.name);
        others.all(|other| date(other).is_some() && date(other) < date(own))
    };
    let telling = baseline::by_name(names()).map(|(index, _)| index);
    match telling.or_else(|| rivals.iter().position(|side| is_newest(side))) {
        Some(index) => Ok(Some(rivals[index].name)),
        None => Err(Problem::new(
            format!(
                "neither dates nor names tell which run is the baseline for {}",
                candidate.name
            ),
            format!(
                "Set `baseline` in report.toml. Choose from: {}.",
                list(names().map(|name| name.split_once('/').map_or(name, |(_, own)| own)), 40)
            ),
        )),
    }
}
