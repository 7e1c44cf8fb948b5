//! Columns that say when a score is no measurement: the judge failed, the call broke, or it was skipped.

use std::cell::OnceCell;

use super::sheet::Column;
use crate::import::aliases::{JUDGE, REASONS, is_among};
use crate::import::cell::Cell;
use crate::import::cell::verdict::{self, Flag};
use crate::import::failure;
use crate::model::Text;
use crate::model::catalogue::{self, Sense};
use crate::model::key::words;

const BROKEN: &str = "error errors errored exception crash crashed timeout timedout timed cancelled \
    canceled aborted ratelimit ratelimited limit limited unavailable";
const SKIPPED: &str = "skip skipped unscored ungraded unjudged pending";
const FAILED: &str = "fail failed failure";
/// What breaks, as opposed to what is wrong: `api_error`, but not `factual_error`.
const MACHINERY: &str = "api request run llm generation response model call http provider system \
    infra network connection server agent pipeline rate";
const FILLER: &str = "has had is was out message msg type flag code occurred parse parsing test case \
    final overall metadata meta info detail details result results";
/// Scores that no judge made.
const COMPUTED: &str = "@ at mrr reciprocal rr ndcg map em exact f1 bleu rouge hit";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The system under test gave no result.
    System,
    /// It did, but no score was made.
    Scoring,
}

/// What a status such as "timeout" or "judge_error" names. A plain "failed" is a score, and names none.
pub fn in_word(status: &str) -> Option<Fault> {
    let words = words(status);
    let has = |list| words.iter().any(|word| is_among(word, list));
    if is_among(&words.join("_"), "not_run not_evaluated not_scored not_judged not_graded")
        || words.first().is_some_and(|first| is_among(first, SKIPPED))
    {
        return Some(Fault::Scoring);
    }
    let is_known = |word: &String| {
        [BROKEN, SKIPPED, FAILED, MACHINERY, FILLER, JUDGE].iter().any(|list| is_among(word, list))
    };
    match () {
        () if !words.iter().all(is_known) => None,
        () if has(JUDGE) => (has(BROKEN) || has(FAILED) || has(SKIPPED)).then_some(Fault::Scoring),
        () => (has(BROKEN) || (has(FAILED) && has(MACHINERY)))
            .then_some(Fault::System)
            .filter(|_| !has("parse parsing")),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// True, or a message, when it happened.
    Raised(Fault),
    /// False when no score was made.
    Done,
    /// A word such as "timeout". With `true`, the column is the judge's and "failed" is one too.
    Status(bool),
    /// A reason, which may be an error message.
    Reason,
}

pub struct Marker<'a> {
    pub column: Column<'a>,
    form: Form,
    /// The words of the score that it is about. With none, it is about all.
    subject: Vec<String>,
    is_judges: bool,
    faults: OnceCell<Vec<(usize, Fault)>>,
}

