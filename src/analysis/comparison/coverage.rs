//! The questions that one side was scored on and the other was not.

use crate::analysis::Suite;
use crate::analysis::study::Asked;
use crate::model::Value;
use crate::text::number::count;
use crate::text::words::list;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// The questions that the baseline scored.
    pub wanted: usize,
    /// Those of them on which the candidate or its judge failed.
    pub failed: usize,
    pub unscored: usize,
    pub absent: usize,
    /// Those that the candidate declined, leaving nothing to judge. They do not count as lost.
    pub declined: usize,
    /// The questions that the candidate scored and the baseline did not.
    pub gained: usize,
}

impl Coverage {
    pub fn new(suite: &Suite, baseline: usize, candidate: usize, metric: usize) -> Self {
        let mut coverage = Self::default();
        let [before, after] =
            [baseline, candidate].map(|own| &suite.setups[own].scores[metric].values);
        for (question, (before, after)) in before.iter().zip(after).enumerate() {
            if before.scored().is_none() {
                coverage.gained += usize::from(after.scored().is_some());
                continue;
            }
            coverage.wanted += 1;
            let mut attempts = suite.runs_of(candidate).flat_map(|run| run.attempts(question));
            match after {
                Value::Scored(_) => {}
                Value::Failed | Value::FailedAsZero => coverage.failed += 1,
                _ if suite.setups[candidate].asked[question] == Asked::No => coverage.absent += 1,
                _ if attempts.all(|attempt| attempt.refused == Some(true)) => {
                    coverage.declined += 1
                }
                Value::Unscored => coverage.unscored += 1,
            }
        }
        coverage
    }

    pub fn lost(&self) -> usize {
        self.failed + self.unscored + self.absent
    }

    pub fn share_lost(&self) -> f64 {
        self.lost() as f64 / self.wanted.max(1) as f64
    }

    /// "3 of the 12 questions that the baseline scored (2 failed and 1 absent)".
    pub fn loss(&self) -> String {
        let kinds = [(self.failed, "failed"), (self.unscored, "unscored"), (self.absent, "absent")];
        let kinds = kinds.iter().filter(|(own, _)| *own > 0);
        let kinds = list(kinds.map(|(own, kind)| format!("{} {kind}", count(*own))), 3);
        let wanted = crate::text::words::counted(self.wanted, "question");
        format!("{} of the {wanted} that the baseline scored ({kinds})", count(self.lost()))
    }
}
