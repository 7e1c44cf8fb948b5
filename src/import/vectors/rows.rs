//! Files that describe points but hold no vectors: the labels of a `.npy` file, and tables of positions.

use super::{labels, line};
use crate::import::InputFile;
use crate::import::table::number::{Notation, Reading};
use crate::import::table::{Row, Table};
use crate::model::Problem;
use crate::model::embeddings::Point;

const TABLES: [&str; 2] = ["csv", "tsv"];
pub const EXTENSIONS: [&str; 4] = ["jsonl", "ndjson", "csv", "tsv"];

/// Whether a file that merely lies near some vectors is of the kind that describes them.
pub fn could_be_labels(file: &InputFile) -> bool {
    let names = match file.first_row().as_object() {
        Some(_) if line::is_point(file.first_row()) => return false,
        Some(members) => members.keys().cloned().collect(),
        None => first_lines(file).header,
    };
    labels::names_a_point(&names) && !labels::names_a_result(&names)
}

pub fn is_run(file: &InputFile) -> bool {
    match file.first_row().as_object() {
        Some(members) => labels::names_a_result(members.keys()),
        None => labels::names_a_result(&first_lines(file).header),
    }
}

/// The start of a table, which is enough to see its header.
fn first_lines(file: &InputFile) -> Table {
    let opening = file.opening();
    // Fewer and fewer lines, since the opening may end inside a quoted cell.
    let ends = [30, 5, 0].map(|line| opening.match_indices('\n').nth(line).map(|(end, _)| end));
    let mut starts = ends.into_iter().map(|end| &opening[..end.unwrap_or(opening.len())]);
    starts.find_map(|start| Table::parse(start).ok()).unwrap_or_default()
}

/// A point for each row. `expected` is how many there should be, which tells whether a file of
/// one or two unnamed columns has a header.
pub fn labels(file: &InputFile, expected: usize) -> Result<Vec<Point>, Problem> {
    if file.first_row().is_object() {
        return line::points(file);
    }
    let text = file.text()?;
    if !labels::names_a_point(&first_lines(file).header) {
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let separator = if file.has_extension(&["csv"]) { ',' } else { '\t' };
        let is_narrow = lines.first().is_some_and(|line| line.matches(separator).count() < 2);
        if is_narrow && lines.len() != expected + 1 {
            return Ok(lines.into_iter().map(|line| id_and_text(line, separator)).collect());
        }
    }
    let table = Table::parse(text).map_err(|problem| problem.in_file(&file.origin))?;
    Ok(table.rows.iter().map(|row| point(&table, row, &[])).collect())
}

fn id_and_text(line: &str, separator: char) -> Point {
    let (id, text) = line.split_once(separator).unwrap_or((line, ""));
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    Point { id: id.trim().into(), text: text.map(Into::into), ..Point::default() }
}

fn point(table: &Table, row: &Row, without: &[usize]) -> Point {
    let cells = table.header.iter().zip(row.cells()).enumerate();
    let fields = cells
        .filter(|(at, (name, cell))| !name.is_empty() && !cell.is_empty() && !without.contains(at))
        .map(|(_, (name, cell))| (name.as_str().into(), cell.into()));
    labels::settled(Point { fields: fields.collect(), ..Point::default() })
}

/// The points of a table that has the columns `x` and `y`, and an id or a text.
pub fn positions(file: &InputFile) -> Result<Option<Vec<Point>>, Problem> {
    let axes = |table: &Table| Some([table.column(&["x"])?, table.column(&["y"])?]);
    if !file.has_extension(&TABLES) || axes(&first_lines(file)).is_none() || !could_be_labels(file)
    {
        return Ok(None);
    }
    let table = Table::parse(file.text()?)?;
    let Some(axes) = axes(&table) else { return Ok(None) };
    let notation = Notation::of(table.rows.iter().flat_map(|row| axes.map(|axis| row.cell(axis))));
    let placed = |row: &Row| {
        let [x, y] = axes.map(|axis| match notation.read(row.cell(axis)) {
            Reading::Number(number) => Ok(number),
            Reading::Text if !row.cell(axis).contains(char::is_numeric) => Ok(f64::NAN),
            Reading::Text | Reading::Ambiguous => Err(Problem::new(
                format!("\"{:.40}\" is not clearly a number", row.cell(axis)),
                "Write positions in plain digits with a decimal point, such as -1.25.",
            )
            .at(format!("line {}", row.line))),
        });
        Ok(Point { position: Some([x?, y?]), ..point(&table, row, &axes) })
    };
    table.rows.iter().map(placed).collect::<Result<_, _>>().map(Some)
}
