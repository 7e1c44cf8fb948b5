//! From a sheet whose columns are known to its runs.

use foldhash::HashMap;

use super::about::{self, About};
use super::facts::{self, Facts};
use super::layout::Layout;
use super::rows::Found;
use super::scores::{self, Scorer};
use super::split::Split;
use super::{circumstances, fields, ranks, shares};
use crate::config::Config;
use crate::import::account::{Account, Taken, Use, Why};
use crate::import::aliases::Role;
use crate::import::audit;
use crate::import::{InputFile, MetricList, Reading, settings};
use crate::model::{Field, MetricKey, Question, Run};
use crate::text::words::list;

const LISTED: usize = 30;

/// Adds the runs, and the account of their columns. `label` tells these rows from the file's others.
pub fn read(
    file: &InputFile,
    found: &Found,
    layout: &Layout,
    label: Option<&str>,
    config: &Config,
    reading: &mut Reading,
) {
    let split = Split::of(layout, config);
    let mut facts = Facts::of(layout, &split, config);
    facts.fields.retain(|(column, _)| !found.rivals.is_systems(column.name));
    let is_kept = |name: &str| !split.parting.iter().any(|(column, _)| column.name == name);
    let measures = layout.measures.iter().filter(|measure| is_kept(measure.column.name));
    let scorers = measures.map(|measure| Scorer::new(measure, &layout.markers)).collect();
    let table = Table { found, layout, split: &split, facts, scorers, config };
    warn_of_placeholders(file, &table.scorers);
    if let Some(column) = split.mixed {
        file.warn(format!(
            "rows of one question differ in “{}”, yet are averaged as one run's. To part them, list it in `settings` under [columns] in report.toml.",
            column.name
        ));
    }
    let first = reading.runs.len();
    let mut keys = Vec::new();
    for (part, rows) in &split.runs {
        let about = table.about(rows);
        let part = (split.runs.len() > 1).then_some(part.as_str());
        let label = Some([label, part].into_iter().flatten().collect::<Vec<_>>().join(" "));
        let label = label.filter(|label| !label.is_empty());
        let mut run = Run {
            name: label.clone().or_else(|| about.name()).unwrap_or_default(),
            format: if layout.is_ragas() { "ragas" } else { "home-made" },
            date: about.date(),
            config: about.config(&config.columns),
            label,
            ..Run::default()
        };
        keys = table.fill(&mut run, rows);
        let columns = table.scorers.iter().map(|scorer| scorer.measure.column.name);
        found.rivals.settle(&mut run, (layout.sheet, rows), columns.zip(&keys));
        run.remarks = table.remarks(&run);
        let stated = if run.label.is_none() { about.stated(&run) } else { Vec::new() };
        audit::check(file, &run, &stated);
        reading.runs.push(run);
    }
    reading.accounts.push(table.account(&reading.runs, first, &keys));
}

fn warn_of_placeholders(file: &InputFile, scorers: &[Scorer]) {
    let filled =
        scorers.iter().filter(|scorer| scorer.placeholder.is_some() && scorer.measure.is_score());
    let names = list(filled.map(|scorer| format!("“{}”", scorer.measure.column.name)), 8);
    if !names.is_empty() {
        file.warn(format!(
            "some answers could not be judged, so the number that was saved for them is left out of {names}."
        ));
    }
}

/// Where only some questions recur, the mean is not that of the rows, which the user may expect.
fn repeats(run: &Run) -> Option<String> {
    let mut times: HashMap<_, usize> = HashMap::default();
    for Question { id, text, group, .. } in run.attempts.iter().map(|attempt| &attempt.question) {
        *times.entry((id.as_ref().or(text.as_ref())?, group)).or_default() += 1;
    }
    (times.values().min() != times.values().max()).then(|| {
        "Some questions have more rows than others. Each question counts once, by the mean of its rows, so a mean may differ from that of its column.".to_owned()
    })
}

