//! Which columns are scores, latency, tokens or cost, and what each cell of them means.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::aliases;
use super::cell::Cell;
use super::failure;
use super::resources;
use super::sheet::{Column, Sheet};
use crate::config::{Config, MetricSettings};
use crate::import::MetricList;
use crate::import::table::number::{Notation, Reading};
use crate::model::metric::words;
use crate::model::{Evidence, MetricKey, MetricKind, Problem, Score, Text, Value};

pub const REASON_WORDS: [&str; 7] =
    ["reason", "reasoning", "explanation", "rationale", "justification", "feedback", "comment"];
/// Nested keys that say nothing without the key above them.
const VAGUE_KEYS: [&str; 8] =
    ["pass", "passed", "success", "verdict", "label", "rating", "grade", "total"];
/// A column with more kinds of word than this, or longer ones, is prose.
const MOST_LABELS: usize = 12;
const LONGEST_LABEL: usize = 30;

pub struct Measure<'a> {
    pub column: Column<'a>,
    /// What the metric's key is made from.
    pub name: String,
    pub kind: MetricKind,
    /// What a saved number is multiplied by.
    pub scale: f64,
    /// The words in the column that have no number.
    pub labels: IndexSet<Text>,
    /// Those words are its verdicts, not slips among numbers.
    pub counts_labels: bool,
    entries: Vec<Entry>,
    pub reason: Option<Column<'a>>,
    pub error: Option<Column<'a>>,
}

#[derive(PartialEq)]
enum Entry {
    Missing,
    Number(f64),
    /// A truth value, with the word for it if that says more.
    Flag(bool, Option<Text>),
    /// A word that `report.toml` gives a value.
    Valued(Text),
    Word(Text),
    Failure(Text),
}

/// The measures among the columns that have no other role.
pub fn find<'a>(
    sheet: &'a Sheet,
    free: &[Column<'a>],
    config: &Config,
) -> Result<Vec<Measure<'a>>, Problem> {
    let notation = Notation::of(free.iter().flat_map(Column::filled).filter_map(Cell::as_str));
    let mut measures: Vec<Measure> = Vec::new();
    for &column in free {
        measures.extend(Measure::of(column, sheet, notation, config)?);
    }
    // Nested names are short where that is clear, and whole where two would be the same.
    let keys: Vec<MetricKey> =
        measures.iter().map(|measure| MetricKey::new(&measure.name)).collect();
    for (measure, key) in measures.iter_mut().zip(&keys) {
        if keys.iter().filter(|other| *other == key).count() > 1 {
            measure.name = without_value_key(measure.column.name).to_owned();
        }
    }
    let mut seen = HashSet::default();
    measures.retain(|measure| seen.insert(MetricKey::new(&measure.name)));
    attach_reasons(&mut measures, free);
    Ok(measures)
}

impl<'a> Measure<'a> {
    fn of(
        column: Column<'a>,
        sheet: &Sheet,
        notation: Notation,
        config: &Config,
    ) -> Result<Option<Self>, Problem> {
        let (name, kind, scale) = resources::of_column(column.name)
            .unwrap_or_else(|| (short_name(column.name).to_owned(), MetricKind::Quality, 1.0));
        let settings = config.metric_settings(&MetricKey::new(&name));
        let named = aliases::is_listed(column.name, &config.columns.scores)
            || settings.is_some_and(|settings| !settings.values.is_empty());
        let set_aside = kind == MetricKind::Quality && aliases::is_bookkeeping(&name);
        if !column.filled().all(Cell::is_scalar) || (set_aside && !named) {
            return Ok(None);
        }
        let entry = |row| {
            let cell = column.cell(row);
            let timed = cell
                .as_str()
                .filter(|_| kind == MetricKind::Latency)
                .and_then(resources::with_unit);
            if let Some((Reading::Number(number), unit)) =
                timed.map(|(text, unit)| (notation.read(text), unit))
            {
                return Ok(Entry::Number(number * unit / scale));
            }
            Entry::of(cell, notation, settings).ok_or_else(|| {
                let text = cell.as_str().unwrap_or_default();
                let (decimal, whole) = (text.replace(',', "."), text.replace(',', ""));
                Problem::new(
                    format!("\"{text}\" could be {decimal} or {whole}"),
                    "Save the numbers with a decimal point, and with nothing between thousands.",
                )
                .at(format!("{}, column {}", sheet.place(row), column.name))
            })
        };
        let entries: Vec<Entry> = (0..sheet.len).map(entry).collect::<Result<_, _>>()?;
        let words = entries.iter().filter_map(Entry::word);
        let numbers = entries.iter().filter(|entry| matches!(entry, Entry::Number(_))).count();
        let measure = Self {
            labels: words.clone().cloned().collect(),
            counts_labels: words.count() > numbers,
            entries,
            column,
            name,
            kind,
            scale,
            reason: None,
            error: None,
        };
        Ok((named || measure.is_plausible()).then_some(measure))
    }

