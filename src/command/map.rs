//! Draws the map, with a cache and progress.

use super::Console;
use crate::analysis::Study;
use crate::analysis::map::Map;
use crate::config::Config;
use crate::model::Problems;

pub fn prepare(
    _study: &Study,
    _config: &Config,
    _console: &Console,
) -> Result<Option<Map>, Problems> {
    Ok(None)
}
