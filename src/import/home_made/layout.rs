//! What each column of a sheet is taken for, and how to tell the user.

use super::about;
use super::aliases::{self, Alias, Role};
use super::cell::Cell;
use super::fields::{self, Fields};
use super::measures::{self, Measure};
use super::sheet::{Column, Sheet};
use crate::config::Config;
use crate::import::table::folded;
use crate::model::{Attempt, MetricKey, MetricKind, Problem};
use crate::text::words::list;

const LISTED: usize = 30;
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
    /// One column for each role that was found, other than [`Role::Run`].
    roles: Vec<(Role, Column<'a>)>,
    /// The columns that could tell one run from another, and whether the user named each.
    pub run_columns: Vec<(Column<'a>, bool)>,
    pub measures: Vec<Measure<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(sheet: &'a Sheet, config: &Config) -> Result<Self, Problem> {
        let (mut known, mut free) = (Vec::new(), Vec::new());
        for column in sheet.columns() {
            match aliases::find(column.name, &config.columns) {
                Some(alias) if alias.rank == 0 || fits(alias, column) => {
                    known.push((alias, column))
                }
                _ if aliases::is_listed(column.name, &config.columns.ignore) => {}
                _ => free.push(column),
            }
        }
        let is_empty = |column: &Column| column.filled().next().is_none();
        known.sort_by_key(|(alias, column)| {
            (alias.rank > 0, is_empty(column), column.name.contains('.'), alias.rank)
        });
        let of_role = |role| known.iter().filter(move |(alias, _)| alias.role == role);
        let mut roles: Vec<_> = (Role::all().filter(|role| *role != Role::Run))
            .filter_map(|role| Some((role, of_role(role).next()?.1)))
            .collect();
        // Beside a "generated answer", a plain "answer" is the right one.
        let is_plain =
            |column: &Column| ["answer", "answers", "antwort"].contains(&&*folded(column.name));
        if of_role(Role::Reference).next().is_none() {
            let plain = of_role(Role::Answer).skip(1).find(|(_, column)| is_plain(column));
            roles.extend(plain.map(|(_, column)| (Role::Reference, *column)));
        }
        let run_columns =
            of_role(Role::Run).map(|(alias, column)| (*column, alias.rank == 0)).collect();
        Ok(Self { sheet, roles, run_columns, measures: measures::find(sheet, &free, config)? })
    }

    pub fn column(&self, role: Role) -> Option<Column<'a>> {
        self.roles.iter().find(|(own, _)| *own == role).map(|(_, column)| *column)
    }

    pub fn has(&self, role: Role) -> bool {
        self.column(role).is_some()
    }

    pub fn fields(&self, row: usize) -> Fields<'a> {
        let add = |fields: Fields<'a>, (role, column): &(Role, Column<'a>)| {
            fields.with(*role, column.cell(row))
        };
        self.roles.iter().fold(Fields::default(), add)
    }

    fn scores(&self) -> impl Iterator<Item = &Measure<'a>> {
        self.measures.iter().filter(|measure| measure.kind == MetricKind::Quality)
    }

    /// Whether the rows say how a system did, as a list of questions does not.
    pub fn has_results(&self) -> bool {
        let expects = self.has(Role::Expected) || self.has(Role::Gold);
        let retrieves = self.has(Role::Retrieved) || self.has(Role::Contexts);
        let has_answers = self.has(Role::Answer) && (self.has(Role::Reference) || expects);
        let has_questions = self.has(Role::Question);
        self.scores().any(|score| has_questions || aliases::sounds_like_score(&score.name))
            || (self.has(Role::Retrieved) && (expects || has_questions))
            || (retrieves && expects)
            || (has_questions && has_answers)
    }

    /// Whether some column of words tells the rows apart.
    pub fn names_its_rows(&self) -> bool {
        let has_words = |column: Column| column.filled().any(|cell| cell.number().is_none());
        let all = Vec::from_iter(0..self.sheet.len);
        let varies =
            |(column, _): &(Column, bool)| all.len() == 1 || column.constant(&all).is_none();
        self.has(Role::Group) || self.run_columns.iter().any(varies) || self.unread().any(has_words)
    }

    /// Whether a row is one search result, whose score says nothing of the system's quality.
    pub fn lists_search_results(&self) -> bool {
        let Some(question) = self.column(Role::Question).or(self.column(Role::Id)) else {
            return false;
        };
        let repeats =
            (1..self.sheet.len).filter(|&row| question.cell(row) == question.cell(row - 1));
        self.sheet.column(&["rank"]).is_some()
            && self.sheet.column(&["doc_id", "document_id", "docno", "chunk_id"]).is_some()
            && repeats.count() * 3 > self.sheet.len
    }

    pub fn is_ragas(&self) -> bool {
        let is_own =
            |score: &&Measure| RAGAS_METRICS.contains(&MetricKey::new(&score.name).as_str());
        let has_contexts = self.sheet.column(&["contexts", "retrieved_contexts"]).is_some();
        self.sheet.column(&["user_input"]).is_some()
            || self.scores().filter(is_own).count() >= if has_contexts { 1 } else { 3 }
    }

    fn unread(&self) -> impl Iterator<Item = Column<'a>> {
        let of_measures =
            self.measures.iter().flat_map(|own| [Some(own.column), own.reason, own.error]);
        let read: Vec<&str> = (self.roles.iter().map(|(_, column)| *column))
            .chain(self.run_columns.iter().map(|(column, _)| *column))
            .chain(of_measures.flatten())
            .map(|column| column.name)
            .collect();
        let columns = self.sheet.columns();
        columns
            .filter(move |column| !read.contains(&column.name) && column.filled().next().is_some())
    }

    /// The unread column that looks most like questions, if any holds sentences.
    pub fn likely_question(&self, config: &Config) -> Option<Column<'a>> {
        let share = |column: &Column, test: fn(&str) -> bool| {
            let texts = column.filled().filter_map(|cell| cell.as_str());
            texts.filter(|text| test(text)).count() * 2 > self.sheet.len
        };
        let is_sentence =
            |text: &str| text.split(' ').count() > 2 || !text.is_ascii() || text.ends_with('?');
        let open =
            || self.unread().filter(|own| !aliases::is_listed(own.name, &config.columns.ignore));
        (open().find(|column| share(column, |text| text.ends_with(['?', '？', '؟']))))
            .or_else(|| open().find(|column| share(column, is_sentence)))
    }

    /// The columns, and the lines of `report.toml` that would make `column` the question.
    pub fn how_to_name_question(&self, column: &str) -> String {
        format!(
            "Its columns are {}. Name the right one in report.toml:\n\n[columns]\nquestion = {}",
            list(self.sheet.columns().map(|column| column.name), LISTED),
            toml::Value::from(column)
        )
    }

    /// What was mapped to what.
    pub fn remarks(&self, attempts: &[Attempt], config: &Config) -> Vec<String> {
        let any = |test: fn(&Attempt) -> bool| attempts.iter().any(test);
        let has_judgments = any(|attempt| !attempt.question.judgments.is_empty());
        let taken = self.roles.iter().filter_map(|&(role, column)| {
            let what = match role {
                Role::Id if !any(|attempt| attempt.question.id.is_some()) => return None,
                Role::Expected if !has_judgments => return None,
                Role::Gold if !has_judgments => "reference",
                Role::Expected | Role::Gold => "expected sources",
                Role::Retrieved => "retrieved sources",
                _ => role.setting(&config.columns).0,
            };
            Some(format!("{what} from “{}”", column.name))
        });
        let quoted = |name: &str| format!("“{name}”");
        let is_about_run =
            |name| about::is_date(name) || about::describes_run(name, &config.columns);
        let unread = self.unread().filter(|column| !is_about_run(column.name));
        let sentences = [
            ("Read", list(taken, LISTED)),
            ("Scores:", list(self.scores().map(|score| quoted(score.column.name)), LISTED)),
            ("Left unread:", list(unread.map(|column| quoted(column.name)), LISTED)),
        ];
        let sentences = sentences.into_iter().filter(|(_, list)| !list.is_empty());
        let mut remarks: Vec<_> =
            sentences.map(|(opening, list)| format!("{opening} {list}.")).collect();
        let unmatched = self.column(Role::Expected).filter(|own| own.filled().next().is_some());
        if let Some(column) = unmatched.filter(|_| !has_judgments) {
            let name = column.name;
            remarks.push(format!(
                "“{name}” is unused: the retrieved passages have no ids to match it with."
            ));
        }
        for measure in &self.measures {
            let name = measure.column.name;
            if measure.kind == MetricKind::Latency && measure.scale == 1e3 {
                remarks.push(format!(
                    "“{name}” was read as seconds; a name that ends in _ms is read as milliseconds."
                ));
            }
            if measure.counts_labels {
                let values = measure
                    .labels
                    .iter()
                    .map(|label| format!("{} = …", toml::Value::from(&**label)));
                remarks.push(format!(
                    "“{name}” holds words, which are counted until report.toml gives them numbers: under [metric.{}], values = {{ {} }}.",
                    toml::Value::from(MetricKey::new(&measure.name).as_str()),
                    values.take(LISTED).collect::<Vec<_>>().join(", ")
                ));
            }
        }
        remarks
    }
}

/// Whether the values suit the name: `usage.input` and `scores.answer` hold numbers, not text.
fn fits(alias: Alias, column: Column) -> bool {
    let mut cells = column.filled().peekable();
    let is_nested = column.name.contains('.');
    match alias.role {
        _ if cells.peek().is_none() => true,
        Role::Question | Role::Answer | Role::Reference if is_nested => {
            cells.any(|cell| cell.number().is_none() && !matches!(cell, Cell::Bool(_)))
        }
        Role::Error => {
            column.name.matches('.').count() == usize::from(column.name.starts_with("error."))
                && cells.all(|cell| fields::suits(Role::Error, cell))
        }
        role => cells.any(|cell| fields::suits(role, cell)),
    }
}
