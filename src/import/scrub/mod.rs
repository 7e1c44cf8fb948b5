//! Takes out of the input whatever must never be published.
//!
//! This is done once, on the model, so that no page or export can leak what it never saw. Things
//! that differed still differ afterwards, credentials aside, so no figure or verdict changes.

mod credential;
mod distinct;
mod names;
mod path;
mod private;
mod prose;
mod settings;
mod stack;

use std::borrow::Cow;
use std::collections::BTreeSet;

use rayon::prelude::*;
use regex::Regex;

use crate::config::Config;
use crate::model::Inputs;
use prose::Prose;

/// Stands where something was taken out.
const HIDDEN: &str = "[hidden]";

pub fn apply(inputs: &mut Inputs, config: &Config) {
    let publish = &config.publish;

    let mut known = Known::default();
    if publish.hide_text {
        private::forget_text(inputs);
    }
    settings::clean(inputs, publish, &mut known);
    names::clean(inputs, publish.hide_text, &mut known);
    let prose = Prose::new(known);
    inputs.runs.par_iter_mut().for_each(|run| prose.clean_run(run));
    prose.clean_companions(&mut inputs.companions);
    prose.clean_warnings(&mut inputs.warnings);
}

/// A name that becomes a key before the rest is scrubbed, without any local path in it.
pub fn name(saved: &str) -> Cow<'_, str> {
    if saved.contains(['/', '\\']) { path::shortened_name(saved, 1) } else { saved.into() }
}

/// What settings and names showed to be private, and so is looked for in other text too.
#[derive(Default)]
struct Known {
    values: BTreeSet<String>,
    homes: BTreeSet<String>,
}

impl Known {
    /// A short value would also match ordinary words and numbers.
    fn add_value(&mut self, value: &str) {
        if value.len() >= 8 {
            self.values.insert(value.to_owned());
        }
    }

    fn add_homes(&mut self, text: &str) {
        self.homes.extend(path::homes(text).map(str::to_owned));
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("our own patterns are valid")
}

/// Applies one more step, copying nothing while no step changes anything.
fn then<'a>(text: Cow<'a, str>, step: impl Fn(&str) -> Cow<'_, str>) -> Cow<'a, str> {
    let changed = match step(&text) {
        Cow::Owned(changed) => Some(changed),
        Cow::Borrowed(_) => None,
    };
    changed.map_or(text, Cow::Owned)
}
