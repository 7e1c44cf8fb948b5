//! Which columns are metrics, and of what kind: by `report.toml`, by the file, by name, or assumed.

use foldhash::{HashMap, HashSet};

use super::entries::{LONGEST_LABEL, Reader};
use super::evidence;
use super::kind::{CHECK_HOLDERS, MOST_LABELS, SCORE_HOLDERS};
use super::measure::Measure;
use super::naming::{names_verdict, sense, short_name, without_value_key};
use super::roles::Roles;
use super::sheet::{Column, Sheet};
use super::{about, lists, relations, resources};
use crate::config::Config;
use crate::import::account::Why;
use crate::import::aliases::{self, JUDGE, is_among};
use crate::import::cell::Cell;
use crate::import::cell::verdict::Flag;
use crate::import::table::number::Notation;
use crate::model::catalogue::{self, Sense, words};
use crate::model::{Direction, MetricKey, MetricKind, Problem};

/// The figures that a score was worked out from.
const WORKING_HOLDERS: &str = "detail debug diagnostics";
/// Beside scores nearer the top of a row, a number this deep is some part's own working.
const WORKING_DEPTH: usize = 3;
/// The measures among the columns that have no other role.
pub fn find<'a>(
    sheet: &'a Sheet,
    roles: &Roles,
    free: &[Column<'a>],
    config: &Config,
) -> Result<Vec<Measure<'a>>, Problem> {
    let notation = Notation::of(free.iter().flat_map(Column::filled).filter_map(Cell::as_str));
    let mut measures: Vec<Measure> = Vec::new();
    // A null where other rows have an object is no column, and a number for a key is some row's own.
    let holders: HashSet<&str> = sheet
        .columns()
        .flat_map(|column| column.name.match_indices('.').map(move |(dot, _)| &column.name[..dot]))
        .collect();
    let is_stray = |column: &Column| {
        (column.is_empty() && holders.contains(column.name))
            || (column.name.matches('.').count() > 3
                && column.name.rsplit('.').next().is_some_and(|key| key.parse::<u64>().is_ok()))
    };
    for &column in free.iter().filter(|column| !is_stray(column)) {
        measures.extend(Measure::of(column, sheet, notation, config)?);
    }
    // Nested names are short where that is clear, and whole where two would be the same.
    let mut times: HashMap<MetricKey, usize> = HashMap::default();
    measures
        .iter()
        .for_each(|measure| *times.entry(MetricKey::new(&measure.name)).or_default() += 1);
    for measure in measures.iter_mut().filter(|measure| times[&MetricKey::new(&measure.name)] > 1) {
        measure.name = without_value_key(measure.column.name).to_owned();
    }
    let mut seen = HashSet::default();
    measures.retain(|measure| seen.insert(MetricKey::new(&measure.name)));
    let is_working = |measure: &Measure| {
        let holder = words(measure.column.holder());
        let is_deep = without_value_key(measure.column.name).matches('.').count() >= WORKING_DEPTH
            && !holder.iter().any(|word| {
                [SCORE_HOLDERS, CHECK_HOLDERS, JUDGE, "results"]
                    .iter()
                    .any(|list| is_among(word, list))
            });
        measure.why != Why::Config
            && (is_deep || holder.iter().any(|word| is_among(word, WORKING_HOLDERS)))
    };
    if measures.iter().any(|measure| measure.is_score() && !is_working(measure)) {
        let working =
            measures.iter_mut().filter(|measure| measure.is_score() && is_working(measure));
        working.for_each(|measure| {
            (measure.kind, measure.why, measure.stated) = (MetricKind::Other, Why::Holder, None)
        });
    }
    relations::settle(&mut measures, sheet, roles);
    evidence::attach(&mut measures, free);
    // "Success" beside a score says that a call finished. With no score it is all that the file says.
    if !measures.iter().any(Measure::is_score) {
        let is_outcome = |measure: &&mut Measure| {
            words(measure.column.name) == ["status"] && measure.has_flag(false, Flag::Ending)
        };
        measures
            .iter_mut()
            .filter(is_outcome)
            .for_each(|measure| (measure.kind, measure.why) = (MetricKind::Quality, Why::Values));
    }
    Ok(measures)
}

