//! The flags that every reading command shares, and the reading itself.

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use super::Console;
use crate::analysis::Study;
use crate::config::Config;
use crate::config::compare::Method;
use crate::config::gate::Gate;
use crate::import;
use crate::model::{Problem, Problems};
use crate::text::words::list;

#[derive(clap::Args, Clone)]
pub struct Args {
    /// Files, or folders to search [default: runs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The run or setup to measure the others against
    #[arg(long, value_name = "NAME")]
    pub(super) baseline: Option<String>,
    /// Show only this metric; repeat for more. The first is the headline
    #[arg(long = "metric", value_name = "KEY")]
    metrics: Vec<String>,
    /// The paired test [default: permutation]
    #[arg(long)]
    method: Option<Method>,
    /// Count the questions that share a value of this field as one piece of evidence
    #[arg(long, value_name = "FIELD")]
    cluster: Option<String>,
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
    /// The config file's settings, overruled by the flags. The gate's rules are left out, since the
    /// runs and metrics that they name would change what is shown.
    pub fn config(&self) -> Result<Config, Problem> {
        Ok(Config { check: Gate::default(), ..self.config_with_rules()? })
    }

    pub fn config_with_rules(&self) -> Result<Config, Problem> {
        let mut config = Config::load(self.config.as_deref(), &self.paths)?;
        config.baseline = self.baseline.clone().or(config.baseline);
        if !self.metrics.is_empty() {
            config.metrics.clone_from(&self.metrics);
        }
        config.compare.method = self.method.unwrap_or(config.compare.method);
        config.compare.cluster = self.cluster.clone().or(config.compare.cluster);
        config.exclude.extend_from_slice(&self.exclude);
        config.keep_going |= self.keep_going;
        Ok(config)
    }
}

/// Reads and analyses the input, and says what was passed over.
pub fn study(config: &Config, console: &Console) -> Result<Study, Problems> {
    let study = Study::new(import::read(config)?, config)?;
    announce(&study, &[], console);
    Ok(study)
}

/// For a command that ends with its one study: exiting frees it far sooner than dropping it would.
pub fn lasting_study(config: &Config, console: &Console) -> Result<&'static mut Study, Problems> {
    Ok(Box::leak(Box::new(study(config, console)?)))
}

/// `coming` are warnings that the caller will give, and that so need no note.
pub fn announce(study: &Study, coming: &[String], console: &Console) {
    for skipped in &study.companions.skipped {
        console.note(&format!("skipped {skipped}"));
    }
    let mut remarks: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for run in study.suites.iter().flat_map(|suite| &suite.runs).map(|scored| &scored.run) {
        run.remarks.iter().for_each(|remark| remarks.entry(remark).or_default().push(&run.name));
    }
    for (remark, runs) in remarks {
        console.note(&format!("{}: {remark}", list(runs, 2)));
    }
    let notices = study.suites.iter().flat_map(|suite| &suite.notices);
    for notice in IndexSet::<_>::from_iter(notices.filter(|notice| !coming.contains(notice))) {
        console.note(notice);
    }
    for failure in &study.companions.failures {
        console.warn(&format!("left out {failure}"));
    }
    for warning in &study.warnings {
        console.warn(&warning.to_string());
    }
}