    fn is_plausible(&self) -> bool {
        let words = words(&self.name);
        let last = words.last().map_or("", String::as_str);
        let numbers = || self.entries.iter().filter_map(Entry::number);
        if self.kind != MetricKind::Quality {
            // A column of times may hold the time of day, in seconds since 1970.
            return !self.counts_labels && numbers().next().is_some_and(|number| number < 1e9);
        }
        if last == "status" {
            // "ok" and "success" say that a call finished, not that it was right.
            let is_verdict =
                |word: &str| ["pass", "passed", "fail"].contains(&&*word.to_lowercase());
            return self.column.filled().filter_map(Cell::as_str).any(is_verdict);
        }
        let describes = REASON_WORDS.contains(&last)
            || ["judge", "model", "name", "prompt", "error", "type", "method"].contains(&last);
        let by_name = (aliases::sounds_like_score(&self.name)
            || ["label", "result"].contains(&last))
            && !describes;
        if self.counts_labels {
            let is_short = |label: &Text| label.chars().count() <= LONGEST_LABEL;
            return by_name && self.labels.len() <= MOST_LABELS && self.labels.iter().all(is_short);
        }
        let counts = numbers().all(|n| n.fract() == 0.0) && numbers().any(|n| n > 100.0);
        let has_flags = self.entries.iter().any(|entry| matches!(entry, Entry::Flag(..)));
        by_name || (!counts && numbers().next().is_some()) || (has_flags && !describes)
    }

    /// The first row that has a word where numbers are due.
    pub fn first_slip(&self) -> Option<usize> {
        self.entries.iter().position(|entry| entry.word().is_some()).filter(|_| !self.counts_labels)
    }

    pub fn score(&self, row: usize, system_failed: bool, metrics: &mut MetricList) -> Score {
        let key = metrics.key(&self.name, self.kind);
        let mut reason = self.reason.and_then(|column| column.cell(row).text());
        let (value, label) = match &self.entries[row] {
            Entry::Missing => (Value::Unscored, None),
            Entry::Number(number) => (Value::of(number * self.scale), None),
            // A mean of the passes and fails alone would leave out the verdicts between them.
            Entry::Flag(flag, word) if self.counts_labels => {
                (Value::Unscored, word.clone().or_else(|| Some(flag.to_string().into())))
            }
            Entry::Flag(flag, word) => (Value::Scored(f64::from(*flag)), word.clone()),
            Entry::Word(word) | Entry::Valued(word) => (Value::Unscored, Some(word.clone())),
            Entry::Failure(word) => {
                reason = reason.or_else(|| Some(failure::brief(word)));
                (Value::Failed, None)
            }
        };
        if self.kind != MetricKind::Quality {
            return Score::new(key, value);
        }
        let error = self.error.and_then(|column| failure::in_cell(column.cell(row)));
        let error = error.or_else(|| {
            reason.as_deref().filter(|text| failure::is_message(text)).map(failure::brief)
        });
        let value = match value {
            _ if error.is_none() && !system_failed => value,
            Value::Scored(0.0) => Value::Tainted(0.0),
            Value::Unscored if label.is_none() => Value::Failed,
            _ => value,
        };
        Score::new(key, value).with(Evidence {
            label,
            reason: error.or(reason),
            ..Evidence::default()
        })
    }
}