impl<'a> Measure<'a> {
    fn of(
        column: Column<'a>,
        sheet: &Sheet,
        notation: Notation,
        config: &Config,
    ) -> Result<Option<Self>, Problem> {
        let sense = sense(column);
        let (name, scale) = resources::renamed(column.name, sense.kind())
            .unwrap_or_else(|| (short_name(column.name).to_owned(), 1.0));
        let settings = config.metric_settings(&MetricKey::new(&name));
        let is_named = aliases::is_listed(column.name, &config.columns.scores)
            || settings
                .is_some_and(|settings| !settings.values.is_empty() || settings.better.is_some());
        let is_barred = aliases::is_claimed(column.name, &config.columns)
            || about::is_within_config(column.name);
        let holds_lists = !column.filled().all(Cell::is_scalar)
            || (column.mostly(|cell| {
                cell.as_str().is_some_and(|text| text.starts_with('[') && !text.starts_with("[["))
            }) && column.mostly(lists::is_list));
        if holds_lists || (is_barred && !is_named) {
            return Ok(None);
        }
        let last = words(&name).pop().unwrap_or_default();
        let is_judged = is_named || names_verdict(column, sense, &last);
        let is_text = |cell: &Cell| {
            cell.as_str().is_some_and(|text| {
                text.len() > LONGEST_LABEL || text.starts_with(char::is_alphabetic)
            }) && cell.flag().is_none()
        };
        if !is_judged
            && column
                .sample()
                .filter(|cell| is_text(cell))
                .filter_map(Cell::as_str)
                .collect::<HashSet<_>>()
                .len()
                > MOST_LABELS
            && column.mostly(is_text)
        {
            return Ok(None);
        }
        let unit = (sense == Sense::Latency).then_some(scale);
        let takes_opinions = is_judged && (sense.is_score() || !is_among(&last, JUDGE));
        let entries = match (Reader { notation, settings, unit, is_judged, takes_opinions })
            .read(column, sheet)
        {
            Err(_)
                if (sense.kind() == MetricKind::Other || column.mostly(is_text)) && !is_named =>
            {
                return Ok(None);
            }
            entries => entries?,
        };
        let mut measure = Self {
            column,
            name,
            sense,
            kind: sense.kind(),
            why: Why::Name,
            stated: None,
            scale,
            entries,
            reason: None,
        };
        let is_amount = matches!(sense, Sense::Latency | Sense::Tokens | Sense::Cost);
        let found = match is_named && !is_amount {
            true => Some((MetricKind::Quality, Why::Config)),
            false => measure
                .kind_by_evidence(is_judged, &last)
                .or(is_named.then_some((measure.kind, Why::Config))),
        };
        let Some((kind, why)) = found else { return Ok(None) };
        (measure.kind, measure.why) = (kind, why);
        if kind == MetricKind::Quality {
            (measure.name, measure.scale) = (short_name(column.name).to_owned(), 1.0);
            let is_praise =
                measure.has_flag(true, Flag::Verdict) || measure.has_flag(false, Flag::Verdict);
            let is_check = column.is_within(CHECK_HOLDERS) && sense.direction().is_none();
            // `judge.score` has the key `judge`, which no longer says that it is a score.
            let is_lost = sense == Sense::Good && catalogue::sense(&measure.name) == Sense::Unknown;
            let is_shown = (is_praise || is_check) && sense != Sense::Good;
            measure.stated = (is_shown || is_lost).then_some(Direction::Higher);
            measure.reason = Some(column).filter(|_| {
                is_judged
                    && !measure.counts_labels()
                    && column
                        .mostly(|cell| cell.as_str().is_some_and(|text| text.len() > LONGEST_LABEL))
            });
            measure.mark_placeholders();
        }
        Ok(Some(measure))
    }
}
