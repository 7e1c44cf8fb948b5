//! One run that was saved as several lists: one for each metric or stage, or one for each kind of question.

use foldhash::{HashMap, HashSet};

use super::about::About;
use super::layout::Layout;
use super::looks;
use super::roles::Roles;
use super::rows::Found;
use super::sheet::{Sheet, TooWide};
use crate::config::Config;
use crate::import::account::Why;
use crate::import::aliases::{Role, is_among};
use crate::import::cell::{Cell, joined};
use crate::model::catalogue::{self, Sense};
use crate::model::key::words;
use crate::model::{MetricKey, Problem, Text};

/// Words of keys under which rows are picked by how they did.
const SELECTIONS: &str = "fail miss error regress skip pass correct incorrect wrong success";
/// How many earlier lists a list is tried against, and with how many of its questions.
const NEIGHBOURS: usize = 64;
const SAMPLE: usize = 20;

fn last_words(path: &str) -> Vec<String> {
    words(path.rsplit('.').next().unwrap_or_default())
}

pub fn is_selection(path: &str) -> bool {
    is_extreme(path)
        || last_words(path).iter().any(|word| {
            word != "correctness" && SELECTIONS.split(' ').any(|stem| word.starts_with(stem))
        })
}

/// Unlike the passed and the failed, the best and the worst rows do not add up to a run.
fn is_extreme(path: &str) -> bool {
    let last = last_words(path);
    // `top_5` may well be a setting.
    last == ["top"] || last.iter().any(|word| is_among(word, "worst best bottom lowest highest"))
}

struct Part<'a> {
    found: Found<'a>,
    /// The keys that lead to its first list.
    keys: Vec<String>,
    title: String,
    /// Each row's question, and each row's id.
    texts: Vec<Text>,
    ids: Vec<Text>,
    known: HashSet<Text>,
    answers: HashSet<Text>,
    scores: HashSet<MetricKey>,
    has_results: bool,
    has_errors: bool,
    /// It has a column for the question, but nothing to know its rows by.
    has_blank_questions: bool,
    has_random_ids: bool,
    /// Its id is an index, which may count from 0 where another list's ids count from 1.
    is_indexed: bool,
    is_stacked: bool,
    /// Only their place says that its rows are questions, so they may be a summary's.
    is_guessed: bool,
}

/// The lists, with those of one run made one.
pub fn runs<'a>(
    mut found: Vec<Found<'a>>,
    config: &Config,
) -> Result<Result<Vec<Found<'a>>, TooWide>, Problem> {
    if found.len() < 2 {
        return Ok(Ok(found));
    }
    name_scores(&mut found);
    let mut parts =
        found.into_iter().map(|found| Part::of(found, config)).collect::<Result<Vec<_>, _>>()?;
    parts.sort_by_key(|part| (!part.has_results, is_selection(&part.found.path)));
    let mut whole: Vec<Part> = Vec::new();
    let joined = parts.into_iter().try_for_each(|part| {
        let mut is_used = false;
        let from = whole.len().saturating_sub(NEIGHBOURS);
        let alone = whole.iter().filter(|other| other.has_results).take(2).count() == 1;
        for other in whole[from..]
            .iter_mut()
            .filter(|other| other.has_results && (!part.has_results || other.is_beside(&part)))
        {
            match other.relation(&part, alone) {
                Some(Relation::SameQuestions(role)) => other.widen(&part, role, config)?,
                Some(Relation::MoreQuestions) if other.is_guessed == part.is_guessed => {
                    other.stack(&part, config)?
                }
                _ => continue,
            }
            is_used = true;
            // A list of the questions alone serves every run.
            if part.has_results || part.has_errors {
                break;
            }
        }
        whole.extend((!is_used).then_some(part));
        Ok(())
    });
    Ok(joined.map(|()| whole.into_iter().map(|part| part.found).collect()))
}

/// The name beside a list, else the last key that says what it holds.
fn title(found: &Found) -> String {
    let beside = match found.around[..] {
        [object, _, ..] => About::around(&[object]).name().or_else(|| {
            object.first(&["metric", "category", "suite", "dataset"]).as_str().map(str::to_owned)
        }),
        _ => None,
    };
    let says_more = |key: &&str| {
        !is_among(
            &words(key).concat(),
            "results rows details cases items perquestion perquery persample",
        )
    };
    beside.unwrap_or_else(|| found.path.rsplit('.').find(says_more).unwrap_or_default().to_owned())
}

