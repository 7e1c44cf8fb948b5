//! Finds the files, and reads each into the model. Foreign names stop here.

pub mod account;
pub mod aliases;
mod audit;
pub mod cell;
pub mod checkouts;
mod companion;
pub mod consistency;
pub mod date;
mod failure;
mod file;
mod find;
mod harness;
pub mod home_made;
pub mod json;
mod limits;
#[cfg(test)]
mod mangled;
pub mod messages;
pub mod metadata;
mod metric_list;
mod names;
pub mod native;
pub mod note;
pub mod opened;
pub mod passage;
mod passes;
mod pool;
mod ratings;
mod reading;
mod roles;
pub mod scrub;
pub mod settings;
pub mod table;
pub mod tools;
pub mod trace;
mod trec;
mod unfinished;
pub mod vectors;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

pub use companion::has_hint as may_be_companion;
pub use file::{InputFile, unpack};
use find::{Entry, Excluded};
use home_made::Systems;
pub use metric_list::MetricList;
pub use reading::Reading;

use crate::config::Config;
use crate::model::{Inputs, Origin, Problem, Problems, Warning};

/// Reads a file if its content is in the reader's format, and otherwise gives `None`.
type Reader = fn(&InputFile, &Config) -> Result<Option<Reading>, Problem>;

/// The formats with the plainest marks come first, and the one that guesses comes last.
const READERS: &[Reader] = &[
    skip_own_summary,
    note::read,
    ratings::read,
    trace::read,
    consistency::read,
    harness::read,
    roles::read,
    trec::read,
    tools::read,
    vectors::read,
    native::read,
    trec::read_json,
    home_made::read,
];

type Outcome = Result<Reading, Problem>;
type Outcomes = Vec<(Origin, Outcome)>;

const FORMATS: &str = "It reads its own run format (`report schema run`), promptfoo, Inspect, Ragas, \
    DeepEval, lm-eval, TREC and BEIR files, and JSON, CSV, xlsx or Parquet with a question and scores in each row.";

pub fn read(config: &Config) -> Result<Inputs, Problems> {
    let mut inputs = read_unscrubbed(config, Systems::Apart)?;
    scrub::apply(&mut inputs, config);
    Ok(inputs)
}

/// What became of each file, with nothing scrubbed: for the user's own terminal only.
pub fn outcomes(config: &Config) -> Result<(Outcomes, Vec<Problem>), Problem> {
    let excluded = Excluded::new(&config.exclude)?;
    let (mut entries, mut problems) = find::files(config, &excluded);
    names::settle_files(&mut entries);
    if entries.is_empty() && problems.is_empty() {
        problems.push(no_runs(config, &[]));
    }
    let (outcomes, used) = read_together(&entries, excluded, config, Systems::Apart);
    let told = |(entry, outcome): (Entry, Outcome)| {
        (
            entry.origin,
            if used.contains(&entry.real_path) { Ok(Reading::default()) } else { outcome },
        )
    };
    Ok((entries.into_iter().zip(outcomes).map(told).collect(), problems))
}

/// Each file's outcome, and the real paths of the files that were read as part of another.
fn read_together(
    entries: &[Entry],
    excluded: Excluded,
    config: &Config,
    systems: Systems,
) -> (Vec<Outcome>, BTreeSet<PathBuf>) {
    let mut outcomes = read_all(entries, config);
    let mut finder = companion::Finder::new(entries, &outcomes, excluded, roles::of);
    harness::join_golden_files(&mut outcomes, &mut finder);
    for position in trec::join_judgments(&mut outcomes, &mut finder, config) {
        outcomes[position] = read_entry(&entries[position], &[home_made::read], config);
    }
    let runs: usize = outcomes.iter().flatten().map(|reading| reading.runs.len()).sum();
    for (outcome, entry) in outcomes.iter_mut().zip(entries) {
        let has_rivals = outcome.as_ref().is_ok_and(|reading| reading.has_rivals);
        // A pipe can be read only once.
        if has_rivals && runs == 1 && systems == Systems::Apart && entry.origin.path.is_file() {
            *outcome = read_entry(entry, &[home_made::read_apart], config);
        }
    }
    let used = outcomes.iter().flatten().flat_map(|reading| reading.used.iter().cloned()).collect();
    let readings = outcomes.iter_mut().zip(entries);
    let mut readings: Vec<_> = readings
        .filter_map(|(outcome, entry)| Some((outcome.as_mut().ok()?, entry.named)))
        .collect();
    home_made::across::settle(&mut readings, systems == Systems::Apart, config);
    (outcomes, used)
}

