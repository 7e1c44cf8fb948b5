//! `report compare`.

use std::process::ExitCode;

use super::{Console, input};
use crate::analysis::{Findings, plan};
use crate::export::{comparisons, csv, latex, markdown, summary, terminal};
use crate::model::{Problem, Problems};

/// Print each setup's means and its verdict against the baseline
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  report compare
  report compare before.json after.json
  report compare runs qrels.txt --baseline bm25 --metric ndcg@10 --metric recall@100
  report compare --format markdown > comment.md")]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// Show only this run or setup, against its baseline
    #[arg(long, value_name = "NAME")]
    candidate: Option<String>,
    /// How to print the result
    #[arg(long, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For a terminal
    Table,
    /// For a pull request comment
    Markdown,
    /// The same as the site's summary.json
    Json,
    /// For a spreadsheet
    Csv,
    /// A booktabs table of the means, for a paper
    Latex,
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode, Problems> {
    let config = args.input.config()?;
    let study = input::lasting_study(&config, console)?;
    if study.suites.is_empty() {
        let remedy = "Give the path of a run, or of a folder of runs.";
        return Err(Problem::new("there are no runs to compare", remedy).into());
    }
    if let Some(name) = &args.candidate {
        plan::site::narrow(study, name)?;
    }
    console.result(&match args.format {
        Format::Table => terminal::text(&comparisons::document(study, &config), window_width()),
        Format::Markdown => markdown::text(&comparisons::document(study, &config)),
        Format::Json => summary::json(study, &Findings::of(study), &config),
        Format::Csv => csv::text(study),
        Format::Latex => latex::text(study),
    })?;
    Ok(ExitCode::SUCCESS)
}

/// `COLUMNS`, else the terminal's width, else one that suits a log.
pub fn window_width() -> usize {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0);
    stated.filter(|&width| width > 0).or_else(measured).map_or(120, usize::from)
}
