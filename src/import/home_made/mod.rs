//! Results in a shape of the user's own, read by their column names. Ragas's tables are among them.
//!
//! `rows` finds the rows and `sheet` flattens them; `layout` gives each column a role from
//! `aliases`; `choice` decides whether they are results; `runs` builds the model.

mod about;
pub mod aliases;
pub mod audit;
pub mod cell;
mod choice;
pub mod failure;
pub mod fields;
mod layout;
mod lists;
pub mod literal;
mod measures;
mod resources;
mod rows;
mod runs;
mod sheet;

use cell::Cell;
use rows::Found;
use sheet::{MOST_COLUMNS, Sheet, TooWide};

use super::table::Table;
use super::{InputFile, Reading};
use crate::config::Config;
use crate::model::Problem;
use crate::text::number;

pub fn read(file: &InputFile, config: &Config) -> Result<Option<Reading>, Problem> {
    let root = match file.sketch() {
        serde_json::Value::Null if !is_table(file) => return Ok(None),
        serde_json::Value::Null => None,
        _ if file.is_json_lines() || file.has_extension(&["jsonl", "ndjson"]) => {
            Some(Cell::List(file.rows()?))
        }
        _ => Some(file.json()?),
    };
    let found = match &root {
        Some(root) => rows::find(root, &config.columns),
        None => Sheet::of_table(table(file)?, &config.columns)
            .map(|sheet| vec![Found { path: String::new(), sheet, around: Vec::new() }]),
    };
    match found {
        Ok(found) => choice::read(file, &found, config),
        Err(TooWide) => {
            let most = number::count(MOST_COLUMNS);
            Ok(Some(Reading::skip(format!("has more than {most} columns, which is the limit"))))
        }
    }
}

pub fn table(file: &InputFile) -> Result<Table, Problem> {
    let table = Table::parse(file.text()?)?;
    if let Some(line) = table.cut_off {
        file.warn(format!(
            "line {line} has fewer cells than the header, so the file may be cut off."
        ));
    }
    Ok(table)
}

/// Whether the file is to be read as CSV or TSV. Other text is so only when the user names it.
pub fn is_table(file: &InputFile) -> bool {
    let has_separator =
        || file.opening().lines().take(10).any(|line| line.contains([',', ';', '\t']));
    file.has_extension(&["csv", "tsv", "tab"])
        || (file.named && !file.is_binary() && has_separator())
}
