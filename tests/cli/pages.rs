//! What the comparison, changes, grid, run and question pages say.

use serde_json::{Value, json};

use crate::project::{Project, has, lacks};
use crate::site::assert_links_resolve;

fn chunks(sources: &[&str]) -> Vec<Value> {
    sources
        .iter()
        .map(|source| json!({"artist": source, "text": format!("{source} play harbour dub.")}))
        .collect()
}

/// A question that both runs get right, and one on which `after` is crowded out and invents a claim.
fn bands() -> Project {
    let run = |sources: &[&str], correct: f64, backed: bool| {
        let claim = json!({"claim": "Tide plays dub.", "supported": backed, "source": backed.then_some(2), "reason": "See the tags."});
        json!({"config": {"cap": backed, "k": 3}, "results": [
            {"id": "easy", "group": "fact", "question": "Who is Salt?", "expectedArtists": ["Salt"], "retrieved": chunks(&["Salt"]),
             "answer": "A band.", "metrics": {"correctness": 1}},
            {"id": "dub", "group": "genre", "question": "Who plays dub?", "expectedArtists": ["Salt", "Tide"], "reference": "Salt and Tide.",
             "retrieved": chunks(sources), "answer": "**Salt** and Tide.",
             "metrics": {"correctness": correct, "faithfulness": {"score": u8::from(backed), "claims": [claim]},
                         "answerRelevancy": {"score": 0, "noncommittal": true, "questions": [{"question": "Any dub bands?", "similarity": 0.81}]}}},
        ]})
    };
    Project::new()
        .json("runs/before.json", run(&["Salt", "Tide", "Moss"], 1.0, true))
        .json("runs/after.json", run(&["Salt", "Salt", "Salt"], 0.5, false))
        .rendered()
}

#[track_caller]
fn in_order(text: &str, pieces: &[&str]) {
    pieces.iter().fold(text, |rest, piece| {
        rest.split_once(piece).unwrap_or_else(|| panic!("no {piece:?} in its place in:\n{text}")).1
    });
}

#[test]
fn the_comparison_gives_means_changes_disagreements_and_settings() {
    let project = bands();
    let page = project.text("index.html");
    in_order(
        &page,
        &[
            "Average scores",
            "1.00",
            "0.75",
            "after against before",
            "1.00 → 0.75",
            "−0.25",
            "0 better, 1 worse",
            "Can't tell",
        ],
    );
    in_order(
        &page,
        &["Question by question", "Who plays dub?", "All means", "0.00 1/2", "What differs", "cap"],
    );
    assert_links_resolve(&project);
}

#[test]
fn a_run_shows_its_unbacked_claims_first() {
    let page = bands().text("runs/after.html");
    in_order(
        &page,
        &[
            "1 of 1 claim is not backed",
            "Tide plays dub.",
            "Questions, problems first",
            "Who plays dub?",
            "See the tags.",
            "missing Tide",
            "Who is Salt?",
        ],
    );
    in_order(
        &page,
        &["Reference", "Salt and Tide.", "noncommittal", "Any dub bands? similarity 0.81"],
    );
}

#[test]
fn a_claim_links_to_its_chunk_and_shares_marked_words_with_it() {
    let html = bands().read("output/runs/before.html");
    has(&html, "<mark>Tide</mark> plays <mark>dub</mark>. <a href=\"#q-dub--c2\">[2]</a>");
    in_order(
        &html,
        &[
            "<strong>Salt</strong>",
            "<pre>**Salt** and Tide.</pre>",
            "id=\"q-dub--c2\"",
            "<mark>Tide</mark> play harbour <mark>dub</mark>.",
        ],
    );
}

