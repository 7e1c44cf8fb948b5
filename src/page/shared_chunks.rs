//! Pages that hold each repeated chunk once, for sites that would otherwise be mostly copies of them.

use askama::Template;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::detail::Detail;
use super::listing::Listing;
use super::{Address, File, Heading, Tab};
use crate::analysis::Study;
use crate::model::Chunk;
use crate::text::Html;
use crate::text::excerpt::{self, Excerpt};
use crate::text::words::shortened;

/// Below this many bytes of copies, each answer keeps its chunks beside it, which reads better.
pub const LEAST_SAVED: usize = 20_000_000;
/// A shorter text costs little more than a link to it.
const SHORTEST: usize = 250;
/// The most bytes shown of a chunk.
pub const MOST_BYTES: usize = 12_000;
const PAGE_ITEMS: usize = 50;

/// A source, and where its text is in memory: equal texts are kept once as they are read.
type Key<'a> = (&'a str, usize);

pub struct SharedChunks<'a> {
    /// Each one's text and how often it was retrieved, in the order of their pages.
    counts: IndexMap<Key<'a>, (&'a str, usize), FixedState>,
    listing: Listing,
}

#[derive(Template)]
#[template(path = "shared_chunks.html")]
struct View<'a> {
    /// Each one's position, source and text.
    chunks: Vec<(usize, std::borrow::Cow<'a, str>, Excerpt<'a>)>,
}

impl<'a> SharedChunks<'a> {
    pub fn new(study: &'a Study, detail: &Detail, least_saved: usize) -> Self {
        let mut counts = IndexMap::default();
        for (index, suite) in study.suites.iter().enumerate() {
            let runs = suite.runs.iter_enumerated().filter(|&(run, _)| detail.has(index, run));
            let attempts = runs.flat_map(|(_, scored)| &scored.run.attempts);
            for (key, text) in attempts.flat_map(|attempt| &attempt.chunks).filter_map(keyed) {
                counts.entry(key).or_insert((text, 0)).1 += 1;
            }
        }
        let copies = counts.values().map(|(text, count)| text.len().min(MOST_BYTES) * (count - 1));
        let is_worth_it = copies.sum::<usize>() >= least_saved;
        counts.retain(|_, (_, count)| is_worth_it && *count > 1);
        counts.sort_by(|a, _, b, _| a.0.cmp(b.0));
        let weights = counts.values().map(|(text, _)| 700 + excerpt::weight(text).min(MOST_BYTES));
        Self {
            listing: Listing::new(Address::fixed("chunks/text.html"), PAGE_ITEMS, weights),
            counts,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn address(&self, chunk: &Chunk) -> Option<Address> {
        let position = self.counts.get_index_of(&keyed(chunk)?.0)?;
        let anchor = ["c", itoa::Buffer::new().format(position)].concat();
        Some(self.listing.address_of(position).at(&anchor))
    }

    pub fn files(&'a self) -> impl Iterator<Item = File<'a>> {
        let shown = |position: usize| {
            let (source, text) = (self.counts.keys()[position].0, self.counts[position].0);
            (position, shortened(source, 80), Excerpt::new(text, MOST_BYTES))
        };
        let page = move |page: usize| {
            let heading = Heading::new("Retrieved text", Tab::Runs);
            File::page(self.listing.address(page), heading, move |_| {
                Html::of(&View { chunks: self.listing.items(page).map(shown).collect() })
            })
        };
        self.listing.pages().filter(|_| !self.is_empty()).map(page)
    }
}

fn keyed(chunk: &Chunk) -> Option<(Key<'_>, &str)> {
    let text = chunk.text.as_deref().filter(|text| text.len() >= SHORTEST)?;
    Some(((&chunk.source, text.as_ptr().addr()), text))
}
