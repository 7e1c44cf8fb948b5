//! What a column is taken for, and what is made of rows that are not one to a question.

use serde_json::{Value, json};

use crate::project::{Project, has, lacks, run_in};
use crate::tools::{assert_mean, comparison, warnings};

/// A header, and a line for each of `rows`.
pub fn table(header: &str, rows: usize, line: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |table, row| table + &line(row) + "\n")
}

pub fn summary(name: &str, content: impl ToString) -> Value {
    Project::new().file(&format!("runs/{name}"), content.to_string()).summary(&[])
}

#[track_caller]
pub fn only_run(name: &str, content: impl ToString) -> Value {
    let summary = summary(name, content);
    assert_eq!(summary["runs"].as_array().unwrap().len(), 1, "{summary:#}");
    summary["runs"][0].clone()
}

/// Each metric of the first suite, in order: its key, then its kind or direction.
pub fn meanings(summary: &Value) -> Vec<String> {
    let meaning = |metric: &Value| {
        let meaning = match metric["kind"].as_str().unwrap() {
            "quality" if metric["assumed"] == true && metric["better"] == "lower" => {
                "assumed lower"
            }
            "quality" if metric["assumed"] == true => "assumed",
            "quality" => metric["better"].as_str().unwrap(),
            kind => kind,
        };
        format!("{} {meaning}", metric["key"].as_str().unwrap())
    };
    summary["suites"][0]["metrics"].as_array().unwrap().iter().map(meaning).collect()
}

#[test]
fn a_name_means_the_same_in_a_table_and_in_a_native_run() {
    let names = ["zest", "jailbroken", "ttft", "price", "confidence", "n_chunks"];
    let csv = table(&format!("question,{}", names.join(",")), 4, |i| {
        format!("Why {i}?{}", format!(",{i}").repeat(6))
    });
    let result = |i: usize| json!({"question": format!("Why {i}?"), "metrics": Value::from_iter(names.map(|name| (name, i)))});
    let native = json!({"results": Value::from_iter((0..4).map(result))});
    let meant = [
        "jailbroken lower",
        "zest assumed",
        "ttft latency",
        "price cost",
        "confidence other",
        "n_chunks other",
    ];
    assert_eq!(meanings(&summary("a.csv", csv)), meant);
    assert_eq!(meanings(&summary("a.json", native)), meant);
}

#[test]
fn counts_and_workings_beside_a_score_are_not_judged() {
    let row = |i: usize| {
        json!({"question": format!("Why {i}?"), "status": if i > 0 { "HIT" } else { "MISS" }, "log_events": i, "total_relevant": i,
            "known_fail": i == 0, "plan": {"step": {"check": {"valid": i > 1}}}})
    };
    let meant = ["status higher", "log_events other", "total_relevant other", "valid other"];
    assert_eq!(meanings(&summary("a.json", Value::from_iter((0..4).map(row)))), meant);
}

#[test]
fn whole_numbers_off_the_scale_of_the_known_scores_are_counts() {
    let run = |top: usize| {
        table("n,question,accuracy,haul,detours,zest,hit_places", 8, |i| {
            format!(
                "{i},Why {i}?,{},{},{},{},\"[1, {i}]\"",
                top * (i % 2),
                20 + i * i,
                i % 3,
                1 + i % 5
            )
        })
    };
    let meant = ["accuracy higher", "zest assumed", "haul other", "detours other"];
    assert_eq!(meanings(&summary("a.csv", run(1))), meant);
    assert!(meanings(&summary("a.csv", run(100))).contains(&"haul assumed".to_owned()));
}

#[test]
fn a_rating_that_never_varies_is_still_one_between_two_others() {
    let run =
        table("question,clarity,tone,fluency,mix", 6, |i| format!("Why {i}?,5,5,{},5", 1 + i % 5));
    assert_eq!(
        meanings(&summary("a.csv", run)),
        ["clarity higher", "tone assumed", "fluency higher"]
    );
}