impl Entry {
    /// `None` for a number that could be read in two ways.
    fn of(cell: &Cell, notation: Notation, settings: Option<&MetricSettings>) -> Option<Self> {
        let text = match cell {
            Cell::Number(number) => return Some(Self::Number(*number)),
            Cell::Bool(flag) => return Some(Self::Flag(*flag, None)),
            _ if cell.is_blank() => return Some(Self::Missing),
            _ => cell.as_str().unwrap_or_default(),
        };
        match notation.read(text) {
            Reading::Number(number) => return Some(Self::Number(number)),
            Reading::Ambiguous => return None,
            Reading::Text => {}
        }
        let word = text.to_lowercase();
        let is_valued = |own: &String| own.to_lowercase() == word;
        Some(match aliases::pass_or_fail(&word) {
            _ if settings.is_some_and(|settings| settings.values.keys().any(is_valued)) => {
                Self::Valued(word.into())
            }
            Some(flag) => Self::Flag(flag, (word != flag.to_string()).then(|| word.into())),
            None if text == "None" => Self::Missing,
            None if failure::is_message(text) => Self::Failure(text.into()),
            None => Self::Word(word.into()),
        })
    }

    fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    fn word(&self) -> Option<&Text> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

/// `faithfulness.score` is the score `faithfulness`.
fn without_value_key(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((above, "score" | "value")) if !["metrics", "scores"].contains(&above) => above,
        _ => path,
    }
}

/// The last key of a nested name, or the last two where it says little alone.
fn short_name(path: &str) -> &str {
    let path = without_value_key(path);
    let Some((above, last)) = path.rsplit_once('.') else { return path };
    match above.rsplit('.').next() {
        // The dot may be that of a number, as in `f0.5`.
        _ if !last.starts_with(char::is_alphabetic) => path,
        Some("metrics" | "scores") => last,
        Some(parent) if VAGUE_KEYS.contains(&last) => &path[above.len() - parent.len()..],
        _ => last,
    }
}

/// Gives `faithfulness_score` its `faithfulness_reason` and `faithfulness_error`.
fn attach_reasons<'a>(measures: &mut [Measure<'a>], free: &[Column<'a>]) {
    let is_measure = |column: &&Column| measures.iter().any(|own| own.column.name == column.name);
    let subject_and_last = |&column: &Column<'a>| {
        let mut subject = words(column.name);
        subject.pop().map(|last| (column, subject, last))
    };
    let others: Vec<_> =
        free.iter().filter(|own| !is_measure(own)).filter_map(subject_and_last).collect();
    let mut quality: Vec<_> =
        measures.iter_mut().filter(|own| own.kind == MetricKind::Quality).collect();
    let alone = quality.len() == 1;
    for measure in &mut quality {
        let mut own = words(measure.column.name);
        own.pop_if(|last| ["score", "value"].contains(&last.as_str()));
        let of_ranking = own.iter().any(|word| ["@", "at", "mrr"].contains(&word.as_str()));
        for (column, subject, last) in &others {
            let of_judge = subject.first().is_some_and(|first| first == "judge");
            if last == "error" && (*subject == own || (of_judge && !of_ranking)) {
                measure.error = Some(*column);
            }
            let of_any = alone && (subject.is_empty() || of_judge);
            if REASON_WORDS.contains(&last.as_str()) && (*subject == own || of_any) {
                measure.reason = Some(*column);
            }
        }
    }
}
