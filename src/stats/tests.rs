use fastrand::Rng;

use super::power::Effect;
use super::*;

fn flipped(values: &[f64]) -> Estimate {
    sign_flip::test(&Differences::new(values.to_vec()), Effort::Full)
}

/// The p-value for a true change of `shift`, by trying every pattern of signs.
fn by_definition(values: &[f64], shift: f64) -> f64 {
    let sum = |signs: u32| {
        let signed = |(i, value): (usize, &f64)| {
            if signs >> i & 1 == 1 { shift - value } else { value - shift }
        };
        values.iter().enumerate().map(signed).sum::<f64>().abs()
    };
    let (patterns, observed) = (1 << values.len(), sum(0));
    (0..patterns).filter(|&signs| sum(signs) >= observed - 1e-12).count() as f64
        / f64::from(patterns)
}

/// Tenths from −0.4 to 0.6, so that ties and equal sizes are common.
fn tenths(random: &mut Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| f64::from(random.i32(-4..=6)) / 10.0).collect()
}

#[test]
fn small_sets_match_the_definition_of_the_test_and_its_inverse() {
    let mut random = Rng::with_seed(1);
    for count in (6..=11).cycle().take(30) {
        let values = tenths(&mut random, count);
        let Estimate { p, interval } = flipped(&values);
        assert!((p - by_definition(&values, 0.0)).abs() < 1e-12, "{values:?}");
        let [low, high] = interval.unwrap();
        for (shift, is_kept) in
            [(low - 1e-6, false), (low, true), (high, true), (high + 1e-6, false)]
        {
            assert_eq!(by_definition(&values, shift) > ALPHA, is_kept, "{values:?} at {shift}");
        }
    }
    assert_eq!(flipped(&[1.0; 5]), Estimate { p: 1.0 / 16.0, interval: None });
}

#[test]
fn pass_or_fail_scores_get_the_exact_sign_test() {
    let values = [vec![1.0; 60], vec![-1.0; 40], vec![0.0; 900]].concat();
    // Twice the chance of 60 or more heads in 100 throws.
    assert!((flipped(&values).p - 0.056_887_933_640_98).abs() < 1e-12);
}

#[test]
fn the_interval_excludes_zero_just_when_p_is_significant() {
    let mut random = Rng::with_seed(2);
    let mut significant = 0;
    for count in [14, 25, 40, 80].into_iter().cycle().take(120) {
        let differences = Differences::new(tenths(&mut random, count));
        let estimates = [
            Some(sign_flip::test(&differences, Effort::Rough)),
            student::test(&differences),
            bootstrap::test(&differences, Effort::Rough),
        ];
        for Estimate { p, interval } in estimates.map(Option::unwrap) {
            let [low, high] = interval.unwrap();
            assert_eq!(low > 0.0 || high < 0.0, p <= ALPHA, "{differences:?}");
            significant += usize::from(p <= ALPHA);
        }
    }
    assert!((60..300).contains(&significant));
}

#[test]
fn the_t_approximation_agrees_with_sampling_on_large_sets() {
    let mut random = Rng::with_seed(3);
    for shift in [0.0, 0.02, 0.04, 0.05] {
        // Lopsided, and only just large enough for the approximation.
        let values = (0..300).map(|_| random.f64().powi(2) - random.f64() + 1.0 / 6.0 + shift);
        let differences = Differences::new(values.collect());
        let approximate = sign_flip::test(&differences, Effort::Full);
        assert_eq!(Some(approximate), student::test(&differences));
        let sampled = sign_flip::by_splits(&differences, Effort::Full, None);
        assert!((approximate.p - sampled.p).abs() < 4.0 * (sampled.p / 1e4).sqrt());
        for (a, b) in approximate.interval.unwrap().into_iter().zip(sampled.interval.unwrap()) {
            assert!((a - b).abs() < 0.002, "{a} against {b}");
        }
    }
}

#[test]
fn a_plain_change_survives_correction_for_a_thousand_candidates() {
    let values: Vec<f64> = (1..=60).map(|i| f64::from(i) / 100.0).collect();
    let p = flipped(&values).p;
    assert!(p >= 2.0 / 2.0_f64.powi(60) && p * 1000.0 < ALPHA, "{p}");
}

#[test]
fn the_t_test_gives_students_figures_for_his_sleep_data() {
    let gains = vec![1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
    let Estimate { p, interval } = student::test(&Differences::new(gains)).unwrap();
    let [low, high] = interval.unwrap();
    assert!(
        (p - 0.002_833).abs() < 1e-6
            && (low - 0.700_114).abs() < 1e-6
            && (high - 2.459_886).abs() < 1e-6
    );
}

#[test]
fn the_bootstrap_takes_twice_the_smaller_tail() {
    let values = [vec![-1.0; 3], vec![0.0; 7]].concat();
    let Estimate { p, interval } =
        bootstrap::test(&Differences::new(values), Effort::Full).unwrap();
    assert!((p - 2.0 * 0.7_f64.powi(10)).abs() < 0.01, "{p}");
    assert_eq!(interval, Some([-0.6, 0.0]));
}

#[test]
fn holm_steps_down_and_never_reorders() {
    assert_eq!(holm::adjusted(&[0.5, 0.015625, 0.125, 0.15625]), [0.5, 0.0625, 0.375, 0.375]);
    assert_eq!(holm::adjusted(&[0.75, 0.875]), [1.0, 1.0]);
}

#[test]
fn more_questions_are_needed_for_more_tests_and_none_can_settle_a_draw() {
    let effect = |values: &[f64]| Effect::of(&Differences::new(values.to_vec()));
    let noisy = effect(&[-1.0, 1.0, 3.0]).unwrap();
    assert_eq!([1, 10].map(|tests| noisy.questions_needed(tests)), [32, 54]);
    assert_eq!(effect(&[1.0, 1.0]).unwrap().questions_needed(1), 6);
    assert!(effect(&[0.1, 0.2, -0.3]).is_none());
}
