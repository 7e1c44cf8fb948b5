//! What a measure is, as told by the columns around it rather than by its own name and values.

use foldhash::HashMap;

use super::kind::{CHECK_HOLDERS, SCORE_HOLDERS};
use super::measure::Measure;
use super::roles::Roles;
use super::sheet::Sheet;
use crate::import::account::Why;
use crate::import::aliases::{JUDGE, Role, is_among};
use crate::model::catalogue::{self, Sense, headline, words};
use crate::model::{Direction, MetricKind};

/// How many rows are looked at to tell whether a score follows the others.
const SAMPLE: usize = 200;

pub fn settle(measures: &mut Vec<Measure>, sheet: &Sheet, roles: &Roles) {
    drop_tallies(measures, sheet);
    tell_counts_by_scale(measures);
    tell_counts_by_total(measures);
    tell_scores_by_place(measures);
    tell_calls_from_passes(measures);
    tell_totals(measures);
    tell_search_from_answer(measures, roles);
    doubt_faults(measures);
}

/// An object whose keys change from row to row, such as a count of votes, holds no metrics.
fn drop_tallies(measures: &mut Vec<Measure>, sheet: &Sheet) {
    const FEWEST_KEYS: usize = 4;
    let mut holders: HashMap<&str, (usize, usize, usize)> = HashMap::default();
    let is_open = |measure: &&Measure| {
        let column = measure.column;
        let holder = words(column.holder());
        let names_scores = |word: &String| {
            [SCORE_HOLDERS, CHECK_HOLDERS, JUDGE, "check"].iter().any(|list| is_among(word, list))
                || catalogue::sense(word).is_score()
        };
        !holder.is_empty() && !holder.iter().any(names_scores)
    };
    for measure in measures.iter().filter(is_open) {
        let (keys, unknown, filled) = holders.entry(measure.column.holder()).or_default();
        *keys += 1;
        *unknown += usize::from(measure.sense == Sense::Unknown && measure.why != Why::Config);
        *filled += measure.column.filled().count();
    }
    holders.retain(|_, &mut (keys, unknown, filled)| {
        keys >= FEWEST_KEYS && unknown * 4 >= keys * 3 && filled * 3 <= keys * sheet.len
    });
    let is_kept = |measure: &Measure| {
        measure.why == Why::Config || !holders.contains_key(measure.column.holder())
    };
    if measures.iter().any(|measure| measure.is_score() && is_kept(measure)) {
        measures.retain(is_kept);
    }
}

/// Where every known score is a share or a rating, unnamed whole numbers past 10 count something.
fn tell_counts_by_scale(measures: &mut [Measure]) {
    const TOP_RATING: f64 = 10.0;
    let is_large = |measure: &Measure| measure.numbers().any(|number| number > TOP_RATING);
    let mut known = measures.iter().filter(|measure| is_known(measure)).peekable();
    if known.peek().is_none() || known.any(is_large) {
        return;
    }
    for measure in measures.iter_mut().filter(|measure| measure.why == Why::Nothing) {
        if is_large(measure) && measure.numbers().all(|number| number.fract() == 0.0) {
            (measure.kind, measure.why) = (MetricKind::Other, Why::Values);
        }
    }
}

/// A whole `total` that `passed` reaches but never exceeds is how many checks there were.
fn tell_counts_by_total(measures: &mut [Measure]) {
    let place = |names| {
        measures.iter().position(|measure| {
            measure.is_score()
                && measure.why != Why::Config
                && is_among(&measure.name.to_lowercase(), names)
                && measure.numbers().all(|number| number.fract() == 0.0)
                && measure.numbers().any(|number| number > 1.0)
        })
    };
    let (Some(part), Some(total)) = (place("passed correct"), place("total")) else { return };
    let pairs = measures[part].entries.iter().zip(&measures[total].entries);
    let gaps = || pairs.clone().filter_map(|(part, total)| Some(total.number()? - part.number()?));
    if gaps().any(|gap| gap == 0.0) && gaps().all(|gap| gap >= 0.0) {
        let share = |row: usize| {
            Some(measures[part].entries[row].number()? / measures[total].entries[row].number()?)
        };
        let is_share = |other: &Measure| {
            let mut rows = other.entries.iter().enumerate().take(SAMPLE);
            rows.all(|(row, entry)| match (entry.number(), share(row)) {
                (Some(saved), Some(share)) => (saved - share).abs() < 0.01,
                (saved, share) => saved.is_none() && share.is_none_or(f64::is_nan),
            })
        };
        let has_share = measures.iter().any(is_share);
        for place in [total].into_iter().chain(has_share.then_some(part)) {
            (measures[place].kind, measures[place].why) = (MetricKind::Other, Why::NameAndValues);
        }
    }
}

/// Between two known scores and on their scale, even a number that never varies is no setting.
fn tell_scores_by_place(measures: &mut [Measure]) {
    let top = |measure: &Measure| measure.numbers().fold(0.0, f64::max);
    for place in 1..measures.len().saturating_sub(1) {
        let [before, measure, after] = &mut measures[place - 1..=place + 1] else { continue };
        let fits =
            measure.numbers().next().is_some() && top(measure) <= top(before).max(top(after));
        if measure.why == Why::Nothing && is_known(before) && is_known(after) && fits {
            measure.why = Why::AmongScores;
        }
    }
}

/// Beside other scores, a `success` that is never false says that a call finished.
fn tell_calls_from_passes(measures: &mut [Measure]) {
    let is_call = |measure: &Measure| {
        measure.why == Why::Name
            && is_among(&measure.column.name.to_lowercase(), "success succeeded ok")
    };
    if !measures.iter().any(is_call)
        || !measures.iter().any(|other| is_known(other) && !is_call(other))
    {
        return;
    }
    for measure in measures.iter_mut().filter(|measure| is_call(measure)) {
        if measure.entries.iter().all(|entry| matches!(entry.flag(), Some((true, _)))) {
            (measure.kind, measure.why) = (MetricKind::Other, Why::NameAndValues);
        }
    }
}

