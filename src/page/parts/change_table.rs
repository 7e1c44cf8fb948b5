//! Changes from the baseline, each with its interval and verdict, in all and by group.

use askama::Template;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::Link;
use super::pill::Pill;
use super::selection::{Selection, Show};
use super::table::{Cell, Table};
use crate::analysis::comparison::Ways;
use crate::analysis::movement::falls_against_total;
use crate::analysis::study::fields::SliceId;
use crate::analysis::{Change, Comparison, Verdict};
use crate::chart::{Tone, strip};
use crate::model::Field;

use crate::page::{Address, Within};
use crate::text::Html;
use crate::text::number::{DASH, count};
use crate::text::words::shortened;

/// The most cells in the table of groups.
const MOST_GROUP_CELLS: usize = 600;

/// What tells the rows apart: they are one candidate's metrics, or one metric's candidates.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    Metrics,
    Candidates,
}

struct Row {
    name: Link,
    note: String,
    means: String,
    change: String,
    interval: String,
    chart: Html,
    moved: Vec<Link>,
    paired: Link,
    verdict: Pill,
    reason: String,
    caveats: Vec<String>,
    /// The row above that has the rest of this one's caveats.
    caveats_of: Option<String>,
}

#[derive(Template)]
#[template(path = "parts/change_table.html")]
struct View {
    corner: &'static str,
    paired: bool,
    /// Every row's direction is a guess. Among known ones, a row says so itself.
    assumed: bool,
    rows: Vec<Row>,
    /// Candidates in which no question moved, when there are enough to share a line.
    identical: Vec<Link>,
    /// The reasons that hold for every row with one verdict.
    shared: Vec<(Pill, String)>,
}

impl Rows {
    fn corner(self) -> &'static str {
        if self == Self::Metrics { "Metric" } else { "Setup" }
    }

    /// Candidates go from the greatest gain to the greatest loss; metrics keep their order.
    fn ordered<'a>(self, within: Within, comparisons: &[&'a Comparison]) -> Vec<&'a Comparison> {
        let gain = |comparison: &Comparison| {
            let delta =
                comparison.change.delta.filter(|_| comparison.verdict != Verdict::Incomparable);
            delta.map_or(f64::NEG_INFINITY, |delta| {
                within.suite.metrics[comparison.metric].metric.direction.gain(delta)
            })
        };
        let mut ordered = comparisons.to_vec();
        if self == Self::Candidates {
            ordered.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        }
        ordered
    }

    fn name(self, within: Within, comparison: &Comparison, here: &Address) -> Link {
        match self {
            Self::Metrics => within.metric_link(comparison.metric, here),
            Self::Candidates => within.setup_link(comparison.candidate, here),
        }
    }
}

