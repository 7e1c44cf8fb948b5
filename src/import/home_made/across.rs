//! What only all the runs together can tell: which id pairs them, and which numbers are settings or fields.

use foldhash::{HashMap, HashSet};

use super::facts::ENOUGH_ROWS;
use super::{circumstances, shares};
use crate::config::Config;
use crate::import::account::{Account, Use, Why};
use crate::import::aliases::Role;
use crate::import::{Reading, scrub};
use crate::model::key::words;
use crate::model::{Attempt, Field, MetricKey, MetricKind, Run, Text, Value};

/// From this many runs, a pattern across them is no chance.
const ENOUGH_RUNS: usize = 4;

/// `readings` says of each whether the user named its file. They are not `whole` if they will be
/// compared with others that are read apart from them.
pub fn settle(readings: &mut [(&mut Reading, bool)], is_whole: bool, config: &Config) {
    if readings.iter().all(|(reading, _)| reading.accounts.is_empty()) {
        return;
    }
    choose_ids(readings);
    skip_strays(readings);
    demote_metrics(readings, config);
    if is_whole {
        shares::drop_saved(readings);
        circumstances::set_apart(readings, config);
    }
    choose_units(readings);
}

fn runs<'a>(readings: &'a [(&mut Reading, bool)]) -> impl Iterator<Item = &'a Run> + Clone {
    readings.iter().flat_map(|(reading, _)| &reading.runs)
}

fn ids(run: &Run) -> impl Iterator<Item = &Text> {
    run.attempts.iter().filter_map(|attempt| attempt.question.id.as_ref())
}

/// An id that is new in every run loses to one that pairs.
fn choose_ids(readings: &mut [(&mut Reading, bool)]) {
    let has_spares =
        |reading: &Reading| reading.accounts.iter().any(|account| !account.spare_ids.is_empty());
    if !readings.iter().any(|(reading, _)| has_spares(reading)) {
        return;
    }
    // In how many runs each value of each column occurs. The id in use has no name.
    let mut times: HashMap<(String, Text), usize> = HashMap::default();
    let mut count = |column: &str, values: HashSet<&Text>| {
        values
            .into_iter()
            .for_each(|value| *times.entry((column.to_owned(), value.clone())).or_default() += 1);
    };
    runs(readings).for_each(|run| count("", ids(run).collect()));
    for (reading, _) in readings.iter() {
        for account in &reading.accounts {
            for (column, values) in &account.spare_ids {
                let mut values = values.iter();
                for run in &reading.runs[account.runs.clone()] {
                    count(column, values.by_ref().take(run.attempts.len()).flatten().collect());
                }
            }
        }
    }
    let recurs = |column: &str, value: &Text| {
        times.get(&(column.to_owned(), value.clone())).is_some_and(|&times| times > 1)
    };
    for (reading, _) in readings {
        for account in &mut reading.accounts {
            let runs = &mut reading.runs[account.runs.clone()];
            let is_chosen = account
                .columns
                .iter()
                .any(|taken| taken.usage == Use::Role(Role::Id) && taken.why == Why::Config);
            let pairs = |(column, values): &(String, Vec<Option<Text>>)| {
                let first: HashSet<&Text> =
                    values.iter().take(runs[0].attempts.len()).flatten().collect();
                first.len() >= ids(&runs[0]).collect::<HashSet<_>>().len()
                    && first.iter().filter(|value| recurs(column, value)).count() * 2 > first.len()
            };
            let spare = std::mem::take(&mut account.spare_ids).into_iter().find(pairs);
            let Some((column, values)) =
                spare.filter(|_| !is_chosen && !runs.iter().flat_map(ids).any(|id| recurs("", id)))
            else {
                continue;
            };
            for (attempt, id) in runs.iter_mut().flat_map(|run| &mut run.attempts).zip(values) {
                attempt.question.id = id;
            }
            for taken in &mut account.columns {
                if taken.column == column {
                    (taken.usage, taken.why) = (Use::Role(Role::Id), Why::Pairs);
                } else if taken.usage == Use::Role(Role::Id) {
                    (taken.usage, taken.why) = (Use::Unread, Why::NewInEveryRun);
                }
            }
        }
    }
}

