//! Why an expected source was not retrieved, claiming no more than the run saved.

use foldhash::HashSet;

use super::named;
use crate::analysis::sources;
use crate::model::{Attempt, Candidate, Text};
use crate::text::number::count;
use crate::text::words::{counted, list};

#[derive(Clone, Debug, PartialEq)]
pub enum Miss<'a> {
    /// Other sources took several slots each. Only a pool can prove that this is what kept it out.
    Crowded {
        crowd: Crowd<'a>,
        proven: bool,
    },
    /// The search had it among the first `k`, and the re-ranker moved it down.
    Dropped {
        search_rank: usize,
        rank: usize,
    },
    BelowCut {
        rank: usize,
        kept: usize,
    },
    NotInPool {
        pool: usize,
    },
    /// It may have been just below the cut, or nowhere near.
    Unexplained,
}

impl Miss<'_> {
    pub fn phrase(&self, source_word: &str) -> Option<String> {
        Some(match self {
            Self::Crowded { crowd, .. } => crowd.phrase(source_word),
            Self::Dropped { search_rank, rank } => {
                format!("the re-ranker moved it from rank {search_rank} to {rank}")
            }
            Self::BelowCut { rank, kept } if rank > kept => {
                format!("ranked {}, below the cut at {}", count(*rank), count(*kept))
            }
            Self::BelowCut { rank, .. } => format!("ranked {}, but not kept", count(*rank)),
            Self::NotInPool { pool } => format!("not among the {}", counted(*pool, "candidate")),
            Self::Unexplained => return None,
        })
    }
}

/// The sources that took the most slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Crowd<'a> {
    sources: Vec<&'a Text>,
    each: usize,
    slots: usize,
    /// The slots that went to a source that already had one.
    repeats: usize,
}

impl<'a> Crowd<'a> {
    fn of(attempt: &'a Attempt) -> Option<Self> {
        let taken = sources::slots(attempt);
        let each = taken.values().copied().max().filter(|&most| most > 1)?;
        Some(Self {
            sources: taken.iter().filter(|(_, own)| **own == each).map(|(name, _)| *name).collect(),
            each,
            slots: attempt.chunks.len(),
            repeats: taken.values().map(|own| own - 1).sum(),
        })
    }

    /// A stray repeat in a long list is not worth blaming without proof.
    fn is_heavy(&self) -> bool {
        self.repeats * 3 >= self.slots
    }

    fn phrase(&self, source_word: &str) -> String {
        let who = match self.sources.len() {
            ..=2 => list(self.sources.iter().map(|source| named(source)), 2),
            many => counted(many, source_word),
        };
        let each = if self.sources.len() > 1 { " each" } else { "" };
        format!("{who}{each} took {} of {} slots", count(self.each), count(self.slots))
    }
}

/// What one attempt saved about its search.
pub struct Retrieval<'a> {
    pool: &'a [Candidate],
    kept: usize,
    crowd: Option<Crowd<'a>>,
}

impl<'a> Retrieval<'a> {
    pub fn of(attempt: &'a Attempt) -> Self {
        Self { pool: &attempt.candidates, kept: attempt.chunks.len(), crowd: Crowd::of(attempt) }
    }

    pub fn explain(&self, source: &str) -> Miss<'a> {
        if self.pool.is_empty() {
            let crowd = self.crowd.clone().filter(Crowd::is_heavy);
            return crowd.map_or(Miss::Unexplained, |crowd| Miss::Crowded { crowd, proven: false });
        }
        let is_own = |candidate: &Candidate| *candidate.source == *source;
        let Some(position) = self.pool.iter().position(is_own) else {
            return Miss::NotInPool { pool: self.pool.len() };
        };
        let rank = position + 1;
        let own = self.pool.iter().filter(|candidate| is_own(candidate));
        let search_rank = own.map(|candidate| candidate.search_rank).min().unwrap_or(rank);
        let ahead: HashSet<&Text> = self.pool[..position].iter().map(|own| &own.source).collect();
        let is_below = rank > self.kept;
        match &self.crowd {
            _ if is_below && search_rank <= self.kept && is_reranked(self.pool) => {
                Miss::Dropped { search_rank, rank }
            }
            // With one slot a source, it would have been kept.
            Some(crowd) if is_below && ahead.len() < self.kept => {
                Miss::Crowded { crowd: crowd.clone(), proven: true }
            }
            _ => Miss::BelowCut { rank, kept: self.kept },
        }
    }
}

