//! Tables whose rows or cells need some work before they are a run.

use serde_json::{Value, json};

use crate::columns::{meanings, only_run, summary, table};
use crate::project::{Project, has, lacks, run_in};
use crate::tools::{assert_mean, warnings};

#[test]
fn the_rank_of_the_right_result_gives_mrr_with_the_misses_in_it() {
    let ranks = |cells: [&'static str; 4]| {
        table("question,hit_rank", 4, |i| format!("Why {i}?,{}", cells[i]))
    };
    for miss in ["", "-1", "-", ">10", "NOT_FOUND"] {
        assert_mean(&only_run("a.csv", ranks(["1", "2", "4", miss])), "mrr", 0.4375, 4);
    }
    assert_mean(&only_run("a.csv", ranks(["1", "２", "ca. 4", ""])), "mrr", 0.5, 3);
    let unanswerable = "question,gold_doc,rank\nWho?,a.md,2\nWhy?,b.md,\nHow?,,\n";
    assert_mean(&only_run("a.csv", unanswerable), "mrr", 0.25, 2);
    // 0 may be the first place or a miss.
    Project::new().file("runs/a.csv", ranks(["0", "2", "4", "1"])).run(&["compare"]).exits(2);
    let scored = table("question,hit_rank,hit", 4, |i| format!("Why {i}?,{},1", 1 + i));
    assert_eq!(meanings(&summary("a.csv", scored)), ["hit higher", "hit_rank other"]);
}

#[test]
fn a_row_for_each_search_result_is_refused_whatever_names_the_result() {
    let line = |i: usize| format!("Why {}?,{},{i}.pdf,{}", i / 3, 1 + i % 3, i % 2);
    let project =
        Project::new().file("runs/a.csv", table("query,rank,filename,relevant", 12, line));
    project.run(&["compare"]).exits(2).says("a row for each search result");
    let line = |i: usize| format!("Why {}?,{},m{},{}", i / 3, 1 + i % 3, i % 3, i % 2);
    let ranked = summary("a.csv", table("query,rank,model,correct", 12, line));
    assert_mean(run_in(&ranked, "m0"), "correct", 0.5, 4);
}

#[test]
fn the_table_ends_at_its_averages_unless_more_scores_follow() {
    let rows = table("id,f1,note", 5, |i| format!("q{i},0.{i},"));
    let footed = format!("{rows}3 May,,\nAVERAGE,0.2,\nCoverage,,all\n");
    let run = only_run("a.csv", footed);
    assert_eq!(run["questions"], 5);
    assert_mean(&run, "f1", 0.2, 5);
    let run = only_run("a.csv", format!("{rows}AVERAGE,0.2,\nq5,0.8,\n"));
    assert_mean(&run, "f1", 0.3, 6);
}

