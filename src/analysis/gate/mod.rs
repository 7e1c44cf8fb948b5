//! The rules of `report check`, applied to one pair.

mod choice;
mod guards;
mod rule;
mod trial;

use super::Study;
use crate::config::Config;
use crate::model::{Problem, Problems};
use rule::Rule;
use trial::Trial;

/// What the gate found.
#[derive(Debug)]
pub struct Ruling {
    pub candidate: Side,
    /// `None` where floors are checked on one run.
    pub baseline: Option<Side>,
    /// Failures first.
    pub checks: Vec<Check>,
    /// Why a pass may mean less than it seems to.
    pub warnings: Vec<String>,
}

impl Ruling {
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.passed)
    }

    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }
}

#[derive(Debug)]
pub struct Side {
    pub name: String,
    /// Why it was chosen, to follow "because". `None` where it was named or is all there is.
    pub reason: Option<String>,
}

#[derive(Debug)]
pub struct Check {
    /// Such as "recall@5[indirect] must improve".
    pub rule: String,
    pub passed: bool,
    /// The figures that decided it.
    pub figures: String,
    /// The questions that did most to fail it, worst first.
    pub costliest: Vec<Cost>,
}

impl Check {
    fn new(rule: String, passed: bool, figures: String) -> Self {
        Self { rule, passed, figures, costliest: Vec::new() }
    }
}

#[derive(Debug)]
pub struct Cost {
    pub question: String,
    pub figures: String,
}

pub fn judge(study: &Study, config: &Config) -> Result<Ruling, Problems> {
    let rules = Rule::all(&config.check)?;
    let limit = guards::missing_limit(&config.check)?;
    let needs_baseline = rules.is_empty() || rules.iter().any(Rule::is_relative);
    let choice = choice::choose(study, config, needs_baseline)?;
    let trials: Vec<Trial> = choice.bouts.iter().map(|bout| Trial::new(bout, config)).collect();

    let targets = rule::targets(&rules, &trials)?;
    let mut checks: Vec<Check> =
        targets.iter().flat_map(|target| target.checks(&trials, limit)).collect();
    let mut warnings = choice.warnings;
    let is_paired = trials.iter().any(|trial| trial.baseline.is_some());
    if choice.baseline.is_some() && !is_paired {
        let figures = "They share neither their questions nor a data set.".to_owned();
        checks.push(Check::new(guards::COMPARABLE.to_owned(), false, figures));
    }
    warnings.extend(guards::blindness(&trials, &targets));
    for trial in &trials {
        if rules.is_empty() {
            checks.extend(guards::nothing_worse(trial));
        }
        checks.extend(guards::comparable(trial, &targets));
        checks.extend(guards::same_labels(trial));
        warnings.extend(guards::doubts(trial, &targets));
    }
    checks.extend(guards::coverage(&trials, &targets, limit));
    if checks.is_empty() {
        return Err(Problem::new(
            "the runs have no quality scores to check",
            "Save a score for each question, or give a rule such as --max-drop KEY=X.",
        )
        .into());
    }
    checks.sort_by_key(|check| check.passed);
    let warnings = indexmap::IndexSet::<String>::from_iter(warnings).into_iter().collect();
    Ok(Ruling { candidate: choice.candidate, baseline: choice.baseline, checks, warnings })
}
