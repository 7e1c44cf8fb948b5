//! What each cell of a column of scores, times or counts holds.

use foldhash::HashMap;

use super::sheet::{Column, Sheet};
use super::{resources, status};
use crate::config::MetricSettings;
use crate::import::cell::Cell;
use crate::import::cell::verdict::{self, Flag};
use crate::import::failure;
use crate::import::table::number::{Notation, Reading};
use crate::model::{Problem, Text};

/// A cell longer than this is no label, but may be a judge's reply.
pub const LONGEST_LABEL: usize = 30;

#[derive(Clone, PartialEq)]
pub enum Entry {
    Missing,
    Number(f64),
    /// 1 or 0, with the word for it if that says more than "true".
    Flag(bool, Flag, Option<Text>),
    /// A word that `report.toml` gives a value.
    Valued(Text),
    Word(Text),
    Failure(Text),
}

impl Entry {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn word(&self) -> Option<&Text> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn flag(&self) -> Option<(bool, Flag)> {
        if let Self::Flag(is, kind, _) = self { Some((*is, *kind)) } else { None }
    }

    pub fn value(&self) -> Option<f64> {
        self.number().or_else(|| Some(self.flag()?.0.into()))
    }
}

/// How one column is to be read.
pub struct Reader<'a> {
    pub notation: Notation,
    pub settings: Option<&'a MetricSettings>,
    /// For a column of times, the milliseconds in its unit.
    pub unit: Option<f64>,
    /// The column's name says that a judge filled it, so its words and replies are verdicts.
    pub is_judged: bool,
    /// So is a word such as "relevant", which elsewhere may be the name of a judge.
    pub takes_opinions: bool,
}

impl Reader<'_> {
    pub fn read(&self, column: Column, sheet: &Sheet) -> Result<Vec<Entry>, Problem> {
        let out_of = usual_maximum(column);
        let mut known: HashMap<&str, Entry> = HashMap::default();
        let entry = |row| {
            let text = match column.cell(row) {
                Cell::Number(number) if number.is_finite() => return Ok(Entry::Number(*number)),
                Cell::Bool(flag) => return Ok(Entry::Flag(*flag, Flag::Truth, None)),
                cell => cell.as_str().filter(|_| !cell.is_blank()),
            };
            let Some(text) = text else { return Ok(Entry::Missing) };
            if let Some(entry) = known.get(text) {
                return Ok(entry.clone());
            }
            let entry = self.of_text(text, out_of).ok_or_else(|| {
                let (decimal, whole) = (text.replace(',', "."), text.replace(',', ""));
                Problem::new(
                    format!("\"{text}\" could be {decimal} or {whole}"),
                    "Save the numbers with a decimal point, and with nothing between thousands.",
                )
                .at(format!("{}, column {}", sheet.place(row), column.name))
            })?;
            if entry.number().is_none() {
                known.insert(text, entry.clone());
            }
            Ok(entry)
        };
        let mut entries = (0..sheet.len).map(entry).collect::<Result<Vec<_>, Problem>>()?;
        tell_failures_from_fails(&mut entries);
        Ok(entries)
    }

    fn is_valued(&self, text: &str) -> bool {
        let is_it = |valued: &String| valued.to_lowercase() == text.to_lowercase();
        self.settings.is_some_and(|settings| settings.values.keys().any(is_it))
    }

    /// "60% (3/5)" and "FAIL (no source)", but not "0 (timeout)" or "Correct (partly)".
    fn before_bracket(&self, text: &str, out_of: Option<f64>) -> Option<Entry> {
        let (value, remark) =
            text.strip_suffix(')').filter(|_| self.is_judged)?.split_once(" (")?;
        let entry = self.of_text(value, out_of).filter(|_| !self.is_valued(text))?;
        match entry {
            Entry::Number(_) => fraction(remark).map(|_| entry),
            Entry::Flag(false, ..) => (!is_failure(remark)).then_some(entry),
            _ => None,
        }
    }

    /// `None` for a number that could be read in two ways.
    fn of_text(&self, text: &str, out_of: Option<f64>) -> Option<Entry> {
        if let Some(entry) = self.before_bracket(text, out_of) {
            return Some(entry);
        }
        let timed = self.unit.zip(resources::with_unit(text));
        let (digits, factor) =
            timed.map_or((text, 1.0), |(unit, (digits, saved))| (digits, saved / unit));
        match self.notation.read(digits) {
            Reading::Number(number) => return Some(Entry::Number(number * factor)),
            Reading::Ambiguous => return None,
            Reading::Text => {}
        }
        let word = text.to_lowercase();
        if self.is_valued(text) {
            return Some(Entry::Valued(word.into()));
        }
        if let Some((is, kind)) = verdict::flag(text) {
            return Some(Entry::Flag(is, kind, (word != is.to_string()).then(|| word.into())));
        }
        let is_short = text.chars().nth(LONGEST_LABEL).is_none();
        Some(match fraction(text) {
            _ if matches!(text, "None" | "?" | "TBD") || verdict::bare(&word) == "n/a" => {
                Entry::Missing
            }
            _ if is_failure(text) => Entry::Failure(text.into()),
            Some((points, most)) if self.is_judged => {
                Entry::Number(if out_of == Some(most) { points } else { points / most })
            }
            _ if !self.is_judged => Entry::Word(word.into()),
            _ => match (
                verdict::in_reply(text).filter(|verdict| *verdict != text),
                (is_short && self.takes_opinions).then(|| verdict::opinion(text)),
            ) {
                (Some(verdict), _) => {
                    self.of_text(verdict, out_of.or(fraction(verdict).map(|(_, most)| most)))?
                }
                (_, Some(Some(is))) => Entry::Flag(is, Flag::Verdict, Some(word.into())),
                _ => Entry::Word(word.into()),
            },
        })
    }
}

