//! `report schema`.

use std::process::ExitCode;

use schemars::generate::SchemaSettings;
use schemars::schema_for;

use super::Console;
use crate::config::Config;
use crate::export::summary::Summary;
use crate::import::native::RunFile;
use crate::import::trace::TraceFile;
use crate::import::vectors::PointLine;
use crate::model::Problems;

/// Print the JSON Schema of one of the files that `report` reads or writes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  report schema run > run.schema.json
  report schema config")]
pub struct Args {
    /// The kind of file
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A run file
    Run,
    /// One line of a file of vectors
    Embeddings,
    /// One question followed through the pipeline
    Trace,
    /// summary.json, which `compare --format json` prints too
    Summary,
    /// report.toml
    Config,
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode, Problems> {
    let as_written = || SchemaSettings::default().for_serialize().into_generator();
    let schema = match args.kind {
        Kind::Run => schema_for!(RunFile),
        Kind::Embeddings => schema_for!(PointLine),
        Kind::Trace => schema_for!(TraceFile),
        Kind::Summary => as_written().into_root_schema_for::<Summary>(),
        Kind::Config => schema_for!(Config),
    };
    console.result(&format!("{:#}\n", schema.as_value()))?;
    Ok(ExitCode::SUCCESS)
}
