//! What a reader makes of one file.

use std::path::PathBuf;

use super::account::Account;
use super::{InputFile, audit, date, find, passage};
use crate::config::Config;
use crate::model::consistency::Consistency;
use crate::model::embeddings::Embeddings;
use crate::model::note::Note;
use crate::model::rating::Ratings;
use crate::model::trace::Trace;
use crate::model::{Inputs, Run, Value, Warning};

#[derive(Debug, Default)]
pub struct Reading {
    /// A run's origin is filled in afterwards. So are an empty name, a missing date and the empty
    /// source of a chunk, from the file's name and the chunk's id or text.
    pub runs: Vec<Run>,
    pub embeddings: Vec<Embeddings>,
    pub traces: Vec<Trace>,
    pub notes: Vec<Note>,
    pub consistency: Vec<Consistency>,
    pub ratings: Vec<Ratings>,
    /// Why this well-formed file is of no use, worded to follow its name: "holds no scores".
    pub skipped: Option<String>,
    pub warnings: Vec<Warning>,
    /// The real paths of other files that were read as part of this one.
    pub used: Vec<PathBuf>,
    /// What the file is to runs in other files. It counts as skipped until one of them uses it.
    pub role: Option<Role>,
    /// What the columns of a home-made file were taken for.
    pub accounts: Vec<Account>,
    /// Its rows hold several systems side by side, which were left together.
    pub has_rivals: bool,
}

/// How a file completes the runs in other files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Judgments,
    Queries,
    Corpus,
    /// The questions of the harness whose runs have this format.
    Golden(&'static str),
}

impl Reading {
    pub fn of_runs(runs: impl IntoIterator<Item = Run>) -> Self {
        Self { runs: runs.into_iter().collect(), ..Self::default() }
    }

    pub fn skip(reason: impl Into<String>) -> Self {
        Self { skipped: Some(reason.into()), ..Self::default() }
    }

    /// Marks a neighbour as part of this file, so that it is not reported on its own.
    pub fn uses(&mut self, neighbour: &InputFile) {
        self.used.push(find::real_path(&neighbour.origin.path));
        self.warnings.extend(neighbour.take_warnings());
    }

    /// Fills in what is the same for every format.
    pub(super) fn completed(mut self, file: &InputFile, config: &Config) -> Self {
        self.runs.iter().for_each(|run| audit::check_groups(file, run));
        self.warnings.extend(file.take_warnings());
        for run in &mut self.runs {
            run.origin = file.origin.clone();
            run.name = match run.name.trim() {
                "" => file.stem().to_owned(),
                name => name.to_owned(),
            };
            run.date = run.date.or_else(|| date::in_name(file.stem()));
            passage::name_chunks(run);
            give_labels_values(run, config);
        }
        self
    }

    pub(super) fn add_to(mut self, inputs: &mut Inputs) {
        self.accounts.iter().for_each(|account| account.add_remarks(&mut self.runs));
        inputs.runs.extend(self.runs);
        inputs.companions.embeddings.extend(self.embeddings);
        inputs.companions.traces.extend(self.traces);
        inputs.companions.notes.extend(self.notes);
        inputs.companions.consistency.extend(self.consistency);
        inputs.companions.ratings.extend(self.ratings);
        inputs.warnings.extend(self.warnings);
    }
}

/// Applies `[metric.KEY] values` to the verdicts that were saved as words only.
fn give_labels_values(run: &mut Run, config: &Config) {
    for metric in &run.metrics {
        let Some(settings) = config.metric_settings(&metric.key) else { continue };
        let value_of = |label: &str| {
            let label = label.trim().to_lowercase();
            settings.values.iter().find(|(word, _)| word.to_lowercase() == label)
        };
        let scores = run.attempts.iter_mut().flat_map(|attempt| &mut attempt.scores);
        for score in scores.filter(|score| score.key == metric.key) {
            if score.value == Value::Unscored
                && let Some((_, number)) = score.label().and_then(|label| value_of(label))
            {
                score.value = Value::of(*number);
            }
        }
    }
}
