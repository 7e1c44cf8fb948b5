//! `report explain`.

use std::path::PathBuf;
use std::process::ExitCode;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::Console;
use super::compare::window_width;
use crate::config::Config;
use crate::export::document::{Block, Cell, Column, Role, Table, Tone};
use crate::export::terminal;
use crate::import::account::{Account, Taken, Use, Why};
use crate::import::{self, Reading};
use crate::model::{Attempt, Basis, Direction, Metric, MetricKind, Problems, Run};
use crate::text::words::{capitalised, counted, list};

/// Print how each file is read: what each column is taken for, why, and how to change it
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  report explain
  report explain results.csv")]
pub struct Args {
    /// Files, or folders to search [default: runs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The settings file [default: report.toml, in a PATH or here]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Leave files that match unread; repeat for more
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode, Problems> {
    let mut config = Config::load(args.config.as_deref(), &args.paths)?;
    config.exclude.extend(args.exclude);
    let (files, mut problems) = import::outcomes(&config)?;
    let mut blocks = Vec::new();
    let mut told: HashMap<String, String> = HashMap::default();
    for (origin, outcome) in files {
        let Ok(reading) = outcome.map_err(|problem| problems.push(problem)) else { continue };
        let path = origin.path.display().to_string();
        let mut head =
            vec![Block::Title(path.clone(), Tone::Plain), Block::Paragraph(content(&reading))];
        let mut body = details(&reading, &config);
        match told.get(&body) {
            _ if body.trim().is_empty() => body.clear(),
            Some(first) => {
                head.push(Block::Paragraph(format!("Read in the same way as {first}.")));
                body.clear();
            }
            None => {
                told.insert(body.clone(), path);
                body.insert(0, '\n');
            }
        }
        blocks.push(terminal::text(&head, window_width()) + &body);
    }
    console.result(&blocks.join("\n"))?;
    if problems.is_empty() { Ok(ExitCode::SUCCESS) } else { Err(Problems(problems)) }
}

fn details(reading: &Reading, config: &Config) -> String {
    let mut blocks = Vec::new();
    let mut metrics: Vec<Metric> = Vec::new();
    let mut seen = foldhash::HashSet::default();
    for metric in
        reading.runs.iter().flat_map(|run| &run.metrics).filter(|metric| seen.insert(&metric.key))
    {
        metrics.push(config.configured(metric));
    }
    // Sets of rows that are read alike are told once.
    let mut accounts: Vec<&Account> = reading.accounts.iter().collect();
    accounts.dedup_by(|a, b| a.columns == b.columns);
    for account in &accounts {
        blocks.extend(
            (accounts.len() > 1).then(|| Block::Heading(format!("Under “{}”", account.rows))),
        );
        blocks.push(table("Column", account.columns.iter().map(|taken| column(taken, &metrics))));
    }
    if accounts.is_empty() && reading.runs.iter().any(|run| !run.attempts.is_empty()) {
        blocks.push(Block::Paragraph(parts(&reading.runs)));
    }
    if accounts.is_empty() && !metrics.is_empty() {
        let row =
            |metric: &Metric| [metric.key.to_string(), meaning(metric), basis(metric).to_owned()];
        blocks.push(table("Metric", metrics.iter().map(row)));
    }
    let remarks = reading.runs.iter().flat_map(|run| &run.remarks);
    let notes: IndexSet<String> = remarks
        .cloned()
        .chain(reading.warnings.iter().map(|warning| capitalised(&warning.message)))
        .collect();
    blocks.extend((!notes.is_empty()).then(|| Block::List(notes.into_iter().collect())));
    let lines = settings(&accounts, &metrics);
    blocks.extend(
        (!lines.is_empty())
            .then(|| Block::Heading("To change this, copy lines into report.toml:".to_owned())),
    );
    let lines = lines.iter().map(|line| format!("  {}\n", line.replace(char::is_control, " ")));
    terminal::text(&blocks, window_width()) + &lines.collect::<String>()
}

fn content(reading: &Reading) -> String {
    let rows = |run: &Run| match run.totals {
        Some(_) => format!("{} (totals only)", run.name),
        None => format!("{} ({})", run.name, counted(run.attempts.len(), "row")),
    };
    match (&reading.skipped, &reading.runs[..]) {
        (Some(reason), _) if reading.role.is_some() => {
            format!("No run: it {reason}. Name those runs too, or the folder that holds both.")
        }
        (Some(reason), _) => format!("Skipped: it {reason}."),
        (_, runs @ [first, ..]) => {
            format!(
                "Format: {}. {}: {}.",
                first.format,
                capitalised(&counted(runs.len(), "run")),
                list(runs.iter().map(rows), 6)
            )
        }
        _ if !reading.embeddings.is_empty() => "Vectors, for the map.".to_owned(),
        _ if !reading.traces.is_empty() => "A trace, for the walkthrough.".to_owned(),
        _ if !reading.ratings.is_empty() => {
            let count = reading.ratings.iter().map(|ratings| ratings.rows.len()).sum();
            format!("{}, to check the judge against.", counted(count, "rating"))
        }
        _ if !reading.consistency.is_empty() => {
            "Repeated scores of the same candidates, to show how steady the scorer is.".to_owned()
        }
        _ if !reading.notes.is_empty() => "A note.".to_owned(),
        _ => "No run: it was read as part of a run in another file.".to_owned(),
    }
}

/// What a format with fixed names gave, since it has no columns to tell of.
fn parts(runs: &[Run]) -> String {
    type Test = fn(&Attempt) -> bool;
    const PARTS: [(&str, Test); 8] = [
        ("ids", |attempt| attempt.question.id.is_some()),
        ("questions", |attempt| attempt.question.text.is_some()),
        ("answers", |attempt| attempt.answer.is_some()),
        ("references", |attempt| attempt.question.reference.is_some()),
        ("chunks", |attempt| !attempt.chunks.is_empty()),
        ("expected sources", |attempt| !attempt.question.judgments.is_empty()),
        ("conversations", |attempt| attempt.conversation.is_some()),
        ("errors", |attempt| attempt.error.is_some()),
    ];
    let attempts = || runs.iter().flat_map(|run| &run.attempts);
    let found = PARTS.iter().filter(|(_, test)| attempts().any(test)).map(|(name, _)| *name);
    let fields = attempts().flat_map(|attempt| attempt.question.all_fields()).map(|(name, _)| name);
    let settings = runs.iter().flat_map(|run| run.config.keys().map(String::as_str));
    let lists: [(&str, IndexSet<&str>); 3] = [
        ("Read", found.collect()),
        ("Fields:", fields.collect()),
        ("Settings:", settings.collect()),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let is_ranked = |attempt: &Attempt| attempt.ranked && !attempt.question.judgments.is_empty();
    let computed = attempts()
        .any(is_ranked)
        .then(|| "Ranking metrics can be computed from the expected sources.".to_owned());
    let sentences = lists.map(|(opening, names)| format!("{opening} {}.", list(names, 12)));
    sentences.chain(computed).collect::<Vec<_>>().join(" ")
}

fn table(first: &'static str, rows: impl Iterator<Item = [String; 3]>) -> Block {
    let columns = [(first, Role::Name), ("Taken for", Role::Name), ("Why", Role::Sentence)];
    let rows = rows.map(|row| row.map(Cell::from).to_vec()).collect();
    Block::Table(Table::new(&columns.map(|(title, role)| Column { title, role }), rows))
}

fn column(taken: &Taken, metrics: &[Metric]) -> [String; 3] {
    let why = match taken.why {
        Why::Config => "report.toml",
        Why::Name => "its name",
        Why::NameAndValues => "its name and values",
        Why::Values => "its values",
        Why::Holder => "the key that it is under",
        Why::Place => "it is the first text in each row",
        Why::BesideAnswer => "another column holds the system's answer",
        Why::Twin => "it is one of a pair: what was wanted, and what was given",
        Why::Circumstance => "it only seems to tell how things stood, and no run differs in it",
        Why::AmongScores => "it stands between two scores",
        Why::Contrary => "it is named for a fault, but is high where the good scores are",
        Why::Doubted => "it may be the search's own score",
        Why::Output => "it may be what the system said or should have said",
        Why::Describes => "its name says what is there, but not whether that is good",
        Why::SumsUp => "it rises and falls with the other scores",
        Why::Recurs => "the same questions recur under its values",
        Why::TellsApart => "it tells apart rows with one wording",
        Why::Constant => "it does not vary within a run",
        Why::SameInEveryRun => "each question has the same value in every run",
        Why::Pairs => "its values recur in the other runs",
        Why::NewInEveryRun => "its values are new in every run",
        Why::Empty => "it is empty",
        Why::Nothing if taken.usage == Use::Unread => "nothing tells what it is for",
        Why::Nothing => "it holds numbers or flags",
    };
    let (usage, why) = match &taken.usage {
        Use::Metric(key) => match metrics.iter().find(|metric| metric.key == *key) {
            Some(metric)
                if metric.is_quality()
                    && (metric.basis != Basis::Name || taken.why != Why::Name) =>
            {
                (format!("{key}: {}", meaning(metric)), format!("{why}; {}", basis(metric)))
            }
            Some(metric) => (format!("{key}: {}", meaning(metric)), why.to_owned()),
            None => (key.to_string(), why.to_owned()),
        },
        Use::Role(role) => (role.noun().to_owned(), why.to_owned()),
        Use::Reason(key) => (format!("the reason for {key}"), why.to_owned()),
        Use::Failures => ("which rows broke or went unjudged".to_owned(), why.to_owned()),
        Use::Setting => ("a setting".to_owned(), why.to_owned()),
        Use::Field => ("a field".to_owned(), why.to_owned()),
        Use::Date => ("the run's date".to_owned(), why.to_owned()),
        Use::Unread => ("left unread".to_owned(), why.to_owned()),
    };
    [taken.column.clone(), usage, why]
}

fn meaning(metric: &Metric) -> String {
    match (metric.kind, metric.direction) {
        (MetricKind::Quality, way) if metric.is_assumed() => {
            return format!("a score, {} assumed better", way.word());
        }
        (MetricKind::Quality, Direction::Higher) => "a score, higher is better",
        (MetricKind::Quality, Direction::Lower) => "a score, lower is better",
        (MetricKind::Latency, _) => "a time",
        (MetricKind::Tokens, _) => "tokens",
        (MetricKind::Cost, _) => "a cost",
        (MetricKind::Other, _) => "shown, not judged",
    }
    .to_owned()
}

fn basis(metric: &Metric) -> &'static str {
    match metric.basis {
        _ if !metric.is_quality() => "its name",
        Basis::Config => "report.toml gives the direction",
        Basis::File => "the file or its tool gives the direction",
        Basis::Name => "the name gives the direction",
        Basis::Assumed if metric.direction == Direction::Lower => {
            "the name only suggests the direction"
        }
        Basis::Assumed => "nothing gives the direction",
    }
}

/// Lines that, as printed, keep things as they are or settle a guess, each with what else it can say.
fn settings(accounts: &[&Account], metrics: &[Metric]) -> Vec<String> {
    let quoted = |name: &str| toml::Value::from(name).to_string();
    let mut lines = Vec::new();
    if let Some(account) = accounts.first() {
        lines.push("[columns]".to_owned());
        for key in ["question", "id", "answer", "reference"] {
            let is_it = |taken: &&Taken| {
                matches!(taken.usage, Use::Role(role) if role.noun() == key)
                    && taken.why != Why::TellsApart
                    && !taken.column.contains(['(', '*'])
            };
            lines.push(account.columns.iter().find(is_it).map_or_else(
                || format!("# {key} = \"…\""),
                |taken| format!("{key} = {}", quoted(&taken.column)),
            ));
        }
        for (key, use_) in [
            ("scores", "judge these"),
            ("fields", "slice the questions by these"),
            ("settings", "split into runs by these"),
            ("ignore", "leave these unread"),
        ] {
            lines.push(format!("# {key} = [\"…\"]  # {use_}"));
        }
    }
    for metric in metrics.iter().filter(|metric| metric.is_assumed()) {
        lines.push(format!("[metric.{}]", quoted(metric.key.as_str())));
        let ways = [metric.direction, metric.direction.opposite()].map(Direction::word);
        lines.push(format!("better = \"{}\"  # or \"{}\"", ways[0], ways[1]));
    }
    lines
}
