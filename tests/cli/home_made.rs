//! Ragas's tables, and JSON, JSONL, CSV and TSV in shapes of the user's own.

use serde_json::{Value, json};

use crate::project::{Project, assert_near, has, lacks, run_in};
use crate::tools::{assert_mean, comparison, site_text, warnings};

fn only_run(name: &str, content: &str) -> Value {
    let summary = Project::new().file(&format!("runs/{name}"), content).summary(&[]);
    assert_eq!(summary["runs"].as_array().unwrap().len(), 1, "{summary:#}");
    summary["runs"][0].clone()
}

fn metrics(run: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = run["metrics"].as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn every_pandas_shape_of_a_ragas_table_gives_the_same_run() {
    for (name, content) in [
        ("a.csv", ",user_input,faithfulness\n0,Who?,1.0\n1,Why?,\n2,How?,0.5\n"),
        (
            "old.csv",
            "question,contexts,faithfulness\nWho?,['a' 'b'],1.0\nWhy?,[],nan\nHow?,['c'],0.5\n",
        ),
        (
            "records.json",
            r#"[{"user_input": "Who?", "faithfulness": 1}, {"user_input": "Why?", "faithfulness": NaN}, {"user_input": "How?", "faithfulness": 0.5}]"#,
        ),
        (
            "columns.json",
            r#"{"user_input": {"0": "Who?", "10": "How?", "2": "Why?"}, "faithfulness": {"0": 1, "2": null, "10": 0.5}}"#,
        ),
        (
            "lists.json",
            r#"{"user_input": ["Who?", "Why?", "How?"], "faithfulness": [1, null, 0.5]}"#,
        ),
        (
            "index.json",
            r#"{"0": {"user_input": "Who?", "faithfulness": 1}, "1": {"user_input": "Why?"}, "2": {"user_input": "How?", "faithfulness": 0.5}}"#,
        ),
        (
            "split.json",
            r#"{"columns": ["user_input", "faithfulness"], "index": [0, 1, 2], "data": [["Who?", 1], ["Why?", null], ["How?", 0.5]]}"#,
        ),
    ] {
        let run = only_run(name, content);
        assert_eq!((&run["format"], &run["questions"]), (&json!("ragas"), &json!(3)), "{name}");
        assert_eq!(metrics(&run), ["faithfulness"]);
        assert_mean(&run, "faithfulness", 0.75, 2);
    }
}

#[test]
fn a_table_gives_the_same_scores_however_it_was_saved() {
    for content in [
        "question,recall,correct\nWho?,0.25,true\nWhy?,1,false\n",
        "Results of May\r\n\r\nQUESTION;Recall;Correct\r\nWho?;0,25;WAHR\r\n;;\r\nWhy?;1,0;FALSCH\r\n",
        "\u{feff}Question\tRecall\tCorrect\nWho?\t25%\tPass\nWhy?\t100 %\tFAIL\nAverage\t62.5%\t0.5\n",
        "question,metric,score\nWho?,recall,0.25\nWhy?,recall,1\nWho?,correct,yes\nWhy?,correct,no\n",
        "question,scores\nWho?,\"{'recall': 0.25, 'correct': True}\"\nWhy?,\"{'recall': 1, 'correct': False}\"\n",
    ] {
        let run = only_run("a.csv", content);
        assert_eq!(run["questions"], 2, "{content}");
        assert_mean(&run, "recall", 0.625, 2);
        assert_mean(&run, "correct", 0.5, 2);
    }
}

#[test]
fn rows_are_found_at_any_key_and_scores_at_any_depth() {
    for content in [
        r#"{"by_topic": {"a": {"f1": 0}, "b": {"f1": 0}}, "out": {"details": [{"query": "Who?", "eval": {"f1": {"score": 1}}}, {"query": "Why?", "eval": {"f1": {"score": 0.5}}}]}}"#,
        r#"[{"input": "Who?", "scores": [{"name": "f1", "value": 1}]}, {"input": "Why?", "scores": [{"name": "f1", "value": "0.5"}]}]"#,
        r#"{"config": {"prompt": "Be brief"}, "results": [{"query": "Who?", "f1": 1}, {"query": "Why?", "f1": 0.5}], "failures": [{"query": "Why?", "f1": 0.5}]}"#,
        r#"{"q1": {"f1": 1}, "q2": {"f1": 0.5}}"#,
        r#"{"f1": {"q1": 1, "q2": 0.5}}"#,
        "{\"model\": \"small\"}\n{\"question\": \"Who?\", \"f1\": 1}\n{\"question\": \"Why?\", \"f1\": 0.5}\n",
    ] {
        let run = only_run("a.json", content);
        assert_eq!(run["questions"], 2, "{content}");
        assert_mean(&run, "f1", 0.75, 2);
    }
}

#[test]
fn counts_are_not_judged_and_times_become_milliseconds() {
    let table = "index,question,answer_length,n_chunks,source_page,top_k,latency,total_tokens,rating\n\
        0,Who?,80,3,7,5,1500 ms,900,4\n1,Why?,20,3,2,5,0.5,700,5\n";
    let run = only_run("a.csv", table);
    assert_eq!(metrics(&run), ["answer_length", "latency_ms", "n_chunks", "rating", "tokens"]);
    assert_mean(&run, "latency_ms", 1000.0, 2);
    let text = site_text(&Project::new().file("runs/a.csv", table));
    has(&text, "question from “question”");
    has(&text, "not judged: “answer_length” and “n_chunks”");
    has(&text, "Left unread: “index”");
}

#[test]
fn labels_have_no_mean_until_they_are_given_values() {
    let table = "question,verdict\nWho?,Pass\nWhy?,partial\nHow?,fail\nWhen?,pass\n";
    let project = Project::new().file("runs/a.csv", table);
    assert_eq!(project.summary(&[])["runs"][0]["metrics"]["verdict"]["n"], 0);
    has(&site_text(&project), "values = { \"partial\" = … }");
    project.write("report.toml", "[metric.verdict]\nvalues = { Partial = 0.5 }\n");
    assert_mean(&project.summary(&[])["runs"][0], "verdict", 0.625, 4);
}

#[test]
fn an_unknown_question_column_is_settled_by_the_lines_that_the_error_prints() {
    let project = Project::new()
        .file("runs/a.csv", "ask,accuracy\nName the writer.,0.75\nGive the year.,0.25\n");

    let outcome = project.run(&["compare"]).exits(2).says("Its columns are ask and accuracy");
    project.write("report.toml", &outcome.stderr[outcome.stderr.find("  [columns]").unwrap()..]);
    assert_mean(&project.summary(&[])["runs"][0], "accuracy", 0.5, 2);
}

#[test]
fn question_sets_and_summaries_beside_the_runs_are_skipped() {
    let project = Project::new()
        .file("runs/a.csv", "question,f1\nWho?,1\n")
        .file("runs/questions.csv", "question,answer,difficulty\nWho?,Ann,2\n")
        .file("runs/summary.csv", "model,f1\nsmall,0.5\nlarge,0.7\n")
        .json("runs/summary.json", json!({"small": {"f1": 0.5}, "large": {"f1": 0.7}}))
        .file("runs/hits.csv", "query,rank,doc_id,score\nWho?,1,a,0.9\nWho?,2,b,0.8\n")
        .file("runs/prices.csv", "item,price\nA long blue scarf,12\n");
    assert_eq!(project.summary(&[])["runs"].as_array().unwrap().len(), 1);
    project.run(&["compare", "runs/questions.csv"]).exits(2).says("no scores");
}

#[test]
fn several_systems_in_one_file_are_several_runs() {
    let rows =
        |a: f64, b: f64| json!([{"question": "Who?", "f1": a}, {"question": "Why?", "f1": b}]);
    let keyed = json!({"old": rows(0.0, 0.5), "new": rows(1.0, 0.5)});
    let listed =
        json!([{"name": "old", "cases": rows(0.0, 0.5)}, {"name": "new", "cases": rows(1.0, 0.5)}]);
    for project in [
        Project::new().file(
            "runs/a.csv",
            "model,question,f1\nold,Who?,0\nold,Why?,.5\nnew,Why?,.5\nnew,Who?,1\n",
        ),
        Project::new().json("runs/a.json", keyed),
        Project::new().json("runs/a.json", listed),
    ] {
        let summary = project.summary(&[]);
        assert_mean(run_in(&summary, "old"), "f1", 0.25, 2);
        assert_near(&comparison(&summary, "f1")["delta"], 0.5);
    }
}

#[test]
fn an_id_that_names_a_document_does_not_merge_questions() {
    let run = only_run("a.csv", "id,question,f1\nd1,Who?,1\nd1,Why?,0\nd2,How?,0\n");
    assert_mean(&run, "f1", 1.0 / 3.0, 3);
}

#[test]
fn rankings_with_expected_sources_are_scored() {
    let run = only_run("a.csv", "query,retrieved_ids,expected\nWho?,a|b,b\nWhy?,\"['c']\",d\n");
    assert_mean(&run, "mrr", 0.25, 2);
    let run = only_run("a.csv", "query,sources,expected,f1\nWho?,a|b,Ann,1\n");
    assert_eq!(metrics(&run), ["f1"]);
}

#[test]
fn a_zero_beside_a_judges_error_is_counted_but_not_paired() {
    let header = "question,quality_score,quality_reason\n";
    let project = Project::new()
        .file("runs/before.csv", format!("{header}Who?,0,Error: 429\nWhy?,0,Factual error: no\n"))
        .file("runs/after.csv", format!("{header}Who?,1,Good\nWhy?,1,Good\n"));
    let summary = project.summary(&[]);
    assert_mean(run_in(&summary, "before"), "quality_score", 0.0, 2);
    assert_eq!(comparison(&summary, "quality_score")["n"], 1);
    has(
        &warnings(&summary),
        "1 answer could not be judged, yet got a 0 that went into quality_score",
    );
}

#[test]
fn a_summary_is_checked_against_the_rows_allowing_for_rounding_and_percentages() {
    let rows = json!([{"query": "A?", "f1": 1, "em": 1}, {"query": "B?", "f1": 0, "em": 0}, {"query": "C?", "f1": 0, "em": 0}]);
    let saved = json!({"summary": {"avg_f1": 33.3, "em": 0.5}, "cases": rows});
    let warnings = warnings(&Project::new().json("runs/a.json", saved).summary(&[]));
    has(&warnings, "gives 0.500 for em, but its rows average 0.333");
    lacks(&warnings, "f1");
}

#[test]
fn what_cannot_be_read_is_named_by_its_line() {
    let says = |name: &str, content: &[u8], code: i32, message: &str| {
        Project::new().file(name, content).run(&["compare", name]).exits(code).says(message);
    };
    says("a.jsonl", b"{\"query\": \"A?\", \"f1\": 1}\n{\"query\": \"B", 0, "line 2 is cut off");
    says(
        "a.csv",
        b"query,f1\nA?,1\nB?,O.5\nC?,0\n",
        0,
        "line 3, column f1: \"O.5\" is not a number",
    );
    says(
        "a.csv",
        b"query;rating\nA?;1,250\n",
        2,
        "line 2, column rating: \"1,250\" could be 1.250 or 1250",
    );
    says("a.csv", b"q,[a] p,Status,Score,Named Scores\nA?,B,GOOD,1,\n", 2, "line 2: expected PASS");
    says(
        "a.csv",
        b"q,[a] p,Status,Score,Named Scores\nA?,B,PASS,1,{f1\n",
        2,
        "named scores as JSON",
    );
    says("a.csv", b"query,answer,f1\nA?,B,1\nC?,D", 0, "line 3 has fewer cells");
    says("a.csv", b"\xce\xca\xcc\xe2,\xb5\xc3\xb7\xd6\nWho?,1\nWhy?,0\n", 2, "save it as UTF-8");
    says("a.csv", b"query,f1\nCaf\xe9?,1\n", 0, "not Unicode");
}

#[test]
fn a_blank_among_answers_is_an_empty_answer() {
    let project =
        Project::new().file("runs/a.csv", "question,answer,correct\nWho?,Ann,1\nWhy?,,0\n");
    has(&project.rendered().text("runs/a.html"), "The answer is empty.");
}

#[test]
fn retrieved_documents_that_are_names_are_matched_with_the_expected_ones() {
    let header = "question,expected_docs,retrieved_docs,correct\n";
    let names = format!("{header}Who?,['a.md'],\"['b.md', 'a.md']\",1\nWhy?,['c.md'],['b.md'],0\n");
    assert_mean(&Project::new().file("runs/a.csv", names).summary(&[])["runs"][0], "mrr", 0.25, 2);
    let passages = format!("{header}Who?,['a.md'],['Ann wrote it.'],1\n");
    Project::new().file("runs/a.csv", passages).run(&["compare"]).says("“expected_docs” is unused");
}

#[test]
fn numbered_context_columns_are_the_chunks_in_their_order() {
    for names in ["context_1,context_10,context_2", "Chunk 0,Chunk 9,Chunk 1"] {
        let table =
            format!("id,question,f1,{names}\nq1,Who?,1,Atlas,Globe,Chart\nq2,Why?,0,Map,,\n");
        let text = Project::new().file("runs/a.csv", table).rendered().text("questions/q1.html");
        let places = ["Atlas", "Chart", "Globe"].map(|chunk| text.find(chunk).unwrap());
        assert!(places.is_sorted(), "{text}");
    }
    assert_mean(&only_run("a.csv", "question,context_1\nWho?,0.5\n"), "context_1", 0.5, 1);
}
