//! Notes, with their figures filled in from the runs.

use super::Study;
use crate::config::Config;
use crate::model::Problems;

#[derive(Debug, Default)]
pub struct Notes {}

pub fn fill(_study: &Study, _config: &Config) -> Result<Notes, Problems> {
    Ok(Notes::default())
}
