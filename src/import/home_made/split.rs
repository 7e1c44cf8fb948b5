//! Rows that share a question: are they other runs, other questions, or further attempts?
//!
//! A column parts runs if each question has the same values of it. A column that describes the
//! question tells questions apart. Rows that nothing tells apart are attempts.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use xxhash_rust::xxh3::xxh3_64;

use super::classes::Classes;
use super::layout::Layout;
use super::looks::{self, INPUTS, is_attempt};
use super::sheet::Column;
use super::{about, naming, rivals};
use crate::config::Config;
use crate::import::account::Why;
use crate::import::aliases::{self, Role};
use crate::import::cell::Cell;
use crate::import::scrub;
use crate::model::Text;
use crate::model::catalogue::Sense;

/// Below this many questions, a score could have the same values at each by chance.
const ENOUGH_QUESTIONS: usize = 5;
const LONGEST_ID_PART: usize = 40;

pub struct Split<'a> {
    /// The columns that part runs.
    pub parting: Vec<(Column<'a>, Why)>,
    /// The rows of each run, by its name.
    pub runs: IndexMap<String, Vec<usize>>,
    /// The columns that tell apart questions which are otherwise the same.
    pub identifying: Vec<Column<'a>>,
    /// For each row, the id that they make. Empty if there are none.
    pub ids: Vec<Option<Text>>,
    /// Some rows of one run have the same question, or with none the same id.
    pub has_repeats: bool,
    /// A column that is named as a system is, in which such rows differ, too seldom to part runs.
    pub mixed: Option<Column<'a>>,
}

impl<'a> Split<'a> {
    pub fn of(layout: &Layout<'a>, config: &Config) -> Self {
        let (parting, runs) = parting(layout, config);
        let part = |(column, _): &(Column, Why), row: usize| {
            let cell = column.cell(row);
            match cell.plain() {
                Some(value)
                    if column.name == rivals::SYSTEM
                        || (cell.number().is_none() && cell.flag().is_none()) =>
                {
                    value.to_string()
                }
                value => format!("{}={}", column.name, value.unwrap_or_default()),
            }
        };
        let mut named = IndexMap::<String, Vec<usize>>::new();
        let mut spellings = HashMap::default();
        for row in 0..layout.sheet.len {
            let name = Vec::from_iter(parting.iter().map(|column| part(column, row))).join(" ");
            let name = spellings.entry(name.to_lowercase()).or_insert(name);
            named.entry(name.clone()).or_default().push(row);
        }
        let keys = text_and_id(layout).into_iter().flatten().next();
        let asked = keys.map(|key| runs.by_columns([key])).filter(|asked| !asked.are_single_rows());
        let has_repeats = asked.is_some();
        let mixed = asked.as_ref().and_then(|asked| {
            let mut systems = layout.roles.run_columns.iter().filter(|(_, why)| *why == Why::Name);
            let differs = |column: Column| {
                column.filled().count() == layout.sheet.len
                    && column.distinct() * 2 <= layout.sheet.len
                    && asked.by_columns([column]).count > asked.count
            };
            systems.find_map(|&(column, _)| differs(column).then_some(column))
        });
        let (identifying, ids) =
            asked.and_then(|asked| identity(layout, &runs, asked, config)).unwrap_or_default();
        Self { parting, runs: named, identifying, ids, has_repeats, mixed }
    }
}

