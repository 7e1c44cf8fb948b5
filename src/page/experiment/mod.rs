//! The table of variants, and what each setting does.

use super::{Context, File};

pub fn files<'a>(_context: &'a Context<'a>) -> Vec<File<'a>> {
    Vec::new()
}
