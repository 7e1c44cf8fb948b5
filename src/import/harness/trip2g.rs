//! The runs of trip2g's retrieval evaluation.

use indexmap::IndexSet;
use serde::Deserialize;

use crate::import::json::{self, Name, Whole};
use crate::import::{InputFile, MetricList, Reading};
use crate::model::{Attempt, Chunk, Judgment, Problem, Question, Run, Text, Value};

pub const FORMAT: &str = "trip2g";

#[derive(Deserialize)]
struct Saved {
    label: Option<Name>,
    k: Option<Whole>,
    overall: Overall,
    queries: Option<Vec<Row>>,
}

#[derive(Deserialize)]
struct Overall {
    recall_at_k: Option<f64>,
    ndcg_at_k: Option<f64>,
    mrr: Option<f64>,
}

/// Go writes an empty list as null.
#[derive(Deserialize)]
struct Row {
    query: Text,
    direction: Option<Name>,
    expected_urls: Option<IndexSet<Text>>,
    retrieved_urls: Option<Vec<Text>>,
    recall_at_k: Option<f64>,
    ndcg_at_k: Option<f64>,
    rr: Option<f64>,
}

pub fn read(file: &InputFile) -> Result<Option<Reading>, Problem> {
    if is_bare_rankings(file.sketch()) {
        return Ok(Some(Reading::skip(
            "holds rankings by question id, but no scores and no expected sources",
        )));
    }
    if !json::has(file.sketch(), &["overall", "by_direction"]) {
        return Ok(None);
    }
    let saved: Saved = file.json()?;
    let k = saved.k.and_then(Whole::count);
    let rows = saved.queries.filter(|rows| !rows.is_empty());
    let rows = rows.ok_or_else(|| super::no_rows(file, "queries"))?;
    let mut metrics = MetricList::with_depth(k);
    let run = Run {
        name: saved.label.unwrap_or_default().0.to_string(),
        format: FORMAT,
        source_word: Some("page"),
        attempts: rows.into_iter().map(|row| attempt(row, &mut metrics)).collect(),
        metrics: metrics.into_metrics(),
        remarks: vec!["MRR is taken over the whole saved list, not just the first k.".to_owned()],
        ..Run::default()
    };
    let Overall { recall_at_k, ndcg_at_k, mrr } = saved.overall;
    let totals = [("recall@k", recall_at_k), ("ndcg@k", ndcg_at_k), ("mrr", mrr)];
    super::check_summary(&run, &totals, k, super::FULL_PRECISION, file);
    Ok(Some(Reading::of_runs([run])))
}

/// `{system, results: {id: [paths]}}`, which the project's comparison with other engines saves.
fn is_bare_rankings(sketch: &serde_json::Value) -> bool {
    let rankings = sketch["results"].as_object().filter(|_| sketch["system"].is_string());
    rankings.is_some_and(|rankings| rankings.values().all(serde_json::Value::is_array))
}

fn attempt(row: Row, metrics: &mut MetricList) -> Attempt {
    let scores = [("recall@k", row.recall_at_k), ("ndcg@k", row.ndcg_at_k), ("mrr", row.rr)]
        .map(|(name, number)| metrics.quality(name, number.map_or(Value::Unscored, Value::of)));
    let chunk = |source| Chunk { source, ..Chunk::default() };
    Attempt {
        question: Question {
            text: Some(row.query),
            group: row.direction.and_then(Name::filled),
            judgments: row.expected_urls.into_iter().flatten().map(Judgment::expected).collect(),
            ..Question::default()
        },
        chunks: row.retrieved_urls.into_iter().flatten().map(chunk).collect(),
        ranked: true,
        scores: scores.into(),
        ..Attempt::default()
    }
}
