//! The map: every way of saving vectors, bad vectors, builds, sampling and the cache.

use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, has, lacks};

fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// Chunks `c0`, `c1`… of three sources, each along an axis of its own. Every number fits a float16.
fn vector(i: usize) -> [f32; 4] {
    let mut vector = [0.0, 0.0, 0.0, i as f32 / 64.0];
    vector[i % 3] = 1.0;
    vector
}

fn label(i: usize) -> Value {
    let (source, topic) = [("Miles", "jazz"), ("Jimi", "guitar"), ("Maria", "opera")][i % 3];
    json!({"id": format!("c{i}"), "source": source, "text": format!("All about {topic} {i}")})
}

fn chunk(i: usize) -> Value {
    let mut row = label(i);
    row["vector"] = json!(vector(i));
    row
}

fn native(count: usize) -> Project {
    Project::new().file("runs/embeddings.jsonl", lines((0..count).map(chunk)))
}

fn npy(descr: &str, fortran: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}");
    let header = format!("{header:117}\n");
    b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(data).collect()
}

fn npy_of(count: usize) -> Vec<u8> {
    let numbers = (0..count).flat_map(vector).flat_map(f32::to_le_bytes);
    npy("<f4", false, &format!("({count}, 4)"), numbers)
}

fn data(project: &Project) -> Value {
    let script = project.read("output/map--data.js");
    serde_json::from_str(script.split_once(" = ").unwrap().1.trim_end_matches([';', '\n'])).unwrap()
}

fn ids(project: &Project) -> Vec<String> {
    let csv = project.read("output/map.csv");
    csv.lines().skip(1).map(|line| line.split(',').next().unwrap().to_owned()).collect()
}

#[test]
fn vectors_alone_make_a_site_with_labels_and_checks() {
    let project = native(24).rendered();
    let page = project.text("map.html");
    has(&page, "For 100% of chunks, the nearest chunk is from the same source");
    has(&page, "(24 of 24)");
    has(&page, "guitar");
    assert!(project.read("output/map.csv").starts_with("id,x,y\nc0,"));
    assert_eq!(ids(&project).len(), 24);
}

#[test]
fn every_way_of_saving_the_same_vectors_gives_the_same_map() {
    let numbers = || (0..9).flat_map(vector);
    let by_column = (0..4).flat_map(|column| (0..9).map(move |i| vector(i)[column]));
    let halves = numbers().flat_map(|own| half::f16::from_f32(own).to_le_bytes());
    let doubles = numbers().flat_map(|own| f64::from(own).to_be_bytes());
    let column = |key: &str| (0..9).map(|i| chunk(i)[key].clone()).collect::<Vec<_>>();
    let table = |header: &str, separator: &str| {
        let cells =
            |i| ["id", "text", "source"].map(|key| label(i)[key].as_str().unwrap().to_owned());
        (0..9).fold(header.to_owned(), |table, i| table + "\r\n" + &cells(i).join(separator))
    };
    let metadata: Vec<Value> = column("source").iter().map(|own| json!({"source": own})).collect();
    let chroma = json!({"ids": column("id"), "embeddings": column("vector"), "documents": column("text"), "metadatas": metadata, "uris": null});
    let labels = lines((0..9).map(label));
    let projects = [
        Project::new().json("runs/e.json", (0..9).rev().map(chunk).collect()),
        Project::new().json("runs/e.json", chroma),
        Project::new().file("runs/e.npy", npy_of(9)).file("runs/e.jsonl", &labels),
        Project::new()
            .file("runs/e.npy", npy("<f2", false, "(9, 4)", halves))
            .file("runs/e.csv", table("My chunks\r\n\r\nID;Page Content;Source", ";")),
        Project::new()
            .file("runs/e.npy", npy(">f8", false, "(9, 4)", doubles))
            .file("runs/chunks.tsv", table("id\ttext\tsource", "\t")),
        Project::new()
            .file("runs/v/e.npy", npy("<f4", true, "(9, 4)", by_column.flat_map(f32::to_le_bytes)))
            .file("runs/corpus.jsonl", labels.replace("\"id\"", "\"_id\"")),
    ];
    let expected = native(9).rendered();
    for project in projects {
        assert_eq!(project.run(&["render"]).exits(0).stderr, "");
        assert_eq!(project.read("output/map.csv"), expected.read("output/map.csv"));
        assert_eq!(data(&project), data(&expected));
    }
}

