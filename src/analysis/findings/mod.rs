//! Why questions failed, and what casts doubt on the scores.

use super::Suite;
use crate::model::Attempt;

/// Why an expected source was not retrieved, as a phrase: "J Balvin took 4 of 6 slots".
pub fn why_missing(
    _suite: &Suite,
    _run: usize,
    _attempt: &Attempt,
    _source: &str,
) -> Option<String> {
    None
}
