//! Roles that no name gives, told from what the values look like and where the column stands.

use foldhash::HashSet;

use super::fit::could_ask;
use super::hints::{self, ANSWER, DERIVED, PRODUCT, REFERENCE};
use super::looks::{self, INPUTS, is_sentence};
use super::roles::Roles;
use super::sheet::{Column, Sheet};
use crate::import::aliases::{JUDGE, REASONS, Role, is_among};
use crate::import::cell::Cell;
use crate::import::table::folded;
use crate::model::catalogue::{self, Sense, words};

/// How many rows are looked at to set one column's texts against another's.
const SAMPLE: usize = 20;
/// What a system may be asked to write, and is seldom given.
pub const WRITTEN: &str = "caption recommendation sql summary translation";

/// A column of sentences that ask, or else the wordiest of the inputs.
pub fn question<'a>(roles: &Roles<'a>, sheet: &Sheet) -> Option<Column<'a>> {
    let open = || roles.open_texts().filter(|column| could_ask(*column, sheet));
    let asks = |cell: &Cell| cell.as_str().is_some_and(|text| text.ends_with(['?', '？', '؟']));
    let length =
        |column: &Column| column.sample().filter_map(Cell::as_str).map(str::len).sum::<usize>();
    let input = || open().filter(|column| column.is_within(INPUTS)).max_by_key(length);
    let is_systems = |column: &Column| column.has_word("bot assistant generated rewritten");
    let asking = open().find(|column| column.mostly(asks) && !is_systems(column));
    let named = || {
        let names_it = |column: &Column| {
            words(column.key()).first().is_some_and(|first| is_among(first, hints::QUESTION))
                && !column.has_word("type id category kind template version name hash variant")
        };
        open().find(|column| {
            names_it(column) && column.mostly(is_sentence) && !column.has_word(DERIVED)
        })
    };
    asking.or_else(input).or_else(named).or_else(|| prose_of_id(roles, sheet))
}

/// Before the answer and the scores, the first prose that each id has its own of.
fn prose_of_id<'a>(roles: &Roles<'a>, sheet: &Sheet) -> Option<Column<'a>> {
    let (id, answer) = (roles.column(Role::Id)?, roles.column(Role::Answer));
    let is_result = |column: &Column| {
        answer.is_some_and(|answer| answer.name == column.name)
            || catalogue::sense(column.key()).is_score()
    };
    let earlier = sheet.columns().take_while(|column| !is_result(column));
    let earlier: HashSet<&str> = earlier.map(|column| column.name).collect();
    let is_wanted = |column: &Column| {
        words(column.name).first().is_some_and(|first| is_among(first, REFERENCE))
    };
    let wanted = sheet.columns().position(|column| is_wanted(&column)).unwrap_or(0);
    let before_wanted: HashSet<&str> =
        sheet.columns().take(wanted).map(|column| column.name).collect();
    roles.open_texts().find(|column| {
        earlier.contains(column.name)
            && is_plain_text(*column)
            && column.mostly(is_sentence)
            && !looks::is_outcome(*column)
            && !column.has_word(DERIVED)
            && goes_with(*column, id, sheet.len)
                // With one row for each id and no answer, prose after what was wanted may be the answer.
                .is_some_and(|recurs| {
                    recurs || answer.is_some() || before_wanted.contains(column.name)
                })
    })
}

/// If the first ids have a text each, and the very first keeps its own: whether that id recurs.
fn goes_with(column: Column, id: Column, rows: usize) -> Option<bool> {
    let kinds =
        |of: Column| HashSet::from_iter((0..SAMPLE).filter_map(|row| of.cell(row).text())).len();
    let again = (1..rows).find(|&row| id.cell(row) == id.cell(0));
    let is_kept = again.is_none_or(|row| column.cell(row) == column.cell(0));
    (is_kept && kinds(column) == kinds(id)).then_some(again.is_some())
}

