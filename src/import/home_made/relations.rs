//! What a measure is, as told by the columns around it rather than by its own name and values.

use foldhash::HashSet;

use super::entries::Entry;
use super::kind::{CHECK_HOLDERS, SCORE_HOLDERS};
use super::measure::Measure;
use super::roles::Roles;
use super::sheet::Sheet;
use super::{contest, counts, trends, twins};
use crate::import::account::Why;
use crate::import::aliases::{Role, is_among};
use crate::import::cell::verdict::Flag;
use crate::model::catalogue::{self, Sense, words};
use crate::model::{Direction, MetricKind};

pub fn settle(measures: &mut Vec<Measure>, sheet: &Sheet, roles: &Roles) {
    counts::settle(measures, sheet);
    tell_scores_by_place(measures);
    tell_calls_from_passes(measures);
    doubt_outputs(measures, sheet);
    doubt_descriptions(measures);
    drop_winners(measures);
    trends::tell_totals(measures);
    tell_search_from_answer(measures, roles);
    trends::doubt_faults(measures);
}

/// Between two known scores and on their scale, even a number that never varies is no setting.
fn tell_scores_by_place(measures: &mut [Measure]) {
    let top = |measure: &Measure| measure.numbers().fold(0.0, f64::max);
    for place in 1..measures.len().saturating_sub(1) {
        let [before, measure, after] = &mut measures[place - 1..=place + 1] else { continue };
        let fits =
            measure.numbers().next().is_some() && top(measure) <= top(before).max(top(after));
        if measure.why == Why::Nothing && before.is_known() && after.is_known() && fits {
            measure.why = Why::AmongScores;
        }
    }
}

/// Beside a row's own scores, what is under `tool_results` or `ground_truth`, or one of a pair of
/// unknown twins, seems to be what the system said or should have said.
fn doubt_outputs(measures: &mut [Measure], sheet: &Sheet) {
    const OUTPUTS: &str = "actual observed output outputs parsed predicted prediction gate report \
        decision rawresult rawresponse rawoutput toolresult toolresults tooloutput trace state \
        payload groundtruth gold";
    let twins = twins::find(sheet).into_iter().flat_map(|twin| [twin.wanted.name, twin.given.name]);
    let twins: HashSet<&str> = twins.collect();
    let is_output = |measure: &Measure| {
        let column = measure.column;
        (measure.why == Why::Nothing && twins.contains(column.name))
            || (column.is_within(OUTPUTS)
                && !column.is_within(SCORE_HOLDERS)
                && !column.is_within(CHECK_HOLDERS))
    };
    let is_own = |measure: &Measure| {
        measure.is_known() && measure.sense == Sense::Good && !is_output(measure)
    };
    if !measures.iter().any(is_own) {
        return;
    }
    for measure in measures.iter_mut().filter(|measure| measure.is_score() && is_output(measure)) {
        if measure.why != Why::Config && measure.stated.is_none() {
            measure.why = Why::Output;
        }
    }
}

/// Beside a surer score, a `found` may say that the search was good, or just that the system answered.
fn doubt_descriptions(measures: &mut [Measure]) {
    let describes = |measure: &Measure| {
        (measure.why, measure.stated) == (Why::Name, None)
            && measure.is_score()
            && !measure.column.is_within(SCORE_HOLDERS)
            && !measure.column.is_within(CHECK_HOLDERS)
            && catalogue::only_describes(&measure.name)
    };
    let is_sure = |measure: &Measure| {
        measure.is_known()
            && measure.sense == Sense::Good
            && !measure.why.is_doubt()
            && !describes(measure)
    };
    if measures.iter().any(is_sure) {
        measures
            .iter_mut()
            .filter(|measure| describes(measure))
            .for_each(|measure| measure.why = Why::Describes);
    }
}

/// Where there are scores, the names of the winners add nothing to count.
fn drop_winners(measures: &mut Vec<Measure>) {
    let names_winners = |measure: &Measure| {
        measure.why != Why::Config
            && measure.counts_labels()
            && contest::is_of_winners(measure.column)
    };
    if measures.iter().any(|measure| measure.is_score() && !names_winners(measure)) {
        measures.retain(|measure| !names_winners(measure));
    }
}

/// Beside other scores, a `success` that is never false says that a call finished.
fn tell_calls_from_passes(measures: &mut [Measure]) {
    let is_call = |measure: &Measure| match &words(measure.column.name)[..] {
        _ if !measure.is_score() || measure.why == Why::Config => false,
        [word] if is_among(word, "success succeeded ok") => true,
        [of, word] if word == "success" => is_among(of, "api call request response llm generation"),
        _ => measure.why == Why::Nothing && measure.has_flag(true, Flag::Ending),
    };
    let is_full = |measure: &Measure| measure.column.filled().count() * 2 > measure.entries.len();
    if !measures.iter().any(|other| other.is_known() && !is_call(other) && is_full(other)) {
        return;
    }
    for measure in measures.iter_mut().filter(|measure| is_call(measure)) {
        let is_fine = |entry: &Entry| matches!(entry, Entry::Flag(true, ..));
        if measure.entries.iter().all(is_fine) {
            (measure.kind, measure.why) = (MetricKind::Other, Why::NameAndValues);
        }
    }
}

/// A similarity, distance or score may be the search's own, or say how good the answer is.
fn tell_search_from_answer(measures: &mut [Measure], roles: &Roles) {
    let answer = roles.column(Role::Answer).map(|answer| answer.name);
    let has_reference = roles.has(Role::Reference) || roles.has(Role::Gold);
    let is_referenced = roles.has(Role::Reference);
    let searches = roles.has(Role::Contexts) || roles.has(Role::Retrieved);
    let is_compared = answer.is_some() && has_reference && !searches;
    let known = measures.iter().filter(|measure| measure.is_known()).count();
    let is_hit =
        |measure: &Measure| words(&measure.name).iter().any(|word| is_among(word, "hit mrr ndcg"));
    let is_of_search = answer.is_none() && roles.has(Role::Question) && measures.iter().any(is_hit);
    let of_search: Vec<String> = (measures.iter().filter(|measure| measure.sense == Sense::Search))
        .filter_map(|measure| words(&measure.name).pop())
        .collect();
    for measure in measures.iter_mut().filter(|measure| measure.why == Why::Name) {
        let name = words(&measure.name);
        let is_answers = match (measure.sense, &Vec::from_iter(name.iter().map(String::as_str))[..])
        {
            (Sense::Search, [_, "score"])
                if answer.is_some_and(|answer| words(answer).contains(&name[0])) =>
            {
                true
            }
            (Sense::Search, ["euclidean" | "cosine" | "semantic", "distance"]) if is_compared => {
                measure.stated = Some(Direction::Lower);
                true
            }
            (Sense::Good, ["avg" | "average" | "mean", "relevance"])
                if of_search.contains(&name[1]) =>
            {
                false
            }
            (Sense::Good, ["score"])
                if is_of_search && measure.numbers().any(|number| number.fract() != 0.0) =>
            {
                false
            }
            (
                Sense::Good,
                ["similarity"] | ["similarity", "score"] | ["avg" | "mean", _, "similarity"],
            ) if known > 1
                && (measure.column.is_within("retrieval search")
                    || (answer.is_none() && (searches || !is_referenced))) =>
            {
                false
            }
            _ => continue,
        };
        measure.kind = MetricKind::Quality;
        measure.why = if is_answers { Why::NameAndValues } else { Why::Doubted };
    }
}
