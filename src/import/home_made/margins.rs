//! The rows around the questions: first lines of settings, and averages at the end.

use super::roles::Roles;
use super::sheet::{Column, Sheet};
use crate::config::columns::Columns;
use crate::import::aliases::{Role, is_among};
use crate::import::cell::Cell;
use crate::model::catalogue;

const AVERAGES: &str = "mean average avg averages";
const OTHER_TOTALS: &str = "total overall summary sum median std min max aggregate";
const FILLER: &str = "score scores result results metrics values row grand all of questions";
const LONGEST_TITLE: usize = 40;
const LONGEST_FOOTER: usize = 40;

#[derive(Clone, Default)]
pub struct Margins {
    pub places: Vec<String>,
    /// The cells above the questions, by column.
    pub settings: Vec<(String, Cell)>,
    pub averages: Vec<(String, Cell)>,
}

/// Whether the row's numbers are the means of those above it, in columns where that is no chance.
fn holds_means(sheet: &Sheet, last: usize) -> bool {
    const ROUNDING: f64 = 0.0051;
    let is_mean = |column: Column| {
        let stated = column.cell(last).number()?;
        let above: Vec<f64> = (0..last).filter_map(|row| column.cell(row).number()).collect();
        let mean = above.iter().sum::<f64>() / above.len() as f64;
        (above.len() > 3 && !above.contains(&stated)).then(|| (mean - stated).abs() < ROUNDING)
    };
    let found: Vec<bool> = sheet.columns().filter_map(is_mean).collect();
    found.iter().filter(|is| **is).count() > (found.len() / 2).max(1)
}

/// Whether a later row has numbers where this one has, as more questions would.
fn has_scores_below(sheet: &Sheet, row: usize) -> bool {
    let mut averaged = sheet.columns().filter(|column| column.cell(row).number().is_some());
    let goes_on =
        |column: Column| (row + 1..sheet.len).any(|row| column.cell(row).number().is_some());
    averaged.clone().next().is_none() || averaged.any(goes_on)
}

/// Takes them out of the sheet.
pub fn take(sheet: &mut Sheet, columns: &Columns) -> Margins {
    let roles = Roles::of(sheet, columns);
    let is_blank = |row: usize, of: &[Role]| {
        of.iter().filter_map(|&role| roles.column(role)).all(|column| column.cell(row).is_blank())
    };
    let identity = [Role::Question, Role::Id];
    let titles = |row: usize| {
        let first = sheet.columns().map(|column| column.cell(row)).find(|cell| !cell.is_blank());
        let named = identity.map(|role| Some(roles.column(role)?.cell(row)));
        named.into_iter().chain([first]).flatten().filter_map(Cell::as_str)
    };
    let is_titled = |row: usize, list: &str| {
        let is_plain = |title: &&str| !title.ends_with('?') && !title.contains(char::is_numeric);
        titles(row).filter(|title| title.len() < LONGEST_TITLE).filter(is_plain).any(|title| {
            let words = catalogue::words(title);
            let is_apt = |word: &String| {
                [AVERAGES, OTHER_TOTALS, FILLER].iter().any(|list| is_among(word, list))
            };
            words.iter().any(|word| is_among(word, list)) && words.iter().all(is_apt)
        })
    };
    let is_averages = |row: usize| {
        let is_word = |title: &str| {
            title.len() < LONGEST_TITLE
                && title.split(' ').count() < 3
                && !title.contains(|letter: char| letter.is_numeric() || "?？".contains(letter))
        };
        is_titled(row, AVERAGES)
            || (row + 1 == sheet.len && titles(row).all(is_word) && holds_means(sheet, row))
    };
    let is_identified = (0..sheet.len).any(|row| !is_blank(row, &identity));
    let has_verdict = |row: usize| {
        let mut flags = sheet.columns().filter(|column| matches!(column.cell(row), Cell::Bool(_)));
        flags.any(|column| {
            catalogue::sense(column.key()).is_score() && column.filled().nth(2).is_some()
        })
    };
    let is_margin = |&row: &usize| {
        let content = [Role::Answer, Role::Reference, Role::Contexts, Role::Retrieved, Role::Error];
        let is_void = |cell: &Cell| {
            cell.is_blank() || cell.text().is_none_or(|text| !text.contains(char::is_alphanumeric))
        };
        content
            .iter()
            .filter_map(|&role| roles.column(role))
            .all(|column| is_void(column.cell(row)))
            && ((is_identified && is_blank(row, &identity) && !has_verdict(row))
                || is_averages(row)
                || is_titled(row, OTHER_TOTALS))
    };
    let start = (0..sheet.len).find(|row| !is_margin(row)).unwrap_or(0);
    let mut near_end = sheet.len.saturating_sub(LONGEST_FOOTER).max(start + 1)..sheet.len;
    let ends_table = |&row: &usize| {
        is_margin(&row)
            && (is_averages(row) || holds_means(sheet, row))
            && !has_scores_below(sheet, row)
    };
    let is_lone =
        |row: usize| sheet.columns().filter(|column| !column.cell(row).is_blank()).count() < 2;
    let heads_summary = |&row: &usize| {
        let is_total = |title: &str| {
            catalogue::words(title).iter().any(|word| is_among(word, "summary totals"))
        };
        let scores = sheet.columns().filter(|column| catalogue::sense(column.key()).is_score());
        let mut below =
            scores.flat_map(|column| (row..sheet.len).map(move |row| column.cell(row))).peekable();
        is_lone(row)
            && titles(row).any(|title| is_total(title) && !title.contains(['?', '_']))
            && below.peek().is_some()
            && below.all(Cell::is_blank)
    };
    let footer = near_end.find(|row| ends_table(row) || heads_summary(row));
    let is_caption = |row: usize| footer.is_some() && is_lone(row);
    let end = (0..footer.unwrap_or(sheet.len)).rfind(|&row| !is_margin(&row) && !is_caption(row));
    let end = end.map_or(sheet.len, |last| last + 1);

    let mut margins = Margins::default();
    // Each system's rows may close with their own averages.
    let is_subtotal = |row: usize| is_titled(row, AVERAGES) && is_margin(&row);
    let is_kept: Vec<bool> =
        (0..sheet.len).map(|row| (start..end).contains(&row) && !is_subtotal(row)).collect();
    for row in (0..sheet.len).filter(|&row| !is_kept[row]) {
        margins.places.push(sheet.place(row));
        let cells =
            sheet.columns().map(|column| (column.name.to_owned(), column.cell(row).clone()));
        let cells = cells.filter(|(_, cell)| !cell.is_blank());
        if is_averages(row) && !(start..end).contains(&row) {
            margins.averages.extend(cells);
        } else if row < start {
            margins.settings.extend(cells);
        }
    }
    if !margins.places.is_empty() {
        sheet.keep(&is_kept);
    }
    margins
}
