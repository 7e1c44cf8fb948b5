//! A sheet whose roles and metrics are known, and whether that makes it results.

use foldhash::HashMap;

use super::measure::Measure;
use super::measures;
use super::roles::Roles;
use super::sheet::{Column, Sheet};
use super::status::Marker;
use crate::config::Config;
use crate::import::account::Why;
use crate::import::aliases::{Role, is_among};
use crate::import::table::folded;
use crate::model::catalogue::{self, Sense};
use crate::model::{MetricKey, Problem};

const RAGAS_METRICS: [&str; 7] = [
    "faithfulness",
    "answer_relevancy",
    "answer_correctness",
    "answer_similarity",
    "context_precision",
    "context_recall",
    "context_utilization",
];

pub struct Layout<'a> {
    pub sheet: &'a Sheet,
    pub roles: Roles<'a>,
    pub measures: Vec<Measure<'a>>,
    pub markers: Vec<Marker<'a>>,
    /// The place of each column in `measures`.
    measured: HashMap<&'a str, usize>,
}

impl<'a> Layout<'a> {
    pub fn of(sheet: &'a Sheet, config: &Config) -> Result<Self, Problem> {
        let roles = Roles::of(sheet, &config.columns);
        let mut layout = Self {
            sheet,
            roles,
            measures: Vec::new(),
            markers: Vec::new(),
            measured: HashMap::default(),
        };
        let free: Vec<Column> = layout.free().collect();
        layout.measures = measures::find(sheet, &layout.roles, &free, config)?;
        layout.measured =
            layout.measures.iter().map(|measure| measure.column.name).zip(0..).collect();
        let errors = layout
            .roles
            .rest
            .iter()
            .filter(|(_, lost)| *lost == Some(Role::Error))
            .map(|(column, _)| *column);
        layout.markers = free.into_iter().chain(errors).filter_map(Marker::of).collect();
        Ok(layout)
    }

