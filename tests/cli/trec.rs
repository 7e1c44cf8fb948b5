//! TREC and BEIR input.

use serde_json::json;

use crate::input::{assert_mean, gzipped, names};
use crate::project::{Project, has, lacks, run_in};

const JUDGMENTS: &str = "1 0 a 1\n1 0 b 0\n2 0 c 2\n2 0 d 1\n";
/// The first relevant document is second for query 1, and first for query 2.
const RUN: &str = "1 Q0 b 1 2.5 bm25\n1 Q0 a 2 1.5 bm25\n2 Q0 d 1 9 bm25\n2 Q0 c 2 8 bm25\n";

fn with_run(run: impl AsRef<[u8]>) -> Project {
    Project::new().file("runs/qrels.txt", JUDGMENTS).file("runs/first.txt", run)
}

fn site_text(project: Project) -> String {
    let project = project.rendered();
    let pages = project.site().into_keys().filter(|page| page.ends_with(".html"));
    pages.map(|page| project.text(&page)).collect()
}

#[test]
fn documents_are_ordered_by_score_then_by_id_whatever_their_saved_rank() {
    let run =
        "1 Q0 a 1 0 r\n2 Q0 x 1 1.00000001 r\n1 Q0 b 2 -0 r\n2 Q0 c 2 1.00000002 r more words\n";
    assert_mean(&with_run(run).summary(&[]), "r", "mrr", 0.75, 2);
}

#[test]
fn a_run_as_people_save_it_gives_the_same_figures() {
    for run in [
        RUN.replace(' ', "\t").replace('\n', "\r\n\r\n"),
        RUN.replace('.', ",").replace("Q0", "q0"),
        RUN.replace("Q0", "0"),
        RUN.replace('\n', "\r"),
        format!("# a comment\nMy run\nquery Q0 doc rank score tag\n{RUN}"),
        RUN.trim_end().to_owned(),
    ] {
        assert_mean(&with_run(run).summary(&[]), "bm25", "mrr", 0.75, 2);
    }
    let packed =
        Project::new().file("runs/a.gz", gzipped(RUN)).file("runs/b.gz", gzipped(JUDGMENTS));
    assert_mean(&packed.summary(&[]), "bm25", "mrr", 0.75, 2);
}

#[test]
fn a_judged_query_without_results_scores_zero_and_an_unjudged_one_is_left_out() {
    let project = with_run("1 Q0 a 1 1 r\n7 Q0 a 1 1 r\n8 Q0 a 1 1 r\n");
    assert_mean(&project.summary(&[]), "r", "mrr", 0.5, 2);
    project
        .run(&["compare"])
        .says("No results for 1 judged query (2)")
        .says("2 unjudged queries (7, 8)");
}

#[test]
fn the_relevance_level_moves_the_threshold_but_not_the_gains() {
    let ndcg = |project: &Project| {
        run_in(&project.summary(&[]), "bm25")["metrics"]["ndcg@10"]["mean"].clone()
    };
    let strict = with_run(RUN).file("report.toml", "relevance_level = 2");
    assert_mean(&strict.summary(&[]), "bm25", "mrr", 0.25, 2);
    assert_eq!(ndcg(&strict), ndcg(&with_run(RUN)));
}

#[test]
fn a_repeated_document_counts_once() {
    let project = with_run(format!("{RUN}1 Q0 b 3 2 bm25\n"));
    assert_mean(&project.summary(&[]), "bm25", "mrr", 0.75, 2);
    project.run(&["compare"]).says("lists a document again");
}

#[test]
fn runs_joined_end_to_end_are_told_apart_by_their_names() {
    let project = with_run(format!("{RUN}{}", RUN.replace("bm25", "dense")));
    assert_eq!(names(&project.summary(&[])), ["bm25", "dense"]);
}

#[test]
fn a_last_line_that_is_cut_off_is_left_out() {
    for end in ["2 Q0 z", "2 Q0 z 3 99", "2 Q0 z 3 99 bm"] {
        let project = with_run(format!("{RUN}{end}"));
        assert_mean(&project.summary(&[]), "bm25", "mrr", 0.75, 2);
        project.run(&["compare"]).says("line 5 is cut off");
    }
}

#[test]
fn a_broken_line_is_named() {
    for (line, cause) in [
        ("2 Q0 z 3 high bm25", "line 5: the score \"high\" is not a number"),
        ("2 Q0 z 3 NaN bm25", "line 5: the score \"NaN\" is not a number"),
        ("2 Q0 my doc 3 1 bm25", "line 5: the rank \"doc\" is not a number"),
        ("2 Q0 z", "line 5: the line has 3 fields"),
    ] {
        with_run(format!("{RUN}{line}\n")).run(&["compare"]).exits(2).says(cause);
    }
    for (line, cause) in [("2 0 z high", "is not a number"), ("1 0 a 2", "graded both 1 and 2")] {
        let project = with_run(RUN).file("runs/qrels.txt", format!("{JUDGMENTS}{line}\n"));
        project.run(&["compare"]).exits(2).says("qrels.txt: line 5").says(cause);
    }
}

