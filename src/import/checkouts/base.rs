//! Where the base branch keeps its runs and settings, whatever the change does to the paths.

use std::path::{Component, Path, PathBuf};

use crate::config::{Config, FILE_NAME};
use crate::import::find::real_path;
use crate::import::home_made::Systems;
use crate::import::{InputFile, file, read_unscrubbed, unfinished};
use crate::model::{Inputs, Origin, Problem, Run, Warning};
use crate::text::words::list;

/// Settings that change how a site looks, and nothing that the gate does.
const LOOKS: &str = "title output labels source_word stylesheet map walkthrough experiment publish";

pub struct Checkouts {
    /// The top folders, as real paths.
    top: PathBuf,
    pub(super) base: PathBuf,
    /// The base's files that the change removes.
    removed: Vec<PathBuf>,
}

impl Checkouts {
    pub fn new(top: &Path, base: &Path, removed: Option<&Path>) -> Result<Self, Problem> {
        let (top, base) = (real_path(top), real_path(base));
        let listed =
            removed.map(std::fs::read).transpose().map_err(|error| file::unreadable(&error))?;
        let listed = String::from_utf8_lossy(&listed.unwrap_or_default()).into_owned();
        let removed = listed.split_terminator('\0').map(|path| base.join(path)).collect();
        Ok(Self { top, base, removed })
    }

    /// The same place in the base's checkout. `None` for a path outside the repository.
    pub(super) fn in_base(&self, path: &Path) -> Option<PathBuf> {
        let mut plain = PathBuf::new();
        for part in std::path::absolute(path).ok()?.components() {
            match part {
                Component::ParentDir => _ = plain.pop(),
                part => plain.push(part),
            }
        }
        // The repository itself may have been reached through a link.
        let top = plain.ancestors().find(|folder| real_path(folder) == self.top)?;
        Some(self.base.join(plain.strip_prefix(top).ok()?))
    }

    pub(super) fn in_change(&self, path: &Path) -> Option<PathBuf> {
        Some(self.top.join(path.strip_prefix(&self.base).ok()?))
    }

    /// Git keeps no empty folder but a submodule's, which would pass for a base with no runs.
    pub(super) fn refuse_submodules(&self, runs: &[Run]) -> Result<(), Problem> {
        let is_in_submodule = |run: &&Run| {
            let path = self.in_base(&run.origin.path).unwrap_or_default();
            let mut folders = path.ancestors().take_while(|folder| *folder != self.base);
            folders.any(|folder| folder.read_dir().is_ok_and(|mut files| files.next().is_none()))
        };
        let problem = Problem::new(
            "is in a Git submodule, so the base branch's version of it is not at hand",
            "Run the action in the repository that holds the runs, or gate them with `report check`.",
        );
        runs.iter().find(is_in_submodule).map_or(Ok(()), |run| Err(problem.in_file(&run.origin)))
    }

    /// A broken file on the base must not block the change that mends it. One that Git LFS did not
    /// fetch must, since it would pass for a base with no runs.
    pub(super) fn read_base(&self, config: &Config) -> Result<Inputs, Problem> {
        let paths = Vec::from_iter(config.paths.iter().filter_map(|path| self.in_base(path)));
        let mut inputs = self.read(&paths, &config.exclude, config)?;
        // The change may have moved the runs, or have changed the settings to look elsewhere.
        if inputs.runs.is_empty() && inputs.companions.failures.is_empty() {
            let (paths, exclude) = match self.settings_file(config) {
                Some(file) => Config::load(Some(&file), &[])
                    .map_or_else(|_| Default::default(), |old| (old.paths, old.exclude)),
                None => (vec![PathBuf::from("runs")], Vec::new()),
            };
            let in_base = |path: PathBuf| match path.starts_with(&self.base) {
                true => Some(path),
                false => self.in_base(&path),
            };
            let removed = self.removed.iter().filter(|path| unfinished::may_hold_run(path));
            let paths = paths.into_iter().filter_map(in_base).chain(removed.cloned());
            inputs.runs = self.read(&Vec::from_iter(paths), &exclude, config)?.runs;
        }
        Ok(inputs)
    }

    fn read(
        &self,
        paths: &[PathBuf],
        exclude: &[String],
        config: &Config,
    ) -> Result<Inputs, Problem> {
        let paths = paths.iter().filter(|path| path.exists()).cloned().collect();
        let config =
            Config { paths, exclude: exclude.to_vec(), keep_going: true, ..config.clone() };
        let inputs = read_unscrubbed(&config, Systems::Together).unwrap_or_else(|problems| {
            let mut inputs = Inputs::default();
            inputs.companions.failures = problems.0;
            inputs.companions.failures.retain(|problem| problem.origin.is_some());
            inputs
        });
        let companions = &inputs.companions;
        let problems =
            companions.unfinished.iter().map(|file| &file.problem).chain(&companions.failures);
        let files = problems.filter_map(|problem| problem.origin.as_deref());
        let mut opened = files.filter_map(|origin| InputFile::open(origin.clone(), false).ok());
        match opened.find(InputFile::is_lfs_pointer) {
            Some(pointer) => Err(pointer.lfs_problem()),
            None => Ok(inputs),
        }
    }

    /// The base's counterpart of the change's settings file, else one in the usual places.
    fn settings_file(&self, config: &Config) -> Option<PathBuf> {
        let folders = config.paths.iter().map(PathBuf::as_path).chain(["runs", "."].map(Path::new));
        let places =
            config.file.iter().cloned().chain(folders.map(|folder| folder.join(FILE_NAME)));
        places.filter_map(|file| self.in_base(&file)).find(|file| file.is_file())
    }

    /// The change is judged by its own rules, so a reviewer must hear when it rewrites them.
    pub(super) fn changed_settings(&self, config: &Config) -> Option<Warning> {
        let table = |file: Option<&Path>| {
            let text = file.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
            let mut table: toml::Table = text.parse().unwrap_or_default();
            table.retain(|key, value| {
                let is_blank = value.as_table().is_some_and(toml::Table::is_empty);
                !is_blank && LOOKS.split(' ').all(|look| look != key)
            });
            table
        };
        let [old, new] = [self.settings_file(config).as_deref(), config.file.as_deref()].map(table);
        let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
        let changed = list(
            keys.filter(|key| old.get(*key) != new.get(*key)).map(|key| format!("`{key}`")),
            6,
        );
        let name = config.file.as_deref().map_or(FILE_NAME, file::name);
        let origin = Origin { shown: name.to_owned(), ..Origin::default() };
        let message = format!("this change alters {changed}, and is judged by the new settings.");
        (!changed.is_empty()).then(|| Warning::about(&origin, message))
    }
}
