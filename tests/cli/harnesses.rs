//! The files of milvus-rag, trip2g, localvectordb and wikantik.

use serde_json::{Value, json};

use crate::input::{assert_mean, names};
use crate::project::{Project, assert_near, has, lacks, run_in};

const GOLDEN: &str = r#"# Two answerable questions and a negative.
{"q": "where is login?", "expect": ["auth.ts::login", "session.ts"], "mode": "any"}

{"q": "how is mail sent?", "expect": ["mail.ts", "forgotten.ts"]}
{"q": "soup recipe?", "expect": []}
"#;

fn milvus_run() -> Value {
    json!({
        "tag": "dense", "k": 8, "recall@k": 0.75, "mrr": 0.625, "by_kind": {}, "config": {"rerank": false},
        "misses": [{"q": "how is mail sent?", "top": ["app.ts::main", "mail.ts::send"]}],
        "results": [
            {"q": "where is login?", "kind": "prose", "recall": 1.0, "rr": 1.0, "ms": 30, "found": ["session.ts"], "weak": true},
            {"q": "how is mail sent?", "kind": "prose", "recall": 0.5, "rr": 0.25, "ms": 40, "found": ["mail.ts"], "weak": false},
            {"q": "soup recipe?", "kind": "prose", "recall": 1.0, "rr": 0.0, "ms": 50, "found": [], "weak": true, "abstained": true},
        ],
    })
}

fn whole_site(project: Project) -> String {
    project.rendered().site().values().map(|bytes| String::from_utf8_lossy(bytes)).collect()
}

#[test]
fn milvus_negatives_stay_out_of_recall() {
    let project = Project::new().json("runs/2026-09-01_1000_dense.json", milvus_run());
    let summary = project.summary(&[]);
    assert_mean(&summary, "dense", "recall@8", 0.75, 2);
    assert_mean(&summary, "dense", "mrr", 0.625, 2);
    assert_mean(&summary, "dense", "abstain_rate", 1.0, 1);
    assert_mean(&summary, "dense", "false_weak_rate", 0.5, 2);
    assert_mean(&summary, "dense", "latency_ms", 40.0, 3);
    lacks(&project.run(&["compare"]).stderr, "its summary");
}

