//! One metric's value for one attempt, with the judge's evidence.

use super::{MetricKey, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Value {
    /// Always finite.
    Scored(f64),
    /// There was nothing to judge, or the file does not say why there is no number.
    #[default]
    Unscored,
    /// The judge or the system failed.
    Failed,
    /// A failure that the tool saved as 0, or a score that it averaged such a 0 into. It counts in
    /// the mean, as the tool has it, but is never paired.
    Tainted(f64),
}

impl Value {
    /// NaN and the infinities are unscored.
    pub fn of(number: f64) -> Self {
        if number.is_finite() { Self::Scored(number) } else { Self::Unscored }
    }

    /// The number, if it is a real measurement.
    pub fn scored(self) -> Option<f64> {
        match self {
            Self::Scored(number) => Some(number),
            _ => None,
        }
    }

    /// What it adds to the run's mean, if anything.
    pub fn counted(self) -> Option<f64> {
        match self {
            Self::Tainted(number) => Some(number),
            other => other.scored(),
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Tainted(_))
    }
}

#[derive(Clone, Debug)]
pub struct Score {
    pub key: MetricKey,
    pub value: Value,
    pub evidence: Option<Box<Evidence>>,
}

impl Score {
    pub fn new(key: MetricKey, value: Value) -> Self {
        Self { key, value, evidence: None }
    }

    pub fn with(self, evidence: Evidence) -> Self {
        let evidence = (evidence != Evidence::default()).then(|| Box::new(evidence));
        Self { evidence, ..self }
    }

    pub fn label(&self) -> Option<&Text> {
        self.evidence.as_ref()?.label.as_ref()
    }
}

/// Whatever the judge saved beside the number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// The verdict as a word, such as "partial". An unscored value with a label is shown as a count.
    pub label: Option<Text>,
    /// The judge's reason, or its error.
    pub reason: Option<Text>,
    /// Whether the value met the tool's own threshold.
    pub passed: Option<bool>,
    /// Statements of the answer, checked against the chunks.
    pub claims: Vec<Claim>,
    /// Statements of the reference, checked against the chunks.
    pub reference_claims: Vec<Claim>,
    /// The expected sources that the metric says were retrieved.
    pub found: Option<Vec<Text>>,
    /// Whether each chunk, in rank order, was judged relevant.
    pub relevant: Vec<bool>,
    /// Questions that the judge rebuilt from the answer, with their similarity to the real one.
    pub questions: Vec<(Text, Option<f64>)>,
    /// The judge found the answer evasive, which makes relevancy 0.
    pub noncommittal: bool,
}

/// One statement, with the judge's verdict.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub text: Text,
    /// `None` when the judge gave no verdict.
    pub backed: Option<bool>,
    /// The judge's own word where it says more than `backed`, such as "borderline".
    pub label: Option<Text>,
    /// The rank, from 1, of the chunk that it cites. That chunk may not exist.
    pub chunk: Option<usize>,
    pub reason: Option<Text>,
}
