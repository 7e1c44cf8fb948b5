//! From a sheet whose columns are known to its runs.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::about::{self, About};
use super::aliases::Role;
use super::cell::Cell;
use super::layout::Layout;
use super::sheet::Column;
use super::{audit, fields};
use crate::config::Config;
use crate::import::{InputFile, MetricList};
use crate::model::{Run, Text};
use crate::text::words::list;

const AVERAGE_WORDS: [&str; 4] = ["mean", "average", "avg", "averages"];
const OTHER_FOOTER_WORDS: [&str; 8] =
    ["total", "overall", "summary", "sum", "median", "std", "min", "max"];

/// `label` tells these rows from the file's other sets of rows.
pub fn read(
    file: &InputFile,
    layout: &Layout,
    around: &[&Cell],
    label: Option<&str>,
    config: &Config,
) -> Vec<Run> {
    let (rows, margins) = body(layout);
    let parts = split(layout, &rows);
    let run = |(part, rows): (&String, &Vec<usize>)| {
        let about =
            about(layout, around, rows, if parts.len() == 1 { &margins } else { &[] }, config);
        let part = (parts.len() > 1).then_some(part.as_str());
        let label = Some([label, part].into_iter().flatten().collect::<Vec<_>>().join(" "));
        let label = label.filter(|label| !label.is_empty());
        let mut run = Run {
            name: label.clone().or_else(|| about.name()).unwrap_or_default(),
            format: if layout.is_ragas() { "ragas" } else { "home-made" },
            date: about.date(),
            config: about.config(&config.columns),
            label,
            ..Run::default()
        };
        fill(&mut run, layout, rows, config);
        if !margins.is_empty() {
            let places = list(margins.iter().map(|&row| layout.sheet.place(row)), 5);
            run.remarks
                .push(format!("Found no question in {places}, so took it for settings or totals."));
        }
        let stated = if run.label.is_none() { about.stated(&run) } else { Vec::new() };
        audit::check(file, &run, &stated);
        run
    };
    parts.iter().map(run).collect()
}

fn fill(run: &mut Run, layout: &Layout, rows: &[usize], config: &Config) {
    let mut metrics = MetricList::with_depth(crate::import::settings::depth(&run.config));
    let cells: Vec<_> = rows.iter().map(|&row| layout.fields(row)).collect();
    run.attempts = fields::attempts(&cells, config);
    for (attempt, &row) in run.attempts.iter_mut().zip(rows) {
        let failed = attempt.error.is_some();
        attempt.scores =
            layout.measures.iter().map(|own| own.score(row, failed, &mut metrics)).collect();
    }
    run.metrics = metrics.into_metrics();
    run.remarks = layout.remarks(&run.attempts, config);
}

fn about<'a>(
    layout: &Layout<'a>,
    around: &[&'a Cell],
    rows: &[usize],
    margins: &[usize],
    config: &Config,
) -> About<'a> {
    let mut about = About::around(around);
    for column in layout.sheet.columns() {
        if about::is_date(column.name) {
            about.add(column.name, column.cell(rows[0]));
        } else if let Some(cell) =
            column.constant(rows).filter(|_| about::describes_run(column.name, &config.columns))
        {
            about.add(column.name, cell);
        }
        for &row in margins.iter().filter(|&&row| !column.cell(row).is_blank()) {
            if is_titled(layout, row, &AVERAGE_WORDS) {
                about.add_average(column.name, column.cell(row));
            } else if row < rows[0] {
                about.add(column.name, column.cell(row));
            }
        }
    }
    about
}

/// The rows that hold questions, and the others: a first line of settings, or averages at the end.
fn body(layout: &Layout) -> (Vec<usize>, Vec<usize>) {
    let is_blank = |row: usize, roles: &[Role]| {
        roles
            .iter()
            .filter_map(|&role| layout.column(role))
            .all(|column| column.cell(row).is_blank())
    };
    let identity = [Role::Question, Role::Id];
    let is_identified = (0..layout.sheet.len).any(|row| !is_blank(row, &identity));
    let is_margin = |row: &usize| {
        let titled = || {
            is_titled(layout, *row, &AVERAGE_WORDS) || is_titled(layout, *row, &OTHER_FOOTER_WORDS)
        };
        is_blank(
            *row,
            &[Role::Answer, Role::Reference, Role::Contexts, Role::Retrieved, Role::Error],
        ) && ((is_identified && is_blank(*row, &identity)) || titled())
    };
    let all = 0..layout.sheet.len;
    let start = usize::from(all.len() > 1 && is_margin(&0));
    let end = all.clone().rfind(|row| !is_margin(row)).map_or(all.end, |last| last + 1);
    all.partition(|row| (start..end).contains(row))
}

/// Whether the first thing in the row is one of these words.
fn is_titled(layout: &Layout, row: usize, words: &[&str]) -> bool {
    let first = layout.sheet.columns().map(|column| column.cell(row)).find(|cell| !cell.is_blank());
    let named = [Role::Question, Role::Id].map(|role| Some(layout.column(role)?.cell(row)));
    let mut titles = named.into_iter().chain([first]).flatten().filter_map(Cell::as_str);
    titles.any(|title| {
        words.iter().any(|word| title.trim_end_matches(':').eq_ignore_ascii_case(word))
    })
}

/// The rows of each run, by its name. A column parts runs if questions recur under its values.
fn split(layout: &Layout, rows: &[usize]) -> IndexMap<String, Vec<usize>> {
    let question = layout.column(Role::Question).or(layout.column(Role::Id));
    let mut parting: Vec<Column> = Vec::new();
    let values = |columns: &[Column], row: usize| -> Vec<Option<Text>> {
        columns.iter().map(|column| column.cell(row).text()).collect()
    };
    for &(column, named) in &layout.run_columns {
        let mut seen = HashMap::default();
        let mut differs = |question: Column, row: usize| {
            let key = (question.cell(row).text(), values(&parting, row));
            *seen.entry(key).or_insert(column.cell(row)) != column.cell(row)
        };
        let differing =
            question.map_or(0, |own| rows.iter().filter(|&&row| differs(own, row)).count());
        if named || differing * 4 >= rows.len() {
            parting.push(column);
        }
    }
    let part =
        |column: &Column, row: usize| match (column.cell(row).text(), column.cell(row).number()) {
            (Some(value), None) => value.to_string(),
            (value, _) => format!("{}={}", column.name, value.unwrap_or_default()),
        };
    let mut parts = IndexMap::<String, Vec<usize>>::new();
    for &row in rows {
        let name: Vec<String> = parting.iter().map(|column| part(column, row)).collect();
        parts.entry(name.join(" ")).or_default().push(row);
    }
    parts
}
