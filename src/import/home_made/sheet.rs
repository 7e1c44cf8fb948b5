//! Rows of any shape as flat, named columns.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::{hints, nested};
use crate::config::columns::Columns;
use crate::import::aliases::{self, Role};
use crate::import::cell::literal;
use crate::import::cell::{Cell, EMPTY, joined};
use crate::import::table::{Table, folded};
use crate::model::{Text, catalogue};

pub const MOST_COLUMNS: usize = 1000;
/// How many cells are looked at to tell what a column's values are like.
const SAMPLE: usize = 200;

#[derive(Debug)]
pub struct TooWide;

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// By name, nested keys joined by dots. A column may stop short of the last row.
    columns: IndexMap<String, Vec<Cell>>,
    pub len: usize,
    /// Where each row is, in a table.
    places: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub name: &'a str,
    cells: &'a [Cell],
}

impl<'a> Column<'a> {
    pub fn cell(&self, row: usize) -> &'a Cell {
        self.cells.get(row).unwrap_or(&EMPTY)
    }

    pub fn filled(&self) -> impl Iterator<Item = &'a Cell> + Clone + use<'a> {
        self.cells.iter().filter(|cell| !cell.is_blank())
    }

    pub fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    pub fn sample(&self) -> impl Iterator<Item = &'a Cell> + Clone + use<'a> {
        self.filled().take(SAMPLE)
    }

    /// Whether more than half of its values pass the test.
    pub fn mostly(&self, test: impl Fn(&Cell) -> bool) -> bool {
        self.sample().filter(|cell| test(cell)).count() * 2 > self.sample().count()
    }

    /// How many different values it has.
    pub fn distinct(&self) -> usize {
        self.filled().filter_map(Cell::text).collect::<HashSet<Text>>().len()
    }

    /// The one value that it has in these rows, if it has just one.
    pub fn constant(&self, rows: &[usize]) -> Option<&'a Cell> {
        let mut cells = rows.iter().map(|&row| self.cell(row)).filter(|cell| !cell.is_blank());
        cells.next().filter(|first| cells.all(|cell| cell == *first))
    }

    /// The keys above its own, if it is nested. The dot in `f0.5` parts no keys.
    pub fn holder(&self) -> &'a str {
        let parts = self.name.rsplit_once('.');
        parts
            .filter(|(_, key)| key.starts_with(char::is_alphabetic))
            .map_or("", |(holder, _)| holder)
    }

    pub fn key(&self) -> &'a str {
        self.name[self.holder().len()..].trim_start_matches('.')
    }

    /// Whether a word of its name, in English, is in the list.
    pub fn has_word(&self, list: &str) -> bool {
        catalogue::words(self.name).iter().any(|word| aliases::is_among(word, list))
    }

    /// Whether one of the keys above it is in the list.
    pub fn is_within(&self, list: &str) -> bool {
        self.holder().split('.').any(|key| aliases::is_among(&catalogue::words(key).concat(), list))
    }
}

impl Sheet {
    pub fn of_table(table: Table, columns: &Columns) -> Result<Self, TooWide> {
        if table.header.len() > MOST_COLUMNS {
            return Err(TooWide);
        }
        let mut times = HashMap::<String, usize>::default();
        let distinct =
            |name: &String| match times.entry(folded(name)).and_modify(|n| *n += 1).or_insert(1) {
                _ if name.is_empty() => String::new(),
                1 => name.clone(),
                time => format!("{name} ({time})"),
            };
        let mut names: Vec<String> = table.header.iter().map(distinct).collect();
        // pandas leaves its index without a name, even when it holds the ids or the questions.
        let has_words = || table.rows.iter().any(|row| row.cell(0).contains(char::is_alphabetic));
        if let Some(first) = names.first_mut().filter(|first| first.is_empty() && has_words()) {
            "(first column)".clone_into(first);
        }
        let role = |name: &String| aliases::find(name, columns).or_else(|| hints::find(name));
        let roles: Vec<Option<Role>> = names.iter().map(|name| Some(role(name)?.role)).collect();
        let mut sheet = Self::default();
        for (i, row) in table.rows.iter().enumerate() {
            sheet.places.push(table.place(row.line));
            for (column, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
                let text = row.cell(column);
                let cell = structure(text, roles[column], columns).unwrap_or_else(|| text.into());
                sheet.set(i, name, &cell, columns)?;
            }
        }
        Ok(sheet)
    }

    /// Sets one cell, or one for each member of an object or of a list of named results.
    pub fn set(
        &mut self,
        row: usize,
        name: &str,
        cell: &Cell,
        columns: &Columns,
    ) -> Result<(), TooWide> {
        let is_whole = || aliases::find(name, columns).is_some_and(|alias| alias.role.holds_list());
        match cell {
            Cell::Object(fields) if name.is_empty() || !is_whole() => fields
                .iter()
                .try_for_each(|(key, cell)| self.set(row, &joined(name, key), cell, columns)),
            Cell::List(items) if nested::are_named_results(name, items) && !is_whole() => {
                let mut named =
                    items.iter().filter_map(|item| Some((nested::result_name(item)?, item)));
                named.try_for_each(|(result, item)| {
                    let path = joined(name, &result);
                    let mut members = item.fields().iter().filter(|(key, cell)| {
                        cell.as_str() != Some(&result) && &**key != "description"
                    });
                    members.try_for_each(|(key, cell)| {
                        self.set(row, &joined(&path, key), cell, columns)
                    })
                })
            }
            _ => self.put(row, name, cell.clone()),
        }
    }

