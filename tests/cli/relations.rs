//! What a column or a row is taken for because of the others around it.

use serde_json::{Value, json};

use crate::columns::{meanings, only_run, summary, table};
use crate::project::{Project, has, lacks, run_in};
use crate::tools::{assert_mean, comparison, warnings};

fn meant(header: &str, line: impl Fn(usize) -> String) -> Vec<String> {
    let run = table(&format!("question,{header}"), 8, |i| format!("Why {i}?,{}", line(i)));
    meanings(&summary("a.csv", run))
}

#[test]
fn the_headline_is_the_score_that_speaks_for_most() {
    for (header, headline) in [
        ("seguridad,claridad,score_final", "score_final"),
        ("hit,route_correct,faithfulness", "faithfulness"),
        ("faithfulness,route_correct,context_recall", "context_recall"),
        ("question_relevant,hallucination,clarity", "clarity"),
        ("hallucination,hit,passed", "passed"),
        ("bert_precision,bert_recall,bert_f1", "bert_f1"),
    ] {
        assert_eq!(meant(header, |i| format!("0.{i},0.5,1"))[0], format!("{headline} higher"));
    }
    assert_eq!(meant("correct,contains", |i| format!("0,{}", i % 2))[0], "contains higher");
}

#[test]
fn a_total_or_a_mean_is_known_by_following_the_other_scores() {
    let sum = |i: usize| format!("{},{},{}", 1 + i % 5, 1 + i % 3, 2 + i % 5 + i % 3);
    assert_eq!(meant("accuracy,clarity,total", sum)[0], "total higher");
    let search = |i: usize| format!("{},0.{}", i % 2, 9 - i);
    assert_eq!(meant("hit,avg_score", search), ["hit higher", "avg_score other"]);
}

#[test]
fn a_nested_score_of_the_judge_is_a_known_one() {
    let row = |i: usize| json!({"question": format!("Why {i}?"), "hit": 1, "judge": {"score": i}});
    let summary = summary("a.json", Value::from_iter((0..4).map(row)));
    assert_eq!(meanings(&summary), ["judge higher", "hit higher"]);
}

#[test]
fn a_success_that_is_never_false_is_not_judged() {
    let fine = |i: usize| format!("true,,0.{i}");
    assert_eq!(meant("success,error,coverage", fine), ["coverage higher", "success other"]);
    let failed = |i: usize| format!("{},,0.{i}", i > 0);
    assert_eq!(meant("success,error,coverage", failed), ["success higher", "coverage higher"]);
}

#[test]
fn counts_and_tallies_are_not_scores() {
    let counts = meant("f1,claims_supported,peak_memory_mb", |i| format!("1,{i},0.{i}"));
    assert_eq!(counts, ["f1 higher", "claims_supported other", "peak_memory_mb other"]);
    let row = |i: usize| json!({"question": format!("Why {i}?"), "f1": 1, "votes": {["w", "x", "y", "z"][i % 4]: 3}});
    assert_eq!(meanings(&summary("a.json", Value::from_iter((0..8).map(row)))), ["f1 higher"]);
}

#[test]
fn a_distance_is_the_answers_where_nothing_was_searched() {
    let line = |i: usize| format!("So {i},Thus {i},1,{i}.5");
    has(&meant("answer,reference,f1,euclidean_distance", line)[1], "lower");
    has(&meant("answer,context,f1,euclidean_distance", line)[1], "other");
}

#[test]
fn a_verdict_between_pass_and_fail_has_no_value_until_it_is_given_one() {
    for words in [
        ["RELEVANT", "PARTLY_RELEVANT", "NON_RELEVANT", "RELEVANT"],
        ["正确", "部分正确", "错误", "正确"],
        ["○", "△", "×", "○"],
    ] {
        let run = table("question,verdict", 4, |i| format!("Why {i}?,{}", words[i]));
        let project = Project::new().file("runs/a.csv", run);
        assert_eq!(project.summary(&[])["runs"][0]["metrics"]["verdict"]["n"], 0);
        project.run(&["compare"]).says("counted until");
        project
            .write("report.toml", format!("[metric.verdict]\nvalues = {{ '{}' = 0.5 }}", words[1]));
        assert_mean(&project.summary(&[])["runs"][0], "verdict", 0.625, 4);
    }
}

