//! Numbers that count something, as told by the columns around them.

use foldhash::{HashMap, HashSet};

use super::kind::{CHECK_HOLDERS, SCORE_HOLDERS};
use super::measure::Measure;
use super::shares;
use super::sheet::Sheet;
use crate::import::account::Why;
use crate::import::aliases::{JUDGE, is_among};
use crate::model::MetricKind;
use crate::model::catalogue::{self, Sense, words};

pub fn settle(measures: &mut Vec<Measure>, sheet: &Sheet) {
    drop_tallies(measures, sheet);
    tell_by_scale(measures);
    tell_by_total(measures, sheet);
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

/// Their share is judged in their place.
fn tell_by_total(measures: &mut [Measure], sheet: &Sheet) {
    let counts =
        shares::find(sheet).into_iter().flat_map(|share| [share.part.name, share.total.name]);
    let counts: HashSet<&str> = counts.collect();
    for measure in measures.iter_mut().filter(|measure| measure.why != Why::Config) {
        if counts.contains(measure.column.name) {
            (measure.kind, measure.why) = (MetricKind::Other, Why::NameAndValues);
        }
    }
}
