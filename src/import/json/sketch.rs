//! Just enough of a JSON file to tell its format.

use jiter::{Jiter, JiterError, NumberAny, NumberInt, Peek};
use serde_json::{Map, Value};

use super::{content, explain, read};
use crate::import::limits::{ROW_LIMIT, too_many};
use crate::model::Problem;

// How much of a value is kept. The rest is checked, but not built.
const DEPTH: usize = 8;
const ITEMS: usize = 4;
const KEYS: usize = 100;
const LETTERS: usize = 200;

#[derive(Debug, Default)]
pub struct Sketch {
    /// The outline of the first value.
    pub value: Value,
    /// That value is one line among several.
    pub lines: bool,
}

impl Sketch {
    pub fn of(text: &str) -> Result<Self, Problem> {
        let body = content(text);
        let first_line = super::line_at(text, text.len() - body.len());
        let mut source = Jiter::new(body.as_bytes()).with_allow_inf_nan();
        let next = source.peek().map_err(Stop::from);
        let value =
            next.and_then(|next| build(&mut source, next, 0)).map_err(|stop| match stop {
                Stop::Invalid => fault(body, first_line),
                Stop::TooLong => too_many(ROW_LIMIT, "rows"),
            })?;
        let (first, rest) = body.split_at(source.current_index());
        let ends_its_line = rest.lines().next().is_none_or(|end| end.trim().is_empty());
        let alone = rest.trim().is_empty() && !text.trim_start().starts_with('#');
        let is_row = !first.contains('\n')
            || (super::is_indented(body) && rest.trim_start().starts_with('{'));
        if alone || (ends_its_line && is_row) {
            Ok(Self { value, lines: !alone })
        } else {
            Err(fault(text, 1))
        }
    }
}

enum Stop {
    Invalid,
    /// A list or object has more members than a file may have rows.
    TooLong,
}

impl From<JiterError> for Stop {
    fn from(_: JiterError) -> Self {
        Self::Invalid
    }
}

fn fault(text: &str, first_line: usize) -> Problem {
    match read::<Value>(text) {
        Err(error) => explain(text, &error, first_line),
        Ok(_) => Problem::new("not valid JSON", "Save the file again."),
    }
}

fn build(source: &mut Jiter, next: Peek, depth: usize) -> Result<Value, Stop> {
    let mut seen = 0;
    let mut count = || {
        seen += 1;
        if seen > ROW_LIMIT { Err(Stop::TooLong) } else { Ok(()) }
    };
    let room = |most: usize| if depth < DEPTH { most } else { 0 };
    Ok(match next {
        Peek::Null => source.known_null().map(|()| Value::Null)?,
        Peek::True | Peek::False => source.known_bool(next)?.into(),
        Peek::String => {
            let text = source.known_str()?;
            text[..text.floor_char_boundary(LETTERS)].into()
        }
        Peek::Array => {
            let mut items = Vec::new();
            let mut item = source.known_array()?;
            while let Some(next) = item {
                count()?;
                if items.len() < room(ITEMS) {
                    items.push(build(source, next, depth + 1)?);
                } else {
                    source.known_skip(next)?;
                }
                item = source.array_step()?;
            }
            items.into()
        }
        Peek::Object => {
            let mut members = Map::new();
            let mut key = source.known_object()?.map(str::to_owned);
            while let Some(name) = key {
                count()?;
                let next = source.peek()?;
                if members.len() < room(KEYS) {
                    members.insert(name, build(source, next, depth + 1)?);
                } else {
                    source.known_skip(next)?;
                }
                key = source.next_key()?.map(str::to_owned);
            }
            members.into()
        }
        _ => match source.known_number(next)? {
            NumberAny::Float(number) => number.into(),
            NumberAny::Int(NumberInt::Int(number)) => number.into(),
            NumberAny::Int(NumberInt::BigInt(number)) => number.to_string().into(),
        },
    })
}
