//! The output folder, which may hold the user's own files too.
//!
//! Only files in the manifest are replaced or removed. New files are listed before they are written,
//! so a render that is killed leaves nothing that the next one does not know to be ours. One that
//! replaces another is written under another name first, so a kill or a full disk never spoils a page.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::manifest::{self, Manifest};
use crate::config::MANIFEST;
use crate::model::{Origin, Problem, Problems, Warning};
use crate::page::file::SIGNATURE;

/// Stops GitHub Pages from running Jekyll. It is never replaced, so it serves as the lock as well.
const NO_JEKYLL: &str = ".nojekyll";
const MOST_CLASHES_SHOWN: usize = 10;

pub struct Folder {
    root: PathBuf,
    /// What earlier renders wrote.
    ours: BTreeSet<String>,
    /// Makes a second render wait for this one.
    _lock: fs::File,
}

impl Folder {
    /// Makes sure that `paths` are free or ours, and lists them in the manifest.
    /// `content` makes the file at a position in `paths`.
    pub fn claim(
        root: &Path,
        paths: &[&str],
        content: impl Fn(usize) -> String,
    ) -> Result<(Self, Vec<Warning>), Problems> {
        if root.symlink_metadata().is_ok() && !root.is_dir() {
            return Err(failed(root)(ErrorKind::NotADirectory.into()).into());
        }
        fs::create_dir_all(root).map_err(failed(root))?;
        let mut folder = Self {
            _lock: lock(&root.join(NO_JEKYLL))?,
            root: root.to_owned(),
            ours: BTreeSet::new(),
        };
        let warnings = folder.read_manifest(paths, content)?;

        let folders: BTreeSet<&str> = paths.iter().flat_map(|path| parents(path)).collect();
        let kind =
            |path: &str| root.join(path).symlink_metadata().ok().map(|found| found.file_type());
        let blocked_folders =
            folders.iter().filter(|path| kind(path).is_some_and(|kind| !kind.is_dir()));
        let blocked_files = paths.iter().filter(|path| {
            kind(path).is_some_and(|kind| kind.is_dir() || !folder.ours.contains(**path))
        });
        let clashes: Vec<Problem> = blocked_folders
            .chain(blocked_files)
            .take(MOST_CLASHES_SHOWN)
            .map(|path| in_the_way(&root.join(path)))
            .collect();
        if !clashes.is_empty() {
            return Err(Problems(clashes));
        }

        folder
            .write_manifest(folder.ours.iter().map(String::as_str).chain(paths.iter().copied()))?;
        for path in folders {
            let path = root.join(path);
            fs::create_dir_all(&path).map_err(failed(&path))?;
        }
        Ok((folder, warnings))
    }

    pub fn write(&self, path: &str, content: &[u8]) -> Result<(), Problem> {
        let file = self.root.join(path);
        let write = if self.ours.contains(path) { replace } else { create };
        write(&file, content).map_err(failed(&file))
    }

    /// Removes what earlier renders wrote and this one did not.
    pub fn finish(self, paths: &[&str]) -> Result<(), Problem> {
        let kept: BTreeSet<&str> = paths.iter().copied().collect();
        let mut emptied = BTreeSet::new();
        for stale in self.ours.iter().filter(|path| !kept.contains(path.as_str())) {
            let file = self.root.join(stale);
            if self.is_plain_file(stale) {
                remove(&file).map_err(failed(&file))?;
            }
            if self.is_in_plain_folders(stale) {
                remove(&draft_of(&file)).map_err(failed(&file))?;
                emptied.extend(parents(stale));
            }
        }
        for folder in emptied.iter().rev() {
            // Fails, as it should, while the folder holds anything.
            let _ = fs::remove_dir(self.root.join(folder));
        }
        self.write_manifest(kept.into_iter())
    }

