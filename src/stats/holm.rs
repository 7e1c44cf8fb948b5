//! Holm's correction for making several tests at once.

/// The adjusted p-values, in the order given.
pub fn adjusted(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest: f64 = 0.0;
    for (smaller, test) in order.into_iter().enumerate() {
        highest = highest.max(p_values[test] * (p_values.len() - smaller) as f64);
        adjusted[test] = highest.min(1.0);
    }
    adjusted
}
