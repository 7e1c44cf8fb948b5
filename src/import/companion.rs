//! Files that complete the runs in other files: judgments, texts and golden sets.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::find::{self, Entry, Excluded};
use super::{InputFile, Outcome, Reading, file, harness, trec};
use crate::config::Config;
use crate::model::{Origin, Problem};

/// Outside the paths given, only files and folders with one of these in their name are opened.
const TELLING: [&str; 9] =
    ["qrel", "judg", "quer", "topic", "corpus", "collection", "docs", "passages", "golden"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Judgments,
    Queries,
    Corpus,
    /// The questions of the harness whose runs have this format.
    Golden(&'static str),
}

impl Role {
    fn of(file: &InputFile) -> Option<Self> {
        harness::golden_role(file).or_else(|| trec::role(file))
    }
}

/// Only tells what the file is. Its content is read when a run needs it.
pub fn read(file: &InputFile, _: &Config) -> Result<Option<Reading>, Problem> {
    Ok(Role::of(file).map(|role| {
        let reason = match role {
            Role::Judgments => "holds judgments that no TREC or BEIR run uses".to_owned(),
            Role::Queries => "holds query texts that no TREC or BEIR run uses".to_owned(),
            Role::Corpus => "holds document texts that no TREC or BEIR run uses".to_owned(),
            Role::Golden(format) => format!("holds questions that no {format} run uses"),
        };
        Reading { role: Some(role), ..Reading::skip(reason) }
    }))
}

#[derive(Clone, Debug)]
pub struct Companion {
    pub entry: Entry,
    role: Role,
}

impl Companion {
    pub fn open(&self) -> Result<InputFile, Problem> {
        InputFile::open(self.entry.origin.clone(), self.entry.named)
    }

    /// Higher is closer: the folders that it shares with a real path, then how few lie below those.
    pub fn closeness(&self, path: &Path) -> (usize, isize) {
        let own = find::folder_of(&self.entry.real_path);
        let shared = own.iter().zip(find::folder_of(path)).take_while(|(a, b)| a == b).count();
        let below = own.iter().skip(shared).filter(|folder| !is_telling(Path::new(folder)));
        (shared, -(below.count() as isize))
    }
}

/// The companions in the input, and those that have been found near its runs.
pub struct Shelf {
    companions: Vec<Companion>,
    excluded: Excluded,
    /// The real paths of the files and folders that have been looked at.
    seen: BTreeSet<PathBuf>,
}

impl Shelf {
    pub fn new(entries: &[Entry], outcomes: &[Outcome], excluded: Excluded) -> Self {
        let companion = |(entry, outcome): (&Entry, &Outcome)| {
            Some(Companion { role: outcome.as_ref().ok()?.role?, entry: entry.clone() })
        };
        Self {
            companions: entries.iter().zip(outcomes).filter_map(companion).collect(),
            excluded,
            seen: entries.iter().map(|entry| entry.real_path.clone()).collect(),
        }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Companion> {
        self.companions.iter().filter(move |companion| companion.role == role)
    }

    /// Adds what lies in a file's folder, in the one above, and in their `qrels` or `golden` folders.
    pub fn look_near(&mut self, real_path: &Path) {
        for folder in real_path.ancestors().skip(1).take(2) {
            for path in self.unseen_in(folder).into_iter().filter(|path| is_telling(path)) {
                match file::name(&path) {
                    "qrels" | "golden" => {
                        self.unseen_in(&path).into_iter().for_each(|path| self.consider(path));
                    }
                    _ => self.consider(path),
                }
            }
        }
    }

    fn unseen_in(&mut self, folder: &Path) -> BTreeSet<PathBuf> {
        let listing = self.seen.insert(folder.to_owned()).then(|| fs::read_dir(folder).ok());
        let paths = listing.into_iter().flatten().flatten().flatten().map(|entry| entry.path());
        paths
            .filter(|path| !file::name(path).starts_with('.') && !self.excluded.has(path))
            .collect()
    }

    /// The user did not ask for this file, so one that cannot be opened is passed over.
    fn consider(&mut self, path: PathBuf) {
        let real_path = find::real_path(&path);
        if !path.is_file() || !self.seen.insert(real_path.clone()) {
            return;
        }
        let origin = Origin { shown: file::name(&path).to_owned(), path };
        let role = InputFile::open(origin.clone(), false).ok().and_then(|file| Role::of(&file));
        let entry = Entry { origin, real_path, named: false };
        self.companions.extend(role.map(|role| Companion { entry, role }));
    }
}

fn is_telling(path: &Path) -> bool {
    name_has(path, &TELLING)
}

pub fn name_has(path: &Path, words: &[&str]) -> bool {
    let name = file::name(path).to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// Every item that ties for the highest rank.
pub fn best<T, R: Ord>(ranked: impl IntoIterator<Item = (R, T)>) -> Vec<T> {
    let mut ranked: Vec<(R, T)> = ranked.into_iter().collect();
    ranked.sort_by(|a, b| b.0.cmp(&a.0));
    let ties = ranked.iter().take_while(|(rank, _)| *rank == ranked[0].0).count();
    ranked.into_iter().take(ties).map(|(_, item)| item).collect()
}

/// The names of files for a message that asks the user to choose.
pub fn choices<'a>(companions: impl IntoIterator<Item = &'a Companion>) -> String {
    let names: Vec<&str> = companions.into_iter().map(|own| &*own.entry.origin.shown).collect();
    names.join(", ")
}
