//! Warnings about scores: failures that count as 0, and summaries that the rows do not bear out.

use indexmap::IndexMap;

use crate::import::InputFile;
use crate::model::{MetricKey, Run, Value};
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
}

pub fn check(file: &InputFile, run: &Run, stated: &[Stated]) {
    let subject = if run.label.is_some() { format!("in {}, ", run.name) } else { String::new() };
    let zeros = run.metrics.iter().filter_map(|metric| {
        let scores = run.attempts.iter().filter_map(|attempt| attempt.score(&metric.key));
        let count = scores.filter(|score| score.value == Value::FailedAsZero).count();
        (count > 0).then(|| format!("{} in {}", counted(count, "failure"), metric.key))
    });
    let zeros = list(zeros, 8);
    if !zeros.is_empty() {
        file.warn(format!(
            "{subject}failures to judge were saved as a score of 0: {zeros}. They count in the mean, as the file has it, but are left out of comparisons."
        ));
    }
    for Stated { key, mean: stated, tolerance } in stated {
        if let Some(mean) = mean(run, key).filter(|mean| (mean - stated).abs() > *tolerance) {
            let decimals = (1.0 - (mean - stated).abs().log10()).clamp(3.0, 7.0) as usize;
            file.warn(format!(
                "{subject}the file's own summary gives {} for {key}, but its rows average {} by question. The report uses the rows.",
                number::fixed(*stated, decimals),
                number::fixed(mean, decimals),
            ));
        }
    }
}

/// The mean of each question's mean.
pub fn mean(run: &Run, key: &MetricKey) -> Option<f64> {
    let mut questions = IndexMap::<_, (f64, f64)>::new();
    for (row, attempt) in run.attempts.iter().enumerate() {
        let Some(value) = attempt.score(key).and_then(|score| score.value.counted()) else {
            continue;
        };
        let question = attempt.question.id.as_ref().or(attempt.question.text.as_ref());
        let (sum, count) = questions.entry(question.ok_or(row)).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    let means = questions.values().map(|(sum, count)| sum / count);
    (!questions.is_empty()).then(|| means.sum::<f64>() / questions.len() as f64)
}
