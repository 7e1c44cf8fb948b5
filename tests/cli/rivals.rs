//! Several systems side by side in one row.

use serde_json::{Value, json};

use crate::columns::{meanings, only_run, summary, table};
use crate::project::{Project, assert_near, has, lacks, run_in};
use crate::tools::{assert_mean, comparison};

fn wide(header: &str) -> String {
    table(&format!("question,{header}"), 8, |i| format!("Why {i}?,Late {i},Early {i},0.25,0.75"))
}

#[test]
fn systems_with_their_own_answers_are_rival_runs() {
    for (header, first, second) in [
        ("plain_answer,vector_answer,plain_score,vector_score", "plain", "vector"),
        ("LLM Response,RAG Response,LLM Score,RAG Score", "LLM", "RAG"),
        ("answer_no_rag,answer_rag,score_no_rag,score_rag", "no_rag", "rag"),
        ("gpt-4.1,small,gpt-4.1_score,small_score", "gpt-4.1", "small"),
        ("baseline_answer,answer,baseline_score,score", "baseline", "default"),
    ] {
        let project = Project::new().file("runs/a.csv", wide(header));
        let summary = project.summary(&[]);
        assert_eq!(meanings(&summary), ["score higher"], "{header}");
        assert_mean(run_in(&summary, first), "score", 0.25, 8);
        assert_mean(run_in(&summary, second), "score", 0.75, 8);
    }
}

#[test]
fn nested_systems_keep_their_own_scores_and_a_shared_one_is_not_judged() {
    let row = |i: usize| {
        json!({"question": format!("Why {i}?"), "answer": "Gold", "agreement": i > 1,
            "baseline": {"answer": "Late", "f1": 0.25}, "rag": {"answer": "Early", "f1": 0.75, "recall": 1}})
    };
    let project = Project::new().json("runs/a.json", Value::from_iter((0..8).map(row)));
    let summary = project.summary(&[]);
    assert_eq!(meanings(&summary), ["f1 higher", "recall higher", "agreement other"]);
    assert_near(&comparison(&summary, "f1")["delta"], 0.5);
    assert!(run_in(&summary, "baseline")["metrics"].get("recall").is_none());
    project
        .run(&["compare"])
        .says("“baseline.f1” is the “f1” of baseline")
        .says("reference from “answer”");
    has(&project.rendered().text("runs/rag.html"), "Early");
}

#[test]
fn methods_are_rivals_without_answers() {
    let run = table("question,bm25_hit,dense_hit", 4, |i| format!("Why {i}?,{},1", i % 2));
    let summary = summary("a.csv", run);
    assert_mean(run_in(&summary, "bm25"), "hit", 0.5, 4);
    assert_mean(run_in(&summary, "dense"), "hit", 1.0, 4);
}

#[test]
fn what_one_system_did_is_neither_the_question_nor_a_field_of_it() {
    let run = table("prompt,baseline_f1,rag_f1,rag_query,rag_lane", 8, |i| {
        format!("Why {i}?,0.25,0.75,Find me {i},{}", ["fast", "slow"][i % 2])
    });
    let project = Project::new().file("runs/a.csv", run);
    assert_eq!(comparison(&project.summary(&[]), "f1")["n"], 8);
    lacks(&project.run(&["export"]).stdout, "lane");
}

#[test]
fn systems_are_parted_in_any_notation_but_only_where_their_rows_can_pair() {
    let run = |question: &str| {
        table("question;baseline_f1;rag_f1", 4, |i| format!("{};0,25;75%", question.repeat(i + 1)))
    };
    assert_mean(run_in(&summary("a.csv", run("Why?")), "rag"), "f1", 0.75, 4);
    assert_mean(&only_run("a.csv", run("")), "rag_f1", 0.75, 4);
}

#[test]
fn judges_stages_and_aspects_are_not_systems() {
    for header in [
        "answer,small_accuracy,large_accuracy,small_clarity,large_clarity",
        "answer,vector_recall,graph_recall,vector_mrr,graph_mrr",
        "note,doc_recall,chunk_recall,doc_mrr,chunk_mrr",
        "note,rouge1_p,rouge1_r,rouge2_p,rouge2_r",
        "note,date_precision,city_precision,date_recall,city_recall",
        "note,graph_coverage,edge_coverage,hit@1,hit@5",
        "note,bm25_score,dense_score,correct,f1",
        "note,dense_recall,sparse_recall,ndcg,page",
        "note,first_rater_clarity,other_rater_clarity,first_rater_accuracy,other_rater_accuracy",
        "note,summary_accuracy,headline_accuracy,summary_fluency,headline_fluency",
    ] {
        let run =
            table(&format!("question,{header}"), 4, |i| format!("Why {i}?,So {i},0.{i},0.5,1,0"));
        assert_eq!(only_run("a.csv", run)["questions"], 4, "{header}");
    }
}

#[test]
fn the_saved_names_of_the_scores_still_work() {
    let project = Project::new()
        .file("runs/a.csv", wide("baseline_answer,tuned_answer,baseline_f1,tuned_f1"));
    assert_near(&run_in(&project.summary(&[]), "tuned")["metrics"]["tuned_f1"]["mean"], 0.75);
    assert_mean(run_in(&project.summary(&["--metric", "tuned_f1"]), "a"), "tuned_f1", 0.75, 8);
    project.run(&["check", "--min", "tuned_f1=0.7"]).exits(0);
    project.run(&["check", "--min", "tuned_f1=0.8"]).exits(1);
    project.write("report.toml", "[columns]\nscores = ['tuned_f1']\n");
    assert_eq!(meanings(&project.summary(&[])), ["baseline_f1 higher", "tuned_f1 higher"]);
    has(&project.rendered().text("runs/a.html"), "baseline_answer: Late 0");
}

