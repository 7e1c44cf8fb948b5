//! What a headline says of the best set, and of slices.

use super::{HeadlineWriter, NAMED};
use crate::analysis::comparison::{Best, Comparison, SliceChange, Verdict};
use crate::analysis::{SetupId, Suite};
use crate::model::MetricKind;
use crate::text::words::{counted, list};

/// In characters. A title counts setups whose names together are longer.
const LONGEST_NAMES: usize = 60;
const MOST_SLICES: usize = 2;

impl HeadlineWriter<'_> {
    /// Where some candidate is better than the baseline: the winner, or those tied for best.
    pub(super) fn winners(&self, best: &Best, better: &[&Comparison]) -> Option<String> {
        let is_better = |setup: &SetupId| better.iter().any(|found| found.candidate == *setup);
        if best.ranked.len() < 3 || !best.setups.iter().any(is_better) {
            return None;
        }
        let (metric, top) = (self.metric(best.metric), self.ways(best.metric).superlative[0]);
        let all = counted(best.ranked.len(), "setup");
        Some(match (&best.setups[..], self.named(&best.setups)) {
            (&[only], _) => format!("{} is the {top} of {all} on {metric}", self.name(only)),
            (_, Some(names)) => format!("{names} are tied for {top} on {metric}"),
            (tied, None) => format!("{} of {all} are tied for {top} on {metric}", tied.len()),
        })
    }

    /// Their names, if those fit in a title.
    fn named(&self, setups: &[SetupId]) -> Option<String> {
        let names = list(setups.iter().map(|&setup| self.name(setup)), NAMED);
        (setups.len() <= NAMED && names.chars().count() <= LONGEST_NAMES).then_some(names)
    }

    /// Who is tied, unless that has been said or is everyone, and which of them costs least.
    pub(super) fn tie(&self, best: &Best, has_winners: bool) -> Option<String> {
        let (suite, tied) = (self.suite, best.setups.len());
        let top = self.ways(best.metric).superlative[0];
        let is_said = has_winners && self.named(&best.setups).is_some();
        let names = list(best.setups.iter().map(|&setup| self.name(setup)), NAMED);
        let who = (!is_said && tied > 1).then(|| format!("{names} are tied for {top}"));
        let Some((setup, expense)) = best.cheapest else {
            // A tie that the baseline is in says no more than that none is clearly better.
            return who.filter(|_| !best.setups.contains(&suite.baseline)).map(|who| who + ".");
        };
        let claim = match suite.metrics[expense].metric.kind {
            MetricKind::Latency => "is the fastest",
            MetricKind::Tokens => "uses the fewest tokens",
            _ => "is the cheapest",
        };
        let spent = |setup| suite.metrics[expense].format.optional(self.mean(setup, expense));
        let against = match best.setups[0] {
            leader if leader == setup => String::new(),
            leader if has_winners => format!(" against the leader's {}", spent(leader)),
            leader => format!(" against {} for {}", spent(leader), self.name(leader)),
        };
        let among = match who {
            // Long names would bury the one that matters, and the table marks them all.
            Some(who) if names.chars().count() <= LONGEST_NAMES => format!("{who}. Of these"),
            _ => format!("Of the {tied} tied for {top}"),
        };
        Some(format!("{among}, {} {claim}: {}{against}.", self.name(setup), spent(setup)))
    }

    /// The slice that belongs in the title: one with a verdict that the total lacks.
    pub(super) fn slice_in_title<'c>(
        &'c self,
        comparison: &'c Comparison,
    ) -> Option<&'c SliceChange> {
        let mut notable = comparison.notable_slices(self.suite);
        let found =
            notable.find(|found| found.verdict.is_clear() && found.verdict != comparison.verdict);
        found.filter(|_| comparison.verdict != Verdict::Worse)
    }

    /// A sentence for each of the slices that most need saying, losses first.
    pub(super) fn slices(
        &self,
        comparisons: &[&Comparison],
        subject: Option<&str>,
        titled: Option<&SliceChange>,
    ) -> Vec<String> {
        let suite = self.suite;
        let mut found: Vec<(&Comparison, &SliceChange)> = comparisons
            .iter()
            .flat_map(|&comparison| {
                most_notable(comparison, suite).map(move |slice| (comparison, slice))
            })
            .collect();
        found.sort_by_key(|(_, slice)| slice.verdict != Verdict::Worse);
        let sentence = |(comparison, slice): (&Comparison, &SliceChange)| {
            if titled.is_some_and(|titled| std::ptr::eq(titled, slice)) {
                return comparison.slice_figures(slice, suite);
            }
            comparison.slice_sentence(
                slice,
                subject.unwrap_or(self.name(comparison.candidate)),
                suite,
            )
        };
        found.into_iter().take(MOST_SLICES).map(sentence).collect()
    }
}

/// When one slice holds a change, the others differ from the rest only by not having it.
fn most_notable<'a>(
    comparison: &'a Comparison,
    suite: &'a Suite,
) -> impl Iterator<Item = &'a SliceChange> {
    let leads = |found: &SliceChange| comparison.is_led_by(found);
    let has_leader = comparison.notable_slices(suite).any(leads);
    comparison.notable_slices(suite).filter(move |found| !has_leader || leads(found))
}
