//! Users' text in a CSV file.

use super::words::one_line;

/// A leading apostrophe keeps a spreadsheet from running text as a formula, and CI from obeying it.
pub fn inert(text: &str) -> String {
    let text = one_line(text);
    let is_active = text.trim_start().starts_with(['=', '+', '-', '@', ':']);
    if is_active && text.parse::<f64>().is_err() { format!("'{text}") } else { text }
}
