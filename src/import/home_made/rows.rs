//! Finding the rows of a JSON file: an array at any key, an object of columns, or one keyed by id.

use std::borrow::Cow;

use super::looks;
use super::margins::{self, Margins};
use super::rivals::Rivals;
use super::roles::Roles;
use super::sheet::{Column, Sheet, TooWide};
use super::{hints, nested, outcomes, ranks, reshape, shares};
use crate::config::columns::Columns;
use crate::import::account::Why;
use crate::import::aliases::{self, Role};
use crate::import::cell::{Cell, joined};
use crate::import::table::folded;
use crate::model::{Text, catalogue};

const DEEPEST: usize = 5;
/// How many members are looked at to tell the shape of a list or an object.
const SAMPLE: usize = 8;
/// Keys under which an object of objects is rows even without questions, not a summary by group.
const ROW_KEYS: &str = " results rows perquery perquestion queries questions cases persample perexample \
    percase perinstance samples examples instances tests details";

#[derive(Clone)]
pub struct Found<'a> {
    /// The keys that lead to the rows, joined by dots, or the name of a workbook's sheet.
    pub path: String,
    pub sheet: Sheet,
    pub margins: Margins,
    pub rivals: Rivals,
    /// The paths of the lists that it was made from, if there were several.
    pub joined: Vec<String>,
    /// The objects around the rows, innermost first.
    pub around: Vec<&'a Cell>,
}

impl<'a> Found<'a> {
    pub fn new(
        path: &str,
        sheet: Sheet,
        around: &[&'a Cell],
        columns: &Columns,
    ) -> Result<Self, TooWide> {
        let mut sheet = reshape::tidied(sheet, columns)?;
        let margins = margins::take(&mut sheet, columns);
        ranks::add_scores(&mut sheet, columns)?;
        shares::add_scores(&mut sheet, columns)?;
        Ok(Self {
            path: path.to_owned(),
            sheet,
            margins,
            rivals: Rivals::default(),
            joined: Vec::new(),
            around: around.to_vec(),
        })
    }
}

/// Everything in the file that has the shape of rows.
pub fn find<'a>(root: &'a Cell, columns: &Columns) -> Result<Vec<Found<'a>>, TooWide> {
    let mut search = Search { columns, found: Vec::new(), too_wide: false };
    search.look(root, "", &[]);
    if search.too_wide && search.found.is_empty() { Err(TooWide) } else { Ok(search.found) }
}

struct Search<'a, 'c> {
    columns: &'c Columns,
    found: Vec<Found<'a>>,
    too_wide: bool,
}

