//! Counts such as `tests_passed` beside `tests_total`. Neither is a score, but their share is.

use super::sheet::{Column, Sheet, TooWide};
use crate::config::columns::Columns;
use crate::import::aliases::{self, is_among};
use crate::import::cell::Cell;
use crate::model::catalogue::{self, Sense, words};

/// Stands above the key of each score that is made here.
const HOLDER: &str = "part/total";
const PARTS: &str = "passed correct matched found hit hits covered supported success";
const FILLER: &str = "n num count";
/// How many rows are looked at to tell whether a score is the share already.
const SAMPLE: usize = 200;
const MOST_TOTALS: usize = 16;

#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub part: Column<'a>,
    pub total: Column<'a>,
}

impl Share<'_> {
    fn of_row(&self, row: usize) -> Option<f64> {
        let total = self.total.cell(row).number().filter(|total| *total > 0.0)?;
        Some(self.part.cell(row).number()? / total)
    }

    /// With no noun in common, a `total` may as well be a sum of ratings, which no part reaches.
    fn adds_up(&self, rows: usize, has_noun: bool) -> bool {
        let shares = || (0..rows).filter_map(|row| self.of_row(row));
        let counts = |column: Column| column.filled().any(|cell| cell.number() > Some(1.0));
        shares().next().is_some()
            && shares().all(|share| (0.0..=1.0).contains(&share))
            && (has_noun
                || (counts(self.part)
                    && (words(self.total.key()).len() > 1 || shares().any(|share| share == 1.0))))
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
    let is_whole = |cell: &Cell| cell.number().is_some_and(|number| number.fract() == 0.0);
    (noun.iter().all(is_thing) && !column.is_empty() && column.filled().all(is_whole))
        .then(|| noun.iter().map(|word| word.trim_end_matches('s').to_owned()).collect())
}

pub fn find(sheet: &Sheet) -> Vec<Share<'_>> {
    let totals = sheet.columns().filter_map(|column| Some((column, noun(column, "total")?)));
    let totals: Vec<_> = totals.take(MOST_TOTALS).collect();
    let share = |part| {
        let ours = noun(part, PARTS)?;
        totals.iter().find_map(|&(total, ref theirs)| {
            let share = Share { part, total };
            let fits = part.holder() == total.holder() && (ours == *theirs || ours.is_empty());
            (fits && share.adds_up(sheet.len, !ours.is_empty())).then_some(share)
        })
    };
    if totals.is_empty() { Vec::new() } else { sheet.columns().filter_map(share).collect() }
}

/// Adds the shares that the file has not worked out itself.
pub fn add_scores(sheet: &mut Sheet, columns: &Columns) -> Result<(), TooWide> {
    let is_saved = |share: &Share| {
        sheet.columns().filter(|column| catalogue::sense(column.key()).is_score()).any(|column| {
            let mut rows =
                (0..sheet.len.min(SAMPLE)).filter_map(|row| Some((row, share.of_row(row)?)));
            let is_near = |saved: f64, share: f64| {
                [1.0, 100.0].iter().any(|scale| (saved / scale - share).abs() < 0.01)
            };
            ![share.part.name, share.total.name].contains(&column.name)
                && rows.all(|(row, share)| {
                    column.cell(row).number().is_some_and(|saved| is_near(saved, share))
                })
        })
    };
    let is_claimed = |share: &Share| aliases::is_claimed(share.part.name, columns);
    let new = find(sheet).into_iter().filter(|share| !is_claimed(share) && !is_saved(share));
    let scores = new.map(|share| {
        let cells = (0..sheet.len).map(|row| share.of_row(row).map_or(Cell::Empty, Cell::Number));
        (format!("{HOLDER}.{}_rate", share.part.name.replace('.', "_")), Vec::from_iter(cells))
    });
    Vec::from_iter(scores).into_iter().try_for_each(|(name, cells)| sheet.add(&name, cells))
}

pub fn remark(sheet: &Sheet) -> Option<String> {
    let is_made =
        |share: &Share| sheet.column(&[&format!("{HOLDER}.{}_rate", share.part.name)]).is_some();
    let Share { part, total } = find(sheet).into_iter().find(is_made)?;
    Some(format!(
        "A count is judged as its share of the total: “{}” of “{}”.",
        part.name, total.name
    ))
}