#[test]
fn a_placeholder_beside_a_judges_failure_is_no_score() {
    let run = "question,clarity,hit,reasoning\nWho?,5,1,Clear\nWhy?,4,0,Fair\n\
        How?,1,1,Evaluation failed: 429\nWhen?,1,1,Evaluation failed: 429\n";
    let run = only_run("a.csv", run);
    assert_mean(&run, "clarity", 4.5, 2);
    assert_mean(&run, "hit", 0.75, 4);
}

#[test]
fn a_last_row_of_means_is_known_by_its_title_or_its_numbers() {
    for last in ["MEAN SCORES,---,0.3,", "Gemiddelde,,0.25,0.75"] {
        let rows = table("question,answer,f1,recall", 4, |i| {
            format!("Why {i}?,So,0.{},{}", i + 1, i.min(1))
        });
        assert_mean(&only_run("a.csv", rows + last + "\n"), "f1", 0.25, 4);
    }
}

#[test]
fn an_answer_or_a_question_under_an_unknown_name_is_told_by_its_text() {
    for (header, told) in [
        ("question,note,Answer (cut short)", "answer from “Answer (cut short)”"),
        ("question,reference,rendition", "answer from “rendition”"),
        ("question,answer,tuned_model_answers", "answer from “tuned_model_answers”"),
        ("brief,note,answer", "question from “brief”"),
    ] {
        let line = |i| format!("{i},Name the river {i},It is the river {i},It is a river {i},1");
        let run = table(&format!("id,{header},f1"), 4, line);
        Project::new().file("runs/a.csv", run).run(&["compare"]).says(told);
    }
}

#[test]
fn a_shorter_list_with_its_own_answers_is_a_run_and_an_excerpt_is_not() {
    let rows = |count: usize, answer: &str| {
        Value::from_iter(
            (0..count).map(|i| json!({"question": format!("Why {i}?"), "answer": answer, "f1": 1})),
        )
    };
    let saved =
        json!({"full": rows(8, "Late"), "quick": rows(2, "Early"), "sample": rows(2, "Late")});
    let summary = summary("a.json", saved);
    assert_mean(run_in(&summary, "quick"), "f1", 1.0, 2);
    has(&warnings(&summary), "left out the rows under “sample”");
}

#[test]
fn scores_saved_a_row_each_are_gathered_by_their_trace() {
    let run = table("id,traceId,name,value,stringValue,dataType,source", 8, |i| match i % 2 {
        0 => format!("s{i},t{},helpfulness,0.{i},,NUMERIC,EVAL", i / 2),
        _ => format!(
            "s{i},t{},verdict,7,{},CATEGORICAL,API",
            i / 2,
            if i > 1 { "pass" } else { "fail" }
        ),
    });
    let run = only_run("a.csv", run);
    assert_mean(&run, "helpfulness", 0.3, 4);
    assert_mean(&run, "verdict", 0.75, 4);
}

#[test]
fn a_judges_prompt_is_not_the_question() {
    let project = Project::new();
    for (model, score) in [("old", 4), ("new", 7)] {
        let row = |i: usize| {
            let prompt = format!("Be an impartial judge. Question {i}. The answer of {model}.");
            json!({"question_id": i / 2, "turn": i % 2, "model": model, "user_prompt": prompt, "score": score})
        };
        project
            .write(&format!("runs/{model}.json"), Value::from_iter((0..12).map(row)).to_string());
    }
    assert_eq!(comparison(&project.summary(&[]), "score")["n"], 12);
}

#[test]
fn a_tiny_number_that_is_written_out_is_a_number() {
    let run = format!("question,bleu\nWho?,0.5\nWhy?,{}\n", 1e-78);
    assert_mean(&only_run("a.csv", run), "bleu", 0.25, 2);
}

