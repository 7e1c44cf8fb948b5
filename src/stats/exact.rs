//! The sign-flip test's p-value over every arrangement of signs.

use super::Differences;

/// The most sums that either half of the differences may have: enough for 20 differences of any
/// sizes, or for about a thousand of each of two sizes, as pass/fail and three-level scores give.
const MOST_SUMS: usize = 1024;

/// Each sum that flipping signs can give, with its chance.
type Sums = Vec<(f64, f64)>;

/// `None` when there are too many arrangements to count.
pub fn p(differences: &Differences) -> Option<f64> {
    let mut sizes: Vec<f64> = differences.moved().map(f64::abs).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    let mut halves: [Sums; 2] = [vec![(0.0, 1.0)], vec![(0.0, 1.0)]];
    for same in sizes.chunk_by(|a, b| b - a <= b * 1e-13) {
        let half = halves.iter_mut().min_by_key(|half| half.len())?;
        if half.len() * (same.len() + 1) > MOST_SUMS {
            return None;
        }
        *half = with(half, same[0], same.len());
    }

    let [left, mut right] = halves;
    right.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chance_of_first = vec![0.0];
    for (i, (_, chance)) in right.iter().enumerate() {
        chance_of_first.push(chance_of_first[i] + chance);
    }
    let observed = differences.sum() - differences.rounding();
    let reaches = |(sum, chance): &(f64, f64)| {
        chance * chance_of_first[right.partition_point(|(rest, _)| sum + rest >= observed)]
    };
    Some((2.0 * left.iter().map(reaches).sum::<f64>()).min(1.0))
}

/// `sums` after `count` more differences of one size, whose signs fall binomially.
fn with(sums: &Sums, size: f64, count: usize) -> Sums {
    let mut grown = Vec::with_capacity(sums.len() * (count + 1));
    let mut binomial = (0..count).fold(1.0, |chance, _| chance / 2.0);
    for up in 0..=count {
        let added = size * (2.0 * up as f64 - count as f64);
        grown.extend(sums.iter().map(|(sum, chance)| (sum + added, chance * binomial)));
        binomial = binomial * (count - up) as f64 / (up + 1) as f64;
    }
    grown
}
