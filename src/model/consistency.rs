//! The same candidates scored several times by one scorer.

#[derive(Clone, Debug, Default)]
pub struct Consistency {}
