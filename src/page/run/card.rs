//! One attempt in full.

use askama::Template;
use askama::filters::HtmlSafe;

use super::chunks::{self, Chunks};
use super::evidence::{self, ClaimView, Judgement};
use crate::analysis::RunId;
use crate::page::order::Item;

use crate::model::{Attempt, Text};
use crate::page::parts::pill::Pill;
use crate::page::{Address, Within, conversation};
use crate::text::Html;
use crate::text::excerpt::{self, Excerpt};

/// The most bytes shown of an answer, and of the other single texts.
const ANSWER: usize = 20_000;
const OTHER: usize = 4000;
/// The question's own page has the rest.
const QUESTION: usize = 800;

#[derive(Template)]
#[template(path = "run/card.html")]
pub struct Card<'a> {
    anchor: String,
    /// What a dispute of its scores is about.
    rated_as: Option<String>,
    question: Excerpt<'a>,
    question_href: String,
    facts: String,
    pills: Vec<Pill>,
    error: Option<Excerpt<'a>>,
    answer: Option<Html>,
    conversation: Html,
    reference: Option<Excerpt<'a>>,
    note: Option<Excerpt<'a>>,
    claims: Vec<ClaimView<'a>>,
    more_claims: usize,
    judgements: Vec<Judgement<'a>>,
    chunks: Chunks<'a>,
}

impl HtmlSafe for Card<'_> {}

/// The most bytes that an attempt's card can take.
pub fn weight(attempt: &Attempt) -> usize {
    let answer =
        attempt.answer.as_ref().map_or(0, |text| Excerpt::new(text, ANSWER).markdown_weight());
    let others = [&attempt.question.reference, &attempt.question.note, &attempt.error];
    let others: usize =
        others.into_iter().flatten().map(|text| excerpt::weight(text).min(OTHER)).sum();
    2500 + QUESTION
        + answer
        + others
        + evidence::weight(attempt)
        + chunks::weight(attempt)
        + conversation::weight(attempt)
}

impl<'a> Card<'a> {
    pub fn new(within: Within<'a>, run: RunId, item: &Item, here: &Address) -> Self {
        let suite = within.suite;
        let attempt = &suite.runs[run].run.attempts[item.attempt];
        let anchor =
            within.context.addresses.attempt_anchor(within.index, item.question, item.repeat);
        let other = |text: &'a Option<Text>| {
            text.as_ref()
                .filter(|text| !text.trim().is_empty())
                .map(|text| Excerpt::new(text, OTHER))
        };
        let answer = attempt.answer.as_ref().map(|answer| Excerpt::new(answer, ANSWER));
        let mut pills =
            Pill::named(suite, attempt, suite.quality_metrics().map(|(metric, _)| metric));
        if attempt.refused_wrongly() {
            pills.insert(0, Pill::wrong_refusal(attempt));
        }
        let chunks = Chunks::new(within, (run, attempt), &anchor, here);
        let claims = evidence::claims(attempt, &chunks);
        Self {
            question: Excerpt::new(&suite.questions[item.question].title, QUESTION),
            question_href: here
                .link(&within.context.addresses.question(within.index, item.question)),
            rated_as: crate::page::judge::card_mark(suite, item.question, attempt),
            facts: facts(within, run, item),
            pills,
            conversation: conversation::on_card(attempt),
            error: other(&attempt.error),
            answer: answer.map(|answer| {
                if answer.text.trim().is_empty() { Html::default() } else { answer.markdown() }
            }),
            reference: other(&attempt.question.reference),
            note: other(&attempt.question.note),
            more_claims: attempt.claims().count() - claims.len(),
            claims,
            judgements: evidence::judgements(suite, attempt),
            chunks,
            anchor,
        }
    }

    fn has_answer_side(&self) -> bool {
        self.error.is_some()
            || self.answer.is_some()
            || self.reference.is_some()
            || self.note.is_some()
            || !self.claims.is_empty()
            || !self.judgements.is_empty()
    }
}

/// The group, which attempt this is, and what it cost.
fn facts(within: Within, run: RunId, item: &Item) -> String {
    let scored = &within.suite.runs[run];
    let attempts = scored.attempts_of[item.question].len();
    let spent = within
        .suite
        .metrics
        .iter()
        // The transcript gives the counts that we made of it.
        .filter(|metric| !metric.metric.is_quality() && !metric.metric.computed)
        .take(6)
        .filter_map(|metric| {
            let value = metric.format.score(
                scored.run.attempts[item.attempt].score(&metric.metric.key)?.value.scored()?,
            );
            Some(format!("{} {value}", crate::text::words::in_sentence(&metric.metric.label)))
        });
    let group = Some(within.group_of(item.question).into_owned()).filter(|group| !group.is_empty());
    let which = (attempts > 1).then(|| format!("attempt {} of {attempts}", item.repeat + 1));
    group.into_iter().chain(which).chain(spent).collect::<Vec<_>>().join(" · ")
}
