//! Which of a file's sets of rows are results, and what to tell the user when none are.

use super::about::About;
use super::aliases::{self, Role};
use super::layout::Layout;
use super::rows::Found;
use super::runs;
use crate::config::Config;
use crate::import::{InputFile, Reading};
use crate::model::Problem;
use crate::text::words::{list, shortened};

/// Rows under such a key are a selection from the results.
const SELECTIONS: [&str; 7] = ["fail", "miss", "error", "worst", "best", "regress", "skip"];

struct Set<'a> {
    found: &'a Found<'a>,
    layout: Layout<'a>,
}

impl Set<'_> {
    fn standing(&self) -> [bool; 4] {
        let key = self.found.path.to_lowercase();
        let is_whole = !SELECTIONS.iter().any(|word| key.contains(word));
        let layout = &self.layout;
        [layout.has_results(), layout.has(Role::Question), is_whole, layout.has(Role::Id)]
    }

    /// What tells this set from its peers: the name beside it, else the keys that lead to it alone.
    fn label(&self, peers: &[&Set]) -> String {
        let beside = match &self.found.around[..] {
            [own, _, ..] => About::around(&[own]).name(),
            _ => None,
        };
        let is_shared =
            |key: &&str| peers.iter().all(|peer| peer.found.path.split('.').any(|own| own == *key));
        let keys = self.found.path.split('.').filter(|key| !is_shared(key));
        beside.unwrap_or_else(|| keys.collect::<Vec<_>>().join(" "))
    }
}

/// Reads the rows that are most like results, and any others of their kind as further runs.
pub fn read(
    file: &InputFile,
    found: &[Found],
    config: &Config,
) -> Result<Option<Reading>, Problem> {
    let is_named = |found: &Found| {
        config.columns.rows.as_ref().is_some_and(|key| aliases::is_named(&found.path, key))
    };
    let any_named = found.iter().any(is_named);
    let sets = (found.iter().filter(|found| !any_named || is_named(found)))
        .map(|found| Ok(Set { found, layout: Layout::of(&found.sheet, config)? }))
        .collect::<Result<Vec<_>, Problem>>()?;
    let Some(best) = sets.iter().rev().max_by_key(|set| (set.standing(), set.found.sheet.len))
    else {
        return Ok(None);
    };
    if let Some(reason) = why_not_a_run(file, &best.layout, config)? {
        return Ok(Some(Reading::skip(reason)));
    }
    let (peers, mut others): (Vec<&Set>, Vec<&Set>) = sets.iter().partition(|set| {
        set.standing() == best.standing() && set.found.sheet.len * 2 > best.found.sheet.len
    });
    let mut runs = Vec::new();
    for set in &peers {
        warn_of_slips(file, &set.layout, config);
        let label = (peers.len() > 1).then(|| set.label(&peers));
        runs.extend(runs::read(file, &set.layout, &set.found.around, label.as_deref(), config));
    }
    others.retain(|set| set.layout.has(Role::Question));
    if !others.is_empty() {
        let keys = list(others.iter().map(|set| format!("“{}”", set.found.path)), 8);
        let unread =
            format!("the rows under {keys}; `rows` under [columns] in report.toml chooses them.");
        if others.iter().any(|set| set.standing() == best.standing()) {
            file.warn(format!("left out {unread}"));
        } else {
            runs.iter_mut().for_each(|run| run.remarks.push(format!("Left out {unread}")));
        }
    }
    Ok(Some(Reading::of_runs(runs)))
}

/// Results whose question column cannot be told are an error, not a reason to skip the file.
fn why_not_a_run(
    file: &InputFile,
    layout: &Layout,
    config: &Config,
) -> Result<Option<String>, Problem> {
    let reason = |what: &str| {
        let names = list(layout.sheet.columns().map(|column| column.name), 12);
        Ok(Some(format!("{what} (its columns: {})", shortened(&names, 160))))
    };
    if layout.sheet.len == 0 {
        return Ok(Some("has no rows".to_owned()));
    }
    if layout.lists_search_results() {
        return reason(
            "has a row for each search result, not for each question; save it as a TREC run",
        );
    }
    let has_results = layout.has_results();
    if layout.has(Role::Question) {
        return if has_results { Ok(None) } else { reason("holds questions, but no scores") };
    }
    match layout.likely_question(config) {
        Some(column) if has_results && layout.has(Role::Id) => {
            file.warn(format!(
                "no column has a usual name for the question, so ids stand in for it. If it is “{}”, set `question` to that under [columns] in report.toml.",
                column.name
            ));
            Ok(None)
        }
        Some(column) if has_results || (file.named && !layout.measures.is_empty()) => {
            let remedy = layout.how_to_name_question(column.name);
            Err(file.problem("cannot tell which column holds the question", remedy))
        }
        _ if !has_results => reason("has no column of questions or of scores"),
        // One row for each system or group is a summary: its rows must not be averaged as questions.
        _ if !layout.has(Role::Id) && !layout.has(Role::Answer) && layout.names_its_rows() => {
            reason(
                "has scores, but no column of questions or ids; `question` or `id` under [columns] in report.toml names one",
            )
        }
        _ => Ok(None),
    }
}

fn warn_of_slips(file: &InputFile, layout: &Layout, config: &Config) {
    for measure in &layout.measures {
        if let Some(row) = measure.first_slip() {
            file.warn(format!(
                "{}, column {}: \"{}\" is not a number. Such cells are left unscored.",
                layout.sheet.place(row),
                measure.column.name,
                shortened(measure.column.cell(row).as_str().unwrap_or_default(), 40),
            ));
        }
    }
    let named = Role::all().filter_map(|role| role.setting(&config.columns).1);
    for name in named.chain(config.columns.scores.iter().map(String::as_str)) {
        if !layout.sheet.columns().any(|column| aliases::is_named(column.name, name)) {
            file.warn(format!(
                "has no column named \"{name}\", which report.toml names under [columns]."
            ));
        }
    }
}
