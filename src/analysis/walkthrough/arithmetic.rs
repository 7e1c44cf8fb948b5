//! How two vectors give a search score.

use crate::model::Closeness;

/// Vectors are saved rounded, or in half precision, and scores often to three decimals.
const TOLERANCE: f64 = 0.001;

#[derive(Clone, Debug)]
pub struct Arithmetic {
    /// The question's number times the chunk's, for each dimension.
    pub products: Vec<f64>,
    pub dot: f64,
    pub query_length: f64,
    pub chunk_length: f64,
}

/// What a vector store may report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Cosine,
    Dot,
    CosineDistance,
    DotDistance,
    NegativeDot,
    SquaredEuclidean,
    Euclidean,
}

pub fn length(vector: &[f32]) -> f64 {
    vector.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt()
}

impl Arithmetic {
    pub fn of(query: &[f32], chunk: &[f32]) -> Option<Self> {
        let products: Vec<f64> =
            query.iter().zip(chunk).map(|(&a, &b)| f64::from(a) * f64::from(b)).collect();
        let (query_length, chunk_length) = (length(query), length(chunk));
        let dot = products.iter().sum();
        (query.len() == chunk.len() && query_length * chunk_length > 0.0).then_some(Self {
            products,
            dot,
            query_length,
            chunk_length,
        })
    }

    pub fn value(&self, measure: Measure) -> f64 {
        let cosine = self.dot / (self.query_length * self.chunk_length);
        let squared = self.query_length.powi(2) + self.chunk_length.powi(2) - 2.0 * self.dot;
        match measure {
            Measure::Cosine => cosine,
            Measure::Dot => self.dot,
            Measure::CosineDistance => 1.0 - cosine,
            Measure::DotDistance => 1.0 - self.dot,
            Measure::NegativeDot => -self.dot,
            Measure::SquaredEuclidean => squared.max(0.0),
            Measure::Euclidean => squared.max(0.0).sqrt(),
        }
    }

    /// The first usual measure that gives what the search reported.
    pub fn measure_of(&self, reported: Closeness) -> Option<Measure> {
        use Measure::{
            Cosine, CosineDistance, Dot, DotDistance, Euclidean, NegativeDot, SquaredEuclidean,
        };
        let (reported, usual): (f64, &[Measure]) = match reported {
            Closeness::Score(score) => (score, &[Cosine, Dot]),
            Closeness::Distance(distance) => {
                (distance, &[CosineDistance, DotDistance, NegativeDot, SquaredEuclidean, Euclidean])
            }
        };
        let slack = TOLERANCE * reported.abs().max(1.0);
        usual.iter().copied().find(|&measure| (self.value(measure) - reported).abs() <= slack)
    }

    /// The `most` dimensions that add the most to the sum, largest first.
    pub fn largest(&self, most: usize) -> Vec<usize> {
        let mut dimensions: Vec<usize> = (0..self.products.len()).collect();
        dimensions.sort_by(|&a, &b| self.products[b].total_cmp(&self.products[a]));
        dimensions.truncate(most);
        dimensions
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stores_measure_is_told_from_vectors_of_any_length() {
        let sum = Arithmetic::of(&[3.0, 4.0], &[2.0, 0.0]).unwrap();
        assert_eq!(sum.measure_of(Closeness::Score(0.6)), Some(Measure::Cosine));
        assert_eq!(sum.measure_of(Closeness::Score(6.0)), Some(Measure::Dot));
        assert_eq!(sum.measure_of(Closeness::Distance(0.4)), Some(Measure::CosineDistance));
        assert_eq!(sum.measure_of(Closeness::Distance(17.0)), Some(Measure::SquaredEuclidean));
        assert_eq!(sum.measure_of(Closeness::Distance(4.123)), Some(Measure::Euclidean));
        assert_eq!(sum.measure_of(Closeness::Score(0.4)), None);
    }

    #[test]
    fn vectors_of_different_widths_or_no_length_are_not_compared() {
        assert!(Arithmetic::of(&[1.0], &[1.0, 0.0]).is_none());
        assert!(Arithmetic::of(&[0.0], &[1.0]).is_none());
        assert!(Arithmetic::of(&[], &[]).is_none());
    }
}