#[test]
fn a_nested_score_keeps_its_saved_name_too() {
    let row = |i: usize| json!({"question": format!("Why {i}?"), "metrics": {"baseline_f1": 0.25, "rag_f1": 0.75}});
    let project = Project::new().json("runs/a.json", Value::from_iter((0..4).map(row)));
    assert_near(&run_in(&project.summary(&[]), "rag")["metrics"]["rag_f1"]["mean"], 0.75);
    project.run(&["check", "--min", "rag_f1=0.8"]).exits(1);
}

#[test]
fn two_such_files_are_compared_with_each_other() {
    let run = |f1: f64| table("question,baseline_f1,rag_f1", 12, |i| format!("Why {i}?,0.1,{f1}"));
    let project =
        Project::new().file("runs/monday.csv", run(0.9)).file("runs/friday.csv", run(0.5));
    project.run(&["compare"]).says("several systems");
    assert_near(&comparison(&project.summary(&["--baseline", "monday"]), "rag_f1")["delta"], -0.4);
    project.run(&["check", "--baseline", "monday", "--candidate", "friday"]).exits(1);
    project.run(&["check", "--baseline", "friday", "--candidate", "monday"]).exits(0);
}

#[test]
fn a_systems_times_stay_under_their_own_names_too() {
    let run = table("question,baseline_f1,rag_f1,baseline_latency,rag_latency", 4, |i| {
        format!("Why {i}?,0.25,0.75,1,2")
    });
    assert_near(&run_in(&summary("a.csv", run), "rag")["metrics"]["rag_ms"]["mean"], 2000.0);
}

#[test]
fn each_system_that_a_judge_names_as_winner_is_a_run() {
    let winner = |i: usize| ["Model A", "Model B", "Model B", "Tie", "judge_error"][i % 5];
    let line = |i| format!("Why {i}?,Late {i},Early {i},{}", winner(i));
    let run = table("question,response_a,response_b,winner", 10, line);
    let project = Project::new().file("runs/a.csv", run);
    let summary = project.summary(&[]);
    assert_eq!(meanings(&summary), ["win higher"]);
    assert_mean(run_in(&summary, "a"), "win", 0.25, 8);
    assert_mean(run_in(&summary, "b"), "win", 0.5, 8);
    has(&project.rendered().text("runs/b.html"), "Early");
}

#[test]
fn winners_under_letters_that_change_hands_are_only_counted() {
    let line = |i: usize| format!("Why {i}?,{},{}", i.is_multiple_of(2), ["A", "B", "B"][i % 3]);
    let run = only_run("a.csv", table("question,swapped,winner", 9, line));
    assert_eq!(run["metrics"]["winner"]["mean"], Value::Null);
}

#[test]
fn the_parts_of_a_task_are_no_rivals() {
    let header =
        "question,predicted_city,expected_city,city_correct,predicted_day,expected_day,day_correct";
    let run = only_run("a.csv", table(header, 4, |i| format!("Why {i}?,Oslo,Oslo,1,May,June,0")));
    assert_mean(&run, "city_correct", 1.0, 4);
}

#[test]
fn a_setting_of_one_system_does_not_name_the_runs() {
    let run = table("question,bm25_hit,dense_hit,dense_model", 6, |i| format!("Why {i}?,0,1,e5"));
    assert_mean(run_in(&summary("a.csv", run), "bm25"), "hit", 0.0, 6);
}

#[test]
fn the_keys_of_one_structured_answer_are_no_rivals() {
    let row = |i: usize| {
        json!({"question": format!("Why {i}?"), "expected": {"team": "billing", "tier": "low"},
            "predicted": {"team": "billing", "tier": "high"}, "matches": {"team": true, "tier": false}, "f1": 0.5})
    };
    assert_mean(&only_run("a.json", Value::from_iter((0..4).map(row))), "f1", 0.5, 4);
}

#[test]
fn models_with_the_same_scores_under_their_names_are_rivals() {
    let scores = |mark: u8| json!({"accuracy": mark, "clarity": 4, "completeness": 3});
    let row = |i| json!({"question": format!("Why {i}?"), "scores": {"oak_7b": scores(1), "oak_32b": scores(2), "elm_8b": scores(3)}});
    let summary = summary("a.json", Value::from_iter((0..4).map(row)));
    assert_mean(run_in(&summary, "oak_32b"), "accuracy", 2.0, 4);
}

#[test]
fn what_both_or_only_one_got_right_is_no_system() {
    let header =
        "question,plain_answer,rag_answer,plain_correct,rag_correct,both_correct,only_rag_correct";
    let summary =
        summary("a.csv", table(header, 6, |i| format!("Why {i}?,Late {i},Early {i},0,1,0,1")));
    assert_eq!(summary["runs"].as_array().unwrap().len(), 2);
}

#[test]
fn the_ranks_of_several_methods_give_a_run_each() {
    let row = |i| json!({"question": format!("Why {i}?"), "ranks": {"vector": 2, "hybrid": 1}});
    let summary = summary("a.json", Value::from_iter((0..4).map(row)));
    assert_mean(run_in(&summary, "vector"), "mrr", 0.5, 4);
}

#[test]
fn two_timed_things_with_their_gap_saved_are_rivals() {
    let header = "question,oak_time,oak_f1,elm_time,elm_f1,f1_improvement";
    let summary = summary("a.csv", table(header, 4, |i| format!("Why {i}?,1,0.25,2,0.75,0.5")));
    assert_mean(run_in(&summary, "elm"), "f1", 0.75, 4);
}
