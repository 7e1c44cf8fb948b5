//! Every setup's mean and verdict on every metric, in one table.

use askama::Template;

use crate::analysis::comparison::Ways;
use crate::analysis::{MetricId, SetupId, Suite};
use crate::model::MetricKind;
use crate::page::parts::means::{self, MOST_METRICS};

use crate::page::parts::Link;
use crate::page::parts::table::{Cell, Table};
use crate::page::{Address, Within};
use crate::text::Html;
use crate::text::words::{counted, in_sentence};

#[derive(Template)]
#[template(path = "comparison/ranking.html")]
struct View {
    /// The metric that they are ranked by.
    ranked_by: Option<String>,
    has_verdicts: bool,
    table: Html,
}

/// The setups from best to worst. Those that cannot be ranked follow in their usual order.
pub fn ranked(within: Within) -> Vec<SetupId> {
    let suite = within.suite;
    let Some(best) = &suite.best else {
        let mut setups = within.shown_setups();
        if let Some(metric) = suite.headline.filter(|_| suite.is_totals_only()) {
            let gain = |&setup: &SetupId| {
                let mean = suite.setups[setup].scores[metric].mean.value;
                mean.map_or(f64::MIN, |mean| suite.metrics[metric].metric.direction.gain(mean))
            };
            setups[1..].sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        }
        return setups;
    };
    let unranked = suite.setups_in_order().filter(|setup| !best.ranked.contains(setup));
    let all: Vec<SetupId> = best.ranked.iter().copied().chain(unranked).collect();
    first_and_baseline(suite, &all, within.shown_setups().len())
}

/// At most this many of the setups, in their order, with the baseline among them.
pub fn first_and_baseline(suite: &Suite, setups: &[SetupId], most: usize) -> Vec<SetupId> {
    let mut others = 0;
    let is_kept = |&setup: &SetupId| {
        others += usize::from(setup != suite.baseline);
        setup == suite.baseline || others < most
    };
    setups.iter().copied().filter(is_kept).collect()
}

pub fn section(within: Within, setups: &[SetupId], here: &Address) -> Html {
    let suite = within.suite;
    let metrics: Vec<MetricId> = suite.metrics.keys().take(MOST_METRICS).collect();
    let mean = |setup: SetupId, metric: MetricId| suite.setups[setup].scores[metric].mean;
    // A count that is the same down a column stands once, in its heading.
    let shared_coverage = |&metric: &MetricId| {
        let scored = setups.iter().map(|&setup| mean(setup, metric));
        let scored = scored.filter(|mean| mean.scored + mean.failed > 0);
        let mut all = scored.map(|mean| means::coverage(within, &mean, None, here).into_string());
        let first = all.next().unwrap_or_default();
        all.all(|coverage| coverage == first).then_some(first)
    };
    let shared: Vec<Option<String>> = metrics.iter().map(shared_coverage).collect();
    let heading = |(&metric, coverage): (&MetricId, &Option<String>)| {
        let described = &suite.metrics[metric].metric;
        let direction = described.direction_note().filter(|_| described.is_quality());
        Cell::from(within.metric_link(metric, here)).note(joined([direction, coverage.as_deref()]))
    };
    let headings = metrics.iter().zip(&shared).map(heading);
    let mut table =
        Table::new("Means and verdicts", "figures stacked verdicts sortable", "Setup", headings);
    let is_linked = setups.len() * metrics.len() <= means::MOST_LINKED;
    for &setup in setups {
        let cell = |(&metric, shared): (&MetricId, &Option<String>)| {
            let mean = mean(setup, metric);
            let comparison = suite.comparison(setup, metric);
            // Totals get the same verdict in every cell, which the lead gives.
            let comparison = comparison.filter(|shown| {
                mean.value.is_some() && (shown.change.p.is_some() || shown.change.delta.is_none())
            });
            let described = &suite.metrics[metric].metric;
            let verdict = comparison.map(|shown| shown.verdict).filter(|found| found.is_clear());
            let tone = verdict.map(|verdict| verdict.tone(described));
            let scores =
                is_linked.then(|| within.questions_of_mean(&suite.setups[setup].runs, metric));
            let coverage = shared
                .is_none()
                .then(|| means::coverage(within, &mean, scores, here).into_string());
            let label = comparison.map(|shown| Link::plain(shown.label(suite)));
            let label = label.map(|label| match tone {
                Some(tone) => format!(r#"<span class="toned {tone}">{label}</span>"#),
                None => label.to_string(),
            });
            Cell::new(means::text(within, &suite.setups[setup].runs, metric, &mean))
                .linked_note(Html::trusted(joined([label.as_deref(), coverage.as_deref()])))
                // Time and cost nearly always differ, and would drown the verdicts on quality.
                .tone(tone.filter(|_| described.is_quality()))
        };
        let name = Cell::from(within.setup_link(setup, here)).note(roles(within, setup));
        table.row(name, metrics.iter().zip(&shared).map(cell));
    }
    let table = table.html();
    if table.is_empty() {
        return table;
    }
    Html::of(&View {
        ranked_by: suite.best.as_ref().map(|best| in_sentence(&within.metric_label(best.metric))),
        has_verdicts: !suite.is_totals_only(),
        table,
    })
}

/// "baseline, 3 repeats", "tied for best, cheapest".
pub fn roles(within: Within, setup: SetupId) -> String {
    let suite = within.suite;
    let is_baseline = suite.setups.len() > 1
        && suite.is_baseline(setup)
        && within.setup_label(setup) != "baseline";
    let repeats = suite.setups[setup].runs.len();
    let repeats = (repeats > 1).then(|| counted(repeats, "repeat"));
    let best = suite.best.as_ref().filter(|best| best.ranked.len() > 2);
    // Where all are tied, no row stands out.
    let place =
        best.filter(|best| best.setups.len() < best.ranked.len() && best.setups.contains(&setup));
    let place = place.map(|best| {
        let top = Ways::of(&suite.metrics[best.metric].metric).superlative[0];
        if best.setups.len() == 1 { top.to_owned() } else { format!("tied for {top}") }
    });
    let cheapest = best.and_then(|best| best.cheapest).filter(|&(cheapest, _)| cheapest == setup);
    let cheapest = cheapest.map(|(_, expense)| match suite.metrics[expense].metric.kind {
        MetricKind::Latency => "fastest of the best",
        _ => "cheapest of the best",
    });
    joined([is_baseline.then_some("baseline"), repeats.as_deref(), cheapest.or(place.as_deref())])
}

fn joined<'a>(parts: impl IntoIterator<Item = Option<&'a str>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}