/// Whether the text stands where a verdict should, to say that there is none.
pub fn is_failure(text: &str) -> bool {
    let is_short = text.chars().nth(LONGEST_LABEL).is_none();
    failure::is_message(text) || (is_short && status::in_word(text).is_some())
}

fn fraction(text: &str) -> Option<(f64, f64)> {
    let (points, most) = text.split_once('/')?;
    let (points, most): (f64, f64) = (points.trim().parse().ok()?, most.trim().parse().ok()?);
    (most > 0.0 && points <= most && most.is_finite() && points.is_finite())
        .then_some((points, most))
}

/// "4/5" throughout is a rating of 4. "2/3" beside "4/4" is a share.
fn usual_maximum(column: Column) -> Option<f64> {
    let mut maxima = column.sample().filter_map(|cell| Some(fraction(cell.as_str()?)?.1));
    maxima
        .next()
        .filter(|first| [5.0, 10.0, 100.0].contains(first) && maxima.all(|most| most == *first))
}

/// Among ratings, "Failed" says that the judge did, and is no 0.
fn tell_failures_from_fails(entries: &mut [Entry]) {
    let has_pass = entries.iter().any(|entry| matches!(entry, Entry::Flag(true, ..)));
    let numbers = || entries.iter().filter_map(Entry::number);
    let is_graded = numbers().any(|number| number != 0.0 && number != 1.0);
    let is_rating = numbers().any(|number| number > 1.0);
    if numbers().next().is_none() || (has_pass && !is_rating) {
        return;
    }
    for entry in entries {
        match entry {
            Entry::Flag(false, _, Some(word))
                if word.starts_with("fail") && (is_graded || word.len() > 4) =>
            {
                *entry = Entry::Failure(word.clone());
            }
            Entry::Flag(_, _, Some(word)) if is_rating => *entry = Entry::Word(word.clone()),
            _ => {}
        }
    }
}
