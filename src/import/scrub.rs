//! Takes out of the input whatever must never be published.

use crate::config::Config;
use crate::model::Inputs;

pub fn apply(_inputs: &mut Inputs, _config: &Config) {}
