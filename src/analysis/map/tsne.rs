//! t-SNE, by two engines. linfa-tsne's exact mode is repeatable but quadratic, and its approximate
//! mode is neither repeatable nor safe on valid input. So larger maps go to bhtsne, which it wraps.

use bhtsne::tSNE;
use linfa::traits::Transformer;
use linfa_tsne::TSneParams;
use ndarray::{Array2, s};

use super::neighbours::Neighbour;
use super::space::{Space, length};
use super::{Progress, Stage};

/// The most points that are laid out exactly.
const EXACT: usize = 300;
/// Fewer points than this allow no perplexity at all.
const FEWEST: usize = 4;

struct Schedule {
    perplexity: usize,
    /// Steps with attraction exaggerated, in which clusters form.
    early: usize,
    late: usize,
}

impl Schedule {
    fn of(space: &Space, count: usize) -> Self {
        let (perplexity, early, late) = match space {
            // At linfa-tsne's fixed step size, exaggeration only scatters so few points.
            _ if count <= EXACT => (30, 0, 350),
            // A map of wording is part of every render and only a rough guide, so it gets less time.
            Space::Sparse { .. } => (15, 50, 200),
            Space::Dense(_) => (30, 100, 500),
        };
        Self { perplexity: perplexity.min(count.saturating_sub(1) / 3), early, late }
    }
}

/// How many neighbours of each of `count` points [`lay_out`] needs.
pub fn depth(space: &Space, count: usize) -> usize {
    3 * Schedule::of(space, count).perplexity
}

/// A position for each of `rows`, which must all differ, given their `neighbours` among themselves.
pub fn lay_out(
    space: &Space,
    rows: &[usize],
    neighbours: &[Vec<Neighbour>],
    progress: Progress,
) -> Vec<[f64; 2]> {
    let schedule = Schedule::of(space, rows.len());
    let by_tsne = match rows.len() {
        ..FEWEST => None,
        FEWEST..=EXACT => exact(space, rows, &schedule),
        _ => approximate(principal_components(space, rows), neighbours, &schedule, progress),
    };
    // Points that are all equally far apart leave t-SNE nothing to weigh, and it returns NaN.
    let flat = by_tsne
        .filter(|flat| flat.iter().all(|value| value.is_finite()))
        .unwrap_or_else(|| principal_components(space, rows).into_iter().map(f64::from).collect());
    flat.as_chunks().0.to_vec()
}

fn exact(space: &Space, rows: &[usize], schedule: &Schedule) -> Option<Vec<f64>> {
    let positions = TSneParams::embedding_size(2)
        .approx_threshold(0.0)
        .perplexity(schedule.perplexity as f64)
        .preliminary_iter(schedule.early)
        .max_iter(schedule.early + schedule.late)
        .transform(narrowed(space, rows));
    Some(positions.ok()?.into_iter().collect())
}

/// Vectors as far apart as `rows` are, but only as wide as they are many: the Cholesky factor of their cosines.
fn narrowed(space: &Space, rows: &[usize]) -> Array2<f64> {
    // Keeps the factor real despite rounding. It adds the same to every squared distance, which t-SNE ignores.
    const RIDGE: f64 = 1e-4;
    let mut factor = Array2::<f64>::zeros((rows.len(), rows.len()));
    for (i, &row) in rows.iter().enumerate() {
        let cosines = space.cosines_of(row, &rows[..i]);
        for j in 0..=i {
            let known = factor.slice(s![i, ..j]).dot(&factor.slice(s![j, ..j]));
            factor[[i, j]] = match cosines.get(j) {
                Some(&cosine) => (f64::from(cosine) - known) / factor[[j, j]],
                None => (1.0 + RIDGE - known).max(RIDGE).sqrt(),
            };
        }
    }
    factor
}

fn approximate(
    mut start: Vec<f32>,
    neighbours: &[Vec<Neighbour>],
    schedule: &Schedule,
    progress: Progress,
) -> Option<Vec<f64>> {
    let count = neighbours.len() as f32;
    let mut random = fastrand::Rng::with_seed(2);
    let spread = (length(start.iter().step_by(2).copied()) as f32 / count.sqrt()).max(1e-12);
    for value in &mut start {
        *value = *value / spread * 1e-4 + (random.f32() - 0.5) * 2e-6;
    }
    // Measuring from the nearest neighbour changes no affinity, and keeps them from underflowing.
    let distances = |row: &Vec<Neighbour>| {
        let distance = |&(index, cosine): &Neighbour| bhtsne::Neighbor {
            index,
            distance: (2.0 * (row[0].1 - cosine)).sqrt(),
        };
        row.iter().map(distance).collect()
    };
    let neighbours: Vec<Vec<_>> = neighbours.iter().map(distances).collect();
    let points = vec![(); neighbours.len()];
    let total = (schedule.early + schedule.late) as f64;
    let phase = |from: Vec<f32>, steps: std::ops::Range<usize>, exaggeration: f32, rate: f32| {
        tSNE::<f32, (), 2>::new(&points)
            .perplexity(schedule.perplexity as f32)
            .epochs(steps.len())
            .early_exaggeration(exaggeration)
            .stop_lying_epoch(steps.len())
            .momentum(0.8)
            .learning_rate(rate.max(50.0))
            .initial_embedding(from)
            .epoch_callback(move |step, _| {
                progress(Stage::Layout, (steps.start + step) as f64 / total);
            })
            .barnes_hut_with_neighbors(0.5, &neighbours)
            .embedding()
    };
    // bhtsne adds floats in parallel, so its result would vary with the number of cores.
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
    let positions = one_thread.install(|| {
        let clustered = phase(start, 0..schedule.early, 12.0, count / 12.0);
        phase(clustered, schedule.early..schedule.early + schedule.late, 1.0, 4.0 * count)
    });
    Some(positions.into_iter().map(f64::from).collect())
}

/// The two directions in which the points differ most, by power iteration, as x, y, x, y…
fn principal_components(space: &Space, rows: &[usize]) -> Vec<f32> {
    const STEPS: usize = 30;
    let count = space.len();
    let mut random = fastrand::Rng::with_seed(1);
    // Taking out the constant direction centres the points.
    let mut found = vec![vec![(count as f32).sqrt().recip(); count]];
    let mut sizes = Vec::new();
    for _ in 0..2 {
        let mut direction: Vec<f32> = (0..count).map(|_| random.f32() - 0.5).collect();
        let mut size = orthonormalise(&mut direction, &found);
        for _ in 0..STEPS {
            direction = space.cosines_times(&direction);
            size = orthonormalise(&mut direction, &found);
        }
        found.push(direction);
        sizes.push(size.sqrt());
    }
    rows.iter().flat_map(|&row| [found[1][row] * sizes[0], found[2][row] * sizes[1]]).collect()
}

/// Makes `direction` a unit vector at right angles to the others, or zero if nothing is left of it.
/// Returns the length that was left.
fn orthonormalise(direction: &mut [f32], others: &[Vec<f32>]) -> f32 {
    for other in others {
        let along: f32 = direction.iter().zip(other).map(|(a, b)| a * b).sum();
        direction.iter_mut().zip(other).for_each(|(value, other)| *value -= along * other);
    }
    let length = length(direction.iter().copied()) as f32;
    let scale = if length > 1e-6 { length.recip() } else { 0.0 };
    direction.iter_mut().for_each(|value| *value *= scale);
    length
}
