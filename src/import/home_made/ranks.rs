//! A search that saved only where the right result stood gets the reciprocal rank as its score.
//!
//! The mean of the ranks themselves would leave out the misses, and so favour a search that misses.

use super::sheet::{Column, Sheet, TooWide};
use crate::config::columns::Columns;
use crate::import::aliases::{self, is_among};
use crate::import::cell::Cell;
use crate::model::catalogue::{self, Sense, words};

/// Stands above the key of each score that is made here.
const HOLDER: &str = "(1/rank)";
/// Words for the result that was wanted, of which the name must have one.
const WANTED: &str = "hit relevant gold correct expected target answer truth gt";
const FILLER: &str = "rank of first best the doc document chunk passage page source";

pub fn add_scores(sheet: &mut Sheet, columns: &Columns) -> Result<(), TooWide> {
    let is_score = |column: Column| {
        aliases::is_listed(column.name, &columns.scores)
            || (catalogue::sense(column.key()) == Sense::Good
                && column.mostly(|cell| cell.number().is_some() || cell.flag().is_some()))
    };
    if sheet.columns().any(is_score) {
        return Ok(());
    }
    let open = sheet.columns().filter(|column| !aliases::is_claimed(column.name, columns));
    let scores = open.filter_map(|column| Some((name(column)?, reciprocals(column, sheet.len)?)));
    for (name, cells) in Vec::from_iter(scores) {
        cells.into_iter().enumerate().try_for_each(|(row, cell)| sheet.put(row, &name, cell))?;
    }
    Ok(())
}

/// `bm25_first_hit_rank` gives `bm25_mrr`.
fn name(column: Column) -> Option<String> {
    let mut words = words(column.name);
    let is_rank = catalogue::sense(column.key()) == Sense::Count
        && ["rank", WANTED].iter().all(|list| words.iter().any(|word| is_among(word, list)));
    words.retain(|word| !is_among(word, WANTED) && !is_among(word, FILLER));
    words.push("mrr".to_owned());
    is_rank.then(|| format!("{HOLDER}.{}", words.join("_")))
}

/// A blank, a word or -1 is a miss. A 0 may be a miss or the first place, so it gives no scores.
fn reciprocals(column: Column, rows: usize) -> Option<Vec<Cell>> {
    let reciprocal = |row| match column.cell(row).number() {
        None | Some(-1.0) => Some(Cell::Number(0.0)),
        Some(rank) => (rank >= 1.0 && rank.fract() == 0.0).then(|| Cell::Number(rank.recip())),
    };
    let are_ranks = column
        .filled()
        .all(|cell| cell.is_scalar() && cell.flag().is_none() || cell.number().is_some());
    (0..rows).map(reciprocal).collect::<Option<_>>().filter(|_| are_ranks)
}

pub fn remark(sheet: &Sheet) -> Option<String> {
    sheet.columns().any(|column| column.holder() == HOLDER).then(|| {
        "MRR is worked out from the saved ranks, as 1/rank. A row with no rank is a miss, and scores 0.".to_owned()
    })
}