/// A file of figures by id, such as a test's expected values, is no rival of the runs whose ids it has.
fn skip_strays(readings: &mut [(&mut Reading, bool)]) {
    let has_text = |run: &Run| run.attempts.iter().any(|attempt| attempt.question.text.is_some());
    if runs(readings).all(has_text) {
        return;
    }
    let worded = runs(readings).filter(|run| has_text(run));
    let known: HashSet<Text> = worded.clone().flat_map(ids).cloned().collect();
    let scores: HashSet<MetricKey> = worded
        .flat_map(|run| &run.metrics)
        .filter(|metric| metric.is_quality())
        .map(|metric| metric.key.clone())
        .collect();
    let is_stray = |run: &Run| {
        !has_text(run)
            && !run.attempts.iter().any(|attempt| attempt.ranked)
            && !run.metrics.iter().any(|metric| scores.contains(&metric.key))
            && ids(run).any(|id| known.contains(id))
    };
    for (reading, _) in
        readings.iter_mut().filter(|(reading, is_named)| !is_named && !reading.accounts.is_empty())
    {
        if reading.runs.iter().all(is_stray) {
            **reading = Reading::skip(
                "has the ids of the runs around it, but no questions and none of their scores; if it holds ratings, give it the columns run, id, metric, value and rater; if runs, name the file to read it",
            );
        }
    }
}

/// Numbers of no known meaning are settings if they never vary within a run, and fields if never between runs.
fn demote_metrics(readings: &mut [(&mut Reading, bool)], config: &Config) {
    let asked: HashSet<MetricKey> = config
        .metrics
        .iter()
        .map(|name| MetricKey::new(name))
        .chain(config.check.metrics())
        .collect();
    let mut open: HashMap<MetricKey, bool> = HashMap::default();
    for (reading, _) in readings.iter() {
        let taken = reading.accounts.iter().flat_map(|account| {
            account.columns.iter().map(|taken| (taken, &reading.runs[account.runs.start]))
        });
        for (taken, run) in taken {
            let Use::Metric(key) = &taken.usage else { continue };
            let is_open = run.metric(key).is_some_and(|metric| {
                metric.is_other() || (metric.is_assumed() && taken.why == Why::Nothing)
            });
            *open.entry(key.clone()).or_insert(true) &=
                is_open && !asked.contains(key) && config.metric_settings(key).is_none();
        }
    }
    let verdict = |key: MetricKey| {
        let holders: Vec<&Run> = runs(readings).filter(|run| run.metric(&key).is_some()).collect();
        let has_score = |run: &&Run| {
            run.metrics
                .iter()
                .any(|metric| metric.is_quality() && metric.key != key && !metric.is_assumed())
        };
        let is_judges = crate::import::aliases::mentions_judge(key.as_str());
        let demoted = match () {
            () if is_judges
                || !holders
                    .iter()
                    .all(|run| has_score(run) && run.attempts.len() >= ENOUGH_ROWS) =>
            {
                None
            }
            () if is_setting(&key, &holders) => Some((Use::Setting, Why::Constant)),
            () => is_field(&key, &holders).then_some((Use::Field, Why::SameInEveryRun)),
        };
        Some((key, demoted?))
    };
    let demoted: HashMap<MetricKey, (Use, Why)> = open
        .into_iter()
        .filter(|(_, is_open)| *is_open)
        .filter_map(|(key, _)| verdict(key))
        .collect();
    for (reading, _) in readings {
        for account in &mut reading.accounts {
            demote(account, &mut reading.runs, &demoted);
        }
    }
}

/// A time with no unit is in seconds, unless a response would then take minutes. All runs are read
/// alike, since two units would make one of them look a thousand times faster.
fn choose_units(readings: &mut [(&mut Reading, bool)]) {
    const SLOWEST_RESPONSE_MS: f64 = 200e3;
    const USUAL_RESPONSE_MS: f64 = 60e3;
    let mut slow: HashMap<MetricKey, isize> = HashMap::default();
    for (reading, _) in readings.iter() {
        for account in &reading.accounts {
            let attempts = reading.runs[account.runs.clone()].iter().flat_map(|run| &run.attempts);
            for (column, key) in &account.unitless {
                let is_response = words(column).iter().any(|word| word == "latency" || word == "response")
                    // MLflow's.
                    || column == "execution_duration";
                let times = attempts.clone().filter_map(|attempt| value(attempt, key));
                let votes = times
                    .map(|time| if is_response && time > SLOWEST_RESPONSE_MS { 1 } else { -1 });
                *slow.entry(key.clone()).or_default() += votes.sum::<isize>();
            }
        }
    }
    for (reading, _) in readings {
        for account in &reading.accounts {
            for run in &mut reading.runs[account.runs.clone()] {
                for (column, key) in &account.unitless {
                    let is_in_ms = slow[key] > 0;
                    let scores = run.attempts.iter_mut().flat_map(|attempt| &mut attempt.scores);
                    for score in scores.filter(|score| is_in_ms && score.key == *key) {
                        if let Value::Scored(time) = &mut score.value {
                            *time /= 1e3;
                        }
                    }
                    // No model writes an answer in so few milliseconds.
                    let is_generated = |attempt: &Attempt| {
                        attempt.answer.is_some()
                            && value(attempt, key).is_none_or(|time| time < USUAL_RESPONSE_MS)
                    };
                    if !is_in_ms
                        && key.as_str() == "latency_ms"
                        && run.attempts.iter().all(is_generated)
                    {
                        continue;
                    }
                    run.remarks.push(match is_in_ms {
                        true => format!("“{column}” was read as milliseconds, by its size; a name that ends in _s is read as seconds."),
                        false => format!("“{column}” was read as seconds; a name that ends in _ms is read as milliseconds."),
                    });
                }
            }
        }
    }
}

