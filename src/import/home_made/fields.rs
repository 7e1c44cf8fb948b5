//! From the cells of a row, by role, to an attempt.

use foldhash::HashMap;

use super::lists::{self, Style};
use crate::config::Config;
use crate::import::aliases::{self, Role};
use crate::import::cell::literal;
use crate::import::cell::{Cell, EMPTY};
use crate::import::failure;
use crate::import::messages;
use crate::model::{Attempt, Judgment, Question, Text};

/// The cell that a row has for each role.
#[derive(Clone, Copy, Default)]
pub struct Fields<'a>([Option<&'a Cell>; Role::COUNT]);

impl<'a> Fields<'a> {
    /// The members of these objects that have one of `roles`. Of two with one name, the first is taken.
    pub fn among(objects: &[&'a Cell], roles: &[Role], config: &Config) -> Self {
        let members = objects.iter().flat_map(|object| object.fields());
        let mut found: Vec<_> = members
            .filter_map(|(name, cell)| Some((aliases::find(name, &config.columns)?, cell)))
            .filter(|(alias, cell)| roles.contains(&alias.role) && suits(alias.role, cell))
            .collect();
        found.sort_by_key(|(alias, _)| alias.rank);
        found
            .iter()
            .rev()
            .fold(Self::default(), |fields, (alias, cell)| fields.with(alias.role, cell))
    }

    /// Gives a role this cell, unless the cell was not saved.
    pub fn with(mut self, role: Role, cell: &'a Cell) -> Self {
        if *cell != Cell::Empty {
            self.0[role as usize] = Some(cell);
        }
        self
    }

    /// Gives a role this cell, unless it has one.
    pub fn or(self, role: Role, cell: &'a Cell) -> Self {
        if self.get(role).is_blank() { self.with(role, cell) } else { self }
    }

    pub fn get(&self, role: Role) -> &'a Cell {
        self.0[role as usize].unwrap_or(&EMPTY)
    }

    fn attempt(&self, style: Style) -> Attempt {
        let (contexts, ids) = (self.get(Role::Contexts), self.get(Role::Retrieved));
        let expects = !self.get(Role::Expected).is_blank() || !self.get(Role::Gold).is_blank();
        let group = self.get(Role::Group);
        let listed = group.as_str().and_then(literal::parse);
        let group = listed.as_ref().unwrap_or(group);
        let is_talk = |role: &Role| messages::is_conversation(self.get(*role));
        let talk = [Role::Turns, Role::Question, Role::Answer].into_iter().find(is_talk);
        let mut attempt = Attempt {
            question: Question {
                id: self.get(Role::Id).text(),
                text: asked(self.get(Role::Question)).filter(|_| talk != Some(Role::Question)),
                group: group.items().first().unwrap_or(group).text(),
                expected_tools: messages::expected_tools(self.get(Role::ExpectedTools)),
                reference: self.get(Role::Reference).text(),
                should_refuse: self.get(Role::ShouldRefuse).flag(),
                ..Question::default()
            },
            answer: self.get(Role::Answer).text().filter(|_| talk != Some(Role::Answer)),
            trace_url: self.get(Role::TraceUrl).text(),
            error: failure::in_cell(self.get(Role::Error)),
            chunks: lists::chunks(contexts, ids, expects, style),
            ranked: *contexts != Cell::Empty || *ids != Cell::Empty,
            refused: self.get(Role::Refused).flag(),
            ..Attempt::default()
        };
        talk.inspect(|&role| messages::add(&mut attempt, self.get(role)));
        attempt
    }
}

/// Whether the cell could hold this: under `chunks` or `relevant`, a number is a count or a score.
pub fn suits(role: Role, cell: &Cell) -> bool {
    match role {
        Role::Contexts | Role::Retrieved => cell.number().is_none() && cell.flag().is_none(),
        Role::Turns => messages::is_conversation(cell),
        Role::Expected | Role::ExpectedTools => cell.flag().is_none(),
        Role::Error => cell.number().is_none_or(|number| number.fract() == 0.0),
        _ => true,
    }
}