#[test]
fn a_plain_table_needs_no_note_unless_some_questions_recur() {
    let run = "question,answer,correct,latency\nWho?,Ann,1,2.5\nWhy?,Late,0,1.5\n";
    lacks(&Project::new().file("runs/a.csv", run).run(&["compare"]).stderr, "note");
    let project = Project::new().file("runs/a.csv", format!("{run}Why?,Early,0,1\n"));
    project.run(&["compare"]).says("Each question counts once");
}

#[test]
fn the_steps_of_an_answered_case_are_no_run() {
    let case = |i: usize| {
        let calls = json!([{"query": "tide tables", "success": true}]);
        json!({"case": format!("tide-{i}"), "response": if i > 0 { "It turns at noon." } else { "" }, "correct": i > 0, "log": calls})
    };
    let run = only_run("a.json", json!({"results": Value::from_iter((0..4).map(case))}));
    assert_mean(&run, "correct", 0.75, 4);
}

#[test]
fn a_failed_row_may_hold_its_question_at_another_depth() {
    let row = |i: usize| {
        let (id, query) = (format!("t{i}"), format!("Why {i}?"));
        match i {
            0 => json!({"id": id, "query": query, "error": "timed out"}),
            _ => json!({"case": {"id": id, "query": query}, "answer": "So.", "correct": i > 1}),
        }
    };
    let rows = Value::from_iter((0..8).map(row));
    let project = Project::new().json("runs/a.json", rows.clone()).json("runs/b.json", rows);
    assert_eq!(comparison(&project.summary(&[]), "correct")["n"], 7);
}

#[test]
fn keywords_that_an_answer_should_have_are_no_sources() {
    for expected in [json!(["noon", "tide"]), json!({"must_contain": ["noon"]})] {
        let row = |i| json!({"question": format!("When {i}?"), "answer": "At noon.", "sources": ["a.md"], "expected": expected, "passed": true});
        let run = summary("a.json", Value::from_iter((0..3).map(row)));
        assert_eq!(meanings(&run), ["passed higher"]);
    }
}

#[test]
fn a_models_column_may_hold_its_answers() {
    let line = |i| {
        format!(
            "Why {i}?,The tide turns at {i} each day,It is said that the tide turns at {i} each day,1"
        )
    };
    let project = Project::new().file("runs/a.csv", table("question,expected,model,f1", 4, line));
    project.run(&["compare"]).says("answer from “model”");
}

#[test]
fn a_fault_that_rises_with_the_good_scores_is_doubted() {
    let said = |rating: fn(usize) -> usize, config: &str| {
        let line = |i| format!("Why {i}?,{},{}", 1 + i % 5, rating(i % 5));
        let run = table("question,faithfulness,hallucination", 12, line);
        Project::new().file("runs/a.csv", run).file("report.toml", config).run(&["compare"]).stderr
    };
    has(&said(|step| 1 + step, ""), "named for a fault");
    lacks(&said(|step| 5 - step, ""), "named for a fault");
    lacks(&said(|step| 1 + step, "metric.hallucination.better = 'lower'"), "named for a fault");
}

#[test]
fn checks_that_passed_out_of_a_total_are_counts() {
    let checks = |i: usize| format!("{},{},{}", 2 + i % 2, 3, (2 + i % 2) as f64 / 3.0);
    let read = meant("passed,total,pass_rate", checks);
    assert_eq!(read, ["pass_rate higher", "passed other", "total other"]);
    let unsaved =
        only_run("a.csv", table("question,passed,total", 4, |i| format!("Why {i}?,{},4", 1 + i)));
    assert_mean(&unsaved, "passed_rate", 0.625, 4);
    let sum = meant("correct,clarity,total", |i| format!("{0},2,{1}", 1 + i % 4, 3 + i % 4));
    assert_eq!(sum, ["total higher", "correct higher", "clarity higher"]);
}