fn value(attempt: &Attempt, key: &MetricKey) -> Option<f64> {
    attempt.score(key)?.value.counted()
}

/// A run can pass or fail every question, so a 0 or 1 is a setting only if a run's name or config says so.
fn is_setting(key: &MetricKey, runs: &[&Run]) -> bool {
    let constant = |run: &&Run| {
        let first = value(&run.attempts[0], key)?;
        run.attempts.iter().all(|attempt| value(attempt, key) == Some(first)).then_some(first)
    };
    let Some(values) = runs.iter().map(constant).collect::<Option<Vec<f64>>>() else {
        return false;
    };
    let times = |wanted: f64| values.iter().filter(|&&value| value == wanted).count();
    let is_other = runs[0].metric(key).is_some_and(|metric| metric.kind == MetricKind::Other);
    if times(0.0) + times(1.0) < values.len() {
        return !is_other || times(values[0]) < values.len();
    }
    let is_spelt_out = |run: &&Run| {
        let name = format!("_{}_", words(&run.name).join("_"));
        name.contains(&format!("_{key}_"))
            || run.config.keys().any(|setting| {
                MetricKey::new(setting.rsplit('.').next().unwrap_or_default()) == *key
            })
    };
    runs.iter().any(is_spelt_out)
}

fn is_field(key: &MetricKey, runs: &[&Run]) -> bool {
    let mut known = HashMap::default();
    let mut attempts = runs.iter().flat_map(|run| &run.attempts);
    let agrees = |attempt: &'_ Attempt| {
        let question = (attempt.question.id.clone(), attempt.question.text.clone());
        let (first, times) = known.entry(question).or_insert((value(attempt, key), 0));
        *times += 1;
        *first == value(attempt, key) && first.is_none_or(|value| value.fract() == 0.0)
    };
    runs.len() >= ENOUGH_RUNS
        && attempts.all(agrees)
        && known.values().filter(|(_, times)| *times >= ENOUGH_RUNS).count() * 2 > known.len()
        && (2..=known.len() / 2).contains(
            &known.values().map(|(value, _)| value.map(f64::to_bits)).collect::<HashSet<_>>().len(),
        )
}

fn demote(account: &mut Account, runs: &mut [Run], demoted: &HashMap<MetricKey, (Use, Why)>) {
    for taken in &mut account.columns {
        let Use::Metric(key) = taken.usage.clone() else { continue };
        let Some((usage, why)) = demoted.get(&key) else { continue };
        let name: Text = scrub::name(&taken.column).into();
        let text = |attempt: &Attempt| {
            let value = value(attempt, &key)?;
            Some(if account.flags.contains(&taken.column) {
                (value > 0.0).to_string()
            } else {
                value.to_string()
            })
        };
        for run in &mut runs[account.runs.clone()] {
            if *usage == Use::Setting {
                run.config.extend(text(&run.attempts[0]).map(|value| (name.to_string(), value)));
            }
            for attempt in &mut run.attempts {
                if let Some(value) = text(attempt).filter(|_| *usage == Use::Field) {
                    let field = Field { name: name.clone(), value: value.into() };
                    attempt.question.fields =
                        attempt.question.fields.iter().cloned().chain([field]).collect();
                }
                attempt.scores.retain(|score| score.key != key);
            }
            run.metrics.retain(|metric| metric.key != key);
        }
        (taken.usage, taken.why) = (usage.clone(), *why);
    }
}