#[test]
fn the_grid_counts_slots_and_marks_the_missing() {
    let project = bands();
    has(&project.text("grid.html"), "different expected artists for 1 of 2 questions");
    let grid = project.read("output/grid.html");
    in_order(
        &grid,
        &[
            "Who plays dub?",
            ">Tide",
            "<td class=\"hit\">✓ 1</td><td class=\"miss\">✕</td>",
            ">Salt",
            "✓ <b>3</b>",
            ">Moss",
            "Tide in after: Salt took",
            "Who is Salt?",
        ],
    );
    in_order(
        &project.read("output/grid/after.html"),
        &[
            "<span>Salt</span>",
            "<span>Tide</span>",
            "Who plays dub?",
            "✓ <b>3</b></td><td class=\"miss\">",
        ],
    );
}

#[test]
fn the_question_and_changes_pages_show_sources_lost() {
    let project = bands();
    in_order(
        &project.text("questions/dub.html"),
        &["best in before (1) and worst in after (0.5)", "Run by run", "Lost Tide (expected) Moss"],
    );
    in_order(
        &project.text("changes/after.html"),
        &["Broken: 1 question", "Who plays dub?", "correctness: 1 → 0.5", "Lost Tide (expected)"],
    );
    has(
        &project.read("output/changes/after.html"),
        "<a href=\"../questions/dub.html\" tabindex=\"-1\"><title>1 → 0.5",
    );
}

#[test]
fn repeats_give_hollow_dots_a_band_and_flaky_questions() {
    let run = |setup: &str, scores: [u8; 2]| json!({"setup": setup, "results": [{"question": "Steady?", "metrics": {"correct": scores[0]}}, {"question": "Shaky?", "metrics": {"correct": scores[1]}}]});
    let project = Project::new()
        .json("runs/1.json", run("main", [1, 1]))
        .json("runs/2.json", run("main", [1, 0]))
        .json("runs/new.json", run("new", [0, 0]))
        .rendered();
    let front = project.read("output/index.html");
    assert_eq!(
        (front.matches("class=\"hollow\"").count(), front.matches("class=\"band\"").count()),
        (2, 1)
    );
    let changes = project.text("changes/new.html");
    in_order(&changes, &["Steady?", "1 → 0", "Shaky?", "0.5 → 0", "flaky"]);
    lacks(changes.split_once("Broken").unwrap().1.split_once("Shaky?").unwrap().0, "flaky");
}

#[test]
fn two_plain_runs_get_no_third_table_of_means_and_no_scatter_of_corners() {
    let run = |right: usize| {
        let result = |i| json!({"question": format!("Q{i}?"), "metrics": {"correct": i < right}});
        json!({"results": (0..9).map(result).collect::<Vec<_>>()})
    };
    let project =
        Project::new().json("runs/old.json", run(3)).json("runs/new.json", run(6)).rendered();
    has(&project.text("index.html"), "0.33 → 0.67 ≈ +0.33");
    lacks(&project.text("index.html"), "All means");
    lacks(&project.read("output/changes/new.html"), "id=\"scatter\"");
}

#[test]
fn a_group_that_falls_while_the_total_rises_stands_out() {
    let run = |scores: [u8; 4]| {
        let result = |i: usize| json!({"question": format!("Q{i}?"), "group": if i == 0 { "specific" } else { "indirect" }, "metrics": {"recall": scores[i]}});
        json!({"results": (0..4).map(result).collect::<Vec<_>>()})
    };
    let page = Project::new()
        .json("runs/old.json", run([1, 0, 0, 0]))
        .json("runs/new.json", run([0, 1, 1, 1]))
        .rendered()
        .text("index.html");
    in_order(&page, &["by group", "by chance", "+1.00", "▼ −1.00"]);
    lacks(&page, "▼ +");
}

#[test]
fn means_over_different_questions_are_called_misleading() {
    let run = |scores: Value| json!({"results": (0..3).map(|i| json!({"question": format!("Q{i}?"), "metrics": {"faithfulness": scores[i]}})).collect::<Vec<_>>()});
    let project = Project::new()
        .json("runs/old.json", run(json!([0, 1, 1])))
        .json("runs/new.json", run(json!([null, 1, 0.8])))
        .rendered();
    in_order(
        &project.text("index.html"),
        &[
            "from 0.67 to 0.90 in new is misleading",
            "On the 2 that both scored, the change is −0.10.",
        ],
    );
    lacks(&bands().text("index.html"), "misleading");
}