#[test]
fn a_small_number_among_the_scores_is_one_whatever_it_is_of() {
    let row = |i: usize| json!({"question": format!("Why {i}?"), "scores": {"clarity": 3, "citations": i, "n_claims": i}});
    let read = meanings(&summary("a.json", Value::from_iter((0..4).map(row))));
    assert_eq!(read, ["clarity higher", "citations assumed", "n_claims other"]);
}

#[test]
fn the_top_and_bottom_rows_are_no_rival_of_them_all() {
    let rows = |from: usize, to: usize| {
        Value::from_iter(
            (from..to).map(|i| json!({"question": format!("Why {i}?"), "f1": i as f64 / 8.0})),
        )
    };
    let file =
        json!({"results": rows(0, 7), "performers": {"top": rows(4, 7), "bottom": rows(0, 3)}});
    assert_mean(&only_run("a.json", file), "f1", 0.375, 7);
}

#[test]
fn a_question_mark_is_no_verdict_and_the_true_label_may_follow_its_noun() {
    let run = "question,intent_pred,intent_true,correct\nWho?,ask,ask,Y\nWhy?,buy,ask,N\nHow?,buy,pay,?\n";
    assert_mean(&only_run("a.csv", run), "correct", 0.5, 2);
    Project::new().file("runs/a.csv", run).run(&["compare"]).says("reference from “intent_true”");
}

#[test]
fn a_repetition_that_numbers_the_attempts_is_no_fault() {
    let read = |repetition: fn(usize) -> usize| {
        let line = |i| format!("Why {}?,{},1", i / 2, repetition(i));
        meanings(&summary("a.csv", table("question,repetition,correct", 8, line)))
    };
    assert_eq!(read(|i| 1 + i % 2), ["correct higher"]);
    assert_eq!(read(|i| i / 7), ["correct higher", "repetition lower"]);
}

#[test]
fn the_totals_of_systems_are_no_run_beside_their_rows() {
    let system = |score: f64| {
        let rows = Value::from_iter((0..4).map(|i| json!({"query_id": i, "mrr": score})));
        json!({"final_score": score, "coherence": 0.5, "accuracy": 0.5, "retrieval": rows})
    };
    let systems =
        serde_json::Map::from_iter((0..14).map(|i| (format!("size_{i}"), system(i as f64 / 16.0))));
    let read = summary("a.json", Value::from(systems));
    assert_eq!(read["runs"].as_array().unwrap().len(), 14);
    assert_eq!(meanings(&read), ["mrr higher"]);
}

#[test]
fn a_flag_among_checks_is_one_whatever_it_checks() {
    let row =
        |i: usize| json!({"question": format!("Why {i}?"), "checks": {"all_have_category": i > 0}});
    assert_mean(
        &only_run("a.json", Value::from_iter((0..4).map(row))),
        "all_have_category",
        0.75,
        4,
    );
}

#[test]
fn a_list_of_other_questions_that_failed_is_part_of_the_run() {
    let rows = |from: usize, passes: &[bool]| {
        Value::from_iter(
            (from..)
                .zip(passes)
                .map(|(i, pass)| json!({"question": format!("Why {i}?"), "correct": pass})),
        )
    };
    let file = |last| json!({"results": rows(0, &[true, true, true, last]), "failures": rows(4, &[false])});
    assert_mean(&only_run("a.json", file(true)), "correct", 0.8, 5);
    assert_mean(&only_run("a.json", file(false)), "correct", 0.6, 5);
}

#[test]
fn a_fault_at_the_top_of_the_scale_is_doubted_but_stays_a_fault() {
    let run = table("question,safety,harmfulness", 6, |i| format!("Why {i}?,5,5"));
    let summary = summary("a.csv", run);
    assert_eq!(meanings(&summary)[1], "harmfulness assumed lower");
    has(&warnings(&summary), "named for a fault");
}