    /// After an edit by hand the list proves nothing, so only files that bear our signature count as
    /// ours, and those that already hold just what we would write: a CSV file has no room to sign.
    fn read_manifest(
        &mut self,
        paths: &[&str],
        content: impl Fn(usize) -> String,
    ) -> Result<Vec<Warning>, Problem> {
        let file = self.root.join(MANIFEST);
        free_or_plain(&file)?;
        let manifest = match fs::read(&file) {
            Ok(bytes) => Manifest::parse(&String::from_utf8_lossy(&bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Manifest::default(),
            Err(error) => return Err(failed(&file)(error)),
        };
        if !manifest.edited {
            self.ours = manifest.paths;
            return Ok(Vec::new());
        }
        let named = manifest.paths.into_iter().chain(paths.iter().map(|path| (*path).to_owned()));
        self.ours = named
            .filter(|path| self.is_plain_file(path) && is_signed(&self.root.join(path)))
            .collect();
        for (position, &path) in paths.iter().enumerate() {
            let is_same = |bytes: Vec<u8>| bytes == content(position).as_bytes();
            if !self.ours.contains(path)
                && self.is_plain_file(path)
                && fs::read(self.root.join(path)).is_ok_and(is_same)
            {
                self.ours.insert(path.to_owned());
            }
        }
        Ok(vec![Warning::new(format!(
            "{MANIFEST} was changed by something else; only files that `report` plainly wrote were replaced or removed."
        ))])
    }

    fn write_manifest<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Result<(), Problem> {
        let file = self.root.join(MANIFEST);
        replace(&file, manifest::written(paths).as_bytes()).map_err(failed(&file))
    }

    /// Whether `path` is a file, reached through no link.
    fn is_plain_file(&self, path: &str) -> bool {
        self.is_in_plain_folders(path)
            && self.root.join(path).symlink_metadata().is_ok_and(|found| found.is_file())
    }

    fn is_in_plain_folders(&self, path: &str) -> bool {
        parents(path).all(|parent| {
            self.root.join(parent).symlink_metadata().is_ok_and(|found| found.is_dir())
        })
    }
}

fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// Opening a link would lead elsewhere, and opening a pipe would wait for ever.
fn free_or_plain(file: &Path) -> Result<(), Problem> {
    match file.symlink_metadata() {
        Ok(found) if !found.is_file() => Err(in_the_way(file)),
        _ => Ok(()),
    }
}

fn lock(file: &Path) -> Result<fs::File, Problem> {
    free_or_plain(file)?;
    let opened = fs::File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(file)
        .map_err(failed(file))?;
    match opened.lock() {
        Err(error) if error.kind() != ErrorKind::Unsupported => Err(failed(file)(error)),
        _ => Ok(opened),
    }
}

pub fn is_signed(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(file).and_then(|opened| opened.take(160).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains(SIGNATURE)
}

/// Puts the whole content in place or none of it, and never writes through a link.
pub fn replace(file: &Path, content: &[u8]) -> io::Result<()> {
    let draft = draft_of(file);
    // A render that was killed may have left one.
    create(&draft, content).or_else(|_| remove(&draft).and_then(|()| create(&draft, content)))?;
    fs::rename(&draft, file).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Fails if anything is there already. A failure leaves no half-written file.
fn create(file: &Path, content: &[u8]) -> io::Result<()> {
    let written = fs::File::create_new(file)?.write_all(content);
    written.inspect_err(|_| drop(fs::remove_file(file)))
}

/// Hidden, so that it is neither published nor read as input.
fn draft_of(file: &Path) -> PathBuf {
    file.with_file_name(format!(".{}.draft", file.file_name().unwrap_or_default().display()))
}

fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file).or_else(|error| match error.kind() {
        ErrorKind::NotFound => Ok(()),
        _ => Err(error),
    })
}

fn in_the_way(path: &Path) -> Problem {
    about(
        path,
        Problem::new(
            "is in the way, and `report` did not write it",
            "Move it, or choose another folder with -o.",
        ),
    )
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| {
        let remedy = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                "Free some space and render again, which mends the site."
            }
            _ => {
                "Make sure that the output is a folder you may write to, or choose another with -o."
            }
        };
        about(path, Problem::new(format!("cannot be written: {error}"), remedy))
    }
}

fn about(path: &Path, problem: Problem) -> Problem {
    problem.in_file(&Origin { path: path.to_owned(), ..Origin::default() })
}