/// A judge's top mark for `harmfulness` may mean "none". Such a score rises with the good ones, or
/// stands at the top of the scale beside them. So may a real fault, so lower is still assumed.
fn doubt_faults(measures: &mut [Measure]) {
    const TOGETHER: f64 = 0.6;
    const NEAR_TOP: f64 = 0.9;
    let top = |measure: &Measure| measure.numbers().fold(1.0, f64::max);
    let is_at_top = |measure: &Measure| {
        let count = measure.numbers().count();
        count >= 5 && measure.numbers().sum::<f64>() >= NEAR_TOP * top(measure) * count as f64
    };
    let (faults, others): (Vec<_>, Vec<_>) = measures.iter_mut().partition(|measure| {
        measure.is_score()
            && (measure.sense, measure.why, measure.stated) == (Sense::Bad, Why::Name, None)
    });
    if faults.is_empty() {
        return;
    }
    let mut good: Vec<&Measure> = others.iter().map(|other| &**other).collect();
    good.retain(|other| is_known(other) && other.sense == Sense::Good);
    let tops: Vec<f64> = good.iter().filter(|good| is_at_top(good)).map(|good| top(good)).collect();
    for fault in faults {
        let follows = || {
            fault.numbers().nth(9).is_some()
                && correlation(fault, &good).is_some_and(|found| found >= TOGETHER)
        };
        if (is_at_top(fault) && tops.contains(&top(fault))) || follows() {
            fault.why = Why::Contrary;
        }
    }
}

/// A `total` or `avg` that follows the other scores sums them up. An `avg_score` that does not is
/// as likely the mean of the search's own scores, so its direction is only assumed.
fn tell_totals(measures: &mut [Measure]) {
    const CLOSE: f64 = 0.85;
    const LOOSE: f64 = 0.6;
    let is_whole = |measure: &Measure| measure.is_score() && headline::is_whole(&measure.name);
    let (mut wholes, parts): (Vec<_>, Vec<_>) =
        measures.iter_mut().partition(|measure| is_whole(measure));
    let mut parts: Vec<&Measure> = parts.iter().map(|part| &**part).collect();
    parts.retain(|part| is_known(part) && matches!(part.sense, Sense::Good | Sense::Either));
    if !parts.iter().any(|part| part.sense == Sense::Good) {
        return;
    }
    for whole in wholes.iter_mut().filter(|whole| whole.why != Why::Config) {
        let is_mean = words(&whole.name).iter().any(|word| is_among(word, "avg average mean"));
        match correlation(whole, &parts) {
            Some(found) if found >= CLOSE && whole.sense != Sense::Good && parts.len() > 1 => {
                (whole.why, whole.stated) = (Why::SumsUp, Some(Direction::Higher));
            }
            Some(found)
                if found < LOOSE && is_mean && whole.numbers().all(|number| number <= 1.0) =>
            {
                (whole.why, whole.stated) = (Why::Doubted, None);
            }
            _ => {}
        }
    }
}

/// With the mean of the parts, each as a share of its highest value.
fn correlation(whole: &Measure, parts: &[&Measure]) -> Option<f64> {
    let top = |part: &Measure| part.numbers().take(SAMPLE).fold(1.0, f64::max);
    let tops: Vec<f64> = parts.iter().map(|part| top(part)).collect();
    let pair = |row: usize| {
        let share = |(part, top): (&&Measure, &f64)| Some(part.entries[row].value()? / top);
        let shares: Vec<f64> = parts.iter().zip(&tops).filter_map(share).collect();
        let mean =
            (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)?;
        Some([whole.entries[row].value()?, mean])
    };
    let pairs: Vec<[f64; 2]> = (0..whole.entries.len().min(SAMPLE)).filter_map(pair).collect();
    let means = [0, 1].map(|i| pairs.iter().map(|pair| pair[i]).sum::<f64>() / pairs.len() as f64);
    let product = |a: usize, b: usize| -> f64 {
        pairs.iter().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum()
    };
    match [0, 1].map(|i| product(i, i) > 1e-9) {
        _ if pairs.len() < 5 => None,
        [true, true] => Some(product(0, 1) / (product(0, 0) * product(1, 1)).sqrt()),
        _ => None,
    }
}

/// A similarity, distance or score may be the search's own, or say how good the answer is.
fn tell_search_from_answer(measures: &mut [Measure], roles: &Roles) {
    let answer = roles.column(Role::Answer).map(|answer| answer.name);
    let has_reference = roles.has(Role::Reference) || roles.has(Role::Gold);
    let searches = roles.has(Role::Contexts) || roles.has(Role::Retrieved);
    let is_compared = answer.is_some() && has_reference && !searches;
    let known = measures.iter().filter(|measure| is_known(measure)).count();
    let of_search: Vec<String> = (measures.iter().filter(|measure| measure.sense == Sense::Search))
        .filter_map(|measure| words(&measure.name).pop())
        .collect();
    if of_search.is_empty() && answer.is_some() {
        return;
    }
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
            (Sense::Good, ["similarity"] | ["similarity", "score"])
                if answer.is_none() && known > 1 && searches =>
            {
                false
            }
            _ => continue,
        };
        measure.kind = MetricKind::Quality;
        measure.why = if is_answers { Why::NameAndValues } else { Why::Doubted };
    }
}

fn is_known(measure: &Measure) -> bool {
    measure.is_score() && measure.why != Why::Nothing
}
