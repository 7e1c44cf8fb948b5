//! Numbers that count something, as told by the columns around them.

use foldhash::HashMap;

use super::kind::{CHECK_HOLDERS, SCORE_HOLDERS};
use super::measure::Measure;
use super::sheet::Sheet;
use crate::import::account::Why;
use crate::import::aliases::{JUDGE, is_among};
use crate::model::MetricKind;
use crate::model::catalogue::{self, Sense, words};

/// How many rows are looked at to tell whether a score is the share of a total.
const SAMPLE: usize = 200;

pub fn settle(measures: &mut Vec<Measure>, sheet: &Sheet) {
    drop_tallies(measures, sheet);
    tell_by_scale(measures);
    tell_by_total(measures);
    tell_by_pairs(measures);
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
fn tell_by_scale(measures: &mut [Measure]) {
    const TOP_RATING: f64 = 10.0;
    let is_large = |measure: &Measure| measure.numbers().any(|number| number > TOP_RATING);
    let mut known = measures.iter().filter(|measure| measure.is_known()).peekable();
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
fn tell_by_total(measures: &mut [Measure]) {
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

/// `keywords_total` beside `keywords_matched` makes both of them counts, even of just 0 and 1.
fn tell_by_pairs(measures: &mut [Measure]) {
    let subject = |measure: &Measure, endings| {
        let mut name = words(&measure.name);
        let is_whole = measure.numbers().next().is_some()
            && measure.numbers().all(|number| number.fract() == 0.0);
        name.pop_if(|last| is_among(last, endings))
            .filter(|_| is_whole && measure.why != Why::Config)?;
        Some(name).filter(|name| !name.is_empty())
    };
    let of =
        |endings| Vec::from_iter(measures.iter().filter_map(|measure| subject(measure, endings)));
    let (parts, totals) = (of("matched found hit hits covered"), of("total"));
    for measure in measures {
        let subject = subject(measure, "matched found hit hits covered total");
        if subject.is_some_and(|subject| parts.contains(&subject) && totals.contains(&subject)) {
            (measure.kind, measure.why) = (MetricKind::Other, Why::NameAndValues);
        }
    }
}
