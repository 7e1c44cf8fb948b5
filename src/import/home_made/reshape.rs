//! Brings a sheet to one row for each attempt, and one column for each role.

use foldhash::HashMap;

use super::roles::Roles;
use super::sheet::{Column, Sheet, TooWide};
use super::twins::{self, Twin};
use super::{fields, hints, long, looks};
use crate::config::columns::Columns;
use crate::import::account::Why;
use crate::import::aliases::{self, Role, is_among};
use crate::import::cell::{Cell, joined, literal};
use crate::import::table::folded;
use crate::model::catalogue;

pub fn tidied(mut sheet: Sheet, columns: &Columns) -> Result<Sheet, TooWide> {
    if !sheet.has(Role::Contexts, columns) {
        gather_contexts(&mut sheet, columns);
    }
    gather_parts(&mut sheet, Role::Answer, "outputs output prediction response", columns);
    gather_parts(&mut sheet, Role::Reference, "reference referenceoutputs expectedoutput", columns);
    unwrap_scores(&mut sheet, columns);
    [Role::Question, Role::Id, Role::Answer]
        .into_iter()
        .for_each(|role| merge_synonyms(&mut sheet, role, columns));
    let sheet = merged_events(&sheet, columns)?.unwrap_or(sheet);
    Ok(long::widened(&sheet, columns)?.unwrap_or(sheet))
}

fn role_of(column: &Column, columns: &Columns) -> Option<Role> {
    aliases::find(column.name, columns).map(|alias| alias.role)
}

/// Takes each score out of its list of one, as Langfuse exports them: `"faithfulness": [0.8]`.
fn unwrap_scores(sheet: &mut Sheet, columns: &Columns) {
    let lone = |cell: &Cell| {
        let parsed = cell.as_str().filter(|text| text.starts_with('[')).and_then(literal::parse);
        match parsed.as_ref().unwrap_or(cell) {
            Cell::List(items) if items.len() < 2 => {
                items.first().map_or(Some(Cell::Empty), |item| item.number().map(Cell::Number))
            }
            cell => cell.is_blank().then_some(Cell::Empty),
        }
    };
    let unwrapped = |column: Column| {
        let is_plural = column.name.ends_with('s') && !column.name.ends_with("ss");
        let is_score = !is_plural
            && catalogue::sense(column.key()).is_score()
            && role_of(&column, columns).or_else(|| Some(hints::find(column.name)?.role)).is_none();
        let rows = (0..sheet.len).map(|row| lone(column.cell(row)));
        let cells: Vec<Cell> = is_score.then(|| rows.collect::<Option<_>>())??;
        cells.iter().any(|cell| !cell.is_blank()).then(|| (column.name.to_owned(), cells))
    };
    for (name, cells) in Vec::from_iter(sheet.columns().filter_map(unwrapped)) {
        sheet.replace(std::slice::from_ref(&name), name.clone(), cells);
    }
}

/// Makes one column of `question` and `query`, where some rows have the one and some the other.
/// A row that failed may also have at its top what the others have in an object.
fn merge_synonyms(sheet: &mut Sheet, role: Role, columns: &Columns) {
    if role.setting(columns).1.is_some() {
        return;
    }
    let has_role = |column: &Column| role_of(column, columns) == Some(role) && !column.is_empty();
    let (mut synonyms, nested): (Vec<Column>, Vec<Column>) =
        sheet.columns().filter(has_role).partition(|column| column.holder().is_empty());
    let fills_gaps = |inner: &Column, outer: &Column| {
        inner.key() == outer.name
            && (0..sheet.len).all(|row| inner.cell(row).is_blank() != outer.cell(row).is_blank())
    };
    let moved = nested.into_iter().find(|inner| synonyms.iter().any(|top| fills_gaps(inner, top)));
    synonyms.extend(moved);
    let filled =
        |row| synonyms.iter().map(move |column| column.cell(row)).filter(|cell| !cell.is_blank());
    if synonyms.len() > 1 && (0..sheet.len).all(|row| filled(row).count() < 2) {
        let cells =
            (0..sheet.len).map(|row| filled(row).next().cloned().unwrap_or_default()).collect();
        let names: Vec<String> = synonyms.iter().map(|column| column.name.to_owned()).collect();
        sheet.replace(&names, names[0].clone(), cells);
    }
}

/// Makes one column of lists from `context_1`, `context_2` and so on.
fn gather_contexts(sheet: &mut Sheet, columns: &Columns) {
    let number = |column: Column| {
        let stem = column.name.trim_end_matches(|last: char| last.is_ascii_digit());
        let number: usize = column.name[stem.len()..].parse().ok()?;
        let stem = stem.trim_end_matches(['_', '-', '.', ' ']);
        let alias =
            aliases::find(stem, columns).or_else(|| aliases::find(&format!("{stem}s"), columns))?;
        let has_passages = column.filled().any(|cell| fields::suits(Role::Contexts, cell));
        let is_free = !aliases::is_listed(column.name, &columns.ignore)
            && role_of(&column, columns).is_none();
        (alias.role == Role::Contexts && has_passages && is_free).then_some(number)
    };
    let mut parts: Vec<_> =
        sheet.columns().filter_map(|column| Some((number(column)?, column))).collect();
    if parts.is_empty() {
        return;
    }
    parts.sort_by_key(|(number, _)| *number);
    let list = |row| {
        let cells = parts.iter().map(|(_, column)| column.cell(row));
        let cells: Vec<Cell> = cells.filter(|cell| !cell.is_blank()).cloned().collect();
        if cells.is_empty() { "".into() } else { Cell::List(cells) }
    };
    let lists = (0..sheet.len).map(list).collect();
    let names: Vec<String> = parts.iter().map(|(_, column)| column.name.to_owned()).collect();
    let name = columns.contexts.as_deref().unwrap_or("contexts");
    sheet.replace(&names, joined("(numbered)", name), lists);
}

