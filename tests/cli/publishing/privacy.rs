//! What must never reach a published site. Every planted marker starts with `zzq`.

use serde_json::{Value, json};

use crate::project::{Project, has, lacks, run_in};

const TRACE: &str = "Traceback (most recent call last):\n  File \"/home/zzquser/rag/app.py\", line 3, in zzqframe\n    zzqcode()\nTimeoutError: no reply from https://ann:zzqpassword@llm.test for zzqapikey123";

/// `private` goes wherever `hide_text` must remove it.
fn run(private: &str, correct: u8) -> Value {
    let source = |name: &str| format!("/home/zzquser/corpus/{name}/README.md");
    let claims =
        json!([{"claim": format!("{private}claim"), "supported": correct == 1, "chunk": 1}]);
    json!({
        "config": {
            "llm": {"api_key": "zzqapikey123", "max_tokens": 777},
            "index": "/Users/zzqmac/index",
            "system_prompt": format!("Be {private}prompt."),
            "note": "uses sk-zzqToken0123456789abcdef",
        },
        "results": [
            {
                "question": "Who wrote it?",
                "reference": format!("{private}reference"),
                "answer": format!("{private}answer, from {}", source("a")),
                "expected": [source("a")],
                "retrieved": [
                    {"source": source("b"), "text": format!("{private}chunk: edit /etc/hosts")},
                    {"source": source("a"), "text": format!("{private}chunk two")},
                ],
                "metrics": {
                    "correct": {"score": correct, "reason": format!("{private}reason")},
                    "faithfulness": {"score": correct, "claims": claims},
                },
            },
            {"question": "Who failed?", "error": TRACE},
        ],
    })
}

fn planted(private: &str) -> Project {
    let point = |i: u32| {
        let text = format!("{private}point {i}");
        json!({"id": format!("p{i}"), "vector": [1, i, i * i], "text": text, "file": "/home/zzquser/a.pdf"})
    };
    Project::new()
        .json("runs/before.json", run(private, 1))
        .json("runs/after.json", run(private, 0))
        .json("runs/vectors.json", (0..6).map(point).collect())
        .file(
            "runs/broken.json",
            json!({"results": format!("{private}broken /home/zzquser/x/y")}).to_string(),
        )
}

/// Every name and byte of the site, and what the other commands print.
fn published(project: &Project) -> String {
    project.run(&["render", "--keep-going"]).exits(0);
    let files =
        project.site().into_iter().map(|(name, bytes)| name + &String::from_utf8_lossy(&bytes));
    let exports = ["table", "markdown", "json", "csv"].map(|format| {
        project.run(&["compare", "--keep-going", "--format", format]).exits(0).stdout
    });
    let gate = project
        .run(&["check", "--keep-going", "--candidate", "after", "--max-drop", "correct=0"])
        .exits(1)
        .stdout;
    files.chain(exports).chain([gate]).collect()
}

