//! The kind of metric that a column is, if any, when `report.toml` does not say.

use super::contest;
use super::entries::{Entry, LONGEST_LABEL};
use super::looks::INPUTS;
use super::measure::Measure;
use super::naming::without_value_key;
use crate::import::account::Why;
use crate::import::aliases::{REASONS, is_among};
use crate::import::cell::verdict::Flag;
use crate::model::MetricKind;
use crate::model::catalogue::{self, Sense, words};

pub const SCORE_HOLDERS: &str =
    "scores metrics metric feedback grades ratings criteriascores rubric";
/// What is under these keys holds when it is true, whatever it is called.
pub const CHECK_HOLDERS: &str = "assertions checks";
/// A column with more kinds of word than this is prose.
pub const MOST_LABELS: usize = 12;

impl Measure<'_> {
    pub fn kind_by_evidence(&self, is_judged: bool, last: &str) -> Option<(MetricKind, Why)> {
        let (column, sense) = (self.column, self.sense);
        let numbers = || self.numbers();
        let has_flags = self.entries.iter().any(|entry| entry.flag().is_some());
        let has_verdicts =
            self.has_flag(true, Flag::Verdict) || self.has_flag(false, Flag::Verdict);
        let has_values = numbers().next().is_some() || has_flags;
        let are_whole = numbers().all(|number| number.fract() == 0.0);
        let are_shares =
            has_flags || (!are_whole && numbers().all(|number| (0.0..=1.0).contains(&number)));
        let is_binary = numbers().all(|number| number == 0.0 || number == 1.0);
        let names_check = || {
            !is_among(last, "id idx index")
                && words(&self.name)
                    .iter()
                    .any(|word| word == "has" || catalogue::sense(word).is_score())
        };
        let name = words(&self.name);
        let opens_as_check = || {
            let has = |list| name.iter().any(|word| is_among(word, list));
            has("within")
                || (catalogue::sense(&name[0]) == Sense::Good
                    && !has("threshold weight k limit max"))
        };
        let is_plural = catalogue::is_plural(last);
        let names_things = (is_plural
            || (name.len() > 1 && name.iter().any(|word| word == "total")))
            && !name.iter().any(|word| catalogue::sense(word) == Sense::Good);
        let score = |why| Some((MetricKind::Quality, why));
        let other = |why| has_values.then_some((MetricKind::Other, why));

        let is_known = matches!(sense, Sense::Good | Sense::Bad);
        let describes = is_among(last, REASONS)
            || is_among(last, "model name prompt type method mode note notes scoring category")
            || name.first().is_some_and(|first| first == "comment");
        // A column of times may hold the time of day, in seconds since 1970.
        let is_clock = numbers().next().is_some_and(|first| first >= 1e9);
        if (!is_known && (is_clock || column.is_within(INPUTS)))
            || (matches!(sense, Sense::Unknown | Sense::Count)
                && name.len() == 1
                && self.counts_rows())
            || (sense == Sense::Bad && self.counts_attempts())
        {
            return None;
        }
        if last == "status" {
            let subject = words(column.name);
            let is_tests = subject.iter().all(|word| {
                is_among(word, "status test case eval evaluation judge result final overall")
                    || catalogue::sense(word).is_score()
            });
            let is_passed = self.has_flag(true, Flag::Verdict)
                && !self.counts_labels()
                && column.holder().is_empty();
            let has_passed = has_verdicts
                || self.entries.iter().all(|entry| !matches!(entry, Entry::Flag(true, ..)));
            return match () {
                () if !has_flags || self.labels().len() > MOST_LABELS => None,
                // A call succeeds or fails, but only a test passes.
                () if is_passed && !subject.iter().any(|word| word == "cache") => {
                    score(Why::Values)
                }
                () if is_tests
                    && has_passed
                    && (has_verdicts || (!self.counts_labels() && subject.len() == 1)) =>
                {
                    score(Why::Values)
                }
                () => other(Why::Name).filter(|_| !self.counts_labels() && column.distinct() > 1),
            };
        }
        if self.counts_labels() {
            let labels = self.labels();
            let recur = labels.len() <= 4 || labels.len() * 2 <= column.filled().count();
            let are_few = recur
                && labels.len() <= MOST_LABELS
                && labels.iter().all(|label| label.chars().count() <= LONGEST_LABEL);
            let names_grades = (catalogue::sense(last) == Sense::Good || last == "hallucination")
                || is_among(last, "result outcome decision")
                || contest::is_of_winners(column)
                || (is_known && last == "label");
            let is_verdict = (is_judged && (has_flags || names_grades))
                || (has_verdicts && sense == Sense::Unknown);
            return score(Why::NameAndValues).filter(|_| {
                are_few
                    && is_verdict
                    && !describes
                    && !name
                        .first()
                        .is_some_and(|first| is_among(first, "actual predicted expected"))
            });
        }
        match sense {
            _ if describes
                && !(has_flags && column.is_within(CHECK_HOLDERS))
                && !has_verdicts
                && numbers().next().is_none()
                && (is_among(last, REASONS) || !(has_flags && is_known)) =>
            {
                None
            }
            _ if column.is_within(CHECK_HOLDERS)
                && has_values
                && is_binary
                && (sense == Sense::Count
                    || (has_flags && matches!(sense, Sense::Label | Sense::Setting))) =>
            {
                score(Why::Holder)
            }
            Sense::Good if catalogue::may_count(&self.name) && are_whole && !is_binary => {
                other(Why::NameAndValues)
            }
            Sense::Bad if column.key() == "error" && has_flags => other(Why::NameAndValues),
            Sense::Good => score(Why::Name),
            Sense::Unknown | Sense::Either
                if names_things && are_whole && !is_binary && !column.is_within(SCORE_HOLDERS) =>
            {
                other(Why::NameAndValues)
            }
            Sense::Bad | Sense::Either => {
                score(Why::Name).filter(|_| has_values || (is_judged && last == "score"))
            }
            Sense::Latency | Sense::Tokens | Sense::Cost if !has_flags => {
                has_values.then_some((sense.kind(), Why::Name))
            }
            _ if !has_values => None,
            Sense::Label | Sense::Setting
                if column.is_within(SCORE_HOLDERS)
                    && (!column.holder().contains('.') || column.holder().ends_with(".rubric"))
                    && are_shares =>
            {
                score(Why::Holder)
            }
            // `source` may name one, or say whether the right one was cited.
            Sense::Label
                if !catalogue::describes_question(&self.name)
                    && !column.is_within("expected reference metadata meta")
                    && (are_shares || (is_binary && names_check())) =>
            {
                score(Why::Nothing)
            }
            // `hit_at_budget` and `cites_expected_source` end as a setting and a label do.
            Sense::Label | Sense::Setting
                if is_binary
                    && name.len() > 2
                    && !column.is_within("expected reference")
                    && opens_as_check() =>
            {
                score(Why::NameAndValues)
            }
            Sense::Label | Sense::Setting => None,
            _ if has_verdicts => score(Why::Values),
            // `citations` may be how many there were, or how good.
            Sense::Count if are_shares && !is_among(last, "mb gb memory speed throughput") => {
                score(Why::Values)
            }
            Sense::Count
                if is_among(column.holder(), "scores grades ratings rubric")
                    && is_plural
                    && !is_among(&name[0], "n num number total")
                    && numbers().all(|number| number <= 10.0) =>
            {
                score(Why::Holder)
            }
            Sense::Count | Sense::Spread | Sense::Status | Sense::Confidence | Sense::Search => {
                other(Why::Name)
            }
            _ if column.is_within(SCORE_HOLDERS)
                || column.is_within(CHECK_HOLDERS)
                || without_value_key(column.name) != column.name =>
            {
                score(Why::Holder)
            }
            _ if column.is_within("metadata meta") || self.counts_rows() => None,
            _ if are_whole && numbers().any(|number| number > 100.0) => other(Why::Values),
            _ => score(if is_judged { Why::Values } else { Why::Nothing }),
        }
    }
}
