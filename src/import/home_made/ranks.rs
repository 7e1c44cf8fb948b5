//! A search that saved only where the right result stood gets the reciprocal rank as its score.
//!
//! The mean of the ranks themselves would leave out the misses, and so favour a search that misses.

use super::looks::number;
use super::roles::Roles;
use super::sheet::{Column, Sheet, TooWide};
use super::{hints, naming};
use crate::config::columns::Columns;
use crate::import::aliases::{self, Role, is_among};
use crate::import::cell::Cell;
use crate::import::failure;
use crate::import::table::folded;
use crate::model::catalogue::{self, Sense, words};

/// Stands above the key of each score that is made here.
const HOLDER: &str = "1/rank";
/// Words for the result that was wanted.
const WANTED: &str = "hit relevant gold correct expected target answer truth gt";
const TARGETS: &str = "document doc source";
/// How many columns of ranks, and of what was wanted, are looked at.
const MOST_COLUMNS: usize = 32;
const FILLER: &str = "rank ranks of first best the doc document chunk passage page source";

pub fn add_scores(sheet: &mut Sheet, columns: &Columns) -> Result<(), TooWide> {
    let is_score = |column: Column| {
        aliases::is_listed(column.name, &columns.scores)
            || (catalogue::sense(column.key()) == Sense::Good
                && column.mostly(|cell| cell.number().is_some() || cell.flag().is_some()))
    };
    let ranks = sheet.columns().filter(|column| {
        column.has_word("rank ranks")
            && naming::sense(*column) == Sense::Count
            && !aliases::is_claimed(column.name, columns)
    });
    let ranks: Vec<Column> = ranks.take(MOST_COLUMNS).collect();
    if ranks.is_empty() || sheet.columns().any(is_score) {
        return Ok(());
    }
    // Whole rankings give MRR, and more.
    let roles = Roles::of(sheet, columns);
    if roles.has(Role::Retrieved) && roles.has(Role::Expected) {
        return Ok(());
    }
    let is_target = |column: &Column| {
        (column.has_word(hints::REFERENCE) || is_among(&folded(column.name), TARGETS))
            && !column.has_word("rank")
    };
    let targets: Vec<Column> = sheet.columns().filter(is_target).take(MOST_COLUMNS).collect();
    // A plain `rank` is that of the right result if the rows say which that is.
    let is_of_wanted = |rank: &Column| {
        rank.has_word(WANTED)
            || rank.holder() == "ranks"
            || (rank.key().eq_ignore_ascii_case("rank")
                && targets.iter().any(|target| target.has_word(hints::REFERENCE)))
    };
    let error = roles.column(Role::Error);
    let scores = ranks.into_iter().filter(is_of_wanted);
    let scores = scores
        .filter_map(|rank| Some((name(rank), reciprocals(rank, &targets, error, sheet.len)?)));
    Vec::from_iter(scores).into_iter().try_for_each(|(name, cells)| sheet.add(&name, cells))
}

/// `bm25_first_hit_rank` gives `bm25_mrr`.
fn name(rank: Column) -> String {
    let mut words = words(rank.name);
    words.retain(|word| !is_among(word, WANTED) && !is_among(word, FILLER));
    words.push("mrr".to_owned());
    format!("{HOLDER}.{}", words.join("_"))
}

/// An error may also just say that the right result was not there.
fn is_outage(error: &Cell) -> bool {
    failure::in_cell(error)
        .is_some_and(|error| !["not in", "not retrieved"].iter().any(|miss| error.contains(miss)))
}

fn is_miss(cell: &Cell) -> bool {
    const MISSES: &str = "notfound miss missed none no inf notretrieved";
    cell.is_blank()
        || cell
            .as_str()
            .is_some_and(|text| text.starts_with('>') || is_among(&folded(text), MISSES))
}

/// A blank, "not found" or -1 is a miss, unless the row broke or has nothing to find. A 0 may be a miss or the
/// first place, so it gives no scores at all.
fn reciprocals(
    rank: Column,
    targets: &[Column],
    error: Option<Column>,
    rows: usize,
) -> Option<Vec<Cell>> {
    let lacks = |target: &Column, row| {
        target.cell(row).is_blank() || *target.cell(row) == Cell::List(Vec::new())
    };
    let is_found = |row: &usize| number(rank.cell(*row)) >= Some(1.0);
    let is_needed = |target: &&Column| {
        !target.is_empty() && (0..rows).filter(is_found).all(|row| !lacks(target, row))
    };
    let targets: Vec<&Column> = targets.iter().filter(is_needed).collect();
    let reciprocal = |row| match number(rank.cell(row)) {
        _ if !rank.cell(row).is_scalar() || matches!(rank.cell(row), Cell::Bool(_)) => None,
        _ if targets.iter().any(|target| lacks(target, row)) => Some(Cell::Empty),
        None if error.is_some_and(|error| is_outage(error.cell(row))) => Some(Cell::Empty),
        None if !is_miss(rank.cell(row)) => Some(Cell::Empty),
        None | Some(-1.0) => Some(Cell::Number(0.0)),
        Some(rank) => (rank >= 1.0 && rank.fract() == 0.0).then(|| Cell::Number(rank.recip())),
    };
    (0..rows).map(reciprocal).collect::<Option<_>>().filter(|_| (0..rows).any(|row| is_found(&row)))
}

pub fn remark(sheet: &Sheet) -> Option<String> {
    sheet.columns().any(|column| column.holder() == HOLDER).then(|| {
        "MRR is worked out from the saved ranks, as 1/rank. A row with no rank is a miss and scores 0, unless it broke or has nothing to find.".to_owned()
    })
}
