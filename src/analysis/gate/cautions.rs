//! What fails no check, but must be read before a merge.

use std::collections::BTreeSet;

use super::limits::Applied;
use super::outcome::{Blindness, Caution, Ruling};
use super::pair::JudgedPair;
use super::rule::{Target, Terms};
use crate::analysis::comparison::alerts::alerts;
use crate::analysis::history::Step;
use crate::analysis::plan::last_runs;
use crate::analysis::study::pairing::Pairing;
use crate::analysis::study::{Asked, Setup};
use crate::analysis::{Comparison, QuestionId, SetupId, Verdict, settings};
use crate::config::gate::RuleKind;
use crate::model::Direction;
use crate::stats::sign_flip;

/// Of those that lost, and of those that gained.
const MOST_SLICES: usize = 3;

pub fn add(terms: &Terms, pairs: &[JudgedPair], ruling: &mut Ruling) {
    // That a change left some labels alone is no sign that it never ran. One that is dearer did run.
    let is_identical = pairs.iter().all(|pair| {
        let mut measured = terms.gated(pair).filter(|compared| compared.change.delta.is_some());
        measured.all(|compared| compared.verdict == Verdict::Identical)
            && !pair.comparisons.iter().any(|compared| is_dearer(pair, compared))
    });
    for pair in pairs {
        for compared in &pair.comparisons {
            let Some(caution) = on_move(terms, pair, compared) else { continue };
            ruling.warn(pair.label, caution);
            pair.unsure_on_site(compared)
                .into_iter()
                .for_each(|unsure| ruling.warn(pair.label, unsure));
        }
        let measured = terms.gated(pair).filter(|compared| compared.change.delta.is_some());
        for caution in measured.flat_map(|compared| on_sides(terms, pair, compared)) {
            ruling.warn(pair.label, caution);
        }
        slices(pair, ruling);
        lasting_falls(terms, pair).for_each(|fall| ruling.warn(pair.label, fall));
        let audits = pair.suite.audits.iter().filter(|audit| terms.gate(pair, audit.metric));
        for alert in audits.flat_map(|audit| alerts(audit, &pair.comparisons, pair.suite)) {
            ruling.warn(None, Caution::Caveat(alert));
        }
        if let Some(why) =
            blindness(terms, pair, is_identical, pairs.len()).filter(|_| ruling.passed())
        {
            ruling.warn(None, Caution::Blind(why));
        }
        for caution in pair.baseline.into_iter().flat_map(|side| on_pairing(terms, pair, side)) {
            ruling.warn(None, caution);
        }
    }
}

/// A change that sits in one slice shows in no check, least of all when the total is level.
fn slices(pair: &JudgedPair, ruling: &mut Ruling) {
    let (suite, subject) = (pair.suite, pair.label.unwrap_or("The candidate"));
    let found = pair
        .tested()
        .flat_map(|compared| compared.notable_slices(suite).map(move |slice| (compared, slice)));
    let clear = found.filter(|(_, slice)| slice.verdict.is_clear());
    let (losses, gains): (Vec<_>, Vec<_>) =
        clear.partition(|(_, slice)| slice.verdict == Verdict::Worse);
    for (compared, slice) in losses.iter().take(MOST_SLICES) {
        ruling.warn(None, Caution::Caveat(compared.slice_sentence(slice, subject, suite)));
    }
    // Gains are shown above the warnings, where they would tell half the story of a loss.
    let gains = gains.into_iter().filter(|_| losses.is_empty()).take(MOST_SLICES);
    ruling
        .notes
        .extend(gains.map(|(compared, slice)| compared.slice_sentence(slice, subject, suite)));
}

/// Being in line with the last runs is no comfort where those had already fallen.
fn lasting_falls<'a>(terms: &'a Terms, pair: &'a JudgedPair) -> impl Iterator<Item = Caution> {
    let suite = pair.suite;
    let last = pair
        .baseline
        .map(|side| &suite.setups[side])
        .filter(|side| side.family == last_runs::FAMILY);
    let steps = suite.history.as_ref().map_or(&[][..], |history| &history.steps);
    let has_recovered = move |fall: &Step| {
        let is_same = |step: &Step| (step.metric, step.slice) == (fall.metric, fall.slice);
        steps
            .iter()
            .any(|step| is_same(step) && step.run > fall.run && step.verdict == Verdict::Better)
    };
    let lasts = move |step: &&Step| {
        step.verdict == Verdict::Worse
            && terms.gate(pair, step.metric)
            && last.is_some_and(|last| last.runs.contains(&step.run))
            && !has_recovered(step)
    };
    let told =
        move |step: &Step| Caution::LastingFall(pair.key(step.metric).clone(), step.event(suite));
    steps.iter().filter(lasts).take(MOST_SLICES).map(told)
}

fn is_dearer(pair: &JudgedPair, compared: &Comparison) -> bool {
    let metric = &pair.suite.metrics[compared.metric].metric;
    let is_resource = !metric.is_quality() && !metric.is_other();
    is_resource && compared.verdict == Verdict::Worse && metric.direction == Direction::Lower
}

fn on_move(terms: &Terms, pair: &JudgedPair, compared: &Comparison) -> Option<Caution> {
    let metric = &pair.suite.metrics[compared.metric].metric;
    let (key, shift) = (metric.key.clone(), pair.shift(compared)?);
    match compared.verdict {
        _ if is_dearer(pair, compared) => Some(Caution::Dearer(key, shift)),
        Verdict::Worse if !terms.by_verdict && pair.is_tested(compared.metric) => {
            (!is_covered(terms, pair, compared)).then_some(Caution::Unruled(key, shift))
        }
        Verdict::Better if metric.is_quality() && metric.is_assumed() => {
            Some(Caution::AssumedGain(key, shift, metric.direction))
        }
        _ => None,
    }
}