/// Whether the pool was walked in another order than the search gave it.
pub fn is_reranked(pool: &[Candidate]) -> bool {
    !pool.is_sorted_by_key(|candidate| candidate.search_rank)
}

/// Each source that was needed and not retrieved, or not within the first `cut`.
pub fn of(attempt: &Attempt, cut: Option<usize>) -> Vec<(&Text, Miss<'_>)> {
    let Some(kept) = cut else {
        let missing = attempt.missing();
        if missing.is_empty() {
            return Vec::new();
        }
        let retrieval = Retrieval::of(attempt);
        return missing.into_iter().map(|source| (source, retrieval.explain(source))).collect();
    };
    // The scores count a source once, so its rank is its place among distinct sources.
    let ranks = sources::slots(attempt);
    let misses: Vec<_> = (attempt.question.expected())
        .filter_map(|source| match ranks.get_index_of(source) {
            Some(position) if position < kept => None,
            Some(position) => Some((source, Miss::BelowCut { rank: position + 1, kept })),
            None => Some((source, Miss::Unexplained)),
        })
        .collect();
    let found_one = misses.len() < attempt.question.expected().count();
    if attempt.question.any_source && found_one { Vec::new() } else { misses }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Chunk;

    /// Each letter is a chunk of the source of that name.
    fn attempt(kept: &str, pool: &str) -> Attempt {
        let source = |letter: char| Text::from(letter.to_string());
        let chunk = |letter| Chunk { source: source(letter), ..Chunk::default() };
        let candidate = |(i, letter)| Candidate {
            source: source(letter),
            search_rank: i + 1,
            ..Candidate::default()
        };
        Attempt {
            chunks: kept.chars().map(chunk).collect(),
            candidates: pool.chars().enumerate().map(candidate).collect(),
            ranked: true,
            ..Attempt::default()
        }
    }

    fn why(attempt: &Attempt) -> Option<String> {
        Retrieval::of(attempt).explain("x").phrase("page")
    }

    #[test]
    fn without_a_pool_only_heavy_repeats_are_blamed() {
        assert_eq!(why(&attempt("abaaac", "")).unwrap(), "a took 4 of 6 slots");
        assert_eq!(why(&attempt("aaabbb", "")).unwrap(), "a and b each took 3 of 6 slots");
        assert_eq!(why(&attempt("aabbcc", "")).unwrap(), "3 pages each took 2 of 6 slots");
        assert_eq!(why(&attempt("aabcde", "")), None);
        assert_eq!(why(&attempt("abcdef", "")), None);
    }

    #[test]
    fn a_pool_tells_crowding_from_a_low_rank_and_from_absence() {
        assert_eq!(why(&attempt("aab", "aabax")).unwrap(), "a took 2 of 3 slots");
        assert_eq!(why(&attempt("aab", "aabcx")).unwrap(), "ranked 5, below the cut at 3");
        assert_eq!(why(&attempt("aab", "aabcd")).unwrap(), "not among the 5 candidates");
        assert_eq!(why(&attempt("abc", "axbc")).unwrap(), "ranked 2, but not kept");
    }

    #[test]
    fn the_reranker_is_blamed_only_for_what_the_search_would_have_kept() {
        let mut reranked = attempt("abc", "abcdx");
        reranked.candidates[4].search_rank = 2;
        assert_eq!(why(&reranked).unwrap(), "the re-ranker moved it from rank 2 to 5");
        reranked.candidates[4].search_rank = 4;
        assert_eq!(why(&reranked).unwrap(), "ranked 5, below the cut at 3");
    }
}
