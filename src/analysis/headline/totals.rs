//! The headline of runs that saved only totals.

use super::{Headline, HeadlineWriter};
use crate::analysis::{Comparison, MetricId, SetupId, Verdict};

impl HeadlineWriter<'_> {
    /// Several setups with nothing but means, which can be ranked but not tested.
    pub(super) fn totals(&self) -> Headline {
        let (suite, shown) = (self.suite, &self.suite.metrics[MetricId::HEADLINE]);
        let merit = |setup: SetupId| {
            self.mean(setup, MetricId::HEADLINE)
                .map_or(f64::MIN, |mean| shown.metric.direction.gain(mean))
        };
        let best = suite
            .setups
            .keys()
            .rev()
            .max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
            .unwrap_or_default();
        let value = |setup: SetupId| shown.format.optional(self.mean(setup, MetricId::HEADLINE));
        let title = format!(
            "{} has the {} {}, {}",
            self.name(best),
            self.ways(MetricId::HEADLINE).superlative[0],
            self.metric(MetricId::HEADLINE),
            value(best)
        );
        let mut details = Vec::new();
        if best != suite.baseline {
            details.push(format!(
                "The baseline, {}, has {}.",
                self.name(suite.baseline),
                value(suite.baseline)
            ));
        }
        let field = || {
            suite.comparisons.iter().filter(|comparison| comparison.metric == MetricId::HEADLINE)
        };
        let by_label = |comparison: &&Comparison| {
            let [before, after] =
                [comparison.baseline, comparison.candidate].map(|setup| suite.first_run(setup));
            before.label.is_some() && before.label == after.label
        };
        let matched: Vec<&Comparison> = field()
            .filter(by_label)
            .filter(|comparison| comparison.change.delta.is_some())
            .collect();
        if let Some(worst) = matched.iter().min_by(|a, b| self.gain(a).total_cmp(&self.gain(b))) {
            let fell = matched.iter().filter(|comparison| self.gain(comparison) < 0.0).count();
            details.push(match fell {
                0 => "Label against label, none is behind the baseline's file.".to_owned(),
                _ => format!(
                    "Label against label, {fell} of {} fell behind the baseline's file, {} the most ({}).",
                    matched.len(),
                    self.name(worst.candidate),
                    self.delta(worst)
                ),
            });
        }
        let incomparable: Vec<&Comparison> =
            field().filter(|comparison| comparison.verdict == Verdict::Incomparable).collect();
        if !incomparable.is_empty() {
            details.push(format!(
                "{} can't be compared with the baseline.",
                self.names(&incomparable)
            ));
        }
        details
            .push("Only totals were saved, so no difference can be told from chance.".to_owned());
        let candidate = Some(best).filter(|&best| best != suite.baseline);
        Headline { title, details, candidate, caveats_of: None }
    }
}