fn parting<'a>(layout: &Layout<'a>, config: &Config) -> (Vec<(Column<'a>, Why)>, Classes) {
    let (roles, rows) = (&layout.roles, layout.sheet.len);
    let whole = Classes::one(rows);
    let has_rivals = layout.sheet.column(&[rivals::SYSTEM]).is_some();
    // An id may be new in every row, beside one that recurs.
    let keys = roles.column(Role::Question).into_iter().chain(roles.column(Role::Id));
    let keys = keys.chain(roles.spare_ids.iter().copied().filter(|_| !roles.has(Role::Question)));
    let questions = keys
        .filter(|key| !key.is_empty())
        .map(|key| whole.by_columns([key]))
        .find(|classes| !classes.are_single_rows());
    let is_listed = |column: &Column| aliases::is_listed(column.name, &config.columns.settings);
    let mut candidates: Vec<(Column, Why)> =
        layout.sheet.columns().filter(is_listed).map(|column| (column, Why::Config)).collect();
    candidates.extend(&roles.run_columns);
    // A setting that only one of the systems in a row has cannot name them all.
    candidates.sort_by_key(|(column, why)| {
        *why != Why::Config && column.filled().count() < rows && has_rivals
    });
    if questions.is_some() {
        let standing = |&column: &Column<'a>| {
            let is_measured = layout.measure(column).is_some_and(|measure| {
                measure.why != Why::Nothing
                    && !matches!(measure.sense, Sense::Count | Sense::Status)
            });
            match naming::sense(column) {
                _ if is_attempt(&column)
                    || is_measured
                    || aliases::is_claimed(column.name, &config.columns)
                    || !column.sample().all(looks::is_short) =>
                {
                    None
                }
                sense if sense == Sense::Setting || about::is_within_config(column.name) => {
                    Some((0, column, Why::NameAndValues))
                }
                _ if about::is_date(column.name) => Some((2, column, Why::Values)),
                Sense::Label => None,
                _ => Some((1, column, Why::Values)).filter(|_| !column.is_within(INPUTS)),
            }
        };
        let mut others: Vec<_> = layout.free().filter_map(|column| standing(&column)).collect();
        others.sort_by_key(|(standing, ..)| *standing);
        candidates.extend(others.into_iter().map(|(_, column, why)| (column, why)));
    }

    let attempts = whole.by_columns(layout.free().filter(is_attempt));
    let (mut parting, mut runs) = (Vec::new(), whole.clone());
    for (column, why) in candidates {
        let values = whole.by_columns([column]);
        let recurs = |questions: &Classes| {
            let asked = runs.and(questions);
            let gained = asked.and(&values).count - asked.count;
            match why {
                _ if gained == 0 => false,
                // What differs in nearly every row is something that the system did.
                _ if questions.count > 2 && values.count * 2 > rows => false,
                Why::Name if (rows - first_rows_like(&asked, &values)) * 4 >= rows => true,
                // Another right answer makes another question.
                Why::Values
                    if asked.by_columns(roles.column(Role::Reference)).count > asked.count =>
                {
                    false
                }
                Why::NameAndValues if is_grid(column, &asked, &values, &attempts) => true,
                Why::Values if questions.count < ENOUGH_QUESTIONS.max(values.count / 4) => false,
                _ => questions.count > 1 && is_balanced(&runs, &asked, &values),
            }
        };
        if why == Why::Config || questions.as_ref().is_some_and(recurs) {
            runs = runs.and(&values);
            parting.push((column, why));
        }
    }
    (parting, runs)
}

/// Whether a column that may name systems tells all the rows of each question apart, and most questions have
/// most of its names. What a system gave would seldom do that.
fn is_grid(column: Column, asked: &Classes, values: &Classes, attempts: &Classes) -> bool {
    let cells = asked.and(values);
    column.filled().count() == asked.of_row.len()
        && column.sample().all(|cell| looks::is_words(cell) && cell.flag().is_none())
        && asked.count > 2
        && !looks::is_outcome(column)
        && cells.and(attempts).are_single_rows()
        && !asked.and(attempts).are_single_rows()
        && cells.count * 4 >= asked.count * values.count * 3
}

/// How many rows have the value that the first row of their question has.
fn first_rows_like(asked: &Classes, values: &Classes) -> usize {
    let mut first = vec![None; asked.count];
    let pairs = asked.of_row.iter().zip(&values.of_row);
    pairs.filter(|&(&question, value)| *first[question].get_or_insert(value) == value).count()
}

/// Whether, within each run so far, nearly every question has the same set of values.
fn is_balanced(runs: &Classes, asked: &Classes, values: &Classes) -> bool {
    let mut sets = vec![(0, Vec::new()); asked.count];
    for (row, &question) in asked.of_row.iter().enumerate() {
        sets[question].0 = runs.of_row[row];
        sets[question].1.push(values.of_row[row]);
    }
    let mut times: HashMap<(usize, Vec<usize>), usize> = HashMap::default();
    for (run, mut set) in sets {
        set.sort_unstable();
        set.dedup();
        *times.entry((run, set)).or_default() += 1;
    }
    let mut commonest = vec![(0, 0); runs.count];
    times
        .iter()
        .for_each(|((run, set), &times)| commonest[*run] = commonest[*run].max((times, set.len())));
    commonest.iter().any(|&(times, size)| times > 1 && size > 1)
        && commonest.iter().map(|(times, _)| times).sum::<usize>() * 5 >= asked.count * 4
}

fn text_and_id<'a>(layout: &Layout<'a>) -> [Option<Column<'a>>; 2] {
    [Role::Question, Role::Id]
        .map(|role| layout.roles.column(role).filter(|column| !column.is_empty()))
}

