//! `report render`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Console, input};
use crate::analysis::notes::{self, Notes};
use crate::analysis::{Findings, Study, experiment, walkthrough};
use crate::config::Config;
use crate::model::{Problem, Problems};
use crate::page::Context;
use crate::site;
use crate::text::words::{counted, one_line};

/// Write the site
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  report render
  report render evals/ -o site --baseline main
  report render --single-file report.html
  report render before.csv after.csv --metric faithfulness")]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// The folder to write to [default: output]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write the whole site as one HTML file instead
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    single_file: Option<PathBuf>,
    /// Leave out the oldest runs' answers past this size [default: 900, or 18 for one file]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    max_size: Option<u32>,
    /// Leave out the embedding map
    #[arg(long)]
    no_map: bool,
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode, Problems> {
    let mut config = args.input.config()?;
    config.output = args.output.or(config.output);
    config.map.skip |= args.no_map;
    (config.single_file, config.max_size) = (args.single_file, args.max_size);
    let study = input::lasting_study(&config, console)?;
    let runs = render(study, &config, console)?;
    if config.output().extension().is_some_and(|extension| extension == "html") {
        console.note("the output is a folder. For one file, give its name to --single-file.");
    }
    let front = config.single_file.clone().unwrap_or_else(|| config.output().join("index.html"));
    let shown = if runs == 0 { "the site".to_owned() } else { counted(runs, "run") };
    console.result(&format!("Rendered {shown}. Open {}\n", one_line(&front.to_string_lossy())))?;
    Ok(ExitCode::SUCCESS)
}

/// Writes the site. Returns how many runs it shows.
pub fn render(study: &Study, config: &Config, console: &Console) -> Result<usize, Problems> {
    let walkthroughs = walkthrough::all(study, config);
    let notes = checked_notes(study, config, walkthroughs.as_ref().err())?;
    let (walkthroughs, warnings) = walkthroughs?;
    warnings.iter().for_each(|warning| console.warn(&warning.to_string()));
    let stylesheet = site::stylesheet(config)?;
    let map = super::map::prepare(study, config, console)?;
    let findings = Findings::of(study).with_sweeps(study);
    let context = Context::new(study, &findings, config, &notes, map.as_ref(), &walkthroughs);
    for warning in site::write(context, stylesheet)? {
        console.warn(&warning.to_string());
    }
    Ok(study.suites.iter().map(|suite| suite.runs.len()).sum())
}

/// Fails with every name, in the notes or in the pages' settings, that the runs do not bear out.
fn checked_notes(
    study: &Study,
    config: &Config,
    other: Option<&Problem>,
) -> Result<Notes, Problems> {
    let mut problems = experiment::check(study, config);
    problems.extend(other.cloned());
    match notes::fill(study, config) {
        Ok(notes) if problems.is_empty() => return Ok(notes),
        Ok(_) => {}
        Err(broken) => problems.extend(broken.0),
    }
    Err(Problems(problems))
}
