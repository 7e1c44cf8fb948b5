//! How often the default test calls a difference between simulated runs.

use fastrand::Rng;
use rayon::prelude::*;

use super::{ALPHA, Differences, Effort, exact, sign_flip, student};

const TRIALS: u64 = 400;

/// How an answer's quality, from 0 to 1, becomes a score.
type Scale = fn(f64) -> f64;

const SCALES: [(&str, Scale); 3] = [
    ("pass/fail", f64::round),
    ("three-level", |quality| (quality * 2.0).round() / 2.0),
    ("continuous", |quality| quality),
];

/// Each question has its own difficulty, to which each run adds its own luck.
fn simulated(seed: u64, questions: usize, scale: Scale, shift: f64) -> Differences {
    let mut random = Rng::with_seed(seed);
    let difference = |_| {
        let ease = random.f64() * 0.6 - 0.1;
        let mut score = |shift: f64| scale((ease + random.f64() * 0.8 + shift).clamp(0.0, 1.0));
        score(shift) - score(0.0)
    };
    Differences::new((0..questions).map(difference).collect())
}

/// The test's p-value. Where that is exact, the time that the interval takes is saved.
fn p(differences: &Differences) -> f64 {
    exact::p(differences).unwrap_or_else(|| sign_flip::test(differences, Effort::Full).p)
}

fn share_called(trials: u64, p_of_trial: impl Fn(u64) -> f64 + Sync) -> f64 {
    (0..trials).into_par_iter().filter(|&seed| p_of_trial(seed) <= ALPHA).count() as f64
        / trials as f64
}

#[test]
fn at_most_one_unchanged_pair_in_twenty_is_called_different() {
    let sampling_error = (ALPHA * (1.0 - ALPHA) / TRIALS as f64).sqrt();
    for (name, scale) in SCALES {
        let shares = [13, 42, 200]
            .map(|count| share_called(TRIALS, |seed| p(&simulated(seed, count, scale, 0.0))));
        println!("false verdicts, {name}, at 13, 42 and 200 questions: {shares:?}");
        assert!(shares.iter().all(|&share| share <= ALPHA + 2.0 * sampling_error));
    }
}

#[test]
fn a_real_shift_is_found_about_as_often_as_by_the_t_test() {
    for (name, scale) in SCALES {
        let shifted = |seed| simulated(seed, 200, scale, 0.07);
        let found = share_called(TRIALS / 2, |seed| p(&shifted(seed)));
        let by_t = share_called(TRIALS / 2, |seed| student::test(&shifted(seed)).unwrap().p);
        println!("shifts found, {name}: {found}, and by the t test {by_t}");
        assert!(by_t > 0.4 && (found - by_t).abs() < 0.07);
    }
}