#[test]
fn a_verdict_is_found_whatever_stands_around_it() {
    for [pass, fail] in [
        ["PASS", "FAIL (no source)"],
        ["✅ Exact match", "❌ Not matching"],
        [r#"{"results": "Fine.\nGRADE: CORRECT"}"#, r#"{"results": "GRADE: INCORRECT"}"#],
    ] {
        let row = |i| json!({"question": format!("Why {i}?"), "evaluation": if i > 0 { pass } else { fail }});
        assert_mean(&only_run("a.json", Value::from_iter((0..4).map(row))), "evaluation", 0.75, 4);
    }
}

#[test]
fn each_of_a_list_of_runs_has_the_settings_beside_it() {
    let run = |k: usize| {
        let rows = (0..4).map(|i| json!({"question": format!("Why {i}?"), "hit": i < k}));
        json!({"top_k": k, "use_filter": true, "mean_hit": k as f64 / 4.0, "rows": Value::from_iter(rows)})
    };
    let project = Project::new().json("runs/a.json", json!([run(1), run(3)])).rendered();
    assert_mean(run_in(&project.summary(&[]), "2"), "hit", 0.75, 4);
    has(&project.text("runs/2.html"), "use_filter");
}

#[test]
fn a_run_is_one_however_its_name_is_cased() {
    let line =
        |i: usize| format!("{},Why {}?,{}", ["Base", "RAG", "Base", "rag"][i % 4], i / 2, i % 2);
    let summary = summary("a.csv", table("method,question,correct", 12, line));
    assert_mean(run_in(&summary, "RAG"), "correct", 1.0, 6);
}

#[test]
fn a_flag_under_which_every_question_recurs_parts_the_runs() {
    let line = |i: usize| format!("Why {}?,{},{}", i / 2, i % 2 == 1, i % 2);
    let summary = summary("a.csv", table("question,has_context,correct", 12, line));
    assert_mean(run_in(&summary, "has_context=true"), "correct", 1.0, 6);
}

#[test]
fn an_id_that_groups_the_rows_does_not_merge_them() {
    let line = |i: usize| format!("db{},{}", (i + 1).ilog2(), i < 10);
    assert_mean(&only_run("a.csv", table("db_id,correct", 40, line)), "correct", 0.25, 40);
}

#[test]
fn a_list_of_metrics_and_their_targets_is_not_joined_to_the_questions() {
    let target = |name| json!({"metric": name, "description": format!("How {name} is it?"), "actual": "80%", "result": "PASS"});
    let rows = (0..6).map(|i| json!({"query": format!("Why {i}?"), "correct": i > 2}));
    let file =
        json!({"targets": [target("fast"), target("cheap")], "rows": Value::from_iter(rows)});
    assert_eq!(only_run("a.json", file)["questions"], 6);
}

#[test]
fn a_summary_on_another_scale_is_no_contradiction() {
    let rows = (0..4).map(|i| json!({"question": format!("Why {i}?"), "faithfulness": 4}));
    let file = json!({"summary": {"faithfulness": 0.75}, "rows": Value::from_iter(rows)});
    lacks(&warnings(&summary("a.json", file)), "own summary");
}

#[test]
fn json_lines_may_be_indented_or_hold_a_whole_run() {
    let rows = || (0..4).map(|i| json!({"id": format!("q{i}"), "passed": i > 0}));
    let indented = String::from_iter(rows().map(|row| format!("{row:#}\n")));
    assert_mean(&only_run("a.jsonl", &indented), "passed", 0.75, 4);
    let whole = json!({"model": "oak", "passed": 3, "details": Value::from_iter(rows())});
    assert_mean(&only_run("a.jsonl", whole), "passed", 0.75, 4);
    let broken = indented.replacen("\"q2\"", "q2", 1);
    Project::new().file("runs/a.jsonl", broken).run(&["compare"]).exits(2).says("line 10");
}

#[test]
fn a_list_of_questions_is_read_whatever_its_key() {
    let rows = |from: usize| {
        Value::from_iter(
            (from..from + 3).map(|i| json!({"question": format!("Why {i}?"), "score": i / 3})),
        )
    };
    let file = json!({"results": {"irrelevant": rows(0), "relevant": rows(3)}});
    assert_mean(&only_run("a.json", file), "score", 0.5, 6);
}

#[test]
fn a_text_that_differs_in_every_row_names_no_run() {
    let line = |i: usize| format!("{},q{},SELECT {i},{}", ["thin", "thick"][i % 2], i / 2, i % 2);
    let summary = summary("a.csv", table("layer,qid,method,correct", 12, line));
    assert_mean(run_in(&summary, "thick"), "correct", 1.0, 6);
}

#[test]
fn models_that_are_averaged_as_one_run_are_told() {
    let line = |i: usize| format!("Why {}?,{},1", i % 10, if i < 11 { "oak" } else { "elm" });
    has(
        &warnings(&summary("a.csv", table("question,model,correct", 12, line))),
        "differ in “model”",
    );
}

#[test]
fn a_number_among_texts_is_never_ambiguous() {
    let run = "question,key_fact,correct\nWho?,Oak,1\nWhy?,\"10,426\",0\nHow?,Elm,1\nWhen?,May,1\n";
    assert_mean(&only_run("a.csv", run), "correct", 0.75, 4);
}

#[test]
fn a_grid_of_questions_and_names_is_a_run_for_each_name_even_with_gaps() {
    let line = |i: usize| {
        format!("t{},{},{}", i / 3, ["cheap", "cascade", "oracle"][i % 3], (i % 3).min(1))
    };
    let summary = summary("a.csv", table("task_id,policy,correct", 11, line));
    assert_mean(run_in(&summary, "cheap"), "correct", 0.0, 4);
    assert_mean(run_in(&summary, "oracle"), "correct", 1.0, 3);
}

#[test]
fn rows_with_only_ids_are_found_inside_a_list_of_runs() {
    let run = |mode: &str, passes: usize| {
        let rows = (0..4).map(|i| json!({"id": format!("q{i}"), "correct": i < passes}));
        json!({"name": mode, "rows": Value::from_iter(rows)})
    };
    let summary = summary("a.json", json!({"detail": [run("words", 1), run("vectors", 3)]}));
    assert_mean(run_in(&summary, "vectors"), "correct", 0.75, 4);
}

#[test]
fn whatever_is_true_or_false_under_checks_is_a_score() {
    let row =
        |i| json!({"question": format!("Why {i}?"), "checks": {"kind": i > 0, "limit": true}});
    let summary = summary("a.json", Value::from_iter((0..4).map(row)));
    assert_eq!(meanings(&summary), ["limit higher", "kind higher"]);
}

#[test]
fn a_word_for_no_source_is_not_a_source_that_was_missed() {
    let run = "question,retrieved_ids,expected_ids\nWho?,a.md,a.md\nWhy?,b.md,NOT AVAILABLE\n";
    assert_mean(&only_run("a.csv", run), "mrr", 1.0, 1);
}

#[test]
fn a_chunk_is_known_by_the_key_that_the_expected_sources_use() {
    let row = |i| {
        let chunks = json!([{"document_id": 7, "filename": format!("{i}.md")}, {"document_id": 3, "filename": "a.md"}]);
        json!({"question": format!("Why {i}?"), "sources": chunks, "expected_sources": ["a.md"]})
    };
    assert_mean(&only_run("a.json", Value::from_iter((0..3).map(row))), "mrr", 0.5, 3);
}

#[test]
fn a_second_table_under_a_summarys_title_holds_no_questions() {
    let rows = table("id,question,level,note,hit", 4, |i| format!("{i},Why {i}?,easy,,{}", i % 2));
    let run = only_run("a.csv", format!("{rows}\n# Summary by level\nlevel,total\neasy,4\n"));
    assert_eq!(run["questions"], 4);
    assert_mean(&only_run("a.csv", rows + "Summary tasks\n9,How?,hard,,1\n"), "hit", 0.6, 5);
}

#[test]
fn an_evaluators_list_with_no_questions_is_joined_by_order() {
    let list = |score: f64, asks: bool| {
        Value::from_iter(
            (0..4).map(|i| json!({"query": asks.then(|| format!("Why {i}?")), "score": score})),
        )
    };
    let file = json!({"faithfulness": list(0.5, false), "correctness": list(4.0, true), "similarity": list(0.75, false)});
    let run = only_run("a.json", file);
    assert_mean(&run, "faithfulness", 0.5, 4);
    assert_mean(&run, "correctness", 4.0, 4);
}

#[test]
fn a_fact_that_one_row_lacks_makes_no_other_question() {
    let line = |i: usize| format!("Why {}?,{},{}", i / 2, ["atlas.md", ""][i % 2], i % 2);
    let rows = table("question,source,correct", 7, line);
    assert_eq!(only_run("a.csv", rows)["questions"], 4);
    let line = |i: usize| {
        format!("Why {}?,{},1", i % 2, if i > 0 { format!("{i}.md") } else { String::new() })
    };
    assert_eq!(only_run("a.csv", table("question,source,correct", 7, line))["questions"], 7);
}
