//! Findings, as sections of the pages where the reader already is. Each is empty when the data supports none.

use super::{Address, Context};
use crate::text::Html;

/// For the comparison page, below the changes.
pub fn of_suite(_context: &Context, _suite: usize, _here: &Address) -> Html {
    Html::default()
}

/// For a run's page: a few sentences below its opening one.
pub fn of_run(_context: &Context, _suite: usize, _run: usize, _here: &Address) -> Html {
    Html::default()
}

/// For a run's page, below its means: sweeps and abstention.
pub fn what_if(_context: &Context, _suite: usize, _run: usize, _here: &Address) -> Html {
    Html::default()
}
