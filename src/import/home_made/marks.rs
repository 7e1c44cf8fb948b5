//! Finding the systems whose names mark the columns of one row: `baseline_f1`, `f1_rag`, `rag.f1`.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::guesses::WRITTEN;
use super::hints::{self, FORM, REFERENCE};
use super::looks::is_words;
use super::naming::short_name;
use super::sheet::{Column, Sheet};
use super::{contest, resources};
use crate::config::columns::Columns;
use crate::import::aliases::{self, JUDGE, Role, is_among};
use crate::import::cell::Cell;
use crate::model::catalogue::{self, Sense};

/// The most words in a system's name, and the most sets of names that are tried.
const LONGEST_MARK: usize = 5;
const MOST_TRIES: usize = 16;
/// Words for the system that lacks what the other has.
const BASELINES: &str = "baseline naive vanilla no non without";
const METHODS: &str = "base rag norag graphrag bm dense sparse hybrid vector graph tfidf rerank \
    reranked reranker hyde agent agentic finetuned tuned before after old new v with control \
    treatment improved optimized enhanced advanced";
/// What is scored, or how, rather than who answered.
const ASPECTS: &str = "answer response context contexts retrieval generation question query doc \
    document chunk passage page source citation evidence keyword entity relation tool arg argument \
    intent slot span table column schema text image char word sentence section title url file \
    strict lenient loose relaxed soft fuzzy partial semantic lexical micro macro mean avg max min \
    best first last top at k human manual auto ragas deepeval trulens train test val turn run \
    trial attempt round step final overall total extracted parsed short long metrics eval is has \
    p r f norm normalized pct percent rate ratio value binary label flag weighted";
/// Keys above a system's own that say nothing of what is below.
const HOLDERS: &str =
    "results systems models modes methods runs variants strategies pipelines configs";
/// Stands for the system whose columns have no mark.
const UNMARKED: &str = "";
/// A column that has just the system's name holds its answer.
const BARE: &str = "response";

/// A column, as one system's.
#[derive(Clone)]
pub struct Marked<'a> {
    pub column: Column<'a>,
    /// The system's name as the column spells it.
    pub mark: &'a str,
    /// The column's name without it.
    pub name: String,
}

impl Marked<'_> {
    pub fn is_answer(&self, columns: &Columns) -> bool {
        let alias = aliases::find(&self.name, columns).or_else(|| hints::find(&self.name));
        (alias.is_some_and(|alias| alias.role == Role::Answer)
            || is_among(&self.name.to_lowercase(), WRITTEN))
            && !self.column.is_empty()
            && !self.column.mostly(|cell| cell.flag().is_some())
    }

    fn names_score(&self) -> bool {
        self.name != BARE && catalogue::sense(short_name(&self.name)).is_score()
    }

    fn is_score(&self) -> bool {
        let is_figure = |text: &str| !text.contains(char::is_alphabetic);
        let is_value = |cell: &Cell| {
            !is_words(cell) || cell.flag().is_some() || cell.as_str().is_some_and(is_figure)
        };
        self.names_score() && self.column.mostly(is_value)
    }
}

/// The columns of each system, if the evidence that they are systems is clear.
pub fn systems<'a>(sheet: &'a Sheet, columns: &Columns) -> Option<Vec<Vec<Marked<'a>>>> {
    let open = sheet.columns().filter(|column| !aliases::is_listed(column.name, &columns.ignore));
    let readings: Vec<Vec<(String, Marked)>> = open.map(readings).collect();
    let winners = sheet.columns().filter_map(|column| contest::system(column.name));
    let winners: Vec<String> = winners.map(|name| spelt(name, &word_places(name))).collect();
    if !winners.is_empty() {
        let (systems, _) = assign(&winners, &readings, columns);
        return Some(systems).filter(|systems| systems.iter().all(|system| !system.is_empty()));
    }
    let mut by_name: IndexMap<String, Vec<&(String, Marked)>> = IndexMap::new();
    for reading in readings.iter().flatten() {
        by_name.entry(reading.1.name.to_lowercase()).or_default().push(reading);
    }
    let marks_of_score = |sharing: Vec<&'_ (String, Marked)>| {
        let scores =
            sharing.into_iter().filter(|(mark, marked)| may_name_system(mark) && marked.is_score());
        let all: Vec<String> = scores.map(|(mark, _)| mark.clone()).collect();
        let marked: Vec<String> = all.iter().filter(|mark| *mark != UNMARKED).cloned().collect();
        let has_default = marked.len() > 1 || marked.iter().any(|mark| has(mark, BASELINES));
        [marked].into_iter().chain(has_default.then_some(all)).filter(|marks| marks.len() > 1)
    };
    let shared =
        by_name.into_values().filter(|sharing| sharing.len() > 1 && sharing[0].1.names_score());
    let tries: IndexSet<Vec<String>> = shared.flat_map(marks_of_score).collect();
    let found = tries.iter().take(MOST_TRIES).filter_map(|marks| {
        let (systems, rest) = assign(marks, &readings, columns);
        are_rivals(marks, &systems, &rest, columns).then_some((marks, systems))
    });
    // Of `with` and `with_rag`, the second is the name. Of `rag` and `rag_custom`, the first.
    let best = found.max_by_key(|(marks, systems)| {
        let weight = |word: &str| if has(word, METHODS) { 1 } else { -1 };
        let words = marks.iter().flat_map(|mark| mark.split(' '));
        let are_named = marks.iter().all(|mark| mark != UNMARKED);
        (systems.iter().map(Vec::len).sum::<usize>(), are_named, words.map(weight).sum::<isize>())
    });
    best.map(|(_, systems)| systems)
}

