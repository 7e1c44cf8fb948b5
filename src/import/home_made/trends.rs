//! What a score is, as told by whether it rises and falls with the others.

use super::entries::Entry;
use super::measure::Measure;
use crate::import::account::Why;
use crate::import::aliases::is_among;
use crate::model::Direction;
use crate::model::catalogue::{Sense, headline, words};

/// How many rows are looked at.
const SAMPLE: usize = 200;

/// A judge's top mark for `harmfulness` may mean "none". Such a score rises with the good ones, or
/// stands at the top of the scale beside them. So may a real fault, so lower is still assumed.
pub fn doubt_faults(measures: &mut [Measure]) {
    const TOGETHER: f64 = 0.6;
    const NEAR_TOP: f64 = 0.9;
    let top = |measure: &Measure| measure.numbers().fold(1.0, f64::max);
    let is_at_top = |measure: &Measure| {
        let values = measure.entries.iter().filter_map(Entry::value);
        let count = values.clone().count();
        count >= 5 && values.sum::<f64>() >= NEAR_TOP * top(measure) * count as f64
    };
    let (faults, others): (Vec<_>, Vec<_>) = measures.iter_mut().partition(|measure| {
        measure.is_score()
            && (measure.sense, measure.why, measure.stated) == (Sense::Bad, Why::Name, None)
    });
    if faults.is_empty() {
        return;
    }
    let mut good: Vec<&Measure> = others.iter().map(|other| &**other).collect();
    good.retain(|other| other.is_known() && other.sense == Sense::Good);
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
pub fn tell_totals(measures: &mut [Measure]) {
    const CLOSE: f64 = 0.85;
    const LOOSE: f64 = 0.6;
    let is_whole = |measure: &Measure| measure.is_score() && headline::is_whole(&measure.name);
    let (mut wholes, parts): (Vec<_>, Vec<_>) =
        measures.iter_mut().partition(|measure| is_whole(measure));
    let mut parts: Vec<&Measure> = parts.iter().map(|part| &**part).collect();
    parts.retain(|part| part.is_known() && matches!(part.sense, Sense::Good | Sense::Either));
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