/// Text with a word for an answer anywhere in its name, or else that words things as the reference does.
pub fn answer<'a>(roles: &Roles<'a>) -> Option<Column<'a>> {
    let varies = |column: &Column| column.sample().any(|cell| Some(cell) != column.sample().next());
    let open = || roles.open_texts().filter(|column| is_plain_text(*column) && varies(column));
    let named = open().find(|column| {
        (column.has_word(ANSWER)
            || column.has_word("bot chatbot assistant")
            || is_among(&folded(column.name), hints::SYSTEM))
            && column.mostly(is_sentence)
    });
    let made = || open().find(|column| is_among(&words(column.key()).concat(), PRODUCT));
    let like_reference = || {
        let reference = roles.column(Role::Reference).or(roles.column(Role::Gold))?;
        open().find(|column| resembles(*column, reference)).or_else(made)
    };
    let generated = || {
        let mut texts = roles.open_texts().filter(|column| column.mostly(is_sentence));
        texts.find(|column| words(column.name).first().is_some_and(|first| first == "generated"))
    };
    named
        .or_else(like_reference)
        .or_else(generated)
        .or_else(|| made().filter(|column| column.has_word(WRITTEN) && column.mostly(is_sentence)))
}

/// Prose that is expected, whatever it is then called: `expected_focus`.
pub fn reference<'a>(roles: &Roles<'a>) -> Option<Column<'a>> {
    const OTHERS: &str = "keyword keywords context contexts chunk passage source doc document section topic note notes tool";
    roles.open_texts().find(|column| {
        words(column.name).first().is_some_and(|first| first == "expected")
            && !column.has_word(OTHERS)
            && column.mostly(|cell| {
                cell.as_str()
                    .is_some_and(|text| !text.starts_with('[') && text.split(' ').nth(4).is_some())
            })
    })
}

/// With nothing else to know a row by, the first text before the scores, if it seldom recurs.
pub fn leading<'a>(roles: &Roles<'a>, sheet: &Sheet) -> Option<Column<'a>> {
    let mut leading =
        sheet.columns().take_while(|column| !catalogue::sense(column.key()).is_score());
    let names_run =
        |column: &Column| roles.run_columns.iter().any(|(known, _)| known.name == column.name);
    let sizes = roles.run_columns.iter().map(|(column, _)| column.distinct().max(1));
    let runs = sizes.fold(1, usize::saturating_mul);
    // An `event_id` that a person made up will be the same in the next run.
    let lasts = |column: Column| {
        !looks::is_volatile(column)
            || (folded(column.name).ends_with("id")
                && column.distinct() == sheet.len
                && !looks::numbers_rows(column))
    };
    let first = roles.open_texts().find(|column| !names_run(column) && lasts(*column));
    first.filter(|column| {
        leading.any(|known| known.name == column.name)
            && !looks::is_outcome(*column)
            && column.filled().count() * 10 >= sheet.len * 9
            && column.sample().all(Cell::is_scalar)
            && column.distinct() > 1
            && (column.distinct().saturating_mul(runs).saturating_mul(3) >= sheet.len * 2
                || (column.distinct().pow(2) > sheet.len && looks::recurs_evenly(*column)))
    })
}

/// Whether it is text that is neither a judge's, nor the right answer, nor what was retrieved.
fn is_plain_text(column: Column) -> bool {
    const OTHERS: &str = "context contexts chunk chunks passage passages evidence source sources \
        note notes error question query prompt input type mode format style keywords thinking thought original in";
    column.name.matches('.').count() < 2
        && matches!(catalogue::sense(column.key()), Sense::Unknown | Sense::Status)
        && ![JUDGE, REASONS, REFERENCE, OTHERS].iter().any(|list| column.has_word(list))
        && column.sample().all(Cell::is_scalar)
}

/// Whether in most rows a third of the words of the longer text are in the other.
fn resembles(column: Column, other: Column) -> bool {
    let words = |cell: &Cell| -> HashSet<String> {
        cell.as_str().unwrap_or_default().split_whitespace().map(str::to_lowercase).collect()
    };
    let pairs = (0..SAMPLE).map(|row| (words(column.cell(row)), words(other.cell(row))));
    let alike: Vec<bool> = (pairs.filter(|(_, right)| !right.is_empty()))
        .map(|(said, right)| said.intersection(&right).count() * 3 >= said.len().max(right.len()))
        .collect();
    alike.iter().filter(|is| **is).count() * 2 > alike.len()
}
