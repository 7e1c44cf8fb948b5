//! JSON as Python and JavaScript really write it, with errors that give the line and the field.

mod field;
mod scalar;
mod sketch;

use jiter::serde::{Error, JiterDeserializer};
use jiter::{JsonErrorType, LinePosition};
use serde::Deserialize;
use serde_json::Value;

pub use scalar::{Borrowed, Name, Number, Whole, Words, count, number};
pub use sketch::Sketch;

use crate::model::Problem;

/// How deep lists and objects may nest.
const NESTING_LIMIT: usize = 128;

/// Whether the text starts as a JSON object or array does, after any `#` comment lines.
pub fn opens(text: &str) -> bool {
    content(text).starts_with(['{', '['])
}

/// Whether a value is an object with all of these keys.
pub fn has(value: &Value, keys: &[&str]) -> bool {
    keys.iter().all(|key| value.get(key).is_some())
}

/// One JSON value. Bare `NaN` and `Infinity` reach an `f64` as such, and any other type as a string.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Problem> {
    read(text).map_err(|error| explain(text, &error, 1))
}

pub struct Lines<T> {
    pub rows: Vec<T>,
    /// The number of the last line, if it ends in mid-value.
    pub cut_off: Option<usize>,
}

/// JSON Lines, without blank lines and `#` comments.
pub fn lines<'a, T: Deserialize<'a>>(text: &'a str) -> Result<Lines<T>, Problem> {
    let end = if is_indented(content(text)) { "\n}" } else { "\n" };
    let mut next = 1;
    let numbered = text.split_inclusive(end).map(|row| {
        let number = next;
        next += if end == "\n" { 1 } else { line_at(row, row.len()) - 1 };
        (number, row.trim_end_matches(['\r', '\n']))
    });
    let mut lines = numbered.filter(|(_, line)| !content(line).is_empty()).peekable();
    let mut rows = Vec::new();
    while let Some((number, line)) = lines.next() {
        match read(line) {
            Ok(row) => rows.push(row),
            Err(error) if ends_early(&error) && lines.peek().is_none() => {
                return Ok(Lines { rows, cut_off: Some(number) });
            }
            Err(error) => return Err(explain(line, &error, number)),
        }
    }
    Ok(Lines { rows, cut_off: None })
}

/// Whether the first object is spread over lines, as when rows are appended with an indent.
fn is_indented(body: &str) -> bool {
    body.starts_with("{\n") || body.starts_with("{\r\n")
}

/// The line, from 1, that holds a byte.
pub fn line_at(text: &str, index: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..index]).count() + 1
}

/// Replaces each `\uD800` to `\uDFFF` that lacks its pair, as left by text cut in mid-emoji.
pub fn mend_surrogates(text: &mut String) {
    let bytes = text.as_bytes();
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let is_escape =
        |at: usize| bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0;
    let mut lone = Vec::new();
    let mut paired = None;
    for at in memchr::memmem::find_iter(bytes, b"\\u") {
        match unit(at) {
            Some(0xD800..=0xDFFF) if paired == Some(at) || !is_escape(at) => {}
            Some(0xD800..=0xDBFF) if matches!(unit(at + 6), Some(0xDC00..=0xDFFF)) => {
                paired = Some(at + 6);
            }
            Some(0xD800..=0xDFFF) => lone.push(at),
            _ => {}
        }
    }
    for at in lone {
        text.replace_range(at..at + 6, "\\ufffd");
    }
}

/// The text from its first line that is neither blank nor a comment.
fn content(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
    }
    rest
}

fn deserializer(text: &str) -> JiterDeserializer<'_> {
    JiterDeserializer::new(text.as_bytes()).with_allow_inf_nan().with_recursion_limit(NESTING_LIMIT)
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    let mut source = deserializer(text);
    match T::deserialize(&mut source) {
        Ok(value) => source.finish().map(|()| value),
        // An error about a whole list or object has no position, but the parser has stopped at its
        // start if it has the wrong type, and otherwise just past its end.
        Err(Error::Message(message)) => {
            let rest = source.finish().err().and_then(|error| error.index()).unwrap_or(text.len());
            let last_read = text.as_bytes()[..rest].trim_ascii_end().len().saturating_sub(1);
            let index = if message.starts_with("invalid type") { rest } else { last_read };
            Err(Error::Data { message, index })
        }
        Err(error) => Err(error),
    }
}

fn ends_early(error: &Error) -> bool {
    use JsonErrorType::*;
    matches!(error, Error::Syntax(error) if matches!(
        error.error_type,
        EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue
    ))
}

fn explain(text: &str, error: &Error, first_line: usize) -> Problem {
    let index = error.index().unwrap_or(0);
    let position = LinePosition::find(text.as_bytes(), index);
    let mut place = format!("line {}", first_line + position.line - 1);
    if position.column > 0 {
        place += &format!(", column {}", position.column);
    }
    if let Some(field) = field::at(text, index) {
        place += &format!(", {field}");
    }
    let problem = match error {
        _ if ends_early(error) => Problem::new(
            "the JSON is cut off",
            "Save the run again: the job that wrote it may have been stopped.",
        ),
        Error::Syntax(error) if error.error_type == JsonErrorType::RecursionLimitExceeded => {
            Problem::new(
                format!("the JSON is nested more than {NESTING_LIMIT} deep, which is the limit"),
                "Flatten it, or leave the file out with --exclude.",
            )
        }
        Error::Syntax(error) => Problem::new(
            format!("not valid JSON: {}", error.error_type),
            "Mend the JSON there, or leave the file out with --exclude.",
        ),
        Error::Data { message, .. } | Error::Message(message) => wrong_value(message),
        other => wrong_value(&other.to_string()),
    };
    problem.at(place)
}

/// Puts serde's message into JSON's words, and shortens any value that it quotes.
fn wrong_value(message: &str) -> Problem {
    const LONGEST_VALUE: usize = 60;
    let mismatch = ["invalid type: ", "invalid value: "]
        .iter()
        .find_map(|opening| message.strip_prefix(opening)?.rsplit_once(", expected "));
    let Some((found, wanted)) = mismatch else {
        return Problem::new(message, "Mend that entry, or save the run again.");
    };
    let found = match found {
        "sequence" => "a list".to_owned(),
        "map" => "an object".to_owned(),
        "unit value" => "null".to_owned(),
        _ if found.chars().count() > LONGEST_VALUE => {
            found.chars().take(LONGEST_VALUE).chain(['…']).collect()
        }
        _ => found.replace("floating point", "number"),
    };
    let wanted = match wanted {
        "f64" | "f32" => "a number",
        "usize" | "u64" | "u32" | "i64" | "i32" => "a whole number",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        _ if wanted == "a map" || wanted.starts_with("struct ") => "an object",
        _ => wanted,
    };
    Problem::new(format!("expected {wanted}, but found {found}"), format!("Write {wanted} there."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_surrogates_without_a_pair_are_mended() {
        let mut text = r#""\ud83d\ude00 \ud83d \\ud83d \\\uDE00 \ud83d\ud83d\ude00""#.to_owned();
        mend_surrogates(&mut text);
        assert_eq!(parse::<String>(&text).unwrap(), "😀 \u{fffd} \\ud83d \\\u{fffd} \u{fffd}😀");
    }

    #[test]
    fn a_sketch_holds_what_python_writes() {
        let value =
            Sketch::of("[NaN, -Infinity, 340282366920938463463374607431768211456]").unwrap().value;
        assert_eq!(
            value,
            serde_json::json!([null, null, "340282366920938463463374607431768211456"])
        );
    }
}