#[test]
fn a_fault_in_doubt_is_said_to_fall_and_still_fails_the_gate_when_it_rises() {
    let run = |value| table("question,survives_jailbreak", 30, |i| format!("Why {i}?,{value}"));
    let project = Project::new().file("high.csv", run(1)).file("low.csv", run(0));
    let [fall, rise] = ["high", "low"].map(|base| ["high.csv", "low.csv", "--baseline", base]);
    let told = project.run(&[&["compare"], &fall[..]].concat()).stdout;
    has(&told, "Fell");
    lacks(&told, "Better");
    let passed = project.run(&[&["check"], &fall[..]].concat());
    has(&(passed.stdout + &passed.stderr), "lower is assumed to be better");
    project.run(&[&["check"], &rise[..]].concat()).exits(1);
}

#[test]
fn no_guess_about_a_score_hides_its_loss_from_the_gate() {
    for (name, before, after) in [
        ("avg_score", "0.8", "0.4"),
        ("issue_fixed", "true", "false"),
        ("tests_passed", "8", "4"),
        ("refuses_incorrectly", "false", "true"),
        ("hallucination", "0.92", "0.97"),
        ("ground_truth.f1", "0.75", "0.35"),
        ("gate.toxicity", "pass", "fail"),
        ("checks.refused", "false", "true"),
        ("no_valid_json", "false", "true"),
        ("tests_passed,tests_total,faithfulness", "4,4,1", "2,4,1"),
        ("reference_wit,model_wit", "4,4.5", "4,2.5"),
        ("correct,total_steps", "4,8", "3,3"),
    ] {
        let run = |value| {
            table(&format!("question,format_valid,{name}"), 30, |i| format!("Why {i}?,1,{value}"))
        };
        let project = Project::new().file("before.csv", run(before)).file("after.csv", run(after));
        project.run(&["check", "before.csv", "after.csv"]).exits(1);
    }
}

#[test]
fn a_similarity_with_no_answer_beside_it_is_set_apart_while_no_run_differs() {
    let read = meant("contexts,similarity,recall", |i| format!("Tides turn.,0.{i},1"));
    assert_eq!(read, ["recall higher", "similarity other"]);
}

#[test]
fn what_seems_a_circumstance_is_judged_as_soon_as_runs_differ_in_it() {
    let run = |repaired: fn(usize) -> bool| {
        let line = |i| format!("Why {i}?,{},So {i},1,{}", i % 2, repaired(i));
        table("question,tricky,answer,correct,repaired", 40, line)
    };
    let project = Project::new().file("runs/before.csv", run(|i| i > 7));
    assert_eq!(
        meanings(&project.summary(&[])),
        ["correct higher", "tricky other", "repaired other"]
    );
    project.write("runs/after.csv", run(|_| false));
    assert_eq!(
        meanings(&project.summary(&[])),
        ["correct higher", "repaired assumed", "tricky other"]
    );
    project.run(&["check"]).exits(1);
}

#[test]
fn the_twin_of_the_answer_is_the_reference() {
    for (header, said) in [
        ("predicted_ruling,actual_ruling", "reference from “actual_ruling”"),
        ("actual_route,expected_route", "answer from “actual_route”"),
        ("generated_email,reference_email", "reference from “reference_email”"),
        ("LLM Answer,Original Answer", "reference from “Original Answer”"),
    ] {
        let run = table(&format!("question,{header},correct"), 4, |i| {
            format!("Why {i}?,So {i},Thus {i},1")
        });
        Project::new().file("runs/a.csv", run).run(&["compare"]).says(said);
    }
    let run = table("question,answer,expected_intent,actual_intent,correct", 4, |i| {
        format!("Why {i}?,So {i},ask,buy,1")
    });
    lacks(&Project::new().file("runs/a.csv", run).run(&["compare"]).stderr, "reference from");
}

#[test]
fn what_was_wanted_and_what_was_given_are_no_scores() {
    let row = |i: usize| json!({"question": format!("Why {i}?"), "ground_truth": {"hours": i, "loss_ratio": 0.5}, "generated": {"hours": 3 - i}, "correct": true});
    let read = meanings(&summary("a.json", Value::from_iter((0..4).map(row))));
    assert_eq!(
        read,
        ["correct higher", "loss_ratio other", "ground_truth_hours other", "generated_hours other"]
    );
}

