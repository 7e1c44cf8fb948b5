//! What a column's name says of its values, and what its metric is called.

use super::contest;
use super::sheet::Column;
use crate::import::aliases::{JUDGE, REASONS, is_among};
use crate::model::catalogue::{self, Sense};

/// Nested keys that say nothing without the key above them.
const VAGUE_KEYS: &str = "pass passed success verdict label rating grade total";

/// What the column's own key means, unless the keys above it say more, as in `latency.search`.
pub fn sense(column: Column) -> Sense {
    let above = catalogue::sense(column.holder().rsplit('.').next().unwrap_or_default());
    match (catalogue::sense(short_name(column.name)), above) {
        (
            Sense::Unknown | Sense::Setting | Sense::Status | Sense::Count,
            Sense::Latency | Sense::Tokens | Sense::Cost,
        ) => above,
        (Sense::Unknown, Sense::Confidence | Sense::Search | Sense::Count) => above,
        (Sense::Setting, _) if column.is_within("ranks") => Sense::Count,
        (Sense::Unknown, _) if column.is_within("usage tokenusage toolsused toolcalls counts") => {
            Sense::Count
        }
        (Sense::Unknown | Sense::Good, _) if column.is_within("expected reference") => Sense::Label,
        (Sense::Unknown, _)
            if column.key() == "score" && catalogue::sense(column.name) == Sense::Good =>
        {
            Sense::Good
        }
        (sense, _) => sense,
    }
}

/// Whether words in a column of this name would be a judge's.
pub fn names_verdict(column: Column, sense: Sense, last: &str) -> bool {
    let is_judges = column.has_word(JUDGE)
        && (is_among(last, JUDGE) || is_among(last, "response output reply raw text decision"));
    let is_graded = sense == Sense::Good
        || (sense.is_score() && is_among(last, "score verdict grade rating"))
        || last.starts_with("hallucinat")
        || last.starts_with("toxic");
    !is_among(last, REASONS)
        && (is_graded
            || is_judges
            || is_among(last, "label result outcome assessment")
            || contest::is_of_winners(column))
}

/// `faithfulness.score` is the score `faithfulness`.
pub fn without_value_key(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((above, "score" | "value")) if !is_among(above, "metrics scores") => above,
        Some((above, "result")) if above.contains('.') => above,
        _ => path,
    }
}

/// The last key of a nested name, or the last two where it says little alone.
pub fn short_name(path: &str) -> &str {
    let path = path.strip_suffix(".feedback.value").unwrap_or_else(|| without_value_key(path));
    let Some((above, last)) = path.rsplit_once('.') else { return path };
    match above.rsplit('.').next() {
        // The dot may be that of a number, as in `f0.5`.
        _ if !last.starts_with(char::is_alphabetic) => path,
        Some("metrics" | "scores") => last,
        Some(parent) if is_among(last, VAGUE_KEYS) || last == "passing" => {
            &path[above.len() - parent.len()..]
        }
        _ => last,
    }
}
