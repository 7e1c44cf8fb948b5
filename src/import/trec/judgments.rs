//! Relevance judgments, also called qrels.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::lines::{self, Line};
use super::rankings;
use crate::import::companion::name_has;
use crate::import::table::Table;
use crate::import::{InputFile, find};
use crate::model::{Judgment, Problem, Text};

const GRADE: usize = 3;
const QUERY_COLUMNS: [&str; 4] = ["query-id", "qid", "q_id", "topic"];
const DOCUMENT_COLUMNS: [&str; 4] = ["corpus-id", "doc_id", "docno", "pid"];
const GRADE_COLUMNS: [&str; 5] = ["score", "relevance", "rel", "grade", "label"];

/// By query, in file order.
pub type Judgments = IndexMap<Text, Arc<[Judgment]>, RandomState>;

#[derive(Clone, Copy)]
pub enum Layout {
    /// `query 0 document grade`.
    Trec,
    /// `query document grade`.
    Triples,
    /// BEIR's table, with a header.
    Table,
    /// `{query: {document: grade}}`.
    Json,
}

impl Layout {
    pub fn of(file: &InputFile) -> Option<Self> {
        // Only TREC's and BEIR's own layouts are marked enough to be told without the name's help.
        let path = &file.origin.path;
        let is_named_so = name_has(path, &["qrel", "judgment", "judgement"])
            || name_has(find::folder_of(path), &["qrels"]);
        if !file.sketch().is_null() {
            return (is_named_so && rankings::is_nested_numbers(file)).then_some(Self::Json);
        }
        let opening = lines::whole_lines(file.opening());
        if is_named_so || opening.to_ascii_lowercase().contains("corpus") {
            let table = Table::parse(opening).unwrap_or_default();
            let is_beir = table.column(&DOCUMENT_COLUMNS[..1]).is_some();
            if (is_named_so || is_beir)
                && columns(&table).is_some()
                && table.column(&["rank"]).is_none()
            {
                return Some(Self::Table);
            }
        }
        let fits = |line: &Line, grade: usize| {
            line.count == grade + 1 && lines::number(line.field(grade)).is_some()
        };
        let starts_with = |grade: usize| {
            lines::below_headings(opening, grade).take(2).any(|line| fits(&line, grade))
        };
        let sample: Vec<Line> = lines::below_headings(opening, GRADE).take(50).collect();
        let is_plain = |line: &Line| {
            fits(line, GRADE) && line.has_iteration() && line.field(GRADE).parse::<i32>().is_ok()
        };
        let is_table = file.has_extension(&["csv", "tsv"])
            && lines::lines(opening).any(|line| line.is_heading(GRADE));
        if is_named_so {
            let triples = || starts_with(GRADE - 1).then_some(Self::Triples);
            starts_with(GRADE).then_some(Self::Trec).or_else(triples)
        } else {
            (!sample.is_empty() && sample.iter().all(is_plain) && !is_table).then_some(Self::Trec)
        }
    }
}

fn columns(table: &Table) -> Option<[usize; 3]> {
    let [query, document, grade] =
        [&QUERY_COLUMNS[..], &DOCUMENT_COLUMNS, &GRADE_COLUMNS].map(|names| table.column(names));
    Some([query?, document?, grade?])
}

/// Every grade is kept; those from `level` up are relevant.
pub fn read(file: &InputFile, level: f64) -> Result<Judgments, Problem> {
    let mut grades = Grades::default();
    let read = match Layout::of(file) {
        Some(Layout::Json) => grades.add_json(file),
        Some(Layout::Table) => grades.add_table(file.text()?),
        Some(Layout::Triples) => grades.add_lines(file.text()?, "query document grade"),
        _ => grades.add_lines(file.text()?, "query 0 document grade"),
    };
    read.map_err(|problem| problem.in_file(&file.origin))?;
    if grades.0.is_empty() {
        return Err(file.problem("holds no judgments", "Save them again, or remove the file."));
    }
    let judgment = |(source, grade)| Judgment { source, grade, relevant: grade >= level };
    let of_query = |(query, grades): (Text, IndexMap<Text, f64, RandomState>)| {
        (query, grades.into_iter().map(judgment).collect())
    };
    Ok(grades.0.into_iter().map(of_query).collect())
}

#[derive(Default, serde::Deserialize)]
struct Grades(IndexMap<Text, IndexMap<Text, f64, RandomState>, RandomState>);

impl Grades {
    fn add_json(&mut self, file: &InputFile) -> Result<(), Problem> {
        *self = file.json()?;
        self.0.values_mut().for_each(|grades| grades.retain(|_, grade| grade.is_finite()));
        self.0.retain(|_, grades| !grades.is_empty());
        Ok(())
    }

    fn add_table(&mut self, text: &str) -> Result<(), Problem> {
        let table = Table::parse(text)?;
        let Some(columns) = columns(&table) else { return Ok(()) };
        let is_aside = |first: &str| first.starts_with('#') || first.eq_ignore_ascii_case("total");
        let mut rows = table.rows.iter().filter(|row| !is_aside(row.cell(0)));
        rows.try_for_each(|row| self.add(columns.map(|column| row.cell(column)), row.line))
    }

    fn add_lines(&mut self, text: &str, layout: &str) -> Result<(), Problem> {
        let width = layout.split(' ').count();
        lines::below_headings(text, width - 1).try_for_each(|line| {
            if line.count != width {
                let cause = format!("the line has {} fields instead of {width}", line.count);
                let remedy = format!("Each line of judgments is: {layout}.");
                return Err(Problem::new(cause, remedy).at(format!("line {}", line.number)));
            }
            self.add([0, width - 2, width - 1].map(|position| line.field(position)), line.number)
        })
    }

    fn add(&mut self, [query, document, grade]: [&str; 3], line: usize) -> Result<(), Problem> {
        let problem =
            |cause: String, remedy: &str| Problem::new(cause, remedy).at(format!("line {line}"));
        let Some(grade) = lines::number(grade).filter(|grade| grade.is_finite()) else {
            let cause = format!("the grade \"{grade:.40}\" is not a number");
            return Err(problem(cause, "Write 0 for not relevant, and 1 or more for relevant."));
        };
        let known = self.0.get_index_of(query);
        let position =
            known.unwrap_or_else(|| self.0.insert_full(query.into(), IndexMap::default()).0);
        match self.0[position].insert(document.into(), grade) {
            Some(earlier) if earlier != grade => Err(problem(
                format!(
                    "document {document} is graded both {earlier} and {grade} for query {query}"
                ),
                "Keep one of the two lines.",
            )),
            _ => Ok(()),
        }
    }
}