/// Each way to take some words of the name for a mark, which comes in lower case. Longest first.
fn readings(column: Column<'_>) -> Vec<(String, Marked<'_>)> {
    let (name, words) = (column.name, word_places(column.name));
    let mut found = Vec::new();
    for span in (1..=LONGEST_MARK).rev().flat_map(|length| words.windows(length)) {
        let place = span[0].start..span[span.len() - 1].end;
        let mark = &name[place.clone()];
        if !mark.split('.').skip(1).any(|key| key.starts_with(char::is_alphabetic)) {
            found.push((spelt(name, span), Marked { column, mark, name: without(name, place) }));
        }
    }
    found.push((UNMARKED.to_owned(), Marked { column, mark: "default", name: name.to_owned() }));
    found
}

fn spelt(name: &str, words: &[Range<usize>]) -> String {
    Vec::from_iter(words.iter().map(|word| name[word.clone()].to_lowercase())).join(" ")
}

/// Words end at a mark, at a capital after a small letter, and where Chinese or Japanese starts.
fn word_places(name: &str) -> Vec<Range<usize>> {
    let mut places: Vec<Range<usize>> = Vec::new();
    let mut before = ' ';
    for (start, letter) in name.char_indices() {
        let goes_on = before.is_alphanumeric()
            && !(before.is_lowercase() && letter.is_uppercase())
            && (before >= '\u{3040}') == (letter >= '\u{3040}');
        match places.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if goes_on => word.end = start + letter.len_utf8(),
            _ => places.push(start..start + letter.len_utf8()),
        }
        before = letter;
    }
    places
}

fn without(name: &str, mark: Range<usize>) -> String {
    const GAPS: [char; 10] = ['_', '-', ' ', '.', ':', '/', '(', ')', '[', ']'];
    let (before, after) = (&name[..mark.start], &name[mark.end..]);
    let gap = if before.ends_with('.') || after.starts_with('.') { '.' } else { '_' };
    match (before.trim_end_matches(GAPS), after.trim_start_matches(GAPS)) {
        ("", "") => BARE.to_owned(),
        ("", unit) if resources::unit(unit).is_some() => format!("time_{unit}"),
        ("", rest) | (rest, "") => rest.to_owned(),
        (before, rest) if gap == '.' && is_among(before, HOLDERS) => rest.to_owned(),
        (before, after) => format!("{before}{gap}{after}"),
    }
}

/// Digits make no other word: `v2` and `bm25` are listed.
fn has(mark: &str, list: &str) -> bool {
    mark.split(' ').any(|word| is_among(word.trim_end_matches(char::is_numeric), list))
}

fn is_method(mark: &str) -> bool {
    has(mark, BASELINES) || has(mark, METHODS)
}

fn may_name_system(mark: &str) -> bool {
    let english = catalogue::words(mark).join(" ");
    let is_measured = |word: &str| {
        !matches!(
            catalogue::sense(word),
            Sense::Unknown | Sense::Setting | Sense::Status | Sense::Label | Sense::Count
        )
    };
    // `no_context` is a system, and `context` is not.
    let is_aspect = has(&english, ASPECTS) && !has(mark, "no without with only");
    mark == UNMARKED
        || (mark.contains(char::is_alphabetic)
            && !has(mark.split(' ').next().unwrap_or_default(), "both neither either only")
            && !is_aspect
            && ![REFERENCE, JUDGE, FORM].iter().any(|list| has(&english, list))
            && !english.split(' ').any(is_measured))
}