/// A chunk may name its source by id, by file and by title. Where the usual key never matches an
/// expected source, the first that does is taken.
fn style<'a>(rows: &[Fields], separator: Option<&'a str>) -> Style<'a> {
    const NAME_KEYS: [&str; 7] =
        ["source", "file", "file_name", "filename", "path", "url", "title"];
    let expecting = || rows.iter().filter(|row| !row.get(Role::Expected).is_blank());
    let finds_some = |style: &Style| {
        expecting().any(|row| {
            let expected = lists::judgments(row.get(Role::Expected), separator, 0.0);
            let chunks =
                lists::chunks(row.get(Role::Contexts), row.get(Role::Retrieved), true, *style);
            chunks.iter().any(|chunk| expected.iter().any(|wanted| wanted.source == chunk.source))
        })
    };
    let mut lists = expecting()
        .take(20)
        .flat_map(|row| [Role::Contexts, Role::Retrieved].map(|role| row.get(role)));
    let has_objects = lists.any(|list| {
        list.items().iter().any(Cell::is_object)
            || list.as_str().is_some_and(|text| text.contains('{'))
    });
    let keys = [None].into_iter().chain(NAME_KEYS.map(Some).into_iter().filter(|_| has_objects));
    let mut styles = keys.map(|source_key| Style { separator, source_key });
    styles.find(finds_some).unwrap_or(Style { separator, source_key: None })
}

/// One attempt for each row, without scores.
pub fn attempts(rows: &[Fields], config: &Config) -> Vec<Attempt> {
    let judgments = |cell| {
        let level = config.relevance_level.unwrap_or(1.0);
        lists::judgments(cell, config.columns.separator.as_deref(), level)
    };
    let style = style(rows, config.columns.separator.as_deref());
    let mut attempts: Vec<Attempt> = rows.iter().map(|row| row.attempt(style)).collect();
    // A column such as `retrieved_docs` may hold names as well as passages.
    let contexts_are_names = rows.iter().zip(&attempts).any(|(row, attempt)| {
        let unnamed = || attempt.chunks.iter().filter(|chunk| chunk.source.is_empty());
        let is_listed = |judgment: &Judgment| {
            unnamed().any(|chunk| chunk.text.as_ref() == Some(&judgment.source))
        };
        unnamed().next().is_some() && judgments(row.get(Role::Expected)).iter().any(is_listed)
    });
    if contexts_are_names {
        let chunks = attempts.iter_mut().flat_map(|attempt| &mut attempt.chunks);
        for chunk in chunks.filter(|chunk| chunk.source.is_empty()) {
            chunk.source = chunk.text.take().unwrap_or_default();
        }
    }
    let gold_names_sources = rows.iter().zip(&attempts).any(|(row, attempt)| {
        let gold = row.get(Role::Gold);
        let is_retrieved = |id: &Text| attempt.sources().any(|source| source == id);
        // Beside an answer, a list that names nothing retrieved is more likely its keywords.
        let is_search =
            attempt.answer.is_none() && attempt.sources().any(|source| !source.is_empty());
        (is_search && lists::is_list(gold))
            || judgments(gold).iter().any(|judgment| is_retrieved(&judgment.source))
    });
    // Passages without ids cannot be told to be the expected sources, nor to be others.
    let anonymous = attempts.iter().flat_map(Attempt::sources).any(|source| source.is_empty());
    for (row, attempt) in rows.iter().zip(&mut attempts) {
        let (expected, gold) = (row.get(Role::Expected), row.get(Role::Gold));
        let question = &mut attempt.question;
        if !gold_names_sources && question.reference.is_none() {
            question.reference = gold.text();
        }
        if !anonymous {
            let use_gold = gold_names_sources && expected.is_blank();
            question.judgments = judgments(if use_gold { gold } else { expected }).into();
        }
    }
    // A table cannot tell an empty answer from none, but the other rows can.
    if attempts.iter().any(|attempt| attempt.answer.is_some()) {
        for attempt in attempts.iter_mut().filter(|attempt| attempt.error.is_none()) {
            attempt.answer.get_or_insert_default();
        }
    }
    drop_shared_ids(&mut attempts);
    attempts
}

/// An id that two different questions have names something else, such as their document.
fn drop_shared_ids(attempts: &mut [Attempt]) {
    let mut texts = HashMap::default();
    let shared = attempts.iter().map(|attempt| &attempt.question).any(|question| {
        let (Some(id), Some(text)) = (&question.id, &question.text) else { return false };
        !question.is_opening && *texts.entry(id).or_insert(text) != text
    });
    if shared {
        attempts.iter_mut().for_each(|attempt| attempt.question.id = None);
    }
}

/// Of a conversation, what the user said.
fn asked(cell: &Cell) -> Option<Text> {
    let is_users = |message: &&Cell| {
        matches!(message.first(&["role", "type"]).as_str(), Some("user" | "human"))
    };
    let said: Vec<Cell> = cell.items().iter().filter(is_users).cloned().collect();
    if said.is_empty() { cell.text() } else { Cell::List(said).text() }
}
