//! Finds the files, and reads each into the model. Foreign names stop here.

pub mod scrub;

use crate::config::Config;
use crate::model::{Inputs, Problems};

pub fn read(config: &Config) -> Result<Inputs, Problems> {
    let mut inputs = Inputs::default();
    scrub::apply(&mut inputs, config);
    Ok(inputs)
}
