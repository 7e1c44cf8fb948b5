//! Numbers that were saved as text: `0.5`, `0,5`, `1,250.5`, `50%`, `$0.02`.

/// The decimal marks that a file is known to use. They settle what `1,250` means.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notation {
    point: bool,
    comma: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// Finite. A percentage is given as a fraction.
    Number(f64),
    /// Its comma may be a decimal mark or set off thousands.
    Ambiguous,
    Text,
}

impl Notation {
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a str>) -> Self {
        let mut notation = Self::default();
        for (digits, _) in cells.into_iter().filter_map(digits) {
            notation.point |= value(&digits, '.').is_some() && value(&digits, ',').is_none();
            notation.comma |= value(&digits, ',').is_some() && value(&digits, '.').is_none();
        }
        notation
    }

    pub fn read(self, cell: &str) -> Reading {
        let Some((digits, divisor)) = digits(cell) else { return Reading::Text };
        let number = match (value(&digits, '.'), value(&digits, ',')) {
            (None, None) => return Reading::Text,
            (Some(number), None) | (None, Some(number)) => number,
            (Some(_), Some(number)) if self.comma && !self.point => number,
            (Some(_), Some(_)) if digits.contains(',') && self.comma == self.point => {
                return Reading::Ambiguous;
            }
            (Some(number), Some(_)) => number,
        };
        Reading::Number(number / divisor)
    }
}

/// The cell without its currency, percent sign and spaces, and what to divide it by.
fn digits(cell: &str) -> Option<(String, f64)> {
    const LONGEST: usize = 64;
    // A workbook's 1e-78 comes written out.
    if cell.len() > LONGEST && !cell.trim_start_matches('-').starts_with("0.000") {
        return None;
    }
    let cell = cell.trim().trim_matches(['$', '€', '£']);
    let (cell, divisor) = cell.strip_suffix(['%', '％']).map_or((cell, 1.0), |cell| (cell, 100.0));
    let digits = cell.trim().chars().map(as_ascii).collect::<String>();
    let is_numeric =
        digits.chars().all(|c| c.is_ascii_digit() || "+-.,eE".contains(c) || is_gap(c));
    is_numeric.then_some((digits, divisor))
}

/// A true minus sign, and the wide digits and signs that East Asian keyboards type.
fn as_ascii(letter: char) -> char {
    match letter {
        '−' => '-',
        '＋'..='９' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    }
}

/// The marks that only ever set off thousands.
fn is_gap(letter: char) -> bool {
    matches!(letter, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’')
}

/// The value, if the digits are well formed with `mark` as the decimal mark.
fn value(digits: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let mut groups = whole.split(|letter| matches!(letter, '.' | ',') || is_gap(letter));
    let first = groups.next()?;
    let mut plain = first.to_owned();
    for group in groups {
        let leading = first.trim_start_matches(['+', '-']);
        if group.len() != 3 || !(1..=3).contains(&leading.len()) || leading.starts_with('0') {
            return None;
        }
        plain += group;
    }
    if !fraction.is_empty() {
        plain = format!("{plain}.{fraction}");
    }
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_either_notation() {
        for (cell, number) in [
            ("0.5", 0.5),
            ("0,500", 0.5),
            (".5", 0.5),
            ("−1,5", -1.5),
            ("2,5E-1", 0.25),
            ("1e3", 1000.0),
            ("－８７．５％", -0.875),
            ("87,5 %", 0.875),
            ("$0.02", 0.02),
            ("1,250.5", 1250.5),
            ("1.250,5", 1250.5),
            ("1 250", 1250.0),
            ("1.250", 1.25),
        ] {
            assert_eq!(Notation::default().read(cell), Reading::Number(number), "{cell}");
        }
        for cell in ["", "-", "e", "1.2.3", "1,2,3", "2024-05-01", "inf", "1e999", "4 stars"] {
            assert_eq!(Notation::default().read(cell), Reading::Text, "{cell}");
        }
    }

    #[test]
    fn the_rest_of_the_file_settles_three_digits_after_a_mark() {
        assert_eq!(Notation::of(["0.5", "7"]).read("1,250"), Reading::Number(1250.0));
        assert_eq!(Notation::of(["0,5", "7"]).read("1,250"), Reading::Number(1.25));
        assert_eq!(Notation::of(["0,5", "7"]).read("1.250"), Reading::Number(1250.0));
        assert_eq!(Notation::of(["1,250", "7"]).read("1,250"), Reading::Ambiguous);
    }
}