fn identity<'a>(
    layout: &Layout<'a>,
    runs: &Classes,
    asked: Classes,
    config: &Config,
) -> Option<(Vec<Column<'a>>, Vec<Option<Text>>)> {
    let roles = &layout.roles;
    let [text, id] = text_and_id(layout);
    let by_id = runs.by_columns(id);
    if text.is_some() && id.is_some() && by_id.and(&asked).count == by_id.count {
        return None;
    }
    let attempts = asked.by_columns(layout.free().filter(is_attempt));
    let sizes = asked.sizes();
    // Where every question recurs as often, text of no known meaning is more likely the system's.
    let are_repeats =
        sizes.iter().all(|&size| size == sizes[0]) && asked.count >= sizes[0] * runs.count;
    // A fact that was not saved is not another fact.
    let is_saved = |column: &Column| {
        let mut firsts = HashMap::default();
        asked.of_row.iter().enumerate().all(|(row, class)| {
            let is_blank = column.cell(row).is_blank();
            *firsts.entry(class).or_insert(is_blank) == is_blank
        })
    };
    let has_two_values = |column: &Column| {
        let mut firsts = HashMap::default();
        let mut filled = (0..).zip(&asked.of_row).filter(|(row, _)| !column.cell(*row).is_blank());
        filled.any(|(row, class)| {
            *firsts.entry(class).or_insert(column.cell(row)) != column.cell(row)
        })
    };
    let describes = |column: &Column| {
        let is_fact = naming::sense(*column) == Sense::Label
            || column.is_within(INPUTS)
            || aliases::is_listed(column.name, &config.columns.fields);
        let is_text = text.is_some()
            && !are_repeats
            && naming::sense(*column) == Sense::Unknown
            && !looks::is_outcome(*column);
        (is_fact || is_text)
            && layout.measure(*column).is_none()
            && !column.sample().any(|cell| cell.items().iter().any(Cell::is_object))
            && (is_saved(column) || has_two_values(column))
            && !is_attempt(column)
            && !looks::is_volatile(*column)
            && !(are_repeats && looks::numbers_rows(*column))
    };
    let known = [Role::Group, Role::Expected].map(|role| roles.column(role));
    let mut candidates: Vec<Column> =
        id.filter(|_| text.is_some()).into_iter().chain(layout.free().filter(describes)).collect();
    candidates.sort_by_key(|column| {
        (looks::numbers_rows(*column), naming::sense(*column) != Sense::Label)
    });
    let right = [Role::Reference, Role::Gold].into_iter().filter_map(|role| roles.column(role));
    candidates.extend(right.filter(is_saved));
    // The study tells questions apart by their group and sources without being asked.
    let plainly = attempts.by_columns(known.into_iter().flatten().filter(|_| text.is_some()));
    let candidates: Vec<Column> =
        candidates.into_iter().chain(known.into_iter().flatten()).collect();
    if plainly.by_columns(candidates.iter().copied()).count == plainly.count {
        return None;
    }

    let mut chosen: Vec<Column> = Vec::new();
    let add_while_finer = |mut classes: Classes, chosen: &mut Vec<Column<'a>>, enough: usize| {
        for &column in &candidates {
            let finer = classes.by_columns([column]);
            if finer.count > classes.count && classes.count < enough {
                chosen.push(column);
                classes = finer;
            }
        }
        classes.count
    };
    add_while_finer(attempts, &mut chosen, usize::MAX);
    let questions = asked.by_columns(chosen.iter().copied()).count;
    let mut parts: Vec<Column> =
        id.filter(|_| text.is_none()).into_iter().chain(chosen.iter().copied()).collect();
    let so_far = runs.by_columns(parts.iter().copied());
    let is_unique = add_while_finer(so_far, &mut parts, questions) == questions
        && asked.by_columns(parts.iter().copied()).count == questions;
    if !is_unique {
        parts = text.or(id).into_iter().chain(chosen.iter().copied()).collect();
    }
    let is_private = |column: &Column| {
        [Role::Reference, Role::Gold]
            .iter()
            .any(|&role| roles.column(role).is_some_and(|known| known.name == column.name))
    };
    let repeated: HashSet<usize> = (0..sizes.len()).filter(|&class| sizes[class] > 1).collect();
    let id_of = |row: usize| {
        let part = |column: &Column| match column.cell(row).plain().unwrap_or_default() {
            value if value.len() > LONGEST_ID_PART || is_private(column) => {
                format!("{:08x}", xxh3_64(value.as_bytes()) as u32)
            }
            value => scrub::identifier(value, config).to_string(),
        };
        let id = parts.iter().map(part).collect::<Vec<_>>().join("/");
        (is_unique || text.is_none() || repeated.contains(&asked.of_row[row])).then(|| id.into())
    };
    let ids = (0..layout.sheet.len).map(id_of).collect();
    Some((if is_unique { parts } else { chosen }, ids))
}