pub fn totals(within: Within, comparisons: &[&Comparison], rows: Rows, here: &Address) -> Html {
    let suite = within.suite;
    let extent = |comparison: &Comparison| {
        comparison
            .change
            .interval
            .into_iter()
            .flatten()
            .chain(comparison.change.delta)
            .filter(|end| end.is_finite())
            .fold(0.0, |most: f64, end| most.max(end.abs()))
    };
    // Rows on one scale share an axis, so that their lengths can be compared.
    let reach = |comparison: &Comparison| {
        let scale = |comparison: &Comparison| {
            (suite.metrics[comparison.metric].scale, suite.metrics[comparison.metric].metric.kind)
        };
        comparisons
            .iter()
            .filter(|other| scale(other) == scale(comparison))
            .map(|other| extent(other))
            .fold(0.0, f64::max)
    };
    let mut said: HashMap<String, String> = HashMap::default();
    let row = |comparison: &&Comparison| {
        let (metric, change) = (&suite.metrics[comparison.metric], &comparison.change);
        let verdict = Pill::of(comparison, suite);
        let [means, delta] = match (change.means, change.delta) {
            (Some(means), Some(_)) => metric.format.means_and_change(means),
            (means, delta) => [
                means
                    .map_or_else(String::new, |[before, after]| metric.format.arrow(before, after)),
                delta.map_or_else(|| DASH.to_owned(), |delta| metric.format.change(delta)),
            ],
        };
        let gain = |change: f64| metric.metric.direction.gain(change);
        let tone = if comparison.verdict == Verdict::Unclear { Tone::Accent } else { verdict.tone };
        let note = match rows {
            Rows::Metrics => metric.metric.direction_note().unwrap_or_default().to_owned(),
            Rows::Candidates => match suite.baseline_file() {
                Some(file) => format!("against {}", shortened(file, 80)),
                None if comparison.baseline == suite.baseline => String::new(),
                None => format!("against {}", within.setup_label(comparison.baseline)),
            },
        };
        let questions = within.questions_of_change(comparison.candidate).metric(comparison.metric);
        let name = rows.name(within, comparison, here);
        let caveats = comparison.caveat_sentences(suite);
        let (old, new): (Vec<_>, Vec<_>) =
            caveats.iter().partition(|&caveat| said.contains_key(caveat));
        let shows_caveats = metric.metric.is_quality() || comparison.verdict == Verdict::Better;
        let caveats_of = old.first().filter(|_| shows_caveats).map(|&caveat| said[caveat].clone());
        said.extend(new.iter().map(|&caveat| (caveat.clone(), name.text.clone())));
        let is_in_lead = rows == Rows::Metrics && Some(comparison.metric) == suite.headline;
        let new = if is_in_lead { Vec::new() } else { new };
        // The line above the table says that totals cannot be tested.
        let is_obvious =
            is_in_lead || suite.is_totals_only() && comparison.verdict == Verdict::Unclear;
        Row {
            name,
            note,
            means,
            change: delta,
            interval: change
                .interval
                .map_or_else(String::new, |interval| metric.format.interval(interval)),
            chart: change.delta.map_or_else(Html::default, |delta| {
                strip::change(
                    gain(delta),
                    change.interval.map(|ends| ends.map(gain)),
                    reach(comparison) * 1.05,
                    tone,
                )
            }),
            moved: moved(change, comparison.ways(suite), &questions, here),
            paired: match change.paired {
                0 => Link::default(),
                paired => questions.show(Show::All).link(format!("of {}", count(paired)), here),
            },
            verdict,
            reason: if is_obvious {
                String::new()
            } else {
                shortened(&comparison.why_briefly(suite), 400).into_owned()
            },
            caveats: new.iter().map(|caveat| shortened(caveat, 400).into_owned()).collect(),
            caveats_of,
        }
    };
    let paired = comparisons.iter().any(|comparison| comparison.change.paired > 0);
    let is_still = |comparison: &&Comparison| {
        paired
            && rows == Rows::Candidates
            && comparison.verdict == Verdict::Identical
            && comparison.caveats.is_empty()
    };
    let several_still = comparisons.iter().copied().filter(is_still).count() > 1;
    let (still, moving): (Vec<&Comparison>, Vec<&Comparison>) = rows
        .ordered(within, comparisons)
        .into_iter()
        .partition(|comparison| several_still && is_still(comparison));
    let mut shown: Vec<Row> = moving.iter().map(row).collect();
    Html::of(&View {
        corner: rows.corner(),
        paired,
        assumed: moving.iter().all(|moved| within.suite.metrics[moved.metric].metric.is_assumed()),
        shared: take_shared(&mut shown),
        rows: shown,
        identical: still.iter().map(|comparison| rows.name(within, comparison, here)).collect(),
    })
}

/// Takes a reason out of the rows if several have its verdict and all of those give it.
fn take_shared(rows: &mut [Row]) -> Vec<(Pill, String)> {
    let mut by_verdict: IndexMap<String, Vec<&mut Row>> = IndexMap::new();
    for row in rows {
        by_verdict.entry(row.verdict.text.clone()).or_default().push(row);
    }
    let take = |(label, mut rows): (String, Vec<&mut Row>)| {
        let (reason, tone) = (rows[0].reason.clone(), rows[0].verdict.tone);
        if rows.len() < 2 || reason.is_empty() || rows.iter().any(|row| row.reason != reason) {
            return None;
        }
        rows.iter_mut().for_each(|row| row.reason.clear());
        Some((Pill::new(label, tone), reason))
    };
    by_verdict.into_iter().filter_map(take).collect()
}

