//! What a column's values look like, whatever it is then taken for.

use foldhash::HashMap;

use super::about;
use super::sheet::Column;
use crate::import::aliases::{REASONS, is_among};
use crate::import::cell::Cell;
use crate::import::cell::literal;
use crate::import::table::number::{Notation, Reading};
use crate::model::Text;
use crate::model::catalogue::words;

/// The keys under which a row holds what the system was given.
pub const INPUTS: &str = "inputs input vars doc";
const LONGEST_VALUE: usize = 60;
/// Words of columns that hold what the system or the judge did.
const OUTCOMES: &str = "predicted pred detected actual generated retrieved found top first picked selected \
    chosen used cited matched missing route routed tool tools sql rewritten extracted answer response \
    output outputs result finish stop note notes error failure key decision message";
const ATTEMPT: &str =
    "trial attempt epoch repeat repetition rep replicate iteration seed sample rollout try i";

pub fn is_words(cell: &Cell) -> bool {
    cell.number().is_none() && !matches!(cell, Cell::Bool(_))
}

/// The number in a cell, in whatever digits it is written.
pub fn number(cell: &Cell) -> Option<f64> {
    cell.number().or_else(|| match Notation::default().read(cell.as_str()?) {
        Reading::Number(number) => Some(number),
        _ => None,
    })
}

pub fn is_sentence(cell: &Cell) -> bool {
    cell.text().is_some_and(|text| {
        text.split(' ').nth(2).is_some() || !text.is_ascii() || text.ends_with('?')
    })
}

/// Whether it is a name or a number, or a list of them, rather than text.
pub fn is_short(cell: &Cell) -> bool {
    let is_short = |cell: &Cell| {
        cell.is_scalar()
            && cell.as_str().is_none_or(|text| {
                text.chars().nth(LONGEST_VALUE).is_none() && !text.contains('\n')
            })
    };
    match cell
        .as_str()
        .filter(|text| text.len() < 10 * LONGEST_VALUE)
        .and_then(literal::parse)
        .as_ref()
        .unwrap_or(cell)
    {
        Cell::List(items) => items.iter().all(is_short),
        cell => is_short(cell),
    }
}

pub fn is_outcome(column: Column) -> bool {
    column.has_word(OUTCOMES) || column.has_word(REASONS)
}

/// Whether it would be new in another run: a time, or the id of a call.
pub fn is_volatile(column: Column) -> bool {
    let words = words(column.key());
    about::is_date(column.key())
        || words.last().is_some_and(|last| is_among(last, "at time ts hash"))
        || words.iter().any(|word| is_among(word, "timestamp tstamp datetime"))
        || (words.len() == 2
            && words[1] == "id"
            && is_among(&words[0], "run trace span request response event job eval message"))
}

/// Whether it just counts the rows, or gives each a random name.
pub fn numbers_rows(column: Column) -> bool {
    let is_random = |cell: &Cell| {
        cell.as_str().is_some_and(|text| {
            text.len() >= 16 && text.bytes().all(|digit| digit.is_ascii_hexdigit() || digit == b'-')
        })
    };
    column.mostly(is_random)
        || words(column.key())
            .first()
            .is_some_and(|first| is_among(first, "index idx row no nr order unnamed line"))
}

/// Whether most of its values have about as many rows as each other, as questions do and groups seldom.
pub fn recurs_evenly(column: Column) -> bool {
    let mut rows: HashMap<Text, usize> = HashMap::default();
    column.filled().filter_map(Cell::plain).for_each(|value| *rows.entry(value).or_default() += 1);
    let mut sizes = Vec::from_iter(rows.into_values());
    sizes.sort_unstable();
    let usual = sizes.get(sizes.len() / 2).copied().unwrap_or_default();
    sizes.iter().filter(|size| size.abs_diff(usual) * 4 <= usual).count() * 3 >= sizes.len() * 2
}

pub fn is_attempt(column: &Column) -> bool {
    let mut words = words(column.key());
    words.pop_if(|last| is_among(last, "id idx index no num number"));
    words.last().is_some_and(|last| is_among(last, ATTEMPT))
        && column.mostly(|cell| cell.number().is_some())
}
