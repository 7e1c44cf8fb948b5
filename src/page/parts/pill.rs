//! Scores and verdicts as small coloured labels. The words always say what the colour does.

use std::fmt;

use askama::filters::HtmlSafe;

use crate::analysis::comparison::Ways;
use crate::analysis::faults::merit;
use crate::analysis::{Comparison, MetricId, Suite, SuiteMetric, Verdict};
use crate::chart::Tone;
use crate::model::{Attempt, Metric, Score, Value};
use crate::text::html::escape;
use crate::text::number::DASH;
use crate::text::words::{in_sentence, shortened};

/// With more metrics than this, an answer shows the first; the tables have them all.
const MOST_PILLS: usize = 24;

pub struct Pill {
    pub text: String,
    pub tone: Tone,
}

impl Pill {
    pub fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone }
    }

    pub fn verdict(verdict: Verdict, metric: &Metric) -> Self {
        Self::new(Ways::of(metric).label(verdict), verdict.tone(metric))
    }

    /// A comparison's verdict, or what it rules out.
    pub fn of(comparison: &Comparison, suite: &Suite) -> Self {
        let tone = comparison.verdict.tone(&suite.metrics[comparison.metric].metric);
        Self::new(comparison.label(suite), comparison.settled().map_or(tone, |_| Tone::Accent))
    }

    pub fn value(metric: &SuiteMetric, value: Value) -> Self {
        let text = match value {
            Value::Scored(number) => metric.format.score(number),
            Value::Unscored => DASH.to_owned(),
            Value::Failed | Value::Tainted(_) => "failed".to_owned(),
        };
        Self::new(text, Self::tone(metric, value))
    }

    pub fn tone(metric: &SuiteMetric, value: Value) -> Tone {
        match value {
            Value::Scored(number) if metric.metric.is_quality() => tone_of(merit(metric, number)),
            Value::Scored(_) | Value::Unscored => Tone::Plain,
            Value::Failed | Value::Tainted(_) => Tone::Middling,
        }
    }

    /// The judge's own word where it gave one, else the number.
    pub fn score(metric: &SuiteMetric, score: &Score) -> Self {
        match score.label().filter(|_| !score.value.is_failure()) {
            Some(label) => Self::new(shortened(label, 24), Self::tone(metric, score.value)),
            None => Self::value(metric, score.value),
        }
    }

    /// What became of an attempt, in a word or a number.
    pub fn outcome(suite: &Suite, attempt: &Attempt) -> Self {
        let headline = suite
            .quality_metrics()
            .next()
            .and_then(|(_, shown)| Some(Self::score(shown, attempt.score(&shown.metric.key)?)));
        match (attempt.refused, headline.filter(|pill| pill.text != DASH)) {
            _ if attempt.error.is_some() => Self::new("failed", Tone::Bad),
            (Some(true), _) if attempt.refused_wrongly() => Self::new("✕ refused", Tone::Bad),
            (Some(false), _) if attempt.refused_wrongly() => Self::new("✕ answered", Tone::Bad),
            (_, Some(headline)) => headline,
            (Some(true), None) if attempt.question.should_refuse == Some(true) => {
                Self::new("✓ refused", Tone::Good)
            }
            (Some(true), None) => Self::new("refused", Tone::Plain),
            _ => Self::new(DASH, Tone::Plain),
        }
    }

    pub fn wrong_refusal(attempt: &Attempt) -> Self {
        let duty = if attempt.refused == Some(true) { "answered" } else { "refused" };
        Self::new(format!("should have {duty}"), Tone::Bad)
    }

    /// A named pill for each of `metrics` that an attempt has a score on. Only faults get a colour.
    pub fn named(
        suite: &Suite,
        attempt: &Attempt,
        metrics: impl IntoIterator<Item = MetricId>,
    ) -> Vec<Self> {
        let named = |metric: MetricId| {
            let shown = &suite.metrics[metric];
            let score = attempt
                .score(&shown.metric.key)
                .filter(|score| !(attempt.error.is_some() && score.value.is_failure()))?;
            let Self { text, tone } =
                Some(Self::score(shown, score)).filter(|pill| pill.text != DASH)?;
            let name = in_sentence(&shortened(&shown.metric.label, 40));
            let text = if score.value.is_failure() { "judge failed" } else { &text };
            let text = [&name, ": ", text].concat();
            Some(Self::new(text, if tone == Tone::Good { Tone::Plain } else { tone }))
        };
        metrics.into_iter().filter_map(named).take(MOST_PILLS).collect()
    }
}

fn tone_of(merit: f64) -> Tone {
    match merit {
        ..=0.25 => Tone::Bad,
        ..=0.7 => Tone::Middling,
        ..=0.999 => Tone::Plain,
        _ => Tone::Good,
    }
}

impl fmt::Display for Pill {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("<span class=\"pill")?;
        if self.tone != Tone::Plain {
            write!(f, " {}", self.tone)?;
        }
        write!(f, "\">{}</span>", escape(&self.text))
    }
}

impl HtmlSafe for Pill {}
