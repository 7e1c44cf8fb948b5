//! Which of a file's sets of rows are results, and what to tell the user when none are.

use super::about::About;
use super::layout::Layout;
use super::looks::{self, is_sentence};
use super::measure::Measure;
use super::rows::Found;
use super::runs;
use super::sheet::Column;
use super::{fit, hints, join};
use crate::config::Config;
use crate::import::account::Why;
use crate::import::aliases::{self, Role};
use crate::import::{InputFile, Reading};
use crate::model::Problem;
use crate::text::words::{list, shortened};

struct Set<'a> {
    found: &'a Found<'a>,
    layout: Layout<'a>,
    /// Greater for what is more like the results of a run.
    standing: [bool; 5],
}

impl<'a> Set<'a> {
    fn of(found: &'a Found<'a>, config: &Config) -> Result<Self, Problem> {
        let layout = Layout::of(&found.sheet, config)?;
        let is_run = layout.has_results() && !layout.is_summary();
        let standing = [
            is_run,
            layout.has(Role::Question),
            layout.roles.why(Role::Question).is_some_and(|why| why != Why::Place),
            !join::is_selection(&found.path),
            layout.has(Role::Id),
        ];
        Ok(Self { found, layout, standing })
    }

    /// Whether it has the other's columns, and answers of its own rather than some of the other's.
    fn is_shorter_try(&self, other: &Self) -> bool {
        let names =
            |set: &Self| Vec::from_iter(set.found.sheet.columns().map(|column| column.name));
        let (Some(ours), Some(theirs)) =
            (self.layout.roles.column(Role::Answer), other.layout.roles.column(Role::Answer))
        else {
            return false;
        };
        names(self) == names(other)
            && !ours.filled().take(3).all(|answer| theirs.filled().any(|known| known == answer))
    }

    /// What tells this set from its peers: the name beside it, else the keys that lead to it alone.
    fn label(&self, peers: &[&Set]) -> String {
        let beside = match &self.found.around[..] {
            [object, _, ..] => About::around(&[object]).name(),
            _ => None,
        };
        let is_shared = |key: &&str| {
            peers.iter().all(|peer| peer.found.path.split('.').any(|known| known == *key))
        };
        let keys = self.found.path.split('.').filter(|key| !is_shared(key));
        // A dot in the name of a sheet, as in "gpt-4.1", parts no keys.
        let is_sheet = self.found.around.is_empty();
        beside.unwrap_or_else(|| {
            if is_sheet { self.found.path.clone() } else { keys.collect::<Vec<_>>().join(" ") }
        })
    }
}

/// Reads the rows that are most like results, and any others of their kind as further runs.
pub fn read(
    file: &InputFile,
    found: &[Found],
    config: &Config,
) -> Result<Option<Reading>, Problem> {
    let sets = found.iter().map(|found| Set::of(found, config)).collect::<Result<Vec<_>, _>>()?;
    let Some(best) = sets.iter().rev().max_by_key(|set| (set.standing, set.found.sheet.len)) else {
        return Ok(None);
    };
    if let Some(reason) = why_not_a_run(file, &best.layout)? {
        return Ok(Some(Reading::skip(reason)));
    }
    let (peers, mut others): (Vec<&Set>, Vec<&Set>) = sets.iter().partition(|set| {
        set.standing == best.standing
            && (set.found.sheet.len * 2 > best.found.sheet.len || set.is_shorter_try(best))
    });
    let mut reading = Reading::default();
    for set in &peers {
        warn_of_slips(file, &set.layout, config);
        let label = (peers.len() > 1).then(|| set.label(&peers));
        runs::read(file, set.found, &set.layout, label.as_deref(), config, &mut reading);
    }
    others.retain(|set| set.layout.has(Role::Question) || set.layout.has_results());
    if !others.is_empty() {
        let keys = list(others.iter().map(|set| format!("“{}”", set.found.path)), 8);
        let unread =
            format!("the rows under {keys}; `rows` under [columns] in report.toml chooses them.");
        if others.iter().any(|set| set.standing == best.standing) {
            file.warn(format!("left out {unread}"));
        } else {
            reading.runs.iter_mut().for_each(|run| run.remarks.push(format!("Left out {unread}")));
        }
    }
    Ok(Some(reading))
}