/// Makes one answer from `outputs.category` and `outputs.merchant`, a line for each.
fn gather_parts(sheet: &mut Sheet, role: Role, holders: &str, columns: &Columns) {
    let is_part = |column: &Column| {
        is_among(&folded(column.holder()), holders)
            && matches!(role_of(column, columns), None | Some(Role::Group))
            && !aliases::is_listed(column.name, &columns.ignore)
            && !catalogue::sense(column.key()).is_score()
            && column.mostly(|cell| {
                cell.as_str().is_some() && cell.number().is_none() && cell.flag().is_none()
            })
    };
    let parts: Vec<Column> = sheet.columns().filter(is_part).collect();
    let has_role = |column: Column| role_of(&column, columns) == Some(role) && !column.is_empty();
    if parts.is_empty() || sheet.columns().any(has_role) {
        return;
    }
    let name = parts[0].holder().to_owned() + aliases::ALL_PARTS;
    let (names, texts) = labelled(&parts, sheet.len, |part| part.key(), "\n");
    sheet.replace(&names, name, texts);
}

/// Makes one answer from `baseline_answer` and `rag_answer`, where neither is plainly the system's.
pub fn gather_answers(sheet: &mut Sheet, columns: &Columns) {
    let roles = Roles::of(sheet, columns);
    let is_answer = |(column, lost): &&(Column, Option<Role>)| {
        *lost == Some(Role::Answer)
            && !column.holder().contains('.')
            && column.mostly(looks::is_words)
    };
    let parts: Vec<Column> =
        roles.rest.iter().filter(is_answer).map(|(column, _)| *column).collect();
    let is_of_part = |twin: &Twin| parts.iter().any(|part| part.name == twin.given.name);
    let twins = twins::find(sheet).into_iter().filter(is_of_part);
    let wanted: Vec<Column> = twins.map(|twin| twin.wanted).collect();
    let is_asked = roles.has(Role::Question) || (roles.has(Role::Id) && wanted.len() > 1);
    if parts.len() > 1 && !roles.has(Role::Answer) && is_asked {
        let is_sure = roles.why(Role::Reference).is_some_and(|why| why != Why::NameAndValues);
        let right = (wanted.len() > 1 && !is_sure)
            .then(|| labelled(&wanted, sheet.len, |part| part.name, "\n\n"));
        let (names, texts) = labelled(&parts, sheet.len, |part| part.name, "\n\n");
        sheet.replace(&names, names.join(" + ") + aliases::ALL_PARTS, texts);
        if let Some((names, texts)) = right {
            sheet.replace(&names, format!("({}).reference", names.join(" + ")), texts);
        }
    }
}

/// The names of the parts, and for each row their texts, labelled if there are several.
fn labelled<'a>(
    parts: &[Column<'a>],
    rows: usize,
    label: fn(&Column<'a>) -> &'a str,
    gap: &str,
) -> (Vec<String>, Vec<Cell>) {
    let text = |row| match parts {
        [only] => only.cell(row).clone(),
        _ => {
            let line = |part| Some(format!("{}: {}", label(part), part.cell(row).text()?));
            parts.iter().filter_map(line).collect::<Vec<_>>().join(gap).as_str().into()
        }
    };
    (parts.iter().map(|part| part.name.to_owned()).collect(), (0..rows).map(text).collect())
}

/// Makes one row of a log's events for one question, where some hold the answer and others the score.
fn merged_events(sheet: &Sheet, columns: &Columns) -> Result<Option<Sheet>, TooWide> {
    let with_role =
        |role| sheet.columns().filter(move |column| role_of(column, columns) == Some(role));
    let (Some(id), Some(kind)) =
        (with_role(Role::Id).next(), sheet.column(&["type", "event", "event_type"]))
    else {
        return Ok(None);
    };
    let is_score = |column: &Column| catalogue::sense(column.key()).is_score();
    let scores: Vec<Column> = sheet.columns().filter(is_score).collect();
    let (mut scored, mut kinds) = (HashMap::default(), HashMap::default());
    let mut is_log = false;
    for row in (0..sheet.len).filter(|&row| !id.cell(row).is_blank()) {
        let has_score = scores.iter().any(|score| !score.cell(row).is_blank());
        *scored.entry(kind.cell(row).text()).or_insert(false) |= has_score;
        is_log |= *kinds.entry(id.cell(row).text()).or_insert(kind.cell(row)) != kind.cell(row);
    }
    if !is_log || scored.values().all(|scored| *scored) {
        return Ok(None);
    }
    let kept = || sheet.columns().filter(|column| column.name != kind.name);
    let runs: Vec<Column> =
        with_role(Role::Run).filter(|column| column.holder().is_empty()).collect();
    let (mut merged, mut rows) = (Sheet::default(), HashMap::default());
    for row in 0..sheet.len {
        let run: Vec<_> = runs.iter().map(|column| column.cell(row).text()).collect();
        let target = *rows.entry((id.cell(row).text().ok_or(row), run)).or_insert(merged.len);
        merged.fill(target, (sheet, row), kept())?;
    }
    Ok(Some(merged))
}