#[track_caller]
fn assert_no_marker(published: &str) {
    let published = published.to_lowercase();
    let leaks: Vec<String> =
        published.split("zzq").skip(1).map(|rest| rest.chars().take(30).collect()).collect();
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn credentials_home_paths_and_stack_traces_are_never_published() {
    let published = published(&planted("open"));
    assert_no_marker(&published);
    for kept in ["openanswer", "edit /etc/hosts", "TimeoutError: no reply", "777", "…/a/README.md"]
    {
        has(&published, kept);
    }
}

#[test]
fn hidden_text_is_nowhere_in_the_site_and_no_figure_changes() {
    let project = planted("zzq");
    let open = project.summary(&["--keep-going"]);
    project.write("report.toml", "[publish]\nhide_text = true");
    let published = published(&project);
    assert_no_marker(&published);
    has(&published, "Who wrote it?");
    let hidden = project.summary(&["--keep-going"]);
    assert_eq!([&hidden["runs"], &hidden["comparisons"]], [&open["runs"], &open["comparisons"]]);
}

#[test]
fn sources_that_were_named_after_their_text_are_hidden_with_it() {
    let csv = "question,answer,contexts,faithfulness\nWho?,zzqanswer,\"['zzq one is a passage.', 'zzq two is another.']\",1\n";
    let project =
        Project::new().file("runs/a.csv", csv).file("report.toml", "publish.hide_text = true");
    for (name, bytes) in project.rendered().site() {
        assert_no_marker(&(name + &String::from_utf8_lossy(&bytes)));
    }
}

#[test]
fn a_short_sentence_in_place_of_a_source_is_hidden_and_a_short_name_is_not() {
    let retrieved = ["Tidewater Freight Inc.", "The code is zzq.", "密码保存在保险柜里zzq。"];
    let result = json!({"question": "Q?", "expected": [retrieved[1]], "retrieved": retrieved});
    let project = Project::new()
        .json("runs/a.json", json!({"results": [result]}))
        .file("report.toml", "publish.hide_text = true");
    assert_eq!(project.summary(&[])["runs"][0]["metrics"]["mrr"]["mean"], 0.5);
    let site = project.rendered().site();
    let text: String = site.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    assert_no_marker(&text);
    assert!(text.contains(retrieved[0]));
}

#[test]
fn a_source_that_is_a_path_still_matches_the_expected_one() {
    let summary = planted("open").summary(&["--keep-going", "--metric", "mrr"]);
    assert_eq!(run_in(&summary, "before")["metrics"]["mrr"]["mean"], 0.5);
}

#[test]
fn hiding_a_setting_neither_merges_runs_nor_makes_them_comparable() {
    let run = |judge: &str, key: &str| {
        let results = json!([{"question": "Q?", "metrics": {"correct": 1}}]);
        json!({"config": {"judge_model": judge, "api_key": key}, "results": results})
    };
    let project = Project::new()
        .json("runs/x-a.json", run("zzqone", "first"))
        .json("runs/x-b.json", run("zzqone", "second"))
        .json("runs/x-c.json", run("zzqtwo", "first"))
        .file("report.toml", "publish.hide_config = ['judge_model']");
    let summary = project.summary(&[]);
    let setup = |name| &run_in(&summary, name)["setup"];
    assert_eq!(setup("x-a"), setup("x-b"));
    assert_ne!(setup("x-a"), setup("x-c"));
    assert_eq!(summary["comparisons"][0]["verdict"], "incomparable");
    lacks(&summary.to_string(), "zzq");
}

#[test]
fn hidden_answers_are_copies_only_if_they_were_before() {
    for (second, is_copy) in [("Yes", true), ("Indeed", false)] {
        let run = |answer: &str| {
            let result = json!({"question": "Q?", "answer": answer, "metrics": {"correct": 1}});
            json!({"setup": "x", "results": [result]})
        };
        let project =
            Project::new().json("runs/a.json", run("Yes")).json("runs/b.json", run(second));
        let outcome = project.file("report.toml", "publish.hide_text = true").run(&["compare"]);
        assert_eq!(outcome.exits(0).stderr.contains("exact copies"), is_copy);
    }
}

#[test]
fn the_examples_text_is_hidden_from_its_map_and_walkthrough_too() {
    let project = Project::example().file("runs/report.toml", "publish.hide_text = true");
    let run: Value = serde_json::from_str(&project.read("runs/rerank-cap.json")).unwrap();
    let site = project.rendered().site();
    assert!(site.contains_key("map.html") && site.contains_key("walkthrough.html"));
    let site: String = site.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    let results = run["results"].as_array().unwrap().iter();
    for chunk in results.flat_map(|result| result["retrieved"].as_array().unwrap()).take(40) {
        let words: Vec<&str> = chunk["text"].as_str().unwrap().split(' ').collect();
        let middle = words[words.len() / 2..].iter().take(8).copied().collect::<Vec<_>>().join(" ");
        assert!(!site.contains(&middle), "{middle}");
    }
}

#[test]
fn a_second_settings_file_is_never_passed_over() {
    let project = Project::new()
        .scores("a", "correct", &[1.0])
        .file("report.toml", "publish.hide_text = true")
        .file("runs/report.toml", "title = 'Bands'");
    project.run(&["render"]).exits(2).says("hold settings").says("--config");
    project.run(&["render", "--config", "report.toml"]).exits(0);
    let project = project.file("report.toml", "# title = 'Mine'\n[publish]").rendered();
    assert!(project.text("index.html").contains("Bands"));
}

#[test]
fn text_and_secrets_are_hidden_where_they_stand_for_names() {
    let passage = "MARKER is a passage that a harness saved in place of the name of its source.";
    let config = json!({
        "system_prompt": "请根据MARKER上下文回答",
        "headers": [{"name": "Authorization", "value": "MARKER"}],
        "weights": {"/home/MARKER/a.pdf": 1},
    });
    let metrics =
        json!({"/home/MARKER/judge.py": {"score": 1, "verdict": "it says MARKER is right"}});
    let result = json!({"question": "Q?", "expected": [passage], "retrieved": [passage], "metrics": metrics});
    let project = Project::new()
        .json("runs/a.json", json!({"config": config, "results": [result]}))
        .file("report.toml", "publish.hide_text = true");
    for (name, bytes) in project.rendered().site() {
        let text = format!("{name} {}", String::from_utf8_lossy(&bytes)).to_lowercase();
        assert!(!text.contains("marker"), "{name}");
    }
}
