//! The files that the last render wrote. The output folder may hold the user's own as well.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::config::MANIFEST;

pub struct SiteFiles {
    /// With every link resolved.
    root: PathBuf,
    paths: BTreeSet<PathBuf>,
}

impl SiteFiles {
    /// Empty where nothing has been rendered.
    pub fn in_folder(output: &Path) -> Self {
        let manifest = fs::read_to_string(output.join(MANIFEST)).unwrap_or_default();
        Self {
            root: output.canonicalize().unwrap_or_default(),
            paths: manifest.lines().map(PathBuf::from).collect(),
        }
    }

    /// Whether `file`, which must have its links resolved, is one of the site's.
    pub fn holds(&self, file: &Path) -> bool {
        file.strip_prefix(&self.root).is_ok_and(|path| self.paths.contains(path))
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        let listed = self.paths.get(Path::new(path))?;
        let file = self.root.join(listed).canonicalize().ok()?;
        self.holds(&file).then(|| fs::read(file).ok())?
    }
}
