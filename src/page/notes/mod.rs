//! Notes as pages and as introductions.

use super::Address;
use super::{Context, File};
use crate::text::Html;

pub fn files<'a>(_context: &'a Context<'a>) -> Vec<File<'a>> {
    Vec::new()
}

/// The introduction of the front page, or nothing.
pub fn site_introduction(_context: &Context, _here: &Address) -> Html {
    Html::default()
}

/// The introduction of a run's page, or nothing.
pub fn run_introduction(_context: &Context, _run: &str, _here: &Address) -> Html {
    Html::default()
}