    /// The columns that have no usual name for a role.
    pub fn free(&self) -> impl Iterator<Item = Column<'a>> {
        self.roles.rest.iter().filter(|(_, lost)| lost.is_none()).map(|(column, _)| *column)
    }

    pub fn measure(&self, column: Column) -> Option<&Measure<'a>> {
        self.measured.get(column.name).map(|&place| &self.measures[place])
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.has(role)
    }

    pub fn scores(&self) -> impl Iterator<Item = &Measure<'a>> + Clone {
        self.measures.iter().filter(|measure| measure.is_score())
    }

    /// Whether the rows say how a system did, as a list of questions does not.
    pub fn has_results(&self) -> bool {
        let expects = self.has(Role::Expected) || self.has(Role::Gold);
        let retrieves = self.has(Role::Retrieved) || self.has(Role::Contexts);
        let is_asked = matches!(self.roles.why(Role::Question), Some(Why::Name | Why::Config));
        let is_answered =
            (self.has(Role::Question) && self.has(Role::Answer)) || self.has(Role::Turns);
        let is_observed =
            |measure: &Measure| matches!(measure.sense, Sense::Confidence | Sense::Search);
        let is_told = |score: &Measure| {
            score.why != Why::Nothing
                && (self.has(Role::Id) || self.has(Role::Question) || !score.counts_labels())
        };
        // Beside the right answers and nothing that a system did, an unknown flag describes the question.
        let is_question_set = (expects || self.has(Role::Reference))
            && !(is_answered || retrieves)
            && self.measures.iter().all(|measure| {
                measure.why == Why::Nothing && measure.numbers().all(|number| number.fract() == 0.0)
            });
        // With no answers, unknown whole numbers that many rows lack are more likely ranks than marks.
        let is_sparse = |score: &Measure| {
            score.why == Why::Nothing
                && score.numbers().all(|number| number.fract() == 0.0)
                && (1..self.sheet.len * 3 / 4).contains(&score.numbers().count())
        };
        let is_scored = is_asked && !is_question_set && !self.scores().all(is_sparse);
        self.scores().any(|score| is_scored || is_answered || is_told(score))
            || (self.has(Role::Retrieved) && (expects || is_asked))
            || (retrieves && expects)
            || (is_answered
                && (self.has(Role::Reference) || expects || self.measures.iter().any(is_observed)))
    }

    /// Whether it has a row for each system or group, whose rows must not be averaged as questions.
    pub fn is_summary(&self) -> bool {
        /// A summary with names but no answers is seldom longer.
        const MOST_SYSTEMS: usize = 12;
        let is_pass_or_fail = |score: &Measure| {
            score
                .entries
                .iter()
                .filter_map(|entry| entry.value())
                .all(|value| value == 0.0 || value == 1.0)
        };
        let is_guessed = self.roles.why(Role::Question) == Some(Why::Place);
        let first = self
            .sheet
            .columns()
            .next()
            .filter(|first| is_among(&folded(first.name), "metric metrics"));
        if first.is_some_and(|first| first.distinct() == self.sheet.len) {
            return true;
        }
        if (self.has(Role::Question) && !is_guessed)
            || self.has(Role::Answer)
            || self.has(Role::Turns)
        {
            return false;
        }
        let names_metrics = |column: Column| {
            column.distinct() > 1
                && column.mostly(|cell| {
                    cell.as_str().is_some_and(|text| {
                        text.split([' ', '_']).count() < 4 && catalogue::sense(text).is_score()
                    })
                })
        };
        let leading = [Role::Question, Role::Id]
            .into_iter()
            .find(|&role| self.roles.why(role) == Some(Why::Place));
        if leading.and_then(|role| self.roles.column(role)).is_some_and(names_metrics) {
            return true;
        }
        let is_spread = |measure: &Measure| measure.sense == Sense::Spread;
        if self.sheet.column(&["mean", "avg", "average"]).is_some()
            && (self.measures.iter().any(is_spread) || self.sheet.column(&["count", "n"]).is_some())
        {
            return true;
        }
        let counts = ["n", "n_questions", "num_questions", "n_queries", "num_queries", "n_samples"];
        let counts_questions =
            self.sheet.column(&counts).is_some_and(|count| self.measure(count).is_some());
        if self.has(Role::Id) || is_guessed {
            let has_passes = self.scores().any(|score| {
                score.entries.iter().any(|entry| entry.flag().is_some()) || is_pass_or_fail(score)
            });
            let is_by_place = is_guessed || self.roles.why(Role::Id) == Some(Why::Place);
            let is_short = self.sheet.len <= MOST_SYSTEMS * if is_by_place { 3 } else { 1 };
            let is_index = |id: Column| id.mostly(|cell| cell.number().is_some());
            let names_rows = !self.roles.column(Role::Id).is_some_and(is_index)
                || self.has_labels()
                || counts_questions;
            return self.roles.has_weak_id
                && names_rows
                && (is_short || counts_questions)
                && !has_passes;
        }
        let is_verdict = |score: &Measure| {
            score.sense == Sense::Good
                && is_pass_or_fail(score)
                && score.column.filled().count() > MOST_SYSTEMS * 3
        };
        (self.has_labels() && !self.scores().any(is_verdict)) || counts_questions
    }

    /// Whether some column could name a system or a group in each row.
    fn has_labels(&self) -> bool {
        let is_named = |(column, _): &(Column, Why)| self.sheet.len == 1 || column.distinct() > 1;
        let has_words = |column: Column| {
            self.measure(column).is_none() && column.filled().any(|cell| cell.number().is_none())
        };
        self.has(Role::Group)
            || self.roles.run_columns.iter().any(is_named)
            || self.roles.open_texts().any(has_words)
    }

    /// Whether a row is one search result, whose score says nothing of the system's quality.
    pub fn lists_search_results(&self) -> bool {
        let Some(question) = self.roles.column(Role::Question).or(self.roles.column(Role::Id))
        else {
            return false;
        };
        let Some(rank) = self.sheet.column(&["rank"]) else { return false };
        let names_results = self.sheet.column(&["doc_id", "document_id", "docno", "chunk_id"]);
        let repeats =
            (1..self.sheet.len).filter(|&row| question.cell(row) == question.cell(row - 1));
        // Systems may be ranked too, but each then has its own name or answer.
        let is_next = |&row: &usize| {
            let before = rank.cell(row - 1).number();
            let mut systems = self
                .roles
                .run_columns
                .iter()
                .map(|(column, _)| *column)
                .chain(self.roles.column(Role::Answer));
            before.is_some_and(|before| rank.cell(row).number() == Some(before + 1.0))
                && systems.all(|column| column.cell(row) == column.cell(row - 1))
        };
        let (steps, repeats) = (repeats.clone().filter(is_next).count(), repeats.count());
        let are_ranked = steps * 5 > self.sheet.len && steps * 2 > repeats;
        are_ranked || (names_results.is_some() && repeats * 3 > self.sheet.len)
    }

    pub fn is_ragas(&self) -> bool {
        let is_its =
            |score: &&Measure| RAGAS_METRICS.contains(&MetricKey::new(&score.name).as_str());
        let has_contexts = self.sheet.column(&["contexts", "retrieved_contexts"]).is_some();
        self.sheet.column(&["user_input"]).is_some()
            || self.scores().filter(is_its).count() >= if has_contexts { 1 } else { 3 }
    }
}
