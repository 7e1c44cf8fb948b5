//! Notices changes by polling, which also works in containers and on network drives.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use walkdir::{DirEntry, WalkDir};

use super::SiteFiles;
use crate::config::Config;
use crate::model::Problem;

const SHORTEST_PAUSE: Duration = Duration::from_millis(200);

/// The state of everything that a render reads.
#[derive(PartialEq)]
pub enum Snapshot {
    Files(Vec<Stamp>),
    /// Until the config is mended, we do not know which files matter.
    BrokenConfig(String),
}

#[derive(PartialEq)]
pub struct Stamp {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

impl Snapshot {
    pub fn of(config: Result<Config, Problem>) -> Self {
        let config = match config {
            Ok(config) => config,
            Err(problem) => return Self::BrokenConfig(problem.to_string()),
        };
        let site = SiteFiles::in_folder(config.output());
        let roots = config.paths.iter().chain(&config.file).chain(&config.stylesheet);
        let entries = roots.filter_map(|root| root.canonicalize().ok()).flat_map(|root| {
            let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
            walk.into_iter().filter_entry(|entry| entry.depth() == 0 || may_be_input(entry))
        });
        let files = entries.flatten().filter(|entry| entry.file_type().is_file());
        Self::Files(files.filter(|file| !site.holds(file.path())).filter_map(stamp).collect())
    }

    /// Waits until `look` gives something other than this, and returns it.
    pub fn next_change(&self, look: impl Fn() -> Self) -> Self {
        let mut pause = SHORTEST_PAUSE;
        loop {
            sleep(pause);
            let started = Instant::now();
            let now = look();
            if now != *self {
                return now;
            }
            // A huge folder is looked at less often, rather than keeping a core busy.
            pause = SHORTEST_PAUSE.max(started.elapsed() * 10);
        }
    }
}

/// Editors' hidden files change with every keystroke, and a log may be our own.
fn may_be_input(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    !name.starts_with('.') && !name.ends_with(".log") && name != "node_modules"
}

fn stamp(file: DirEntry) -> Option<Stamp> {
    let metadata = file.metadata().ok()?;
    Some(Stamp { path: file.into_path(), size: metadata.len(), modified: metadata.modified().ok() })
}
