//! Finding files, native runs, and bad input.

use std::io::Write;

use serde_json::{Value, json};

use crate::project::{Project, assert_near, has, lacks, run_in};

const SMALLEST: &str = r#"{"results": [{"question": "Who?", "metrics": {"correct": 1}}]}"#;

pub fn gzipped(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

pub fn names(summary: &Value) -> Vec<&str> {
    let runs = summary["runs"].as_array().unwrap();
    let mut names: Vec<&str> = runs.iter().map(|run| run["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[track_caller]
pub fn assert_mean(summary: &Value, run: &str, metric: &str, mean: f64, scored: usize) {
    let saved = &run_in(summary, run)["metrics"][metric];
    assert_near(&saved["mean"], mean);
    assert_eq!(saved["n"], scored, "{run} {metric}");
}

fn named(name: &str) -> String {
    SMALLEST.replacen('{', &format!("{{\"name\": \"{name}\", "), 1)
}

#[test]
fn a_metric_may_be_a_number_a_boolean_null_or_an_object() {
    let values = json!([0.5, true, false, null, {"score": 1}, {"pass": true}, {"score": null}, {"error": "timeout"}]);
    let result =
        |(i, value)| json!({"id": i, "question": format!("Q{i}"), "metrics": {"myScore": value}});
    let results: Vec<Value> = values.as_array().unwrap().iter().enumerate().map(result).collect();
    let summary = Project::new().json("runs/a.json", json!({"results": results})).summary(&[]);
    assert_mean(&summary, "a", "my_score", 3.5 / 5.0, 5);
    assert_eq!(run_in(&summary, "a")["format"], "native");
}

#[test]
fn results_with_one_id_are_attempts_at_one_question() {
    let result =
        |id, score| json!({"id": id, "question": format!("Q{id}"), "metrics": {"correct": score}});
    let results = [result(1, 1), result(1, 0), result(2, 1), result(2, 1)];
    let summary = Project::new().json("runs/a.json", json!({"results": results})).summary(&[]);
    assert_mean(&summary, "a", "correct", 0.75, 2);
}

#[test]
fn graded_sources_and_saved_ranks_give_ranking_metrics() {
    let retrieved = json!([{"rank": 2.0, "source": "good"}, {"rank": 1, "source": "fair"}]);
    let result = json!({"question": "Q", "expected": {"good": 3, "fair": 1, "bad": 0}, "retrieved": retrieved});
    let summary = Project::new().json("runs/a.json", json!({"results": [result]})).summary(&[]);
    let discount = 3f64.log2();
    assert_mean(&summary, "a", "ndcg@10", (1.0 + 3.0 / discount) / (3.0 + 1.0 / discount), 1);
}

#[test]
fn the_config_gives_numbers_to_verdicts_in_words() {
    let result = |verdict| json!({"question": verdict, "metrics": {"grade": {"verdict": verdict}}});
    let project = Project::new()
        .json("runs/a.json", json!({"results": [result("Good"), result("partial"), result("odd")]}))
        .file("runs/report.toml", "[metric.grade]\nvalues = { good = 1, partial = 0.5 }");
    assert_mean(&project.summary(&[]), "a", "grade", 0.75, 2);
    lacks(&project.run(&["compare"]).stderr, "skipped");
}

#[test]
fn a_bom_utf_16_gzip_and_bare_nan_just_work() {
    let text = r#"{"results": [{"question": "Ÿ \ud83d?", "answerMs": NaN, "metrics": {"a": 0.25, "b": NaN, "c": {"score": -Infinity}}}]}"#;
    let utf_16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let summary = Project::new()
        .file("runs/bom.json", format!("\u{feff}{text}"))
        .file("runs/wide.json", utf_16)
        .file("runs/packed.json.gz", gzipped(text))
        .file("runs/plain.dat", text)
        .summary(&[]);
    for name in ["bom", "wide", "packed", "plain"] {
        assert_mean(&summary, name, "a", 0.25, 1);
        assert_eq!(run_in(&summary, name)["metrics"]["b"]["mean"], Value::Null);
    }
}

#[test]
fn text_that_is_not_unicode_is_called_so() {
    let latin_1 = b"{\"results\": [\n{\"question\": \"caf\xe9\", \"metrics\": {\"a\": 1}}]}";
    let outcome = Project::new().file("runs/a.json", latin_1).run(&["compare"]);
    outcome.exits(0).says("is not Unicode text").says("line 2");
}

#[test]
fn every_broken_file_is_reported_at_once_and_the_last_site_stays() {
    let project = Project::new().file("runs/good.json", SMALLEST).rendered();
    let site = project.site();
    project.write("runs/comma.json", "{\"results\": [\n{\"question\": \"Q\",}]}");
    project.write("runs/cut.json", "{\"results\": [\n\n{\"question\": \"Q");
    project.write("runs/empty.json", " \n");
    project.write("runs/deep.json", "[".repeat(100_000));
    project.write("runs/torn.json.gz", &gzipped(SMALLEST)[..30]);
    project.write(
        "runs/type.json",
        "{\"results\": [{\"question\": \"Q\",\n\"metrics\": {\"a\": {\"score\": \"high\"}}}]}",
    );
    (project.run(&["render"]).exits(2))
        .says("comma.json: line 2, column 18, results[0]: not valid JSON: trailing comma")
        .says("cut.json: line 3")
        .says("the JSON is cut off")
        .says("empty.json: line 1: the file is empty")
        .says("nested more than 128 deep")
        .says("torn.json.gz: cannot be read")
        .says("type.json: line 2")
        .says("results[0].metrics.a.score: expected a number, but found string \"high\"")
        .says("report schema run");
    assert_eq!(project.site(), site);

    project.run(&["render", "--keep-going"]).exits(0).says("left out").prints("1 run");
}

#[test]
fn a_native_run_with_a_wrong_type_names_the_field() {
    for (run, field) in [
        (json!({"name": "a", "results": "none"}), "results: expected a list"),
        (json!({"results": {"question": "Q"}}), "results: expected a list"),
        (json!({"results": []}), "results: the run has no results"),
        (json!({"seconds": "long", "results": [{"question": "Q"}]}), "seconds: expected a number"),
        (json!({"results": [{"question": ["Q"]}]}), "results[0].question: expected a string"),
        (
            json!({"results": [{"question": "Q"}, {"id": 2}]}),
            "results[1]: missing field `question`",
        ),
        (
            json!({"results": [{"question": "Q", "retrieved": 5}]}),
            "results[0].retrieved: expected a list",
        ),
        (
            json!({"results": [{"question": "Q", "metrics": {"a": "x"}}]}),
            "metrics.a: expected a number",
        ),
        (json!({"results": [{"question": "Q", "metrics": {"aB": 1, "a_b": 0}}]}), "two names"),
    ] {
        Project::new().json("runs/a.json", run).run(&["compare"]).exits(2).says(field);
    }
}

#[test]
fn a_native_score_may_be_quoted_or_true() {
    let metrics = json!({"a": "0.25", "b": {"score": true}, "c": {"score": " 0.5"}});
    let run = json!({"results": [{"question": "Q", "answerMs": "12", "metrics": metrics}]});
    let summary = Project::new().json("runs/a.json", run).summary(&[]);
    for (key, mean) in [("a", 0.25), ("b", 1.0), ("c", 0.5), ("answer_ms", 12.0)] {
        assert_eq!(summary["runs"][0]["metrics"][key]["mean"], mean);
    }
}

#[test]
fn a_fault_in_a_whole_list_or_object_has_the_right_line() {
    for (result, place) in [
        ("{\"question\": \"Q\", \"error\": {}}", "line 3, column 28, results[1].error"),
        ("{\"question\": \"Q\", \"metrics\": [1]}", "line 3, column 30, results[1].metrics"),
        ("{\"id\": 2}", "line 3, column 9, results[1]"),
    ] {
        let text = format!("{{\"results\": [\n{{\"question\": \"Q\"}},\n{result}\n]}}");
        Project::new().file("runs/a.json", text).run(&["compare"]).exits(2).says(place);
    }
}

#[test]
fn unknown_keys_of_a_native_run_are_listed() {
    let result = json!({"question": "Q", "shouldRefuse": false, "bleu": 0.4, "metrics": {"a": {"score": 1, "why": ""}}});
    let project = Project::new().json("runs/a.json", json!({"commit": "abc", "results": [result]}));
    project.run(&["compare"]).exits(0).says("commit, results[].bleu, results[].metrics.a.why");
}

#[test]
fn results_with_columns_of_their_own_keep_them() {
    let result = json!({"question": "Q", "ground_truth": "A", "faithfulness": 0.5});
    let summary = Project::new().json("runs/a.json", json!({"results": [result]})).summary(&[]);
    assert_mean(&summary, "a", "faithfulness", 0.5, 1);
}

#[test]
fn a_useless_file_is_skipped_in_a_folder_and_an_error_when_named() {
    let project =
        Project::new().file("runs/a.json", SMALLEST).file("runs/other.json", "{\"a\": \"b\"}");
    project.run(&["compare"]).exits(0).says("skipped other.json");
    project.run(&["compare", "runs", "runs/other.json"]).exits(2).says("other.json");
}

#[test]
fn finding_no_runs_says_where_it_looked() {
    Project::new().run(&["render"]).exits(2).says("no runs found in runs").says("report init");
    let project = Project::new().file("evals/logo.png", b"\x89PNG\0\0");
    project.run(&["render", "evals"]).exits(2).says("no runs found in evals").says("logo.png");
}

#[test]
fn hidden_vendored_and_excluded_files_are_left_unread() {
    let unread =
        [".git/a.json", ".b.json", "node_modules/c.json", "drafts/x/d.json", "x/e.tmp.json"];
    let project = unread
        .iter()
        .fold(Project::new(), |project, name| project.file(&format!("runs/{name}"), "{"));
    let project =
        project.file("runs/x/a.json", SMALLEST).file("runs/.deepeval/.latest_run.json", SMALLEST);
    let summary = project.summary(&["--exclude", "drafts", "--exclude", "*.tmp.json"]);
    assert_eq!(names(&summary), ["a", "latest_run"]);
    assert_eq!(run_in(&summary, "a")["file"], "x/a.json");
    project.run(&["compare", "--exclude", "[a"]).exits(2).says("cannot exclude");
}

#[test]
fn a_site_inside_the_input_is_not_read_back() {
    let project = Project::new().file("output/runs/a.json", SMALLEST);
    for path in ["output/runs", "output/runs", "."] {
        lacks(&project.run(&["render", path]).exits(0).stderr, "skipped");
    }
}

#[cfg(unix)]
#[test]
fn links_and_overlapping_paths_give_each_file_once() {
    let project = Project::new().file("runs/a.json", SMALLEST);
    for (target, link) in [(".", "loop"), ("a.json", "b.json"), ("self", "self")] {
        std::os::unix::fs::symlink(target, project.path(&format!("runs/{link}"))).unwrap();
    }
    assert_eq!(names(&project.summary(&["runs", "runs/a.json", "./runs"])), ["a"]);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let project = Project::new().file("runs/huge.json", format!("[{}", "1,".repeat(10_000)));
    let file = std::fs::File::options().write(true).open(project.path("runs/huge.json"));
    file.unwrap().set_len((1 << 30) + 1).unwrap();
    project.run(&["compare"]).exits(2).says("more than 1 GB");
}

#[test]
fn name_clashes_are_settled_by_folder_then_stem_then_extension() {
    let summary = Project::new()
        .file("runs/before/out/results.json", SMALLEST)
        .file("runs/after/out/results.json", SMALLEST)
        .file("runs/one.json", named("run"))
        .file("runs/two.json", named("run"))
        .file("runs/same.json", SMALLEST)
        .file("runs/same.txt", SMALLEST)
        .file("runs/both.json", format!("[{SMALLEST}, {SMALLEST}]"))
        .summary(&[]);
    assert_eq!(
        names(&summary),
        [
            "after/results",
            "before/results",
            "both",
            "both (2)",
            "one",
            "same.json",
            "same.txt",
            "two"
        ]
    );
}

#[test]
fn a_cut_off_last_line_is_a_warning_and_a_broken_middle_line_an_error() {
    let lines = [named("a"), named("b"), named("c")[..30].to_owned()];
    let project = Project::new().file("runs/all.jsonl", lines.join("\r\n"));
    has(&project.run(&["compare"]).exits(0).stderr, "line 3 is cut off");
    assert_eq!(names(&project.summary(&[])), ["a", "b"]);
    project.write("runs/all.jsonl", [&*lines[0], &lines[2], &lines[1]].join("\n"));
    project.run(&["compare"]).exits(2).says("all.jsonl: line 2");
}