/// A plain `score` in the list `faithfulness`, beside the list `relevance`, is the score `faithfulness`.
fn name_scores(found: &mut [Found]) {
    let is_plain = |name: &str| is_among(name, "score value passed passing pass reason feedback");
    let mut lists: Vec<(String, &mut Found)> = (found.iter_mut())
        .filter(|found| {
            found.sheet.columns().any(|column| is_among(column.name, "score value passed passing"))
        })
        .map(|found| (title(found), found))
        .collect();
    let names_metric = |title: &str| {
        let is_stage =
            words(title).first().is_some_and(|first| is_among(first, "retrieval generation"));
        (is_stage || matches!(catalogue::sense(title), Sense::Good | Sense::Bad))
            && !is_selection(title)
            && !is_among(title, "relevant irrelevant")
    };
    if lists.len() > 1 && lists.iter().all(|(title, _)| names_metric(title)) {
        for (title, found) in &mut lists {
            let names: Vec<String> = found
                .sheet
                .columns()
                .map(|column| column.name.to_owned())
                .filter(|name| is_plain(name))
                .collect();
            names.iter().for_each(|name| found.sheet.rename(name, joined(title, name)));
        }
    }
}

enum Relation {
    SameQuestions(Role),
    MoreQuestions,
}

impl<'a> Part<'a> {
    fn of(found: Found<'a>, config: &Config) -> Result<Self, Problem> {
        let layout = Layout::of(&found.sheet, config)?;
        let values = |role| {
            Vec::from_iter(
                layout
                    .roles
                    .column(role)
                    .iter()
                    .flat_map(|column| column.filled().filter_map(Cell::plain)),
            )
        };
        // Beside a question, a column that is no usual id may still be what the lists share.
        let id = layout.roles.column(Role::Id).or(layout.roles.spare_ids.first().copied());
        let ids = Vec::from_iter(id.iter().flat_map(|id| id.filled().filter_map(Cell::plain)));
        let texts = values(Role::Question);
        let scores = layout.scores().map(|score| MetricKey::new(&score.name)).collect();
        let has_results = layout.has_results() && !layout.is_summary();
        let has_errors = !values(Role::Error).is_empty();
        let has_random_ids = id.is_some_and(looks::numbers_rows);
        let is_indexed = has_random_ids && ids.iter().all(|id| id.parse::<usize>().is_ok());
        let is_guessed = layout.roles.why(Role::Question) == Some(Why::Place);
        let has_blank_questions = layout.has(Role::Question) && texts.is_empty() && ids.is_empty();
        let answers = values(Role::Answer).into_iter().collect();
        Ok(Self {
            keys: found.path.split('.').map(str::to_owned).collect(),
            title: title(&found),
            known: texts.iter().chain(&ids).cloned().collect(),
            found,
            texts,
            ids,
            scores,
            has_results,
            has_errors,
            has_blank_questions,
            has_random_ids,
            is_indexed,
            answers,
            is_stacked: false,
            is_guessed,
        })
    }

    /// Whether just one key sets them apart, as with `old.easy` and `old.hard`, but not `new.hard`.
    fn is_beside(&self, other: &Self) -> bool {
        let differing = self.keys.iter().zip(&other.keys).filter(|(a, b)| a != b).count();
        differing <= 1
    }

    /// Whether only their order pairs the rows: one list left its questions blank, or it has
    /// just an index where the other has ids.
    fn is_in_step(&self, other: &Self, role: Role) -> bool {
        let is_by_index = role == Role::Id
            && self.is_indexed != other.is_indexed
            && !other.ids.iter().all(|id| self.known.contains(id));
        self.found.sheet.len == other.found.sheet.len
            && (is_by_index || self.has_blank_questions || other.has_blank_questions)
    }

    fn relation(&self, other: &Self, is_only_run: bool) -> Option<Relation> {
        let (role, keys, known) = match () {
            () if !self.texts.is_empty() && !other.texts.is_empty() => {
                (Role::Question, &other.texts, &self.texts)
            }
            () if !self.ids.is_empty() && !other.ids.is_empty() => {
                (Role::Id, &other.ids, &self.ids)
            }
            () => {
                let is_more = other.has_results
                    && !other.scores.is_empty()
                    && self.scores.is_disjoint(&other.scores);
                let is_more = is_more && self.is_in_step(other, Role::Question);
                return is_more.then_some(Relation::SameQuestions(Role::Question));
            }
        };
        let sample = keys.iter().step_by(keys.len().div_ceil(SAMPLE));
        let shared = sample.clone().filter(|key| self.known.contains(*key)).count();
        let expected = sample.count() * known.len().min(keys.len()) / keys.len();
        let same_scores = self.scores.intersection(&other.scores).count();
        if (shared > 0 && shared * 2 >= expected) || self.is_in_step(other, role) {
            let has_own_answers = !self.answers.is_empty()
                && self.answers.intersection(&other.answers).count() * 2 < other.answers.len();
            let is_rival = same_scores * 2 > self.scores.len().min(other.scores.len())
                || (other.has_results
                    && other.scores.is_empty()
                    && (self.scores.is_empty() || has_own_answers));
            let lends = other.has_results
                || (self.texts.is_empty() && !other.texts.is_empty())
                || is_only_run;
            return (!is_rival && lends && !is_selection(&other.found.path))
                .then_some(Relation::SameQuestions(role));
        }
        let is_alike = role == Role::Question
            || (!self.has_random_ids && (same_scores > 0 || other.has_errors));
        let is_ours = other.has_results || (other.has_errors && self.is_beside(other));
        (is_alike && is_ours && !is_extreme(&other.found.path)).then_some(Relation::MoreQuestions)
    }

