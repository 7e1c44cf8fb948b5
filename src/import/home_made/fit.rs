//! Whether a column's values suit the role that its name suggests.

use super::fields;
use super::kind::CHECK_HOLDERS;
use super::looks::{is_sentence, is_words};
use super::sheet::{Column, Sheet};
use crate::import::aliases::{Alias, Role, is_among};
use crate::import::cell::Cell;
use crate::import::messages;
use crate::import::table::folded;
use crate::model::catalogue::{self, Sense, words};

pub fn is_talk(column: Column) -> bool {
    column.sample().take(3).any(messages::is_conversation)
}

/// A `prompt` that never changes is a template, and a `question` that is a number is an id.
pub fn could_ask(column: Column, sheet: &Sheet) -> bool {
    let mut cells = column.filled();
    let first = cells.next();
    column.mostly(is_words)
        && (sheet.len < 3 || cells.any(|cell| Some(cell) != first))
        && !instructs_judge(column)
}

/// A judge's prompt has the answer in it, so it would be another question in every run.
pub fn instructs_judge(column: Column) -> bool {
    const OPENING: usize = 200;
    const MARKS: [&str; 4] = ["impartial judge", "as a judge", "an evaluator", "<|the start of"];
    words(column.key()).last().is_some_and(|last| last == "prompt")
        && column.mostly(|cell| {
            let text = cell.as_str().unwrap_or_default();
            let opening = text[..text.floor_char_boundary(OPENING)].to_lowercase();
            MARKS.iter().any(|mark| opening.contains(mark))
        })
}

/// Whether the values suit a usual name: `usage.input` and `scores.answer` hold numbers, not text.
pub fn fits(alias: Alias, column: Column) -> bool {
    let mut cells = column.filled();
    match alias.role {
        _ if column.is_empty() => true,
        Role::Group | Role::Run
            if column.is_within(CHECK_HOLDERS)
                && cells.clone().all(|cell| matches!(cell, Cell::Bool(_))) =>
        {
            false
        }
        Role::Question | Role::Answer | Role::Reference if column.name.contains('.') => {
            cells.any(is_words)
                || (alias.role == Role::Reference && column.is_within("reference doc"))
        }
        // Under `model` may stand what the model said.
        Role::Run => !(column.mostly(is_prose) && column.distinct() * 2 > column.filled().count()),
        Role::Gold if column.name.contains('.') => !cells.all(|cell| matches!(cell, Cell::Bool(_))),
        Role::Group => column.name.matches('.').count() < 3,
        Role::Error => {
            column.name.matches('.').count() == usize::from(column.name.starts_with("error."))
                && cells.all(|cell| fields::suits(Role::Error, cell))
        }
        role => cells.any(|cell| fields::suits(role, cell)),
    }
}

fn is_prose(cell: &Cell) -> bool {
    cell.as_str().is_some_and(|text| text.split(' ').nth(7).is_some())
}

pub fn bears_out(hint: Alias, column: Column) -> bool {
    const LONGEST_NAME: usize = 120;
    let is_name = |cell: &Cell| {
        cell.is_scalar() && cell.as_str().is_none_or(|text| text.len() <= LONGEST_NAME)
    };
    let is_flag = |cell: &Cell| cell.flag().is_some();
    let is_whole = |cell: &Cell| cell.number().is_none_or(|number| number.fract() == 0.0);
    let is_scored = || {
        !matches!(catalogue::sense(column.key()), Sense::Unknown | Sense::Label)
            && !is_among(&folded(column.key()), "pred predicted")
    };
    match hint.role {
        _ if column.is_empty() => false,
        Role::Question => column.mostly(is_sentence) && !instructs_judge(column),
        Role::Id => {
            column.sample().all(|cell| is_name(cell) && is_whole(cell)) && column.distinct() > 1
        }
        Role::Run => {
            column.sample().all(is_name)
                && (column.mostly(is_words) || !column.sample().all(is_flag))
                && !catalogue::sense(column.key()).is_score()
        }
        Role::Expected | Role::Retrieved => !column.mostly(|cell| matches!(cell, Cell::Bool(_))),
        // `correct_output` may be a score, and `pred` a number.
        _ if column.mostly(|cell| is_words(cell) && !is_flag(cell)) => true,
        _ => {
            let is_plain = words(column.key()).first().is_some_and(|first| {
                is_among(
                    first,
                    "pred predicted prediction gold true expected gt extracted final model target",
                )
            });
            let is_off_scale =
                |cell: &Cell| cell.number().is_some_and(|number| !(0.0..=100.0).contains(&number));
            !is_scored() && (is_plain || column.sample().any(is_off_scale))
        }
    }
}
