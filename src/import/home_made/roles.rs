//! Which column holds the question, the answer and so on: by `report.toml`, by name, then by values.

use super::fields::Fields;
use super::fit::{bears_out, could_ask, fits, is_talk};
use super::looks::{self, is_sentence, is_words};
use super::sheet::{Column, Sheet};
use super::twins::Twin;
use super::{guesses, hints, lists, twins};
use crate::config::columns::Columns;
use crate::import::account::Why;
use crate::import::aliases::{self, Alias, REASONS, Role, is_among};
use crate::import::table::folded;
use crate::model::catalogue::{self, Sense, words};

pub struct Roles<'a> {
    /// One column for each role that was found, other than [`Role::Run`].
    pub taken: Vec<(Role, Column<'a>, Why)>,
    /// The columns whose names say that they could tell one run from another, likeliest first.
    pub run_columns: Vec<(Column<'a>, Why)>,
    /// The other columns that could be the id.
    pub spare_ids: Vec<Column<'a>>,
    /// The columns that are left, each with the role that it lost, if it had a usual name for one.
    pub rest: Vec<(Column<'a>, Option<Role>)>,
    /// What the rows are known by could as well be the systems of a summary.
    pub has_weak_id: bool,
}

impl<'a> Roles<'a> {
    pub fn of(sheet: &'a Sheet, columns: &Columns) -> Self {
        let is_open = |column: &Column| !aliases::is_listed(column.name, &columns.ignore);
        let (mut named, mut rest) = (Vec::new(), Vec::new());
        for column in sheet.columns().filter(is_open) {
            let usual = aliases::find(column.name, columns)
                .filter(|alias| alias.rank == 0 || fits(*alias, column));
            let hint = || {
                let is_named = |_: &Alias| column.mostly(is_words);
                let hints = [hints::find(column.name), hints::as_id(column.name).filter(is_named)];
                hints.into_iter().flatten().find(|hint| {
                    !aliases::is_claimed(column.name, columns) && bears_out(*hint, column)
                })
            };
            let talk =
                || is_talk(column).then_some(Alias { role: Role::Turns, rank: hints::FIRST_RANK });
            let alias = usual.or_else(talk).or_else(hint);
            named.extend(alias.map(|alias| (alias, column)));
            // An answer that is a number is still no score.
            let is_answer = |alias: &Alias| {
                matches!(alias.role, Role::Answer | Role::Reference)
                    && !column.mostly(|cell| {
                        is_words(cell) && looks::is_short(cell) && alias.role == Role::Reference
                    })
            };
            rest.push((column, usual.or(alias.filter(is_answer)).map(|alias| alias.role)));
        }
        named.sort_by_cached_key(|(alias, column)| {
            let is_unlikely = alias.role == Role::Question && !could_ask(*column, sheet);
            let is_hint = alias.rank >= hints::FIRST_RANK;
            (
                alias.rank > 0,
                column.is_empty(),
                is_unlikely,
                is_hint,
                column.name.contains('.'),
                alias.rank,
            )
        });
        let of_role = |role| named.iter().copied().filter(move |(alias, _)| alias.role == role);
        let mut roles = Self {
            taken: Vec::new(),
            run_columns: of_role(Role::Run).map(|(alias, column)| (column, why(alias))).collect(),
            spare_ids: of_role(Role::Id).map(|(_, column)| column).collect(),
            rest,
            has_weak_id: false,
        };
        for role in Role::all().filter(|role| *role != Role::Run) {
            let mut choices = of_role(role);
            let Some((alias, column)) = choices.next() else { continue };
            let has_twin = choices.next().is_some_and(|(next, _)| next.rank == alias.rank);
            let is_sure = match role {
                _ if alias.rank < hints::FIRST_RANK => true,
                // Several systems answer in one row, and no score is known to belong to either.
                Role::Answer => !has_twin || alias.rank == hints::FIRST_RANK,
                Role::Id => {
                    roles.why(Role::Question).is_none_or(|why| why == Why::NameAndValues)
                        || roles.column(Role::Question).is_some_and(is_talk)
                        || (of_role(Role::Turns).next().is_some() && !looks::numbers_rows(column))
                }
                Role::Contexts => !has_twin,
                Role::Gold | Role::Reference | Role::Question | Role::Turns => true,
                _ => false,
            };
            if is_sure {
                roles.has_weak_id |=
                    role == Role::Id && alias.rank >= hints::FIRST_RANK + hints::WEAK_ID;
                roles.taken.push((role, column, why(alias)));
            }
        }
        roles.tell_answer_from_reference(&Vec::from_iter(of_role(Role::Answer)));
        roles.match_sources(&named, columns);
        roles.guess(sheet);
        roles.pair_up(&twins::find(sheet), columns);
        let taken: Vec<&str> = roles.taken.iter().map(|(_, column, _)| column.name).collect();
        roles.rest.retain(|(column, _)| !taken.contains(&column.name));
        roles.spare_ids.retain(|column| !taken.contains(&column.name));
        roles
    }

    pub fn column(&self, role: Role) -> Option<Column<'a>> {
        self.taken.iter().find(|(taken, ..)| *taken == role).map(|(_, column, _)| *column)
    }

    pub fn why(&self, role: Role) -> Option<Why> {
        self.taken.iter().find(|(taken, ..)| *taken == role).map(|(.., why)| *why)
    }

    pub fn has(&self, role: Role) -> bool {
        self.column(role).is_some()
    }

    pub fn fields(&self, row: usize) -> Fields<'a> {
        self.taken.iter().fold(Fields::default(), |fields, (role, column, _)| {
            fields.with(*role, column.cell(row))
        })
    }

    fn give(&mut self, role: Role, column: Column<'a>, why: Why) {
        self.taken.retain(|(taken, ..)| *taken != role);
        self.taken.push((role, column, why));
    }

    /// Beside a "generated answer", a plain or "actual" answer is the right one. So is a `label`
    /// that answers match.
    fn tell_answer_from_reference(&mut self, answers: &[(Alias, Column<'a>)]) {
        let Some(mut answer) = self.column(Role::Answer) else { return };
        if self.has(Role::Reference) {
            return;
        }
        let opening_with = |list| {
            let mut columns = answers.iter().map(|(_, column)| *column);
            columns.find(|column| {
                words(column.name).first().is_some_and(|first| is_among(first, list))
            })
        };
        if self.why(Role::Answer) != Some(Why::Config)
            && let Some(actual) = opening_with("actual")
            && let Some(made) = opening_with("generated predicted prediction pred")
        {
            self.give(Role::Answer, made, Why::Name);
            return self.give(Role::Reference, actual, Why::BesideAnswer);
        }
        let is_plain = |column: &Column| is_among(&words(column.name).concat(), "answer answers");
        let is_systems = |column: &Column| {
            let has = |list| words(column.key()).iter().any(|word| is_among(word, list));
            has(hints::SYSTEM)
                && !has(hints::FORM)
                && !has("no without")
                && column.holder().is_empty()
        };
        let mut hinted = answers.iter().filter(|(alias, _)| alias.rank >= hints::FIRST_RANK);
        let systems =
            hinted.find(|(alias, column)| alias.rank == hints::FIRST_RANK || is_systems(column));
        if let Some(&(_, systems)) =
            systems.filter(|_| is_plain(&answer) && self.why(Role::Answer) != Some(Why::Config))
        {
            self.give(Role::Answer, systems, Why::NameAndValues);
            answer = systems;
        }
        let plain = answers.iter().map(|(_, column)| *column).find(is_plain);
        let is_matched = |label: &Column| {
            is_among(&folded(label.name), "label labels")
                && label.mostly(|label| answer.sample().any(|answer| answer == label))
        };
        let label = || self.rest.iter().map(|(column, _)| *column).find(is_matched);
        let is_original = |column: &Column| {
            let name = words(column.name);
            name.len() == 2
                && name.iter().any(|word| is_among(word, "original orig human official"))
        };
        let original = || {
            self.rest.iter().map(|(column, _)| *column).find(|column| {
                is_original(column) && words(column.name).iter().any(|word| word == "answer")
            })
        };
        let is_other = |column: &Column| column.name != answer.name;
        if let Some(reference) =
            plain.filter(is_other).or_else(|| original().filter(is_other)).or_else(label)
        {
            self.give(Role::Reference, reference, Why::BesideAnswer);
        }
    }

    /// The reference is the twin of the answer. With no answer, the first pair of texts gives both.
    fn pair_up(&mut self, twins: &[Twin<'a>], columns: &Columns) {
        let is_it =
            |role, column: Column| self.column(role).is_some_and(|its| its.name == column.name);
        let is_open = |column: Column| {
            !aliases::is_claimed(column.name, columns)
                && column.mostly(|cell| cell.is_scalar() && is_words(cell))
                && (self.taken.iter()).all(|(role, taken, _)| {
                    taken.name != column.name || matches!(role, Role::Answer | Role::Reference)
                })
        };
        let answers = self.rest.iter().filter(|(_, lost)| *lost == Some(Role::Answer)).count();
        let of_answer = twins.iter().find(|twin| is_it(Role::Answer, twin.given));
        let first = twins.iter().find(|twin| is_open(twin.given) && is_open(twin.wanted));
        let is_of_other = twins.iter().any(|twin| is_it(Role::Reference, twin.wanted));
        let is_hinted = self.why(Role::Reference).is_none_or(|why| why == Why::NameAndValues);
        match of_answer.or(first.filter(|_| !self.has(Role::Answer) && answers < 2)) {
            _ if !is_hinted || self.has(Role::Gold) => {}
            Some(twin) if !aliases::is_claimed(twin.wanted.name, columns) => {
                if of_answer.is_none() {
                    self.give(Role::Answer, twin.given, Why::Twin);
                }
                self.give(Role::Reference, twin.wanted, Why::Twin);
            }
            None if is_of_other && self.has(Role::Answer) => {
                self.taken.retain(|(role, ..)| *role != Role::Reference);
            }
            _ => {}
        }
    }

    /// Lists of sources under unusual names count once they share ids, and the file has no scores of its own.
    fn match_sources(&mut self, named: &[(Alias, Column<'a>)], columns: &Columns) {
        let is_score = |(column, _): &(Column, _)| catalogue::sense(column.key()) == Sense::Good;
        if (self.has(Role::Retrieved) && self.has(Role::Expected)) || self.rest.iter().any(is_score)
        {
            return;
        }
        let of_role = |role| named.iter().filter(move |(alias, _)| alias.role == role).take(4);
        let ids = |column: &Column, row| {
            lists::judgments(column.cell(row), columns.separator.as_deref(), 0.0)
        };
        let mut pairs =
            of_role(Role::Retrieved).flat_map(|a| of_role(Role::Expected).map(move |b| (a, b)));
        let matched = pairs.find(|((_, retrieved), (_, expected))| {
            (0..50).any(|row| {
                let expected = ids(expected, row);
                ids(retrieved, row)
                    .iter()
                    .any(|found| expected.iter().any(|id| id.source == found.source))
            })
        });
        for &(alias, column) in matched.into_iter().flat_map(|(a, b)| [a, b]) {
            self.give(alias.role, column, why(alias));
        }
    }

    fn guess(&mut self, sheet: &Sheet) {
        if !self.has(Role::Question)
            && let Some(column) = guesses::question(self, sheet)
        {
            self.give(Role::Question, column, Why::Values);
        }
        let is_known =
            [Role::Question, Role::Id, Role::Turns].into_iter().any(|role| self.has(role));
        if !is_known && let Some(column) = guesses::leading(self, sheet) {
            let role = if column.mostly(is_sentence) { Role::Question } else { Role::Id };
            self.give(role, column, Why::Place);
            self.has_weak_id = true;
        }
        let has_answer =
            self.has(Role::Answer) || self.rest.iter().any(|(_, lost)| *lost == Some(Role::Answer));
        // Without a score it may be a list of questions, whose text is nobody's answer.
        let is_scored =
            || sheet.columns().any(|column| catalogue::sense(column.key()) == Sense::Good);
        if is_known
            && !has_answer
            && is_scored()
            && let Some(column) = guesses::answer(self)
        {
            self.give(Role::Answer, column, Why::Values);
        }
        if self.has(Role::Answer)
            && !(self.has(Role::Reference) || self.has(Role::Gold))
            && let Some(column) = guesses::reference(self)
        {
            self.give(Role::Reference, column, Why::NameAndValues);
        }
    }

    /// The columns with no role that may hold text of the user's own.
    pub fn open_texts(&self) -> impl Iterator<Item = Column<'a>> {
        let is_reason =
            |column: &Column| words(column.name).last().is_some_and(|last| is_among(last, REASONS));
        let is_taken =
            |column: &Column| self.taken.iter().any(|(_, taken, _)| taken.name == column.name);
        let open = self.rest.iter().filter(|(_, lost)| lost.is_none()).map(|(column, _)| *column);
        open.filter(move |column| {
            !is_reason(column) && !is_taken(column) && column.mostly(is_words)
        })
    }
}

fn why(alias: Alias) -> Why {
    match alias.rank {
        0 => Why::Config,
        hints::FIRST_RANK.. => Why::NameAndValues,
        _ => Why::Name,
    }
}
