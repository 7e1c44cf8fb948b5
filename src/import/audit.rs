//! Warnings about a run: failures that count as 0, summaries that the rows do not bear out, and
//! groups that are spelt in two ways.

use indexmap::{IndexMap, IndexSet};
use unicode_normalization::UnicodeNormalization;

use super::{InputFile, failure};
use crate::model::{Attempt, Field, MetricKey, Run, Score, Text, Value};
use crate::text::number;
use crate::text::words::{counted, list};

/// A mean as the file's own summary gives it.
pub struct Stated {
    pub key: MetricKey,
    pub mean: f64,
    /// How far rounding may have moved it.
    pub tolerance: f64,
}

impl Stated {
    pub fn exactly(name: &str, mean: f64) -> Self {
        Self { key: MetricKey::new(name), mean, tolerance: 1e-6 }
    }

    pub fn is_met(&self, run: &Run) -> bool {
        mean(run, &self.key).is_none_or(|mean| (mean - self.mean).abs() <= self.tolerance)
    }
}

pub fn check(file: &InputFile, run: &Run, stated: &[Stated]) {
    let subject = if run.label.is_some() { format!("in {}, ", run.name) } else { String::new() };
    let is_tainted = |score: &Score| matches!(score.value, Value::Tainted(_));
    let failed = || run.attempts.iter().filter(|attempt| attempt.scores.iter().any(is_tainted));
    let keys: IndexSet<&str> = (failed().flat_map(|attempt| &attempt.scores))
        .filter(|score| is_tainted(score))
        .map(|score| score.key.as_str())
        .collect();
    if !keys.is_empty() {
        file.warn(format!(
            "{subject}{} could not be judged, yet got a 0 that went into {}. Such a score counts in the mean, as the file has it, but is left out of comparisons.",
            counted(failed().count(), "answer"),
            list(keys, 8),
        ));
    }
    let is_message = |attempt: &&Attempt| {
        attempt.error.is_none() && attempt.answer.as_deref().is_some_and(failure::stands_for_answer)
    };
    if let count @ 1.. = run.attempts.iter().filter(is_message).count() {
        file.warn(format!(
            "{subject}an error message was saved in place of {}, and is scored like any other. Save it under `error` to leave it out of comparisons.",
            counted(count, "answer"),
        ));
    }
    for Stated { key, mean: stated, .. } in stated.iter().filter(|stated| !stated.is_met(run)) {
        if let Some(mean) = mean(run, key) {
            let decimals = (1.0 - (mean - stated).abs().log10()).clamp(3.0, 7.0) as usize;
            file.warn(format!(
                "{subject}the file's own summary gives {} for {key}, but its rows average {} by question. The report uses the rows.",
                number::fixed(*stated, decimals),
                number::fixed(mean, decimals),
            ));
        }
    }
}

/// Case aside, groups are shown as saved, so a slip in spelling one parts it in two.
pub fn check_groups(file: &InputFile, run: &Run) {
    let groups: IndexSet<&Text> =
        run.attempts.iter().filter_map(|attempt| attempt.question.group.as_ref()).collect();
    let mut spellings = IndexMap::new();
    for group in groups {
        let plain = group.trim_end_matches('.').nfkc().collect::<String>().to_lowercase();
        if let Some(first) = spellings.insert(plain, group)
            && Field::folded(first) != Field::folded(group)
        {
            return file.warn(format!(
                "“{first}” and “{group}” are spelt a little differently, so they count as two groups."
            ));
        }
    }
}

/// The mean of each question's mean, unless some verdicts are words that have no number yet.
pub fn mean(run: &Run, key: &MetricKey) -> Option<f64> {
    let mut questions = IndexMap::<_, (f64, f64)>::new();
    for (row, attempt) in run.attempts.iter().enumerate() {
        let Some(score) = attempt.score(key) else { continue };
        if score.value == Value::Unscored && score.label().is_some() {
            return None;
        }
        let Some(value) = score.value.counted() else { continue };
        let question = attempt.question.id.as_ref().or(attempt.question.text.as_ref());
        let (sum, count) = questions.entry(question.ok_or(row)).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    let means = questions.values().map(|(sum, count)| sum / count);
    (!questions.is_empty()).then(|| means.sum::<f64>() / questions.len() as f64)
}
