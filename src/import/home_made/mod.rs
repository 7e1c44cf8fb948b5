//! Results in a shape of the user's own. Ragas's tables are among them.
//!
//! | Step | Modules |
//! |---|---|
//! | Find the rows, as flat columns | `rows`, `sheet`, `nested`, `outcomes`, `reshape`, `long`, `margins`, `ranks`, `shares` |
//! | Make one run of its several lists, and pick the results | `join`, `choice` |
//! | Part the systems that share a row | `rivals`, `marks`, `contest` |
//! | Tell what each column is | `layout`: `roles` (`hints`, `fit`, `twins`, `guesses`), `measures` (`kind`, `relations`, `counts`, `trends`, `evidence`), `status`; then `split`, `classes`, `facts` |
//! | Build the runs, and say how | `runs`, `scores` |
//! | Settle what takes all the files to tell | `across`, `circumstances` |

mod about;
pub mod across;
mod choice;
mod circumstances;
mod classes;
mod contest;
mod counts;
mod entries;
mod evidence;
mod facts;
pub mod fields;
mod fit;
mod guesses;
mod helm;
mod hints;
mod join;
mod kind;
mod layout;
mod lists;
mod long;
mod looks;
mod margins;
mod marks;
mod measure;
mod measures;
mod naming;
mod nested;
mod outcomes;
mod ranks;
mod relations;
mod reshape;
mod resources;
mod rivals;
mod roles;
mod rows;
mod runs;
mod scores;
mod shares;
mod sheet;
mod split;
mod status;
mod trends;
mod twins;

use rows::Found;
use sheet::{MOST_COLUMNS, Sheet, TooWide};

use super::cell::Cell;
use super::{InputFile, Reading, aliases, table};
use crate::config::Config;
use crate::model::{Origin, Problem};
use crate::text::number;

/// What becomes of several systems in one row.
#[derive(Clone, Copy, PartialEq)]
pub enum Systems {
    Together,
    Apart,
}

pub fn read(file: &InputFile, config: &Config) -> Result<Option<Reading>, Problem> {
    read_as(file, config, Systems::Together)
}

pub fn read_apart(file: &InputFile, config: &Config) -> Result<Option<Reading>, Problem> {
    read_as(file, config, Systems::Apart)
}

fn read_as(
    file: &InputFile,
    config: &Config,
    systems: Systems,
) -> Result<Option<Reading>, Problem> {
    let root: Cell = match file.sketch() {
        serde_json::Value::Null => {
            let Some(tables) = table::read(file)? else { return Ok(None) };
            let found = |table: table::Table| {
                let name = table.sheet.clone();
                Found::new(&name, Sheet::of_table(table, &config.columns)?, &[], &config.columns)
            };
            return of_rows(file, tables.into_iter().map(found).collect(), config, systems);
        }
        _ if helm::is_state(file) => {
            return Ok(Some(Reading::skip(
                "holds HELM's requests, whose scores are in per_instance_stats.json",
            )));
        }
        _ if file.is_json_lines() || file.has_extension(&["jsonl", "ndjson"]) => {
            // A lone line may hold a whole run, with its rows in a list.
            match <[Cell; 1]>::try_from(file.rows()?) {
                Ok([line]) if rows::holds_list(&line) => line,
                Ok(line) => Cell::List(line.into()),
                Err(lines) => Cell::List(lines),
            }
        }
        _ => file.json()?,
    };
    if helm::is_stats(&root) {
        return of_helm(file, &root, config);
    }
    of_rows(file, rows::find(&root, &config.columns), config, systems)
}

fn of_helm(file: &InputFile, stats: &Cell, config: &Config) -> Result<Option<Reading>, Problem> {
    let path = file.origin.path.with_file_name(helm::STATE_FILE);
    let origin = Origin { path, shown: helm::STATE_FILE.to_owned() };
    let state = origin.path.is_file().then(|| InputFile::open(origin, false)).transpose()?;
    let root =
        helm::rows(stats, &state.as_ref().map(InputFile::json).transpose()?.unwrap_or_default());
    let mut reading = of_rows(file, rows::find(&root, &config.columns), config, Systems::Together)?;
    reading.iter_mut().zip(&state).for_each(|(reading, state)| reading.uses(state));
    Ok(reading)
}

fn of_rows(
    file: &InputFile,
    found: Result<Vec<Found>, TooWide>,
    config: &Config,
    systems: Systems,
) -> Result<Option<Reading>, Problem> {
    let is_named = |found: &Found| {
        config.columns.rows.as_ref().is_some_and(|key| aliases::is_named(&found.path, key))
    };
    let found = match found {
        Ok(found) if found.iter().any(is_named) => Ok(found.into_iter().filter(is_named).collect()),
        Ok(found) => join::runs(found, config)?,
        too_wide => too_wide,
    };
    let mut has_rivals = false;
    let settled = found.and_then(|mut found: Vec<Found>| {
        for found in &mut found {
            match systems {
                Systems::Apart => rivals::part(found, config)?,
                Systems::Together => has_rivals |= rivals::are_in(&found.sheet, config),
            }
            reshape::gather_answers(&mut found.sheet, &config.columns);
        }
        Ok(found)
    });
    match settled {
        Ok(found) => Ok(choice::read(file, &found, config)?.map(|mut reading| {
            let told = reading.runs.iter_mut().filter(|_| has_rivals);
            told.for_each(|run| run.remarks.push(rivals::KEPT_WHOLE.to_owned()));
            Reading { has_rivals, ..reading }
        })),
        Err(TooWide) => {
            let most = number::count(MOST_COLUMNS);
            Ok(Some(Reading::skip(format!("has more than {most} columns, which is the limit"))))
        }
    }
}
