//! One question across all runs.

use std::sync::Arc;

use askama::Template;

use super::parts::answer::{Answer, differing_metrics};
use super::parts::source_rows::{Grid, Head, SourceRows};
use super::{Address, File, Within};
use crate::analysis::comparison::Ways;
use crate::analysis::movement::{Extremes, extremes, typical};
use crate::analysis::{MetricId, QuestionId, RunId};
use crate::text::Html;
use crate::text::excerpt::Excerpt;
use crate::text::words::{counted, in_sentence, list, shortened};

/// The bytes of answer text on the page, shared between the runs.
const ANSWERS: usize = 60_000;
const MOST_HEADING: usize = 160;

#[derive(Template)]
#[template(path = "question.html")]
struct View<'a> {
    title: std::borrow::Cow<'a, str>,
    /// Where it has several lines, or is too long for a heading.
    whole: Option<Excerpt<'a>>,
    finding: String,
    facts: String,
    reference: Option<Excerpt<'a>>,
    note: Option<Excerpt<'a>>,
    conversations: Html,
    against: Option<std::borrow::Cow<'a, str>>,
    answers: Vec<Answer<'a>>,
    sources: Option<(&'a Grid<'a>, Head, SourceRows<'a>)>,
}

struct Shared<'a> {
    within: Within<'a>,
    runs: Vec<RunId>,
    grid: Option<Grid<'a>>,
}

pub fn files(within: Within) -> Vec<File> {
    let shared = Arc::new(Shared {
        within,
        runs: within.suite.runs_in_order().collect(),
        grid: Grid::new(within),
    });
    let file = |question: QuestionId| {
        let (shared, address) =
            (shared.clone(), within.context.addresses.question(within.index, question));
        File::page(
            address,
            within.heading(&within.suite.questions[question].title, None),
            move |here| shared.page(question, here),
        )
    };
    within.suite.questions.keys().map(file).collect()
}

impl Shared<'_> {
    fn page(&self, question: QuestionId, here: &Address) -> Html {
        let (within, suite) = (self.within, self.within.suite);
        let known = &suite.questions[question];
        let asked: Vec<RunId> = self
            .runs
            .iter()
            .copied()
            .filter(|&run| !suite.runs[run].attempts_of[question].is_empty())
            .collect();
        let detailed = asked.iter().copied().filter(|&run| within.is_detailed(run));
        let runs = super::within::first_and_newest(detailed.collect());
        let attempts: Vec<_> = runs
            .iter()
            .filter_map(|&run| typical(suite, &[run], question, MetricId::HEADLINE))
            .collect();
        let searched =
            |run: RunId| self.grid.as_ref().is_some_and(|grid| !grid.is_long_context(run));
        let first = attempts
            .iter()
            .copied()
            .find(|&(run, attempt)| searched(run) && attempt.error.is_none());
        let metrics = differing_metrics(suite, &attempts);
        let answer = |&(run, attempt): &(RunId, _)| {
            let answer = Answer::new(
                within,
                (run, attempt),
                question,
                &metrics,
                (ANSWERS / runs.len()).min(4000),
                here,
            );
            match first {
                Some((first, before)) if first != run && searched(run) => {
                    answer.against(suite, before, attempt)
                }
                _ => answer,
            }
        };
        let sources = self.grid.as_ref().filter(|_| !runs.is_empty()).map(|grid| {
            (
                grid,
                grid.head(within, &runs, here),
                grid.rows(within, &runs, question, [30, 8], here),
            )
        });
        let is_short =
            known.title.chars().count() <= MOST_HEADING && !known.title.trim().contains('\n');
        let facts = [
            known
                .question
                .id
                .as_ref()
                .filter(|id| ***id != *known.title)
                .map(|id| format!("id {}", shortened(id, 80))),
            known.group.map(|group| format!("group {}", within.group_label(group))),
            (known.question.should_refuse == Some(true)).then(|| "should be refused".to_owned()),
            (runs.len() < asked.len())
                .then(|| format!("showing {} of {}", runs.len(), counted(asked.len(), "run"))),
        ];
        Html::of(&View {
            whole: (!is_short).then(|| Excerpt::new(&known.title, 20_000)),
            title: shortened(&known.title, if is_short { MOST_HEADING } else { MOST_HEADING / 3 }),
            finding: wrong_refusals(within, &asked, question)
                .unwrap_or_else(|| finding(within, &asked, question)),
            facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            reference: known.question.reference.as_ref().map(|text| Excerpt::new(text, 8000)),
            note: known.question.note.as_ref().map(|text| Excerpt::new(text, 2000)),
            against: first.filter(|_| runs.len() > 1).map(|(run, _)| within.run_label(run)),
            conversations: super::conversation::on_question(within, &runs, question, here),
            answers: attempts.iter().map(answer).collect(),
            sources: sources.filter(|(_, _, rows)| !rows.is_empty()),
        })
    }
}

fn wrong_refusals(within: Within, runs: &[RunId], question: QuestionId) -> Option<String> {
    let wrong = |&run: &RunId| {
        within.suite.runs[run].attempts(question).find(|attempt| attempt.refused_wrongly())
    };
    let [did, duty] = match runs.iter().find_map(wrong)?.refused {
        Some(true) => ["refused", "answered"],
        _ => ["answered", "refused"],
    };
    let times = runs.iter().filter_map(wrong).count();
    Some(format!("This should be {duty}; {times} of {} {did} it.", counted(runs.len(), "run")))
}

/// Who did best and worst on the first metric that tells the runs apart.
fn finding(within: Within, runs: &[RunId], question: QuestionId) -> String {
    let Some(Extremes { metric, best, worst }) = extremes(within.suite, runs, question) else {
        return String::new();
    };
    let (shown, label) = (&within.suite.metrics[metric], within.metric_label(metric));
    let who = |runs: &[RunId]| match runs.len() {
        ..=2 => list(runs.iter().map(|&run| within.run_label(run)), 2),
        many => counted(many, "run"),
    };
    let Some(worst) = worst else {
        return format!(
            "{} scored {} on {}.",
            who(&best.1),
            shown.format.score(best.0),
            in_sentence(&label)
        );
    };
    let [best, worst] = [best, worst]
        .map(|(score, runs)| format!("{} ({})", who(&runs), shown.format.score(score)));
    let [high, low] = Ways::of(&shown.metric).superlative;
    format!("{label} is {high} in {best} and {low} in {worst}.")
}