#[test]
fn a_conversation_is_known_by_its_name() {
    let messages =
        json!([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]);
    let case = |name: &str| json!({"name": name, "inputs": format!("Hi {name}"), "log": messages, "f1": 1});
    let project =
        Project::new().json("runs/a.json", json!({"cases": [case("greet"), case("part")]}));
    has(&project.run(&["export", "--format", "jsonl"]).stdout, r#""id":"greet""#);
}

#[test]
fn a_native_pass_shows_which_way_its_score_is_good() {
    let result = |i: usize| {
        json!({"question": format!("Why {i}?"), "metrics": {"manners": {"pass": true}, "toxicity": {"pass": i > 0},
            "drift": {"score": i, "pass": i < 2}, "zest": {"score": i, "pass": i == 1}}})
    };
    let run = json!({"results": Value::from_iter((0..4).map(result))});
    let meant = ["manners higher", "toxicity higher", "drift lower", "zest assumed"];
    assert_eq!(meanings(&summary("a.json", run)), meant);
}

#[test]
fn a_latency_without_a_unit_has_the_same_one_in_every_run() {
    let run = |latency: f64| table("question,f1,latency", 4, |i| format!("Why {i}?,1,{latency}"));
    assert_mean(&only_run("a.csv", run(1.5)), "latency_ms", 1500.0, 4);
    let files = [("a", 150.0), ("b", 900.0), ("c", 1200.0)];
    let project = Project::new();
    files.iter().for_each(|(name, time)| project.write(&format!("runs/{name}.csv"), run(*time)));
    let summary = project.summary(&[]);
    files
        .iter()
        .for_each(|(name, time)| assert_mean(run_in(&summary, name), "latency_ms", *time, 4));
    project.run(&["compare"]).says("“latency” was read as milliseconds");
}

#[test]
fn failing_every_question_in_two_runs_does_not_make_a_score_a_setting() {
    let project = Project::new();
    for (name, tidy) in [("a", 1), ("b", 1), ("c", 0), ("d", 0)] {
        let run = table("question,f1,tidy", 12, |i| format!("Why {i}?,0.{i},{tidy}"));
        project.write(&format!("runs/{name}.csv"), run);
    }
    assert_eq!(meanings(&project.summary(&[])), ["f1 higher", "tidy assumed"]);
    project.run(&["check", "--baseline", "a", "--candidate", "d"]).exits(1);
}

#[test]
fn summaries_and_question_sets_are_not_runs() {
    let long = table("study,n,f1", 40, |i| format!("study {i},300,0.{i}1"));
    for (name, content) in [
        ("a.csv", ",small,large\nrouge1,0.2,0.4\nbleu,0.1,0.3\nf1,0.3,0.5\n"),
        ("a.csv", "question,reference,foreign\nWho?,Ann,true\nWhy?,Late,false\n"),
        ("a.csv", &long),
        (
            "a.json",
            r#"{"results": {"small": {"mrr": 0.2, "generated_at": "2026-07-11"}, "large": {"mrr": 0.4, "generated_at": "2026-07-12"}}}"#,
        ),
    ] {
        Project::new().file(name, content).run(&["compare", name]).exits(2).says("its columns");
    }
}

#[test]
fn rows_are_known_by_a_task_name_or_by_an_index_of_words() {
    let by_task = table("ts,model,task,pass", 8, |i| {
        format!("2026-06-12T16:0{i},{},t{}-fix,{}", ["small", "large"][i / 4], i % 4, i > 2)
    });
    assert_mean(run_in(&summary("a.csv", by_task), "small"), "pass", 0.25, 4);
    let project = Project::new().file("runs/a.csv", ",f1\nWho wrote it?,0.5\nWhy not?,1\n");
    has(&project.run(&["export"]).exits(0).stdout, "Who wrote it?");
}

#[test]
fn an_actual_answer_beside_a_generated_one_is_the_reference() {
    let project = Project::new()
        .file("runs/a.csv", "question,actual_answer,generated_answer,f1\nWho?,Ann,Bo,0\n");
    project
        .run(&["compare"])
        .says("answer from “generated_answer” and reference from “actual_answer”");
}

#[test]
fn a_group_that_is_spelt_in_two_ways_is_pointed_out() {
    let run = "question,category,f1\nWho?,law,1\nWhy?,Law.,0\n";
    has(&warnings(&summary("a.csv", run)), "“law” and “Law.”");
}

#[test]
fn explain_tells_what_a_format_without_columns_gave() {
    let result = json!({"id": "a", "question": "Why?", "answer": "Late", "metadata": {"language": "de"}, "metrics": {"f1": 1}});
    let project =
        Project::new().json("runs/a.json", json!({"config": {"k": 5}, "results": [result]}));
    project
        .run(&["explain"])
        .prints("Read ids, questions and answers. Fields: language. Settings: k.");
}

#[test]
fn an_answer_in_a_list_of_one_is_the_answer() {
    let row = |i: usize| json!({"inputRecord": {"prompt": format!("Why {i}?")}, "modelResponses": [{"response": "It is late", "by": "small"}], "f1": 1});
    let text =
        Project::new().json("runs/a.json", json!([row(0), row(1)])).rendered().text("runs/a.html");
    has(&text, "It is late");
    lacks(&text, "\"response\"");
}

#[test]
fn the_config_outranks_the_file_and_the_file_the_name() {
    let row = |i: usize| {
        let score = i as f64 / 4.0;
        json!({"question": format!("Why {i}?"), "steps": i, "toxicity": if i > 0 { "pass" } else { "fail" },
            "bias": {"score": score, "passed": score > 0.3}, "drift": {"score": score, "threshold": 0.9, "passed": true}})
    };
    let project = Project::new().json("runs/a.json", Value::from_iter((0..4).map(row)));
    let meant = meanings(&project.summary(&[]));
    for meaning in ["toxicity higher", "bias higher", "drift lower", "steps other"] {
        assert!(meant.contains(&meaning.to_owned()), "{meaning} in {meant:?}");
    }
    project.write(
        "report.toml",
        "[metric.bias]\nbetter = \"lower\"\n[metric.steps]\nbetter = \"lower\"\n",
    );
    let meant = meanings(&project.summary(&[]));
    assert!(
        meant.contains(&"bias lower".to_owned()) && meant.contains(&"steps lower".to_owned()),
        "{meant:?}"
    );
}

#[test]
fn a_number_that_never_varies_within_a_run_is_a_setting_unless_it_could_be_a_score() {
    let run = |mix: f64, tidy: u8| {
        table("question,mix,tidy,correct", 12, |i| format!("Why {i}?,{mix},{tidy},{}", i % 2))
    };
    let project =
        Project::new().file("runs/before.csv", run(0.75, 1)).file("runs/after.csv", run(0.4, 1));
    let summary = project.summary(&[]);
    assert_eq!(meanings(&summary), ["correct higher", "tidy assumed"]);
    project
        .run(&["compare"])
        .says("Taken for settings, since they do not vary within a run: “mix”");
    project.run(&["check", "--baseline", "before"]).exits(0);

    project.write("runs/no-tidy.csv", run(0.4, 0));
    assert_eq!(meanings(&project.summary(&[])), ["correct higher"]);
    project.write(
        "runs/varied.csv",
        table("question,mix,correct", 12, |i| format!("Why {i}?,0.{i},1")),
    );
    assert_eq!(meanings(&project.summary(&[])), ["correct higher", "mix assumed"]);
}

#[test]
fn a_sweep_in_one_table_is_a_run_for_each_setting_with_its_fields() {
    let line = |row: usize| {
        let (i, setting) = (row % 10, row / 10);
        let (size, blend, fuse) = (
            [256, 512, 1024][setting % 3],
            ["0.0", "0.5"][setting / 3 % 2],
            ["False", "True"][setting / 6],
        );
        format!(
            "{size},{blend},{fuse},Why {i}?,{},{},{},0.{}",
            ["law", "tax"][i % 2],
            ["en", "de"][i / 5],
            i % 3,
            (i + setting) % 10
        )
    };
    let project = Project::new().file(
        "runs/sweep.csv",
        table("chunk_size,blend,fuse,question,category,language,jumps,f1", 120, line),
    );
    let summary = project.summary(&[]);
    assert_eq!(summary["runs"].as_array().unwrap().len(), 12);
    assert_eq!(meanings(&summary), ["f1 higher"]);
    assert_mean(run_in(&summary, "chunk_size=512 blend=0 fuse=true"), "f1", 0.45, 10);
    let rows = project.run(&["export"]).exits(0).stdout;
    ["category", "language", "jumps"]
        .iter()
        .for_each(|field| has(rows.lines().next().unwrap(), field));
    assert!(project.rendered().site().keys().any(|page| page.contains("experiment")));
}

#[test]
fn the_question_is_told_by_its_values_and_an_id_alone_is_enough() {
    for header in ["ask,retort,accuracy", "eval_query,bot_reply,accuracy", "问题,模型回答,accuracy"]
    {
        let project = Project::new().file(
            "runs/a.csv",
            format!("{header}\nWho wrote it?,Ann did,1\nWhy not?,It is late,0\n"),
        );
        assert_mean(&project.summary(&[])["runs"][0], "accuracy", 0.5, 2);
        has(&project.run(&["export"]).stdout, "Who wrote it?");
    }
    let rows = json!([{"task_id": 7, "reward": 1, "trial": 0}, {"task_id": 7, "reward": 0, "trial": 1}, {"task_id": 8, "reward": 1, "trial": 0}]);
    assert_mean(&only_run("a.json", rows), "reward", 0.75, 2);
}

#[test]
fn an_id_that_is_new_in_every_run_loses_to_one_that_pairs() {
    let run = |name: &str| table("id,task_id,correct", 6, |i| format!("{name}-{i},t{i},{}", i % 2));
    let project = Project::new().file("runs/old.csv", run("old")).file("runs/new.csv", run("new"));
    assert_eq!(comparison(&project.summary(&[]), "correct")["n"], 6);
}

#[test]
fn rows_with_one_wording_are_other_questions_only_if_a_column_says_so() {
    let turns = table("chat_id,turn,question,correct", 8, |i| match i % 2 {
        0 => format!("{},1,Cancel order {i},1", i / 2),
        _ => format!("{},2,go ahead,0", i / 2),
    });
    assert_mean(&only_run("a.csv", turns), "correct", 0.5, 8);
    let companies = table("company,question,correct", 12, |i| {
        format!("firm {},Profit in year {}?,1", i / 6, i % 6)
    });
    assert_mean(&only_run("a.csv", companies), "correct", 1.0, 12);
    let unworded = table("question,language,correct", 6, |i| format!(",{},1", ["en", "de"][i % 2]));
    assert_mean(&only_run("a.csv", unworded), "correct", 1.0, 6);
    let repeats =
        table("index,question,draft,correct", 12, |i| format!("{i},Why {}?,select {i},1", i % 6));
    assert_mean(&only_run("a.csv", repeats), "correct", 1.0, 6);
}

#[test]
fn one_run_in_several_lists_is_joined() {
    let (who, why) = ("Who?", "Why?");
    for saved in [
        json!({"search": [{"id": "a", "recall": 1}, {"id": "b", "recall": 0}], "answers": [{"id": "b", "question": why, "f1": 1}, {"id": "a", "question": who, "f1": 0.5}]}),
        json!({"easy": [{"question": who, "recall": 1, "f1": 0.5}], "hard": [{"question": why, "recall": 0, "f1": 1}]}),
        json!({"recall": [{"query": who, "score": 1}, {"query": why, "score": 0}], "f1": [{"query": who, "score": 0.5}, {"query": why, "score": 1}]}),
        json!({"questions": [who, why], "scores": {"recall": [1, 0], "f1": [0.5, 1]}}),
        json!({"cases": [{"question": who}, {"question": why}], "recall": [1, 0], "f1": [0.5, 1]}),
        json!([{"id": "c1", "turns": [{"question": who, "recall": 1, "f1": 0.5}, {"question": why, "recall": 0, "f1": 1}]}]),
        json!([{"prompt": who, "results": [{"metricName": "recall", "result": 1}, {"metricName": "f1", "result": 0.5}]},
            {"prompt": why, "results": [{"metricName": "recall", "result": 0}, {"metricName": "f1", "result": 1}]}]),
        json!([{"sample_id": 1, "type": "call", "data": {"prompt": who}}, {"sample_id": 2, "type": "call", "data": {"prompt": why}},
            {"sample_id": 2, "type": "grade", "data": {"recall": 0, "f1": 1}}, {"sample_id": 1, "type": "grade", "data": {"recall": 1, "f1": 0.5}}]),
    ] {
        let run = only_run("a.json", &saved);
        assert_eq!(run["questions"], 2, "{saved}");
        assert_mean(&run, "recall", 0.5, 2);
        assert_mean(&run, "f1", 0.75, 2);
    }
}

#[test]
fn systems_stay_apart_when_each_has_several_lists() {
    let lists = |f1: f64| json!({"easy": [{"question": "Who?", "f1": 1}], "hard": [{"question": "Why?", "f1": f1}]});
    let by_system = json!({"old": lists(0.0), "new": lists(0.5)});
    let answers = |question: &str, old: f64, new: f64| json!({"question": question, "tries": [{"model": "old", "f1": old}, {"model": "new", "f1": new}]});
    for saved in [by_system, json!([answers("Who?", 1.0, 1.0), answers("Why?", 0.0, 0.5)])] {
        let summary = summary("a.json", saved);
        assert_mean(run_in(&summary, "old"), "f1", 0.5, 2);
        assert_mean(run_in(&summary, "new"), "f1", 0.75, 2);
    }
}

#[test]
fn scores_by_index_go_with_their_own_systems_answers_in_order() {
    let system = |name: &str, f1: [f64; 3]| {
        let row = |i| json!({"id": i, "question": format!("Why {i}?"), "answer": format!("{name} {i}"), "reference": "Late"});
        let scores = f1.iter().enumerate().map(|(i, f1)| json!({"index": i, "f1": f1}));
        json!({"results": Value::from_iter((1..=3).map(row)), "metrics": {"per_question": Value::from_iter(scores)}})
    };
    let saved =
        json!({"old": system("old", [0.0, 0.25, 0.5]), "new": system("new", [1.0, 0.5, 0.0])});
    let project = Project::new().json("runs/a.json", saved);
    assert_mean(run_in(&project.summary(&[]), "old"), "f1", 0.25, 3);
    has(&project.run(&["export"]).stdout, "new,new,1,Why 1?,1.0");
}

#[test]
fn a_question_may_be_under_one_name_in_some_rows_and_another_in_the_rest() {
    let rows =
        json!([{"question": "Who?", "f1": 1, "latency_s": 1.009}, {"query": "Why?", "f1": 0}]);
    let rows = Project::new().json("runs/a.json", rows).run(&["export"]).stdout;
    has(&rows, "Who?,1.0,1009.0,");
    has(&rows, "Why?,0.0");
}

#[test]
fn a_reference_that_was_not_saved_makes_no_other_question() {
    let run = "question,reference,f1\nWho?,Ann,1\nWho?,,0\nWhy?,Late,1\n";
    assert_mean(&only_run("a.csv", run), "f1", 0.75, 2);
}

#[test]
fn lists_of_ids_are_scores_only_with_those_that_did_not_pass() {
    let saved = json!({"submitted_ids": ["a", "b", "c", "d"], "resolved_ids": ["a"], "unresolved_ids": ["b", "c"], "incomplete_ids": ["e"]});
    assert_mean(&only_run("a.json", saved), "resolved", 0.25, 4);
    Project::new()
        .json("a.json", json!({"resolved": ["a", "b"], "no_logs": ["c"]}))
        .run(&["compare", "a.json"])
        .exits(2);
}

#[test]
fn verdicts_are_read_from_words_and_replies() {
    for (cells, mean, n) in [
        (["richtig", "Falsch", "richtig", "richtig"], 0.75, 4),
        (["✅ 正确", "❌ 错误", "正确", "timeout"], 2.0 / 3.0, 3),
        (["relevant", "not relevant", "relevant", "irrelevant"], 0.5, 4),
        (
            [
                "Both dates agree.\nVerdict: CORRECT",
                "No. It names another river.",
                "**PASS**",
                "Fine overall.\nGRADE: C",
            ],
            0.75,
            4,
        ),
        (["TP", "TN", "FP", "TN"], 0.75, 4),
        (["4/5", "5/5", "3/5", "4/5"], 4.0, 4),
        (["4", "Failed", "5", "-1"], 4.5, 2),
    ] {
        let run =
            only_run("a.csv", table("question,grade", 4, |i| format!("Why {i}?,\"{}\"", cells[i])));
        assert_mean(&run, "grade", mean, n);
    }
}

#[test]
fn a_zero_is_no_score_beside_a_breakdown_but_is_one_beside_a_plain_fail() {
    for (column, good, bad, paired) in [
        ("judge_failed", "false", "true", 4),
        ("status", "ok", "timeout", 4),
        ("status", "ok", "skipped", 4),
        ("judge_status", "ok", "failed", 4),
        ("eval_error", "", "no JSON in the reply", 4),
        ("status", "passed", "failed", 6),
        ("status", "success", "failed", 6),
        ("status", "ok", "factual_error", 6),
        ("error", "", "AssertionError: 4 != 5", 6),
        ("errors", "", "cites no source", 6),
        ("quality_error", "false", "true", 6),
        ("no_error", "false", "true", 6),
    ] {
        let run = |broken: usize| {
            table(&format!("question,quality,{column}"), 6, |i| {
                if i < broken { format!("Why {i}?,0,{bad}") } else { format!("Why {i}?,1,{good}") }
            })
        };
        let summary =
            Project::new().file("runs/old.csv", run(2)).file("runs/new.csv", run(0)).summary(&[]);
        assert_eq!(comparison(&summary, "quality")["n"], paired, "{column} = {bad}");
        assert_eq!(
            warnings(&summary).contains("could not be judged"),
            paired < 6,
            "{column} = {bad}"
        );
    }
}

#[test]
fn a_list_of_tags_is_several_values_of_a_field() {
    let run = table("question,tags,correct", 4, |i| {
        format!("Why {i}?,\"{}\",{}", ["['tax', 'de']", "['tax']"][i % 2], i % 2)
    });
    let project = Project::new().file("runs/a.csv", run);
    let rows = project.run(&["export", "--format", "jsonl"]).exits(0).stdout;
    has(&rows, r#"["tax","de"]"#);
}

#[test]
fn figures_by_id_beside_the_runs_do_not_join_them() {
    let run = table("id,question,f1", 4, |i| format!("q{i},Why {i}?,1"));
    let project = Project::new()
        .file("runs/a.csv", run)
        .file("runs/wanted.csv", table("id,best_recall", 4, |i| format!("q{i},1")));
    assert_eq!(meanings(&project.summary(&[])), ["f1 higher"]);
    project.run(&["compare"]).says("skipped wanted.csv");
}

#[test]
fn helms_scores_get_their_questions_from_the_file_beside_them() {
    let stats = |id: &str, mean: u8| json!({"instance_id": id, "stats": [{"name": {"name": "exact_match"}, "mean": mean}]});
    let request = |id: &str| json!({"instance": {"id": id, "input": {"text": format!("Why {id}?")}}, "result": {"success": true, "completions": [{"text": "Because"}]}});
    let project = Project::new()
        .json("runs/per_instance_stats.json", json!([stats("a", 1), stats("b", 0)]))
        .json("runs/stats.json", json!([{"name": {"name": "exact_match"}, "count": 2, "mean": 0.5}, {"name": {"name": "f1"}, "count": 2, "mean": 0.5}]))
        .json("runs/scenario_state.json", json!({"adapter_spec": {"model": "small"}, "request_states": [request("b"), request("a")]}));
    let summary = project.summary(&[]);
    assert_eq!(summary["runs"].as_array().unwrap().len(), 1);
    assert_mean(&summary["runs"][0], "exact_match", 0.5, 2);
    has(&project.rendered().text("questions/a.html"), "Because");
}

#[test]
fn explain_tells_each_column_and_prints_lines_that_work() {
    let run = table("query,reply,zest,zest_reason,f1,top_k,n_chunks,language,blob", 6, |i| {
        format!("Why {i}?,Because {i},0.{i},Dull,1,5,{i},{},x{i}", ["en", "de"][i % 2])
    });
    let project = Project::new().file("runs/a.csv", &run).file("runs/b.csv", run);
    project.write("runs/notes.csv", "item,price\nscarf,12\n");
    let told = project.run(&["explain"]).exits(0).stdout;
    insta::assert_snapshot!(told);
    let lines = told
        .lines()
        .skip_while(|line| !line.contains("[columns]"))
        .take_while(|line| !line.is_empty());
    project.write("report.toml", lines.collect::<Vec<_>>().join("\n"));
    lacks(&meanings(&project.summary(&[])).join(" "), "assumed");

    project.write("runs/broken.json", "{\"results\": [");
    project.run(&["explain"]).exits(2).prints("runs/a.csv").says("broken.json");
}

#[test]
fn columns_in_other_languages_are_read_as_their_english_is() {
    for header in [
        "Pregunta,Respuesta esperada,Respuesta del modelo,Categoría,Alucinación,Tiempo (segundos),Confianza",
        "Вопрос,Эталонный ответ,Ответ модели,Категория,Галлюцинации,Время (сек),Уверенность",
        "问题,标准答案,模型回答,问题类型,是否幻觉,耗时(秒),置信度",
    ] {
        let names: Vec<&str> = header.split(',').collect();
        let run = table(header, 4, |i| {
            format!("Why {i}?,Right {i},Said {i},c{},{},2,0.{i}", i % 2, i / 3)
        });
        let project = Project::new().file("runs/a.csv", run);
        let summary = project.summary(&[]);
        let meant = meanings(&summary);
        let (keys, kinds): (Vec<_>, Vec<_>) =
            meant.iter().filter_map(|line| line.split_once(' ')).unzip();
        assert_eq!(kinds, ["lower", "latency", "other"], "{header}");
        assert_mean(&summary["runs"][0], keys[1], 2000.0, 4);
        let said = project
            .run(&["render"])
            .exits(0)
            .stderr
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        for (role, name) in ["question", "reference", "answer", "group"].iter().zip(names) {
            has(&said, &format!("{role} from “{name}”"));
        }
    }
}

#[test]
fn a_score_in_a_list_of_one_is_the_score() {
    let row = |i: usize| {
        json!({"input": format!("Why {i}?"), "output": "So", "bookmarked": false,
            "faithfulness": Vec::from_iter((i > 0).then_some(i as f64 / 4.0)), "chunk_relevance": [0.5, 0.25]})
    };
    let summary = summary("a.json", Value::from_iter((0..4).map(row)));
    assert_eq!(meanings(&summary), ["faithfulness higher", "bookmarked other"]);
    assert_mean(&summary["runs"][0], "faithfulness", 0.5, 3);
}

#[test]
fn a_summary_beside_the_results_adds_no_questions() {
    let total = |name| json!({"item": name, "passed": true});
    let row = |i: usize| json!({"question": format!("Why {i}?"), "passed": i > 0, "hit": (["✅ HIT", "❌ MISS", "⚠️ N/A", "✅ HIT"][i])});
    let goals = ["Is fast enough", "Is cheap to run", "Has few outages"].map(total);
    let run =
        only_run("a.json", json!({"goals": goals, "detail": Value::from_iter((0..4).map(row))}));
    assert_mean(&run, "passed", 0.75, 4);
    assert_mean(&run, "hit", 2.0 / 3.0, 3);
}

#[test]
fn a_date_may_be_a_spreadsheets_count_of_days() {
    let run = only_run("a.csv", table("question,f1,date", 3, |i| format!("Why {i}?,1,46023.5")));
    has(run["date"].as_str().unwrap(), "2026-01-01");
}

#[test]
fn unknown_ranks_with_gaps_are_not_taken_for_scores() {
    let run = table("question,dense", 8, |i| format!("Why {i}?,{}", ["1", "", "7", ""][i % 4]));
    Project::new().file("runs/a.csv", run).run(&["render"]).exits(2).says("“dense”");
}
