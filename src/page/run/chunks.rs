//! What an attempt retrieved and missed, with the words that each chunk shares with the claims that cite it.

use std::borrow::Cow;

use askama::Template;
use askama::filters::HtmlSafe;
use indexmap::IndexMap;

use crate::analysis::RunId;
use crate::analysis::findings::misses;
use crate::model::{Attempt, Chunk, Closeness};
use crate::page::parts::Link;
use crate::page::{Address, Within, shared_chunks};
use crate::text::excerpt::{self, Excerpt};
use crate::text::overlap::{self, Vocabulary};
use crate::text::words::{counted, list, shortened};
use crate::text::{Html, number};

/// A longer list shows this many, and any that are expected or cited; the rest are folded.
const TOP: usize = 10;
const MOST_CHUNKS: usize = 100;
/// Missed sources that are named for one reason, and that get a line with their rank.
const MOST_MISSING: usize = 12;
/// Here a source has its whole name, which narrower places cut.
const MOST_NAME: usize = 300;
const MOST_TITLE: usize = 120;
const MOST_RANKED: usize = 40;
/// The bytes of text that an attempt's chunks share.
const BUDGET: usize = 160_000;
/// Shorter text shows whole, with nothing to unfold.
const SHORT: usize = 130;
/// The bytes of a cited chunk that show when the rest is on another page.
const PASSAGE: usize = 200;

#[derive(Template)]
#[template(path = "run/chunk.html")]
struct ChunkView<'a> {
    rank: usize,
    /// Set when a claim cites it.
    anchor: Option<String>,
    source: Cow<'a, str>,
    title: Option<String>,
    expected: bool,
    /// Whether it ranked too low to count.
    is_below_cut: bool,
    facts: String,
    text: Html,
    folds: bool,
    /// A link to the text, where it is kept elsewhere and only a cited passage shows here.
    whole: Option<String>,
    shared: Vocabulary,
}

impl HtmlSafe for ChunkView<'_> {}

struct Missing {
    sources: String,
    /// What stands for the sources when their names are long enough to fold.
    count: Option<String>,
    cause: String,
}

#[derive(Template)]
#[template(path = "run/chunks.html")]
pub struct Chunks<'a> {
    ranked: bool,
    total: usize,
    /// The missing sources, listed by cause.
    missing: Vec<Missing>,
    found: String,
    shown: Vec<ChunkView<'a>>,
    folded: Vec<ChunkView<'a>>,
    /// The rest of a ranking that no answer was made from, by name alone.
    tail: String,
    /// How many are not in `shown`.
    rest: usize,
}

impl HtmlSafe for Chunks<'_> {}

/// A long ranking without an answer is a search result, whose texts are only there to be recognised.
fn is_search_result(attempt: &Attempt) -> bool {
    attempt.answer.is_none() && attempt.chunks.len() > TOP
}

fn room(attempt: &Attempt) -> usize {
    if is_search_result(attempt) {
        400
    } else {
        (BUDGET / attempt.chunks.len().clamp(1, MOST_CHUNKS)).min(shared_chunks::MOST_BYTES)
    }
}

/// The most bytes that an attempt's chunks can take.
pub fn weight(attempt: &Attempt) -> usize {
    let room = room(attempt);
    let text = |chunk: &Chunk| {
        chunk.text.as_deref().map_or(0, |text| {
            if text.len() < room { excerpt::weight(text).min(room) } else { room }
        })
    };
    let chunk = |chunk: &Chunk| {
        300 + chunk.id.as_deref().map_or(0, |id| excerpt::weight(id).min(400))
            + text(chunk)
            + excerpt::weight(&chunk.source).min(5 * MOST_NAME)
    };
    let marks = attempt.claims().count().min(attempt.chunks.len()).min(MOST_CHUNKS)
        * (13 * overlap::MOST_MARKS + 200);
    let missing = attempt.question.judgments.len().min(MOST_RANKED + 2 * MOST_MISSING) * 600;
    attempt.chunks.iter().take(MOST_CHUNKS).map(chunk).sum::<usize>() + marks + missing
}