#[test]
fn few_setups_get_a_table_of_every_pair() {
    let project = Project::new()
        .scores("base", "correct", &[1.0, 0.0, 0.0])
        .scores("one", "correct", &[1.0, 1.0, 1.0])
        .scores("two", "correct", &[0.0, 1.0, 0.0])
        .rendered();
    in_order(
        &project.text("index.html"),
        &[
            "Every pair",
            "0 / 1 / 2",
            "1 / 1 / 1",
            "2 / 1 / 0",
            "2 / 1 / 0",
            "1 / 1 / 1",
            "0 / 1 / 2",
        ],
    );
}

#[test]
fn odd_values_render_sensibly() {
    let claims = [json!({"claim": "Far off.", "supported": true, "source": 9})];
    let run = json!({"results": [
        {"question": "Cited?", "answer": "Yes.", "retrieved": ["a"], "metrics": {"faithfulness": {"score": 1, "claims": claims}}},
        {"question": "Silent?", "answer": "", "retrieved": [], "metrics": {"faithfulness": null}},
        {"question": "Broken?", "error": "Timed out"},
    ]});
    let project = Project::new().json("runs/odd.json", run).rendered();
    let page = project.text("runs/odd.html");
    for wanted in [
        "cites chunk 9, which is not there",
        "The answer is empty.",
        "Nothing was retrieved.",
        "Failed: Timed out",
        "1.00 1/3, 1 failed",
    ] {
        has(&page, wanted);
    }
    assert_links_resolve(&project);
}

#[test]
fn a_run_with_every_source_in_the_prompt_adds_no_rows_to_the_grid() {
    let everyone: Vec<String> = (0..51).map(|i| format!("band{i}")).collect();
    let run = |first: &[String], second: &[String]| json!({"results": [{"question": "One?", "expected": ["band0"], "retrieved": first}, {"question": "Two?", "expected": ["band1"], "retrieved": second}]});
    let project = Project::new()
        .json("runs/all.json", run(&everyone, &everyone))
        .json("runs/top.json", run(&everyone[..2], &everyone[2..4]))
        .rendered();
    has(&project.text("grid.html"), "all no search");
    lacks(&project.text("grid.html"), "band30");
    lacks(&project.text("grid/all.html"), "band30");
    has(&project.text("runs/all.html"), "band30");
}

#[test]
fn markup_in_any_field_stays_text() {
    let x = "<x-evil onx=\"1\">'</script>&";
    let run = |n: u8| {
        let claims = [json!({"claim": x, "supported": n == 0, "source": 1, "reason": x})];
        let result = |i: u8| {
            json!({"id": format!("{x}{i}"), "group": format!("{x}{i}"), "question": format!("{x}{i}"), "note": x, "reference": x, "answer": x,
                "expected": [x, format!("{x}{n}")], "retrieved": [{"id": x, "source": x, "text": x}, {"source": format!("{x}{i}"), "text": format!("{x} {i}")}],
                "metrics": {"faithfulness": {"score": n, "claims": claims}, x: {"score": i, "verdict": x, "reason": x, "questions": [{"question": x}]}}})
        };
        json!({"name": format!("{x}{n}"), "date": format!("2025-01-0{}", n + 1), "config": {x: format!("{x}{n}"), "judge": x}, "results": [result(0), result(1), {"question": "Q", "error": x}]})
    };
    let project = Project::new()
        .json("runs/a.json", run(0))
        .json("runs/b.json", run(1))
        .file("report.toml", format!("title = '''{x}'''"))
        .rendered();
    has(&project.text("index.html"), x);
    for (name, bytes) in
        project.site().iter().filter(|(name, _)| name.ends_with(".html") || name.ends_with(".svg"))
    {
        let markup = String::from_utf8_lossy(bytes);
        let mut tags = markup.split('<').skip(1).filter_map(|piece| piece.split('>').next());
        assert!(!tags.any(|tag| tag.starts_with("x-evil") || tag.contains("onx=\"")), "{name}");
    }
    assert_links_resolve(&project);
}

