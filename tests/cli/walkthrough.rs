//! One question, step by step.

use serde_json::{Value, json};

use crate::project::{Project, has, lacks};

fn trace() -> Value {
    json!({
        "question": "Who plays soul?", "source": "Ada", "k": 1,
        "load": {"raw": "Ada,soul", "counts": {"rows": 40}, "text": "name: Ada", "metadata": {"row": 1}},
        "reshape": {"text": "Ada sings secret soul in Leeds"},
        "split": {"header": "Ada: ", "topChunkId": "a-1", "chunks": [
            {"id": "a-1", "text": "Ada sings secret soul"}, {"id": "a-2", "text": "Ada: soul in Leeds"}]},
        "store": {"collection": "bands", "count": 113},
        "queryVector": [3, 4], "chunkVector": [2, 0],
        "search": {"results": [
            {"id": "a-1", "source": "Ada", "distance": 0.4, "text": "Ada sings secret soul"},
            {"id": "b-1", "source": "Bo", "distance": 0.7, "text": "Bo plays <b>folk"}]},
        "prompt": {"user": "Notes: Ada sings secret soul. Who plays soul?"},
        "llm": {"ms": 2900, "inputTokens": 364, "outputTokens": 7, "answer": "Ada does, in secret."},
        "metrics": {"faithfulness": {"score": 1, "claims": [
            {"claim": "Ada has a secret.", "supported": true, "source": 1, "reason": "It says secret."}]}}
    })
}

fn run() -> Value {
    let result = |id: &str, expected: &[&str]| {
        json!({"id": id, "question": format!("Who plays {id}?"), "expected": expected, "answer": "Ada.",
            "retrieved": [
                {"id": "a-1", "source": "Ada", "distance": 0.4, "text": format!("Ada plays {id}")},
                {"source": "Ada", "distance": 0.5, "text": "Ada tours"},
                {"source": id, "distance": 0.6, "text": "Others"}]})
    };
    json!({"results": [result("folk", &["Ada"]), result("soul", &["Ada", "Cy"])]})
}

fn page_of(trace: Value) -> String {
    Project::new().json("runs/trace.json", trace).rendered().text("walkthrough.html")
}

#[test]
fn a_trace_alone_gives_every_step() {
    let project = Project::new().json("runs/trace.json", trace()).rendered();
    let (page, html) = (project.text("walkthrough.html"), project.read("output/walkthrough.html"));
    for step in [
        "1 Start with the raw data",
        "9 Find the best",
        "12 The answer comes",
        "13 Check the result",
    ] {
        has(&page, step);
    }
    has(&page, "The cut: 1 kept 2 Bo Bo plays <b>folk 0.700 0.300");
    has(&page, "found 1 of 1 claim backed");
    has(&html, "<ins>Ada: </ins><mark>soul</mark> in Leeds");
    has(&html, "Notes: <mark>Ada sings secret soul</mark>. Who");
    has(&html, "href=\"#chunk-1\"");
    has(&html, "id=\"chunk-1\"");
    lacks(&html, "<b>folk");
}

#[test]
fn the_top_score_adds_up_for_vectors_of_any_length() {
    let page = page_of(trace());
    has(&page, "Dot product all of them added up 6.0000");
    has(&page, "divided by the lengths, 5.000 × 2.000 0.6000");
    has(&page, "distance of 0.4000, which agrees");

    let mut other = trace();
    other["search"]["results"][0]["distance"] = json!(0.9);
    has(&page_of(other), "which no usual measure of these two vectors gives");
}

#[test]
fn a_partial_trace_gives_only_its_steps() {
    let page = page_of(json!({"question": "Why?", "llm": {"answer": "Because."}}));
    has(&page, "2 The answer comes back");
    for absent in ["Indexing", "Find the best", "Judging"] {
        lacks(&page, absent);
    }
}

#[test]
fn other_names_for_the_fields_are_read_without_a_warning() {
    let project = Project::new().json("runs/steps.json", json!({
        "question": "Who?", "artist": "Ada", "chunkNorm": 1,
        "load": {"rawCsvLine": "Ada,1", "artistRowCount": 51, "pageContent": "name: Ada"},
        "split": {"chunks": [{"id": "a", "text": "Ada", "overlap": 0}]},
        "search": {"dot": 0.6, "results": [{"rank": 1, "artist": "Ada", "distance": 0.4, "preview": "Ada si"}]},
        "prompt": {"system": "Be brief.\nContext:\nAda sings", "human": "Who?"}
    }));
    lacks(&project.run(&["render"]).exits(0).stderr, "left out");
    has(&project.text("walkthrough.html"), "51 artist rows");
    has(&project.text("walkthrough.html"), "The search kept 1 artist.");
    has(&project.read("output/walkthrough.html"), "Context:\n<mark>Ada sings</mark>");
}

