//! What the evaluation scripts of four retrieval projects save.

mod golden;
mod localvectordb;
mod milvus_rag;
mod trip2g;
mod wikantik;

pub use golden::{golden_role, join_golden_files};

use super::{InputFile, Reading};
use crate::config::Config;
use crate::model::{MetricKey, Problem, Run};

/// How far a mean that was saved unrounded may lie from ours.
const FULL_PRECISION: f64 = 1e-6;

pub fn read(file: &InputFile, _: &Config) -> Result<Option<Reading>, Problem> {
    let readers = [milvus_rag::read, trip2g::read, localvectordb::read, wikantik::read];
    readers.iter().find_map(|reader| reader(file).transpose()).transpose()
}

/// Warns where the file's own mean of a metric is not the mean of its rows.
fn check_summary(
    run: &Run,
    saved: &[(&str, Option<f64>)],
    k: Option<usize>,
    tolerance: f64,
    file: &InputFile,
) {
    for &(name, saved) in saved {
        let key = &MetricKey::with_depth(name, k);
        let scores = run.attempts.iter().filter_map(|attempt| attempt.score(key)?.value.counted());
        let (sum, count) =
            scores.fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0));
        if let Some(saved) = saved
            && count > 0.0
            && (saved - sum / count).abs() > tolerance
        {
            file.warn(format!(
                "its summary gives {key} as {saved:.4}, but its rows give {:.4}. The rows are used.",
                sum / count
            ));
        }
    }
}

fn no_rows(file: &InputFile, field: &str) -> Problem {
    file.problem("the run has no results", "Run the evaluation again, or remove the file.")
        .at(field)
}
