//! A judge that names the better of several systems gives each of them a score: whether it won.

use indexmap::IndexSet;

use super::entries::is_failure;
use super::sheet::{Column, Sheet, TooWide};
use crate::import::aliases::is_among;
use crate::import::cell::Cell;
use crate::model::key::words;

const HOLDER: &str = "(winner)";
pub const REMARK: &str = "Each row names a winner, so each system that it names is a run, scored on whether it won. A tie is no win for any.";
const MOST_SIDES: usize = 6;
const TIES: &str = "tie tied draw equal same both neither none";
/// What stands before a system's letter, as in "Model A".
const TITLES: &str = "model response answer system assistant option output";
/// Words of columns which show that a letter stands for another system from row to row.
const SHUFFLES: &str = "swap swapped shuffle shuffled flipped order position mapping blind";

pub fn is_of_winners(column: Column) -> bool {
    words(column.key()).last().is_some_and(|last| is_among(last, "winner preferred"))
}

/// The system that a cell names. None for a tie.
fn side(cell: &Cell) -> Option<String> {
    let mut words: Vec<&str> =
        cell.as_str()?.split([' ', '_', '-']).filter(|word| !word.is_empty()).collect();
    if matches!(words[..], [title, letter] if letter.len() == 1 && is_among(&title.to_lowercase(), TITLES))
    {
        words.remove(0);
    }
    let is_tie = words.iter().any(|word| is_among(&word.to_lowercase(), TIES));
    (!is_tie).then(|| words.join("_"))
}

/// The column of winners, and the systems that it names.
fn sides(sheet: &Sheet) -> Option<(Column<'_>, IndexSet<String>)> {
    let winners = sheet.columns().filter(|column| is_of_winners(*column));
    let winners = winners.min_by_key(|column| column.name.len())?;
    let is_verdict = |cell: &&Cell| !cell.as_str().is_some_and(is_failure);
    let named = winners.filled().filter(is_verdict).filter_map(side);
    let sides: IndexSet<String> = named.collect();
    let is_name = |side: &String| side.starts_with(char::is_alphabetic) && side.len() <= 40;
    let shuffles = |column: Column| {
        let name = words(column.key());
        let names_system =
            matches!(&name[..], [of, letter] if letter.len() == 1 && is_among(of, "model system"));
        (names_system || name.iter().any(|word| is_among(word, SHUFFLES))) && column.distinct() > 1
    };
    let is_blind = sides.iter().all(|side| side.len() == 1) && sheet.columns().any(shuffles);
    ((2..=MOST_SIDES).contains(&sides.len())
        && sides.iter().all(is_name)
        && !winners.mostly(|cell| cell.flag().is_some())
        && !is_blind)
        .then_some((winners, sides))
}

pub fn is_in(sheet: &Sheet) -> bool {
    sides(sheet).is_some()
}

/// The sheet with a column of wins for each system, in place of that of the winners.
pub fn with_wins(sheet: &Sheet) -> Result<Option<Sheet>, TooWide> {
    let Some((winners, sides)) = sides(sheet) else { return Ok(None) };
    let wins = |name: &String| {
        let won = |row| match winners.cell(row) {
            cell if cell.is_blank() || cell.as_str().is_none_or(is_failure) => cell.clone(),
            cell => Cell::Bool(side(cell).is_some_and(|side| side == *name)),
        };
        (format!("{HOLDER}.win_{name}"), Vec::from_iter((0..sheet.len).map(won)))
    };
    let mut scored = sheet.clone();
    scored.remove(winners.name);
    sides.iter().map(wins).try_for_each(|(name, cells)| scored.add(&name, cells))?;
    Ok(Some(scored))
}

/// The name of the system whose wins the column holds.
pub fn system(column: &str) -> Option<&str> {
    column.strip_prefix(HOLDER)?.strip_prefix(".win_")
}
