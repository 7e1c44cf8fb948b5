//! Results in a shape of the user's own, read by their column names. Ragas's tables are among them.

mod about;
pub mod aliases;
pub mod audit;
pub mod cell;
pub mod failure;
pub mod fields;
mod layout;
mod lists;
pub mod literal;
mod measures;
mod rows;
mod runs;
mod sheet;

use aliases::Role;
use cell::Cell;
use layout::Layout;
use rows::Found;
use sheet::{MOST_COLUMNS, Sheet, TooWide};

use super::table::Table;
use super::{InputFile, Reading};
use crate::config::Config;
use crate::model::Problem;
use crate::text::number;
use crate::text::words::list;

pub fn read(file: &InputFile, config: &Config) -> Result<Option<Reading>, Problem> {
    let root = match file.sketch() {
        serde_json::Value::Null if !is_table(file) => return Ok(None),
        serde_json::Value::Null => None,
        _ if file.is_json_lines() => Some(Cell::List(file.rows()?)),
        _ => Some(file.json()?),
    };
    let found = match &root {
        Some(root) => rows::find(root, &config.columns),
        None => Sheet::of_table(Table::parse(file.text()?)?, &config.columns)
            .map(|sheet| vec![Found { path: String::new(), sheet, around: Vec::new() }]),
    };
    let widened = |found: Found<'_>| found.sheet.widened(&config.columns);
    let found: Result<Vec<_>, TooWide> = found.and_then(|found| {
        let each = found
            .into_iter()
            .map(|found| Ok((found.path.clone(), found.around.clone(), widened(found)?)));
        each.collect()
    });
    let Ok(mut found) = found else {
        let most = number::count(MOST_COLUMNS);
        return Ok(Some(Reading::skip(format!(
            "has more than {most} columns, which is the limit"
        ))));
    };
    if let Some(key) = &config.columns.rows
        && found.iter().any(|(path, ..)| aliases::is_named(path, key))
    {
        found.retain(|(path, ..)| aliases::is_named(path, key));
    }
    let layouts = found
        .iter()
        .map(|(path, around, sheet)| Ok(Rows { path, around, layout: Layout::of(sheet, config)? }));
    choose(file, layouts.collect::<Result<_, Problem>>()?, config)
}

/// Whether the file is to be read as CSV or TSV. Other text is so only when the user names it.
pub fn is_table(file: &InputFile) -> bool {
    let has_separator =
        || file.opening().lines().take(10).any(|line| line.contains([',', ';', '\t']));
    file.has_extension(&["csv", "tsv", "tab"])
        || (file.named && !file.is_binary() && has_separator())
}

/// One of the sets of rows in a file.
struct Rows<'a> {
    path: &'a str,
    around: &'a [&'a Cell],
    layout: Layout<'a>,
}

/// Reads the rows that are most like results, and any others of the same form as further runs.
fn choose(file: &InputFile, sets: Vec<Rows>, config: &Config) -> Result<Option<Reading>, Problem> {
    let merit = |rows: &Rows| {
        let layout = &rows.layout;
        (layout.has_results(), layout.has(Role::Question), layout.has(Role::Id), layout.sheet.len)
    };
    let Some(best) = sets.iter().rev().max_by_key(|rows| merit(rows)) else { return Ok(None) };
    if let Some(reason) = unusable(file, &best.layout, config)? {
        return Ok(Some(Reading::skip(reason)));
    }
    let (chosen, others): (Vec<&Rows>, Vec<&Rows>) =
        sets.iter().partition(|rows| merit(rows) == merit(best));
    let others: Vec<_> =
        others.into_iter().filter(|rows| rows.layout.has(Role::Question)).collect();
    let mut runs = Vec::new();
    for rows in &chosen {
        warn_of_slips(file, &rows.layout, config);
        let label = (chosen.len() > 1).then(|| telling_keys(rows.path, &chosen));
        runs.extend(runs::read(file, &rows.layout, rows.around, label.as_deref(), config));
    }
    if !others.is_empty() {
        let remark = format!(
            "The rows under “{}” were read, and not those under {}; `rows` under [columns] in report.toml chooses others.",
            best.path,
            list(others.iter().map(|rows| format!("“{}”", rows.path)), 8),
        );
        if others.iter().any(|rows| rows.layout.has_results()) {
            file.warn(remark.replacen('T', "t", 1));
        }
        runs.iter_mut().for_each(|run| run.remarks.push(remark.clone()));
    }
    Ok(Some(Reading::of_runs(runs)))
}

/// The keys of a path that not all of the sets share.
fn telling_keys(path: &str, sets: &[&Rows]) -> String {
    let is_shared =
        |key: &&str| sets.iter().all(|rows| rows.path.split('.').any(|own| own == *key));
    path.split('.').filter(|key| !is_shared(key)).collect::<Vec<_>>().join(" ")
}

/// Why these rows are no run. Results whose question column cannot be told are an error.
fn unusable(file: &InputFile, layout: &Layout, config: &Config) -> Result<Option<String>, Problem> {
    let names = || list(layout.sheet.columns().map(|column| column.name), 12);
    if layout.sheet.len == 0 {
        return Ok(Some("has no rows".to_owned()));
    }
    if layout.has(Role::Question) {
        let reason =
            || format!("holds questions, but no scores or results (its columns are {})", names());
        return Ok((!layout.has_results()).then(reason));
    }
    let likely = layout.likely_question(config);
    match likely {
        Some(column) if layout.has(Role::Id) && layout.has_results() => {
            file.warn(format!(
                "no column has a usual name for the question, so ids stand in for it. {}",
                layout.how_to_name_question(column.name).replace("\n\n", " ").replace('\n', " ")
            ));
            Ok(None)
        }
        Some(column) if layout.has_results() || (file.named && !layout.measures.is_empty()) => {
            Err(file.problem(
                "cannot tell which column holds the question",
                layout.how_to_name_question(column.name),
            ))
        }
        _ if !layout.has_results() => Ok(Some(format!(
            "has no column of questions or of scores (its columns are {})",
            names()
        ))),
        _ if layout.has(Role::Id) => Ok(None),
        // One row for each system or group is a summary: its rows must not be averaged as questions.
        _ if !layout.run_columns.is_empty()
            || layout.has(Role::Group)
            || layout
                .unread()
                .any(|column| column.filled().any(|cell| cell.number().is_none())) =>
        {
            Ok(Some(format!(
                "has scores, but no column of questions or ids among {}. If one is, name it as `question` or `id` under [columns] in report.toml",
                names()
            )))
        }
        _ => Ok(None),
    }
}

fn warn_of_slips(file: &InputFile, layout: &Layout, config: &Config) {
    for measure in &layout.measures {
        if let Some((row, word)) = measure.first_slip() {
            file.warn(format!(
                "{}, column {}: \"{}\" is not a number. Such cells are left unscored.",
                layout.sheet.place(row),
                measure.column.name,
                crate::text::words::shortened(word, 40),
            ));
        }
    }
    let named = Role::all().filter_map(|role| role.setting(&config.columns).1);
    for name in named.chain(config.columns.scores.iter().map(String::as_str)) {
        if !layout.sheet.columns().any(|column| aliases::is_named(column.name, name)) {
            file.warn(format!(
                "has no column named \"{name}\", which report.toml names under [columns]."
            ));
        }
    }
}
