//! The words for a comparison's label, reason and slices.

use super::{Comparison, Doubt, Margin, Reason, SliceChange, Verdict, Ways, in_slice};
use crate::analysis::Suite;
use crate::text::number::{count, plain};
use crate::text::words::{capitalised, counted, in_sentence};

/// Nobody will write more questions than this, so a larger estimate is not spelt out.
const OUT_OF_REACH: usize = 10_000;

impl Comparison {
    pub fn ways(&self, suite: &Suite) -> Ways {
        Ways::of(&suite.metrics[self.metric].metric)
    }

    pub fn label(&self, suite: &Suite) -> &'static str {
        match self.settled() {
            Some(margin) if margin.equivalent => "No real change",
            Some(_) => self.ways(suite).no_loss,
            None => self.ways(suite).label(self.verdict),
        }
    }

    /// The margin, where no change is clear but a loss that matters is ruled out.
    pub fn settled(&self) -> Option<Margin> {
        self.margin.filter(|margin| margin.no_worse && self.verdict == Verdict::Unclear)
    }

    /// The changes that are not ruled out. That is the interval, unless so few questions moved that
    /// the bounds are much wider.
    fn open_range(&self) -> Option<[f64; 2]> {
        let [low, high] = self.change.bounds?;
        let Some([from, to]) = self.change.interval else { return Some([low, high]) };
        let (low, high) = (low.min(from), high.max(to));
        Some(if high - low > 1.25 * (to - from) { [low, high] } else { [from, to] })
    }

    /// "any change is between −0.03 and +0.03, and about 560 questions would settle it".
    ///
    /// Beside the interval, the range is given only where it says more than that does.
    pub fn outlook(&self, suite: &Suite, is_beside_interval: bool) -> Option<String> {
        let (format, interval) = (suite.metrics[self.metric].format, self.change.interval);
        let range =
            self.open_range().filter(|&range| !is_beside_interval || Some(range) != interval);
        let range = range.map(|range| {
            let [low, high] = range.map(|end| format.change(end));
            let direction = suite.metrics[self.metric].metric.direction;
            let loss = -direction.gain(range[0]).min(direction.gain(range[1]));
            match interval.is_some_and(|interval| interval != range) {
                true if is_beside_interval => {
                    format!(
                        "a {} of up to {} is not ruled out",
                        self.ways(suite).loss,
                        format.value(loss)
                    )
                }
                true => format!(
                    "on so little evidence the true change could be anywhere from {low} to {high}"
                ),
                false => format!("any change is between {low} and {high}"),
            }
        });
        let needed = self.questions_needed().filter(|&needed| needed <= OUT_OF_REACH);
        let needed =
            needed.map(|needed| format!("about {} would settle it", counted(needed, "question")));
        range.into_iter().chain(needed).reduce(|range, needed| format!("{range}, and {needed}"))
    }

    /// Whether a slice has a verdict that the total lacks, or moved further than it.
    pub fn is_led_by(&self, slice: &SliceChange) -> bool {
        let size = |delta: Option<f64>| delta.unwrap_or(0.0).abs();
        slice.verdict.is_clear()
            && (slice.verdict != self.verdict || size(slice.change.delta) > size(self.change.delta))
    }

    /// The figures of a slice that the title has named.
    pub fn slice_figures(&self, slice: &SliceChange, suite: &Suite) -> String {
        let figures =
            suite.metrics[self.metric].format.against(slice.change.means.unwrap_or_default());
        let (questions, place) =
            (counted(slice.change.paired, "question"), in_slice(suite, Some(slice.slice)));
        format!("On the {questions}{place}, it scores {figures}.")
    }

    /// What happened in a slice, as one sentence.
    pub fn slice_sentence(&self, slice: &SliceChange, subject: &str, suite: &Suite) -> String {
        let shown = &suite.metrics[self.metric];
        let (metric, place) =
            (in_sentence(&shown.metric.label), in_slice(suite, Some(slice.slice)));
        let way = self.ways(suite).adjective_for(slice.verdict);
        let finding = match self.is_led_by(slice) {
            true if slice.verdict == self.verdict => {
                format!("is {way} on {metric} most of all{place}")
            }
            true => format!("is {way} on {metric}{place}"),
            false => format!("changes {metric} less{place} than elsewhere"),
        };
        let figures = shown.format.against(slice.change.means.unwrap_or_default());
        format!("{subject} {finding}: {figures} over {}.", counted(slice.change.paired, "question"))
    }

    /// "better" or "worse": the way that it leans.
    pub fn way(&self, suite: &Suite) -> &'static str {
        self.ways(suite).adjective[usize::from(self.gain(suite).is_some_and(|gain| gain < 0.0))]
    }

    /// The reason, as one sentence.
    pub fn why(&self, suite: &Suite) -> String {
        let ([gained, lost], change) = (self.ways(suite).verb, &self.change);
        let tally = format!(" ({} {gained}, {} {lost})", count(change.wins), count(change.losses));
        self.reason_with(Some(&tally), suite)
    }

    /// The reason, for a table that has the interval, wins and losses in columns of their own.
    /// Empty where those and the verdict say it all.
    pub fn why_briefly(&self, suite: &Suite) -> String {
        self.reason_with(None, suite)
    }

    fn reason_with(&self, tally: Option<&str>, suite: &Suite) -> String {
        let (is_brief, tally) = (tally.is_none(), tally.unwrap_or_default());
        let (way, moved) = (self.way(suite), self.change.moved());
        let questions = counted(self.change.paired, "question");
        let clusters = self.change.clusters.map(|clusters| counted(clusters, "cluster"));
        let doubt = match &self.reason {
            _ if let Some(margin) = self.settled() => return self.within(margin, suite),
            Reason::Incomparable(obstacle) => return obstacle.sentence(suite),
            Reason::TotalsOnly if self.change.delta.is_none_or(|delta| delta == 0.0) => {
                "The totals are equal, but single questions were not saved".to_owned()
            }
            Reason::TotalsOnly => format!("It leans {way}, but totals alone can't rule out chance"),
            Reason::NoneMoved | Reason::ClearGain | Reason::ClearLoss if is_brief => {
                return String::new();
            }
            Reason::NoneMoved => {
                return format!("No question moved, of {} compared.", count(self.change.paired));
            }
            Reason::ClearGain | Reason::ClearLoss => {
                let clusters =
                    clusters.map(|clusters| format!(" in {clusters}")).unwrap_or_default();
                return format!(
                    "The change over {questions}{clusters}{tally} is too large to put down to chance."
                );
            }
            Reason::CancelsOut => {
                format!("It leans neither way: gains and losses cancel out{tally}")
            }
            Reason::BelowFloor(floor) => {
                format!("It leans {way}, but by no more than the noise floor of {}", plain(*floor))
            }
            Reason::Chance { doubt, .. } => match doubt {
                Doubt::Correction(tests) => format!(
                    "It leans {way}, and only the correction for making {tests} comparisons stands in the way"
                ),
                Doubt::FewMoved | Doubt::Scatter if is_brief => {
                    let outlook = self.outlook(suite, true);
                    return outlook.map(|outlook| capitalised(&outlook) + ".").unwrap_or_default();
                }
                Doubt::FewMoved if moved == self.change.paired => {
                    format!("Only {questions} could be compared and moved, leaning {way}")
                }
                Doubt::FewMoved => format!("Only {moved} of {questions} moved, leaning {way}"),
                Doubt::FewerButLarger | Doubt::Scatter => {
                    let how = if *doubt == Doubt::Scatter {
                        ""
                    } else {
                        " through fewer but larger moves"
                    };
                    let over =
                        clusters.map(|clusters| format!("over {clusters} ")).unwrap_or_default();
                    format!("It leans {way}{how}{tally}, but {over}that could be chance")
                }
            },
            Reason::WithinBand => format!(
                "It leans {way}, but unchanged repeats differ by as much, so more repeats, not more questions, would settle it"
            ),
        };
        match self.outlook(suite, is_brief) {
            Some(outlook) => format!("{doubt}; {outlook}."),
            None => doubt + ".",
        }
    }

    /// What a settled comparison rules out.
    pub fn within(&self, margin: Margin, suite: &Suite) -> String {
        let shown = &suite.metrics[self.metric];
        let size = if shown.metric.is_quality() {
            plain(margin.size)
        } else {
            shown.format.value(margin.size)
        };
        let loss = self.ways(suite).loss;
        let way = self.way(suite);
        match self.reason {
            _ if margin.equivalent => {
                format!("A change of {size} or more, either way, is ruled out.")
            }
            Reason::BelowFloor(_) => format!(
                "It leans {way}, but by no more than the noise floor of {size}, and a {loss} of that size is ruled out."
            ),
            Reason::Chance { doubt: Doubt::Correction(tests), .. } => format!(
                "A {loss} of {size} or more is ruled out, and only the correction for making {tests} comparisons keeps it from being called {way}."
            ),
            _ => format!("A {loss} of {size} or more is ruled out."),
        }
    }

    /// Each caveat, as one sentence.
    pub fn caveat_sentences(&self, suite: &Suite) -> Vec<String> {
        let name = &suite.setups[self.candidate].label;
        self.caveats.iter().map(|caveat| caveat.sentence(name, self, suite)).collect()
    }
}
