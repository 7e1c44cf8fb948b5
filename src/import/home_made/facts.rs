//! The columns that are neither scores nor the question itself: settings of a run, and fields of a question.

use foldhash::HashSet;

use super::layout::Layout;
use super::looks::{INPUTS, is_attempt, is_outcome, is_short, is_volatile};
use super::sheet::Column;
use super::split::Split;
use super::{about, naming};
use crate::config::Config;
use crate::import::account::Why;
use crate::import::aliases::{self, JUDGE, Role, is_among};
use crate::import::cell::Cell;
use crate::import::cell::literal;
use crate::import::scrub;
use crate::model::catalogue::Sense;
use crate::model::{Field, Text};

/// Below this many rows, one value throughout may be chance.
pub const ENOUGH_ROWS: usize = 3;
#[derive(Default)]
pub struct Facts<'a> {
    pub settings: Vec<(Column<'a>, Why)>,
    pub fields: Vec<(Column<'a>, Why)>,
}

impl<'a> Facts<'a> {
    pub fn of(layout: &Layout<'a>, split: &Split<'a>, config: &Config) -> Self {
        let mut facts = Self { settings: split.parting.clone(), ..Self::default() };
        let mut taken: HashSet<&str> =
            split.parting.iter().map(|(column, _)| column.name).collect();
        taken.extend(
            layout
                .measures
                .iter()
                .flat_map(|measure| [Some(measure.column), measure.reason])
                .flatten()
                .map(|column| column.name),
        );
        // `scores.f1.name` and `scores.f1.threshold` are about that score.
        let of_scores: HashSet<&str> = layout
            .measures
            .iter()
            .filter(|measure| is_among(measure.column.key(), "score value"))
            .map(|measure| measure.column.holder())
            .collect();
        let is_of_score = |column: &Column| {
            column.name.match_indices('.').any(|(dot, _)| of_scores.contains(&column.name[..dot]))
        };
        let group = layout
            .roles
            .column(Role::Group)
            .filter(|group| !group.key().eq_ignore_ascii_case(Field::GROUP));
        facts.fields.extend(group.map(|group| (group, Why::Name)));
        for &(column, lost) in layout
            .roles
            .rest
            .iter()
            .filter(|(column, _)| !taken.contains(column.name) && !column.is_empty())
        {
            let sense = naming::sense(column);
            let is_constant = || {
                split.runs.values().all(|rows| {
                    column.constant(rows).is_some()
                        || rows.iter().all(|&row| column.cell(row).is_blank())
                })
            };
            let is_open =
                matches!(lost, None | Some(Role::Group | Role::Id)) && !is_of_score(&column);
            let is_plain = is_open
                && !is_outcome(column)
                && !is_volatile(column)
                && column.sample().all(is_short);
            let is_run_column =
                layout.roles.run_columns.iter().any(|(known, _)| known.name == column.name);
            let is_input = column.is_within(INPUTS);
            let is_judges = column.has_word(JUDGE);
            let setting = match () {
                () if about::describes_run(column.name, &config.columns) => Some(Why::Name),
                () if !is_open || is_input || is_judges || is_volatile(column) => None,
                () if sense == Sense::Setting || is_run_column => Some(Why::Name),
                () => Some(Why::Constant).filter(|_| {
                    is_plain
                        && lost.is_none()
                        && sense == Sense::Unknown
                        && layout.sheet.len >= ENOUGH_ROWS * split.runs.len()
                        && column.filled().count() == layout.sheet.len
                }),
            };
            let recurs =
                || (2..=layout.sheet.len / split.runs.len() * 2 / 3).contains(&column.distinct());
            if aliases::is_listed(column.name, &config.columns.fields) {
                facts.fields.push((column, Why::Config));
            } else if let Some(why) = setting.filter(|_| is_constant()) {
                facts.settings.push((column, why));
            } else if lost == Some(Role::Group) && is_open {
                facts.fields.push((column, Why::Name));
            } else if is_plain
                && (is_input || column.is_within("metadata meta"))
                && column.distinct() > 1
            {
                facts.fields.push((column, Why::Holder));
            } else if is_plain
                && !is_judges
                && matches!(sense, Sense::Label | Sense::Unknown | Sense::Setting)
                && !is_attempt(&column)
                && recurs()
            {
                facts
                    .fields
                    .push((column, if sense == Sense::Label { Why::Name } else { Why::Values }));
            }
        }
        facts
    }

    /// The name of each field: its own key, unless two share one.
    pub fn field_names(&self) -> Vec<Text> {
        let name = |(column, _): &(Column, Why)| {
            let is_shared =
                self.fields.iter().filter(|(other, _)| other.key() == column.key()).count() > 1;
            scrub::name(if is_shared { column.name } else { column.key() }).into()
        };
        self.fields.iter().map(name).collect()
    }
}

/// The values in a cell: one, or each of a list.
pub fn values(cell: &Cell) -> Vec<Text> {
    let parsed = cell.as_str().and_then(literal::parse);
    let values: indexmap::IndexSet<Text> = match parsed.as_ref().unwrap_or(cell) {
        Cell::List(items) => items.iter().filter_map(Cell::plain).collect(),
        _ => cell.plain().into_iter().collect(),
    };
    values.into_iter().collect()
}
