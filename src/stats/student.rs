//! The paired t test.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{ALPHA, Differences, Estimate};

/// `None` when the differences are all the same, which leaves the test undefined.
pub fn test(differences: &Differences) -> Option<Estimate> {
    let count = differences.count();
    let mean = differences.mean().abs();
    let error = differences.deviation()? / count.sqrt();
    let t = mean / error;
    if !(t.is_finite() && error.is_finite()) {
        return None;
    }
    let distribution = StudentsT::new(0.0, 1.0, count - 1.0).ok()?;
    let margin = distribution.inverse_cdf(1.0 - ALPHA / 2.0) * error;
    Some(Estimate {
        p: (2.0 * distribution.sf(t)).min(1.0),
        interval: Some(differences.restored([mean - margin, mean + margin])),
    })
}