#[test]
fn huge_texts_and_long_lists_keep_every_page_small() {
    let run = |n: usize| {
        let huge =
            |i: usize| format!("{i} {n} {}", "<&\"> **a** ".repeat(if i < 2 { 3000 } else { 1 }));
        let result = |i: usize| {
            let many = if i < 1 { 120 } else { 2 };
            let claims: Vec<Value> = (0..many).map(|c| json!({"claim": huge(c), "supported": c % 2 == 0, "source": c + 1, "reason": huge(i)})).collect();
            let chunks: Vec<Value> = (0..many)
                .map(|c| json!({"source": format!("s{c}-{i}"), "text": huge(i)}))
                .collect();
            json!({"id": i.to_string(), "question": format!("{i}{}", "<".repeat(300)), "answer": huge(i), "retrieved": chunks, "expected": ["s0-0"],
                   "metrics": {"faithfulness": {"score": (i + n) % 2, "claims": claims}}})
        };
        json!({"config": {"prompt": huge(0)}, "results": (0..400).map(result).collect::<Vec<_>>()})
    };
    let project = Project::new().json("runs/a.json", run(0)).json("runs/b.json", run(1));
    project.run(&["render", "--no-map"]).exits(0);
    has(&project.text("runs/a.html"), "more characters not shown");
    assert!(
        project.path("output/runs/a--2.html").is_file()
            && project.path("output/changes/b--2.html").is_file()
    );
    assert_links_resolve(&project);
}

#[test]
fn one_run_and_seventy_runs_both_make_a_site() {
    let one = Project::new().scores("only", "correct", &[1.0, 0.0]).rendered();
    lacks(&one.text("index.html"), "The baseline is");
    assert_links_resolve(&one);
    let many = (0..70)
        .fold(Project::new(), |project, i| {
            project.scores(&format!("k{i}"), "correct", &[f64::from(i) / 70.0, 1.0])
        })
        .rendered();
    has(&many.text("index.html"), "59 highest-ranked setups");
    has(&many.text("runs.html"), "70 runs");
    assert_links_resolve(&many);
}

#[test]
fn every_page_counts_a_source_below_the_scored_depth_as_missed() {
    let ranking = |place: usize| -> String {
        let line = |rank| {
            let document = if rank == place { "wanted".to_owned() } else { format!("d{rank}") };
            format!("1 Q0 {document} {rank} {} x\n", 100 - rank)
        };
        (1..=20).map(line).collect()
    };
    let project = Project::new()
        .file("runs/qrels.txt", "1 0 wanted 1\n")
        .file("runs/before.trec", ranking(8).replace(" x", " before"))
        .file("runs/higher.trec", ranking(2).replace(" x", " higher"))
        .file("runs/after.trec", ranking(12).replace(" x", " after"))
        .rendered();
    has(&project.text("grid.html"), "✓ #8✕ #12");
    has(&project.text("runs/after.html"), "1 missed an expected document in the top 10");
    has(&project.text("changes/after.html"), "Lost wanted (expected, #8 → #12)");
    has(&project.text("changes/higher.html"), "Moved wanted (expected, #8 → #2)");
}

#[test]
fn a_rejected_claim_that_a_chunk_quotes_casts_doubt_on_the_judge() {
    let said = "Salt is a band from Leith.";
    let claims =
        [said, "Salt play dub on Sundays."].map(|text| json!({"claim": text, "supported": false}));
    let result = json!({
        "id": "salt", "question": "Who?", "shouldRefuse": true, "retrieved": [{"source": "Salt", "text": said}],
        "metrics": {"faithfulness": {"score": 0, "claims": claims, "refused": false}},
    });
    let project = Project::new().json("runs/a.json", json!({"results": [result]})).rendered();
    has(&project.text("index.html"), "word for word: 1 of the 2 unbacked claims");
    has(&project.text("runs/a.html"), "Chunk 1 says this word for word");
    has(&project.text("questions/salt.html"), "This should be refused; 1 of 1 run answered it.");
}
