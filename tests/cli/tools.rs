//! Files as promptfoo, Inspect and DeepEval save them.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::project::{Project, assert_near, has, lacks, run_in};

#[track_caller]
pub fn assert_mean(run: &Value, metric: &str, mean: f64, n: usize) {
    assert_eq!(run["metrics"][metric]["n"], n, "{metric} in {run:#}");
    assert_near(&run["metrics"][metric]["mean"], mean);
}

#[track_caller]
pub fn comparison<'a>(summary: &'a Value, metric: &str) -> &'a Value {
    let mut comparisons = summary["comparisons"].as_array().unwrap().iter();
    comparisons.find(|own| own["metric"] == metric).unwrap_or_else(|| panic!("{summary:#}"))
}

pub fn warnings(summary: &Value) -> String {
    let warnings = summary["warnings"].as_array().unwrap().iter();
    warnings.map(|warning| warning["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

/// The words of every page.
pub fn site_text(project: &Project) -> String {
    project.run(&["render"]).exits(0);
    let pages = project.site().into_keys().filter(|name| name.ends_with(".html"));
    pages.map(|page| project.text(&page)).collect()
}

fn graded(test: usize, score: f64) -> Value {
    let pass = score >= 0.8;
    let reason = format!("Faithfulness {score:.2} is {} 0.8", if pass { ">=" } else { "<" });
    checked(test, score, &reason)
}

fn checked(test: usize, score: f64, reason: &str) -> Value {
    let pass = score >= 0.8;
    let assertion = json!({"type": "context-faithfulness", "metric": "faithfulness"});
    let check = json!({
        "assertion": assertion, "pass": pass, "score": score, "reason": reason,
        "metadata": {"context": [format!("Shelf {test} holds atlases.")]},
    });
    json!({
        "promptIdx": 0, "testIdx": test, "prompt": {"label": "Say: {{query}}"},
        "provider": {"id": "app", "label": "library"},
        "vars": {"query": format!("What is on shelf {test}?")},
        "testCase": {"options": {"provider": "judge-1"}},
        "response": {"output": "Atlases."}, "latencyMs": 100 * (test + 1), "cost": 0.5,
        "gradingResult": {"reason": reason, "componentResults": [check]},
        "namedScores": {"faithfulness": score}, "score": score, "success": pass,
        "error": (!pass).then_some(reason), "failureReason": u8::from(!pass),
    })
}

fn errored(test: usize) -> Value {
    let mut row = graded(test, 0.0);
    row["error"] = json!("Error: timed out\n    at callApi (/home/ann/app.js:4:2)");
    (row["failureReason"], row["gradingResult"]) = (json!(2), Value::Null);
    (row["namedScores"], row["response"]) = (json!({}), Value::Null);
    row
}

fn promptfoo(rows: Vec<Value>) -> Value {
    json!({"results": {"version": 3, "prompts": [], "results": rows}})
}

#[test]
fn a_promptfoo_judge_failure_stays_in_the_mean_and_out_of_the_comparison() {
    let before = vec![graded(0, 1.0), graded(1, 0.5), checked(2, 0.0, "no reply"), graded(3, 0.0)];
    let after = vec![graded(0, 1.0), graded(1, 0.0), graded(2, 1.0), errored(3)];
    let project = Project::new()
        .json("runs/before.json", promptfoo(before))
        .json("runs/after.json", promptfoo(after));
    let summary = project.summary(&[]);
    assert_mean(run_in(&summary, "before"), "faithfulness", 0.375, 4);
    assert_mean(run_in(&summary, "after"), "faithfulness", 2.0 / 3.0, 3);
    assert_mean(run_in(&summary, "after"), "latency_ms", 200.0, 3);
    assert_eq!(run_in(&summary, "before")["errors"], 0);
    assert_eq!(run_in(&summary, "after")["errors"], 1);
    assert_eq!(comparison(&summary, "faithfulness")["n"], 2);
    assert_near(&comparison(&summary, "faithfulness")["delta"], -0.25);
    has(
        &warnings(&summary),
        "1 answer could not be judged, yet got a 0 that went into faithfulness",
    );
    let text = site_text(&project);
    has(&text, "Shelf 1 holds atlases.");
    has(&text, "Error: timed out");
    lacks(&text, "callApi");
}

#[test]
fn a_promptfoo_score_that_took_in_a_judge_failure_stays_in_the_mean_too() {
    let mut mixed = checked(1, 0.0, "no reply");
    let passed = json!({"assertion": {"type": "contains"}, "pass": true, "score": 1});
    mixed["gradingResult"]["componentResults"].as_array_mut().unwrap().push(passed);
    mixed["score"] = json!(0.5);
    let summary = Project::new()
        .json("runs/before.json", promptfoo(vec![graded(0, 1.0), mixed]))
        .json("runs/after.json", promptfoo(vec![graded(0, 1.0), graded(1, 1.0)]))
        .summary(&[]);
    assert_mean(run_in(&summary, "before"), "score", 0.75, 2);
    assert_eq!(comparison(&summary, "score")["n"], 1);
    assert_eq!(comparison(&summary, "score")["verdict"], "identical");
}

#[test]
fn a_promptfoo_failure_reason_is_read_with_a_point_or_in_quotes() {
    for reason in [json!(2.0), json!("2")] {
        let mut crashed = graded(1, 0.0);
        crashed["failureReason"] = reason;
        let rows = vec![graded(0, 1.0), crashed];
        let summary = Project::new().json("runs/a.json", promptfoo(rows)).summary(&[]);
        assert_eq!(run_in(&summary, "a")["errors"], 1);
        assert_mean(run_in(&summary, "a"), "faithfulness", 1.0, 1);
    }
}

#[test]
fn promptfoo_lines_and_tables_give_what_its_json_gives() {
    let lines = [errored(2), graded(1, 0.5), graded(0, 1.0)].map(|row| format!("{row}\n")).concat();
    let table = "query,[library] Say: {{query}},Status,Score,Named Scores,Grader Reason,Comment\n\
        What is on shelf 0?,'- Atlases,PASS,1.00,\"{\"\"faithfulness\"\":1}\",All assertions passed,\n\
        What is on shelf 1?,Maps,FAIL,0.50,\"{\"\"faithfulness\"\":0.5}\",Faithfulness 0.50 is < 0.8,\n\
        What is on shelf 2?,,ERROR,0.00,,,\n";
    let early_table = "query,Say: {{query}}\n\
        What is on shelf 0?,\"[PASS] (1.00, faithfulness: 1.00)\n\nAtlases\n\nPass Reason: Fine\"\n\
        What is on shelf 1?,\"[FAIL] (0.50, faithfulness: 0.50)\n\nMaps\n\nFail Reason: Low\"\n\
        What is on shelf 2?,[ERROR] (0.00)\n";
    let project = Project::new()
        .file("runs/lines.jsonl", lines)
        .file("runs/table.csv", table)
        .file("runs/early.csv", early_table);
    let summary = project.summary(&[]);
    for name in ["lines", "table", "early"] {
        let run = run_in(&summary, name);
        assert_eq!((&run["format"], &run["errors"]), (&json!("promptfoo"), &json!(1)));
        assert_mean(run, "faithfulness", 0.75, 2);
        assert_mean(run, "success", 0.5, 2);
    }
    lacks(&site_text(&project), "'- Atlases");
}

#[test]
fn each_promptfoo_provider_is_a_run_and_vars_tell_tests_apart() {
    let row = |provider: usize, language: &str, score: f64| {
        let mut row = graded(0, score);
        (row["promptIdx"], row["provider"]["label"]) =
            (json!(provider), json!(["old", "new"][provider]));
        row["vars"]["language"] = json!(language);
        row
    };
    let rows = vec![
        row(1, "Welsh", 1.0),
        row(0, "Irish", 0.0),
        row(0, "Welsh", 0.5),
        row(1, "Irish", 1.0),
    ];
    let summary = Project::new().json("runs/output.json", promptfoo(rows)).summary(&[]);
    assert_mean(run_in(&summary, "old"), "faithfulness", 0.25, 2);
    assert_eq!(comparison(&summary, "faithfulness")["n"], 2);
    assert_near(&comparison(&summary, "faithfulness")["delta"], 0.75);
}

#[test]
fn promptfoo_version_2_is_parted_by_prompt() {
    let row = |prompt: &str, topic: &str, success: bool| {
        json!({
            "prompt": {"display": prompt}, "vars": {"topic": topic}, "response": {"output": "Text"},
            "success": success, "score": u8::from(success), "error": (!success).then_some("Too long"),
        })
    };
    let rows = [row("B {{topic}}", "owls", false), row("A {{topic}}", "owls", true)];
    let head = json!({"prompts": [{"display": "A {{topic}}"}, {"display": "B {{topic}}"}]});
    let output = json!({"results": {"version": 2, "results": rows, "table": {"head": head}}});
    let summary = Project::new().json("runs/output.json", output).summary(&[]);
    assert_mean(run_in(&summary, "prompt-1"), "success", 1.0, 1);
    assert_mean(run_in(&summary, "prompt-2"), "success", 0.0, 1);
}

#[test]
fn a_summary_that_the_rows_do_not_bear_out_is_reported() {
    let mut output = promptfoo(vec![graded(0, 1.0), graded(1, 0.5)]);
    let metrics =
        json!({"namedScores": {"faithfulness": 1.8}, "namedScoresCount": {"faithfulness": 2}});
    output["results"]["prompts"] = json!([{"metrics": metrics}]);
    let summary = Project::new().json("runs/a.json", output).summary(&[]);
    assert_mean(run_in(&summary, "a"), "faithfulness", 0.75, 2);
    has(&warnings(&summary), "gives 0.900 for faithfulness, but its rows average 0.750");
}

fn inspect_header() -> Value {
    let accuracy = json!({"name": "match", "metrics": {"accuracy": {"value": 0.625}}});
    json!({
        "version": 2, "status": "success", "plan": {"steps": []}, "results": {"scores": [accuracy]},
        "eval": {"task": "shelves", "task_id": "X7", "model": "lab/small", "config": {"epochs": 2}},
    })
}

fn inspect_samples() -> Vec<Value> {
    let sample = |id: usize, epoch: usize, letter: &str| {
        let parts = json!([{"type": "reasoning", "reasoning": "Hmm"}, {"type": "text", "text": "attachment://1"}]);
        json!({
            "id": id, "epoch": epoch, "target": ["Atlases"], "total_time": 1.5,
            "input": [{"role": "system", "content": "Be brief"}, {"role": "user", "content": format!("Shelf {id}?")}],
            "output": {"choices": [{"message": {"content": parts}}]},
            "attachments": {"1": "It holds atlases."},
            "scores": {"match": {"value": letter}, "search": {"value": {"hit": id == 1}}},
        })
    };
    let mut failed = sample(1, 2, "I");
    failed["scores"] = json!({});
    failed["error"] = json!({"message": "Timeout()", "traceback": "File \"solver.py\", line 3"});
    vec![sample(2, 1, "P"), sample(1, 1, "C"), failed, sample(2, 2, "I")]
}

fn inspect_archive(method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let name = |sample: &Value| format!("samples/{}_epoch_{}.json", sample["id"], sample["epoch"]);
    let samples = inspect_samples().into_iter().map(|sample| (name(&sample), sample));
    for (name, content) in samples.chain([("header.json".to_owned(), inspect_header())]) {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(content.to_string().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn inspect_epochs_are_averaged_by_sample_in_every_container() {
    let mut log = inspect_header();
    log["samples"] = json!(inspect_samples());
    let project = Project::new()
        .json("runs/2026-01-05T10-00-00_shelves_X7.json", log)
        .file("runs/deflate.eval", inspect_archive(CompressionMethod::Deflated))
        .file("runs/zstd.eval", inspect_archive(CompressionMethod::Zstd));
    let summary = project.summary(&[]);
    for name in ["shelves-small", "deflate", "zstd"] {
        assert_mean(run_in(&summary, name), "match", 0.625, 2);
        assert_mean(run_in(&summary, name), "hit", 0.5, 2);
        assert_mean(run_in(&summary, name), "latency_ms", 1500.0, 2);
    }
    lacks(&warnings(&summary), "summary");
    let text = site_text(&project);
    has(&text, "It holds atlases.");
    for unwanted in ["Be brief", "Hmm", "solver.py"] {
        lacks(&text, unwanted);
    }
}

#[test]
fn an_inspect_log_without_samples_gives_its_totals() {
    let summary = Project::new().json("runs/a.json", inspect_header()).summary(&[]);
    assert_near(&run_in(&summary, "a")["metrics"]["match"]["mean"], 0.625);
}

#[test]
fn a_damaged_or_boundless_inspect_archive_is_refused() {
    let whole = inspect_archive(CompressionMethod::Deflated);
    let project = Project::new().file("runs/a.eval", &whole[..whole.len() / 2]);
    project.run(&["compare"]).exits(2).says("a.eval").says("damaged or cut off");

    let mut boundless = whole.clone();
    for entry in memchr::memmem::find_iter(&whole, b"PK\x01\x02") {
        boundless[entry + 24..entry + 28].copy_from_slice(&1_000_000_000_u32.to_le_bytes());
    }
    project.write("runs/a.eval", boundless);
    project.run(&["compare"]).exits(2).says("unpacks to more than 4 GB");
}

fn deepeval(judge: &str) -> Value {
    let log = "Truths (limit=None):\n[] \n \nClaims:\n[\n    \"The \"Red\" room is free.\"\n] \n \n\
        Verdicts:\n[{\"verdict\": \"borderline\", \"reason\": \"Nothing says so.\"}]";
    let case = |i: usize, faithfulness: Value, hallucination: f64| {
        let hallucination = json!({
            "name": "Hallucination", "score": hallucination, "threshold": 0.5,
            "success": hallucination > 0.5, "evaluationModel": judge,
        });
        json!({
            "name": format!("test_shelves[case{i}]"), "input": format!("What is on shelf {i}?"),
            "actualOutput": "Atlases.", "retrievalContext": ["Rooms cost a pound."],
            "context": ["Not retrieved."], "completionTime": 0.25,
            "metricsData": [faithfulness, hallucination],
        })
    };
    let scored = json!({"name": "Faithfulness", "score": 1.0, "success": true, "verboseLogs": log});
    let failed = json!({"name": "Faithfulness", "success": false, "error": "judge is down"});
    json!({"testCases": [case(0, scored, 1.0), case(1, failed, 0.0)], "metricsScores": []})
}

#[test]
fn deepeval_claims_are_recovered_from_its_hidden_file() {
    let wrapped = json!({"testRunData": deepeval("judge-1")});
    let project = Project::new().json("runs/.deepeval/.latest_test_run.json", wrapped);
    let summary = project.summary(&[]);
    assert_mean(&summary["runs"][0], "faithfulness", 1.0, 1);
    assert_mean(&summary["runs"][0], "latency_ms", 250.0, 2);
    has(&warnings(&summary), "full faithfulness to 1 answer with claims that no context supports");
    let text = site_text(&project);
    for wanted in ["The \"Red\" room is free.", "Nothing says so.", "judge is down"] {
        has(&text, wanted);
    }
    lacks(&text, "Not retrieved.");
}

#[test]
fn deepevals_thresholds_say_which_way_is_good() {
    let mut after = deepeval("judge-1");
    after["testCases"][1]["metricsData"][1] = after["testCases"][0]["metricsData"][1].clone();
    let project =
        Project::new().json("runs/before.json", deepeval("judge-1")).json("runs/after.json", after);
    let summary = project.summary(&[]);
    assert_near(&comparison(&summary, "hallucination")["delta"], 0.5);
    assert_eq!(comparison(&summary, "hallucination")["wins"], 1);
}

#[test]
fn another_judge_or_another_tool_gets_no_verdict() {
    let project = Project::new()
        .json("runs/before.json", deepeval("judge-1"))
        .json("runs/after.json", deepeval("judge-2"));
    assert_eq!(comparison(&project.summary(&[]), "faithfulness")["verdict"], "incomparable");
    let project = project.json("runs/after.json", promptfoo(vec![graded(0, 0.5), graded(1, 1.0)]));
    assert_eq!(comparison(&project.summary(&[]), "faithfulness")["verdict"], "incomparable");
}

#[test]
fn whole_numbers_may_have_a_point_as_after_a_pass_through_pandas() {
    let mut inspect = inspect_header();
    inspect["samples"] = json!(inspect_samples());
    let mut deepeval = deepeval("judge");
    deepeval["testCases"][0]["order"] = json!(0);
    let whole = regex::Regex::new(r#""(epoch|order|promptIdx|testIdx)":\d+"#).unwrap();
    for saved in [promptfoo(vec![graded(0, 1.0), graded(1, 0.5)]), inspect, deepeval] {
        let summary = |text: &str| Project::new().file("runs/a.json", text).summary(&[]);
        let text = saved.to_string();
        assert!(whole.is_match(&text));
        assert_eq!(summary(&whole.replace_all(&text, "$0.0")), summary(&text));
    }
}