/// For a caller that joins several inputs, and calls [`scrub::apply`] on them together.
fn read_unscrubbed(config: &Config, systems: Systems) -> Result<Inputs, Problems> {
    let excluded = Excluded::new(&config.exclude)?;
    let (mut entries, mut problems) = find::files(config, &excluded);
    names::settle_files(&mut entries);
    let (outcomes, used) = read_together(&entries, excluded, config, systems);

    let mut inputs = Inputs::default();
    let any_broken = outcomes.iter().any(Result::is_err);
    let mut told = BTreeSet::new();
    let mut unused = Vec::new();
    for (entry, outcome) in entries.iter().zip(outcomes) {
        match outcome {
            _ if used.contains(&entry.real_path) => {}
            // Runs that share a broken companion all fail with its problem.
            Err(problem) if !told.insert(problem.to_string()) => {}
            Err(problem) => problems.push(problem),
            // A companion may be unused only because its run is broken, which is told already.
            Ok(Reading { skipped: Some(reason), role, .. })
                if entry.named && !(any_broken && role.is_some()) =>
            {
                let remedy = format!("Name a file or folder that `report` can use. {FORMATS}");
                problems.push(Problem::new(reason, remedy).in_file(&entry.origin));
            }
            Ok(Reading { skipped: Some(reason), role, .. }) => {
                unused.extend(role.is_none().then_some(entry));
                inputs.companions.skipped.push(Warning::about(&entry.origin, reason));
            }
            Ok(reading) => reading.add_to(&mut inputs),
        }
    }

    let nothing_to_show = inputs.runs.is_empty()
        && inputs.companions.embeddings.is_empty()
        && inputs.companions.traces.is_empty()
        && inputs.companions.consistency.is_empty();
    let unfinished = unused.into_iter().filter_map(|entry| unfinished::of(entry, &inputs.runs));
    inputs.companions.unfinished = unfinished.collect();
    if nothing_to_show {
        problems.extend(inputs.companions.unfinished.drain(..).map(|file| file.problem));
    }
    if nothing_to_show && problems.is_empty() {
        return Err(no_runs(config, &inputs.companions.skipped).into());
    }
    if !problems.is_empty() && (nothing_to_show || !config.keep_going) {
        return Err(Problems(problems));
    }
    inputs.companions.failures = problems;
    names::settle(&mut inputs.runs);
    messages::settle(&mut inputs.runs);
    Ok(inputs)
}

fn read_all(entries: &[Entry], config: &Config) -> Vec<Outcome> {
    let pool = pool::Pool::default();
    let read = |entry| {
        let mut reading = read_entry(entry, READERS, config)?;
        reading.runs.iter_mut().for_each(|run| pool.share(run));
        Ok(reading)
    };
    entries.par_iter().with_max_len(1).map(read).collect()
}

fn read_entry(entry: &Entry, readers: &[Reader], config: &Config) -> Outcome {
    read_file(&InputFile::open(entry.origin.clone(), entry.named)?, readers, config)
}

fn read_file(file: &InputFile, readers: &[Reader], config: &Config) -> Outcome {
    file.check()?;
    if file.is_lfs_pointer() {
        return Ok(Reading::skip(file.lfs_problem().cause));
    }
    for reader in readers {
        let outcome = reader(file, config).map_err(|problem| match problem.origin {
            Some(_) => problem,
            None => problem.in_file(&file.origin),
        });
        if let Some(reading) = outcome? {
            return Ok(reading.completed(file, config));
        }
    }
    Ok(Reading::skip(if file.has_extension(&["xls", "xlsb", "ods", "numbers"]) {
        "is a spreadsheet of a kind that is not read; save it as xlsx or CSV"
    } else if file.has_extension(&["pkl", "pickle", "feather", "arrow"]) {
        "is in a format that is not read; save the table as Parquet or CSV"
    } else if file.is_binary() {
        "is not text, nor a binary format that holds runs or vectors"
    } else if file.sketch().is_null() {
        "is not in a format that holds runs"
    } else {
        "is JSON, but holds no questions with results"
    }))
}

/// A saved copy of `summary.json` has rows with scores, and would pass for a home-made run.
fn skip_own_summary(file: &InputFile, _: &Config) -> Result<Option<Reading>, Problem> {
    let is_ours = file.sketch()["generator"] == env!("CARGO_PKG_NAME");
    Ok(is_ours.then(|| Reading::skip("is a summary that `report` wrote, not a run")))
}

fn no_runs(config: &Config, skipped: &[Warning]) -> Problem {
    const LISTED: usize = 10;
    let places: Vec<_> = config.paths.iter().map(|path| path.display().to_string()).collect();
    let mut lines: Vec<String> =
        skipped.iter().take(LISTED).map(|file| format!("Skipped {file}")).collect();
    if skipped.len() > LISTED {
        lines.push(format!("Skipped {} more.", skipped.len() - LISTED));
    }
    if !config.exclude.is_empty() {
        lines.push(format!("Files that match {} were excluded.", config.exclude.join(" or ")));
    }
    lines.push(find::WHERE_TO_PUT_RUNS.to_owned());
    lines.push(FORMATS.to_owned());
    Problem::new(format!("no runs found in {}", places.join(", ")), lines.join("\n"))
}
