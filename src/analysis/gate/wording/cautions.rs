//! The words for the gate's warnings.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexSet;

use super::{direction_setting, keys, labelled};
use crate::analysis::gate::outcome::{Allowance, Blindness, Caution, Ruling};
use crate::model::Direction;
use crate::text::number::{count, fixed, plain};
use crate::text::words::counted;

impl Ruling<'_> {
    /// One sentence or two each.
    pub fn warnings(&self) -> Vec<String> {
        let all = self.cautions.iter().map(|(label, caution)| labelled(label.as_deref(), caution));
        Vec::from_iter(IndexSet::<String>::from_iter(all))
    }
}

impl Display for Caution {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let questions = |number: &usize| counted(*number, "question");
        f.write_str(&match self {
            Self::Omitted(omission) => omission.to_string(),
            Self::NoBaseline => {
                "There is nothing to compare it with, so only floors and ceilings apply.".to_owned()
            }
            Self::Blind(why) => format!("The gate is blind: {why}."),
            Self::Toothless { metric, limit, scale: [bottom, top] } => {
                let advice = match *top == 1.0 && (1.0..100.0).contains(limit) {
                    true => format!(" For {limit}%, write {}.", plain(limit / 100.0)),
                    false => String::new(),
                };
                format!(
                    "The limit of {limit} on {metric} holds nothing back, since its scores lie between {bottom} and {top}.{advice}"
                )
            }
            Self::Unruled(metric, shift) => format!(
                "The candidate is clearly worse on {metric}, which no rule covers: {shift}. --fail-on-worse would fail it."
            ),
            Self::Dearer(metric, shift) => {
                let rise = match shift.values[1] / shift.values[0] {
                    times if !times.is_finite() || times < 1.005 => String::new(),
                    times if times < 2.0 => format!(" by {}%", fixed((times - 1.0) * 100.0, 0)),
                    times => format!(" to {} times as much", fixed(times, 1).trim_end_matches(".0")),
                };
                format!("{metric} clearly rose{rise}: {shift}.")
            }
            Self::AssumedGain(metric, shift, direction) => format!(
                "{metric} clearly {}: {shift}. That passes only because {} is assumed to be better. Settle it with {}.",
                if *direction == Direction::Higher { "rose" } else { "fell" },
                direction.word(),
                direction_setting(metric)
            ),
            Self::Excused(metric, excuse) => excuse.sentence(metric),
            Self::Unproven(metric, shift, allowance) => format!(
                "{metric} went {shift}. That is not called worse only because {}. A rule such as --max-drop {metric}=X would hold it.",
                match allowance {
                    Allowance::Chance => "it could be chance",
                    Allowance::NoisyRuns => "the baseline's runs differ by as much",
                }
            ),
            Self::Unsteady { metric, side, band: [low, high], format } => format!(
                "On {metric} the repeats of {side} go from {} to {}, and only their average was checked. Check that they are one unchanged system.",
                format.value(*low),
                format.value(*high)
            ),
            Self::ThinBaseline { metric, unscored, total } => format!(
                "On {metric} the baseline has no score for {} of {}, so a loss there would not show. Run the baseline again.",
                count(*unscored),
                questions(total)
            ),
            Self::UnsavedJudge => {
                "Only the baseline saved its judge. Check that the candidate had the same one.".to_owned()
            }
            Self::OneOfMany(metric, others) => format!(
                "{metric} is worse, but passes: one of {} beside the headline may be so by chance. A rule such as --max-drop {metric}=X would hold it.",
                counted(*others, "metric")
            ),
            Self::Crowded(metric, candidates) => format!(
                "{metric} would be clearly worse, but for the correction over the {} that are judged together.",
                counted(*candidates, "candidate")
            ),
            Self::SiteUnsure(metric, candidates) => format!(
                "On {metric} the site says “Can't tell”, because it corrects for all {} and the gate only for what it judges.",
                counted(*candidates, "candidate")
            ),
            Self::UnruledObstacle(metrics) => {
                format!("The candidate can't be compared on {}, which no rule covers.", keys(metrics))
            }
            Self::Refusals(refusals) => {
                format!("A clear rise: {refusals}. --fail-on-worse would fail it.")
            }
            Self::LastingFall(metric, event) => {
                format!("Among the last runs, {metric} {event}, and has not recovered since.")
            }
            Self::FewRuns(runs) => format!(
                "With only {} to go by, the test allows for the choice of questions, but not for the noise between runs.",
                counted(*runs, "earlier run")
            ),
            Self::Declined(declined) => format!(
                "The candidate declined {} that the baseline scored, leaving nothing to judge there.",
                questions(declined)
            ),
            Self::Lost(metric, lost) => format!("On {metric} {lost}. That may flatter the candidate."),
            Self::FewerAttempts([before, after]) => format!(
                "The candidate saved at most {} at a question, where the baseline saved {}. Check that none were dropped.",
                counted(*after, "attempt"),
                count(*before)
            ),
            Self::OtherReferences(changed) => format!(
                "The reference answers of {} changed, so their scores may not measure the same.",
                questions(changed)
            ),
            Self::FailedInRule { subject, failed, total } => format!(
                "On {subject}, {} of {} failed, which may flatter the figure. --min-each would fail them.",
                count(*failed),
                questions(total)
            ),
            Self::FewInRule { subject, scored, total } => format!(
                "On {subject}, the rule rests on only {} of {}.",
                count(*scored),
                questions(total)
            ),
            Self::LeftRule(subject, left) => format!(
                "The runs disagree on what {subject} selects, and the rule leaves out {}.",
                questions(left)
            ),
            Self::Caveat(sentence) => sentence.clone(),
        })
    }
}

impl Display for Blindness {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::TotalsOnly => f.write_str(
                "totals alone can never be clearly worse. Give a rule such as --max-drop KEY=X",
            ),
            Self::Identical => f.write_str(
                "on the metrics that it checks, every question scores the same in both runs. Check that the candidate really ran the change",
            ),
            Self::TooFew { units, unit, fewest } => write!(
                f,
                "with {}, too few for any result to be significant, it cannot fail. It needs at least {fewest}, or a rule such as --max-drop KEY=X",
                counted(units, unit)
            ),
        }
    }
}
