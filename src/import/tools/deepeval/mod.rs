//! DeepEval's test runs.

mod log;

use serde::Deserialize;

use super::{METADATA_ROLES, Usage, set_judge};
use crate::config::Config;
use crate::import::home_made::aliases::Role;
use crate::import::home_made::audit::{self, Stated};
use crate::import::home_made::cell::Cell;
use crate::import::home_made::failure;
use crate::import::home_made::fields::{self, Fields};
use crate::import::{InputFile, MetricList, json, settings};
use crate::model::{Attempt, Direction, Evidence, Problem, Run, Score, Text, Value};
use crate::text::words::counted;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wrapped {
    test_run_data: TestRun,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TestRun {
    identifier: Cell,
    hyperparameters: serde_json::Value,
    test_cases: Vec<Case>,
    conversational_test_cases: Option<Vec<Case>>,
    metrics_scores: Option<Vec<Summary>>,
    run_duration: Cell,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Case {
    name: Cell,
    #[serde(deserialize_with = "json::count")]
    order: Option<usize>,
    input: Cell,
    turns: Cell,
    actual_output: Cell,
    #[serde(alias = "expectedOutcome")]
    expected_output: Cell,
    retrieval_context: Cell,
    tags: Cell,
    #[serde(alias = "additionalMetadata")]
    metadata: Cell,
    success: Option<bool>,
    #[serde(alias = "metricsMetadata")]
    metrics_data: Option<Vec<Measured>>,
    completion_time: Cell,
    token_cost: Cell,
    evaluation_cost: Cell,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measured {
    #[serde(alias = "metric")]
    name: String,
    #[serde(default)]
    score: Cell,
    #[serde(default)]
    threshold: Cell,
    success: Option<bool>,
    reason: Option<Text>,
    error: Option<String>,
    evaluation_model: Option<Text>,
    verbose_logs: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Summary {
    metric: String,
    scores: Cell,
}

pub fn read(file: &InputFile, config: &Config) -> Result<Option<Vec<Run>>, Problem> {
    let is_run = |value: &serde_json::Value| {
        let case = &value["testCases"][0];
        let has_scores =
            ["metricsData", "metricsMetadata"].iter().any(|key| case.get(key).is_some());
        value["testCases"].is_array() && (has_scores || value.get("metricsScores").is_some())
    };
    let mut saved: TestRun = match file.sketch() {
        sketch if is_run(sketch) => file.json()?,
        sketch if is_run(&sketch["testRunData"]) => file.json::<Wrapped>()?.test_run_data,
        _ => return Ok(None),
    };
    let mut cases = saved.test_cases;
    cases.extend(saved.conversational_test_cases.take().unwrap_or_default());
    cases.sort_by_key(|case| case.order);

    let rows: Vec<Fields> = cases.iter().map(|case| case.fields(config)).collect();
    let mut attempts = fields::attempts(&rows, config);
    let mut metrics = MetricList::default();
    for (attempt, case) in attempts.iter_mut().zip(&cases) {
        case.add_scores(attempt, &mut metrics);
    }
    // DeepEval leaves out a list of contexts that is empty.
    let ranked = attempts.iter().any(|attempt| attempt.ranked);
    attempts.iter_mut().for_each(|attempt| attempt.ranked = ranked);

    let mut run = Run {
        name: saved.identifier.text().unwrap_or_default().to_string(),
        format: "deepeval",
        config: settings::flatten(&saved.hyperparameters),
        seconds: saved.run_duration.number(),
        metrics: metrics.into_metrics(),
        attempts,

        ..Run::default()
    };
    let measured = || cases.iter().flat_map(Case::measured);
    set_judge(&mut run, measured().filter_map(|measured| measured.evaluation_model.clone()));
    warn_of_unsupported_claims(file, &run);
    let stated: Vec<Stated> =
        saved.metrics_scores.iter().flatten().filter_map(Summary::stated).collect();
    audit::check(file, &run, &stated);
    Ok(Some(vec![run]))
}

impl Case {
    fn measured(&self) -> &[Measured] {
        self.metrics_data.as_deref().unwrap_or_default()
    }

    fn fields(&self, config: &Config) -> Fields<'_> {
        let is_reply = |turn: &&Cell| turn.get("role").as_str() == Some("assistant");
        let reply = self.turns.items().iter().rfind(is_reply).unwrap_or(&self.actual_output);
        let fields = Fields::among(&[&self.metadata], &METADATA_ROLES, config)
            .with(Role::Question, &self.turns)
            .with(Role::Question, &self.input)
            .with(Role::Answer, reply)
            .with(Role::Reference, &self.expected_output)
            .with(Role::Contexts, &self.retrieval_context)
            .or(Role::Group, &self.tags);
        // A case without a name is given its position, or that of its pytest parameters.
        let name = self.name.as_str().unwrap_or_default();
        let is_positional =
            name.contains("test_case_") || (name.starts_with("test") && name.ends_with(']'));
        if is_positional { fields } else { fields.with(Role::Id, &self.name) }
    }

    fn add_scores(&self, attempt: &mut Attempt, metrics: &mut MetricList) {
        attempt.scores = self.measured().iter().map(|measured| measured.score(metrics)).collect();
        if let Some(success) = self.success {
            let mut failed =
                self.measured().iter().filter(|own| own.success == Some(false)).peekable();
            let only_judge_failed = failed.peek().is_some()
                && failed.all(|measured| measured.error.is_some())
                && attempt.answer.is_some();
            let value = match success {
                false if only_judge_failed => Value::Tainted(0.0),
                _ => Value::Scored(success.into()),
            };
            attempt.scores.push(metrics.quality("success", value));
        }
        let usage = Usage {
            milliseconds: self.completion_time.number().map(|seconds| seconds * 1e3),
            cost: self.token_cost.number(),
            judge_cost: self.evaluation_cost.number(),
            ..Usage::default()
        };
        attempt.scores.extend(usage.scores(metrics));
    }
}

impl Measured {
    fn score(&self, metrics: &mut MetricList) -> Score {
        let value = match (self.score.number(), &self.error) {
            (Some(0.0), Some(_)) => Value::Tainted(0.0),
            (Some(number), _) => Value::Scored(number),
            (None, Some(_)) => Value::Failed,
            (None, None) => Value::Unscored,
        };
        let score = metrics.quality(&self.name, value);
        // Hallucination has changed direction between versions, and the file names no version.
        if let (Some(number), Some(threshold), Some(success)) =
            (value.scored(), self.threshold.number(), self.success)
            && number != threshold
        {
            let higher = (number > threshold) == success;
            metrics.set_direction(
                &score.key,
                if higher { Direction::Higher } else { Direction::Lower },
            );
        }
        let evidence = Evidence {
            reason: self.error.as_deref().map(failure::brief).or_else(|| self.reason.clone()),
            passed: self.success.filter(|_| value.scored().is_some()),
            ..log::evidence(&score.key, self.verbose_logs.as_deref().unwrap_or_default())
        };
        score.with(evidence)
    }
}

impl Summary {
    fn stated(&self) -> Option<Stated> {
        let scores: Vec<f64> = self.scores.items().iter().filter_map(Cell::number).collect();
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        mean.is_finite().then(|| Stated::exactly(&self.metric, mean))
    }
}

/// DeepEval counts a claim against an answer only if a context contradicts it.
fn warn_of_unsupported_claims(file: &InputFile, run: &Run) {
    let is_flattered = |score: &Score| {
        let mut claims = score.evidence.iter().flat_map(|evidence| &evidence.claims);
        score.value == Value::Scored(1.0) && claims.any(|claim| claim.backed == Some(false))
    };
    let count =
        run.attempts.iter().filter(|attempt| attempt.scores.iter().any(is_flattered)).count();
    if count > 0 {
        file.warn(format!(
            "DeepEval gave full faithfulness to {} with claims that no context supports. Set penalize_ambiguous_claims=True to count those claims.",
            counted(count, "answer")
        ));
    }
}
