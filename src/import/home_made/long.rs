//! A row for each question and metric becomes a row for each question.

use foldhash::HashMap;

use super::sheet::{Column, Sheet, TooWide};
use super::{hints, looks};
use crate::config::columns::Columns;
use crate::import::aliases::{self, REASONS, Role, is_among};
use crate::import::cell::{Cell, joined};
use crate::import::table::folded;
use crate::model::catalogue::{self, Sense, words};

const NAMES: [&str; 3] = ["metric", "metric_name", "scorer"];
/// These name the metric only if some of their values are the names of scores.
const OTHER_NAMES: [&str; 9] = [
    "evaluator",
    "evaluator_name",
    "criterion",
    "criteria",
    "dimension",
    "score_name",
    "feedback_key",
    "name",
    "key",
];
const VALUES: [&str; 4] = ["score", "value", "metric_value", "metric_score"];
/// What a tracing service attaches its scores to.
const SCORED: [&str; 4] = ["trace_id", "run_id", "span_id", "observation_id"];

pub fn widened(sheet: &Sheet, columns: &Columns) -> Result<Option<Sheet>, TooWide> {
    let Some(score) = sheet.column(&VALUES) else { return Ok(None) };
    let Some(metric) = sheet.column(&NAMES).or_else(|| other_names(sheet)) else { return Ok(None) };
    let identity = identity(sheet, metric, columns);
    let is_traced = identity.iter().any(|column| is_scored_id(column.name));
    let of_metric = |column: &Column| {
        let name = folded(column.name);
        column.name == score.name
            || is_among(&name, REASONS)
            || is_among(&name, "threshold passed pass success")
    };
    let worded = sheet.column(&["string_value"]);
    let is_kept = |column: &Column| {
        let is_of_score =
            is_traced && is_among(&folded(column.name), "id source datatype stringvalue");
        column.name != metric.name && !is_of_score
    };
    let (by_metric, shared): (Vec<_>, Vec<_>) =
        sheet.columns().filter(is_kept).partition(of_metric);
    let mut wide = Sheet::default();
    let (mut repeats, mut rows) = (HashMap::default(), HashMap::default());
    for row in 0..sheet.len {
        let Some(name) = metric.cell(row).text() else { continue };
        let question: Vec<_> = identity.iter().map(|column| column.cell(row).text()).collect();
        let repeat =
            repeats.entry((question.clone(), name.clone())).and_modify(|n| *n += 1).or_insert(0);
        let target = *rows.entry((question, *repeat)).or_insert(wide.len);
        wide.fill(target, (sheet, row), shared.iter().copied())?;
        for column in &by_metric {
            // The number beside a category is its place in a list, not its worth.
            let word = worded.map(|worded| worded.cell(row)).filter(|word| !word.is_blank());
            let (key, cell) = match column.name == score.name {
                true => ("score".to_owned(), word.unwrap_or(column.cell(row))),
                false => (folded(column.name), column.cell(row)),
            };
            wide.put(target, &joined(&name, &key), cell.clone())?;
        }
    }
    if let Some(id) = identity.iter().find(|column| is_scored_id(column.name)) {
        wide.rename(id.name, format!("({}).id", id.name));
    }
    Ok(Some(wide))
}

fn other_names(sheet: &Sheet) -> Option<Column<'_>> {
    let is_score = |name: &Cell| {
        name.as_str().is_some_and(|name| words(name).len() < 5 && catalogue::sense(name).is_score())
    };
    let is_traced = || sheet.column(&SCORED).is_some() && sheet.column(&["data_type"]).is_some();
    OTHER_NAMES.iter().filter_map(|name| sheet.column(&[name])).find(|names| {
        if !is_among(&folded(names.name), "name key") {
            return names.distinct() > 1 && names.sample().any(is_score);
        }
        is_traced() || (names.mostly(is_score) && (2..=sheet.len / 2).contains(&names.distinct()))
    })
}

fn is_scored_id(name: &str) -> bool {
    SCORED.iter().any(|id| folded(id) == folded(name))
}

/// The columns that tell which rows are one question's. An id that is new in every row is a score's.
fn identity<'a>(sheet: &'a Sheet, metric: Column, columns: &Columns) -> Vec<Column<'a>> {
    let role = |column: &Column| {
        let hinted = || hints::find(column.name).filter(|hint| hint.role != Role::Id);
        Some(aliases::find(column.name, columns).or_else(hinted)?.role)
    };
    let identifies = |column: &Column| match role(column) {
        Some(Role::Question | Role::Id | Role::Run) => true,
        _ => catalogue::sense(column.name) == Sense::Setting && folded(column.name) != "threshold",
    };
    let mut identity: Vec<Column> = sheet.columns().filter(identifies).collect();
    let is_new = |column: &Column| role(column) == Some(Role::Id) && column.distinct() == sheet.len;
    let asks = |column: &Column| match role(column) {
        Some(Role::Question) => {
            aliases::find(column.name, columns).is_some() || column.mostly(looks::is_sentence)
        }
        role => role == Some(Role::Id) && !is_new(column),
    };
    let is_asked = identity.iter().any(asks);
    // A `run_id` may as well name a run of many questions, which has each score many times.
    let is_one_question = |id: &Column| id.distinct() * metric.distinct() * 2 > sheet.len;
    let traced = sheet.column(&SCORED).filter(|id| !is_asked && is_one_question(id));
    if is_asked {
        identity.retain(|column| !is_new(column));
    }
    // Whatever else differs between a trace's rows describes the score.
    if traced.is_some() {
        identity.retain(|column| role(column) == Some(Role::Run));
    }
    identity.extend(traced);
    identity
}
