//! Lines of fields that are separated by spaces or tabs.

/// The most fields of a line that matter. trec_eval ignores any after a run's sixth.
const MOST: usize = 7;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    fields: [&'a str; MOST],
    pub count: usize,
}

impl<'a> Line<'a> {
    /// Empty where the line stops short.
    pub fn field(&self, position: usize) -> &'a str {
        self.fields[position]
    }

    /// Whether the second field is the constant of runs and judgments.
    pub fn has_iteration(&self) -> bool {
        matches!(self.field(1), "Q0" | "q0" | "0")
    }

    /// A title or a row of column names, which has no number where the value belongs.
    pub fn is_heading(&self, value: usize) -> bool {
        let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
        let is_data = number(self.field(value)).is_some() && self.count <= value + 2;
        match self.has_iteration() {
            true => !has_digit(self.field(0)) && !self.fields[2..].iter().copied().any(has_digit),
            false => !is_data,
        }
    }
}

/// The lines that hold something. A `#` starts a comment only at the start of a line.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let bytes = text.as_bytes();
    let (mut at, mut number) = (0, 0);
    let next = move || {
        let end = at + memchr::memchr2(b'\n', b'\r', bytes.get(at..)?).unwrap_or(bytes.len() - at);
        number += 1;
        let mut line = Line { number, fields: [""; MOST], count: 0 };
        for field in text[at..end].split_ascii_whitespace().take(MOST) {
            line.fields[line.count] = field;
            line.count += 1;
        }
        at = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        Some(line)
    };
    std::iter::from_fn(next).filter(|line| line.count > 0 && !line.field(0).starts_with('#'))
}

/// The lines below the few headings that may stand at the top.
pub fn below_headings(text: &str, value: usize) -> impl Iterator<Item = Line<'_>> {
    const MOST_HEADINGS: usize = 4;
    let headings = lines(text).take(MOST_HEADINGS).take_while(|line| line.is_heading(value));
    lines(text).skip(headings.count())
}

/// The whole lines of a file's opening, of which the last may be cut short.
pub fn whole_lines(opening: &str) -> &str {
    opening.rsplit_once(['\n', '\r']).map_or(opening, |(whole, _)| whole)
}

/// With a decimal point or a decimal comma. NaN is not a number.
pub fn number(field: &str) -> Option<f64> {
    let number: f64 = field.parse().or_else(|_| field.replace(',', ".").parse()).ok()?;
    (!number.is_nan()).then_some(number)
}