#[test]
fn questions_saved_apart_join_the_map_and_keep_ids_of_their_own() {
    let project = Project::new()
        .file("runs/vectors/dense.npy", npy_of(5))
        .file("runs/vectors/queries.npy", npy_of(2))
        .file("runs/corpus.jsonl", lines((1..=5).map(|i| json!({"_id": i, "text": "A text"}))))
        .file("runs/queries.tsv", "1\tWhy \"this?\n2\tAnd, that?\n")
        .rendered();
    assert_eq!(ids(&project), ["1", "2", "3", "4", "5", "query:1", "query:2"]);
    assert_eq!(data(&project)["questions"][0]["title"], "Why \"this?");
}

#[test]
fn a_row_count_that_differs_from_the_labels_gives_both_counts() {
    let project =
        Project::new().file("runs/e.npy", npy_of(9)).file("runs/e.jsonl", lines((0..8).map(label)));
    project.run(&["render"]).exits(2).says("has 9 vectors, but e.jsonl has 8 rows");
}

#[test]
fn the_settings_settle_which_of_two_files_describes_the_rows() {
    let project = Project::new()
        .file("runs/e.npy", npy_of(2))
        .file("runs/a.csv", "id,text\na1,x\na2,y\n")
        .file("runs/b.csv", "id,text\nb1,x\nb2,y\n");
    project.run(&["render"]).exits(2).says("a.csv and b.csv could each").says("[map.labels]");
    project.write("report.toml", "[map.labels]\n\"runs/e.npy\" = \"runs/b.csv\"\n");
    assert_eq!(ids(&project.rendered()), ["b1", "b2"]);
}

#[test]
fn a_broken_array_is_refused_and_one_that_holds_no_vectors_is_skipped() {
    for shape in ["(9, 4)", "(99999999999, 384)"] {
        let project = Project::new().file("runs/e.npy", npy("<f4", false, shape, [0; 40]));
        project.run(&["render"]).exits(2).says("e.npy: is ");
    }
    let project = native(3).file("runs/ranks.npy", npy("<i8", false, "(2, 2)", [0; 32]));
    project.run(&["render"]).exits(0).says("ranks.npy: is a NumPy array, but not");
}

#[test]
fn bad_vectors_are_left_out_and_counted() {
    let bad =
        ["[1, NaN, 0, 0]", "[1, null, 0, 0]", "[1e99, 0, 0, 0]", "[0, 0, 0, 0]", "[1, 2]", "null"];
    let bad: String = bad.map(|own| format!("{{\"id\": \"bad\", \"vector\": {own}}}\n")).concat();
    let project = Project::new().file("runs/e.jsonl", bad + &lines((0..5).map(chunk)));
    let causes = "3 not finite, 1 all zero, 1 of the wrong width and 1 missing";
    project.run(&["render"]).exits(0).says("left out 6 of 11 vectors").says(causes);
    has(&project.text("map.html"), causes);
    assert_eq!(ids(&project).len(), 5);
}

#[test]
fn questions_that_fit_no_build_are_counted_as_left_out() {
    let question = lines([json!({"id": "q", "vector": [1, 2], "kind": "query"})]);
    let project = native(3).file("runs/queries.jsonl", question).rendered();
    has(&project.text("map.html"), "Left out 1 vector: 1 of the wrong width.");
}

#[test]
fn one_point_three_points_and_equal_points_all_render() {
    let equal = lines((0..50).map(|i| json!({"id": i, "vector": [1, 2]})));
    let question = lines([json!({"id": "q", "vector": [1], "kind": "Query"})]);
    for (project, count) in [
        (native(1), 1),
        (native(3), 3),
        (Project::new().file("runs/e.jsonl", equal), 50),
        (Project::new().file("runs/e.jsonl", question), 1),
    ] {
        let project = project.rendered();
        assert_eq!(ids(&project).len(), count);
        lacks(&project.read("output/map.html"), "NaN");
    }
}

#[test]
fn ready_made_positions_are_kept() {
    let rows = lines([json!({"id": "a", "x": 1.5, "y": -2}), json!({"id": "=b,", "x": 0, "y": 7})]);
    for (name, content) in [("e.jsonl", &*rows), ("e.csv", "ID;X;Y\na;1,5;-2\n=b,;0;7\n")] {
        let project = Project::new().file(&format!("runs/{name}"), content).rendered();
        assert_eq!(project.read("output/map.csv"), "id,x,y\na,1.5,-2\n\"'=b,\",0,7\n");
    }
}