/// Results whose question column cannot be told are an error, not a reason to skip the file.
fn why_not_a_run(file: &InputFile, layout: &Layout) -> Result<Option<String>, Problem> {
    let names = |most| list(layout.sheet.columns().map(|column| column.name), most);
    let reason =
        |what: &str| Ok(Some(format!("{what} (its columns: {})", shortened(&names(12), 160))));
    if layout.sheet.len == 0 {
        return Ok(Some("has no rows".to_owned()));
    }
    let is_garbled = layout.sheet.columns().any(|column| column.name.contains('\u{fffd}'));
    if is_garbled && !layout.has_results() {
        return Ok(Some(
            "is not Unicode text, so its columns cannot be told; save it as UTF-8".to_owned(),
        ));
    }
    if layout.lists_search_results() {
        return reason(
            "has a row for each search result, not for each question; save it as a TREC run",
        );
    }
    let has_results = layout.has_results();
    if (layout.has(Role::Question) && layout.roles.why(Role::Question) != Some(Why::Place))
        || layout.has(Role::Turns)
    {
        return match layout.scores().next() {
            _ if has_results => Ok(None),
            Some(flag) => reason(&format!(
                "holds questions, but no known score; if “{}” is one, list it in `scores` under [columns] in report.toml",
                flag.column.name
            )),
            None => reason("holds questions, but no scores"),
        };
    }
    if layout.has(Role::Question) && has_results && !layout.is_summary() {
        return Ok(None);
    }
    // Prose that leads each row may be the questions, or the systems of a summary.
    let unsure = layout.roles.column(Role::Question);
    let is_run_name =
        |name: &str| layout.roles.run_columns.iter().any(|(column, _)| column.name == name);
    let mut texts = layout
        .roles
        .open_texts()
        .filter(|column| layout.measure(*column).is_none() && !is_run_name(column.name));
    let is_prose = |column: &Column| {
        column.mostly(|cell| cell.is_scalar() && is_sentence(cell))
            && column.filled().count() * 2 > layout.sheet.len
            && column.name.matches('.').count() < 2
            && !looks::is_outcome(*column)
            && !column.has_word(hints::REFERENCE)
            && !fit::instructs_judge(*column)
    };
    match unsure.or_else(|| texts.find(is_prose)) {
        Some(column) if has_results && layout.has(Role::Id) && !layout.is_summary() => {
            file.warn(format!(
                "no column has a usual name for the question, so ids stand in for it. If it is “{}”, set `question` to that under [columns] in report.toml.",
                column.name
            ));
            Ok(None)
        }
        Some(column) if has_results || (file.named && !layout.measures.is_empty()) => {
            let remedy = format!(
                "Its columns are {}. Name the right one in report.toml:\n\n[columns]\nquestion = {}",
                names(30),
                toml::Value::from(column.name)
            );
            Err(file.problem("cannot tell which column holds the question", remedy))
        }
        _ if !has_results => reason("has no column of questions or of scores"),
        _ if layout.is_summary() => reason(
            "has scores, but no column of questions or ids; `question` or `id` under [columns] in report.toml names one",
        ),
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
    let is_open = |measure: &&Measure| measure.why == Why::Contrary && measure.stated.is_none();
    for measure in layout.measures.iter().filter(is_open) {
        file.warn(format!(
            "“{}” is named for a fault, but is high where the good scores are. Say which way is good in report.toml: under [metric.{}], better = \"higher\" or \"lower\".",
            measure.column.name,
            measure.key_in_config()
        ));
    }
    let columns = &config.columns;
    let named = Role::all().filter_map(|role| role.setting(columns).1);
    let listed = columns.scores.iter().chain(&columns.fields).chain(&columns.settings);
    for name in named.chain(listed.map(String::as_str)) {
        if !layout.sheet.columns().any(|column| aliases::is_listed(column.name, &[name.to_owned()]))
        {
            file.warn(format!(
                "has no column named \"{name}\", which report.toml names under [columns]."
            ));
        }
    }
}
