//! A column of scores or changes. The pages' tables and the scripts' data take their cells from here.

use foldhash::HashMap;
use serde::Serialize;

use super::{Row, Show};
use crate::analysis::comparison::Ways;
use crate::analysis::faults::is_low;
use crate::analysis::moves::Move;
use crate::analysis::{MetricId, RunId, SetupId, SuiteMetric, Verdict};
use crate::chart::Tone;
use crate::model::Value;
use crate::page::parts::Link;
use crate::page::parts::pill::Pill;
use crate::page::parts::table::Cell;
use crate::page::{Address, Within};
use crate::text::number::DASH;

/// Of a list's metrics, this many stand side by side. The others show when they are picked.
pub const MOST_SHOWN: usize = 8;

#[derive(Clone, Copy)]
pub enum Figure {
    Score(Value),
    Change(Move),
}

pub struct Column<'a> {
    key: String,
    label: String,
    target: Address,
    metric: &'a SuiteMetric,
    pub is_folded: bool,
    figure: Box<dyn Fn(Row) -> Option<Figure> + 'a>,
}

/// A cell's colour, and the filters that it passes.
type Kind = (Option<Tone>, &'static [Show]);

/// Each distinct cell once, and for each row which it has.
#[derive(Serialize)]
pub struct ColumnData<'a> {
    key: &'a str,
    label: &'a str,
    folded: bool,
    quality: bool,
    good: f64,
    labels: serde_json::Value,
    /// Of a change for the better, and for the worse.
    tones: [String; 2],
    kinds: Vec<(String, &'static [Show])>,
    cells: Vec<(String, usize, Option<f64>)>,
    of: Vec<isize>,
}

impl<'a> Column<'a> {
    pub fn of_metric(
        within: Within<'a>,
        metric: MetricId,
        figure: impl Fn(Row) -> Option<Figure> + 'a,
    ) -> Self {
        let shown = &within.suite.metrics[metric];
        Self {
            key: shown.metric.key.as_str().to_owned(),
            label: within.metric_label(metric).into_owned(),
            target: within.context.addresses.scores(within.index, metric),
            metric: shown,
            is_folded: false,
            figure: Box::new(figure),
        }
    }

    pub fn of_run(within: Within<'a>, run: RunId, metric: MetricId) -> Self {
        let scored = &within.suite.runs[run];
        let values = &scored.scores[metric].values;
        Self {
            key: scored.run.name.clone(),
            label: within.run_label(run).into_owned(),
            target: Address::run(&scored.run.name),
            ..Self::of_metric(within, metric, |row| Figure::score(values[row.question]))
        }
    }

    /// The mean of a setup's repeats.
    pub fn of_setup(within: Within<'a>, setup: SetupId, metric: MetricId) -> Self {
        let values = &within.suite.setups[setup].scores[metric].values;
        Self {
            key: within.setup_key(setup),
            label: within.repeats_label(setup),
            is_folded: true,
            ..Self::of_metric(within, metric, |row| Figure::score(values[row.question]))
        }
    }

    pub fn folded(self, is_folded: bool) -> Self {
        Self { is_folded, ..self }
    }

    pub fn heading(&self, here: &Address) -> Cell {
        Link::new(&self.label, here.link(&self.target)).into()
    }

    pub fn cell(&self, row: Row) -> Cell {
        (self.figure)(row).map_or_else(
            || Cell::new(DASH),
            |figure| {
                let (tone, passes) = figure.kind(self.metric);
                let note = if passes.contains(&Show::Flaky) { "flaky" } else { "" };
                Cell::new(figure.text(self.metric)).tone(tone).note(note)
            },
        )
    }

    pub fn data(&self, rows: &[Row]) -> ColumnData<'_> {
        let (mut kinds, mut cells) = (Vec::<Kind>::new(), Vec::new());
        let mut known: HashMap<[u64; 3], isize> = HashMap::default();
        let mut position = |figure: Figure| {
            *known.entry(figure.identity()).or_insert_with(|| {
                let kind = figure.kind(self.metric);
                if !kinds.contains(&kind) {
                    kinds.push(kind);
                }
                let kind = kinds.iter().take_while(|&&other| other != kind).count();
                cells.push((figure.text(self.metric), kind, figure.number()));
                cells.len() as isize - 1
            })
        };
        let of = rows.iter().map(|&row| (self.figure)(row).map_or(-1, &mut position)).collect();
        let class = |tone: Option<Tone>| tone.map(|tone| tone.to_string()).unwrap_or_default();
        let metric = &self.metric.metric;
        let directions = [Verdict::Better, Verdict::Worse];
        let [better, worse] = directions.map(|verdict| Ways::of(metric).label(verdict));
        ColumnData {
            key: &self.key,
            label: &self.label,
            folded: self.is_folded,
            quality: metric.is_quality(),
            good: metric.direction.gain(1.0),
            labels: serde_json::json!({"better": better, "worse": worse}),
            tones: directions.map(|verdict| verdict.tone(metric).to_string()),
            kinds: kinds.into_iter().map(|(tone, passes)| (class(tone), passes)).collect(),
            cells,
            of,
        }
    }
}

impl ColumnData<'_> {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }
}

impl Figure {
    pub fn score(value: Value) -> Option<Self> {
        (value != Value::Unscored).then_some(Self::Score(value))
    }

    fn text(self, metric: &SuiteMetric) -> String {
        match self {
            Self::Score(value) => Pill::value(metric, value).text,
            Self::Change(moved) if moved.gain == 0.0 => metric.format.score(moved.after),
            Self::Change(moved) => metric.format.scores(moved.before, moved.after),
        }
    }

    fn kind(self, metric: &SuiteMetric) -> Kind {
        match self {
            Self::Score(value) => {
                let tone = Some(Pill::tone(metric, value));
                let passes: &[Show] = match value {
                    Value::Scored(number) if is_low(metric, number) => &[Show::Scored, Show::Low],
                    Value::Scored(_) => &[Show::Scored],
                    Value::Tainted(_) => &[Show::Scored, Show::NoScore],
                    Value::Failed | Value::Unscored => &[Show::NoScore],
                };
                (tone.filter(|tone| matches!(tone, Tone::Middling | Tone::Bad)), passes)
            }
            Self::Change(moved) if moved.gain == 0.0 => (Some(Tone::Plain), &[Show::Same]),
            Self::Change(moved) => {
                let passes: &[Show] = match (moved.gain > 0.0, moved.is_flaky) {
                    (true, false) => &[Show::Moved, Show::Better],
                    (true, true) => &[Show::Moved, Show::Better, Show::Flaky],
                    (false, false) => &[Show::Moved, Show::Worse],
                    (false, true) => &[Show::Moved, Show::Worse, Show::Flaky],
                };
                (Some(Verdict::of_gain(moved.gain).tone(&metric.metric)), passes)
            }
        }
    }

    /// What it sorts by. A change needs few digits for that.
    fn number(self) -> Option<f64> {
        match self {
            Self::Score(value) => value.scored(),
            Self::Change(moved) => Some(((moved.after - moved.before) * 1e9).round() / 1e9),
        }
    }

    /// Equal for figures of one column that make the same cell.
    fn identity(self) -> [u64; 3] {
        match self {
            Self::Score(value) => {
                [value.counted().unwrap_or(f64::NAN).to_bits(), value.is_failure().into(), 0]
            }
            Self::Change(moved) => {
                [moved.before.to_bits(), moved.after.to_bits(), moved.is_flaky.into()]
            }
        }
    }
}