/// The columns of each system, and those of none.
fn assign<'a>(
    marks: &[String],
    readings: &[Vec<(String, Marked<'a>)>],
    columns: &Columns,
) -> (Vec<Vec<Marked<'a>>>, Vec<Marked<'a>>) {
    let (mut systems, mut rest) = (vec![Vec::new(); marks.len()], Vec::new());
    let marks: IndexSet<&str> = marks.iter().map(String::as_str).collect();
    for readings in readings {
        let mut known = readings.iter().filter(|(mark, _)| mark != UNMARKED);
        match known.find_map(|(mark, marked)| Some((marks.get_index_of(&**mark)?, marked))) {
            Some((system, marked)) => systems[system].push(marked.clone()),
            None => rest.extend(readings.last().map(|(_, whole)| whole.clone())),
        }
    }
    if let Some(unmarked) = marks.get_index_of(UNMARKED) {
        let names: IndexSet<String> =
            systems.iter().flatten().map(|marked| marked.name.clone()).collect();
        let is_its = |whole: &mut Marked| {
            names.contains(&whole.name) || whole.is_score() || whole.is_answer(columns)
        };
        systems[unmarked] = rest.extract_if(.., is_its).collect();
    }
    (systems, rest)
}

/// Each has its own answer. Or they are named as methods are, and share no answer, as its judges
/// would, and no score, as the stages of one system would.
fn are_rivals(
    marks: &[String],
    systems: &[Vec<Marked>],
    rest: &[Marked],
    columns: &Columns,
) -> bool {
    let answers = |system: &[Marked]| system.iter().any(|marked| marked.is_answer(columns));
    // Systems share their right answer. The parts of one task, such as `intent` and `slot`, do not.
    let wants_another = |ours: &Marked| {
        let differs = |theirs: &Marked| {
            theirs.name == ours.name && !theirs.column.sample().eq(ours.column.sample())
        };
        has(&catalogue::words(&ours.name).join(" "), "expected gold true")
            && ours.column.mostly(|cell| is_words(cell) && cell.flag().is_none())
            && systems[1].iter().any(differs)
    };
    let wants_parts = |whole: &Marked| {
        let part =
            |system: &Vec<Marked>| Some(whole.column.filled().next()?.get(system.first()?.mark));
        has(&whole.name.to_lowercase(), "expected gold")
            && systems.iter().all(|system| part(system).is_some_and(|part| !part.is_blank()))
    };
    if systems[0].iter().any(wants_another) || rest.iter().any(wants_parts) {
        return false;
    }
    if systems.iter().all(|system| answers(system)) {
        return true;
    }
    // A plain `f1` beside those of two others may be their mean, or the best of them.
    if marks.len() > 2 && marks.iter().any(|mark| mark == UNMARKED) {
        return false;
    }
    let is_graded = |marked: &&Marked| {
        marked.is_score() && catalogue::sense(marked.column.name) != Sense::Search
    };
    let scores = |system: &[Marked]| -> IndexSet<String> {
        system.iter().filter(is_graded).map(|marked| marked.name.to_lowercase()).collect()
    };
    let common =
        systems.iter().map(|system| scores(system)).reduce(|a, b| &a & &b).unwrap_or_default();
    let is_timed = |system: &Vec<Marked>| {
        system.iter().any(|marked| catalogue::sense(&marked.name) == Sense::Latency)
    };
    let is_gap = |whole: &Marked| catalogue::sense(whole.column.key()) == Sense::Spread;
    // Whoever saves the gap between two methods, or two timed things, sets them against each other.
    if marks.len() == 2
        && rest.iter().any(is_gap)
        && rest.iter().filter(is_graded).count() < 2
        && !common.is_empty()
        && !answers(rest)
        && (systems.iter().all(is_timed) || marks.iter().all(|mark| is_method(mark)))
    {
        return true;
    }
    // One word such as `graph` may as well name what is scored, as in `graph_coverage`.
    let methods = marks.iter().filter(|mark| is_method(mark)).count();
    let versions = marks.iter().filter(|mark| mark.contains(char::is_numeric)).count();
    let are_methods = methods > 1
        || (versions > 2 && common.len() > 2)
        || marks.iter().any(|mark| has(mark, BASELINES))
        || (methods == 1 && (marks.len() > 2 || common.len() > 1));
    are_methods
        && !common.is_empty()
        && !answers(rest)
        && !rest.iter().any(|whole| is_graded(&whole))
}