    pub fn put(&mut self, row: usize, name: &str, cell: Cell) -> Result<(), TooWide> {
        let known = self.columns.get_index_of(name);
        let index =
            known.unwrap_or_else(|| self.columns.insert_full(name.to_owned(), Vec::new()).0);
        if index >= MOST_COLUMNS {
            return Err(TooWide);
        }
        let cells = &mut self.columns[index];
        if cells.len() <= row {
            cells.resize(row + 1, Cell::Empty);
        }
        cells[row] = cell;
        self.len = self.len.max(row + 1);
        Ok(())
    }

    /// Fills the blanks of a row, or makes a new last one, from these columns of a row of `source`.
    pub fn fill<'a>(
        &mut self,
        row: usize,
        (source, source_row): (&Self, usize),
        columns: impl IntoIterator<Item = Column<'a>>,
    ) -> Result<(), TooWide> {
        if row == self.len && row == self.places.len() {
            self.places.extend(source.places.get(source_row).cloned());
        }
        self.len = self.len.max(row + 1);
        for column in columns {
            let known = self.columns.get(column.name).and_then(|cells| cells.get(row));
            if known.is_none_or(Cell::is_blank) && *column.cell(source_row) != Cell::Empty {
                self.put(row, column.name, column.cell(source_row).clone())?;
            }
        }
        Ok(())
    }

    /// Puts one column where others were.
    pub fn replace(&mut self, old: &[String], name: String, cells: Vec<Cell>) {
        let place = old.iter().filter_map(|name| self.columns.get_index_of(name)).min();
        self.columns.retain(|name, _| !old.contains(name));
        self.columns.shift_remove(&name);
        let end = self.columns.len();
        self.columns.shift_insert(place.unwrap_or(end).min(end), name, cells);
    }

    pub fn add(&mut self, name: &str, cells: Vec<Cell>) -> Result<(), TooWide> {
        cells.into_iter().enumerate().try_for_each(|(row, cell)| self.put(row, name, cell))
    }

    pub fn remove(&mut self, name: &str) {
        self.columns.shift_remove(name);
    }

    pub fn rename(&mut self, old: &str, new: String) {
        let cells = self.columns.get_mut(old).map(std::mem::take).unwrap_or_default();
        self.replace(&[old.to_owned()], new, cells);
    }

    /// Keeps these rows, and the columns that are not just for the others.
    pub fn keep(&mut self, is_kept: &[bool]) {
        let rows = (0..self.len).filter(|&row| is_kept[row]);
        self.places = rows.map(|row| self.place(row)).collect();
        self.len = self.places.len();
        self.columns.retain(|_, cells| {
            let was_blank = cells.iter().all(Cell::is_blank);
            let mut is_kept = is_kept.iter();
            cells.retain(|_| is_kept.next() == Some(&true));
            was_blank || !cells.iter().all(Cell::is_blank)
        });
    }

    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> + Clone {
        self.columns.iter().map(|(name, cells)| Column { name, cells })
    }

    /// The column with the earliest of these names, whatever its case and spacing.
    pub fn column(&self, names: &[&str]) -> Option<Column<'_>> {
        let folded_names: Vec<String> = self.columns.keys().map(|name| folded(name)).collect();
        let place = |name: &&str| {
            let name = folded(name);
            folded_names.iter().position(|known| *known == name)
        };
        self.columns().nth(names.iter().find_map(place)?)
    }

    pub fn has(&self, role: Role, columns: &Columns) -> bool {
        let role_of = |column: Column| Some(aliases::find(column.name, columns)?.role);
        self.columns().any(|column| role_of(column) == Some(role))
    }

    /// Where a row is, for a message.
    pub fn place(&self, row: usize) -> String {
        self.places.get(row).cloned().unwrap_or_else(|| format!("row {}", row + 1))
    }
}

/// What a table's cell holds as JSON or as Python printed it. An answer that is JSON stays as saved.
fn structure(text: &str, role: Option<Role>, columns: &Columns) -> Option<Cell> {
    let may_nest = text.starts_with('{') || (text.starts_with("[{") && role.is_none());
    let cell =
        (may_nest && !role.is_some_and(Role::holds_list)).then(|| literal::parse(text))??;
    let is_part =
        |(key, _): &(Text, Cell)| &**key == "text" || aliases::find(key, columns).is_some();
    match role {
        None | Some(Role::Run) => Some(cell),
        Some(Role::Question) => cell.fields().iter().any(is_part).then_some(cell),
        Some(Role::Answer) => (*cell.get("text") != Cell::Empty).then_some(cell),
        Some(_) => None,
    }
}