impl<'a> Search<'a, '_> {
    fn look(&mut self, cell: &'a Cell, path: &str, around: &[&'a Cell]) {
        if cell.is_scalar() || around.len() > DEEPEST {
            return;
        }
        let rows = nested::flattened(cell.items(), self.columns);
        let mut sheet = None;
        if matches!(rows, Cow::Borrowed(_)) && !self.holds_questions(cell) {
            let before = self.found.len();
            self.look_inside(cell, path, &[&[cell], around].concat());
            let is_score = |column: Column| catalogue::sense(column.key()).is_score();
            if !self.found[before..].iter().any(|found| found.sheet.columns().any(is_score)) {
                sheet = outcomes::sheet(cell, self.columns);
            }
            if sheet.is_some() {
                self.found.truncate(before);
            }
            // An object that holds whole runs is at most their summary.
            let may_hold_runs = cell.is_object() && (path.is_empty() || !is_row_key(path));
            let is_run = |found: &Found| {
                let roles = Roles::of(&found.sheet, self.columns);
                let names_questions = |id: Column| {
                    id.key() != "id"
                        || catalogue::words(&found.path).iter().any(|word| word == "per")
                };
                roles.why(Role::Question).is_some_and(|why| why != Why::Place)
                    || (may_hold_runs
                        && roles.why(Role::Id) == Some(Why::Name)
                        && roles.column(Role::Id).is_some_and(names_questions)
                        && found.sheet.columns().any(is_score))
            };
            if self.found[before..].iter().any(is_run) {
                return;
            }
        }
        let sheet = sheet.or_else(|| self.sheet(cell, &rows, path, around));
        match sheet.map(|sheet| Found::new(path, sheet?, around, self.columns)) {
            Some(Ok(found)) => self.found.push(found),
            Some(Err(TooWide)) => self.too_wide = true,
            None => {}
        }
    }

    fn look_inside(&mut self, cell: &'a Cell, path: &str, around: &[&'a Cell]) {
        for (key, member) in cell.fields().iter().filter(|(_, member)| !member.is_scalar()) {
            if !self.role(key).is_some_and(Role::holds_list) || self.holds_questions(member) {
                self.look(member, &joined(path, key), around);
            }
        }
        // What has an answer is itself a row, and a list within it is its steps.
        if cell.items().iter().take(SAMPLE).any(|item| self.is_answered(item)) {
            return;
        }
        // A list of runs, each with its own rows.
        for (i, item) in cell.items().iter().enumerate() {
            let is_run = |item: &Cell| {
                let is_rows = |(key, list): &(Text, Cell)| {
                    self.holds_questions(list)
                        || (aliases::is_among(&folded(key), "rows cases perquestion perquery")
                            && list.items().first().is_some_and(|row| nested::has_score(row, 1))
                            && !nested::has_role(item, Role::Question, self.columns, 0))
                };
                item.fields().iter().any(is_rows)
                    || item.items().iter().any(|list| self.holds_questions(list))
            };
            let inner = || item.members().filter_map(|list| list.items().first());
            if is_run(item) || inner().any(is_run) {
                self.look(item, &joined(path, &(i + 1).to_string()), around);
            }
        }
    }

    /// Whether most of the first members ask a question. A lone object may just be settings with a prompt.
    fn holds_questions(&self, cell: &Cell) -> bool {
        let is_question = |(name, cell): &(Text, Cell), is_scored: bool| {
            let is_hinted = || {
                hints::find(name).is_some_and(|hint| hint.role == Role::Question)
                    && looks::is_sentence(cell)
            };
            cell.as_str().is_some()
                && (self.role(name) == Some(Role::Question) || (is_scored && is_hinted()))
        };
        let first = || cell.members().take(SAMPLE);
        // A passage has a text and a score too, but no answer.
        let is_scored = first().next().is_some_and(|row| {
            nested::has_role(row, Role::Answer, self.columns, 0) && nested::has_score(row, 1)
        });
        let asking = first()
            .filter(|row| row.fields().iter().any(|field| is_question(field, is_scored)))
            .count();
        asking * 2 > first().count() && asking > usize::from(cell.is_object())
    }

    fn is_answered(&self, item: &Cell) -> bool {
        item.fields().iter().any(|(key, cell)| {
            cell.as_str().is_some()
                && looks::is_sentence(cell)
                && self.role(key) == Some(Role::Answer)
        })
    }

    fn role(&self, name: &str) -> Option<Role> {
        aliases::find(name, self.columns).map(|alias| alias.role)
    }

    fn sheet(
        &self,
        cell: &Cell,
        rows: &[Cell],
        path: &str,
        around: &[&Cell],
    ) -> Option<Result<Sheet, TooWide>> {
        let mut sheet = Sheet::default();
        let mut set = |row, name: &str, cell: &Cell| sheet.set(row, name, cell, self.columns);
        let filled = if rows.first().is_some_and(Cell::is_object) {
            let beside = around
                .first()
                .filter(|_| self.is_only_list(cell, around))
                .map(|object| score_lists(object, rows.len()));
            (rows.iter().enumerate().try_for_each(|(i, row)| set(i, "", row)))
                .and_then(|()| set_lists(beside.unwrap_or_default(), &mut set))
        } else if let ([_, ..], rows @ [Cell::List(_), ..]) =
            (cell.get("columns").items(), cell.get("data").items())
        {
            let names: Vec<_> = cell.get("columns").items().iter().filter_map(Cell::text).collect();
            rows.iter().enumerate().try_for_each(|(i, row)| {
                names.iter().zip(row.items()).try_for_each(|(name, cell)| set(i, name, cell))
            })
        } else if self.is_columns(cell, path) {
            of_columns(cell, &mut set)
        } else if self.is_keyed(cell, path) {
            let rows = cell.fields().iter().filter(|(_, row)| row.is_object());
            let keys: Vec<&str> = rows.clone().map(|(key, _)| &**key).collect();
            (rows.enumerate().try_for_each(|(i, (_, row))| set(i, "", row)))
                .and_then(|()| add_keys(&keys, is_by_question(path), &mut set))
        } else {
            return None;
        };
        Some(filled.map(|()| sheet))
    }

    /// Whether no other list of objects stands beside this one.
    fn is_only_list(&self, list: &Cell, around: &[&Cell]) -> bool {
        let is_other = |cell: &Cell| {
            !std::ptr::eq(cell, list) && cell.items().first().is_some_and(Cell::is_object)
        };
        !around.iter().take(1).flat_map(|object| object.members()).any(is_other)
    }

    /// Whether the keys name columns, and those one level down do not.
    fn is_columns(&self, cell: &Cell, path: &str) -> bool {
        let is_known = |name: &str| self.role(name).is_some() || catalogue::sense(name).is_score();
        // A row's key may be a question or an id, such as "hit-12", that has a score's word in it.
        let names_column = |(key, _): &(Text, Cell)| {
            is_known(key)
                && !key.contains(' ')
                && !key.ends_with(|last: char| last.is_ascii_digit())
        };
        let tables =
            cell.members().filter(|list| list.items().first().is_some_and(Cell::is_object));
        let rows = tables.map(|list| list.items().len()).min().unwrap_or(0);
        let is_column = |(name, column): &&(Text, Cell)| {
            column.members().next().is_some_and(Cell::is_scalar)
                && !(column.is_object() && column.fields().len() < rows)
                && is_known(name)
                && !column.fields().iter().take(SAMPLE).any(names_column)
        };
        let mut columns = cell.fields().iter().filter(is_column).peekable();
        columns.peek().is_some()
            && (is_row_key(path)
                || cell
                    .fields()
                    .iter()
                    .any(|(name, ids)| !ids.items().is_empty() && matches!(&**name, "id" | "ids"))
                || columns.any(|(name, _)| self.role(name) == Some(Role::Question)))
    }

    /// Whether the members are objects that are alike.
    fn is_keyed(&self, cell: &Cell, path: &str) -> bool {
        let mut rows = cell.fields().iter().map(|(_, row)| row).filter(|row| row.is_object());
        let Some(first) = rows.next() else { return false };
        let is_like_first = |row: &Cell| {
            first.fields().iter().take(SAMPLE).any(|(name, _)| *row.get(name) != Cell::Empty)
        };
        let (alike, all) = (rows.clone().filter(|row| is_like_first(row)).count(), rows.count());
        let named = self.columns.rows.as_ref().is_some_and(|rows| aliases::is_named(path, rows));
        alike * 2 >= all && (self.holds_questions(cell) || named || (all > 0 && is_row_key(path)))
    }
}

