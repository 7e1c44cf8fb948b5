//! How the command behaves in a shell.

use std::process::Stdio;

use crate::project::{Outcome, Project, lacks};

fn project() -> Project {
    Project::new()
        .scores("before", "correct", &[1.0, 0.0])
        .scores("after", "correct", &[1.0, 1.0])
        .file("runs/other.json", r#"{"unrelated": true}"#)
}

#[test]
fn every_command_has_help_with_examples() {
    let project = Project::new();
    let overview = project.run(&["--help"]).exits(0).prints("Examples:");
    for name in ["render", "compare", "check", "serve", "init", "schema", "completions"] {
        assert!(overview.stdout.contains(&format!("\n  {name} ")), "{name}");
        project.run(&[name, "--help"]).exits(0).prints(&format!("Examples:\n  report {name}"));
    }
}

#[test]
fn the_version_is_the_packages() {
    Project::new().run(&["--version"]).exits(0).prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_slip_in_a_name_gets_the_nearest_one() {
    let project = project();
    project.run(&[]).exits(2).says("Usage");
    project.run(&["rendr"]).exits(2).says("'render'");
    project.run(&["render", "--basline", "x"]).exits(2).says("'--baseline'");
    project.run(&["render", "--baseline", "befor"]).exits(2).says("Did you mean \"before\"?");
    project.run(&["render", "--metric", "corect"]).exits(2).says("Did you mean \"correct\"?");
}

#[test]
fn quiet_leaves_only_results_and_errors() {
    let project = project();
    let loud = project.run(&["compare"]).exits(0).says("other.json");
    let quiet = project.run(&["compare", "--quiet"]).exits(0);
    assert_eq!((quiet.stdout, quiet.stderr), (loud.stdout, String::new()));
    project.run(&["-q", "compare", "nowhere"]).exits(2).says("nowhere");
}

#[test]
fn a_log_gets_neither_progress_nor_colour() {
    let outcome = project().run(&["render"]).exits(0);
    for unwanted in ["\r", "\u{1b}"] {
        lacks(&format!("{}{}", outcome.stdout, outcome.stderr), unwanted);
    }
}

#[test]
fn a_closed_pipe_is_met_with_silence() {
    let project = project();
    for args in [&["compare", "-q"][..], &["completions", "bash"], &["schema", "run"], &["--help"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(project.command(args).stdout(Stdio::from(writer))).exits(0);
        assert_eq!(outcome.stderr, "");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::new().run(&["completions", shell]).exits(0).prints("keep-going");
    }
}

#[test]
fn each_schema_describes_its_file() {
    for (kind, key) in [
        ("run", "results"),
        ("embeddings", "vector"),
        ("trace", "question"),
        ("summary", "comparisons"),
        ("config", "baseline"),
    ] {
        let printed = Project::new().run(&["schema", kind]).exits(0).stdout;
        let schema: serde_json::Value = serde_json::from_str(&printed).unwrap();
        assert!(schema["properties"][key].is_object(), "{kind}: {printed}");
    }
}
