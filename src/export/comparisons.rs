//! What `report compare` says to people.

use indexmap::IndexMap;

use super::document::{Block, Cell, Column, Role, Table, Tone, tone};
use crate::analysis::comparison::Ways;
use crate::analysis::headline::{headline, headline_of};
use crate::analysis::{Comparison, MetricId, SetupId, Study, Suite, Verdict};
use crate::config::Config;
use crate::model::MetricKind;
use crate::text::number::{count, p_value};
use crate::text::words::{counted, list, shortened};

const COLUMNS_OF_CHANGE: [Column; 6] = [
    Column { title: "Change", role: Role::Figure },
    Column { title: "95% interval", role: Role::Extra },
    Column { title: "Won/tied/lost", role: Role::Extra },
    Column { title: "Adj. p", role: Role::Extra },
    Column { title: "Verdict", role: Role::Word },
    Column { title: "Why", role: Role::Sentence },
];

pub fn document(study: &Study, config: &Config) -> Vec<Block> {
    let mut blocks = Vec::new();
    for suite in &study.suites {
        let headline = match suite.plan.only {
            Some(candidate) => headline_of(suite, candidate),
            None => headline(suite),
        };
        // A suite that is named after one of its runs is known by the title anyway.
        let title = match study.suites.len() == 1 || suite.setup_named(&suite.name).is_some() {
            true => headline.title,
            false => format!("{}: {}", suite.name, headline.title),
        };
        let said = headline.candidate.zip(headline.caveats_of);
        blocks.push(Block::Title(title, Tone::Plain));
        match &headline.details[..] {
            [lead, rest @ ..] if rest.len() > 1 => {
                blocks.extend([Block::Paragraph(lead.clone()), Block::List(rest.to_vec())]);
            }
            few => blocks.push(Block::Paragraph(few.join(" "))),
        }
        if suite.metrics.is_empty() {
            continue;
        }
        if let Some(history) = suite.history.as_ref().filter(|_| suite.plan.only.is_none()) {
            blocks.extend(super::history::blocks(suite, history));
            continue;
        }
        let view = View { suite, config, said };
        match (suite.plan.only, &suite.candidates().collect::<Vec<_>>()[..]) {
            (Some(candidate), _) | (_, &[candidate]) => blocks.extend(view.pair(candidate)),
            (_, []) => blocks.push(view.alone()),
            _ => blocks.extend(view.field()),
        }
        blocks.push(view.footer());
    }
    blocks
}

struct View<'a> {
    suite: &'a Suite,
    config: &'a Config,
    /// The candidate and metric whose caveats the lead has given.
    said: Option<(SetupId, MetricId)>,
}