struct Table<'a> {
    found: &'a Found<'a>,
    layout: &'a Layout<'a>,
    split: &'a Split<'a>,
    facts: Facts<'a>,
    scorers: Vec<Scorer<'a>>,
    config: &'a Config,
}

impl<'a> Table<'a> {
    fn about(&self, rows: &[usize]) -> About<'a> {
        let mut about = About::around(&self.found.around);
        for column in self.layout.sheet.columns().filter(|column| about::is_date(column.name)) {
            about.add(column.name, column.cell(rows[0]));
        }
        for (column, _) in &self.facts.settings {
            column
                .constant(rows)
                .inspect(|cell| about.add_setting(column.name, cell, &self.config.columns));
        }
        let margins = &self.found.margins;
        margins.settings.iter().for_each(|(name, cell)| about.add(name, cell));
        if self.split.runs.len() == 1 {
            margins.averages.iter().for_each(|(name, cell)| about.add_average(name, cell));
        }
        about
    }

    /// Gives the key of each scorer's metric.
    fn fill(&self, run: &mut Run, rows: &[usize]) -> Vec<MetricKey> {
        let mut metrics = MetricList::with_depth(settings::depth(&run.config));
        let scorers: Vec<_> =
            self.scorers.iter().map(|scorer| (scorer.key(&mut metrics), scorer)).collect();
        let cells: Vec<_> = rows.iter().map(|&row| self.layout.roles.fields(row)).collect();
        run.attempts = fields::attempts(&cells, self.config);
        let names = self.facts.field_names();
        for (attempt, &row) in run.attempts.iter_mut().zip(rows) {
            scores::add(attempt, row, self.layout, &scorers);
            let fields = self.facts.fields.iter().zip(&names).flat_map(|((column, _), name)| {
                facts::values(column.cell(row))
                    .into_iter()
                    .map(|value| Field { name: name.clone(), value })
            });
            if !names.is_empty() {
                attempt.question.fields = fields.collect();
            }
            if let Some(id) = self.split.ids.get(row) {
                attempt.question.id = id.clone();
            }
        }
        run.metrics = metrics.into_metrics();
        scorers.into_iter().map(|(key, _)| key).collect()
    }

    /// What the reader should know, besides what each column was taken for.
    fn remarks(&self, run: &Run) -> Vec<String> {
        let mut remarks = Vec::new();
        let has_judgments =
            run.attempts.iter().any(|attempt| !attempt.question.judgments.is_empty());
        if let Some(column) = self
            .layout
            .roles
            .column(Role::Expected)
            .filter(|column| !has_judgments && !column.is_empty())
        {
            remarks.push(format!(
                "“{}” is unused: the retrieved passages have no ids to match it with.",
                column.name
            ));
        }
        for &Scorer { measure, .. } in self.scorers.iter().filter(|scorer| scorer.counts_labels) {
            let labels = measure.labels().into_iter().take(LISTED);
            let values = labels.map(|word| format!("{} = …", toml::Value::from(&**word)));
            remarks.push(format!(
                "“{}” holds words, which are counted until report.toml gives them numbers: under [metric.{}], values = {{ {} }}.",
                measure.column.name,
                measure.key_in_config(),
                values.collect::<Vec<_>>().join(", ")
            ));
        }
        remarks.extend(self.found.rivals.remark());
        remarks.extend(ranks::remark(self.layout.sheet));
        remarks.extend(shares::remark(self.layout.sheet));
        remarks.extend(self.split.has_repeats.then(|| repeats(run)).flatten());
        if !self.found.joined.is_empty() {
            let lists = list(self.found.joined.iter().map(|path| format!("“{path}”")), 8);
            remarks.push(format!("Joined the rows under {lists} into one run."));
        }
        if !self.found.margins.places.is_empty() {
            let places = list(&self.found.margins.places, 5);
            remarks
                .push(format!("Found no question in {places}, so took it for settings or totals."));
        }
        remarks
    }

    fn account(&self, runs: &[Run], first: usize, keys: &[MetricKey]) -> Account {
        let roles = &self.layout.roles;
        let questions =
            || runs[first..].iter().flat_map(|run| &run.attempts).map(|attempt| &attempt.question);
        let has_judgments = questions().any(|question| !question.judgments.is_empty());
        // Of several uses of one column, the last is told.
        let mut uses: HashMap<&str, (Use, Why)> = HashMap::default();
        let rows = self.layout.sheet.len;
        let raised = self.layout.markers.iter().filter(|marker| !marker.faults(rows).is_empty());
        uses.extend(raised.map(|marker| (marker.column.name, (Use::Failures, Why::NameAndValues))));
        uses.extend(
            self.facts.fields.iter().map(|(column, why)| (column.name, (Use::Field, *why))),
        );
        uses.extend(
            self.facts.settings.iter().map(|(column, why)| (column.name, (Use::Setting, *why))),
        );
        for (scorer, key) in self.scorers.iter().zip(keys) {
            let measure = scorer.measure;
            uses.extend(
                measure.reason.map(|column| (column.name, (Use::Reason(key.clone()), Why::Name))),
            );
            uses.insert(measure.column.name, (Use::Metric(key.clone()), measure.why));
        }
        for &(role, column, why) in &roles.taken {
            let role = match role {
                Role::Id if questions().all(|question| question.id.is_none()) => continue,
                Role::Expected if !has_judgments => continue,
                Role::Gold if !has_judgments || roles.has(Role::Expected) => Role::Reference,
                role => role,
            };
            uses.insert(column.name, (Use::Role(role), why));
        }
        uses.extend(
            self.split
                .identifying
                .iter()
                .filter(|column| {
                    roles.column(Role::Reference).is_none_or(|known| known.name != column.name)
                })
                .map(|column| (column.name, (Use::Role(Role::Id), Why::TellsApart))),
        );
        let parting = self.split.parting.iter().filter(|_| self.split.runs.len() > 1);
        uses.extend(parting.map(|(column, why)| {
            (
                column.name,
                (Use::Role(Role::Run), if *why == Why::Config { *why } else { Why::Recurs }),
            )
        }));
        let taken = self.layout.sheet.columns().map(|column| {
            let (usage, why) = uses.remove(column.name).unwrap_or_else(|| match () {
                () if crate::import::aliases::is_listed(
                    column.name,
                    &self.config.columns.ignore,
                ) =>
                {
                    (Use::Unread, Why::Config)
                }
                () if column.is_empty() => (Use::Unread, Why::Empty),
                () if about::is_date(column.name) => (Use::Date, Why::Name),
                () => (Use::Unread, Why::Nothing),
            });
            Taken { column: column.name.to_owned(), usage, why }
        });
        let spare_ids = roles
            .spare_ids
            .iter()
            .filter(|_| roles.has(Role::Id) && self.split.ids.is_empty())
            .map(|column| {
                let rows = self.split.runs.values().flatten();
                (column.name.to_owned(), rows.map(|&row| column.cell(row).text()).collect())
            });
        let flags = self
            .layout
            .measures
            .iter()
            .filter(|measure| measure.entries.iter().any(|entry| entry.flag().is_some()));
        let unitless =
            self.scorers.iter().zip(keys).filter(|(scorer, _)| scorer.measure.lacks_unit());
        let seeming = circumstances::columns(self.layout);
        let circumstances = self.scorers.iter().zip(keys).filter(|(scorer, _)| {
            scorer.measure.why != Why::Config && seeming.contains(scorer.measure.column.name)
        });
        Account {
            circumstances: circumstances.map(|(_, key)| key.clone()).collect(),
            unitless: unitless
                .map(|(scorer, key)| (scorer.measure.column.name.to_owned(), key.clone()))
                .collect(),
            flags: flags.map(|measure| measure.column.name.to_owned()).collect(),
            rows: self.found.path.clone(),
            runs: first..runs.len(),
            columns: taken.collect(),
            spare_ids: spare_ids.collect(),
        }
    }
}
