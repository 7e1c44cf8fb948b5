//! Seeded damage to small files of each tool and each home-made shape.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::config::Config;
use crate::import::{InputFile, READERS, read_file};
use crate::model::{Origin, Run};

const ROW: &str = r#"{"promptIdx": 0, "testIdx": 0, "prompt": {"label": "p"}, "vars": {"query": "Who?", "tone": "dry"}, "success": false, "score": 0.5, "namedScores": {"recall": 0}, "response": {"output": "Ann", "metadata": {"sources": ["a"]}}, "gradingResult": {"componentResults": [{"pass": false, "score": 0, "reason": "down", "assertion": {"type": "context-recall", "metric": "recall"}, "metadata": {"context": ["é"]}}]}}"#;
const HEADER: &str = r#""eval": {"task": "t", "dataset": {"sample_ids": [1]}}, "plan": {}, "results": {"scores": [{"name": "m", "metrics": {"mean": {"value": 1}}}]}"#;
const SAMPLE: &str = r#"{"id": 1, "epoch": 1, "input": "Who?", "output": {"completion": "attachment://a"}, "scores": {"m": {"value": "C"}, "r": {"value": {"hit": NaN}}}, "total_time": 1}"#;
const DEEPEVAL: &str = r#"{"testCases": [{"name": "a", "input": "Who?", "success": true, "metricsData": [{"name": "Faithfulness", "score": 1, "threshold": 0.5, "success": true, "verboseLogs": "Claims:\n[\n    \"é\"\n] \n \nVerdicts:\n[{\"verdict\": \"no\"}]"}]}], "metricsScores": [{"metric": "Faithfulness", "scores": [1]}]}"#;
const HOME_MADE: [(&str, &str); 6] = [
    (
        "a.csv",
        "query,[app] p,Status,Score,Named Scores,Grader Reason\nWho?,Ann,PASS,1.00,\"{\"\"f1\"\":1}\",Fine\n",
    ),
    (
        "a.csv",
        "Title\n\n;question;contexts;model;f1;f1_reason;time\r\n0;Qué?;['a' 'é'];x;0,5;;1\r\n1;Qué?;[];y;50%;Error: x;2\r\nMean;;;;0,5;;\r\n",
    ),
    (
        "a.tsv",
        "id\tmetric\tscore\tretrieved\texpected\nq1\tf1\tpass\t{'a': 1}\ta\nq1\tem\thalf\ta|b\tb\n",
    ),
    (
        "a.json",
        r#"{"user_input": {"0": "Who?", "1": "Why?"}, "faithfulness": {"0": 1, "1": null}}"#,
    ),
    (
        "a.json",
        r#"{"summary": {"f1": 50}, "a": [{"query": "Who?", "m": {"f1": 1}}], "b": {"q": {"query": "Who?", "f1": 0}}}"#,
    ),
    (
        "a.jsonl",
        "{\"config\": {\"k\": 2}}\n{\"query\": \"Who?\", \"scores\": [{\"name\": \"hit@k\", \"value\": true}]}\n",
    ),
];
const SPLINTERS: [&str; 14] =
    ["\"", "'", "[", "]", "{}", ",", ";", "\n", "\\", ".", "null", "1e308", "é", "-"];

fn files() -> Vec<(&'static str, Vec<u8>)> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("header.json", &*format!("{{{HEADER}}}")), ("samples/1.json", SAMPLE)]
    {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    let promptfoo =
        format!(r#"{{"results": {{"version": 3, "prompts": [], "results": [{ROW}]}}}}"#);
    let mut files = vec![
        ("a.json", promptfoo.into_bytes()),
        ("a.jsonl", format!("{ROW}\n{ROW}\n").into_bytes()),
        ("a.json", format!(r#"{{{HEADER}, "samples": [{SAMPLE}]}}"#).into_bytes()),
        ("a.eval", archive.finish().unwrap().into_inner()),
        ("a.json", DEEPEVAL.into()),
    ];
    files.extend(HOME_MADE.map(|(name, content)| (name, content.into())));
    files
}

fn runs(name: &str, bytes: Vec<u8>) -> Vec<Run> {
    let file = InputFile::holding(Origin { path: name.into(), shown: name.into() }, bytes);
    file.and_then(|file| read_file(&file, READERS, &Config::default()))
        .map(|read| read.runs)
        .unwrap_or_default()
}

#[test]
fn damaged_files_never_panic_or_give_a_score_that_is_no_number() {
    let mut random = fastrand::Rng::with_seed(5);
    for (name, whole) in files() {
        assert!(!runs(name, whole.clone()).is_empty(), "{}", String::from_utf8_lossy(&whole));
        for _ in 0..300 {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..3) {
                let start = random.usize(..=bytes.len());
                let end = bytes.len().min(start + random.usize(..12));
                let splinter = SPLINTERS[random.usize(..SPLINTERS.len())].bytes();
                match random.u8(..8) {
                    0 => bytes.truncate(start),
                    1 | 2 => drop(bytes.drain(start..end)),
                    3 => bytes[start..end].fill(random.u8(..)),
                    4 => drop(bytes.splice(start..end, splinter)),
                    _ => drop(bytes.splice(start..start, splinter)),
                }
            }
            for run in runs(name, bytes) {
                for score in run.attempts.iter().flat_map(|attempt| &attempt.scores) {
                    assert!(run.metric(&score.key).is_some());
                    assert!(score.value.counted().is_none_or(f64::is_finite));
                }
            }
        }
    }
}