impl<'a> Marker<'a> {
    pub fn of(column: Column<'a>) -> Option<Self> {
        let mut subject = catalogue::words(column.name);
        let last = subject.last()?.clone();
        let has = |list| subject.iter().any(|word| is_among(word, list));
        let is_judges = has(JUDGE);
        let is_yes_or_no = || column.sample().all(|cell| cell.flag().is_some());
        let is_message =
            || column.sample().all(|cell| cell.number().is_none() || cell.flag().is_some());
        // `no_error` and `factual_error` are scores, `limit` is a setting, and `errors` lists an answer's mistakes.
        let is_no_marker = match catalogue::sense(column.key()) {
            Sense::Good | Sense::Setting => {
                !has("timeout rate")
                    && !is_among(&last, "status verdict result outcome")
                    && !is_among(&last, REASONS)
            }
            Sense::Bad => {
                last == "errors"
                    || (is_yes_or_no() && catalogue::words(column.key()).len() > 1 && !is_judges)
            }
            _ => false,
        };
        if is_no_marker || !column.sample().all(Cell::is_scalar) {
            return None;
        }
        let form = if has(SKIPPED) && is_message() {
            Form::Raised(Fault::Scoring)
        } else if (has(BROKEN) || (has(FAILED) && (is_judges || has(MACHINERY)) && is_yes_or_no()))
            && is_message()
            && last != "rate"
            && last != "type"
        {
            Form::Raised(if is_judges { Fault::Scoring } else { Fault::System })
        } else if (is_among(&last, "judged scored evaluated graded")
            || (is_judges && last == "parsed"))
            && is_yes_or_no()
        {
            Form::Done
        } else if is_among(&last, "status state outcome result verdict")
            || column.key() == "status_code"
        {
            let has_verdicts = column
                .filled()
                .filter_map(|cell| verdict::flag(cell.as_str()?))
                .any(|(_, kind)| kind == Flag::Verdict);
            Form::Status(is_judges && !has_verdicts && last == "status")
        } else if is_among(&last, REASONS) {
            Form::Reason
        } else {
            return None;
        };
        // An answer that cannot be parsed is the system's own fault, and earns its 0.
        if has("parse parsing") && !is_judges {
            return None;
        }
        let lists = [
            BROKEN,
            SKIPPED,
            FAILED,
            MACHINERY,
            FILLER,
            JUDGE,
            REASONS,
            "status state outcome verdict judged scored evaluated graded parsed score scores metrics",
        ];
        subject.retain(|word| !lists.iter().any(|list| is_among(word, list)));
        Some(Self { column, form, subject, is_judges, faults: OnceCell::new() })
    }

    /// Whether it tells of failures only. Where a judge was skipped, a rule may have given the score.
    pub fn tells_failures(&self) -> bool {
        let is_skip = || words(self.column.name).iter().any(|word| is_among(word, SKIPPED));
        self.form == Form::Reason || (matches!(self.form, Form::Raised(_)) && !is_skip())
    }

    /// The rows in which something went wrong.
    pub fn faults(&self, rows: usize) -> &[(usize, Fault)] {
        self.faults
            .get_or_init(|| (0..rows).filter_map(|row| Some((row, self.fault(row)?.0))).collect())
    }

    /// What went wrong in a row, with the file's words for it.
    pub fn fault(&self, row: usize) -> Option<(Fault, Text)> {
        let cell = self.column.cell(row);
        let said = || Some(format!("{}: {}", self.column.name, cell.text()?).into());
        let (fault, message) = match self.form {
            _ if cell.is_blank() => return None,
            Form::Raised(fault) => match cell.flag() {
                Some(is_raised) => {
                    (fault, said().filter(|_| is_raised && !cell.as_str().is_some_and(is_praise)))
                }
                None => (fault, failure::in_cell(cell)),
            },
            Form::Done => (Fault::Scoring, said().filter(|_| cell.flag() == Some(false))),
            Form::Status(is_judges) => (status(cell, is_judges, self.column)?, said()),
            Form::Reason => (
                Fault::Scoring,
                cell.as_str().filter(|text| failure::is_message(text)).map(failure::brief),
            ),
        };
        Some((
            if self.is_judges || !self.subject.is_empty() { Fault::Scoring } else { fault },
            message?,
        ))
    }

    /// Whether it speaks of the score whose column has these words.
    pub fn concerns(&self, score: &[String]) -> bool {
        let is_of_judge = self.is_judges || self.form == Form::Reason;
        match self.subject.is_empty() {
            true => !(is_of_judge && score.iter().any(|word| is_among(word, COMPUTED))),
            false => self.subject.iter().all(|word| score.contains(word)),
        }
    }
}

/// "ok" under `error` says that there was none.
fn is_praise(word: &str) -> bool {
    verdict::flag(word).is_some_and(|(_, kind)| kind != Flag::Truth)
}

fn status(cell: &Cell, is_judges: bool, column: Column) -> Option<Fault> {
    if let Some(code) = cell.number() {
        return ((400.0..600.0).contains(&code) && column.name.to_lowercase().contains("status"))
            .then_some(Fault::System);
    }
    let text = cell.as_str()?;
    let word = text.split([':', '(']).next().filter(|word| word.len() < 40)?;
    in_word(word).or((is_judges && cell.flag() == Some(false)).then_some(Fault::Scoring))
}
