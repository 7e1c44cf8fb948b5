//! The flags that every reading command shares, and the reading itself.

use std::path::PathBuf;

use super::Console;
use crate::analysis::Study;
use crate::config::Config;
use crate::config::compare::Method;
use crate::import;
use crate::model::{Problem, Problems};

#[derive(clap::Args, Clone)]
pub struct Args {
    /// Files, or folders to search [default: runs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The run or setup to measure the others against
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Show only this metric; repeat for more. The first is the headline
    #[arg(long = "metric", value_name = "KEY")]
    metrics: Vec<String>,
    /// The paired test [default: permutation]
    #[arg(long)]
    method: Option<Method>,
    /// The settings file [default: report.toml, in a PATH or here]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Leave files that match unread; repeat for more
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Go on past broken files
    #[arg(long)]
    keep_going: bool,
}

impl Args {
    /// The config file's settings, overruled by the flags.
    pub fn config(&self) -> Result<Config, Problem> {
        let mut config = Config::load(self.config.as_deref(), &self.paths)?;
        config.baseline = self.baseline.clone().or(config.baseline);
        if !self.metrics.is_empty() {
            config.metrics.clone_from(&self.metrics);
        }
        config.compare.method = self.method.unwrap_or(config.compare.method);
        config.exclude.extend_from_slice(&self.exclude);
        config.keep_going |= self.keep_going;
        Ok(config)
    }
}

/// Reads and analyses the input, and says what was passed over.
pub fn study(config: &Config, console: &Console) -> Result<Study, Problems> {
    let study = Study::new(import::read(config)?, config)?;
    for skipped in &study.companions.skipped {
        console.note(&format!("skipped {skipped}"));
    }
    for failure in &study.companions.failures {
        console.warn(&format!("left out {failure}"));
    }
    for warning in &study.warnings {
        console.warn(&warning.to_string());
    }
    Ok(study)
}