/// "8 better" and "5 worse", each a link to just those questions.
fn moved(change: &Change, ways: Ways, questions: &Selection, here: &Address) -> Vec<Link> {
    let link = |show: Show, number: usize, way: &str| {
        questions.show(show).counted(number, format!("{} {way}", count(number)), here)
    };
    let [up, down] = ways.adjective;
    match (change.paired, change.moved()) {
        (0, _) => Vec::new(),
        (_, 0) => vec![Link::plain("none moved")],
        _ => vec![link(Show::Better, change.wins, up), link(Show::Worse, change.losses, down)],
    }
}

#[derive(Template)]
#[template(path = "parts/groups.html")]
struct Groups {
    subject: String,
    table: Html,
    any_falls: bool,
    left_out: usize,
}

/// The same changes within each group of questions, folded. Nothing without two groups.
pub fn by_group(
    within: Within,
    comparisons: &[&Comparison],
    rows: Rows,
    subject: String,
    here: &Address,
) -> Html {
    let suite = within.suite;
    let is_paired = |comparison: &Comparison, group: usize| {
        comparison.groups.get(group).is_some_and(|change| change.paired > 0)
    };
    let is_usable = |comparison: &&Comparison| {
        comparison.verdict != Verdict::Incomparable
            && comparison.change.wins + comparison.change.losses > 0
            && suite.metrics[comparison.metric].metric.is_quality()
    };
    let comparisons: Vec<&Comparison> =
        rows.ordered(within, comparisons).into_iter().filter(is_usable).collect();
    let mut groups: Vec<usize> = (0..suite.groups.len())
        .filter(|&group| comparisons.iter().any(|comparison| is_paired(comparison, group)))
        .collect();
    if groups.len() < 2 {
        return Html::default();
    }
    let falls = |group: usize| {
        comparisons.iter().any(|comparison| falls_against_total(suite, comparison, group))
    };
    let room = (MOST_GROUP_CELLS / comparisons.len()).min(40);
    let left_out = groups.len().saturating_sub(room);
    if left_out > 0 {
        groups.sort_by_key(|&group| !falls(group));
        groups.truncate(room);
    }
    let mut table = Table::new(
        "Change by group",
        "figures stacked verdicts",
        rows.corner(),
        groups.iter().map(|&group| Cell::new(within.group_label(group))),
    );
    for comparison in &comparisons {
        let format = suite.metrics[comparison.metric].format;
        let questions = within.questions_of_change(comparison.candidate).metric(comparison.metric);
        let cell = |&group: &usize| {
            let Some((change, delta)) =
                comparison.groups.get(group).and_then(|change| Some((change, change.delta?)))
            else {
                return Cell::new(DASH);
            };
            let falls = falls_against_total(suite, comparison, group);
            let interval = change
                .interval
                .map_or_else(String::new, |interval| format!("{}, ", format.interval(interval)));
            let members = questions.field(Field::GROUP, &suite.groups[group]).show(Show::All);
            let size = members.link(format!("n = {}", count(change.paired)), here);
            let is_group = |slice: SliceId| {
                *suite.fields[slice.field].name == *Field::GROUP
                    && *suite.slice(slice).value == *suite.groups[group]
            };
            let found = comparison.slices.iter().find(|found| is_group(found.slice));
            let verdict = found.map(|found| found.verdict).filter(|verdict| verdict.is_clear());
            Cell::new(format!("{}{}", if falls { "▼ " } else { "" }, format.change(delta)))
                .linked_note(Html::trusted(format!("{}{size}", Link::plain(interval))))
                .tone(verdict.map(|verdict| verdict.tone(&suite.metrics[comparison.metric].metric)))
        };
        table.row(rows.name(within, comparison, here), groups.iter().map(cell));
    }
    Html::of(&Groups {
        subject,
        any_falls: groups.iter().any(|&group| falls(group)),
        table: table.upright("Group").html(),
        left_out,
    })
}
