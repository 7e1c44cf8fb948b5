//! Counts such as `tests_passed` beside `tests_total`. Neither is a score, but their share is.
//!
//! Names decide wherever they can, so that every run of one script gets the same metrics.

use foldhash::HashSet;

use super::looks::number;
use super::sheet::{Column, Sheet, TooWide};
use crate::config::columns::Columns;
use crate::import::Reading;
use crate::import::account::Use;
use crate::import::aliases::{self, is_among};
use crate::import::cell::Cell;
use crate::model::catalogue::{self, Sense, words};
use crate::model::{MetricKey, Run};

/// Stands above the key of each score that is made here.
const HOLDER: &str = "part/total";
const REMARK: &str = "A count is judged as its share of the total";
const PARTS: &str = "passed correct matched found hit hits covered supported success";
const FILLER: &str = "n num count";
const MOST_TOTALS: usize = 16;

#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub part: Column<'a>,
    pub total: Column<'a>,
}

impl Share<'_> {
    fn of_row(&self, row: usize) -> Option<f64> {
        let total = number(self.total.cell(row)).filter(|total| *total > 0.0)?;
        Some(number(self.part.cell(row))? / total)
    }

    /// `passed_tests` gives `tests_passed_rate`.
    fn name(&self) -> String {
        let mut name = words(self.part.name);
        name.sort_by_key(|word| is_among(word, PARTS));
        format!("{HOLDER}.{}_rate", name.join("_"))
    }
}

/// What a column of whole numbers counts, if its name has one of these words.
fn noun(column: Column, marks: &str) -> Option<Vec<String>> {
    let mut noun = words(column.key());
    noun.remove(noun.iter().position(|word| is_among(word, marks))?);
    noun.retain(|word| !is_among(word, FILLER));
    let is_thing = |word: &String| {
        matches!(catalogue::sense(word), Sense::Unknown | Sense::Count | Sense::Label)
    };
    let is_whole = column.filled().filter_map(number).all(|number| number.fract() == 0.0);
    (noun.iter().all(is_thing) && is_whole && column.mostly(|cell| number(cell).is_some()))
        .then(|| noun.iter().map(|word| word.trim_end_matches('s').to_owned()).collect())
}

pub fn find<'a>(sheet: &'a Sheet) -> Vec<Share<'a>> {
    let totals = sheet.columns().filter_map(|column| Some((column, noun(column, "total")?)));
    let totals: Vec<_> = totals.take(MOST_TOTALS).collect();
    let passes_one = |column: Column| column.filled().any(|cell| cell.number() > Some(1.0));
    // A plain `total` beside other ratings is their sum.
    let is_only_rating = |part: Column| {
        let mut others = sheet.columns().filter(|other| other.name != part.name);
        passes_one(part)
            && !others
                .any(|other| catalogue::sense(other.key()) == Sense::Good && passes_one(other))
    };
    let share = |part: Column<'a>| {
        let ours = noun(part, PARTS)?;
        let is_its =
            |(total, theirs): &&(Column, _)| part.holder() == total.holder() && ours == *theirs;
        let share = Share { part, total: totals.iter().find(is_its)?.0 };
        let mut shares = (0..sheet.len).filter_map(|row| share.of_row(row));
        let is_part =
            !ours.is_empty() || (is_only_rating(part) && shares.all(|share| share <= 1.0));
        is_part.then_some(share)
    };
    if totals.is_empty() { Vec::new() } else { sheet.columns().filter_map(share).collect() }
}

pub fn add_scores(sheet: &mut Sheet, columns: &Columns) -> Result<(), TooWide> {
    let is_new = |share: &Share| !aliases::is_claimed(share.part.name, columns);
    let scores = find(sheet).into_iter().filter(is_new).map(|share| {
        let cells = (0..sheet.len).map(|row| share.of_row(row).map_or(Cell::Empty, Cell::Number));
        (share.name(), Vec::from_iter(cells))
    });
    Vec::from_iter(scores).into_iter().try_for_each(|(name, cells)| sheet.add(&name, cells))
}

pub fn remark(sheet: &Sheet) -> Option<String> {
    let is_made = |share: &Share| sheet.column(&[&share.name()]).is_some();
    let Share { part, total } = find(sheet).into_iter().find(is_made)?;
    Some(format!("{REMARK}: “{}” of “{}”.", part.name, total.name))
}

/// Drops a share that every run has saved under a name of its own. One run cannot tell, since in a
/// perfect one all scores are equal.
pub fn drop_saved(readings: &mut [(&mut Reading, bool)]) {
    let runs = || readings.iter().flat_map(|(reading, _)| &reading.runs);
    let accounts = readings.iter().flat_map(|(reading, _)| &reading.accounts);
    let made =
        accounts.flat_map(|account| &account.columns).filter_map(|taken| match &taken.usage {
            Use::Metric(key) if taken.column.starts_with(HOLDER) => Some(key.clone()),
            _ => None,
        });
    let made = HashSet::from_iter(made);
    let is_saved = |key: &&MetricKey| {
        let mut others = runs().take(1).flat_map(|run| &run.metrics);
        others.any(|other| {
            other.is_quality()
                && !made.contains(&other.key)
                && runs().all(|run| are_equal(run, key, &other.key))
        })
    };
    let saved = Vec::from_iter(made.iter().filter(is_saved).cloned());
    for (reading, _) in readings.iter_mut().filter(|_| !saved.is_empty()) {
        for account in &mut reading.accounts {
            account
                .columns
                .retain(|taken| !matches!(&taken.usage, Use::Metric(key) if saved.contains(key)));
        }
        for run in &mut reading.runs {
            run.metrics.retain(|metric| !saved.contains(&metric.key));
            run.remarks.retain(|remark| saved.len() < made.len() || !remark.starts_with(REMARK));
            run.attempts
                .iter_mut()
                .for_each(|attempt| attempt.scores.retain(|score| !saved.contains(&score.key)));
        }
    }
}

/// But for rounding, and for being in percent.
fn are_equal(run: &Run, share: &MetricKey, other: &MetricKey) -> bool {
    [1.0, 100.0].iter().any(|scale| {
        run.attempts.iter().all(|attempt| {
            let value = |key| attempt.score(key)?.value.counted();
            value(share).is_none_or(|share| {
                value(other).is_some_and(|other| (other / scale - share).abs() < 0.01)
            })
        })
    })
}
