//! One copy of each chunk's text. Runs on one corpus retrieve the same chunks over and over.

use std::sync::Mutex;

use foldhash::HashSet;

use crate::model::{Run, Text};

#[derive(Default)]
pub struct Pool(Mutex<HashSet<Text>>);

impl Pool {
    pub fn share(&self, run: &mut Run) {
        let mut known = self.0.lock().expect("no holder of the lock panics");
        let chunks = run.attempts.iter_mut().flat_map(|attempt| &mut attempt.chunks);
        for text in chunks.filter_map(|chunk| chunk.text.as_mut()) {
            match known.get(text) {
                Some(first) => *text = first.clone(),
                None => _ = known.insert(text.clone()),
            }
        }
    }
}
