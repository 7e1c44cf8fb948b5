//! localvectordb's sweeps, hierarchical baselines and per-query scores. Each holds many runs.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::import::json::{self, Name, Whole};
use crate::import::{InputFile, MetricList, Reading, date, settings};
use crate::model::{Attempt, MetricKind, Problem, Question, Run, Text, Total, Totals, Value};

const FORMAT: &str = "localvectordb";

/// Means by metric.
type Means = IndexMap<String, Option<f64>>;
/// Scores by metric and query id.
type Scores = IndexMap<String, IndexMap<Text, Option<f64>>>;

#[derive(Deserialize)]
struct Sweep {
    #[serde(default)]
    generated: Json,
    dataset: Dataset,
    default_config: Option<String>,
    results: IndexMap<String, Means>,
    #[serde(flatten)]
    rest: IndexMap<String, Json>,
}

#[derive(Deserialize)]
struct Dataset {
    name: String,
    documents: Option<Whole>,
    queries: Option<Whole>,
}

#[derive(Deserialize)]
struct Hierarchical<L> {
    #[serde(default)]
    generated: Json,
    model: Option<Name>,
    search_type: Option<String>,
    legs: IndexMap<String, L>,
}

#[derive(Deserialize)]
struct Leg {
    dataset: Option<String>,
    regime: Option<String>,
    n_docs: Option<Whole>,
    n_queries: Option<Whole>,
    results: IndexMap<String, Means>,
}

pub fn read(file: &InputFile) -> Result<Option<Reading>, Problem> {
    let sketch = file.sketch();
    let legs = sketch["legs"].as_object().filter(|_| json::has(sketch, &["generated"]));
    let (runs, field) = match legs {
        Some(legs) if legs.values().any(|leg| json::has(leg, &["results"])) => {
            (baseline(file.json()?), "legs")
        }
        Some(_) => (per_query(file.json()?), "legs"),
        None if json::has(sketch, &["primary_metric", "dataset", "schema"])
            && sketch["results"].is_object() =>
        {
            (sweep(file.json()?), "results")
        }
        None if json::has(sketch, &["schema", "results_by_target"]) => {
            return Ok(Some(Reading::skip("is a localvectordb study, whose layout is not read")));
        }
        None => return Ok(None),
    };
    if runs.is_empty() {
        Err(super::no_rows(file, field))
    } else {
        Ok(Some(Reading::of_runs(runs)))
    }
}

fn sweep(saved: Sweep) -> Vec<Run> {
    let mut shared = Run {
        format: FORMAT,
        date: date::of(&saved.generated),
        dataset: Some(saved.dataset.name),
        ..Run::default()
    };
    let queries = saved.dataset.queries.and_then(Whole::count);
    // A truncated smoke run keeps its data set's name, and shows only in these counts.
    require(&mut shared, "documents", saved.dataset.documents.and_then(Whole::count));
    require(&mut shared, "queries", queries);
    for (key, value) in &saved.rest {
        if !["schema", "primary_metric"].contains(&key.as_str()) {
            settings::add(&mut shared.config, key, value);
        }
    }
    let run = |(label, means): (String, Means)| {
        let mut run = labelled(&shared, label.clone(), "configuration", &label);
        run.is_default = saved.default_config == Some(label);
        with_totals(run, means, queries, queries)
    };
    saved.results.into_iter().map(run).collect()
}

fn baseline(saved: Hierarchical<Leg>) -> Vec<Run> {
    let of_file = saved.shared();
    let runs_of = |(name, leg): (String, Leg)| {
        let queries = leg.n_queries.and_then(Whole::count);
        let mut shared = Run { dataset: leg.dataset.or(Some(name.clone())), ..of_file.clone() };
        require(&mut shared, "documents", leg.n_docs.and_then(Whole::count));
        require(&mut shared, "queries", queries);
        settings::add(&mut shared.config, "regime", &leg.regime.into());
        // Queries with no relevant document are counted but not scored, and how many is not saved.
        leg.results.into_iter().map(move |(arm, means)| {
            with_totals(
                labelled(&shared, format!("{name}/{arm}"), "arm", &arm),
                means,
                queries,
                None,
            )
        })
    };
    saved.legs.into_iter().flat_map(runs_of).collect()
}

fn per_query(saved: Hierarchical<IndexMap<String, Scores>>) -> Vec<Run> {
    let of_file = saved.shared();
    let runs_of = |(name, arms): (String, IndexMap<String, Scores>)| {
        let shared = Run { dataset: Some(name.clone()), ..of_file.clone() };
        arms.into_iter().map(move |(arm, scores)| {
            with_attempts(labelled(&shared, format!("{name}/{arm}"), "arm", &arm), scores)
        })
    };
    saved.legs.into_iter().flat_map(runs_of).filter(|run| !run.attempts.is_empty()).collect()
}

impl<L> Hierarchical<L> {
    /// What every run of the file has in common.
    fn shared(&self) -> Run {
        let mut run = Run { format: FORMAT, date: date::of(&self.generated), ..Run::default() };
        // Files from before the key was saved all used hybrid search.
        require(&mut run, "search_type", Some(self.search_type.as_deref().unwrap_or("hybrid")));
        run.config.extend(self.model.iter().map(|model| ("model".to_owned(), model.0.to_string())));
        run
    }
}

/// Saves a setting that must be equal for two runs to be compared.
fn require(run: &mut Run, key: &str, value: Option<impl ToString>) {
    if let Some(value) = value {
        run.config.insert(key.to_owned(), value.to_string());
        run.must_match.push(key.to_owned());
    }
}

/// One of a file's runs, with the setting that sets it apart.
fn labelled(shared: &Run, label: String, key: &str, value: &str) -> Run {
    let mut run = Run { name: label.clone(), label: Some(label), ..shared.clone() };
    run.config.shift_insert(0, key.to_owned(), value.to_owned());
    run
}

fn with_totals(run: Run, means: Means, questions: Option<usize>, scored: Option<usize>) -> Run {
    let mut metrics = MetricList::default();
    let total = |(name, mean): (String, Option<f64>)| {
        let mean = mean.filter(|mean| mean.is_finite())?;
        Some(Total { key: metrics.key(&name, MetricKind::Quality), mean, scored })
    };
    let means = means.into_iter().filter_map(total).collect();
    Run { totals: Some(Totals { questions, means }), metrics: metrics.into_metrics(), ..run }
}

fn with_attempts(run: Run, scores: Scores) -> Run {
    let mut metrics = MetricList::default();
    let mut attempts: IndexMap<Text, Attempt> = IndexMap::new();
    for (name, by_query) in scores {
        for (id, number) in by_query {
            let attempt = attempts.entry(id).or_insert_with_key(|id| Attempt {
                question: Question { id: Some(id.clone()), ..Question::default() },
                ..Attempt::default()
            });
            attempt.scores.push(metrics.quality(&name, number.map_or(Value::Unscored, Value::of)));
        }
    }
    Run { attempts: attempts.into_values().collect(), metrics: metrics.into_metrics(), ..run }
}
