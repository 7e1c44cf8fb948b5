//! Error messages: telling them from other text, and cutting them down to what can be published.

use super::cell::Cell;
use super::scrub;
use crate::model::Text;

const UNEXPLAINED: &str = "No reason was saved.";

/// The message in a cell that holds one only on failure, without any traceback.
pub fn in_cell(cell: &Cell) -> Option<Text> {
    let text = cell.text().filter(|_| !cell.is_blank())?;
    let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_among(&["none", "false", "no", "ok", "0", "0.0", "{}", "[]"]) {
        return None;
    }
    Some(if is_among(&["true", "yes", "1"]) { UNEXPLAINED.into() } else { brief(&text) })
}

/// A message without the frames of a traceback.
pub fn brief(message: &str) -> Text {
    match scrub::without_frames(message).trim() {
        "" => UNEXPLAINED.into(),
        message => message.into(),
    }
}

/// A test runner saves why a test failed as its error, and a database why the model's SQL did.
/// Such a 0 is earned.
pub fn is_assertion(error: &str, is_answered: bool) -> bool {
    const OF_SQL: [&str; 7] = [
        "no such column",
        "no such table",
        "no such function",
        "syntax error",
        "ambiguous column",
        "unknown column",
        "binder error",
    ];
    let opening = error[..error.floor_char_boundary(120)].to_lowercase();
    let is_of_sql = OF_SQL.iter().any(|fault| opening.contains(fault))
        && !["judge", "grader", "json "].iter().any(|other| opening.contains(other));
    opening.starts_with("assert")
        || (is_answered && (opening.starts_with("expected ") || is_of_sql))
}

/// Whether an answer is what a script saves when its call fails.
pub fn stands_for_answer(answer: &str) -> bool {
    let opening = answer[..answer.floor_char_boundary(16)].to_lowercase();
    ["error:", "[error", "api error", "error code:"].iter().any(|start| opening.starts_with(start))
}

/// Whether the text opens as an error message does, rather than as a judge's reason.
pub fn is_message(text: &str) -> bool {
    const OPENINGS: [&str; 18] = [
        "error code",
        "error during",
        "error while",
        "error evaluating",
        "traceback (",
        "evaluation failed",
        "judge failed",
        "judge unavailable",
        "metric failed",
        "failed to parse",
        "could not parse",
        "unable to parse",
        "rate limit exceeded",
        "request timed out",
        "error parsing",
        "error running",
        "could not extract",
        "custom function threw",
    ];
    let opening = text[..text.floor_char_boundary(60)].to_lowercase();
    let head = opening.split([':', '(']).next().unwrap_or_default().trim();
    let subject = head.rsplit_once(' ').map_or("", |(subject, _)| subject);
    let names_error = ["error", "exception", "timeout"].iter().any(|end| head.ends_with(end))
        && ["", "judge", "api", "api call", "evaluation", "parse", "llm"].contains(&subject);
    names_error || OPENINGS.iter().any(|start| opening.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_keeps_its_message_and_loses_its_frames() {
        let python =
            "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\nKeyError: 'x'";
        assert_eq!(&*brief(python), "KeyError: 'x'");
        assert_eq!(&*brief("Error: no context\n    at run (a.js:1:2)"), "Error: no context");
    }

    #[test]
    fn a_judges_criticism_is_not_a_failure_of_the_judge() {
        for text in
            ["Error: 429", "RateLimitError('slow down')", "Evaluation failed: no JSON", "timeout"]
        {
            assert!(is_message(text), "{text}");
        }
        for text in ["Factual error: it is 1977.", "The answer has an error", "Errors abound."] {
            assert!(!is_message(text), "{text}");
        }
    }
}
