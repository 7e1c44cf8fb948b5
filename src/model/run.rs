//! One saved evaluation of one system.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;

use super::{Attempt, Chunk, Metric, MetricKey, Origin, Text};

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub name: String,
    pub origin: Origin,
    /// The reader's name for the format, such as `native` or `promptfoo`.
    pub format: &'static str,
    /// From the file's content or name, never from its modification time.
    pub date: Option<Timestamp>,
    /// The setup that the run says it repeats.
    pub setup: Option<String>,
    /// Which of a file's several runs this is. The gate compares two such files label against label.
    pub label: Option<String>,
    /// The file says that this is the one, of its several, that is in use.
    pub is_default: bool,
    /// The named question set. Runs on different ones never share a suite.
    pub dataset: Option<String>,
    /// Settings as text, nested keys joined by dots, in the order saved.
    pub config: IndexMap<String, String>,
    /// Config keys that this format requires to be equal before any metric is compared.
    pub must_match: Vec<String>,
    /// The data's own word for a source, in the singular: "artist", "page", "document".
    pub source_word: Option<&'static str>,
    pub seconds: Option<f64>,
    /// Every metric that an attempt or a total uses, in the order saved.
    pub metrics: Vec<Metric>,
    /// In file order. Several attempts may answer one question.
    pub attempts: Vec<Attempt>,
    /// The titles of sources that go by an id. Runs on one corpus share them.
    pub titles: Arc<BTreeMap<Text, Text>>,
    /// Set, with no attempts, when the file kept nothing but averages.
    pub totals: Option<Totals>,
    /// The instructions that all of its conversations open with, which they then leave out.
    pub system_prompt: Option<Text>,
    /// Figures that the tool worked out for the whole run, and that no question has a share of.
    pub derived: Vec<Total>,
    /// How the file was read, such as which column was taken for what. One sentence each.
    pub remarks: Vec<String>,
}

impl Run {
    pub fn metric(&self, key: &MetricKey) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.key == *key)
    }

    /// Whether it was read from columns of the user's own choosing.
    pub fn is_table(&self) -> bool {
        self.format == "home-made"
    }

    /// A run in which everything failed never got to say what it measures.
    pub fn measures(&self, key: &MetricKey) -> bool {
        let has_failed = |attempt: &Attempt| attempt.error.is_some();
        self.metric(key).is_some()
            || (self.totals.is_none() && self.attempts.iter().all(has_failed))
    }

    /// The chunks that each of several questions was given, if they are always the same.
    pub fn shared_chunks(&self) -> Option<&[Chunk]> {
        let answered = || self.attempts.iter().filter(|attempt| attempt.error.is_none());
        let first = answered().next().filter(|first| !first.chunks.is_empty())?;
        let is_same =
            |(a, b): (&Chunk, &Chunk)| (&a.source, &a.id, &a.text) == (&b.source, &b.id, &b.text);
        let has_same_chunks = |attempt: &Attempt| {
            attempt.chunks.len() == first.chunks.len()
                && attempt.chunks.iter().zip(&first.chunks).all(is_same)
        };
        let asks_another = |attempt: &Attempt| {
            (&attempt.question.id, &attempt.question.text)
                != (&first.question.id, &first.question.text)
        };
        (answered().all(has_same_chunks) && answered().any(asks_another))
            .then_some(&first.chunks[..])
    }

    /// Whether the whole corpus went in each prompt. A search that always returns the same chunks
    /// differs from that: it scores them, or lacks most of what the questions expect.
    pub fn is_long_context(&self) -> bool {
        self.shared_chunks().is_some_and(|chunks| {
            let given: BTreeSet<&Text> = chunks.iter().map(|chunk| &chunk.source).collect();
            let expected = || self.attempts.iter().flat_map(|attempt| attempt.question.expected());
            let lacking = expected().filter(|source| !given.contains(source)).count();
            chunks.iter().all(|chunk| chunk.closeness == chunks[0].closeness)
                && 2 * lacking < expected().count().max(1)
        })
    }
}

/// The name of a run, setup or file of a pull request's base, which the change may have one of too.
pub fn of_base(name: &str) -> String {
    format!("base/{name}")
}

/// The averages of a run that saved no rows.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub questions: Option<usize>,
    pub means: Vec<Total>,
}

#[derive(Clone, Debug)]
pub struct Total {
    pub key: MetricKey,
    pub mean: f64,
    /// How many questions the mean covers, where the file says so.
    pub scored: Option<usize>,
}
