//! `summary.json`, which `compare --format json` prints too.

use crate::analysis::Study;

pub fn json(_study: &Study) -> String {
    String::new()
}
