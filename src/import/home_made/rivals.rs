//! Several systems side by side in one row become a row, and so a run, for each.
//!
//! This is done only for a lone run. Among several, it is the runs that the user wants compared.

use foldhash::HashSet;

use super::layout::Layout;
use super::marks::{self, Marked};
use super::naming::{short_name, without_value_key};
use super::rows::Found;
use super::sheet::{Column, Sheet, TooWide};
use super::{contest, resources};
use crate::config::Config;
use crate::import::aliases::{self, Role};
use crate::import::cell::Cell;
use crate::import::table::folded;
use crate::import::{audit, scrub};
use crate::model::{MetricKey, MetricKind, Run, Total, catalogue};

/// The column that names each new row's system.
pub const SYSTEM: &str = "(columns).system";

/// Where the columns of a sheet that had several systems in a row came from.
#[derive(Clone, Default)]
pub struct Rivals(Vec<Source>);

#[derive(Clone)]
struct Source {
    system: String,
    name: String,
    saved: String,
}

/// The remark on a run whose systems were left together.
pub const KEPT_WHOLE: &str = "Each row seems to hold several systems, whose scores are kept apart by name. They become a run each only where the input is one run.";

pub fn are_in(sheet: &Sheet, config: &Config) -> bool {
    contest::is_in(sheet) || systems(sheet, config).is_some()
}

fn systems<'a>(sheet: &'a Sheet, config: &Config) -> Option<Vec<Vec<Marked<'a>>>> {
    marks::systems(sheet, &config.columns)
        .filter(|systems| !systems.iter().flatten().any(|marked| is_named(marked, config)))
        .filter(|_| {
            aliases::find(SYSTEM, &config.columns).is_some_and(|alias| alias.role == Role::Run)
        })
        .filter(|_| has_questions(sheet, config))
}

pub fn part(found: &mut Found, config: &Config) -> Result<(), TooWide> {
    let contest = contest::with_wins(&found.sheet)?;
    let sheet = contest.as_ref().unwrap_or(&found.sheet);
    if let Some(systems) = systems(sheet, config) {
        (found.sheet, found.rivals) = stacked(sheet, systems, config)?;
    }
    Ok(())
}

/// The key that the column has where it is one run's.
fn saved_key(column: &str, system: &str, kind: MetricKind) -> MetricKey {
    if let Some((name, _)) = resources::renamed(column, kind) {
        return MetricKey::new(&scrub::name(&name));
    }
    let short = Some(short_name(column)).filter(|short| short.contains(system));
    MetricKey::new(&scrub::name(short.unwrap_or(without_value_key(column))))
}

/// A flag, a rule or a setting that names `rag_f1` needs it to stay a metric.
fn is_named(Marked { column, mark, name }: &Marked, config: &Config) -> bool {
    let system = format!("_{}_", MetricKey::new(mark));
    let asked = config.metrics.iter().chain(config.metric.keys()).map(|name| MetricKey::new(name));
    let mut keys = asked.chain(config.check.metrics());
    column.name != name
        && (aliases::is_claimed(column.name, &config.columns)
            || aliases::find(column.name, &config.columns).is_some_and(|alias| alias.rank == 0)
            || keys.any(|key| format!("_{key}_").replace('@', "_").contains(&system)))
}

fn has_questions(sheet: &Sheet, config: &Config) -> bool {
    Layout::of(sheet, config).is_ok_and(|layout| {
        let is_filled = |role| layout.roles.column(role).is_some_and(|column| !column.is_empty());
        (is_filled(Role::Question) || is_filled(Role::Id)) && !layout.is_summary()
    })
}