#[test]
fn faults_in_a_trace_are_named() {
    let render = |key: &str, value: Value| {
        let mut trace = trace();
        trace[key] = value;
        Project::new().json("runs/trace.json", trace).run(&["render"])
    };
    render("promt", json!({})).exits(0).says("keys that a trace does not have: promt");
    render("chunkVector", json!([0, 0])).exits(0).says("left out chunkVector");
    render("chunkVector", json!([1, 2, 3])).exits(0).says("has 3 numbers and queryVector 2");
    render("k", json!("six")).exits(2).says("trace.json").says("report schema trace");
}

#[test]
fn a_huge_trace_makes_a_page_under_a_megabyte() {
    let (text, mut trace) = ("<&>".repeat(4000), trace());
    let vector: Vec<f64> = (0..20_000).map(|i| f64::from(i % 19) * 100.0 - 900.0).collect();
    let many = |item: Value| Value::from(vec![item; 100]);
    trace["k"] = json!(90);
    trace["queryVector"] = json!(vector);
    trace["chunkVector"] = json!(vector);
    trace["split"]["chunks"] = many(json!({"id": text, "text": text}));
    trace["search"]["results"] = many(json!({"source": text, "text": text, "score": 1}));
    trace["prompt"] = json!({"system": text, "user": text});
    trace["metrics"]["faithfulness"]["claims"] = many(json!({"claim": text, "reason": text}));
    let project = Project::new().json("runs/trace.json", trace).rendered();
    assert!(project.read("output/walkthrough.html").len() < 1_000_000);
}

#[test]
fn without_a_trace_a_telling_question_is_followed_from_a_run() {
    let page = Project::new().json("runs/a.json", run()).rendered().text("walkthrough.html");
    has(&page, "How “Who plays soul?” got its answer");
    has(&page, "1 Someone asks");
    has(&page, "Cy was expected (Ada took 2 of 3 slots)");
    has(&page, "The prompt itself was not saved");
    lacks(&page, "into numbers");
}

#[test]
fn saved_vectors_add_their_steps_unless_the_score_is_not_theirs() {
    let vectors = "{\"id\": \"a-1\", \"vector\": [2, 0]}\n\
        {\"id\": \"q\", \"kind\": \"query\", \"text\": \"Who plays soul?\", \"vector\": [3, 4]}\n";
    let page = |run: String| {
        let project =
            Project::new().file("runs/a.json", run).file("runs/embeddings.jsonl", vectors);
        project.run(&["render", "--no-map"]).exits(0);
        project.text("walkthrough.html")
    };
    has(&page(run().to_string()), "distance of 0.4000, which agrees");
    lacks(&page(run().to_string().replace("distance", "score")), "into numbers");
}

#[test]
fn the_config_names_the_questions_and_the_run() {
    let project = Project::new()
        .json("runs/a.json", run())
        .json("runs/b.json", run())
        .file(
            "report.toml",
            "[walkthrough]\nrun = \"b\"\nquestions = [\"Who plays folk?\", \"soul\"]\n",
        )
        .rendered();
    has(&project.text("walkthrough.html"), "How “Who plays folk?” got its answer");
    has(&project.text("walkthrough/soul.html"), "This question in b");
    has(&project.read("output/walkthrough.html"), "href=\"walkthrough/soul.html\"");
}

#[test]
fn a_private_site_keeps_no_text_of_a_trace() {
    let project = Project::new()
        .json("runs/trace.json", trace())
        .file("report.toml", "[publish]\nhide_text = true\n")
        .rendered();
    has(&project.text("walkthrough.html"), "which agrees");
    for (name, bytes) in project.site() {
        assert!(!String::from_utf8_lossy(&bytes).contains("secret"), "{name}");
    }
}

#[test]
fn the_example_has_all_thirteen_steps() {
    let project = Project::example();
    project.run(&["render", "--no-map"]).exits(0);
    has(&project.text("walkthrough.html"), "13 Check the result");
    has(&project.text("walkthrough.html"), "which agrees");
}
