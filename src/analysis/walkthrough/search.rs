//! The search's results: those that were kept, and those that came close.

use crate::analysis::findings::misses::is_reranked;
use crate::model::trace::Search;
use crate::model::{Attempt, Candidate, Chunk, Text};

#[derive(Clone, Debug, Default)]
pub struct Hit {
    pub chunk: Chunk,
    pub kind: Option<Text>,
    /// Its number among the chunks that were kept, from 1, by which claims cite it.
    pub slot: Option<usize>,
    /// Where the search had it, if a re-ranker changed the order.
    pub search_rank: Option<usize>,
    /// The score by which a pool was ordered.
    pub pool_score: Option<f64>,
}

pub fn of_trace(search: &Search) -> Vec<Hit> {
    let hit = |(rank, (chunk, kind)): (usize, &(Chunk, Option<Text>))| Hit {
        chunk: chunk.clone(),
        kind: kind.clone(),
        slot: search.k.is_none_or(|k| rank <= k).then_some(rank),
        ..Hit::default()
    };
    (1..).zip(&search.results).map(hit).collect()
}

/// The pool where it agrees with what was retrieved; else the ranking, kept as far as `cut`.
pub fn of_attempt(attempt: &Attempt, cut: Option<usize>) -> Vec<Hit> {
    let pool = &attempt.candidates;
    let kept = pool.iter().filter(|candidate| candidate.kept).map(|candidate| &candidate.source);
    let mut retrieved = (1..).zip(&attempt.chunks).map(|(rank, chunk)| Hit {
        chunk: chunk.clone(),
        slot: cut.is_none_or(|cut| rank <= cut).then_some(rank),
        pool_score: chunk.rerank_score,
        ..Hit::default()
    });
    if pool.is_empty() || !kept.eq(attempt.sources()) {
        return retrieved.collect();
    }
    let reranked = is_reranked(pool);
    let hit = |candidate: &Candidate| {
        let kept = if candidate.kept { retrieved.next() } else { None };
        let hit = kept.unwrap_or_else(|| Hit {
            chunk: Chunk {
                source: candidate.source.clone(),
                id: candidate.id.clone(),
                ..Chunk::default()
            },
            ..Hit::default()
        });
        Hit {
            search_rank: reranked.then_some(candidate.search_rank),
            pool_score: candidate.score.or(hit.pool_score),
            ..hit
        }
    };
    pool.iter().map(hit).collect()
}