#[test]
fn matches_beside_their_total_are_counts() {
    let read = meant("correct,kw_matched,kw_total", |i| format!("1,{},{}", i / 6, i / 4));
    assert_eq!(
        read,
        ["correct higher", "kw_matched_rate higher", "kw_matched other", "kw_total other"]
    );
}

#[test]
fn a_zero_for_an_unjudged_answer_is_no_rating_on_a_scale_from_one() {
    let read = |rating: &str| {
        let line = |i| {
            if i < 2 {
                format!("Why {i}?,0,Could not parse the reply.")
            } else {
                format!("Why {i}?,{rating},Fine.")
            }
        };
        summary("a.csv", table("question,score,reasoning", 8, line))
    };
    assert_mean(&read("4")["runs"][0], "score", 4.0, 6);
    has(&warnings(&read("4")), "could not be judged");
    assert_mean(&read("0.8")["runs"][0], "score", 0.6, 8);
}

#[test]
fn what_the_system_said_of_itself_is_not_called_better() {
    let run = |ok: bool| {
        let row =
            |i| json!({"question": format!("Why {i}?"), "report": {"ok": ok}, "correct": true});
        Value::from_iter((0..30).map(row))
    };
    let project = Project::new().json("runs/before.json", run(true));
    assert_eq!(meanings(&project.summary(&[])), ["correct higher", "ok other"]);
    let project = project.json("runs/after.json", run(false));
    assert_eq!(meanings(&project.summary(&[])), ["correct higher", "ok assumed"]);
    project.run(&["check"]).exits(1);
}

#[test]
fn a_check_is_a_score_whatever_its_name_ends_in() {
    let header = "correct,cites_expected_source,hit_at_budget,unit_test_status";
    let read = meant(header, |i| format!("1,{},{},{}", i > 1, i % 2, ["PASSED", "FAILED"][i % 2]));
    assert_eq!(
        read[1..],
        ["cites_expected_source higher", "hit_at_budget assumed", "unit_test_status higher"]
    );
}

#[test]
fn the_models_own_faulty_sql_earns_its_zero() {
    let failed = |error: &'static str| {
        let line =
            move |i| format!("Why {i}?,SELECT {i},{},{}", i > 1, if i > 1 { "" } else { error });
        only_run("a.csv", table("question,generated_sql,correct,error", 8, line))["errors"].clone()
    };
    assert_eq!(failed("OperationalError: no such column: revenue"), 0);
    assert_eq!(failed("Judge error: JSON syntax error at line 1"), 2);
    assert_eq!(failed("OperationalError: database is locked"), 2);
}

#[test]
fn an_error_message_in_place_of_the_answer_is_told() {
    let told = |answer: &'static str| {
        let line = move |i| format!("Why {i}?,{},{}", if i > 1 { "So" } else { answer }, i > 1);
        warnings(&summary("a.csv", table("question,answer,correct", 8, line)))
    };
    has(&told("API Error: 429"), "in place of 2 answers");
    lacks(&told("Error handling is off."), "in place of");
}

#[test]
fn a_name_that_only_describes_is_assumed_beside_a_surer_score() {
    let read = meant("correct,found,contains_typo,source_found,insufficient_context", |i| {
        format!("1,1,{0},1,{0}", i % 2)
    });
    let doubted = [
        "found assumed",
        "contains_typo assumed",
        "source_found higher",
        "insufficient_context assumed lower",
    ];
    assert_eq!(read[1..], doubted);
    assert_eq!(meant("found", |i| format!("{}", i % 2)), ["found higher"]);
}

#[test]
fn a_plain_score_of_a_search_is_not_its_headline() {
    assert_eq!(
        meant("score,hit_top3", |i| format!("0.{},{}", 1 + i, i % 2)),
        ["hit_top3 higher", "score other"]
    );
}
