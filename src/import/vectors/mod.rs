//! Saved vectors of chunks and questions.

use super::{InputFile, Reading};
use crate::config::Config;
use crate::model::Problem;

pub fn read(_file: &InputFile, _config: &Config) -> Result<Option<Reading>, Problem> {
    Ok(None)
}
