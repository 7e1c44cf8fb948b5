//! Paired tests, intervals and power. Numbers in, numbers out.

pub mod bootstrap;
mod exact;
pub mod holm;
pub mod power;
pub mod sign_flip;
#[cfg(test)]
mod simulation;
pub mod student;
#[cfg(test)]
mod tests;

/// The level of every test, which makes every interval a 95% one.
pub const ALPHA: f64 = 0.05;

/// Sampling always starts from here, so that one input gives one result.
const SEED: u64 = 0x5eed;

/// What a two-sided test makes of some paired differences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub p: f64,
    /// For the mean difference. `None` where there are too few differences to bound it.
    pub interval: Option<[f64; 2]>,
}

/// How much sampling a figure is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A verdict rests on it.
    Full,
    /// It is one of many that are only shown.
    Rough,
}

impl Effort {
    /// One short of a round number: the observed arrangement counts as a draw too.
    fn draws(self) -> usize {
        match self {
            Self::Full => 9_999,
            Self::Rough => 999,
        }
    }
}

/// Paired differences in one standard order and sign, so that neither the order of the questions nor
/// swapping the two sides can change a sampled figure.
#[derive(Debug)]
pub struct Differences {
    /// Ascending, with a sum that is not negative.
    values: Vec<f64>,
    /// What turns `values` back into what was given: 1 or −1.
    sign: f64,
}

impl Differences {
    /// Ties must be exactly 0.
    pub fn new(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let mirrored: Vec<f64> = values.iter().rev().map(|value| 0.0 - value).collect();
        let sum = |values: &[f64]| values.iter().sum::<f64>();
        if (sum(&mirrored), &mirrored) > (sum(&values), &values) {
            Self { values: mirrored, sign: -1.0 }
        } else {
            Self { values, sign: 1.0 }
        }
    }

    /// Exactly 0 when gains and losses cancel out.
    pub fn mean(&self) -> f64 {
        let sum = self.sum();
        if sum <= self.rounding() { 0.0 } else { self.sign * sum / self.count() }
    }

    fn count(&self) -> f64 {
        self.values.len() as f64
    }

    fn sum(&self) -> f64 {
        self.values.iter().sum()
    }

    fn moved(&self) -> impl Iterator<Item = f64> {
        self.values.iter().copied().filter(|&value| value != 0.0)
    }

    /// Sums that are closer than this are equal but for floating-point error.
    fn rounding(&self) -> f64 {
        self.values.iter().map(|value| value.abs()).sum::<f64>() * 1e-11
    }

    /// The sample standard deviation, unless all the differences are the same.
    fn deviation(&self) -> Option<f64> {
        let mean = self.sum() / self.count();
        let squares: f64 = self.values.iter().map(|value| (value - mean).powi(2)).sum();
        let varies = self.values.last()? - self.values.first()? > self.rounding();
        varies.then(|| (squares / (self.count() - 1.0)).sqrt())
    }

    /// An interval for `values` as one for the differences that were given.
    fn restored(&self, ends: [f64; 2]) -> [f64; 2] {
        let rounding = self.rounding() / self.count();
        let [a, b] = ends.map(|end| if end.abs() <= rounding { 0.0 } else { self.sign * end });
        [a.min(b), a.max(b)]
    }
}

/// The same to the last bit in whatever order the values come.
pub fn mean(values: &mut [f64]) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let (&lowest, &highest) = (values.first()?, values.last()?);
    Some((values.iter().sum::<f64>() / values.len() as f64).clamp(lowest, highest))
}

/// The lowest and the highest value.
pub fn range(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let ends = values.into_iter().map(|value| [value, value]);
    ends.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

/// The value that would stand at `index` if they were sorted.
fn nth(values: &mut [f64], index: usize) -> f64 {
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}