impl View<'_> {
    fn name(&self, setup: SetupId) -> String {
        shortened(&self.suite.setups[setup].label, 120).into_owned()
    }

    fn metric(&self, metric: MetricId) -> String {
        let metric = &self.suite.metrics[metric].metric;
        metric.with_direction(&metric.label)
    }

    /// "0.83 (9/13)": the mean, and on how many of the questions it rests.
    fn mean(&self, setup: SetupId, metric: MetricId) -> Cell {
        let mean = self.suite.setups[setup].scores[metric].mean;
        let value = self.suite.metrics[metric].format.optional(mean.value);
        Cell::from(match mean.scored {
            0 => value,
            scored => format!("{value} ({}/{})", count(scored), count(mean.total)),
        })
    }

    /// The cells of [`COLUMNS_OF_CHANGE`].
    fn change(&self, comparison: Option<&Comparison>, with_reason: bool) -> [Cell; 6] {
        let Some(comparison) = comparison else { return Default::default() };
        let (change, format) = (&comparison.change, self.suite.metrics[comparison.metric].format);
        let tally = [change.wins, change.ties, change.losses].map(count).join("/");
        let tone = tone(comparison.verdict, &self.suite.metrics[comparison.metric].metric);
        let needs_reason = match comparison.verdict {
            Verdict::Incomparable => true,
            // With totals only, the reason is the same in every row and the lead gives it.
            Verdict::Unclear => with_reason && !self.suite.is_totals_only(),
            _ => false,
        };
        let optional = |text: Option<String>| Cell::from(text.unwrap_or_default());
        [
            optional(change.delta.map(|delta| format.change(delta))),
            optional(change.interval.map(|interval| format.interval(interval))),
            optional((change.paired > 0).then_some(tally)),
            optional(comparison.p_adjusted.filter(|_| change.moved() > 0).map(p_value)),
            Cell::new(comparison.label(self.suite), tone),
            Cell::new(
                if needs_reason { comparison.why_briefly(self.suite) } else { String::new() },
                Tone::Quiet,
            ),
        ]
    }

    fn alone(&self) -> Block {
        let row = |metric| vec![self.metric(metric).into(), self.mean(SetupId::default(), metric)];
        let columns = [
            Column { title: "Metric", role: Role::Name },
            Column { title: "Mean", role: Role::Figure },
        ];
        Block::Table(Table::new(&columns, self.suite.metrics.keys().map(row).collect()))
    }

    /// One candidate: a row for each metric.
    fn pair(&self, candidate: SetupId) -> Vec<Block> {
        let baseline = self.suite.baseline_of(candidate);
        let row = |metric: MetricId| {
            let means = [baseline, candidate].map(|setup| self.mean(setup, metric));
            let is_quality = self.suite.metrics[metric].metric.is_quality();
            let change = self.change(
                self.suite.comparison(candidate, metric),
                metric != MetricId::HEADLINE && is_quality,
            );
            [self.metric(metric).into()].into_iter().chain(means).chain(change).collect()
        };
        let columns = [
            Column { title: "Metric", role: Role::Name },
            Column { title: "Baseline", role: Role::Figure },
            Column { title: "Candidate", role: Role::Figure },
        ];
        let rows = self.suite.metrics.keys().map(row).collect();
        let table = Table::new(&[&columns[..], &COLUMNS_OF_CHANGE].concat(), rows);
        [Block::Table(table)].into_iter().chain(self.caveats(&self.suite.comparisons)).collect()
    }

    /// Several candidates: a table for each metric, folded unless it leads or something got worse.
    fn field(&self) -> Vec<Block> {
        let (mut open, mut folded, mut identical) =
            (self.tied().unwrap_or_default(), Vec::new(), Vec::new());
        let mut folded_count = 0;
        for on_metric in self.suite.comparisons.chunk_by(|a, b| a.metric == b.metric) {
            let metric = on_metric[0].metric;
            let is_worse = on_metric.iter().any(|comparison| comparison.verdict == Verdict::Worse);
            let is_flat = on_metric.iter().all(|comparison| {
                comparison.verdict == Verdict::Identical && comparison.caveats.is_empty()
            });
            if metric != MetricId::HEADLINE && is_flat && self.suite.baseline_file().is_some() {
                identical.push(self.metric(metric));
            } else if metric != MetricId::HEADLINE && is_flat {
                let mean = self.mean(self.suite.baseline, metric).text;
                identical.push(format!("{} at {mean}", self.metric(metric)));
            } else if metric == MetricId::HEADLINE
                || (is_worse && self.suite.metrics[metric].metric.is_quality())
            {
                open.extend(self.on_metric(on_metric));
            } else {
                folded.extend(self.on_metric(on_metric));
                folded_count += 1;
            }
        }
        if folded_count > 0 {
            open.push(Block::Folded(counted(folded_count, "more metric"), folded));
        }
        if !identical.is_empty() {
            let scope = self.suite.baseline_file().map_or("in every setup", |_| "for every label");
            open.push(Block::Paragraph(format!("Identical {scope}: {}.", list(identical, 20))));
        }
        open
    }

    /// The setups that are tied for best beside what they cost, where that sets them apart.
    fn tied(&self) -> Option<Vec<Block>> {
        let suite = self.suite;
        let best = suite.best.as_ref().filter(|best| best.cheapest.is_some())?;
        let kinds = [MetricKind::Cost, MetricKind::Tokens, MetricKind::Latency];
        let metrics =
            [Some(best.metric)].into_iter().chain(kinds.map(|kind| suite.first_of_kind(kind)));
        let row = |&setup: &SetupId| {
            let mean = |metric: MetricId| {
                suite.metrics[metric].format.optional(suite.setups[setup].scores[metric].mean.value)
            };
            let means = metrics.clone().map(|metric| metric.map(mean).unwrap_or_default());
            [self.name(setup)].into_iter().chain(means).map(Cell::from).collect()
        };
        let figures =
            ["Mean", "Cost", "Tokens", "Latency"].map(|title| Column { title, role: Role::Figure });
        let columns = [&[Column { title: "Setup", role: Role::Name }], &figures[..]].concat();
        let top = Ways::of(&suite.metrics[best.metric].metric).superlative[0];
        let table = Table::new(&columns, best.setups.iter().map(row).collect());
        Some(vec![Block::Heading(format!("Tied for {top}")), Block::Table(table)])
    }

    fn on_metric(&self, comparisons: &[Comparison]) -> Vec<Block> {
        let (suite, metric) = (self.suite, comparisons[0].metric);
        let is_by_file = suite.baseline_file().is_some();
        let row = |setup: SetupId, comparison: Option<&Comparison>| {
            let mut change = self.change(comparison, metric == MetricId::HEADLINE);
            if comparison.is_none() {
                change[4] = Cell::new("Baseline", Tone::Quiet);
            }
            let by_label =
                comparison.filter(|comparison| is_by_file || comparison.baseline != suite.baseline);
            let was = by_label
                .map(|comparison| self.mean(comparison.baseline, metric))
                .unwrap_or_default();
            [self.name(setup).into(), was, self.mean(setup, metric)]
                .into_iter()
                .chain(change)
                .collect()
        };
        let mut ranked: Vec<&Comparison> = comparisons.iter().collect();
        let gain =
            |comparison: &Comparison| comparison.gain(suite).map_or(f64::MIN, |gain| gain + 0.0);
        ranked.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        let candidates =
            ranked.into_iter().map(|comparison| row(comparison.candidate, Some(comparison)));
        let baseline = (!is_by_file).then(|| row(suite.baseline, None));
        let rows = baseline.into_iter().chain(candidates).collect();
        let columns = [
            Column { title: "Setup", role: Role::Name },
            Column { title: "Was", role: if is_by_file { Role::Figure } else { Role::Extra } },
            Column { title: "Mean", role: Role::Figure },
        ];
        let table = Table::new(&[&columns[..], &COLUMNS_OF_CHANGE].concat(), rows);
        [Block::Heading(self.metric(metric)), Block::Table(table)]
            .into_iter()
            .chain(self.caveats(comparisons))
            .collect()
    }

    /// Each caveat once, with the metrics that it holds for where there are several to choose from.
    fn caveats(&self, comparisons: &[Comparison]) -> Option<Block> {
        let mut holders: IndexMap<String, Vec<&Comparison>> = IndexMap::new();
        for comparison in comparisons {
            for caveat in &comparison.caveats {
                let shares = |other: &&Comparison| match caveat.can_be_shared() {
                    true => other.metric == comparison.metric && other.caveats.contains(caveat),
                    false => std::ptr::eq(*other, comparison),
                };
                let sharing = comparisons.iter().filter(shares);
                let names = list(sharing.map(|one| &self.suite.setups[one.candidate].label), 6);
                let sentence = caveat.sentence(&names, comparison, self.suite);
                holders.entry(sentence).or_default().push(comparison);
            }
        }
        let is_mixed = comparisons.iter().any(|other| other.metric != comparisons[0].metric);
        let item = |(caveat, holders): (String, Vec<&Comparison>)| {
            let metrics =
                holders.iter().map(|holder| &self.suite.metrics[holder.metric].metric.label);
            let is_said = holders.iter().any(|one| self.said == Some((one.candidate, one.metric)));
            (!is_said)
                .then(|| if is_mixed { format!("{}: {caveat}", list(metrics, 4)) } else { caveat })
        };
        let items: Vec<String> = holders.into_iter().filter_map(item).collect();
        (!items.is_empty()).then_some(Block::List(items))
    }

    fn footer(&self) -> Block {
        let suite = self.suite;
        let mut sentences = Vec::new();
        if suite.setups.len() > 1 {
            let name = suite.baseline_file().map_or_else(|| self.name(suite.baseline), Into::into);
            let hint =
                if self.config.baseline.is_none() { "; --baseline names another" } else { "" };
            sentences.push(format!("The baseline is {name}, because {}{hint}.", suite.plan.why));
        }
        if suite.plan.only.is_some() {
            let count = suite.candidates().count();
            sentences.extend(
                (count > 1)
                    .then(|| format!("As on the site, p is adjusted for all {count} candidates.")),
            );
        } else if suite.comparisons.iter().any(|comparison| comparison.baseline != suite.baseline) {
            sentences.push("“Was” is the mean of the same label in the baseline's file, and the change is from that.".to_owned());
        }
        match (suite.is_totals_only(), suite.setups.len()) {
            (true, 1) => sentences.push("Only totals were saved.".to_owned()),
            (true, _) => {}
            (false, 1) => sentences.push("In brackets: questions scored/asked.".to_owned()),
            (false, _) => sentences.push(
                "In brackets: questions scored/asked. A change is over the questions that both sides scored.".to_owned(),
            ),
        }
        Block::Paragraph(sentences.join(" "))
    }
}