#[test]
fn judgments_and_texts_are_found_in_the_folder_above() {
    let project = Project::new()
        .file("runs/a.trec", RUN)
        .file("qrels.txt", JUDGMENTS)
        .file("queries.tsv", "1\twhy do wings stall\n2\t\"shock\" waves\n")
        .file("corpus.tsv", "a\tOn stalling.\nb\tOn rivets.\n");
    assert_mean(&project.summary(&["runs/a.trec"]), "bm25", "mrr", 0.75, 2);
    project.run(&["compare", "--exclude", "qrels.txt"]).exits(2).says("no judgments");
    let text = site_text(project);
    ["why do wings stall", "\"shock\" waves", "On stalling."]
        .iter()
        .for_each(|own| has(&text, own));
}

#[test]
fn classic_topics_give_their_titles() {
    let topics = "<top>\n<num> Number: 001\n<title> Topic: Wing\nstall\n<desc> More\n</top>";
    has(&site_text(with_run(RUN).file("runs/topics.1-2", topics)), "Wing stall");
}

#[test]
fn when_several_judgments_fit_the_user_names_one() {
    let project = with_run(RUN).file("runs/qrels-v2.txt", "1 0 b 1\n");
    project.run(&["compare"]).exits(2).says("qrels-v2.txt, qrels.txt");
    assert_mean(&project.summary(&["runs", "runs/qrels-v2.txt"]), "bm25", "mrr", 1.0, 1);
}

#[test]
fn judgments_of_other_queries_are_no_use() {
    let outcome =
        with_run(RUN.replace("\n1", "\nq1").replace("\n2", "\nq2").replacen('1', "q1", 1))
            .run(&["compare"]);
    outcome.exits(2).says("ids like \"q1\", and qrels.txt has ids like \"1\"");
}

#[test]
fn each_collection_keeps_its_own_judgments_texts_and_suite() {
    let project = Project::new()
        .file("runs/air/a.trec", RUN)
        .file("runs/air/qrels.txt", JUDGMENTS)
        .file("runs/air/queries.tsv", "1\twhy do wings stall\n2\tshock waves\n")
        .file("runs/sea/a.trec", RUN)
        .file("runs/sea/qrels.txt", "1 0 b 1\n2 0 d 1\n");
    let summary = project.summary(&[]);
    assert_mean(&summary, "air/bm25", "mrr", 0.75, 2);
    assert_mean(&summary, "sea/bm25", "mrr", 1.0, 2);
    assert_eq!(run_in(&summary, "sea/bm25")["suite"], "sea");
}

#[test]
fn a_beir_folder_is_read_with_the_split_that_the_run_answers() {
    let corpus = [
        json!({"_id": "doc 1", "title": "Tea", "text": "Leaves."}),
        json!({"_id": "d2", "title": "", "text": "Beans."}),
    ];
    let project = Project::new()
        .file("runs/corpus.jsonl", format!("{}\n{}\n", corpus[0], corpus[1]))
        .file(
            "runs/queries.jsonl",
            json!({"_id": "q1", "text": "what is tea", "metadata": {}}).to_string(),
        )
        .file("runs/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq1\tdoc 1\t1\nTotal\t\t1\n")
        .file("runs/qrels/train.tsv", "query-id\tcorpus-id\tscore\nq9\td2\t1\n")
        .json("runs/dense.json", json!({"q1": {"doc 1": 0.2, "d2": 0.7}}));
    let summary = project.summary(&[]);
    assert_mean(&summary, "dense", "mrr", 0.5, 1);
    assert_eq!(run_in(&summary, "dense")["format"], "beir");
    lacks(&project.run(&["compare"]).says("skipped qrels/train.tsv").stderr, "corpus");
    let text = site_text(project);
    ["what is tea", "Leaves."].iter().for_each(|own| has(&text, own));
}

#[test]
fn nested_numbers_that_name_no_judged_document_are_not_a_ranking() {
    let project =
        with_run(RUN).json("runs/scores.json", json!({"1": {"map": 0.5}, "2": {"map": 1}}));
    let summary = project.summary(&[]);
    assert!(summary["runs"].as_array().unwrap().iter().all(|run| run["format"] != "beir"));
}

#[test]
fn a_beir_run_without_judgments_says_what_it_lacks() {
    let project = Project::new().json("runs/a.json", json!({"1": {"a": 0.5}, "2": {"b": 1}}));
    project.run(&["compare"]).exits(2).says("no judgments (qrels)");
}
