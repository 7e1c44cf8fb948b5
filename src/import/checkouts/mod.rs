//! One input from two checkouts: all of the base's runs, and those that the change brings.

mod base;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use super::home_made::Systems;
use super::{read_unscrubbed, scrub};
use crate::config::Config;
use crate::model::rating::Ratings;
use crate::model::run::of_base;
use crate::model::{Inputs, Origin, Problem, Problems, Run, Warning};
use crate::text::words::list;
pub use base::Checkouts;

/// The warnings are about the change alone, and there are no runs if it brings none.
/// Also rewrites `config` for the names that the runs now have.
pub fn read(
    config: &mut Config,
    baseline: Option<&str>,
    checkouts: &Checkouts,
) -> Result<Inputs, Problems> {
    // Scrubbed apart, two different values could both become the same stand-in.
    let mut now = read_unscrubbed(config, Systems::Together)?;
    checkouts.refuse_submodules(&now.runs)?;
    let mut earlier = checkouts.read_base(config)?;
    let problems = runs_not_saved(&now, &earlier.runs, checkouts);
    if !problems.is_empty() {
        return Err(Problems(problems));
    }

    let changed = changed_files(&now.runs, &earlier.runs, checkouts);
    let is_changed = |run: &Run| changed.contains(&run.origin.path);
    let shown = BTreeSet::from_iter(
        now.runs.iter().filter(|run| is_changed(run)).map(|run| &run.origin.shown),
    );
    let mut warnings = Vec::from_iter(checkouts.changed_settings(config));
    warnings.extend(
        now.warnings.extract_if(.., |w| w.file.as_ref().is_some_and(|file| shown.contains(file))),
    );
    warnings.extend(files_left_out(&now, &earlier));
    warnings.extend(runs_removed(&now.runs, &earlier.runs, checkouts));
    if let Some(name) = &config.check.candidate {
        let is_other = |run: &&Run| run.name != *name && run.setup.as_ref() != Some(name);
        let others = now.runs.iter().filter(|run| is_changed(run)).filter(is_other);
        let others = list(others.map(|run| &run.name), 4);
        warnings.extend((!others.is_empty()).then(|| {
            Warning::new(format!("This change also brings {others}, but only {name} and its repeats are checked, since `candidate` names it."))
        }));
    }
    now.runs.retain(|run| config.check.candidate.is_some() || is_changed(run));

    for run in &mut earlier.runs {
        run.name = of_base(&run.name);
        run.setup = run.setup.as_deref().map(of_base);
        run.origin.shown = of_base(&run.origin.shown);
    }
    let mut inputs = Inputs { runs: now.runs, warnings, ..Inputs::default() };
    if !inputs.runs.is_empty() {
        inputs.companions.ratings = now.companions.ratings;
        join_ratings(&mut inputs, earlier.companions.ratings);
        inputs.runs.extend(earlier.runs);
    }
    scrub::apply(&mut inputs, config);

    config.check.base = Some(checkouts.base.clone());
    for (setup, runs) in config.setups.clone() {
        config.setups.insert(of_base(&setup), runs.iter().map(|run| of_base(run)).collect());
    }
    // Naming one of several repeats sets it apart from the others.
    config.baseline =
        baseline.map(of_base).filter(|name| inputs.runs.iter().any(|run| run.name == *name));
    Ok(inputs)
}

/// Ratings follow their runs to the base's names. The change's own come last, and so count.
fn join_ratings(inputs: &mut Inputs, mut earlier: Vec<Ratings>) {
    let changed: BTreeSet<&str> = inputs.runs.iter().map(|run| &*run.name).collect();
    let now = inputs.companions.ratings.iter_mut().flat_map(|file| &mut file.rows);
    let of_unchanged = now.filter(|rating| !changed.contains(&*rating.run));
    for rating in earlier.iter_mut().flat_map(|file| &mut file.rows).chain(of_unchanged) {
        rating.run = of_base(&rating.run).into();
    }
    inputs.companions.ratings.splice(..0, earlier);
}