impl<'a> Chunks<'a> {
    pub fn new(
        within: Within,
        (run, attempt): (RunId, &'a Attempt),
        anchor: &str,
        here: &Address,
    ) -> Self {
        // A run's first page has its worst problems and is read the most, so it keeps whole texts.
        let is_first_page =
            here == within.context.addresses.order(within.index, run).listing.address_of(0);
        let mut cited: Vec<usize> = attempt.claims().filter_map(|claim| claim.chunk).collect();
        cited.sort_unstable();
        let is_cited = |rank: usize| cited.binary_search(&rank).is_ok();
        let expected = attempt.question.expected_set();
        let is_prominent = |&(rank, chunk): &(usize, &Chunk)| {
            rank <= TOP || is_cited(rank) || expected.contains(&chunk.source)
        };
        let (mut shown, mut others): (Vec<_>, Vec<_>) =
            (1..).zip(&attempt.chunks).partition(is_prominent);
        shown.truncate(MOST_CHUNKS);
        let rest = attempt.chunks.len() - shown.len();
        others.truncate(MOST_CHUNKS - shown.len());
        let (cut, titles) = (within.suite.cut_of(attempt), &within.suite.runs[run].run.titles);
        let view = |(rank, chunk): (usize, &'a Chunk)| ChunkView {
            title: titles.get(&chunk.source).map(|title| shortened(title, MOST_TITLE).into_owned()),
            is_below_cut: cut.is_some_and(|cut| rank > cut),
            ..ChunkView::new(
                attempt,
                rank,
                chunk,
                is_cited(rank).then(|| format!("{anchor}--c{rank}")),
                (!is_first_page)
                    .then(|| within.context.shared_chunks.address(chunk))
                    .flatten()
                    .map(|address| here.link(&address)),
            )
        };
        let (folded, tail) = match is_search_result(attempt) {
            true => (
                Vec::new(),
                others
                    .iter()
                    .map(|(rank, chunk)| format!("#{rank} {}", shortened(&chunk.source, 40)))
                    .collect::<Vec<_>>()
                    .join(" · "),
            ),
            false => (others.into_iter().map(view).collect(), String::new()),
        };
        let found = attempt.found.iter().flatten().map(|found| match found.rank {
            Some(rank) => {
                format!("{} at rank {}", shortened(&found.source, 80), number::count(rank))
            }
            None => shortened(&found.source, 80).into_owned(),
        });
        let mut causes: IndexMap<String, Vec<Cow<str>>> = IndexMap::new();
        let mut missed = misses::of(within.suite, attempt);
        missed.sort_by_key(|(_, miss)| miss.rank().unwrap_or(usize::MAX));
        for (i, (source, miss)) in missed.iter().enumerate() {
            let cause = match miss.rank() {
                // Each rank would take a line.
                Some(_) if i >= MOST_RANKED => "ranked lower still".to_owned(),
                _ => shortened(&miss.phrase(&within.suite.source_word), 160).into_owned(),
            };
            causes
                .entry(cause)
                .or_default()
                .push(within.source_label(source, if source.len() > 80 { MOST_NAME } else { 80 }));
        }
        Self {
            ranked: attempt.ranked && attempt.error.is_none(),
            total: attempt.chunks.len(),
            missing: causes
                .into_iter()
                .map(|(cause, sources)| {
                    let names = list(&sources, MOST_MISSING);
                    let is_long = sources.len() > 1 && names.chars().count() > MOST_NAME;
                    let count = is_long.then(|| counted(sources.len(), &within.suite.source_word));
                    Missing { sources: names, count, cause }
                })
                .collect(),
            found: list(found, MOST_MISSING),
            shown: shown.into_iter().map(view).collect(),
            folded,
            tail,
            rest,
        }
    }

    fn at(&self, rank: usize) -> Option<&ChunkView<'a>> {
        self.shown.iter().find(|chunk| chunk.rank == rank)
    }

    /// A link to the chunk at `rank`, or why there is none.
    pub fn citation(&self, rank: usize) -> Link {
        match self.at(rank).and_then(|chunk| chunk.anchor.as_ref()) {
            Some(anchor) => Link::new(format!("[{rank}]"), format!("#{anchor}")),
            None if (1..=self.total).contains(&rank) => Link::plain(format!("[{rank}]")),
            None => Link::plain(format!("[cites chunk {rank}, which is not there]")),
        }
    }

    /// The words that the chunk at `rank` shares with the claims that cite it.
    pub fn shared_words(&self, rank: usize) -> Option<&Vocabulary> {
        self.at(rank).map(|chunk| &chunk.shared)
    }

    fn rest(&self) -> String {
        counted(self.rest, "more result")
    }

    fn is_empty(&self) -> bool {
        !self.ranked && self.total == 0 && self.missing.is_empty() && self.found.is_empty()
    }
}

impl<'a> ChunkView<'a> {
    fn new(
        attempt: &'a Attempt,
        rank: usize,
        chunk: &'a Chunk,
        anchor: Option<String>,
        whole: Option<String>,
    ) -> Self {
        let shown = chunk.text.as_deref().filter(|_| whole.is_none() || anchor.is_some());
        let excerpt = Excerpt::new(shown.unwrap_or_default(), room(attempt));
        let mut shared = Vocabulary::default();
        let text = if anchor.is_some() {
            let citing = attempt.claims().filter(|claim| claim.chunk == Some(rank));
            let claimed = overlap::vocabulary(citing.map(|claim| &*claim.text));
            shared.reserve(claimed.len());
            let spans = overlap::spans(excerpt.text, |word| {
                claimed.get(&word).map(|&word| shared.insert(word)).is_some()
            });
            match whole {
                Some(_) => overlap::passage(excerpt.text, &spans, PASSAGE),
                None => excerpt.finish(overlap::with_marks(excerpt.text, &spans)),
            }
        } else if shown.is_none() {
            Html::default()
        } else {
            Html::trusted(excerpt.to_string())
        };
        let relevant =
            attempt.scores.iter().find_map(|score| score.evidence.as_ref()?.relevant.get(rank - 1));
        let expected = attempt.question.expects(&chunk.source);
        let facts = [
            chunk
                .id
                .as_ref()
                .filter(|id| chunk.text.is_none() && **id != chunk.source)
                .map(|id| shortened(id, 60).into_owned()),
            relevant.filter(|&&relevant| relevant != expected).map(|&relevant| {
                if relevant { "judged relevant" } else { "judged not relevant" }.to_owned()
            }),
            chunk.closeness.map(|closeness| match closeness {
                Closeness::Score(score) => format!("score {}", number::plain(score)),
                Closeness::Distance(distance) => format!("distance {}", number::fixed(distance, 3)),
            }),
            chunk.rerank_score.map(|score| format!("re-ranked {}", number::plain(score))),
        ];
        Self {
            rank,
            anchor,
            source: shortened(&chunk.source, MOST_NAME),
            title: None,
            expected,
            is_below_cut: false,
            facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            folds: whole.is_none() && excerpt.text.len() > SHORT,
            whole,
            text,
            shared,
        }
    }
}