fn stacked(
    sheet: &Sheet,
    mut systems: Vec<Vec<Marked>>,
    config: &Config,
) -> Result<(Sheet, Rivals), TooWide> {
    let marked: HashSet<&str> = systems.iter().flatten().map(|marked| marked.column.name).collect();
    let shared: Vec<Column> =
        sheet.columns().filter(|column| !marked.contains(column.name)).collect();
    let taken: HashSet<String> = shared.iter().map(|column| folded(column.name)).collect();
    // A plain `answer` beside those of the systems is the right one.
    let answer_name = if taken.contains("answer") { "generated_answer" } else { "answer" };
    let mut spellings = foldhash::HashMap::default();
    for system in &mut systems {
        if let Some(answer) = system.iter_mut().find(|marked| marked.is_answer(&config.columns)) {
            answer_name.clone_into(&mut answer.name);
        }
        for marked in system {
            let role = aliases::find(&marked.name, &config.columns).map(|alias| alias.role);
            if taken.contains(&folded(&marked.name))
                || matches!(role, Some(Role::Question | Role::Id | Role::Group))
            {
                marked.name.insert_str(0, "system_");
            }
            marked.name =
                spellings.entry(folded(&marked.name)).or_insert(marked.name.clone()).clone();
        }
    }
    let (mut long, mut sources) = (Sheet::default(), Vec::new());
    for system in &systems {
        let name = system[0].mark;
        let label = Cell::from(name);
        for row in 0..sheet.len {
            let target = long.len;
            long.fill(target, (sheet, row), shared.iter().copied())?;
            long.put(target, SYSTEM, label.clone())?;
            for Marked { column, name, .. } in system {
                long.put(target, name, column.cell(row).clone())?;
            }
        }
        sources.extend(system.iter().map(|marked| Source {
            system: name.to_owned(),
            name: marked.name.clone(),
            saved: marked.column.name.to_owned(),
        }));
    }
    Ok((long, Rivals(sources)))
}

impl Rivals {
    /// Whether the column says what a system did, and so cannot describe the question.
    pub fn is_systems(&self, column: &str) -> bool {
        self.0.iter().any(|source| source.name == column)
    }

    /// Leaves a run with its own system's scores, whose means also stay under the names they were
    /// saved by. A score of the whole row is no system's, so it is not judged.
    pub fn settle<'a>(
        &self,
        run: &mut Run,
        (sheet, rows): (&Sheet, &[usize]),
        metrics: impl Iterator<Item = (&'a str, &'a MetricKey)>,
    ) {
        let system =
            (!self.0.is_empty()).then(|| sheet.column(&[SYSTEM])?.constant(rows)?.as_str());
        let Some(system) = system.flatten() else { return };
        for (column, key) in metrics {
            let is_shared = !self.is_systems(column);
            let Some(place) = run.metrics.iter().position(|metric| metric.key == *key) else {
                continue;
            };
            let (kind, is_score) = (run.metrics[place].kind, run.metrics[place].is_quality());
            match self.0.iter().find(|source| source.name == column && source.system == system) {
                Some(source) if contest::system(&source.saved).is_some() => {}
                Some(source) => {
                    let total = |mean| Total {
                        key: saved_key(&source.saved, system, kind),
                        mean,
                        scored: None,
                    };
                    let total = audit::mean(run, key).map(total);
                    run.derived.extend(total.filter(|total| total.key != *key));
                }
                None if is_shared && is_score => run.metrics[place].kind = MetricKind::Other,
                None if is_shared => {}
                None => {
                    run.metrics.remove(place);
                    for attempt in &mut run.attempts {
                        attempt.scores.retain(|score| score.key != *key);
                    }
                }
            }
        }
    }

    pub fn remark(&self) -> Option<String> {
        let is_score = |source: &&Source| {
            source.name != source.saved && catalogue::sense(&source.name).is_score()
        };
        if self.0.iter().any(|source| contest::system(&source.saved).is_some()) {
            return Some(contest::REMARK.to_owned());
        }
        let Source { system, name, saved } = self.0.iter().find(is_score)?;
        Some(format!(
            "Each row holds several systems, which were read as a run each: “{saved}” is the “{name}” of {system}. To keep one run, name it in `scores` under [columns] in report.toml."
        ))
    }
}