#[test]
fn the_golden_file_that_fits_shows_what_was_missed() {
    let project = Project::new()
        .json("runs/a.json", milvus_run())
        .file("golden.api.jsonl", GOLDEN)
        .file("golden.other.jsonl", r#"{"q": "where is login?", "expect": ["elsewhere.ts"]}"#);
    let site = whole_site(project);
    has(&site, "forgotten.ts");
    lacks(&site, "elsewhere.ts");
}

#[test]
fn a_golden_entry_that_has_changed_since_the_run_is_not_used() {
    let golden = GOLDEN.replace("\"forgotten.ts\"", "\"forgotten.ts\", \"new.ts\"");
    let project = Project::new().json("runs/a.json", milvus_run()).file("runs/set.jsonl", golden);
    project.run(&["compare"]).exits(0).says("has changed 1 of its 3 questions");
    lacks(&whole_site(project), "new.ts");
}

#[test]
fn a_summary_that_disagrees_with_its_rows_is_pointed_out() {
    let mut run = milvus_run();
    run["recall@k"] = json!(0.9);
    let project = Project::new().json("runs/a.json", run);
    project.run(&["compare"]).says("gives recall@8 as 0.9000, but its rows give 0.7500");
    assert_mean(&project.summary(&[]), "dense", "recall@8", 0.75, 2);
}

fn trip2g_run(label: &str, query: &str) -> Value {
    let row = |query: &str, retrieved: Value, score: f64| {
        json!({"query": query, "direction": "en->ru", "expected_urls": ["/a"], "retrieved_urls": retrieved,
               "recall_at_k": score, "ndcg_at_k": score, "rr": score})
    };
    let queries =
        [row(query, json!(["/a", "/b"]), 1.0), row(&format!("{query}?"), Value::Null, 0.0)];
    json!({"label": label, "k": 5, "overall": {"mrr": 0.5}, "by_direction": {}, "queries": queries})
}

#[test]
fn trip2g_runs_on_other_questions_form_their_own_suite() {
    let golden = json!({"queries": [{"query": "tea", "expected_urls": ["/a"], "verified": true}]});
    let project = Project::new()
        .json("runs/a.json", trip2g_run("short", "tea"))
        .json("runs/b.json", trip2g_run("long", "stoics"))
        .json("runs/engine.json", json!({"system": "other", "results": {"q1": ["a.md"]}}))
        .json("golden.json", golden);
    let summary = project.summary(&["runs", "golden.json"]);
    assert_mean(&summary, "short", "ndcg@5", 0.5, 2);
    assert_near(&run_in(&summary, "long")["metrics"]["mrr"]["groups"]["en->ru"]["mean"], 0.5);
    assert_ne!(run_in(&summary, "short")["suite"], run_in(&summary, "long")["suite"]);
    project.run(&["compare"]).says("skipped engine.json: holds rankings by question id");
}

fn sweep(dataset: &str, day: u8, best: f64) -> Value {
    json!({
        "schema": 1, "generated": format!("2026-08-{day:02}T10:00:00+00:00"), "primary_metric": "ndcg@10",
        "dataset": {"name": dataset, "documents": 50, "queries": 30}, "default_config": null,
        "results": {"vector · best": {"ndcg@10": best}, "keyword · best": {"ndcg@10": 0.25}},
    })
}

#[test]
fn a_sweep_gives_a_run_for_each_label_and_no_interval() {
    let summary = Project::new().json("runs/a.json", sweep("scifact", 1, 0.5)).summary(&[]);
    assert_mean(&summary, "vector · best", "ndcg@10", 0.5, 30);
    assert_eq!(summary["comparisons"][0]["verdict"], "unclear");
    assert_eq!(summary["comparisons"][0]["interval"], Value::Null);
}

#[test]
fn sweeps_of_other_data_sets_are_never_compared() {
    let project = Project::new().json("runs/a.json", sweep("scifact", 1, 0.5));
    let summary = project.json("runs/b.json", sweep("nfcorpus", 2, 0.1)).summary(&[]);
    assert_eq!(run_in(&summary, "a/vector · best")["suite"], "scifact");
    assert_eq!(run_in(&summary, "b/vector · best")["suite"], "nfcorpus");
}

#[test]
fn a_hierarchical_baseline_gives_a_run_for_each_leg_and_arm() {
    let results = json!({"chunks": {"ndcg@10": 0.5}, "sections": {"ndcg@10": 0.25, "ndcg@10_sections": 0.125}});
    let leg = json!({"dataset": "qasper-dev", "n_docs": 5, "n_queries": 9, "results": results});
    let file = json!({"generated": "2026-08-07T22:57:29.638258+00:00", "legs": {"qasper": leg}});
    let summary = Project::new().json("runs/a.json", file).summary(&[]);
    assert_eq!(names(&summary), ["qasper/chunks", "qasper/sections"]);
    assert_near(&run_in(&summary, "qasper/sections")["metrics"]["ndcg@10_sections"]["mean"], 0.125);
}

#[test]
fn per_query_scores_pair_by_id_but_not_across_search_types() {
    let file = |search_type: &str, scores: Value| json!({"generated": "2026-08-06", "search_type": search_type, "legs": {"leg": {"chunks": {"ndcg@10": scores}}}});
    let project = Project::new()
        .json("runs/before.json", file("hybrid", json!({"q1": 0.5, "q2": 1})))
        .json("runs/after.json", file("hybrid", json!({"q2": 1, "q1": 1})));
    let comparison = &project.summary(&[])["comparisons"][0];
    assert_eq!((&comparison["wins"], &comparison["ties"]), (&json!(1), &json!(1)));
    let project = project.json("runs/after.json", file("vector", json!({"q2": 1, "q1": 1})));
    assert_eq!(project.summary(&[])["comparisons"][0]["verdict"], "incomparable");
}

/// Two arms, of which `strong` always scores 0.9.
fn arms(day: &str, weak: f64) -> Value {
    let arm = |score: f64| json!({"ndcg@1": {"q0": 1}, "ndcg@10": Value::from_iter((0..10).map(|i| (format!("q{i}"), score)))});
    json!({"generated": day, "legs": {"leg": {"strong": arm(0.9), "weak": arm(weak)}}})
}

fn two_days_of_arms() -> Project {
    Project::new()
        .json("runs/monday.json", arms("2026-08-03", 0.4))
        .json("runs/tuesday.json", arms("2026-08-04", 0.5))
}

/// "baseline > candidate: verdict" for each comparison on nDCG@10.
fn bouts(summary: &Value) -> Vec<String> {
    let all = summary["comparisons"].as_array().unwrap().iter();
    let line =
        |own: &Value| format!("{} > {}: {}", own["baseline"], own["candidate"], own["verdict"]);
    all.filter(|own| own["metric"] == "ndcg@10").map(|own| line(own).replace('"', "")).collect()
}

#[test]
fn files_with_the_same_arms_are_compared_arm_against_arm() {
    let project = two_days_of_arms().rendered();
    let summary = project.summary(&[]);
    assert_eq!(
        bouts(&summary),
        [
            "monday/leg/strong > tuesday/leg/strong: identical",
            "monday/leg/weak > tuesday/leg/weak: better"
        ]
    );
    assert_eq!(summary["suites"][0]["pairings"][1]["baseline"], "monday/leg/weak");
    let title = "tuesday/leg/weak is better than monday/leg/weak on nDCG@10";
    project.run(&["compare"]).prints(title).prints("The baseline is monday, because");
    has(&project.text("index.html"), title);
    assert_eq!(
        bouts(&project.summary(&["--baseline", "tuesday"]))[1],
        "tuesday/leg/weak > monday/leg/weak: worse"
    );

    // The gap between the arms is no change.
    let project = project.json("runs/tuesday.json", arms("2026-08-04", 0.4));
    project.run(&["compare"]).prints("Every setup scores the same as its counterpart in “monday”");

    let mixed = arms("2026-08-04", 0.5).to_string().replace("0.9", "0.8");
    let project = project.file("runs/tuesday.json", mixed).rendered();
    has(&project.text("index.html"), &format!("{title}, but tuesday/leg/strong is worse"));
}

#[test]
fn the_ledger_marks_every_arm_of_the_baseline_file() {
    let project = two_days_of_arms().rendered();
    has(&project.text("ledger.html"), "Hollow dots are the baseline, monday.");
    let page = project.read("output/ledger.html");
    let charts = page.matches("of each run, oldest first").count();
    assert!(charts > 0);
    assert_eq!(page.matches("class=\"plain hollow\"").count(), 2 * charts);
}

#[test]
fn one_arm_is_the_baseline_for_all_when_it_is_named_or_named_like_one() {
    let project = two_days_of_arms();
    let named = ["--baseline", "monday/leg/weak"];
    assert_eq!(
        bouts(&project.summary(&named)),
        ["monday/leg/strong", "tuesday/leg/strong", "tuesday/leg/weak"]
            .map(|own| format!("monday/leg/weak > {own}: better"))
    );
    project.run(&["compare", named[0], named[1]]).says("all of them against monday/leg/weak");

    for file in ["runs/monday.json", "runs/tuesday.json"] {
        project.write(file, project.read(file).replace("weak", "control"));
    }
    let bouts = bouts(&project.summary(&[]));
    assert_eq!(bouts.len(), 3);
    assert!(bouts.iter().all(|bout| bout.starts_with("tuesday/leg/control >")), "{bouts:?}");
}

#[test]
fn files_with_the_same_arms_are_gated_arm_against_arm() {
    let project = two_days_of_arms();
    let passed =
        project.run(&["check"]).exits(0).prints("tuesday/leg/weak: ndcg@10").prints("0.40 → 0.50");
    assert_eq!(passed.stdout.matches("None is missing").count(), 1);
    lacks(&passed.stderr, "blind");
    let backwards = ["check", "--baseline", "tuesday", "--candidate", "monday"];
    project.run(&backwards).exits(1).prints("0.50 → 0.40");
    let across = ["check", "--baseline", "tuesday/leg/strong", "--candidate", "tuesday/leg/weak"];
    project.run(&across).exits(1).prints("0.90 → 0.50");

    // Which arm replaced which cannot be told.
    let renamed = arms("2026-08-04", 0.1).to_string().replace("weak", "other");
    project.file("runs/tuesday.json", renamed).run(&["check"]).exits(2).says("--candidate");
}

fn wikantik_run() -> Value {
    let row = |query: &str, rank: i32, error: Option<&str>| json!({"query": query, "ideal_page": "Page", "category": "", "rank": rank, "error": error});
    let failure = Some("URLError: no route to https://wiki.intranet.test/api");
    json!({
        "base_url": "https://wiki.intranet.test", "queries_path": "/srv/private/queries.csv",
        "captured_at": "2026-06-03T10:00:00+00:00", "summary": {"recall_at_5": 0.25},
        "results": [row("a", 5, None), row("b", 20, None), row("c", 100, None), row("d", -1, None), row("e", -2, failure)],
    })
}

#[test]
fn wikantik_misses_count_as_zero_and_failed_requests_not_at_all() {
    let project = Project::new().json("runs/a.json", wikantik_run());
    let project = project.file("set.csv", "# Draft\nquery,ideal_page,notes\na,Page,\n");
    let summary = project.summary(&["runs", "set.csv"]);
    assert_mean(&summary, "a", "recall@5", 0.25, 4);
    assert_mean(&summary, "a", "recall@20", 0.5, 4);
    assert_mean(&summary, "a", "mrr", (0.2 + 0.05 + 0.01) / 4.0, 4);
    let run = run_in(&summary, "a");
    assert_eq!(run["errors"], 1);
    assert_eq!(run["metrics"]["mrr"]["groups"]["uncategorized"]["n"], 4);
}

#[test]
fn wikantiks_address_and_paths_are_not_published() {
    let site = whole_site(Project::new().json("runs/a.json", wikantik_run()));
    has(&site, "URLError");
    lacks(&site, "intranet");
    lacks(&site, "/srv/private");
}

#[test]
fn a_wikantik_text_report_points_to_json() {
    let project = Project::new().file("report.txt", "Retrieval evaluation — GET /api/search\n");
    project.run(&["compare", "report.txt"]).exits(2).says("search-eval --json");
}

#[test]
fn a_sweeps_default_configuration_is_the_baseline() {
    let mut saved = sweep("scifact", 1, 0.5);
    saved["default_config"] = json!("vector · best");
    let summary = Project::new().json("runs/sweep.json", saved).summary(&[]);
    assert_eq!(summary["comparisons"][0]["baseline"], "vector · best");
}
