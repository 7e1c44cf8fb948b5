//! The same candidates scored several times by one scorer.

use indexmap::IndexMap;

use super::Text;

#[derive(Clone, Debug, Default)]
pub struct Consistency {
    /// How many candidates the scorer is there to pick.
    pub k: Option<usize>,
    pub batches: Vec<Batch>,
    pub alone: Vec<Alone>,
}

/// One question's candidates, scored together.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The question's id, else its text.
    pub question: Text,
    /// The scorer's settings, as text.
    pub settings: IndexMap<String, String>,
    /// Each candidate's source, in search order.
    pub sources: Vec<Text>,
    /// For each repeat, one score for each of `sources`. `None` where the scorer gave none.
    pub repeats: Vec<Vec<Option<f64>>>,
}

/// One candidate, scored with no other in sight.
#[derive(Clone, Debug, Default)]
pub struct Alone {
    pub question: Text,
    pub settings: IndexMap<String, String>,
    pub source: Text,
    /// Its position in the search results, from 1.
    pub search_rank: usize,
    /// For each repeat.
    pub scores: Vec<Option<f64>>,
}
