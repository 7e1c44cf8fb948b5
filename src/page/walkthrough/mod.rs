//! One question from raw data to judged answer.

use super::{Context, File};

pub fn files<'a>(_context: &'a Context<'a>) -> Vec<File<'a>> {
    Vec::new()
}
