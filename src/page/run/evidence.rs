//! The judge's side of an attempt: claims, reasons and each metric's own evidence.

use askama::Template;
use askama::filters::HtmlSafe;

use super::chunks::Chunks;
use crate::analysis::Suite;
use crate::chart::Tone;
use crate::model::{Attempt, Claim, Evidence, Text};
use crate::page::parts::Link;
use crate::page::parts::pill::Pill;
use crate::text::excerpt::{self, Excerpt};
use crate::text::overlap::{self, Vocabulary};
use crate::text::words::shortened;
use crate::text::{Html, number};

const MOST_CLAIMS: usize = 100;
const MOST_JUDGEMENTS: usize = 16;
const MOST_DETAILS: usize = 12;
/// The bytes of text that an attempt's claims share, and that its judgements share.
const BUDGET: usize = 50_000;

#[derive(Template)]
#[template(path = "run/claim.html")]
pub struct ClaimView<'a> {
    verdict: Pill,
    text: Html,
    chunk: Option<Link>,
    /// The rank of a chunk that says this word for word, although the judge rejected it.
    quoted_in: Option<usize>,
    reason: Option<Excerpt<'a>>,
}

impl HtmlSafe for ClaimView<'_> {}

#[derive(Template)]
#[template(path = "run/judgement.html")]
pub struct Judgement<'a> {
    metric: std::borrow::Cow<'a, str>,
    reason: Option<Excerpt<'a>>,
    noncommittal: bool,
    questions: Vec<(Excerpt<'a>, String)>,
    reference_claims: Vec<ClaimView<'a>>,
}

impl HtmlSafe for Judgement<'_> {}

fn evidence(attempt: &Attempt) -> impl Iterator<Item = &Evidence> {
    attempt.scores.iter().filter_map(|score| score.evidence.as_deref())
}

fn claim_texts(claim: &Claim) -> impl Iterator<Item = &Text> {
    std::iter::once(&claim.text).chain(&claim.reason)
}

/// The most bytes that an attempt's scores, claims and judgements can take.
pub fn weight(attempt: &Attempt) -> usize {
    // A mark is 13 bytes, and marks are at least four bytes apart.
    let marked =
        |text: &Text| excerpt::weight(text) + 13 * (text.len() / 4).min(overlap::MOST_MARKS);
    let claims: usize = attempt
        .claims()
        .map(|claim| 400 + marked(&claim.text) + claim.reason.as_deref().map_or(0, excerpt::weight))
        .sum();
    let texts = evidence(attempt).flat_map(|evidence| {
        evidence
            .reason
            .iter()
            .chain(evidence.questions.iter().map(|(text, _)| text))
            .chain(evidence.reference_claims.iter().flat_map(claim_texts))
    });
    let judgements: usize = texts.map(|text| 250 + excerpt::weight(text)).sum();
    claims.min(3 * BUDGET) + judgements.min(3 * BUDGET) + 100 * attempt.scores.len().min(100)
}

/// The answer's claims, the unbacked first.
pub fn claims<'a>(attempt: &'a Attempt, chunks: &Chunks) -> Vec<ClaimView<'a>> {
    let mut claims: Vec<&Claim> = attempt.claims().collect();
    claims.sort_by_key(|claim| claim.backed != Some(false));
    claims.truncate(MOST_CLAIMS);
    let room = (BUDGET / 2 / claims.len().max(1)).min(3000);
    let view = |claim: &'a Claim| {
        let shared = claim.chunk.and_then(|rank| chunks.shared_words(rank));
        ClaimView {
            quoted_in: (claim.backed == Some(false)).then(|| attempt.quoting(claim)).flatten(),
            chunk: claim.chunk.map(|rank| chunks.citation(rank)),
            ..ClaimView::new(claim, room, shared)
        }
    };
    claims.into_iter().map(view).collect()
}

impl<'a> ClaimView<'a> {
    /// The `shared` words are marked.
    fn new(claim: &'a Claim, room: usize, shared: Option<&Vocabulary>) -> Self {
        let label = claim.label.as_ref().map(|label| shortened(label, 20));
        let verdict = match claim.backed {
            Some(true) => Pill::new("✓ backed", Tone::Good),
            Some(false) => {
                Pill::new(format!("✕ {}", label.as_deref().unwrap_or("not backed")), Tone::Bad)
            }
            None => Pill::new(label.as_deref().unwrap_or("not judged"), Tone::Plain),
        };
        let text = Excerpt::new(&claim.text, room);
        let spans = shared.map(|shared| overlap::spans(text.text, |word| shared.contains(&word)));
        Self {
            verdict,
            text: text.finish(overlap::with_marks(text.text, &spans.unwrap_or_default())),
            chunk: None,
            quoted_in: None,
            reason: claim.reason.as_ref().map(|reason| Excerpt::new(reason, room)),
        }
    }
}

/// Whatever each metric saved to explain its score.
pub fn judgements<'a>(suite: &'a Suite, attempt: &'a Attempt) -> Vec<Judgement<'a>> {
    let explains = |evidence: &&Evidence| {
        evidence.reason.is_some()
            || evidence.noncommittal
            || !evidence.questions.is_empty()
            || !evidence.reference_claims.is_empty()
    };
    let explained = suite.metrics.iter().filter_map(|metric| {
        Some((metric, attempt.score(&metric.metric.key)?.evidence.as_deref().filter(explains)?))
    });
    let explained: Vec<_> = explained.take(MOST_JUDGEMENTS).collect();
    let texts: usize = explained
        .iter()
        .map(|(_, evidence)| {
            1 + evidence.questions.len().min(MOST_DETAILS)
                + 2 * evidence.reference_claims.len().min(MOST_DETAILS)
        })
        .sum();
    let room = (BUDGET / texts.max(1)).min(4000);
    let similarity =
        |value: &Option<f64>| value.map_or_else(String::new, |value| number::fixed(value, 2));
    explained
        .into_iter()
        .map(|(metric, evidence)| Judgement {
            metric: shortened(&metric.metric.label, 60),
            reason: evidence.reason.as_ref().map(|reason| Excerpt::new(reason, room)),
            noncommittal: evidence.noncommittal,
            questions: evidence
                .questions
                .iter()
                .take(MOST_DETAILS)
                .map(|(text, value)| (Excerpt::new(text, room), similarity(value)))
                .collect(),
            reference_claims: evidence
                .reference_claims
                .iter()
                .take(MOST_DETAILS)
                .map(|claim| ClaimView::new(claim, room, None))
                .collect(),
        })
        .collect()
}