    /// The other's rows, with its columns named as ours are for the same role.
    fn aligned(&self, other: &Self, config: &Config) -> Sheet {
        let (ours, theirs) = (
            Roles::of(&self.found.sheet, &config.columns),
            Roles::of(&other.found.sheet, &config.columns),
        );
        let mut sheet = other.found.sheet.clone();
        for (role, column, _) in &theirs.taken {
            if let Some(known) = ours.column(*role).filter(|known| known.name != column.name) {
                sheet.rename(column.name, known.name.to_owned());
            }
        }
        sheet
    }

    fn widen(&mut self, other: &Self, role: Role, config: &Config) -> Result<(), TooWide> {
        let is_in_step = self.is_in_step(other, role);
        let keys = |sheet: &Sheet| {
            let roles = Roles::of(sheet, &config.columns);
            let column =
                roles.column(role).or(roles.spare_ids.first().copied()).filter(|_| !is_in_step);
            let mut times: HashMap<Option<Text>, usize> = HashMap::default();
            let key = |row| {
                let key = column.and_then(|column| column.cell(row).plain());
                (*times.entry(key.clone()).and_modify(|times| *times += 1).or_default(), key)
            };
            (0..sheet.len).map(key).collect::<Vec<_>>()
        };
        let rows: HashMap<_, usize> = keys(&self.found.sheet).into_iter().zip(0..).collect();
        let mut sheet = self.aligned(other, config);
        let is_measured = |name: &&str| {
            !matches!(catalogue::sense(name), Sense::Unknown | Sense::Label | Sense::Setting)
        };
        let ours: HashSet<&str> = self.found.sheet.columns().map(|column| column.name).collect();
        let clashes: Vec<String> = sheet
            .columns()
            .map(|column| column.name)
            .filter(|name| ours.contains(name))
            .filter(is_measured)
            .map(str::to_owned)
            .collect();
        clashes.iter().for_each(|name| sheet.rename(name, format!("{}_{name}", other.title)));
        for (row, key) in keys(&other.found.sheet).into_iter().enumerate() {
            if let Some(target) =
                rows.get(&key).copied().or(other.has_results.then_some(self.found.sheet.len))
            {
                self.found.sheet.fill(target, (&sheet, row), sheet.columns())?;
            }
        }
        self.absorb(other);
        Ok(())
    }

    fn stack(&mut self, other: &Self, config: &Config) -> Result<(), TooWide> {
        let sheet = self.aligned(other, config);
        let (start, ours) = (self.found.sheet.len, &mut self.found.sheet);
        (0..sheet.len)
            .try_for_each(|row| ours.fill(start + row, (&sheet, row), sheet.columns()))?;
        let is_named = self.title != other.title && other.title.parse::<usize>().is_err();
        if is_named && !is_selection(&other.found.path) && !is_selection(&self.keys.join(".")) {
            let has_group = sheet.has(Role::Group, &config.columns);
            let name = if has_group { "(list).section" } else { "(list).group" };
            let (ours_title, theirs): (Cell, Cell) =
                (self.title.as_str().into(), other.title.as_str().into());
            let rows = if self.is_stacked { start } else { 0 }..ours.len;
            rows.into_iter().try_for_each(|row| {
                ours.put(row, name, if row < start { &ours_title } else { &theirs }.clone())
            })?;
            self.is_stacked = true;
        }
        self.texts.extend(other.texts.iter().cloned());
        self.ids.extend(other.ids.iter().cloned());
        self.absorb(other);
        Ok(())
    }

    fn absorb(&mut self, other: &Self) {
        if self.has_blank_questions && !other.has_blank_questions {
            self.has_blank_questions = false;
            (self.texts, self.ids) = (other.texts.clone(), other.ids.clone());
        }
        self.known.extend(other.known.iter().cloned());
        self.answers.extend(other.answers.iter().cloned());
        self.scores.extend(other.scores.iter().cloned());
        if other.has_results {
            let found = &mut self.found;
            let kept = self
                .keys
                .iter()
                .zip(&other.keys)
                .filter(|(ours, theirs)| ours == theirs)
                .map(|(key, _)| key.as_str());
            found.path = kept.collect::<Vec<_>>().join(".");
            found.around.retain(|object| {
                other.found.around.iter().any(|known| std::ptr::eq(*known, *object))
            });
        }
        self.found.joined.push(other.found.path.clone());
        if self.found.joined.len() == 1 {
            self.found.joined.insert(0, self.keys.join("."));
        }
    }
}
