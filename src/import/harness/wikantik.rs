//! wikantik's `search-eval --json`. Its server address and file paths are never kept.

use serde::Deserialize;

use crate::import::json::{self, Name, Whole, Words};
use crate::import::{InputFile, MetricList, Reading, date, settings};
use crate::model::{Attempt, Found, Judgment, Problem, Question, Run, Text, Value};

pub const FORMAT: &str = "wikantik";
const FAILED_REQUEST: Whole = Whole(-2);

#[derive(Deserialize)]
struct Saved {
    base_url: Option<String>,
    authenticated: Option<bool>,
    #[serde(default)]
    captured_at: serde_json::Value,
    summary: Summary,
    results: Vec<Row>,
}

#[derive(Deserialize)]
struct Summary {
    recall_at_5: Option<f64>,
    recall_at_20: Option<f64>,
    mrr: Option<f64>,
}

#[derive(Deserialize)]
struct Row {
    query: Text,
    ideal_page: Name,
    category: Option<Name>,
    /// From 1; -1 when the page was not found.
    rank: Whole,
    error: Option<Words>,
}

pub fn read(file: &InputFile) -> Result<Option<Reading>, Problem> {
    if file.opening().lines().any(|line| line.starts_with("Retrieval evaluation — ")) {
        return Ok(Some(Reading::skip(
            "is a wikantik text report, which cuts queries and pages short; save the run with `search-eval --json`",
        )));
    }
    let sketch = file.sketch();
    if !json::has(&sketch["summary"], &["recall_at_5"])
        || !(json::has(&sketch["results"][0], &["ideal_page"])
            || json::has(sketch, &["queries_path"]))
    {
        return Ok(None);
    }
    let saved: Saved = file.json()?;
    if saved.results.is_empty() {
        return Err(super::no_rows(file, "results"));
    }
    let mut metrics = MetricList::default();
    let host = saved.base_url.as_deref().and_then(host);
    let run = Run {
        format: FORMAT,
        date: date::of(&saved.captured_at),
        config: settings::flatten(&serde_json::json!({
            "authenticated": saved.authenticated.filter(|authenticated| *authenticated)
        })),
        source_word: Some("page"),
        attempts: saved.results.into_iter().map(|row| attempt(row, host, &mut metrics)).collect(),
        metrics: metrics.into_metrics(),
        remarks: vec!["Only the rank of the ideal page was saved, not the hits.".to_owned()],
        ..Run::default()
    };
    let Summary { recall_at_5, recall_at_20, mrr } = saved.summary;
    let totals = [("recall@5", recall_at_5), ("recall@20", recall_at_20), ("mrr", mrr)];
    super::check_summary(&run, &totals, None, super::FULL_PRECISION, file);
    Ok(Some(Reading::of_runs([run])))
}

fn host(url: &str) -> Option<&str> {
    let authority = url.rsplit("://").next()?.split('/').next()?;
    authority.rsplit('@').next()?.split(':').next().filter(|host| !host.is_empty())
}

fn attempt(row: Row, host: Option<&str>, metrics: &mut MetricList) -> Attempt {
    let error = row.error.and_then(Words::filled).map(|error| match host {
        Some(host) => without(&error, host),
        None => error,
    });
    let error =
        error.or_else(|| (row.rank == FAILED_REQUEST).then(|| "The request failed.".into()));
    let rank = row.rank.count().filter(|&rank| rank > 0);
    let within = |cut_off: usize| f64::from(rank.is_some_and(|rank| rank <= cut_off));
    let reciprocal = rank.map_or(0.0, |rank| 1.0 / rank as f64);
    let scores = [("recall@5", within(5)), ("recall@20", within(20)), ("mrr", reciprocal)].map(
        |(name, number)| {
            metrics.quality(name, if error.is_some() { Value::Failed } else { Value::of(number) })
        },
    );
    let page = row.ideal_page.0;
    let found = rank.map(|_| Found { source: page.clone(), rank });
    Attempt {
        question: Question {
            text: Some(row.query),
            group: row.category.and_then(Name::filled).or_else(|| Some("uncategorized".into())),
            judgments: [Judgment::expected(page)].into(),
            ..Question::default()
        },
        found: error.is_none().then(|| found.into_iter().collect()),
        error,
        scores: scores.into(),
        ..Attempt::default()
    }
}

/// An error may quote the address that it failed to reach.
fn without(error: &str, host: &str) -> Text {
    let words =
        error.split(' ').map(|word| if word.contains(host) { "(the server)" } else { word });
    words.collect::<Vec<_>>().join(" ").into()
}