/// Whether rules that a loss could break select every question that was compared.
fn is_covered(terms: &Terms, pair: &JudgedPair, compared: &Comparison) -> bool {
    let direction = pair.suite.metrics[compared.metric].metric.direction;
    let bounds_loss = |target: &&Target| match target.rule.kind {
        _ if target.percentile.is_some() || target.toothless_on(pair.suite).is_some() => false,
        // New questions can lift a mean over its floor, whatever the others did.
        RuleKind::Min | RuleKind::Max if compared.coverage.gained > 0 => false,
        RuleKind::Min | RuleKind::MinEach => direction == Direction::Higher,
        RuleKind::Max => direction == Direction::Lower,
        _ => true,
    };
    let rules = terms.on(pair.key(compared.metric)).filter(bounds_loss);
    let scopes =
        rules.filter_map(|target| Applied::new(target, pair)).flat_map(|rule| rule.scopes());
    let selected = BTreeSet::from_iter(scopes.flat_map(|scope| scope.questions));
    pair.scores(compared).iter().all(|scores| selected.contains(&scores.question))
}

/// Where the baseline is no measure for many questions, or a side's repeats are far apart.
fn on_sides(terms: &Terms, pair: &JudgedPair, compared: &Comparison) -> Vec<Caution> {
    let (suite, id, key) = (pair.suite, compared.metric, pair.key(compared.metric));
    let [before, after] = [compared.baseline, pair.candidate].map(|side| &suite.setups[side]);
    let is_unchecked = |&question: &QuestionId| {
        before.asked[question] != Asked::No
            && before.scores[id].values[question].scored().is_none()
            && after.scores[id].values[question].scored().is_some()
            && !pair.declined(compared.baseline, question)
    };
    let unscored = suite.questions.keys().filter(is_unchecked).count();
    let total = before.scores[id].mean.total;
    let thin = (unscored as f64 > terms.max_missing * total as f64)
        .then(|| Caution::ThinBaseline { metric: key.clone(), unscored, total });
    let are_repeats = |side: &&Setup| side.family != last_runs::FAMILY;
    let unsteady = [before, after].into_iter().filter(are_repeats).filter_map(|side| {
        let band = side.bands[id].filter(|[low, high]| pair.is_large(id, high - low))?;
        let format = suite.metrics[id].format;
        Some(Caution::Unsteady { metric: key.clone(), side: side.label.clone(), band, format })
    });
    thin.into_iter().chain(unsteady.filter(|_| !suite.is_totals_only())).collect()
}

fn on_pairing(terms: &Terms, pair: &JudgedPair, baseline: SetupId) -> Vec<Caution> {
    let suite = pair.suite;
    if suite.is_totals_only() {
        let caveats = terms.gated(pair).flat_map(|compared| compared.caveat_sentences(suite));
        return caveats.map(Caution::Caveat).collect();
    }
    let most_attempts = |side: SetupId| {
        let attempts = suite.runs_of(side).flat_map(|run| &run.attempts_of);
        attempts.map(Vec::len).max().unwrap_or(0)
    };
    let attempts @ [before, after] = [baseline, pair.candidate].map(most_attempts);
    let has_other_reference = |&question: &_| {
        let reference = |side| pair.attempts(side, question).next()?.question.reference.as_deref();
        let both = reference(baseline).zip(reference(pair.candidate));
        both.is_some_and(|(old, new)| !old.split_whitespace().eq(new.split_whitespace()))
    };
    let references = suite.questions.keys().filter(has_other_reference).count();
    let names_judge =
        |side| suite.runs_of(side).any(|run| settings::judges(&run.run).next().is_some());
    let cautions = [
        (names_judge(baseline) && !names_judge(pair.candidate)).then_some(Caution::UnsavedJudge),
        Pairing::new(suite, baseline, pair.candidate).notice(suite).map(Caution::Caveat),
        (after < before).then_some(Caution::FewerAttempts(attempts)),
        (references > 0).then_some(Caution::OtherReferences(references)),
    ];
    cautions.into_iter().flatten().collect()
}

fn blindness(
    terms: &Terms,
    pair: &JudgedPair,
    is_identical: bool,
    candidates: usize,
) -> Option<Blindness> {
    let judged =
        Vec::from_iter(terms.gated(pair).filter(|compared| compared.change.delta.is_some()));
    let evidence = |compared: &&Comparison| match compared.change.clusters {
        Some(clusters) => (clusters, "cluster"),
        None => (compared.change.paired, "question"),
    };
    let (units, unit) = judged.iter().map(evidence).max()?;
    let has_relative_rule = terms.targets.iter().any(|target| target.rule.kind.is_relative());
    let rests_on_verdicts = terms.by_verdict && !has_relative_rule;
    let fewest = sign_flip::fewest_moved(candidates);
    let none_worse = judged.iter().all(|compared| compared.verdict != Verdict::Worse);
    if rests_on_verdicts && pair.suite.is_totals_only() {
        Some(Blindness::TotalsOnly)
    } else if (terms.by_verdict || has_relative_rule) && is_identical {
        Some(Blindness::Identical)
    } else {
        (rests_on_verdicts && units < fewest && none_worse).then_some(Blindness::TooFew {
            units,
            unit,
            fewest,
        })
    }
}