/// Whether the object has rows under a usual key for them, and no question or id of its own.
pub fn holds_list(object: &Cell) -> bool {
    let is_rows = |(key, list): &(Text, Cell)| {
        is_row_key(key) && list.items().len() > 1 && list.items()[0].is_object()
    };
    let columns = Columns::default();
    object.fields().iter().any(is_rows)
        && ![Role::Question, Role::Id]
            .iter()
            .any(|&role| nested::has_role(object, role, &columns, 0))
}

fn is_row_key(path: &str) -> bool {
    aliases::is_among(&folded(path.rsplit('.').next().unwrap_or_default()), ROW_KEYS)
}

fn is_by_question(path: &str) -> bool {
    is_row_key(path) && path.rsplit('.').next().is_some_and(|key| key.starts_with("per"))
}

type Set<'s> = dyn FnMut(usize, &str, &Cell) -> Result<(), TooWide> + 's;

/// The lists in an object, or one level down, that have a score for each of so many rows.
fn score_lists(object: &Cell, rows: usize) -> Vec<(String, &Cell)> {
    let inner = object
        .fields()
        .iter()
        .flat_map(|(holder, cell)| cell.fields().iter().map(move |member| (&**holder, member)));
    let lists = object.fields().iter().map(|member| ("", member)).chain(inner);
    let is_scores = |&(holder, (name, list)): &(&str, &(Text, Cell))| {
        list.items().len() == rows
            && rows > 1
            && list.items().iter().all(Cell::is_scalar)
            && (catalogue::sense(name).is_score() || matches!(holder, "scores" | "metrics"))
    };
    lists.filter(is_scores).map(|(holder, (name, list))| (joined(holder, name), list)).collect()
}

fn set_lists<'a>(
    lists: impl IntoIterator<Item = (String, &'a Cell)>,
    set: &mut Set,
) -> Result<(), TooWide> {
    lists.into_iter().try_for_each(|(name, list)| {
        list.items().iter().enumerate().try_for_each(|(i, cell)| set(i, &name, cell))
    })
}

/// Each column is a list, or an object keyed by row, as pandas writes by default.
fn of_columns(cell: &Cell, set: &mut Set) -> Result<(), TooWide> {
    let longest = cell.members().map(|column| column.items().len()).max().unwrap_or(0);
    let is_keyed =
        |column: &&Cell| column.fields().len() >= longest && column.members().all(Cell::is_scalar);
    if longest > 0 && cell.members().filter(is_keyed).count() < 2 {
        let lists = cell.fields().iter().filter(|(_, column)| column.items().len() == longest);
        let named =
            lists.map(|(name, list)| (if &**name == "ids" { "id" } else { name }.to_owned(), list));
        return set_lists(named.chain(score_lists(cell, longest)), set);
    }
    let mut keys: indexmap::IndexSet<&str> =
        cell.members().flat_map(Cell::fields).map(|(key, _)| &**key).collect();
    keys.sort_by_cached_key(|key| key.parse::<u64>().ok());
    for (name, column) in cell.fields() {
        for (key, cell) in column.fields() {
            set(keys.get_index_of(&**key).unwrap_or_default(), name, cell)?;
        }
    }
    add_keys(&Vec::from_iter(keys), false, set)
}

/// The keys of the rows are their questions or their ids, unless they just count from 0 or are a
/// few plain words, which name the systems of a summary.
fn add_keys(keys: &[&str], are_ids: bool, set: &mut Set) -> Result<(), TooWide> {
    const MOST_SYSTEMS: usize = 9;
    if keys.contains(&"0") && keys.iter().all(|key| key.parse::<u64>().is_ok()) {
        return Ok(());
    }
    let are_sentences = keys.iter().filter(|key| key.contains(' ')).count() * 2 > keys.len();
    let are_ids = are_ids
        || keys.len() > MOST_SYSTEMS
        || keys.iter().all(|key| key.ends_with(|last: char| last.is_ascii_digit()));
    let name = match (are_sentences, are_ids) {
        (true, _) => "(key).question",
        (false, true) => "(key).id",
        (false, false) => "key",
    };
    keys.iter().enumerate().try_for_each(|(i, &key)| set(i, name, &key.into()))
}