#[test]
fn a_position_that_is_not_clearly_a_number_is_refused_by_line() {
    let project = Project::new().file("runs/e.csv", "id,x,y\na,1.5,2\nb,(0.79),3\n");
    project.run(&["render"]).exits(2).says("line 3: \"(0.79)\" is not clearly a number");
}

#[test]
fn a_repeated_id_is_numbered_and_taken_for_the_source() {
    let row = |(i, id)| json!({"id": id, "vector": vector(i)});
    let rows = ["a", "a#2", "a"].into_iter().enumerate().map(row);
    let project = Project::new().file("runs/e.jsonl", lines(rows)).rendered();
    assert_eq!(ids(&project), ["a", "a#2", "a#3"]);
    assert_eq!(data(&project)["names"], json!(["a"]));
}

#[test]
fn two_builds_are_compared_and_a_copy_is_called_identical() {
    let mut rebuilt: Vec<Value> = (0..6).map(chunk).collect();
    rebuilt[0]["vector"] = json!([3, 4, 0, 0]);
    let project = native(6)
        .file("runs/rebuilt.jsonl", lines(rebuilt))
        .file("runs/same.jsonl", lines((0..6).rev().map(chunk)))
        .file("runs/wide.jsonl", lines([json!({"id": "c0", "vector": [1, 2, 3, 4, 5]})]))
        .rendered();
    let page = project.text("map.html");
    has(&page, "1 of 6 vectors changed from embeddings to rebuilt");
    has(&page, "median 1.0000, mean 0.9333 and lowest 0.6000");
    has(&page, "c0 All about jazz 0 0.6000");
    has(&page, "same is identical to embeddings");
    has(&page, "wide cannot be compared with embeddings: its vectors have 5 numbers, not 4");
}

fn run_with_chunks() -> Value {
    let retrieved = json!([label(4), label(0)]);
    json!({"results": [{"question": "Who plays jazz?", "expected": ["Miles", "Maria"], "retrieved": retrieved}]})
}

#[test]
fn runs_alone_give_a_map_of_wording_that_says_so() {
    let project = Project::new().json("runs/a.json", run_with_chunks()).rendered();
    let page = project.text("map.html");
    has(&page, "2 chunks and 1 question, arranged by shared wording");
    has(&page, "not your embedding model");
    project.run(&["render", "--no-map"]).exits(0);
    assert!(!project.path("output/map.html").exists());
}

#[test]
fn runs_without_text_give_no_map() {
    let project = Project::new().scores("a", "correct", &[1.0, 0.0]).rendered();
    assert!(!project.path("output/map.html").exists());
}

#[test]
fn a_sample_keeps_the_questions_and_what_they_retrieved_and_missed() {
    let query = json!({"id": "q", "kind": "query", "text": "Who plays jazz?", "vector": vector(0)});
    let project = native(60)
        .file("runs/queries.jsonl", lines([query]))
        .json("runs/a.json", run_with_chunks())
        .file("report.toml", "[map]\nmax_points = 4\n")
        .rendered();
    assert_eq!(ids(&project), ["c0", "c2", "c4", "q"]);
    has(&project.text("map.html"), "a sample of 4 points from 60 chunks and 1 question");
}

#[test]
fn the_state_of_the_cache_changes_no_byte() {
    let project = native(9).rendered();
    let cold = project.site();
    let entry = fs::read_dir(project.path(".cache")).unwrap().next().unwrap().unwrap().path();
    let project = project.rendered();
    assert_eq!(project.site(), cold);

    let whole = fs::read(&entry).unwrap();
    let mut damaged = whole.clone();
    let digit = 8 + damaged[8..].iter().position(u8::is_ascii_digit).unwrap();
    damaged[digit] ^= 1;
    fs::write(&entry, damaged).unwrap();
    let project = project.rendered();
    assert_eq!(project.site(), cold);
    assert_eq!(fs::read(&entry).unwrap(), whole);

    fs::remove_dir_all(project.path(".cache")).unwrap();
    assert_eq!(project.file(".cache", "not a folder").rendered().site(), cold);
}

#[test]
fn a_long_layout_is_announced_unless_it_comes_from_the_cache() {
    let rows = lines((0..1001).map(|i| json!({"id": i, "vector": vector(i % 5)})));
    let project = Project::new().file("runs/e.jsonl", rows);
    project.run(&["render"]).exits(0).says("laying out a map of 1,001 points");
    assert_eq!(project.run(&["render"]).exits(0).stderr, "");
}
