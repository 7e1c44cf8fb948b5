//! Files whose several runs stand together, and are matched with another file's label by label.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::Suite;
use crate::model::Run;
use crate::text::words::list;

/// Marks the runs of each file of labelled totals, and of files that have just the same labels, as
/// when two evaluations tried the same providers. Repeats stay with their setup instead.
pub fn mark(suite: &mut Suite) {
    let mut labels_in: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for own in suite.runs.iter().filter(|own| suite.setups[own.setup].runs.len() == 1) {
        if let Some(label) = &own.run.label {
            labels_in.entry(&own.run.origin.shown).or_default().insert(label);
        }
    }
    let name = |run: &Run| {
        let file = &*run.origin.shown;
        let others = || labels_in.iter().filter(|(other, _)| **other != file);
        let has_twin = || others().any(|(_, labels)| labels_in.get(file) == Some(labels));
        let is_part = run.label.is_some() && (run.totals.is_some() || has_twin());
        let is_ambiguous = || others().any(|(other, _)| stem(other) == stem(file));
        is_part.then(|| if is_ambiguous() { file } else { stem(file) }.to_owned())
    };
    let names: Vec<_> = suite.runs.iter().map(|own| name(&own.run)).collect();
    suite.runs.iter_mut().zip(names).for_each(|(own, name)| own.part_of = name);
}

fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// Totals need none: they are shown beside the same label in the baseline's file.
pub fn notice(suite: &Suite) -> Option<String> {
    let with_rows = suite.runs.iter().filter(|own| own.run.totals.is_none());
    let files: IndexSet<&str> = with_rows.filter_map(|own| own.part_of.as_deref()).collect();
    (files.len() > 1).then(|| {
        format!(
            "{} hold runs with the same labels. The site and `compare` measure all of them against one baseline; `check` judges file against file, label by label.",
            list(files, 4)
        )
    })
}
