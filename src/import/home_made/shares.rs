//! Counts such as `tests_passed` beside `tests_total`. Neither is a score, but their share is.
//!
//! Names decide wherever they can, so that every run of one script gets the same metrics.

use super::looks::number;
use super::sheet::{Column, Sheet, TooWide};
use crate::config::columns::Columns;
use crate::import::aliases::{self, is_among};
use crate::import::cell::Cell;
use crate::model::catalogue::{self, Sense, words};

/// Stands above the key of each score that is made here.
const HOLDER: &str = "part/total";
const PARTS: &str = "passed correct matched found hit hits covered supported success";
/// Scores that are a share of something.
const SHARES: &str = "recall coverage faithfulness accuracy overall";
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

    /// Whether the file has it already, as `pass_rate` beside `tests_passed`. Equal values alone
    /// would not show that, since in a perfect run every score is 1.
    fn is_saved(&self, sheet: &Sheet) -> bool {
        let ours = words(self.part.key());
        let is_apt = |word: &String| {
            is_among(word, SHARES)
                || (word.len() > 2 && ours.iter().any(|own| own.starts_with(word)))
        };
        let is_equal = |column: Column, scale: f64| {
            (0..sheet.len).all(|row| match (self.of_row(row), column.cell(row).number()) {
                (Some(share), Some(saved)) => (saved / scale - share).abs() < 0.01,
                (share, _) => share.is_none(),
            })
        };
        sheet.columns().any(|column| {
            ![self.part.name, self.total.name].contains(&column.name)
                && catalogue::sense(column.key()) == Sense::Good
                && !catalogue::may_count(column.key())
                && (column.key() == "score" || words(column.key()).iter().any(is_apt))
                && (is_equal(column, 1.0) || is_equal(column, 100.0))
        })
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
        ((!ours.is_empty() || is_only_rating(part))
            && shares.all(|share| (0.0..=1.0).contains(&share)))
        .then_some(share)
    };
    if totals.is_empty() { Vec::new() } else { sheet.columns().filter_map(share).collect() }
}

/// Adds the shares that the file has not worked out itself.
pub fn add_scores(sheet: &mut Sheet, columns: &Columns) -> Result<(), TooWide> {
    let is_new =
        |share: &Share| !aliases::is_claimed(share.part.name, columns) && !share.is_saved(sheet);
    let scores = find(sheet).into_iter().filter(is_new).map(|share| {
        let cells = (0..sheet.len).map(|row| share.of_row(row).map_or(Cell::Empty, Cell::Number));
        (share.name(), Vec::from_iter(cells))
    });
    Vec::from_iter(scores).into_iter().try_for_each(|(name, cells)| sheet.add(&name, cells))
}

pub fn remark(sheet: &Sheet) -> Option<String> {
    let is_made = |share: &Share| sheet.column(&[&share.name()]).is_some();
    let Share { part, total } = find(sheet).into_iter().find(is_made)?;
    Some(format!(
        "A count is judged as its share of the total: “{}” of “{}”.",
        part.name, total.name
    ))
}