/// New or changed files that should hold a run and do not. They must not pass as no change.
fn runs_not_saved(now: &Inputs, earlier: &[Run], checkouts: &Checkouts) -> Vec<Problem> {
    let unfinished = now.companions.unfinished.iter().map(|file| &file.problem);
    let is_new = |problem: &&Problem| {
        problem.origin.as_ref().is_none_or(|origin| {
            let before = checkouts.in_base(&origin.path).and_then(|path| content(&path));
            before.is_none() || before != content(&origin.path)
        })
    };
    let problems =
        Vec::from_iter(unfinished.chain(&now.companions.failures).filter(is_new).cloned());
    if !problems.is_empty() {
        return problems;
    }
    let holding =
        BTreeSet::from_iter(now.runs.iter().filter_map(|run| checkouts.in_base(&run.origin.path)));
    let skipped = BTreeSet::from_iter(now.companions.skipped.iter().flat_map(|file| &file.file));
    let emptied =
        earlier.iter().filter(|run| !holding.contains(&run.origin.path)).find_map(|run| {
            let path = checkouts.in_change(&run.origin.path).filter(|path| path.exists())?;
            let is_lost =
                skipped.contains(&run.origin.shown) || content(&path) != content(&run.origin.path);
            is_lost.then(|| Origin { path, ..run.origin.clone() })
        });
    let remedy = "Save the run again where it is read, or delete the file.";
    let problem = Problem::new("holds a run on the base branch, but none now", remedy);
    Vec::from_iter(emptied.map(|origin| problem.in_file(&origin)))
}

/// Broken files of the base, and files that the change adds and that are of no use.
fn files_left_out(now: &Inputs, earlier: &Inputs) -> Vec<Warning> {
    let broken = earlier.companions.failures.iter().map(|failure| Warning {
        file: failure.origin.as_ref().map(|origin| of_base(&origin.shown)),
        message: format!("was left out: {}", failure.cause),
    });
    let known = BTreeSet::from_iter(earlier.companions.skipped.iter().map(|skipped| &skipped.file));
    let is_data = |file: &String| !file.to_lowercase().ends_with(".md");
    let new = now.companions.skipped.iter().filter(|skipped| !known.contains(&skipped.file));
    let new = new.filter(|skipped| skipped.file.as_ref().is_some_and(is_data));
    let new = new.map(|skipped| Warning {
        message: format!("was not checked, since it {}", skipped.message),
        ..skipped.clone()
    });
    broken.chain(new).collect()
}

/// Deleting a run passes, but may leave a worse one to stand in its place.
fn runs_removed(now: &[Run], earlier: &[Run], checkouts: &Checkouts) -> Option<Warning> {
    let is_gone = |path: &Path| checkouts.in_change(path).is_some_and(|path| !path.exists());
    let gone = Vec::from_iter(earlier.iter().filter(|run| is_gone(&run.origin.path)));
    let kept = BTreeSet::from_iter(gone.first().map(|_| contents(now))?.into_values());
    let removed = gone.into_iter().filter(|run| !kept.contains(&content(&run.origin.path)));
    let names = list(removed.map(|run| of_base(&run.name)), 4);
    (!names.is_empty()).then(|| Warning::new(format!("This change removes {names}.")))
}

/// The files of `now` that neither were there before nor were merely moved.
fn changed_files(now: &[Run], earlier: &[Run], checkouts: &Checkouts) -> BTreeSet<PathBuf> {
    // A date in its name makes it another run, which may now pass for the newest.
    let dates =
        BTreeMap::from_iter(now.iter().chain(earlier).map(|run| (&*run.origin.path, run.date)));
    let earlier = contents(earlier);
    let is_gone = |path: &Path| checkouts.in_change(path).is_some_and(|path| !path.exists());
    let gone = earlier.iter().filter(|(path, _)| is_gone(path));
    let gone = BTreeSet::from_iter(gone.map(|(path, &content)| (content, dates[path])));
    let is_changed = |(path, content): &(&Path, _)| match checkouts
        .in_base(path)
        .and_then(|path| earlier.get(&*path))
    {
        Some(before) => before != content,
        None => !gone.contains(&(*content, dates[path])),
    };
    contents(now).into_iter().filter(is_changed).map(|(path, _)| path.to_owned()).collect()
}

/// A hash of each file that holds a run.
fn contents(runs: &[Run]) -> BTreeMap<&Path, Option<u128>> {
    let files: BTreeSet<&Path> = runs.iter().map(|run| &*run.origin.path).collect();
    files.into_iter().map(|file| (file, content(file))).collect()
}

fn content(file: &Path) -> Option<u128> {
    std::fs::read(file).ok().map(|bytes| xxh3_128(&bytes))
}
