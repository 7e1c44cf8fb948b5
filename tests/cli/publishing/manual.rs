//! The manual, held to the product.
//!
//! Every line of a code block that starts with `report` is run on the example. Where it names files
//! that the example lacks, or would never end, only its flags are checked.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex::Regex;
use serde_json::Value;

use crate::project::{Project, has};

fn page(name: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// Each page's name and text.
fn pages() -> Vec<(String, String)> {
    let in_folder = |folder: &'static str| {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    let names: BTreeSet<String> = in_folder(".").chain(in_folder("docs")).collect();
    let names = names.into_iter().filter(|name| name.ends_with(".md"));
    names.map(|name| (name.clone(), page(name))).collect()
}

/// Each starts with its language.
fn code_blocks(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n```").skip(1).step_by(2)
}

/// The arguments of a command, up to any pipe, redirection or comment.
fn arguments(command: &str) -> Vec<&str> {
    let word = Regex::new(r#"'[^']*'|"[^"]*"|\S+"#).unwrap();
    let words = word.find_iter(command).map(|word| word.as_str());
    let own = words.take_while(|word| !word.starts_with(['|', '>', '#', '&']));
    own.map(|word| word.trim_matches(['\'', '"'])).collect()
}

#[test]
fn the_commands_that_it_shows_work() {
    let project = Project::example();
    let (mut tried, mut broken) = (BTreeSet::new(), Vec::new());
    for (name, text) in pages() {
        let text = text.replace("\\\n", " ");
        let lines = code_blocks(&text).flat_map(str::lines);
        for command in
            lines.filter_map(|line| line.trim_start_matches("$ ").strip_prefix("report "))
        {
            let mut args = arguments(command);
            if args[0] == "serve" {
                args.push("--help");
            }
            if !tried.insert(args.join(" ")) {
                continue;
            }
            let outcome = project.run(&args);
            let works = match outcome.code {
                Some(0) => true,
                Some(1) => args[0] == "check",
                _ => outcome.stderr.contains("there is no such file or folder"),
            };
            if !works {
                broken.push(format!("{name}: report {command}\n{}", outcome.stderr));
            }
        }
    }
    assert!(tried.contains("render"));
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_settings_that_it_shows_are_valid() {
    for (name, text) in pages() {
        for settings in code_blocks(&text).filter_map(|block| block.strip_prefix("toml")) {
            let outcome = Project::new().file("report.toml", settings).run(&["compare"]);
            assert!(outcome.stderr.contains("no runs found"), "{name}: {}", outcome.stderr);
        }
    }
}

#[test]
fn every_setting_is_described() {
    let schema: Value =
        serde_json::from_str(&Project::new().run(&["schema", "config"]).stdout).unwrap();
    let manual = page("docs/configuration.md");
    let tables = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    for key in
        tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys())
    {
        let described =
            Regex::new(&format!(r"(?m)^(\||#+) (`\w+`, )*`\[*(\w+\.)?{key}[`.\]]")).unwrap();
        assert!(described.is_match(&manual), "docs/configuration.md lacks `{key}`");
    }
}

#[test]
fn every_flag_is_described() {
    let (manual, flag) = (page("docs/commands.md"), Regex::new(r"--[a-z-]+").unwrap());
    for command in ["render", "compare", "check", "serve", "init"] {
        let help = Project::new().run(&[command, "--help"]).exits(0).stdout;
        flag.find_iter(&help).for_each(|flag| has(&manual, flag.as_str()));
    }
}
